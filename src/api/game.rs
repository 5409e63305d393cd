//! Games, and walking their trees.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;
use std::time::Duration;

use super::{Color, Diagram, Move, Position};
use crate::chess::{self, Annotation, Comment, GameResult, Notation, Tags};
use crate::host::with_deep_stack;
use crate::pgn::{self, Loaded};
use crate::render::{GamePage, Look};
use crate::words::counted;
use crate::{Error, ErrorKind, limits, ops};

/// Tags, and a tree of moves with their comments. It parses and displays as PGN.
///
/// ```
/// use tura::Game;
///
/// let mut game: Game = "[White \"A\"] 1. e4 e5 (1... c5 {the Sicilian}) 2. Nf3 *".parse()?;
/// let e4 = game.root().children().next().unwrap();
/// let sicilian = e4.children().last().unwrap();
/// assert_eq!(sicilian.comments().collect::<Vec<_>>(), ["the Sicilian"]);
///
/// let reply = game.end().position().parse_move("Nc6")?;
/// let added = game.add_move(game.end().id(), reply)?;
/// game.set_comment(added, "agreed")?;
/// game.set_tag("Result", "1/2-1/2")?;
/// assert!(game.to_string().ends_with("2. Nf3 Nc6 {agreed} 1/2-1/2"));
/// # Ok::<(), tura::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    pub(super) tree: chess::Game,
    fault: Option<Error>,
    warnings: Vec<Error>,
    /// Of each node, once one has been sought by its id.
    positions: OnceLock<Vec<chess::Position>>,
}

impl Game {
    /// A game with no tags, and no moves yet.
    pub fn new(start: Position) -> Self {
        Self::of(chess::Game::new(start.0, Tags::default()))
    }

    pub(super) fn of(tree: chess::Game) -> Self {
        Self { tree, fault: None, warnings: Vec::new(), positions: OnceLock::new() }
    }

    pub(super) fn of_loaded(Loaded { game, fault, warnings }: Loaded) -> Self {
        Self { fault, warnings, ..Self::of(game) }
    }

    /// Every game of a PGN text, or every position of FEN or EPD lines. [`Database`](crate::Database)
    /// reads files.
    ///
    /// # Errors
    ///
    /// At the first fault in any line of any game, and at text that is no game.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, Error> {
        let games = with_deep_stack(|| ops::load_text("pgn", text))?;
        Ok(games.into_iter().map(Self::of_loaded).collect())
    }

    /// What was mended, guessed at or left out when it was read, and any fault that cut it short.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// One at which a line was cut, so that this is only a part of the game in its file.
    pub fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    /// The value of a tag, whose name may be in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tree.tags().get(name)
    }

    /// Each tag's name and value, in the order written.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.tree.tags().pairs.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The tags as its PGN has them: the seven that every game has come first, even if they are unknown.
    pub fn export_tags(&self) -> impl ExactSizeIterator<Item = (&str, Cow<'_, str>)> {
        self.tree.export_tags().0.into_iter()
    }

    /// Sets a tag, or with an empty value removes it.
    ///
    /// # Errors
    ///
    /// If PGN cannot hold the name or the value, or the tag follows from the first position, as
    /// `FEN` does.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), Error> {
        pgn::check_tag_name(name)?;
        self.tree.set_tag(name, pgn::tag_value(name, value)?, &mut Vec::new());
        Ok(())
    }

    /// By its record, or else by a final mate or stalemate. `None` if it is unfinished.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.tree.tags().result().for_score(&self.end().position) {
            GameResult::WhiteWins => Some(Outcome::Win(Color::White)),
            GameResult::BlackWins => Some(Outcome::Win(Color::Black)),
            GameResult::Draw => Some(Outcome::Draw),
            GameResult::Unknown => None,
        }
    }

    /// The first position, from which the whole tree can be walked.
    pub fn root(&self) -> Node<'_> {
        let position = *self.tree.start();
        Node { game: self, id: chess::NodeId::ROOT, before: position, position }
    }

    /// The last position of the main line.
    pub fn end(&self) -> Node<'_> {
        self.root().line().last().unwrap_or(self.root())
    }

    /// The moves of the main line.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.root().line().filter_map(|node| node.played())
    }

    /// The position at a ply of a line, as a [`Match`](crate::Match) numbers them.
    pub fn node_at(&self, variation: usize, ply: usize) -> Option<Node<'_>> {
        self.node(NodeId(self.tree.node_at(variation, ply)?))
    }

    /// `None` if the game has no such node. The first call plays every move, and later ones play none.
    pub fn node(&self, NodeId(id): NodeId) -> Option<Node<'_>> {
        let positions = self.positions.get_or_init(|| self.tree.positions());
        let position = *positions.get(id.index())?;
        Some(Node { game: self, id, before: positions[self.tree.parent(id).index()], position })
    }

    /// A page on which it can be stepped through, and which needs no other file.
    pub fn html(&self) -> String {
        let page = GamePage {
            notation: Notation::SAN,
            orientation: chess::Color::White,
            look: Look::Board,
        };
        page.whole(&self.tree, chess::NodeId::ROOT)
    }

    /// Adds a move after a node, as a variation if others follow it, and gives the new node. A move
    /// that is there already is not added again.
    ///
    /// # Errors
    ///
    /// If it is a move of another position, or the game would pass a limit.
    pub fn add_move(&mut self, after: NodeId, mv: Move) -> Result<NodeId, Error> {
        let parent = self.node(after).ok_or_else(no_such_node)?;
        if !parent.position.repeats(&mv.before) {
            let message = format!("`{mv}` is a move of another position");
            return Err(Error::new(ErrorKind::IllegalMove, message));
        }
        if let Some(known) = parent.children().find(|child| self.tree.move_to(child.id) == mv.mv) {
            return Ok(known.id());
        }
        if self.tree.size() >= limits::GAME_MOVES {
            return Err(Error::too_many_moves());
        }
        if parent.children().len() > 0 && self.tree.nesting_at(after.0) >= limits::VARIATION_DEPTH {
            return Err(Error::too_deeply_nested());
        }
        let position = parent.position.after(mv.mv);
        self.positions.get_mut().into_iter().for_each(|positions| positions.push(position));
        Ok(NodeId(self.tree.add_child(after.0, mv.mv)))
    }

    /// Puts a text in the place of a node's comments. An empty one removes them.
    ///
    /// # Errors
    ///
    /// If the game has no such node.
    pub fn set_comment(&mut self, node: NodeId, text: &str) -> Result<(), Error> {
        if !self.tree.has_node(node.0) {
            return Err(no_such_node());
        }
        let notes = self.tree.notes_mut(node.0);
        notes.strip(Annotation::Comments);
        let text = Comment::reflow(text);
        if !text.is_empty() {
            notes.comments.push(Comment::new(text));
        }
        Ok(())
    }
}

fn no_such_node() -> Error {
    Error::value("this game has no such node")
}

/// How a [`Game`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// For this side.
    Win(Color),
    /// Of any kind.
    Draw,
}

/// Names a [`Node`] of one game, and of its clones, while the game is changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(chess::NodeId);

/// As [`Game::parse_all`], for a text that holds just one.
impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match <[Self; 1]>::try_from(Self::parse_all(text)?) {
            Ok([game]) => Ok(game),
            Err(games) => {
                let count = counted(games.len(), "game");
                Err(Error::value(format!("the text holds {count}, not one")))
            }
        }
    }
}

/// In PGN's export format, with no final newline.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.tree.pgn(Notation::SAN))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.to_string()).finish()
    }
}

/// A position in a [`Game`], with the move that leads to it.
#[derive(Clone, Copy)]
pub struct Node<'g> {
    pub(super) game: &'g Game,
    pub(super) id: chess::NodeId,
    /// At the root, the same as `position`.
    before: chess::Position,
    position: chess::Position,
}

impl<'g> Node<'g> {
    /// For changing its game, which a node borrows.
    pub fn id(&self) -> NodeId {
        NodeId(self.id)
    }

    /// The position after the move.
    pub fn position(&self) -> Position {
        Position(self.position)
    }

    /// `None` at the game's first position.
    pub fn played(&self) -> Option<Move> {
        let mv = self.game.tree.move_to(self.id);
        (self.id != chess::NodeId::ROOT).then_some(Move { before: self.before, mv })
    }

    /// How many moves of either side lead here.
    pub fn ply(&self) -> usize {
        self.game.tree.ply(self.id)
    }

    /// `None` at the game's first position.
    pub fn parent(&self) -> Option<Node<'g>> {
        self.played().and_then(|_| self.game.node(NodeId(self.game.tree.parent(self.id))))
    }

    /// The main continuation, and then its variations.
    pub fn children(&self) -> impl ExactSizeIterator<Item = Node<'g>> + use<'g> {
        let Self { game, position: before, .. } = *self;
        let child = move |&id: &chess::NodeId| Node {
            game,
            id,
            before,
            position: before.after(game.tree.move_to(id)),
        };
        game.tree.children(self.id).iter().map(child)
    }

    /// This node, and the main continuation from it.
    pub fn line(&self) -> impl Iterator<Item = Node<'g>> + use<'g> {
        std::iter::successors(Some(*self), |node| node.children().next())
    }

    /// The move's comments, with any that open its variation first.
    pub fn comments(&self) -> impl Iterator<Item = &'g str> + use<'g> {
        let notes = self.game.tree.notes(self.id);
        let following = notes.comments.iter().map(|Comment { text, .. }| text);
        notes.leading.iter().chain(following).map(String::as_str)
    }

    /// The move's numeric annotation glyphs: 1 is `!`, and 2 is `?`.
    pub fn glyphs(&self) -> impl Iterator<Item = u8> + use<'g> {
        self.game.tree.notes(self.id).nags.iter().map(|nag| nag.0)
    }

    /// The time that the mover had left, if a comment says.
    pub fn clock(&self) -> Option<Duration> {
        self.game.tree.notes(self.id).clock_eval(self.position.turn()).clock
    }

    /// As `eval` has it: in centipawns for White, if a comment says.
    pub fn eval(&self) -> Option<i64> {
        self.game.tree.notes(self.id).clock_eval(self.position.turn()).eval
    }

    /// With its move, and the arrows and coloured squares of its comments.
    pub fn diagram(&self) -> Diagram {
        let mut diagram = self.played().map_or(Diagram::new(self.position()), Diagram::after);
        diagram.0.drawings = self.game.tree.notes(self.id).drawings();
        diagram
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut node = f.debug_struct("Node");
        node.field("played", &self.played()).field("position", &self.position()).finish()
    }
}

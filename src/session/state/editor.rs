//! The session's game, the place in it where the board stands, and the ways to change them.

use std::borrow::Cow;
use std::collections::HashMap;

use super::history::{Affects, Change, History, Version};
use super::home::Homes;
use crate::chess::{
    Color, Edit, Game, GameResult, Line, Move, NodeId, Notation, Notes, Position, RecordedResult,
    Tags, Timeline, Tree,
};
use crate::error::{Error, Result};
use crate::limits;
use crate::query::{EvalContext, GameMeta, Query, Scratch};

pub struct GameEditor {
    game: Game,
    cursor: NodeId,
    line: CurrentLine,
    history: History,
    version: Version,
    /// The highest number that any version has had.
    last_number: usize,
    pub homes: Homes,
    /// For each name that any of its games may have, in small letters, where it was last seen. This spares
    /// a search of all the tags.
    tag_places: HashMap<String, usize>,
}

pub struct EditorCheckpoint {
    history: usize,
    cursor: NodeId,
    game_size: usize,
    version: Version,
    last_number: usize,
}

impl Default for GameEditor {
    fn default() -> Self {
        let game = Game::new(Position::START, Tags::default());
        let line = CurrentLine::new(&game, NodeId::ROOT);
        Self {
            game,
            cursor: NodeId::ROOT,
            line,
            history: History::default(),
            version: Version::default(),
            last_number: 0,
            homes: Homes::default(),
            tag_places: HashMap::new(),
        }
    }
}

/// Tells later whether a game is still on the board, and whether it has been edited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BoardState {
    pub game: usize,
    changes: usize,
}

impl GameEditor {
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// It differs for each game that has been on the board.
    pub fn game_number(&self) -> usize {
        self.version.game
    }

    /// It differs after each edit too.
    pub fn version(&self) -> Version {
        self.version
    }

    pub fn forget_history(&mut self) {
        self.history = History::default();
    }

    pub fn board_state(&self) -> BoardState {
        BoardState { game: self.game_number(), changes: self.undoable() }
    }

    /// The cursor, unless that is at the end of the main line. A game stands there once it is loaded or typed, but
    /// no reader begins there.
    pub fn reading_place(&self) -> NodeId {
        let is_at_end = self.game().line_from(NodeId::ROOT).last() == Some(self.cursor());
        if is_at_end { NodeId::ROOT } else { self.cursor() }
    }

    pub fn cursor(&self) -> NodeId {
        self.cursor
    }

    pub fn ply(&self) -> usize {
        self.game.ply(self.cursor)
    }

    /// From the first position, through the cursor, to the end of its line.
    pub fn timeline(&self) -> &Timeline {
        self.line.timeline()
    }

    /// The node at each ply of the timeline.
    pub fn path(&self) -> &[NodeId] {
        self.line.path()
    }

    pub fn position(&self) -> &Position {
        &self.timeline().positions()[self.ply()]
    }

    pub fn last_move(&self) -> Option<Move> {
        (self.cursor != NodeId::ROOT).then(|| self.game.move_to(self.cursor))
    }

    /// Evaluates a query where the board stands, and gives its warnings too. `side` is `player`'s.
    pub fn ask<T>(
        &self,
        query: &Query<T>,
        side: Color,
        scratch: Scratch,
    ) -> Result<(T, Vec<Error>)> {
        let scratch = scratch.keeping_warnings();
        let tree = query.uses().other_lines.then(|| Tree::of(&self.game));
        let line = match &tree {
            Some(tree) => Line::InTree(tree, tree.line_of(self.cursor)),
            None => Line::Only(self.timeline()),
        };
        let context = EvalContext { line, meta: self, side, scratch: &scratch };
        let value = query.at(&context.point(self.ply()));
        scratch.outcome()?;
        Ok((value, scratch.into_warnings()))
    }

    /// The first move of the innermost variation that the board is in.
    pub fn innermost_variation(&self) -> Option<NodeId> {
        self.path()[..=self.ply()].iter().copied().rfind(|&node| self.game.is_variation(node))
    }

    pub fn go_to(&mut self, node: NodeId) {
        self.cursor = node;
        self.line.follow(&self.game, node);
    }

    /// Plays the moves of a game that starts from the board's position. Each main move is a change
    /// of its own, and the result goes with the last.
    pub fn play(&mut self, moves: &Game, result: Option<GameResult>) {
        let intro = moves.notes(NodeId::ROOT);
        let has_moves = !moves.children(NodeId::ROOT).is_empty();
        if !intro.is_empty() {
            self.change(Affects::CursorOnward, |game, cursor, edits| {
                game.annotate(cursor, intro, edits);
                cursor
            });
        }
        self.graft(moves, NodeId::ROOT, result);
        if result.is_some() && !has_moves {
            self.change(Affects::CursorOnward, |game, cursor, edits| {
                game.conclude(cursor, result, edits);
                cursor
            });
        }
    }

    /// As [`Self::play`], for a game whose first move is the one just played.
    pub fn play_on(&mut self, moves: &Game, result: Option<GameResult>) {
        let Some(&first) = moves.children(NodeId::ROOT).first() else { return };
        self.change(Affects::CursorOnward, |game, cursor, edits| {
            game.graft_notes(cursor, moves, first, edits);
            if moves.children(first).is_empty() {
                game.conclude(cursor, result, edits);
            }
            cursor
        });
        self.graft(moves, first, result);
    }

    /// Plays the main moves that follow a node of another game.
    fn graft(&mut self, moves: &Game, from: NodeId, result: Option<GameResult>) {
        for node in moves.line_from(from).skip(1) {
            self.change(Affects::CursorOnward, |game, cursor, edits| {
                let reached = game.graft(cursor, moves, node, edits);
                if moves.children(node).is_empty() {
                    game.conclude(reached, result, edits);
                }
                reached
            });
        }
    }

    /// Changes moves and notes anywhere in the game, as one change. If the board's line goes, the board
    /// goes back to where that began.
    pub fn add(&mut self, make: impl FnOnce(&mut Game, &mut Vec<Edit>)) -> Result<()> {
        let path = self.path()[..=self.ply()].to_vec();
        self.change(Affects::AnyMove, |game, cursor, edits| {
            make(game, edits);
            let cut = path.windows(2).find(|step| !game.children(step[0]).contains(&step[1]));
            cut.map_or(cursor, |step| step[0])
        });
        if self.game.nesting() > limits::VARIATION_DEPTH {
            return Err(Error::too_deeply_nested());
        }
        self.check_limits(0)
    }

    /// Makes one edit, after which the board stands at `cursor`.
    pub fn edit(&mut self, edit: Edit, cursor: NodeId) {
        let affects = match edit {
            Edit::Notes(..) | Edit::LastComment(..) => Affects::NoMove,
            Edit::Whole(_) => Affects::WholeGame,
            _ => Affects::AnyMove,
        };
        self.change(affects, |game, _, edits| {
            game.apply(edit, edits);
            cursor
        });
    }

    pub fn set_tag(&mut self, name: &str, value: &str) {
        let pairs = &self.game.tags().pairs;
        let key = name.to_ascii_lowercase();
        let is_plain = !value.is_empty() && key != "result";
        let is_there = |&place: &usize| {
            pairs.get(place).is_some_and(|(own, _)| own.eq_ignore_ascii_case(name))
        };
        let known = self.tag_places.get(&key);
        let place = known.and_then(|&last| {
            Some(last).filter(is_there).or_else(|| self.game.tags().index_of(name))
        });
        self.tag_places.insert(key, place.unwrap_or(pairs.len()));
        let edit = match place {
            Some(place) => Edit::TagValue(place, value.into()),
            None => Edit::Tag(pairs.len(), Some(Box::new((name.into(), value.into())))),
        };
        self.change(Affects::NoMove, |game, cursor, edits| {
            if is_plain {
                game.apply(edit, edits)
            } else {
                game.set_tag(name, value, edits)
            }
            cursor
        });
    }

    /// Puts up another game, at its end.
    pub fn replace(&mut self, mut game: Game) {
        game.count_text();
        let pairs = game.tags().pairs.iter().enumerate().rev();
        self.tag_places.extend(pairs.map(|(place, (name, _))| (name.to_ascii_lowercase(), place)));
        let end = game.line_from(NodeId::ROOT).last().unwrap_or(NodeId::ROOT);
        self.edit(Edit::Whole(Box::new(game)), end);
    }

    /// Fails if the game has grown past what could be loaded again. `nesting` is that of any
    /// variations which have just been added along the board's line.
    pub fn check_limits(&self, nesting: usize) -> Result<()> {
        let position = self.position();
        if self.line.nesting() + nesting > limits::VARIATION_DEPTH {
            Err(Error::too_deeply_nested())
        } else if self.game.size() > limits::GAME_MOVES {
            Err(Error::too_many_moves())
        } else if self.game.text_bytes() > limits::GAME_BYTES {
            Err(Error::size_limit("this game's tags and comments are too long", limits::GAME_BYTES))
        } else if position.halfmoves().max(position.move_number()) > limits::FEN_COUNTER {
            Err(Error::limit("a counter of this position is too large", limits::FEN_COUNTER))
        } else {
            Ok(())
        }
    }

    fn change(
        &mut self,
        affects: Affects,
        make: impl FnOnce(&mut Game, NodeId, &mut Vec<Edit>) -> NodeId,
    ) {
        let mut edits = Vec::with_capacity(1);
        let after = make(&mut self.game, self.cursor, &mut edits);
        let affects = if edits.is_empty() { Affects::NoMove } else { affects };
        let mut version = self.version;
        if !edits.is_empty() {
            self.last_number += 1;
            let game = if affects == Affects::WholeGame { self.last_number } else { version.game };
            version = Version { game, revision: self.last_number };
        }
        let versions = [self.version, version];
        self.history.push(Change { edits, before: self.cursor, after, affects, versions });
        self.settle(affects, after, version);
    }

    fn settle(&mut self, affects: Affects, cursor: NodeId, version: Version) {
        (self.cursor, self.version) = (cursor, version);
        self.homes.put_on_board(version);
        match affects {
            Affects::NoMove => self.line.follow(&self.game, cursor),
            Affects::CursorOnward => self.line.retrace(&self.game, cursor),
            _ => self.line = CurrentLine::new(&self.game, cursor),
        }
    }

    pub fn undoable(&self) -> usize {
        self.history.undoable()
    }

    pub fn redoable(&self) -> usize {
        self.history.redoable()
    }

    pub fn undo(&mut self) {
        if let Some(&Change { affects, before, versions, .. }) = self.history.undo(&mut self.game) {
            self.settle(affects, before, versions[0]);
        }
    }

    pub fn redo(&mut self) {
        if let Some(&Change { affects, after, versions, .. }) = self.history.redo(&mut self.game) {
            self.settle(affects, after, versions[1]);
        }
    }

    /// It must be kept or discarded before an earlier checkpoint is used.
    pub fn open_block(&mut self) -> EditorCheckpoint {
        self.history.open_block();
        self.checkpoint()
    }

    /// All that the block has done becomes one change.
    pub fn keep_block(&mut self, start: EditorCheckpoint) {
        if let Some(change) = self.history.close_block() {
            let versions = [start.version, self.version];
            self.history.push(Change {
                before: start.cursor,
                after: self.cursor,
                versions,
                ..change
            });
        }
    }

    pub fn discard_block(&mut self, start: EditorCheckpoint) {
        let affects = self.history.close_block().map_or(Affects::NoMove, |mut change| {
            change.take_back(&mut self.game);
            change.affects
        });
        let size = start.game_size;
        self.return_to(start, affects);
        self.game.truncate(size);
    }

    /// For the rest of a block, the editor is as a new session's.
    pub fn start_afresh(&mut self) {
        self.replace(Game::new(Position::START, Tags::default()));
        self.history.keep_only(0);
    }

    pub fn checkpoint(&self) -> EditorCheckpoint {
        EditorCheckpoint {
            history: self.history.checkpoint(),
            cursor: self.cursor,
            game_size: self.game.size(),
            version: self.version,
            last_number: self.last_number,
        }
    }

    pub fn roll_back(&mut self, checkpoint: EditorCheckpoint) {
        let affects = self.history.roll_back(checkpoint.history, &mut self.game);
        self.return_to(checkpoint, affects);
    }

    fn return_to(&mut self, checkpoint: EditorCheckpoint, affects: Affects) {
        self.settle(affects, checkpoint.cursor, checkpoint.version);
        self.homes.forget_after(checkpoint.last_number);
    }

    /// Gives up every checkpoint.
    pub fn commit(&mut self) {
        self.history.commit();
    }
}

impl GameMeta for GameEditor {
    fn number(&self) -> Option<usize> {
        self.homes.present()?.place.number()
    }

    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.game.tags().get(name).map(Cow::Borrowed)
    }

    fn result(&self) -> RecordedResult<'_> {
        self.game.tags().result()
    }

    fn outcome(&self) -> GameResult {
        match self.line.nesting() {
            0 => self.result().for_score(self.timeline().last()),
            _ => self.result().for_score(self.game.main_line().last()),
        }
    }

    fn notes(&self, ply: usize) -> Option<&Notes> {
        Some(self.game.notes(self.path()[ply]))
    }

    fn is_on_main_line(&self, ply: usize) -> bool {
        self.line.is_on_main_line(ply)
    }

    fn pgn(&self) -> String {
        self.game.pgn(Notation::SAN)
    }
}

/// From the first position to the cursor, and on along the main continuation.
struct CurrentLine {
    path: Vec<NodeId>,
    timeline: Timeline,
    /// The plies at which the path turns into a variation.
    branch_plies: Vec<usize>,
}

impl CurrentLine {
    fn new(game: &Game, cursor: NodeId) -> Self {
        let timeline = Timeline::new(*game.start());
        let mut line = Self { path: vec![NodeId::ROOT], timeline, branch_plies: Vec::new() };
        line.retrace(game, cursor);
        line
    }

    fn path(&self) -> &[NodeId] {
        &self.path
    }

    fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// How many variations it lies inside.
    fn nesting(&self) -> usize {
        self.branch_plies.len()
    }

    fn is_on_main_line(&self, ply: usize) -> bool {
        self.branch_plies.first().is_none_or(|&turn| ply < turn)
    }

    /// For when the cursor has moved in a tree that has not changed.
    fn follow(&mut self, game: &Game, cursor: NodeId) {
        let turns_later = self.branch_plies.last().is_some_and(|&ply| ply > game.ply(cursor));
        if turns_later || !self.passes(game, cursor) {
            self.retrace(game, cursor);
        }
    }

    /// Keeps the part that leads toward the cursor, and walks the rest anew.
    fn retrace(&mut self, game: &Game, cursor: NodeId) {
        let (fork, approach) = game.fork_towards(cursor, |node| self.passes(game, node));
        let kept = game.ply(fork);
        self.path.truncate(kept + 1);
        self.timeline.truncate(kept);
        self.branch_plies.truncate(self.branch_plies.partition_point(|&ply| ply <= kept));
        for node in approach.into_iter().chain(game.line_from(cursor).skip(1)) {
            if game.is_variation(node) {
                self.branch_plies.push(self.path.len());
            }
            self.path.push(node);
            self.timeline.play(game.move_to(node));
        }
    }

    fn passes(&self, game: &Game, node: NodeId) -> bool {
        self.path.get(game.ply(node)) == Some(&node)
    }
}

//! Making a game tree from its parts, in the order in which PGN has them.

use crate::chess::{Comment, Game, Move, Nag, NodeId, Notes, Position, Tags};

pub struct GameBuilder {
    game: Game,
    line: OpenLine,
    /// The lines that the present one is inside, the main line first.
    outer: Vec<OpenLine>,
}

struct OpenLine {
    /// The node from which its first move is played.
    start: NodeId,
    first: Option<NodeId>,
    last: NodeId,
    /// What a variation says before its first move.
    intro: Notes,
}

impl OpenLine {
    fn at(start: NodeId) -> Self {
        Self { start, first: None, last: start, intro: Notes::default() }
    }
}

impl GameBuilder {
    pub fn new(start: Position) -> Self {
        let game = Game::new(start, Tags::default());
        Self { game, line: OpenLine::at(NodeId::ROOT), outer: Vec::new() }
    }

    pub fn reserve(&mut self, moves: usize) {
        self.game.reserve(moves);
    }

    /// Always a new node, since annotators do begin a variation with the move of the game.
    pub fn play(&mut self, mv: Move) {
        self.line.last = self.game.add_child(self.line.last, mv);
        self.line.first.get_or_insert(self.line.last);
    }

    pub fn nag(&mut self, nag: Nag) {
        self.notes().nags.push(nag);
    }

    pub fn comment(&mut self, text: String) {
        let variations_before = self.game.variations_of(self.line.last).len();
        self.notes().comments.push(Comment { text, variations_before });
    }

    fn notes(&mut self) -> &mut Notes {
        if self.line.first.is_none() && !self.outer.is_empty() {
            &mut self.line.intro
        } else {
            self.game.notes_mut(self.line.last)
        }
    }

    /// Begins an alternative to the last move, of which there must be one.
    pub fn open_variation(&mut self) {
        let variation = OpenLine::at(self.game.parent(self.line.last));
        self.outer.push(std::mem::replace(&mut self.line, variation));
    }

    /// The notes of a variation with no moves go to the move that it follows.
    pub fn close_variation(&mut self) {
        let Some(OpenLine { first, intro, .. }) = self.leave_variation() else { return };
        let texts = intro.comments.into_iter().map(|comment| comment.text);
        match first {
            Some(_) if texts.len() == 0 && intro.nags.is_empty() => {}
            Some(first) => {
                let notes = self.game.notes_mut(first);
                notes.leading.extend(texts);
                notes.nags.extend(intro.nags);
            }
            None => {
                texts.for_each(|text| self.comment(text));
                intro.nags.into_iter().for_each(|nag| self.nag(nag));
            }
        }
    }

    /// Leaves the variation, as though it had never been opened.
    pub fn abandon_variation(&mut self) {
        if let Some(OpenLine { start, first: Some(first), .. }) = self.leave_variation() {
            self.game.remove_from(start, first);
        }
    }

    fn leave_variation(&mut self) -> Option<OpenLine> {
        Some(std::mem::replace(&mut self.line, self.outer.pop()?))
    }

    pub fn finish(self) -> Game {
        self.game
    }
}

impl Game {
    pub fn of_moves(start: Position, moves: impl IntoIterator<Item = Move>) -> Self {
        let mut builder = GameBuilder::new(start);
        let moves = moves.into_iter();
        builder.reserve(moves.size_hint().0);
        moves.for_each(|mv| builder.play(mv));
        builder.finish()
    }
}

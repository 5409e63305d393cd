//! The session's game, the place in it where the board stands, and the changes that can be undone.

use std::borrow::Cow;

use super::course::Course;
use crate::chess::{
    Edit, Game, GameResult, Line, Move, NodeId, Notation, Position, Readings, Tags, Timeline,
};
use crate::query::Record;

pub struct Board {
    game: Game,
    cursor: NodeId,
    course: Course,
    done: Vec<Change>,
    undone: Vec<Change>,
    /// What has happened to `done` and `undone` in the running statement, so that it can fail.
    journal: Vec<Event>,
}

/// What one `undo` takes back.
struct Change {
    edits: Vec<Edit>,
    before: NodeId,
    after: NodeId,
    extent: Extent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// Nothing before the cursor is touched.
    Local,
    Whole,
}

enum Event {
    Did { forgone: Vec<Change> },
    Undid,
    Redid,
}

pub struct Checkpoint {
    events: usize,
    cursor: NodeId,
}

impl Default for Board {
    fn default() -> Self {
        let game = Game::new(Position::START, Tags::default());
        let course = Course::new(&game, NodeId::ROOT);
        Self {
            game,
            cursor: NodeId::ROOT,
            course,
            done: Vec::new(),
            undone: Vec::new(),
            journal: Vec::new(),
        }
    }
}

impl Board {
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn cursor(&self) -> NodeId {
        self.cursor
    }

    pub fn ply(&self) -> usize {
        self.game.ply(self.cursor)
    }

    /// From the first position, through the cursor, to the end of its line.
    pub fn timeline(&self) -> &Timeline {
        self.course.timeline()
    }

    /// The node at each ply of the timeline.
    pub fn path(&self) -> &[NodeId] {
        self.course.path()
    }

    pub fn position(&self) -> &Position {
        &self.timeline().positions()[self.ply()]
    }

    pub fn last_move(&self) -> Option<Move> {
        (self.cursor != NodeId::ROOT).then(|| self.game.move_to(self.cursor))
    }

    pub fn go_to(&mut self, node: NodeId) {
        self.cursor = node;
        self.course.follow(&self.game, node);
    }

    /// Each move is a change of its own. The result goes with the last.
    pub fn play(&mut self, line: &Line, result: Option<GameResult>) {
        if !line.intro.is_empty() {
            self.change(Extent::Local, |game, cursor, edits| {
                game.annotate(cursor, &line.intro, edits);
                cursor
            });
        }
        for (index, ply) in line.plies.iter().enumerate() {
            self.change(Extent::Local, |game, cursor, edits| {
                let reached = game.extend(cursor, ply, edits);
                game.conclude(reached, result.filter(|_| index + 1 == line.plies.len()), edits);
                reached
            });
        }
        if result.is_some() && line.plies.is_empty() {
            self.change(Extent::Local, |game, cursor, edits| {
                game.conclude(cursor, result, edits);
                cursor
            });
        }
    }

    /// Makes one edit, after which the board stands at `cursor`.
    pub fn edit(&mut self, edit: Edit, cursor: NodeId) {
        let is_local = matches!(edit, Edit::Tags(_) | Edit::Notes(..));
        self.change(if is_local { Extent::Local } else { Extent::Whole }, |game, _, edits| {
            game.apply(edit, edits);
            cursor
        });
    }

    /// Puts up another game, at its end.
    pub fn replace(&mut self, game: Game) {
        let end = game.line_from(NodeId::ROOT).last().unwrap_or(NodeId::ROOT);
        self.edit(Edit::Whole(Box::new(game)), end);
    }

    fn change(
        &mut self,
        extent: Extent,
        make: impl FnOnce(&mut Game, NodeId, &mut Vec<Edit>) -> NodeId,
    ) {
        let mut edits = Vec::with_capacity(1);
        let after = make(&mut self.game, self.cursor, &mut edits);
        let change = Change { edits, before: self.cursor, after, extent };
        self.settle(&change, after);
        self.done.push(change);
        self.journal.push(Event::Did { forgone: std::mem::take(&mut self.undone) });
    }

    fn settle(&mut self, change: &Change, cursor: NodeId) {
        self.cursor = cursor;
        match change.extent {
            Extent::Local if change.edits.is_empty() => self.course.follow(&self.game, cursor),
            Extent::Local => self.course.retrace(&self.game, cursor),
            Extent::Whole => self.course = Course::new(&self.game, cursor),
        }
    }

    pub fn undoable(&self) -> usize {
        self.done.len()
    }

    pub fn redoable(&self) -> usize {
        self.undone.len()
    }

    pub fn undo(&mut self) {
        self.journal.extend(self.done.last().map(|_| Event::Undid));
        self.take_back();
    }

    pub fn redo(&mut self) {
        self.journal.extend(self.undone.last().map(|_| Event::Redid));
        self.put_back();
    }

    fn take_back(&mut self) {
        let Some(mut change) = self.done.pop() else { return };
        change.edits.iter_mut().rev().for_each(|edit| self.game.swap(edit));
        self.settle(&change, change.before);
        self.undone.push(change);
    }

    fn put_back(&mut self) {
        let Some(mut change) = self.undone.pop() else { return };
        change.edits.iter_mut().for_each(|edit| self.game.swap(edit));
        self.settle(&change, change.after);
        self.done.push(change);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { events: self.journal.len(), cursor: self.cursor }
    }

    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        for event in self.journal.split_off(checkpoint.events).into_iter().rev() {
            match event {
                Event::Did { forgone } => {
                    self.take_back();
                    self.undone = forgone;
                }
                Event::Undid => self.put_back(),
                Event::Redid => self.take_back(),
            }
        }
        self.go_to(checkpoint.cursor);
    }

    /// Gives up every checkpoint.
    pub fn commit(&mut self) {
        self.journal.clear();
    }
}

impl Record for Board {
    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.game.tags().get(name).map(Cow::Borrowed)
    }

    fn result(&self) -> Option<GameResult> {
        self.game.tags().result
    }

    fn readings(&self, ply: usize) -> Readings {
        self.game.notes(self.path()[ply]).readings()
    }

    fn pgn(&self) -> String {
        self.game.pgn(Notation::SAN)
    }
}

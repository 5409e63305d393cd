//! The changes to the game that can be undone and redone, and blocks, whose changes become one.

use std::mem::take;

use crate::chess::{Edit, Game, NodeId};
use crate::limits;

#[derive(Default)]
pub struct History {
    done: Vec<Change>,
    undone: Vec<Change>,
    /// What has happened to `done` and `undone` in the running statement, so that it can fail. A
    /// block needs none, since it is kept or taken back whole.
    journal: Vec<Action>,
    /// The innermost comes last.
    blocks: Vec<OpenBlock>,
}

/// What one `undo` takes back.
#[derive(Clone)]
pub struct Change {
    pub edits: Vec<Edit>,
    pub before: NodeId,
    pub after: NodeId,
    pub affects: Affects,
    /// Before and after.
    pub versions: [Version; 2],
}

/// Each number is given once, and comes back only with `undo` or `redo`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Version {
    /// It differs for each game that has been on the board.
    pub game: usize,
    /// And this after each edit.
    pub revision: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Affects {
    NoMove,
    /// Nothing before the cursor is touched.
    CursorOnward,
    AnyMove,
    /// Another game takes this one's place.
    WholeGame,
}

enum Action {
    Did { forgone: Vec<Change> },
    Undid,
    Redid,
}

struct OpenBlock {
    /// Its own changes are those of `done` from here on.
    floor: usize,
    /// The changes from here to the floor are out of reach of its `undo`.
    reach: usize,
    /// What it did before its own changes, which only undoing all of it takes back.
    settled: Option<Change>,
    /// As it was at the start, once the block has touched it.
    undone: Option<Vec<Change>>,
}

impl Change {
    pub fn take_back(&mut self, game: &mut Game) {
        self.edits.iter_mut().rev().for_each(|edit| game.swap(edit));
    }

    fn put_back(&mut self, game: &mut Game) {
        self.edits.iter_mut().for_each(|edit| game.swap(edit));
    }

    /// The games that came and went between the first and the last are dropped.
    fn followed_by(mut self, mut next: Self) -> Self {
        let replacement =
            |change: &Self| change.edits.iter().rposition(|edit| matches!(edit, Edit::Whole(_)));
        if let Some(last) = replacement(&next)
            && let Some(first) = replacement(&self)
        {
            self.edits.truncate(first + 1);
            next.edits.drain(..=last);
        }
        self.edits.append(&mut next.edits);
        Self { after: next.after, affects: self.affects.max(next.affects), ..self }
    }
}

impl OpenBlock {
    fn settle(&mut self, changes: impl IntoIterator<Item = Change>) {
        self.settled = self.settled.take().into_iter().chain(changes).reduce(Change::followed_by);
    }
}

impl History {
    pub fn push(&mut self, change: Change) {
        self.done.push(change);
        let forgone = take(&mut self.undone);
        let Some(block) = self.blocks.last_mut() else {
            return self.journal.push(Action::Did { forgone });
        };
        block.undone.get_or_insert(forgone);
        if self.done.len() - block.floor == 2 * limits::BLOCK_UNDO_STEPS {
            self.keep_only(limits::BLOCK_UNDO_STEPS);
        }
    }

    /// Inside a block, puts all but so many of the latest changes out of reach.
    pub fn keep_only(&mut self, latest: usize) {
        let Some(block) = self.blocks.last_mut() else { return };
        block.settle(self.done.drain(block.floor..self.done.len() - latest));
        block.reach = 0;
    }

    /// Stretches of `done`, the latest first.
    fn in_reach(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let bounds = self.blocks.iter().rev().map(|block| (block.floor, block.reach));
        bounds.chain([(0, 0)]).scan(self.done.len(), |top, (floor, reach)| {
            let stretch = floor..*top;
            *top = reach.min(*top);
            Some(stretch)
        })
    }

    pub fn undoable(&self) -> usize {
        self.in_reach().map(|stretch| stretch.len()).sum()
    }

    pub fn redoable(&self) -> usize {
        self.undone.len()
    }

    pub fn undo(&mut self, game: &mut Game) -> Option<&Change> {
        let latest = self.in_reach().find_map(Iterator::last)?;
        self.note(Action::Undid);
        let Some(block) = self.blocks.last_mut().filter(|block| latest < block.floor) else {
            self.take_back(game);
            return self.undone.last();
        };
        // A change from before the block stays in its place, for when the block itself is undone.
        let mut copy = self.done[latest].clone();
        copy.take_back(game);
        block.settle([Change { edits: copy.edits.iter().rev().cloned().collect(), ..copy }]);
        block.reach = latest;
        self.undone.push(copy);
        self.undone.last()
    }

    pub fn redo(&mut self, game: &mut Game) -> Option<&Change> {
        self.undone.last()?;
        self.note(Action::Redid);
        self.put_back(game);
        self.done.last()
    }

    fn note(&mut self, action: Action) {
        match self.blocks.last_mut() {
            Some(block) => _ = block.undone.get_or_insert_with(|| self.undone.clone()),
            None => self.journal.push(action),
        }
    }

    fn take_back(&mut self, game: &mut Game) -> Option<Affects> {
        let mut change = self.done.pop()?;
        change.take_back(game);
        Some(self.undone.push_mut(change).affects)
    }

    fn put_back(&mut self, game: &mut Game) -> Option<Affects> {
        let mut change = self.undone.pop()?;
        change.put_back(game);
        Some(self.done.push_mut(change).affects)
    }

    pub fn open_block(&mut self) {
        let floor = self.done.len();
        self.blocks.push(OpenBlock { floor, reach: floor, settled: None, undone: None });
    }

    /// Leaves the history as it was when the block was opened, and gives what that has done to the game.
    pub fn close_block(&mut self) -> Option<Change> {
        let mut block = self.blocks.pop()?;
        block.settle(self.done.drain(block.floor..));
        if let Some(undone) = block.undone {
            self.undone = undone;
        }
        block.settled
    }

    pub fn checkpoint(&self) -> usize {
        self.journal.len()
    }

    pub fn roll_back(&mut self, checkpoint: usize, game: &mut Game) -> Affects {
        let actions = self.journal.split_off(checkpoint).into_iter().rev();
        let reverse = |action| match action {
            Action::Did { forgone } => {
                let affects = self.take_back(game);
                self.undone = forgone;
                affects
            }
            Action::Undid => self.put_back(game),
            Action::Redid => self.take_back(game),
        };
        actions.filter_map(reverse).max().unwrap_or(Affects::NoMove)
    }

    /// Gives up every checkpoint.
    pub fn commit(&mut self) {
        self.journal.clear();
    }
}

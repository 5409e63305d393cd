//! What an expression depends on, and what it costs.

pub(super) mod hoist;
pub(super) mod logic;
pub(super) mod narrowing;
pub(super) mod position_text;

use super::run::scratch::Slot;

/// The most changeable thing that an expression looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reads {
    #[default]
    Nothing,
    NamedValues,
    Tags,
    /// Its number, or its text, which is the same in every line unless the game is flipped.
    Game,
    /// What is the same at every ply of a line, such as its opening.
    Line,
    Board,
}

#[derive(Clone, Debug, Default)]
pub struct Uses {
    pub reads: Reads,
    /// The same, but a variable counts as nothing and the moves to come as the line. Both may change as
    /// often as the board does.
    pub of_game: Reads,
    /// Variables bound outside the expression.
    pub(super) variables: Vec<Slot>,
    /// The names of the tags that it reads, as first written.
    pub tags: Vec<String>,
    pub later_plies: bool,
    /// `clock` or `eval`.
    pub clock_eval: bool,
    /// `eval` itself.
    pub eval: bool,
    /// `pgn`.
    pub game_text: bool,
    pub game_number: bool,
    /// `player` and the like, which make a search look from each side.
    pub side: bool,
    /// Comments and glyphs.
    pub notes: bool,
    /// `branch` or `elsewhere`.
    pub other_lines: bool,
    /// `score`, `best` or `margin`, beside which all else costs nothing.
    pub engine: bool,
    /// Whether it can end in an error or a warning, so that asking it at another time would show.
    pub(super) may_fail: bool,
    /// Whether it has numbers other than the counts of a game, whose sums cannot overflow.
    pub(super) any_number: bool,
    pub(super) loops_over_squares: bool,
    /// A guess at its time, in calls of a closure.
    pub(super) cost: u32,
}

impl Uses {
    pub fn read(&mut self, reads: Reads) {
        self.reads = self.reads.max(reads);
        self.of_game = self.of_game.max(reads);
    }

    pub(super) fn read_variable(&mut self) {
        self.reads = Reads::Board;
    }

    /// Whether a game's main line is not enough.
    pub fn needs_tree(&self) -> bool {
        self.notes || self.other_lines
    }

    pub fn has_tag(&self, name: &str) -> bool {
        self.tags.iter().any(|tag| tag.eq_ignore_ascii_case(name))
    }

    pub fn read_tag(&mut self, name: &str) {
        self.read(Reads::Tags);
        self.any_number = true;
        if !self.has_tag(name) {
            self.tags.push(name.into());
        }
    }

    /// The side is fixed for a game, as its tags are.
    pub fn read_side(&mut self) {
        self.read(Reads::Tags);
        self.any_number = true;
        self.side = true;
    }

    pub(super) fn spend(&mut self, cost: u32) {
        self.cost = self.cost.saturating_add(cost);
    }

    pub fn include(&mut self, other: &Self) {
        self.reads = self.reads.max(other.reads);
        self.of_game = self.of_game.max(other.of_game);
        for slot in &other.variables {
            if !self.variables.contains(slot) {
                self.variables.push(*slot);
            }
        }
        other.tags.iter().for_each(|name| self.read_tag(name));
        self.later_plies |= other.later_plies;
        self.clock_eval |= other.clock_eval;
        self.eval |= other.eval;
        self.game_text |= other.game_text;
        self.game_number |= other.game_number;
        self.side |= other.side;
        self.notes |= other.notes;
        self.other_lines |= other.other_lines;
        self.engine |= other.engine;
        self.may_fail |= other.may_fail;
        self.any_number |= other.any_number;
        self.loops_over_squares |= other.loops_over_squares;
        self.spend(other.cost);
    }
}

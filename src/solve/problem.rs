//! A diagram with its stipulation.

use crate::chess::{Length, Move, MoveList, Notation, Play, Position, Stipulation};

#[derive(Clone, Copy)]
pub struct Problem {
    pub position: Position,
    pub stipulation: Stipulation,
    /// Moves come in the order in which they sort when written so.
    pub notation: Notation,
}

impl Problem {
    /// Where the solution begins.
    pub fn start(&self) -> Position {
        self.stipulation.start(&self.position)
    }

    /// The second half of a duplex.
    #[must_use]
    pub fn for_other_side(&self) -> Self {
        Self { position: self.position.after_pass(), ..*self }
    }

    /// The set play of help play: the same with the first half-move left out, if that leaves any.
    pub fn set_help(&self) -> Option<Self> {
        let Stipulation { play, goal, length } = self.stipulation;
        let (play, length) = match (play, length.has_half) {
            (Play::Help | Play::HelpSelf, true) => (play, Length::whole(length.moves)),
            (Play::Help | Play::HelpSelf, false) => {
                (play, Length { moves: length.moves - 1, has_half: true })
            }
            (Play::SeriesHelp, _) => (Play::Help, Length { moves: 0, has_half: true }),
            _ => return None,
        };
        let stipulation = Stipulation { play, goal, length };
        let problem = Self { position: self.position.after_pass(), stipulation, ..*self };
        (stipulation.own_moves() > 0).then_some(problem)
    }

    pub(super) fn in_order(&self, position: &Position, mut moves: MoveList) -> Vec<Move> {
        moves.sort_by_cached_key(|&mv| self.notation.write(position, mv));
        moves.to_vec()
    }
}

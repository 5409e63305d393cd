//! A diagram with its stipulation.

use crate::chess::{
    Color, Goal, Length, Move, MoveList, Notation, Play, Position, Stipulation, color_name,
};
use crate::error::Error;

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

    /// Warnings that it was probably meant otherwise. It is solved as it stands.
    pub fn doubts(&self) -> Vec<Error> {
        if self.stipulation.play == Play::ProofGame {
            return self.illegality().into_iter().collect();
        }
        let doubts = [
            self.no_king().or_else(|| self.illegality()),
            self.already_over(),
            self.unusual_turn(),
        ];
        doubts.into_iter().flatten().collect()
    }

    /// In a proof game, the length says who is to move.
    pub fn illegality(&self) -> Option<Error> {
        let position = match self.stipulation {
            Stipulation { play: Play::ProofGame, length, .. } => {
                self.position.with_turn(if length.has_half { Color::Black } else { Color::White })
            }
            _ => self.position,
        };
        let reason =
            || Some(Error::value(format!("this diagram cannot arise: {}", position.illegality()?)));
        impossible_check(&position).or_else(reason)
    }

    fn already_over(&self) -> Option<Error> {
        let goal = Goal::ALL.into_iter().find(|goal| goal.is_reached(&self.position))?;
        let message = format!("{} is already {}d", color_name(self.position.turn()), goal.name());
        Some(Error::value(message).with_help("a game's first position is at `goto start`"))
    }

    fn no_king(&self) -> Option<Error> {
        let loser = !self.stipulation.winner(self.position.turn());
        (self.stipulation.goal == Goal::Mate && self.position.king(loser).is_none())
            .then(|| Error::value(format!("{} has no king to be mated", color_name(loser))))
    }

    fn unusual_turn(&self) -> Option<Error> {
        let (turn, stipulation) = (self.position.turn(), self.stipulation);
        if !stipulation.play.is_help() || turn == stipulation.usual_starter() {
            return None;
        }
        let (loser, goal) = (color_name(!stipulation.winner(turn)), stipulation.goal.name());
        let message =
            format!("{} is to move, so it is {loser} who helps and is {goal}d", color_name(turn));
        let kind = match stipulation.play {
            _ if stipulation.length.has_half => "those with a half move",
            Play::HelpSelf => "help-selfmates",
            _ => "helpmates",
        };
        let usual = color_name(!turn);
        let help =
            format!("{kind} usually begin with {usual}: say `turn {}` first", usual.to_lowercase());
        Some(Error::value(message).with_help(help))
    }
}

/// If the side that has just moved is in check.
pub fn impossible_check(position: &Position) -> Option<Error> {
    let (waiting, mover) = (color_name(!position.turn()), color_name(position.turn()));
    let message =
        || format!("this diagram cannot arise: {waiting} is in check, with {mover} to move");
    position.is_in_check(!position.turn()).then(|| Error::value(message()))
}

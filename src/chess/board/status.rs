//! How things stand: check, mate, each kind of draw, and the lone king's verdict.

use std::fmt;

use super::geometry::by_name;
use crate::chess::{BitBoard, Color, GameResult, Position, Role, color_name};

/// The answer to the third task, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Checkmate { checkers: BitBoard },
    Stalemate,
    Continue { king_moves: BitBoard },
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (word, squares) = match *self {
            Self::Checkmate { checkers } => ("Checkmate", checkers),
            Self::Stalemate => ("Stalemate", BitBoard::EMPTY),
            Self::Continue { king_moves } => ("Continue", king_moves),
        };
        f.write_str(word)?;
        by_name(squares).try_for_each(|square| write!(f, "\n{square}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Draw {
    Insufficient,
    Fivefold,
    Threefold,
    SeventyFiveMoves,
    FiftyMoves,
}

impl fmt::Display for Draw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Insufficient => "a draw by insufficient material",
            Self::Fivefold => "a draw by fivefold repetition",
            Self::Threefold => "a draw can be claimed by threefold repetition",
            Self::SeventyFiveMoves => "a draw by the seventy-five-move rule",
            Self::FiftyMoves => "a draw can be claimed by the fifty-move rule",
        })
    }
}

/// Whose move it is and what a player should be told, printed as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    turn: Color,
    has_king: bool,
    in_check: bool,
    can_move: bool,
    draws: Vec<Draw>,
}

impl Status {
    pub fn new(position: &Position, repetitions: u32) -> Self {
        let halfmoves = position.halfmoves();
        let draws = [
            (Draw::Insufficient, position.is_insufficient()),
            (Draw::Fivefold, repetitions >= 5),
            (Draw::Threefold, (3..5).contains(&repetitions)),
            (Draw::SeventyFiveMoves, halfmoves >= 150),
            (Draw::FiftyMoves, (100..150).contains(&halfmoves)),
        ];
        Self {
            turn: position.turn(),
            has_king: !position.pieces(position.turn(), Role::King).is_empty(),
            in_check: position.is_check(),
            can_move: position.can_move(),
            draws: draws.into_iter().filter_map(|(draw, holds)| holds.then_some(draw)).collect(),
        }
    }

    /// Whether the game is drawn with no need of a claim.
    pub fn is_draw(&self) -> bool {
        let ends_game = |draw: &Draw| !matches!(draw, Draw::Threefold | Draw::FiftyMoves);
        if self.can_move { self.draws.iter().any(ends_game) } else { !self.in_check }
    }

    pub fn may_claim_draw(&self) -> bool {
        self.can_move && !self.draws.is_empty()
    }

    /// Whether there is nothing to announce. A side with no king is still being set up.
    pub fn is_ordinary(&self) -> bool {
        !self.has_king || !self.in_check && self.can_move && self.draws.is_empty()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mover = color_name(self.turn);
        match (self.can_move, self.in_check) {
            (false, true) => return write!(f, "Checkmate: {} wins.", color_name(!self.turn)),
            (false, false) => return write!(f, "Stalemate: {mover} has no move, a draw."),
            (true, true) => write!(f, "{mover} to move, in check")?,
            (true, false) => write!(f, "{mover} to move")?,
        }
        self.draws.iter().try_for_each(|draw| write!(f, "; {draw}"))?;
        f.write_str(".")
    }
}

impl Position {
    #[inline]
    pub fn is_mate(&self) -> bool {
        self.is_check() && !self.can_move()
    }

    /// How many more without a capture or a pawn's move let a draw be claimed.
    pub fn plies_to_fifty_moves(&self) -> u32 {
        100_u32.saturating_sub(self.halfmoves())
    }

    pub fn is_stalemate(&self) -> bool {
        !self.can_move() && !self.is_check()
    }

    /// Bare kings, one minor piece in all, or only bishops on one colour of square.
    pub fn is_insufficient(&self) -> bool {
        let men = self.occupied() - self.by_role(Role::King);
        let bishops_on = |shade| men.is_subset(self.by_role(Role::Bishop) & shade);
        bishops_on(BitBoard::LIGHT_SQUARES)
            || bishops_on(BitBoard::DARK_SQUARES)
            || men.len() == 1 && men.is_subset(self.by_role(Role::Knight))
    }

    pub fn verdict(&self) -> Verdict {
        if self.can_move() {
            Verdict::Continue { king_moves: self.destinations(self.by_role(Role::King)) }
        } else if self.is_check() {
            Verdict::Checkmate { checkers: self.checkers() }
        } else {
            Verdict::Stalemate
        }
    }

    /// The result, if the game cannot go on from here.
    pub fn final_result(&self) -> Option<GameResult> {
        Some(match (self.verdict(), self.turn()) {
            (Verdict::Continue { .. }, _) => return None,
            (Verdict::Stalemate, _) => GameResult::Draw,
            (Verdict::Checkmate { .. }, Color::White) => GameResult::BlackWins,
            (Verdict::Checkmate { .. }, Color::Black) => GameResult::WhiteWins,
        })
    }
}

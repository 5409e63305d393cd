//! What a composed problem asks for: a kind of play, a goal and a length.

use std::fmt;

use super::{Color, MoveList, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stipulation {
    pub play: Play,
    /// It means nothing in a proof game.
    pub goal: Goal,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// The side to move reaches the goal against any defence.
    Direct,
    /// The side to move forces the other to reach the goal.
    SelfForced,
    /// The same, but either side must reach the goal whenever it can in one.
    Reflex,
    /// The sides take turns, and work together.
    Help,
    /// They work together until the side to move can force the other to reach the goal in one.
    HelpSelf,
    /// They play from the usual start to the diagram, in exactly so many moves.
    ProofGame,
    /// Only the side to move plays, and reaches the goal.
    Series,
    /// The side to move plays a series, and the other then reaches the goal in one.
    SeriesHelp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Mate,
    Stalemate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    pub moves: u8,
    /// Only where the sides take turns to help. The side that moves last then moves first too.
    pub has_half: bool,
}

impl Stipulation {
    pub fn mate_in(moves: u8) -> Self {
        Self { play: Play::Direct, goal: Goal::Mate, length: Length::whole(moves) }
    }

    /// The same, were the side to move to make so many moves.
    #[must_use]
    pub fn with_own_moves(self, own: u8) -> Self {
        let moves = own - u8::from(self.length.has_half);
        Self { length: Length { moves, ..self.length }, ..self }
    }

    /// How many moves the side to move has.
    pub fn own_moves(self) -> u8 {
        self.length.moves + u8::from(self.length.has_half)
    }

    /// The side that gives the mate or the stalemate.
    pub fn winner(self, starter: Color) -> Color {
        match self.play {
            Play::Direct | Play::Series => starter,
            _ if self.length.has_half => starter,
            _ => !starter,
        }
    }

    /// The side that moves first, unless another is named.
    pub fn usual_starter(self) -> Color {
        let black_helps =
            self.play.is_help() && self.length.has_half == (self.play == Play::HelpSelf);
        if black_helps { Color::Black } else { Color::White }
    }

    /// Where the solution begins.
    pub fn start(self, diagram: &Position) -> Position {
        if self.play == Play::ProofGame { Position::START } else { *diagram }
    }

    /// The legal moves that it leaves open.
    pub fn moves(self, position: &Position) -> MoveList {
        let mut moves = position.legal_moves();
        let reaches = |mv| self.goal.is_reached(&position.after(mv));
        if self.play == Play::Reflex && moves.iter().copied().any(reaches) {
            moves.retain(|&mut mv| reaches(mv));
        }
        moves
    }
}

impl Play {
    /// Those that have a goal.
    pub const WITH_GOAL: [Self; 7] = [
        Self::Direct,
        Self::SelfForced,
        Self::Reflex,
        Self::Help,
        Self::HelpSelf,
        Self::Series,
        Self::SeriesHelp,
    ];

    pub fn prefix(self) -> &'static str {
        match self {
            Self::Direct => "",
            Self::SelfForced => "s",
            Self::Reflex => "r",
            Self::Help => "h",
            Self::HelpSelf => "hs",
            Self::ProofGame => "pg",
            Self::Series => "ser-",
            Self::SeriesHelp => "ser-h",
        }
    }

    /// Whether the other side resists.
    pub fn is_forced(self) -> bool {
        matches!(self, Self::Direct | Self::SelfForced | Self::Reflex)
    }

    pub fn is_help(self) -> bool {
        matches!(self, Self::Help | Self::HelpSelf | Self::SeriesHelp)
    }

    pub fn allows_half(self) -> bool {
        matches!(self, Self::Help | Self::HelpSelf | Self::ProofGame)
    }

    pub fn is_series(self) -> bool {
        matches!(self, Self::Series | Self::SeriesHelp)
    }
}

impl Goal {
    pub const ALL: [Self; 2] = [Self::Mate, Self::Stalemate];

    pub fn sign(self) -> &'static str {
        match self {
            Self::Mate => "#",
            Self::Stalemate => "=",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Mate => "mate",
            Self::Stalemate => "stalemate",
        }
    }

    /// Whether the side to move has been mated, or stalemated.
    #[inline(always)]
    pub fn is_reached(self, position: &Position) -> bool {
        match self {
            Self::Mate => position.is_mate(),
            Self::Stalemate => position.is_stalemate(),
        }
    }
}

impl Length {
    pub fn whole(moves: u8) -> Self {
        Self { moves, has_half: false }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.moves, if self.has_half { ".5" } else { "" })
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goal = if self.play == Play::ProofGame { "" } else { self.goal.sign() };
        write!(f, "{}{goal}{}", self.play.prefix(), self.length)
    }
}

//! What must be so at a ply for a condition to hold there, as data. A search asks the condition only
//! at the plies that pass, and an index leaves out the games in which none can.

mod material;
mod pieces;
mod plies;
mod shape;

pub use material::MaterialTest;
pub use pieces::PiecePattern;
pub use plies::Plies;
pub(super) use shape::Shape;

use std::sync::Arc;

use super::EvalContext;
use super::run::code::Eval;
use crate::chess::{Event, Piece, PieceCounts, Position, PositionPattern, Stated};

/// `either` doubles a prefilter, so nested ones need a bound.
const MOST_PARTS: usize = 4_096;

/// For a set, it is what must be so for the set not to be empty.
#[derive(Clone, Default)]
pub enum Prefilter {
    #[default]
    Anything,
    All(Vec<Self>),
    Any(Vec<Self>),
    /// At some ply before this one.
    Earlier(Box<Self>),
    /// At some ply after this one.
    Later(Box<Self>),
    Tags(TagTest),
    /// One of the men is there.
    Placement(PiecePattern),
    Material(MaterialTest),
    /// The position counts as this one.
    Position(Box<Position>),
    Event(Event),
    /// This spares `any move` most moves, but a search nothing.
    Check,
    LastPly,
}

/// A condition that reads the tags alone.
#[derive(Clone)]
pub struct TagTest {
    holds: Arc<Eval<bool>>,
    is_flipped: bool,
}

impl TagTest {
    pub(super) fn new(holds: Arc<Eval<bool>>) -> Self {
        Self { holds, is_flipped: false }
    }

    /// A test that fails with an error passes, so that the condition meets the error at a ply.
    #[inline]
    pub fn passes(&self, context: &EvalContext) -> bool {
        let point = context.point(0);
        let holds =
            if self.is_flipped { point.flipped(&*self.holds) } else { (self.holds)(&point) };
        context.scratch.take_back_failure() || holds
    }
}

impl Prefilter {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        let mut material: Option<MaterialTest> = None;
        let flattened = parts.into_iter().flat_map(|part| match part {
            Self::All(parts) => parts,
            Self::Anything => Vec::new(),
            part => vec![part],
        });
        for part in flattened {
            match part {
                // Joined, they must pass at one and the same ply.
                Self::Material(test) => material = Some(material.unwrap_or_default().and(test)),
                part => kept.push(part),
            }
        }
        kept.extend(material.map(Self::Material));
        kept.sort_by_key(Self::cost);
        if kept.len() > 1 { Self::All(kept) } else { kept.pop().unwrap_or_default() }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Anything => return Self::Anything,
                Self::Any(parts) => kept.extend(parts),
                part => kept.push(part),
            }
        }
        if kept.len() == 1 { kept.remove(0) } else { Self::Any(kept) }
    }

    pub fn of_pattern(PositionPattern { position, stated }: PositionPattern) -> Self {
        match stated {
            Stated::Everything => Self::Position(Box::new(position)),
            _ => Self::board_of(&position),
        }
    }

    /// The board is that of the position, whoever is to move.
    pub fn board_of(position: &Position) -> Self {
        let material = Self::Material(MaterialTest::exactly(PieceCounts::of(position)));
        let placements = Piece::all().flat_map(|piece| {
            let squares = position.pieces(piece.color, piece.role).iter();
            squares.map(move |square| {
                Self::Placement(PiecePattern::of(piece).within(square.bitboard()))
            })
        });
        Self::all(placements.chain([material]))
    }

    #[must_use]
    pub(super) fn earlier(self) -> Self {
        if self.is_anything() { self } else { Self::Earlier(Box::new(self)) }
    }

    #[must_use]
    pub(super) fn later(self) -> Self {
        if self.is_anything() { self } else { Self::Later(Box::new(self)) }
    }

    /// For the game with colours swapped and ranks mirrored.
    #[must_use]
    pub(super) fn flipped(&self) -> Self {
        let each = |parts: &[Self]| parts.iter().map(Self::flipped).collect();
        match self {
            Self::All(parts) => Self::All(each(parts)),
            Self::Any(parts) => Self::Any(each(parts)),
            Self::Earlier(part) => part.flipped().earlier(),
            Self::Later(part) => part.flipped().later(),
            Self::Tags(test) => {
                Self::Tags(TagTest { is_flipped: !test.is_flipped, ..test.clone() })
            }
            Self::Placement(men) => Self::Placement(men.flipped()),
            Self::Material(test) => Self::Material(test.flipped()),
            Self::Position(position) => Self::Position(Box::new(position.flipped())),
            Self::Anything | Self::Event(_) | Self::Check | Self::LastPly => self.clone(),
        }
    }

    #[must_use]
    pub(super) fn either_way(self) -> Self {
        if self.size() > MOST_PARTS {
            return Self::Anything;
        }
        let flipped = self.flipped();
        Self::any([self, flipped])
    }

    pub fn is_anything(&self) -> bool {
        matches!(self, Self::Anything)
    }

    /// Whether a game may pass, as far as its tags tell.
    pub fn passes_tags(&self, context: &EvalContext) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.passes_tags(context)),
            Self::Any(parts) => parts.iter().any(|part| part.passes_tags(context)),
            Self::Earlier(part) | Self::Later(part) => part.passes_tags(context),
            Self::Tags(test) => test.passes(context),
            _ => true,
        }
    }

    /// Whether [`Self::passes_tags`] can be false.
    pub fn tests_tags(&self) -> bool {
        match self {
            Self::All(parts) => parts.iter().any(Self::tests_tags),
            Self::Any(parts) => parts.iter().all(Self::tests_tags),
            Self::Earlier(part) | Self::Later(part) => part.tests_tags(),
            other => matches!(other, Self::Tags(_)),
        }
    }

    pub(super) fn needs_check(&self) -> bool {
        match self {
            Self::All(parts) => parts.iter().any(Self::needs_check),
            Self::Any(parts) => parts.iter().all(Self::needs_check),
            other => matches!(other, Self::Check | Self::Event(Event::Mate)),
        }
    }

    /// The one position at which a ply can pass, if there is such.
    pub fn only_position(&self) -> Option<&Position> {
        match self {
            Self::All(parts) => parts.iter().find_map(Self::only_position),
            Self::Position(position) => Some(position),
            _ => None,
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::size).sum(),
            Self::Earlier(part) | Self::Later(part) => 1 + part.size(),
            _ => 1,
        }
    }

    /// Of several parts, the one that leaves the fewest plies for the least work comes first.
    fn cost(&self) -> u8 {
        match self {
            Self::LastPly | Self::Event(Event::Mate) => 0,
            Self::Tags(_) => 1,
            Self::Position(_) | Self::Event(_) => 2,
            Self::Placement(_) => 3,
            _ => 4,
        }
    }
}

//! Deriving a prefilter from operators, by what is known of their operands before any game is seen.

use super::material::Weights;
use super::{MaterialTest, PiecePattern, Prefilter};
use crate::chess::{BitBoard, Piece, PieceCounts, PositionPattern, Rank, Role, Step, Written};
use crate::pgn::pattern_given;
use crate::query::Value;
use crate::syntax::ast::{Arithmetic, Comparison, Infix};

/// What a value is, exactly.
#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Unknown,
    Squares(BitBoard),
    Text(String),
    /// Where these men stand.
    Pieces(PiecePattern),
    Sum(Box<Sum>),
    /// A number that is 0 wherever this does not pass.
    Size(Box<Prefilter>),
    /// A number that is `none` where there are more men than so many.
    OfFewMen(u32),
    Signature,
    /// `board`, `position` or `fen`.
    Diagram,
    /// One aggregate or total, and no more.
    OfGroup,
}

/// So much for each man on the board, and a constant.
#[derive(Clone)]
pub struct Sum {
    weights: Weights,
    constant: i64,
}

impl Shape {
    pub fn of_number(constant: i64) -> Self {
        Self::Sum(Box::new(Sum { weights: Weights::default(), constant }))
    }

    pub fn of_value(value: &Value) -> Self {
        match value {
            Value::Squares(squares) => Self::Squares(squares.0),
            &Value::Number(Some(number)) => Self::of_number(number),
            Value::Text(text) => Self::Text(text.clone()),
            _ => Self::Unknown,
        }
    }

    /// Of the total over a set with this shape and prefilter, where each man counts for his `worth`.
    pub fn total(&self, prefilter: &Prefilter, worth: impl Fn(Role) -> i64) -> Self {
        match self {
            Self::Pieces(men) if men.are_anywhere() => {
                Self::Sum(Box::new(Sum { weights: weights(*men, worth), constant: 0 }))
            }
            _ => Self::Size(Box::new(prefilter.clone())),
        }
    }

    /// For `not`.
    pub fn when_empty(&self) -> Prefilter {
        match self {
            Self::Pieces(men) if men.are_anywhere() => {
                Prefilter::Material(MaterialTest::of_sum(weights(*men, |_| 1), 0..=0))
            }
            _ => Prefilter::Anything,
        }
    }

    /// If it is a constant.
    pub fn number(&self) -> Option<i64> {
        if let Self::Sum(sum) = self { sum.fixed() } else { None }
    }

    /// The position that fixed text gives.
    pub fn position(&self) -> Option<PositionPattern> {
        match self {
            Self::Text(text) if !text.is_empty() => pattern_given(text).ok(),
            _ => None,
        }
    }

    /// Of `left operator right`.
    pub fn of_infix(operator: Infix, left: &Self, right: &Self) -> Self {
        use Arithmetic::{Minus, Plus};
        use Infix::{Intersection, Union};
        let of_men = |men: Option<PiecePattern>| men.map_or(Self::Unknown, Self::Pieces);
        match (operator, left, right) {
            (Intersection, &Self::Pieces(men), &Self::Squares(squares))
            | (Intersection, &Self::Squares(squares), &Self::Pieces(men)) => {
                Self::Pieces(men.within(squares))
            }
            (Intersection, &Self::Pieces(one), &Self::Pieces(other)) => {
                Self::Pieces(one.intersection(other))
            }
            (Intersection, &Self::Squares(one), &Self::Squares(other)) => {
                Self::Squares(one & other)
            }
            (Union, &Self::Pieces(one), &Self::Pieces(other)) => of_men(one.union(other)),
            (Union, &Self::Squares(one), &Self::Squares(other)) => Self::Squares(one | other),
            (Infix::Arithmetic(Minus), &Self::Pieces(men), &Self::Squares(squares)) => {
                Self::Pieces(men.within(!squares))
            }
            (Infix::Arithmetic(Minus), &Self::Pieces(one), &Self::Pieces(other)) => {
                of_men(one.difference(other))
            }
            (Infix::Arithmetic(sign @ (Plus | Minus)), Self::Sum(one), Self::Sum(other)) => {
                let sum = one.plus(other, if sign == Plus { 1 } else { -1 });
                sum.map_or(Self::Unknown, |sum| Self::Sum(Box::new(sum)))
            }
            _ => Self::Unknown,
        }
    }
}

/// A checked expression, as far as prefilters go.
pub type Operand<'o> = (&'o Shape, &'o Prefilter);

impl Prefilter {
    pub(in crate::query) fn of_men(men: PiecePattern) -> Self {
        if men.are_anywhere() {
            Self::Material(MaterialTest::of_sum(weights(men, |_| 1), 1..=i64::MAX))
        } else {
            Self::Placement(men)
        }
    }

    /// Of `left operator right`.
    pub(in crate::query) fn of_infix(operator: Infix, left: Operand, right: Operand) -> Self {
        // What is in a set meets it.
        let operator = if operator == Infix::In { Infix::Intersection } else { operator };
        if let Shape::Pieces(men) = Shape::of_infix(operator, left.0, right.0) {
            return Self::of_men(men);
        }
        match operator {
            Infix::Intersection => Self::all([left.1.clone(), right.1.clone()]),
            Infix::Union => Self::any([left.1.clone(), right.1.clone()]),
            Infix::Arithmetic(Arithmetic::Minus) => left.1.clone(),
            Infix::Compare(comparison) => Self::of_comparison(comparison, left.0, right.0),
            _ => Self::Anything,
        }
    }

    fn of_comparison(comparison: Comparison, left: &Shape, right: &Shape) -> Self {
        let derived = match (left, right) {
            // Every comparison with `none` is false.
            (&Shape::OfFewMen(most), _) | (_, &Shape::OfFewMen(most)) => {
                let each_man = weights(PiecePattern::ALL, |_| 1);
                Some(Self::Material(MaterialTest::of_sum(each_man, 0..=most.into())))
            }
            (Shape::Sum(left), Shape::Sum(right)) => {
                left.plus(right, -1).and_then(|difference| difference.beside_zero(comparison))
            }
            (Shape::Size(unless_zero), Shape::Sum(other)) => other
                .fixed()
                .filter(|number| !comparison.holds(0.cmp(number)))
                .map(|_| (**unless_zero).clone()),
            (Shape::Sum(other), Shape::Size(unless_zero)) => other
                .fixed()
                .filter(|number| !comparison.holds(number.cmp(&0)))
                .map(|_| (**unless_zero).clone()),
            _ if comparison != Comparison::Equal => None,
            (Shape::Signature, Shape::Text(text)) | (Shape::Text(text), Shape::Signature) => {
                PieceCounts::of_signature(text).map(MaterialTest::exactly).map(Self::Material)
            }
            (Shape::Diagram, text) | (text, Shape::Diagram) => {
                text.position().map(|given| Self::board_of(&given.position))
            }
            _ => None,
        };
        derived.unwrap_or_default()
    }

    /// Of `played`: what has moved stands where it went.
    pub(in crate::query) fn of_move(written: &Written) -> Self {
        let back_ranks = Rank::First.bitboard() | Rank::Eighth.bitboard();
        let men = match *written {
            Written::Null => return Self::Anything,
            Written::Castle(wing) => {
                PiecePattern::of_role(Role::King).within(wing.king_file().bitboard() & back_ranks)
            }
            Written::Step(step @ Step { to, promotion, .. }) => {
                let unpromoted =
                    step.role().filter(|&role| role != Role::Pawn || !back_ranks.has(to));
                promotion
                    .or(unpromoted)
                    .map_or(PiecePattern::ALL, PiecePattern::of_role)
                    .within(to.bitboard())
            }
        };
        Self::Placement(men)
    }
}

fn weights(men: PiecePattern, worth: impl Fn(Role) -> i64) -> Weights {
    let weight = |piece: Piece| if men.has(piece) { worth(piece.role) } else { 0 };
    std::array::from_fn(|index| weight(Piece::of_index(index)))
}

impl Sum {
    fn fixed(&self) -> Option<i64> {
        (self.weights == Weights::default()).then_some(self.constant)
    }

    /// `None` on an overflow.
    fn plus(&self, other: &Self, sign: i64) -> Option<Self> {
        Some(Self {
            weights: std::array::from_fn(|index| self.weights[index] + sign * other.weights[index]),
            constant: self.constant.checked_add(other.constant.checked_mul(sign)?)?,
        })
    }

    /// Where the sum compares so with 0. `None` if that says nothing of the board.
    fn beside_zero(&self, comparison: Comparison) -> Option<Prefilter> {
        if self.fixed().is_some() {
            return None;
        }
        let pivot = self.constant.checked_neg()?;
        let (below, above) = (pivot.checked_sub(1)?, pivot.checked_add(1)?);
        let within = |range| Prefilter::Material(MaterialTest::of_sum(self.weights, range));
        Some(match comparison {
            Comparison::Equal => within(pivot..=pivot),
            Comparison::NotEqual => {
                Prefilter::any([i64::MIN..=below, above..=i64::MAX].map(within))
            }
            Comparison::Less => within(i64::MIN..=below),
            Comparison::AtMost => within(i64::MIN..=pivot),
            Comparison::Greater => within(above..=i64::MAX),
            Comparison::AtLeast => within(pivot..=i64::MAX),
        })
    }
}

//! What `board.js` needs to draw a board, and `moving.js` to let a person move on it.

use serde::Serialize;

use super::movetext::changes;
use crate::chess::{Color, Drawing, Move, Notation, Piece, Position, Square};
use crate::render::Diagram;

/// A board, with its squares named as `e4`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Picture {
    /// Each square that has a man, with its letter in a FEN: `e1Ke8k`.
    pub men: String,
    /// The squares of the last move.
    pub moved: Vec<String>,
    /// The square of a king that is in check.
    pub check: Option<String>,
    /// Arrows and rings, as `green:e2e4` and `red:e5e5`.
    pub drawings: Vec<String>,
    /// Whether Black is at the bottom.
    pub is_flipped: bool,
}

impl Picture {
    pub(crate) fn of(diagram: &Diagram) -> Self {
        let squares = diagram.last_move.filter(|mv| !mv.is_null()).map(|mv| [mv.from(), mv.to()]);
        Self {
            men: changes(&Position::EMPTY, &diagram.position),
            moved: squares.iter().flatten().map(Square::to_string).collect(),
            check: checked_king(&diagram.position),
            drawings: diagram.drawings.iter().map(drawing_name).collect(),
            is_flipped: diagram.orientation == Color::Black,
        }
    }
}

pub fn checked_king(position: &Position) -> Option<String> {
    position.king(position.turn()).filter(|_| position.is_check()).as_ref().map(Square::to_string)
}

pub fn drawing_name(Drawing { ink, from, to }: &Drawing) -> String {
    format!("{}:{from}{to}", ink.name())
}

/// For each way to make a legal move: its squares, its name, and what it changes.
pub fn choices(position: &Position, notation: Notation) -> Vec<[String; 3]> {
    let legal = position.legal_moves();
    let of_move = |&mv| {
        gestures(position, mv, &legal).into_iter().map(move |squares| {
            [squares, notation.write(position, mv), changes(position, &position.after(mv))]
        })
    };
    legal.iter().flat_map(of_move).collect()
}

/// The ways to make a move on the board, as `e2e4` or `e7e8Q`. A king castles by going to its rook, or to its new
/// square where that can mean nothing else.
fn gestures(position: &Position, mv: Move, legal: &[Move]) -> Vec<String> {
    let new_man = mv.promotion().map(|role| Piece { color: position.turn(), role }.letter());
    let is_free = |square| {
        square != mv.from()
            && !legal.iter().any(|other| (other.from(), other.target()) == (mv.from(), square))
    };
    let targets = [mv.target()].into_iter().chain(Some(mv.to()).filter(|&square| is_free(square)));
    targets.map(|to| format!("{}{to}{}", mv.from(), String::from_iter(new_man))).collect()
}

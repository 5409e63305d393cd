//! Pawn structure.

use super::geometry::{forward, sideways};
use crate::chess::{BitBoard, Color, Position, Role};

/// Every square in front of the pawns, on their files.
fn ahead(pawns: BitBoard, color: Color) -> BitBoard {
    (0..7).fold(BitBoard::EMPTY, |span, _| forward(span | pawns, color))
}

/// The other squares of each pawn's file.
fn along_files(pawns: BitBoard) -> BitBoard {
    ahead(pawns, Color::White) | ahead(pawns, Color::Black)
}

impl Position {
    pub fn passed_pawns(&self) -> BitBoard {
        self.pawns_of_both(|pawns, color| {
            let barred = ahead(self.pieces(!color, Role::Pawn), !color);
            pawns - barred - sideways(barred)
        })
    }

    pub fn isolated_pawns(&self) -> BitBoard {
        self.pawns_of_both(|pawns, _| pawns - sideways(pawns | along_files(pawns)))
    }

    pub fn doubled_pawns(&self) -> BitBoard {
        self.pawns_of_both(|pawns, _| pawns & along_files(pawns))
    }

    fn pawns_of_both(&self, select: impl Fn(BitBoard, Color) -> BitBoard) -> BitBoard {
        let of = |color| select(self.pieces(color, Role::Pawn), color);
        of(Color::White) | of(Color::Black)
    }
}

//! Writing a position as FEN or as eight rows.

use std::fmt::Write;

use super::geometry::grid;
use super::{CastlingClaim, Color, Piece, Position, Rules, Wing};

impl Position {
    pub fn rows(&self) -> String {
        grid(|square| self.piece_at(square).map_or('.', Piece::letter))
    }

    pub fn fen(&self) -> String {
        format!("{} {} {}", self.epd(), self.halfmoves, self.move_number())
    }

    /// The first four fields of the FEN.
    pub fn epd(&self) -> String {
        let mut text = String::new();
        for run in self.rows().as_bytes().chunk_by(|a, b| *a == b'.' && *b == b'.') {
            text.push(match run[0] {
                b'.' => char::from(b'0' + run.len() as u8),
                b'\n' => '/',
                letter => char::from(letter),
            });
        }
        let passed = self.en_passant().map_or("-".into(), |square| square.to_string());
        let _ = write!(text, " {} {} {passed}", self.turn(), self.castling_field());
        text
    }

    fn castling_field(&self) -> String {
        let mut field = String::new();
        for color in Color::ALL {
            let Some(king) = self.king(color) else { continue };
            let claim = |rook| match self.rules {
                Rules::Standard => CastlingClaim::Wing(color, Wing::of(king, rook)),
                Rules::Chess960 => CastlingClaim::File(color, rook.file()),
            };
            let rooks: Vec<_> = self.castling_rooks(color).iter().collect();
            field.extend(rooks.into_iter().rev().map(|rook| claim(rook).letter()));
        }
        if field.is_empty() { "-".into() } else { field }
    }
}

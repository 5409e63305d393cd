//! Writing a position as FEN, or as eight rows.

use crate::chess::board::geometry::grid;
use crate::chess::{CastlingClaim, Color, Piece, Position, Role, Rules, Square, Wing};

/// Room for the longest FEN.
const MOST_BYTES: usize = 112;

/// By the occupied squares of a rank. Working these out for each position is most of the time of
/// writing it, since they cannot be predicted.
const RANK_SHAPES: [RankShape; 256] = {
    let mut shapes = [RankShape::of(0); 256];
    let mut occupied = 0;
    while occupied < shapes.len() {
        shapes[occupied] = RankShape::of(occupied as u8);
        occupied += 1;
    }
    shapes
};

/// A rank of a FEN, less its letters.
#[derive(Clone, Copy)]
struct RankShape {
    /// The counts of empty squares, each in its place.
    text: [u8; 8],
    length: u8,
    /// Where the letter of the piece on each file goes.
    places: [u8; 8],
}

impl RankShape {
    const fn of(occupied: u8) -> Self {
        let mut shape = Self { text: [b'0'; 8], length: 0, places: [0; 8] };
        let mut file = 0;
        while file < 8 {
            let is_empty = occupied >> file & 1 == 0;
            let follows_empty = file > 0 && occupied >> (file - 1) & 1 == 0;
            if !(is_empty && follows_empty) {
                shape.length += 1;
            }
            shape.places[file] = shape.length - 1;
            shape.text[shape.length as usize - 1] += 1;
            file += 1;
        }
        shape
    }
}

impl Position {
    pub fn rows(&self) -> String {
        grid(|square| self.piece_at(square).map_or('.', Piece::letter))
    }

    pub fn fen(&self) -> String {
        let mut text = FenText::EMPTY;
        self.write_first_fields(&mut text);
        text.push_counter(self.halfmoves);
        text.push_counter(self.move_number());
        text.finish()
    }

    /// The first four fields of the FEN.
    pub fn epd(&self) -> String {
        let mut text = FenText::EMPTY;
        self.write_first_fields(&mut text);
        text.finish()
    }

    fn write_first_fields(&self, text: &mut FenText) {
        self.write_placement(text);
        text.push(&[b' ', char::from(self.turn()) as u8, b' ']);
        self.write_castling(text);
        match self.en_passant() {
            Some(square) => text.push(format!(" {square}").as_bytes()),
            None => text.push(b" -"),
        }
    }

    fn write_placement(&self, text: &mut FenText) {
        let mut places = [0; Square::NUM];
        let mut start = 0;
        for (rank, occupied) in self.occupied().0.to_le_bytes().into_iter().enumerate().rev() {
            let shape = &RANK_SHAPES[usize::from(occupied)];
            text.bytes[start..][..8].copy_from_slice(&shape.text);
            // One addition moves all eight places, since none carries.
            let moved = u64::from_le_bytes(shape.places) + u64::from_le_bytes([start as u8; 8]);
            places[8 * rank..][..8].copy_from_slice(&moved.to_le_bytes());
            start += usize::from(shape.length);
            text.bytes[start] = b'/';
            start += 1;
        }
        text.length = start - 1;
        for role in Role::ALL {
            let letters = Color::ALL.map(|color| Piece::new(color, role).letter() as u8);
            for square in self.by_role(role) {
                let color = usize::from(self.by_color(Color::Black).has(square));
                text.bytes[usize::from(places[square as usize])] = letters[color];
            }
        }
    }

    fn write_castling(&self, text: &mut FenText) {
        let start = text.length;
        for color in Color::ALL {
            let Some(king) = self.king(color) else { continue };
            // Mirrored, so that the king's side comes first.
            for rook in self.castling_rooks(color).flip_files().iter().map(Square::flip_file) {
                let claim = match self.rules {
                    Rules::Standard => CastlingClaim::Wing(color, Wing::of(king, rook)),
                    Rules::Chess960 => CastlingClaim::File(color, rook.file()),
                };
                text.push(&[claim.letter() as u8]);
            }
        }
        if text.length == start {
            text.push(b"-");
        }
    }
}

/// Of a fixed size, since a table may write a FEN for each of millions of positions.
struct FenText {
    bytes: [u8; MOST_BYTES],
    length: usize,
}

impl FenText {
    const EMPTY: Self = Self { bytes: [0; MOST_BYTES], length: 0 };

    #[inline]
    fn push(&mut self, bytes: &[u8]) {
        self.bytes[self.length..][..bytes.len()].copy_from_slice(bytes);
        self.length += bytes.len();
    }

    #[inline]
    fn push_counter(&mut self, counter: u32) {
        let digit = |number: u32| b'0' + (number % 10) as u8;
        match counter {
            0..10 => self.push(&[b' ', digit(counter)]),
            10..100 => self.push(&[b' ', digit(counter / 10), digit(counter)]),
            _ => self.push(format!(" {counter}").as_bytes()),
        }
    }

    #[inline]
    fn finish(&self) -> String {
        let mut text = String::from_utf8(self.bytes.into()).expect("a FEN is ASCII");
        text.truncate(self.length);
        text
    }
}

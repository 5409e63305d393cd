//! The fast way through a FEN or an EPD record that is written as programs write it. The grammar reads any other.

use std::sync::LazyLock;

use crate::chess::{
    BitBoard, CastlingClaim, Color, File, Men, Piece, Position, Rank, Rules, Setup, Square, Stated,
};
use crate::error::Result;
use crate::pgn::{Header, epd};
use crate::syntax::parse_fen;

/// As [`parse_fen`].
pub fn fen(text: &str, offset: usize) -> Result<Setup> {
    match usual_fen(text.as_bytes()) {
        Some((setup, [])) => Ok(setup),
        _ => parse_fen(text, offset),
    }
}

/// Writes the line's operations to `header`, as a [`Header`] has them.
pub fn epd_line(line: &[u8], header: &mut Vec<u8>) -> Option<Position> {
    let (setup, mut rest) = usual_fen(line)?;
    header.clear();
    while !rest.is_empty() {
        let (opcode, value);
        (opcode, value, rest) = usual_operation(rest)?;
        Header::write_pair(opcode, value, header);
    }
    let (position, warnings) = setup.build(Rules::Standard).ok()?;
    warnings.is_empty().then_some(position)
}

/// The opcode and the value of `bm Nf3 e4;` or `id "WAC.001";`, and the text after it.
fn usual_operation(text: &[u8]) -> Option<(&str, &[u8], &[u8])> {
    let (operation, rest) = text.split_at(memchr::memchr(b';', text)?);
    let (opcode, operands) = str::from_utf8(operation).ok()?.split_once(' ')?;
    let is_opcode = opcode.starts_with(|first: char| first.is_ascii_alphabetic())
        && opcode.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !epd::OF_POSITION.iter().any(|name| name.eq_ignore_ascii_case(opcode));
    let value = match operands.as_bytes() {
        [b'"', quoted @ .., b'"'] => quoted,
        _ if operands.split(' ').any(str::is_empty) => return None,
        words => words,
    };
    let is_plain = value.iter().all(|byte| matches!(byte, b' '..=b'~') && !b"\"\\".contains(byte));
    (is_opcode && is_plain).then(|| (opcode, value, rest[1..].trim_ascii_start()))
}

/// With what follows it after a space.
fn usual_fen(text: &[u8]) -> Option<(Setup, &[u8])> {
    let (board, mut rest) = text.split_at(memchr::memchr(b' ', text)?);
    let men = usual_board(board).filter(|men| *men != Men::default())?;
    rest = &rest[1..];
    let [turn, castling, en_passant] = [(); 3].map(|()| take_field(&mut rest));
    let [halfmoves, move_number] = match rest {
        [b'0'..=b'9', ..] => [counter(take_field(&mut rest))?, counter(take_field(&mut rest))?],
        _ => [0, 1],
    };
    let setup = Setup {
        men,
        turn: match turn {
            b"w" => Color::White,
            b"b" => Color::Black,
            _ => return None,
        },
        castling: match castling {
            b"-" => Some(Vec::new()),
            [] => return None,
            letters => Some(
                letters
                    .iter()
                    .map(|&it| CastlingClaim::from_letter(it.into()))
                    .collect::<Option<_>>()?,
            ),
        },
        en_passant: match en_passant {
            b"-" => None,
            &[file, rank] => Some(Square::new(
                char::from(file).try_into().ok()?,
                char::from(rank).try_into().ok()?,
            )),
            _ => return None,
        },
        halfmoves,
        move_number,
        stated: Stated::Everything,
    };
    Some((setup, rest))
}

/// It takes no branch on a letter, since none could be predicted.
fn usual_board(board: &[u8]) -> Option<Men> {
    // Two sets follow those of the pieces.
    const SLASHES: usize = Piece::NUM;
    const OTHERS: usize = Piece::NUM + 1;
    // One number counts squares, slashes and bytes that are out of place.
    const SLASH: u32 = 1 << 10;
    const STRAY: u32 = 1 << 20;
    /// For each byte: the set that gets its square, and what it adds to the count.
    static MEANINGS: LazyLock<[(usize, u32); 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as u8 {
            b'/' => (SLASHES, SLASH),
            empty @ b'1'..=b'8' => (OTHERS, (empty - b'0').into()),
            other => Piece::from_letter(other.into()).map_or((OTHERS, STRAY), |it| (it.index(), 1)),
        })
    });
    if board.len() >= Square::NUM + Rank::NUM {
        return None;
    }
    let (meanings, mut sets, mut count) = (&*MEANINGS, [0_u64; OTHERS + 1], 0);
    for &byte in board {
        let (set, step) = meanings[usize::from(byte)];
        // The shift wraps, so only the count of squares tells.
        sets[set] |= 1_u64.wrapping_shl(count);
        count += step;
    }
    let later_ranks = File::A.bitboard() - Square::A1.bitboard();
    (count == Square::NUM as u32 + 7 * SLASH && sets[SLASHES] == later_ranks.0)
        .then(|| Men(std::array::from_fn(|piece| BitBoard(sets[piece]).flip_ranks())))
}

fn take_field<'t>(text: &mut &'t [u8]) -> &'t [u8] {
    let mut parts = text.splitn(2, |&byte| byte == b' ');
    let field = parts.next().unwrap_or_default();
    *text = parts.next().unwrap_or_default();
    field
}

fn counter(digits: &[u8]) -> Option<u32> {
    let add = |sum: u32, &digit: &u8| Some(10 * sum + char::from(digit).to_digit(10)?);
    matches!(digits.len(), 1..=4).then(|| digits.iter().try_fold(0, add))?
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pgn::Loaded;
    use crate::source::Source;

    #[test]
    fn fuzz_what_is_read_quickly_is_read_as_the_grammar_reads_it() {
        let lines = [
            "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6 0 3",
            "rbbnnkrq/pppppppp/8/8/8/8/PPPPPPPP/RBBNNKRQ b GAga - 12 100",
            "8/8/8/8/8/8/8/7K w - -",
            "8/8/8/8/8/8/8/7K w - - bm Kg1 Kh2; id \"a, b\";",
            "8/8/8/8/8/8/8/7K b - - 4 9 hmv 7;FE 1; c9 \"\";",
        ];
        assert!(lines.iter().all(|line| epd_line(line.as_bytes(), &mut Vec::new()).is_some()));
        crate::fuzzing::seeds::repeat(30_000, |rng| {
            let mut text = rng.choice(lines).unwrap().as_bytes().to_vec();
            for _ in 0..rng.usize(..3) {
                let (at, letter) =
                    (rng.usize(..text.len()), rng.choice(b"0123489/ -abcwhHKNqPx;\"\\\t"));
                text.splice(at..at + rng.usize(..2), letter.copied().filter(|_| rng.bool()));
            }
            let text = String::from_utf8(text).unwrap();
            assert_eq!(fen(&text, 0).ok(), parse_fen(&text, 0).ok(), "{text}");
            let mut header = Vec::new();
            if let Some(position) = epd_line(text.as_bytes(), &mut header) {
                let Loaded { game, warnings, .. } =
                    epd::read(&Source::excerpt("", &*text, 1)).unwrap().loaded;
                let by_grammar = (*game.start(), game.tags().to_string().into(), warnings.len());
                assert_eq!((position, header, 0), by_grammar, "{text}");
            }
        });
    }
}

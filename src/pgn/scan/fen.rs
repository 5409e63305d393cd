//! The fast way through a FEN that is written as programs write it. The grammar reads any other.

use crate::chess::{CastlingClaim, Color, File, Piece, Rank, Setup, Square, Stated, Wing};
use crate::error::Result;
use crate::syntax::parse_fen;

/// As [`parse_fen`].
pub fn fen(text: &str, offset: usize) -> Result<Setup> {
    usual_fen(text.as_bytes()).map_or_else(|| parse_fen(text, offset), Ok)
}

fn usual_fen(text: &[u8]) -> Option<Setup> {
    let (mut pieces, mut rest) = (Vec::with_capacity(32), text);
    for rank in Rank::ALL.into_iter().rev() {
        let mut file = 0;
        while file < File::NUM {
            match *rest.split_off_first()? {
                empty @ b'1'..=b'8' => file += usize::from(empty - b'0'),
                letter => {
                    pieces.push((
                        Square::new(File::index(file), rank),
                        Piece::from_letter(letter.into())?,
                    ));
                    file += 1;
                }
            }
        }
        let end = if rank == Rank::First { b" " } else { b"/" };
        rest = rest.strip_prefix(end).filter(|_| file == File::NUM)?;
    }
    let mut fields = rest.split(|&byte| byte == b' ');
    let [turn, castling, en_passant, halfmoves, move_number] = [(); 5].map(|()| fields.next());
    let setup = Setup {
        pieces,
        turn: match turn? {
            b"w" => Color::White,
            b"b" => Color::Black,
            _ => return None,
        },
        castling: match castling? {
            b"-" => Some(Vec::new()),
            [] => return None,
            letters => Some(letters.iter().map(claim).collect::<Option<_>>()?),
        },
        en_passant: match en_passant? {
            b"-" => None,
            &[file, rank] => Some(Square::new(
                char::from(file).try_into().ok()?,
                char::from(rank).try_into().ok()?,
            )),
            _ => return None,
        },
        halfmoves: counter(halfmoves?)?,
        move_number: counter(move_number?)?,
        stated: Stated::Everything,
    };
    (fields.next().is_none() && !setup.pieces.is_empty()).then_some(setup)
}

fn claim(&letter: &u8) -> Option<CastlingClaim> {
    let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
    match letter.to_ascii_lowercase() {
        b'k' => Some(CastlingClaim::Wing(color, Wing::King)),
        b'q' => Some(CastlingClaim::Wing(color, Wing::Queen)),
        file => Some(CastlingClaim::File(color, char::from(file).try_into().ok()?)),
    }
}

fn counter(digits: &[u8]) -> Option<u32> {
    let add = |sum: u32, &digit: &u8| Some(10 * sum + char::from(digit).to_digit(10)?);
    matches!(digits.len(), 1..=4).then(|| digits.iter().try_fold(0, add))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_what_is_read_quickly_is_read_as_the_grammar_reads_it() {
        let fens = [
            "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6 0 3",
            "rbbnnkrq/pppppppp/8/8/8/8/PPPPPPPP/RBBNNKRQ b GAga - 12 100",
            "8/8/8/8/8/8/8/7K w - - 0 1",
        ];
        assert!(fens.iter().all(|fen| usual_fen(fen.as_bytes()).is_some()));
        crate::seeds::repeat(20_000, |rng| {
            let mut text = rng.choice(fens).unwrap().as_bytes().to_vec();
            for _ in 0..rng.usize(..3) {
                let (at, letter) = (rng.usize(..text.len()), rng.choice(b"0123489/ -abwhHKqPx"));
                text.splice(at..at + rng.usize(..2), letter.copied().filter(|_| rng.bool()));
            }
            let text = String::from_utf8(text).unwrap();
            if let Some(setup) = usual_fen(text.as_bytes()) {
                assert_eq!(parse_fen(&text, 0).ok(), Some(setup), "{text}");
            }
        });
    }
}

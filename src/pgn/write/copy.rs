//! Writing games just as they were read.

use crate::chess::{GameResult, Notation};
use crate::error::{Error, Result};
use crate::pgn::read::split::Extents;
use crate::pgn::{Chunk, Depth, FileFormat, Needs, ReadOptions, Reader};
use crate::undecoded;

/// What begins a game, whatever came before it.
const NEW_GAME: &[u8] = b"[Event \"?\"]\n\n";

/// Adds nothing but a blank line after each game, unless two games would then be read as one.
#[derive(Default)]
pub struct Copier {
    /// The copy of the last game, if that did not end in a result.
    unended: Option<Vec<u8>>,
    reader: Option<Box<Reader>>,
}

impl Copier {
    /// For a file that has games already, the last of which may have no result.
    pub fn after_unknown_game() -> Self {
        Self { unended: Some(b"1. e4\n\n".to_vec()), reader: None }
    }

    /// Of a chunk that holds one game. What is not PGN is written as PGN, and `warn` hears of anything that this
    /// leaves out.
    pub fn copy(
        &mut self,
        chunk: &Chunk,
        warn: impl FnMut(Error) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let mut copy = if chunk.format == FileFormat::Pgn {
            chunk.bytes.clone()
        } else {
            let new_reader =
                || Box::new(Reader::new(&ReadOptions::default(), Needs::of(Depth::Tree)));
            let game = self.reader.get_or_insert_with(new_reader).found_game(chunk, warn)?;
            undecoded::bytes_of(&game.pgn(Notation::SAN)).into()
        };
        let is_ended =
            GameResult::ALL.iter().any(|result| copy.ends_with(result.text().as_bytes()));
        copy.extend(if copy.contains(&b'\r') { &b"\r\n\r\n"[..] } else { b"\n\n" });
        if let Some(before) = self.unended.take() {
            let parting = parting(&before, &copy);
            copy.splice(..0, parting.iter().copied());
        }
        if !is_ended {
            self.unended = Some(copy.clone());
        }
        Ok(copy)
    }
}

/// A result is added only as a last resort, since after a forfeit it would turn `0-0` into a move.
fn parting(before: &[u8], game: &[u8]) -> &'static [u8] {
    let new_game = if game.starts_with(b"[") { &[][..] } else { NEW_GAME };
    let parts = |parting: &&[u8]| are_apart(before, &[parting, game].concat());
    [&[][..], new_game].into_iter().find(parts).unwrap_or(b"*\n\n")
}

fn are_apart(before: &[u8], game: &[u8]) -> bool {
    let both = [before, game].concat();
    Extents::new(&both, 0).any(|extent| extent.range.start == before.len())
}

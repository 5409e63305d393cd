//! Writing games just as they were read.

use crate::chess::{GameResult, Notation};
use crate::error::Result;
use crate::pgn::read::split::Extents;
use crate::pgn::{FileFormat, epd};
use crate::source::Source;
use crate::undecoded;

/// What begins a game, whatever came before it.
const NEW_GAME: &[u8] = b"[Event \"?\"]\n\n";

/// Adds nothing but a blank line after each game, unless two games would then be read as one.
#[derive(Default)]
pub struct Copier {
    /// The copy of the last game, if that did not end in a result.
    unended: Option<Vec<u8>>,
}

impl Copier {
    /// For a file that has games already, the last of which may have no result.
    pub fn after_unknown_game() -> Self {
        Self { unended: Some(b"1. e4\n\n".to_vec()) }
    }

    /// A line of a FEN or EPD file becomes a game from that position.
    pub fn copy(&mut self, game: &[u8]) -> Result<Vec<u8>> {
        let mut copy = match FileFormat::of_text(game) {
            FileFormat::Pgn => game.to_vec(),
            FileFormat::Positions => {
                let line = Source::new("position", undecoded::text_of(game));
                undecoded::bytes_of(&epd::read(&line)?.loaded.game.pgn(Notation::SAN)).into()
            }
        };
        let is_ended =
            GameResult::ALL.iter().any(|result| copy.ends_with(result.text().as_bytes()));
        copy.extend(if game.contains(&b'\r') { &b"\r\n\r\n"[..] } else { b"\n\n" });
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

//! Reading text back before it is saved.

use super::{Destination, contents};
use crate::chess::{Game, Letters, Move, Notation, Visit};
use crate::error::{Error, Result};
use crate::io::Format;
use crate::limits;
use crate::pgn::{Chunk, Depth, Needs, Reader};

/// The game as PGN, in letters in which it will be read as the same game.
pub fn loadable_pgn(game: &Game, to: &Destination) -> Result<String> {
    let first_choice = contents::foreign_letters(to).unwrap_or(Letters::English);
    let mut reader = Reader::new(&to.options, Needs::of(Depth::Tree));
    for &letters in std::iter::once(&first_choice).chain(to.options.alphabets()) {
        let text = game.pgn(Notation { letters, ..Notation::SAN });
        let read = reader
            .only_game(&Chunk::of_text(&text))
            .and_then(|read| read.whole())
            .map_err(unloadable)?;
        if moves_of(&read.game).eq(moves_of(game)) {
            return Ok(text + "\n\n");
        }
    }
    Err(unloadable(Error::value("its moves would be read as others")))
}

fn moves_of(game: &Game) -> impl Iterator<Item = Option<Move>> {
    game.walk().map(|visit| match visit {
        Visit::Move(node, _) => Some(game.move_to(node)),
        Visit::Open | Visit::Close { .. } => None,
    })
}

pub fn check_loadable(text: &str, to: &Destination) -> Result<()> {
    match to.format {
        Format::Fen | Format::Epd => {
            let mut reader = Reader::new(&to.options, Needs::of(Depth::Tree));
            reader.only_game(&Chunk::of_text(text.trim_end())).map(drop).map_err(unloadable)
        }
        Format::Script if text.len() > limits::SCRIPT_BYTES => {
            Err(unloadable(Error::size_limit("the script is too large", limits::SCRIPT_BYTES)))
        }
        _ => Ok(()),
    }
}

/// Without the fault's place, which is in text that nobody will see.
fn unloadable(fault: Error) -> Error {
    Error::new(
        fault.kind(),
        format!("this is not saved, since it could not be loaded: {}", fault.message()),
    )
}

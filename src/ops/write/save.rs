//! Saving. Without `overwrite` it destroys nothing that tura would not write back, and whatever it
//! writes can be loaded.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use super::contents;
use crate::chess::{Game, Letters, Move, Notation, Visit};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::io::{self, Format, TextEncoding};
use crate::limits;
use crate::pgn::{Chunk, Copier, Depth, Needs, ReadOptions, Reader};
use crate::store::{Address, Collection};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SaveMode {
    /// Refuses to destroy other games.
    Careful,
    Append,
    Overwrite,
}

/// Where to save, and how the file is read.
pub struct Destination<'d> {
    pub path: &'d Path,
    pub format: Format,
    pub mode: SaveMode,
    pub options: ReadOptions,
    pub interrupt: &'d Interrupt,
}

/// In the letters of the file's own games, if it has any.
pub fn save_game(game: &Game, to: &Destination) -> Result<()> {
    save_text(&loadable_pgn(game, to)?, to)
}

/// A position, a picture, a page or a script.
pub fn save_text(text: &str, to: &Destination) -> Result<()> {
    let whole = contents::with_checksum(text, to.format);
    check_loadable(&whole, to)?;
    to.protect(text)?;
    let encoding = to.encoding_for(&whole);
    let bytes = encoding.encode(whole.as_bytes())?;
    to.write(encoding, |file| to.put(file, &bytes))
}

/// A file that is added to gets no second header, and must have the same.
pub fn save_table(header: &str, rows: &str, to: &Destination) -> Result<()> {
    if !to.is_adding() || !to.format.holds_rows() || io::is_archive(to.path) {
        return save_text(&format!("{header}{rows}"), to);
    }
    if !header.is_empty() && !contents::begins_with(to, header)? {
        return Err(Error::value(format!("{} has other columns", to.path.display()))
            .with_help("save to another file, or end the command with `overwrite` to replace it"));
    }
    save_text(rows, to)
}

/// Copies games as they stand in their files.
pub fn save_copies(collection: &Collection, games: &[Address], to: &Destination) -> Result<()> {
    let is_output = |input| same_file::is_same_file(input, to.path).unwrap_or(false);
    if collection.files().iter().any(|file| is_output(&file.path)) {
        let name = to.path.display();
        return Err(Error::value(format!(
            "{name} is one of the open files, so it cannot be the output"
        )));
    }
    to.protect("")?;
    let encoding = to.existing_encoding().unwrap_or(TextEncoding::unmarked(to.options.encoding));
    let mut copier = if to.is_adding() { Copier::after_unknown_game() } else { Copier::default() };
    to.write(encoding, |file| {
        collection.fetch_each(games, to.interrupt, |game| {
            to.put(file, &encoding.encode(&copier.copy(&game.bytes)?)?)
        })
    })
}

impl Destination<'_> {
    fn existing_encoding(&self) -> Option<TextEncoding> {
        TextEncoding::of_file(self.path, self.options.encoding)
    }

    /// Whether there is text already, which is to stay.
    fn is_adding(&self) -> bool {
        self.mode == SaveMode::Append && self.existing_encoding().is_some()
    }

    /// That of the file, and otherwise UTF-8, marked if it would be misread without.
    fn encoding_for(&self, text: &str) -> TextEncoding {
        let utf8 = TextEncoding::unmarked(None);
        if !self.is_adding() && !self.format.holds_games() {
            return utf8;
        }
        let fits = |encoding: &TextEncoding| {
            self.mode != SaveMode::Overwrite || encoding.encode(text.as_bytes()).is_ok()
        };
        let named = TextEncoding::unmarked(self.options.encoding).encode(text.as_bytes());
        let is_read_rightly = named.is_ok_and(|bytes: Cow<[u8]>| *bytes == *text.as_bytes());
        let for_new_file = if is_read_rightly { utf8 } else { TextEncoding::MARKED_UTF_8 };
        self.existing_encoding().filter(fits).unwrap_or(for_new_file)
    }

    /// Fails if saving this text would lose something.
    fn protect(&self, text: &str) -> Result<()> {
        let name = self.path.display();
        io::check_compression(self.path)?;
        if self.format == Format::Script && io::is_compressed(self.path) {
            return Err(Error::value("a compressed script could not be run")
                .with_help("end the name with .tura"));
        }
        // Other members of a zip archive would be lost, and so would a compression that the name hides.
        let can_be_checked = self.mode == SaveMode::Careful
            && io::is_compressed(self.path)
            && !io::is_zip(self.path);
        let is_opaque = self.path.is_file() && io::is_archive(self.path) && !can_be_checked;
        match self.mode {
            SaveMode::Overwrite => Ok(()),
            _ if is_opaque => Err(Error::value(format!("{name} is compressed")).with_help(
                "save to another file, or end the command with `overwrite` to replace it",
            )),
            SaveMode::Append if self.format == Format::Svg => {
                Err(Error::value("a picture cannot be appended to"))
            }
            SaveMode::Append if self.format == Format::Html => {
                Err(Error::value("a page cannot be appended to"))
            }
            SaveMode::Append => Ok(()),
            SaveMode::Careful if !self.path.is_file() => Ok(()),
            SaveMode::Careful => {
                let help = match self.format {
                    Format::Html => "end the command with `overwrite` to replace it",
                    _ => {
                        "end the command with `append` to keep that, or with `overwrite` to replace it"
                    }
                };
                match contents::worth_keeping(self, text)
                    .map_err(|error| error.with_better_help(help.into()))?
                {
                    Some(contents) => {
                        Err(Error::value(format!("{name} holds {contents}")).with_help(help))
                    }
                    None => Ok(()),
                }
            }
        }
    }

    fn write(
        &self,
        encoding: TextEncoding,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mark = if self.is_adding() { Cow::default() } else { encoding.mark() };
        let write = |file: &mut dyn Write| self.put(file, &mark).and_then(|()| write(file));
        match (self.mode, self.format) {
            _ if io::is_compressed(self.path) => {
                io::replace(self.path, |file| io::compressing(self.path, self.format, file, write))
            }
            (SaveMode::Append, Format::Pgn) => io::append(self.path, encoding, 2, write),
            (SaveMode::Append, _) => io::append(self.path, encoding, 1, write),
            _ => io::replace(self.path, write),
        }
    }

    fn put(&self, file: &mut dyn Write, bytes: &[u8]) -> Result<()> {
        file.write_all(bytes).map_err(|cause| Error::file("write", self.path, &cause))
    }
}

/// The game as PGN, in letters in which it will be read as the same game.
fn loadable_pgn(game: &Game, to: &Destination) -> Result<String> {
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

fn check_loadable(text: &str, to: &Destination) -> Result<()> {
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

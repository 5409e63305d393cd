//! A session's saves. Whatever they write can be loaded.

use std::borrow::Cow;
use std::io::Write;
use std::ops::ControlFlow::Continue;
use std::path::Path;

use super::contents;
use super::file::{Digest, OutputFile, Permission, Shrinkage, left_alone};
use crate::chess::{Game, Letters, Move, Notation, Visit};
use crate::error::{Error, Result};
use crate::host;
use crate::interrupt::Interrupt;
use crate::io::{self, Format, TextEncoding};
use crate::pgn::{Chunk, Copier, Depth, Needs, ReadOptions, Reader};
use crate::store::{Address, Collection, Notice, Observer};
use crate::{limits, undecoded};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SaveMode {
    /// Replaces a file only if nothing would be lost.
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
    /// What the session knows of the file, as it loaded or saved what is now being saved there.
    pub known: Option<Known>,
    /// Whether the running loop has saved a result there, which this one would take the place of.
    pub is_of_earlier_turn: bool,
    /// Then it is refused as it would be, but nothing is written.
    pub is_trial: bool,
}

#[derive(Clone, Copy)]
pub struct Known {
    pub digest: Digest,
    /// Then it may hold more than was read of it.
    pub was_loaded: bool,
}

#[derive(Default)]
pub struct Written {
    /// Of the file, unless it has only been added to.
    pub digest: Option<Digest>,
    pub shrinkage: Option<Shrinkage>,
}

/// In the letters of the file's own games, if it has any.
pub fn save_game(game: &Game, to: &Destination) -> Result<Written> {
    save_text(&(LoadablePgn::for_file(to.path, &to.options).of(game)? + "\n\n"), to)
}

/// A position, a picture, a page or a script.
pub fn save_text(text: &str, to: &Destination) -> Result<Written> {
    let whole = contents::with_checksum(text, to.format);
    check_loadable(&whole, to.format, &to.options)?;
    // A script must be UTF-8, and so keeps the stand-ins for bytes that did not decode.
    let whole =
        if to.format.holds_games() { undecoded::bytes_of(&whole) } else { whole.as_bytes().into() };
    let encoding = to.encoding_for(&whole);
    let bytes = encoding.encode(&whole)?;
    to.write(text, encoding, |file| to.put(file, &bytes))
}

/// `rows` hands its argument all that follows the header, whole rows at a time. A file that is added
/// to gets no second header, and must have the same.
pub fn save_table(
    header: &str,
    to: &Destination,
    rows: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()>,
) -> Result<Written> {
    to.check_form()?;
    if to.format == Format::Html {
        // Its checksum stands in its first line.
        let mut page = header.to_owned();
        rows(&mut |bytes| {
            page += &String::from_utf8_lossy(bytes);
            Ok(())
        })?;
        return save_text(&page, to);
    }
    if to.is_adding() && !header.is_empty() && !contents::begins_with(to, header)? {
        return Err(Error::value(format!("{} has other columns", to.path.display()))
            .with_help("save to another file, or end the command with `overwrite` to replace it"));
    }
    let (header, encoding) = (if to.is_adding() { "" } else { header }, to.encoding_for(b""));
    to.write("", encoding, |file| {
        let mut put = |bytes: &[u8]| to.put(file, &encoding.encode(bytes)?);
        put(header.as_bytes()).and_then(|()| rows(&mut put))
    })
}

/// Copies games as they stand in their files.
pub fn save_copies(
    collection: &Collection,
    games: &[Address],
    to: &Destination,
    observer: &mut impl Observer,
) -> Result<Written> {
    let is_output = |input| host::is_same_file(input, to.path);
    if collection.files().iter().any(|file| is_output(&file.path)) {
        let name = to.path.display();
        return Err(Error::value(format!(
            "{name} is one of the open files, so it cannot be the output"
        )));
    }
    if games.is_empty() && to.mode != SaveMode::Append && to.existing_encoding().is_some() {
        return Err(left_alone(to.path, "there are no matches"));
    }
    let encoding = to.existing_encoding().unwrap_or(TextEncoding::unmarked(to.options.encoding));
    let mut copier = if to.is_adding() { Copier::after_unknown_game() } else { Copier::default() };
    to.write("", encoding, |file| {
        collection.fetch_each(games, to.interrupt, |_, game| {
            let copy = copier.copy(game, |warning| observer.notice(Notice::Warning(warning)))?;
            to.put(file, &encoding.encode(&copy)?).map(Continue)
        })
    })
}

impl Destination<'_> {
    /// Whether there is no more in the file than one game or position.
    pub fn holds_one_game(&self) -> bool {
        contents::beside_one_game(self).is_ok_and(|more| more.is_none())
    }

    fn existing_encoding(&self) -> Option<TextEncoding> {
        TextEncoding::of_file(self.path, self.options.encoding)
    }

    /// Whether there is text already, which is to stay.
    fn is_adding(&self) -> bool {
        self.mode == SaveMode::Append && self.existing_encoding().is_some()
    }

    /// That of the file, and otherwise UTF-8, marked if it would be misread without.
    fn encoding_for(&self, text: &[u8]) -> TextEncoding {
        let utf8 = TextEncoding::unmarked(None);
        if !self.is_adding() && !self.format.holds_games() {
            return utf8;
        }
        let fits = |encoding: &TextEncoding| {
            self.mode != SaveMode::Overwrite || encoding.encode(text).is_ok()
        };
        let named = TextEncoding::unmarked(self.options.encoding).encode(text);
        let is_read_rightly = named.is_ok_and(|bytes: Cow<[u8]>| *bytes == *text);
        let for_new_file = if is_read_rightly { utf8 } else { TextEncoding::MARKED_UTF_8 };
        self.existing_encoding().filter(fits).unwrap_or(for_new_file)
    }

    /// What may become of the file, which holds something.
    fn permission(&self, text: &str) -> Result<Permission> {
        if self.mode == SaveMode::Overwrite {
            return Ok(Permission::Anything);
        }
        if self.is_of_earlier_turn {
            let help = "put a counter in the name, or end the command with `overwrite`";
            let refusal = left_alone(self.path, "this loop has already saved it");
            return Ok(Permission::SameBytes(refusal.with_help(help)));
        }
        let can_append =
            (self.format.holds_games() || self.format.holds_rows()) && !io::is_archive(self.path);
        let help = if can_append {
            "end the command with `append` to keep that, or with `overwrite` to replace it"
        } else {
            "save to another file, or end the command with `overwrite` to replace it"
        };
        Ok(match self.loss(text).map_err(|error| error.with_better_help(help.into()))? {
            None => Permission::AsItIs,
            Some(loss @ contents::SEVERAL_GAMES) if can_append => Permission::SameBytes(
                Error::value(format!("{} holds {loss}", self.path.display())).with_help(
                    "end the command with `append` to add to them, or save to another file",
                ),
            ),
            Some(loss) => Permission::SameBytes(
                Error::value(format!("{} holds {loss}", self.path.display())).with_help(help),
            ),
        })
    }

    /// What replacing the file would lose.
    fn loss(&self, text: &str) -> Result<Option<&'static str>> {
        let is_unchanged =
            self.known.is_some_and(|known| Some(known.digest) == Digest::of(self.path));
        if is_unchanged && self.known.is_some_and(|known| !known.was_loaded) {
            return Ok(None);
        }
        if io::is_zip(self.path) || io::is_archive(self.path) && !io::is_compressed(self.path) {
            return Ok(Some("a compressed archive"));
        }
        if matches!(self.format, Format::Script | Format::Svg | Format::Html) {
            return contents::beside_own_output(self.path, self.format, text);
        }
        let more = if self.format.holds_games() { contents::beside_one_game(self)? } else { None };
        Ok(more.or(match (self.known, self.format) {
            _ if is_unchanged => None,
            (Some(_), _) => Some("changes that were made since this session had it"),
            (None, Format::Pgn) => Some("another game"),
            (None, Format::Fen | Format::Epd) => Some("another position"),
            (None, Format::Popeye) => Some("another problem"),
            (None, _) => Some("another table"),
        }))
    }

    /// `text` is what is written, where that is at hand.
    fn write(
        &self,
        text: &str,
        encoding: TextEncoding,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Written> {
        self.check_form()?;
        let mark = if self.is_adding() { Cow::default() } else { encoding.mark() };
        let write = |file: &mut dyn Write| self.put(file, &mark).and_then(|()| write(file));
        if self.mode == SaveMode::Append && !io::is_compressed(self.path) {
            if self.is_trial {
                return write(&mut std::io::sink()).map(|()| Written::default());
            }
            let line_breaks = if self.format == Format::Pgn { 2 } else { 1 };
            return io::append(self.path, encoding, line_breaks, write)
                .map(|()| Written::default());
        }
        let may_overwrite = self.mode == SaveMode::Overwrite;
        let file =
            OutputFile::new(self.path, self.format, may_overwrite, || self.permission(text))?;
        let draft = file.draft(self.interrupt, write)?;
        if self.is_trial {
            return draft.check().map(|()| Written::default());
        }
        let digest = draft.digest();
        draft.finish().map(|shrinkage| Written { digest, shrinkage })
    }

    fn check_form(&self) -> Result<()> {
        let refusal = match (self.mode, self.format) {
            (_, Format::Script) if io::is_compressed(self.path) => {
                Error::value("a compressed script could not be run")
                    .with_help("end the name with .tura")
            }
            (SaveMode::Append, _) if self.is_adding() && io::is_archive(self.path) => Error::value(
                format!("{} is compressed", self.path.display()),
            )
            .with_help("save to another file, or end the command with `overwrite` to replace it"),
            (SaveMode::Append, Format::Popeye) => {
                Error::value("Popeye reads nothing after the end of its input")
                    .with_help("save to another file")
            }
            (SaveMode::Append, Format::Svg) => Error::value("a picture cannot be appended to"),
            (SaveMode::Append, Format::Html) => Error::value("a page cannot be appended to"),
            (SaveMode::Append, Format::Parquet) => Error::value("Parquet cannot be appended to")
                .with_help("save to another file; data frames read many as one"),
            _ => return Ok(()),
        };
        Err(refusal)
    }

    fn put(&self, file: &mut dyn Write, bytes: &[u8]) -> Result<()> {
        file.write_all(bytes).map_err(|cause| Error::file("write", self.path, &cause))
    }
}

/// Writes games in letters in which they will be read from a file as the same games.
pub(super) struct LoadablePgn {
    /// The first choice first.
    alphabets: Vec<Letters>,
    /// It is kept, since it is slow until it has learnt the usual words.
    reader: Reader,
}

impl LoadablePgn {
    pub fn for_file(path: &Path, options: &ReadOptions) -> Self {
        let first_choice = contents::foreign_letters(path, options).unwrap_or(Letters::English);
        Self {
            alphabets: [&[first_choice], options.alphabets()].concat(),
            reader: Reader::new(options, Needs::of(Depth::Tree)),
        }
    }

    pub fn of(&mut self, game: &Game) -> Result<String> {
        for &letters in &self.alphabets {
            let text = game.pgn(Notation { letters, ..Notation::SAN });
            let read = self.reader.only_game(&Chunk::of_text(&text));
            let read = read.and_then(|read| read.whole()).map_err(unloadable)?;
            if moves_of(&read.game).eq(moves_of(game)) {
                return Ok(text);
            }
        }
        Err(unloadable(Error::value("its moves would be read as others")))
    }
}

fn moves_of(game: &Game) -> impl Iterator<Item = Option<Move>> {
    game.walk().map(|visit| match visit {
        Visit::Move(node, _) => Some(game.move_to(node)),
        Visit::Open | Visit::Close { .. } => None,
    })
}

pub(super) fn check_loadable(text: &str, format: Format, options: &ReadOptions) -> Result<()> {
    match format {
        Format::Fen | Format::Epd => {
            let mut reader = Reader::new(options, Needs::of(Depth::Tree));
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

//! What a file holds that a plain `save` must not replace. A checksum ends the first line of a saved
//! session, picture or page, and shows whether the rest has been edited since.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use flate2::Crc;

use super::save::Destination;
use crate::chess::Letters;
use crate::error::{ErrorKind, Result};
use crate::host;
use crate::interrupt::Interrupt;
use crate::io::{Format, Input, LineReader};
use crate::pgn::{Chunks, Cursor, Depth, FileGame, Needs, ReadOptions, Reader, Segment};

pub const SEVERAL_GAMES: &str = "several games";
const NO_POSITION: &str = "text that is no position";

/// `None` if it is a picture, a page or a session as `save` wrote it. `text` is what would replace it.
pub fn beside_own_output(path: &Path, format: Format, text: &str) -> Result<Option<&'static str>> {
    let mut lines = lines(path)?;
    let Some(first) = lines.next().transpose()? else { return Ok(None) };
    let opening = text.lines().next().unwrap_or_default();
    let Some(remark) = remark_in(first.text(), opening, format) else {
        return Ok(Some(match format {
            Format::Svg => "a picture that `save` did not draw",
            Format::Html => "a page that `save` did not write",
            _ => "a script that `save` did not write",
        }));
    };
    if remark.is_empty() {
        return Ok(Some("no checksum to show that it is unchanged"));
    }
    let rest = lines.collect::<Result<Vec<_>>>()?;
    let rest = || rest.iter().map(|line| line.text());
    let kept: HashSet<&str> = text.lines().collect();
    let would_lose_lines = rest().any(|line| !line.is_empty() && !kept.contains(line));
    let expected = checksum_remark(rest(), format);
    let has_added_words = remark.len() != expected.len();
    let is_edited = has_added_words || remark != expected && would_lose_lines;
    Ok(is_edited.then_some("changes that were made after it was saved"))
}

/// What follows the opening in a file's first line, if that is an opening as `save` writes it.
fn remark_in<'l>(line: &'l str, opening: &str, format: Format) -> Option<&'l str> {
    match format {
        // A caption changes the height, and nothing else.
        Format::Svg => {
            let without_numbers =
                |tag: &str| tag.replace(|letter: char| letter.is_ascii_digit(), "");
            let (tag, remark) = line.split_at(line.find('>')? + 1);
            (without_numbers(tag) == without_numbers(opening)).then_some(remark)
        }
        // Anyone's page begins so.
        Format::Html => line.strip_prefix(opening).filter(|remark| !remark.is_empty()),
        _ => line.strip_prefix(opening),
    }
}

pub fn is_own_page(path: &Path, opening: &str) -> bool {
    beside_own_output(path, Format::Html, opening).is_ok_and(|loss| loss.is_none())
}

pub fn begins_with(to: &Destination, header: &str) -> Result<bool> {
    let first = lines(to.path)?.next().transpose()?;
    Ok(first.is_some_and(|line| header.lines().next() == Some(line.text())))
}

fn lines(path: &Path) -> Result<LineReader> {
    Input::open(path, None, &Interrupt::default()).map(LineReader::new)
}

fn chunks(to: &Destination) -> Result<Chunks> {
    Input::open(to.path, to.options.encoding, to.interrupt).map(Chunks::new)
}

/// `None` if it holds no more than one whole game, or one position.
pub fn beside_one_game(to: &Destination) -> Result<Option<&'static str>> {
    let (several, other_text) = match to.format {
        Format::Pgn => (SEVERAL_GAMES, "text that is no part of a game"),
        _ => ("several positions", NO_POSITION),
    };
    let mut reader = Reader::new(&to.options, Needs::of(Depth::Tree));
    let mut games = 0;
    let mut loss = None;
    for chunk in chunks(to)? {
        let chunk = chunk?;
        to.interrupt.check()?;
        let mut cursor = Cursor::new(&chunk);
        while let Some(piece) = reader.next(&mut cursor, |_| true) {
            match piece {
                Segment::Game(_) if games > 0 => return Ok(Some(several)),
                Segment::Game(game) => {
                    games += 1;
                    loss = loss.or(loss_in(&game, to.format));
                }
                Segment::Text(_) | Segment::Remarks => loss = loss.or(Some(other_text)),
            }
        }
    }
    Ok(loss)
}

fn loss_in(game: &FileGame, format: Format) -> Option<&'static str> {
    let Some(tree) = game.whole_tree() else {
        return Some(match format {
            Format::Pgn => "a game that cannot be read to its end",
            _ => NO_POSITION,
        });
    };
    if format == Format::Fen && !tree.tags().operations.is_empty() {
        return Some("more than a FEN");
    }
    // Warnings of other kinds are about what the text means, and all of it is kept.
    let has_lost_text = game.warnings.iter().any(|warning| warning.kind() == ErrorKind::Syntax);
    has_lost_text.then_some("text that is passed over when it is read")
}

/// The letters of the file's first game, where English will not do for it.
pub fn foreign_letters(path: &Path, options: &ReadOptions) -> Option<Letters> {
    let foreign =
        options.alphabets().iter().copied().find(|&letters| letters != Letters::English)?;
    if !host::is_file(path) {
        return None;
    }
    let input = Input::open(path, options.encoding, &Interrupt::default()).ok()?;
    let chunk = Chunks::new(input).game_by_game().next()?.ok()?;
    let mut reader = Reader::new(&ReadOptions::default(), Needs::of(Depth::Variations));
    let mut cursor = Cursor::new(&chunk);
    loop {
        if let Segment::Game(game) = reader.next(&mut cursor, |_| true)? {
            return (!game.faults.is_empty()).then_some(foreign);
        }
    }
}

/// The text with a checksum, if it is of a format that has one.
pub fn with_checksum(text: &str, format: Format) -> Cow<'_, str> {
    match (format, text.split_once('\n')) {
        (Format::Script | Format::Svg | Format::Html, Some((opening, rest))) => {
            format!("{opening}{}\n{rest}", checksum_remark(rest.split(['\r', '\n']), format)).into()
        }
        _ => text.into(),
    }
}

/// What follows the opening of a file whose other lines are these. Line ends and blank lines do not
/// count, so that a checkout on another system is no edit.
fn checksum_remark<'t>(lines: impl Iterator<Item = &'t str>, format: Format) -> String {
    let mut crc = Crc::new();
    for line in lines.filter(|line| !line.is_empty()) {
        crc.update(line.as_bytes());
        crc.update(b"\n");
    }
    let words = format!("Checksum {:08x}.", crc.sum());
    if format == Format::Script { format!(" {words}") } else { format!("<!-- {words} -->") }
}

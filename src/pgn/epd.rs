//! Files with a FEN or an EPD record on each line.

use std::sync::Arc;

use super::{Loaded, Start};
use crate::chess::{Game, Move, Notation, Position, Stated, Tags};
use crate::error::{Error, Result};
use crate::source::{Source, Span, Spanned};
use crate::syntax::ast::EpdLine;
use crate::syntax::parse_epd;
use crate::words::quoted;

/// Operations that name moves.
const OF_MOVES: [&str; 6] = ["am", "bm", "pm", "pv", "sm", "sv"];
/// Operations that judge a position, or tell how it was analysed.
const OF_ANALYSIS: [&str; 5] = ["ce", "dm", "acd", "acn", "acs"];
/// What the position itself says.
pub const OF_POSITION: [&str; 4] = ["FEN", "SetUp", "hmvc", "fmvn"];

/// Blank lines and `#` comments hold no position.
pub fn is_blank(line: &str) -> bool {
    let is_space =
        |letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\u{1A}' | '\u{FEFF}');
    let text = line.trim_start_matches(is_space);
    text.is_empty() || text.starts_with('#')
}

pub struct Record {
    /// A game with no moves, whose tags are the line's operations.
    pub loaded: Loaded,
    /// Where the position stands in the line.
    pub board: Span,
    pub names_turn: bool,
}

pub fn read(line: &Arc<Source>) -> Result<Record> {
    // Some programs end each line as C ends a string.
    let text = line.text().replace('\0', " ");
    let parsed = parse_epd(&text).map_err(|error| error.within(line))?;
    let EpdLine { setup: Spanned { ref node, span: board }, tail, .. } = parsed;
    let names_turn = node.stated >= Stated::Turn;
    let Loaded { game, mut warnings, .. } = game_of(parsed).map_err(|error| error.within(line))?;
    if let Some(span) = tail {
        let message = format!(
            "{} is no operation, and is passed over",
            quoted(text[span.range()].trim_end())
        );
        warnings.push(Error::syntax(message).at(span));
    }
    let warnings = warnings.into_iter().map(|warning| warning.within(line)).collect();
    Ok(Record { loaded: Loaded { game, fault: None, warnings }, board, names_turn })
}

pub fn game_of(EpdLine { setup, operations, .. }: EpdLine) -> Result<Loaded> {
    let Start { position, warnings, .. } = Start::of_setup(&setup.node, setup.span, None)?;
    let pairs =
        operations.iter().map(|operation| (operation.opcode.clone(), operation.value.clone()));
    let mut tags = Tags::new(pairs.collect(), None);
    tags.operations = operations;
    // The position is the line's own, whatever an operation may say.
    tags.remove("FEN");
    Ok(Loaded { game: Game::new(position, tags), fault: None, warnings })
}

/// An EPD record with the tags as its operations. Those about moves and analysis hold only at the
/// game's first position, and the counters are written from the position.
pub fn write(position: &Position, game: &Game) -> String {
    write_solved(position, game, &[])
}

/// Any best moves take the place of the game's own `bm`.
pub fn write_solved(position: &Position, game: &Game, best: &[Move]) -> String {
    // A `-` would rule out the castling that a problem may need.
    let mut record = position.as_problem([]).epd();
    if !best.is_empty() {
        record += &format!(" bm {};", Notation::SAN.sorted(position, best).join(" "));
    }
    for (name, value) in
        game.tags().pairs.iter().filter(|(name, _)| name != "bm" || best.is_empty())
    {
        let is_of_start = OF_MOVES.contains(&name.as_str()) || OF_ANALYSIS.contains(&name.as_str());
        if OF_POSITION.contains(&name.as_str()) || is_of_start && position != game.start() {
            continue;
        }
        let opcode = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let prefix =
            if opcode.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "x" };
        let operands = operands(name, value, game.tags());
        let gap = if operands.is_empty() { "" } else { " " };
        record += &format!(" {prefix}{opcode}{gap}{operands};");
    }
    if (position.halfmoves(), position.move_number()) != (0, 1) {
        record += &format!(" hmvc {}; fmvn {};", position.halfmoves(), position.move_number());
    }
    record
}

/// As they were read, if the tag has not changed since.
fn operands(name: &str, value: &str, tags: &Tags) -> String {
    if let Some(read) =
        tags.operations.iter().find(|read| read.opcode == name && read.value == value)
    {
        return read.operands.clone();
    }
    let is_text = matches!(name.as_bytes(), b"id" | [b'c' | b'v', b'0'..=b'9']);
    let is_moves = OF_MOVES.contains(&name) && !value.contains([';', '"']);
    if value.is_empty() || is_moves || !is_text && value.parse::<i64>().is_ok() {
        return value.into();
    }
    format!("\"{}\"", Tags::escape(value).replace('\n', "\\n"))
}

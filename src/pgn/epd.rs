//! Files with a FEN or an EPD record on each line.

use std::sync::Arc;

use super::Loaded;
use crate::chess::{Game, Position, Rules, Tags};
use crate::error::{Error, Result};
use crate::source::Source;
use crate::syntax::parse_epd;

/// Blank lines and `#` comments hold no position.
pub fn is_blank(line: &Source) -> bool {
    let text = line
        .text()
        .trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{FEFF}');
    text.is_empty() || text.starts_with('#')
}

/// A line as a game with no moves, whose tags are the line's operations.
pub fn load(line: &Arc<Source>) -> Result<Loaded> {
    let record = parse_epd(line.text()).map_err(|error| error.within(line))?;
    let complain = |complaint: String| Error::value(complaint).at(record.setup.span).within(line);
    let (position, warnings) =
        record.setup.node.build(Rules::Standard).map_err(|error| complain(error.to_string()))?;
    let mut tags = Tags { pairs: record.operations, last_token: None };
    // The position is the line's own, whatever an operation may say.
    tags.remove("FEN");
    let warnings = warnings.iter().map(|warning| complain(warning.to_string())).collect();
    Ok(Loaded { game: Game::new(position, tags), warnings })
}

/// An EPD record with the tags as its operations. Those that name moves hold only at the game's
/// first position, and the counters are written from the position.
pub fn write(position: &Position, game: &Game) -> String {
    const OF_MOVES: [&str; 5] = ["am", "bm", "pm", "pv", "sm"];
    const OF_POSITION: [&str; 4] = ["FEN", "SetUp", "hmvc", "fmvn"];
    let mut record = position.epd();
    for (name, value) in &game.tags().pairs {
        let names_moves = OF_MOVES.contains(&name.as_str());
        if OF_POSITION.contains(&name.as_str()) || names_moves && position != game.start() {
            continue;
        }
        let opcode = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let prefix =
            if opcode.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "x" };
        let is_text = matches!(name.as_bytes(), b"id" | [b'c' | b'v', b'0'..=b'9']);
        let is_bare =
            names_moves && !value.contains([';', '"']) || !is_text && value.parse::<i64>().is_ok();
        record += &match value.as_str() {
            "" => format!(" {prefix}{opcode};"),
            _ if is_bare => format!(" {prefix}{opcode} {value};"),
            _ => format!(" {prefix}{opcode} \"{}\";", Tags::escape(value).replace('\n', "\\n")),
        };
    }
    if (position.halfmoves(), position.move_number()) != (0, 1) {
        record += &format!(" hmvc {}; fmvn {};", position.halfmoves(), position.move_number());
    }
    record
}

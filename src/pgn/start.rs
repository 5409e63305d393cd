//! What a game's tags say of its rules and its first position.

use crate::chess::{Position, Rules};
use crate::error::{Error, Result};
use crate::syntax::ast::TagPair;
use crate::syntax::parse_fen;
use crate::words::quoted;

/// The rules that a `Variant` tag names, in any letter case and spacing.
pub fn rules_of(variant: &str) -> Result<Rules> {
    let letters = variant.chars().filter(|letter| letter.is_alphanumeric());
    match letters.flat_map(char::to_lowercase).collect::<String>().as_str() {
        "" | "standard" | "chess" | "normal" | "classical" | "fromposition" => Ok(Rules::Standard),
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess"
        | "fischerandomchess" | "frc" | "freestyle" | "freestylechess" => Ok(Rules::Chess960),
        _ => Err(Error::value(format!("the variant {} is not supported", quoted(variant)))
            .with_help("tura plays standard chess, from any position, and Chess960")),
    }
}

/// The first position, with a warning for each right in its FEN that cannot hold.
pub fn start_of(tags: &[TagPair], text: &str) -> Result<(Position, Vec<Error>)> {
    let tag =
        |name| tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name)).map(|tag| &tag.value);
    let rules = tag("Variant").map_or(Ok(Rules::Standard), |variant| {
        rules_of(&variant.node).map_err(|error| error.at(variant.span))
    })?;
    let Some(fen) = tag("FEN").filter(|fen| !fen.node.trim().is_empty()) else {
        return Ok((Position::START.with_rules(rules), Vec::new()));
    };
    let setup = parse_fen(&text[fen.span.range()], fen.span.start)?;
    let (position, warnings) =
        setup.build(rules).map_err(|error| Error::value(error).at(fen.span))?;
    Ok((position, warnings.into_iter().map(|warning| Error::value(warning).at(fen.span)).collect()))
}

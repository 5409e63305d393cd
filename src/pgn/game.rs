//! From a parsed PGN game to a game tree.

use super::{Depth, ResolvedMoves, start_of};
use crate::chess::{Game, Letters, Notation, RecordedResult, Tags};
use crate::error::{Error, Result};
use crate::syntax::ast::{MoveItem, PgnGame};
use crate::syntax::parse_game;

pub struct Loaded {
    pub game: Game,
    pub warnings: Vec<Error>,
}

/// `text` is the source that the game was parsed from.
pub fn build(written: &PgnGame, text: &str, notation: Notation) -> Result<Loaded> {
    let (start, mut warnings) = start_of(&written.tags, text)?;
    let ResolvedMoves { game, result, mut faults, is_cut, .. } =
        ResolvedMoves::of(&written.movetext, &start, text, notation, Depth::Variations);
    if is_cut && let Some(fault) = faults.pop() {
        return Err(fault);
    }
    let tags = Tags { last_token: result, ..tags_of(written) };
    warnings.extend(disputed_result(written, &tags));
    warnings.extend(faults);
    Ok(Loaded { game: game.with_tags(tags), warnings })
}

/// The whole game if it is sound, and otherwise as much as comes before its fault.
pub fn salvage(text: &str, letters: Letters) -> Result<Game> {
    let (written, notation) = (parse_game(text)?, Notation { letters, ..Notation::SAN });
    let (start, _) = start_of(&written.tags, text)?;
    let ResolvedMoves { game, result, .. } =
        ResolvedMoves::of(&written.movetext, &start, text, notation, Depth::Variations);
    Ok(game.with_tags(Tags { last_token: result, ..tags_of(&written) }))
}

/// The first of these alphabets that has every letter of the main line, or else the very first.
pub fn notation_for(written: &PgnGame, alphabets: &[Letters]) -> Notation {
    let suits = |&&letters: &&Letters| {
        written
            .movetext
            .iter()
            .all(|item| !matches!(item.node, MoveItem::Move(mv) if mv.in_letters(letters).is_err()))
    };
    Notation {
        letters: alphabets.iter().find(suits).or(alphabets.first()).copied().unwrap_or_default(),
        ..Notation::SAN
    }
}

pub fn tags_of(written: &PgnGame) -> Tags {
    let pairs = written.tags.iter().map(|tag| (tag.name.clone(), tag.value.node.clone()));
    Tags { pairs: pairs.collect(), last_token: None }
}

pub fn disputed_result(written: &PgnGame, tags: &Tags) -> Option<Error> {
    let token = written.result()?;
    let recorded = RecordedResult { last_token: Some(token.node), ..tags.result() };
    let (tagged, ending) = recorded.dispute()?;
    let span = token.span;
    Some(
        Error::value(format!(
            "the moves end in {}, but the Result tag says {}",
            ending.text(),
            tagged.text()
        ))
        .at(span),
    )
}

//! From a parsed PGN game to a game tree.

use super::{Depth, ResolvedLine, start_of};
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
    let (line, result) =
        ResolvedLine::of(&written.movetext, &start, text, notation, Depth::Variations).whole()?;
    let tags = Tags { last_token: result, ..tags_of(written) };
    warnings.extend(disputed_result(written, &tags));
    Ok(Loaded { game: Game::from_line(start, tags, &line), warnings })
}

/// The whole game if it is sound, and otherwise as much of its main line as a search sees.
pub fn salvage(text: &str, letters: Letters) -> Result<Game> {
    let (written, notation) = (parse_game(text)?, Notation { letters, ..Notation::SAN });
    build(&written, text, notation).map(|loaded| loaded.game).or_else(|_| {
        let (start, _) = start_of(&written.tags, text)?;
        let ResolvedLine { line, result, .. } =
            ResolvedLine::of(&written.movetext, &start, text, notation, Depth::MainLine);
        Ok(Game::from_line(start, Tags { last_token: result, ..tags_of(&written) }, &line))
    })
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

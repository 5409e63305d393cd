//! From the text of one game to its tree, by the grammar.

use super::{Depth, ResolvedMoves, Start};
use crate::chess::{Game, Letters, Notation, Position, Step, Tags, Written};
use crate::error::{Error, Result};
use crate::limits;
use crate::source::Spanned;
use crate::syntax::ast::{MoveItem, PgnGame, TagPair};
use crate::syntax::parse_game;
use crate::words::quoted;

/// A game that is fit for the board.
pub struct Loaded {
    pub game: Game,
    /// One at which a line has been cut. It is among the warnings too.
    pub fault: Option<Error>,
    pub warnings: Vec<Error>,
}

/// As much of a game as could be read.
pub struct ResolvedGame {
    pub game: Game,
    /// The first of each line, in the order written.
    pub faults: Vec<Error>,
    /// Whether the last of the faults cut the main line short. The others cost a variation each.
    pub is_cut: bool,
    /// As written, whether or not they were played.
    pub has_variations: bool,
    pub warnings: Vec<Error>,
}

impl ResolvedGame {
    /// `text` is the source that the game was parsed from. It fails only if there is no first position.
    pub fn of(written: &PgnGame, text: &str, alphabets: &[Letters], depth: Depth) -> Result<Self> {
        let mut start = Start::of_tags(&written.tags, text)?;
        let mut moves = resolve(written, &start.position, text, alphabets, depth);
        if !moves.faults.is_empty()
            && let Some(chess960) = start.as_chess960.take()
        {
            let other = resolve(written, &chess960.position, text, alphabets, depth);
            if (other.is_cut, other.faults.len()) < (moves.is_cut, moves.faults.len()) {
                start = *chess960;
                moves = other;
            }
        }
        let mut warnings: Vec<Error> = written.tags.iter().filter_map(mended_tag).collect();
        warnings.append(&mut start.warnings);
        warnings.append(&mut moves.warnings);
        let pairs = written.tags.iter().map(|tag| (tag.name.clone(), tag.value.node.clone()));
        let tags = Tags::new(pairs.collect(), moves.result);
        if depth >= Depth::Variations {
            warnings.extend(disputed_result(written, &tags));
        }
        let game = moves.game.with_tags(tags);
        let has_variations =
            written.movetext.iter().any(|item| matches!(item.node, MoveItem::Variation { .. }));
        Ok(Self { game, faults: moves.faults, is_cut: moves.is_cut, has_variations, warnings })
    }

    /// Fails unless the main line is whole.
    pub fn whole(mut self) -> Result<Loaded> {
        if self.is_cut
            && let Some(fault) = self.faults.pop()
        {
            return Err(fault);
        }
        Ok(self.up_to_fault())
    }

    /// The faults become warnings.
    pub fn up_to_fault(mut self) -> Loaded {
        let fault = self.faults.last().cloned();
        self.warnings.append(&mut self.faults);
        Loaded { game: self.game, fault, warnings: self.warnings }
    }

    #[must_use]
    pub fn map_errors(self, change: impl Fn(Error) -> Error) -> Self {
        let faults = self.faults.into_iter().map(&change).collect();
        let warnings = self.warnings.into_iter().map(&change).collect();
        Self { faults, warnings, ..self }
    }
}

/// In the first alphabet that suits the whole game. Failing that, the faults are those of the first
/// that suits its main line.
fn resolve(
    written: &PgnGame,
    start: &Position,
    text: &str,
    alphabets: &[Letters],
    depth: Depth,
) -> ResolvedMoves {
    let items = &written.movetext;
    let resolve_in = |letters| {
        ResolvedMoves::of(None, items, start, text, Notation { letters, ..Notation::SAN }, depth)
    };
    if alphabets.len() > 1 && !has_parted_letter(items) {
        let suitable =
            alphabets.iter().copied().filter(|&letters| suits_every_line(items, letters));
        if let Some(sound) = suitable.map(resolve_in).find(|moves| moves.faults.is_empty()) {
            return sound;
        }
    }
    let suitable = alphabets.iter().find(|&&letters| suits_line(items, letters));
    resolve_in(suitable.or(alphabets.first()).copied().unwrap_or_default())
}

/// `D f3` is refused in German, and must not be let through as English.
fn has_parted_letter(items: &[Spanned<MoveItem>]) -> bool {
    items.windows(2).any(|pair| match (&pair[0].node, &pair[1].node) {
        (MoveItem::LetterSign(..), MoveItem::Move(next)) => {
            matches!(next.written, Written::Step(Step { piece: None, from_file: None, .. }))
        }
        (_, MoveItem::Variation { items, .. }) => has_parted_letter(items),
        _ => false,
    })
}

fn suits_line(items: &[Spanned<MoveItem>], letters: Letters) -> bool {
    items.iter().all(|item| match item.node {
        MoveItem::Move(mv) => mv.in_letters(letters).is_ok(),
        _ => true,
    })
}

fn suits_every_line(items: &[Spanned<MoveItem>], letters: Letters) -> bool {
    suits_line(items, letters)
        && items.iter().all(|item| match &item.node {
            MoveItem::Variation { items, .. } => suits_every_line(items, letters),
            _ => true,
        })
}

fn mended_tag(TagPair { name, value, is_mended }: &TagPair) -> Option<Error> {
    is_mended.then(|| {
        let message = format!(
            "the tag {name} is not closed on its line, and is read as {}",
            quoted(&value.node)
        );
        Error::syntax(message).at(value.span)
    })
}

fn disputed_result(written: &PgnGame, tags: &Tags) -> Option<Error> {
    let (tagged, ending) = tags.result().dispute()?;
    let (tagged, ending) = (tagged.text(), ending.text());
    let message = format!("the moves end in {ending}, but the Result tag says {tagged}");
    Some(Error::value(message).at(written.result()?.span))
}

/// Parses what the splitter took for one game, and refuses it if it shows signs of being two.
pub(super) fn parse_one_game(text: &str) -> Result<PgnGame> {
    let game = parse_game(text)?;
    if let Some(second) = game.tags.iter().filter(|tag| tag.name == "White").nth(1) {
        return Err(Error::syntax("this game has two White tags")
            .at(second.value.span)
            .with_help("if another game starts here, end the one before it with a result or `*`"));
    }
    let opening = game.movetext.iter().find(|item| !matches!(item.node, MoveItem::Comment(_)));
    match opening {
        Some(&Spanned { node: MoveItem::Number(number @ 2.., _), span })
            if game.tags.is_empty() =>
        {
            Err(Error::syntax(format!("a game without tags begins at move 1, not {number}"))
                .at(span)
                .with_help("do these moves belong before the result above?"))
        }
        _ => Ok(game),
    }
}

pub(super) fn too_long() -> Error {
    Error::size_limit("this game is too long", limits::GAME_BYTES)
}

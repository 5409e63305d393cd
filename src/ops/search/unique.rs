//! Telling which games repeat others, and what a copy has to give.

use std::collections::hash_map::Entry;
use std::ops::ControlFlow::Continue;

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_128;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::find::Keeper;
use super::matcher::Match;
use crate::chess::{Game, NodeId, Tags, Visit};
use crate::error::Result;
use crate::ops::Search;
use crate::query::Value;
use crate::store::{Address, Observer, Scan, Selection};
use crate::undecoded;

/// The same two players may well play a shorter game twice.
const TELLING_PLIES: usize = 20;

/// A hash of what makes two games the same. With 128 bits, two that differ do not share one by chance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(u128);

impl Fingerprint {
    /// Of the first position, the main line, and the values. With none, the usual rule holds.
    pub fn of(game: &Game, values: &[Value]) -> Self {
        let moves: Vec<_> =
            game.line_from(NodeId::ROOT).skip(1).map(|node| game.move_to(node)).collect();
        let mut texts: Vec<_> = values.iter().map(Value::to_string).collect();
        if values.is_empty() {
            let known = |name| game.tags().known(name).unwrap_or_default();
            texts.extend([known("White"), known("Black")].map(surname));
            if moves.len() < TELLING_PLIES {
                texts.extend(
                    [known("Date"), known("Round"), &game.tags().result().text()].map(String::from),
                );
            }
            if moves.is_empty() {
                texts.extend(game.notes(NodeId::ROOT).comment_texts().map(String::from));
            }
        }
        let mut bytes = Vec::from(moves.len().to_le_bytes());
        bytes.extend(game.start().key().0.iter().flat_map(|word| word.to_le_bytes()));
        bytes.extend(moves.iter().flat_map(|mv| mv.to_bits().to_le_bytes()));
        for text in texts {
            bytes.extend(text.len().to_le_bytes());
            bytes.extend(text.as_bytes());
        }
        Self(XxHash3_128::oneshot(&bytes))
    }
}

/// A name up to its first comma, less letter case, accents and punctuation.
fn surname(name: &str) -> String {
    let surname = name.split(',').next().unwrap_or_default();
    // The marks of other scripts, such as Devanagari's vowels, are no accents.
    let is_accent = |letter| ('\u{300}'..='\u{36F}').contains(&letter);
    let counts = |&letter: &char| {
        !is_accent(letter)
            && (letter.is_alphanumeric()
                || is_combining_mark(letter)
                || undecoded::byte_of(letter).is_some())
    };
    // Unicode does not take a stroke apart from its letter.
    let unstruck = |letter| match letter {
        'Ø' => 'O',
        'Ł' => 'L',
        'Đ' => 'D',
        other => other,
    };
    surname.nfkd().flat_map(char::to_uppercase).filter(counts).map(unstruck).collect()
}

/// Gives a game the notes, variations, tags and result that only its copy has.
pub fn absorb(game: &mut Game, copy: &Game) {
    let edits = &mut Vec::new();
    game.graft_all(NodeId::ROOT, copy, NodeId::ROOT, edits);
    for (name, value) in &copy.tags().pairs {
        let says_more = game.tags().known(name).is_none_or(|own| fills_in(own, value));
        if says_more
            && copy.tags().known(name).is_some()
            && !Tags::OF_START.contains(&name.as_str())
        {
            game.set_tag(name, value, edits);
        }
    }
}

/// As `2001.05.06` does `2001.??.??`.
fn fills_in(own: &str, other: &str) -> bool {
    own.len() == other.len() && own.chars().zip(other.chars()).all(|(a, b)| a == b || a == '?')
}

/// Notes and variations count before tags.
fn richness(game: &Game) -> (usize, usize) {
    let moves = game
        .walk()
        .filter_map(|visit| if let Visit::Move(node, _) = visit { Some(node) } else { None });
    let notes = moves.chain([NodeId::ROOT]).map(|node| game.notes(node));
    let said: usize = notes.map(|notes| notes.text_bytes() + notes.nags.len()).sum();
    let tags = game
        .tags()
        .pairs
        .iter()
        .filter(|(name, _)| name != "Result" && game.tags().known(name).is_some());
    (said + game.size(), tags.count() + usize::from(game.tags().result().known().is_some()))
}

/// The richest of each kind among the games that match, and how many others there were. The search's
/// columns are compared, if it has any. A broken game is like no other.
pub fn unique(
    search: &Search,
    scan: Scan,
    observer: &mut impl Observer,
) -> Result<(Selection, usize)> {
    let search = search.clone().with_trees();
    let keep = |found: Match| {
        let kind =
            found.whole_tree().map(|game| (Fingerprint::of(&game, found.columns), richness(&game)));
        (kind, found.origin.location(), found.point.sides)
    };
    let mut best = FxHashMap::default();
    let (mut games, mut duplicates) = (Vec::new(), 0);
    search.run(
        scan,
        || Keeper(keep),
        observer,
        |_, number, (kind, location, sides)| {
            let game = (Address { number, location }, sides);
            match kind.map(|(fingerprint, richness)| (best.entry(fingerprint), richness)) {
                None => games.push(game),
                Some((Entry::Vacant(new), richness)) => {
                    new.insert((games.len(), richness));
                    games.push(game);
                }
                Some((Entry::Occupied(known), richness)) => {
                    duplicates += 1;
                    let (place, most) = known.into_mut();
                    if richness > *most {
                        (games[*place], *most) = (game, richness);
                    }
                }
            }
            Ok(Continue(()))
        },
    )?;
    games.sort_by_key(|(address, _)| (address.number.file, address.number.in_file));
    Ok((Selection::new(games.into_iter(), search.is_sided()), duplicates))
}

//! Telling which games repeat earlier ones.

use std::collections::HashSet;
use std::ops::ControlFlow::Continue;

use rustc_hash::FxBuildHasher;
use twox_hash::XxHash3_128;

use super::find::Keeper;
use super::matcher::Match;
use crate::error::Result;
use crate::ops::Search;
use crate::pgn::{Depth, GameView, Header};
use crate::query::Value;
use crate::store::{Address, Observer, Scan, Selection};

/// Sources spell the rest of a name, and above all the first names, in many ways.
const LETTERS_OF_NAME: usize = 4;

/// A hash of what makes two games the same. With 128 bits, two that differ do not share one by chance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(u128);

impl Fingerprint {
    /// Of the first position, the main line, and the values, or with none the players' names.
    pub fn of(game: &GameView, values: &[Value]) -> Self {
        let line = game.timeline;
        let mut bytes = Vec::with_capacity(128 + size_of_val(line.moves()));
        bytes.extend(line.positions()[0].key().0.iter().flat_map(|word| word.to_le_bytes()));
        let mut add = |part: &[u8]| {
            bytes.extend(part.len().to_le_bytes());
            bytes.extend(part);
        };
        if values.is_empty() {
            add(&start_of_name(game, "White"));
            add(&start_of_name(game, "Black"));
        }
        for text in values.iter().map(Value::to_string) {
            add(text.as_bytes());
            // What did not decode all looks alike, so then all the tags must be the same.
            if text.contains(char::REPLACEMENT_CHARACTER) {
                add(&game.header_text());
            }
        }
        bytes.extend(line.moves().iter().flat_map(|mv| mv.to_bits().to_le_bytes()));
        Self(XxHash3_128::oneshot(&bytes))
    }
}

/// A missing name is written as `?`, so it counts as that. One that did not decode is taken as bytes.
fn start_of_name(game: &GameView, side: &str) -> Vec<u8> {
    let name = game.tag(side).filter(|name| !name.is_empty()).unwrap_or("?".into());
    let start = name.chars().take(LETTERS_OF_NAME);
    if start.clone().any(|letter| letter == char::REPLACEMENT_CHARACTER) {
        let header = game.header_text();
        let written = Header(&header).written(side).unwrap_or_default();
        return written.iter().take(LETTERS_OF_NAME).map(u8::to_ascii_lowercase).collect();
    }
    // By way of capitals, since a Greek sigma has two small forms.
    start.flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect::<String>().into()
}

#[derive(Default)]
pub struct Seen {
    fingerprints: HashSet<Fingerprint, FxBuildHasher>,
    pub duplicates: usize,
}

impl Seen {
    pub fn is_new(&mut self, fingerprint: Fingerprint) -> bool {
        let is_new = self.fingerprints.insert(fingerprint);
        self.duplicates += usize::from(!is_new);
        is_new
    }
}

/// The first of each kind among the games that match, and how many others there were. The search's
/// columns are compared, if it has any. A broken game is like no other.
pub fn unique(
    search: &Search,
    scan: Scan,
    observer: &mut impl Observer,
) -> Result<(Selection, usize)> {
    let search = Search { depth: Depth::Variations, ..search.clone() };
    let keep = |found: Match| {
        let fingerprint = (!found.is_cut).then(|| Fingerprint::of(&found.game, found.columns));
        (fingerprint, found.origin.location(), found.point.sides)
    };
    let mut seen = Seen::default();
    let mut games = Vec::new();
    search.run(
        scan,
        || Keeper(keep),
        observer,
        |_, number, (fingerprint, location, sides)| {
            if fingerprint.is_none_or(|fingerprint| seen.is_new(fingerprint)) {
                games.push((Address { number, location }, sides));
            }
            Ok(Continue(()))
        },
    )?;
    Ok((Selection::new(games.into_iter(), search.is_sided()), seen.duplicates))
}

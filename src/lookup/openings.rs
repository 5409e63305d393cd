//! The names of openings, by position.
//!
//! `openings.tsv` is the data of lichess-org/chess-openings (CC0), with its five files joined. It is
//! kept here because the esca crate, which ships the same data, can only be asked one FEN at a time.

use std::collections::HashMap;
use std::sync::LazyLock;

use rustc_hash::FxBuildHasher;

use crate::chess::{Position, PositionKey, Rules};
use crate::pgn::{Chunk, Cursor, Depth, Needs, ReadOptions, Reader, Segment};

const TABLE: &str = include_str!("openings.tsv");

/// Built only when a name is asked for, so that it costs nothing at start-up.
static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::read);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    pub eco: &'static str,
    /// `Sicilian Defense: Najdorf Variation`
    pub name: &'static str,
}

impl Opening {
    /// That of the last named position of a line.
    pub fn of_line(positions: &[Position]) -> Option<Self> {
        // Men never come back, so the rest of the line cannot be named.
        let early = positions.partition_point(|position| CATALOGUE.has_enough_men(position));
        positions[..early].iter().rev().find_map(Self::of)
    }

    pub fn of(position: &Position) -> Option<Self> {
        if position.rules() != Rules::Standard {
            return None;
        }
        CATALOGUE.by_position.get(&position.key()).copied()
    }

    /// Whether a family's name begins with these whole words, in any letter case.
    pub fn is_family(words: &str) -> bool {
        let words = words.to_lowercase() + " ";
        entries().any(|(opening, _)| (opening.family().to_lowercase() + " ").starts_with(&words))
    }

    pub fn family(self) -> &'static str {
        self.name.split_once(':').map_or(self.name, |(family, _)| family)
    }
}

struct Catalogue {
    by_position: HashMap<PositionKey, Opening, FxBuildHasher>,
    fewest_men: u32,
}

/// Each opening, with the moves that reach it.
fn entries() -> impl Iterator<Item = (Opening, &'static str)> {
    TABLE.lines().skip(1).map(|line| {
        let mut fields = line.split('\t');
        let mut field = || fields.next().expect("each line has three fields");
        (Opening { eco: field(), name: field() }, field())
    })
}

impl Catalogue {
    fn read() -> Self {
        let games: String =
            entries().flat_map(|(_, moves)| ["[A \"\"]\n", moves, " *\n"]).collect();
        let chunk = Chunk::of_text(&games);
        let mut cursor = Cursor::new(&chunk);
        let mut reader = Reader::new(&ReadOptions::default(), Needs::of(Depth::MainLine));
        let mut catalogue = Self { by_position: HashMap::default(), fewest_men: u32::MAX };
        for (opening, _) in entries() {
            let Some(Segment::Game(game)) = reader.next(&mut cursor, |_| true) else {
                unreachable!("each entry is a game");
            };
            let position = game.view.expect("each entry has moves").timeline.last();
            catalogue.by_position.entry(position.key()).or_insert(opening);
            catalogue.fewest_men = catalogue.fewest_men.min(position.occupied().len());
        }
        catalogue
    }

    fn has_enough_men(&self, position: &Position) -> bool {
        position.occupied().len() >= self.fewest_men
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::parse_fen;

    #[test]
    fn every_position_on_the_way_to_an_opening_is_named_as_esca_names_it() {
        assert_eq!(CATALOGUE.by_position.len(), esca::openings::count());
        for (_, moves) in entries() {
            let mut game = esca::Game::new(esca::classic());
            let mut line = Vec::new();
            for word in moves.split(' ').filter(|word| !word.ends_with('.')) {
                game.play_san(word).unwrap();
                let setup = parse_fen(&game.position().fen(), 0).unwrap();
                line.push(setup.build(Rules::Standard).unwrap().0);
                let ours = Opening::of_line(&line).map(|opening| (opening.eco, opening.name));
                let theirs = game.opening().map(|opening| (opening.eco, opening.name));
                assert_eq!(ours, theirs, "{moves} at {word}");
            }
        }
    }
}

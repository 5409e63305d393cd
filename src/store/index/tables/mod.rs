//! A block's tables. These two give the games that passed through each material, and those that ever
//! had a piece on a square.

pub(super) mod counts;
pub(super) mod moves;
pub(super) mod openings;
pub(super) mod tags;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::entry::GameEntry;
use super::layout::{GameSet, PageWriter, Pages, Records, serialized};
use crate::chess::{Color, Piece, PieceCounts, Role, Square};
use crate::query::{MaterialTest, PiecePattern};

/// Reading more bytes of sets than this for each game would cost a good part of what playing it does.
const MOST_BYTES_A_GAME: usize = 24;

/// Materials that differ only in their pawns are a group, which a test can often pass over whole.
#[derive(Default, Serialize, Deserialize)]
pub struct Materials {
    /// Of each group: the least of each piece, and then the most.
    bounds: Records,
    /// Of each group: its materials' pawns, each with its games.
    groups: Records,
}

type Pawns = [u8; Color::NUM];

fn pawn_index(color: Color) -> usize {
    Piece::new(color, Role::Pawn).index()
}

fn with_pawns(mut counts: PieceCounts, pawns: Pawns) -> PieceCounts {
    for color in Color::ALL {
        counts.0[pawn_index(color)] = pawns[color as usize];
    }
    counts
}

impl Materials {
    pub fn write(entries: &[GameEntry], out: &mut PageWriter) -> Self {
        let mut games_with = FxHashMap::<PieceCounts, Vec<usize>>::default();
        for (game, entry) in entries.iter().enumerate() {
            for &counts in &entry.counts {
                games_with.entry(counts).or_default().push(game);
            }
        }
        let parted = |(counts, games): (PieceCounts, Vec<usize>)| {
            let pawns = Color::ALL.map(|color| counts.0[pawn_index(color)]);
            (with_pawns(counts, Pawns::default()), pawns, GameSet::encode(&games, entries.len()))
        };
        let mut materials: Vec<_> = games_with.into_iter().map(parted).collect();
        materials.sort_unstable();
        let mut bounds = Vec::new();
        let mut groups = Vec::new();
        for group in materials.chunk_by(|one, other| one.0 == other.0) {
            let of_side = |side: usize| group.iter().map(move |(_, pawns, _)| pawns[side]);
            let least = std::array::from_fn(|side| of_side(side).min().unwrap_or(0));
            let most = std::array::from_fn(|side| of_side(side).max().unwrap_or(0));
            bounds.push([least, most].map(|pawns| with_pawns(group[0].0, pawns).0).concat());
            let members: Vec<_> = group.iter().map(|(_, pawns, games)| (pawns, games)).collect();
            groups.push(serialized(&members));
        }
        Self { bounds: Records::write(bounds, out), groups: Records::write(groups, out) }
    }

    /// Keeps the games that may have passed the test.
    pub fn narrow(&self, pages: &Pages, test: &MaterialTest, games: &mut GameSet) {
        let if_it_may_pass = |group| {
            let (least, most) = self.bounds.get(pages, group).split_first_chunk()?;
            let [least, most] = [*least, *most.first_chunk()?].map(PieceCounts);
            test.may_pass(least, most).then_some((group, least))
        };
        let (groups, leasts): (Vec<_>, Vec<_>) =
            (0..self.bounds.len(pages)).filter_map(if_it_may_pass).unzip();
        let spans = self.groups.spans(pages, &groups);
        let bytes: usize = spans.iter().map(|span| span.length).sum();
        if bytes > MOST_BYTES_A_GAME * games.count_ones(..) {
            return;
        }
        let sets = pages.read_scattered(spans.iter().copied());
        let mut passing = games.emptied();
        for (counts, span) in leasts.into_iter().zip(spans) {
            for (pawns, encoded) in pages.decode::<Vec<(Pawns, &[u8])>>(sets.get(span)) {
                if test.passes(with_pawns(counts, pawns)) {
                    passing.add_encoded(encoded);
                }
            }
        }
        games.intersect_with(&passing);
    }
}

/// Nearly every game is in the union of more sets than this.
const MOST_SETS: usize = 64;

/// By piece, and then by square.
#[derive(Default, Serialize, Deserialize)]
pub struct Placements(Records);

impl Placements {
    pub fn write(entries: &[GameEntry], out: &mut PageWriter) -> Self {
        let of_piece = |piece: Piece| {
            let mut by_square = [const { Vec::new() }; Square::NUM];
            for (game, entry) in entries.iter().enumerate() {
                for square in entry.placements[piece.index()] {
                    by_square[square as usize].push(game);
                }
            }
            by_square.map(|games| GameSet::encode(&games, entries.len()))
        };
        Self(Records::write(Piece::all().flat_map(of_piece), out))
    }

    /// Keeps the games in which one of the men may have been there.
    pub fn narrow(&self, pages: &Pages, men: PiecePattern, games: &mut GameSet) {
        let numbers = || {
            men.pieces().flat_map(|piece| {
                men.squares.iter().map(move |square| piece.index() * Square::NUM + square as usize)
            })
        };
        if numbers().count() > MOST_SETS {
            return;
        }
        let mut passing = games.emptied();
        numbers().for_each(|number| passing.add_encoded(self.0.get(pages, number)));
        games.intersect_with(&passing);
    }
}

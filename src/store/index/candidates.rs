//! Which of a block's games may have a ply that passes a prefilter.

use super::block::{Block, Mark};
use super::layout::GameSet;
use super::tables::tags;
use crate::chess::{Color, Piece, PieceCounts, Position};
use crate::interrupt::Interrupt;
use crate::query::{MaterialTest, PiecePattern, Prefilter, Scratch};
use crate::store::{ScanFilter, Sides};

/// Playing so many games costs about what looking up where one more man has stood would.
const FEW_GAMES: usize = 4;
/// With fewer men than this, a position's material is rare enough to be looked up.
const FEW_MEN: u32 = 24;

/// Which parts of a prefilter are asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parts {
    All,
    Tags,
}

pub struct Candidates<'f> {
    prefilter: &'f Prefilter,
    sides: Sides,
    /// For the tests of tags, if there is a condition.
    scratch: Option<Scratch>,
}

impl<'f> Candidates<'f> {
    pub fn new(filter: &'f ScanFilter, interrupt: &Interrupt) -> Self {
        let scratch = filter.condition.map(|condition| condition.scratch(interrupt));
        Self { prefilter: &filter.prefilter, sides: filter.sides, scratch }
    }

    pub fn among(&mut self, games: &GameSet, block: &Block, parts: Parts) -> GameSet {
        let mut candidates = games.emptied();
        for side in self.sides.iter() {
            let mut rest = games.clone();
            rest.difference_with(&candidates);
            let mut narrowing = Narrowing { block, parts, side, scratch: self.scratch.as_mut() };
            narrowing.narrow(self.prefilter, &mut rest);
            candidates.union_with(&rest);
        }
        candidates
    }
}

struct Narrowing<'n> {
    block: &'n Block,
    parts: Parts,
    side: Color,
    scratch: Option<&'n mut Scratch>,
}

impl Narrowing<'_> {
    fn narrow(&mut self, prefilter: &Prefilter, games: &mut GameSet) {
        let Block { pages, contents, .. } = self.block;
        match prefilter {
            _ if games.is_clear() => {}
            Prefilter::All(parts) => {
                // A test of tags costs the less, the fewer games are left.
                let (of_tags, others): (Vec<_>, Vec<_>) =
                    parts.iter().partition(|part| part.tests_tags());
                others.into_iter().chain(of_tags).for_each(|part| self.narrow(part, games));
            }
            Prefilter::Any(parts) => {
                let mut failing = games.clone();
                for part in parts {
                    let mut passing = failing.clone();
                    self.narrow(part, &mut passing);
                    failing.difference_with(&passing);
                }
                games.difference_with(&failing);
            }
            Prefilter::Earlier(part) | Prefilter::Later(part) => self.narrow(part, games),
            Prefilter::Tags(test) => {
                if let Some(scratch) = &mut self.scratch {
                    tags::narrow(self.block, test, self.side, scratch, games);
                }
            }
            _ if self.parts == Parts::Tags => {}
            Prefilter::Placement(men) => contents.placements.narrow(pages, *men, games),
            Prefilter::Material(test) => contents.materials.narrow(pages, test, games),
            Prefilter::Position(position) => self.narrow_to(position, games),
            Prefilter::Event(event) => {
                games.intersect_with(&self.block.marked(Mark::Event(*event)))
            }
            Prefilter::Anything | Prefilter::Check | Prefilter::LastPly => {}
        }
    }

    fn narrow_to(&mut self, position: &Position, games: &mut GameSet) {
        if position.occupied().len() < FEW_MEN {
            let material = MaterialTest::exactly(PieceCounts::of(position));
            self.narrow(&Prefilter::Material(material), games);
        }
        let moved = Piece::all().flat_map(|piece| {
            let [now, at_start] =
                [position, &Position::START].map(|there| there.pieces(piece.color, piece.role));
            (now - at_start)
                .iter()
                .map(move |square| PiecePattern::of(piece).within(square.bitboard()))
        });
        for man in moved {
            self.narrow(&Prefilter::Placement(man), games);
            if games.ones().nth(FEW_GAMES).is_none() {
                return;
            }
        }
        self.block.contents.openings.narrow(&self.block.pages, position, games);
    }
}

//! The tree of a block's common opening lines. The games' moves are stored in the order of this tree,
//! so that those of one opening are read together. Each node has the counts that `explore` would make.

use std::hash::BuildHasher;
use std::ops::Range;

use arrayvec::ArrayVec;
use fixedbitset::FixedBitSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::moves::Decoder;
use crate::chess::{Color, GameResult, Move, Position, Role};
use crate::store::index::entry::GameEntry;
use crate::store::index::layout::{GameSet, Numbers, PageWriter, Pages, Records, serialized};

const MOST_PLIES: usize = 32;
/// A line is in the tree if so many games have it.
const LEAST_GAMES: usize = 6;

/// Nodes are numbered as a walk from the root meets them. A game belongs to the last node on its line,
/// or to the root if it starts from another position.
#[derive(Default, Serialize, Deserialize)]
pub struct Openings {
    /// The move that leads to each node.
    moves: Numbers,
    /// The first node after those under each.
    ends: Numbers,
    /// Where each node's own games begin in `order`, and lastly where that ends.
    firsts: Numbers,
    /// The games, by their nodes.
    order: Numbers,
    /// Of each node's position, however it was reached.
    continuations: Records,
}

/// The games that played a move when they first reached a position.
pub struct Continuation {
    /// `None` if they ended there.
    pub mv: Option<Move>,
    pub by_result: ByResult,
}

type ByResult = [u64; GameResult::ALL.len()];
/// A move is its bits.
type StoredContinuations = Vec<(Option<u16>, ByResult)>;

type Line = (ArrayVec<Move, MOST_PLIES>, usize);

#[derive(Default)]
struct Builder {
    moves: Vec<usize>,
    ends: Vec<usize>,
    firsts: Vec<usize>,
    order: Vec<usize>,
    positions: Vec<Position>,
}

impl Builder {
    /// The lines are sorted, and share their first `plies` moves.
    fn add_node(&mut self, mv: Move, position: Position, lines: &[Line], plies: usize) {
        let node = self.moves.len();
        self.moves.push(mv.to_bits().into());
        self.positions.push(position);
        self.ends.push(0);
        self.firsts.push(self.order.len());
        let mut branches = Vec::new();
        for branch in lines.chunk_by(|one, other| one.0.get(plies) == other.0.get(plies)) {
            match branch[0].0.get(plies) {
                Some(&next) if branch.len() >= LEAST_GAMES => branches.push((next, branch)),
                _ => self.order.extend(branch.iter().map(|&(_, game)| game)),
            }
        }
        for (next, branch) in branches {
            self.add_node(next, position.after(next), branch, plies + 1);
        }
        self.ends[node] = self.moves.len();
    }
}

const SIEVE_BITS: u32 = 18;

#[inline(always)]
fn sieve_place(position: &Position) -> usize {
    FxBuildHasher.hash_one(position.occupied().0) as usize % (1 << SIEVE_BITS)
}

/// For each of the positions, as it is stored.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn continuations(positions: &[Position], entries: &[GameEntry]) -> Vec<Vec<u8>> {
    let no_game_yet = |position: &Position| (position.key(), (None, StoredContinuations::new()));
    let mut counts: FxHashMap<_, _> = positions.iter().map(no_game_yet).collect();
    let fewest_men = positions.iter().map(|position| position.occupied().len()).min().unwrap_or(0);
    // Most positions are none of them, which their occupied squares show sooner than their keys.
    let mut may_be_counted = FixedBitSet::with_capacity(1 << SIEVE_BITS);
    may_be_counted.extend(positions.iter().map(sieve_place));
    for (game, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.is_counted) {
        let mut position = *entry.start.as_deref().unwrap_or(&Position::START);
        let mut moves = Decoder::new(&entry.moves, position.turn());
        while position.occupied().len() >= fewest_men {
            let next = moves.next();
            if may_be_counted[sieve_place(&position)]
                && let Some((latest_game, played)) = counts.get_mut(&position.key())
                && latest_game.replace(game) != Some(game)
            {
                let bits = next.map(Move::to_bits);
                let place = played.iter().position(|it| it.0 == bits).unwrap_or_else(|| {
                    played.push((bits, ByResult::default()));
                    played.len() - 1
                });
                played[place].1[entry.ending.outcome as usize] += 1;
            }
            let Some(mv) = next else { break };
            position.play(mv);
        }
    }
    positions.iter().map(|position| serialized(&counts[&position.key()].1)).collect()
}

impl Openings {
    /// Gives the games in the tree's order too.
    pub fn write(entries: &[GameEntry], out: &mut PageWriter) -> (Self, Vec<usize>) {
        let line = |(game, entry): (usize, &GameEntry)| {
            let plies = if entry.start.is_none() { MOST_PLIES } else { 0 };
            (Decoder::new(&entry.moves, Color::White).take(plies).collect(), game)
        };
        let mut lines: Vec<Line> = entries.iter().enumerate().map(line).collect();
        lines.sort_unstable();
        let mut builder = Builder::default();
        builder.add_node(Move::NULL, Position::START, &lines, 0);
        builder.firsts.push(entries.len());
        let openings = Self {
            moves: Numbers::write(builder.moves, out),
            ends: Numbers::write(builder.ends, out),
            firsts: Numbers::write(builder.firsts, out),
            order: Numbers::write(builder.order.iter().copied(), out),
            continuations: Records::write(continuations(&builder.positions, entries), out),
        };
        (openings, builder.order)
    }

    /// `None` unless the position is in the tree.
    pub fn continuations(&self, pages: &Pages, sought: &Position) -> Option<Vec<Continuation>> {
        let found =
            towards(self, pages, sought, Until::Reached).pop().filter(|nodes| nodes.has_reached)?;
        let stored: StoredContinuations =
            pages.decode(self.continuations.get(pages, found.range.start));
        let legal = sought.legal_moves();
        let continuation = |(bits, by_result): (Option<u16>, ByResult)| {
            let mv = bits.map(Move::of_bits);
            let is_sound = mv.is_none_or(|mv| mv.is_null() || legal.contains(&mv))
                && by_result.iter().all(|&games| games <= 8 * pages.len() as u64);
            is_sound.then_some(Continuation { mv, by_result })
        };
        let all: Option<_> = stored.into_iter().map(continuation).collect();
        if all.is_none() {
            pages.note_damage();
        }
        all
    }

    /// Keeps the games that reach the position in the tree, or that leave it while they still may.
    pub fn narrow(&self, pages: &Pages, sought: &Position, games: &mut GameSet) {
        let [first, order] = [&self.firsts, &self.order].map(|list| list.reader(pages));
        let mut passing = games.emptied();
        for Nodes { range, .. } in towards(self, pages, sought, Until::Exhausted) {
            let members = (first(range.start)..first(range.end).min(games.len())).map(&order);
            members.filter(|&game| game < games.len()).for_each(|game| passing.insert(game));
        }
        games.intersect_with(&passing);
    }
}

/// Each node that may lead to the position, and each that is the position with all those under it.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn towards(tree: &Openings, pages: &Pages, sought: &Position, until: Until) -> Vec<Nodes> {
    let [moves, end] = [&tree.moves, &tree.ends].map(|list| list.reader(pages));
    // Each node takes some bits of the block, which bounds the work on a forged tree.
    let end = |node: usize, most: usize| end(node).clamp(node + 1, most);
    // Most branches move one of these pawns, which shows without playing them.
    let at_home =
        |color| sought.pieces(color, Role::Pawn) & Position::START.pieces(color, Role::Pawn);
    let unmoved = at_home(Color::White) | at_home(Color::Black);
    let (mut open, mut met) = (vec![(0..end(0, 1 + 8 * pages.len()), Position::START)], Vec::new());
    while let Some((range, position)) = open.pop() {
        if position.repeats(sought) {
            met.push(Nodes { range, has_reached: true });
            if until == Until::Reached {
                break;
            }
            continue;
        }
        let mut child = range.start + 1;
        met.push(Nodes { range: range.start..child, has_reached: false });
        while child < range.end {
            let (mv, sibling) = (Move::of_bits(moves(child) as u16), end(child, range.end));
            if mv.is_null() || !unmoved.has(mv.from()) {
                let after = position.after(mv);
                open.extend(after.may_lead_to(sought).then_some((child..sibling, after)));
            }
            child = sibling;
        }
    }
    met
}

struct Nodes {
    range: Range<usize>,
    /// Whether the first is the position that is sought.
    has_reached: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    Reached,
    Exhausted,
}

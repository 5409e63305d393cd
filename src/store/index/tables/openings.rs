//! The tree of a block's common opening lines. The games' moves are stored in the order of this tree,
//! so that those of one opening are read together.

use std::ops::Range;

use arrayvec::ArrayVec;
use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::moves::Decoder;
use crate::chess::{Color, Move, Position, Role};
use crate::store::index::entry::GameEntry;
use crate::store::index::layout::{GameSet, Numbers, PageWriter, Pages};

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
    /// The first place of each node's own games, and lastly the number of games.
    firsts: Numbers,
    /// Each game's place, when they are in the order of their nodes.
    pub places: Numbers,
}

/// From the usual start.
pub type Line = ArrayVec<Move, MOST_PLIES>;

/// The tree before it is written.
#[derive(Default)]
pub struct Tree {
    /// To each node.
    pub lines: Vec<Line>,
    ends: Vec<usize>,
    firsts: Vec<usize>,
    /// The games, by their nodes.
    pub order: Vec<usize>,
}

impl Tree {
    pub fn of(entries: &[GameEntry]) -> Self {
        let with_line = |(game, entry): (usize, &GameEntry)| {
            let plies = if entry.start.is_none() { MOST_PLIES } else { 0 };
            (Decoder::new(&entry.moves, Color::White).take(plies).collect(), game)
        };
        let mut games: Vec<_> = entries.iter().enumerate().map(with_line).collect();
        games.sort_unstable();
        let mut tree = Self::default();
        tree.add_node(&[], &games);
        tree.firsts.push(entries.len());
        tree
    }

    /// The games are sorted by their lines, which all begin with this one.
    fn add_node(&mut self, line: &[Move], games: &[(Line, usize)]) {
        let (node, plies) = (self.lines.len(), line.len());
        self.lines.push(line.iter().copied().collect());
        self.ends.push(0);
        self.firsts.push(self.order.len());
        let mut branches = Vec::new();
        for branch in games.chunk_by(|one, other| one.0.get(plies) == other.0.get(plies)) {
            match branch[0].0.get(..=plies) {
                Some(longer) if branch.len() >= LEAST_GAMES => branches.push((longer, branch)),
                _ => self.order.extend(branch.iter().map(|&(_, game)| game)),
            }
        }
        for (longer, branch) in branches {
            self.add_node(longer, branch);
        }
        self.ends[node] = self.lines.len();
    }

    pub fn write(self, out: &mut PageWriter) -> Openings {
        let last_move = |line: &Line| line.last().unwrap_or(&Move::NULL).to_bits().into();
        let mut places = vec![0; self.order.len()];
        for (place, &game) in self.order.iter().enumerate() {
            places[game] = place;
        }
        Openings {
            moves: Numbers::write(self.lines.iter().map(last_move), out),
            ends: Numbers::write(self.ends, out),
            firsts: Numbers::write(self.firsts, out),
            places: Numbers::write(places, out),
        }
    }
}

impl Openings {
    /// Keeps the games that reach the position in the tree, or that leave it while they still may.
    pub fn narrow(&self, pages: &Pages, sought: &Position, games: &mut GameSet) {
        let [first, place] = [&self.firsts, &self.places].map(|list| list.reader(pages));
        let mut passing = FixedBitSet::with_capacity(games.len());
        for nodes in towards(self, pages, sought) {
            let end = first(nodes.end).min(games.len());
            passing.insert_range(first(nodes.start).min(end)..end);
        }
        games.retain(|game| passing.contains(place(game)));
    }
}

/// Each node that may lead to the position, and each that is the position with all those under it.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn towards(tree: &Openings, pages: &Pages, sought: &Position) -> Vec<Range<usize>> {
    let [moves, end] = [&tree.moves, &tree.ends].map(|list| list.reader(pages));
    // Each node takes some bits of the block, which bounds the work on a forged tree.
    let end = |node: usize, most: usize| end(node).clamp(node + 1, most);
    // Most branches move one of these pawns, which shows without playing them.
    let at_home =
        |color| sought.pieces(color, Role::Pawn) & Position::START.pieces(color, Role::Pawn);
    let unmoved = at_home(Color::White) | at_home(Color::Black);
    let (mut open, mut met) = (vec![(0..end(0, 1 + 8 * pages.len()), Position::START)], Vec::new());
    while let Some((nodes, position)) = open.pop() {
        if position.occupied() == sought.occupied() && position.repeats(sought) {
            met.push(nodes);
            continue;
        }
        let mut child = nodes.start + 1;
        met.push(nodes.start..child);
        while child < nodes.end {
            let (mv, sibling) = (Move::of_bits(moves(child) as u16), end(child, nodes.end));
            if mv.is_null() || !unmoved.has(mv.from()) {
                let after = position.after(mv);
                open.extend(after.may_lead_to(sought).then_some((child..sibling, after)));
            }
            child = sibling;
        }
    }
    met
}

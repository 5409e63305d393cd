//! The tree of a block's common opening lines. The games' moves are stored in the order of this tree,
//! so that those of one opening are read together.

use std::ops::Range;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::moves::Decoder;
use crate::chess::{Color, Move, Position};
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
    /// Where each node's own games begin in `order`, and lastly where that ends.
    firsts: Numbers,
    /// The games, by their nodes.
    order: Numbers,
}

type Line = (ArrayVec<Move, MOST_PLIES>, usize);

#[derive(Default)]
struct Builder {
    moves: Vec<usize>,
    ends: Vec<usize>,
    firsts: Vec<usize>,
    order: Vec<usize>,
}

impl Builder {
    /// The lines are sorted, and share their first `plies` moves.
    fn add_node(&mut self, mv: Move, lines: &[Line], plies: usize) {
        let node = self.moves.len();
        self.moves.push(mv.to_bits().into());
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
            self.add_node(next, branch, plies + 1);
        }
        self.ends[node] = self.moves.len();
    }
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
        builder.add_node(Move::NULL, &lines, 0);
        builder.firsts.push(entries.len());
        let openings = Self {
            moves: Numbers::write(builder.moves, out),
            ends: Numbers::write(builder.ends, out),
            firsts: Numbers::write(builder.firsts, out),
            order: Numbers::write(builder.order.iter().copied(), out),
        };
        (openings, builder.order)
    }

    /// Keeps the games that reach the position in the tree, or that leave it while they still may.
    pub fn narrow(&self, pages: &Pages, sought: &Position, games: &mut GameSet) {
        let [moves, end, first, order] =
            [&self.moves, &self.ends, &self.firsts, &self.order].map(|list| list.reader(pages));
        let mut passing = games.emptied();
        // Each node takes some bits of the block, which bounds the work on a forged tree.
        let end = |node: usize, most: usize| end(node).clamp(node + 1, most);
        let mut pass = |nodes: Range<usize>| {
            let members = (first(nodes.start)..first(nodes.end).min(games.len())).map(&order);
            members.filter(|&game| game < games.len()).for_each(|game| passing.insert(game));
        };
        let mut open = vec![(0..end(0, 1 + 8 * pages.len()), Position::START)];
        while let Some((nodes, position)) = open.pop() {
            if position.repeats(sought) {
                pass(nodes);
                continue;
            }
            let mut child = nodes.start + 1;
            pass(nodes.start..child);
            while child < nodes.end {
                let after = position.after(Move::of_bits(moves(child) as u16));
                let sibling = end(child, nodes.end);
                if after.may_lead_to(sought) {
                    open.push((child..sibling, after));
                }
                child = sibling;
            }
        }
        games.intersect_with(&passing);
    }
}

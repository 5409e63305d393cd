//! Merging games into one tree, or into a book.

pub(super) mod caption;
mod gathered;
mod lines;
mod transpositions;
mod tree;

use std::iter::repeat;

use super::{GameCounts, Search};
use crate::chess::{Color, Edit, Game, GameResult, NodeId, Position, Visit};
use crate::error::{Error, Result};
use crate::limits;
use crate::lookup::{Polyglot, PolyglotBuilder};
use crate::store::{Observer, Scan};
use caption::{Caption, is_merged_tree};
use gathered::Gathered;
use lines::{GameLines, mixed};
use tree::{MoveTree, OwnMoves};

pub struct MergeRequest {
    pub games: Search,
    pub plies: Option<usize>,
    /// A move stays if so many games have it.
    pub least_games: usize,
    /// For a repertoire: this side has one move in each position, however few games have that.
    pub side: Option<Color>,
}

pub struct Merged<T> {
    pub product: T,
    pub moves: usize,
    pub counts: GameCounts,
}

impl MergeRequest {
    /// From the first position of the game that it is to be added to, or else from the commonest.
    pub fn tree(
        &self,
        base: Option<&Game>,
        scan: Scan,
        observer: &mut impl Observer,
    ) -> Result<Merged<Game>> {
        let mut games = self.gather(scan, observer)?;
        let start = base.map_or_else(|| games.commonest_start(), |base| *base.start());
        games.keep_only(&start, scan, observer)?;
        let mut tree = MoveTree::new();
        let own_moves = self.side.map(|side| OwnMoves::of(side, base));
        let base = base.filter(|base| is_merged_tree(base));
        if let Some(base) = base {
            // It has its own notes, and keeps all its moves.
            let mut lines = GameLines::of(base, GameResult::Unknown, usize::MAX);
            lines.notes.clear();
            tree.add(lines, repeat(u32::MAX));
        }
        let least_games = if base.is_some() { 1 } else { self.least_games };
        games.each(
            least_games,
            |lines, start| lines.paths(self.side.map(|side| side == start.turn())),
            |lines, _, weights| {
                tree.add(lines, weights.into_iter());
                check_size(tree.move_count())
            },
        )?;
        let mut game = tree.into_game(start, self.least_games, own_moves);
        transpositions::note(&mut game);
        Ok(Merged { moves: game.size(), product: game, counts: games.counts() })
    }

    /// Unlike a tree, it counts a move by its position, whatever came before that.
    pub fn book(&self, scan: Scan, observer: &mut impl Observer) -> Result<Merged<Polyglot>> {
        let mut builder = PolyglotBuilder::default();
        let mut add = |lines: GameLines, start: Position, weights: Vec<u32>| {
            lines.bad_moves(start).for_each(|(before, mv)| builder.leave_out(&before, mv));
            builder.add_game(lines.played(start).zip(weights).filter(|&(_, games)| games > 0));
            check_size(builder.move_count())
        };
        let (counts, least_games) = if self.side.is_some() {
            let Merged { product: tree, counts, .. } = self.tree(None, scan, observer)?;
            let lines = GameLines::of(&tree, GameResult::Unknown, usize::MAX);
            let weights = lines.weights().collect();
            add(lines, *tree.start(), weights)?;
            (counts, 1)
        } else {
            let hashes = |lines: &GameLines, start| {
                lines
                    .played(start)
                    .map(|(before, mv)| mixed(Polyglot::key(&before), mv.to_bits()))
                    .collect()
            };
            let mut games = self.gather(scan, observer)?;
            games.each(self.least_games, hashes, add)?;
            (games.counts(), self.least_games)
        };
        let book = builder.finish(least_games);
        let moves = book.move_count();
        if moves == 0 {
            return Err(Error::value("this book would hold no moves")
                .with_help("merge more games, or ask for fewer with --min"));
        }
        Ok(Merged { product: book, moves, counts })
    }

    fn gather(&self, scan: Scan, observer: &mut impl Observer) -> Result<Gathered> {
        Gathered::of(&self.games, self.plies.unwrap_or(usize::MAX), scan, observer)
    }
}

impl Merged<Game> {
    /// For the game that was the base. Its own figures give way, since these include them.
    pub fn add_to(&self, base: &mut Game, edits: &mut Vec<Edit>) {
        if is_merged_tree(base) {
            let node = |visit| if let Visit::Move(node, _) = visit { Some(node) } else { None };
            for node in base.walk().filter_map(node).collect::<Vec<_>>() {
                let mut notes = base.notes(node).clone();
                Caption::take(&mut notes, Caption::default());
                if notes != *base.notes(node) {
                    base.apply(Edit::Notes(node, Some(Box::new(notes))), edits);
                }
            }
        }
        base.graft_all(NodeId::ROOT, &self.product, NodeId::ROOT, edits);
    }
}

fn check_size(moves: usize) -> Result<()> {
    if moves <= limits::TREE_MOVES {
        return Ok(());
    }
    Err(Error::limit("this merge is too large", format!("{} moves", limits::TREE_MOVES))
        .with_help("merge fewer plies of each game, or only the moves that several have"))
}

//! Changing and writing each game, on the thread that read it.

use std::borrow::Cow;

use super::tags::{Retagged, text_of};
use super::{Rewrite, WriteGame};
use crate::chess::{Game, Move, NodeId, Notation};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::ops::search::Gatherer;
use crate::ops::search::matcher::Match;
use crate::ops::search::rank::Rank;
use crate::ops::search::unique::Fingerprint;
use crate::query::{EvalContext, Scratch};
use crate::store::{ChunkResults, Notice};
use crate::undecoded;

pub enum RewriteOutcome {
    Game(Rewritten),
    /// Its fault has been reported.
    Lost,
}

pub struct Rewritten {
    pub text: Vec<u8>,
    /// For a page, the moves to its match.
    pub way: Box<[Move]>,
    pub fingerprint: Option<Fingerprint>,
    /// The game as standard PGN, if a copy may yet add to it and the text is not that.
    pub source: Option<Vec<u8>>,
    pub rank: Rank,
    /// The value of the split.
    pub part: String,
}

pub struct Rewriter<'r, W> {
    rewrite: &'r Rewrite,
    write: W,
    /// For the split.
    scratch: Option<Scratch>,
}

impl<'r, W: WriteGame> Rewriter<'r, W> {
    pub fn new(rewrite: &'r Rewrite, write: W, interrupt: &Interrupt) -> Self {
        Self {
            rewrite,
            write,
            scratch: rewrite.split.as_ref().map(|split| split.scratch(interrupt)),
        }
    }

    /// Starts the game at its match, or gives the way there if a page needs that.
    fn approach(&self, found: &Match, game: &mut Cow<Game>) -> Box<[Move]> {
        let Rewrite { is_from_match, is_for_page, .. } = *self.rewrite;
        let node = (is_from_match || is_for_page)
            .then(|| game.node_at(found.point.variation, found.point.ply));
        match node.flatten() {
            None | Some(NodeId::ROOT) => {}
            Some(node) if is_from_match => *game = Cow::Owned(game.starting_at(node)),
            Some(node) => return game.line_to(node).moves().into(),
        }
        Box::default()
    }

    /// It is asked at the match, with the tags as they have been set.
    fn part(&mut self, found: &Match, game: &Game) -> Result<String> {
        let (Some(split), Some(scratch)) = (&self.rewrite.split, &mut self.scratch) else {
            return Ok(String::new());
        };
        scratch.forget_game();
        let meta = &Retagged { meta: found.meta, tags: game.tags() };
        let context = EvalContext { line: found.line, meta, side: found.point.side, scratch };
        let value = split.at(&context.point(found.point.ply));
        scratch.outcome().map(|()| text_of(&value))
    }
}

impl<W: WriteGame> Gatherer for Rewriter<'_, W> {
    type Output = RewriteOutcome;

    fn take(&mut self, found: Match, results: &mut ChunkResults<RewriteOutcome>) {
        let (Some(mut game), Some(excerpt)) = (found.whole_tree(), found.origin.excerpt()) else {
            return;
        };
        let Rewrite { settings, trimming, is_unique, is_standard_pgn, .. } = self.rewrite;
        let (tag_values, compared) = found.columns.split_at(settings.len());
        let way = self.approach(&found, &mut game);
        let fingerprint = is_unique.then(|| Fingerprint::of(&game, compared));
        for (setting, value) in settings.iter().zip(tag_values) {
            setting.apply(&mut game, value);
        }
        let part = match self.part(&found, &game) {
            Ok(part) => part,
            Err(error) => return results.fail(error),
        };
        trimming.apply(&mut game);
        match (self.write)(&game, &way) {
            Ok(text) => results.put(RewriteOutcome::Game(Rewritten {
                text,
                way,
                fingerprint,
                source: (*is_unique && !is_standard_pgn).then(|| standard_pgn(&game)),
                rank: std::mem::take(&mut found.point.rank),
                part,
            })),
            Err(fault) => {
                results.notice(Notice::BrokenGame(vec![excerpt.place(fault)]));
                results.put(RewriteOutcome::Lost);
            }
        }
    }

    fn meet_cut_game(&mut self, results: &mut ChunkResults<RewriteOutcome>) {
        results.put(RewriteOutcome::Lost);
    }
}

pub fn standard_pgn(game: &Game) -> Vec<u8> {
    undecoded::bytes_of(&game.pgn(Notation::SAN)).into()
}

//! Writing games anew: chosen, without duplicates, sorted, changed, and perhaps into several parts.

mod gatherer;
mod held;
mod tags;

pub use held::HeldGames;
pub use tags::TagSetting;

use std::borrow::Cow;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::read::numbered_games;
use super::{Request, Search};
use crate::chess::{Annotation, Game, Move};
use crate::error::{Error, Result};
use crate::limits;
use crate::pgn::{Chunk, Depth, Needs, Reader};
use crate::query::{Environment, Query, Sourced, Value};
use crate::store::{GameNumber, Notice, Observer, Scan};
use gatherer::{RewriteOutcome, Rewriter, Rewritten};
use held::Holder;

/// The steps, in the order in which they are taken.
pub struct RewriteRequest {
    /// Its conditions, its order and its limit.
    pub games: Request,
    /// Whether each game is to start at its match.
    pub is_from_match: bool,
    /// What is compared beside the moves; if nothing is named, the usual rule holds.
    pub unique_by: Option<Vec<Sourced>>,
    pub lists_dropped: bool,
    pub settings: Vec<TagSetting>,
    pub trimming: Trimming,
    pub split: Option<Sourced>,
    /// Whether each output is a page, which holds only so many games.
    pub is_for_page: bool,
    pub is_standard_pgn: bool,
}

/// What is taken out of each game.
#[derive(Clone, Default)]
pub struct Trimming {
    pub plies: Option<usize>,
    pub stripped: Vec<Annotation>,
}

impl Trimming {
    pub fn apply(&self, game: &mut Cow<Game>) {
        if let Some(plies) = self.plies {
            game.to_mut().cut(plies);
        }
        self.stripped.iter().for_each(|&annotation| game.to_mut().strip(annotation));
    }
}

/// What became of the games.
#[derive(Clone, Copy, Default)]
pub struct GameCounts {
    pub written: usize,
    pub duplicates: usize,
    /// Those that were left out for a fault.
    pub lost: usize,
    /// Whether the inputs had text that is passed over, or cut off.
    pub has_unread_text: bool,
}

pub struct Rewrite {
    /// Its columns are the values of the tags, and then those that tell duplicates.
    search: Search,
    is_from_match: bool,
    is_unique: bool,
    lists_dropped: bool,
    is_standard_pgn: bool,
    settings: Vec<TagSetting>,
    trimming: Trimming,
    split: Option<Query<Value>>,
    is_for_page: bool,
}

/// How a game is put into words. A page is given the moves to its match too.
pub trait WriteGame: Fn(&Game, &[Move]) -> Result<Vec<u8>> + Sync {}
impl<W: Fn(&Game, &[Move]) -> Result<Vec<u8>> + Sync> WriteGame for W {}

impl Rewrite {
    pub fn new(request: &RewriteRequest, environment: Environment) -> Result<Self> {
        let mut search = request.games.listing(environment)?;
        search.columns.extend(request.settings.iter().map(|setting| Arc::clone(&setting.value)));
        for compared in request.unique_by.iter().flatten() {
            search.columns.push(Arc::new(Query::any(compared, environment)?));
        }
        let split =
            request.split.as_ref().map(|split| Query::any(split, environment)).transpose()?;
        if let Some(split) = &split {
            search.other_uses = split.uses().clone();
            let is_set = |name: &String| {
                request.settings.iter().any(|set| set.name.eq_ignore_ascii_case(name))
            };
            search.other_uses.tags.retain(|name| !is_set(name));
        }
        Ok(Self {
            search: search.with_trees(),
            is_from_match: request.is_from_match,
            is_unique: request.unique_by.is_some(),
            settings: request.settings.clone(),
            trimming: request.trimming.clone(),
            split,
            lists_dropped: request.lists_dropped,
            is_standard_pgn: request.is_standard_pgn,
            is_for_page: request.is_for_page,
        })
    }

    /// Hands each game's text to `take`: as it is made, or at the end if they are sorted or must be unique. A game whose
    /// main line is broken, or that `write` refuses, is reported and left out.
    pub fn run<O: Observer>(
        &self,
        scan: Scan,
        write: impl WriteGame,
        observer: &mut O,
        mut take: impl FnMut(&mut O, &[u8]) -> Result<()>,
    ) -> Result<GameCounts> {
        if self.search.ranking.is_none() && self.search.per.is_none() && !self.is_unique {
            let take =
                |observer: &mut O, _, game: Rewritten| take(observer, &game.text).map(|()| true);
            return self.each_game(scan, write, observer, take);
        }
        let HeldGames { mut texts, parts, counts } = self.hold(scan, write, observer)?;
        parts.iter().try_for_each(|part| texts.read(part, observer, &mut take))?;
        Ok(counts)
    }

    /// As [`Self::run`], but the games wait to be read. There is a part for each value of the split.
    pub fn hold(
        &self,
        scan: Scan,
        write: impl WriteGame,
        observer: &mut impl Observer,
    ) -> Result<HeldGames> {
        let mut holder = Holder::new(&scan.workers.interrupt);
        let counts = self.each_game(scan, &write, observer, |observer, number, game| {
            let Some(original) = holder.absorb(&game, &write)? else {
                return holder.add(number, game).map(|()| true);
            };
            if self.lists_dropped {
                let [copy, original] = [number, original].map(|game| scan.collection.name_of(game));
                observer.notice(Notice::Remark(format!("{copy} repeats {original}")))?;
            }
            Ok(false)
        })?;
        let held = holder.sorted(&self.search, counts);
        held.parts.iter().try_for_each(|part| self.check_size(part.len()))?;
        Ok(held)
    }

    /// Fails if an output cannot take as many of these games as the limit lets through.
    fn check_size(&self, games: usize) -> Result<()> {
        let games = games.min(self.search.most_matches());
        if self.is_for_page && games > limits::PAGE_GAMES {
            return Err(Error::too_many_for_page());
        }
        Ok(())
    }

    /// `take` gives false for a duplicate.
    fn each_game<O: Observer>(
        &self,
        scan: Scan,
        write: impl WriteGame,
        observer: &mut O,
        mut take: impl FnMut(&mut O, GameNumber, Rewritten) -> Result<bool>,
    ) -> Result<GameCounts> {
        let mut counts = GameCounts::default();
        // Which games are the first after a sort is known only at the end.
        let wanted =
            if self.search.ranking.is_none() { self.search.most_matches() } else { usize::MAX };
        let new_rewriter = || Rewriter::new(self, &write, &scan.workers.interrupt);
        self.search.run(scan, new_rewriter, observer, |observer, number, outcome| {
            if counts.written == wanted {
                return Ok(Break(()));
            }
            match outcome {
                RewriteOutcome::Lost => counts.lost += 1,
                RewriteOutcome::Game(game) => match take(observer, number, game)? {
                    true => counts.written += 1,
                    false => counts.duplicates += 1,
                },
            }
            if self.split.is_none() && self.search.per.is_none() {
                self.check_size(counts.written)?;
            }
            Ok(if counts.written == wanted { Break(()) } else { Continue(()) })
        })?;
        Ok(counts)
    }
}

/// Hands `put` the games with these numbers in a collection of one file, and adds them to `counts`.
pub fn convert_numbered<O: Observer>(
    scan: Scan,
    ranges: &[RangeInclusive<usize>],
    trimming: &Trimming,
    write: impl WriteGame,
    counts: &mut GameCounts,
    observer: &mut O,
    mut put: impl FnMut(&mut O, &[u8]) -> Result<()>,
) -> Result<()> {
    numbered_games(scan, ranges, observer, |observer, number, chunk| {
        let Some(text) = convert_one(scan, number, &chunk, trimming, &write, observer)? else {
            counts.lost += 1;
            return Ok(());
        };
        counts.written += 1;
        put(observer, &text)
    })
}

/// If its main line is broken, or `write` refuses it, that is reported, and there is no text.
fn convert_one(
    scan: Scan,
    number: usize,
    chunk: &Chunk,
    trimming: &Trimming,
    write: impl WriteGame,
    observer: &mut impl Observer,
) -> Result<Option<Vec<u8>>> {
    let numbered = |error: Error| chunk.whole().place(error).about_game(number);
    let mut faults = Vec::new();
    let mut output = None;
    match Reader::new(scan.collection.options(), Needs::of(Depth::Tree)).only_game(chunk) {
        Err(fault) => faults.push(fault),
        Ok(resolved) => {
            for warning in resolved.warnings {
                observer.notice(Notice::Warning(numbered(warning)))?;
            }
            faults = resolved.faults;
            if !resolved.is_cut {
                let mut game = Cow::Owned(resolved.game);
                trimming.apply(&mut game);
                output = write(&game, &[]).map_err(|fault| faults.push(fault)).ok();
            }
        }
    }
    if !faults.is_empty() {
        observer.notice(Notice::BrokenGame(faults.into_iter().map(numbered).collect()))?;
    }
    Ok(output)
}

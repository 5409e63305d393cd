//! Games that wait on the disk until all have been seen, to be sorted or split, or to gain
//! from their duplicates.

use std::collections::HashMap;

use rustc_hash::FxHashMap;

use super::gatherer::{Rewritten, standard_pgn};
use super::{GameCounts, WriteGame};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::io::{Spool, Spooled};
use crate::limits;
use crate::ops::Search;
use crate::ops::search::rank::Rank;
use crate::ops::search::unique::{Fingerprint, absorb};
use crate::pgn::{Chunk, Depth, Needs, ReadOptions, Reader};
use crate::store::{GameNumber, Notice, Observer, Progress};

const GAMES_BETWEEN_REPORTS: usize = 512;

pub struct HeldGames {
    pub texts: Texts,
    /// In the order in which their values were first seen.
    pub parts: Vec<SplitPart>,
    pub counts: GameCounts,
}

pub struct Texts {
    spool: Spool,
    progress: Progress,
    interrupt: Interrupt,
}

/// The games that have one value of the split.
pub struct SplitPart {
    pub value: String,
    games: Vec<HeldGame>,
}

impl SplitPart {
    pub(super) fn len(&self) -> usize {
        self.games.len()
    }
}

struct HeldGame {
    text: Spooled,
    rank: Rank,
}

/// Takes the games as they come.
pub(super) struct Holder {
    texts: Texts,
    parts: Vec<SplitPart>,
    /// Of each value's part.
    places: HashMap<String, usize>,
    originals: FxHashMap<Fingerprint, Original>,
    reader: Reader,
}

/// The first of its kind.
struct Original {
    number: GameNumber,
    part: usize,
    place: usize,
    /// As standard PGN.
    source: Spooled,
}

impl Holder {
    pub fn new(interrupt: &Interrupt) -> Self {
        let interrupt = interrupt.clone();
        let texts = Texts { spool: Spool::default(), progress: Progress::default(), interrupt };
        Self {
            texts,
            parts: Vec::new(),
            places: HashMap::new(),
            originals: FxHashMap::default(),
            reader: Reader::new(&ReadOptions::default(), Needs::of(Depth::Tree)),
        }
    }

    /// If the game repeats one that is held, that gains what it has, and its number is given.
    pub fn absorb(
        &mut self,
        copy: &Rewritten,
        write: impl WriteGame,
    ) -> Result<Option<GameNumber>> {
        let Some(original) = copy.fingerprint.and_then(|print| self.originals.get_mut(&print))
        else {
            return Ok(None);
        };
        let spool = &mut self.texts.spool;
        let (own, other) =
            (spool.read(original.source)?, copy.source.as_ref().unwrap_or(&copy.text));
        if own != *other {
            let mut read =
                |text: &[u8]| self.reader.only_game(&Chunk::of_bytes(text.trim_ascii_end().into()));
            let mut game = read(&own)?.game;
            absorb(&mut game, &read(other)?.game);
            let text = spool.add(&write(&game, &copy.way)?)?;
            self.parts[original.part].games[original.place].text = text;
            original.source =
                if copy.source.is_some() { spool.add(&standard_pgn(&game))? } else { text };
        }
        Ok(Some(original.number))
    }

    pub fn add(&mut self, number: GameNumber, game: Rewritten) -> Result<()> {
        let Rewritten { text, fingerprint, source, rank, part, .. } = game;
        *self.texts.progress.total_bytes.get_or_insert(0) += text.len() as u64;
        let place = *self.places.entry(part).or_insert_with_key(|value| {
            self.parts.push(SplitPart { value: value.clone(), games: Vec::new() });
            self.parts.len() - 1
        });
        if place == limits::SPLIT_FILES {
            return Err(Error::limit("this split makes too many files", limits::SPLIT_FILES));
        }
        let (spool, games) = (&mut self.texts.spool, &mut self.parts[place].games);
        let text = spool.add(&text)?;
        if let Some(fingerprint) = fingerprint {
            let source = source.map_or(Ok(text), |source| spool.add(&source))?;
            self.originals
                .insert(fingerprint, Original { number, part: place, place: games.len(), source });
        }
        games.push(HeldGame { text, rank });
        Ok(())
    }

    /// Games that rank alike stay in file order.
    pub fn sorted(mut self, search: &Search, mut counts: GameCounts) -> HeldGames {
        for SplitPart { games, .. } in &mut self.parts {
            search.keep_first(games, |game| &game.rank);
        }
        counts.written = self.parts.iter().map(SplitPart::len).sum();
        HeldGames { texts: self.texts, parts: self.parts, counts }
    }
}

impl Texts {
    pub fn read<O: Observer>(
        &mut self,
        part: &SplitPart,
        observer: &mut O,
        mut take: impl FnMut(&mut O, &[u8]) -> Result<()>,
    ) -> Result<()> {
        for game in &part.games {
            self.interrupt.check()?;
            let text = self.spool.read(game.text)?;
            take(observer, &text)?;
            self.progress.games += 1;
            self.progress.bytes += text.len() as u64;
            if self.progress.games.is_multiple_of(GAMES_BETWEEN_REPORTS) {
                observer.notice(Notice::Progress(self.progress))?;
            }
        }
        Ok(())
    }
}

//! A block: some tens of thousands of games in a row, with all that is needed to search them. Nothing is
//! shared between blocks, so memory does not grow with the file, and a file that grows gets new ones.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::directory::BlockEntry;
use super::entry::{GameEntries, GameEntry, StoredResult};
use super::flaws::Flaw;
use super::layout::{
    ByteRange, Column, ColumnBuilder, GameSet, Numbers, PageWriter, Pages, Records, Storage,
    serialized,
};
use super::tables::counts::Counts;
use super::tables::openings::{Openings, Tree};
use super::tables::tags::TagColumns;
use super::tables::{Materials, Placements};
use crate::chess::{ClockEval, Event, GameResult, Position};
use crate::pgn::{Location, StoredGames};

/// Where each part of a block is. A part is read when it is first needed.
#[derive(Default, Serialize, Deserialize)]
pub struct Contents {
    offsets: Numbers,
    lengths: Numbers,
    lines: Numbers,
    endings: Numbers,
    starts: Column,
    /// By the games' places in the tree of openings.
    moves: Records,
    clock_eval: Records,
    /// The games that have each [`Mark`].
    marks: Records,
    flaws: ByteRange,
    pub tags: TagColumns,
    pub placements: Placements,
    pub materials: Materials,
    pub openings: Openings,
    pub counts: Counts,
}

/// Something that few games have.
#[derive(Clone, Copy)]
pub enum Mark {
    Unreadable,
    /// The counts of common positions leave it out.
    Uncounted,
    Variations,
    Event(Event),
}

impl Mark {
    fn all() -> impl Iterator<Item = Self> {
        [Self::Unreadable, Self::Uncounted, Self::Variations]
            .into_iter()
            .chain(Event::ALL.map(Self::Event))
    }

    /// Its place among [`Self::all`].
    fn number(self) -> usize {
        match self {
            Self::Unreadable => 0,
            Self::Uncounted => 1,
            Self::Variations => 2,
            Self::Event(event) => 3 + event as usize,
        }
    }

    fn is_on(self, entry: &GameEntry) -> bool {
        match self {
            Self::Unreadable => !entry.is_readable,
            Self::Uncounted => !entry.is_counted,
            Self::Variations => entry.ending.has_variations,
            Self::Event(event) => entry.events[event as usize],
        }
    }
}

/// A block's bytes, and what the directory says of it once it is given a place.
pub struct EncodedBlock {
    pub bytes: Vec<u8>,
    pub entry: BlockEntry,
}

impl EncodedBlock {
    pub fn of(entries: &GameEntries) -> Self {
        let mut out = PageWriter::default();
        let contents = Contents::write(entries, &mut out);
        let contents = out.write(&serialized(&contents));
        let (bytes, extent) = out.finish();
        let GameEntries { start, text_bytes, ref games, .. } = *entries;
        Self {
            bytes,
            entry: BlockEntry { extent, contents, games: games.len(), start, text_bytes },
        }
    }
}

impl Contents {
    fn write(GameEntries { games, flaws, .. }: &GameEntries, out: &mut PageWriter) -> Self {
        let tree = Tree::of(games);
        let mut starts = ColumnBuilder::new(games.len());
        for (game, entry) in games.iter().enumerate() {
            if let Some(start) = &entry.start {
                starts.set(game, serialized(&start.to_words()));
            }
        }
        let marked = |mark: Mark| {
            let members: Vec<_> =
                (0..games.len()).filter(|&game| mark.is_on(&games[game])).collect();
            GameSet::encode(&members, games.len())
        };
        let mut numbers =
            |number: fn(&GameEntry) -> usize| Numbers::write(games.iter().map(number), out);
        Self {
            offsets: numbers(|entry| entry.location.offset as usize),
            lengths: numbers(|entry| entry.location.length),
            lines: numbers(|entry| entry.location.line),
            endings: numbers(|entry| entry.ending.number()),
            starts: starts.write(out),
            moves: Records::write(tree.order.iter().map(|&game| &games[game].moves), out),
            clock_eval: Records::write(games.iter().map(|entry| &entry.clock_eval), out),
            marks: Records::write(Mark::all().map(marked), out),
            flaws: out.write(&serialized(flaws)),
            tags: TagColumns::write(games, out),
            placements: Placements::write(games, out),
            materials: Materials::write(games, out),
            counts: Counts::write(&tree.lines, games, out),
            openings: tree.write(out),
        }
    }
}

/// A block that is being read.
pub struct Block {
    pub games: usize,
    pub pages: Pages,
    pub contents: Contents,
}

impl Block {
    pub fn open(storage: &Storage, entry: &BlockEntry) -> Self {
        let pages = Pages::new(storage, entry.extent);
        let contents = pages.decode(&pages.read(entry.contents));
        Self { games: entry.games, pages, contents }
    }

    pub fn marked(&self, mark: Mark) -> GameSet {
        let mut games = GameSet::none_of(self.games);
        games.add_encoded(self.contents.marks.get(&self.pages, mark.number()));
        games
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        let flaws: Vec<Flaw> = self.pages.decode(&self.pages.read(self.contents.flaws));
        if !flaws.iter().all(|flaw| flaw.is_plausible(self.games)) {
            self.pages.note_damage();
            return Vec::new();
        }
        flaws
    }

    #[inline]
    pub fn ending(&self, game: usize) -> StoredResult {
        StoredResult::of_number(self.contents.endings.get(&self.pages, game))
    }

    /// Unless it is the usual one.
    #[inline]
    pub fn start(&self, game: usize) -> Option<Position> {
        let words = self.contents.starts.get(&self.pages, game)?;
        let start = Position::of_words(self.pages.decode(words));
        if start.is_none() {
            self.pages.note_damage();
        }
        start
    }

    /// Where each one's moves are.
    pub fn spans_of_moves(&self, games: &GameSet) -> Vec<ByteRange> {
        let Contents { moves, openings, .. } = &self.contents;
        let place = |game| openings.places.get(&self.pages, game);
        moves.spans(&self.pages, &games.ones().map(place).collect::<Vec<_>>())
    }

    pub fn clock_eval(&self, game: usize) -> Vec<ClockEval> {
        match self.contents.clock_eval.get(&self.pages, game) {
            [] => Vec::new(),
            bytes => self.pages.decode(bytes),
        }
    }
}

impl StoredGames for Block {
    fn location(&self, game: usize) -> Location {
        let Contents { offsets, lengths, lines, .. } = &self.contents;
        let [offset, length, line] =
            [offsets, lengths, lines].map(|list| list.get(&self.pages, game));
        let location = Location { offset: offset as u64, length, line };
        if !location.is_plausible() {
            self.pages.note_damage();
            return Location { offset: 0, length: 0, line: 1 };
        }
        location
    }

    fn tag(&self, game: usize, name: &str) -> Option<Cow<'_, str>> {
        self.contents.tags.get(&self.pages, game, name)
    }

    fn header_text(&self, game: usize, names: Option<&[&str]>) -> Vec<u8> {
        self.contents.tags.header_text(&self.pages, game, names)
    }

    fn outcome(&self, game: usize) -> GameResult {
        self.ending(game).outcome
    }
}

//! The jobs of a scan over an index: for each run of games, those that must be looked at, and how.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::Index;
use super::block::{Block, Mark};
use super::candidates::{Candidates, Parts};
use super::flaws::{Flaw, FlawKind};
use super::layout::{ByteRange, GameSet, Scattered, Storage};
use super::tables::counts::Continuation;
use crate::error::Result;
use crate::io::{self, Input, InputFile};
use crate::pgn::{Chunk, Depth, StoredGames};
use crate::pipeline::Pace;
use crate::store::{Choice, GameFile, Notice, Reach, Scan, Wanted};

/// A batch has about as many games as so much text would, which bounds the results that wait.
const BATCH_TEXT_BYTES: usize = 192 << 10;
const MOST_BATCH_GAMES: usize = 512;

pub struct Batch<'s> {
    index: &'s Index,
    pub(super) block: Arc<BlockInUse>,
    /// Those of its block that it accounts for.
    pub games: Range<usize>,
    /// Each with the number of the block's games before it.
    pub items: Vec<(usize, Item)>,
    /// How many of the file's games there are up to its end.
    pub games_so_far: usize,
    is_first: bool,
}

pub(super) struct BlockInUse {
    pub block: Block,
    /// Of the games that are played from the index.
    pub moves: Scattered,
    searched: GameSet,
    has_variations: bool,
    continuations: Vec<Continuation>,
}

pub enum Item {
    /// A game that is played from the index, with where its moves are.
    Stored(ByteRange),
    /// A game that is read from its text.
    Text(Box<Chunk>),
    Notice(Box<Notice>),
}

/// What a worker would have learnt of a block from seeing every game in it.
pub struct Overview<'o>(&'o BlockInUse);

impl Overview<'_> {
    /// Of the games that pass the tests of tags, as far as the index can tell.
    pub fn has_variations(&self) -> bool {
        self.0.has_variations
    }

    /// Of the games that are left out because the index has counted them.
    pub fn continuations(&self) -> &[Continuation] {
        &self.0.continuations
    }

    pub fn tag_names(&self) -> Vec<Cow<'_, str>> {
        let Block { pages, contents, .. } = &self.0.block;
        contents.tags.names(pages, &self.0.searched)
    }

    pub fn tag_values(&self, name: &str) -> Vec<Cow<'_, str>> {
        let Block { pages, contents, .. } = &self.0.block;
        contents.tags.values(pages, name, &self.0.searched)
    }
}

impl Batch<'_> {
    /// With the first batch of each block.
    pub fn overview(&self) -> Option<Overview<'_>> {
        self.is_first.then(|| Overview(&self.block))
    }

    /// Nothing that has come of the batch may be used if this fails.
    pub fn check(&self) -> Result<()> {
        self.index.check(&self.block.block.pages)
    }
}

/// An item whose text has not been fetched yet.
enum Planned {
    Stored(ByteRange),
    FromFile,
    Flaw(Box<Flaw>),
}

/// What is left to do of one block.
struct Plan {
    block: Arc<BlockInUse>,
    items: VecDeque<(usize, Planned)>,
    items_a_batch: usize,
    games_done: Option<usize>,
}

pub struct Batches<'s> {
    scan: Scan<'s>,
    file_number: usize,
    file: &'s GameFile,
    index: &'s Index,
    storage: Storage,
    wanted: &'s Wanted<'s>,
    candidates: Option<Candidates<'s>>,
    blocks_done: usize,
    games_before_block: usize,
    plan: Option<Plan>,
    input: Option<Input>,
}

impl<'s> Batches<'s> {
    /// `None` if the file has no index, or had better be read through.
    pub fn new(scan: Scan<'s>, file_number: usize, wanted: &'s Wanted<'s>) -> Option<Self> {
        let file = &scan.collection.files()[file_number];
        if !wanted.gains_from_index() {
            return None;
        }
        let index = file.index()?;
        Some(Self {
            scan,
            file_number,
            file,
            index,
            storage: index.storage()?,
            wanted,
            candidates: wanted
                .filter()
                .map(|filter| Candidates::new(filter, &scan.workers.interrupt)),
            blocks_done: 0,
            games_before_block: 0,
            plan: None,
            input: None,
        })
    }

    /// The games of a block that are searched at all, whatever they hold.
    fn searched(&self, block: &Block) -> GameSet {
        let before = self.games_before_block;
        let mut games = GameSet::none_of(block.games);
        match (&self.wanted.choice, self.wanted.filter().and_then(|filter| filter.within)) {
            (_, Some(selection)) => {
                let numbers =
                    selection.numbers(self.file_number, before + 1..before + block.games + 1);
                games.extend(numbers.map(|number| number - before - 1));
            }
            (&Choice::From(number), _) => {
                let skipped = number.min(self.index.games()).saturating_sub(before + 1);
                games.insert_range(skipped.min(block.games)..);
            }
            _ => games.insert_range(..),
        }
        games
    }

    fn passing(&mut self, games: &GameSet, block: &Block, parts: Parts) -> GameSet {
        match (&mut self.candidates, &self.wanted.choice) {
            (Some(candidates), Choice::Passing(filter))
                if parts == Parts::All || !filter.is_thorough =>
            {
                candidates.among(games, block, parts)
            }
            (_, Choice::OnlyFaults) if parts == Parts::All => games.emptied(),
            _ => games.clone(),
        }
    }

    fn plan(&mut self, block: Block, text_bytes: usize) -> Plan {
        let searched = self.searched(&block);
        let mut branched = block.marked(Mark::Variations);
        branched.intersect_with(&searched);
        let branched = self.passing(&branched, &block, Parts::Tags);

        let counted = self.wanted.filter().and_then(|filter| filter.counted_at.as_ref());
        let continuations =
            counted.and_then(|at| block.contents.counts.continuations(&block.pages, at));
        let uncounted = continuations.as_ref().map(|_| block.marked(Mark::Uncounted));
        let mut stored = self.passing(uncounted.as_ref().unwrap_or(&searched), &block, Parts::All);
        stored.difference_with(&block.marked(Mark::Unreadable));
        let mut from_file =
            if self.wanted.needs_all_text() { stored.clone() } else { stored.emptied() };
        // The index knows nothing of variations, and they may have faults that it has not met.
        let is_deep = self.wanted.needs.depth > Depth::MainLine;
        if is_deep {
            from_file.union_with(&branched);
        }
        let mut flaws = Vec::new();
        if self.file.is_reported() || is_deep || self.wanted.needs_all_text() {
            flaws = block.flaws();
        }
        for flaw in &flaws {
            if matches!(flaw.kind, FlawKind::Game(_)) && flaw.games_before < block.games {
                stored.remove(flaw.games_before);
                from_file.remove(flaw.games_before);
            }
        }
        stored.difference_with(&from_file);

        let spans = match self.wanted.reach() {
            Reach::Start => vec![ByteRange::default(); stored.count_ones(..)],
            _ => block.spans_of_moves(&stored),
        };
        let moves = block.pages.read_scattered(spans.iter().copied());

        let mut items = Vec::new();
        items.extend(
            flaws.into_iter().map(|flaw| (flaw.games_before, Planned::Flaw(Box::new(flaw)))),
        );
        items.extend(from_file.ones().map(|game| (game, Planned::FromFile)));
        items.extend(stored.ones().zip(spans.into_iter().map(Planned::Stored)));
        // The sort is stable, so what stands before a game stays before it.
        items.sort_by_key(|&(game, _)| game);

        Plan {
            items: items.into(),
            items_a_batch: match self.scan.workers.pace {
                Pace::Quick => {
                    (BATCH_TEXT_BYTES * block.games / text_bytes.max(1)).clamp(1, MOST_BATCH_GAMES)
                }
                Pace::Slow => 1,
            },
            games_done: None,
            block: Arc::new(BlockInUse {
                block,
                moves,
                searched,
                has_variations: !branched.is_clear(),
                continuations: continuations.unwrap_or_default(),
            }),
        }
    }

    fn batch(&mut self, mut plan: Plan) -> Result<Batch<'s>> {
        let block = &plan.block.block;
        self.index.check(&block.pages)?;
        let count = plan.items.len().min(plan.items_a_batch);
        let mut items = Vec::with_capacity(count);
        for (game, planned) in plan.items.drain(..count) {
            items.extend(self.item(planned, block, game)?.map(|item| (game, item)));
        }
        let end = plan.items.front().map_or(block.games, |&(game, _)| game);
        let batch = Batch {
            index: self.index,
            block: Arc::clone(&plan.block),
            games: plan.games_done.unwrap_or(0)..end,
            items,
            games_so_far: self.games_before_block + end,
            is_first: plan.games_done.is_none(),
        };
        if plan.items.is_empty() {
            self.games_before_block += block.games;
        } else {
            self.plan = Some(Plan { games_done: Some(end), ..plan });
        }
        Ok(batch)
    }

    #[inline]
    fn item(&mut self, planned: Planned, block: &Block, game: usize) -> Result<Option<Item>> {
        match planned {
            Planned::Stored(span) => Ok(Some(Item::Stored(span))),
            Planned::FromFile => {
                let location = block.location(game);
                self.index.check(&block.pages)?;
                Ok(Some(Item::Text(Box::new(Chunk::read_at(self.input()?, location)?))))
            }
            Planned::Flaw(flaw) => self.item_of_flaw(*flaw),
        }
    }

    fn item_of_flaw(&mut self, Flaw { member, kind, .. }: Flaw) -> Result<Option<Item>> {
        let file = InputFile::named(&self.file.path, member);
        let notice = match kind {
            FlawKind::Game(text) if let Some(location) = text.place_unless_complete() => {
                return Ok(Some(Item::Text(Box::new(Chunk::read_at(self.input()?, location)?))));
            }
            FlawKind::Game(text) => return Ok(Some(Item::Text(Box::new(text.into_chunk(file))))),
            _ if !self.file.is_reported() => None,
            FlawKind::Text(text) => {
                Some(Notice::PassedOver(text.into_chunk(file).whole().passed_over()))
            }
            FlawKind::Undecodable => Some(Notice::Undecodable(io::undecodable(&file.name))),
            FlawKind::OtherMembers => {
                self.input()?.file.passed_over.clone().map(Notice::PassedOver)
            }
        };
        Ok(notice.map(|notice| Item::Notice(Box::new(notice))))
    }

    fn input(&mut self) -> Result<&mut Input> {
        let Scan { collection, workers } = self.scan;
        let input = match self.input.take() {
            Some(input) => input,
            None => self.file.input(collection.options(), &workers.interrupt)?,
        };
        Ok(self.input.insert(input))
    }
}

impl<'s> Iterator for Batches<'s> {
    type Item = Result<Batch<'s>>;

    fn next(&mut self) -> Option<Self::Item> {
        let plan = match self.plan.take() {
            Some(plan) => plan,
            None => {
                let entry = self.index.blocks.get(self.blocks_done)?;
                self.blocks_done += 1;
                self.plan(Block::open(&self.storage, entry), entry.text_bytes)
            }
        };
        Some(self.batch(plan).inspect_err(|_| self.blocks_done = self.index.blocks.len()))
    }
}

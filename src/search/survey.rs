//! Going through every game of a collection, with one examiner for each thread.

use std::num::NonZeroUsize;
use std::ops::ControlFlow::{self, Continue};

use super::ledger::{Item, Ledger, Tray};
use super::pack::Pack;
use super::{Collection, Event, Notice};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::io::Input;
use crate::pgn::{Chunk, Chunks, Depth, Needs, ReadOptions, Replayed, Replayer, Report, Visitor};
use crate::pipeline::Workers;

/// How to go through games.
#[derive(Clone)]
pub struct Survey {
    pub options: ReadOptions,
    pub threads: NonZeroUsize,
    pub interrupt: Interrupt,
    /// Whether files must be read again even if they are packed, for the games' text.
    pub needs_text: bool,
}

pub trait Examiner {
    type Found: Send;

    /// Whether the moves of a game with these tags are worth reading.
    fn wants(&mut self, _unplayed: &Replayed) -> bool {
        true
    }

    fn examine(&mut self, game: &Replayed, tray: &mut Tray<Self::Found>) -> Result<()>;

    fn end_chunk(&mut self, _tray: &mut Tray<Self::Found>) {}
}

struct Job<'c> {
    file: usize,
    /// How far into the file it reaches.
    bytes: u64,
    work: Work<'c>,
}

enum Work<'c> {
    Text(Chunk),
    Packed(&'c Pack),
    /// Follows a file's last chunk.
    End,
    Failure(Error),
}

struct Desk<'d, E: Examiner> {
    examiner: &'d mut E,
    tray: Tray<E::Found>,
    interrupt: &'d Interrupt,
    /// A packed file was reported on when it was opened.
    is_quiet: bool,
}

impl<E: Examiner> Visitor for Desk<'_, E> {
    fn count_game(&mut self) {
        self.tray.games += 1;
    }

    fn wants(&mut self, unplayed: &Replayed) -> bool {
        self.examiner.wants(unplayed)
    }

    fn visit(&mut self, game: &Replayed) -> Result<()> {
        self.interrupt.check()?;
        self.examiner.examine(game, &mut self.tray)
    }

    fn report(&mut self, report: Report) {
        if !self.is_quiet {
            self.tray.items.push((self.tray.games, Item::Report(report)));
        }
    }
}

impl Survey {
    pub(super) fn run<E: Examiner>(
        &self,
        collection: &Collection,
        depth: Depth,
        clock_eval: bool,
        new_examiner: impl Fn() -> E + Sync,
        mut take: impl FnMut(Event<E::Found>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let needs = Needs { letters: self.options.letters, depth, clock_eval };
        let new_worker = || {
            let (mut examiner, mut replayer) = (new_examiner(), Replayer::new(needs));
            move |job: Job| {
                let (file, bytes, is_end) = (job.file, job.bytes, matches!(job.work, Work::End));
                let is_quiet = collection.files[file].packs.is_some();
                (file, bytes, is_end, self.work(job.work, is_quiet, &mut replayer, &mut examiner))
            }
        };
        let jobs = (0..collection.files.len()).flat_map(|file| self.jobs(collection, file));
        let mut ledger = Ledger::new(collection);
        let workers = Workers { threads: self.threads, interrupt: self.interrupt.clone() };
        workers.run(jobs, new_worker, |(file, bytes, is_end, tray)| {
            if is_end {
                ledger.end_file(file).map(Continue)
            } else {
                ledger.enter(file, bytes, tray, &mut take)
            }
        })
    }

    fn jobs<'c>(
        &self,
        collection: &'c Collection,
        file: usize,
    ) -> Box<dyn Iterator<Item = Job<'c>> + Send + 'c> {
        let job = move |bytes, work| Job { file, bytes, work };
        let size = collection.files[file].size().unwrap_or(0);
        if let Some(packs) = collection.files[file].packs.as_ref().filter(|_| !self.needs_text) {
            let share = move |index: usize| size * (index as u64 + 1) / packs.len() as u64;
            let packed = packs
                .iter()
                .enumerate()
                .map(move |(index, pack)| job(share(index), Work::Packed(pack)));
            return Box::new(packed.chain([job(size, Work::End)]));
        }
        match collection.unchanged(file).and_then(|path| Input::open(path, self.options.encoding)) {
            Err(error) => Box::new(std::iter::once(job(0, Work::Failure(error)))),
            Ok(input) => {
                let as_job = move |chunk: Result<Chunk>| match chunk {
                    Ok(chunk) => job(chunk.file.consumed(), Work::Text(chunk)),
                    Err(error) => job(0, Work::Failure(error)),
                };
                Box::new(Chunks::new(input).map(as_job).chain([job(size, Work::End)]))
            }
        }
    }

    fn work<E: Examiner>(
        &self,
        work: Work,
        is_quiet: bool,
        replayer: &mut Replayer,
        examiner: &mut E,
    ) -> Tray<E::Found> {
        let tray = Tray { games: 0, items: Vec::new() };
        let mut desk = Desk { examiner, tray, interrupt: &self.interrupt, is_quiet };
        let outcome = match work {
            Work::Text(chunk) => replayer.walk(&chunk, &mut desk),
            Work::Packed(pack) => pack.walk(&mut replayer.timeline, &mut desk),
            Work::End => return desk.tray,
            Work::Failure(error) => Err(error),
        };
        match outcome {
            Ok(()) => desk.examiner.end_chunk(&mut desk.tray),
            Err(error) => desk.tray.items.push((desk.tray.games, Item::Failure(error))),
        }
        desk.tray
    }

    /// Replays every game and every variation, for the sake of the notices alone.
    pub fn check(
        &self,
        collection: &Collection,
        mut notify: impl FnMut(Notice) -> Result<()>,
    ) -> Result<()> {
        struct Nobody;
        impl Examiner for Nobody {
            type Found = ();

            fn examine(&mut self, _: &Replayed, _: &mut Tray<()>) -> Result<()> {
                Ok(())
            }
        }
        self.run(
            collection,
            Depth::Variations,
            false,
            || Nobody,
            |event| match event {
                Event::Notice(notice) => notify(notice).map(Continue),
                Event::Found(..) => Ok(Continue(())),
            },
        )
    }
}

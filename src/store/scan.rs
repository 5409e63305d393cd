//! Going through every game of a collection, with one worker on each thread.

use std::ops::ControlFlow::{self, Continue};

use super::index::{Batch, Batches, Item, Replayer};
use super::numbering::Numbering;
use super::{Choice, ChunkResults, Collection, GameNumber, Notice, Observer, Overview, Wanted};
use crate::error::{Error, ErrorKind, Result};
use crate::io;
use crate::pgn::{Chunk, Chunks, Cursor, Excerpt, FileGame, GameView, Reader, Segment};
use crate::pipeline::{Pace, Workers};

/// Games to go through, and the threads to do it.
#[derive(Clone, Copy)]
pub struct Scan<'s> {
    pub collection: &'s Collection,
    pub workers: &'s Workers,
}

/// What is done with each game, on the thread that read it.
pub trait Worker {
    type Output: Send;

    /// `file` is its index in the collection.
    fn begin_chunk(&mut self, _file: usize) {}

    /// Comes before the games of a chunk, if they are read from its text.
    fn begin_text(&mut self, _chunk: &Chunk) {}

    /// Comes for text in such a chunk that is no game.
    fn pass_over(&mut self, _text: Excerpt) {}

    /// Comes before the games of each block of an index, since some of them may be left out.
    fn begin_block(&mut self, _overview: Overview) {}

    /// Whether the moves of a game with these tags are worth reading.
    fn wants(&mut self, _unplayed: &GameView) -> bool {
        true
    }

    /// Comes for every game that an index has not left out, perhaps even one that is broken or was not
    /// wanted. The scan has taken its faults and warnings.
    fn visit(&mut self, game: FileGame, results: &mut ChunkResults<Self::Output>) -> Result<()>;

    fn finish_chunk(&mut self, _results: &mut ChunkResults<Self::Output>) {}
}

/// The jobs, and then their results, in the order of the files.
enum Step<T> {
    /// With how far into its file it reaches.
    Part(T, u64),
    EndOfFile,
}

enum Job<'c> {
    /// With the number of games before it, if that is needed.
    Text(Chunk, Option<usize>),
    Indexed(Batch<'c>),
    /// Games that are counted and no more.
    Skip(usize),
    Notice(Notice),
    Failure(Error),
}

type Jobs<'s> = Box<dyn Iterator<Item = Step<Job<'s>>> + Send + 's>;

impl<'s> Scan<'s> {
    /// Hands each output to `take` in file order, and gives the number of games gone through.
    pub fn run<W: Worker, O: Observer>(
        self,
        wanted: &'s Wanted,
        new_worker: impl Fn() -> W + Sync,
        observer: &mut O,
        mut take: impl FnMut(&mut O, GameNumber, W::Output) -> Result<ControlFlow<()>>,
    ) -> Result<usize> {
        let new_thread = || {
            let mut thread = ScanThread {
                scan: self,
                reader: Reader::new(self.collection.options(), wanted.needs),
                replayer: Replayer::new(wanted),
                worker: new_worker(),
                is_reported: true,
            };
            move |(file, step)| match step {
                Step::Part(job, bytes) => Step::Part(thread.work(file, job), bytes),
                Step::EndOfFile => Step::EndOfFile,
            }
        };
        let steps = (0..self.collection.files().len()).flat_map(|file| {
            let jobs =
                self.indexed_jobs(file, wanted).unwrap_or_else(|| self.text_jobs(file, wanted));
            jobs.chain([Step::EndOfFile]).map(move |step| (file, step))
        });
        let mut numbering = Numbering::new(self.collection);
        self.workers.run(steps, new_thread, |step| match step {
            Step::Part(results, bytes) => numbering.deliver(results, bytes, observer, &mut take),
            Step::EndOfFile => numbering.end_file().map(Continue),
        })?;
        Ok(numbering.games())
    }

    fn indexed_jobs(self, number: usize, wanted: &'s Wanted) -> Option<Jobs<'s>> {
        let file = &self.collection.files()[number];
        let bytes_a_game = file.size()? as f64 / file.index()?.games() as f64;
        let job = move |batch: Result<Batch<'s>>| match batch {
            Ok(batch) => {
                let reach = (bytes_a_game * batch.games_so_far as f64) as u64;
                Step::Part(Job::Indexed(batch), reach)
            }
            Err(error) => Step::Part(Job::Failure(error), 0),
        };
        Some(Box::new(Batches::new(self, number, wanted)?.map(job)))
    }

    fn text_jobs(self, number: usize, wanted: &Wanted) -> Jobs<'s> {
        let file = &self.collection.files()[number];
        let is_slow = self.workers.pace == Pace::Slow;
        let mut games = wanted.needs.number.then_some(file.resumption.games_before);
        let mut job = move |chunk: Result<Chunk>| match chunk {
            Ok(chunk) => {
                // The file is read in larger pieces than a slow scan's chunks.
                let end = if is_slow { chunk.offset + chunk.bytes.len() as u64 } else { u64::MAX };
                let reach = chunk.file.consumed().min(end);
                let games_before = games;
                games = games.map(|games| games + Cursor::new(&chunk).count_games());
                Step::Part(Job::Text(chunk, games_before), reach)
            }
            Err(error) if error.kind() == ErrorKind::Incomplete => {
                Step::Part(Job::Notice(Notice::CutShort(error)), 0)
            }
            Err(error) => Step::Part(Job::Failure(error), 0),
        };
        let options = self.collection.options();
        let notice = file.lack_of_index(options).filter(|notice| {
            let is_check = matches!(wanted.choice, Choice::OnlyFaults);
            wanted.gains_from_index() || is_check && matches!(notice, Notice::DistrustedIndex(_))
        });
        let first =
            notice.into_iter().map(Job::Notice).chain([Job::Skip(file.resumption.games_before)]);
        let first = first.map(|job| Step::Part(job, 0));
        let input = file.input(options, &self.workers.interrupt);
        match input.and_then(|input| Chunks::resumed(input, file.resumption.start)) {
            Ok(chunks) if is_slow => Box::new(first.chain(chunks.game_by_game().map(job))),
            Ok(chunks) => Box::new(first.chain(chunks.map(job))),
            Err(error) => Box::new(std::iter::once(job(Err(error)))),
        }
    }
}

struct ScanThread<'s, W> {
    scan: Scan<'s>,
    reader: Reader,
    replayer: Replayer,
    worker: W,
    /// Whether the faults of the present file are.
    is_reported: bool,
}

impl<W: Worker> ScanThread<'_, W> {
    fn work(&mut self, file: usize, job: Job) -> ChunkResults<W::Output> {
        self.is_reported = self.scan.collection.files()[file].is_reported();
        self.worker.begin_chunk(file);
        let mut results = ChunkResults::after(match &job {
            Job::Text(_, games_before) => *games_before,
            Job::Indexed(batch) => Some(batch.games_so_far - batch.games.len()),
            _ => None,
        });
        let outcome = match job {
            Job::Text(chunk, _) => self.read(&chunk, &mut results),
            Job::Indexed(mut batch) => {
                let outcome = self.replay(&mut batch, &mut results);
                batch.check().inspect_err(|_| results = ChunkResults::after(None)).and(outcome)
            }
            Job::Skip(games) => {
                results.skip_to(games);
                Ok(())
            }
            Job::Notice(notice) => {
                results.notice(notice);
                Ok(())
            }
            Job::Failure(error) => Err(error),
        };
        if let Err(error) = outcome {
            results.fail(error);
        }
        results
    }

    fn read(&mut self, chunk: &Chunk, results: &mut ChunkResults<W::Output>) -> Result<()> {
        self.worker.begin_text(chunk);
        if self.is_reported && chunk.is_undecodable() {
            results.notice(Notice::Undecodable(io::undecodable(&chunk.file.name)));
        }
        if self.is_reported
            && let Some(warning) = chunk.other_members()
        {
            results.notice(Notice::PassedOver(warning.clone()));
        }
        let mut cursor = Cursor::new(chunk);
        while let Some(segment) =
            self.reader.next(&mut cursor, |unplayed| self.worker.wants(unplayed))
        {
            self.scan.workers.interrupt.check()?;
            match segment {
                Segment::Game(game) => visit(&mut self.worker, game, self.is_reported, results)?,
                Segment::Text(text) if self.is_reported => {
                    results.notice(Notice::PassedOver(text.passed_over()));
                    self.worker.pass_over(text);
                }
                Segment::Text(_) | Segment::Remarks => {}
            }
        }
        self.worker.finish_chunk(results);
        Ok(())
    }

    fn replay(&mut self, batch: &mut Batch, results: &mut ChunkResults<W::Output>) -> Result<()> {
        if let Some(overview) = batch.overview() {
            self.worker.begin_block(overview);
        }
        self.replayer.begin_batch(batch);
        for (place, (game, item)) in std::mem::take(&mut batch.items).into_iter().enumerate() {
            self.scan.workers.interrupt.check()?;
            results.skip_to(game - batch.games.start);
            let wants = |unplayed: &GameView| self.worker.wants(unplayed);
            match item {
                Item::Stored(_) => {
                    if let Some(game) = self.replayer.game(batch, place, game, wants) {
                        visit(&mut self.worker, game, false, results)?;
                    }
                }
                Item::Text(chunk) => {
                    let game = self.reader.whole_chunk(&chunk, wants);
                    visit(&mut self.worker, game, self.is_reported, results)?;
                }
                Item::Notice(notice) => results.notice(*notice),
            }
        }
        results.skip_to(batch.games.len());
        self.worker.finish_chunk(results);
        Ok(())
    }
}

#[inline]
fn visit<W: Worker>(
    worker: &mut W,
    mut game: FileGame,
    is_reported: bool,
    results: &mut ChunkResults<W::Output>,
) -> Result<()> {
    results.begin_game();
    // A sister file that cannot be read is not the fault of one game.
    if let Some(failure) = game.faults.iter().find(|fault| fault.kind() == ErrorKind::Io) {
        return Err(failure.clone());
    }
    if is_reported {
        for warning in game.warnings.drain(..) {
            results.notice(Notice::Warning(warning));
        }
        if !game.faults.is_empty() {
            results.notice(Notice::BrokenGame(std::mem::take(&mut game.faults)));
        }
    }
    worker.visit(game, results)
}

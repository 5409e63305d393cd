//! Files of games, and what can be asked of them.

mod filter;
mod listener;
mod matches;
mod query;
mod results;
mod snapshot;

pub use matches::Match;
pub use query::{Grouping, Query, QueryBuilder};
pub use results::Results;

use std::borrow::Borrow;
use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::budget::Budget;
use crate::chess::{Letters, Notation};
use crate::host::with_deep_stack;
use crate::ops::{self, Search};
use crate::pgn::ReadOptions;
use crate::pipeline::Workers;
use crate::store::{Collection, Fetcher, Scan, Selection, update_index};
use crate::words::{alternatives, quoted};
use crate::{Batch, Error, Game, Interrupt, Progress, Table, Value, io};
use filter::{Filter, Rule};
use listener::{Hearing, Listener};
use matches::SearchedFiles;
use results::Give;

/// How many matches or games may wait for the caller.
const LEAD: usize = 256;

/// Files of PGN, FEN or EPD, plain or compressed. Each question goes through them on all cores, with
/// the index of any file that has one, and gives its results in file order.
///
/// ```
/// use tura::{Database, Query};
///
/// let games = Database::open(["docs/examples/classics.pgn"])?;
/// let query = Query::builder().condition("smothered_mate").columns("checkers").build()?;
/// for found in games.find(&query) {
///     let found = found?;
///     assert_eq!((found.game_number(), found.ply()), (9, 11));
///     assert_eq!(found.played().unwrap().san(), "Nd6#");
///     assert_eq!(found.values()[0].to_string(), "[d6]");
///     assert_eq!(found.game()?.tag("White"), Some("Keres, Paul"));
/// }
/// assert_eq!(games.count(&query)?, 1);
/// # Ok::<(), tura::Error>(())
/// ```
///
/// # Errors
///
/// Each question fails if a file cannot be read, if a value cannot be worked out, as after a
/// division by zero, or if it meets a [broken game](Self::with_broken_games).
#[derive(Clone)]
pub struct Database {
    files: Files,
    /// Each keeps some of the games of the one before it.
    filters: Vec<Arc<Filter>>,
    options: ReadOptions,
    budget: Budget,
    listener: Listener,
}

#[derive(Clone)]
enum Files {
    Stored(Vec<PathBuf>),
    InMemory(PathBuf, Arc<[u8]>),
}

/// One question, while it is being answered.
struct Question<'q> {
    collection: Collection,
    workers: &'q Workers,
    /// The games that the filters keep.
    within: Option<Arc<Selection>>,
    hearing: Hearing<'q>,
}

impl Database {
    /// Reads nothing until it is asked something.
    ///
    /// # Errors
    ///
    /// If a file is missing, or is a pipe, which cannot be read twice.
    pub fn open(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Error> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        Collection::streamed(&paths, ReadOptions::default())?.refuse_pipes()?;
        Ok(Self::of(Files::Stored(paths)))
    }

    /// The games of a file that is in memory, and may be compressed. The name is for messages.
    ///
    /// ```
    /// let games = tura::Database::from_bytes("two.pgn", "1. f3 e5 2. g4 Qh4# 0-1\n\n1. e4 *".as_bytes());
    /// assert_eq!(games.count(&tura::Query::new("mate")?)?, 1);
    /// # Ok::<(), tura::Error>(())
    /// ```
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self::of(Files::InMemory(name.into(), bytes.into()))
    }

    /// Writes games to a new file as PGN, whole or not at all. It is compressed if its name ends in
    /// `.zst`, `.gz`, `.bz2` or `.zip`.
    ///
    /// ```
    /// use tura::{Database, Query};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("mates.pgn.zst");
    /// let games = Database::open(["docs/examples/classics.pgn"])?;
    /// let mates = Database::create(path, games.find(&Query::new("mate")?).map(|found| found?.game()))?;
    /// assert_eq!(mates.games().count(), 8);
    /// # Ok::<(), tura::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file is there already or cannot be written, and at the first error among the games.
    pub fn create(
        path: impl AsRef<Path>,
        games: impl IntoIterator<Item = Result<impl Borrow<Game>, Error>>,
    ) -> Result<Self, Error> {
        let text = |game: &Game| game.tree.pgn(Notation::SAN);
        let texts = games.into_iter().map(|game| game.map(|game| text(game.borrow())));
        ops::create_pgn(path.as_ref(), texts)?;
        Self::open([path])
    }

    /// Reads text that has no byte-order mark in this encoding, such as `latin1`, instead of UTF-8.
    ///
    /// # Errors
    ///
    /// If there is no such encoding.
    pub fn with_encoding(mut self, name: &str) -> Result<Self, Error> {
        self.options.encoding = io::unless_utf8(io::encoding_named(name)?);
        Ok(self)
    }

    /// Tries each game in a language's piece letters, such as `de`, before the English ones.
    ///
    /// # Errors
    ///
    /// If there is no such language.
    pub fn with_letters(self, code: &str) -> Result<Self, Error> {
        let letters = Letters::named(code).ok_or_else(|| {
            Error::value(format!("there are no letters {}", quoted(code)))
                .with_help(format!("choose {}", alternatives(Letters::ALL.map(Letters::code))))
        })?;
        let options = ReadOptions::new(self.options.encoding, &[letters]);
        Ok(Self { options, ..self })
    }

    /// Uses so many threads, instead of one for each core.
    #[must_use]
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Self {
        self.budget.threads = Some(threads);
        self
    }

    /// Makes each question fail with [`ErrorKind::TimedOut`](crate::ErrorKind) after this time.
    /// It counts from the call, and runs on while [`Results`] wait to be taken.
    #[must_use]
    pub fn with_time_limit(mut self, time: Duration) -> Self {
        self.budget.time = Some(time);
        self
    }

    /// Once this is raised, the questions that are running fail, and so do later ones.
    #[must_use]
    pub fn with_interrupt(mut self, interrupt: Interrupt) -> Self {
        self.budget.interrupt = interrupt;
        self
    }

    /// Tells `hear` of what stops no work: a tag that was mended, text that is no game, bytes that
    /// do not decode, an index that is out of date.
    #[must_use]
    pub fn with_warnings(mut self, hear: impl Fn(Error) + Send + Sync + 'static) -> Self {
        self.listener.warnings = Some(Arc::new(hear));
        self
    }

    /// Reads a broken game as far as its fault, tells `hear` of that, and goes on. Otherwise the
    /// fault is an error.
    #[must_use]
    pub fn with_broken_games(mut self, hear: impl Fn(Error) + Send + Sync + 'static) -> Self {
        self.listener.faults = Some(Arc::new(hear));
        self
    }

    /// Shows each question's progress there.
    #[must_use]
    pub fn with_progress(mut self, progress: Progress) -> Self {
        self.listener.progress = Some(progress);
        self
    }

    /// Just the games in which the query has a match, each from the sides that match. They are chosen
    /// at the first question, and again after a file has changed.
    ///
    /// ```
    /// use tura::{Database, Query, Value};
    ///
    /// let who = Value::Text("B".into());
    /// let query = Query::builder().condition("player == who").name("who", who).build()?;
    /// let games = Database::open(["docs/examples/club.pgn"])?.filter(&query);
    /// assert_eq!((games.games().count(), games.count(&Query::new("won")?)?), (6, 4));
    /// # Ok::<(), tura::Error>(())
    /// ```
    #[must_use]
    pub fn filter(mut self, query: &Query) -> Self {
        self.filters.push(Filter::new(Rule::Matching, query.search.clone()).into());
        self
    }

    /// Just the richest of each set of duplicates, as `filter unique by` the query's columns has it.
    #[must_use]
    pub fn unique(mut self, compared: &Query) -> Self {
        self.filters.push(Filter::new(Rule::Unique, compared.search.clone()).into());
        self
    }

    /// Writes or renews the index beside each file, and gives the number of games in the files.
    pub fn index(&self) -> Result<usize, Error> {
        let Files::Stored(paths) = &self.files else {
            return Err(Error::value("games that are in memory have no file to index"));
        };
        let workers = &self.budget.workers();
        let index = |path: &PathBuf| {
            let hearing = &mut self.listener.begin("indexing");
            Ok(update_index(path, &self.options, workers, hearing)?.games)
        };
        with_deep_stack(|| paths.iter().map(index).sum())
    }

    /// Every game, with its whole tree.
    pub fn games(&self) -> Results<Game> {
        self.stream(LEAD, |Question { collection, workers, within, mut hearing }, give| {
            let scan = Scan { collection: &collection, workers };
            if within.is_none() {
                return ops::each_game(scan, &mut hearing, |game| give(Game::of_loaded(game)));
            }
            let fetcher = &mut Fetcher::default();
            ops::find(&Search { within, ..Search::default() }, scan, &mut hearing, |_, row| {
                let game = ops::load_at(&collection, row.address(), fetcher, &workers.interrupt)?;
                give(Game::of_loaded(game.loaded))
            })
            .map(drop)
        })
    }

    /// The query's matches, as they are found. If it sorts them, they come at the end.
    pub fn find(&self, query: &Query) -> Results<Match> {
        let (search, interrupt) = (query.search.clone(), self.budget.interrupt.clone());
        self.stream(LEAD, move |Question { collection, workers, within, mut hearing }, give| {
            let files = Arc::new(SearchedFiles { collection, fetcher: Default::default() });
            let scan = Scan { collection: &files.collection, workers };
            ops::find(&Search { within, ..search }, scan, &mut hearing, |_, mut row| {
                row.hit.columns = row.hit.columns.into_iter().map(Value::into_unicode).collect();
                let (files, interrupt) = (Arc::clone(&files), interrupt.clone());
                give(Match { row: Arc::new(row), files, interrupt })
            })
            .map(drop)
        })
    }

    /// The values of the matches that [`find`](Self::find) would give, some tens of thousands of rows
    /// at a time. It is much the quicker way to many rows.
    pub fn batches(&self, query: &Query) -> Results<Batch> {
        let (search, empty) = (query.search.clone(), query.empty_batch().clone());
        self.stream(1, move |Question { collection, workers, within, mut hearing }, give| {
            let (search, scan) =
                (Search { within, ..search }, Scan { collection: &collection, workers });
            ops::table_batches(&search, &empty, scan, &mut hearing, |_, batch| give(batch))
        })
    }

    /// How many matches [`find`](Self::find) would give.
    pub fn count(&self, query: &Query) -> Result<usize, Error> {
        self.wait_for(|Question { collection, workers, within, mut hearing }| {
            let search = Search { within, ..query.search.clone() };
            ops::count(&search, Scan { collection: &collection, workers }, &mut hearing)
        })
    }

    /// A row for each group of matches.
    ///
    /// ```
    /// use tura::{Database, Query};
    ///
    /// let games = Database::open(["docs/examples/club.pgn"])?;
    /// let standings = games.group(&Query::builder().columns("player").stats()?)?;
    /// assert_eq!(standings.column_names()[..3], ["player", "games", "wins"]);
    /// let leader: Vec<String> = standings.rows()[0].iter().map(|cell| cell.to_string()).collect();
    /// assert_eq!(leader[..3], ["B", "6", "4"]);
    /// # Ok::<(), tura::Error>(())
    /// ```
    pub fn group(&self, grouping: &Grouping) -> Result<Table, Error> {
        self.wait_for(|Question { collection, workers, within, mut hearing }| {
            let mut grouping = grouping.0.clone();
            grouping.search.within = within;
            let scan = Scan { collection: &collection, workers };
            grouping.run(Notation::SAN, scan, &mut hearing).map(ops::Table::into_values)
        })
    }

    fn of(files: Files) -> Self {
        let (filters, options, budget, listener) = Default::default();
        Self { files, filters, options, budget, listener }
    }

    /// Of the files and their indexes as they are now.
    fn question<'q>(&'q self, workers: &'q Workers) -> Result<Question<'q>, Error> {
        let options = self.options.clone();
        let collection = match &self.files {
            Files::Stored(paths) => Collection::indexed(paths, options, &workers.interrupt)?,
            Files::InMemory(name, bytes) => Collection::of_bytes(name, Arc::clone(bytes), options),
        };
        let (scan, mut within) = (Scan { collection: &collection, workers }, None);
        for filter in &self.filters {
            within = Some(filter.games(within, scan, &mut self.listener.begin("filtering"))?);
        }
        Ok(Question { collection, workers, within, hearing: self.listener.begin("searching") })
    }

    fn wait_for<T: Send>(
        &self,
        answer: impl FnOnce(Question) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        with_deep_stack(|| answer(self.question(&self.budget.workers())?))
    }

    fn stream<T: Send + 'static>(
        &self,
        lead: usize,
        answer: impl FnOnce(Question, Give<T>) -> Result<(), Error> + Send + 'static,
    ) -> Results<T> {
        let database = self.clone();
        Results::of(lead, self.budget.workers(), move |workers, give| {
            answer(database.question(workers)?, give)
        })
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths = match &self.files {
            Files::Stored(paths) => paths,
            Files::InMemory(name, _) => std::slice::from_ref(name),
        };
        f.debug_struct("Database").field("paths", &paths).finish_non_exhaustive()
    }
}

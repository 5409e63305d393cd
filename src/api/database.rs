//! Files of games, and what can be asked of them.

use std::borrow::Borrow;
use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::budget::Budget;
use super::listener::Listener;
use super::matches::SearchedFiles;
use super::results::Give;
use super::{Game, Grouping, Match, Query, Results, Table};
use crate::chess::{Letters, Notation};
use crate::pgn::ReadOptions;
use crate::pipeline::{Workers, with_deep_stack};
use crate::store::{Collection, Scan, update_index};
use crate::words::{alternatives, quoted};
use crate::{Error, Interrupt, Value, io, ops};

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
    paths: Vec<PathBuf>,
    options: ReadOptions,
    budget: Budget,
    listener: Listener,
}

impl Database {
    /// Reads nothing until it is asked something.
    ///
    /// # Errors
    ///
    /// If a file is missing, or is a pipe, which cannot be read twice.
    pub fn open(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self, Error> {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        let options = ReadOptions::default();
        Collection::streamed(&paths, options.clone())?.refuse_pipes()?;
        Ok(Self { paths, options, budget: Budget::default(), listener: Listener::default() })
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

    /// Writes or renews the index beside each file, and gives the number of games.
    pub fn index(&self) -> Result<usize, Error> {
        self.wait_for(|workers, listener| {
            let index = |path: &PathBuf| update_index(path, &self.options, workers, listener);
            self.paths.iter().map(index).map(|indexed| Ok(indexed?.games)).sum()
        })
    }

    /// Every game, with its whole tree.
    pub fn games(&self) -> Results<Game> {
        self.stream(|collection, workers, listener, give| {
            let scan = Scan { collection: &collection, workers };
            ops::each_game(scan, listener, |game| give(Game::of_loaded(game)))
        })
    }

    /// The query's matches, as they are found. If it sorts them, they come at the end.
    pub fn find(&self, query: &Query) -> Results<Match> {
        let search = query.search.clone();
        let interrupt = self.budget.interrupt.clone();
        self.stream(move |collection, workers, listener, give| {
            let files =
                Arc::new(SearchedFiles { collection, fetcher: Default::default(), interrupt });
            let scan = Scan { collection: &files.collection, workers };
            ops::find(&search, scan, listener, |_, mut row| {
                row.hit.columns = row.hit.columns.into_iter().map(Value::into_unicode).collect();
                give(Match { row: Arc::new(row), files: Arc::clone(&files) })
            })
            .map(drop)
        })
    }

    /// How many matches [`find`](Self::find) would give.
    pub fn count(&self, query: &Query) -> Result<usize, Error> {
        self.wait_for(|workers, listener| {
            let collection = &self.collection(workers)?;
            ops::count(&query.search, Scan { collection, workers }, listener)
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
        self.wait_for(|workers, listener| {
            let collection = &self.collection(workers)?;
            grouping
                .0
                .run(Notation::SAN, Scan { collection, workers }, listener)
                .map(ops::Table::into_values)
        })
    }

    /// As the files and their indexes are now.
    fn collection(&self, workers: &Workers) -> Result<Collection, Error> {
        Collection::indexed(&self.paths, self.options.clone(), &workers.interrupt)
    }

    fn wait_for<T: Send>(
        &self,
        work: impl FnOnce(&Workers, &mut Listener) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        with_deep_stack(|| work(&self.budget.workers(), &mut self.listener.clone()))
    }

    fn stream<T: Send + 'static>(
        &self,
        work: impl FnOnce(Collection, &Workers, &mut Listener, Give<T>) -> Result<(), Error>
        + Send
        + 'static,
    ) -> Results<T> {
        let mut database = self.clone();
        Results::of(self.budget.workers(), move |workers, give| {
            work(database.collection(workers)?, workers, &mut database.listener, give)
        })
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Database").field("paths", &self.paths).finish_non_exhaustive()
    }
}

//! Questions for many games, compiled once.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::snapshot::Snapshot;
use crate::chess::PositionPattern;
use crate::host::with_deep_stack;
use crate::ops::{self, BothSides, Column, Heading, Request, Search, Select, Variations};
use crate::pgn::pattern_given;
use crate::query::{Environment, Sourced};
use crate::syntax::ast::Order;
use crate::{Batch, Error, Position, Session, Value};

/// A compiled search, for [`Database::find`](crate::Database::find). It can be kept, cloned and shared
/// between threads.
///
/// ```
/// use tura::{ErrorKind, Query};
///
/// assert!(Query::new("mate and checkers in knights").is_ok());
/// let error = Query::new("mate and chekers").unwrap_err();
/// assert_eq!((error.kind(), error.location()), (ErrorKind::Name, Some((1, 10))));
/// ```
#[derive(Clone)]
pub struct Query {
    pub(super) search: Search,
    names: Vec<String>,
    empty_batch: Batch,
}

impl Query {
    /// Matches each game at the first position in which the condition holds.
    ///
    /// # Errors
    ///
    /// If the condition does not parse, or has a wrong name or type.
    pub fn new(condition: &str) -> Result<Self, Error> {
        Self::builder().condition(condition).build()
    }

    /// For a query with columns and clauses, or a [`Grouping`].
    pub fn builder() -> QueryBuilder {
        QueryBuilder::default()
    }

    /// The names of a match's [values](crate::Match::values).
    pub fn column_names(&self) -> &[String] {
        &self.names
    }

    /// It has the names and types of the columns of each [batch](crate::Database::batches), and no rows.
    pub fn empty_batch(&self) -> &Batch {
        &self.empty_batch
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("columns", &self.names).finish_non_exhaustive()
    }
}

/// A compiled `tally`, `stats`, `explore` or `crosstable`, for [`Database::group`](crate::Database::group).
#[derive(Clone)]
pub struct Grouping(pub(super) ops::Grouping);

impl fmt::Debug for Grouping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grouping").finish_non_exhaustive()
    }
}

/// The clauses of a search, each written in the language. Its last call compiles them, and fails if
/// one does not parse, or has a wrong name or type.
///
/// ```
/// use tura::{Database, Query, Session};
///
/// let mut session = Session::new();
/// session.run("def pins = count(pinned)")?;
/// let query = Query::builder()
///     .session(&session)
///     .condition("pins >= 2")
///     .columns("@White, pins")
///     .sort_descending_by("pins")
///     .limit(1)
///     .build()?;
/// let games = Database::open(["docs/examples/classics.pgn"])?;
/// let most = games.find(&query).next().unwrap()?;
/// assert_eq!(most.values()[1], tura::Value::Number(Some(3)));
/// # Ok::<(), tura::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct QueryBuilder {
    session: Arc<Snapshot>,
    names: Vec<(String, Value)>,
    clauses: Clauses,
}

#[derive(Clone, Debug, Default)]
struct Clauses {
    conditions: Vec<String>,
    columns: Vec<String>,
    /// With no order, a text is a list of keys that say their own.
    sort: Vec<(String, Option<Order>)>,
    limit: Option<usize>,
    per: Option<String>,
    least_matches: usize,
    select: Select,
    variations: Variations,
    both_sides: BothSides,
}

impl QueryBuilder {
    /// Keeps the positions at which this holds. With none, a game matches at its first position.
    pub fn condition(mut self, condition: &str) -> Self {
        self.clauses.conditions.push(condition.into());
        self
    }

    /// Adds values to ask at each match, as in `@White, ply as length`.
    pub fn columns(mut self, columns: &str) -> Self {
        self.clauses.columns.push(columns.into());
        self
    }

    /// Takes every matching position of a game, not just one.
    pub fn all(mut self) -> Self {
        self.clauses.select = Select::All;
        self
    }

    /// Searches variations too.
    pub fn variations(mut self) -> Self {
        self.clauses.variations = Variations::On;
        self
    }

    /// With a name such as `player`, gives a match for each side that matches, as `table` does.
    pub fn each_side(mut self) -> Self {
        self.clauses.both_sides = BothSides::Twice;
        self
    }

    /// Takes each game's match with the highest key, and gives the highest first. Groups are sorted
    /// by the column of this name, or by an aggregate. Each further key breaks ties.
    pub fn sort_descending_by(mut self, key: &str) -> Self {
        self.clauses.sort.push((key.into(), Some(Order::Descending)));
        self
    }

    /// As [`sort_descending_by`](Self::sort_descending_by), with the lowest.
    pub fn sort_ascending_by(mut self, key: &str) -> Self {
        self.clauses.sort.push((key.into(), Some(Order::Ascending)));
        self
    }

    /// Adds keys as `sort by` takes them, as in `@White ascending, ply`.
    pub fn sort_by(mut self, keys: &str) -> Self {
        self.clauses.sort.push((keys.into(), None));
        self
    }

    /// Stops after so many matches or groups.
    pub fn limit(mut self, rows: usize) -> Self {
        (self.clauses.limit, self.clauses.per) = (Some(rows), None);
        self
    }

    /// Keeps so many matches or groups for each value of the key.
    pub fn limit_per(mut self, rows: usize, key: &str) -> Self {
        (self.clauses.limit, self.clauses.per) = (Some(rows), Some(key.into()));
        self
    }

    /// Leaves out the groups that have fewer matches.
    pub fn min(mut self, matches: usize) -> Self {
        self.clauses.least_matches = matches;
        self
    }

    /// Lets the clauses use a name for a value, which is never read as the language. It hides any
    /// other of that name.
    pub fn name(mut self, name: &str, value: Value) -> Self {
        self.names.push((name.into(), value));
        self
    }

    /// Lets the clauses use a session's names, board, book, tablebase and engine, as they are now. Its
    /// limits hold too, so compile a stranger's query with a [sandboxed](Session::sandboxed) one.
    pub fn session(self, session: &Session) -> Self {
        Self { session: Arc::new(session.snapshot()), ..self }
    }

    /// A search for the matches themselves.
    pub fn build(&self) -> Result<Query, Error> {
        let both_sides = self.clauses.both_sides;
        self.compile(|request, environment| {
            let search = Search { both_sides, ..request.listing(environment)? };
            let empty_batch = Heading::empty_batch(&request.headings(&search));
            Ok(Query { search, names: request.column_names(), empty_batch })
        })
    }

    /// Counts the matches that share the columns' values. A column may be an aggregate such as
    /// `mean(E)`, or arithmetic on those.
    pub fn tally(&self) -> Result<Grouping, Error> {
        self.compile(ops::Grouping::tally).map(Grouping)
    }

    /// The wins, draws, losses and score of the games that share the columns' values.
    pub fn stats(&self) -> Result<Grouping, Error> {
        self.compile(ops::Grouping::stats).map(Grouping)
    }

    /// The standings of one event, with each player's results. The keys to sort by are its tie-breaks.
    pub fn crosstable(&self) -> Result<Grouping, Error> {
        self.compile(ops::Grouping::crosstable).map(Grouping)
    }

    /// The moves that were played in a position, with their results. It takes no columns.
    pub fn explore(&self, position: Position) -> Result<Grouping, Error> {
        self.explore_pattern(PositionPattern::exact(position.0))
    }

    /// As [`explore`](Self::explore), of a position as `at` takes it: a FEN, or moves from the usual start.
    pub fn explore_at(&self, position: &str) -> Result<Grouping, Error> {
        self.explore_pattern(with_deep_stack(|| pattern_given(position))?)
    }

    fn explore_pattern(&self, position: PositionPattern) -> Result<Grouping, Error> {
        if !self.clauses.columns.is_empty() || self.clauses.select == Select::All {
            return Err(Error::value("`explore` takes neither columns nor `all`"));
        }
        self.compile(|request, environment| ops::Grouping::explore(request, position, environment))
            .map(Grouping)
    }

    fn compile<T: Send>(
        &self,
        check: impl FnOnce(&Request, Environment) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let trust = self.session.trust();
        trust.check_program(self.clauses.texts().map(String::len).sum())?;
        with_deep_stack(|| {
            let request = self.clauses.request()?;
            if request.columns.len().max(request.sort.len()) > trust.columns() {
                return Err(Error::limit("this query has too many columns", trust.columns()));
            }
            let interrupt = self.session.interrupt();
            let environment = self.session.environment(&interrupt);
            let mut names = Cow::Borrowed(environment.names);
            for (name, value) in &self.names {
                names.to_mut().add(name, value.type_for_name(name)?, value.clone());
            }
            check(&request, Environment { names: &names, ..environment })
        })
    }
}

impl Clauses {
    fn texts(&self) -> impl Iterator<Item = &String> {
        let keys = self.sort.iter().map(|(key, _)| key).chain(&self.per);
        self.conditions.iter().chain(&self.columns).chain(keys)
    }

    fn request(&self) -> Result<Request, Error> {
        let mut request = Request {
            select: self.select,
            variations: self.variations,
            limit: self.limit,
            least_matches: self.least_matches,
            ..Request::default()
        };
        for text in &self.conditions {
            request.conditions.push(("where", Sourced::parse("condition", text)?));
        }
        for text in &self.columns {
            request.columns.extend(Column::parse_list("columns", text)?);
        }
        for (key, order) in &self.sort {
            match *order {
                Some(order) => request.sort.push((Sourced::parse("sort", key)?, order)),
                None => request.sort.extend(ops::sort_keys("sort", key)?),
            }
        }
        request.per = self.per.as_deref().map(|key| Sourced::parse("per", key)).transpose()?;
        Ok(request)
    }
}

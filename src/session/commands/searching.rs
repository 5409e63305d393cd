//! Searching at the prompt: `open`, `find`, `list`, `game`, `tally`, `explore` and `save matches`.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::limits;
use crate::ops::{self, Find, SaveFormat, Search};
use crate::query::{Query, Value};
use crate::render::{self, MatchFormat, MatchWriter, OnFault, Reporter};
use crate::session::executor::Executor;
use crate::store::{Address, Collection, Scan};
use crate::syntax::ast::{Expr, SaveMode};
use crate::words::counted;

/// Matches that `find` lists to a person.
const SCREENFUL: usize = 20;

/// The opened files, and the latest search of them.
#[derive(Clone)]
pub struct OpenGames {
    collection: Arc<Collection>,
    latest: Option<Arc<LatestSearch>>,
}

struct LatestSearch {
    condition: Arc<Query<bool>>,
    /// The game and the ply of each.
    matches: Vec<(Address, usize)>,
}

impl Executor<'_> {
    pub fn open(&mut self, paths: &[Expr]) -> Result<()> {
        let paths = paths.iter().map(|path| self.path(path, "open")).collect::<Result<Vec<_>>>()?;
        let collection = Collection::streamed(&paths, self.state.settings.read_options())?;
        let workers = self.workers();
        let mut reporter = Reporter::new(self.out, "opening", OnFault::Warn);
        let collection = collection.packed(limits::OPEN_BYTES, &workers, &mut reporter)?;
        let games = reporter.finish()?;
        let note = match collection.files().iter().find(|file| file.is_streamed()) {
            None => format!("{}. Ask with find, list, tally or explore.", counted(games, "game")),
            Some(first) => format!(
                "From {} on, the games do not fit in memory, and each search will read them.",
                first.name()
            ),
        };
        self.state.open_games = Some(OpenGames { collection: Arc::new(collection), latest: None });
        self.note(note)
    }

    fn open_games(&self) -> Result<&OpenGames> {
        let help = "`open \"games.pgn\"` first; for the game on the board, just type the condition";
        let missing = || Error::value("no games are open").with_help(help);
        self.state.open_games.as_ref().ok_or_else(missing)
    }

    fn collection(&self) -> Result<Arc<Collection>> {
        Ok(Arc::clone(&self.open_games()?.collection))
    }

    fn latest_search(&self) -> Result<Arc<LatestSearch>> {
        let missing =
            || Error::value("there has been no search yet").with_help("`find C` makes one");
        self.open_games()?.latest.clone().ok_or_else(missing)
    }

    fn condition(&self, condition: &Expr, context: &str) -> Result<Query<bool>> {
        Query::new(condition, &self.script.source, &self.state.names, context)
    }

    fn where_clause(&self, condition: Option<&Expr>) -> Result<Option<Query<bool>>> {
        condition.map(|condition| self.condition(condition, "where")).transpose()
    }

    fn column(&self, column: &Expr) -> Result<Query<Value>> {
        Query::any(column, &self.script.source, &self.state.names)
    }

    pub fn find(&mut self, condition: &Expr) -> Result<()> {
        self.list_matches(Arc::new(self.condition(condition, "find")?), &[], SCREENFUL)
    }

    pub fn list(&mut self, columns: &[Expr], condition: Option<&Expr>) -> Result<()> {
        let columns =
            columns.iter().map(|column| self.column(column)).collect::<Result<Vec<_>>>()?;
        match self.where_clause(condition)? {
            Some(condition) => self.list_matches(Arc::new(condition), &columns, SCREENFUL),
            None => {
                let condition = Arc::clone(&self.latest_search()?.condition);
                self.list_matches(condition, &columns, usize::MAX)
            }
        }
    }

    /// `room` is how many a person is shown. A script gets them all.
    fn list_matches(
        &mut self,
        condition: Arc<Query<bool>>,
        columns: &[Query<Value>],
        room: usize,
    ) -> Result<()> {
        let collection = self.collection()?;
        let scan = Scan { collection: &collection, workers: &self.workers() };
        let search = Search { columns, ..Search::new(Some(&condition)) };
        let request = Find { search, limit: None, with_text: false };
        let room = if self.out.is_person() { room } else { usize::MAX };
        let mut writer =
            MatchWriter::new(MatchFormat::List, &collection, self.state.settings.notation);
        writer.is_clipped = self.out.is_person();

        let mut reporter = Reporter::new(self.out, "searching", OnFault::Warn);
        let mut matches = Vec::new();
        let games = ops::find(&request, scan, &mut reporter, |reporter, row| {
            matches.push((row.address(), row.hit.ply));
            if matches.len() <= room {
                reporter.line(&writer.listed(&matches.len().to_string(), &row.hit))?;
            }
            Ok(())
        })?;
        reporter.finish()?;

        let summary = format!("{} in {}.", counted(matches.len(), "match"), counted(games, "game"));
        let advice = match matches.len() {
            0 => "",
            count if count > room => " game N puts one on the board; list shows them all.",
            _ => " game N puts one on the board.",
        };
        let latest = Some(Arc::new(LatestSearch { condition, matches }));
        self.state.open_games = Some(OpenGames { collection, latest });
        self.note(summary + advice)
    }

    pub fn game(&mut self, number: &Expr) -> Result<()> {
        let matches = &self.latest_search()?.matches;
        if matches.is_empty() {
            return Err(Error::value("the latest search had no matches"));
        }
        let (address, ply) = matches[self.number_in(1..=matches.len(), number, "game")? - 1];
        let loaded = ops::load_at(&*self.collection()?, address, self.interrupt)?;
        self.install_from_file(loaded)?;
        self.state.transcript.record_text(format!("goto {ply}"));
        self.go_to_ply(ply)
    }

    pub fn tally(&mut self, value: &Expr, condition: Option<&Expr>) -> Result<()> {
        let condition = self.where_clause(condition)?;
        let search = Search { columns: &[self.column(value)?], ..Search::new(condition.as_ref()) };
        let scan = Scan { collection: &*self.collection()?, workers: &self.workers() };
        let notation = self.state.settings.notation;
        let mut reporter = Reporter::new(self.out, "searching", OnFault::Warn);
        let rows = ops::tally(&search, notation, scan, &mut reporter)?;
        render::write_tally(&rows, notation, &mut reporter)?;
        reporter.finish().map(drop)
    }

    pub fn explore(&mut self, condition: Option<&Expr>) -> Result<()> {
        let condition = self.where_clause(condition)?;
        let search = Search::new(condition.as_ref());
        let scan = Scan { collection: &*self.collection()?, workers: &self.workers() };
        let position = *self.state.position();
        let notation = self.state.settings.notation;
        let mut reporter = Reporter::new(self.out, "searching", OnFault::Warn);
        let rows = ops::explore(&search, position, notation, scan, &mut reporter)?;
        reporter.finish()?;
        if rows.is_empty() {
            return self.note("No game reaches this position.".into());
        }
        self.say(render::explore_table(&rows, &position, notation))
    }

    /// Copies the matching games as they stand in their files.
    pub fn save_matches(&mut self, path: &Expr, mode: SaveMode) -> Result<()> {
        let collection = self.collection()?;
        let games: Vec<Address> =
            self.latest_search()?.matches.iter().map(|&(game, _)| game).collect();
        let path = self.path(path, "save")?;
        if SaveFormat::of(&path) != Some(SaveFormat::Pgn) {
            return Err(
                Error::value("matches are saved as PGN").with_help("end the name with .pgn")
            );
        }
        ops::save_copies(&collection, &games, &self.destination(&path, SaveFormat::Pgn, mode))?;
        self.note(format!("Saved {} to {}.", counted(games.len(), "game"), path.display()))
    }
}

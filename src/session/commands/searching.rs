//! Searching at the prompt: `open`, `find`, `list`, `game`, `tally`, `explore` and `save matches`.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::files::Format;
use crate::error::{Error, Result};
use crate::io::{self, Input};
use crate::limits;
use crate::pgn::{self, Games, Kind};
use crate::query::{Query, Value};
use crate::render::Listing;
use crate::search::{Collection, Hit, Search, Spot};
use crate::session::executor::Executor;
use crate::session::tallies;
use crate::session::watch::{Strictness, Watch};
use crate::syntax::ast::{Expr, SaveMode};
use crate::words::counted;

/// Matches that `find` lists to a person.
const SCREENFUL: usize = 20;

/// The opened files, and the latest search of them.
#[derive(Clone)]
pub struct OpenGames {
    collection: Arc<Collection>,
    latest: Option<Arc<Latest>>,
}

struct Latest {
    condition: Arc<Query<bool>>,
    spots: Vec<Spot>,
}

impl Executor<'_> {
    pub fn open(&mut self, paths: &[Expr]) -> Result<()> {
        let paths = paths.iter().map(|path| self.path(path, "open")).collect::<Result<Vec<_>>>()?;
        let mut watch = Watch::new(self.out, "opening", Strictness::Lenient);
        let collection =
            Collection::open(&paths, limits::OPEN_BYTES, &self.session.survey(), |notice| {
                watch.notice(notice)
            })?;
        let games = watch.finish()?;
        let note = match collection.streamed().next() {
            None => format!("{}. Ask with find, list, tally or explore.", counted(games, "game")),
            Some(first) => format!(
                "From {} on, the games do not fit in memory, and each search will read them.",
                first.display()
            ),
        };
        self.session.open_games =
            Some(OpenGames { collection: Arc::new(collection), latest: None });
        self.note(note)
    }

    fn open_games(&self) -> Result<OpenGames> {
        let help = "`open \"games.pgn\"` first; for the game on the board, just type the condition";
        self.session
            .open_games
            .clone()
            .ok_or_else(|| Error::value("no games are open").with_help(help))
    }

    fn latest(&self) -> Result<Arc<Latest>> {
        self.open_games()?.latest.ok_or_else(|| {
            Error::value("there has been no search yet").with_help("`find C` makes one")
        })
    }

    fn condition(&self, condition: &Expr, context: &str) -> Result<Query<bool>> {
        Query::new(condition, &self.script.source, &self.session.names, context)
    }

    fn column(&self, column: &Expr) -> Result<Query<Value>> {
        Query::any(column, &self.script.source, &self.session.names)
    }

    pub fn find(&mut self, condition: &Expr) -> Result<()> {
        self.list_matches(Arc::new(self.condition(condition, "find")?), &[], SCREENFUL)
    }

    pub fn list(&mut self, columns: &[Expr], condition: Option<&Expr>) -> Result<()> {
        let columns =
            columns.iter().map(|column| self.column(column)).collect::<Result<Vec<_>>>()?;
        match condition {
            Some(condition) => self.list_matches(
                Arc::new(self.condition(condition, "where")?),
                &columns,
                SCREENFUL,
            ),
            None => self.list_matches(Arc::clone(&self.latest()?.condition), &columns, usize::MAX),
        }
    }

    /// `room` is how many a person is shown. A script gets them all.
    fn list_matches(
        &mut self,
        condition: Arc<Query<bool>>,
        columns: &[Query<Value>],
        room: usize,
    ) -> Result<()> {
        let OpenGames { collection, .. } = self.open_games()?;
        let room = if self.out.is_person() { room } else { usize::MAX };
        let notation = self.session.settings.notation;
        let listing = Listing {
            files: Vec::new(),
            columns: Vec::new(),
            notation,
            is_clipped: self.out.is_person(),
        };
        let (mut watch, mut spots) =
            (Watch::new(self.out, "searching", Strictness::Lenient), Vec::new());
        Search { columns, ..Search::new(Some(&condition)) }.run(
            &collection,
            &self.session.survey(),
            Hit::of,
            |event| {
                watch.event(event, |watch, spot, hit| {
                    spots.push(spot);
                    if spots.len() <= room {
                        watch.line(&listing.row(&spots.len().to_string(), &hit))?;
                    }
                    Ok(Continue(()))
                })
            },
        )?;
        let summary =
            format!("{} in {}.", counted(spots.len(), "match"), counted(watch.finish()?, "game"));
        let advice = match spots.len() {
            0 => "",
            count if count > room => " game N puts one on the board; list shows them all.",
            _ => " game N puts one on the board.",
        };
        self.session.open_games =
            Some(OpenGames { collection, latest: Some(Arc::new(Latest { condition, spots })) });
        self.note(summary + advice)
    }

    pub fn game(&mut self, number: &Expr) -> Result<()> {
        let (collection, spots) = (self.open_games()?.collection, &self.latest()?.spots);
        if spots.is_empty() {
            return Err(Error::value("the latest search had no matches"));
        }
        let Spot { file, game, ply } = spots[self.number_in(1..=spots.len(), number, "game")? - 1];
        let letters = self.session.settings.read_options.letters;
        let loaded =
            self.read_game(collection.unchanged(file)?, game, |entry| entry.salvage(letters))?;
        self.install_game(loaded)?;
        self.go_to_ply(ply)
    }

    pub fn tally(&mut self, value: &Expr, condition: Option<&Expr>) -> Result<()> {
        let condition =
            condition.map(|condition| self.condition(condition, "where")).transpose()?;
        let search = Search { columns: &[self.column(value)?], ..Search::new(condition.as_ref()) };
        let collection = self.open_games()?.collection;
        tallies::tally(self.session, &search, &collection, Strictness::Lenient, self.out)
    }

    pub fn explore(&mut self, condition: Option<&Expr>) -> Result<()> {
        let condition =
            condition.map(|condition| self.condition(condition, "where")).transpose()?;
        let collection = self.open_games()?.collection;
        tallies::explore(self.session, condition.as_ref(), &collection, self.out)
    }

    /// Copies the matching games as they stand in their files.
    pub fn save_matches(&mut self, path: &Expr, mode: SaveMode) -> Result<()> {
        let (collection, spots) = (self.open_games()?.collection, &self.latest()?.spots);
        let path = self.path(path, "save")?;
        if Format::of(&path) != Some(Format::Pgn) {
            return Err(
                Error::value("matches are saved as PGN").with_help("end the name with .pgn")
            );
        }
        if collection.paths().any(|input| same_file::is_same_file(input, &path).unwrap_or(false)) {
            return Err(Error::value(format!(
                "{} is one of the open files, so it cannot be the output",
                path.display()
            )));
        }
        let existing = self.overwrite_policy(&path, Format::Pgn, mode)?;
        let session = &*self.session;
        io::save(&path, existing, |file| {
            for spots in spots.chunk_by(|a, b| a.file == b.file) {
                let mut games = Games::new(Input::open(
                    collection.unchanged(spots[0].file)?,
                    session.settings.read_options.encoding,
                )?);
                let (mut wanted, mut number) = (spots.iter().peekable(), 0);
                while wanted.peek().is_some()
                    && let Some(entry) = games.advance()?
                {
                    session.interrupt.check()?;
                    number += usize::from(entry.kind == Kind::Game);
                    if wanted.next_if(|spot| spot.game == number).is_some() {
                        let copy = pgn::copy_of(entry.bytes, session.settings.read_options);
                        file.write_all(&copy)
                            .map_err(|cause| Error::file("write", &path, &cause))?;
                    }
                }
            }
            Ok(())
        })?;
        self.note(format!("Saved {} to {}.", counted(spots.len(), "game"), path.display()))
    }
}

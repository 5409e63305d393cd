//! `save matches` and `save sheet`.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::files::unknown_ending;
use crate::chess::{Color, Game, NodeId};
use crate::error::{Error, Result};
use crate::limits;
use crate::ops::{self, SaveFormat};
use crate::query::{Query, Value};
use crate::render::{MatchPage, PageKind};
use crate::session::editor::GameEditor;
use crate::session::executor::Executor;
use crate::store::Address;
use crate::syntax::ast::{SaveMode, SaveTarget};
use crate::words::counted;

impl Executor<'_> {
    pub fn save_matches(&mut self, file: &SaveTarget) -> Result<()> {
        self.open_games()?;
        let path = self.path(&file.path, "save")?;
        file.refuse_solution()?;
        match SaveFormat::of(&path) {
            Some(SaveFormat::Html) => self.save_page(PageKind::Games, &path, file),
            Some(SaveFormat::Pgn) => {
                file.refuse_title()?;
                self.save_copies(&path, file.mode)
            }
            _ => Err(Error::value("matches are saved as PGN, or as a page")
                .with_help("end the name with .pgn or .html, or make a `table` and `save table`")),
        }
    }

    pub fn save_sheet(&mut self, file: &SaveTarget) -> Result<()> {
        let path = self.path(&file.path, "save")?;
        if SaveFormat::of(&path) != Some(SaveFormat::Html) {
            return Err(unknown_ending(&path, ".html; a browser prints that").at(file.path.span));
        }
        self.save_page(PageKind::Sheet, &path, file)
    }

    /// Copies the matching games as they stand in their files, each once.
    fn save_copies(&mut self, path: &Path, mode: SaveMode) -> Result<()> {
        let collection = Arc::clone(&self.open_games()?.collection);
        let mut seen = HashSet::new();
        let mut games: Vec<Address> =
            self.latest_search()?.matches.iter().map(|found| found.address).collect();
        games.retain(|game| seen.insert(game.number));
        ops::save_copies(&collection, &games, &self.destination(path, SaveFormat::Pgn, mode))?;
        self.note(format!("Saved {} to {}.", counted(games.len(), "game"), path.display()))
    }

    fn save_page(&mut self, kind: PageKind, path: &Path, file: &SaveTarget) -> Result<()> {
        let title = self.optional::<String>(file.title.as_ref(), "title")?;
        let check = |solution| Query::any(&self.sourced(solution), self.environment());
        let solution = file.solution.as_ref().map(check).transpose()?;
        let latest = self.latest_matches()?;
        let count = latest.matches.len();
        if count > limits::PAGE_GAMES {
            return Err(Error::too_many_for_page());
        }
        let collection = Arc::clone(&self.open_games()?.collection);
        let meter = self.out.meter("saving");
        let addresses = latest.matches.iter().map(|found| found.address).collect();
        let games = ops::load_all(&collection, addresses, self.interrupt)?;
        let mut page = MatchPage::new(kind, self.state.settings.game_page());
        for (done, place) in (0..).zip(&latest.matches) {
            self.interrupt.check()?;
            meter.set_position(done, count as u64);
            let game = &games[&place.address.number];
            let node = ops::matching_node(game, place.variation, place.ply)?;
            let side = place.sides.iter().next().unwrap_or(Color::White);
            let solution = solution.as_ref().map(|query| self.ask_in(game, node, side, query));
            page.add(game, node, solution.transpose()?.as_ref())?;
        }
        drop(meter);
        let to = &self.destination(path, SaveFormat::Html, file.mode);
        ops::save_text(&page.html(title.as_deref()), to)?;
        page.warning().map_or(Ok(()), |warning| self.warn(warning))?;
        self.note(format!("Saved {} to {}.", counted(count, "match"), path.display()))
    }

    /// In another game than the session's.
    fn ask_in(
        &self,
        game: &Game,
        node: NodeId,
        side: Color,
        query: &Query<Value>,
    ) -> Result<Value> {
        let mut editor = GameEditor::default();
        editor.replace(game.clone());
        editor.go_to(node);
        editor.ask(query, side, self.interrupt).map(|(value, _)| value)
    }
}

impl SaveTarget {
    pub(super) fn refuse_solution(&self) -> Result<()> {
        let Some(solution) = &self.solution else { return Ok(()) };
        Err(Error::value("only `save sheet` takes a solution").at(solution.span))
    }

    pub(super) fn refuse_title(&self) -> Result<()> {
        let Some(title) = &self.title else { return Ok(()) };
        Err(Error::value("only a page has a title").at(title.span))
    }
}

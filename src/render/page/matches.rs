//! A search's matches as a page of games, or as a sheet of puzzles.

use super::GamePage;
use super::sheet::{Puzzle, sheet};
use crate::chess::{Game, NodeId};
use crate::error::{Error, Result};
use crate::io::Format;
use crate::limits;
use crate::query::Value;
use crate::words::counted;

/// Nothing is written until all the matches have come, so that too many leave no half of a page.
pub struct MatchPage {
    is_sheet: bool,
    setting: GamePage,
    games: Vec<String>,
    puzzles: Vec<Puzzle>,
}

impl MatchPage {
    pub fn new(format: Format, setting: GamePage) -> Self {
        Self { is_sheet: format == Format::Sheet, setting, games: Vec::new(), puzzles: Vec::new() }
    }

    /// Only a sheet has a use for a solution.
    pub fn add(&mut self, game: &Game, node: NodeId, solution: Option<&Value>) -> Result<()> {
        if self.games.len() + self.puzzles.len() == limits::PAGE_GAMES {
            return Err(Error::too_many_for_page());
        }
        match self.is_sheet {
            false => self.games.push(self.setting.game(game, node)),
            true => {
                self.puzzles.push(Puzzle::of(game, node, solution, self.setting.notation));
            }
        }
        Ok(())
    }

    pub fn warning(&self) -> Option<Error> {
        if self.games.is_empty() && self.puzzles.is_empty() {
            return Some(Error::value("there are no matches, so the page is empty"));
        }
        let unsolved = self.puzzles.iter().filter(|puzzle| puzzle.solution.is_none()).count();
        (unsolved > 0).then(|| {
            Error::value(format!("there is no solution for {}", counted(unsolved, "puzzle")))
                .with_help(
                    "find the position before the move, as `next(mate)` does, or give a solution",
                )
        })
    }

    pub fn html(&self, title: Option<&str>) -> String {
        match self.is_sheet {
            false => {
                let opening = GamePage::opening(title.unwrap_or(GamePage::USUAL_TITLE));
                opening + &self.games.concat() + &GamePage::closing()
            }
            true => sheet(title.unwrap_or("Puzzles"), &self.puzzles),
        }
    }
}

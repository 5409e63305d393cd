//! A search's matches as a page: of games, or of puzzles to print or to solve.

use super::GamePage;
use super::sheet::{SheetEntry, sheet};
use super::trainer::Trainer;
use crate::chess::{Color, Game, NodeId};
use crate::error::{Error, Result};
use crate::io::Format;
use crate::limits;
use crate::ops::Puzzle;
use crate::query::Value;
use crate::words::counted;

/// What the user has said of a page.
pub struct PageWords {
    pub title: Option<String>,
    /// What each puzzle asks, in place of its own words.
    pub task: Option<String>,
    /// Then a trainer takes each match for a repertoire, and asks for this side's moves in all its lines.
    pub side: Option<Color>,
}

impl PageWords {
    pub(super) fn task_of(&self, puzzle: &Puzzle) -> String {
        self.task.clone().unwrap_or_else(|| puzzle.task())
    }
}

/// Nothing is written until all the matches have come, so that too many leave no half of a page.
pub struct MatchPage {
    setting: GamePage,
    words: PageWords,
    contents: Contents,
    matches: usize,
    unsolved: usize,
}

enum Contents {
    Games(String),
    Sheet(Vec<SheetEntry>),
    Trainer(Trainer),
}

impl MatchPage {
    pub fn new(format: Format, setting: GamePage, words: PageWords) -> Self {
        let contents = match format {
            Format::Sheet => Contents::Sheet(Vec::new()),
            Format::Trainer => Contents::Trainer(Trainer::new(setting.notation)),
            _ => Contents::Games(String::new()),
        };
        Self { setting, words, contents, matches: 0, unsolved: 0 }
    }

    /// Only puzzles have a use for a solution.
    pub fn add(&mut self, game: Game, node: NodeId, solution: Option<&Value>) -> Result<()> {
        if self.matches == limits::PAGE_GAMES {
            return Err(Error::too_many_for_page());
        }
        let is_solved = match &mut self.contents {
            Contents::Games(html) => {
                *html += &self.setting.game(&game, node);
                true
            }
            Contents::Sheet(entries) => {
                let puzzle = Puzzle::checked(game, node, solution)?;
                let task = self.words.task_of(&puzzle);
                let entry = SheetEntry::of(&puzzle, task, solution, self.setting.notation);
                entries.push_mut(entry).is_solved()
            }
            Contents::Trainer(trainer) => {
                trainer.add(&Puzzle::solved(game, node, solution)?, &self.words)?
            }
        };
        self.matches += 1;
        self.unsolved += usize::from(!is_solved);
        Ok(())
    }

    pub fn warning(&self) -> Option<Error> {
        if self.matches == 0 {
            return Some(Error::value("there are no matches, so the page is empty"));
        }
        let puzzles = counted(self.unsolved, "puzzle");
        let message = match self.contents {
            Contents::Trainer(_) => format!("the page leaves out {puzzles} with no move to find"),
            _ => format!("there is no solution for {puzzles}"),
        };
        let help = "find the position before the move, as `next(mate)` does, or give a solution";
        (self.unsolved > 0).then(|| Error::value(message).with_help(help))
    }

    pub fn html(&self) -> String {
        let title = self.words.title.as_deref();
        match &self.contents {
            Contents::Games(html) => self.setting.frame(title).join(html),
            Contents::Sheet(entries) => sheet(title.unwrap_or("Puzzles"), entries),
            Contents::Trainer(trainer) => trainer.html(title),
        }
    }
}

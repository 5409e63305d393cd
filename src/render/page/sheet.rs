//! Puzzles to print: six diagrams to a page, and then the solutions.

use maud::{Markup, PreEscaped, html};

use super::caption::Caption;
use super::{closing, opening, text};
use crate::chess::{Notation, Position, color_name};
use crate::ops::Puzzle;
use crate::query::Value;
use crate::render::Diagram;
use crate::render::board::notes::marked_line;

const PUZZLES_A_PAGE: usize = 6;
/// Where the title and the tasks leave no room for six.
const WORDY_PUZZLES_A_PAGE: usize = 4;
/// A task's letters count four times, since it is narrower and stands in each row.
const MOST_LETTERS: usize = 480;

pub struct SheetEntry {
    position: Position,
    task: String,
    /// It is empty if there is none.
    solution: String,
    source: String,
}

impl SheetEntry {
    /// A solution that is given may be any value.
    pub fn of(puzzle: &Puzzle, task: String, given: Option<&Value>, notation: Notation) -> Self {
        let Puzzle { game, position, .. } = puzzle;
        let alternatives: Vec<_> = match given {
            Some(Value::Moves(moves)) => {
                moves.list.iter().map(|&mv| notation.numbered(&moves.position, mv)).collect()
            }
            Some(Value::Number(None)) => Vec::new(),
            Some(value) => vec![value.shown(notation)],
            None => {
                let line =
                    |&first| marked_line(game, first, position, puzzle.plies(first), notation);
                puzzle.solution().iter().map(line).collect()
            }
        };
        let source = Caption::of(game).on_one_line();
        Self { position: *position, task, solution: alternatives.join(" or "), source }
    }

    pub fn is_solved(&self) -> bool {
        !self.solution.is_empty()
    }

    fn figure(&self, number: usize) -> Markup {
        let turn = self.position.turn();
        let mover = format!("{} to move", color_name(turn));
        html! {
            figure {
                (PreEscaped(Diagram::of(self.position, turn).svg_in_page(&format!("{number}. {mover}"))))
                figcaption {
                    b { (number) "." } " " (mover)
                    // The diagram cannot show it.
                    @if let Some(passed) = self.position.en_passant() {
                        " (en passant is possible on " (passed.to_string()) ")"
                    }
                    @if !self.task.is_empty() { ". " (text(&self.task)) }
                }
            }
        }
    }
}

fn pages<'e>(title: &str, mut rest: &'e [SheetEntry]) -> impl Iterator<Item = &'e [SheetEntry]> {
    std::iter::from_fn(move || {
        let tasks = rest.iter().take(PUZZLES_A_PAGE).map(|entry| entry.task.chars().count());
        let is_wordy = title.chars().count() + 4 * tasks.max().unwrap_or(0) > MOST_LETTERS;
        let count = if is_wordy { WORDY_PUZZLES_A_PAGE } else { PUZZLES_A_PAGE };
        rest.split_off(..count.min(rest.len())).filter(|page| !page.is_empty())
    })
}

pub fn sheet(title: &str, entries: &[SheetEntry]) -> String {
    let mut numbers = 1..;
    let body = html! {
        (PreEscaped(Diagram::shared_shapes()))
        @for page in pages(title, entries) {
            section .puzzles {
                h1 { (text(title)) }
                @for (entry, number) in page.iter().zip(&mut numbers) { (entry.figure(number)) }
            }
        }
        section .solutions {
            h1 { (text(title)) ": solutions" }
            ol {
                @for entry in entries {
                    li {
                        b { (text(if entry.is_solved() { &entry.solution } else { "–" })) }
                        @if !entry.source.is_empty() { " " cite { (text(&entry.source)) } }
                    }
                    "\n"
                }
            }
        }
    };
    opening(title, &[include_str!("assets/sheet.css")]) + &body.into_string() + "\n" + &closing(&[])
}

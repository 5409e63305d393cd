//! Puzzles to print: six diagrams to a page, and then the solutions.

use maud::{Markup, PreEscaped, html};

use super::games::Caption;
use super::{CLOSING, opening, text};
use crate::chess::{Game, Move, NodeId, Notation, Position, color_name};
use crate::pgn::best_moves_given;
use crate::query::Value;
use crate::render::Diagram;
use crate::render::board::notes::marked_line;

const PUZZLES_A_PAGE: usize = 6;
/// A line that ends within so many plies is given whole.
const WHOLE_LINE: usize = 11;
/// Of a longer one, these end with the solver's third move.
const BEGINNING: usize = 5;

pub struct Puzzle {
    position: Position,
    pub solution: Option<String>,
    source: String,
}

impl Puzzle {
    /// With no solution given, it is the good line that follows, or else an EPD record's best move.
    pub fn of(game: &Game, node: NodeId, given: Option<&Value>, notation: Notation) -> Self {
        let position = *game.line_to(node).last();
        let solution = match given {
            Some(Value::Moves(moves)) => alternatives(&moves.position, &moves.list, notation),
            Some(Value::Number(None)) => String::new(),
            Some(value) => value.shown(notation),
            None => match game.move_to_find(node) {
                Some(first) => {
                    let is_short = game.line_from(first).nth(WHOLE_LINE).is_none();
                    let plies = if is_short { WHOLE_LINE } else { BEGINNING };
                    marked_line(game, first, &position, plies, notation)
                }
                None => alternatives(&position, &best_moves_given(game), notation),
            },
        };
        Self {
            position,
            solution: Some(solution).filter(|solution| !solution.is_empty()),
            source: Caption::of(game).on_one_line(),
        }
    }

    fn figure(&self, number: usize) -> Markup {
        let turn = self.position.turn();
        let task = format!("{} to move", color_name(turn));
        html! {
            figure {
                (PreEscaped(Diagram::of(self.position, turn).svg(&format!("{number}. {task}"), "")))
                figcaption {
                    b { (number) "." } " " (task)
                    // The diagram cannot show it.
                    @if let Some(passed) = self.position.en_passant() {
                        " (en passant is possible on " (passed.to_string()) ")"
                    }
                }
            }
        }
    }
}

fn alternatives(position: &Position, moves: &[Move], notation: Notation) -> String {
    moves.iter().map(|&mv| notation.numbered(position, mv)).collect::<Vec<_>>().join(" or ")
}

pub fn sheet(title: &str, puzzles: &[Puzzle]) -> String {
    let numbered: Vec<(usize, &Puzzle)> = (1..).zip(puzzles).collect();
    let body = html! {
        @for page in numbered.chunks(PUZZLES_A_PAGE) {
            section .puzzles {
                h1 { (text(title)) }
                @for (number, puzzle) in page { (puzzle.figure(*number)) }
            }
        }
        section .solutions {
            h1 { (text(title)) ": solutions" }
            ol {
                @for puzzle in puzzles {
                    li {
                        b { (text(puzzle.solution.as_deref().unwrap_or("–"))) }
                        @if !puzzle.source.is_empty() { " " cite { (text(&puzzle.source)) } }
                    }
                    "\n"
                }
            }
        }
    };
    opening(title, include_str!("sheet.css")) + &body.into_string() + "\n" + CLOSING
}

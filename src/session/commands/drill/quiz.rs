//! Asking a person for one move, and keeping the score.

use std::collections::HashSet;
use std::sync::Arc;

use crate::chess::{
    Color, Game, Move, NodeId, Notation, Position, Stipulation, Visit, color_name, role_name,
};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::lookup::{Book, Tablebase, Wdl};
use crate::ops::DrillLog;
use crate::pgn::move_given;
use crate::render::{Diagram, Medium, Output, Sink, numbered_move};
use crate::session::run::Executor;
use crate::solve::Solver;
use crate::words::{counted, wrap};

const RECALLED_PLIES: usize = 8;
/// In moves.
const SHORT_MATE: usize = 5;

pub const RULES: &str = "Type a move, or hint, answer or quit.";

pub struct Quiz {
    pub notation: Notation,
    pub book: Option<Arc<Book>>,
    tablebase: Option<Arc<Tablebase>>,
    interrupt: Interrupt,
    asked: HashSet<Identity>,
    /// Each move that was missed at its first try, and where.
    misses: Vec<String>,
    pub log: Option<DrillLog>,
}

/// What makes two questions the same, so that they count once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Identity {
    Match(usize, NodeId),
    Move(NodeId),
}

/// The moves are nodes of the game, which all follow one position.
pub struct Question {
    game: Arc<Game>,
    /// The one that a hint or the answer gives.
    wanted: NodeId,
    /// As good as that.
    others: Vec<NodeId>,
    /// With none, it is the move that was found or wanted.
    identity: Option<Identity>,
    /// It has no arrows, which might give the move away.
    pub diagram: Diagram,
    /// Whether there has been a wrong guess or any help.
    is_missed: bool,
}

pub enum Heard {
    NotYet,
    Answer(Reply),
    Left,
}

pub struct Reply {
    pub node: NodeId,
    pub wanted: NodeId,
    pub is_clean: bool,
}

impl Quiz {
    pub fn new(executor: &Executor) -> Self {
        Self {
            notation: executor.state.settings.notation,
            book: None,
            tablebase: executor.state.settings.tablebase.clone(),
            interrupt: executor.interrupt.clone(),
            asked: HashSet::new(),
            misses: Vec::new(),
            log: None,
        }
    }

    pub fn hear(
        &mut self,
        question: &mut Question,
        line: &str,
        out: &mut dyn Sink,
    ) -> Result<Heard> {
        if matches!(&*line.trim().to_lowercase(), "quit" | "exit" | "q") {
            if question.is_missed {
                self.count(question, question.wanted, out)?;
            }
            return Ok(Heard::Left);
        }
        let (verdict, found) = self.judge(question, line)?;
        tell(&verdict, out)?;
        let Some(node) = found else { return Ok(Heard::NotYet) };
        self.count(question, node, out)?;
        Ok(Heard::Answer(Reply { node, wanted: question.wanted, is_clean: !question.is_missed }))
    }

    fn count(&mut self, question: &Question, node: NodeId, out: &mut dyn Sink) -> Result<()> {
        let Question { game, identity, diagram: Diagram { position, .. }, is_missed, .. } =
            question;
        if self.asked.insert(identity.unwrap_or(Identity::Move(node))) && *is_missed {
            let name = numbered_move(game, node, position, self.notation);
            let place =
                self.recalled(game, game.parent(node)).map(|moves| format!("after {moves}"));
            self.misses.push([name, place.unwrap_or_else(|| game.tags().headline())].join("  "));
        }
        let logged = self.log.as_mut().map(|log| log.add(position, game.move_to(node), !is_missed));
        // A repertoire in a folder that cannot be written to can still be drilled.
        if let Some(Err(error)) = logged {
            self.log = None;
            out.emit(Output::Warning(error.with_context("your progress is not kept")))?;
        }
        Ok(())
    }

    /// What to say, and the move to go on with, if any. What is no legal move costs nothing.
    fn judge(&self, question: &mut Question, line: &str) -> Result<(String, Option<NodeId>)> {
        let (game, wanted, position) =
            (&*question.game, question.wanted, &question.diagram.position);
        let explained = |node| self.explained(game, node, position);
        Ok(match line.trim().to_lowercase().as_str() {
            "" | "help" => (RULES.into(), None),
            "hint" | "?" => {
                question.is_missed = true;
                (hint(game.move_to(wanted), position.turn()), None)
            }
            "answer" => {
                question.is_missed = true;
                (format!("The move is {}", explained(wanted)), Some(wanted))
            }
            _ => match move_given(line, position, self.notation) {
                Err(fault) => (fault.message().into(), None),
                Ok(guess) if let Some(node) = question.expecting(guess) => {
                    (format!("Right: {}", explained(node)), Some(node))
                }
                Ok(guess) if let Some(merit) = self.merit(guess, question, position)? => {
                    (format!("{merit} {}", explained(wanted)), Some(wanted))
                }
                Ok(guess) => {
                    let known =
                        question.recorded(guess, position).into_iter().next().map(explained);
                    question.is_missed = true;
                    let guess = known.as_deref().unwrap_or("that.");
                    (format!("Not {guess} Try again, or type hint or answer."), None)
                }
            },
        })
    }

    /// What is said before the wanted move, if another is as good.
    fn merit(
        &self,
        guess: Move,
        question: &Question,
        position: &Position,
    ) -> Result<Option<&'static str>> {
        let (game, wanted) = (&question.game, question.game.move_to(question.wanted));
        let recorded = question.recorded(guess, position);
        let is_given = match (&recorded[..], &self.book) {
            ([], Some(book)) => book.moves(position)?.contains(&guess),
            ([], None) => false,
            (nodes, _) => nodes.iter().all(|&node| game.is_worth_finding(node)),
        };
        Ok(if [guess, wanted].iter().all(|&mv| position.after(mv).is_mate()) {
            Some("That mates, as does")
        } else if is_given {
            Some("Right, that is given too. This line goes on with")
        } else if self.wins_as_quickly(guess, question, position)? {
            Some("Right, that wins as quickly. This line goes on with")
        } else {
            None
        })
    }

    fn wins_as_quickly(
        &self,
        guess: Move,
        question: &Question,
        position: &Position,
    ) -> Result<bool> {
        let Some(tablebase) = &self.tablebase else { return Ok(false) };
        let (game, wanted) = (&question.game, question.game.move_to(question.wanted));
        // Tables count to the next capture or pawn's move, so a short mate is told by a search.
        let line: Vec<_> = game.line_from(question.wanted).take(2 * SHORT_MATE).collect();
        let end = line.iter().fold(*position, |position, &node| position.after(game.move_to(node)));
        if line.len() % 2 == 1 && end.is_mate() && tablebase.wdl(position)?.is_some() {
            let stipulation = Stipulation::mate_in(line.len().div_ceil(2) as u8);
            let keys = Solver::new(&self.interrupt).keys(position, stipulation);
            if keys.contains(&wanted) {
                return Ok(keys.contains(&guess));
            }
        }
        let values = tablebase.move_values(position)?.unwrap_or_default();
        let value_of = |mv| values.iter().find(|value| value.mv == mv);
        Ok(value_of(guess).zip(value_of(wanted)).is_some_and(|(guess, wanted)| {
            let is_in_time = guess.dtz.and_then(|dtz| dtz.is_in_time(position)) == Some(true);
            guess.wdl == Wdl::Win && is_in_time && guess.rank() <= wanted.rank()
        }))
    }

    /// A move with its marks and comments.
    pub fn explained(&self, game: &Game, node: NodeId, before: &Position) -> String {
        let name = numbered_move(game, node, before, self.notation);
        match game.notes(node).prose() {
            prose if prose.is_empty() => name,
            prose => format!("{name} {{{prose}}}"),
        }
    }

    /// The latest moves, which are enough to tell where a node is. `None` at the start.
    pub fn recalled(&self, game: &Game, node: NodeId) -> Option<String> {
        let way = game.line_to(node);
        let first = way.moves().len().saturating_sub(RECALLED_PLIES);
        (node != NodeId::ROOT)
            .then(|| self.notation.line(&way.positions()[first], &way.moves()[first..]))
    }

    /// With the misses.
    pub fn score(&self) -> String {
        let (right, asked) =
            (self.asked.len() - self.misses.len(), counted(self.asked.len(), "move"));
        let misses: String =
            self.misses.iter().map(|miss| format!("\nMissed {}", miss.trim_end())).collect();
        format!("Score: {right} of {asked} at the first try.{misses}")
    }
}

impl Question {
    pub fn new(
        game: &Arc<Game>,
        wanted: NodeId,
        others: Vec<NodeId>,
        identity: Option<Identity>,
    ) -> Self {
        let line = game.line_to(game.parent(wanted));
        let last_move = line.moves().last().copied();
        let diagram = Diagram { last_move, ..Diagram::of(*line.last(), line.last().turn()) };
        Self { game: Arc::clone(game), wanted, others, identity, diagram, is_missed: false }
    }

    /// The guess, if the drill can go on with it.
    fn expecting(&self, guess: Move) -> Option<NodeId> {
        let mut nodes = std::iter::once(self.wanted).chain(self.others.iter().copied());
        nodes.find(|&node| self.game.move_to(node) == guess)
    }

    /// Wherever the game has the guess in this position, by any move order.
    fn recorded(&self, guess: Move, position: &Position) -> Vec<NodeId> {
        let same = |visit| match visit {
            Visit::Move(node, before) if self.game.move_to(node) == guess => {
                before.repeats(position).then_some(node)
            }
            _ => None,
        };
        self.game.walk().filter_map(same).collect()
    }
}

/// Comments may be long, so it is broken to fit the screen.
pub fn tell(text: &str, out: &mut dyn Sink) -> Result<()> {
    let columns =
        if let Medium::Screen(screen) = out.medium() { screen.columns } else { usize::MAX };
    out.emit(Output::Text(wrap(text, columns).join("\n")))
}

fn hint(mv: Move, side: Color) -> String {
    let piece = mv.role().map_or("piece", role_name);
    format!("{} moves the {piece} on {}.", color_name(side), mv.from())
}

//! `drill`: having a person find the moves of a game's lines, or those after the matches. The
//! session's game and board stay as they are.

use std::collections::{HashSet, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use super::Effect::Outside;
use super::searching::{latest_matches, load_match};
use super::view::console;
use super::{Command, Takes};
use crate::chess::{
    Color, Game, Move, NodeId, Notation, Position, Stipulation, Visit, color_name, role_name,
};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::lookup::{Book, Tablebase, Wdl};
use crate::pgn::{best_moves_given, move_given};
use crate::render::{Console, Diagram, Medium, Output, Sink, numbered_move};
use crate::session::run::Executor;
use crate::solve::Solver;
use crate::syntax::Rule;
use crate::syntax::ast::Phrase;
use crate::words::{counted, wrap};

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::drill_command, drill, &[Outside])
        .also("train training practice practise quiz puzzle puzzles")
        .help("drill white|black|matches", "Has you find one side's moves from here on, through every branch of a repertoire, or the move after each match. Missed lines come round again. Type hint, answer or quit.")
        .takes(Takes::Only(&["white", "black", "matches"]))
        .unrecorded(),
];

const RECALLED_PLIES: usize = 8;
/// In moves.
const SHORT_MATE: usize = 5;

fn drill(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let Some(side) = phrase.color() else { return drill_matches(executor) };
    let book = executor.state.settings.book.as_ref().map(|open| Arc::clone(&open.book));
    let quiz = Quiz { book, ..Quiz::new(executor)? };
    let editor = &executor.state.editor;
    let mut drill = LineDrill { game: editor.game(), side, quiz, pending: VecDeque::new() };
    drill.pending = drill.lines_after(editor.cursor());
    if drill.pending.is_empty() {
        let message = format!("{} has no move to find from here on", color_name(side));
        return Err(Error::value(message).with_help("`goto start` goes back to the beginning"));
    }
    executor
        .out
        .emit(Output::Text(format!("{}. {RULES}", counted(drill.pending.len(), "line"))))?;
    // A study's task is often told there.
    let introduction = editor.game().notes(editor.cursor()).prose();
    if !introduction.is_empty() {
        tell(&introduction, executor.out)?;
    }
    while let Some(first) = drill.pending.pop_front() {
        if drill.play_line(first, executor.out)? == Ending::Left {
            break;
        }
    }
    executor.out.emit(Output::Text(drill.quiz.score()))
}

fn drill_matches(executor: &mut Executor) -> Result<()> {
    let mut quiz = Quiz::new(executor)?;
    let latest = latest_matches(executor)?;
    let count = latest.matches.len();
    executor.say(format!("{}. {RULES}", counted(count, "match")))?;
    let mut pending: VecDeque<usize> = (0..count).collect();
    let mut passed_over = 0_usize;
    while let Some(index) = pending.pop_front() {
        executor.interrupt.check()?;
        let (mut loaded, node) = load_match(executor, latest.matches[index])?;
        let best_moves = best_moves_given(&loaded.game).into_iter();
        let others: &Vec<_> = &best_moves.map(|mv| loaded.game.add_child(node, mv)).collect();
        let game = &loaded.game;
        let Some(wanted) = game.move_to_find(node) else {
            passed_over += 1;
            continue;
        };
        executor.say(format!("\nMatch {} of {count}: {}", index + 1, game.tags().headline()))?;
        match quiz.ask(&QuizQuestion { game, wanted, others }, |_| index, executor.out)? {
            Some(reply) if reply.is_clean => {}
            Some(_) => pending.push_back(index),
            None => break,
        }
    }
    if passed_over > 0 {
        let matches = counted(passed_over, "match");
        executor
            .say(format!("No good move follows {matches}. `find next(C)` stops a move sooner."))?;
    }
    executor.say(quiz.score())
}

#[derive(PartialEq, Eq)]
enum Ending {
    Finished,
    Left,
}

/// A line is known by its first move that no earlier line has, and is drilled from there.
struct LineDrill<'d> {
    game: &'d Game,
    side: Color,
    quiz: Quiz<NodeId>,
    pending: VecDeque<NodeId>,
}

impl LineDrill<'_> {
    fn is_asked(&self, node: NodeId) -> bool {
        let is_by_first_mover = self.game.ply(node) % 2 == 1;
        let is_own = is_by_first_mover == (self.game.start().turn() == self.side);
        is_own && self.game.is_worth_finding(node)
    }

    fn has_question(&self, first: NodeId) -> bool {
        self.game.line_from(first).any(|node| self.is_asked(node))
    }

    /// The main line first, and each line before those that branch from it.
    fn lines_after(&self, start: NodeId) -> VecDeque<NodeId> {
        let mut lines = VecDeque::new();
        let mut unvisited: Vec<NodeId> = self.game.children(start).iter().rev().copied().collect();
        while let Some(first) = unvisited.pop() {
            if self.has_question(first) {
                lines.push_back(first);
            }
            let later = self.game.line_from(first).skip(1);
            let branches: Vec<_> = later.flat_map(|node| self.game.variations_of(node)).collect();
            unvisited.extend(branches.into_iter().rev());
        }
        lines
    }

    fn play_line(&mut self, mut first: NodeId, out: &mut dyn Sink) -> Result<Ending> {
        let game = self.game;
        let way = game.line_to(game.parent(first));
        let mut position = *way.last();
        // The latest moves are enough to tell where a line begins.
        let recalled = way.moves().len().saturating_sub(RECALLED_PLIES);
        let heading = match &way.moves()[recalled..] {
            [] => "From the start:".into(),
            moves => {
                format!("After {}:", self.quiz.notation.line(&way.positions()[recalled], moves))
            }
        };
        out.emit(Output::Text(format!("\n{heading}")))?;
        let mut is_missed = false;
        let mut next = Some(first);
        while let Some(mut node) = next {
            if self.is_asked(node) {
                let Some(reply) = self.ask(node, out)? else { return Ok(Ending::Left) };
                is_missed |= !reply.is_clean;
                // The alternative is now the line to repeat, unless a miss before it must be too.
                if reply.node != node && (node == first || !is_missed) {
                    first = reply.node;
                }
                node = reply.node;
            } else {
                let played = self.quiz.explained(game, node, &position);
                tell(&format!("{} plays {played}", color_name(position.turn())), out)?;
            }
            position.play(game.move_to(node));
            next = game.children(node).first().copied();
        }
        if is_missed {
            self.pending.push_back(first);
        }
        let again = if is_missed { " It will come round again." } else { "" };
        out.emit(Output::Text(format!("End of the line.{again}")))?;
        Ok(Ending::Finished)
    }

    /// The person may choose an alternative whose line is still to come. The two then change places.
    fn ask(&mut self, wanted: NodeId, out: &mut dyn Sink) -> Result<Option<Reply>> {
        let siblings = self.game.children(self.game.parent(wanted)).iter().copied();
        let others: Vec<_> =
            siblings.filter(|&node| self.is_asked(node) && self.pending.contains(&node)).collect();
        let question = QuizQuestion { game: self.game, wanted, others: &others };
        let Some(reply) = self.quiz.ask(&question, |node| node, out)? else { return Ok(None) };
        if let Some(waiting) = self.pending.iter_mut().find(|first| **first == reply.node) {
            *waiting = wanted;
        }
        Ok(Some(reply))
    }
}

const RULES: &str = "Type a move, or hint, answer or quit.";

/// A `Q` tells one question from another.
struct Quiz<Q> {
    console: Arc<dyn Console>,
    notation: Notation,
    book: Option<Arc<Book>>,
    tablebase: Option<Arc<Tablebase>>,
    interrupt: Interrupt,
    asked: HashSet<Q>,
    right_at_once: usize,
}

/// The moves are nodes of the game, which all follow one position.
struct QuizQuestion<'q> {
    game: &'q Game,
    /// The one that a hint or the answer gives.
    wanted: NodeId,
    /// As good as that.
    others: &'q [NodeId],
}

struct Reply {
    node: NodeId,
    /// With no wrong guess and no help.
    is_clean: bool,
}

impl<Q: Eq + Hash> Quiz<Q> {
    fn new(executor: &mut Executor) -> Result<Self> {
        Ok(Self {
            console: console(executor, "drill")?,
            notation: executor.state.settings.notation,
            book: None,
            tablebase: executor.state.settings.tablebase.clone(),
            interrupt: executor.interrupt.clone(),
            asked: HashSet::new(),
            right_at_once: 0,
        })
    }

    /// `None` if the person leaves. The board has no arrows, which might give the move away. Each
    /// question counts once, by what `identify` makes of the move that was found or wanted.
    fn ask(
        &mut self,
        question: &QuizQuestion,
        identify: impl Fn(NodeId) -> Q,
        out: &mut dyn Sink,
    ) -> Result<Option<Reply>> {
        let QuizQuestion { game, wanted, .. } = *question;
        let line = game.line_to(game.parent(wanted));
        let position = line.last();
        let diagram = Diagram {
            last_move: line.moves().last().copied(),
            ..Diagram::of(*position, position.turn())
        };
        out.emit(Output::Board(diagram))?;
        let (reply, has_missed) = self.hear(question, position, out)?;
        if reply.is_some() || has_missed {
            let is_new = self.asked.insert(identify(reply.unwrap_or(wanted)));
            self.right_at_once += usize::from(is_new && !has_missed);
        }
        Ok(reply.map(|node| Reply { node, is_clean: !has_missed }))
    }

    /// The move, and whether there was a wrong guess or any help. What is no legal move costs nothing.
    fn hear(
        &self,
        question: &QuizQuestion,
        position: &Position,
        out: &mut dyn Sink,
    ) -> Result<(Option<NodeId>, bool)> {
        let QuizQuestion { game, wanted, .. } = *question;
        let mut say = |text: String| tell(&text, out);
        let mut has_missed = false;
        while let Some(line) = self.console.ask_move(position, self.notation)? {
            match line.trim().to_lowercase().as_str() {
                "quit" | "exit" | "q" => break,
                "" | "help" => say(RULES.into())?,
                "hint" | "?" => {
                    has_missed = true;
                    say(hint(game.move_to(wanted), position.turn()))?;
                }
                "answer" => {
                    say(format!("The move is {}", self.explained(game, wanted, position)))?;
                    return Ok((Some(wanted), true));
                }
                _ => match move_given(&line, position, self.notation) {
                    Err(fault) => say(fault.message().into())?,
                    Ok(guess) if let Some(node) = question.expecting(guess) => {
                        say(format!("Right: {}", self.explained(game, node, position)))?;
                        return Ok((Some(node), has_missed));
                    }
                    Ok(guess) if let Some(merit) = self.merit(guess, question, position)? => {
                        say(format!("{merit} {}", self.explained(game, wanted, position)))?;
                        return Ok((Some(wanted), has_missed));
                    }
                    Ok(guess) => {
                        has_missed = true;
                        let known = question.recorded(guess, position).into_iter().next();
                        let guess = known.map(|node| self.explained(game, node, position));
                        let guess = guess.as_deref().unwrap_or("that.");
                        say(format!("Not {guess} Try again, or type hint or answer."))?;
                    }
                },
            }
        }
        Ok((None, has_missed))
    }

    /// What is said before the wanted move, if another is as good.
    fn merit(
        &self,
        guess: Move,
        question: &QuizQuestion,
        position: &Position,
    ) -> Result<Option<&'static str>> {
        let (game, wanted) = (question.game, question.game.move_to(question.wanted));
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
        question: &QuizQuestion,
        position: &Position,
    ) -> Result<bool> {
        let Some(tablebase) = &self.tablebase else { return Ok(false) };
        let (game, wanted) = (question.game, question.game.move_to(question.wanted));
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
    fn explained(&self, game: &Game, node: NodeId, before: &Position) -> String {
        let name = numbered_move(game, node, before, self.notation);
        match game.notes(node).prose() {
            prose if prose.is_empty() => name,
            prose => format!("{name} {{{prose}}}"),
        }
    }

    fn score(&self) -> String {
        let asked = counted(self.asked.len(), "move");
        format!("Score: {} of {asked} at the first try.", self.right_at_once)
    }
}

impl QuizQuestion<'_> {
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
fn tell(text: &str, out: &mut dyn Sink) -> Result<()> {
    let columns =
        if let Medium::Screen(screen) = out.medium() { screen.columns } else { usize::MAX };
    out.emit(Output::Text(wrap(text, columns).join("\n")))
}

fn hint(mv: Move, side: Color) -> String {
    let piece = mv.role().map_or("piece", role_name);
    format!("{} moves the {piece} on {}.", color_name(side), mv.from())
}

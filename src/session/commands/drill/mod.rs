//! `drill`: having a person find the moves of a game's lines, those that are due, or those after the
//! matches. The session's game and board stay as they are.

mod quiz;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::Effect::{Outside, Writes};
use super::searching::{latest_matches, load_match};
use super::{Command, Takes};
use crate::chess::{Color, Game, NodeId, Position, Visit, color_name};
use crate::error::{Error, Result};
use crate::ops::{DrillLog, Fetched, Puzzle};
use crate::render::{Output, Sink};
use crate::session::run::{Executor, Purpose};
use crate::syntax::Rule;
use crate::syntax::ast::Phrase;
use crate::words::counted;
use quiz::{Quiz, QuizQuestion, RULES, Reply, tell};

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::drill_command, drill, &[Outside, Writes])
        .also("train training practice practise quiz puzzle puzzles")
        .help("drill white|black|due|matches", "Has you find one side's moves from here on, through every branch of a repertoire, or the move after each match. Missed lines come round again. Answers are kept beside the repertoire, and `drill due` asks what is new or due for review. Type hint, answer or quit.")
        .takes(Takes::Only(&["white", "black", "due", "matches"]))
        .unrecorded(),
];

fn drill(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    match phrase.color() {
        Some(side) => drill_lines(executor, side),
        None if phrase.has(Rule::due) => drill_due(executor),
        None => drill_matches(executor),
    }
}

fn repertoire_quiz(executor: &mut Executor) -> Result<Quiz<NodeId>> {
    let mut quiz = Quiz::new(executor)?;
    quiz.book = executor.state.settings.book.as_ref().map(|open| Arc::clone(&open.book));
    let repertoire =
        executor.state.editor.repertoire().filter(|_| executor.purpose == Purpose::Real);
    quiz.log = repertoire.map(|path| DrillLog::beside(path, executor.interrupt)).transpose()?;
    Ok(quiz)
}

fn drill_lines(executor: &mut Executor, side: Color) -> Result<()> {
    let quiz = repertoire_quiz(executor)?;
    let editor = &executor.state.editor;
    let mut drill = LineDrill { game: editor.game(), side, quiz, pending: VecDeque::new() };
    drill.pending = editor.game().lines_to_learn(side, editor.cursor()).into();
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
    finish(&drill.quiz, editor.game(), executor.out)
}

fn drill_due(executor: &mut Executor) -> Result<()> {
    let mut quiz = repertoire_quiz(executor)?;
    let (game, out) = (executor.state.game(), &mut *executor.out);
    let log = quiz.log.as_ref().ok_or_else(|| {
        Error::value("progress is kept beside a repertoire, and this game has not come from a file")
            .with_help("`load` or `merge` the repertoire first")
    })?;
    let cards = cards(game, log);
    if cards.is_empty() {
        return Err(Error::value("no side of this repertoire has been drilled yet")
            .with_help("begin with `goto start; drill white`, or `drill black`"));
    }
    let mut pending: VecDeque<_> =
        cards.iter().filter(|card| card.days_left(game, log) == 0).collect();
    if pending.is_empty() {
        return out.emit(Output::Text(format!("Nothing is due. {}", next_visit(game, log))));
    }
    out.emit(Output::Text(format!("{} due. {RULES}", counted(pending.len(), "move"))))?;
    while let Some(card) = pending.pop_front() {
        let wanted = card.nodes[0];
        out.emit(Output::Text(heading(&quiz, game, game.parent(wanted))))?;
        match quiz.ask(&QuizQuestion { game, wanted, others: &[] }, |_| wanted, out)? {
            Some(reply) if reply.is_clean => {}
            Some(_) => pending.push_back(card),
            None => break,
        }
    }
    finish(&quiz, game, out)
}

/// A position in which there is a move to find, by however many move orders.
struct Card {
    position: Position,
    nodes: Vec<NodeId>,
}

impl Card {
    fn days_left(&self, game: &Game, log: &DrillLog) -> i64 {
        let moves: Vec<_> = self.nodes.iter().map(|&node| game.move_to(node)).collect();
        (log.due(&self.position, &moves) - log.today).num_days()
    }
}

/// Those of the sides that have been drilled, in the order of the game's PGN.
fn cards(game: &Game, log: &DrillLog) -> Vec<Card> {
    let (mut cards, mut places) = (Vec::new(), HashMap::new());
    for visit in game.walk() {
        if let Visit::Move(node, position) = visit
            && log.has_drilled(position.turn())
            && game.is_worth_finding(node)
        {
            let place = *places.entry(position.key()).or_insert(cards.len());
            if place == cards.len() {
                cards.push(Card { position, nodes: Vec::new() });
            }
            cards[place].nodes.push(node);
        }
    }
    cards
}

fn next_visit(game: &Game, log: &DrillLog) -> String {
    let days: Vec<_> = cards(game, log).iter().map(|card| card.days_left(game, log)).collect();
    let Some(&soonest) = days.iter().min() else { return String::new() };
    let moves = counted(days.iter().filter(|&&days| days == soonest).count(), "move");
    match soonest {
        0 => format!("Still due: {moves}. drill due goes on."),
        1 => format!("Come back tomorrow for {moves}, with drill due."),
        _ => format!("Come back in {soonest} days for {moves}, with drill due."),
    }
}

fn heading(quiz: &Quiz<NodeId>, game: &Game, node: NodeId) -> String {
    quiz.recalled(game, node)
        .map_or("\nFrom the start:".into(), |moves| format!("\nAfter {moves}:"))
}

fn finish(quiz: &Quiz<NodeId>, game: &Game, out: &mut dyn Sink) -> Result<()> {
    let next_visit =
        quiz.log.as_ref().map(|log| next_visit(game, log)).filter(|text| !text.is_empty());
    [quiz.score()].into_iter().chain(next_visit).try_for_each(|text| out.emit(Output::Text(text)))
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
        let (Fetched { loaded, .. }, node) = load_match(executor, latest.matches[index])?;
        let Puzzle { game, answers: others, .. } = &Puzzle::of(loaded.game, node);
        let Some(&wanted) = others.first() else {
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
    fn play_line(&mut self, mut first: NodeId, out: &mut dyn Sink) -> Result<Ending> {
        let game = self.game;
        let mut position = *game.line_to(game.parent(first)).last();
        out.emit(Output::Text(heading(&self.quiz, game, game.parent(first))))?;
        let mut is_missed = false;
        let mut next = Some(first);
        while let Some(mut node) = next {
            if game.is_asked_of(self.side, node) {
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
        let others: Vec<_> = siblings
            .filter(|&node| self.pending.contains(&node) && self.game.is_asked_of(self.side, node))
            .collect();
        let question = QuizQuestion { game: self.game, wanted, others: &others };
        let Some(reply) = self.quiz.ask(&question, |node| node, out)? else { return Ok(None) };
        if let Some(waiting) = self.pending.iter_mut().find(|first| **first == reply.node) {
            *waiting = wanted;
        }
        Ok(Some(reply))
    }
}

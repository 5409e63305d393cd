//! A page on which puzzles and repertoires are solved. All that needs the rules of chess is worked out here, and
//! `trainer.js` reads it as JSON.

use std::collections::BTreeMap;

use maud::{PreEscaped, html};
use rustc_hash::FxHashMap;
use serde::Serialize;
use twox_hash::XxHash3_64;

use super::caption::Caption;
use super::movetext::PositionData;
use super::{BOARD_SCRIPT, BOARD_STYLE, PageWords, board, choices, closing, opening, text};
use crate::chess::{
    Color, Game, Move, NodeId, Notation, Notes, Position, PositionKey, Visit, color_name,
};
use crate::error::{Error, Result};
use crate::limits;
use crate::ops::Puzzle;
use crate::render::Diagram;
use crate::words::on_one_line;

pub struct Trainer {
    notation: Notation,
    /// Each as JSON.
    exercises: Vec<String>,
    questions: usize,
}

/// A puzzle, or one line of a repertoire.
#[derive(Serialize)]
struct Exercise<'e> {
    /// It begins with the first.
    steps: Vec<Step>,
    side: &'static str,
    task: &'e str,
    /// The moves that lead to a line.
    before: &'e str,
    /// It is told once the exercise is solved.
    source: &'e str,
}

/// A position. The exercise ends at one with neither a reply nor a question.
#[derive(Serialize)]
struct Step {
    /// As changes to an empty board.
    men: String,
    check: Option<String>,
    /// The move that has led here, its squares, and its comments.
    name: String,
    moved: String,
    note: String,
    /// The step that follows by itself.
    reply: Option<usize>,
    question: Option<Question>,
}

#[derive(Serialize)]
struct Question {
    /// The squares of each move with any new man, its name, and its changes.
    legal: Vec<[String; 3]>,
    /// By their names, with the steps that they lead to. A hint is of the first.
    right: Vec<(String, usize)>,
    /// These are right too, but the line goes on with the first of those.
    also: Vec<String>,
    /// The game gives these too, but a better move beside them. They are neither right nor a miss.
    lesser: Vec<String>,
    /// What the game says of wrong moves.
    refuted: BTreeMap<String, String>,
}

impl Trainer {
    pub fn new(notation: Notation) -> Self {
        Self { notation, exercises: Vec::new(), questions: 0 }
    }

    /// With a side, each line of that side's repertoire. Gives whether there was anything to find.
    pub fn add(&mut self, puzzle: &Puzzle, words: &PageWords) -> Result<bool> {
        let (game, notation, count) = (&puzzle.game, self.notation, self.exercises.len());
        let (source, task) = (Caption::of(game).on_one_line(), words.task_of(puzzle));
        let (source, task) = (&*on_one_line(&source), &*on_one_line(&task));
        if let Some(side) = words.side {
            let known = known_moves(game, side);
            for first in game.lines_to_learn(side, puzzle.node) {
                let start = game.parent(first);
                let steps = Steps::new(game, start, notation).of_line(first, side, &known);
                let before = &notation.line(game.start(), game.line_to(start).moves());
                // The game's own task is about its first position.
                let task = if start == puzzle.node || words.task.is_some() { task } else { "" };
                self.push(&Exercise { steps, side: color_name(side), task, before, source })?;
            }
        } else if !puzzle.answers.is_empty() {
            let steps = Steps::new(game, puzzle.node, notation).of_puzzle(puzzle);
            let side = color_name(puzzle.position.turn());
            self.push(&Exercise { steps, side, task, before: "", source })?;
        }
        Ok(self.exercises.len() > count)
    }

    fn push(&mut self, exercise: &Exercise) -> Result<()> {
        self.questions += exercise.steps.iter().filter(|step| step.question.is_some()).count();
        if self.questions > limits::TRAINER_MOVES {
            return Err(Error::limit(
                "these are too many moves to find on one page",
                limits::TRAINER_MOVES,
            )
            .with_help("choose fewer matches, or merge with `min` or `plies`"));
        }
        self.exercises.push(serde_json::to_string(exercise).expect("its keys are text"));
        Ok(())
    }

    pub fn html(&self, title: Option<&str>) -> String {
        // With no `<`, no text can end the element.
        let json = format!("[\n{}\n]", self.exercises.join(",\n")).replace('<', "\\u003c");
        // The browser keeps a score for each set of exercises.
        let key = format!("{:016x}", XxHash3_64::oneshot(json.as_bytes()));
        let body = html! {
            (PreEscaped(Diagram::shared_shapes()))
            noscript { "This page needs JavaScript." }
            div #top {
                @if let Some(title) = title { h1 { (text(title)) } }
                progress #done aria-labelledby="score" {}
                p #score {}
            }
            section #study aria-label="Board" { (board()) div #promotion hidden {} }
            div #controls {
                button #hint title="Hint (h)" { "Hint" }
                button #answer title="Answer (a)" { "Answer" }
                button #next title="Next (n)" {}
            }
            div #pane {
                main {
                    p #turn {}
                    p #verdict aria-live="polite" {}
                    p #task {}
                    p #played {}
                    p #note {}
                    p #source {}
                    button #restart { "Forget the score" }
                }
            }
            script #exercises type="application/json" data-key=(key) { (PreEscaped(json)) }
            "\n"
        };
        opening(
            title.unwrap_or("Training"),
            &[BOARD_STYLE, include_str!("assets/moving.css"), include_str!("assets/trainer.css")],
        ) + &body.into_string()
            + &closing(&[
                BOARD_SCRIPT,
                include_str!("assets/moving.js"),
                include_str!("assets/trainer.js"),
            ])
    }
}

/// A repertoire's own moves in each position, by any move order.
type KnownMoves = FxHashMap<PositionKey, Vec<Move>>;

fn known_moves(game: &Game, side: Color) -> KnownMoves {
    let mut known = KnownMoves::default();
    for visit in game.walk() {
        if let Visit::Move(node, before) = visit
            && game.is_asked_of(side, node)
        {
            known.entry(before.key()).or_default().push(game.move_to(node));
        }
    }
    known
}

/// Those of one exercise.
struct Steps<'g> {
    game: &'g Game,
    notation: Notation,
    steps: Vec<(Step, Position)>,
}

impl<'g> Steps<'g> {
    fn new(game: &'g Game, start: NodeId, notation: Notation) -> Self {
        let position = *game.line_to(start).last();
        Self { game, notation, steps: vec![(Step::of(&position, game.move_to(start)), position)] }
    }

    /// Any right move is followed along its own line, with the main replies.
    fn of_puzzle(mut self, puzzle: &Puzzle) -> Vec<Step> {
        let game = self.game;
        let firsts = puzzle.answers.iter().zip(self.ask(0, &puzzle.answers, &[]));
        let mut pending: Vec<_> =
            firsts.map(|(&node, step)| (node, step, puzzle.plies(node) - 1)).collect();
        while let Some((found, step, plies_left)) = pending.pop() {
            let Some(&reply) = game.children(found).first().filter(|_| plies_left > 0) else {
                continue;
            };
            let answers = if plies_left > 1 { game.moves_to_find(reply) } else { Vec::new() };
            let step = self.play(step, reply);
            if !answers.is_empty() {
                let steps = self.ask(step, &answers, &[]);
                pending.extend(
                    answers.into_iter().zip(steps).map(|(node, step)| (node, step, plies_left - 2)),
                );
            }
        }
        self.finish()
    }

    fn of_line(mut self, first: NodeId, side: Color, known: &KnownMoves) -> Vec<Step> {
        let mut step = 0;
        for node in self.game.line_from(first) {
            step = if self.game.is_asked_of(side, node) {
                self.ask(step, &[node], &known[&self.steps[step].1.key()])[0]
            } else {
                self.play(step, node)
            };
        }
        self.finish()
    }

    fn finish(self) -> Vec<Step> {
        self.steps.into_iter().map(|(step, _)| step).collect()
    }

    fn add(&mut self, before: &Position, mv: Move, note: String) -> usize {
        let after = before.after(mv);
        let step = Step { name: self.notation.numbered(before, mv), note, ..Step::of(&after, mv) };
        self.steps.push((step, after));
        self.steps.len() - 1
    }

    fn note(&self, node: NodeId) -> String {
        on_one_line(&self.game.notes(node).prose()).into()
    }

    /// Makes a move the reply at a step.
    fn play(&mut self, step: usize, node: NodeId) -> usize {
        let before = self.steps[step].1;
        let reply = self.add(&before, self.game.move_to(node), self.note(node));
        *self.steps[step].0.reply.insert(reply)
    }

    /// Asks at a step for one of the answers, or for any mate. Gives the steps that the answers lead to.
    fn ask(&mut self, step: usize, answers: &[NodeId], also: &[Move]) -> Vec<usize> {
        let (game, notation, position) = (self.game, self.notation, self.steps[step].1);
        let name = |mv| notation.write(&position, mv);
        let legal = position.legal_moves();
        let mut moves: Vec<_> =
            answers.iter().map(|&node| (game.move_to(node), self.note(node))).collect();
        let mates = legal.iter().filter(|&&mv| position.after(mv).is_mate());
        moves.extend(mates.map(|&mv| (mv, String::new())));
        let right: Vec<_> =
            moves.into_iter().map(|(mv, note)| (name(mv), self.add(&position, mv, note))).collect();
        let steps = right[..answers.len()].iter().map(|&(_, step)| step).collect();
        let tries =
            game.children(game.parent(answers[0])).iter().filter(|node| !answers.contains(node));
        let lesser = tries.clone().filter(|&&node| game.is_outshone(node));
        let lesser = lesser.map(|&node| name(game.move_to(node))).collect();
        let refuted = tries.map(|&node| (name(game.move_to(node)), self.note(node))).collect();
        let also = also.iter().copied().map(name).collect();
        self.steps[step].0.question =
            Some(Question { legal: choices(&position, notation), right, also, lesser, refuted });
        steps
    }
}

impl Step {
    fn of(position: &Position, last: Move) -> Self {
        let PositionData { changes: men, check, .. } =
            PositionData::of(&Position::EMPTY, position, &Notes::default());
        let moved =
            if last.is_null() { String::new() } else { format!("{}{}", last.from(), last.to()) };
        Self {
            men,
            check,
            name: String::new(),
            moved,
            note: String::new(),
            reply: None,
            question: None,
        }
    }
}

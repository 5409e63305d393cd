//! `drill`: having a person find the moves of a game's lines, those that are due, or those after the
//! matches. The session's game and board stay as they are.

mod courses;
mod quiz;

use super::Effect::{Outside, Writes};
use super::view::console;
use super::{Command, Takes};
use crate::error::Result;
use crate::render::{Diagram, Output};
use crate::session::run::Executor;
use crate::session::state::Dialogue;
use crate::syntax::Rule;
use crate::syntax::ast::Phrase;
use courses::{Course, DueMoves, Lines, Matches};
use quiz::{Heard, Question, Quiz};

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::drill_command, drill, &[Outside, Writes])
        .also("train training practice practise quiz puzzle puzzles")
        .help("drill white|black|due|matches", "Has you find one side's moves from here on, through every branch of a repertoire, or the move after each match. Missed lines come round again. Answers are kept beside the repertoire, and `drill due` asks what is new or due for review. Type hint, answer or quit.")
        .takes(Takes::Only(&["white", "black", "due", "matches"]))
        .unrecorded(),
];

/// One that waits for an answer. It takes a line at a time, since a browser cannot wait for one.
pub struct Drill {
    course: Box<dyn Course>,
    quiz: Quiz,
    question: Question,
}

fn drill(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let console = console(executor, "drill")?;
    let mut quiz = Quiz::new(executor);
    let course: Box<dyn Course> = match phrase.color() {
        Some(side) => Box::new(Lines::begin(side, &mut quiz, executor)?),
        None if phrase.has(Rule::due) => match DueMoves::begin(&mut quiz, executor)? {
            Some(course) => Box::new(course),
            None => return Ok(()),
        },
        None => Box::new(Matches::begin(executor)?),
    };
    let mut waiting = Drill::ask(course, quiz, executor)?;
    let Some(console) = console else {
        executor.state.dialogue = waiting.map(|drill| Dialogue::Drill(Box::new(drill)));
        return Ok(());
    };
    while let Some(drill) = waiting {
        let line = console.ask_move(&drill.diagram().position, drill.quiz.notation)?;
        waiting = drill.hear(line.as_deref().unwrap_or("quit"), executor)?;
    }
    Ok(())
}

impl Drill {
    /// `None` once it is over.
    fn ask(
        mut course: Box<dyn Course>,
        quiz: Quiz,
        executor: &mut Executor,
    ) -> Result<Option<Self>> {
        let Some(question) = course.next(&quiz, executor)? else {
            return course.finish(&quiz, executor).map(|()| None);
        };
        executor.out.emit(Output::Board(question.diagram.clone()))?;
        Ok(Some(Self { course, quiz, question }))
    }

    pub fn diagram(&self) -> &Diagram {
        &self.question.diagram
    }

    /// `None` once it is over.
    pub(in crate::session) fn hear(
        mut self,
        line: &str,
        executor: &mut Executor,
    ) -> Result<Option<Self>> {
        match self.quiz.hear(&mut self.question, line, executor.out)? {
            Heard::NotYet => Ok(Some(self)),
            Heard::Left => self.course.finish(&self.quiz, executor).map(|()| None),
            Heard::Answer(reply) => {
                self.course.take(reply);
                Self::ask(self.course, self.quiz, executor)
            }
        }
    }
}

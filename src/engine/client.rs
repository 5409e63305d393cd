//! A UCI engine: the handshake, its options, and giving it a position.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::options::EngineOption;
use super::process::{Heard, Process};
use crate::chess::{Move, Notation, Position, Rules, Timeline};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::words::{nearest, quoted};

/// How long an engine may take to answer anything but a search.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// How often a wait looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(20);
const MOST_OPTIONS: usize = 1_000;

/// After an error of the kind [`ErrorKind::Engine`] it is out of step, and must be dropped.
pub struct Engine {
    pub name: String,
    pub(super) process: Process,
    options: Vec<EngineOption>,
    /// Whether it has answered all that it was asked. An interrupt can leave it owing an answer.
    pub is_idle: bool,
}

impl Engine {
    pub fn start(program: &Path, interrupt: &Interrupt) -> Result<Self> {
        let process = Process::start(program).map_err(|cause| {
            let help =
                "give a name on the PATH, or a path such as \"./stockfish\"; it takes no arguments";
            Error::new(
                ErrorKind::Engine,
                format!("cannot start the engine {}: {cause}", program.display()),
            )
            .with_any_help((cause.kind() == io::ErrorKind::NotFound).then(|| help.into()))
        })?;
        let mut engine = Self {
            name: program.display().to_string(),
            process,
            options: Vec::new(),
            is_idle: false,
        };
        let (mut name, deadline) = (None, Instant::now() + PATIENCE);
        engine.process.send("uci");
        loop {
            let line = engine
                .next_line(deadline, interrupt)?
                .ok_or_else(|| engine.silence("`uci`").with_help("is it a UCI chess engine?"))?;
            match &line.split_whitespace().collect::<Vec<_>>()[..] {
                ["uciok", ..] => break,
                ["id", "name", words @ ..] => name = Some(words.join(" ")),
                ["option", words @ ..] if engine.options.len() < MOST_OPTIONS => {
                    engine.options.extend(EngineOption::parse(words))
                }
                _ => {}
            }
        }
        engine.process.send("ucinewgame");
        engine.synchronise(interrupt)?;
        engine.name = name.unwrap_or(engine.name);
        Ok(engine)
    }

    pub(super) fn fault(&self, complaint: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Engine, format!("the engine {} {complaint}", self.name))
    }

    pub(super) fn silence(&self, asked: &str) -> Error {
        self.fault(format_args!("did not answer {asked} within {} seconds", PATIENCE.as_secs()))
    }

    /// `None` once the deadline has passed, even if the engine is still talking.
    pub(super) fn next_line(
        &mut self,
        deadline: Instant,
        interrupt: &Interrupt,
    ) -> Result<Option<String>> {
        while Instant::now() < deadline {
            interrupt.check()?;
            match self.process.listen(GLANCE) {
                Heard::Line(line) => return Ok(Some(line)),
                Heard::Nothing => {}
                Heard::Closed => {
                    let ending = self.process.ending();
                    return Err(self.fault(format_args!("stopped without answering ({ending})")));
                }
            }
        }
        Ok(None)
    }

    /// Passes over whatever the engine still had to say, until it is ready.
    pub(super) fn synchronise(&mut self, interrupt: &Interrupt) -> Result<()> {
        self.is_idle = false;
        self.process.send("isready");
        let deadline = Instant::now() + PATIENCE;
        while self.next_line(deadline, interrupt)?.ok_or_else(|| self.silence("`isready`"))?
            != "readyok"
        {}
        self.is_idle = true;
        Ok(())
    }

    pub fn options(&self) -> &[EngineOption] {
        &self.options
    }

    pub fn option(&mut self, name: &str) -> Option<&mut EngineOption> {
        self.options.iter_mut().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    pub fn set_option(
        &mut self,
        name: &str,
        value: Option<&str>,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let Some(option) = self.option(name) else {
            let near = nearest(name, self.options.iter().map(|option| option.name.as_str()));
            return Err(Error::value(format!("{} has no option {}", self.name, quoted(name)))
                .with_any_help(near.map(|near| format!("did you mean \"{near}\"?")))
                .with_help("`option` lists them"));
        };
        let command = option.set(value)?;
        self.process.send(&command);
        self.synchronise(interrupt)
    }

    /// Sends a position as a start and the moves from it.
    pub(super) fn set_position(
        &mut self,
        start: &Position,
        moves: &[Move],
        interrupt: &Interrupt,
    ) -> Result<()> {
        let is_960 = start.rules() == Rules::Chess960;
        match self.option("UCI_Chess960").map(|option| option.value == "true") {
            Some(was_960) if was_960 != is_960 => {
                self.set_option("UCI_Chess960", Some(&is_960.to_string()), interrupt)?
            }
            None if is_960 => {
                return Err(Error::value(format!("{} does not play Chess960", self.name)));
            }
            _ => self.synchronise(interrupt)?,
        }
        let mut command = if *start == Position::START {
            "position startpos".into()
        } else {
            format!("position fen {}", start.fen())
        };
        let mut position = *start;
        for (index, &mv) in moves.iter().enumerate() {
            command += &format!(
                "{} {}",
                if index == 0 { " moves" } else { "" },
                Notation::UCI.write(&position, mv)
            );
            position.play(mv);
        }
        self.process.send(&command);
        Ok(())
    }
}

/// Engines may crash on a diagram that is not chess.
pub fn require_real(position: &Position) -> Result<()> {
    match position.impossibility() {
        Some(reason) => {
            Err(Error::value(format!("an engine needs a legal chess position, but {reason}")))
        }
        None => Ok(()),
    }
}

/// As much of the way to a ply as an engine can take, so that it knows of repetitions.
pub fn history(timeline: &Timeline, ply: usize) -> (&Position, &[Move]) {
    const MOST_PLIES: usize = 600;
    let is_sendable = |&at: &usize| {
        !timeline.moves()[at].is_null() && timeline.positions()[at].impossibility().is_none()
    };
    let first = (0..ply).rev().take(MOST_PLIES).take_while(is_sendable).last().unwrap_or(ply);
    (&timeline.positions()[first], &timeline.moves()[first..ply])
}

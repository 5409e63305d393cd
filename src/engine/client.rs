//! A UCI engine: the handshake, waiting for its answers, and giving it a position.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::options::{OptionValue, Options};
use super::process::{Process, Program, Received};
use crate::chess::{Move, Notation, Position, Rules, Timeline};
use crate::error::{Error, ErrorKind, Result};
use crate::host::{self, Instant};
use crate::interrupt::Interrupt;

/// How long an engine may take over an answer that needs no work.
pub const REPLY_TIMEOUT: Duration = Duration::from_secs(5);
/// How long an engine has to heed `stop`, before another is started in its place.
const STOP_TIMEOUT: Duration = Duration::from_secs(30);
/// A longer wait is announced.
const SHORT_WAIT: Duration = Duration::from_secs(2);
/// How often a wait looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Tells the user, from any thread, what is being waited for.
pub type Announcer = Arc<dyn Fn(&str) + Send + Sync>;

pub struct UciClient {
    pub name: String,
    pub(super) process: Process,
    pub(super) options: Options,
    pub(super) activity: Activity,
    hash_contents: HashContents,
    announce: Announcer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Activity {
    Idle,
    /// It owes an answer. If nobody is waiting for that, it is out of step for good.
    Busy,
    /// It was told to stop at this time, and owes a move.
    Stopping(Instant),
}

/// What its hash table holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HashContents {
    Nothing,
    /// See [`EnginePosition::game`].
    Of(Option<usize>),
}

/// A position to be sent, as a start and the moves from it.
#[derive(Clone, Copy)]
pub struct EnginePosition<'s> {
    pub start: &'s Position,
    pub moves: &'s [Move],
    /// Within one game an engine may use what it has found before. With `None` it starts afresh.
    pub game: Option<usize>,
}

impl<'s> EnginePosition<'s> {
    /// A ply, with as many of the plies before it as an engine can take, up to `most_plies`.
    pub fn at(timeline: &'s Timeline, ply: usize, most_plies: usize) -> Self {
        const MOST_SENT: usize = 600;
        let is_sendable = |&at: &usize| {
            !timeline.moves()[at].is_null() && timeline.positions()[at].impossibility().is_none()
        };
        let earlier = (0..ply).rev().take(most_plies.min(MOST_SENT));
        let first = earlier.take_while(is_sendable).last().unwrap_or(ply);
        Self {
            start: &timeline.positions()[first],
            moves: &timeline.moves()[first..ply],
            game: None,
        }
    }

    /// A position, however it came about.
    pub fn alone(position: &'s Position) -> Self {
        Self { start: position, moves: &[], game: None }
    }

    /// A ply, with the moves before it only if a position has been repeated, so that a draw is near.
    /// Otherwise one answer serves every game that gets there.
    pub fn with_repetitions(timeline: &'s Timeline, ply: usize) -> Self {
        let reversible = ply.min(timeline.positions()[ply].halfmoves() as usize);
        let has_repeated = (ply - reversible..=ply).any(|ply| timeline.repetitions(ply) > 1);
        Self::at(timeline, ply, if has_repeated { reversible } else { 0 })
    }

    pub fn position(&self) -> Position {
        self.moves.iter().fold(*self.start, |position, &mv| position.after(mv))
    }

    fn command(&self) -> String {
        let mut command = if *self.start == Position::START {
            "position startpos".into()
        } else {
            format!("position fen {}", self.start.fen())
        };
        if !self.moves.is_empty() {
            command += " moves";
        }
        let mut position = *self.start;
        for &mv in self.moves {
            command += &format!(" {}", Notation::UCI.write(&position, mv));
            position.play(mv);
        }
        command
    }
}

impl UciClient {
    pub(super) fn start(
        program: &Program,
        announce: Announcer,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let name = program.path.display().to_string();
        let process = Process::start(program).map_err(|cause| not_started(&name, &cause))?;
        let mut client = Self {
            name,
            process,
            options: Options::default(),
            activity: Activity::Busy,
            hash_contents: HashContents::Nothing,
            announce,
        };
        client.shake_hands(interrupt)?;
        client.process.send("ucinewgame");
        client.synchronise(interrupt)?;
        Ok(client)
    }

    fn shake_hands(&mut self, interrupt: &Interrupt) -> Result<()> {
        let deadline = Instant::now() + REPLY_TIMEOUT;
        let mut name = None;
        self.process.send("uci");
        while let Some(line) = self.next_line(deadline, interrupt)? {
            match &line.split_whitespace().collect::<Vec<_>>()[..] {
                ["uciok", ..] => {
                    self.name = name.unwrap_or(self.name.clone());
                    return Ok(());
                }
                ["id", "name", words @ ..] => name = Some(words.join(" ")),
                ["option", words @ ..] => self.options.declare(words),
                _ => {}
            }
        }
        Err(self
            .fault(format_args!("did not answer `uci` within {} seconds", REPLY_TIMEOUT.as_secs()))
            .with_help("is it a UCI chess engine? Some need an argument, such as --uci"))
    }

    pub(super) fn fault(&self, complaint: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Engine, format!("the engine {} {complaint}", self.name))
            .with_last_lines(self.process.last_lines())
    }

    /// `None` once the deadline has passed, even if the engine is still talking.
    pub(super) fn next_line(
        &mut self,
        deadline: Instant,
        interrupt: &Interrupt,
    ) -> Result<Option<String>> {
        while Instant::now() < deadline {
            interrupt.check()?;
            match self.process.listen(POLL_INTERVAL) {
                Received::Line(line) => {
                    if !is_routine(&line) {
                        self.process.remember(&line);
                    }
                    return Ok(Some(line));
                }
                Received::Nothing => {}
                Received::Closed => {
                    let ending = self.process.ending();
                    return Err(self.fault(format_args!("stopped without answering ({ending})")));
                }
            }
        }
        Ok(None)
    }

    /// Passes over all that the engine says until a line has this word. False if the deadline comes first.
    fn wait_for(&mut self, word: &str, deadline: Instant, interrupt: &Interrupt) -> Result<bool> {
        while let Some(line) = self.next_line(deadline, interrupt)? {
            if line.split_whitespace().next() == Some(word) {
                self.activity = Activity::Idle;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn announce_wait(&self, goal: &str) {
        (self.announce)(&format!(
            "Waiting for the engine {} to {goal}. Ctrl-C ends it.",
            self.name
        ));
    }

    /// There is no deadline, since a network or tables may take minutes to load.
    fn synchronise(&mut self, interrupt: &Interrupt) -> Result<()> {
        self.activity = Activity::Busy;
        self.process.send("isready");
        if !self.wait_for("readyok", Instant::now() + SHORT_WAIT, interrupt)? {
            self.announce_wait("get ready");
            while !self.wait_for("readyok", Instant::now() + REPLY_TIMEOUT, interrupt)? {}
        }
        Ok(())
    }

    /// Whether it can be used again, once any move that it owes has come.
    pub(super) fn wait_until_idle(&mut self, interrupt: &Interrupt) -> Result<bool> {
        let Activity::Stopping(since) = self.activity else { return Ok(true) };
        if self.wait_for("bestmove", Instant::now() + SHORT_WAIT, interrupt)? {
            return Ok(true);
        }
        self.announce_wait("stop");
        self.wait_for("bestmove", since + STOP_TIMEOUT, interrupt)
    }

    /// Any option that is not among the settings goes back to its default.
    pub(super) fn configure(&mut self, settings: &[OptionValue]) {
        self.options.bring_to(settings).iter().for_each(|command| self.process.send(command));
    }

    pub(super) fn set_option(
        &mut self,
        name: &str,
        value: Option<&str>,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let command = self.options.set(name, value, &self.name)?;
        self.process.send(&command);
        self.synchronise(interrupt)
    }

    pub(super) fn set_up(
        &mut self,
        subject: EnginePosition,
        mut settings: Vec<OptionValue>,
        interrupt: &Interrupt,
    ) -> Result<()> {
        const CHESS960: &str = "UCI_Chess960";
        let is_960 = subject.start.rules() == Rules::Chess960;
        if is_960 && !self.options.has(CHESS960) {
            return Err(Error::value(format!("{} does not play Chess960", self.name)));
        }
        settings.push(OptionValue::new(CHESS960, is_960));
        self.configure(&settings);
        let is_same_game =
            subject.game.is_some() && self.hash_contents == HashContents::Of(subject.game);
        if !is_same_game && self.hash_contents != HashContents::Nothing {
            self.process.send("ucinewgame");
        }
        self.hash_contents = HashContents::Of(subject.game);
        self.synchronise(interrupt)?;
        self.process.send(&subject.command());
        Ok(())
    }
}

fn not_started(name: &str, cause: &io::Error) -> Error {
    if !host::HAS_PROGRAMS {
        return super::no_engine();
    }
    let error = Error::new(ErrorKind::Engine, format!("cannot start the engine {name}: {cause}"));
    if cause.kind() != io::ErrorKind::NotFound {
        error
    } else if name.contains(" -") {
        error
            .with_help("give its arguments apart: `engine \"gnuchess\" \"--uci\"`, or --engine-arg")
    } else {
        error.with_help("give a name on the PATH, or a path such as \"./stockfish\"")
    }
}

/// Whether a line is the protocol's usual business, which would not explain a fault.
fn is_routine(line: &str) -> bool {
    match line.split_whitespace().next() {
        Some("info") => !line.split_whitespace().any(|word| word == "string"),
        Some("id" | "option" | "uciok" | "readyok" | "bestmove") => true,
        _ => false,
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

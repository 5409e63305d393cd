//! The facade: statements applied to a board, each of them whole or not at all.

mod commands;
mod current_line;
mod editor;
mod executor;
mod preview;
mod script;
mod tasks;
#[cfg(test)]
mod tests;
mod topics;
mod transcript;

use std::num::NonZeroUsize;

use encoding_rs::Encoding;

pub(crate) use commands::vocabulary;
pub(crate) use executor::Flow;
pub(crate) use preview::Preview;
pub(crate) use script::Script;
pub(crate) use tasks::Checking;
pub(crate) use topics::Topic;

use crate::chess::{BitBoard, Color, Letters, Notation, Position};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::pgn::ReadOptions;
use crate::pipeline::Workers;
use crate::query::{Names, Value};
use crate::render::{Diagram, Output, Sink};
use crate::source::Source;
use commands::OpenGames;
use editor::GameEditor;
use executor::Executor;
use transcript::Transcript;

/// A board, the game that led to it, and the user's names.
///
/// ```
/// let mut session = tura::Session::new();
/// session.run("e4 e5 Bc4 Nc6 Qh5 Nf6")?;
/// let values = session.run("attackers(f7) & white; which move: mate")?;
/// assert_eq!(values[0].to_string(), "[c4 h5]");
/// assert_eq!(values[1].to_string(), "Qxf7#");
/// # Ok::<(), tura::Error>(())
/// ```
#[derive(Default)]
pub struct Session {
    editor: GameEditor,
    names: Names,
    pub(crate) settings: Settings,
    open_games: Option<OpenGames>,
    engine: Option<Engine>,
    transcript: Transcript,
    interrupt: Interrupt,
    warnings: Vec<Error>,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub notation: Notation,
    pub viewer: Color,
    /// Of game files. `None` is UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// What game files are tried in before the notation's letters.
    file_letters: Letters,
    /// `None` is every core.
    pub threads: Option<NonZeroUsize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            notation: Notation::default(),
            viewer: Color::White,
            encoding: None,
            file_letters: Letters::English,
            threads: None,
        }
    }
}

impl Settings {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions::new(self.encoding, &[self.file_letters, self.notation.letters])
    }

    pub fn threads(&self) -> NonZeroUsize {
        self.threads
            .or_else(|| std::thread::available_parallelism().ok())
            .unwrap_or(NonZeroUsize::MIN)
    }
}

/// What it takes to put a session back as it was.
struct Checkpoint {
    editor: editor::EditorCheckpoint,
    names: usize,
    open_games: Option<OpenGames>,
    transcript: usize,
    settings: Settings,
}

impl Session {
    /// A session at the starting position.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs statements, and gives what `tura` would print for them: each value, and as
    /// [`Value::Text`] whatever else was asked for. A program can read and write files and start an
    /// engine, so run only those that you trust.
    ///
    /// # Errors
    ///
    /// The first statement that fails ends the run. It changes nothing; those before it stand.
    ///
    /// ```
    /// let mut session = tura::Session::new();
    /// let error = session.run("e4; e5 Ke3").unwrap_err();
    /// assert_eq!(error.kind(), tura::ErrorKind::IllegalMove);
    /// assert_eq!(error.location(), Some((1, 8)));
    /// assert_eq!(session.run("ply")?, [tura::Value::Number(Some(1))]);
    /// # Ok::<(), tura::Error>(())
    /// ```
    pub fn run(&mut self, program: &str) -> Result<Vec<Value>, Error> {
        let script = Script::inline(Source::new("program", program));
        let mut outputs = Vec::new();
        let outcome = self.execute(&script, &mut outputs);
        self.interrupt.clear();
        self.warnings.clear();
        let mut values = Vec::new();
        for output in outputs {
            match output {
                Output::Warning(warning) | Output::Fault(warning) => self.warnings.push(warning),
                other => values.extend(other.into_values()),
            }
        }
        outcome.map(|_| values)
    }

    /// The warnings of the latest [`run`](Self::run).
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The position on the board, as FEN.
    pub fn fen(&self) -> String {
        self.position().fen()
    }

    /// A handle with which another thread can stop a [`run`](Self::run).
    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    pub(crate) fn execute(&mut self, script: &Script, out: &mut dyn Sink) -> Result<Flow> {
        crate::with_deep_stack(|| Executor::new(self, script, out).program())
    }

    /// For moves typed and shown, and for those in files.
    pub(crate) fn use_notation(&mut self, notation: Notation) {
        self.settings.notation = notation;
        self.settings.file_letters = notation.letters;
        self.transcript.record_text(format!("notation {notation}"));
    }

    pub(crate) fn position(&self) -> &Position {
        self.editor.position()
    }

    pub(crate) fn names(&self) -> &Names {
        &self.names
    }

    pub(crate) fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.editor.game().tags().pairs.iter().map(|(name, _)| name.as_str())
    }

    /// The move just played, with its number and comments.
    pub(crate) fn caption(&self) -> String {
        let editor = &self.editor;
        let before = || &editor.timeline().positions()[editor.ply() - 1];
        let played = editor.last_move().map(|mv| self.settings.notation.numbered(before(), mv));
        let comments = editor
            .game()
            .notes(editor.cursor())
            .comment_texts()
            .map(|comment| format!("{{{comment}}}"));
        played.into_iter().chain(comments).collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn diagram(&self) -> Diagram {
        let (position, viewer) = (*self.position(), self.settings.viewer);
        let repetitions = self.editor.timeline().repetitions(self.editor.ply());
        Diagram {
            position,
            last_move: self.editor.last_move(),
            marked: BitBoard::EMPTY,
            viewer,
            repetitions,
        }
    }

    pub(crate) fn workers(&self) -> Workers {
        Workers { threads: self.settings.threads(), interrupt: self.interrupt.clone() }
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            editor: self.editor.checkpoint(),
            names: self.names.len(),
            open_games: self.open_games.clone(),
            transcript: self.transcript.len(),
            settings: self.settings.clone(),
        }
    }

    fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.editor.roll_back(checkpoint.editor);
        self.names.truncate(checkpoint.names);
        self.transcript.truncate(checkpoint.transcript);
        self.open_games = checkpoint.open_games;
        self.settings = checkpoint.settings;
    }
}

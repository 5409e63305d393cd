//! What went wrong, where, and the way out.

use std::fmt;
use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::interrupt::Interrupted;
use crate::source::{Place, Source, Span};

/// The kinds of failure that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not the language, or not the format that it should be in.
    Syntax,
    /// The text stops while a bracket, a comment, a board or an expression is still open.
    Incomplete,
    /// A name is unknown, or cannot be defined.
    Name,
    /// A value is of the wrong type for its place.
    Type,
    /// A move is against the rules.
    IllegalMove,
    /// A move as written could mean several.
    AmbiguousMove,
    /// A command or an operator cannot work with this value, or in this state.
    Value,
    /// An `assert` did not hold.
    Assertion,
    /// The input is past a stated limit.
    Limit,
    /// A file or the output could not be read or written.
    Io,
    /// The reader of the output has gone.
    OutputClosed,
    /// The engine is missing or misbehaved.
    Engine,
    /// The work was stopped through an [`Interrupt`](crate::Interrupt).
    Interrupted,
    /// The work has passed its time limit.
    TimedOut,
    /// A sandboxed session was asked to touch a file or another program.
    Forbidden,
    /// A game has something for which PGN has no place, such as a sound.
    LeftOut,
}

/// A failure, or a warning, with its place in the text.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    /// The message without its subject, if it has one.
    cause: Option<String>,
    help: Option<String>,
    /// Whether the help goes by spelling alone.
    is_help_a_guess: bool,
    retry: Option<String>,
    /// What another program said before it failed.
    last_lines: Vec<String>,
    span: Option<Span>,
    source: Option<Arc<Source>>,
    /// The outermost call of a procedure, or `run`, that led to it.
    call: Option<Place>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, in one line. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// A way out, where one is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// A whole statement that would work, and may be what was meant.
    pub fn retry(&self) -> Option<&str> {
        self.0.retry.as_deref()
    }

    /// The line and the column, both counted from 1, at which the fault begins.
    pub fn location(&self) -> Option<(usize, usize)> {
        let Place { source, span } = self.place()?;
        Some(source.location(span.start))
    }

    /// The file that [`location`](Self::location) is in, or what the text was given as, such as
    /// `condition`.
    pub fn source_name(&self) -> Option<&str> {
        self.0.source.as_deref().map(Source::name)
    }

    /// One with no place, as for the games that a caller hands to [`Database::create`](crate::Database::create).
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details {
            kind,
            message,
            cause: None,
            help: None,
            is_help_a_guess: false,
            retry: None,
            last_lines: Vec::new(),
            span: None,
            source: None,
            call: None,
        }))
    }

    /// A message in two parts, the second of which is enough beside the text that it is about.
    pub(crate) fn about(
        kind: ErrorKind,
        subject: impl fmt::Display,
        cause: impl fmt::Display,
    ) -> Self {
        let mut error = Self::new(kind, format_args!("{subject}: {cause}"));
        error.0.cause = Some(cause.to_string());
        error
    }

    pub(crate) fn syntax(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Syntax, message)
    }

    pub(crate) fn value(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Value, message)
    }

    pub(crate) fn limit(what: &str, limit: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Limit, format!("{what}: the limit is {limit}"))
    }

    pub(crate) fn size_limit(what: &str, bytes: usize) -> Self {
        match bytes >> 20 {
            0 => Self::limit(what, format_args!("{} KiB", bytes >> 10)),
            mebibytes => Self::limit(what, format_args!("{mebibytes} MiB")),
        }
    }

    pub(crate) fn too_deeply_nested() -> Self {
        Self::limit("variations are nested too deeply", crate::limits::VARIATION_DEPTH)
    }

    pub(crate) fn too_deep_in_blocks() -> Self {
        Self::limit("blocks and calls are nested too deeply", crate::limits::BLOCK_DEPTH)
    }

    pub(crate) fn too_deep_in_scripts() -> Self {
        Self::limit("scripts are nested too deeply", crate::limits::RUN_DEPTH)
    }

    pub(crate) fn too_many_moves() -> Self {
        Self::limit("this game is too long", format_args!("{} moves", crate::limits::GAME_MOVES))
    }

    pub(crate) fn too_many_for_page() -> Self {
        Self::limit("these are too many games for one page", crate::limits::PAGE_GAMES)
            .with_help("choose fewer with --limit N, or at the prompt with `limit N` in the search")
    }

    pub(crate) fn file(action: &str, path: &Path, cause: &io::Error) -> Self {
        if let Some(&stop) = cause.get_ref().and_then(|inner| inner.downcast_ref::<Interrupted>()) {
            return stop.into();
        }
        Self::new(ErrorKind::Io, format!("cannot {action} {}: {cause}", path.display()))
    }

    pub(crate) fn output(cause: io::Error) -> Self {
        const ERROR_PIPE_NOT_CONNECTED: i32 = 233;
        let is_closed = cause.kind() == io::ErrorKind::BrokenPipe
            || cfg!(windows) && cause.raw_os_error() == Some(ERROR_PIPE_NOT_CONNECTED);
        let kind = if is_closed { ErrorKind::OutputClosed } else { ErrorKind::Io };
        Self::new(kind, format!("cannot write the output: {cause}"))
    }

    /// Sets the span, unless a closer one is already known.
    #[must_use]
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Says which text the span is in, unless that is already known.
    #[must_use]
    pub(crate) fn within(mut self, source: &Arc<Source>) -> Self {
        if self.0.span.is_some() && self.0.source.is_none() {
            self.0.source = Some(Arc::clone(source));
        }
        self
    }

    /// As [`Self::within`]. With no span of its own, it is about all of the text.
    #[must_use]
    pub(crate) fn in_whole(self, source: &Arc<Source>) -> Self {
        self.at((0..source.text().len()).into()).within(source)
    }

    #[must_use]
    pub(crate) fn placed(self, place: &Place) -> Self {
        self.at(place.span).within(&place.source)
    }

    /// Sets the place, whatever was known.
    #[must_use]
    pub(crate) fn moved_to(mut self, Place { source, span }: Place) -> Self {
        (self.0.source, self.0.span) = (Some(source), Some(span));
        self
    }

    #[must_use]
    pub(crate) fn in_call(mut self, call: Place) -> Self {
        self.0.call = Some(call);
        self
    }

    pub(crate) fn call(&self) -> Option<&Place> {
        self.0.call.as_ref()
    }

    /// Sets the way out, unless a closer one is already known.
    #[must_use]
    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        self.with_any_help(Some(help.into()))
    }

    #[must_use]
    pub(crate) fn with_any_help(mut self, help: Option<String>) -> Self {
        self.0.help = self.0.help.take().or(help);
        self
    }

    /// Sets a better way out than the one that is known.
    #[must_use]
    pub(crate) fn with_better_help(mut self, help: String) -> Self {
        (self.0.help, self.0.is_help_a_guess) = (Some(help), false);
        self
    }

    /// Sets a way out that rests on the look of a word, and gives way to one that rests on its meaning.
    #[must_use]
    pub(crate) fn with_guess(mut self, help: String) -> Self {
        (self.0.help, self.0.is_help_a_guess) = (Some(help), true);
        self
    }

    #[must_use]
    pub(crate) fn without_guess(mut self) -> Self {
        self.0.help.take_if(|_| self.0.is_help_a_guess);
        self
    }

    #[must_use]
    pub(crate) fn with_retry(mut self, statement: String) -> Self {
        self.0.retry = Some(statement);
        self
    }

    #[must_use]
    pub(crate) fn with_last_lines(mut self, lines: Vec<String>) -> Self {
        self.0.last_lines = lines;
        self
    }

    pub(crate) fn last_lines(&self) -> &[String] {
        &self.0.last_lines
    }

    #[must_use]
    pub(crate) fn with_context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    #[must_use]
    pub(crate) fn about_game(self, number: usize) -> Self {
        self.with_context(format_args!("game {number}"))
    }

    /// The message, less any subject that was given to [`Self::about`].
    pub(crate) fn cause(&self) -> &str {
        self.0.cause.as_deref().unwrap_or(self.message())
    }

    /// Whether the work was stopped from outside, so that no part of the input is to blame.
    pub(crate) fn is_stop(&self) -> bool {
        matches!(self.kind(), ErrorKind::Interrupted | ErrorKind::TimedOut)
    }

    pub(crate) fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub(crate) fn place(&self) -> Option<Place> {
        Some(Place { source: self.0.source.clone()?, span: self.0.span? })
    }
}

/// As `file:line:column: message`.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(source), Some((line, column))) = (&self.0.source, self.location()) {
            write!(f, "{}:{line}:{column}: ", source.name())?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

impl From<Interrupted> for Error {
    fn from(stop: Interrupted) -> Self {
        match stop {
            Interrupted::Raised => Self::new(ErrorKind::Interrupted, stop),
            Interrupted::OutOfTime(_) => Self::new(ErrorKind::TimedOut, stop),
        }
    }
}

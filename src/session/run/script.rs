//! Programs, and reading them from files.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::host::{self, with_deep_stack};
use crate::interrupt::Interrupt;
use crate::io::{Stream, name_of};
use crate::limits;
use crate::query::Procedure;
use crate::session::commands::{Command, Effect};
use crate::source::{Source, Spanned};
use crate::syntax::ast::Statement;
use crate::syntax::{Rule, Statements};

#[derive(Clone)]
pub struct Script {
    pub source: Arc<Source>,
    /// The file, if it came from one. Paths in the script are relative to it.
    path: Option<Arc<Path>>,
}

impl Script {
    pub fn inline(source: Arc<Source>) -> Self {
        Self { source, path: None }
    }

    /// `-` is standard input.
    pub fn read(path: &Path, interrupt: &Interrupt) -> Result<Self> {
        let stream =
            Stream::open(path, interrupt).map_err(|cause| Error::file("read", path, &cause))?;
        let source = read_text(Path::new(&name_of(path)), stream)?;
        Ok(Self { source, path: (path != Path::new("-")).then(|| path.into()) })
    }

    /// The text that an editor holds for a file, which may not be saved.
    pub fn unsaved(name: &str, text: &str, path: Option<&Path>) -> Self {
        Self { source: Source::new(name, text), path: path.map(Arc::from) }
    }

    /// `name` stands for its file in errors.
    pub fn of_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        read_text(Path::new(name), bytes).map(Self::inline)
    }

    /// The one that a procedure was defined in.
    pub(super) fn of_procedure(procedure: &Procedure) -> Self {
        Self { source: Arc::clone(&procedure.place.source), path: procedure.file.clone() }
    }

    /// Other text, whose paths mean what they would here.
    pub(super) fn with_source(&self, source: Arc<Source>) -> Self {
        Self { source, path: self.path.clone() }
    }

    pub fn file(&self) -> Option<Arc<Path>> {
        self.path.clone()
    }

    /// False only if none of its own statements writes a file.
    pub fn may_save(&self) -> bool {
        self.may_have(|command| command.has(Effect::Writes))
    }

    pub(super) fn may_have_tests(&self) -> bool {
        self.may_have(|command| command.rule == Rule::test_command)
    }

    /// What does not parse here may do so once the user's names are known.
    fn may_have(&self, is_wanted: impl Fn(&Command) -> bool + Sync) -> bool {
        let mut statements = Statements::new(self.source.text());
        let mut is_one =
            |inner: &Statement| inner.phrase().map(Command::of).is_some_and(&is_wanted);
        let has_one = |parsed: Result<Spanned<Statement>>| {
            parsed.map_or(true, |statement| statement.node.any(&mut is_one))
        };
        with_deep_stack(|| std::iter::from_fn(|| statements.next(|_| false)).any(has_one))
    }

    /// Where its paths begin.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// The file that a path in this script means.
    pub fn locate(&self, written: &str) -> PathBuf {
        path_from(self.folder(), written)
    }
}

/// `~/` is the home folder.
pub fn path_from(folder: &Path, written: &str) -> PathBuf {
    match (written.strip_prefix("~/"), host::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => folder.join(written),
    }
}

fn read_text(name: &Path, reader: impl Read) -> Result<Arc<Source>> {
    let mut bytes = Vec::new();
    let most = limits::SCRIPT_BYTES as u64 + 1;
    reader.take(most).read_to_end(&mut bytes).map_err(|cause| Error::file("read", name, &cause))?;
    let name = name.display().to_string();
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(Error::syntax(format!("{name} is a binary file, not text")));
    }
    if bytes.len() > limits::SCRIPT_BYTES {
        return Err(Error::size_limit(&format!("{name} is too large"), limits::SCRIPT_BYTES));
    }
    let source = Source::new(name, text);
    match source.text().find(char::REPLACEMENT_CHARACTER) {
        Some(at) if is_malformed => Err(Error::syntax("these bytes are not UTF-8")
            .at((at..at).into())
            .within(&source)
            .with_help("save the file as UTF-8")),
        _ => Ok(source),
    }
}

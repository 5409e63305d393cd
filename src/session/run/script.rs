//! Programs, and reading them from files.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::io::{Stream, name_of};
use crate::limits;
use crate::pipeline::with_deep_stack;
use crate::session::commands::{Command, Effect};
use crate::source::{Source, Spanned};
use crate::syntax::Statements;
use crate::syntax::ast::Statement;

#[derive(Clone)]
pub struct Script {
    pub source: Arc<Source>,
    /// The file, if it came from one. Paths in the script are relative to it.
    path: Option<PathBuf>,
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

    /// False only if it surely writes no file. What does not parse here may do so once the user's
    /// names are known.
    pub fn may_save(&self) -> bool {
        let mut statements = Statements::new(self.source.text());
        let writes =
            |parsed: Result<Spanned<Statement>>| match parsed.map(|statement| statement.node) {
                Ok(Statement::Command(phrase)) => Command::of(&phrase).has(Effect::Writes),
                other => other.is_err(),
            };
        with_deep_stack(|| std::iter::from_fn(|| statements.next(|_| false)).any(writes))
    }

    /// The file that a path in this script means.
    pub fn locate(&self, written: &str) -> PathBuf {
        if let (Some(rest), Some(home)) = (written.strip_prefix("~/"), std::env::home_dir()) {
            return home.join(rest);
        }
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).join(written)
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

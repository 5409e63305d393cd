//! The prompt.

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::error::{Error, ErrorKind, Result};
use crate::render::{Audience, Printer};
use crate::session::{Flow, Script, Session};
use crate::source::Source;

pub fn run(mut session: Session, printer: &mut Printer) -> Result<()> {
    let unusable = |cause| Error::new(ErrorKind::Io, format!("cannot use the terminal: {cause}"));
    let mut editor = DefaultEditor::new().map_err(unusable)?;
    printer.audience = Audience::Person;
    loop {
        let input = match editor.readline("> ") {
            Ok(input) => input,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(cause) => return Err(unusable(cause)),
        };
        match session.execute(&Script::inline(Source::new("prompt", input)), printer) {
            Ok(Flow::Quit) => return Ok(()),
            Ok(Flow::Continue) => {}
            Err(error) => printer.error(&error),
        }
    }
}

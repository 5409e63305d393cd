//! `tura -i --json` on a pipe: a session for another program, which gets one reply to each input.

use std::io::{self, BufRead, Read};
use std::path::Path;

use super::App;
use crate::error::{Error, Result};
use crate::limits;
use crate::render::{Output, Reply, Sink};
use crate::session::assist::Assistant;
use crate::session::{Flow, Script};
use crate::syntax::Unfinished;

impl App {
    pub(super) fn serve(&mut self) -> Result<()> {
        self.ctrl_c.spare_the_process();
        self.printer.outlive_reader_if(|| false);
        while let Some(input) = self.next_input()? {
            self.session.interrupt().clear();
            let mut reply = Reply::default();
            let outcome = Script::of_bytes("input", &input)
                .and_then(|script| self.session.execute(&script, &mut reply));
            self.printer.emit(Output::Data(reply.into_line(outcome.as_ref().err())))?;
            if outcome.is_ok_and(|flow| flow == Flow::Quit) {
                break;
            }
        }
        Ok(())
    }

    /// A line, and as many more as the prompt would wait for. Blank lines do not end a block.
    fn next_input(&mut self) -> Result<Option<Vec<u8>>> {
        let (assistant, mut input) = (Assistant::new(&mut self.session), Vec::new());
        let mut stdin = io::stdin().lock().take(limits::SCRIPT_BYTES as u64);
        let unreadable = |cause| Error::file("read", Path::new("standard input"), &cause);
        while stdin.read_until(b'\n', &mut input).map_err(unreadable)? > 0 {
            if stdin.limit() == 0 {
                // What follows would be taken for inputs of its own.
                return Err(Error::size_limit("this input is too long", limits::SCRIPT_BYTES));
            }
            let text = String::from_utf8_lossy(input.strip_suffix(b"\n").unwrap_or(&input));
            let is_in_block = assistant.unfinished(&text) == Some(Unfinished::Block);
            if !is_in_block && !assistant.goes_on(&text) {
                break;
            }
        }
        Ok((!input.is_empty()).then_some(input))
    }
}

//! `tura solve`.

use super::App;
use super::args::SolveArgs;
use super::subcommands::refuse_output_as_input;
use crate::chess::Notation;
use crate::error::{Error, Result};
use crate::io::{Format, Input};
use crate::ops::{self, FileRequest, LineAnswer};
use crate::render::{self, Sink};
use crate::words::counted;

impl App {
    pub(super) fn solve(&mut self, args: &SolveArgs) -> Result<()> {
        let (stipulation, file) = args.resolve().map_err(Error::value)?;
        refuse_output_as_input(&[file.into()])?;
        let settings = &self.session.state.settings;
        let input = Input::open(file, settings.encoding, &self.session.interrupt())?;
        // JSON is for programs, and stays English.
        let is_whole = args.format == Format::Json;
        let notation = if is_whole { Notation::SAN } else { settings.notation };
        let request = FileRequest { stipulation, is_whole, notation };
        let meter = self.printer.meter("solving");
        let mut lines = 0_u64;
        let mut failed = 0_u64;
        ops::solve_lines(input, &request, &self.session.workers(), |answer| {
            lines += 1;
            failed += u64::from(matches!(answer, LineAnswer::Failed(_)));
            meter.set_message(&|_| counted(lines, "problem"));
            render::write_answer(answer, lines, args.format, &mut self.printer)
        })?;
        if failed > 0 {
            return Err(Error::syntax(format!(
                "{} could not be read or solved",
                counted(failed, "problem")
            )));
        }
        Ok(())
    }
}

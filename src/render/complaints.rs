//! Reports about the games of a file, cut short before they become a flood.

use super::{Output, Sink};
use crate::error::{Error, Result};
use crate::words::counted;

const USUAL_ROOM: usize = 10;

pub struct Complaints {
    /// How many faults, and how many warnings, are shown.
    room: usize,
    faults: usize,
    warnings: usize,
    last_undecodable: Option<usize>,
}

impl Default for Complaints {
    fn default() -> Self {
        Self::with_room(USUAL_ROOM)
    }
}

impl Complaints {
    pub fn with_room(room: usize) -> Self {
        Self { room, faults: 0, warnings: 0, last_undecodable: None }
    }

    pub fn is_unbounded(&self) -> bool {
        self.room == usize::MAX
    }

    /// A game that could not be read to its end.
    pub fn fault(&mut self, fault: Error, out: &mut dyn Sink) -> Result<()> {
        self.faults += 1;
        if self.faults <= self.room { out.emit(Output::Fault(fault)) } else { Ok(()) }
    }

    pub fn warn(&mut self, warning: Error, out: &mut dyn Sink) -> Result<()> {
        self.warnings += 1;
        if self.warnings <= self.room { out.emit(Output::Warning(warning)) } else { Ok(()) }
    }

    /// Said once for each file.
    pub fn undecodable(&mut self, file: usize, warning: Error, out: &mut dyn Sink) -> Result<()> {
        if self.last_undecodable.replace(file) == Some(file) {
            return Ok(());
        }
        out.emit(Output::Warning(warning))
    }

    /// Accounts for the warnings left unsaid, and gives the total of the faults if there were any.
    pub fn finish(self, out: &mut dyn Sink) -> Result<Option<Error>> {
        if self.warnings > self.room {
            let total = format!(
                "{} in all, of which {} are shown",
                counted(self.warnings, "warning"),
                self.room
            );
            out.emit(Output::Warning(Error::value(total)))?;
        }
        let unsaid = (self.faults > self.room)
            .then(|| format!("the first {} are shown; `tura check` lists all", self.room));
        Ok((self.faults > 0)
            .then(|| Error::value(counted(self.faults, "broken game")).with_any_help(unsaid)))
    }
}

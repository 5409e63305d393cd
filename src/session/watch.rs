//! Telling the user how a pass over game files is going, and what was wrong in them.

use std::ops::ControlFlow::{self, Continue};

use crate::error::{ErrorKind, Result};
use crate::render::{Complaints, Output, ProgressMeter, Sink};
use crate::search::{Event, Notice, Spot};

/// Lines are written in batches: a search can give millions.
const BATCH_BYTES: usize = 32 << 10;

/// What a broken game does to the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    Lenient,
    Strict,
}

pub struct Watch<'w> {
    out: &'w mut dyn Sink,
    meter: ProgressMeter,
    complaints: Complaints,
    strictness: Strictness,
    pending: Vec<u8>,
    pub games: usize,
}

impl<'w> Watch<'w> {
    pub fn new(out: &'w mut dyn Sink, label: &str, strictness: Strictness) -> Self {
        let meter = out.meter(label);
        Self {
            out,
            meter,
            complaints: Complaints::default(),
            strictness,
            pending: Vec::new(),
            games: 0,
        }
    }

    #[must_use]
    pub fn listing_every_fault(self) -> Self {
        Self { complaints: Complaints::with_room(usize::MAX), ..self }
    }

    /// Deals with a notice, and passes a match on.
    pub fn event<T>(
        &mut self,
        event: Event<T>,
        on_match: impl FnOnce(&mut Self, Spot, T) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        match event {
            Event::Found(spot, found) => on_match(self, spot, found),
            Event::Notice(notice) => self.notice(notice).map(Continue),
        }
    }

    pub fn notice(&mut self, notice: Notice) -> Result<()> {
        self.flush()?;
        let Self { out, meter, complaints, .. } = self;
        match notice {
            Notice::Progress(progress) => {
                self.games = progress.games;
                meter.reach(progress.bytes, progress.total_bytes);
                meter.say(|time| {
                    format!(
                        "{} games, {:.0} a second",
                        progress.games,
                        progress.games as f64 / time.as_secs_f64()
                    )
                });
                Ok(())
            }
            // The rest of a game past the limit may never end, and the outcome is already certain.
            Notice::Fault(fault)
                if fault.kind() == ErrorKind::Limit
                    && self.strictness == Strictness::Strict
                    && !complaints.is_unbounded() =>
            {
                Err(fault)
            }
            Notice::Fault(fault) => complaints.fault(fault, &mut Aside(meter, *out)),
            Notice::FurtherFault(fault) => Aside(meter, *out).emit(Output::Fault(fault)),
            Notice::Warning(warning) => complaints.warn(warning, &mut Aside(meter, *out)),
            Notice::Undecodable(warning, file) => {
                complaints.undecodable(file, warning, &mut Aside(meter, *out))
            }
        }
    }

    pub fn line(&mut self, line: &str) -> Result<()> {
        self.pending.extend(line.as_bytes());
        self.write(b"\n")
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.pending.extend(bytes);
        if self.pending.len() >= BATCH_BYTES { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        Aside(&self.meter, self.out).emit(Output::Data(std::mem::take(&mut self.pending)))
    }

    /// Gives the number of games seen. With broken games among them, a strict pass fails here.
    pub fn finish(mut self) -> Result<usize> {
        self.flush()?;
        drop(self.meter);
        match (self.complaints.finish(self.out)?, self.strictness) {
            (Some(total), Strictness::Strict) => return Err(total),
            (Some(total), Strictness::Lenient) => self.out.emit(Output::Warning(total))?,
            (None, _) => {}
        }
        Ok(self.games)
    }
}

/// Writes with the progress bar out of the way.
struct Aside<'a>(&'a ProgressMeter, &'a mut dyn Sink);

impl Sink for Aside<'_> {
    fn emit(&mut self, output: Output) -> Result<()> {
        self.0.aside(|| self.1.emit(output))
    }
}

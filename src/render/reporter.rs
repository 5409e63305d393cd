//! Telling the user how a pass over game files is going, and what was wrong in them.

use super::advice::Advice;
use super::faults::FaultCounter;
use super::{Meter, OnFault, Output, Sink};
use crate::error::{Error, Result};
use crate::store::{Notice, Observer, Progress};
use crate::words::counted;

/// Lines are written in batches: a search can give millions.
const BATCH_BYTES: usize = 32 << 10;

/// The results go through it too, so that they and the warnings stay in order.
pub struct Reporter<'o> {
    out: &'o mut dyn Sink,
    meter: Box<dyn Meter>,
    /// Results that are not written yet.
    pending: Vec<u8>,
    faults: FaultCounter,
    advice: Advice,
}

impl<'o> Reporter<'o> {
    pub fn new(out: &'o mut dyn Sink, label: &str, on_fault: OnFault) -> Self {
        let meter = out.meter(label);
        Self {
            out,
            meter,
            pending: Vec::new(),
            faults: FaultCounter::new(on_fault),
            advice: Advice::new(),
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

    /// For long text, which is not copied.
    pub fn write_text(&mut self, text: String) -> Result<()> {
        if text.len() < BATCH_BYTES {
            return self.write(text.as_bytes());
        }
        self.flush()?;
        self.pending = text.into_bytes();
        self.flush()
    }

    pub fn emit(&mut self, output: Output) -> Result<()> {
        self.flush()?;
        self.out.emit(output)
    }

    /// Fails if broken games should make it.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        drop(self.meter);
        if self.out.medium().is_screen() {
            self.advice
                .lines()
                .into_iter()
                .try_for_each(|line| self.out.emit(Output::Text(line)))?;
        }
        self.faults.totals(|total| self.out.emit(total))
    }

    pub fn flush(&mut self) -> Result<()> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let data = std::mem::take(&mut self.pending);
        self.out.emit(Output::Data(data))
    }

    pub fn remark(&mut self, remark: String) -> Result<()> {
        self.emit(Output::Remark(remark))
    }

    pub fn warn(&mut self, warning: Error) -> Result<()> {
        self.emit(Output::Warning(warning))
    }

    fn progress(&mut self, Progress { games, bytes, total_bytes }: Progress) {
        if let Some(total) = total_bytes {
            self.meter.set_position(bytes, total);
        }
        self.meter.set_message(&|time| {
            let rate = games as f64 / time.as_secs_f64();
            let (rate, unit) = if rate < 10.0 { (60.0 * rate, "minute") } else { (rate, "second") };
            format!("{}, {rate:.0} a {unit}", counted(games, "game"))
        });
    }
}

impl Observer for Reporter<'_> {
    fn notice(&mut self, notice: Notice) -> Result<()> {
        self.flush()?;
        let show = |output| self.out.emit(output);
        match notice {
            Notice::BrokenGame(faults) => self.faults.broken_game(faults, show)?,
            Notice::Warning(warning) | Notice::PassedOver(warning) => {
                self.faults.warning(warning, show)?;
            }
            Notice::Undecodable(warning)
            | Notice::UnknownTag(warning)
            | Notice::LeftOut(warning)
            | Notice::DistrustedIndex(warning) => self.out.emit(Output::Warning(warning))?,
            Notice::Unindexed(path, options) => self.advice.unindexed.push((path, options)),
            Notice::UnsearchedVariations => self.advice.passed_over_variations = true,
            Notice::NoEvaluations => self.advice.found_no_evaluations = true,
            Notice::Progress(progress) => self.progress(progress),
            Notice::Annotating { game, ply, plies } => {
                self.meter.set_message(&|_| format!("game {game}, ply {ply} of {plies}"));
            }
        }
        Ok(())
    }
}

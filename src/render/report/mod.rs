//! Telling the user how a pass over game files is going, what was wrong in them, and what to try next.

pub(super) mod analysis;
pub mod diagnostic;
pub(super) mod summaries;

use std::path::PathBuf;
use std::time::Duration;

use super::{Meter, Output, Sink};
use crate::error::{Error, ErrorKind, Result};
use crate::host::Instant;
use crate::ops::GameCounts;
use crate::pgn::ReadOptions;
use crate::store::{Notice, Observer};
use crate::words::{counted, on_one_line};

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
    /// The error that ends the work, once its results are out.
    cut_short: Option<Error>,
    has_passed_over_text: bool,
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
            cut_short: None,
            has_passed_over_text: false,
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

    /// For what may be long, and so is not copied.
    pub fn write_all(&mut self, bytes: impl Into<Vec<u8>>) -> Result<()> {
        let bytes = bytes.into();
        if bytes.len() < BATCH_BYTES {
            return self.write(&bytes);
        }
        self.flush()?;
        self.pending = bytes;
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
        if self.out.medium().is_for_person() {
            self.advice
                .lines()
                .into_iter()
                .try_for_each(|line| self.out.emit(Output::Text(line)))?;
        }
        let totals = self.faults.totals(|total| self.out.emit(total));
        self.cut_short.map_or(totals, Err)
    }

    /// For games that are only being opened, whose results are still to come.
    pub fn only_warn_if_cut_short(&mut self) -> Result<()> {
        self.cut_short.take().map_or(Ok(()), |error| self.warn(error))
    }

    /// The counts, with what only the scan's notices tell.
    pub fn complete(&self, counts: GameCounts) -> GameCounts {
        GameCounts {
            has_unread_text: self.has_passed_over_text || self.cut_short.is_some(),
            ..counts
        }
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
}

impl Observer for Reporter<'_> {
    fn notice(&mut self, notice: Notice) -> Result<()> {
        self.flush()?;
        let show = |output| self.out.emit(output);
        match notice {
            Notice::BrokenGame(faults) => self.faults.broken_game(faults, show)?,
            Notice::CutShort(error) => {
                self.cut_short.replace(error).map(Output::Fault).map_or(Ok(()), show)?;
            }
            Notice::Warning(warning) => {
                // Warnings of other kinds are about what the text means, and all of it is kept.
                self.has_passed_over_text |= warning.kind() == ErrorKind::Syntax;
                self.faults.warning(warning, show)?;
            }
            Notice::PassedOver(warning) => {
                self.has_passed_over_text = true;
                self.faults.warning(warning, show)?;
            }
            Notice::Undecodable(warning)
            | Notice::DoubtfulTag(warning)
            | Notice::LeftOut(warning)
            | Notice::DistrustedIndex(warning) => self.out.emit(Output::Warning(warning))?,
            Notice::Unindexed(path, options) => self.advice.unindexed.push((path, options)),
            Notice::UnsearchedVariations => self.advice.passed_over_variations = true,
            Notice::NoEvaluations => self.advice.found_no_evaluations = true,
            Notice::BothSides => self.advice.counted_both_sides = true,
            Notice::Remark(remark) => self.remark(remark)?,
            Notice::Progress(progress) => self.meter.show_scan(progress),
            Notice::Annotating { game, ply, plies } => {
                self.meter.set_message(&|_| format!("game {game}, ply {ply} of {plies}"));
            }
        }
        Ok(())
    }
}

/// How many broken games, and how many warnings, are shown before they would be a flood.
const USUAL_ROOM: usize = 10;

/// What a broken game does to the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFault {
    Warn,
    FailAtEnd,
    /// As `FailAtEnd`, but a game past a limit fails at once, since its text may never end.
    FailSoon,
    /// As `FailAtEnd`, with every fault and warning shown.
    ListAll,
}

/// Each method calls `show` with what there is room for.
struct FaultCounter {
    on_fault: OnFault,
    broken_games: usize,
    warnings: usize,
}

impl FaultCounter {
    fn new(on_fault: OnFault) -> Self {
        Self { on_fault, broken_games: 0, warnings: 0 }
    }

    fn broken_game(
        &mut self,
        faults: Vec<Error>,
        mut show: impl FnMut(Output) -> Result<()>,
    ) -> Result<()> {
        self.broken_games += 1;
        for fault in faults {
            if self.on_fault == OnFault::FailSoon && fault.kind() == ErrorKind::Limit {
                return Err(fault);
            }
            if self.broken_games <= self.room() {
                show(Output::Fault(fault))?;
            }
        }
        Ok(())
    }

    fn warning(&mut self, warning: Error, show: impl FnOnce(Output) -> Result<()>) -> Result<()> {
        self.warnings += 1;
        if self.warnings <= self.room() { show(Output::Warning(warning)) } else { Ok(()) }
    }

    /// Fails if broken games should make it.
    fn totals(&self, mut show: impl FnMut(Output) -> Result<()>) -> Result<()> {
        let room = self.room();
        if self.warnings > room {
            let total =
                format!("{} in all, of which {room} are shown", counted(self.warnings, "warning"));
            show(Output::Warning(Error::value(total)))?;
        }
        if self.broken_games == 0 {
            return Ok(());
        }
        let mut total = Error::value(counted(self.broken_games, "broken game"));
        if self.broken_games > room {
            total = total.with_help(format!("the first {room} are shown; `tura check` lists all"));
        }
        if self.on_fault == OnFault::Warn { show(Output::Warning(total)) } else { Err(total) }
    }

    fn room(&self) -> usize {
        if self.on_fault == OnFault::ListAll { usize::MAX } else { USUAL_ROOM }
    }
}

/// Work that takes longer than this is worth an index.
const SLOW: Duration = Duration::from_secs(1);

struct Advice {
    began: Instant,
    /// The files that were read through for want of an index.
    unindexed: Vec<(PathBuf, ReadOptions)>,
    passed_over_variations: bool,
    found_no_evaluations: bool,
    counted_both_sides: bool,
}

impl Advice {
    /// The work's time counts from now.
    fn new() -> Self {
        Self {
            began: Instant::now(),
            unindexed: Vec::new(),
            passed_over_variations: false,
            found_no_evaluations: false,
            counted_both_sides: false,
        }
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.to_index());
        if self.passed_over_variations {
            lines.push(
                "Variations were passed over. `variations on`, or --variations, searches them."
                    .into(),
            );
        }
        if self.counted_both_sides {
            lines.push("A game counts for both sides where both match.".into());
        }
        if self.found_no_evaluations {
            lines.push("None of these games has evaluations. `tura annotate` adds them.".into());
        }
        lines
    }

    fn to_index(&self) -> Option<String> {
        let (first, options) = self.unindexed.first().filter(|_| self.began.elapsed() > SLOW)?;
        let others = if self.unindexed.len() > 1 { " …" } else { "" };
        let proviso = if *options == ReadOptions::default() {
            ""
        } else {
            ", given the same encoding and notation"
        };
        Some(format!(
            "An index makes most searches much faster. `tura index {}{others}` builds it{proviso}.",
            on_one_line(&first.to_string_lossy())
        ))
    }
}

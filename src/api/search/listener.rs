//! Passing on what a scan reports to the caller's functions.

use std::sync::Arc;

use crate::render::{Meter, Unwatched};
use crate::store::{Notice, Observer};
use crate::{Error, Progress};

type Hear = Arc<dyn Fn(Error) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Listener {
    pub warnings: Option<Hear>,
    /// With none, a fault ends the scan.
    pub faults: Option<Hear>,
    pub progress: Option<Progress>,
}

/// Observes one piece of work.
pub struct Hearing<'h> {
    listener: &'h Listener,
    meter: Box<dyn Meter>,
}

impl Listener {
    pub fn begin(&self, label: &str) -> Hearing<'_> {
        let meter = self.progress.as_ref().map(|progress| progress.meter(label));
        Hearing { listener: self, meter: meter.unwrap_or(Box::new(Unwatched)) }
    }
}

impl Observer for Hearing<'_> {
    fn notice(&mut self, notice: Notice) -> Result<(), Error> {
        match notice {
            Notice::BrokenGame(faults) => {
                for fault in faults {
                    let Some(hear) = &self.listener.faults else { return Err(fault) };
                    hear(fault);
                }
            }
            Notice::CutShort(error) => return Err(error),
            Notice::Warning(warning)
            | Notice::PassedOver(warning)
            | Notice::Undecodable(warning)
            | Notice::DistrustedIndex(warning)
            | Notice::DoubtfulTag(warning)
            | Notice::LeftOut(warning) => {
                if let Some(hear) = &self.listener.warnings {
                    hear(warning);
                }
            }
            Notice::Progress(progress) => self.meter.show_scan(progress),
            Notice::Unindexed(..)
            | Notice::UnsearchedVariations
            | Notice::NoEvaluations
            | Notice::BothSides
            | Notice::Remark(_)
            | Notice::Annotating { .. } => {}
        }
        Ok(())
    }
}

//! Passing on what a scan reports to the caller's functions.

use std::sync::Arc;

use crate::Error;
use crate::store::{Notice, Observer};

type Hear = Arc<dyn Fn(Error) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Listener {
    pub warnings: Option<Hear>,
    /// With none, a fault ends the scan.
    pub faults: Option<Hear>,
}

impl Observer for Listener {
    fn notice(&mut self, notice: Notice) -> Result<(), Error> {
        match notice {
            Notice::BrokenGame(faults) => {
                for fault in faults {
                    let Some(hear) = &self.faults else { return Err(fault) };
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
                if let Some(hear) = &self.warnings {
                    hear(warning);
                }
            }
            Notice::Unindexed(..)
            | Notice::UnsearchedVariations
            | Notice::NoEvaluations
            | Notice::BothSides
            | Notice::Remark(_)
            | Notice::Progress(_)
            | Notice::Annotating { .. } => {}
        }
        Ok(())
    }
}

//! What a scan has to tell besides its results.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::pgn::ReadOptions;

pub enum Notice {
    /// The faults of one game.
    BrokenGame(Vec<Error>),
    /// Something was dropped, guessed at or is in doubt.
    Warning(Error),
    /// Text that is no game.
    PassedOver(Error),
    /// Bytes that are not text. It comes once for a file.
    Undecodable(Error),
    /// An archive ends too soon. Its whole games have come, and the work should fail once it has given
    /// their results.
    CutShort(Error),
    /// A file is read through, since it has no index.
    Unindexed(PathBuf, ReadOptions),
    /// A file is read through, since its index cannot be believed.
    DistrustedIndex(Error),
    /// A query reads a tag that no game had, or a date that is ambiguous. It comes after the last game.
    DoubtfulTag(Error),
    /// Games that match cannot be used, or some seem to be missing. It comes after the last game.
    LeftOut(Error),
    /// A search has passed over variations, and the user has not said that it should. It comes last.
    UnsearchedVariations,
    /// A query reads `eval`, which none of the games that it was asked of had. It comes last.
    NoEvaluations,
    /// A game has counted once for each side. It comes last.
    BothSides,
    /// What the user has asked to be told.
    Remark(String),
    Progress(Progress),
    /// How far an engine has got with one game.
    Annotating {
        game: usize,
        ply: usize,
        plies: usize,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub games: usize,
    /// Of the files as stored.
    pub bytes: u64,
    pub total_bytes: Option<u64>,
}

/// Hears the notices, in file order whatever the number of threads. An error ends the scan.
pub trait Observer {
    fn notice(&mut self, notice: Notice) -> Result<()>;
}

/// For games whose faults are no news.
pub struct OnlyProgress<F>(pub F);

impl<F: FnMut(Progress) -> Result<()>> Observer for OnlyProgress<F> {
    fn notice(&mut self, notice: Notice) -> Result<()> {
        if let Notice::Progress(progress) = notice { self.0(progress) } else { Ok(()) }
    }
}

#[cfg(test)]
impl Observer for Vec<Notice> {
    fn notice(&mut self, notice: Notice) -> Result<()> {
        self.push(notice);
        Ok(())
    }
}

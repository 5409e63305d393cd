//! Telling from the outside whether a file has changed.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::host::{self, Metadata};
use crate::io::chessbase::sisters_of;

/// Times are since 1970.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    modified: Option<Duration>,
    identity: Option<(u64, Duration)>,
}

impl Stamp {
    /// A pipe has none.
    pub fn of_path(path: &Path) -> Result<Option<Self>> {
        if path == Path::new("-") {
            return Ok(None);
        }
        let about = host::metadata(path).map_err(|cause| Error::file("read", path, &cause))?;
        if about.is_dir() {
            return Err(Error::file("read", path, &std::io::ErrorKind::IsADirectory.into()));
        }
        if !about.is_file() {
            return Ok(None);
        }
        let sisters =
            sisters_of(path)?.into_iter().filter_map(|sister| host::metadata(sister).ok());
        Ok(Some(sisters.map(|about| Self::of(&about)).fold(Self::of(&about), Self::with_times_of)))
    }

    /// The games of a ChessBase database change with any of its files.
    fn with_times_of(self, sister: Self) -> Self {
        let changed = sister.identity.unwrap_or_default().1;
        let identity = self.identity.map(|(file, own)| (file, own.max(changed)));
        Self { modified: self.modified.max(sister.modified), identity, ..self }
    }

    /// One that any later edit is sure to change. `None` for what is no file.
    pub fn settled(path: &Path) -> Option<Self> {
        Self::of_path(path).ok().flatten().inspect(|stamp| stamp.wait_for_next_tick())
    }

    /// A file's size and time, as text that outlasts the process.
    pub fn edition(path: &Path) -> Option<String> {
        Self::of_path(path).ok().flatten().map(Self::text)
    }

    pub fn text(self) -> String {
        format!("{} {}", self.size, self.modified.unwrap_or_default().as_nanos())
    }

    pub fn of(about: &Metadata) -> Self {
        let modified = about.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Self { size: about.len(), modified, identity: host::identity(about) }
    }

    /// A new owner or a new link does not count.
    pub fn is_unedited_since(self, earlier: Self) -> bool {
        (self.size, self.modified) == (earlier.size, earlier.modified)
    }

    /// Waits until an edit would give the file another stamp. File systems keep time in ticks, and an
    /// edit in the same tick as the last would not.
    pub fn wait_for_next_tick(self) {
        const FINE_TICK: Duration = Duration::from_millis(20);
        const COARSE_TICK: Duration = Duration::from_secs(2);
        let Some(changed) = self.identity.map(|(_, changed)| changed).or(self.modified) else {
            return;
        };
        let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        host::sleep(tick.saturating_sub(host::since_1970().saturating_sub(changed)));
    }
}

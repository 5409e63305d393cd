//! What a query may use of a session, kept apart from it.

use std::fmt;
use std::time::Duration;

use crate::chess::Position;
use crate::interrupt::Interrupt;
use crate::query::{Environment, Names};
use crate::session::{Session, Settings};
use crate::trust::Trust;

pub struct Snapshot {
    names: Names,
    board: Position,
    settings: Settings,
    time_limit: Option<Duration>,
}

impl Session {
    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot {
            names: self.state.names.clone(),
            board: *self.state.position(),
            settings: self.state.settings.clone(),
            time_limit: self.time_limit,
        }
    }
}

impl Snapshot {
    pub fn trust(&self) -> Trust {
        self.settings.trust
    }

    /// Its time counts from now.
    pub fn interrupt(&self) -> Interrupt {
        Interrupt::default().nested(self.time_limit)
    }

    pub fn environment<'e>(&'e self, interrupt: &'e Interrupt) -> Environment<'e> {
        self.settings.environment(&self.names, self.board, interrupt)
    }
}

impl Default for Snapshot {
    fn default() -> Self {
        Session::new().snapshot()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("fen", &self.board.fen()).finish_non_exhaustive()
    }
}

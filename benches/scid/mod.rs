//! The peer of the index: Scid, as Debian installs it, which needs no display for this.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use crate::common::{Lap, output};

const PROGRAM: &str = "/usr/games/tkscid";
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scid/work.tcl");

/// A database of Scid's own. Each lap is by Scid's clock, and its answer a count of games.
pub struct Base(TempDir);

impl Base {
    pub fn is_installed() -> bool {
        Path::new(PROGRAM).exists()
    }

    pub fn import(games: &str) -> (Self, Lap) {
        let base = Self(tempfile::tempdir().expect("a temporary folder"));
        let lap = base.work("import", &[games]);
        (base, lap)
    }

    pub fn explore(&self, openings: &str) -> Lap {
        self.work("explore", &[openings])
    }

    /// A rook and one to four pawns against a rook.
    pub fn rook_endings(&self) -> Lap {
        self.work("endings", &[])
    }

    pub fn bytes(&self) -> u64 {
        let files = self.0.path().read_dir().expect("the folder can be listed");
        files.flatten().filter_map(|file| file.metadata().ok()).map(|about| about.len()).sum()
    }

    fn work(&self, work: &str, arguments: &[&str]) -> Lap {
        let base = self.0.path().join("base");
        let printed = output(Command::new(PROGRAM).args([SCRIPT, work]).arg(base).args(arguments));
        let (microseconds, games) = printed.split_once(' ').expect("a time and a count");
        (Duration::from_micros(microseconds.parse().expect("a time")), games.into())
    }
}

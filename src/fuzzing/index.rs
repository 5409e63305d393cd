//! The reader of indexes. Checksums catch damage, so this is about an index that was made to pass them.

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use tempfile::TempDir;

use crate::chess::Tags;
use crate::error::Result;
use crate::store::forged;
use crate::{Database, Grouping, Match, Position, Query};

/// Between them they use each part of an index.
const CONDITIONS: [&str; 8] = [
    "player == \"A\" and @Date > 2000",
    "Nf3 or played a6",
    "signature == \"KQvK\" or count(P) < 7",
    "at(\"e4 e5\")",
    "mate or stalemate or promotion or enpassant",
    "clock == 90",
    "note contains \"gambit\"",
    "any move: check",
];
const COLUMNS: &str =
    "fen, san, moves, eco, eval, @Site, repetitions, origin(to), pinned, forks, won";

struct Sample {
    _folder: TempDir,
    games: Database,
    path: PathBuf,
    sound: Vec<u8>,
    queries: Vec<Query>,
    explore: Grouping,
}

static SAMPLE: LazyLock<Mutex<Sample>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    fs::write(&path, include_str!("index.pgn")).unwrap();
    let games = Database::open([&path]).unwrap();
    let games = games.with_threads(NonZeroUsize::MIN).with_broken_games(drop);
    games.index().unwrap();
    let path = path.with_added_extension("tix");
    let query = |condition| Query::builder().condition(condition).columns(COLUMNS).all().build();
    Mutex::new(Sample {
        _folder: folder,
        games,
        sound: fs::read(&path).unwrap(),
        path,
        queries: CONDITIONS.map(query).map(Result::unwrap).into(),
        explore: Query::builder().explore(Position::START).unwrap(),
    })
});

/// The first byte chooses a piece of work. Each three after it are a place in a small index, and the
/// byte to put there. The work then gives some answer or an error.
pub fn index(bytes: &[u8]) {
    let _ = answer(bytes);
}

pub(super) fn answer(bytes: &[u8]) -> Result<String> {
    let Some((&choice, bytes)) = bytes.split_first() else { return Ok(String::new()) };
    let change = |&[high, low, byte]: &[u8; 3]| (u16::from_be_bytes([high, low]).into(), byte);
    let changes: Vec<(usize, u8)> = bytes.as_chunks().0.iter().map(change).collect();
    let sample = SAMPLE.lock().unwrap();
    fs::write(&sample.path, forged(&sample.sound, &changes)).unwrap();
    let describe = |found: Result<Match>| {
        let found = found?;
        let values: Vec<_> = found.values().iter().map(ToString::to_string).collect();
        let played = found.played().map(|mv| mv.san());
        Ok(format!(
            "{:?} {played:?} {values:?} {}\n",
            Tags::USUAL.iter().map(|name| found.tag(name)).collect::<Vec<_>>(),
            found.game()?
        ))
    };
    match usize::from(choice) % (CONDITIONS.len() + 2) {
        0 => sample.games.index().map(|_| String::new()),
        1 => sample.games.group(&sample.explore).map(|table| format!("{table:?}")),
        other => sample.games.find(&sample.queries[other - 2]).map(describe).collect(),
    }
}

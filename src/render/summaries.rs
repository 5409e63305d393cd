//! What came of work on files, in words.

use crate::ops::{GameCounts, Merged};
use crate::store::Indexed;
use crate::words::{counted, on_one_line};

pub fn index_summary(Indexed { path, games, games_before }: &Indexed) -> String {
    let news = match games_before.map(|before| games.saturating_sub(before)) {
        None => String::new(),
        Some(0) => ", none new".into(),
        Some(added) => format!(", {added} new"),
    };
    format!("{}: {}{news}", on_one_line(&path.to_string_lossy()), counted(*games, "game"))
}

pub fn merge_summary<T>(Merged { moves, counts, .. }: &Merged<T>) -> String {
    format!("{} merged, with {}.", counted(counts.written, "game"), counted(*moves, "move"))
}

pub fn unique_summary(GameCounts { written, duplicates, .. }: GameCounts) -> String {
    format!("{} dropped, {} kept", counted(duplicates, "duplicate"), counted(written, "game"))
}

//! Reading every game whole, and writing games to a new file.

use std::ops::ControlFlow::Continue;
use std::path::Path;
use std::sync::Arc;

use crate::chess::Game;
use crate::error::{Error, ErrorKind, Result};
use crate::host;
use crate::io::{Format, Input};
use crate::ops::{GameCounts, OutputRules, OutputWatch};
use crate::pgn::{
    Chunks, Cursor, Depth, FileFormat, FileGame, Loaded, Needs, ReadOptions, Reader, Segment,
};
use crate::store::{ChunkResults, Notice, Observer, Scan, Wanted, Worker};
use crate::undecoded;

/// Hands `take` each game that has a first position, as far as any fault.
pub fn each_game(
    scan: Scan,
    observer: &mut impl Observer,
    mut take: impl FnMut(Loaded) -> Result<()>,
) -> Result<()> {
    let wanted = Wanted::all(Needs::of(Depth::Tree));
    let reports = &mut GameReports { observer, of_game: Vec::new(), fault: None };
    scan.run(
        &wanted,
        || TreeWorker,
        reports,
        |reports, _, tree| {
            let (warnings, fault) = (std::mem::take(&mut reports.of_game), reports.fault.take());
            tree.map_or(Ok(()), |game| take(Loaded { game: *game, fault, warnings })).map(Continue)
        },
    )
    .map(drop)
}

struct TreeWorker;

impl Worker for TreeWorker {
    type Output = Option<Box<Game>>;

    fn visit(&mut self, game: FileGame, results: &mut ChunkResults<Self::Output>) -> Result<()> {
        results.put(game.tree);
        Ok(())
    }
}

/// Keeps a copy of what is reported of a game, which comes just before the game itself.
struct GameReports<'o, O> {
    observer: &'o mut O,
    of_game: Vec<Error>,
    fault: Option<Error>,
}

impl<O: Observer> Observer for GameReports<'_, O> {
    fn notice(&mut self, notice: Notice) -> Result<()> {
        match &notice {
            Notice::Warning(warning) => self.of_game.push(warning.clone()),
            Notice::BrokenGame(faults) => {
                self.of_game.extend_from_slice(faults);
                self.fault = faults.last().cloned();
            }
            _ => {}
        }
        self.observer.notice(notice)
    }
}

/// The games of a text, which `name` stands for in errors. It fails at anything that would be lost.
pub fn load_text(name: &str, text: &str) -> Result<Vec<Loaded>> {
    let mut reader = Reader::new(&ReadOptions::default(), Needs::of(Depth::Tree));
    let mut games = Vec::new();
    for chunk in Chunks::new(Input::of_bytes(name, text.trim_start_matches('\u{FEFF}').as_bytes()))
    {
        let chunk = chunk?;
        let mut cursor = Cursor::new(&chunk);
        while let Some(segment) = reader.next(&mut cursor, |_| true) {
            match segment {
                Segment::Game(FileGame { tree, faults, warnings, .. }) => {
                    if let Some(fault) = faults.into_iter().next() {
                        return Err(fault.about_game(games.len() + 1));
                    }
                    games.extend(tree.map(|game| Loaded { game: *game, fault: None, warnings }));
                }
                Segment::Text(text) => return Err(text.no_game()),
                Segment::Remarks => {}
            }
        }
    }
    Ok(games)
}

/// Writes games that are PGN already. The file must not be there yet.
pub fn create_pgn(path: &Path, games: impl Iterator<Item = Result<String>>) -> Result<()> {
    if host::exists(path) || host::read_link(path).is_ok() {
        return Err(Error::new(ErrorKind::Io, format!("{} is there already", path.display())));
    }
    if FileFormat::of_name(path) == Some(FileFormat::Positions) {
        return Err(Error::value(format!("games cannot be written as {}", path.display())));
    }
    let watch = &OutputWatch { interrupt: Default::default(), announcer: Arc::new(|_| {}) };
    let rules =
        OutputRules { inputs: &[], may_overwrite: false, format: Format::Pgn, opening: "", watch };
    let written = rules.file(path)?.write(|put| {
        for game in games {
            put(&undecoded::bytes_of(&(game? + "\n\n")))?;
        }
        Ok(GameCounts::default())
    });
    written.map(drop)
}

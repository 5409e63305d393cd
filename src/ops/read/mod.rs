//! Reading one game whole: by its number in a file, or by its address.

pub(super) mod book;
pub(super) mod check;
pub(super) mod games;
pub(super) mod origin;

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::RangeInclusive;

use super::{Fetched, Hit, Origin};
use crate::chess::{Game, NodeId};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::io;
use crate::pgn::{Chunk, Depth, FileFormat, FileGame, Needs, Reader, ResolvedGame};
use crate::store::{
    Address, Choice, ChunkResults, Collection, Fetcher, GameNumber, Notice, Observer, Scan, Wanted,
    Worker,
};
use crate::words::counted;

/// The game with this number in a collection of one file. It fails unless the main line is whole.
pub fn load(scan: Scan, number: usize, observer: &mut impl Observer) -> Result<Fetched> {
    let mut found = None;
    numbered_games(scan, &[number..=number], observer, |_, _, chunk| {
        found = Some(chunk);
        Ok(())
    })?;
    let chunk = found.expect("a game that is missing is an error");
    let mut reader = Reader::new(scan.collection.options(), Needs::of(Depth::Tree));
    let origin = Origin::of(scan.collection, GameNumber { file: 0, in_file: number }, &chunk);
    let fetched =
        |game: ResolvedGame| Ok(Fetched { origin: origin.read_as(&game), loaded: game.whole()? });
    reader.only_game(&chunk).and_then(fetched).map_err(|fault| fault.about_game(number))
}

/// A game that a search has found. A broken one is loaded as far as its fault.
pub fn load_at(
    collection: &Collection,
    address: Address,
    fetcher: &mut Fetcher,
    interrupt: &Interrupt,
) -> Result<Fetched> {
    let reader = &mut Reader::new(collection.options(), Needs::of(Depth::Tree));
    up_to_fault(reader, collection, fetcher.fetch(collection, address, interrupt)?, address)
}

/// As [`load_at`], with one pass over each file. `take` is told the index of each address.
pub fn load_each(
    collection: &Collection,
    addresses: &[Address],
    interrupt: &Interrupt,
    mut take: impl FnMut(usize, Fetched) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let reader = &mut Reader::new(collection.options(), Needs::of(Depth::Tree));
    collection.fetch_each(addresses, interrupt, |index, chunk| {
        take(index, up_to_fault(reader, collection, chunk, addresses[index])?)
    })
}

fn up_to_fault(
    reader: &mut Reader,
    collection: &Collection,
    chunk: &Chunk,
    address: Address,
) -> Result<Fetched> {
    let resolved =
        reader.only_game(chunk).map_err(|fault| fault.about_game(address.number.in_file))?;
    let origin = Origin::of(collection, address.number, chunk).read_as(&resolved);
    let mut loaded = resolved.up_to_fault();
    if chunk.is_undecodable() {
        loaded.warnings.push(io::undecodable(&chunk.file.name));
    }
    Ok(Fetched { loaded, origin })
}

/// The game of a match that has its text, as far as any fault, and the match's place in it. The reader must be
/// one of trees.
pub fn game_of(
    hit: &Hit,
    reader: &mut Reader,
    observer: &mut impl Observer,
) -> Result<(Game, NodeId)> {
    let game =
        reader.found_game(hit.text(), |warning| observer.notice(Notice::Warning(warning)))?;
    let node = matching_node(&game, hit.variation, hit.ply)?;
    Ok((game, node))
}

/// Where a search found a match, in the game as it has been read again.
pub fn matching_node(game: &Game, variation: usize, ply: usize) -> Result<NodeId> {
    game.node_at(variation, ply).ok_or_else(|| {
        Error::value("this game no longer has the position that matched").with_help("search again")
    })
}

/// Hands `take` the text of each game whose number is in a range, in the order of the file. The observer
/// hears only of those games, and of the text just before each.
pub(super) fn numbered_games<O: Observer>(
    scan: Scan,
    ranges: &[RangeInclusive<usize>],
    observer: &mut O,
    mut take: impl FnMut(&mut O, usize, Chunk) -> Result<()>,
) -> Result<()> {
    let first = ranges.iter().map(|range| *range.start()).min().unwrap_or(1);
    let last = ranges.iter().map(|range| *range.end()).max().unwrap_or(1);
    // Other threads would only read on past the games.
    let scan = Scan { workers: &scan.workers.on_one_thread(), ..scan };
    let needs = Needs { text: true, ..Needs::of(Depth::Extent) };
    // Text that stands before the previous game is thus known not to stand just before this one.
    let wanted = Wanted { needs, choice: Choice::From(first - 1) };
    let mut skipping = SkipObserver { observer, passed_over: None };
    let mut is_decodable = true;
    let games = scan.run(
        &wanted,
        || Extractor,
        &mut skipping,
        |skipping, GameNumber { in_file, .. }, chunk| {
            if !ranges.iter().any(|range| range.contains(&in_file)) {
                skipping.passed_over = None;
                return Ok(Continue(()));
            }
            skipping.pass_on()?;
            if chunk.is_undecodable() && std::mem::take(&mut is_decodable) {
                skipping.observer.notice(Notice::Undecodable(io::undecodable(&chunk.file.name)))?;
            }
            take(skipping.observer, in_file, chunk)?;
            Ok(if in_file == last { Break(()) } else { Continue(()) })
        },
    );
    skipping.pass_on()?;
    match games? {
        games if games < last => Err(too_few(&scan.collection.files()[0].name(), games, last)),
        _ => Ok(()),
    }
}

fn too_few(file: &str, count: usize, number: usize) -> Error {
    let noun =
        if FileFormat::of_name(file) == Some(FileFormat::Positions) { "position" } else { "game" };
    let held =
        if count == 0 { format!("no {noun}s") } else { format!("only {}", counted(count, noun)) };
    Error::value(format!("{file} holds {held}, so there is no {noun} {number}"))
}

/// Takes each game's text out of its chunk, since a pipe cannot be read again.
struct Extractor;

impl Worker for Extractor {
    type Output = Chunk;

    fn visit(&mut self, game: FileGame, results: &mut ChunkResults<Chunk>) -> Result<()> {
        if let Some(excerpt) = game.origin.excerpt() {
            results.put(excerpt.to_chunk());
        }
        Ok(())
    }
}

/// Observes the way to a game.
struct SkipObserver<'o, O> {
    observer: &'o mut O,
    /// The first text since the last game.
    passed_over: Option<Error>,
}

impl<O: Observer> SkipObserver<'_, O> {
    fn pass_on(&mut self) -> Result<()> {
        self.passed_over
            .take()
            .map_or(Ok(()), |text| self.observer.notice(Notice::PassedOver(text)))
    }
}

impl<O: Observer> Observer for SkipObserver<'_, O> {
    fn notice(&mut self, notice: Notice) -> Result<()> {
        match notice {
            Notice::Progress(_) | Notice::DistrustedIndex(_) => {
                return self.observer.notice(notice);
            }
            Notice::PassedOver(warning) if self.passed_over.is_none() => {
                self.passed_over = Some(warning)
            }
            _ => {}
        }
        Ok(())
    }
}

//! Reading one game whole: by its number in a file, or by its address.

pub(super) mod book;
pub(super) mod check;
pub(super) mod games;

use std::ops::ControlFlow::{self, Break, Continue};

use super::Hit;
use crate::chess::{Game, NodeId};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::io;
use crate::pgn::{Chunk, Depth, FileFormat, FileGame, Loaded, Needs, ReadOptions, Reader};
use crate::store::{
    Address, Choice, ChunkResults, Collection, Fetcher, Notice, Observer, Scan, Wanted, Worker,
};
use crate::words::counted;

/// The game with this number in a collection of one file. It fails unless the main line is whole.
pub fn load(scan: Scan, number: usize, observer: &mut impl Observer) -> Result<Loaded> {
    let chunk = nth_game(scan, number, observer)?;
    let mut reader = Reader::new(scan.collection.options(), Needs::of(Depth::Tree));
    reader.only_game(&chunk).and_then(|game| game.whole()).map_err(|fault| fault.about_game(number))
}

/// A game that a search has found. A broken one is loaded as far as its fault.
pub fn load_at(
    collection: &Collection,
    address: Address,
    fetcher: &mut Fetcher,
    interrupt: &Interrupt,
) -> Result<Loaded> {
    let reader = &mut Reader::new(collection.options(), Needs::of(Depth::Tree));
    up_to_fault(reader, fetcher.fetch(collection, address, interrupt)?, address)
}

/// As [`load_at`], with one pass over each file. `take` is told the index of each address.
pub fn load_each(
    collection: &Collection,
    addresses: &[Address],
    interrupt: &Interrupt,
    mut take: impl FnMut(usize, Loaded) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let reader = &mut Reader::new(collection.options(), Needs::of(Depth::Tree));
    collection.fetch_each(addresses, interrupt, |index, chunk| {
        take(index, up_to_fault(reader, chunk, addresses[index])?)
    })
}

fn up_to_fault(reader: &mut Reader, chunk: &Chunk, address: Address) -> Result<Loaded> {
    let resolved =
        reader.only_game(chunk).map_err(|fault| fault.about_game(address.number.in_file))?;
    let mut loaded = resolved.up_to_fault();
    if chunk.is_undecodable() {
        loaded.warnings.push(io::undecodable(&chunk.file.name));
    }
    Ok(loaded)
}

/// The game of a match that has its text, as far as any fault, and the match's place in it.
pub fn game_of(hit: &Hit, options: &ReadOptions) -> Result<(Game, NodeId)> {
    let chunk = Chunk::of_bytes(hit.text.to_vec());
    let game = Reader::new(options, Needs::of(Depth::Tree)).only_game(&chunk)?.game;
    let node = matching_node(&game, hit.variation, hit.ply)?;
    Ok((game, node))
}

/// Where a search found a match, in the game as it has been read again.
pub fn matching_node(game: &Game, variation: usize, ply: usize) -> Result<NodeId> {
    game.node_at(variation, ply).ok_or_else(|| {
        Error::value("this game no longer has the position that matched").with_help("search again")
    })
}

/// The text of a game. The observer hears only of that game, and of the text just before it.
pub(super) fn nth_game(scan: Scan, number: usize, observer: &mut impl Observer) -> Result<Chunk> {
    // Other threads would only read on past the game.
    let scan = Scan { workers: &scan.workers.on_one_thread(), ..scan };
    let needs = Needs { text: true, ..Needs::of(Depth::Extent) };
    // Text that stands before the previous game is thus known not to stand just before this one.
    let wanted = Wanted { needs, choice: Choice::From(number - 1) };
    let mut skipping = SkipObserver { observer, passed_over: None };
    let mut found = None;
    let games = scan.run(
        &wanted,
        || Extractor,
        &mut skipping,
        |skipping, game, chunk| {
            if game.in_file < number {
                skipping.passed_over = None;
                return Ok(Continue(()));
            }
            found = Some(chunk);
            Ok(Break(()))
        },
    );
    if let Some(warning) = skipping.passed_over {
        observer.notice(Notice::PassedOver(warning))?;
    }
    let games = games?;
    let chunk = found.ok_or_else(|| too_few(&scan.collection.files()[0].name(), games, number))?;
    if chunk.is_undecodable() {
        observer.notice(Notice::Undecodable(io::undecodable(&chunk.file.name)))?;
    }
    Ok(chunk)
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

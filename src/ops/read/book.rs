//! Reading an opening book: a Polyglot file, or games with their variations.

use std::io::Read;
use std::ops::ControlFlow::Continue;
use std::path::Path;

use crate::chess::{Move, PositionKey, Visit};
use crate::error::{Error, ErrorKind, Result};
use crate::host::{self, File};
use crate::io::{Format, is_compressed, name_of};
use crate::limits;
use crate::lookup::{Book, BookLines};
use crate::pgn::{Depth, FileGame, Needs, ReadOptions};
use crate::pipeline::Workers;
use crate::store::{ChunkResults, Collection, Notice, Observer, Scan, Wanted, Worker};

/// It fails at any fault, since a line that is missing would make wrong answers.
pub fn load_book(
    path: &Path,
    options: ReadOptions,
    workers: &Workers,
    observer: &mut impl Observer,
) -> Result<Book> {
    let name = name_of(path);
    let book = if Format::of(path) == Some(Format::Book) && !is_compressed(path) {
        Book::of_polyglot(name, read_bytes(path)?)?
    } else {
        let collection = &Collection::streamed(&[path], options)?;
        let lines = read_lines(Scan { collection, workers }, &mut FirstFault(observer));
        let lines = lines.map_err(|error| {
            let help = (error.kind() == ErrorKind::Io).then(|| Book::KINDS.into());
            error.with_context(format_args!("the book {name}")).with_any_help(help)
        })?;
        Book::of_lines(name, lines)
    };
    if book.move_count() == 0 {
        return Err(Error::value(format!("the book {} holds no moves", book.name)));
    }
    Ok(book)
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let failed = |cause| Error::file("read", path, &cause);
    let size = host::metadata(path).map_err(failed)?.len();
    if size > limits::BOOK_BYTES as u64 {
        let what = format!("the book {} is too large", path.display());
        return Err(Error::size_limit(&what, limits::BOOK_BYTES));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    if size > 0 {
        File::open(path)
            .and_then(|file| file.take(size).read_to_end(&mut bytes))
            .map_err(failed)?;
    }
    Ok(bytes)
}

fn read_lines(scan: Scan, observer: &mut impl Observer) -> Result<BookLines> {
    let mut lines = BookLines::default();
    scan.run(
        &Wanted::all(Needs::of(Depth::Tree)),
        || MoveLister,
        observer,
        |_, _, (moves, ends)| {
            ends.into_iter().for_each(|end| lines.add_end(end));
            moves.into_iter().for_each(|(before, mv, is_bad)| lines.add(before, mv, is_bad));
            if lines.move_count() > limits::TREE_MOVES {
                return Err(Error::limit(
                    "it is too large",
                    format!("{} moves", limits::TREE_MOVES),
                )
                .with_help("`tura merge --plies 20 --output book.bin` makes a smaller one of it"));
            }
            Ok(Continue(()))
        },
    )?;
    Ok(lines)
}

struct MoveLister;

impl Worker for MoveLister {
    /// Each move with whether it is marked as bad, and the positions in which lines end.
    type Output = (Vec<(PositionKey, Move, bool)>, Vec<PositionKey>);

    fn visit(&mut self, game: FileGame, results: &mut ChunkResults<Self::Output>) -> Result<()> {
        let Some(tree) = game.whole_tree() else { return Ok(()) };
        let mut ends = Vec::new();
        let played = |visit| match visit {
            Visit::Move(node, before) => {
                if tree.children(node).is_empty() {
                    ends.push(before.after(tree.move_to(node)).key());
                }
                Some((before.key(), tree.move_to(node), tree.notes(node).is_marked_bad()))
            }
            Visit::Open | Visit::Close { .. } => None,
        };
        let moves = tree.walk().filter_map(played).collect();
        results.put((moves, ends));
        Ok(())
    }
}

/// Ends a scan at its first fault.
struct FirstFault<'o, O>(&'o mut O);

impl<O: Observer> Observer for FirstFault<'_, O> {
    fn notice(&mut self, notice: Notice) -> Result<()> {
        match notice {
            Notice::BrokenGame(faults) => faults.into_iter().next().map_or(Ok(()), Err),
            other => self.0.notice(other),
        }
    }
}

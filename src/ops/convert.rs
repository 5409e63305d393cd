//! Making something else of each game's tree.

use std::ops::ControlFlow::Continue;

use super::load::nth_game;
use crate::chess::Game;
use crate::error::{Error, Result};
use crate::pgn::{Depth, FileGame, Needs, Reader};
use crate::store::{ChunkResults, Notice, Observer, Scan, Wanted, Worker};

/// `rewrite` runs on all threads, and `take` gets what it makes in file order. A game whose main
/// line is broken, or that `rewrite` refuses, is reported and left out.
pub fn convert<T: Send, O: Observer>(
    scan: Scan,
    rewrite: impl Fn(&Game) -> Result<T> + Sync,
    observer: &mut O,
    mut take: impl FnMut(&mut O, T) -> Result<()>,
) -> Result<()> {
    let needs = Needs { text: true, ..Needs::of(Depth::Tree) };
    let take = |observer: &mut O, _, output| take(observer, output).map(Continue);
    scan.run(&Wanted::all(needs), || Converter(&rewrite), observer, take).map(drop)
}

/// As [`convert`], for the game with this number in a collection of one file.
pub fn convert_one<T>(
    scan: Scan,
    number: usize,
    rewrite: impl Fn(&Game) -> Result<T>,
    observer: &mut impl Observer,
) -> Result<Option<T>> {
    let chunk = nth_game(scan, number, observer)?;
    let numbered = |error: Error| chunk.whole().place(error).about_game(number);
    let mut faults = Vec::new();
    let mut output = None;
    match Reader::new(scan.collection.options(), Needs::of(Depth::Tree)).only_game(&chunk) {
        Err(fault) => faults.push(fault),
        Ok(resolved) => {
            for warning in resolved.warnings {
                observer.notice(Notice::Warning(numbered(warning)))?;
            }
            faults = resolved.faults;
            if !resolved.is_cut {
                output = rewrite(&resolved.game).map_err(|fault| faults.push(fault)).ok();
            }
        }
    }
    if !faults.is_empty() {
        observer.notice(Notice::BrokenGame(faults.into_iter().map(numbered).collect()))?;
    }
    Ok(output)
}

struct Converter<F>(F);

impl<T: Send, F: Fn(&Game) -> Result<T>> Worker for Converter<F> {
    type Output = T;

    fn visit(&mut self, game: FileGame, results: &mut ChunkResults<T>) -> Result<()> {
        let (Some(tree), Some(excerpt)) = (game.whole_tree(), game.origin.excerpt()) else {
            return Ok(());
        };
        match (self.0)(tree) {
            Ok(output) => results.put(output),
            Err(fault) => results.notice(Notice::BrokenGame(vec![excerpt.place(fault)])),
        }
        Ok(())
    }
}

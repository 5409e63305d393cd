//! The rows of a table, many at a time. Unless they are ranked or limited, all threads write them, and
//! none is kept.

use std::mem::replace;
use std::ops::ControlFlow::Continue;

use super::Gatherer;
use super::find::find;
use super::matcher::Match;
use crate::error::Result;
use crate::ops::Search;
use crate::query::{Batch, Value};
use crate::store::{ChunkResults, Observer, Scan};

/// Hands `take` the text that `write` makes of the columns of the rows that [`find`] would give.
pub fn table_text<O: Observer>(
    search: &Search,
    write: impl Fn(&[Value], &mut String) + Sync,
    scan: Scan,
    observer: &mut O,
    take: impl FnMut(&mut O, String) -> Result<()>,
) -> Result<()> {
    let next = |text: &String| String::with_capacity(text.len());
    parts(search, Writing { empty: &String::new(), add: &write, next: &next }, scan, observer, take)
}

/// Hands `take` the same rows in batches like `empty`, all but the last of them full.
pub fn table_batches<O: Observer>(
    search: &Search,
    empty: &Batch,
    scan: Scan,
    observer: &mut O,
    mut take: impl FnMut(&mut O, Batch) -> Result<()>,
) -> Result<()> {
    let writing = Writing { empty, add: &|row, batch| batch.push(row), next: &|_| empty.clone() };
    let mut pending = empty.clone();
    parts(search, writing, scan, observer, |observer, part| {
        pending.append(part);
        if pending.is_full() {
            take(observer, replace(&mut pending, empty.clone()))
        } else {
            Ok(())
        }
    })?;
    if pending.is_empty() { Ok(()) } else { take(observer, pending) }
}

/// How rows become parts of the type `P`.
struct Writing<'w, P> {
    empty: &'w P,
    add: &'w (dyn Fn(&[Value], &mut P) + Sync),
    /// An empty part, to follow this one.
    next: &'w (dyn Fn(&P) -> P + Sync),
}

fn parts<O: Observer, P: Clone + Send + Sync>(
    search: &Search,
    writing: Writing<P>,
    scan: Scan,
    observer: &mut O,
    mut take: impl FnMut(&mut O, P) -> Result<()>,
) -> Result<()> {
    if search.ranking.is_none() && search.limit.is_none() {
        let take = |observer: &mut O, _, part| take(observer, part).map(Continue);
        let new_writer = || PartGatherer { writing: &writing, part: writing.empty.clone() };
        return search.run(scan, new_writer, observer, take).map(drop);
    }
    find(search, scan, observer, |observer, row| {
        let mut part = writing.empty.clone();
        (writing.add)(&row.hit.columns, &mut part);
        take(observer, part)
    })
    .map(drop)
}

struct PartGatherer<'g, P> {
    writing: &'g Writing<'g, P>,
    part: P,
}

impl<P: Send> Gatherer for PartGatherer<'_, P> {
    type Output = P;

    fn take(&mut self, found: Match, _: &mut ChunkResults<P>) {
        (self.writing.add)(found.columns, &mut self.part);
    }

    fn finish_chunk(&mut self, results: &mut ChunkResults<P>) {
        let next = (self.writing.next)(&self.part);
        results.put(replace(&mut self.part, next));
    }
}

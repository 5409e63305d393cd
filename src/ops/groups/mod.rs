//! Searches that give a row for each group of matches, over one group-by that is merged across threads.

mod arrangement;
mod blank;
mod crosstable;
mod explore;
mod keys;
mod measure;
mod scores;
pub(super) mod table;
mod tally;

pub(super) use scores::Scores;

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::search::Gatherer;
use super::search::matcher::Match;
use super::{Request, Search, Table};
use crate::chess::{Notation, PositionPattern};
use crate::error::Result;
use crate::query::Environment;
use crate::store::{ChunkResults, Continuation, Observer, Scan};
use crate::trust::Room;
use crosstable::Crosstable;
use explore::Explore;
use tally::{Counting, Tally};

/// A checked request for groups.
#[derive(Clone)]
pub struct Grouping {
    pub search: Search,
    kind: Arc<Kind>,
}

enum Kind {
    Tally(Tally),
    Explore(Explore),
    Crosstable(Crosstable),
}

impl Grouping {
    pub fn tally(request: &Request, environment: Environment) -> Result<Self> {
        let (search, tally) = Tally::new(Counting::Matches, request, environment)?;
        Ok(Self { search, kind: Kind::Tally(tally).into() })
    }

    pub fn stats(request: &Request, environment: Environment) -> Result<Self> {
        let (search, stats) = Tally::new(Counting::Results, request, environment)?;
        Ok(Self { search, kind: Kind::Tally(stats).into() })
    }

    pub fn explore(
        request: &Request,
        position: PositionPattern,
        environment: Environment,
    ) -> Result<Self> {
        let (search, explore) = Explore::new(request, position, environment)?;
        Ok(Self { search, kind: Kind::Explore(explore).into() })
    }

    pub fn crosstable(request: &Request, environment: Environment) -> Result<Self> {
        let (search, crosstable) = Crosstable::new(request, environment)?;
        Ok(Self { search, kind: Kind::Crosstable(crosstable).into() })
    }

    /// Moves are grouped, and ties are ordered, as they are written in the notation.
    pub fn run(
        &self,
        notation: Notation,
        scan: Scan,
        observer: &mut impl Observer,
    ) -> Result<Table> {
        match &*self.kind {
            Kind::Tally(tally) => tally.run(&self.search, notation, scan, observer),
            Kind::Explore(explore) => explore.run(&self.search, notation, scan, observer),
            Kind::Crosstable(crosstable) => crosstable.run(&self.search, scan, observer),
        }
    }
}

/// What is gathered of a group's matches.
pub(super) trait Summary: Send {
    fn merge(&mut self, other: Self);

    /// For what it holds beyond the known summary of its group, if that grows with the matches.
    fn take_room(&self, _known: Option<&Self>, _room: &mut Room) -> Result<()> {
        Ok(())
    }
}

/// Puts matches into their groups.
pub(super) trait Sorter<K, S>: Sync {
    fn add(&self, found: Match, groups: &mut FxHashMap<K, S>);

    /// As [`Gatherer::take_counted`].
    fn add_counted(&self, _games: &Continuation, _groups: &mut FxHashMap<K, S>) {}
}

impl<K, S, F: Fn(Match, &mut FxHashMap<K, S>) + Sync> Sorter<K, S> for F {
    fn add(&self, found: Match, groups: &mut FxHashMap<K, S>) {
        self(found, groups);
    }
}

/// Each thread groups a chunk at a time, and the chunks' groups are merged.
pub(super) fn group<K: Hash + Eq + Send, S: Summary>(
    search: &Search,
    sorter: &impl Sorter<K, S>,
    scan: Scan,
    observer: &mut impl Observer,
) -> Result<FxHashMap<K, S>> {
    let new_grouper = || Grouper { sorter, groups: FxHashMap::default() };
    let (mut groups, mut room) = (FxHashMap::<K, S>::default(), search.trust.room());
    search.run(scan, new_grouper, observer, |_, _, of_chunk| {
        for (key, summary) in of_chunk {
            match groups.entry(key) {
                Entry::Occupied(mut known) => {
                    summary.take_room(Some(known.get()), &mut room)?;
                    known.get_mut().merge(summary);
                }
                Entry::Vacant(new) => {
                    room.take(new.key())?;
                    summary.take_room(None, &mut room)?;
                    new.insert(summary);
                }
            }
        }
        Ok(Continue(()))
    })?;
    Ok(groups)
}

struct Grouper<'g, T, K, S> {
    sorter: &'g T,
    groups: FxHashMap<K, S>,
}

impl<T: Sorter<K, S>, K: Send, S: Send> Gatherer for Grouper<'_, T, K, S> {
    type Output = FxHashMap<K, S>;

    fn take(&mut self, found: Match, _: &mut ChunkResults<Self::Output>) {
        self.sorter.add(found, &mut self.groups);
    }

    fn take_counted(&mut self, games: &Continuation) {
        self.sorter.add_counted(games, &mut self.groups);
    }

    fn finish_chunk(&mut self, results: &mut ChunkResults<Self::Output>) {
        results.put(std::mem::take(&mut self.groups));
    }
}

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

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::search::Gatherer;
use super::search::matcher::Match;
use super::{Request, Search, Table};
use crate::chess::{Notation, PositionPattern};
use crate::error::Result;
use crate::query::Environment;
use crate::store::{ChunkResults, Observer, Scan};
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

/// `add` puts a match into its groups. Each thread groups a chunk at a time, and the chunks' groups
/// are merged.
pub(super) fn group<K: Hash + Eq + Send, S: Summary>(
    search: &Search,
    add: impl Fn(Match, &mut HashMap<K, S>) + Sync,
    scan: Scan,
    observer: &mut impl Observer,
) -> Result<HashMap<K, S>> {
    let new_grouper = || Grouper { add: &add, groups: HashMap::new() };
    let (mut groups, mut room) = (HashMap::<K, S>::new(), search.trust.room());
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

struct Grouper<F, K, S> {
    add: F,
    groups: HashMap<K, S>,
}

impl<F: Fn(Match, &mut HashMap<K, S>), K: Send, S: Send> Gatherer for Grouper<F, K, S> {
    type Output = HashMap<K, S>;

    fn take(&mut self, found: Match, _: &mut ChunkResults<Self::Output>) {
        (self.add)(found, &mut self.groups);
    }

    fn finish_chunk(&mut self, results: &mut ChunkResults<Self::Output>) {
        results.put(std::mem::take(&mut self.groups));
    }
}

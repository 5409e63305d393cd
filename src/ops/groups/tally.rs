//! `tally`: how many matches each group has, and measures of them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use super::arrangement::{Arrangement, Sortable};
use super::keys::{Keys, applied, bytewise, only_argument};
use super::measure::{Measure, Sample};
use super::{Summary, group};
use crate::chess::{Notation, Square};
use crate::error::{Error, ErrorKind, Result};
use crate::ops::search::matcher::Match;
use crate::ops::{BothSides, Heading, Request, Scale, Search, Table};
use crate::query::{self, Aggregate, Cell, Environment, Sourced};
use crate::store::{Observer, Scan};

const COUNT: &str = "count";

pub struct Tally {
    /// Its columns are the keys, and then the measures.
    search: Search,
    keys: Keys,
    measures: Vec<Measure>,
    /// As they were written, each with its name.
    columns: Vec<(String, ColumnRole)>,
    arrangement: Arrangement,
}

#[derive(Clone, Copy)]
enum ColumnRole {
    Key(usize),
    Measure(usize),
}

struct GroupTotals {
    matches: u64,
    samples: Vec<Sample>,
}

impl Summary for GroupTotals {
    fn merge(&mut self, other: Self) {
        self.matches += other.matches;
        self.samples.iter_mut().zip(other.samples).for_each(|(sample, more)| sample.merge(more));
    }
}

impl Tally {
    pub fn new(request: &Request, environment: Environment) -> Result<Self> {
        let mut keys = Keys::default();
        let mut measures = Vec::new();
        let mut columns = Vec::new();
        let mut sortable = vec![Sortable::number(COUNT)];
        for column in &request.columns {
            let (part, type_of) = if let Some(measure) = measure(&column.value, environment)? {
                let type_of = measure.query.type_of();
                measures.push(measure);
                (ColumnRole::Measure(measures.len() - 1), type_of)
            } else {
                let index = keys.add(&column.value, environment)?;
                (ColumnRole::Key(index), keys.queries[index].type_of())
            };
            columns.push((column.name().to_owned(), part));
            sortable.push(Sortable { name: column.name(), written: column.value.text(), type_of });
        }
        let queries = keys.queries.iter().chain(measures.iter().map(|measure| &measure.query));
        let search = Search {
            columns: queries.map(Arc::clone).collect(),
            both_sides: BothSides::Twice,
            ..request.matches(environment)?
        };
        Ok(Self {
            search,
            keys,
            measures,
            columns,
            arrangement: Arrangement::new(request, &sortable)?,
        })
    }

    /// Most matches come first, and ties bytewise.
    pub fn run(
        &self,
        notation: Notation,
        scan: Scan,
        observer: &mut impl Observer,
    ) -> Result<Table> {
        let add = |found: Match, groups: &mut HashMap<_, GroupTotals>| {
            let (key, measured) = found.columns.split_at_mut(self.keys.queries.len());
            let new =
                || GroupTotals { matches: 0, samples: vec![Sample::default(); measured.len()] };
            self.keys.update(key, notation, groups, new, |counts| {
                counts.matches += 1;
                counts
                    .samples
                    .iter_mut()
                    .zip(&*measured)
                    .for_each(|(sample, value)| sample.add(value));
            });
        };
        let groups = group(&self.search, add, scan, observer)?.into_iter();
        let mut groups: Vec<_> =
            groups.map(|(key, counts)| (self.keys.cells(key), counts)).collect();
        groups.sort_by_cached_key(|(keys, counts)| {
            (Reverse(counts.matches), bytewise(keys, notation))
        });

        let headings = self.headings(groups.iter().map(|(_, counts)| counts.matches).sum());
        let heat = self.heat(&groups);
        groups.retain(|(_, counts)| self.arrangement.keeps(counts.matches));
        let rows = groups.into_iter().map(|(keys, counts)| self.row(&keys, &counts));
        Ok(Table {
            heat,
            ..self.arrangement.table(headings, rows.collect::<Result<_>>()?, notation)
        })
    }

    fn headings(&self, total: u64) -> Vec<Heading> {
        let heading = |(name, part): &(String, ColumnRole)| match *part {
            ColumnRole::Measure(index) if self.measures[index].aggregate == Aggregate::Percent => {
                Heading::scaled(name, Scale::Percent)
            }
            _ => Heading::plain(name),
        };
        let count = Heading::scaled(COUNT, Scale::Total(total));
        std::iter::once(count).chain(self.columns.iter().map(heading)).collect()
    }

    fn row(&self, keys: &[Cell], counts: &GroupTotals) -> Result<Vec<Cell>> {
        let cell = |(_, part): &(String, ColumnRole)| match *part {
            ColumnRole::Key(index) => Ok(keys[index].clone()),
            ColumnRole::Measure(index) => self.measures[index].cell(counts.samples[index]),
        };
        std::iter::once(Ok(Cell::count(counts.matches)))
            .chain(self.columns.iter().map(cell))
            .collect()
    }

    fn heat(&self, groups: &[(Vec<Cell>, GroupTotals)]) -> Option<Box<[u64; Square::NUM]>> {
        let [column] = self.keys.each[..] else { return None };
        let mut heat = Box::new([0; Square::NUM]);
        for (keys, counts) in groups {
            if let Cell::Square(query::Square(square)) = keys[column] {
                heat[square as usize] += counts.matches;
            }
        }
        Some(heat)
    }
}

/// `None` if the column is a key.
fn measure(column: &Sourced, environment: Environment) -> Result<Option<Measure>> {
    let Some((name, arguments)) = applied(column, environment) else { return Ok(None) };
    match (Aggregate::named(name), arguments.len()) {
        (None, 0) if name == COUNT => {
            Err(Error::new(ErrorKind::Type, "`count` needs no asking for")
                .placed(&column.place())
                .with_help("leave it out: it is the first column of every tally"))
        }
        (None, _) | (Some(Aggregate::Min | Aggregate::Max), 2) => Ok(None),
        (Some(aggregate), _) => {
            Measure::new(aggregate, &only_argument(column, name, arguments)?, environment).map(Some)
        }
    }
}

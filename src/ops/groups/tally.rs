//! `tally` and `stats`: a row for each group of matches. They differ in the columns that come unasked.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::arrangement::{Arrangement, Sortable};
use super::blank::BlankWatch;
use super::keys::{Keys, bytewise};
use super::measure::Sample;
use super::scores::{Scores, scored};
use super::{Summary, group};
use crate::chess::{Notation, Square};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::ops::search::matcher::Match;
use crate::ops::{BothSides, Heading, Request, Scale, Search, Table};
use crate::query::{
    self, Aggregate, Cell, DataType, Environment, Formula, Fraction, GroupColumn, GroupValue,
    Measure, Sourced, TagKind, Total, Type, Value,
};
use crate::source::Place;
use crate::store::{Observer, Scan};
use crate::trust::Room;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// For `tally`.
    Matches,
    /// For `stats`, which leaves out the matches that have none.
    Results,
}

impl Counting {
    fn own_columns(self) -> &'static [Total] {
        match self {
            Self::Matches => &Total::ALL[..1],
            Self::Results => &Total::ALL[1..],
        }
    }
}

pub struct Tally {
    counting: Counting,
    parts: Parts,
    names: Vec<String>,
    /// Those past the names are there only to sort by.
    columns: Vec<Column>,
    arrangement: Arrangement,
}

/// What the columns are made of.
#[derive(Default)]
struct Parts {
    keys: Keys,
    measures: Vec<Measure>,
    needs_scores: bool,
}

enum Column {
    Key(usize),
    Gathered(Gathered),
    Formula(Formula, Vec<Gathered>),
}

#[derive(Clone, Copy)]
enum Gathered {
    Total(Total),
    Measure(usize),
}

struct Group {
    matches: u64,
    scores: Option<Box<Scores>>,
    samples: Vec<Sample>,
}

impl Summary for Group {
    fn merge(&mut self, other: Self) {
        self.matches += other.matches;
        if let Some(scores) = other.scores {
            self.scores.get_or_insert_default().merge(*scores);
        }
        self.samples.iter_mut().zip(other.samples).for_each(|(sample, more)| sample.merge(more));
    }

    fn take_room(&self, known: Option<&Self>, room: &mut Room) -> Result<()> {
        let mut samples = self.samples.iter().enumerate();
        samples.try_for_each(|(index, new)| new.take_room(known.map(|it| &it.samples[index]), room))
    }
}

impl Parts {
    fn add(&mut self, column: GroupColumn) -> Column {
        let mut gathered = |value| match value {
            GroupValue::Total(total) => {
                self.needs_scores |= total != Total::Count;
                Gathered::Total(total)
            }
            GroupValue::Measure(measure) => {
                self.measures.push(measure);
                Gathered::Measure(self.measures.len() - 1)
            }
        };
        match column {
            GroupColumn::Value(value) => Column::Gathered(gathered(value)),
            GroupColumn::Formula(formula, values) => {
                Column::Formula(formula, values.into_iter().map(gathered).collect())
            }
        }
    }

    fn add_written(&mut self, written: &Sourced, environment: Environment) -> Result<Column> {
        if !Keys::is_each(written, environment)
            && let Some(column) = GroupColumn::new(written, environment)?
        {
            return Ok(self.add(column));
        }
        self.keys.add(written, environment).map(Column::Key)
    }

    fn type_of(&self, column: &Column) -> Type {
        match *column {
            Column::Key(index) => self.keys.queries[index].type_of(),
            Column::Gathered(Gathered::Total(total)) => total.type_of(),
            Column::Gathered(Gathered::Measure(index)) => self.measures[index].type_of,
            Column::Formula(ref formula, _) => formula.type_of(),
        }
    }

    fn value(&self, gathered: Gathered, group: &Group) -> Result<Value> {
        Ok(match (gathered, &group.scores) {
            (Gathered::Measure(index), _) => group.samples[index].value(&self.measures[index])?,
            (Gathered::Total(Total::Count), _) => Value::Number(group.matches.try_into().ok()),
            (Gathered::Total(total), Some(scores)) => scores.total(total),
            (Gathered::Total(total), None) => Scores::default().total(total),
        })
    }

    /// The one that it is shown like.
    fn aggregate(&self, gathered: Gathered) -> Option<Aggregate> {
        match gathered {
            Gathered::Total(Total::Points) => Some(Aggregate::Mean),
            Gathered::Total(Total::Score) => Some(Aggregate::Percent),
            Gathered::Total(_) => None,
            Gathered::Measure(index) => Some(self.measures[index].aggregate),
        }
    }
}

impl Tally {
    /// With the search to run it on, whose columns are the keys and then the measures.
    pub fn new(
        counting: Counting,
        request: &Request,
        environment: Environment,
    ) -> Result<(Search, Self)> {
        let mut parts = Parts::default();
        let (mut keys, mut own, mut asked) = (Vec::new(), Vec::new(), Vec::new());
        for &total in counting.own_columns() {
            let column = parts.add(GroupColumn::Value(GroupValue::Total(total)));
            own.push((Sortable::number(total.name()), column));
        }
        for written in &request.columns {
            let column = parts.add_written(&written.value, environment)?;
            let (name, type_of) = (written.name(), parts.type_of(&column));
            let sortable = Sortable { name, written: written.value.text(), type_of };
            match column {
                Column::Key(_) if counting == Counting::Results => keys.push((sortable, column)),
                Column::Gathered(Gathered::Total(total))
                    if name == total.name() && counting.own_columns().contains(&total) =>
                {
                    return Err(needless(total, &written.value.place()));
                }
                _ => asked.push((sortable, column)),
            }
        }
        let (mut sortable, mut columns): (Vec<_>, Vec<_>) =
            keys.into_iter().chain(own).chain(asked).unzip();
        let names = sortable.iter().map(|column| column.name.to_owned()).collect();
        for key in request.sort.iter().map(|(key, _)| key).chain(&request.per) {
            let hidden = match Sortable::find(&sortable, key) {
                Ok(_) => None,
                Err(not_found) => match GroupColumn::new(key, environment) {
                    Err(error) if error.kind() == ErrorKind::Name => return Err(not_found),
                    checked => checked?,
                },
            };
            if let Some(column) = hidden.map(|hidden| parts.add(hidden)) {
                let type_of = parts.type_of(&column);
                sortable.push(Sortable { name: key.text(), written: key.text(), type_of });
                columns.push(column);
            }
        }
        let measured = parts.measures.iter().map(|measure| &measure.query);
        let search = Search {
            columns: parts.keys.queries.iter().chain(measured).map(Arc::clone).collect(),
            both_sides: BothSides::Twice,
            ..request.matches(environment)?
        };
        let arrangement = Arrangement::new(request, &sortable)?;
        Ok((search, Self { counting, parts, names, columns, arrangement }))
    }

    /// Most matches come first, for `stats` then most points, and ties bytewise.
    pub fn run(
        &self,
        search: &Search,
        notation: Notation,
        scan: Scan,
        observer: &mut impl Observer,
    ) -> Result<Table> {
        let mut groups = self.groups(search, notation, scan, observer)?;
        groups.sort_by_cached_key(|(keys, group)| {
            let scores = group.scores.as_deref().filter(|_| self.counting == Counting::Results);
            (Reverse((group.matches, scores.map(Scores::half_points))), bytewise(keys, notation))
        });
        let matches = groups.iter().map(|(_, group)| group.matches).sum();
        let heat = self.heat(&groups);
        groups.retain(|(_, group)| self.arrangement.keeps(group.matches));
        let interrupt = &scan.workers.interrupt;
        let rows = groups.into_iter().map(|(keys, group)| self.row(&keys, &group, interrupt));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let table = self.arrangement.table(self.headings(matches, &rows), rows, notation);
        Ok(Table { heat, ..table })
    }

    fn groups(
        &self,
        search: &Search,
        notation: Notation,
        scan: Scan,
        observer: &mut impl Observer,
    ) -> Result<Vec<(Vec<Cell>, Group)>> {
        let Parts { keys, measures, needs_scores } = &self.parts;
        let watch = BlankWatch::new(search, measures);
        let new = || Group {
            matches: 0,
            scores: None,
            samples: measures.iter().map(Sample::new).collect(),
        };
        let add = |found: Match, groups: &mut FxHashMap<_, Group>| {
            let has_result = *needs_scores && !keys.name_nobody(found.columns);
            let result = has_result.then(|| scored(&found)).flatten();
            if result.is_none() && self.counting == Counting::Results {
                return;
            }
            let (key, measured) = found.columns.split_at_mut(keys.queries.len());
            if let Some(watch) = &watch {
                watch.see(found.line.position(found.point.ply), measured);
            }
            keys.update(key, notation, groups, new, |group| {
                group.matches += 1;
                if let Some((result, rating)) = result {
                    group.scores.get_or_insert_default().add(result, rating);
                }
                let samples = group.samples.iter_mut().zip(&*measured);
                samples.for_each(|(sample, value)| sample.add(value));
            });
        };
        let groups = group(search, &add, scan, observer)?;
        watch.map_or(Ok(()), BlankWatch::verdict)?;
        Ok(groups.into_iter().map(|(key, group)| (keys.cells(key), group)).collect())
    }

    fn headings(&self, matches: u64, rows: &[Vec<Cell>]) -> Vec<Heading> {
        let heading = |(index, (name, column)): (usize, (&String, &Column))| {
            let scale = match *column {
                Column::Gathered(Gathered::Total(Total::Count))
                    if self.counting == Counting::Matches && name == Total::Count.name() =>
                {
                    Some(Scale::Total(matches))
                }
                Column::Gathered(it) if self.parts.aggregate(it) == Some(Aggregate::Percent) => {
                    Some(Scale::Percent)
                }
                _ => None,
            };
            let has_words =
                || rows.iter().any(|row| matches!(row[index], Cell::Value(Value::Text(_))));
            let data_type = match (column, self.parts.type_of(column)) {
                // Only the games tell whether the `min` or `max` of such a tag is a number.
                (Column::Gathered(_), Type::Tag(TagKind::Plain)) if !has_words() => DataType::Whole,
                (_, type_of) => type_of.into(),
            };
            Heading { name: name.clone(), data_type, scale }
        };
        self.names.iter().zip(&self.columns).enumerate().map(heading).collect()
    }

    fn row(&self, keys: &[Cell], group: &Group, interrupt: &Interrupt) -> Result<Vec<Cell>> {
        let value = |&gathered: &Gathered| self.parts.value(gathered, group);
        let cell = |column: &Column| {
            Ok(match column {
                Column::Key(index) => keys[*index].clone(),
                Column::Gathered(gathered) => match self.parts.aggregate(*gathered) {
                    Some(Aggregate::Mean | Aggregate::Percent) => {
                        Cell::Decimal(value(gathered)?.number().map(Fraction::to_f64))
                    }
                    _ => Cell::Value(value(gathered)?),
                },
                Column::Formula(formula, gathered) => {
                    let values = gathered.iter().map(value).collect::<Result<_>>()?;
                    Cell::Value(formula.of(values, interrupt)?)
                }
            })
        };
        self.columns.iter().map(cell).collect()
    }

    fn heat(&self, groups: &[(Vec<Cell>, Group)]) -> Option<Box<[u64; Square::NUM]>> {
        let (Counting::Matches, &[column]) = (self.counting, &self.parts.keys.each[..]) else {
            return None;
        };
        let mut heat = Box::new([0; Square::NUM]);
        for (keys, group) in groups {
            if let Cell::Square(query::Square(square)) = keys[column] {
                heat[square as usize] += group.matches;
            }
        }
        Some(heat)
    }
}

fn needless(total: Total, place: &Place) -> Error {
    Error::new(ErrorKind::Type, format!("`{}` needs no asking for", total.name()))
        .placed(place)
        .with_help("leave it out: this table has that column already")
}

//! `stats`: how the side fared in each group's finished games.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use super::arrangement::{Arrangement, Sortable};
use super::group;
use super::keys::{Keys, bytewise};
use super::scores::Scores;
use crate::chess::{Color, Notation, color_name, informative};
use crate::error::Result;
use crate::ops::search::matcher::Match;
use crate::ops::{BothSides, Heading, Request, Scale, Search, Table};
use crate::query::{Cell, Environment, GameMeta, Query, Type, Value};
use crate::store::{Observer, Scan};

const SCORE: &str = "score";
const COLUMNS: [&str; 7] = ["games", "wins", "draws", "losses", "points", SCORE, "performance"];

pub struct Stats {
    search: Search,
    keys: Keys,
    /// The indices of the keys that name a player.
    names: Vec<usize>,
    headings: Vec<Heading>,
    arrangement: Arrangement,
}

impl Stats {
    pub fn new(request: &Request, environment: Environment) -> Result<Self> {
        let mut keys = Keys::default();
        let mut columns = Vec::new();
        for column in &request.columns {
            let index = keys.add(&column.value, environment)?;
            let type_of = keys.queries[index].type_of();
            columns.push(Sortable { name: column.name(), written: column.value.text(), type_of });
        }
        columns.extend(COLUMNS.map(Sortable::number));
        let own = COLUMNS.map(|name| Heading {
            scale: (name == SCORE).then_some(Scale::Percent),
            ..Heading::plain(name)
        });
        Ok(Self {
            search: Search {
                columns: keys.queries.clone(),
                both_sides: BothSides::Twice,
                ..request.matches(environment)?
            },
            names: (0..keys.queries.len()).filter(|&key| is_name(&keys.queries[key])).collect(),
            keys,
            headings: request.column_names().into_iter().map(Heading::plain).chain(own).collect(),
            arrangement: Arrangement::new(request, &columns)?,
        })
    }

    /// Most games come first, then most points, and ties bytewise.
    pub fn run(
        &self,
        notation: Notation,
        scan: Scan,
        observer: &mut impl Observer,
    ) -> Result<Table> {
        let add = |Match { game, meta, point, columns, .. }: Match,
                   groups: &mut HashMap<_, Scores>| {
            let result = meta.outcome_for(point.side);
            let has_bye = |side| meta.tag(color_name(side)).is_some_and(|name| is_bye(&name));
            let is_of_nobody = self.names.iter().any(|&key| is_nobody(&columns[key]));
            if result.is_known() && !is_of_nobody && !has_bye(point.side) {
                let was_played = || {
                    let is_unplayed = |how: Cow<str>| {
                        ["unplayed", "forfeit"].iter().any(|word| how.eq_ignore_ascii_case(word))
                    };
                    game.has_moves()
                        && meta.award().is_none()
                        && !meta.tag("Termination").is_some_and(is_unplayed)
                };
                let rating = meta.rating(!point.side).filter(|_| was_played());
                let update = |scores: &mut Scores| scores.add(result, rating);
                self.keys.update(columns, notation, groups, Scores::default, update);
            }
        };
        let groups = group(&self.search, add, scan, observer)?.into_iter();
        let mut groups: Vec<_> =
            groups.map(|(key, scores)| (self.keys.cells(key), scores)).collect();
        groups.retain(|(_, scores)| self.arrangement.keeps(scores.games()));
        groups.sort_by_cached_key(|(keys, scores)| {
            (Reverse((scores.games(), scores.half_points())), bytewise(keys, notation))
        });
        let row = |(mut row, scores): (Vec<Cell>, Scores)| {
            row.extend(scores.counts());
            row.push(Cell::Decimal(Some(scores.half_points() as f64 / 2.0)));
            row.push(Cell::Decimal(scores.percent()));
            row.push(Cell::Value(Value::Number(scores.performance())));
            row
        };
        let rows = groups.into_iter().map(row).collect();
        Ok(self.arrangement.table(self.headings.clone(), rows, notation))
    }
}

/// As `player`, `opponent` and `@White` are.
fn is_name(key: &Query<Value>) -> bool {
    let uses = key.uses();
    matches!(key.type_of(), Type::Tag(_))
        && (uses.side || Color::ALL.into_iter().any(|side| uses.has_tag(color_name(side))))
}

fn is_bye(name: &str) -> bool {
    name.trim_matches(|letter: char| !letter.is_alphanumeric()).eq_ignore_ascii_case("bye")
}

fn is_nobody(name: &Value) -> bool {
    matches!(name, Value::Text(name) if is_bye(name) || informative(name).is_none())
}

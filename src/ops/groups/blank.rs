//! Refusing an aggregate of the board in a search that stays at the usual first position.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

use crate::chess::Position;
use crate::error::{Error, Result};
use crate::ops::{Search, Select};
use crate::query::{Measure, Reads, Value};
use crate::words::quoted;

/// Only the games can tell, since a file of positions has something to see at each one's start.
pub struct BlankWatch<'m> {
    watched: Vec<Watched<'m>>,
    /// How many more matches were at the usual start than elsewhere.
    lead_of_start: AtomicI64,
}

struct Watched<'m> {
    index: usize,
    measure: &'m Measure,
    first: OnceLock<Value>,
    has_varied: AtomicBool,
}

impl<'m> BlankWatch<'m> {
    /// `None` if there is nothing to watch.
    pub fn new(search: &Search, measures: &'m [Measure]) -> Option<Self> {
        let chooses_plies = search.select == Select::All
            || search.condition.iter().any(|condition| condition.uses().of_game == Reads::Board);
        let watch = |(index, measure): (usize, &'m Measure)| {
            let uses = measure.query.uses();
            let is_of_board = uses.of_game == Reads::Board && !uses.needs_tree();
            (is_of_board && !chooses_plies).then(|| Watched {
                index,
                measure,
                first: OnceLock::new(),
                has_varied: false.into(),
            })
        };
        let watched: Vec<_> = measures.iter().enumerate().filter_map(watch).collect();
        (!watched.is_empty()).then(|| Self { watched, lead_of_start: 0.into() })
    }

    /// A match, with the value of each measure.
    pub fn see(&self, position: &Position, values: &[Value]) {
        self.lead_of_start.fetch_add(if *position == Position::START { 1 } else { -1 }, Relaxed);
        for Watched { index, first, has_varied, .. } in &self.watched {
            if *first.get_or_init(|| values[*index].clone()) != values[*index] {
                has_varied.store(true, Relaxed);
            }
        }
    }

    pub fn verdict(self) -> Result<()> {
        let blank = self.watched.iter().find(|watched| !watched.has_varied.load(Relaxed));
        let Some(blank) = blank.filter(|_| self.lead_of_start.into_inner() > 0) else {
            return Ok(());
        };
        let place = &blank.measure.place;
        let message = format!(
            "{} is asked only at each game's first position, where it does not vary",
            quoted(place.text())
        );
        Err(Error::value(message).placed(place).with_help(
            "say where to ask: `where last` for each game's end, or `all` for every position",
        ))
    }
}

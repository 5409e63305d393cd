//! Keeping some of a database's games.

use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::host::locked;
use crate::ops::{self, Search};
use crate::pgn::ReadOptions;
use crate::store::{Observer, Scan, Selection, Stamp};

pub struct Filter {
    rule: Rule,
    search: Search,
    /// Games are known by their offsets, which hold only while the files read the same.
    chosen: Mutex<Option<(Reading, Arc<Selection>)>>,
}

type Reading = (Vec<Stamp>, ReadOptions);

pub enum Rule {
    Matching,
    Unique,
}

impl Filter {
    pub fn new(rule: Rule, search: Search) -> Self {
        Self { rule, search, chosen: Mutex::default() }
    }

    /// `within` is what the filters before it have kept.
    pub fn games(
        &self,
        within: Option<Arc<Selection>>,
        scan: Scan,
        observer: &mut impl Observer,
    ) -> Result<Arc<Selection>> {
        let chosen = || locked(&self.chosen);
        let reading = (scan.collection.stamps().collect(), scan.collection.options().clone());
        if let Some((_, games)) = chosen().as_ref().filter(|(then, _)| *then == reading) {
            return Ok(Arc::clone(games));
        }
        scan.collection.stamps().for_each(Stamp::wait_for_next_tick);
        let search = &Search { within, ..self.search.clone() };
        let games = Arc::new(match self.rule {
            Rule::Matching => ops::filter(search, scan, observer)?,
            Rule::Unique => ops::unique(search, scan, observer)?.0,
        });
        *chosen() = Some((reading, Arc::clone(&games)));
        Ok(games)
    }
}

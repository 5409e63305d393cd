//! Noticing that a query reads a tag which no game has, since that is most likely a slip, or a date
//! that could be either of two.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::chess::{Date, TimeControl};
use crate::error::Error;
use crate::host::locked;
use crate::pgn::{GameView, Header};
use crate::store::Overview;
use crate::words::nearest;

/// More than real files have; it bounds the memory that nonsense can take.
const MOST_NAMES: usize = 1_000;

/// Shared by a search's threads. Once each tag has been seen, only dates cost anything.
pub struct TagCensus {
    /// Each name, and whether a game has had it.
    asked: Vec<(String, AtomicBool)>,
    /// The names of the games that lacked one.
    present: Mutex<BTreeSet<String>>,
    /// Those of the names that hold dates.
    dates: Vec<String>,
    /// The least, so that the warning does not depend on the threads.
    ambiguous_date: Mutex<Option<String>>,
}

impl TagCensus {
    pub fn new(names: &[String]) -> Self {
        let dates = names.iter().filter(|name| Date::is_tag(name)).cloned().collect();
        // A game has a result even without the tag.
        let names = names.iter().filter(|name| !name.eq_ignore_ascii_case("Result"));
        let asked = names.map(|name| (name.clone(), AtomicBool::new(false))).collect();
        Self { asked, present: Mutex::default(), dates, ambiguous_date: Mutex::default() }
    }

    fn unseen(&self) -> impl Iterator<Item = &(String, AtomicBool)> {
        self.asked.iter().filter(|(_, is_seen)| !is_seen.load(Ordering::Relaxed))
    }

    #[inline]
    pub fn count(&self, game: &GameView) {
        self.dates.iter().filter_map(|name| game.tag(name)).for_each(|date| self.see_date(&date));
        if self.see(|name| game.tag(name).is_some()) {
            self.note_present(Header(&game.header_text()).names());
        }
    }

    /// A game whose comments state the times of its moves needs no time control.
    #[inline]
    pub fn count_times(&self, game: &GameView) {
        self.see(|name| {
            name == TimeControl::TAG && game.clock_eval.iter().any(|it| it.spent.is_some())
        });
    }

    /// Counts all the games of a block at once.
    pub fn count_block(&self, overview: &Overview) {
        let dates = self.dates.iter().flat_map(|name| overview.tag_values(name));
        dates.for_each(|date| self.see_date(&date));
        if self.unseen().next().is_none() {
            return;
        }
        let names = overview.tag_names();
        if self.see(|name| names.iter().any(|other| other.eq_ignore_ascii_case(name))) {
            self.note_present(names.into_iter());
        }
    }

    /// Gives whether some tag is still unseen.
    #[inline]
    fn see(&self, has_tag: impl Fn(&str) -> bool) -> bool {
        let mut lacks_one = false;
        for (name, is_seen) in self.unseen() {
            if has_tag(name) {
                is_seen.store(true, Ordering::Relaxed);
            } else {
                lacks_one = true;
            }
        }
        lacks_one
    }

    fn see_date(&self, date: &str) {
        if Date::ambiguity(date).is_some() {
            let mut least = locked(&self.ambiguous_date);
            if least.as_deref().is_none_or(|least| date < least) {
                *least = Some(date.into());
            }
        }
    }

    fn note_present<'n>(&self, names: impl Iterator<Item = Cow<'n, str>>) {
        let mut present = locked(&self.present);
        for name in names {
            if present.len() < MOST_NAMES && !present.contains(&*name) {
                present.insert(name.into_owned());
            }
        }
    }

    pub fn warnings(&self) -> Vec<Error> {
        let present = locked(&self.present);
        let warning = |(name, _): &(String, _)| {
            let near = nearest(name, present.iter().map(String::as_str));
            Error::value(format!("no game searched has the tag {name}"))
                .with_any_help(near.map(|near| format!("did you mean `@{near}`?")))
        };
        let date = locked(&self.ambiguous_date);
        self.unseen().map(warning).chain(date.as_deref().and_then(Date::ambiguity)).collect()
    }
}

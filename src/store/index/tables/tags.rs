//! A block's tags, in a column for each name. A test of tags is asked once for each different value in
//! a column, rather than once for each game.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use serde::{Deserialize, Serialize};

use crate::chess::{Color, GameResult, Line, Position, RecordedResult, Timeline};
use crate::pgn::Header;
use crate::query::{EvalContext, GameMeta, Scratch, TagTest};
use crate::store::index::block::Block;
use crate::store::index::entry::GameEntry;
use crate::store::index::layout::{Column, ColumnBuilder, GameSet, PageWriter, Pages};

/// So that a column's number fits in a byte, and nonsense cannot make a column for each game.
const MOST_COLUMNS: usize = 128;

#[derive(Default, Serialize, Deserialize)]
pub struct TagColumns {
    /// No two names are the same but for their case. Values are as they stand between the quotes.
    columns: Vec<(String, Column)>,
    /// The numbers of each game's columns, in the order of its tags.
    orders: Column,
    /// The whole header of a game that the columns cannot hold, such as one with a tag twice.
    odd_headers: Column,
}

struct Builder<'e> {
    games: usize,
    columns: Vec<(&'e [u8], ColumnBuilder<&'e [u8]>)>,
}

impl<'e> Builder<'e> {
    /// The numbers of the header's columns, unless it is an odd one.
    fn order_of(&mut self, header: Header<'e>) -> Option<Vec<u8>> {
        let mut order: Vec<u8> = Vec::new();
        for (name, _) in header.written_pairs() {
            let likeliest = order.last().map_or(0, |&last| usize::from(last) + 1);
            let number = match self.columns.get(likeliest) {
                Some((known, _)) if *known == name => likeliest,
                _ => self.column_named(name)?,
            };
            if order.contains(&(number as u8)) {
                return None;
            }
            order.push(number as u8);
        }
        Some(order)
    }

    fn column_named(&mut self, name: &'e [u8]) -> Option<usize> {
        match self.columns.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(number) => (self.columns[number].0 == name).then_some(number),
            None if self.columns.len() == MOST_COLUMNS || !name.is_ascii() => None,
            None => {
                self.columns.push((name, ColumnBuilder::new(self.games)));
                Some(self.columns.len() - 1)
            }
        }
    }
}

impl TagColumns {
    pub fn write(entries: &[GameEntry], out: &mut PageWriter) -> Self {
        let mut builder = Builder { games: entries.len(), columns: Vec::new() };
        let mut orders = ColumnBuilder::new(entries.len());
        let mut odd_headers = ColumnBuilder::new(entries.len());
        for (game, entry) in entries.iter().enumerate() {
            let header = Header(&entry.header);
            let Some(order) = builder.order_of(header) else {
                odd_headers.set(game, header.0);
                continue;
            };
            for (&number, (_, value)) in order.iter().zip(header.written_pairs()) {
                builder.columns[usize::from(number)].1.set(game, value);
            }
            orders.set(game, order);
        }
        let write = |(name, column): (_, ColumnBuilder<_>)| {
            (String::from_utf8_lossy(name).into_owned(), column.write(out))
        };
        Self {
            columns: builder.columns.into_iter().map(write).collect(),
            orders: orders.write(out),
            odd_headers: odd_headers.write(out),
        }
    }

    /// In any letter case.
    #[inline]
    pub fn column(&self, name: &str) -> Option<&Column> {
        let is_named = |(known, _): &&(String, _)| known.eq_ignore_ascii_case(name);
        self.columns.iter().find(is_named).map(|(_, column)| column)
    }

    /// Those of the games of which the columns say nothing.
    fn odd_among(&self, pages: &Pages, games: &GameSet) -> GameSet {
        if self.odd_headers.id_count(pages) == 1 {
            return games.emptied();
        }
        let mut odd = games.clone();
        odd.retain(|game| self.odd_headers.get(pages, game).is_some());
        odd
    }

    #[inline]
    pub fn get(&self, pages: &Pages, game: usize, name: &str) -> Option<Cow<'_, str>> {
        match self.column(name).and_then(|column| column.get(pages, game)) {
            Some(written) => Some(Header::value(written)),
            None => Header(self.odd_headers.get(pages, game)?).get(name),
        }
    }

    pub fn header_text(&self, pages: &Pages, game: usize, names: Option<&[&str]>) -> Vec<u8> {
        const USUAL_BYTES: usize = 320;
        let Some(order) = self.orders.get(pages, game) else {
            return self.odd_headers.get(pages, game).unwrap_or_default().to_vec();
        };
        let mut text = Vec::with_capacity(USUAL_BYTES);
        for (name, column) in
            order.iter().filter_map(|&number| self.columns.get(usize::from(number)))
        {
            if names.is_none_or(|names| names.iter().any(|it| it.eq_ignore_ascii_case(name))) {
                Header::write_pair(name, column.get(pages, game).unwrap_or_default(), &mut text);
            }
        }
        text
    }

    /// Each name that one of the games has, perhaps several times.
    pub fn names(&self, pages: &Pages, games: &GameSet) -> Vec<Cow<'_, str>> {
        let mut names = Vec::new();
        for id in self.orders.ids_among(pages, games) {
            let order = self.orders.value(pages, id).unwrap_or_default().iter();
            let columns = order.filter_map(|&number| self.columns.get(usize::from(number)));
            names.extend(columns.map(|(name, _)| name.into()));
        }
        for id in self.odd_headers.ids_among(pages, games) {
            names.extend(Header(self.odd_headers.value(pages, id).unwrap_or_default()).names());
        }
        names
    }

    /// Each value that a tag has in one of the games.
    pub fn values(&self, pages: &Pages, name: &str, games: &GameSet) -> Vec<Cow<'_, str>> {
        let written = |column: &'_ Column| column.ids_among(pages, games).into_iter();
        let mut values = Vec::new();
        if let Some(column) = self.column(name) {
            values.extend(
                written(column).filter_map(|id| column.value(pages, id)).map(Header::value),
            );
        }
        let odd = written(&self.odd_headers).filter_map(|id| self.odd_headers.value(pages, id));
        values.extend(odd.filter_map(|header| Header(header).get(name)));
        values
    }
}

/// A game with one tag: whichever a test asks for first. A test that asks for nothing else has given
/// its answer for every game with that value.
struct Probe<'p> {
    name: &'p OnceCell<String>,
    /// As it stands between the quotes.
    value: Option<&'p [u8]>,
    was_asked_more: Cell<bool>,
}

impl GameMeta for Probe<'_> {
    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        // In a flipped game, this one is written from the first position.
        if self.name.get_or_init(|| name.into()) != name || name.eq_ignore_ascii_case("FEN") {
            self.was_asked_more.set(true);
        }
        self.value.map(Header::value)
    }

    fn result(&self) -> RecordedResult<'_> {
        self.was_asked_more.set(true);
        RecordedResult { tag: None, last_token: None }
    }

    fn outcome(&self) -> GameResult {
        self.was_asked_more.set(true);
        GameResult::Unknown
    }
}

/// Keeps the games that may pass the test from a side.
pub fn narrow(
    block: &Block,
    test: &TagTest,
    side: Color,
    scratch: &mut Scratch,
    games: &mut GameSet,
) {
    let Block { pages, contents, .. } = block;
    let name = &OnceCell::new();
    let line = Line::Only(&Timeline::new(Position::START));
    let mut may_pass = |value| {
        scratch.forget_game();
        let meta = &Probe { name, value, was_asked_more: Cell::new(false) };
        test.passes(&EvalContext { line, meta, side, scratch }) || meta.was_asked_more.get()
    };
    let passes_without = may_pass(None);
    let odd = contents.tags.odd_among(pages, games);
    match name.get().and_then(|name| contents.tags.column(name)) {
        Some(column) if games.count_ones(..) < column.id_count(pages) => {
            games.retain(|game| may_pass(column.get(pages, game)));
        }
        Some(column) => {
            let ids = 0..column.id_count(pages);
            let answers: Vec<bool> = ids.map(|id| may_pass(column.value(pages, id))).collect();
            let id_of = column.ids.reader(pages);
            games.retain(|game| answers.get(id_of(game)) != Some(&false));
        }
        None if passes_without => {}
        None => games.clear(),
    }
    games.union_with(&odd);
}

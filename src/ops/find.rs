//! Finding positions, or only counting them.

use std::borrow::Cow;
use std::ops::ControlFlow::{self, Break, Continue};

use super::Search;
use super::search::{Match, Matcher};
use crate::chess::{GameResult, Move, Position};
use crate::error::Result;
use crate::pgn::{FileGame, GameView, Header, Location};
use crate::query::{SortKey, Value};
use crate::store::{Address, ChunkResults, GameNumber, Observer, Scan, Worker};

pub struct Find<'q> {
    pub search: Search<'q>,
    pub limit: Option<usize>,
    /// Whether each hit carries its game's text.
    pub with_text: bool,
}

/// A match, and the game that it is in.
pub struct Row {
    pub number: GameNumber,
    pub hit: Hit,
}

/// What is kept of a match once its game has gone by.
pub struct Hit {
    pub ply: usize,
    location: Location,
    header: Box<[u8]>,
    last_token: Option<GameResult>,
    /// The position before `played`, or else the game's first.
    before: Position,
    played: Option<Move>,
    pub columns: Vec<Value>,
    rank: Option<SortKey>,
    /// The game as it stands in the file, if that was asked for.
    pub text: Box<[u8]>,
}

/// Hands the matches to `take`: in file order as they are found, or with a ranking at the end,
/// highest first. Gives the number of games searched.
pub fn find<O: Observer>(
    request: &Find,
    scan: Scan,
    observer: &mut O,
    mut take: impl FnMut(&mut O, Row) -> Result<()>,
) -> Result<usize> {
    let Find { search, with_text, .. } = request;
    let limit = request.limit.unwrap_or(usize::MAX);
    let keep = |found: Match| Hit::of(found, *with_text);
    let new_finder = |matcher| Finder { matcher, keep };
    let mut ranked = Vec::new();
    let mut taken = 0;
    let games = search.run(scan, *with_text, new_finder, observer, |observer, number, hit| {
        if search.ranking.is_some() {
            ranked.push(Row { number, hit });
            if ranked.len() / 2 > limit {
                keep_highest(&mut ranked, limit);
            }
        } else if taken < limit {
            take(observer, Row { number, hit })?;
            taken += 1;
        }
        Ok(request.after(taken))
    })?;
    keep_highest(&mut ranked, limit);
    ranked.into_iter().try_for_each(|row| take(observer, row))?;
    Ok(games)
}

/// How many rows [`find`] would give.
pub fn count(request: &Find, scan: Scan, observer: &mut impl Observer) -> Result<usize> {
    let new_finder = |matcher| Finder { matcher, keep: |_: Match| () };
    let mut count = 0;
    request.search.run(scan, false, new_finder, observer, |_, _, ()| {
        count += 1;
        Ok(request.after(count))
    })?;
    Ok(count.min(request.limit.unwrap_or(usize::MAX)))
}

impl Find<'_> {
    /// Whether the scan goes on after so many matches.
    fn after(&self, matches: usize) -> ControlFlow<()> {
        let is_full = self.limit.is_some_and(|limit| matches >= limit);
        if is_full && !self.search.is_thorough { Break(()) } else { Continue(()) }
    }
}

/// The sort is stable, so equals stay in file order.
fn keep_highest(ranked: &mut Vec<Row>, limit: usize) {
    ranked.sort_by(|a, b| b.hit.rank.cmp(&a.hit.rank));
    ranked.truncate(limit);
}

struct Finder<'m, K> {
    matcher: Matcher<'m>,
    keep: K,
}

impl<T: Send, K: Fn(Match) -> T> Worker for Finder<'_, K> {
    type Output = T;

    fn wants(&mut self, unplayed: &GameView) -> bool {
        self.matcher.wants(unplayed)
    }

    fn visit(&mut self, game: FileGame, results: &mut ChunkResults<T>) -> Result<()> {
        self.matcher.each_match(&game, |found| results.put((self.keep)(found)))
    }
}

impl Row {
    pub fn address(&self) -> Address {
        Address { number: self.number, location: self.hit.location }
    }
}

impl Hit {
    fn of(Match { game, origin, ply, columns, rank }: Match, with_text: bool) -> Self {
        let ply_before = ply.checked_sub(1);
        let text = match origin.excerpt() {
            Some(excerpt) if with_text => excerpt.bytes(),
            _ => &[],
        };
        Self {
            ply,
            location: origin.location(),
            header: game.header.0.into(),
            last_token: game.last_token,
            before: game.timeline.positions()[ply_before.unwrap_or(0)],
            played: ply_before.map(|ply| game.timeline.moves()[ply]),
            columns,
            rank,
            text: text.into(),
        }
    }

    pub fn header(&self) -> Header<'_> {
        Header(&self.header)
    }

    /// Empty if it is missing. `Result` is as `@Result` has it.
    pub fn tag(&self, name: &str) -> Cow<'_, str> {
        match name {
            "Result" => self.header().result(self.last_token).text(),
            _ => self.header().get(name).unwrap_or_default(),
        }
    }

    pub fn position(&self) -> Position {
        self.played.map_or(self.before, |mv| self.before.after(mv))
    }

    /// The move at which it matched, and the position in which that was played.
    pub fn played(&self) -> Option<(&Position, Move)> {
        Some((&self.before, self.played?))
    }
}

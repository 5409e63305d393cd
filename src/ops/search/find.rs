//! Finding positions, or only counting them.

use std::borrow::Cow;
use std::ops::ControlFlow::{self, Break, Continue};

use super::Gatherer;
use super::matcher::{Match, MatchPoint};
use super::rank::{Quota, Rank};
use crate::chess::{GameResult, Move, Notation, Position};
use crate::error::Result;
use crate::ops::Search;
use crate::pgn::{Chunk, Header, Location};
use crate::query::Value;
use crate::store::{Address, ChunkResults, GameNumber, Observer, Scan, Selection, Sides};
use crate::trust::Room;

/// A match, and the game that it is in.
pub struct Row {
    pub number: GameNumber,
    pub hit: Hit,
}

/// What is kept of a match once its game has gone by.
pub struct Hit {
    /// As the game's variations are numbered, with 0 for the main line.
    pub variation: usize,
    pub ply: usize,
    /// Those from which it matched.
    pub sides: Sides,
    location: Location,
    header: Box<[u8]>,
    last_token: Option<GameResult>,
    /// The position before `played`, or else the game's first.
    before: Position,
    played: Option<Move>,
    pub columns: Vec<Value>,
    rank: Rank,
    /// The game as it stands in the file, if that was asked for.
    pub text: Option<Box<Chunk>>,
}

/// Hands the matches to `take`: in file order as they are found, or with a ranking at the end.
/// Gives the number of games searched.
pub fn find<O: Observer>(
    search: &Search,
    scan: Scan,
    observer: &mut O,
    mut take: impl FnMut(&mut O, Row) -> Result<()>,
) -> Result<usize> {
    let new_keeper = || Keeper(|found: Match| Hit::of(found, search));
    let (mut ranked, mut quota) = (Vec::new(), Quota::new(search.limit));
    let mut sure_to_keep = search.limit.unwrap_or(usize::MAX);
    let (mut taken, mut room) = (0, search.trust.room());
    let weigh =
        |hit: &Hit, room: &mut Room| room.take(&(&hit.columns, &hit.rank, &hit.header, hit.before));
    let games = search.run(scan, new_keeper, observer, |observer, number, hit| {
        if search.ranking.is_some() {
            weigh(&hit, &mut room)?;
            ranked.push(Row { number, hit });
            if ranked.len() / 2 > sure_to_keep {
                search.keep_first(&mut ranked, |row| &row.hit.rank);
                (sure_to_keep, room) = (sure_to_keep.max(ranked.len()), search.trust.room());
                ranked.iter().try_for_each(|row| weigh(&row.hit, &mut room))?;
            }
        } else if quota.admits(&hit.rank.group) {
            search.per.iter().try_for_each(|_| room.take(&hit.rank))?;
            take(observer, Row { number, hit })?;
            taken += 1;
        }
        Ok(search.after(taken))
    })?;
    search.keep_first(&mut ranked, |row| &row.hit.rank);
    ranked.into_iter().try_for_each(|row| take(observer, row))?;
    Ok(games)
}

/// How many rows [`find`] would give.
pub fn count(search: &Search, scan: Scan, observer: &mut impl Observer) -> Result<usize> {
    let (mut count, mut quota, mut room) = (0, Quota::new(search.limit), search.trust.room());
    let new_keeper = || Keeper(|found: Match| std::mem::take(&mut found.point.rank.group));
    search.run(scan, new_keeper, observer, |_, _, group| {
        if quota.admits(&group) {
            search.per.iter().try_for_each(|_| room.take(&group))?;
            count += 1;
        }
        Ok(search.after(count))
    })?;
    Ok(count)
}

/// The games of the rows that [`find`] would give.
pub fn filter(search: &Search, scan: Scan, observer: &mut impl Observer) -> Result<Selection> {
    let mut games = Vec::new();
    if search.limit.is_some() {
        find(search, scan, observer, |_, row| {
            games.push((row.address(), row.hit.sides));
            Ok(())
        })?;
    } else {
        let new_keeper = || Keeper(|kept: Match| (kept.origin.location(), kept.point.sides));
        search.run(scan, new_keeper, observer, |_, number, (location, sides)| {
            games.push((Address { number, location }, sides));
            Ok(Continue(()))
        })?;
    }
    Ok(Selection::new(games.into_iter(), search.is_sided()))
}

impl Search {
    /// Whether the scan goes on after so many matches.
    fn after(&self, matches: usize) -> ControlFlow<()> {
        let is_full = matches >= self.most_matches();
        if is_full && !self.is_thorough { Break(()) } else { Continue(()) }
    }
}

/// Puts out what a function keeps of each match.
pub struct Keeper<K>(pub K);

impl<T: Send, K: Fn(Match) -> T> Gatherer for Keeper<K> {
    type Output = T;

    fn take(&mut self, found: Match, results: &mut ChunkResults<T>) {
        results.put((self.0)(found));
    }
}

impl Row {
    pub fn address(&self) -> Address {
        Address { number: self.number, location: self.hit.location }
    }
}

impl Hit {
    fn of(Match { game, origin, line, point, columns, .. }: Match, search: &Search) -> Self {
        let MatchPoint { variation, ply, sides, .. } = *point;
        Self {
            variation,
            ply,
            sides,
            location: origin.location(),
            header: game.header_text_with(search.only_tags).into(),
            last_token: game.last_token,
            before: *line.position(ply.saturating_sub(1)),
            played: line.move_to(ply),
            columns: std::mem::take(columns),
            rank: std::mem::take(&mut point.rank),
            text: origin.excerpt().filter(|_| search.with_text).map(|it| Box::new(it.to_chunk())),
        }
    }

    /// The game as it stands in its file, which the search must have been told to keep.
    pub fn text(&self) -> &Chunk {
        self.text.as_deref().expect("the search has kept its games")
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

    /// As `12. Nf3`, in a variation `(12. Nf3)`, or `start`.
    pub fn numbered_move(&self, notation: Notation) -> String {
        let played =
            self.played().map_or("start".into(), |(before, mv)| notation.numbered(before, mv));
        if self.variation == 0 { played } else { format!("({played})") }
    }

    /// The move at which it matched, and the position in which that was played.
    pub fn played(&self) -> Option<(&Position, Move)> {
        Some((&self.before, self.played?))
    }
}

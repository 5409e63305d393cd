//! Grouping matches: by a value for `tally`, and by the next move for `explore`.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;
use std::ops::ControlFlow::Continue;

use super::Search;
use super::search::{Match, Matcher};
use crate::chess::{GameResult, Move, Notation, Position};
use crate::error::Result;
use crate::pgn::{FileGame, GameView};
use crate::query::Value;
use crate::store::{ChunkResults, Observer, Scan, Worker};

/// How many matches have each value of the search's one column: most first, and ties bytewise as
/// they are shown.
pub fn tally(
    search: &Search,
    notation: Notation,
    scan: Scan,
    observer: &mut impl Observer,
) -> Result<Vec<(Value, u64)>> {
    let key = |mut found: Match| match found.columns.swap_remove(0) {
        // The same moves count together, whatever position they are in.
        moves @ Value::Moves(_) => Value::Text(moves.shown(notation)),
        other => other,
    };
    let groups = group(search, key, scan, observer)?;
    let mut rows: Vec<_> = groups.into_iter().map(|(value, Count(count))| (value, count)).collect();
    rows.sort_by_cached_key(|(value, count)| (Reverse(*count), value.shown(notation)));
    Ok(rows)
}

/// The moves played from a position, the first time that each game reached it, with `None` where the
/// game ended there. Most come first, and ties bytewise as they are written.
pub fn explore(
    search: &Search,
    position: Position,
    notation: Notation,
    scan: Scan,
    observer: &mut impl Observer,
) -> Result<Vec<(Option<Move>, Scores)>> {
    let search = Search { position: Some(position), ..*search };
    let next_move = |found: Match| found.game.timeline.moves().get(found.ply).copied();
    let mut rows: Vec<(_, Scores)> =
        group(&search, next_move, scan, observer)?.into_iter().collect();
    rows.sort_by_cached_key(|(next, scores)| {
        (Reverse(scores.games()), next.map(|mv| notation.write(&position, mv)))
    });
    Ok(rows)
}

/// What is gathered of a group's matches.
trait Summary: Default + Send {
    fn of(found: &Match) -> Self;
    fn merge(&mut self, other: Self);
}

#[derive(Default)]
struct Count(u64);

impl Summary for Count {
    fn of(_: &Match) -> Self {
        Self(1)
    }

    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

/// How many games ended in each way.
#[derive(Default)]
pub struct Scores([u64; GameResult::ALL.len()]);

impl Scores {
    pub fn games(&self) -> u64 {
        self.0.iter().sum()
    }

    pub fn ending_in(&self, result: GameResult) -> u64 {
        self.0[result as usize]
    }

    /// White's share of the points, in the games that have a result.
    pub fn white_percent(&self) -> Option<f64> {
        let decided = self.games() - self.ending_in(GameResult::Unknown);
        let points =
            100 * self.ending_in(GameResult::WhiteWins) + 50 * self.ending_in(GameResult::Draw);
        (decided > 0).then(|| points as f64 / decided as f64)
    }
}

impl Summary for Scores {
    fn of(Match { game, .. }: &Match) -> Self {
        let result = game.result().for_score(game.timeline.last());
        Self(GameResult::ALL.map(|other| u64::from(other == result)))
    }

    fn merge(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }
}

/// Each thread groups a chunk at a time, and the chunks' groups are merged.
fn group<K: Hash + Eq + Send, S: Summary>(
    search: &Search,
    key: impl Fn(Match) -> K + Sync,
    scan: Scan,
    observer: &mut impl Observer,
) -> Result<HashMap<K, S>> {
    let new_grouper = |matcher| Grouper { matcher, key: &key, groups: HashMap::new() };
    let mut groups = HashMap::<K, S>::new();
    search.run(scan, false, new_grouper, observer, |_, _, of_chunk| {
        for (key, summary) in of_chunk {
            groups.entry(key).or_default().merge(summary);
        }
        Ok(Continue(()))
    })?;
    Ok(groups)
}

struct Grouper<'m, F, K, S> {
    matcher: Matcher<'m>,
    key: F,
    groups: HashMap<K, S>,
}

impl<F: Fn(Match) -> K, K: Hash + Eq + Send, S: Summary> Worker for Grouper<'_, F, K, S> {
    type Output = HashMap<K, S>;

    fn wants(&mut self, unplayed: &GameView) -> bool {
        self.matcher.wants(unplayed)
    }

    fn visit(&mut self, game: FileGame, _: &mut ChunkResults<Self::Output>) -> Result<()> {
        self.matcher.each_match(&game, |found| {
            let summary = S::of(&found);
            self.groups.entry((self.key)(found)).or_default().merge(summary);
        })
    }

    fn finish_chunk(&mut self, results: &mut ChunkResults<Self::Output>) {
        results.put(std::mem::take(&mut self.groups));
    }
}

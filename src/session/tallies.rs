//! Counting matches: by a value, or by the move played next.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::ControlFlow::Continue;

use super::Session;
use super::watch::{Strictness, Watch};
use crate::chess::Move;
use crate::error::Result;
use crate::query::Query;
use crate::render::{Output, Sink, one_line};
use crate::search::{Collection, Match, Search};

/// By the value of the search's one column: most first, and ties bytewise.
pub fn tally(
    session: &Session,
    search: &Search,
    collection: &Collection,
    strictness: Strictness,
    out: &mut dyn Sink,
) -> Result<()> {
    let (mut watch, mut counts) =
        (Watch::new(out, "searching", strictness), HashMap::<String, u64>::new());
    let notation = session.settings.notation;
    search.run(
        collection,
        &session.survey(),
        |found| one_line(&found.columns[0], notation),
        |event| {
            watch.event(event, |_, _, value| {
                *counts.entry(value).or_default() += 1;
                Ok(Continue(()))
            })
        },
    )?;
    let mut rows: Vec<_> =
        counts.into_iter().map(|(value, count)| (Reverse(count), value)).collect();
    rows.sort_unstable();
    rows.iter().try_for_each(|(Reverse(count), value)| watch.line(&format!("{count}\t{value}")))?;
    watch.finish().map(drop)
}

/// How many games ended in each way.
#[derive(Default)]
struct Outcomes([u64; 4]);

impl Outcomes {
    fn games(&self) -> u64 {
        self.0.iter().sum()
    }

    fn row(&self, name: &str) -> String {
        let [white, black, draws, _] = self.0;
        let score = match white + black + draws {
            0 => "-".into(),
            decided => format!("{:.1}%", (100 * white + 50 * draws) as f64 / decided as f64),
        };
        format!("{name:<9}{:>8}{white:>8}{draws:>8}{black:>8}{score:>8}", self.games())
    }
}

/// The moves played from the board's position, the first time that each game reached it.
pub fn explore(
    session: &Session,
    condition: Option<&Query<bool>>,
    collection: &Collection,
    out: &mut dyn Sink,
) -> Result<()> {
    let (position, notation) = (*session.position(), session.settings.notation);
    let (mut watch, mut moves) = (
        Watch::new(out, "searching", Strictness::Lenient),
        HashMap::<Option<Move>, Outcomes>::new(),
    );
    let keep = |Match { game, ply, .. }: Match| {
        let result = game.header.result(game.result).for_score(game.timeline.last());
        (game.timeline.moves().get(ply).copied(), result)
    };
    Search { position: Some(position), ..Search::new(condition) }.run(
        collection,
        &session.survey(),
        keep,
        |event| {
            watch.event(event, |_, _, (next, result)| {
                moves.entry(next).or_default().0[result as usize] += 1;
                Ok(Continue(()))
            })
        },
    )?;
    watch.finish()?;
    if moves.is_empty() {
        return out.emit(Output::Note("No game reaches this position.".into()));
    }
    let name = |next: Option<Move>| next.map_or("(end)".into(), |mv| notation.write(&position, mv));
    let mut rows: Vec<_> =
        moves.into_iter().map(|(next, outcomes)| (name(next), outcomes)).collect();
    rows.sort_by_cached_key(|(name, outcomes)| (Reverse(outcomes.games()), name.clone()));
    let heading =
        format!("{:<9}{:>8}{:>8}{:>8}{:>8}{:>8}", "move", "games", "1-0", "draw", "0-1", "White");
    out.emit(Output::Text(
        rows.iter().fold(heading, |table, (name, outcomes)| table + "\n" + &outcomes.row(name)),
    ))
}

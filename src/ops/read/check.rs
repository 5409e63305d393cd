//! `check`: every fault of every game, and the values in them that cannot be read.

use std::convert::Infallible;

use crate::chess::{CommentValue, Date, comment_commands};
use crate::error::{Error, Result};
use crate::pgn::{Depth, Excerpt, FileGame, GameView, Header, Needs};
use crate::store::{Choice, ChunkResults, Notice, Observer, Scan, Wanted, Worker};
use crate::syntax::unreadable_values;

/// Gives the number of games. The observer hears of their faults.
pub fn check(scan: Scan, observer: &mut impl Observer) -> Result<usize> {
    let needs = Needs { text: true, ..Needs::of(Depth::Variations) };
    let wanted = Wanted { needs, choice: Choice::OnlyFaults };
    scan.run(&wanted, || CheckWorker, observer, |_, _, output| match output {})
}

/// The reader finds the faults and the scan reports them, which leaves the values.
struct CheckWorker;

impl Worker for CheckWorker {
    type Output = Infallible;

    fn visit(&mut self, game: FileGame, results: &mut ChunkResults<Infallible>) -> Result<()> {
        let (Some(view), Some(excerpt)) = (game.view, game.origin.excerpt()) else { return Ok(()) };
        let mut warnings = ambiguous_dates(&view, excerpt);
        // The fast reader spares the grammar nearly every game.
        if comment_commands(excerpt.bytes()).any(|it| it.value() == CommentValue::Unreadable) {
            let source = excerpt.source();
            warnings
                .extend(unreadable_values(source.text()).into_iter().map(|it| it.within(&source)));
        }
        warnings.into_iter().for_each(|warning| results.notice(Notice::Warning(warning)));
        Ok(())
    }
}

fn ambiguous_dates(view: &GameView, excerpt: Excerpt) -> Vec<Error> {
    let warning = |(name, value): (&[u8], &[u8])| {
        let is_date = name.get(name.len().checked_sub(4)?..)?.eq_ignore_ascii_case(b"Date");
        let value = is_date.then(|| Header::value(value))?;
        let warning = Date::ambiguity(&value)?;
        let source = excerpt.source();
        let start = source.text().find(&*value).unwrap_or(0);
        Some(warning.at((start..start + value.len()).into()).within(&source))
    };
    Header(&view.header_text()).written_pairs().filter_map(warning).collect()
}

//! Searching from the shell: `tura find`, `tura tally` and `tura check`.

use std::ops::ControlFlow::{Break, Continue};
use std::path::PathBuf;
use std::sync::Arc;

use super::watch::{Strictness, Watch};
use super::{Session, tallies};
use crate::error::Result;
use crate::query::{Names, Query};
use crate::render::{Listing, Output, Sink};
use crate::search::{Collection, Hit, Search, Select, Spot, Survey};
use crate::source::Source;
use crate::syntax::ast::Expr;
use crate::syntax::{parse_expression, word_hint};
use crate::words::counted;
use crate::{io, pgn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListFormat {
    List,
    Pgn,
    Fen,
    Json,
    Csv,
}

pub struct Find<'f> {
    pub condition: &'f str,
    pub files: &'f [PathBuf],
    /// `None` only counts.
    pub format: Option<ListFormat>,
    pub columns: &'f [String],
    pub sort: Option<&'f str>,
    pub select: Select,
    pub limit: Option<usize>,
    pub strictness: Strictness,
}

impl Session {
    /// Checks an expression that is an argument of its own. `name` stands for its file in errors.
    fn argument<T>(
        &self,
        name: &str,
        text: &str,
        check: impl FnOnce(&Expr, &Arc<Source>, &Names) -> Result<Query<T>>,
    ) -> Result<Query<T>> {
        let source = Source::new(name, text);
        let query = parse_expression(text).and_then(|expr| check(&expr, &source, &self.names));
        let hint = || word_hint(text).filter(|_| !text.contains(' '));
        let query = query.map_err(|error| match hint() {
            Some(hint) => error.with_better_help(hint),
            None => error,
        });
        query.map_err(|error| error.at((0..text.len()).into()).within(&source))
    }

    fn condition(&self, name: &str, text: &str) -> Result<Query<bool>> {
        self.argument(name, text, |expr, source, names| Query::new(expr, source, names, name))
    }

    pub(crate) fn find(&self, find: &Find, out: &mut dyn Sink) -> Result<()> {
        let condition = self.condition("find", find.condition)?;
        let columns =
            find.columns.iter().map(|column| self.argument("--column", column, Query::any));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let ranking =
            find.sort.map(|sort| self.argument("--sort", sort, Query::ranking)).transpose()?;
        let search = Search {
            columns: &columns,
            ranking: ranking.as_ref(),
            // A game is copied once, however many of its positions match.
            select: if find.format == Some(ListFormat::Pgn) { Select::One } else { find.select },
            is_thorough: find.strictness == Strictness::Strict,
            ..Search::new(Some(&condition))
        };
        let (collection, limit) = (Collection::of(find.files)?, find.limit.unwrap_or(usize::MAX));
        let listing = Listing {
            files: collection.paths().map(io::name_of).collect(),
            columns: find.columns.to_vec(),
            notation: self.settings.notation,
            is_clipped: out.is_person(),
        };
        let mut watch = Watch::new(out, "searching", find.strictness);
        match find.format {
            Some(format) => {
                self.list(&search, &collection, limit, (&listing, format), &mut watch)?
            }
            None => {
                let count = count(&search, &collection, &self.survey(), limit, &mut watch)?;
                watch.line(&count.to_string())?;
            }
        }
        watch.finish().map(drop)
    }

    fn list(
        &self,
        search: &Search,
        collection: &Collection,
        limit: usize,
        (listing, format): (&Listing, ListFormat),
        watch: &mut Watch,
    ) -> Result<()> {
        let write = |watch: &mut Watch, spot: Spot, hit: &Hit| match format {
            ListFormat::List => watch.line(&listing.row(&listing.address(spot), hit)),
            ListFormat::Pgn => watch.write(&pgn::copy_of(&hit.text, self.settings.read_options)),
            ListFormat::Fen => watch.line(&listing.fen(hit)),
            ListFormat::Json => watch.line(&listing.json(spot, hit)),
            ListFormat::Csv => watch.line(&listing.csv(spot, hit)),
        };
        if format == ListFormat::Csv {
            watch.line(&listing.csv_header())?;
        }
        let keep = if format == ListFormat::Pgn { Hit::with_text } else { Hit::of };
        let (mut ranked, mut written) = (Vec::new(), 0);
        search.run(collection, &self.survey(), keep, |event| {
            watch.event(event, |watch, spot, hit| {
                if search.ranking.is_some() {
                    ranked.push((spot, hit));
                    if ranked.len() / 2 > limit {
                        keep_highest(&mut ranked, limit);
                    }
                } else if written < limit {
                    write(watch, spot, &hit)?;
                    written += 1;
                }
                Ok(if written < limit { Continue(()) } else { Break(()) })
            })
        })?;
        keep_highest(&mut ranked, limit);
        ranked.iter().try_for_each(|(spot, hit)| write(watch, *spot, hit))
    }

    pub(crate) fn tally(
        &self,
        value: &str,
        condition: Option<&str>,
        files: &[PathBuf],
        strictness: Strictness,
        out: &mut dyn Sink,
    ) -> Result<()> {
        let columns = &[self.argument("tally", value, Query::any)?];
        let condition =
            condition.map(|condition| self.condition("--where", condition)).transpose()?;
        let search = Search {
            columns,
            is_thorough: strictness == Strictness::Strict,
            ..Search::new(condition.as_ref())
        };
        tallies::tally(self, &search, &Collection::of(files)?, strictness, out)
    }

    pub(crate) fn check(&self, files: &[PathBuf], out: &mut dyn Sink) -> Result<()> {
        let mut watch = Watch::new(out, "checking", Strictness::Strict).listing_every_fault();
        self.survey().check(&Collection::of(files)?, |notice| watch.notice(notice))?;
        let games = watch.finish()?;
        out.emit(Output::Text(format!("{}, no faults", counted(games, "game"))))
    }
}

fn count(
    search: &Search,
    collection: &Collection,
    survey: &Survey,
    limit: usize,
    watch: &mut Watch,
) -> Result<usize> {
    let mut count = 0;
    search.run(
        collection,
        survey,
        |_| (),
        |event| {
            watch.event(event, |_, _, ()| {
                count += 1;
                Ok(if count < limit { Continue(()) } else { Break(()) })
            })
        },
    )?;
    Ok(count.min(limit))
}

/// The sort is stable, so equals stay in file order.
fn keep_highest(ranked: &mut Vec<(Spot, Hit)>, limit: usize) {
    ranked.sort_by(|(_, a), (_, b)| b.rank.cmp(&a.rank));
    ranked.truncate(limit);
}

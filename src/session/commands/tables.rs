//! Searches that give a table: `table`, `tally`, `stats`, `explore` and `crosstable`.

use std::sync::Arc;

use super::Command;
use super::Effect::Outside;
use super::searching::{find_places, matches_view, remember_new, request};
use crate::chess::PositionPattern;
use crate::error::Result;
use crate::ops::{Grouping, Request};
use crate::render::{Choice, Output, TableView};
use crate::session::run::Executor;
use crate::session::state::open_games::LatestTable;
use crate::syntax::Rule;
use crate::syntax::ast::Phrase;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::table_command, table, &[Outside])
        .also("select columns")
        .help("table [all] E, ... [where C] [sort by E, ...] [limit N [per E]]", "Gives a row of just those values for each match. `save table` saves the latest table.")
        .clauses(&["where", "sort", "limit", "per"]),
    Command::new(Rule::tally_command, tally, &[Outside])
        .also("count group histogram")
        .help("tally [all] E, ... [where C] [min N] [sort by E, ...] [limit N [per E]]", "Counts the matches in groups, by the values of E there; sum, mean, median, quantile, min, max, distinct and percent are taken over each group, and can be computed with. It ignores an earlier `find`: say `filter matches` first.")
        .clauses(&["where", "min", "sort", "limit", "per"]),
    Command::new(Rule::stats_command, stats, &[Outside])
        .also("statistics standings report performance")
        .help("stats [all] E, ... [where C] [min N] [sort by E, ...] [limit N [per E]]", "Gives each group's games, wins, draws, losses, points, score and performance: White's, unless it or a filter uses `player` or the like. Forfeits score, and unfinished games are left out. It takes the aggregates of `tally` too.")
        .clauses(&["where", "min", "sort", "limit", "per"]),
    Command::new(Rule::explore_command, explore, &[Outside])
        .also("tree explorer reference openings")
        .help("explore [where C] [min N] [sort by COLUMN, ...] [limit N]", "Lists the moves played from this position in the games, by any move order, with counts and scores.")
        .clauses(&["where", "min", "sort", "limit", "per"]),
    Command::new(Rule::crosstable_command, crosstable, &[Outside])
        .also("tournament tiebreak swiss")
        .help("crosstable [where C] [sort by TIEBREAK, ...] [limit N]", "Gives the table of one event: a grid for a round robin or a match, and the rounds of a Swiss. Ties go by FIDE's rules, and `sort by` chooses among direct_encounter, buchholz_cut1, buchholz, sonneborn_berger, wins, performance and rating.")
        .clauses(&["where", "sort", "limit"]),
];

fn table(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let request = &request(executor, phrase)?;
    let search = request.table(executor.environment())?;
    let headings = request.headings(&search);
    let view = matches_view(executor, request.rows())?;
    let (matches, _) = executor.scanning(|scan, reporter| {
        let mut printer = view.begin(headings.clone(), reporter)?;
        let found = find_places(&search, scan, reporter, |reporter, _, row| {
            printer.write(row.hit.columns, reporter)
        })?;
        printer.finish(reporter).map(|()| found)
    })?;
    let collection = Arc::clone(&executor.open_games()?.collection);
    let table = LatestTable::Matches { headings, search: Box::new(search.clone()), collection };
    executor.state.latest_table = Some(Arc::new(table));
    remember_new(executor, search, matches)
}

fn tally(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let request = &request(executor, phrase)?;
    let grouping = Grouping::tally(request, executor.environment())?;
    show_groups(executor, grouping, request, Choice::None)
}

fn stats(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let request = &request(executor, phrase)?;
    let grouping = Grouping::stats(request, executor.environment())?;
    show_groups(executor, grouping, request, Choice::None)
}

fn explore(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let request = &request(executor, phrase)?;
    let here = PositionPattern::exact(*executor.state.position());
    let grouping = Grouping::explore(request, here, executor.environment())?;
    let again = executor.script.source.slice(phrase.text.span).trim().into();
    show_groups(
        executor,
        grouping,
        request,
        Choice::Move(Box::new(*executor.state.position()), again),
    )
}

fn crosstable(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let request = &request(executor, phrase)?;
    let grouping = Grouping::crosstable(request, executor.environment())?;
    show_groups(executor, grouping, request, Choice::None)
}

fn show_groups(
    executor: &mut Executor,
    grouping: Grouping,
    request: &Request,
    choice: Choice,
) -> Result<()> {
    let view = executor.state.settings.table_view(executor.out.medium(), request.rows());
    let view = TableView { choice, ..view };
    let notation = view.notation();
    let table = executor.scanning(|scan, reporter| {
        let table = grouping.run(notation, scan, reporter)?;
        match view.choice {
            Choice::Move(..) if table.total_rows == 0 && view.medium.is_for_person() => {
                reporter.emit(Output::Note("No game reaches this position.".into()))
            }
            _ => view.show(&table, reporter),
        }
        .map(|()| table)
    })?;
    let collection = Arc::clone(&executor.open_games()?.collection);
    let groups = LatestTable::Groups { table, notation, grouping: Box::new(grouping), collection };
    executor.state.latest_table = Some(Arc::new(groups));
    Ok(())
}

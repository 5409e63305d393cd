//! Searches that give a table: `table`, `tally`, `stats` and `explore`.

use std::sync::Arc;

use super::Command;
use super::Effect::Outside;
use super::searching::{find_places, refuse, refuse_min, remember_new, request};
use crate::chess::Notation;
use crate::error::{Error, Result};
use crate::ops::{Grouping, Table};
use crate::render::{Medium, TableView, explore_lines};
use crate::session::executor::Executor;
use crate::session::open_games::LatestTable;
use crate::syntax::Rule;
use crate::syntax::ast::Phrase;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::table_command, table, &[Outside])
        .help("table [all] E, ... [where C] [sort by E] [limit N]", "Gives a row of just those values for each match. `save table \"f.csv\"` saves the latest table, also as .tsv, .json or .html, which takes `title T`.")
        .clauses(&["where", "sort", "limit"]),
    Command::new(Rule::tally_command, tally, &[Outside])
        .help("tally [all] E, ... [where C] [min N] [sort by COLUMN] [limit N]", "Counts the matches in groups, by the values of E there; sum, mean, min, max and percent are taken over each group. It ignores an earlier `find`: say `filter matches` first.")
        .clauses(&["where", "min", "sort", "limit"]),
    Command::new(Rule::stats_command, stats, &[Outside])
        .help("stats [all] E, ... [where C] [min N] [sort by COLUMN] [limit N]", "Gives each group's games, wins, draws, losses, points, score and performance: White's, unless it or a filter uses `player` or the like. Unfinished games are left out, and so are forfeits written +/-.")
        .clauses(&["where", "min", "sort", "limit"]),
    Command::new(Rule::explore_command, explore, &[Outside])
        .help("explore [where C] [min N] [sort by COLUMN] [limit N]", "Lists the moves played from this position in the games, by any move order, with counts and scores.")
        .clauses(&["where", "min", "sort", "limit"]),
];

fn table(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    refuse_min(phrase)?;
    phrase.part(Rule::column).ok_or_else(|| Error::syntax("`table` needs a column"))?;
    let request = &request(executor, phrase)?;
    let search = request.table(executor.environment())?;
    let names = request.column_names();
    let view = executor.state.settings.table_view(executor.out.medium(), request);
    let (matches, _) = executor.scanning(|scan, reporter| {
        let mut printer = view.begin(names.clone(), reporter)?;
        let found = find_places(&search, scan, reporter, |reporter, _, row| {
            printer.write(row.hit.columns, reporter)
        })?;
        printer.finish(reporter).map(|()| found)
    })?;
    let collection = Arc::clone(&executor.open_games()?.collection);
    let table = LatestTable::Matches { names, search: search.clone(), collection };
    executor.state.latest_table = Some(Arc::new(table));
    remember_new(executor, search, matches)
}

fn tally(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let request = &request(executor, phrase)?;
    let grouping = Grouping::tally(request, executor.environment())?;
    // Under `--json`, scripts count on getting each line as text.
    let medium = match executor.out.medium() {
        Medium::Json => Medium::Pipe,
        other => other,
    };
    show_groups(executor, grouping, executor.state.settings.table_view(medium, request))
}

fn stats(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let request = &request(executor, phrase)?;
    let grouping = Grouping::stats(request, executor.environment())?;
    show_groups(
        executor,
        grouping,
        executor.state.settings.table_view(executor.out.medium(), request),
    )
}

fn explore(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let surplus = phrase.part(Rule::all).or(phrase.part(Rule::column));
    refuse(surplus, "`explore` asks about the position on the board")?;
    let request = &request(executor, phrase)?;
    let grouping = Grouping::explore(request, *executor.state.position(), executor.environment())?;
    let view = executor.state.settings.table_view(executor.out.medium(), request);
    let notation = executor.state.settings.notation;
    let is_on_screen = matches!(view, TableView::Screen(_));
    let table = executor.scanning(|scan, reporter| {
        let table = grouping.run(notation, scan, reporter)?;
        if is_on_screen && table.total_rows > 0 {
            view.show(&table, reporter)?;
        }
        Ok(table)
    })?;
    if table.total_rows == 0 {
        executor.note("No game reaches this position.".into())?;
    } else if !is_on_screen {
        executor.say(explore_lines(&table, notation))?;
    }
    remember_groups(executor, table, grouping, notation)
}

fn show_groups(executor: &mut Executor, grouping: Grouping, view: TableView) -> Result<()> {
    let notation = view.notation();
    let table = executor.scanning(|scan, reporter| {
        let table = grouping.run(notation, scan, reporter)?;
        view.show(&table, reporter).map(|()| table)
    })?;
    remember_groups(executor, table, grouping, notation)
}

fn remember_groups(
    executor: &mut Executor,
    table: Table,
    grouping: Grouping,
    notation: Notation,
) -> Result<()> {
    let collection = Arc::clone(&executor.open_games()?.collection);
    let groups = LatestTable::Groups { table, notation, grouping: Box::new(grouping), collection };
    executor.state.latest_table = Some(Arc::new(groups));
    Ok(())
}

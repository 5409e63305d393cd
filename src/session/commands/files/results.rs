//! Saving what was found: `save matches`, `save sheet` and `save table`.

use std::collections::HashSet;
use std::ops::ControlFlow::Continue;
use std::path::Path;
use std::sync::Arc;

use super::{destination, record_written, save_mode, unknown_ending};
use crate::chess::{Color, Game, NodeId};
use crate::error::{Error, Result};
use crate::io::Format;
use crate::limits;
use crate::ops::{self, Destination, SaveMode, Table, Written};
use crate::query::{Query, Value};
use crate::render::{MatchPage, Medium, Reporter, TableView, TableWriter};
use crate::session::commands::Effect::{Outside, Writes};
use crate::session::commands::searching::{latest_matches, latest_search};
use crate::session::commands::{Argument, Command};
use crate::session::run::Executor;
use crate::session::state::Saved;
use crate::session::state::editor::GameEditor;
use crate::session::state::open_games::LatestTable;
use crate::store::{Address, Scan};
use crate::syntax::Rule;
use crate::syntax::ast::{Expr, Phrase};
use crate::words::counted;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::save_matches_command, save_matches, &[Outside, Writes])
        .wants(&[Argument::Path])
        .help("save matches \"f.pgn\"|\"f.html\" [title T] [append|overwrite]", "Saves the games of the latest search as they stand in their files, or a page of them.")
        .clauses(&["title"])
        .unrecorded(),
    Command::new(Rule::save_sheet_command, save_sheet, &[Outside, Writes])
        .wants(&[Argument::Path])
        .also("worksheet")
        .help("save sheet \"f.html\" [title T] [solution E]", "Writes the matches as puzzles to print, six to a page. The solutions follow: the next moves played, or E asked at each match.")
        .clauses(&["solution"])
        .aliases(&["sheet"])
        .unrecorded(),
    Command::new(Rule::save_table_command, save_table, &[Outside, Writes])
        .wants(&[Argument::Path])
        .help("save table \"f.csv\" [title T] [append|overwrite]", "Saves the latest table as .csv, .tsv, .json, .parquet or .html.")
        .unrecorded(),
];

fn save_matches(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let name = file_name(phrase, "matches", "found.pgn")?;
    executor.open_games()?;
    let path = executor.path(name, "save")?;
    refuse_solution(phrase)?;
    match Format::to_save(&path) {
        Some(Format::Html) => save_page(executor, Format::Html, &path, phrase),
        Some(Format::Pgn) => {
            refuse_title(phrase)?;
            save_copies(executor, &path, save_mode(phrase))
        }
        _ => Err(Error::value("matches are saved as PGN, or as a page")
            .with_help("end the name with .pgn or .html, or make a `table` and `save table`")),
    }
}

fn save_sheet(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let name = file_name(phrase, "sheet", "puzzles.html")?;
    let path = executor.path(name, "save")?;
    if Format::of(&path) != Some(Format::Html) {
        return Err(unknown_ending(&path, ".html; a browser prints that").at(name.span));
    }
    save_page(executor, Format::Sheet, &path, phrase)
}

/// Copies the matching games as they stand in their files, each once.
fn save_copies(executor: &mut Executor, path: &Path, mode: SaveMode) -> Result<()> {
    let collection = Arc::clone(&executor.open_games()?.collection);
    let mut seen = HashSet::new();
    let mut games: Vec<Address> =
        latest_search(executor)?.matches.iter().map(|found| found.address).collect();
    games.retain(|game| seen.insert(game.number));
    let to = &destination(executor, path, Format::Pgn, mode, &[Saved::Matches]);
    let written = ops::save_copies(&collection, &games, to)?;
    record_written(executor, path, Saved::Matches, written)?;
    executor.note(format!("Saved {} to {}.", counted(games.len(), "game"), path.display()))
}

fn save_page(executor: &mut Executor, format: Format, path: &Path, phrase: &Phrase) -> Result<()> {
    let title = executor.optional::<String>(phrase.clause(Rule::title_clause), "title")?;
    let check = |solution| Query::any(&executor.sourced(solution), executor.environment());
    let solution = phrase.clause(Rule::solution_clause).map(check).transpose()?;
    let latest = latest_matches(executor)?;
    let count = latest.matches.len();
    if count > limits::PAGE_GAMES {
        return Err(Error::too_many_for_page());
    }
    let collection = Arc::clone(&executor.open_games()?.collection);
    let meter = executor.out.meter("saving");
    let addresses: Vec<_> = latest.matches.iter().map(|found| found.address).collect();
    let mut page = MatchPage::new(format, executor.state.settings.game_page());
    ops::load_each(&collection, &addresses, executor.interrupt, |index, fetched| {
        let game = fetched.loaded.game;
        executor.interrupt.check()?;
        meter.set_position(index as u64, count as u64);
        let place = latest.matches[index];
        let node = ops::matching_node(&game, place.variation, place.ply)?;
        let side = place.sides.iter().next().unwrap_or(Color::White);
        let solution = solution.as_ref().map(|query| ask_in(executor, &game, node, side, query));
        page.add(&game, node, solution.transpose()?.as_ref()).map(Continue)
    })?;
    drop(meter);
    let to = &destination(executor, path, Format::Html, save_mode(phrase), &[]);
    let written = ops::save_text(&page.html(title.as_deref()), to)?;
    record_written(executor, path, Saved::Matches, written)?;
    page.warning().map_or(Ok(()), |warning| executor.warn(warning))?;
    executor.note(format!("Saved {} to {}.", counted(count, "match"), path.display()))
}

/// In another game than the session's.
fn ask_in(
    executor: &Executor,
    game: &Game,
    node: NodeId,
    side: Color,
    query: &Query<Value>,
) -> Result<Value> {
    let mut editor = GameEditor::default();
    editor.replace(game.clone());
    editor.go_to(node);
    editor.ask(query, side, query.scratch(executor.interrupt)).map(|(value, _)| value)
}

fn save_table(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let (path, mode) = (file_name(phrase, "table", "table.csv")?, save_mode(phrase));
    refuse_solution(phrase)?;
    let table = executor.state.latest_table.clone().ok_or_else(|| {
        Error::value("there has been no table yet")
            .with_help("`table`, `tally`, `stats`, `explore` and `crosstable` make one")
    })?;
    let span = path.span;
    let path = executor.path(path, "save")?;
    let format = Format::of(&path)
        .filter(|&format| format.holds_table() || format == Format::Html)
        .ok_or_else(|| unknown_ending(&path, ".csv, .tsv, .json, .parquet or .html").at(span))?;
    if format != Format::Html {
        refuse_title(phrase)?;
    }
    let title = executor.optional(phrase.clause(Rule::title_clause), "title")?;
    let settings = &executor.state.settings;
    let view = TableView { format: Some(format), title, ..settings.table_view(Medium::Pipe, None) };
    let to = &destination(executor, &path, format, mode, &[Saved::Table]);
    let written = match &*table {
        LatestTable::Groups { table, notation, .. } if *notation == view.notation() => {
            save_groups(table, &view, to)
        }
        LatestTable::Groups { grouping, collection, .. } => {
            let regroup =
                |scan: Scan, reporter: &mut Reporter| grouping.run(view.notation(), scan, reporter);
            save_groups(&executor.scanning_in(collection, regroup)?, &view, to)
        }
        LatestTable::Matches { headings, search, collection } => {
            let mut writer = TableWriter::new(&view, format, headings)?;
            ops::save_table(&writer.header(), to, |put| {
                executor.scanning_in(collection, |scan, reporter| {
                    writer.search(search, scan, reporter, |_, rows| put(&rows))
                })?;
                put(&writer.finish()?)
            })
        }
    }?;
    record_written(executor, &path, Saved::Table, written)?;
    executor.note(format!("Saved {}.", path.display()))
}

fn save_groups(table: &Table, view: &TableView, to: &Destination) -> Result<Written> {
    let (view, table) = view.suited(table);
    let mut writer = TableWriter::new(&view, to.format, &table.headings)?;
    ops::save_table(&writer.header(), to, |put| {
        table.rows.iter().try_for_each(|row| put(&writer.row(row)?))?;
        put(&writer.finish()?)
    })
}

/// The grammar lets it go without, so that `matches` is not taken for the operator.
fn file_name<'p>(save: &'p Phrase, what: &str, example: &str) -> Result<&'p Expr> {
    save.optional(0).ok_or_else(|| {
        Error::syntax(format!("`save {what}` needs the name of a file"))
            .with_help(format!("write `save {what} \"{example}\"`"))
    })
}

fn refuse_solution(save: &Phrase) -> Result<()> {
    let Some(solution) = save.clause(Rule::solution_clause) else { return Ok(()) };
    Err(Error::value("only `save sheet` takes a solution").at(solution.span))
}

fn refuse_title(save: &Phrase) -> Result<()> {
    let Some(title) = save.clause(Rule::title_clause) else { return Ok(()) };
    Err(Error::value("only a page has a title").at(title.span))
}

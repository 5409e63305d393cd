//! Saving what was found: `save matches`, `save table`, and the sheets, trainers and handouts.

use std::collections::HashSet;
use std::ops::ControlFlow::Continue;
use std::path::Path;
use std::sync::Arc;

use super::{destination, record_written, save_mode, unknown_ending};
use crate::chess::{Color, Game, NodeId, Position};
use crate::error::{Error, Result};
use crate::io::Format;
use crate::ops::{self, Destination, Puzzle, SaveMode, Table, Written};
use crate::query::{Query, Value};
use crate::render::{Look, MatchPage, Medium, PageWords, Reporter, TableView, TableWriter};
use crate::session::commands::Effect::{Outside, Writes};
use crate::session::commands::searching::{latest_matches, latest_search};
use crate::session::commands::{Argument, Command};
use crate::session::run::Executor;
use crate::session::state::Saved;
use crate::session::state::editor::GameEditor;
use crate::session::state::open_games::{LatestTable, MatchPlace};
use crate::store::{Address, Scan};
use crate::syntax::Rule;
use crate::syntax::ast::{Expr, Phrase};
use crate::words::counted;
use crate::{limits, undecoded};

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::save_matches_command, save_matches, &[Outside, Writes])
        .wants(&[Argument::Path])
        .help("save matches \"f.pgn\" [append|overwrite]", "Saves the games of the latest search as they stand in their files. A .fen file gets the matching positions, and an .epd file their solutions too, which `solution E` may give. An .html file is a page of the games, which takes `title T` and `hidden`.")
        .clauses(&["title", "hidden"])
        .unrecorded(),
    Command::new(Rule::save_sheet_command, save_sheet, &[Outside, Writes])
        .wants(&[Argument::Path])
        .also("worksheet")
        .help("save sheet \"f.html\" [title T] [task T] [solution E]", "Writes the matches as puzzles to print, six to a page. The solutions follow: the next moves played, or E asked at each match.")
        .clauses(&["task", "solution"])
        .aliases(&["sheet"])
        .unrecorded(),
    Command::new(Rule::save_trainer_command, save_trainer, &[Outside, Writes])
        .wants(&[Argument::Path])
        .help("save trainer \"f.html\" [title T] [task T] [solution E|side white]", "Writes a page on which the matches are solved, or the game on the board if that is newer. With `side`, it asks for that side's moves in every line, as of a repertoire.")
        .clauses(&["side"])
        .aliases(&["trainer"])
        .unrecorded(),
    Command::new(Rule::save_handout_command, save_handout, &[Outside, Writes])
        .wants(&[Argument::Path])
        .help("save handout \"f.html\" [title T]", "Sets the games of the matches for paper, or the game on the board if that is newer: in two columns, with a diagram at each D, $201 or [#].")
        .aliases(&["handout"])
        .unrecorded(),
    Command::new(Rule::save_table_command, save_table, &[Outside, Writes])
        .wants(&[Argument::Path])
        .help("save table \"f.csv\" [title T] [append|overwrite]", "Saves the latest table as .csv, .tsv, .json, .parquet or .html.")
        .unrecorded(),
];

pub const ONLY_PAGES_HIDE: &str = "only a page with a board hides its moves";

fn save_matches(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let name = file_name(phrase, "matches", "found.pgn")?;
    executor.open_games()?;
    let path = executor.path(name, "save")?;
    let format = Format::to_save(&path)
        .filter(|&format| format.holds_games() || format == Format::Html)
        .ok_or_else(|| {
            Error::value("matches are saved as games, as positions, or as a page").with_help(
                "end the name with .pgn, .fen, .epd or .html, or make a `table` and `save table`",
            )
        })?;
    check_clauses(phrase, format)?;
    match format {
        Format::Html => save_page(executor, format, &path, phrase),
        Format::Pgn => save_copies(executor, &path, save_mode(phrase)),
        _ => save_positions(executor, format, &path, phrase),
    }
}

fn save_sheet(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    save_named_page(executor, phrase, Format::Sheet, "sheet", "puzzles.html")
}

fn save_trainer(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    save_named_page(executor, phrase, Format::Trainer, "trainer", "puzzles.html")
}

fn save_handout(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    save_named_page(executor, phrase, Format::Handout, "handout", "lesson.html")
}

fn save_named_page(
    executor: &mut Executor,
    phrase: &Phrase,
    format: Format,
    word: &str,
    example: &str,
) -> Result<()> {
    let name = file_name(phrase, word, example)?;
    let path = executor.path(name, "save")?;
    if Format::of(&path) != Some(Format::Html) {
        let endings =
            if format == Format::Trainer { ".html" } else { ".html; a browser prints that" };
        return Err(unknown_ending(&path, endings).at(name.span));
    }
    check_clauses(phrase, format)?;
    save_page(executor, format, &path, phrase)
}

/// Copies the matching games as they stand in their files, each once.
fn save_copies(executor: &mut Executor, path: &Path, mode: SaveMode) -> Result<()> {
    let collection = Arc::clone(&executor.open_games()?.collection);
    let mut seen = HashSet::new();
    let mut games: Vec<Address> =
        latest_search(executor)?.matches.iter().map(|found| found.address).collect();
    games.retain(|game| seen.insert(game.number));
    let to = &destination(executor, path, Format::Pgn, mode, &[Saved::Matches]);
    let written =
        executor.reporting(|reporter| ops::save_copies(&collection, &games, to, reporter))?;
    record_written(executor, path, Saved::Matches, written)?;
    executor.note(format!("Saved {} to {}.", counted(games.len(), "game"), path.display()))
}

fn save_positions(
    executor: &mut Executor,
    format: Format,
    path: &Path,
    phrase: &Phrase,
) -> Result<()> {
    let solution = solution(executor, phrase)?;
    let places = latest_matches(executor)?.matches.clone();
    let to = &destination(executor, path, format, save_mode(phrase), &[Saved::Matches]);
    let written = ops::save_table("", to, |put| {
        each_match(executor, &places, solution.as_ref(), |game, node, solution| {
            let record = match format {
                Format::Epd => Puzzle::epd(game, node, solution)?,
                _ => game.line_to(node).last().fen(),
            };
            put(&undecoded::bytes_of(&(record + "\n")))
        })
    })?;
    record_written(executor, path, Saved::Matches, written)?;
    executor.note(format!("Saved {} to {}.", counted(places.len(), "position"), path.display()))
}

fn save_page(executor: &mut Executor, format: Format, path: &Path, phrase: &Phrase) -> Result<()> {
    let words = PageWords {
        title: executor.optional(phrase.clause(Rule::title_clause), "title")?,
        task: executor.optional(phrase.clause(Rule::task_clause), "task")?,
        side: phrase.part(Rule::side_clause).and_then(Phrase::color),
    };
    let solution = solution(executor, phrase)?;
    let setting = executor.state.settings.game_page(Look::of(format, phrase.has(Rule::hidden)));
    let mut page = MatchPage::new(format, setting, words);
    let is_of_board =
        matches!(format, Format::Trainer | Format::Handout) && !executor.state.is_at_matches();
    let contents = if is_of_board {
        add_board(executor, solution.as_ref(), &mut page, format)?
    } else {
        add_matches(executor, solution.as_ref(), &mut page, format)?
    };
    let to = &destination(executor, path, Format::Html, save_mode(phrase), &[]);
    let written = ops::save_text(&page.html(), to)?;
    record_written(executor, path, Saved::Matches, written)?;
    page.warning().map_or(Ok(()), |warning| executor.warn(warning))?;
    executor.note(format!("Saved {contents} to {}.", path.display()))
}

/// Gives what was added, in words.
fn add_board(
    executor: &Executor,
    solution: Option<&Query<Value>>,
    page: &mut MatchPage,
    format: Format,
) -> Result<String> {
    let (game, node) = (executor.state.game(), executor.state.editor.reading_place());
    if game.size() == 0 && *game.start() == Position::START {
        return Err(Error::value("there is no game on the board, and no file is open")
            .with_help("`load` a game, or `open` a file and `find` some"));
    }
    let solution = solution.map(|query| ask_in(executor, game, node, Color::White, query));
    page.add(game.clone(), node, solution.transpose()?.as_ref())?;
    if format == Format::Trainer && page.warning().is_some() {
        return Err(Error::value("the game on the board has no move to find from here on")
            .with_help("`goto start` goes back to the beginning"));
    }
    Ok("the game on the board".into())
}

/// Gives what was added, in words.
fn add_matches(
    executor: &mut Executor,
    solution: Option<&Query<Value>>,
    page: &mut MatchPage,
    format: Format,
) -> Result<String> {
    let mut places = latest_matches(executor)?.matches.clone();
    let mut seen = HashSet::new();
    places.retain(|place| format != Format::Handout || seen.insert(place.address.number));
    if places.len() > limits::PAGE_GAMES {
        return Err(Error::too_many_for_page());
    }
    each_match(executor, &places, solution, |game, node, solution| page.add(game, node, solution))?;
    Ok(counted(places.len(), if format == Format::Handout { "game" } else { "match" }))
}

fn solution(executor: &Executor, phrase: &Phrase) -> Result<Option<Query<Value>>> {
    let check = |solution| Query::any(&executor.sourced(solution), executor.environment());
    phrase.clause(Rule::solution_clause).map(check).transpose()
}

/// Hands `take` the game of each, its node, and the value of any solution there.
fn each_match(
    executor: &mut Executor,
    places: &[MatchPlace],
    solution: Option<&Query<Value>>,
    mut take: impl FnMut(Game, NodeId, Option<&Value>) -> Result<()>,
) -> Result<()> {
    let collection = Arc::clone(&executor.open_games()?.collection);
    let meter = executor.out.meter("saving");
    let addresses: Vec<_> = places.iter().map(|place| place.address).collect();
    ops::load_each(&collection, &addresses, executor.interrupt, |index, fetched| {
        fetched.left_out().try_for_each(|warning| executor.warn(warning))?;
        let (game, place) = (fetched.loaded.game, places[index]);
        executor.interrupt.check()?;
        meter.set_position(index as u64, places.len() as u64);
        let node = ops::matching_node(&game, place.variation, place.ply)?;
        let side = place.sides.iter().next().unwrap_or(Color::White);
        let solution =
            solution.map(|query| ask_in(executor, &game, node, side, query)).transpose()?;
        take(game, node, solution.as_ref()).map(Continue)
    })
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
    let table = executor.state.latest_table.clone().ok_or_else(|| {
        Error::value("there has been no table yet")
            .with_help("`table`, `tally`, `stats`, `explore` and `crosstable` make one")
    })?;
    let span = path.span;
    let path = executor.path(path, "save")?;
    let format = Format::of(&path)
        .filter(|&format| format.holds_table() || format == Format::Html)
        .ok_or_else(|| unknown_ending(&path, ".csv, .tsv, .json, .parquet or .html").at(span))?;
    check_clauses(phrase, format)?;
    if let Some(hidden) = phrase.part(Rule::hidden) {
        return Err(Error::value(ONLY_PAGES_HIDE).at(hidden.text.span));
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

fn check_clauses(save: &Phrase, format: Format) -> Result<()> {
    let has_solution = save.has(Rule::solution_clause);
    for (rule, is_taken, complaint) in [
        (Rule::title_clause, format.is_page(), "only a page has a title"),
        (Rule::task_clause, format.sets_tasks(), "only a sheet or a trainer sets a task"),
        (
            Rule::solution_clause,
            format.holds_solutions(),
            "only a sheet, a trainer or EPD takes a solution",
        ),
        (Rule::side_clause, format == Format::Trainer, "only a trainer takes a side"),
        (Rule::side_clause, !has_solution, "a side's moves are their own solution"),
        (Rule::hidden, format == Format::Html, ONLY_PAGES_HIDE),
    ] {
        if let Some(clause) = save.part(rule).filter(|_| !is_taken) {
            return Err(Error::value(complaint).at(clause.text.span));
        }
    }
    Ok(())
}

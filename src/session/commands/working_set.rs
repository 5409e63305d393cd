//! `open`, `index` and `filter`, which say what games are searched, and `merge`.

use std::sync::Arc;

use super::Effect::{Edits, Outside, Writes};
use super::searching::{latest_if_any, latest_search, search_again};
use super::{Argument, Command, Takes};
use crate::error::{Error, Result};
use crate::ops::{self, Column, MergeRequest, Request, Search};
use crate::render::{OnFault, Reporter, index_summary, merge_summary};
use crate::session::run::{Executor, Purpose};
use crate::session::state::open_games::{AppliedFilter, FilterChoice, OpenGames};
use crate::store::{Collection, Selection, update_index};
use crate::syntax::Rule;
use crate::syntax::ast::{Expr, Phrase};
use crate::words::{counted, on_one_line};

/// So little is opened in less time than anyone would notice.
const SOON_OPENED_BYTES: u64 = 2 << 20;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::open_command, open, &[Outside])
        .wants(&[Argument::Path])
        .also("database db import use input")
        .help("open \"a.pgn\" ...", "Opens game files for searching: at once if they have an index, and otherwise by building one in memory. They may be PGN, EPD, FEN or Lichess's puzzles, plain or in a .zst, .gz, .bz2 or .zip, or ChessBase's .cbh or .cbv. A name may have * and ?. When a file changes, it is read again."),
    Command::new(Rule::index_command, index, &[Outside, Writes])
        .wants(&[Argument::Path])
        .help("index [\"a.pgn\" ...]", "Writes an index beside each file, or each open file, which every command then uses. If a file has only grown, it adds the new games.")
        .unrecorded(),
    Command::new(Rule::filter_command, filter, &[Outside])
        .wants(&[Argument::Condition])
        .also("where keep only")
        .help("filter [C|matches|unique [by E, ...]|off]", "Keeps only the games in which C holds somewhere, those of the latest search, or the richest of each set of duplicates, for every search from now on. Filters stack. `off` clears them; alone, it lists them.")
        .takes(Takes::Value(&["off", "unique"])),
    Command::new(Rule::merge_command, merge, &[Edits, Outside])
        .wants(&[Argument::Path])
        .also("combine")
        .help("merge \"a.pgn\" ...|matches [where C] [plies N] [min N] [side white|black]", "Adds games to this game's tree, with their variations and comments, and the games and score of each branch. `plies` cuts every line, and `min` keeps the moves that so many games have. `side` makes a repertoire, with one move for that side in each position.")
        .takes(Takes::Name(&["matches"]))
        .clauses(&["where", "plies", "min", "side"]),
];

fn open(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let paths = executor.paths(&phrase.arguments, "open")?;
    let options = executor.state.settings.read_options();
    let mut collection = Collection::indexed(&paths, options, executor.interrupt)?;
    // A person is told how many games there are, and is likely to ask again.
    if !executor.out.shows_notes() && collection.unindexed_bytes() > SOON_OPENED_BYTES {
        collection.put_off_opening(executor.interrupt)?;
        executor.state.open_games = Some(OpenGames::new(collection));
        return Ok(());
    }
    executor.open(&collection)?;
    let note = match collection.files().iter().find(|file| !file.is_opened()) {
        None => format!(
            "{}. Ask with find, filter, tally, stats or explore.",
            counted(collection.indexed_games(), "game")
        ),
        Some(first) => format!(
            "From {} on, the games do not fit in memory, and each search will read them.",
            first.name()
        ),
    };
    executor.state.open_games = Some(OpenGames::new(collection));
    executor.note(note)
}

/// If a file has changed, opens them all again, and has the filters choose again.
pub fn follow_open_games(executor: &mut Executor) -> Result<()> {
    let has_changed = |open: &&OpenGames| open.collection.has_changed();
    let Some(old) = executor.state.open_games.as_ref().filter(has_changed).cloned() else {
        return Ok(());
    };
    let options = old.collection.options().clone();
    let collection = Collection::indexed(&old.collection.paths(), options, executor.interrupt)?;
    executor.open(&collection)?;
    executor.state.open_games =
        Some(OpenGames { collection: Arc::new(collection), filters: Vec::new(), ..old });
    for filter in old.filters {
        let within = executor.working_set()?;
        let games = match filter.choice.clone() {
            FilterChoice::Condition(search) => passing(executor, &Search { within, ..search })?,
            FilterChoice::Unique(search) => unique(executor, &Search { within, ..search })?.0,
            FilterChoice::Matches(latest) => search_again(executor, &latest)?.games(),
        };
        let (written, choice) = (filter.written.clone(), filter.choice.clone());
        let filter = AppliedFilter { written, choice, games: Arc::new(games) };
        executor.open_games()?.filters.push(Arc::new(filter));
    }
    executor.note("The open games have changed, and are read again.".into())
}

fn passing(executor: &mut Executor, search: &Search) -> Result<Selection> {
    executor.scanning(|scan, reporter| ops::filter(search, scan, reporter))
}

/// With the number of duplicates.
fn unique(executor: &mut Executor, search: &Search) -> Result<(Selection, usize)> {
    executor.scanning(|scan, reporter| ops::unique(search, scan, reporter))
}

/// With no paths, the open files.
fn index(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let paths = &phrase.arguments;
    let (paths, options) = if paths.is_empty() {
        let name_one =
            |error: Error| error.with_better_help("name a file: `index \"games.pgn\"`".into());
        let open = &executor.open_games().map_err(name_one)?.collection;
        (open.paths(), open.options().clone())
    } else {
        (executor.paths(paths, "index")?, executor.state.settings.read_options())
    };
    if executor.purpose != Purpose::Real {
        return Collection::streamed(&paths, options).map(drop);
    }
    let workers = executor.workers();
    for path in paths {
        let mut reporter = Reporter::new(executor.out, "indexing", OnFault::Warn);
        let indexed = update_index(&path, &options, &workers, &mut reporter)?;
        reporter.finish()?;
        executor.note(index_summary(&indexed))?;
    }
    Ok(())
}

fn filter(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    if phrase.has(Rule::matches) {
        return filter_matches(executor);
    }
    if let Some(unique) = phrase.part(Rule::unique_by) {
        return filter_unique(executor, &unique.arguments);
    }
    let Some(condition) = phrase.optional(0) else { return list_filters(executor) };
    if executor.is_own_word(condition, "off") {
        let open = executor.open_games()?;
        open.filters.clear();
        open.latest = None;
        return executor.note("All the open games are searched.".into());
    }
    if executor.is_own_word(condition, "unique") {
        return filter_unique(executor, &[]);
    }
    let condition = executor.sourced(condition);
    let written = condition.text().to_owned();
    let request = Request {
        within: executor.working_set()?,
        variations: executor.state.settings.variations,
        conditions: vec![("filter", condition)],
        ..Request::default()
    };
    let search = request.listing(executor.environment())?;
    let games = passing(executor, &search)?;
    keep_only(executor, games, FilterChoice::Condition(search), written)
}

/// With nothing to compare, the players are.
fn filter_unique(executor: &mut Executor, compared: &[Expr]) -> Result<()> {
    let column = |value| Column { value: executor.sourced(value), alias: None };
    let columns = compared.iter().map(column).collect();
    let request = Request { within: executor.working_set()?, columns, ..Request::default() };
    let search = request.listing(executor.environment())?;
    let (games, duplicates) = unique(executor, &search)?;
    executor.note(format!("{} dropped.", counted(duplicates, "duplicate")))?;
    let written = match compared {
        [] => "unique".into(),
        _ => format!("unique by {}", request.column_names().join(", ")),
    };
    keep_only(executor, games, FilterChoice::Unique(search), written)
}

fn filter_matches(executor: &mut Executor) -> Result<()> {
    let latest = latest_if_any(executor)?.ok_or_else(|| {
        Error::value("nothing has been found since the last `open` or `filter`")
            .with_help("`find`, `list` and `table` leave matches, but `tally` and `stats` do not")
    })?;
    keep_only(executor, latest.games(), FilterChoice::Matches(latest), "matches".into())
}

fn keep_only(
    executor: &mut Executor,
    games: Selection,
    choice: FilterChoice,
    written: String,
) -> Result<()> {
    let note = match games.len() {
        0 => "No game is left. filter off brings them all back.".into(),
        kept => format!(
            "{} kept. list shows them; filter off clears the filters.",
            counted(kept, "game")
        ),
    };
    let open = executor.open_games()?;
    open.filters.push(Arc::new(AppliedFilter { written, choice, games: Arc::new(games) }));
    open.latest = None;
    executor.note(note)
}

fn list_filters(executor: &mut Executor) -> Result<()> {
    let line = |filter: &Arc<AppliedFilter>| {
        let written = filter.written.split_whitespace().collect::<Vec<_>>().join(" ");
        format!("{:>7}  {}", filter.games.len(), on_one_line(&written))
    };
    let lines: Vec<String> = executor.open_games()?.filters.iter().map(line).collect();
    if lines.is_empty() {
        return executor
            .note("There are no filters. filter C keeps the games in which C holds.".into());
    }
    executor.say(lines.join("\n"))
}

fn merge(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let plies = executor.count(phrase.clause(Rule::plies_clause), "plies")?;
    let least_games = executor.count(phrase.clause(Rule::min_clause), "min")?.unwrap_or(1);
    let side = phrase.part(Rule::side_clause).and_then(Phrase::color);
    let (collection, within) = if phrase.arguments.is_empty() {
        let matches = latest_search(executor)?.games();
        (Arc::clone(&executor.open_games()?.collection), Some(Arc::new(matches)))
    } else {
        let paths = executor.paths(&phrase.arguments, "merge")?;
        let options = executor.state.settings.read_options();
        (Arc::new(Collection::indexed(&paths, options, executor.interrupt)?), None)
    };
    let request = Request {
        is_thorough: within.is_none(),
        within,
        variations: executor.state.settings.variations,
        conditions: phrase
            .clause(Rule::where_clause)
            .into_iter()
            .map(|test| ("where", executor.sourced(test)))
            .collect(),
        ..Request::default()
    };
    let request =
        MergeRequest { games: request.listing(executor.environment())?, plies, least_games, side };
    let base = executor.state.game().clone();
    let merged = executor
        .scanning_in(&collection, |scan, reporter| request.tree(Some(&base), scan, reporter))?;
    executor.state.editor.add(|game, edits| merged.add_to(game, edits))?;
    if let [file] = collection.files() {
        executor.state.editor.homes.note_merged(&file.path);
    }
    executor.note(format!(
        "{} variations lists the branches; undo takes it back.",
        merge_summary(&merged)
    ))
}

//! Changing the games of a file where they stand: `save` for one among others, `delete game` and
//! `delete matches`.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::digest_if_alone;
use crate::chess::NodeId;
use crate::error::{Error, Result};
use crate::ops::{Fetched, Origin, Spliced, Splices};
use crate::render::Output;
use crate::session::commands::Effect::{Outside, Writes};
use crate::session::commands::searching::{latest_matches, load_match, match_number};
use crate::session::commands::{Argument, Command};
use crate::session::run::{Executor, Purpose};
use crate::session::state::home::Place;
use crate::session::state::open_games::{FilterChoice, LatestSearch, OpenGames};
use crate::store::{OnlyProgress, Stamp, has_index, update_index};
use crate::syntax::Rule;
use crate::syntax::ast::Phrase;
use crate::words::counted;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::delete_game_command, delete_game, &[Outside, Writes])
        .wants(&[Argument::Number])
        .help("delete game N", "Takes the game that `game N` would show out of its file. The old file is kept as NAME.bak.")
        .unrecorded(),
    Command::new(Rule::delete_matches_command, delete_matches, &[Outside, Writes])
        .help("delete matches", "Takes the games of the latest search out of their files. Each old file is kept as NAME.bak.")
        .unrecorded(),
];

/// The game must have been read from a file.
pub fn put_back(executor: &mut Executor) -> Result<()> {
    let editor = &executor.state.editor;
    let Some(Place::InFile(origin)) = editor.homes.present().map(|home| home.place.clone()) else {
        unreachable!("the caller has looked");
    };
    let game = editor.game().clone();
    splice(executor, true, |splices| splices.replace(&origin, game))?;
    let editor = &mut executor.state.editor;
    if let Some(home) = editor.homes.present().filter(|_| executor.purpose == Purpose::Real) {
        editor.homes.set(home.place.clone());
    }
    if executor.state.splices.is_none() {
        executor.state.remember_loaded(&origin.path, digest_if_alone(&origin.path, origin.number));
    }
    note_outside_loop(executor, format!("Saved {}.", origin.name()))
}

/// `for match` sums up at its end.
pub fn note_outside_loop(executor: &mut Executor, note: String) -> Result<()> {
    if executor.state.splices.is_some() { Ok(()) } else { executor.note(note) }
}

fn delete_game(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let number = phrase.optional(0).ok_or_else(|| {
        Error::syntax("`delete game` needs a number")
            .with_help("`list` numbers the games; for several, `find` them and `delete matches`")
    })?;
    let latest = listed_matches(executor)?;
    let place = latest.matches[match_number(executor, number, "delete game")? - 1];
    let (Fetched { loaded, origin }, _) = load_match(executor, place)?;
    splice(executor, false, |splices| splices.delete(&origin))?;
    let of_game = latest.matches.iter().filter(|other| other.address == place.address);
    executor.open_games()?.deleted_matches += of_game.count();
    let headline = Some(loaded.game.tags().headline()).filter(|headline| !headline.is_empty());
    let headline = headline.map_or(".".into(), |headline| format!(": {headline}"));
    executor.say(format!("Deleted {}{headline}", origin.name()))
}

fn delete_matches(executor: &mut Executor, _: &Phrase) -> Result<()> {
    let latest = listed_matches(executor)?;
    let filters = &executor.open_games()?.filters;
    let is_unique = filters.iter().any(|filter| matches!(filter.choice, FilterChoice::Unique(_)));
    if latest.search.condition.is_none() && is_unique {
        return Err(Error::value(
            "after `filter unique`, the matches are the games to keep, and not their doubles",
        )
        .with_help("`tura convert FILE --unique -o FILE --overwrite` drops the doubles"));
    }
    if latest.search.condition.is_none() && latest.search.within.is_none() {
        return Err(Error::value("nothing has been searched for, so this would delete every game")
            .with_help("choose the games with `find` first"));
    }
    let mut games: Vec<_> = latest.matches.iter().map(|it| it.address).collect();
    games.sort_by_key(|game| game.number);
    games.dedup();
    let (collection, interrupt) =
        (Arc::clone(&executor.open_games()?.collection), executor.interrupt);
    splice(executor, false, |splices| {
        collection.fetch_each(&games, interrupt, |index, chunk| {
            splices.delete(&Origin::of(&collection, games[index].number, chunk)).map(Continue)
        })
    })?;
    executor.say(format!("Deleted {}.", counted(games.len(), "game")))
}

/// The latest matches, unless a change to the files has given their numbers to games that the user cannot
/// expect there.
fn listed_matches(executor: &mut Executor) -> Result<Arc<LatestSearch>> {
    let OpenGames { collection, latest, deleted_matches, own_stamps, .. } =
        executor.open_games()?.clone();
    let now = latest_matches(executor)?;
    let Some(listed) = latest.filter(|listed| !Arc::ptr_eq(listed, &now)) else { return Ok(now) };
    if collection.stamps().eq(own_stamps)
        && now.matches.len() + deleted_matches == listed.matches.len()
    {
        return Ok(now);
    }
    Err(Error::value("the matches have changed since they were listed, so nothing is deleted")
        .with_help("`list` shows them as they are now"))
}

/// Makes a change at once, or inside `for match` when that ends. `is_of_board` if it saves the game there.
fn splice(
    executor: &mut Executor,
    is_of_board: bool,
    change: impl FnOnce(&mut Splices) -> Result<()>,
) -> Result<()> {
    if let Some(waiting) =
        executor.state.splices.as_mut().filter(|_| executor.purpose == Purpose::Real)
    {
        return change(waiting);
    }
    let mut splices = Splices::default();
    change(&mut splices)?;
    write(executor, splices, is_of_board).map(drop)
}

/// What the work saves or deletes becomes one rewrite of each file, and none if it fails.
pub fn as_one_rewrite(
    executor: &mut Executor,
    work: impl FnOnce(&mut Executor) -> Result<()>,
) -> Result<()> {
    if executor.state.splices.is_some() {
        return work(executor);
    }
    executor.state.splices = Some(Splices::default());
    let outcome = work(executor);
    let splices = executor.state.splices.take().unwrap_or_default();
    for Spliced { path, saved, .. } in outcome.and_then(|()| write(executor, splices, false))? {
        if saved > 0 {
            executor.note(format!("Saved {} in {}.", counted(saved, "game"), path.display()))?;
        }
    }
    Ok(())
}

/// If the running loop has saved this game already, that takes its place, or the earlier edits would be
/// lost. Gives the node that the same moves lead to.
pub fn take_up_waiting(
    executor: &mut Executor,
    Fetched { loaded, origin }: &mut Fetched,
    node: Option<NodeId>,
) -> Result<Option<NodeId>> {
    let waiting = executor.state.splices.as_mut().map(|splices| splices.waiting(origin));
    let Some(edited) = waiting.transpose()?.flatten() else { return Ok(node) };
    let same_node = |node| {
        let gone =
            || Error::value(format!("an earlier turn has cut this match out of {}", origin.name()));
        edited.node_after(loaded.game.line_to(node).moves()).ok_or_else(gone)
    };
    let node = node.map(same_node).transpose()?;
    loaded.game = edited;
    Ok(node)
}

fn write(executor: &mut Executor, splices: Splices, is_of_board: bool) -> Result<Vec<Spliced>> {
    let meter = executor.out.meter("saving");
    let files = splices.write(executor.interrupt, executor.purpose != Purpose::Real)?;
    drop(meter);
    files.iter().for_each(|file| executor.state.editor.homes.follow(file, is_of_board));
    if let Some(open) = executor.state.open_games.as_mut().filter(|_| !files.is_empty()) {
        open.own_stamps =
            open.collection.paths().iter().filter_map(|path| Stamp::of_path(path).ok()?).collect();
    }
    for Spliced { path, options, shrinkage, .. } in &files {
        if let Some(shrinkage) = shrinkage {
            executor.out.emit(Output::Remark(shrinkage.to_string()))?;
        }
        if has_index(path) {
            let meter = executor.out.meter("indexing");
            let show = |progress| {
                meter.show_scan(progress);
                Ok(())
            };
            let indexed = update_index(path, options, &executor.workers(), &mut OnlyProgress(show));
            drop(meter);
            // The file is written, so the statement has not failed.
            let warn = |error: Error| executor.warn(error.with_context("its index is not renewed"));
            indexed.map(drop).or_else(warn)?;
        }
    }
    Ok(files)
}

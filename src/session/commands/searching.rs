//! Searches that give matches, and what is done with those: `find`, `list` and `game`.

use std::sync::Arc;

use super::Effect::{Edits, Outside};
use super::files::{digest_if_alone, install_from_file};
use super::game::go_to_ply;
use super::{Argument, Command};
use crate::chess::{NodeId, Position, PositionPattern};
use crate::error::{Error, ErrorKind, Result};
use crate::ops::{self, BothSides, Column, Fetched, Grouping, Request, Row, Search, Select};
use crate::render::{Choice, MatchPrinter, Medium, Reporter, TableView};
use crate::session::run::Executor;
use crate::session::state::open_games::{LatestSearch, MatchPlace, ShownMatch};
use crate::store::{Fetcher, Scan};
use crate::syntax::Rule;
use crate::syntax::ast::{self, Expr, Phrase};
use crate::words::counted;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::find_command, find, &[Outside])
        .also("search grep query lookup")
        .help("find [all] C [sort by E, ...] [limit N [per E]]", "Lists the games in which C holds at some position.")
        .clauses(&["where", "sort", "limit", "per"]),
    Command::new(Rule::list_command, list, &[Outside])
        .also("games ls results")
        .help("list [all] [E, ...] [where C] [sort by E, ...] [limit N [per E]]", "Lists matches with those values as columns. Without `where`, it lists all of the latest search, or else of the games.")
        .clauses(&["where", "sort", "limit", "per"]),
    Command::new(Rule::game_command, game, &[Edits, Outside])
        .wants(&[Argument::Number])
        .also("match")
        .help("game N", "Puts match N on the board, at its ply. `save matches \"f.pgn\"` saves all their games, and `save matches \"f.html\"` a page of them.")
        .unrecorded(),
];

/// Matches that a new search lists on a screen.
const SCREENFUL: usize = 20;

/// The grammar lets every search have every part.
fn refuse_parts(search: &Phrase) -> Result<()> {
    let refuse = |part: Option<&Phrase>, complaint: &str| {
        part.map_or(Ok(()), |part| Err(Error::syntax(complaint).at(part.text.span)))
    };
    if let Rule::find_command | Rule::list_command | Rule::table_command = search.rule {
        let complaint = "`min` is for the groups of `tally`, `stats` and `explore`";
        refuse(search.part(Rule::min_clause), complaint)?;
    }
    match (search.rule, search.part(Rule::column)) {
        (Rule::find_command, None) => Err(Error::syntax("`find` needs a condition")),
        (Rule::table_command, None) => Err(Error::syntax("`table` needs a column")),
        (Rule::find_command, Some(first)) => refuse(
            first.part(Rule::alias).or(search.all(Rule::column).nth(1)),
            "`find` takes one condition, and `list` takes columns",
        ),
        (Rule::explore_command, first) => refuse(
            search.part(Rule::all).or(first),
            "`explore` asks about the position on the board",
        ),
        (Rule::crosstable_command, first) => refuse(
            search.part(Rule::all).or(first).or(search.part(Rule::min_clause)),
            "`crosstable` takes only `where`, `sort by` and `limit`",
        ),
        _ => Ok(()),
    }
}

/// All of a request that is known before anything is evaluated.
fn written_request(executor: &Executor, search: &Phrase) -> Result<Request> {
    refuse_parts(search)?;
    let column = |ast::Column { value, alias }| Column { value: executor.sourced(&value), alias };
    let condition = search.clause(Rule::where_clause).map(|test| ("where", executor.sourced(test)));
    let keys = search.all(Rule::sort_clause).flat_map(Phrase::sort_keys);
    let per = search.part(Rule::limit_clause).and_then(|limit| limit.clause(Rule::per_clause));
    let mut request = Request {
        select: if search.has(Rule::all) { Select::All } else { Select::One },
        variations: executor.state.settings.variations,
        columns: search.columns().map(column).collect(),
        conditions: condition.into_iter().collect(),
        sort: keys.map(|(key, order)| (executor.sourced(&key), order)).collect(),
        per: per.map(|per| executor.sourced(per)),
        ..Request::default()
    };
    if search.rule == Rule::find_command {
        request.conditions.insert(0, ("find", request.columns.remove(0).value));
    }
    Ok(request)
}

pub fn request(executor: &mut Executor, search: &Phrase) -> Result<Request> {
    let written = written_request(executor, search)?;
    Ok(Request {
        limit: executor.count(search.clause(Rule::limit_clause), "limit")?,
        within: executor.working_set()?,
        least_matches: executor.count(search.clause(Rule::min_clause), "min")?.unwrap_or(0),
        ..written
    })
}

/// Finds the faults of a search ahead of its run, as far as the types of its names are known.
pub fn check_search(executor: &Executor, search: &Phrase) -> Result<()> {
    let limit = search.has(Rule::limit_clause).then_some(1);
    let request = &Request { limit, ..written_request(executor, search)? };
    if executor.uses_name(search, |word| executor.state.names.is_untyped(word)) {
        return Ok(());
    }
    let environment = executor.environment().ahead();
    match search.rule {
        Rule::table_command => request.table(environment).map(drop),
        Rule::tally_command => Grouping::tally(request, environment).map(drop),
        Rule::stats_command => Grouping::stats(request, environment).map(drop),
        Rule::crosstable_command => Grouping::crosstable(request, environment).map(drop),
        Rule::explore_command => {
            let here = PositionPattern::exact(environment.board);
            Grouping::explore(request, here, environment).map(drop)
        }
        _ => request.listing(environment).map(drop),
    }
}

fn find(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let request = &request(executor, phrase)?;
    list_anew(executor, request)
}

fn list(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let request = &request(executor, phrase)?;
    if request.conditions.is_empty() {
        list_again(executor, request)
    } else {
        list_anew(executor, request)
    }
}

fn list_anew(executor: &mut Executor, request: &Request) -> Result<()> {
    let search = request.listing(executor.environment())?;
    let room = request.rows().unwrap_or(SCREENFUL);
    let matches = list_matches(executor, &search, request, room)?;
    remember_new(executor, search, matches)
}

/// Lists the latest search, or else the working set. Its own clauses hold for it alone.
fn list_again(executor: &mut Executor, request: &Request) -> Result<()> {
    let own = request.listing(executor.environment())?;
    let latest = match latest_if_any(executor)? {
        Some(latest) => latest.search.clone(),
        None => whole_set(executor),
    };
    let search = Search {
        columns: own.columns,
        ranking: own.ranking.or_else(|| latest.ranking.clone()),
        select: if own.select == Select::All { Select::All } else { latest.select },
        limit: own.limit.or(latest.limit),
        per: if own.limit.is_some() { own.per } else { latest.per.clone() },
        variations: own.variations,
        both_sides: BothSides::Once,
        ..latest.clone()
    };
    let matches = list_matches(executor, &search, request, usize::MAX)?;
    let collection = Arc::downgrade(&executor.open_games()?.collection);
    remember(executor, LatestSearch { search: latest, listing: Some(search), matches, collection })
}

fn whole_set(executor: &Executor) -> Search {
    Search { within: executor.state.working_set(), ..Search::default() }
}

/// `room` is how many a screen shows. A pipe gets them all.
fn list_matches(
    executor: &mut Executor,
    search: &Search,
    request: &Request,
    room: usize,
) -> Result<Vec<MatchPlace>> {
    let room = if executor.out.medium().is_screen() { room } else { usize::MAX };
    let view = matches_view(executor, None)?;
    let (matches, games) = executor.scanning(|scan, reporter| {
        let mut printer = MatchPrinter::begin(&view, request, search, scan.collection, reporter)?;
        let found =
            find_places(&printer.fitted(search), scan, reporter, |reporter, number, row| {
                if number <= room { printer.write(Some(number), &row, reporter) } else { Ok(()) }
            });
        printer.finish(reporter).and(found)
    })?;
    let summary = match matches.len() {
        count if count == search.most_matches() => {
            format!("The first {}.", counted(count, "match"))
        }
        count => format!("{} in {}.", counted(count, "match"), counted(games, "game")),
    };
    match matches.len() {
        0 => executor.note(summary),
        // A script on a screen is told too, since rows are missing.
        count if count > room => {
            executor.say(summary + " game N puts one on the board; list shows them all.")
        }
        _ => executor.note(summary + " game N puts one on the board."),
    }?;
    Ok(matches)
}

/// In a window, a row puts its match on the board.
pub fn matches_view(executor: &mut Executor, limit: Option<usize>) -> Result<TableView> {
    let view = executor.state.settings.table_view(executor.out.medium(), limit);
    if !matches!(view.medium, Medium::Window) {
        return Ok(view);
    }
    Ok(TableView { choice: Choice::Match(executor.open_games()?.key()), ..view })
}

pub fn remember_new(
    executor: &mut Executor,
    search: Search,
    matches: Vec<MatchPlace>,
) -> Result<()> {
    let latest = LatestSearch::new(search, matches, &executor.open_games()?.collection);
    remember(executor, latest)
}

fn remember(executor: &mut Executor, latest: LatestSearch) -> Result<()> {
    let board = executor.state.editor.board_state();
    let open = executor.open_games()?;
    (open.latest, open.board_at_search) = (Some(Arc::new(latest)), Some(board));
    (open.shown_match, open.deleted_matches) = (None, 0);
    Ok(())
}

/// With no search since the last `open` or `filter`, each game of the working set is a match.
pub fn latest_search(executor: &mut Executor) -> Result<Arc<LatestSearch>> {
    if let Some(latest) = latest_if_any(executor)? {
        return Ok(latest);
    }
    let search = whole_set(executor);
    let matches = find_quietly(executor, &search)?;
    remember_new(executor, search, matches)?;
    latest_search(executor)
}

/// It is made again if the files have changed since.
pub fn latest_if_any(executor: &mut Executor) -> Result<Option<Arc<LatestSearch>>> {
    let open = executor.open_games()?;
    let is_outdated =
        |latest: &Arc<LatestSearch>| latest.collection.as_ptr() != Arc::as_ptr(&open.collection);
    if let Some(outdated) = open.latest.clone().filter(is_outdated) {
        let latest = search_again(executor, &outdated)?;
        if latest.matches.len() != outdated.matches.len() {
            let matches = counted(latest.matches.len(), "match");
            executor.note(format!("The search now has {matches}, numbered anew."))?;
        }
        let open = executor.open_games()?;
        (open.latest, open.deleted_matches) = (Some(Arc::new(latest)), 0);
    }
    Ok(executor.open_games()?.latest.clone())
}

/// In the working set as it is now.
pub fn search_again(executor: &mut Executor, earlier: &LatestSearch) -> Result<LatestSearch> {
    let search = Search { within: executor.working_set()?, ..earlier.search.clone() };
    let matches = find_quietly(executor, &search)?;
    let mut latest = LatestSearch::new(search, matches, &executor.open_games()?.collection);
    if let Some(listing) = earlier.listing.clone() {
        let listing = Search { within: latest.search.within.clone(), ..listing };
        latest.matches = find_quietly(executor, &listing)?;
        latest.listing = Some(listing);
    }
    Ok(latest)
}

fn find_quietly(executor: &mut Executor, search: &Search) -> Result<Vec<MatchPlace>> {
    let find =
        |scan: Scan, reporter: &mut Reporter| find_places(search, scan, reporter, |_, _, _| Ok(()));
    Ok(executor.scanning(find)?.0)
}

/// It has at least one.
pub fn latest_matches(executor: &mut Executor) -> Result<Arc<LatestSearch>> {
    let latest = latest_search(executor)?;
    if latest.matches.is_empty() {
        return Err(Error::value("there are no matches"));
    }
    Ok(latest)
}

fn game(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let number = match_number(executor, phrase.argument(), "game")?;
    put_match_on_board(executor, number)
}

/// `context` is the command, for the message if there is no such match.
pub fn match_number(executor: &mut Executor, number: &Expr, context: &str) -> Result<usize> {
    let count = latest_matches(executor)?.matches.len();
    executor.number_in(1..=count, number, context).map_err(|error| match error.kind() {
        ErrorKind::Value => error.with_help("the games are numbered as `list` shows them"),
        _ => error,
    })
}

/// There must be a match with this number.
pub fn put_match_on_board(executor: &mut Executor, number: usize) -> Result<()> {
    let place = latest_matches(executor)?.matches[number - 1];
    let file = executor.open_games()?.collection.files()[place.address.number.file].path.clone();
    let digest = digest_if_alone(&file, place.address.number.in_file);
    let (fetched, node) = load_match(executor, place)?;
    install_from_file(executor, fetched, Some(node))?;
    executor.state.remember_loaded(&file, digest);
    executor.state.record_place();
    let shown = ShownMatch { number, board: executor.state.editor.board_state() };
    executor.open_games()?.shown_match = Some(shown);
    Ok(())
}

pub fn put_first_game_on_board(executor: &mut Executor) -> Result<()> {
    put_match_on_board(executor, 1)?;
    let editor = &executor.state.editor;
    if *editor.game().start() == Position::START {
        go_to_ply(executor, editor.path().len() - 1)?;
        executor.state.record_place();
    }
    executor.note("view steps through the game, and on to the next; list shows them all.".into())
}

/// Its game, and its position in that.
pub fn load_match(executor: &mut Executor, place: MatchPlace) -> Result<(Fetched, NodeId)> {
    let collection = Arc::clone(&executor.open_games()?.collection);
    let fetcher = &mut Fetcher::default();
    let fetched = ops::load_at(&collection, place.address, fetcher, executor.interrupt)?;
    let node = ops::matching_node(&fetched.loaded.game, place.variation, place.ply)?;
    Ok((fetched, node))
}

/// Hands `show` each row with its number, and gives the rows' places and the number of games.
pub fn find_places(
    search: &Search,
    scan: Scan,
    reporter: &mut Reporter,
    mut show: impl FnMut(&mut Reporter, usize, Row) -> Result<()>,
) -> Result<(Vec<MatchPlace>, usize)> {
    let mut places = Vec::new();
    let games = ops::find(search, scan, reporter, |reporter, row| {
        places.push(MatchPlace {
            address: row.address(),
            variation: row.hit.variation,
            ply: row.hit.ply,
            sides: row.hit.sides,
        });
        show(reporter, places.len(), row)
    })?;
    Ok((places, games))
}

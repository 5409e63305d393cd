//! `load` and `save`.

pub(super) mod editing;
pub(super) mod results;

use std::path::Path;

use super::Effect::{Edits, Outside, Writes};
use super::{Argument, Command, Takes};
use crate::chess::{BitBoard, Letters, NodeId};
use crate::error::{Error, Result};
use crate::host;
use crate::io::{Format, Input, chessbase};
use crate::limits;
use crate::ops::{self, Destination, Digest, Fetched, SaveMode, Written};
use crate::pgn::epd;
use crate::render::{Look, OnFault, Output, Reporter};
use crate::session::run::statements::install_game;
use crate::session::run::{Executor, Purpose};
use crate::session::state::Saved;
use crate::session::state::home::{Home, Place};
use crate::store::{Collection, Scan};
use crate::syntax::Rule;
use crate::syntax::ast::Phrase;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::load_command, load, &[Edits, Outside])
        .wants(&[Argument::Path, Argument::Number])
        .also("read read_game")
        .help("load \"f.pgn\" [N]", "Loads game N of a file, position N of a .fen or .epd file, or problem N of Popeye's .inp, in which each twin counts.")
        .unrecorded(),
    Command::new(Rule::save_command, save, &[Outside, Writes])
        .wants(&[Argument::Path, Argument::Squares])
        .also("export write download")
        .help("save [\"f.pgn\" [append|overwrite]]", "Alone, or with the name of the game's own file, it puts the game back in its place there. Otherwise it saves the game as .pgn or as an .html page, the position as .fen, .epd or .svg, a problem as Popeye's .inp, or the session as a .tura script. `save \"f.svg\", S caption T` marks S and writes T under the board, and `save \"f.html\" hidden` hides the moves to come. A further ending .zst, .gz, .bz2 or .zip compresses the file.")
        .takes(Takes::Name(&["matches", "table", "sheet", "trainer", "handout"]))
        .clauses(&["append", "overwrite", "caption", "hidden"])
        .unrecorded(),
];

fn load(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let path = executor.path(phrase.argument(), "load")?;
    let number = phrase
        .optional(1)
        .map_or(Ok(1), |number| executor.number_in(1..=usize::MAX, number, "load"))?;
    match Format::of(&path) {
        Some(Format::Script) => {
            return Err(Error::value("this is a script").with_help("`run` runs one"));
        }
        Some(Format::Popeye) => {
            let input = Input::open(&path, executor.state.settings.encoding, executor.interrupt)?;
            let loaded = ops::load_problem(input, number)?;
            executor.state.transcript.record_text(loaded.game.pgn_statement(Letters::English));
            return install_game(executor, loaded);
        }
        Some(Format::Svg) => return Err(Error::value("a picture cannot be loaded")),
        Some(Format::Html) => return Err(Error::value("a page cannot be loaded")),
        _ => {}
    }
    let digest = digest_if_alone(&path, number);
    let options = executor.state.settings.read_options();
    let collection = Collection::indexed(&[&path], options, executor.interrupt)?;
    let scan = Scan { collection: &collection, workers: &executor.workers() };
    let fetched =
        ops::load(scan, number, &mut Reporter::new(executor.out, "loading", OnFault::Warn))?;
    install_from_file(executor, fetched, None)?;
    executor.state.remember_loaded(&path, digest);
    Ok(())
}

/// Of a file that may hold nothing but the game with this number.
pub fn digest_if_alone(path: &Path, number: usize) -> Option<Digest> {
    let is_short =
        host::metadata(path).is_ok_and(|about| about.len() <= 2 * limits::GAME_BYTES as u64);
    (number == 1 && is_short).then(|| Digest::of(path))?
}

/// The board stands at the node, or else at the end. The transcript gets the game itself, since its file may
/// change.
pub fn install_from_file(
    executor: &mut Executor,
    mut fetched: Fetched,
    node: Option<NodeId>,
) -> Result<()> {
    let node = editing::take_up_waiting(executor, &mut fetched, node)?;
    let Fetched { loaded, origin } = fetched;
    let node = node.or(loaded.game.puzzle_start());
    let statement = loaded.game.pgn_statement(executor.state.settings.notation.letters);
    executor.state.transcript.record_text(statement);
    install_game(executor, loaded)?;
    executor.state.editor.homes.set(Place::InFile(origin.into()));
    node.into_iter().for_each(|node| executor.state.editor.go_to(node));
    Ok(())
}

fn save(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let (caption, mode) = (phrase.clause(Rule::caption_clause), save_mode(phrase));
    let (marked, span) =
        (phrase.optional(1), phrase.optional(0).map_or(phrase.text.span, |path| path.span));
    let path =
        match (phrase.optional(0), executor.state.editor.homes.present().map(|home| &home.place)) {
            (Some(path), _) => executor.path(path, "save")?,
            (None, Some(place)) if executor.state.editor.homes.is_up_to_date() => {
                return editing::note_outside_loop(
                    executor,
                    format!("There are no edits to {}.", place.name()),
                );
            }
            (None, Some(Place::InFile(_))) => return editing::put_back(executor),
            (None, Some(Place::WholeFile(path, _))) => path.clone(),
            (None, None) => {
                return Err(Error::value("this game has not come from a file")
                    .with_help("name one, as in `save \"game.pgn\"`"));
            }
        };
    let hidden = phrase.part(Rule::hidden);
    if let Some(hidden) = hidden
        && Format::of(&path) != Some(Format::Html)
    {
        return Err(Error::value(results::ONLY_PAGES_HIDE).at(hidden.text.span));
    }
    let is_plain = mode == SaveMode::Careful && marked.is_none() && caption.is_none();
    if is_plain && goes_back_among_others(executor, &path) {
        return editing::put_back(executor);
    }
    chessbase::check_output(&path)?;
    let named = Format::to_save(&path);
    let endings = match named {
        Some(format) if format.holds_table() => {
            ".pgn, .fen, .epd, .inp, .svg, .html or .tura; `save table` saves the latest table"
        }
        _ => ".pgn, .fen, .epd, .inp, .svg, .html or .tura",
    };
    let unknown = || unknown_ending(&path, endings).at(span);
    let format = named.ok_or_else(unknown)?;
    if let Some(marked) = marked
        && format != Format::Svg
    {
        return Err(Error::value("only a picture has marked squares").at(marked.span));
    }
    if let Some(caption) = caption
        && format != Format::Svg
    {
        return Err(Error::value("only a picture has a caption").at(caption.span));
    }
    let caption: String = executor.optional(caption, "caption")?.unwrap_or_default();
    let marked = executor.optional(marked, "save")?.unwrap_or(BitBoard::EMPTY);
    let this_game = executor.state.present_game();
    let holds = if matches!(format, Format::Fen | Format::Epd | Format::Popeye) {
        Saved::Position
    } else {
        this_game
    };
    let to = &destination(executor, &path, format, mode, &[holds, this_game]);
    let state = &*executor.state;
    let game = state.editor.game();
    let written = match format {
        Format::Pgn => ops::save_game(game, to),
        Format::Fen => ops::save_text(&(state.position().fen() + "\n"), to),
        Format::Epd => ops::save_text(&(epd::write(state.position(), game) + "\n"), to),
        Format::Popeye => ops::save_text(&ops::popeye_input(game)?, to),
        Format::Svg => ops::save_text(
            &state.diagram().marking(marked).svg(&game.tags().headline(), &caption),
            to,
        ),
        Format::Html => {
            let page = state.settings.game_page(Look::of(format, hidden.is_some()));
            ops::save_text(&page.whole(game, state.editor.reading_place()), to)
        }
        Format::Script => ops::save_text(&state.transcript.script(&path), to),
        _ => Err(unknown()),
    }?;
    if executor.purpose == Purpose::Real && format.holds_games() {
        settle_home(executor, &path, format, mode);
    }
    record_written(executor, &path, holds, written)?;
    executor.note(format!("Saved {}.", path.display()))
}

fn is_home(executor: &Executor, path: &Path) -> bool {
    let is_same = |home: &Home| host::is_same_file(home.place.path(), path);
    executor.state.editor.homes.present().is_some_and(is_same)
}

/// A file that holds nothing else is written anew, as any other is, unless a loop has to wait with that.
fn goes_back_among_others(executor: &Executor, path: &Path) -> bool {
    let is_in_file =
        matches!(executor.state.editor.homes.present(), Some(Home { place: Place::InFile(_), .. }));
    let format = Format::to_save(path).unwrap_or(Format::Pgn);
    is_in_file
        && is_home(executor, path)
        && (executor.state.splices.is_some()
            || !destination(executor, path, format, SaveMode::Careful, &[]).holds_one_game())
}

/// After the game or its position has been saved. It stays with the file that it has come from.
fn settle_home(executor: &mut Executor, path: &Path, format: Format, mode: SaveMode) {
    let is_home = is_home(executor, path);
    let editor = &mut executor.state.editor;
    let number = editor.homes.present().and_then(|home| home.place.number());
    if mode != SaveMode::Append
        && (is_home || format == Format::Pgn && editor.homes.present().is_none())
    {
        editor.homes.set(Place::WholeFile(path.into(), number));
    } else if format == Format::Pgn {
        editor.homes.note_saved_copy();
    }
}

fn record_written(
    executor: &mut Executor,
    path: &Path,
    holds: Saved,
    written: Written,
) -> Result<()> {
    executor.state.remember_saved(path, holds, written.digest);
    written.shrinkage.map_or(Ok(()), |it| executor.out.emit(Output::Remark(it.to_string())))
}

/// `kinds` are what the session may have had in the file, for it to be replaced.
fn destination<'d, 'e: 'd>(
    executor: &Executor<'e>,
    path: &'d Path,
    format: Format,
    mode: SaveMode,
    kinds: &[Saved],
) -> Destination<'d> {
    let mut options = executor.state.settings.read_options();
    if !format.holds_games() && format != Format::Svg {
        options.encoding = None;
    }
    // A game or a session that is saved again has only gone on.
    let goes_on = format == Format::Script || format == Format::Pgn && kinds != [Saved::Matches];
    let first = executor.files_before_loop.filter(|_| !goes_on);
    Destination {
        is_of_earlier_turn: first.is_some_and(|first| executor.state.has_saved_since(first, path)),
        path,
        format,
        mode,
        options,
        interrupt: executor.interrupt,
        known: executor.state.known(path, kinds),
        is_trial: executor.purpose != Purpose::Real,
    }
}

fn unknown_ending(path: &Path, endings: &str) -> Error {
    Error::value(format!("the name {} does not say what to write", path.display()))
        .with_help(format!("end it with {endings}"))
}

fn save_mode(save: &Phrase) -> SaveMode {
    match save.word(Rule::save_mode) {
        None => SaveMode::Careful,
        Some("append") => SaveMode::Append,
        Some(_) => SaveMode::Overwrite,
    }
}

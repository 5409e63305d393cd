//! `book`, `annotate against` and `tablebase`, and what the tables say of the board.

use std::path::Path;
use std::sync::Arc;

use super::Effect::{Edits, Outside, Redefines};
use super::{Argument, Command, Takes};
use crate::chess::{Move, PieceCounts};
use crate::error::{Error, Result};
use crate::lookup::{Book, Tablebase};
use crate::ops;
use crate::pgn::ReadOptions;
use crate::render::{OnFault, Reporter, move_value_rows, tablebase_verdict};
use crate::session::State;
use crate::session::run::Executor;
use crate::session::state::settings::OpenBook;
use crate::store::{Collection, Stamp};
use crate::syntax::Rule;
use crate::syntax::ast::{Expr, Phrase};
use crate::words::counted;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::book_command, book, &[Edits, Outside, Redefines])
        .wants(&[Argument::Path])
        .also("repertoire polyglot")
        .help("book [\"f.pgn\"|\"f.bin\"|off]", "Opens a repertoire in PGN, with its variations, or a Polyglot book, for book_moves, in_book, left_book, novelty and hole. A move marked ? or ?? is no book move. Its moves are shown beside the board.")
        .takes(Takes::Name(&["off"])),
    Command::new(Rule::annotate_against_command, annotate_against, &[Edits, Outside])
        .wants(&[Argument::Path])
        .also("predecessor")
        .help("annotate against \"base.pgn\" ...", "Marks the game's novelty with $146, and adds the earliest game that went another way there as a variation. It needs no engine."),
    Command::new(Rule::tablebase_command, tablebase, &[Edits, Outside, Redefines])
        .wants(&[Argument::Path])
        .also("syzygy egtb tb endgame")
        .help("tablebase [\"folder\" ...|off]", "Opens folders of Syzygy endgame tables, for wdl, dtz and analyse. Their verdict is shown beside the board.")
        .takes(Takes::Name(&["off"])),
];

fn book(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    match (phrase.optional(0), &executor.state.settings.book) {
        (None, Some(open)) => executor.say(open.book.name.clone()),
        (None, None) => executor.note("No book is open. book \"repertoire.pgn\" opens one.".into()),
        (Some(word), _) if executor.is_own_word(word, "off") => {
            executor.state.settings.book = None;
            Ok(())
        }
        (Some(path), _) => {
            let path = executor.path(path, "book")?;
            open_book(executor, &path)
        }
    }
}

fn open_book(executor: &mut Executor, path: &Path) -> Result<()> {
    let (path, options) = (path.to_owned(), executor.state.settings.read_options());
    let stamp = Stamp::settled(&path);
    let book = Arc::new(read_book(executor, &path, &options)?);
    let size = counted(book.move_count(), "move");
    executor.state.settings.book = Some(OpenBook { book, path, options, stamp });
    let here = executor.state.book_moves().unwrap_or_default();
    executor.note(format!("{size}. Ask with book_moves, in_book or left_book.\n{here}"))
}

fn read_book(executor: &mut Executor, path: &Path, options: &ReadOptions) -> Result<Book> {
    let workers = executor.workers();
    let mut reporter = Reporter::new(executor.out, "reading", OnFault::Warn);
    let book = ops::load_book(path, options.clone(), &workers, &mut reporter)?;
    reporter.finish().map(|()| book)
}

/// Reads the book again if its file has changed. A fault there fails only what asks the book.
pub fn follow_book(executor: &mut Executor) -> Result<()> {
    let has_changed = |open: &&OpenBook| Stamp::of_path(&open.path).ok().flatten() != open.stamp;
    let Some(open) = executor.state.settings.book.as_ref().filter(has_changed).cloned() else {
        return Ok(());
    };
    let stamp = Stamp::settled(&open.path);
    let read = read_book(executor, &open.path, &open.options);
    executor.interrupt.check()?;
    let book = Arc::new(read.unwrap_or_else(|cause| Book::lost(open.book.name.clone(), cause)));
    executor.state.settings.book = Some(OpenBook { book, stamp, ..open });
    Ok(())
}

fn annotate_against(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let paths = executor.paths(&phrase.arguments, "annotate against")?;
    let base =
        Collection::indexed(&paths, executor.state.settings.read_options(), executor.interrupt)?;
    let game = executor.state.game().clone();
    let found =
        executor.scanning_in(&base, |scan, reporter| ops::novelties(&[&game], scan, reporter))?;
    let Some(novelty) = found.into_iter().flatten().next() else {
        return executor.note("There is no novelty: no move of this game leaves the base.".into());
    };
    executor.state.editor.add(|game, edits| novelty.write_into(game, edits))?;
    let named = |mv| executor.state.settings.notation.numbered(&novelty.before, mv);
    let earlier =
        novelty.earlier().map(|(mv, headline)| format!(" Earlier: {} {headline}", named(mv)));
    executor.note(format!("The novelty is {}.{}", named(novelty.mv), earlier.unwrap_or_default()))
}

fn tablebase(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let folders = &phrase.arguments[..];
    match (folders, executor.state.settings.tablebase.clone()) {
        ([], Some(open)) => {
            open.folders.iter().try_for_each(|folder| executor.say(folder.display().to_string()))
        }
        ([], None) => executor.note("No tables are open. tablebase \"folder\" opens some.".into()),
        ([word], _) if executor.is_own_word(word, "off") => {
            executor.state.settings.tablebase = None;
            Ok(())
        }
        _ => open_tablebase(executor, folders),
    }
}

fn open_tablebase(executor: &mut Executor, folders: &[Expr]) -> Result<()> {
    let folders = executor.paths(folders, "tablebase")?;
    let meter = executor.out.meter("opening tables");
    let tablebase = Tablebase::open(&folders, executor.interrupt)?;
    drop(meter);
    let note = format!(
        "{}, of up to {} men. Ask with wdl, dtz or analyse.",
        counted(tablebase.table_count(), "table"),
        tablebase.most_men()
    );
    executor.state.settings.tablebase = Some(Arc::new(tablebase));
    executor.note(note)?;
    executor.note(executor.state.tablebase_verdict()?.unwrap_or_default())
}

impl State {
    /// `None` where no table applies.
    pub fn tablebase_verdict(&self) -> Result<Option<String>> {
        let (Some(tablebase), position) = (&self.settings.tablebase, self.position()) else {
            return Ok(None);
        };
        if !position.can_move() {
            return Ok(None);
        }
        let Some(wdl) = tablebase.wdl(position)? else {
            return Ok(None);
        };
        Ok(Some(tablebase_verdict(position, wdl, tablebase.dtz(position)?)))
    }

    /// Why the tables that are open have no moves to show.
    pub(super) fn lack_of_table(&self, most_men: u32) -> Error {
        let position = self.position();
        let reason = match position.impossibility() {
            Some(reason) => reason.to_string(),
            None if !position.can_move() => return Error::value("the game is over"),
            None if position.occupied().len() > most_men => {
                format!("it has more than {most_men} men")
            }
            None if position.has_castling_rights() => "there is a right to castle".into(),
            None => format!(
                "they lack {}, or a table that it leads to",
                PieceCounts::of(position).signature()
            ),
        };
        Error::value(format!("the tables do not have this position: {reason}"))
            .with_help("`engine \"stockfish\"` starts an engine, which analyses any")
    }

    /// The best move, and the verdict with a row for every move.
    pub(super) fn move_values(&self) -> Result<Option<(Move, String)>> {
        let (Some(tablebase), Some(verdict)) =
            (&self.settings.tablebase, self.tablebase_verdict()?)
        else {
            return Ok(None);
        };
        let values = tablebase.move_values(self.position())?.unwrap_or_default();
        let rows = move_value_rows(self.position(), &values, self.settings.notation);
        Ok(values.first().map(|best| (best.mv, format!("{verdict}\n{rows}"))))
    }
}

//! The subcommands that write games: `convert` and `merge`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::args::{Chosen, ConvertArgs, MergeArgs, OutputArgs};
use super::expressions::{columns, expression, tag_setting};
use super::formats::GAMES;
use super::{App, signals};
use crate::chess::{Game, Letters, Move};
use crate::error::{Error, Result};
use crate::io::{Format, chessbase, is_compressed};
use crate::limits;
use crate::ops::{
    self, GameCounts, GameOutput, MergeRequest, OutputRules, OutputWatch, Request, Rewrite,
    RewriteRequest, Trimming, WriteGame,
};
use crate::render::{DOCTYPE, GameWriter, OnFault, Reporter, Sink, merge_summary, unique_summary};
use crate::store::{Collection, Scan};

/// Adds text to the output, which may be the reporter's.
type Put<'p> = &'p mut dyn FnMut(&mut Reporter, &[u8]) -> Result<()>;

impl App {
    pub(super) fn convert(&mut self, args: &ConvertArgs) -> Result<()> {
        let format = args.format()?;
        let request = self.rewrite_request(args, format)?;
        let rewrite = self.checked(&request, Rewrite::new)?;
        let writer = &GameWriter { format, letters: args.letters, is_hidden: args.hidden };
        let write = &|game: &Game, way: &[Move]| writer.write(game, way);
        let watch = &self.output_watch();
        let stored_as = if format.is_page() { Format::Html } else { format };
        let rules = args.output.rules(&args.games.files, stored_as, watch);
        // With these, --where is easily taken to say which games are changed, not which are kept.
        if let Some(path) =
            args.only_file().filter(|_| args.from_match || !args.settings.is_empty())
        {
            args.games.refuse_loss(&rules.file(path)?, path)?;
        }
        let scan = Scan {
            collection: &self.collection(&args.games.files)?,
            workers: &self.session.workers(),
        };
        let mut reporter = Reporter::new(&mut self.printer, "converting", OnFault::FailAtEnd);
        let counts = if let (Some(folder), Some(_)) = (&args.output.path, &args.split) {
            let folder = rules.folder(folder)?;
            let frame = |value: &str| writer.frame(args.title.as_deref().or(Some(value)));
            let mut held = rewrite.hold(scan, write, &mut reporter)?;
            held.counts = reporter.complete(held.counts);
            folder.write(held, frame, &mut reporter)?
        } else {
            let games = |reporter: &mut Reporter, put: Put| match &args.game[..] {
                [] => rewrite.run(scan, write, reporter, put),
                ranges => write_numbered(scan, ranges, &request.trimming, write, reporter, put),
            };
            write_out(&args.output, rules, &mut reporter, |reporter, put| {
                if format.is_page() {
                    write_page(writer.frame(args.title.as_deref()), games, reporter, put)
                } else {
                    games(reporter, put)
                }
            })?
        };
        if request.unique_by.is_some() {
            reporter.remark(unique_summary(counts))?;
        }
        reporter.finish()
    }

    fn rewrite_request(&mut self, args: &ConvertArgs, format: Format) -> Result<RewriteRequest> {
        let games = self.chosen(&args.games, &args.output)?;
        let compared =
            args.unique_by.as_deref().map(|text| columns("--unique-by", text)).transpose()?;
        let compared =
            compared.map(|columns| columns.into_iter().map(|column| column.value).collect());
        let check = |setting| tag_setting(setting, self.session.environment());
        Ok(RewriteRequest {
            games: args.order.applied_to(games)?,
            is_from_match: args.from_match,
            unique_by: compared.or(args.unique.then(Vec::new)),
            settings: args.settings.iter().map(check).collect::<Result<_>>()?,
            trimming: Trimming { plies: args.plies, stripped: args.strip.clone() },
            split: args.split.as_deref().map(|text| expression("--split", text)).transpose()?,
            lists_dropped: args.list_dropped,
            is_standard_pgn: format == Format::Pgn && args.letters == Letters::English,
            is_for_page: format.is_page(),
        })
    }

    pub(super) fn merge(&mut self, args: &MergeArgs) -> Result<()> {
        let games = self.chosen(&args.games, &args.output)?;
        let request = MergeRequest {
            games: self.checked(&games, Request::listing)?,
            plies: args.plies,
            least_games: args.least_games,
            side: args.side,
        };
        let is_book = args.is_book()?;
        let watch = &self.output_watch();
        let rules = args.output.rules(&args.games.files, Format::Pgn, watch);
        let scan = Scan {
            collection: &self.collection(&args.games.files)?,
            workers: &self.session.workers(),
        };
        let mut reporter = Reporter::new(&mut self.printer, "merging", OnFault::FailAtEnd);
        write_out(&args.output, rules, &mut reporter, |reporter, put| {
            if is_book {
                let book = request.book(scan, reporter)?;
                put(reporter, book.product.bytes())?;
                reporter.remark(merge_summary(&book))?;
                return Ok(book.counts);
            }
            let tree = request.tree(None, scan, reporter)?;
            let writer =
                GameWriter { format: Format::Pgn, letters: Letters::English, is_hidden: false };
            let text = writer.write(&tree.product, &[])?;
            put(reporter, &text)?;
            if text.len() > limits::GAME_BYTES {
                reporter.warn(too_long_to_read())?;
            }
            reporter.remark(merge_summary(&tree))?;
            Ok(tree.counts)
        })?;
        reporter.finish()
    }

    pub(super) fn output_watch(&self) -> OutputWatch {
        OutputWatch { interrupt: self.session.interrupt(), announcer: self.printer.announcer() }
    }

    /// Every game is read, since none may be dropped for a fault that nobody hears of.
    pub(super) fn chosen(&mut self, games: &Chosen, output: &OutputArgs) -> Result<Request> {
        if output.path.is_some() {
            signals::tidy_up_on_termination(signals::Prompt::Absent);
        }
        Ok(Request { is_thorough: true, ..self.request_where(&games.conditions, &games.scripts)? })
    }
}

impl Chosen {
    pub(super) fn refuse_loss(&self, output: &GameOutput, path: &Path) -> Result<()> {
        if output.is_input() && !self.conditions.is_empty() {
            let message =
                format!("{} would lose the games that --where leaves out", path.display());
            return Err(Error::value(message).with_help("write to another file"));
        }
        Ok(())
    }
}

impl ConvertArgs {
    /// The one file that is written, unless there are several or none.
    fn only_file(&self) -> Option<&Path> {
        if self.split.is_some() { None } else { self.output.file() }
    }

    fn named_format(&self) -> Format {
        self.to.or(self.only_file().and_then(Format::of)).unwrap_or(Format::Pgn)
    }

    pub(super) fn check_page_flags(&self) -> Result<(), &'static str> {
        if self.title.is_some() && !self.named_format().is_page() {
            return Err("--title is for --to html or handout");
        }
        if self.hidden && self.named_format() != Format::Html {
            return Err("--hidden is for --to html");
        }
        Ok(())
    }

    fn format(&self) -> Result<Format> {
        if let Some(book) = self.only_file().filter(|path| Format::of(path) == Some(Format::Book)) {
            return Err(Error::value(format!("{} is the name of a book", book.display()))
                .with_help("`tura merge` writes one"));
        }
        self.only_file().map_or(Ok(()), chessbase::check_output)?;
        let format = self.named_format();
        if let Some(path) = self.only_file()
            && !GAMES.iter().any(|(known, ..)| *known == format)
        {
            return Err(Error::value(format!("games cannot be written as {}", path.display()))
                .with_help("`tura table` makes rows of them; or name a form with --to"));
        }
        Ok(format)
    }
}

impl MergeArgs {
    fn is_book(&self) -> Result<bool> {
        let Some(path) = self.output.file() else { return Ok(false) };
        chessbase::check_output(path)?;
        match Format::of(path) {
            None | Some(Format::Pgn) => Ok(false),
            Some(Format::Book) if !is_compressed(path) => Ok(true),
            _ => Err(Error::value(format!("a merge cannot be written as {}", path.display()))
                .with_help("it is PGN, which may be compressed, or a book in a plain .bin file")),
        }
    }
}

impl OutputArgs {
    /// `None` is standard output.
    pub(super) fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|&path| path != "-")
    }

    pub(super) fn rules<'r>(
        &self,
        inputs: &'r [PathBuf],
        format: Format,
        watch: &'r OutputWatch,
    ) -> OutputRules<'r> {
        OutputRules { inputs, may_overwrite: self.overwrite, format, opening: DOCTYPE, watch }
    }
}

fn write_out(
    output: &OutputArgs,
    rules: OutputRules,
    reporter: &mut Reporter,
    write: impl FnOnce(&mut Reporter, Put) -> Result<GameCounts>,
) -> Result<GameCounts> {
    match output.file() {
        Some(path) => rules.file(path)?.write(|put| {
            write(reporter, &mut |_, text| put(text)).map(|counts| reporter.complete(counts))
        }),
        None => write(reporter, &mut |reporter, text| reporter.write(text)),
    }
}

/// Nothing is written until all the games have come, so that too many leave no half of a page.
fn write_page(
    [opening, closing]: [String; 2],
    games: impl FnOnce(&mut Reporter, Put) -> Result<GameCounts>,
    reporter: &mut Reporter,
    put: Put,
) -> Result<GameCounts> {
    let mut page = opening.into_bytes();
    let counts = games(reporter, &mut |_, game| {
        page.extend(game);
        Ok(())
    })?;
    page.extend(closing.as_bytes());
    put(reporter, &page).map(|()| counts)
}

/// The games with these numbers in each file.
fn write_numbered(
    scan: Scan,
    ranges: &[RangeInclusive<usize>],
    trimming: &Trimming,
    write: impl WriteGame,
    reporter: &mut Reporter,
    put: Put,
) -> Result<GameCounts> {
    let mut counts = GameCounts::default();
    for file in scan.collection.files() {
        let options = scan.collection.options().clone();
        let collection = &Collection::indexed(&[&file.path], options, &scan.workers.interrupt)?;
        let scan = Scan { collection, ..scan };
        ops::convert_numbered(scan, ranges, trimming, &write, &mut counts, reporter, &mut *put)?;
        reporter.flush()?;
    }
    Ok(counts)
}

fn too_long_to_read() -> Error {
    Error::size_limit("this tree is too long for tura to read as one game", limits::GAME_BYTES)
        .with_help("--min and --plies make it smaller, and a book in a .bin file may be larger")
}

//! The subcommands that write games: `convert` and `merge`.

use std::path::{Path, PathBuf};

use super::args::{Chosen, ConvertArgs, MergeArgs, OutputArgs, Setting};
use super::expressions::{columns, expression, sort_key};
use super::{App, signals};
use crate::chess::{Game, Letters};
use crate::error::{Error, Result};
use crate::limits;
use crate::lookup::Polyglot;
use crate::ops::{
    self, Counts, MergeRequest, OutputRules, Request, Rewrite, RewriteRequest, TagSetting, Trimming,
};
use crate::render::{GameFormat, GameWriter, OnFault, Reporter, merge_summary};
use crate::store::{Collection, Scan};
use crate::words::counted;

/// Adds text to the output, which may be the reporter's.
type Put<'p> = &'p mut dyn FnMut(&mut Reporter, &[u8]) -> Result<()>;

impl App {
    pub(super) fn convert(&mut self, args: &ConvertArgs) -> Result<()> {
        let request = self.rewrite_request(args)?;
        let rewrite = self.checked(&request, Rewrite::new)?;
        let named =
            args.output.file().filter(|_| args.split.is_none()).and_then(GameFormat::of_name);
        let format = args.to.or(named).unwrap_or(GameFormat::Pgn);
        let write = &|game: &Game| GameWriter { format, letters: args.letters }.write(game);
        let rules = args.output.rules(&args.games.files, format);
        let scan = Scan {
            collection: &self.collection(&args.games.files)?,
            workers: &self.session.workers(),
        };
        let mut reporter = Reporter::new(&mut self.printer, "converting", OnFault::FailAtEnd);
        let counts = match (&args.output.path, &args.split, args.game) {
            (Some(folder), Some(_), _) => rules
                .folder(folder)?
                .write(rewrite.hold(scan, write, &mut reporter)?, &mut reporter)?,
            (_, _, Some(number)) => {
                write_out(&args.output, rules, &mut reporter, |reporter, put| {
                    let mut counts = Counts::default();
                    for file in &args.games.files {
                        let options = scan.collection.options().clone();
                        let collection =
                            &Collection::indexed(&[file], options, &scan.workers.interrupt)?;
                        let scan = Scan { collection, ..scan };
                        let text = ops::convert_one(
                            scan,
                            number.get(),
                            &request.trimming,
                            write,
                            reporter,
                        )?;
                        counts.written += usize::from(text.is_some());
                        put(reporter, text.unwrap_or_default().as_bytes())?;
                        reporter.flush()?;
                    }
                    Ok(counts)
                })?
            }
            _ => write_out(&args.output, rules, &mut reporter, |reporter, put| {
                rewrite.run(scan, write, reporter, put)
            })?,
        };
        if request.unique_by.is_some() {
            let [kept, dropped] = [(counts.written, "game"), (counts.duplicates, "duplicate")]
                .map(|(count, noun)| counted(count, noun));
            reporter.remark(format!("{dropped} dropped, {kept} kept"))?;
        }
        reporter.finish()
    }

    fn rewrite_request(&mut self, args: &ConvertArgs) -> Result<RewriteRequest> {
        let games = self.chosen(&args.games, &args.output)?;
        let compared =
            args.unique_by.as_deref().map(|text| columns("--unique-by", text)).transpose()?;
        let compared =
            compared.map(|columns| columns.into_iter().map(|column| column.value).collect());
        Ok(RewriteRequest {
            games: Request { sort: sort_key(args.sort.as_deref(), args.ascending)?, ..games },
            unique_by: compared.or(args.unique.then(Vec::new)),
            settings: args.settings.iter().map(tag_setting).collect::<Result<_>>()?,
            trimming: Trimming { plies: args.plies, stripped: args.strip.clone() },
            split: args.split.as_deref().map(|text| expression("--split", text)).transpose()?,
        })
    }

    pub(super) fn merge(&mut self, args: &MergeArgs) -> Result<()> {
        let games = self.chosen(&args.games, &args.output)?;
        let request = MergeRequest {
            games: self.checked(&games, Request::listing)?,
            start: None,
            plies: args.plies,
            least_games: args.least_games,
        };
        let is_book = args.output.file().is_some_and(Polyglot::is_named);
        let rules = args.output.rules(&args.games.files, GameFormat::Pgn);
        let scan = Scan {
            collection: &self.collection(&args.games.files)?,
            workers: &self.session.workers(),
        };
        let mut reporter = Reporter::new(&mut self.printer, "merging", OnFault::FailAtEnd);
        write_out(&args.output, rules, &mut reporter, |reporter, put| {
            let merged = request.run(scan, reporter)?;
            if is_book {
                put(reporter, merged.polyglot().bytes())?;
            } else {
                let writer = GameWriter { format: GameFormat::Pgn, letters: Letters::English };
                let text = writer.write(&merged.game)?;
                put(reporter, text.as_bytes())?;
                if text.len() > limits::GAME_BYTES {
                    reporter.warn(too_long_to_read())?;
                }
            }
            reporter.remark(merge_summary(&merged))?;
            Ok(merged.counts)
        })?;
        reporter.finish()
    }

    /// Every game is read, since none may be dropped for a fault that nobody hears of.
    fn chosen(&mut self, games: &Chosen, output: &OutputArgs) -> Result<Request> {
        if output.path.is_some() {
            signals::tidy_up_on_termination(false);
        }
        Ok(Request { is_thorough: true, ..self.request_where(&games.conditions, &games.scripts)? })
    }
}

impl OutputArgs {
    /// `None` is standard output.
    fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|&path| path != "-")
    }

    fn rules<'r>(&self, inputs: &'r [PathBuf], format: GameFormat) -> OutputRules<'r> {
        OutputRules { inputs, may_overwrite: self.overwrite, extension: format.extension() }
    }
}

fn write_out(
    output: &OutputArgs,
    rules: OutputRules,
    reporter: &mut Reporter,
    write: impl FnOnce(&mut Reporter, Put) -> Result<Counts>,
) -> Result<Counts> {
    match output.file() {
        Some(path) => rules.file(path)?.write(|put| write(reporter, &mut |_, text| put(text))),
        None => write(reporter, &mut |reporter, text| reporter.write(text)),
    }
}

fn tag_setting(Setting { tag, expression: text }: &Setting) -> Result<TagSetting> {
    let is_plain_text = !text.contains(['"', '@', '(']);
    let advise = |error: Error| {
        if is_plain_text { error.with_better_help(TagSetting::quoting(tag, text)) } else { error }
    };
    Ok(TagSetting { name: tag.clone(), value: expression("--set", text).map_err(advise)? })
}

fn too_long_to_read() -> Error {
    Error::size_limit("this tree is too long for tura to read as one game", limits::GAME_BYTES)
        .with_help("--min and --plies make it smaller, and a book in a .bin file may be larger")
}

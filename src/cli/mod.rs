//! The command line, and the one place where errors become exit statuses.

mod annotate;
mod args;
mod expressions;
mod formats;
mod live;
mod parsing;
mod rewriting;
mod searches;
mod signals;
mod solve;
mod subcommands;
mod tools;

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::Path;

use clap::ColorChoice;

use crate::chess::Notation;
use crate::error::{ErrorKind, Result};
use crate::io::{Format, is_zip};
use crate::query::Value;
use crate::render::Printer;
use crate::repl;
use crate::session::{Flow, Script, Session};
use crate::source::Source;
use args::{Cli, Common, Named, ScriptArgument};
use signals::{CtrlC, INTERRUPTED, Prompt};

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;

pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let (mut cli, matches) = parsing::parse(arguments).unwrap_or_else(|error| error.exit());
    let mut app = App::new(&cli);
    let outcome = match &mut cli.command {
        Some(command) => parsing::expand_wildcards(command)
            .and_then(|()| app.open_resources(&cli.common))
            .and_then(|()| app.subcommand(command)),
        None => app.scripts(&cli.programs(&matches), &cli),
    };
    let Err(error) = outcome else { return app.status };
    if error.kind() == ErrorKind::OutputClosed {
        return SUCCESS;
    }
    app.printer.error(&error);
    if error.kind() == ErrorKind::Interrupted { INTERRUPTED } else { FAILURE }
}

struct App {
    session: Session,
    printer: Printer,
    ctrl_c: CtrlC,
    /// That of work which ends without an error.
    status: u8,
}

impl App {
    fn new(cli: &Cli) -> Self {
        let mut session = Session::new();
        session.state.settings.threads = cli.common.threads;
        if let Some(encoding) = cli.common.encoding {
            session.state.use_encoding(encoding);
        }
        if cli.common.variations {
            session.state.search_variations();
        }
        if !cli.common.notation.is_empty() {
            let choose =
                |notation: Notation, code: &String| notation.with(code).unwrap_or(notation);
            session.state.use_notation(cli.common.notation.iter().fold(Notation::SAN, choose));
        }
        let color = match cli.common.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        let mut printer = Printer::new(color, cli.common.ascii).with_json(cli.json);
        printer.console = repl::console(printer.theme());
        Self { ctrl_c: CtrlC::install(session.interrupt()), session, printer, status: SUCCESS }
    }

    /// Each flag does what `let`, or the command of its name, does.
    fn open_resources(&mut self, common: &Common) -> Result<()> {
        for Named { name, text } in common.named_texts.iter().chain(&common.named_paths) {
            self.session.define(name, Value::Text(text.clone()))?;
        }
        let engine = common.engine.iter().map(|program| program.as_os_str());
        let engine = engine.chain(common.engine_arguments.iter().map(OsString::as_os_str));
        let commands: [(&str, Vec<&OsStr>); 3] = [
            ("book", common.book.iter().map(|file| file.as_os_str()).collect()),
            ("tablebase", common.tablebases.iter().map(|folder| folder.as_os_str()).collect()),
            ("engine", engine.collect()),
        ];
        for (command, arguments) in commands.iter().filter(|(_, given)| !given.is_empty()) {
            self.session.run_command(
                &format!("--{command}"),
                command,
                arguments,
                &mut self.printer,
            )?;
        }
        Ok(())
    }

    fn scripts(&mut self, programs: &[ScriptArgument], cli: &Cli) -> Result<()> {
        let games = lone_game_file(programs, cli);
        let programs = if games.is_some() { &[] } else { programs };
        let wants_prompt = cli.interactive || programs.is_empty();
        let has_prompt = wants_prompt && io::stdin().is_terminal();
        let is_live = cli.interactive && cli.json && !has_prompt;
        let piped = (wants_prompt && !has_prompt && !is_live)
            .then_some(ScriptArgument::File(Path::new("-")));
        signals::tidy_up_on_termination(if has_prompt { Prompt::Present } else { Prompt::Absent });
        if has_prompt {
            self.ctrl_c.spare_the_process();
        }
        if has_prompt && !cli.no_init {
            repl::run_init_file(&mut self.session, &mut self.printer);
        }
        let outcome = self
            .open_resources(&cli.common)
            .and_then(|()| self.run_all(programs.iter().chain(&piped)));
        match outcome {
            Ok(Flow::Continue) if has_prompt => {}
            Ok(Flow::Continue) if is_live => return self.serve(),
            Err(error) if has_prompt => self.printer.error(&error),
            other => return other.map(drop),
        }
        self.printer.outlive_reader_if(|| false);
        repl::run(std::mem::take(&mut self.session), &mut self.printer, games)
    }

    fn run_all<'p>(
        &mut self,
        programs: impl Iterator<Item = &'p ScriptArgument<'p>>,
    ) -> Result<Flow> {
        let mut programs = programs.peekable();
        while let Some(program) = programs.next() {
            let script = match program {
                ScriptArgument::File(path) => Script::read(path, &self.session.interrupt())?,
                ScriptArgument::Inline(text) => Script::inline(Source::new("-e", *text)),
            };
            // A reader that has had enough, such as `head`, must not cost a later save.
            let (is_last, running) = (programs.peek().is_none(), script.clone());
            let may_call = self.session.state.names.has_procedures();
            self.printer.outlive_reader_if(move || !is_last || may_call || running.may_save());
            if self.session.execute(&script, &mut self.printer)? == Flow::Quit {
                return Ok(Flow::Quit);
            }
        }
        Ok(Flow::Continue)
    }
}

/// On a terminal, `tura games.pgn` opens the prompt. Anywhere else the file is a script.
fn lone_game_file<'p>(programs: &[ScriptArgument<'p>], cli: &Cli) -> Option<&'p Path> {
    let [ScriptArgument::File(path)] = *programs else { return None };
    let holds_games = Format::of(path).is_some_and(Format::gives_games) || is_zip(path);
    let is_alone = !cli.interactive && !cli.json;
    (holds_games && is_alone && path.is_file() && repl::is_attended()).then_some(path)
}

//! The prompt.

mod console;
mod helper;

pub use console::{console, is_attended, leave_full_screen};

use std::cell::RefCell;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use etcetera::{BaseStrategy, choose_base_strategy};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{ColorMode, CompletionType, Config, Editor};

use crate::error::{Error, ErrorKind, Result};
use crate::render::{Audience, Printer, Theme};
use crate::session::assist::Assistant;
use crate::session::{Flow, Script, Session, State};
use crate::source::Source;
use helper::Helper;

const HISTORY_ENTRIES: usize = 10_000;

const GREETING: &str = concat!(
    "tura ",
    env!("CARGO_PKG_VERSION"),
    ": a chess shell. Tab completes, help gives a tour, Ctrl-D leaves.\n",
    "Try  e4 e5 Nf3  and then  attackers(e5)  or  which move: check",
);

/// Runs the user's `init.tura`, if there is one. A fault in it is no reason to refuse the prompt.
pub fn run_init_file(session: &mut Session, printer: &mut Printer) {
    let Some(path) = init_file().filter(|path| path.exists()) else { return };
    if let Err(error) = Script::read(&path, &session.interrupt())
        .and_then(|script| session.execute(&script, printer))
    {
        printer.error(&error);
    }
}

/// `games` is a file to open first.
pub fn run(mut session: Session, printer: &mut Printer, games: Option<&Path>) -> Result<()> {
    printer.audience = Audience::Person;
    printer.note(GREETING)?;
    printer.assume_drawn(State::default().diagram());
    if let Some(Err(error)) = games.map(|path| session.open_at_first_game(path, printer)) {
        printer.error(&error);
    }
    let helper =
        Helper { assistant: RefCell::new(Assistant::new(&mut session)), theme: printer.theme() };
    let mut editor = editor(helper).map_err(unusable)?;
    // History is a convenience: a folder that cannot be read or written only goes without.
    let history = history_file();
    let _ = history.as_ref().map(|path| editor.load_history(path));
    loop {
        // A statement that an error has suggested is then one key away.
        let _ = printer.retry.take().map(|statement| editor.add_history_entry(statement));
        let session = session_of(&mut editor);
        printer.draw_if_changed(session.state.diagram(), &session.state.caption())?;
        let prompt = prompt(session, printer.theme());
        let input = match editor.readline(&prompt) {
            Ok(input) => input,
            Err(ReadlineError::Eof) => return leave(session_of(&mut editor), printer),
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Io(cause)) if cause.kind() == std::io::ErrorKind::InvalidData => {
                printer.error(&Error::syntax("what was typed is not UTF-8"));
                continue;
            }
            Err(cause) => return Err(unusable(cause)),
        };
        if editor.add_history_entry(input.trim_end()).unwrap_or(false) {
            let _ = history.as_ref().map(|path| editor.append_history(path));
        }
        let session = session_of(&mut editor);
        session.interrupt().clear();
        match session.execute(&Script::inline(Source::new("input", input)), printer) {
            Ok(Flow::Quit) => return leave(session, printer),
            Ok(_) => {}
            Err(error) => printer.error(&error),
        }
    }
}

fn leave(session: &Session, printer: &Printer) -> Result<()> {
    printer.note(
        &session
            .state
            .unsaved()
            .map(|name| format!("Your edits to {name} were not saved."))
            .unwrap_or_default(),
    )
}

fn editor(helper: Helper<'_>) -> rustyline::Result<Editor<Helper<'_>, FileHistory>> {
    let config = Config::builder()
        .max_history_size(HISTORY_ENTRIES)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .completion_prompt_limit(200)
        .color_mode(if helper.theme.color { ColorMode::Forced } else { ColorMode::Disabled })
        .build();
    let mut editor = Editor::with_config(config)?;
    editor.set_helper(Some(helper));
    Ok(editor)
}

fn session_of<'e>(editor: &'e mut Editor<Helper<'_>, FileHistory>) -> &'e mut Session {
    editor.helper_mut().expect("the editor has a helper").assistant.get_mut().session()
}

fn unusable(cause: impl Display) -> Error {
    Error::new(ErrorKind::Io, format!("cannot use the terminal: {cause}"))
}

/// Plain, and in colour.
fn prompt(session: &Session, theme: Theme) -> (String, String) {
    let plain = session.state.prompt();
    let styled = theme.paint(anstyle::Style::new().bold(), &plain);
    (plain, styled)
}

/// Makes the folder too, since rustyline does not.
fn history_file() -> Option<PathBuf> {
    let base = choose_base_strategy().ok()?;
    let folder = base.state_dir().unwrap_or_else(|| base.data_dir()).join("tura");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}

fn init_file() -> Option<PathBuf> {
    Some(choose_base_strategy().ok()?.config_dir().join("tura").join("init.tura"))
}

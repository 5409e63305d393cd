//! The terminal, for `view` and `drill`.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::Print;
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor};

use super::unusable;
use crate::chess::{Notation, Position};
use crate::error::Result;
use crate::render::{Console, FullScreen, Key, Screen, Theme};
use crate::session::assist::spellings;
use crate::session::turn_prompt;

/// How soon a new size, or a signal, is noticed.
const GLANCE: Duration = Duration::from_millis(50);

static IS_FULL_SCREEN: AtomicBool = AtomicBool::new(false);

/// Whether a person is at both the keyboard and the screen.
pub fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

pub fn console(theme: Theme) -> Option<Arc<dyn Console>> {
    is_attended().then(|| Arc::new(Terminal { theme }) as _)
}

/// Any thread may call it, as one that ends the process must.
pub fn leave_full_screen() {
    if IS_FULL_SCREEN.swap(false, Ordering::SeqCst) {
        // If the terminal has gone, there is nothing to restore.
        let _ = execute!(io::stdout(), EnableLineWrap, Show, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

struct Terminal {
    theme: Theme,
}

impl Console for Terminal {
    fn full_screen(&self) -> Result<Box<dyn FullScreen>> {
        let screen = AlternateScreen { theme: self.theme };
        IS_FULL_SCREEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode().map_err(unusable)?;
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap).map_err(unusable)?;
        Ok(Box::new(screen))
    }

    fn ask_move(&self, position: &Position, notation: Notation) -> Result<Option<String>> {
        let config = Config::builder().completion_type(CompletionType::List).build();
        let mut editor = Editor::<_, DefaultHistory>::with_config(config).map_err(unusable)?;
        editor.set_helper(Some(MoveCompleter { position: *position, notation }));
        match editor.readline(&format!("drill {}", turn_prompt(position))) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(cause) => Err(unusable(cause)),
        }
    }
}

struct AlternateScreen {
    theme: Theme,
}

impl FullScreen for AlternateScreen {
    fn screen(&self) -> Screen {
        Screen::of_terminal(self.theme)
    }

    /// Each line is written over the old one, and all at once, so that nothing flickers.
    fn draw(&mut self, lines: &[String]) -> Result<()> {
        let mut frame = Vec::new();
        for (row, line) in (0..).zip(lines) {
            queue!(frame, MoveTo(0, row), Clear(ClearType::UntilNewLine), Print(line))
                .map_err(unusable)?;
        }
        let mut out = io::stdout().lock();
        out.write_all(&frame).and_then(|()| out.flush()).map_err(unusable)
    }

    fn key(&mut self) -> Result<Option<Key>> {
        if !event::poll(GLANCE).map_err(unusable)? {
            return Ok(None);
        }
        Ok(event::read().map_err(unusable)?.as_key_press_event().and_then(key_of))
    }
}

impl Drop for AlternateScreen {
    fn drop(&mut self) {
        // Keys that the library has read ahead would come up in the next `view`.
        while event::poll(Duration::from_millis(1)).unwrap_or(false) && event::read().is_ok() {}
        leave_full_screen();
    }
}

fn key_of(KeyEvent { code, modifiers, .. }: KeyEvent) -> Option<Key> {
    let has_control = modifiers.contains(KeyModifiers::CONTROL);
    Some(match code {
        KeyCode::Left => Key::Left,
        KeyCode::Right => Key::Right,
        KeyCode::Up => Key::Up,
        KeyCode::Down => Key::Down,
        KeyCode::Home => Key::Home,
        KeyCode::End => Key::End,
        KeyCode::PageUp => Key::PageUp,
        KeyCode::PageDown => Key::PageDown,
        KeyCode::Esc => Key::Escape,
        KeyCode::Char('c' | 'd') if has_control => Key::Escape,
        KeyCode::Char(letter) if !has_control => Key::Letter(letter.to_ascii_lowercase()),
        _ => return None,
    })
}

struct MoveCompleter {
    position: Position,
    notation: Notation,
}

impl Completer for MoveCompleter {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok((0, spellings(&self.position, self.notation, &line[..cursor])))
    }
}

impl Hinter for MoveCompleter {
    type Hint = String;
}

impl Highlighter for MoveCompleter {}
impl Validator for MoveCompleter {}
impl rustyline::Helper for MoveCompleter {}

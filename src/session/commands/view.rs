//! `view`: stepping through the game one key at a time.

use std::sync::Arc;

use super::Effect::{Edits, Outside};
use super::searching::{latest_matches, put_match_on_board};
use super::{Command, Takes};
use crate::chess::NodeId;
use crate::error::{Error, Result};
use crate::render::{Console, Key, Medium, Output, ViewerFrame};
use crate::session::State;
use crate::session::run::Executor;
use crate::session::state::Dialogue;
use crate::syntax::Rule;
use crate::syntax::ast::Phrase;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::view_command, view, &[Edits, Outside])
        .also("replay browse step")
        .help("view [hidden]", "Steps through the game with the arrow keys, with its comments and branches beside the board. n and p go through the matches, f flips, h hides or shows the moves to come, and q returns.")
        .takes(Takes::Only(&["hidden"]))
        .unrecorded(),
];

/// What the viewer keeps beside the session's board. It starts afresh at each position.
#[derive(Default)]
pub struct Viewer {
    pub branch: usize,
    comment_page: usize,
    pub message: Option<String>,
}

/// A window has none, and takes over the [`Dialogue`] instead.
pub fn console(executor: &Executor, command: &str) -> Result<Option<Arc<dyn Console>>> {
    if matches!(executor.out.medium(), Medium::Window) {
        return Ok(None);
    }
    executor.out.console().map(Some).ok_or_else(|| {
        Error::value(format!("`{command}` needs a terminal"))
            .with_help("use it at the prompt; `save \"game.html\"` makes a page for a browser")
    })
}

fn view(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let console = console(executor, "view")?;
    let mut is_hidden = phrase.has(Rule::hidden);
    if is_hidden {
        executor.state.editor.go_to(executor.state.editor.reading_place());
    }
    let Some(console) = console else {
        executor.state.dialogue = Some(Dialogue::View { is_hidden });
        executor.state.record_place();
        return Ok(());
    };
    let mut terminal = console.full_screen()?;
    let mut viewer = Viewer::default();
    let mut drawn_on = None;
    while !executor.interrupt.is_raised() {
        let screen = terminal.screen();
        if drawn_on.replace(screen) != Some(screen) {
            let frame = executor.state.frame(viewer.branch, is_hidden, viewer.message.as_deref());
            terminal.draw(&frame.lines(screen, &mut viewer.comment_page))?;
        }
        match terminal.key()? {
            Some(Key::Escape | Key::Letter('q')) => break,
            Some(key) => {
                (viewer, drawn_on) = (after_key(executor, key, &mut is_hidden, viewer), None)
            }
            None => {}
        }
    }
    executor.state.record_place();
    Ok(())
}

pub fn after_key(
    executor: &mut Executor,
    key: Key,
    is_hidden: &mut bool,
    viewer: Viewer,
) -> Viewer {
    let viewer = Viewer { message: None, ..viewer };
    let editor = &executor.state.editor;
    let (game, cursor) = (editor.game(), editor.cursor());
    let branches = game.children(cursor);
    let siblings = game.children(game.parent(cursor));
    let place = siblings.iter().position(|&node| node == cursor).unwrap_or_default();
    let (node, branch) = match key {
        Key::Right | Key::Letter(' ') => (branches.get(viewer.branch).copied(), 0),
        Key::Left if cursor != NodeId::ROOT => (Some(game.parent(cursor)), place),
        Key::Home => (Some(NodeId::ROOT), 0),
        Key::End => {
            let next = branches.get(viewer.branch);
            (next.and_then(|&next| game.line_from(next).last()), 0)
        }
        Key::Up | Key::Down if branches.len() > 1 && !*is_hidden => {
            return Viewer { branch: cycled(viewer.branch, key, branches.len()), ..viewer };
        }
        // With no choice ahead, the choice is among the alternatives to this move.
        Key::Up | Key::Down if cursor != NodeId::ROOT => {
            (Some(siblings[cycled(place, key, siblings.len())]), 0)
        }
        Key::PageDown => return Viewer { comment_page: viewer.comment_page + 1, ..viewer },
        Key::PageUp => {
            return Viewer { comment_page: viewer.comment_page.saturating_sub(1), ..viewer };
        }
        Key::Letter('f') => {
            executor.state.settings.orientation = !executor.state.settings.orientation;
            executor.state.transcript.record_text("flip".into());
            return viewer;
        }
        Key::Letter('h') => {
            *is_hidden ^= true;
            return Viewer::default();
        }
        Key::Letter('n') => return after_change_of_match(executor, 1),
        Key::Letter('p') => return after_change_of_match(executor, -1),
        _ => (None, 0),
    };
    let Some(node) = node else { return viewer };
    executor.state.editor.go_to(node);
    Viewer { branch, ..Viewer::default() }
}

/// What would be printed becomes the message, since it would spoil the screen.
fn after_change_of_match(executor: &mut Executor, step: isize) -> Viewer {
    let has_own_work = executor.state.has_own_work();
    let mut outputs = Vec::new();
    let outcome = step_match(
        &mut Executor::new(executor.state, executor.interrupt, executor.script, &mut outputs),
        step,
    );
    let warning = outputs.into_iter().find_map(|output| match output {
        Output::Warning(warning) => Some(warning),
        _ => None,
    });
    let message = match (outcome, warning) {
        (Ok(()), _) if has_own_work => {
            Some("Your game is put aside; `undo` brings it back.".into())
        }
        (Err(fault), _) | (_, Some(fault)) => Some(fault.message().into()),
        (Ok(()), None) => None,
    };
    Viewer { message, ..Viewer::default() }
}

fn step_match(executor: &mut Executor, step: isize) -> Result<()> {
    let count = latest_matches(executor)?.matches.len();
    match executor
        .open_games()?
        .shown_match
        .map_or(1, |shown| shown.number.saturating_add_signed(step))
    {
        0 => Err(Error::value("this is the first match")),
        number if number > count => Err(Error::value("this is the last match")),
        number => put_match_on_board(executor, number),
    }
}

fn cycled(index: usize, key: Key, count: usize) -> usize {
    if key == Key::Down { (index + 1) % count } else { (index + count - 1) % count }
}

impl State {
    pub(in crate::session) fn frame<'s>(
        &'s self,
        branch: usize,
        is_hidden: bool,
        message: Option<&'s str>,
    ) -> ViewerFrame<'s> {
        let editor = &self.editor;
        let latest = self.open_games.as_ref().and_then(|open| open.latest.as_ref());
        let number = self
            .shown_match()
            .zip(latest)
            .map(|(shown, latest)| format!("[{}/{}] ", shown.number, latest.matches.len()));
        let mut diagram = self.diagram();
        // Arrows might give the move away.
        diagram.drawings.retain(|_| !is_hidden);
        ViewerFrame {
            game: editor.game(),
            path: editor.path(),
            timeline: editor.timeline(),
            ply: editor.ply(),
            diagram,
            notation: self.settings.notation,
            branch,
            is_hidden,
            lookups: self.lookups(),
            headline: number.unwrap_or_default() + &editor.game().tags().headline(),
            message,
        }
    }
}

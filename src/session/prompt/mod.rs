//! The prompt for a window: a front end that has a board and tables of its own, and cannot wait for a key. It gives data,
//! all of which can be serialised, and leaves the drawing to its caller.
//!
//! ```
//! use tura::prompt::{Prompt, Shown};
//!
//! let mut prompt = Prompt::new(tura::Session::new());
//! let mut shown = Vec::new();
//! prompt.enter("e4; attacks(e4)", |output| shown.push(output));
//! assert!(matches!(&shown[..], [Shown::Value { squares, .. }] if squares == &["d5", "f5"]));
//! assert_eq!(prompt.scene().prompt, "1... black> ");
//! ```

mod kept_game;
mod scene;
mod shown;
mod snapshot;
#[cfg(test)]
mod tests;
mod typing;

pub use super::assist::Highlight;
pub use crate::render::{Grid, GridColumn, Key, Picture};
pub use scene::Scene;
pub use shown::{Fault, Shown};
pub use snapshot::Snapshot;
pub(super) use snapshot::keeping_steps;
pub use typing::{Completions, Reading};

use std::fmt;
use std::sync::Arc;

use super::commands::{Drill, Viewer, after_key};
use super::run::Executor;
use super::state::Dialogue;
use super::{Flow, Script, Session};
use crate::Progress;
use crate::error::{ErrorKind, Result};
use crate::host::with_deep_stack;
use crate::source::Source;
use kept_game::KeptGame;
use scene::Listed;
use shown::Window;

/// A session, with what a person is doing in it.
pub struct Prompt {
    session: Session,
    progress: Progress,
    drill: Option<Box<Drill>>,
    viewer: Viewer,
    /// Whether the moves to come are.
    is_hidden: bool,
    listed: Option<Listed>,
    /// Games that were replaced unsaved, by the editor's numbers for them.
    put_aside: Vec<(usize, KeptGame)>,
}

impl Prompt {
    /// The session's [`Interrupt`](crate::Interrupt) stops its work.
    pub fn new(session: Session) -> Self {
        let (progress, viewer) = Default::default();
        Self {
            session,
            progress,
            drill: None,
            viewer,
            is_hidden: false,
            listed: None,
            put_aside: Vec::new(),
        }
    }

    /// Has this handle follow long work.
    #[must_use]
    pub fn with_progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Runs what was typed, or during a drill takes it as the answer. A statement that fails changes nothing. Nor does
    /// any of a line that is interrupted; then it gives false, and the caller should put the files back too.
    pub fn enter(&mut self, line: &str, show: impl FnMut(Shown) + Send) -> bool {
        let drill = self.drill.take();
        self.work(Source::new("input", line), show, |executor| match drill {
            Some(drill) => {
                executor.state.dialogue =
                    drill.hear(line, executor)?.map(|it| Dialogue::Drill(it.into()));
                Ok(())
            }
            None => program(executor),
        })
    }

    /// As [`enter`](Self::enter), for a longer program. It ends any drill.
    pub fn run_script(&mut self, text: &str, mut show: impl FnMut(Shown) + Send) -> bool {
        if self.drill.is_some() {
            self.enter("quit", &mut show);
        }
        self.work(Source::new(SCRIPT_NAME, text), show, program)
    }

    /// Does what the key does in `view`.
    pub fn press(&mut self, key: Key) {
        if self.drill.is_some() {
            return;
        }
        let (script, out) = (&Script::inline(Source::new("input", "")), &mut Vec::new());
        let (viewer, before) =
            (std::mem::take(&mut self.viewer), KeptGame::at_risk(&self.session.state));
        self.viewer = with_deep_stack(|| {
            after_key(&mut self.session.executor(script, out), key, &mut self.is_hidden, viewer)
        });
        self.session.state.record_place();
        self.session.state.commit();
        self.note_put_aside(before);
    }

    fn work(
        &mut self,
        source: Arc<Source>,
        show: impl FnMut(Shown) + Send,
        work: impl FnOnce(&mut Executor) -> Result<()> + Send,
    ) -> bool {
        let (script, mut window) =
            (&Script::inline(source), Window { show, progress: &self.progress });
        let interrupt = &self.session.timed_interrupt();
        let state = &mut self.session.state;
        let (game, home) = (state.editor.game_number(), state.editor.homes.present().cloned());
        let (before, checkpoint) = (KeptGame::at_risk(state), state.checkpoint());
        let outcome = with_deep_stack(|| {
            let mut executor = Executor::new(state, interrupt, script, &mut window);
            executor.is_provisional = true;
            work(&mut executor)
        });
        let is_stopped =
            outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted);
        if is_stopped {
            state.roll_back(checkpoint);
            state.editor.homes.restore(home);
            state.dialogue = None;
        } else if let Err(error) = outcome {
            (window.show)(Shown::Error(Fault::error(&error)));
        }
        state.commit();
        self.is_hidden &= game == state.editor.game_number();
        self.viewer = Viewer::default();
        match state.dialogue.take() {
            Some(Dialogue::Drill(drill)) => self.drill = Some(drill),
            Some(Dialogue::View { is_hidden }) => {
                self.is_hidden = is_hidden;
                (window.show)(Shown::View);
            }
            None => {}
        }
        self.session.interrupt.clear();
        self.note_put_aside(before);
        !is_stopped
    }
}

/// What errors call a text of [`Prompt::run_script`].
const SCRIPT_NAME: &str = "script";

fn program(executor: &mut Executor) -> Result<()> {
    match executor.program()? {
        Flow::Quit => executor.note("The program ends here, and the session stays.".into()),
        _ => Ok(()),
    }
}

impl fmt::Debug for Prompt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prompt").field("session", &self.session).finish_non_exhaustive()
    }
}

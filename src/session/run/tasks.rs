//! The three contest tasks. Each sets the board from its input, then asks in the language.

use super::Executor;
use super::statements::{begin, play, set_up};
use crate::chess::{Color, Piece, Position, Role};
use crate::error::{Error, Result};
use crate::render::Sink;
use crate::session::{Script, Session};
use crate::source::{Source, Span};
use crate::syntax::ast::{MoveItem, Movetext};
use crate::syntax::{Task, TaskInput, refusal};

/// Whether `replay` holds the records to the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checking {
    Rules,
    Unchecked,
}

impl Session {
    pub(crate) fn task(
        &mut self,
        task: Task,
        checking: Checking,
        input: &Script,
        out: &mut dyn Sink,
    ) -> Result<()> {
        let set_up = task
            .parse(input.source.text())
            .and_then(|parsed| self.executor(input, out).take(&parsed, checking));
        set_up.map_err(|error| error.within(&input.source))?;
        let question = match task {
            Task::Replay => "board",
            Task::Knights => r#"map attacks(N), "K""#,
            Task::Verdict => "verdict",
        };
        self.executor(&Script::inline(Source::new("task", question)), out).program().map(drop)
    }
}

impl Executor<'_> {
    fn take(&mut self, input: &TaskInput, checking: Checking) -> Result<()> {
        let position = match (input, checking) {
            (TaskInput::Board(literal), _) => return set_up(self, literal, Span::default()),
            (TaskInput::Records(records), Checking::Rules) => return play(self, records),
            (TaskInput::Records(records), Checking::Unchecked) => self.after_unchecked(records)?,
            (TaskInput::Knights(squares), _) => {
                let knight = Piece::new(Color::White, Role::Knight);
                Position::EMPTY.with_pieces(knight, *squares).map_err(Error::value)?
            }
        };
        begin(self, position);
        Ok(())
    }

    fn after_unchecked(&self, records: &Movetext) -> Result<Position> {
        let (source, notation) = (&self.script.source, self.state.settings.notation);
        records.iter().try_fold(*self.state.position(), |position, record| {
            let MoveItem::Move(mv) = &record.node else { return Ok(position) };
            let written = mv.read(notation.letters, source.text(), record.span)?;
            let refuse =
                |error| refusal(&error, &written, &position, notation, source.slice(record.span));
            position.after_unchecked(&written).map_err(|error| refuse(error).at(record.span))
        })
    }
}

//! What a line would do, found out without doing it. The prompt asks on every keystroke.

use std::time::Duration;

use crate::chess::{Notation, Position};
use crate::error::{Error, Result};
use crate::host::with_deep_stack;
use crate::interrupt::Interrupt;
use crate::pgn::{Depth, ResolvedMoves, Start};
use crate::query::Value;
use crate::session::commands::{Command, Effect};
use crate::session::run::{Executor, Purpose};
use crate::session::{Script, Session};
use crate::source::{Source, Spanned};
use crate::syntax::ast::{Movetext, Statement};

const BUDGET: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Preview {
    /// The board once all that could be followed has been, and so where a next move would go.
    /// `None` after something that a preview must not do, such as reading a file.
    pub position: Option<Position>,
    /// In force after the statements so far.
    pub notation: Notation,
    /// Where the last statement begins.
    pub last_start: usize,
    /// Whether the last statement is moves, which more moves could extend.
    pub is_in_moves: bool,
    /// The value of the last statement, if it is an expression and cheap.
    pub value: Option<Value>,
    pub fault: Option<Error>,
    /// The names of the blocks that are open at the end, if any is.
    pub block_names: Option<Vec<String>>,
}

impl Session {
    pub(crate) fn preview(&mut self, text: &str) -> Preview {
        let checkpoint = self.state.checkpoint();
        let script = Script::inline(Source::new("preview", text));
        let preview = with_deep_stack(|| {
            Executor::new(
                &mut self.state,
                &Interrupt::default().nested(Some(BUDGET)),
                &script,
                &mut Vec::new(),
            )
            .preview()
        });
        self.state.roll_back(checkpoint);
        preview
    }
}

impl Executor<'_> {
    fn preview(&mut self) -> Preview {
        self.purpose = Purpose::Preview;
        let text = self.script.source.text();
        let position = Some(*self.state.position());
        let mut preview = Preview {
            position,
            notation: self.state.settings.notation,
            last_start: 0,
            is_in_moves: false,
            value: None,
            fault: None,
            block_names: None,
        };
        let mut statements = self.statements();
        while let Some(parsed) = statements.next(|word| self.state.names.contains(word)) {
            preview = Preview {
                last_start: statements.start(),
                is_in_moves: false,
                value: None,
                ..preview
            };
            let Ok(statement) = parsed else { break };
            if preview.position.is_some() && preview.fault.is_none() {
                preview.fault = self.dry_run(&statement, &mut preview).err();
            }
        }
        preview.notation = self.state.settings.notation;
        let names = statements.local_names().map(String::from);
        preview.block_names = statements.is_in_block().then(|| names.collect());
        if statements.has_ended_last() {
            preview =
                Preview { last_start: text.len(), is_in_moves: false, value: None, ..preview };
        }
        preview
    }

    fn dry_run(&mut self, statement: &Spanned<Statement>, preview: &mut Preview) -> Result<()> {
        let text = self.script.source.text();
        let follow = |items: &Movetext, start: &Position, preview: &mut Preview| {
            let resolved = ResolvedMoves::of(
                None,
                items,
                start,
                text,
                self.state.settings.notation,
                Depth::Tree,
            );
            (preview.position, preview.is_in_moves) = (Some(resolved.tip), true);
            resolved.sound().map(drop)
        };
        match &statement.node {
            Statement::Expression(expr) if self.call_in(expr).is_some() => {
                preview.position = None;
                return Ok(());
            }
            Statement::Expression(expr) => {
                return self.value(expr).map(|value| preview.value = Some(value));
            }
            Statement::Moves(items) => follow(items, self.state.position(), preview)?,
            Statement::Game(game) => {
                follow(&game.movetext, &Start::of_tags(&game.tags, text)?.position, preview)?
            }
            Statement::Board(_)
            | Statement::Record(_)
            | Statement::MoreMoves(_)
            | Statement::Broken(_) => {}
            Statement::Command(phrase) => {
                let command = Command::of(phrase);
                if command.has(Effect::Outside) || command.has(Effect::Answers) {
                    if command.has(Effect::Edits) {
                        preview.position = None;
                    }
                    return Ok(());
                }
            }
        }
        self.statement(statement)?;
        preview.position = Some(*self.state.position());
        Ok(())
    }
}

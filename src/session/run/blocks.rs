//! Running the statements of blocks, the turns of loops, and calls of procedures.

use std::sync::Arc;

use super::{Executor, Flow};
use crate::error::{Error, Result};
use crate::limits;
use crate::query::Procedure;
use crate::render::Meter;
use crate::session::Script;
use crate::source::Span;
use crate::syntax::ast::{Block, Expr, ExprKind};
use crate::words::counted;

/// A statement that calls a procedure.
pub struct Call<'c> {
    pub name: &'c str,
    pub procedure: Arc<Procedure>,
    pub arguments: &'c [Expr],
    span: Span,
}

/// How far a loop has come.
pub struct Turns {
    done: u64,
    total: Option<u64>,
    /// Only the outermost loop has one.
    meter: Option<Box<dyn Meter>>,
}

impl Executor<'_> {
    /// The names that it makes end with it.
    pub fn block(&mut self, block: &Block) -> Result<()> {
        let (names, recorded) = (self.state.names.len(), self.state.transcript.len());
        for statement in block {
            self.statement(statement)?;
            // A saved session has the block as it is written.
            self.state.transcript.truncate(recorded);
            if self.flow != Flow::Continue {
                break;
            }
        }
        self.state.names.truncate(names);
        self.state.is_in_moves = false;
        Ok(())
    }

    /// What the work does to the board is one step of `undo`.
    pub fn as_one_change(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.depth.blocks >= limits::BLOCK_DEPTH {
            return Err(Error::too_deep_in_blocks());
        }
        let start = self.state.editor.open_block();
        self.depth.blocks += 1;
        let outcome = work(self);
        self.depth.blocks -= 1;
        match outcome {
            Ok(()) => self.state.editor.keep_block(start),
            Err(_) => self.state.editor.discard_block(start),
        }
        outcome
    }

    /// What the work does to the board is taken back.
    pub fn sparing_the_board<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.state.editor.open_block();
        let outcome = work(self);
        self.state.editor.discard_block(start);
        outcome
    }

    /// The work calls [`Self::turn`] for each turn, of which there are `total` if that is known.
    pub fn looping(
        &mut self,
        total: Option<u64>,
        work: impl FnOnce(&mut Self, &mut Turns) -> Result<()>,
    ) -> Result<()> {
        let outer = self.files_before_loop;
        let meter = outer.is_none().then(|| self.out.meter("looping"));
        self.files_before_loop = outer.or(Some(self.state.own_files.len()));
        let outcome = work(self, &mut Turns { done: 0, total, meter });
        self.files_before_loop = outer;
        if self.flow == Flow::Break {
            self.flow = Flow::Continue;
        }
        outcome
    }

    /// Gives whether the loop goes on.
    pub fn turn(&mut self, body: &Block, turns: &mut Turns) -> Result<bool> {
        self.step(0)?;
        match (&turns.meter, turns.total) {
            (Some(meter), Some(total)) => meter.set_position(turns.done, total),
            (Some(meter), None) => meter.set_message(&|_| counted(turns.done as usize, "turn")),
            (None, _) => {}
        }
        turns.done += 1;
        self.block(body)?;
        Ok(self.flow == Flow::Continue)
    }

    pub fn call_in<'c>(&self, statement: &'c Expr) -> Option<Call<'c>> {
        let ExprKind::Call(name, arguments) = &statement.node else { return None };
        let procedure = Arc::clone(self.state.names.procedure(&name.node)?);
        Some(Call { name: &name.node, procedure, arguments, span: statement.span })
    }

    pub(super) fn check_count(&self, call: &Call) -> Result<()> {
        let wanted = call.procedure.def.parameters().count();
        self.state.names.expect_arguments(call.name, wanted, call.arguments)
    }

    pub(super) fn call(&mut self, call: &Call) -> Result<()> {
        self.check_count(call)?;
        let values = call.arguments.iter().map(|argument| self.value_with_type(argument));
        let values = values.collect::<Result<Vec<_>>>()?;
        let def = &call.procedure.def;
        self.state.names.enter_procedure(call.name);
        for (parameter, (type_of, value)) in def.parameters().zip(values) {
            self.state.names.add(&parameter.node, type_of, value);
        }
        let outcome = self.within(&Script::of_procedure(&call.procedure), None, |inner| {
            inner.letters = Some(call.procedure.letters);
            inner.as_one_change(|inner| inner.block(&def.blocks[0]))
        });
        self.state.names.leave_procedure();
        self.state.is_in_moves = false;
        outcome.map_err(|error| error.in_call(self.place(call.span)))
    }
}

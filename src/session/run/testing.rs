//! Trying statements so that they leave no trace: `assert fails`, and the tests of a script.

use super::{Executor, Flow, Purpose};
use crate::error::{Error, ErrorKind, Result};
use crate::host::with_deep_stack;
use crate::limits;
use crate::render::{Output, Sink};
use crate::session::{Script, Session};
use crate::source::{Source, Spanned};
use crate::syntax::Rule;
use crate::syntax::ast::Statement;
use crate::words::quoted;

#[derive(Clone, Copy, Default)]
pub struct TestCounts {
    pub passed: usize,
    pub failed: usize,
}

impl TestCounts {
    /// Counts and reports an error, unless it ends all the work.
    pub fn note_failure(&mut self, outcome: Result<()>, out: &mut dyn Sink) -> Result<()> {
        match outcome {
            Err(error) if !error.is_stop() => {
                self.failed += 1;
                out.emit(Output::Fault(error))
            }
            other => other,
        }
    }
}

/// Takes any output, and shows none.
pub(super) struct Silence;

impl Sink for Silence {
    fn emit(&mut self, _: Output) -> Result<()> {
        Ok(())
    }
}

impl Session {
    /// A fault outside the tests counts as a failure too. The session stays as it was.
    pub(crate) fn test(
        &mut self,
        script: &Script,
        counts: &mut TestCounts,
        out: &mut dyn Sink,
    ) -> Result<()> {
        if !script.may_have_tests() {
            return Ok(());
        }
        with_deep_stack(|| self.executor(script, out).leaving_no_trace(|it| it.tests(counts)))
    }
}

impl Executor<'_> {
    /// The error with which a text is refused, if it is.
    pub fn refusal_of(&mut self, text: String) -> Result<Option<Error>> {
        if self.depth.scripts == limits::RUN_DEPTH {
            return Err(Error::too_deep_in_scripts());
        }
        let script = &self.script.with_source(Source::new("text", text));
        // What the text defines must not be taken for the block's own.
        let queries = std::mem::take(&mut self.queries);
        let outcome = self.leaving_no_trace(|executor| {
            executor.in_trial(script, |inner| {
                inner.depth.scripts += 1;
                inner.program()
            })
        });
        self.queries = queries;
        match outcome {
            Err(error) if error.is_stop() => Err(error),
            outcome => Ok(outcome.err()),
        }
    }

    pub(super) fn leaving_no_trace<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let checkpoint = self.state.checkpoint();
        self.depth.blocks += 1;
        let outcome = self.sparing_the_board(work);
        self.depth.blocks -= 1;
        self.state.roll_back(checkpoint);
        self.queries.clear();
        self.flow = Flow::Continue;
        outcome
    }

    fn in_trial<T>(&mut self, script: &Script, work: impl FnOnce(&mut Executor) -> T) -> T {
        self.within(script, Some(&mut Silence), |inner| {
            inner.purpose = Purpose::Trial;
            work(inner)
        })
    }

    /// The statements around the tests are run for the names that they make.
    fn tests(&mut self, counts: &mut TestCounts) -> Result<()> {
        let (mut statements, mut waiting) = (self.statements().for_tools(), Vec::new());
        while let Some(statement) = self.read(&mut statements).transpose()? {
            if statement.node.phrase().is_none_or(|phrase| phrase.rule != Rule::test_command) {
                let outcome = self.in_trial(self.script, |inner| inner.outermost(&statement));
                counts.note_failure(outcome, self.out)?;
                self.flow = Flow::Continue;
            } else if self.check_ahead(&statement).is_err_and(|it| it.kind() == ErrorKind::Name) {
                waiting.push(statement);
            } else {
                self.test(&statement, counts)?;
            }
        }
        waiting.iter().try_for_each(|test| self.test(test, counts))
    }

    fn test(&mut self, statement: &Spanned<Statement>, counts: &mut TestCounts) -> Result<()> {
        let Some(test) = statement.node.phrase() else { return Ok(()) };
        let outcome = self.leaving_no_trace(|executor| {
            executor.state.editor.start_afresh();
            executor.check_ahead(statement)?;
            executor.block(&test.blocks[0])?;
            let unfinished =
                Error::value("it has quit before its end").placed(&executor.place(statement.span));
            if executor.flow == Flow::Quit { Err(unfinished) } else { Ok(()) }
        });
        counts.passed += usize::from(outcome.is_ok());
        let title = format!("test {}", quoted(&test.parts[0].text.node));
        counts.note_failure(outcome.map_err(|error| error.with_context(title)), self.out)
    }
}

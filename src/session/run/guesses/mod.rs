//! A whole statement that would work, for one that was a guess at the language. Each candidate is
//! checked, so what is offered has no fault that checking can find.

mod changes;
mod idioms;

use std::sync::Arc;
use std::time::Duration;

use super::inspection::Inspection;
use super::testing::Silence;
use super::{Executor, Purpose};
use crate::error::{Error, ErrorKind};
use crate::session::{Script, Session};
use crate::source::Source;
use crate::syntax::Statements;
use changes::Slip;

const LONGEST_STATEMENT: usize = 300;
const MOST_CHANGES: usize = 8;
const MOST_CHECKS: usize = 100;
/// For asking the open games whether a word is a player's name.
const PROBE_TIME: Duration = Duration::from_millis(300);

struct Candidate {
    text: String,
    /// Whether all that has changed is spelling.
    is_respelled: bool,
}

impl Session {
    /// What may be meant by a search's condition, as the command line gives it.
    pub(crate) fn condition_meant(&mut self, condition: &str) -> Option<String> {
        let script = &Script::inline(Source::new("find", ""));
        let meant = self.executor(script, &mut Silence).meant(&format!("find {condition}"))?;
        meant.text.strip_prefix("find ").map(String::from)
    }
}

impl Executor<'_> {
    /// For an error of the statement that has last been read.
    pub(super) fn with_retry(&mut self, error: Error, statements: &Statements) -> Error {
        let is_own = error.source_name() == Some(self.script.source.name());
        if self.purpose != Purpose::Real || statements.is_in_block() || error.is_stop() || !is_own {
            return error;
        }
        let rest = &self.script.source.text()[statements.start()..];
        let statement = Statements::new(rest).for_tools().next(|_| false).and_then(Result::ok);
        match statement.and_then(|it| self.meant(rest[it.span.range()].trim_end())) {
            Some(Candidate { text, is_respelled: true }) => error.with_retry(text),
            Some(Candidate { text, .. }) => error.without_guess().with_retry(text),
            None => error,
        }
    }

    fn meant(&mut self, text: &str) -> Option<Candidate> {
        if text.len() > LONGEST_STATEMENT || text.contains('\n') {
            return None;
        }
        self.slip_in(text).filter(|slip| slip.fault.kind() != ErrorKind::Limit)?;
        let (translated, mut checks) = (idioms::translated(text), 0);
        let first =
            (translated != text).then_some(Candidate { text: translated, is_respelled: false });
        let mut starts =
            first.into_iter().chain([Candidate { text: text.into(), is_respelled: true }]);
        starts.find_map(|start| self.mended(start, MOST_CHANGES, &mut checks))
    }

    fn mended(
        &mut self,
        candidate: Candidate,
        changes: usize,
        checks: &mut usize,
    ) -> Option<Candidate> {
        *checks += 1;
        if changes == 0 || *checks > MOST_CHECKS || candidate.text.trim().is_empty() {
            return None;
        }
        let Some(slip) = self.slip_in(&candidate.text) else { return Some(candidate) };
        slip.candidates(self).into_iter().find_map(|mut next| {
            next.is_respelled &= candidate.is_respelled;
            self.mended(next, changes - 1, checks)
        })
    }

    /// Its first fault, if it has one.
    fn slip_in<'t>(&mut self, text: &'t str) -> Option<Slip<'t>> {
        let script = self.script.with_source(Source::new("guess", text));
        let (checkpoint, mut inspection) = (self.state.checkpoint(), Inspection::of_input());
        let outcome = self.within(&script, Some(&mut Silence), |inner| {
            inner.purpose = Purpose::Preview;
            inspection.program(inner, &mut Statements::new(text).for_tools(), drop)
        });
        self.state.roll_back(checkpoint);
        // The state of the board is no fault of wording.
        let is_of_wording = |fault: &Error| fault.kind() != ErrorKind::Value;
        let fault = outcome.err().or(inspection.faults.into_iter().find(is_of_wording))?;
        let place = fault.place().filter(|place| Arc::ptr_eq(&place.source, &script.source));
        Some(Slip::new(text, place.map_or(0, |place| place.span.start), fault))
    }

    /// Whether one of the open games is soon found to match.
    fn finds(&mut self, condition: &str) -> bool {
        let program = format!("find {condition} limit 1; assert count(matches) > 0");
        let script = &Script::inline(Source::new("probe", program));
        let (checkpoint, interrupt) =
            (self.state.checkpoint(), self.interrupt.nested(Some(PROBE_TIME)));
        let out = &mut Silence;
        let mut probe = Executor::new(self.state, &interrupt, script, out);
        (probe.purpose, probe.depth.blocks) = (Purpose::Trial, 1);
        let is_found = probe.program().is_ok();
        self.state.roll_back(checkpoint);
        is_found
    }
}

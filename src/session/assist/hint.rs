//! What can be said of a line so far: its fault, its value, or how it goes on.

use super::Assistant;
use crate::query::Builtin;
use crate::session::Topic;
use crate::syntax::{Lexeme, Unfinished, lexemes};

impl Assistant<'_> {
    pub fn hint(&mut self, line: &str) -> Option<String> {
        Some(match line.ends_with('\n').then(|| self.unfinished(line)).flatten() {
            Some(Unfinished::Statement) => "(go on; Enter ends it here, Ctrl-C drops it)".into(),
            Some(Unfinished::Game) => "(go on to the result; three blank lines end it too)".into(),
            Some(Unfinished::Block) => "(go on to `end`; Ctrl-C drops it)".into(),
            None => return self.outcome(line).or_else(|| self.signature(line)),
        })
    }

    fn outcome(&mut self, line: &str) -> Option<String> {
        let preview = self.preview(line);
        if self.bad_move(line).is_some() {
            return Some(preview.fault?.cause().into());
        }
        let value = preview.value?.shown(preview.notation).replace('\n', " ");
        (!value.is_empty() && value != line.trim()).then(|| format!("= {value}"))
    }

    /// Of the word just typed, or else the innermost open call, or else the statement's command.
    fn signature(&mut self, line: &str) -> Option<String> {
        let statement = &line[self.preview(line).last_start..];
        let (mut callers, mut previous) = (Vec::new(), "");
        let lexemes = lexemes(statement);
        for lexeme in &lexemes {
            match lexeme.node {
                Lexeme::Open => callers.push(previous),
                Lexeme::Close => drop(callers.pop()),
                _ => {}
            }
            previous = &statement[lexeme.span.range()];
        }
        let session = &*self.session;
        let of_call = |name: &str| {
            let builtin = || Builtin::named(name).map(Builtin::signature);
            session
                .state
                .names
                .signature(name)
                .or_else(builtin)
                .filter(|signature| signature != name)
        };
        let of_command = || {
            let word = &statement[lexemes.first()?.span.range()];
            let topic = Topic::all().find(|topic| topic.name() == word && topic.usage != word)?;
            (statement.trim_end() == word && !session.state.names.contains(word))
                .then(|| topic.usage.into())
        };
        of_call(previous)
            .or_else(|| callers.into_iter().rev().find_map(of_call))
            .or_else(of_command)
    }
}

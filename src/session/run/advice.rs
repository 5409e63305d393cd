//! Ways out that only the session can suggest, since it knows the commands and the user's names.

use std::sync::Arc;

use super::Executor;
use crate::chess::{Piece, Square, Tags};
use crate::error::{Error, ErrorKind};
use crate::query::Builtin;
use crate::session::{Command, Topic, vocabulary};
use crate::source::{Place, Span};
use crate::syntax::{check_name, leading_word, sql_hint, word_hint};
use crate::words::nearest;

impl Executor<'_> {
    /// Gives an error its statement's place, unless it has a closer one.
    pub fn blame(&self, error: Error, statement: Span) -> Error {
        let source = &self.script.source;
        let error = self.suggest_argument(error.at(statement));
        self.advise(error, leading_word(source.slice(statement))).within(source)
    }

    /// A name in a script's file that is like no other may be one that its caller is to give.
    fn suggest_argument(&self, error: Error) -> Error {
        let is_own = |at: &Place| Arc::ptr_eq(&at.source, &self.script.source);
        let place = error.place().filter(|at| error.kind() == ErrorKind::Name && is_own(at));
        let Some(place) = place.filter(|_| self.script.file().is_some()) else { return error };
        let word = place.text();
        if check_name(word).is_err()
            || word_hint(word).is_some()
            || self.name_like(word).is_some()
            || Builtin::meant_by(word).is_some()
        {
            return error;
        }
        error.with_better_help(format!(
            "name it with `let`, or pass it as `--arg {word}=…` or `--path {word}=…`; text goes in quotes"
        ))
    }

    pub(super) fn name_like(&self, word: &str) -> Option<&str> {
        nearest(word, self.state.names.iter().chain(vocabulary().map(|name| -> &str { name })))
    }

    /// For a statement that made no sense to the parser or the checker.
    pub fn advise(&self, error: Error, first_word: Option<&str>) -> Error {
        let Some(word) = first_word else { return error };
        let is_at_word = error.place().is_some_and(|at| at.text() == word);
        let is_unknown = is_at_word && error.kind() == ErrorKind::Name;
        let is_misparsed = error.kind() == ErrorKind::Syntax && error.place().is_none();
        if let Some(signature) = self.state.names.signature(word) {
            let is_miscalled = is_misparsed && self.state.names.procedure(word).is_some();
            return error.with_any_help(is_miscalled.then(|| format!("write `{signature}`")));
        }
        if let Some(command) = Command::all().find(|command| command.name() == word) {
            let usage =
                match Topic::all().filter(|topic| topic.name() == word).collect::<Vec<_>>()[..] {
                    [one, other] => format!("write `{}`, or `{}`", one.usage, other.usage),
                    _ => format!("write `{}`", command.topic.usage),
                };
            return match (is_unknown, is_misparsed) {
                (true, _) => {
                    Error::syntax(format!("`{word}` is a command, and this is not how it goes"))
                        .at(error.span().unwrap_or_default())
                        .with_help(usage)
                }
                (_, true) => error.with_help(usage),
                _ => error,
            };
        }
        if is_misparsed && matches!(word, "and" | "or" | "then") {
            return error.with_better_help(format!(
                "to go on to another line, end the one before with `{word}`, or use brackets"
            ));
        }
        if is_misparsed && matches!(word, "check" | "convert") && self.is_at_text(&error) {
            return error
                .with_better_help(format!("for files, run `tura {word} FILE` in the shell"));
        }
        if is_misparsed && let Some(hint) = sql_hint(word) {
            return error.with_better_help(hint);
        }
        if is_misparsed && Piece::is_letter(word) && self.is_parted_move(&error) {
            return error.with_better_help(format!("a move has no space in it, as in `{word}f3`"));
        }
        let is_strange = || {
            !vocabulary().any(|known| known == word)
                && word_hint(word).is_none()
                && Builtin::meant_by(word).is_none()
                && !Tags::USUAL.contains(&word)
        };
        let is_foreign =
            || (is_at_word || is_misparsed) && nearest(word, self.state.names.iter()).is_none();
        if let Some(meant) = Command::meant_by(word).filter(|_| is_foreign()) {
            return error.with_better_help(format!("the command is `{}`", meant.name()));
        }
        match self.name_like(word) {
            Some(name) if (is_unknown || is_misparsed) && is_strange() => {
                error.with_guess(format!("for `{word}`, did you mean `{name}`?"))
            }
            _ => error,
        }
    }

    fn is_at_text(&self, error: &Error) -> bool {
        self.script.source.slice(error.span().unwrap_or_default()).starts_with('"')
    }

    /// Whether the parser stopped at a square right after a piece letter and a space.
    fn is_parted_move(&self, error: &Error) -> bool {
        let (text, span) = (self.script.source.text(), error.span().unwrap_or_default());
        let letter = text[..span.start].split_whitespace().next_back();
        letter.is_some_and(Piece::is_letter) && text[span.range()].parse::<Square>().is_ok()
    }
}

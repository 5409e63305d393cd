//! Grey hints after the cursor.

use rustyline::Context;
use rustyline::hint::{Hint, Hinter, HistoryHinter};

use super::helper::Helper;
use crate::query::Builtin;
use crate::render::on_one_line;
use crate::session::Topic;
use crate::syntax::{Lexeme, Unfinished, lexemes};

const LONGEST: usize = 80;

pub enum Suggestion {
    /// Only to be read.
    Aside(String),
    /// The rest of an earlier entry, which the right arrow accepts.
    History(String),
}

impl Hint for Suggestion {
    fn display(&self) -> &str {
        match self {
            Self::Aside(text) => text,
            Self::History(rest) => rest.lines().next().unwrap_or_default(),
        }
    }

    fn completion(&self) -> Option<&str> {
        if let Self::History(rest) = self { Some(rest) } else { None }
    }
}

impl Hinter for Helper<'_> {
    type Hint = Suggestion;

    fn hint(&self, line: &str, cursor: usize, context: &Context) -> Option<Suggestion> {
        // Without colour, a hint could not be told from what was typed.
        if !self.theme.color || cursor < line.len() || line.is_empty() {
            return None;
        }
        let aside =
            self.way_out(line).or_else(|| self.outcome(line)).or_else(|| self.signature(line));
        let recalled = || HistoryHinter::new().hint(line, cursor, context).map(Suggestion::History);
        aside.map(|text| Suggestion::Aside(format!("   {}", shortened(&text)))).or_else(recalled)
    }
}

impl Helper<'_> {
    fn way_out(&self, line: &str) -> Option<String> {
        Some(match line.ends_with('\n').then(|| self.unfinished(line))?? {
            Unfinished::Statement => "(go on; Enter ends it here, Ctrl-C drops it)".into(),
            Unfinished::Game => "(go on to the result; three blank lines end it too)".into(),
        })
    }

    fn outcome(&self, line: &str) -> Option<String> {
        let preview = self.preview(line);
        if self.bad_move(line).is_some() {
            return Some(preview.fault?.cause().into());
        }
        let value = preview.value?.shown(preview.notation).replace('\n', " ");
        (!value.is_empty() && value != line.trim()).then(|| format!("= {value}"))
    }

    /// Of the word just typed, or else the innermost open call, or else the statement's command.
    fn signature(&self, line: &str) -> Option<String> {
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
        let session = self.session.borrow();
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

fn shortened(text: &str) -> String {
    let shown: String = text.chars().take(LONGEST).collect();
    let ellipsis = if shown.len() < text.len() { "..." } else { "" };
    format!("{}{ellipsis}", on_one_line(&shown))
}

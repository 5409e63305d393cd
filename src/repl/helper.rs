//! The session's assistant, as rustyline asks for it while a line is typed.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::is_separator;

use anstyle::{Ansi256Color, AnsiColor, Style};
use rustyline::Context;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter, HistoryHinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};

use crate::render::Theme;
use crate::session::assist::{Assistant, Completion, Highlight};
use crate::source::Spanned;
use crate::syntax::unescaped;
use crate::words::on_one_line;

const GREY: Style = Ansi256Color(244).on_default();
const LONGEST_HINT: usize = 80;

pub struct Helper<'s> {
    pub assistant: RefCell<Assistant<'s>>,
    pub theme: Theme,
}

impl rustyline::Helper for Helper<'_> {}

impl Completer for Helper<'_> {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let Completion { start, words } = self.assistant.borrow_mut().complete(&line[..cursor]);
        let pair = |word: String| Pair { display: listed(&word), replacement: word };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

/// A path is listed by its last part.
fn listed(word: &str) -> String {
    let inside = |quote| word.strip_prefix(quote).map(|it| it.strip_suffix(quote).unwrap_or(it));
    let path = inside('"').map_or_else(|| inside('\'').unwrap_or(word).into(), unescaped);
    path[path.trim_end_matches('/').rfind(is_separator).map_or(0, |at| at + 1)..].into()
}

impl Highlighter for Helper<'_> {
    fn highlight<'l>(&self, line: &'l str, _cursor: usize) -> Cow<'l, str> {
        let (mut colored, mut end) = (String::new(), 0);
        for Spanned { node, span } in self.assistant.borrow_mut().highlights(line) {
            colored += &line[end..span.start];
            colored += &self.theme.paint(style(node), &line[span.range()]);
            end = span.end;
        }
        Cow::Owned(colored + &line[end..])
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        Cow::Owned(self.theme.paint(GREY, hint))
    }

    /// A redraw for each character is what makes the colour live.
    fn highlight_char(&self, _line: &str, _cursor: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

/// The terminal's own sixteen colours are used, so that they suit its background.
fn style(highlight: Highlight) -> Style {
    match highlight {
        Highlight::Move => Style::new().bold(),
        Highlight::BadMove => AnsiColor::Red.on_default().bold().underline(),
        Highlight::Keyword => AnsiColor::Magenta.on_default(),
        Highlight::Text => AnsiColor::Green.on_default(),
        Highlight::Comment => GREY,
        Highlight::KnownName => AnsiColor::Cyan.on_default(),
    }
}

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
        let aside = self.assistant.borrow_mut().hint(line);
        let recalled = || HistoryHinter::new().hint(line, cursor, context).map(Suggestion::History);
        aside.map(|text| Suggestion::Aside(format!("   {}", shortened(&text)))).or_else(recalled)
    }
}

fn shortened(text: &str) -> String {
    let shown: String = text.chars().take(LONGEST_HINT).collect();
    let ellipsis = if shown.len() < text.len() { "..." } else { "" };
    format!("{}{ellipsis}", on_one_line(&shown))
}

/// Never says "invalid": a faulty line is run, so that its error is shown in full.
impl Validator for Helper<'_> {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let goes_on = self.assistant.borrow().goes_on(context.input());
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_listed_by_its_own_name() {
        for (word, name) in [
            ("Nf3", "Nf3"),
            ("old/a.pgn", "a.pgn"),
            ("\"old games/2020/", "2020/"),
            ("'a b.pgn'", "a b.pgn"),
            ("\"juniors'\"", "juniors'"),
            (r#""the \"Evergreen\".pgn""#, "the \"Evergreen\".pgn"),
        ] {
            assert_eq!(listed(word), name);
        }
    }
}

//! Live colour. The terminal's own sixteen colours are used, so that they suit its background.

use std::borrow::Cow;

use anstyle::{Ansi256Color, AnsiColor, Style};
use rustyline::highlight::{CmdKind, Highlighter};

use super::complete::spellings;
use super::helper::Helper;
use crate::error::ErrorKind;
use crate::session::vocabulary;
use crate::source::{Span, Spanned};
use crate::syntax::{Lexeme, lexemes};

const GREY: Style = Ansi256Color(244).on_default();
const FAULT: Style = AnsiColor::Red.on_default().bold().underline();

impl Highlighter for Helper<'_> {
    fn highlight<'l>(&self, line: &'l str, _cursor: usize) -> Cow<'l, str> {
        let fault = self.bad_move(line);
        let (mut colored, mut end) = (String::new(), 0);
        for Spanned { node, span } in lexemes(line) {
            let word = &line[span.range()];
            let is_faulty = fault.is_some_and(|fault| fault.range().contains(&span.start));
            colored += &line[end..span.start];
            colored +=
                &self.theme.paint(if is_faulty { FAULT } else { self.style(node, word) }, word);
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

impl Helper<'_> {
    fn style(&self, lexeme: Lexeme, word: &str) -> Style {
        let is_known = || {
            self.session.borrow().state.names.contains(word)
                || vocabulary().any(|known| known == word)
        };
        match lexeme {
            Lexeme::Move(_) | Lexeme::Piece => Style::new().bold(),
            Lexeme::Keyword => AnsiColor::Magenta.on_default(),
            Lexeme::Text { .. } | Lexeme::Tag => AnsiColor::Green.on_default(),
            Lexeme::Comment => GREY,
            Lexeme::Name if is_known() => AnsiColor::Cyan.on_default(),
            Lexeme::Name | Lexeme::Number | Lexeme::Open | Lexeme::Close => Style::new(),
        }
    }

    /// An illegal or ambiguous move, unless it may yet become a good one, as `e2` may.
    pub fn bad_move(&self, line: &str) -> Option<Span> {
        let preview = self.preview(line);
        let fault = preview.fault.filter(|fault| {
            matches!(fault.kind(), ErrorKind::IllegalMove | ErrorKind::AmbiguousMove)
                || fault.kind() == ErrorKind::Syntax && preview.is_in_moves
        })?;
        let (span, notation) = (fault.span()?, preview.notation);
        let may_grow = |position| !spellings(&position, notation, &line[span.range()]).is_empty();
        (span.end < line.len() || !preview.position.is_some_and(may_grow)).then_some(span)
    }
}

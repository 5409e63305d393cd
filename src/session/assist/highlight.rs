//! What each word of a line is, for colouring it.

use std::collections::HashSet;

use super::Assistant;
use super::complete::spellings;
use crate::error::ErrorKind;
use crate::session::vocabulary;
use crate::source::{Span, Spanned};
use crate::syntax::{Lexeme, lexemes};

/// What a word is, for its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub enum Highlight {
    /// A move, a square or a piece.
    Move,
    /// One that is illegal or ambiguous.
    BadMove,
    /// Such as `and` or `for`.
    Keyword,
    /// Text or a tag.
    Text,
    /// Of a script or of a game.
    Comment,
    /// A command, a built-in or a name of the user's.
    KnownName,
}

impl Assistant<'_> {
    /// In order. What is plain is left out.
    pub fn highlights(&mut self, line: &str) -> Vec<Spanned<Highlight>> {
        let fault = self.bad_move(line);
        Self::highlights_of(line, fault, |word| self.session.state.names.contains(word))
    }

    pub(super) fn highlights_of(
        line: &str,
        fault: Option<Span>,
        is_users: impl Fn(&str) -> bool,
    ) -> Vec<Spanned<Highlight>> {
        let vocabulary: HashSet<_> = vocabulary().collect();
        let is_known = |word| is_users(word) || vocabulary.contains(word);
        let highlight = |Spanned { node, span }| {
            let node = match node {
                _ if fault.is_some_and(|fault| fault.range().contains(&span.start)) => {
                    Highlight::BadMove
                }
                Lexeme::Move(_) | Lexeme::Piece => Highlight::Move,
                Lexeme::Keyword => Highlight::Keyword,
                Lexeme::Name if matches!(&line[span.range()], "do" | "end" | "for" | "while") => {
                    Highlight::Keyword
                }
                Lexeme::Text { .. } | Lexeme::Tag => Highlight::Text,
                Lexeme::Comment => Highlight::Comment,
                Lexeme::Name if is_known(&line[span.range()]) => Highlight::KnownName,
                Lexeme::Name | Lexeme::Number | Lexeme::Open | Lexeme::Close => return None,
            };
            Some(Spanned { node, span })
        };
        lexemes(line).into_iter().filter_map(highlight).collect()
    }

    /// An illegal or ambiguous move, unless it may yet become a good one, as `e2` may.
    pub(super) fn bad_move(&mut self, line: &str) -> Option<Span> {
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

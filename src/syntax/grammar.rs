//! The grammar: running it, and walking what it found.

use pest::Parser;
use pest::iterators::Pair;

use super::expectation;
use crate::error::Result;
use crate::source::{Span, Spanned};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/statement.pest"]
#[grammar = "grammar/search.pest"]
#[grammar = "grammar/expression.pest"]
#[grammar = "grammar/moves.pest"]
#[grammar = "grammar/board.pest"]
#[grammar = "grammar/pgn.pest"]
#[grammar = "grammar/comments.pest"]
#[grammar = "grammar/tasks.pest"]
#[grammar = "grammar/popeye.pest"]
#[grammar = "grammar/lexemes.pest"]
#[grammar = "grammar/tokens.pest"]
struct Grammar;

impl Rule {
    pub fn is_command(self) -> bool {
        format!("{self:?}").ends_with("_command")
    }
}

/// How many bytes at the start of a text a rule matches, if it does. To fail, pest walks the whole text.
pub(super) fn matched(rule: Rule, text: &str) -> Option<usize> {
    Some(Grammar::parse(rule, text).ok()?.next()?.as_span().end())
}

pub(super) fn is_whole(rule: Rule, text: &str) -> bool {
    matched(rule, text) == Some(text.len())
}

/// Parses the start of a text. `offset` is where that text lies in its source.
pub(super) fn parse(rule: Rule, text: &str, offset: usize) -> Result<Node<'_>> {
    Ok(parse_unless_silent(rule, text, offset)?.expect("entry rules are not silent"))
}

/// A silent rule leaves no node, so there is no telling how far it has matched.
pub(super) fn parse_unless_silent(
    rule: Rule,
    text: &str,
    offset: usize,
) -> Result<Option<Node<'_>>> {
    let mut pairs =
        Grammar::parse(rule, text).map_err(|error| expectation::explain(&error, text, offset))?;
    Ok(pairs.next().filter(|pair| pair.as_rule() == rule).map(|pair| Node { pair, offset }))
}

/// A matched rule, with spans counted from the start of the source.
#[derive(Clone)]
pub(super) struct Node<'t> {
    pair: Pair<'t, Rule>,
    offset: usize,
}

impl<'t> Node<'t> {
    pub fn new(pair: Pair<'t, Rule>, offset: usize) -> Self {
        Self { pair, offset }
    }

    pub fn into_parts(self) -> (Pair<'t, Rule>, usize) {
        (self.pair, self.offset)
    }

    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    pub fn text(&self) -> &'t str {
        self.pair.as_str()
    }

    pub fn span(&self) -> Span {
        let span = self.pair.as_span();
        (self.offset + span.start()..self.offset + span.end()).into()
    }

    /// The text of a span that lies within this.
    pub fn slice(&self, span: Span) -> &'t str {
        let start = self.span().start;
        &self.text()[span.start - start..span.end - start]
    }

    pub fn spanned<T>(&self, node: T) -> Spanned<T> {
        Spanned { node, span: self.span() }
    }

    /// Whether nothing but space follows it in the text.
    pub fn is_last(&self) -> bool {
        let span = self.pair.as_span();
        span.get_input()[span.end()..].trim_start().is_empty()
    }

    pub fn children(&self) -> impl Iterator<Item = Self> + use<'t> {
        let offset = self.offset;
        self.pair.clone().into_inner().map(move |pair| Self { pair, offset })
    }

    /// At any depth, in the order written.
    pub fn descendants(&self) -> impl Iterator<Item = Self> + use<'t> {
        let offset = self.offset;
        self.pair.clone().into_inner().flatten().map(move |pair| Self { pair, offset })
    }

    pub fn all(&self, rule: Rule) -> impl Iterator<Item = Self> + use<'t> {
        self.children().filter(move |child| child.rule() == rule)
    }

    pub fn find(&self, rule: Rule) -> Option<Self> {
        self.all(rule).next()
    }

    /// A child that the grammar does not let the rule go without.
    pub fn child(&self, rule: Rule) -> Self {
        self.find(rule).expect("the grammar requires this part")
    }

    pub fn first(&self) -> Self {
        self.children().next().expect("the grammar requires a part")
    }
}

//! The grammar, and asking whether a text fits one of its rules.

use pest::Parser;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/statement.pest"]
#[grammar = "grammar/search.pest"]
#[grammar = "grammar/expression.pest"]
#[grammar = "grammar/moves.pest"]
#[grammar = "grammar/board.pest"]
#[grammar = "grammar/pgn.pest"]
#[grammar = "grammar/tasks.pest"]
#[grammar = "grammar/lexemes.pest"]
#[grammar = "grammar/tokens.pest"]
pub(super) struct Grammar;

#[cfg(test)]
impl Rule {
    pub fn is_command(self) -> bool {
        format!("{self:?}").ends_with("_command")
    }
}

/// How many bytes at the start of a text a rule matches, if it does.
pub(super) fn matched(rule: Rule, text: &str) -> Option<usize> {
    Some(Grammar::parse(rule, text).ok()?.next()?.as_span().end())
}

pub(super) fn is_whole(rule: Rule, text: &str) -> bool {
    matched(rule, text) == Some(text.len())
}

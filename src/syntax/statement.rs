//! Reading a program one statement at a time, since each may define a name that hides a command.

use super::ast::Statement;
use super::grammar::{Node, Rule, matched, parse};
use super::{board, command, expression, movetext, pgn};
use crate::error::{Error, Result};
use crate::limits;
use crate::source::Spanned;

pub struct Statements<'t> {
    text: &'t str,
    offset: usize,
    start: usize,
    first_word: Option<&'t str>,
    has_ended_last: bool,
    follows_moves: bool,
}

impl<'t> Statements<'t> {
    pub fn new(text: &'t str) -> Self {
        Self {
            text,
            offset: 0,
            start: 0,
            first_word: None,
            has_ended_last: false,
            follows_moves: false,
        }
    }

    /// Says that the text was typed right after a line of moves, which its first statement may go on with.
    #[must_use]
    pub fn following_moves(self, follows_moves: bool) -> Self {
        Self { follows_moves, ..self }
    }

    /// The word that the statement last read begins with, whether or not it could be parsed.
    pub fn first_word(&self) -> Option<&'t str> {
        self.first_word
    }

    /// Where the statement last read begins.
    pub fn start(&self) -> usize {
        self.start
    }

    /// Whether a `;` or a newline follows the statement last read.
    pub fn has_ended_last(&self) -> bool {
        self.has_ended_last
    }

    /// The next statement. After an error there are no more.
    pub fn next(&mut self, is_users: impl Fn(&str) -> bool) -> Option<Result<Spanned<Statement>>> {
        if !self.text[self.offset..].starts_with(char::is_alphanumeric) {
            self.offset += matched(Rule::between_statements, &self.text[self.offset..])?;
        }
        self.first_word = leading_word(&self.text[self.offset..]);
        if self.offset == self.text.len() {
            return None;
        }
        (self.start, self.has_ended_last) = (self.offset, false);
        let rule = if self.first_word.is_some_and(&is_users) {
            Rule::shadowed_statement
        } else if self.is_at_shadowed_argument(is_users) {
            Rule::shadowed_argument
        } else if self.follows_moves && self.is_at_continuation() {
            Rule::continuation
        } else {
            Rule::statement
        };
        self.follows_moves = false;
        let statement = self.read(rule);
        if statement.is_err() {
            self.offset = self.text.len();
        }
        Some(statement)
    }

    fn is_at_shadowed_argument(&self, is_users: impl Fn(&str) -> bool) -> bool {
        let rest = self.visible();
        let after_first = &rest[self.first_word.map_or(0, str::len).min(rest.len())..];
        leading_word(after_first.trim_start())
            .is_some_and(|second| matches!(second, "all" | "table" | "sheet") && is_users(second))
            && matched(Rule::shadowed_argument, rest).is_some()
    }

    fn is_at_continuation(&self) -> bool {
        let rest = &self.text[self.offset..];
        matched(Rule::note_opening, rest).or_else(|| matched(Rule::continuation, rest)).is_some()
    }

    /// The parser sees no more than one statement may hold, which bounds its memory.
    fn visible(&self) -> &'t str {
        &self.text[self.offset..self.text.floor_char_boundary(self.offset + limits::GAME_BYTES)]
    }

    fn read(&mut self, rule: Rule) -> Result<Spanned<Statement>> {
        let start = self.offset;
        let rest = self.visible();
        let end = start + rest.len();
        let parsed = parse(rule, rest, start);
        let reached = match &parsed {
            Ok(node) => node.span().end,
            Err(error) => error.span().map_or(start, |span| span.end),
        };
        if end < self.text.len() && self.text[reached..end].trim_start().is_empty() {
            let error = Error::size_limit("this statement is too long", limits::GAME_BYTES);
            return Err(error.at((start..start).into()));
        }
        self.offset = reached;
        let node = parsed?;
        self.has_ended_last = !node.child(Rule::statement_end).text().is_empty();
        build(&node.first())
    }
}

fn leading_word(text: &str) -> Option<&str> {
    let word = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
    word.filter(|word| !word.is_empty() && !word.starts_with(char::is_numeric))
}

fn build(node: &Node) -> Result<Spanned<Statement>> {
    Ok(node.spanned(match node.rule() {
        Rule::fen | Rule::rows => Statement::Board(board::literal(node)?),
        Rule::pgn_game => Statement::Game(pgn::game(node)),
        Rule::move_line => Statement::Moves(movetext::items(node, 0)),
        Rule::more_moves => Statement::MoreMoves(movetext::items(node, 0)),
        Rule::expression => Statement::Expression(expression::build(node)?),
        _ => Statement::Command(command::build(node)?),
    }))
}

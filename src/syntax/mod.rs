//! Text to AST. This is the only module that sees pest.

pub mod ast;
mod command;
mod expectation;
mod expression;
mod grammar;
mod notation;
mod statement;
#[cfg(test)]
mod tests;
mod tools;

pub use command::{is_file_name, parse_columns, parse_sort_keys};
pub use expectation::{RAW_TEXT_HINT, sql_hint, word_hint};
pub use expression::{check_name, parse_expression, parse_month, text_literal, unescaped};
pub use grammar::Rule;
pub use notation::board::parse_fen;
pub use notation::comment::unreadable_values;
pub use notation::movetext::{first_fault, parse_moves};
pub use notation::pgn::{
    is_only_moves, is_tag_name, leading_result, leading_space, line_breaks_in_tag, opens_with_fen,
    opens_with_move, opens_with_tag, opens_with_unknown_word, parse_award, parse_epd, parse_game,
    parse_tag_pair, parse_word, standard_value,
};
pub use notation::popeye;
pub use notation::resolve::refusal;
pub use notation::stipulation::{
    GivenStipulation, is_stipulation, parse_given_stipulation, parse_stipulation,
};
pub use notation::task::{Task, TaskInput};
pub use statement::{SESSION_HEADING, Statements, leading_word};
pub use tools::lexemes::{Lexeme, Unfinished, lexemes, unfinished};
pub use tools::outline::Outline;

//! The tokens of a line that is still being typed, and whether it is finished.

use crate::error::{Error, ErrorKind};
use crate::source::Spanned;
use crate::syntax::Statements;
use crate::syntax::ast::{MoveText, Statement};
use crate::syntax::grammar::{Node, Rule, parse};
use crate::syntax::notation::movetext::{first_fault, move_text};

#[derive(Clone, Copy, Debug)]
pub enum Lexeme {
    /// A move, or a square, which reads the same.
    Move(MoveText),
    Piece,
    Number,
    Text {
        is_closed: bool,
    },
    Comment,
    Tag,
    Keyword,
    Name,
    Open,
    Close,
}

pub fn lexemes(text: &str) -> Vec<Spanned<Lexeme>> {
    let lexeme = |node: Node| {
        node.spanned(match node.rule() {
            Rule::written_move => Lexeme::Move(move_text(&node).node),
            Rule::piece_set => Lexeme::Piece,
            Rule::open_text => Lexeme::Text { is_closed: node.children().count() > 1 },
            Rule::brace_comment | Rule::hash_comment => Lexeme::Comment,
            Rule::tag => Lexeme::Tag,
            Rule::keyword => Lexeme::Keyword,
            Rule::name => Lexeme::Name,
            Rule::bracket if node.text() == "(" => Lexeme::Open,
            Rule::bracket => Lexeme::Close,
            _ => Lexeme::Number,
        })
    };
    parse(Rule::lexemes, text, 0)
        .map(|all| all.children().map(lexeme).collect())
        .unwrap_or_default()
}

/// What a further line would go on with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfinished {
    Statement,
    /// A PGN game, in which a blank line is no sign of the end.
    Game,
    /// Nor is it in a block.
    Block,
}

impl Unfinished {
    /// How many blank lines end the input all the same.
    pub fn blank_lines(self) -> usize {
        if self == Self::Statement { 1 } else { 3 }
    }
}

/// Whether the last statement would go on if a newline were added.
pub fn unfinished(text: &str, is_users: impl Fn(&str) -> bool) -> Option<Unfinished> {
    let text = format!("{text}\n");
    let is_open = |error: &Error| error.kind() == ErrorKind::Incomplete;
    let mut statements = Statements::new(&text).following_moves(true).for_tools();
    let (mut defined, mut last) = (Vec::new(), None);
    while let Some(parsed) =
        statements.next(|word| is_users(word) || defined.iter().any(|name| name == word))
    {
        last = match parsed.map(|statement| statement.node) {
            // Even a faulty one, or else the rest of it would run with nothing to guard it.
            Ok(_) if statements.lacks_end() => Some(Unfinished::Block),
            Ok(Statement::Broken(broken)) if is_open(&broken.fault) => {
                return Some(Unfinished::Statement);
            }
            Ok(Statement::Moves(items) | Statement::MoreMoves(items)) => {
                first_fault(&items).is_some_and(is_open).then_some(Unfinished::Statement)
            }
            Ok(Statement::Game(game)) => {
                let has_ended = game.result().is_some();
                first_fault(&game.movetext).map_or(!has_ended, is_open).then_some(Unfinished::Game)
            }
            Ok(Statement::Command(command)) => {
                defined.extend(command.defined_name().map(|name| name.node.clone()));
                None
            }
            _ => None,
        };
    }
    last
}

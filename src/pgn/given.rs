//! A position or a move given in a piece of text.

use super::{Depth, ResolvedMoves, Start};
use crate::chess::{Game, Move, NodeId, Notation, Position, PositionPattern};
use crate::error::{Error, Result};
use crate::syntax::ast::{BoardLiteral, MoveItem, Statement};
use crate::syntax::{Statements, parse_moves, parse_word};
use crate::words::quoted;

/// By a FEN, or by moves from the usual start. An error has no place, since the text may have none.
pub fn position_given(text: &str) -> Result<Position> {
    Ok(pattern_given(text)?.position)
}

/// As [`position_given`], where the fields that a FEN leaves out ask nothing.
pub fn pattern_given(text: &str) -> Result<PositionPattern> {
    follow(text).map_err(|fault| {
        let message = format!("{} gives no position: {}", quoted(text), fault.message());
        Error::value(message).with_help(
            "give a FEN, or moves from the usual start in English letters, such as \"e4 c5\"",
        )
    })
}

/// A line of legal moves in English letters, with any notes and variations.
pub fn moves_given(text: &str, position: &Position) -> Result<ResolvedMoves> {
    let no_moves = |fault: Error| {
        let error =
            Error::value(format!("{} is no line of moves: {}", quoted(text), fault.message()));
        error.with_any_help(fault.help().map(String::from))
    };
    let items = parse_moves(text).map_err(no_moves)?;
    ResolvedMoves::of(None, &items, position, text, Notation::SAN, Depth::Tree).sound()
}

/// One legal move, in any spelling, with any number, marks and comments.
pub fn move_given(text: &str, position: &Position, notation: Notation) -> Result<Move> {
    let statement = Statements::new(text).next(|_| false).and_then(Result::ok);
    let Some(Statement::Moves(items)) = statement.map(|statement| statement.node) else {
        return Err(not_one_move(text));
    };
    let moves = ResolvedMoves::of(None, &items, position, text, notation, Depth::Tree).sound()?;
    match *moves.game.main_line().moves() {
        [only] => Ok(only),
        _ => Err(not_one_move(text)),
    }
}

/// As [`move_given`], for one word in English letters. Nothing can nest in that, so any stack will do.
pub fn move_of_word(word: &str, position: &Position) -> Result<Move> {
    let items = parse_word(word).unwrap_or_default();
    let mut moves = items.iter().filter_map(|item| match &item.node {
        MoveItem::Move(written) => Some((written, item.span)),
        _ => None,
    });
    match (moves.next(), moves.next()) {
        (Some((written, span)), None) => written.resolve(position, Notation::SAN, word, span),
        _ => Err(not_one_move(word)),
    }
}

fn not_one_move(text: &str) -> Error {
    Error::syntax(format!("{} is not one move", quoted(text.trim())))
}

/// The legal ones of an EPD record's `bm`, unless moves have been played from it.
pub fn best_moves_given(record: &Game) -> Vec<Move> {
    if !record.children(NodeId::ROOT).is_empty() {
        return Vec::new();
    }
    let words = record.tags().get("bm").unwrap_or_default().split([' ', ',']);
    words.filter_map(|word| move_given(word, record.start(), Notation::SAN).ok()).collect()
}

fn follow(text: &str) -> Result<PositionPattern> {
    let mut given = PositionPattern::exact(Position::START);
    let mut statements = Statements::new(text);
    while let Some(statement) = statements.next(|_| false) {
        let statement = statement?;
        given = match statement.node {
            Statement::Board(BoardLiteral { setup, .. }) => {
                // Rights that hold only in Chess960 ask for a position of that.
                let start = Start::of_setup(&setup, statement.span, None)?;
                let position = start.as_chess960.map_or(start.position, |start| start.position);
                PositionPattern { position, stated: setup.stated }
            }
            Statement::Moves(items) => {
                let moves = ResolvedMoves::of(
                    None,
                    &items,
                    &given.position,
                    text,
                    Notation::SAN,
                    Depth::Tree,
                );
                PositionPattern::exact(*moves.sound()?.game.main_line().last())
            }
            _ => return Err(Error::value("it is neither a FEN nor moves")),
        };
    }
    Ok(given)
}

//! Building PGN games and EPD lines.

use super::ast::{EpdLine, MoveItem, Movetext, PgnGame, TagPair};
use super::expression::text_value;
use super::parser::{Node, Rule, is_whole, matched, parse};
use super::{board, movetext};
use crate::chess::Tags;
use crate::error::{Error, Result};
use crate::limits;
use crate::words::quoted;

pub(super) fn game(node: &Node) -> PgnGame {
    PgnGame {
        tags: node.all(Rule::tag_pair).map(|pair| tag_pair(&pair)).collect(),
        movetext: movetext::items(node, 0),
    }
}

fn tag_pair(pair: &Node) -> TagPair {
    let name = pair.child(Rule::tag_name).text().to_owned();
    let value = pair.child(Rule::tag_value);
    let text = Tags::unescape(standard_value(&name, value.text())).into_owned();
    TagPair { name, value: value.spanned(text) }
}

/// The tag pair that is the whole of a line.
pub fn parse_tag_pair(line: &str) -> Option<TagPair> {
    let pair = parse(Rule::tag_pair, line, 0).ok()?;
    (pair.text() == line).then(|| tag_pair(&pair))
}

/// Reads a text that holds one game. It fails only on variations too deep to parse at all.
pub fn parse_game(text: &str) -> Result<PgnGame> {
    let node = parse(Rule::pgn_file_game, text, 0)?;
    let mut game = game(&node.first());
    game.movetext.extend(movetext::items(&node, 0).into_iter().map(|mut item| {
        if !matches!(item.node, MoveItem::Comment(_)) {
            let message =
                format!("{} stands after the game's result", quoted(&text[item.span.range()]));
            item.node = MoveItem::Fault(Error::syntax(message).at(item.span));
        }
        item
    }));
    Ok(game)
}

/// The items of one word of movetext, if they do not depend on the words around it.
pub fn parse_word(word: &str) -> Option<Movetext> {
    Some(movetext::items(&parse(Rule::pgn_word, word, 0).ok()?, 0))
}

pub fn parse_epd(line: &str) -> Result<EpdLine> {
    let node = parse(Rule::epd_line, line, 0)?;
    let fen = node.first();
    let mut setup = board::fen(&fen)?;
    let mut operations = Vec::new();
    for operation in node.all(Rule::epd_operation) {
        let opcode = operation.first();
        if fen.find(Rule::fen_en_passant).is_none() {
            return Err(Error::syntax(format!(
                "{} is not a field of a FEN",
                quoted(opcode.text())
            ))
            .at(opcode.span())
            .with_help("after the board come `w` or `b`, castling rights, and a square or `-`"));
        }
        let operand = |node: Node| {
            if node.rule() == Rule::text { text_value(&node) } else { node.text().into() }
        };
        let value = operation.children().skip(1).map(operand).collect::<Vec<_>>().join(" ");
        match (opcode.text(), value.parse()) {
            ("hmvc", Ok(halfmoves @ ..=limits::FEN_COUNTER)) => setup.halfmoves = halfmoves,
            ("fmvn", Ok(move_number @ ..=limits::FEN_COUNTER)) => setup.move_number = move_number,
            _ => {}
        }
        operations.push((opcode.text().to_owned(), value));
    }
    Ok(EpdLine { setup: fen.spanned(setup), operations })
}

/// The length of the result that a text begins with.
pub fn leading_result(text: &str) -> Option<usize> {
    matched(Rule::result, text)
}

/// The length of the character of space that a text begins with.
pub fn leading_space(text: &str) -> Option<usize> {
    matched(Rule::one_space, text)
}

pub fn opens_with_tag(text: &str) -> bool {
    matched(Rule::tag_opening, text).is_some()
}

pub fn opens_with_move(text: &str) -> bool {
    matched(Rule::movetext_opening, text).is_some()
}

pub fn is_only_moves(text: &str) -> bool {
    let has_move =
        |game: &PgnGame| game.movetext.iter().any(|item| matches!(item.node, MoveItem::Move(_)));
    parse_game(text)
        .is_ok_and(|game| has_move(&game) && movetext::first_fault(&game.movetext).is_none())
}

/// A tag's value, with a result in its standard spelling.
pub fn standard_value<'v>(name: &str, value: &'v str) -> &'v str {
    let is_result = name.eq_ignore_ascii_case("Result") && is_whole(Rule::result, value);
    if is_result { movetext::result(value).text() } else { value }
}

//! Building PGN games and EPD lines.

use super::{board, movetext};
use crate::chess::{GameResult, Operation, Tags};
use crate::error::{Error, Result};
use crate::limits;
use crate::source::{Span, Spanned, count_lines};
use crate::syntax::ast::{EpdLine, MoveItem, Movetext, PgnGame, TagPair};
use crate::syntax::expression::text_value;
use crate::syntax::grammar::{Node, Rule, is_whole, matched, parse};
use crate::words::quoted;

pub(in crate::syntax) fn game(node: &Node) -> PgnGame {
    let is_tag = |part: &Node| matches!(part.rule(), Rule::tag_pair | Rule::mended_tag);
    let (tags, mut parts): (Vec<Node>, Vec<Node>) = node.children().partition(is_tag);
    let tags: Vec<TagPair> = tags.iter().map(tag_pair).collect();
    let result_tag = tags.iter().find(|tag| tag.name.eq_ignore_ascii_case("Result"));
    let forfeit_of = |parts: &mut _| take_forfeit(parts, &result_tag?.value.node, node);
    // With no moves before it, a forfeit would pass for prose.
    let forfeit = forfeit_of(&mut parts);
    let prose = take_prose(&mut parts, node);
    let forfeit = forfeit.or_else(|| forfeit_of(&mut parts));
    let mut movetext = movetext::items_of(parts, 0);
    movetext.extend(forfeit.into_iter().chain(prose));
    PgnGame { tags, movetext }
}

/// In a game with no result, the moves end where a word that is no move begins a paragraph.
fn take_prose(parts: &mut Vec<Node>, game: &Node) -> Option<Spanned<MoveItem>> {
    let begins_paragraph = |part: &Node| {
        let before = game.slice((game.span().start..part.span().start).into());
        count_lines(&before.as_bytes()[before.trim_end().len()..]) > 1
    };
    let is_divider = |part: &Node| part.text() == "---" && begins_paragraph(part);
    let unknown =
        parts.iter().position(|part| part.rule() == Rule::unknown_text || is_divider(part))?;
    // An initial, as in `N. Short`, reads as a sign and a full stop.
    let signs = parts[..unknown]
        .iter()
        .rev()
        .take_while(|part| matches!(part.rule(), Rule::sign | Rule::stray_stop));
    let index =
        (unknown - signs.count()..=unknown).rfind(|&index| begins_paragraph(&parts[index]))?;
    let count = |rule| parts[index..].iter().filter(|part| part.rule() == rule).count();
    if is_divider(&parts[index]) && count(Rule::written_move) > 1 && count(Rule::unknown_text) == 0
    {
        return None;
    }
    // A result is the game's own, unless a sentence with no move in it only mentions one.
    if count(Rule::result) > 0 && (count(Rule::written_move) > 0 || count(Rule::unknown_text) < 2) {
        return None;
    }
    let span = parts[index].span().to(game.span());
    parts.truncate(index);
    let message =
        format!("{} follows a game with no result, and is passed over", quoted(game.slice(span)));
    Some(Spanned { node: MoveItem::Warning(Error::syntax(message).at(span)), span })
}

/// A last token that equals the Result tag is the result, though `0-0` or `--+` reads as a move.
fn take_forfeit(parts: &mut Vec<Node>, tag: &str, game: &Node) -> Option<Spanned<MoveItem>> {
    if tag.is_empty() || GameResult::from_text(tag).is_some() {
        return None;
    }
    let is_comment = |part: &Node| matches!(part.rule(), Rule::brace_comment | Rule::line_comment);
    let last =
        parts.iter().rposition(|part| !is_comment(part) && part.rule() != Rule::stray_stop)?;
    let end = parts[last].span().end;
    let span: Span = (end.checked_sub(tag.len())?..end).into();
    let first = parts.iter().position(|part| part.span().start == span.start)?;
    let stands_alone =
        first == 0 || parts[first - 1].span().end < span.start || is_comment(&parts[first - 1]);
    if game.slice(span) != tag || !stands_alone {
        return None;
    }
    parts.drain(first..=last);
    Some(Spanned { node: MoveItem::Result(GameResult::Unknown), span })
}

fn tag_pair(pair: &Node) -> TagPair {
    let name = pair.child(Rule::tag_name).text().to_owned();
    let lines: Vec<Node> = pair.children().skip(1).collect();
    let span = lines[0].span().to(lines[lines.len() - 1].span());
    let written = match &lines[..] {
        [first, second] => format!("{} {}", first.text().trim_end(), second.text().trim_start()),
        [only] if only.rule() == Rule::unclosed_value => {
            only.text().trim_end().trim_end_matches('"').into()
        }
        _ => lines[0].text().to_owned(),
    };
    let node = Tags::unescape(standard_value(&name, &written)).into_owned();
    TagPair { name, value: Spanned { node, span }, is_mended: pair.rule() == Rule::mended_tag }
}

/// How many line breaks there are inside the tag pair that a text begins with.
pub fn line_breaks_in_tag(text: &str) -> usize {
    let length = matched(Rule::tag_pair, text).or_else(|| matched(Rule::mended_tag, text));
    count_lines(&text.as_bytes()[..length.unwrap_or(0)])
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
    epd(&parse(Rule::epd_line, line, 0)?)
}

pub(in crate::syntax) fn epd(node: &Node) -> Result<EpdLine> {
    let fen = node.first();
    let mut setup = board::fen(&fen)?;
    if fen.find(Rule::fen_en_passant).is_none()
        && let Some(extra) = node.children().nth(1).filter(|part| part.rule() != Rule::input_end)
    {
        let word = extra.find(Rule::epd_opcode).unwrap_or(extra);
        return Err(Error::syntax(format!("{} is not a field of a FEN", quoted(word.text())))
            .at(word.span())
            .with_help("after the board come `w` or `b`, castling rights, and a square or `-`"));
    }
    let operations: Vec<Operation> =
        node.all(Rule::epd_operation).map(|part| operation(&part)).collect();
    for Operation { opcode, value, .. } in &operations {
        match (opcode.as_str(), value.parse()) {
            ("hmvc", Ok(halfmoves @ ..=limits::FEN_COUNTER)) => setup.halfmoves = halfmoves,
            ("fmvn", Ok(move_number @ ..=limits::FEN_COUNTER)) => setup.move_number = move_number,
            _ => {}
        }
    }
    let tail = node.find(Rule::epd_tail).map(|tail| tail.span());
    Ok(EpdLine { setup: fen.spanned(setup), operations, tail })
}

fn operation(node: &Node) -> Operation {
    let opcode = node.first().text();
    let operand =
        |node: Node| if node.rule() == Rule::text { text_value(&node) } else { node.text().into() };
    Operation {
        opcode: opcode.into(),
        value: node.children().skip(1).map(operand).collect::<Vec<_>>().join(" "),
        operands: node.text()[opcode.len()..].trim_start().into(),
    }
}

pub fn opens_with_fen(text: &str) -> bool {
    matched(Rule::fen_opening, text).is_some()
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

pub fn opens_with_unknown_word(text: &str) -> bool {
    let first_part = parse(Rule::pgn_game, text, 0).ok().and_then(|game| game.children().next());
    first_part.is_some_and(|part| part.rule() == Rule::unknown_text)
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

pub fn is_tag_name(text: &str) -> bool {
    is_whole(Rule::tag_name, text)
}

/// The results of White and of Black, each seen as White, if a Result tag says that they were awarded.
pub fn parse_award(tag: &str) -> Option<[GameResult; 2]> {
    if tag.is_empty() || GameResult::from_text(tag).is_some() {
        return None;
    }
    let award = parse(Rule::award, tag, 0).ok()?;
    let mut results = award.children().map(|points| match points.rule() {
        Rule::whole_point => GameResult::WhiteWins,
        Rule::half_point => GameResult::Draw,
        _ => GameResult::BlackWins,
    });
    Some([results.next()?, results.next()?])
}

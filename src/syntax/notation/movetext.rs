//! Building moves, and the lines that they stand in.

use crate::chess::{
    CheckMark, Color, Comment, File, GameResult, Nag, PieceLetter, Rank, Role, Square, Step, Wing,
    Written,
};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::source::Spanned;
use crate::syntax::ast::{MoveItem, MoveText, Movetext};
use crate::syntax::expectation::word_hint;
use crate::syntax::grammar::{Node, Rule, parse};
use crate::words::quoted;

pub fn parse_moves(text: &str) -> Result<Movetext> {
    Ok(items(&parse(Rule::lone_moves, text, 0)?, 0))
}

/// The items among a rule's children. Nothing after the first fault is kept.
pub(in crate::syntax) fn items(parent: &Node, depth: usize) -> Movetext {
    items_of(parent.children(), depth)
}

pub(in crate::syntax) fn items_of<'t>(
    nodes: impl IntoIterator<Item = Node<'t>>,
    depth: usize,
) -> Movetext {
    let mut items = Movetext::new();
    for node in nodes {
        let Some(item) = item(&node, depth) else { continue };
        let is_fault = matches!(item, MoveItem::Fault(_));
        items.push(node.spanned(item));
        if is_fault {
            break;
        }
    }
    items
}

fn item(node: &Node, depth: usize) -> Option<MoveItem> {
    let text = node.text();
    let fault = |error: Error| MoveItem::Fault(error.at(node.span()));
    Some(match node.rule() {
        Rule::written_move => MoveItem::Move(move_text(node).node),
        Rule::move_number => {
            let dots = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
            let is_blacks = dots.contains('…') || dots.matches('.').count() > 1;
            let number = text[..text.len() - dots.len()].parse().ok()?;
            MoveItem::Number(number, if is_blacks { Color::Black } else { Color::White })
        }
        Rule::nag => match text[1..].parse() {
            Ok(number) => MoveItem::Nag(Nag(number)),
            Err(_) => {
                fault(Error::syntax(format!("{} is no glyph: they end at $255", quoted(text))))
            }
        },
        Rule::sign if text == "N" => MoveItem::LetterSign('N', Nag::NOVELTY),
        Rule::sign if text == "D" => MoveItem::LetterSign('D', Nag::DIAGRAM),
        Rule::move_mark | Rule::sign => MoveItem::Nag(sign(text)),
        Rule::line_comment => MoveItem::Comment(Comment::reflow(node.first().text())),
        Rule::brace_comment if node.find(Rule::comment_close).is_none() => {
            MoveItem::Fault(unclosed(node, "comment", '}'))
        }
        Rule::brace_comment => MoveItem::Comment(Comment::reflow(node.first().text())),
        Rule::variation if depth == limits::VARIATION_DEPTH => fault(Error::too_deeply_nested()),
        Rule::variation => {
            let mut inner = items(node, depth + 1);
            let is_closed = node.find(Rule::variation_close).is_some();
            if !is_closed {
                inner.push(node.spanned(MoveItem::Fault(unclosed(node, "variation", ')'))));
            }
            MoveItem::Variation { items: inner, is_closed }
        }
        Rule::result => MoveItem::Result(result(text)),
        Rule::stray_bracket => passed_over(node, "this `)` closes no variation"),
        Rule::stray_tag_end => passed_over(node, "this `]` closes no tag"),
        Rule::stray_brace => passed_over(node, "this `}` closes no comment"),
        Rule::broken_tag => fault(
            Error::syntax(format!("{} is not a tag pair", quoted(text)))
                .with_help("a tag pair is written `[Name \"value\"]`"),
        ),
        Rule::unknown_text => fault(
            Error::syntax(format!("{} is not a move", quoted(text))).with_any_help(word_hint(text)),
        ),
        _ => return None,
    })
}

fn passed_over(node: &Node, complaint: &str) -> MoveItem {
    MoveItem::Warning(Error::syntax(format!("{complaint}, and is passed over")).at(node.span()))
}

fn unclosed(node: &Node, what: &str, closer: char) -> Error {
    let kind = if node.is_last() { ErrorKind::Incomplete } else { ErrorKind::Syntax };
    let start = node.span().start;
    Error::new(kind, format!("this {what} is never closed"))
        .at((start..start + 1).into())
        .with_help(format!("end it with `{closer}`"))
}

/// The numbers are the PGN standard's, and from 140 on those that ChessBase added.
fn sign(text: &str) -> Nag {
    let is_dash = |letter| ('\u{2010}'..='\u{2015}').contains(&letter) || letter == '\u{2212}';
    Nag(match text.replace(is_dash, "-").as_str() {
        "!" => 1,
        "?" => 2,
        "!!" => 3,
        "??" => 4,
        "!?" => 5,
        "?!" => 6,
        "□" => 7,
        "=" => 10,
        "∞" => 13,
        "⩲" | "+=" | "+/=" => 14,
        "⩱" | "=+" | "=/+" => 15,
        "±" | "+/-" => 16,
        "∓" | "-/+" => 17,
        "+-" => 18,
        "-+" => 19,
        "⨀" => 22,
        "⟳" => 32,
        "↑" => 36,
        "→" => 40,
        "=/∞" => 44,
        "⇆" => 132,
        "∆" | "Δ" => 140,
        "⌓" => 142,
        "TN" => Nag::NOVELTY.0,
        other => unreachable!("{other} is not a sign"),
    })
}

pub(in crate::syntax) fn result(text: &str) -> GameResult {
    match (text.chars().next(), text.chars().next_back()) {
        (Some('1'), Some('0')) => GameResult::WhiteWins,
        (Some('0'), Some('1')) => GameResult::BlackWins,
        (Some('*'), _) => GameResult::Unknown,
        _ => GameResult::Draw,
    }
}

pub(in crate::syntax) fn move_text(node: &Node) -> Spanned<MoveText> {
    let shape = node.first();
    let mut has_cyrillic_file = false;
    let written = match shape.rule() {
        Rule::null_move => Written::Null,
        Rule::short_castling => Written::Castle(Wing::King),
        Rule::long_castling => Written::Castle(Wing::Queen),
        _ => Written::Step(step(&shape, &mut has_cyrillic_file)),
    };
    let mark =
        |mark: Node| if mark.text().starts_with('#') { CheckMark::Mate } else { CheckMark::Check };
    node.spanned(MoveText {
        written,
        check: node.find(Rule::check_mark).map(mark),
        has_cyrillic_file,
    })
}

fn step(node: &Node, has_cyrillic_file: &mut bool) -> Step<PieceLetter> {
    let mut file = |node: &Node| {
        *has_cyrillic_file |= !node.text().is_ascii();
        match node.text() {
            "а" => File::A,
            "с" => File::C,
            "е" => File::E,
            latin => File::index(usize::from(latin.as_bytes()[0] - b'a')),
        }
    };
    let rank = |node: &Node| Rank::index(usize::from(node.text().as_bytes()[0] - b'1'));
    let target = node.child(Rule::target);
    let to = Square::new(file(&target.first()), rank(&target.child(Rule::rank)));
    let mut step = Step {
        piece: None,
        color: None,
        from_file: None,
        from_rank: None,
        capture: false,
        to,
        promotion: None,
    };
    for part in node.children() {
        match part.rule() {
            Rule::piece_letter | Rule::lazy_letter => step.piece = Some(letter(part.text())),
            Rule::black_letter => {
                (step.piece, step.color) = (Some(letter(part.text())), Some(Color::Black))
            }
            Rule::file => step.from_file = Some(file(&part)),
            Rule::rank => step.from_rank = Some(rank(&part)),
            Rule::capture | Rule::colon_capture => step.capture = true,
            Rule::promotion => {
                let written = part.first().text();
                let is_uci = step.piece.is_none() && step.from().is_some();
                let uci_role = if is_uci { written.parse::<Role>().ok() } else { None };
                step.promotion =
                    Some(uci_role.map_or_else(|| letter(written), PieceLetter::Universal));
            }
            _ => {}
        }
    }
    step
}

fn letter(text: &str) -> PieceLetter {
    const FIGURINES: [Role; 6] =
        [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
    let mut letters = text.chars().flat_map(char::to_uppercase);
    match (letters.next().unwrap_or_default(), letters.next()) {
        (figurine @ '♔'..='♟', _) => {
            PieceLetter::Universal(FIGURINES[(figurine as usize - '♔' as usize) % 6])
        }
        (_, Some(_)) => PieceLetter::UkrainianKing,
        (letter, None) => PieceLetter::Letter(letter),
    }
}

/// The first fault of syntax, in whichever variation it lies.
pub fn first_fault(items: &[Spanned<MoveItem>]) -> Option<&Error> {
    items.iter().find_map(|item| match &item.node {
        MoveItem::Fault(fault) => Some(fault),
        MoveItem::Variation { items, .. } => first_fault(items),
        _ => None,
    })
}

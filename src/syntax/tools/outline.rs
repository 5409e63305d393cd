//! A statement's tree as a person is shown it, with every bracket that was meant.

use crate::chess::{BitBoard, geometry};
use crate::error::{Error, ErrorKind, Result};
use crate::source::{Span, Spanned};
use crate::syntax::ast::{Domain, Expr, ExprKind, MoveItem, Phrase, Prefix, Statement, TagPair};
use crate::syntax::grammar::{Node, Rule, parse_unless_silent};
use crate::syntax::notation::board;
use crate::syntax::text_literal;
use crate::words::{nearest, quoted};

#[derive(Debug)]
pub struct Outline {
    /// `expression`, or the name of a rule.
    pub kind: String,
    /// Empty where its children say all.
    pub text: String,
    pub span: Span,
    pub children: Vec<Outline>,
}

impl Outline {
    pub const EXPRESSION: &str = "expression";

    fn new(kind: &str, text: &str, span: Span, children: Vec<Self>) -> Self {
        Self { kind: kind.into(), text: text.into(), span, children }
    }

    pub fn of(statement: &Spanned<Statement>, source: &str) -> Self {
        let span = statement.span;
        let leaf = |kind| Self::new(kind, source[span.range()].trim_end(), span, Vec::new());
        match &statement.node {
            Statement::Board(_) => leaf("board"),
            Statement::Record(_) => leaf("epd_record"),
            Statement::Broken(_) => leaf("broken_statement"),
            Statement::Game(game) => {
                let tag = |tag: &TagPair| {
                    let text = format!("{} {}", tag.name, text_literal(&tag.value.node));
                    Self::new("tag", &text, tag.value.span, Vec::new())
                };
                let children = game.tags.iter().map(tag).chain(items(&game.movetext, source));
                Self::new("game", "", span, children.collect())
            }
            Statement::Moves(moves) | Statement::MoreMoves(moves) => {
                Self::new("moves", "", span, items(moves, source))
            }
            Statement::Command(phrase) => command(phrase, source),
            Statement::Expression(expr) => expression(expr, source),
        }
    }

    /// What one rule of the grammar makes of a whole text.
    pub fn by_rule(name: &str, text: &str) -> Result<Self> {
        let names: Vec<_> = Rule::all_rules().iter().map(|rule| format!("{rule:?}")).collect();
        let index = names.iter().position(|known| known == name).ok_or_else(|| {
            let near = nearest(name, names.iter().map(String::as_str));
            Error::new(ErrorKind::Name, format!("the grammar has no rule {}", quoted(name)))
                .with_any_help(near.map(|rule| format!("did you mean `{rule}`?")))
                .with_help("try `statement`, `expression`, `written_move`, `fen` or `pgn_game`")
        })?;
        let parsed = parse_unless_silent(Rule::all_rules()[index], text, 0);
        let node = parsed
            .map_err(|it| it.with_context(format!("this is no `{name}`")))?
            .ok_or_else(|| {
                Error::new(ErrorKind::Name, format!("`{name}` is only a part of other rules"))
                    .with_help("try one that has no `_` before its `{` in the grammar")
            })?;
        let rest = text[node.span().end..].trim_end_matches(['\r', '\n']);
        if !rest.is_empty() {
            let span = (node.span().end..node.span().end + rest.len()).into();
            return Err(Error::syntax(format!("`{name}` ends before {}", quoted(rest))).at(span));
        }
        // The grammar lets ranks and rows of any length pass, so that they can be counted.
        for part in node.descendants().chain([node.clone()]) {
            if let Rule::fen | Rule::rows = part.rule() {
                board::literal(&part)?;
            }
        }
        Ok(matched(&node))
    }
}

fn matched(node: &Node) -> Outline {
    let children = node.children().map(|child| matched(&child)).collect();
    Outline::new(&format!("{:?}", node.rule()), node.text(), node.span(), children)
}

fn items(moves: &[Spanned<MoveItem>], source: &str) -> Vec<Outline> {
    let item = |Spanned { node, span }: &Spanned<MoveItem>| {
        let kind = match node {
            MoveItem::Variation { items: inner, .. } => {
                return Outline::new("variation", "", *span, items(inner, source));
            }
            MoveItem::Move(_) => "move",
            MoveItem::Number(..) => "move_number",
            MoveItem::Nag(_) | MoveItem::LetterSign(..) => "glyph",
            MoveItem::Comment(_) => "comment",
            MoveItem::Result(_) => "result",
            MoveItem::Warning(_) | MoveItem::Fault(_) => "unknown_text",
        };
        Outline::new(kind, source[span.range()].trim_end(), *span, Vec::new())
    };
    moves.iter().map(item).collect()
}

fn command(phrase: &Phrase, source: &str) -> Outline {
    use Rule::{
        by, close_paren, close_quote, close_raw, comma, equals, raw_body, text_body, up_to, within,
    };
    let says_nothing = |part: &Phrase| {
        [
            by,
            close_paren,
            close_quote,
            close_raw,
            comma,
            equals,
            raw_body,
            text_body,
            up_to,
            within,
            phrase.rule,
        ]
        .contains(&part.rule)
    };
    let parts =
        phrase.parts.iter().filter(|part| !says_nothing(part)).map(|it| command(it, source));
    let arguments = phrase.arguments.iter().map(|argument| expression(argument, source));
    let mut children: Vec<_> = parts.chain(arguments).collect();
    children.sort_by_key(|child| child.span.start);
    for (index, block) in phrase.blocks.iter().enumerate() {
        let statements = block.iter().map(|inner| Outline::of(inner, source)).collect();
        let kind = if index == 0 { "do" } else { "else" };
        children.push(Outline::new(kind, "", phrase.text.span, statements));
    }
    let is_word =
        children.is_empty() && !phrase.rule.is_command() && phrase.rule != Rule::parameters;
    let text = if is_word { phrase.text.node.trim_end() } else { "" };
    Outline::new(&format!("{:?}", phrase.rule), text, phrase.text.span, children)
}

fn expression(expr: &Expr, source: &str) -> Outline {
    let children: Vec<_> = expr.node.parts().into_iter().map(|it| expression(it, source)).collect();
    let parts: Vec<&str> = children.iter().map(|child| child.text.as_str()).collect();
    let written = |span: Span| &source[span.range()];
    let over = |word: &str, domain: &Domain| match domain {
        Domain::Squares(name, _) => format!("({word} {} in {}: {})", name.node, parts[0], parts[1]),
        Domain::Moves => format!("({word} move: {})", parts[0]),
        Domain::Branches => format!("({word} branch: {})", parts[0]),
    };
    let text = match &expr.node {
        &ExprKind::Squares(set) => format!("[{}]", squares(set)),
        &ExprKind::Pieces(piece, BitBoard::FULL) => piece.letter().into(),
        &ExprKind::Pieces(piece, square) => format!("{}{}", piece.letter(), squares(square)),
        ExprKind::Number(number) => number.map_or("none".into(), |number| number.to_string()),
        ExprKind::Fraction(digits) => digits.clone(),
        ExprKind::Date(date) => date.to_string(),
        ExprKind::Truth(truth) => truth.to_string(),
        ExprKind::Text(text) => text_literal(text),
        ExprKind::Tag(name) => format!("@{name}"),
        ExprKind::Stipulation(stipulation) => stipulation.to_string(),
        ExprKind::MatchCount => "count(matches)".into(),
        ExprKind::Call(name, _) if parts.is_empty() => name.node.clone(),
        ExprKind::Call(name, _) => format!("{}({})", name.node, parts.join(", ")),
        ExprKind::Prefix(Prefix::Not, _) => format!("(not {})", parts[0]),
        ExprKind::Prefix(Prefix::Complement, _) => format!("(~{})", parts[0]),
        ExprKind::Prefix(Prefix::Negate, _) => format!("(-{})", parts[0]),
        ExprKind::Infix(operator, ..) => {
            format!("({} {} {})", parts[0], written(operator.span), parts[1])
        }
        ExprKind::Played(mv) => format!("(played {})", written(mv.span)),
        ExprKind::Loop(quantifier, domain, _) => {
            over(["any", "every", "which"][*quantifier as usize], domain)
        }
        ExprKind::Fold(fold, domain, _) => over(fold.name(), domain),
        ExprKind::After(moves, _) => {
            let moves: Vec<_> = moves.iter().map(|mv| written(mv.span)).collect();
            format!("(after {}: {})", moves.join(" "), parts[0])
        }
        ExprKind::Without(..) => format!("(without {}: {})", parts[0], parts[1]),
        ExprKind::If { .. } => format!("(if {}: {} else {})", parts[0], parts[1], parts[2]),
        ExprKind::Let { name, .. } => format!("(let {} = {}: {})", name.node, parts[0], parts[1]),
    };
    Outline { kind: Outline::EXPRESSION.into(), text, span: expr.span, children }
}

fn squares(set: BitBoard) -> String {
    geometry::by_name(set).map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
}

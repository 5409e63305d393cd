//! Building expressions: precedence, literals and the limit on depth.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::ast::{
    Arithmetic, Comparison, Domain, Expr, ExprKind, Fold, Infix, Name, Prefix, Quantifier,
};
use super::grammar::{Node, Rule, is_whole, parse};
use super::notation::movetext::move_text;
use super::notation::stipulation;
use crate::chess::{BitBoard, Date, Letters, Piece, Square, geometry};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::source::{Span, Spanned};
use crate::words::quoted;

/// From loosest to tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let infix = |rule| Op::infix(rule, Assoc::Left);
    let comparisons = [Rule::not_equal, Rule::less, Rule::at_most, Rule::greater, Rule::at_least];
    let relations = comparisons.into_iter().chain([Rule::within, Rule::contains, Rule::matches]);
    PrattParser::new()
        .op(infix(Rule::then))
        .op(infix(Rule::or))
        .op(infix(Rule::and))
        .op(Op::prefix(Rule::not))
        .op(relations.map(infix).fold(infix(Rule::equal), |level, op| level | op))
        .op(infix(Rule::union))
        .op(infix(Rule::intersection))
        .op(infix(Rule::plus) | infix(Rule::minus))
        .op(infix(Rule::times)
            | infix(Rule::divided)
            | infix(Rule::quotient)
            | infix(Rule::remainder))
        .op(Op::prefix(Rule::complement) | Op::prefix(Rule::negate))
});

pub fn parse_expression(text: &str) -> Result<Expr> {
    build(&parse(Rule::lone_expression, text, 0)?.first())
}

pub(super) fn build(node: &Node) -> Result<Expr> {
    Ok(nested(node, 0)?.expr)
}

/// An expression and the height of its tree.
struct Nested {
    expr: Expr,
    height: usize,
}

impl Nested {
    fn new(node: ExprKind, span: Span, height: usize) -> Result<Self> {
        within_limit(height, span)?;
        Ok(Self { expr: Spanned { node, span }, height })
    }

    fn join(self, (operator, right): (Spanned<Infix>, Self)) -> Result<Self> {
        let (span, height) = (self.expr.span.to(right.expr.span), self.height.max(right.height));
        Self::new(ExprKind::Infix(operator, self.expr.into(), right.expr.into()), span, height + 1)
    }
}

/// Operands of one operator whose grouping does not matter, as in a long list with `or`.
struct Chain {
    first: Nested,
    rest: Vec<(Spanned<Infix>, Nested)>,
}

impl Chain {
    fn of(first: Nested) -> Self {
        Self { first, rest: Vec::new() }
    }

    fn followed_by(mut self, operator: Spanned<Infix>, right: Nested) -> Result<Self> {
        let is_free =
            matches!(operator.node, Infix::Or | Infix::And | Infix::Union | Infix::Intersection);
        if !is_free || self.rest.last().is_some_and(|(last, _)| last.node != operator.node) {
            self = Self::of(self.into_tree()?);
        }
        self.rest.push((operator, right));
        if is_free { Ok(self) } else { self.into_tree().map(Self::of) }
    }

    /// A long one is halved, so that it is not deep.
    fn into_tree(mut self) -> Result<Nested> {
        const SHORT: usize = 16;
        if self.rest.len() <= SHORT {
            return self.rest.into_iter().try_fold(self.first, Nested::join);
        }
        let mut rest = self.rest.split_off(self.rest.len() / 2);
        let (operator, first) = rest.remove(0);
        self.into_tree()?.join((operator, Self { first, rest }.into_tree()?))
    }
}

fn within_limit(depth: usize, span: Span) -> Result<()> {
    if depth <= limits::EXPRESSION_DEPTH {
        return Ok(());
    }
    let levels = format!("{} levels of brackets and operators", limits::EXPRESSION_DEPTH);
    Err(Error::limit("this expression is too deep", levels).at(span))
}

fn nested(node: &Node, depth: usize) -> Result<Nested> {
    let is_prefix =
        |part: &Node| matches!(part.rule(), Rule::not | Rule::complement | Rule::negate);
    let depth = depth + node.children().filter(is_prefix).count();
    within_limit(depth, node.span())?;
    if let (Some(_), Some(or)) = (node.find(Rule::then), node.find(Rule::or)) {
        return Err(Error::syntax("`or` beside `then` needs brackets")
            .at(or.span())
            .with_help("write `(A or B) then C`, or `A or (B then C)`"));
    }
    let (pair, offset) = node.clone().into_parts();
    PRECEDENCE
        .map_primary(|pair| operand(&Node::new(pair, offset), depth + 1).map(Chain::of))
        .map_prefix(|pair, operand| {
            let (operator, Nested { expr, height }) =
                (Node::new(pair, offset), operand?.into_tree()?);
            let span = operator.span().to(expr.span);
            Nested::new(ExprKind::Prefix(prefix(operator.rule()), Box::new(expr)), span, height + 1)
                .map(Chain::of)
        })
        .map_infix(|left, pair, right| {
            let (left, operator, right) = (left?, Node::new(pair, offset), right?.into_tree()?);
            left.followed_by(operator.spanned(infix(operator.rule())), right)
        })
        .parse(pair.into_inner())?
        .into_tree()
}

fn prefix(rule: Rule) -> Prefix {
    match rule {
        Rule::not => Prefix::Not,
        Rule::complement => Prefix::Complement,
        _ => Prefix::Negate,
    }
}

fn infix(rule: Rule) -> Infix {
    match rule {
        Rule::then => Infix::Then,
        Rule::or => Infix::Or,
        Rule::and => Infix::And,
        Rule::within => Infix::In,
        Rule::contains => Infix::Contains,
        Rule::matches => Infix::Matches,
        Rule::union => Infix::Union,
        Rule::intersection => Infix::Intersection,
        Rule::equal => Infix::Compare(Comparison::Equal),
        Rule::not_equal => Infix::Compare(Comparison::NotEqual),
        Rule::less => Infix::Compare(Comparison::Less),
        Rule::at_most => Infix::Compare(Comparison::AtMost),
        Rule::greater => Infix::Compare(Comparison::Greater),
        Rule::at_least => Infix::Compare(Comparison::AtLeast),
        Rule::plus => Infix::Arithmetic(Arithmetic::Plus),
        Rule::minus => Infix::Arithmetic(Arithmetic::Minus),
        Rule::times => Infix::Arithmetic(Arithmetic::Times),
        Rule::divided => Infix::Arithmetic(Arithmetic::Divided),
        Rule::quotient => Infix::Arithmetic(Arithmetic::Quotient),
        Rule::remainder => Infix::Arithmetic(Arithmetic::Remainder),
        other => unreachable!("{other:?} is not an operator"),
    }
}

fn operand(node: &Node, depth: usize) -> Result<Nested> {
    let holder = node.find(Rule::arguments).unwrap_or_else(|| node.clone());
    let parts = holder.all(Rule::expression).map(|part| nested(&part, depth));
    let parts = parts.collect::<Result<Vec<_>>>()?;
    let height = parts.iter().map(|part| part.height + 1).max().unwrap_or(0);
    let mut parts = parts.into_iter().map(|part| part.expr);
    let mut part = || Box::new(parts.next().expect("the grammar requires this part"));
    let kind = match node.rule() {
        Rule::group => part().node,
        Rule::call => {
            let name = node.child(Rule::name);
            ExprKind::Call(name.spanned(name.text().into()), parts.collect())
        }
        Rule::played => ExprKind::Played(move_text(&node.child(Rule::written_move))),
        Rule::over_moves => over(node, Domain::Moves, part()),
        Rule::over_branches => over(node, Domain::Branches, part()),
        Rule::over_squares => {
            let domain = Domain::Squares(binding(&node.child(Rule::binding))?, part());
            over(node, domain, part())
        }
        Rule::after => {
            ExprKind::After(node.all(Rule::written_move).map(|mv| move_text(&mv)).collect(), part())
        }
        Rule::without => ExprKind::Without(part(), part()),
        Rule::conditional => ExprKind::If { condition: part(), then: part(), otherwise: part() },
        Rule::let_in => ExprKind::Let {
            name: binding(&node.child(Rule::binding))?,
            value: part(),
            body: part(),
        },
        _ => literal(node)?,
    };
    Nested::new(kind, node.span(), height)
}

fn literal(node: &Node) -> Result<ExprKind> {
    let text = node.text();
    Ok(match node.rule() {
        Rule::square_word => ExprKind::Squares(square(text).bitboard()),
        Rule::square_list => ExprKind::Squares(square_set(node)),
        Rule::rectangle => {
            let (first, last) = (&text[..2], &text[text.len() - 2..]);
            ExprKind::Squares(geometry::rectangle(square(first), square(last)))
        }
        Rule::piece_set => ExprKind::Pieces(piece(node), BitBoard::FULL),
        Rule::piece_on_square => ExprKind::Pieces(piece(node), square(&text[1..]).bitboard()),
        Rule::number => ExprKind::Number(Some(text.parse().map_err(|_| {
            Error::value("overflow: this number does not fit in 64 bits").at(node.span())
        })?)),
        Rule::constant => text.parse().map_or(ExprKind::Number(None), ExprKind::Truth),
        Rule::text => ExprKind::Text(text_value(node)),
        Rule::decimal => ExprKind::Fraction(text.into()),
        Rule::date => ExprKind::Date(date(text).map_err(|error| error.at(node.span()))?),
        Rule::match_count => ExprKind::MatchCount,
        Rule::tag => ExprKind::Tag(text[1..].into()),
        Rule::stipulation => ExprKind::Stipulation(stipulation::build(node)?),
        other => unreachable!("{other:?} is not an operand"),
    })
}

fn date(text: &str) -> Result<Date> {
    let is_real = |date: &Date| date.month == 0 || date.day == 0 || date.day_number().is_some();
    Date::parse(text).filter(is_real).ok_or_else(|| {
        Error::value(format!("{} is no date", quoted(text)))
            .with_help("write year-month-day; for arithmetic, put spaces between the numbers")
    })
}

/// The month that is meant by `2025-06` or `2025.06`, if an expression is written so.
pub fn parse_month(written: &str) -> Result<Option<Date>> {
    let written = written.trim_matches(['(', ')', ' ']);
    is_whole(Rule::month, written).then(|| date(written)).transpose()
}

fn over(node: &Node, domain: Domain, body: Box<Expr>) -> ExprKind {
    match node.first().text() {
        "any" => ExprKind::Loop(Quantifier::Any, domain, body),
        "every" => ExprKind::Loop(Quantifier::Every, domain, body),
        "which" => ExprKind::Loop(Quantifier::Which, domain, body),
        "sum" => ExprKind::Fold(Fold::Sum, domain, body),
        "min" => ExprKind::Fold(Fold::Min, domain, body),
        _ => ExprKind::Fold(Fold::Max, domain, body),
    }
}

pub(super) fn square(name: &str) -> Square {
    name.to_ascii_lowercase().parse().expect("the grammar has matched a square")
}

pub(super) fn square_set(list: &Node) -> BitBoard {
    list.all(Rule::listed_square).map(|listed| square(listed.text())).collect()
}

pub(super) fn piece(node: &Node) -> Piece {
    node.text()
        .chars()
        .next()
        .and_then(Piece::from_letter)
        .expect("the grammar has matched a piece")
}

/// How a text is written in a program.
pub fn text_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

pub(super) fn text_value(node: &Node) -> String {
    match node.find(Rule::raw_body) {
        Some(raw) => raw.text().into(),
        None => unescaped(node.child(Rule::text_body).text()),
    }
}

/// Of what stands in double quotes. A backslash that begins no escape stands for itself, as regular
/// expressions need.
pub fn unescaped(body: &str) -> String {
    body.split("\\\\")
        .map(|piece| piece.replace("\\\"", "\"").replace("\\n", "\n"))
        .collect::<Vec<_>>()
        .join("\\")
}

/// Fails unless `let` would take the word as a name.
pub fn check_name(word: &str) -> Result<()> {
    let node = parse(Rule::binding, word, 0).ok().filter(|node| node.text() == word);
    let no_word = || {
        Error::new(ErrorKind::Name, format!("{} cannot be a name", quoted(word)))
            .with_help("a name is letters, digits and `_`, and begins with no digit")
    };
    binding(&node.ok_or_else(no_word)?).map(drop)
}

pub(super) fn binding(node: &Node) -> Result<Name> {
    let word = node.text();
    let is_english_move = || {
        let parsed = parse(Rule::written_move, word, 0).ok().filter(|mv| mv.text() == word);
        parsed.is_some_and(|mv| move_text(&mv).node.in_letters(Letters::English).is_ok())
    };
    let meaning = if is_whole(Rule::keyword, word) {
        "a reserved word"
    } else if is_whole(Rule::piece_set, word) {
        "a piece letter"
    } else if is_whole(Rule::square_word, word) {
        "a square"
    } else if is_english_move() {
        "a move"
    } else {
        return Ok(node.spanned(word.into()));
    };
    Err(Error::new(ErrorKind::Name, format!("`{word}` is {meaning}, so it cannot be a name"))
        .at(node.span())
        .with_help(format!("choose another, such as `my_{word}`")))
}

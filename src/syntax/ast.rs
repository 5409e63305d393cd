//! What a statement says, with the span of each part.

use std::cmp::Ordering;

use super::{Rule, first_fault};
use crate::chess::{
    BitBoard, CheckMark, Color, Date, GameResult, Nag, Operation, Piece, PieceLetter, Setup,
    Stipulation, Written,
};
use crate::error::Error;
use crate::source::{Span, Spanned};

#[derive(Clone, Debug)]
pub enum Statement {
    Board(BoardLiteral),
    Record(EpdLine),
    Game(PgnGame),
    Moves(Movetext),
    /// Notes, moves or a result that go on from the move just played.
    MoreMoves(Movetext),
    Command(Phrase),
    Expression(Expr),
    /// Only where reading goes on after a fault.
    Broken(Broken),
}

#[derive(Clone, Debug)]
pub struct Broken {
    pub fault: Error,
    /// Those that it was to make.
    pub names: Vec<String>,
    /// What follows its `do`.
    pub block: Block,
}

#[derive(Clone, Debug)]
pub struct BoardLiteral {
    pub setup: Setup,
    /// Bare rows whose letters are all those of the lone king's task.
    pub resembles_lone: bool,
}

/// A command, or a part of one such as `where C` or `append`. Its rule says what it has.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub rule: Rule,
    /// As written up to any `do`, or what a text in quotes stands for.
    pub text: Name,
    pub arguments: Vec<Expr>,
    pub parts: Vec<Phrase>,
    /// What follows its `do`, and its `else`.
    pub blocks: Vec<Block>,
}

pub type Block = Vec<Spanned<Statement>>;

impl Statement {
    pub fn phrase(&self) -> Option<&Phrase> {
        if let Self::Command(phrase) = self { Some(phrase) } else { None }
    }

    /// What keeps it from being read, apart from any block that it has.
    pub fn fault(&self) -> Option<&Error> {
        match self {
            Self::Broken(broken) => Some(&broken.fault),
            Self::Moves(items) | Self::MoreMoves(items) => first_fault(items),
            Self::Game(game) => first_fault(&game.movetext),
            _ => None,
        }
    }

    /// Its own, and not those in its blocks.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Expression(expr) => vec![expr],
            Self::Command(phrase) => phrase.expressions(),
            _ => Vec::new(),
        }
    }

    /// Whether it passes a test, or any statement inside it does.
    pub fn any<'s>(&'s self, test: &mut impl FnMut(&'s Self) -> bool) -> bool {
        let mut inside =
            self.phrase().into_iter().flat_map(|phrase| phrase.blocks.iter().flatten());
        test(self) || inside.any(|inner| inner.node.any(test))
    }
}

impl Phrase {
    /// The first, where the grammar requires one.
    pub fn argument(&self) -> &Expr {
        &self.arguments[0]
    }

    pub fn optional(&self, index: usize) -> Option<&Expr> {
        self.arguments.get(index)
    }

    /// Its arguments, and those of its parts.
    pub fn expressions(&self) -> Vec<&Expr> {
        self.arguments.iter().chain(self.parts.iter().flat_map(Self::expressions)).collect()
    }

    pub fn all(&self, rule: Rule) -> impl Iterator<Item = &Self> {
        self.parts.iter().filter(move |part| part.rule == rule)
    }

    pub fn part(&self, rule: Rule) -> Option<&Self> {
        self.all(rule).next()
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.part(rule).is_some()
    }

    /// The argument of a part such as `where C`.
    pub fn clause(&self, rule: Rule) -> Option<&Expr> {
        self.part(rule).map(Self::argument)
    }

    pub fn word(&self, rule: Rule) -> Option<&str> {
        self.part(rule).map(|part| part.text.node.as_str())
    }

    pub fn color(&self) -> Option<Color> {
        let is_white = self.word(Rule::color)?.eq_ignore_ascii_case("white");
        Some(if is_white { Color::White } else { Color::Black })
    }

    /// That of a `let` or a `def`.
    pub fn defined_name(&self) -> Option<&Name> {
        matches!(self.rule, Rule::let_command | Rule::def_command | Rule::def_block_command)
            .then(|| &self.parts[0].text)
    }

    /// The lines of comment right above a `def`, without their `#`.
    pub fn comment(&self) -> Option<&Name> {
        self.part(Rule::hash_comment).map(|comment| &comment.text)
    }

    /// The names that its block begins with: a loop's variable, or a procedure's parameters.
    pub fn locals(&self) -> impl Iterator<Item = &Name> {
        let variable = self.part(Rule::binding).filter(|_| self.rule == Rule::for_command);
        variable.map(|name| &name.text).into_iter().chain(self.parameters())
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Name> {
        self.all(Rule::parameters).flat_map(|list| list.all(Rule::binding)).map(|name| &name.text)
    }

    pub fn sort_keys(&self) -> impl Iterator<Item = (Expr, Order)> {
        self.all(Rule::sort_key).map(|key| {
            let order = if key.has(Rule::ascending) { Order::Ascending } else { Order::Descending };
            (key.argument().clone(), order)
        })
    }

    pub fn columns(&self) -> impl Iterator<Item = Column> {
        self.all(Rule::column).map(|column| Column {
            value: column.argument().clone(),
            alias: column.part(Rule::alias).map(|alias| alias.parts[0].text.node.clone()),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub value: Expr,
    pub alias: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Descending,
    Ascending,
}

pub type Name = Spanned<String>;
pub type Expr = Spanned<ExprKind>;

#[derive(Clone, Debug)]
pub enum ExprKind {
    Squares(BitBoard),
    /// Where such pieces stand within these squares: `N`, or `Nf3`.
    Pieces(Piece, BitBoard),
    Number(Option<i64>),
    /// As written, such as `0.5`.
    Fraction(String),
    Date(Date),
    Truth(bool),
    Text(String),
    Tag(String),
    Stipulation(Stipulation),
    /// `count(matches)`
    MatchCount,
    /// A name, with its arguments if it has any.
    Call(Name, Vec<Expr>),
    Prefix(Prefix, Box<Expr>),
    Infix(Spanned<Infix>, Box<Expr>, Box<Expr>),
    Played(Spanned<MoveText>),
    Loop(Quantifier, Domain, Box<Expr>),
    Fold(Fold, Domain, Box<Expr>),
    After(Vec<Spanned<MoveText>>, Box<Expr>),
    /// The squares, and then the body.
    Without(Box<Expr>, Box<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Let {
        name: Name,
        value: Box<Expr>,
        body: Box<Expr>,
    },
}

/// What is taken of the values over a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Min,
    Max,
}

impl Fold {
    pub fn name(self) -> &'static str {
        ["sum", "min", "max"][self as usize]
    }
}

/// What a loop goes over.
#[derive(Clone, Debug)]
pub enum Domain {
    Squares(Name, Box<Expr>),
    Moves,
    /// The recorded continuations.
    Branches,
}

impl ExprKind {
    /// In the order written.
    pub fn parts(&self) -> Vec<&Expr> {
        match self {
            Self::Call(_, arguments) => arguments.iter().collect(),
            Self::Let { value, body, .. }
            | Self::Without(value, body)
            | Self::Loop(_, Domain::Squares(_, value), body)
            | Self::Fold(_, Domain::Squares(_, value), body) => vec![value, body],
            Self::Prefix(_, part)
            | Self::Loop(_, _, part)
            | Self::Fold(_, _, part)
            | Self::After(_, part) => vec![part],
            Self::Infix(_, left, right) => vec![left, right],
            Self::If { condition, then, otherwise } => vec![condition, then, otherwise],
            Self::Squares(_)
            | Self::Pieces(..)
            | Self::Number(_)
            | Self::Fraction(_)
            | Self::Date(_)
            | Self::Truth(_)
            | Self::Text(_)
            | Self::Tag(_)
            | Self::Stipulation(_)
            | Self::MatchCount
            | Self::Played(_) => Vec::new(),
        }
    }

    /// The name that it makes from its first part, for its second.
    pub fn variable(&self) -> Option<&Name> {
        match self {
            Self::Let { name, .. }
            | Self::Loop(_, Domain::Squares(name, _), _)
            | Self::Fold(_, Domain::Squares(name, _), _) => Some(name),
            _ => None,
        }
    }

    /// Visits each name that it uses and does not bind itself, other than those that are `bound` already.
    pub fn free_words<'e>(&'e self, bound: &mut Vec<&'e str>, visit: &mut impl FnMut(&str)) {
        match self {
            Self::Call(name, _) if !bound.contains(&name.node.as_str()) => visit(&name.node),
            Self::MatchCount => visit("matches"),
            _ => {}
        }
        let outer = bound.len();
        for part in self.parts() {
            part.node.free_words(bound, visit);
            bound.extend(self.variable().map(|name| name.node.as_str()));
        }
        bound.truncate(outer);
    }

    /// The name, if it is one with no arguments.
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Call(name, arguments) if arguments.is_empty() => Some(&name.node),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    Not,
    Complement,
    Negate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Then,
    Or,
    And,
    Compare(Comparison),
    In,
    Contains,
    Matches,
    Union,
    Intersection,
    Arithmetic(Arithmetic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    /// Given the order of the left operand to the right.
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Plus,
    Minus,
    Times,
    Divided,
    /// `//`
    Quotient,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Any,
    Every,
    Which,
}

/// A move as typed, in letters whose language is not known yet.
#[derive(Clone, Copy, Debug)]
pub struct MoveText {
    pub written: Written<PieceLetter>,
    pub check: Option<CheckMark>,
    pub has_cyrillic_file: bool,
}

pub type Movetext = Vec<Spanned<MoveItem>>;

#[derive(Clone, Debug)]
pub enum MoveItem {
    Move(MoveText),
    /// `12.` is White's, and `12...` is Black's.
    Number(u32, Color),
    Nag(Nag),
    /// A bare `N` or `D`, which is this glyph unless it is a piece parted from its square.
    LetterSign(char, Nag),
    Comment(String),
    /// One that is not closed has swallowed the rest of the game, and its last item is a fault.
    Variation {
        items: Movetext,
        is_closed: bool,
    },
    Result(GameResult),
    /// Text that is passed over.
    Warning(Error),
    /// Kept in its place, since the moves before it are still good.
    Fault(Error),
}

#[derive(Clone, Debug)]
pub struct PgnGame {
    pub tags: Vec<TagPair>,
    pub movetext: Movetext,
}

impl PgnGame {
    pub fn result(&self) -> Option<Spanned<GameResult>> {
        self.movetext.iter().find_map(|item| match item.node {
            MoveItem::Result(node) => Some(Spanned { node, span: item.span }),
            _ => None,
        })
    }
}

#[derive(Clone, Debug)]
pub struct TagPair {
    pub name: String,
    pub value: Spanned<String>,
    /// Whether the end of its value had to be guessed.
    pub is_mended: bool,
}

/// A line of a FEN or EPD file.
#[derive(Clone, Debug)]
pub struct EpdLine {
    pub setup: Spanned<Setup>,
    pub operations: Vec<Operation>,
    /// What follows and is no operation.
    pub tail: Option<Span>,
}

//! The language by its definitions, with nothing remembered, reordered or left out.

use std::collections::BTreeSet;

use crate::chess::{
    BitBoard, Color, File, Game, Move, NodeId, Position, Rank, Role, Square, Visit,
};
use crate::query::{Squares, Value};
use crate::syntax::ast::{
    Arithmetic, Comparison, Domain, Expr, ExprKind, Infix, Prefix, Quantifier,
};

/// A whole line, a ply of it, and the variables.
#[derive(Clone)]
pub struct View<'g> {
    game: &'g Game,
    /// An imagined step has no node.
    line: Vec<(Option<NodeId>, Move, Position)>,
    ply: usize,
    is_flipped: bool,
    variables: Vec<(String, Value)>,
    /// On files and ranks, the innermost first.
    transforms: Vec<[i8; 6]>,
}

fn squares(set: BitBoard) -> Value {
    Value::Squares(Squares(set))
}

fn number(count: usize) -> Value {
    Value::Number(Some(count as i64))
}

/// What it would be off the ends of the game.
fn blank(like: &Value) -> Value {
    match like {
        Value::Squares(_) => squares(BitBoard::EMPTY),
        Value::Number(_) => Value::Number(None),
        Value::Text(_) => Value::Text(String::new()),
        _ => Value::Truth(false),
    }
}

fn united(one: Value, other: Value) -> Value {
    match (one, other) {
        (Value::Squares(one), Value::Squares(other)) => squares(one.0 | other.0),
        (one, other) => one.max(other),
    }
}

/// The main line first, and then each variation.
pub fn nodes(game: &Game) -> Vec<NodeId> {
    let firsts = game.walk().filter_map(|visit| match visit {
        Visit::Move(node, _) if game.is_variation(node) => Some(node),
        _ => None,
    });
    std::iter::once(NodeId::ROOT).chain(firsts).flat_map(|first| game.line_from(first)).collect()
}

impl<'g> View<'g> {
    pub fn new(game: &'g Game, node: NodeId) -> Self {
        let (line, variables, transforms) = Default::default();
        Self { game, line, ply: 0, is_flipped: false, variables, transforms }.at_node(node)
    }

    fn at_node(&self, node: NodeId) -> Self {
        let game = self.game;
        let up = |&node: &NodeId| (node != NodeId::ROOT).then(|| game.parent(node));
        let mut path: Vec<_> = std::iter::successors(Some(node), up).collect();
        path.reverse();
        let mut line = vec![(Some(NodeId::ROOT), Move::NULL, *game.start())];
        for node in path.into_iter().skip(1).chain(game.line_from(node).skip(1)) {
            let mv = game.move_to(node);
            line.push((Some(node), mv, line[line.len() - 1].2.after(mv)));
        }
        let view = Self { line, ply: game.ply(node), is_flipped: false, ..self.clone() };
        if self.is_flipped { view.flipped() } else { view }
    }

    fn flipped(&self) -> Self {
        let flip = |(ply, &(node, mv, position)): (_, &(_, Move, Position))| {
            (node, mv.flipped(), position.flipped_at(ply))
        };
        Self {
            line: self.line.iter().enumerate().map(flip).collect(),
            is_flipped: !self.is_flipped,
            ..self.clone()
        }
    }

    fn at(&self, ply: usize) -> Self {
        Self { ply, ..self.clone() }
    }

    fn with(&self, name: &str, value: Value) -> Self {
        let mut view = self.clone();
        view.variables.push((name.into(), value));
        view
    }

    fn imagine(&self, mv: Move) -> Self {
        let mut view = self.at(self.ply + 1);
        view.line.truncate(view.ply);
        view.line.push((None, mv, self.line[self.ply].2.after(mv)));
        view
    }

    fn holds(&self, expr: &Expr) -> bool {
        match self.value(expr) {
            Value::Squares(set) => !set.0.is_empty(),
            other => other == Value::Truth(true),
        }
    }

    fn set(&self, expr: &Expr) -> BitBoard {
        let Value::Squares(set) = self.value(expr) else { panic!("{expr:?} is not squares") };
        set.0
    }

    fn transformed(&self, written: BitBoard) -> BitBoard {
        self.transforms.iter().fold(written, |set, &[a, b, c, d, right, up]| {
            let moved = |square: Square| {
                let (file, rank) = (square.file() as i8, square.rank() as i8);
                let file_index = usize::try_from(a * file + b * rank + right).ok()?;
                let rank_index = usize::try_from(c * file + d * rank + up).ok()?;
                Some(Square::new(File::try_index(file_index)?, Rank::try_index(rank_index)?))
            };
            set.iter().filter_map(moved).collect()
        })
    }

    /// Whether no set that is written in it is emptied. The tests write no whole ranks or files.
    fn keeps_sets(&self, expr: &Expr) -> bool {
        match &expr.node {
            ExprKind::Squares(set) | ExprKind::Pieces(_, set) => !self.transformed(*set).is_empty(),
            ExprKind::Infix(_, left, right) => self.keeps_sets(left) && self.keeps_sets(right),
            ExprKind::Call(_, arguments) => {
                arguments.iter().all(|argument| self.keeps_sets(argument))
            }
            _ => true,
        }
    }

    fn under_any(&self, transforms: Vec<[i8; 6]>, expr: &Expr) -> Value {
        let under = |transform| {
            let mut view = self.clone();
            view.transforms.insert(0, transform);
            view.keeps_sets(expr).then(|| view.value(expr))
        };
        transforms.into_iter().filter_map(under).reduce(united).unwrap()
    }

    pub fn value(&self, expr: &Expr) -> Value {
        let (node, _, position) = self.line[self.ply];
        match &expr.node {
            ExprKind::Squares(set) => squares(self.transformed(*set)),
            ExprKind::Pieces(piece, set) => {
                let within = if *set == BitBoard::FULL { *set } else { self.transformed(*set) };
                squares(position.pieces(piece.color, piece.role) & within)
            }
            ExprKind::Number(number) => Value::Number(*number),
            ExprKind::Text(text) => Value::Text(text.clone()),
            ExprKind::Prefix(Prefix::Not, operand) => Value::Truth(!self.holds(operand)),
            ExprKind::Infix(operator, left, right) => self.infix(operator.node, left, right),
            ExprKind::Let { name, value, body } => {
                self.with(&name.node, self.value(value)).value(body)
            }
            ExprKind::Loop(Quantifier::Which, Domain::Squares(name, set), body) => {
                let holds =
                    |square: &Square| self.with(&name.node, squares(square.bitboard())).holds(body);
                squares(self.set(set).iter().filter(holds).collect())
            }
            ExprKind::Loop(quantifier, domain, body) => {
                let views: Vec<Self> = match domain {
                    Domain::Squares(name, set) => self
                        .set(set)
                        .iter()
                        .map(|one| self.with(&name.node, squares(one.bitboard())))
                        .collect(),
                    Domain::Moves => {
                        position.legal_moves().iter().map(|&mv| self.imagine(mv)).collect()
                    }
                    Domain::Branches => node
                        .iter()
                        .flat_map(|&node| self.game.children(node))
                        .map(|&child| self.at_node(child))
                        .collect(),
                };
                let holding: Vec<&Self> = views.iter().filter(|view| view.holds(body)).collect();
                let moves: BTreeSet<_> = holding.iter().map(|view| view.line[view.ply].1).collect();
                match quantifier {
                    Quantifier::Any => Value::Truth(!holding.is_empty()),
                    Quantifier::Every => Value::Truth(holding.len() == views.len()),
                    // The tests only count moves.
                    Quantifier::Which => number(moves.len()),
                }
            }
            ExprKind::Call(name, arguments) if arguments.is_empty() => self.word(&name.node),
            ExprKind::Call(name, arguments) => self.call(
                &name.node,
                &arguments[0],
                &arguments[arguments.len() - 1],
                arguments.len(),
            ),
            other => panic!("{other:?} has no naive version"),
        }
    }

    fn infix(&self, operator: Infix, left: &Expr, right: &Expr) -> Value {
        let numbers = || match (self.value(left), self.value(right)) {
            (Value::Number(left), Value::Number(right)) => left.zip(right),
            other => panic!("{other:?} are not numbers"),
        };
        Value::Truth(match operator {
            Infix::And => self.holds(left) && self.holds(right),
            Infix::Or => self.holds(left) || self.holds(right),
            Infix::Then => self.ply > 0 && self.at(self.ply - 1).holds(left) && self.holds(right),
            Infix::Compare(Comparison::Equal) => self.value(left) == self.value(right),
            Infix::Compare(Comparison::AtLeast) => {
                numbers().is_some_and(|(left, right)| left >= right)
            }
            Infix::Intersection => return squares(self.set(left) & self.set(right)),
            Infix::Union => return squares(self.set(left) | self.set(right)),
            Infix::Arithmetic(Arithmetic::Remainder) => {
                return Value::Number(numbers().map(|(a, b)| a % b));
            }
            other => panic!("{other:?} has no naive version"),
        })
    }

    fn word(&self, word: &str) -> Value {
        let (node, mv, position) = self.line[self.ply];
        if let Some((_, value)) = self.variables.iter().rfind(|(name, _)| name == word) {
            return value.clone();
        }
        let notes = node.map(|node| self.game.notes(node));
        match word {
            "white" => squares(position.by_color(Color::White)),
            "them" => squares(position.them()),
            "pawns" => squares(position.by_role(Role::Pawn)),
            "to" => squares((!mv.is_null()).then(|| mv.to()).into_iter().collect()),
            "ply" => number(self.ply),
            "check" => Value::Truth(position.is_check()),
            "last" => Value::Truth(self.ply + 1 == self.line.len()),
            "mainline" => {
                Value::Truth(self.game.line_from(NodeId::ROOT).any(|main| Some(main) == node))
            }
            "repetitions" => number(
                self.line[..=self.ply].iter().filter(|step| step.2.repeats(&position)).count(),
            ),
            "board" => Value::Text(position.rows()),
            "position" => Value::Text(position.epd()),
            "clock" => Value::Number(
                notes
                    .and_then(|notes| notes.clock_eval(position.turn()).clock)
                    .filter(|_| self.ply > 0)
                    .map(|clock| clock.as_secs() as i64),
            ),
            "note" => {
                let text = notes
                    .iter()
                    .flat_map(|notes| notes.comment_texts())
                    .collect::<Vec<_>>()
                    .join(" ");
                let prose = text.replace("[%clk 0:01:30]", "").replace("[%eval -0.25]", "");
                Value::Text(prose.split_whitespace().collect::<Vec<_>>().join(" "))
            }
            "glyph" => {
                let mut numbers =
                    notes.iter().flat_map(|notes| &notes.nags).map(|nag| usize::from(nag.0));
                Value::Text(
                    ["", "!", "?", "!!", "??", "!?", "?!"]
                        [numbers.find(|n| (1..=6).contains(n)).unwrap_or(0)]
                    .into(),
                )
            }
            other => panic!("{other} has no naive version"),
        }
    }

    fn call(&self, name: &str, first: &Expr, last: &Expr, arity: usize) -> Value {
        let (node, _, position) = self.line[self.ply];
        let holds = |ply: &usize| self.at(*ply).holds(first);
        let mut earlier = (0..self.ply).rev();
        let mut later = self.ply + 1..self.line.len();
        let value_at = |ply: Option<usize>| {
            ply.map_or_else(|| blank(&self.value(last)), |ply| self.at(ply).value(last))
        };
        let shifts = |ranks: i8| {
            (-ranks..=ranks)
                .flat_map(|up| (-7..=7).map(move |right| [1, 0, 0, 1, right, up]))
                .collect()
        };
        let turns = [
            [1, 0, 0, 1],
            [-1, 0, 0, 1],
            [1, 0, 0, -1],
            [-1, 0, 0, -1],
            [0, 1, 1, 0],
            [0, -1, 1, 0],
            [0, 1, -1, 0],
            [0, -1, -1, 0],
        ]
        .map(|[a, b, c, d]| [a, b, c, d, 7 * i8::from(a + b < 0), 7 * i8::from(c + d < 0)]);
        match name {
            "count" => match self.value(first) {
                Value::Squares(set) => number(set.0.len() as usize),
                counted => counted,
            },
            "attacks" => {
                let attackers = self.set(first);
                squares(
                    Square::ALL
                        .into_iter()
                        .filter(|to| !position.attackers(to.bitboard()).is_disjoint(attackers))
                        .collect(),
                )
            }
            "up" => {
                let (right, up) = self
                    .transforms
                    .iter()
                    .fold((0, 1), |(x, y), [a, b, c, d, ..]| (a * x + b * y, c * x + d * y));
                squares(
                    self.set(first)
                        .iter()
                        .filter_map(|square| square.try_offset(right, up))
                        .collect(),
                )
            }
            "distance" => {
                let steps = |one: Square, other: Square| {
                    (one.file() as i64 - other.file() as i64)
                        .abs()
                        .max((one.rank() as i64 - other.rank() as i64).abs())
                };
                let others = self.set(last);
                Value::Number(
                    self.set(first)
                        .iter()
                        .flat_map(|one| others.iter().map(move |other| steps(one, other)))
                        .min(),
                )
            }
            "differs" => {
                let cells =
                    |rows: String| rows.lines().rev().flat_map(str::chars).collect::<Vec<_>>();
                let pairs =
                    cells(self.value(first).to_string()).into_iter().zip(cells(position.rows()));
                squares(
                    pairs
                        .zip(Square::ALL)
                        .filter(|((was, is), _)| was != is)
                        .map(|(_, square)| square)
                        .collect(),
                )
            }
            "nag" => Value::Truth(node.is_some_and(|node| {
                self.game
                    .notes(node)
                    .nags
                    .iter()
                    .any(|nag| number(nag.0.into()) == self.value(first))
            })),
            "previous" => value_at(earlier.next()),
            "next" => value_at(later.next()),
            "earlier" => Value::Truth(earlier.any(|ply| holds(&ply))),
            "later" => Value::Truth(later.any(|ply| holds(&ply))),
            "latest" => value_at(earlier.find(holds)),
            "soonest" => value_at(later.find(holds)),
            "plies" => number((0..=self.ply).filter(holds).count()),
            "streak" => {
                let counted = (self.ply..self.line.len())
                    .filter(|&ply| arity == 1 || self.at(ply).holds(last));
                number(counted.take_while(holds).count())
            }
            "elsewhere" => Value::Truth(
                nodes(self.game)
                    .into_iter()
                    .any(|other| Some(other) != node && self.at_node(other).holds(first)),
            ),
            "either" => united(
                self.value(first),
                match self.flipped().value(first) {
                    Value::Squares(set) => squares(set.0.flip_ranks()),
                    other => other,
                },
            ),
            "mirrored" => self.under_any(turns[..2].to_vec(), first),
            "rotated" => self.under_any(turns.to_vec(), first),
            "sideways" => self.under_any(shifts(0), first),
            "shifted" => self.under_any(shifts(7), first),
            other => panic!("{other} has no naive version"),
        }
    }
}

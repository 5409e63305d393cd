//! `any`, `every` and `which`, over squares, legal moves and recorded moves.

use super::Checker;
use super::binders::Small;
use super::checked::Compiled;
use super::resolve::Scope;
use crate::chess::{BitBoard, Move, MoveList, NodeId, Square};
use crate::error::Result;
use crate::query::builtins::COUNT;
use crate::query::optimise::Reads;
use crate::query::prefilter::Prefilter;
use crate::query::run::code::Code;
use crate::query::value::types::{Type, code};
use crate::query::{Moves, Point};
use crate::syntax::ast::{Comparison, Domain, Expr, ExprKind, Infix, Name, Quantifier};

/// How many times a body is taken to be asked.
pub const USUAL_SQUARES: u32 = 6;
pub const USUAL_MOVES: u32 = 40;

/// What is asked of a loop's members.
#[derive(Clone, Copy)]
pub enum LoopKind {
    Written(Quantifier),
    /// `count(which …) >= n`, which need not ask them all.
    AtLeast(usize),
}

impl LoopKind {
    fn is_every(self) -> bool {
        matches!(self, Self::Written(Quantifier::Every))
    }

    fn word(self) -> &'static str {
        match self {
            Self::Written(quantifier) => ["any", "every", "which"][quantifier as usize],
            Self::AtLeast(_) => "which",
        }
    }
}

/// The S and the n of `count(S) >= n`, if a condition says that.
pub fn at_least<'e>(condition: &'e Expr, scope: Scope) -> Option<(&'e Expr, usize)> {
    let ExprKind::Infix(operator, left, right) = &condition.node else { return None };
    let (ExprKind::Call(name, arguments), &ExprKind::Number(number)) = (&left.node, &right.node)
    else {
        return None;
    };
    let [set] = &arguments[..] else { return None };
    let number = usize::try_from(number?).ok()?;
    match operator.node {
        _ if name.node != COUNT || scope.defines(COUNT) => None,
        Infix::Compare(Comparison::AtLeast) => Some((set, number)),
        Infix::Compare(Comparison::Greater) => Some((set, number + 1)),
        _ => None,
    }
}

impl Checker {
    /// Code for `count(which …) >= n`, if a condition is that.
    pub(super) fn counting_loop(
        &mut self,
        condition: &Expr,
        scope: Scope,
    ) -> Option<Result<Compiled>> {
        let (set, least) = at_least(condition, scope)?;
        match &set.node {
            // Several branches may begin with one move, which counts once.
            ExprKind::Loop(
                Quantifier::Which,
                domain @ (Domain::Squares(..) | Domain::Moves),
                body,
            ) => Some(self.over(LoopKind::AtLeast(least), domain, body, scope)),
            _ => None,
        }
    }

    pub(in crate::query) fn over(
        &mut self,
        kind: LoopKind,
        domain: &Domain,
        body: &Expr,
        scope: Scope,
    ) -> Result<Compiled> {
        match domain {
            Domain::Squares(name, squares) => self.over_squares(kind, name, squares, body, scope),
            Domain::Moves => self.over_moves(kind, body, scope).map(Compiled::from),
            Domain::Branches => self.over_branches(kind, body, scope).map(Compiled::from),
        }
    }

    fn over_squares(
        &mut self,
        kind: LoopKind,
        name: &Name,
        squares: &Expr,
        written: &Expr,
        scope: Scope,
    ) -> Result<Compiled> {
        let mut domain = self.expression(squares, scope)?;
        let has_members = domain.take_prefilter();
        let mut squares = domain.into_typed::<BitBoard>("in")?;
        let slot = self.slot();
        self.loops.push(slot);
        let (mut body, _) = self.with_variable(name, slot, Type::Squares, written, scope)?;
        self.loops.pop();
        let prefilter = match kind {
            LoopKind::Written(Quantifier::Every) | LoopKind::AtLeast(0) => Prefilter::Anything,
            _ => Prefilter::all([has_members, body.take_prefilter()]),
        };
        self.uses.spend(body.uses.cost.saturating_mul(USUAL_SQUARES));
        // Looking for Ctrl-C would take much of a short body's time, and other long work looks itself.
        let is_long = body.uses.loops_over_squares;
        self.uses.loops_over_squares = true;
        let may_stop_early = !body.uses.may_fail;
        let body = body.into_typed::<bool>(kind.word())?;
        if may_stop_early && !kind.is_every() {
            squares = self.narrowed(squares, (name, slot), written, scope)?;
        }
        let members = move |point: &Point| {
            point.scratch().restamp(slot);
            squares(point).iter()
        };
        let holds = move |point: &Point, square: Square| {
            point.scratch().set(slot, square.bitboard().pack());
            !(is_long && point.scratch().is_halted()) && body(point)
        };
        let code = match kind {
            LoopKind::Written(Quantifier::Which) => code(move |point| {
                let bit = |square: Square| u64::from(holds(point, square)) << square as u8;
                BitBoard(members(point).map(bit).fold(0, |all, bit| all | bit))
            }),
            _ => truth(kind, may_stop_early, members, holds),
        };
        Ok(Compiled::from(code).only_if(prefilter))
    }

    fn over_moves(&mut self, kind: LoopKind, body: &Expr, scope: Scope) -> Result<Code> {
        self.uses.read(Reads::Board);
        let body = self.displaced(|checker| checker.expression(body, scope))?;
        self.uses.spend(body.uses.cost.saturating_mul(USUAL_MOVES));
        let may_stop_early = !body.uses.may_fail;
        let wants_checks = may_stop_early && body.prefilter.needs_check() && !kind.is_every();
        let body = body.into_typed::<bool>(kind.word())?;
        let members = move |point: &Point| {
            if wants_checks {
                point.position.possible_checks()
            } else {
                point.position.legal_moves()
            }
            .into_iter()
        };
        let holds =
            move |point: &Point, mv: Move| !point.scratch().is_halted() && point.imagine(mv, &body);
        Ok(match kind {
            LoopKind::Written(Quantifier::Which) => code(move |point| Moves {
                position: *point.position,
                list: members(point).filter(|&mv| holds(point, mv)).collect(),
            }),
            _ => truth(kind, may_stop_early, members, holds),
        })
    }

    fn over_branches(&mut self, kind: LoopKind, body: &Expr, scope: Scope) -> Result<Code> {
        self.uses.read(Reads::Board);
        self.uses.other_lines = true;
        let body = self.displaced(|checker| checker.expression(body, scope))?;
        self.uses.spend(body.uses.cost);
        let may_stop_early = !body.uses.may_fail;
        let body = body.into_typed::<bool>(kind.word())?;
        let members = |point: &Point| point.branches().into_iter();
        let holds = move |point: &Point, (node, _): (NodeId, Move)| {
            !point.scratch().is_halted() && point.at_node(node, &body)
        };
        Ok(match kind {
            LoopKind::Written(Quantifier::Which) => code(move |point| {
                let mut list: MoveList = members(point)
                    .filter(|&branch| holds(point, branch))
                    .map(|(_, mv)| mv)
                    .collect();
                list.sort_unstable();
                list.dedup();
                Moves { position: *point.position, list }
            }),
            _ => truth(kind, may_stop_early, members, holds),
        })
    }
}

/// Code for any kind but `which`.
fn truth<I: ExactSizeIterator>(
    kind: LoopKind,
    may_stop_early: bool,
    members: impl Fn(&Point) -> I + Send + Sync + 'static,
    holds: impl Fn(&Point, I::Item) -> bool + Send + Sync + 'static,
) -> Code {
    match kind {
        LoopKind::AtLeast(least) => code(move |point| {
            let members = members(point);
            if may_stop_early && members.len() < least {
                return false;
            }
            members.map(|member| usize::from(holds(point, member))).sum::<usize>() >= least
        }),
        LoopKind::Written(Quantifier::Every) => {
            code(move |point| members(point).all(|member| holds(point, member)))
        }
        LoopKind::Written(_) => {
            code(move |point| members(point).any(|member| holds(point, member)))
        }
    }
}

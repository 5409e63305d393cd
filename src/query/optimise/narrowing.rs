//! Most loops over pieces ask what each attacks. Those that attack too little for the body to hold
//! are left out all at once, before it is asked.

use crate::chess::BitBoard;
use crate::error::Result;
use crate::query::builtins::{ATTACKS, COUNT};
use crate::query::check::Checker;
use crate::query::check::loops::at_least;
use crate::query::check::resolve::Scope;
use crate::query::run::code::{Eval, eval};
use crate::query::run::scratch::Slot;
use crate::query::value::types::Type;
use crate::syntax::ast::{Arithmetic, Domain, Expr, ExprKind, Infix, Name, Quantifier};

impl Checker {
    /// Those of the squares for which a body that cannot fail may hold.
    pub(in crate::query) fn narrowed(
        &mut self,
        squares: Eval<BitBoard>,
        (name, slot): (&Name, Slot),
        body: &Expr,
        scope: Scope,
    ) -> Result<Eval<BitBoard>> {
        let pattern = Pattern { variable: &name.node, scope };
        let hides_builtin = scope.defines(ATTACKS) || [ATTACKS, COUNT].contains(&pattern.variable);
        if hides_builtin {
            return Ok(squares);
        }
        let Some((targets, least @ 1..)) = pattern.need(body) else {
            return Ok(squares);
        };
        let (targets, uses_variable) =
            self.with_variable(name, slot, Type::Squares, targets, scope)?;
        if uses_variable {
            return Ok(squares);
        }
        let targets = targets.into_typed::<BitBoard>("&")?;
        Ok(eval(move |point| {
            let targets = targets(point);
            let attacking = point.position.attacking(targets);
            let needs_two_directions = least > 1 && targets.is_subset(point.position.occupied());
            squares(point) & if needs_two_directions { attacking.twice } else { attacking.once }
        }))
    }
}

struct Pattern<'p> {
    variable: &'p str,
    scope: Scope<'p>,
}

impl Pattern<'_> {
    /// Some targets, and how many of them the piece must attack for a condition to hold.
    fn need<'e>(&self, condition: &'e Expr) -> Option<(&'e Expr, usize)> {
        match &condition.node {
            ExprKind::Infix(operator, left, right) if operator.node == Infix::And => {
                self.need(left).or_else(|| self.need(right))
            }
            ExprKind::Loop(Quantifier::Any, Domain::Squares(_, set), _) => {
                Some((self.targets(set)?, 1))
            }
            _ => {
                let (set, least) = at_least(condition, self.scope).unwrap_or((condition, 1));
                Some((self.targets(set)?, least))
            }
        }
    }

    /// The T for which a set lies within `attacks(variable) & T`.
    fn targets<'e>(&self, set: &'e Expr) -> Option<&'e Expr> {
        match &set.node {
            ExprKind::Loop(Quantifier::Which, Domain::Squares(_, whole), _) => self.targets(whole),
            ExprKind::Infix(operator, left, right) => match operator.node {
                Infix::Intersection if self.is_its_attacks(left) => Some(right),
                Infix::Intersection if self.is_its_attacks(right) => Some(left),
                Infix::Intersection | Infix::Arithmetic(Arithmetic::Minus) => self.targets(left),
                _ => None,
            },
            _ => None,
        }
    }

    fn is_its_attacks(&self, set: &Expr) -> bool {
        let ExprKind::Call(name, arguments) = &set.node else { return false };
        name.node == ATTACKS
            && matches!(&arguments[..], [only] if only.node.word() == Some(self.variable))
    }
}

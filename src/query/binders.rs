//! The forms with a body after a colon: `any`, `every`, `which`, `after`, `if` and `let`.

use std::sync::Arc;

use super::check::Checker;
use super::code::{Checked, Code, Eval, Reads, TagKind, Type, code, eval, map_code};
use super::context::Slot;
use super::scope::{Locals, Scope};
use super::value_type::{Number, ValueType};
use super::{Moves, Point, Squares, Value};
use crate::chess::{BitBoard, Notation, Square, Written};
use crate::error::Result;
use crate::source::{Place, Spanned};
use crate::syntax::ast::{Expr, MoveText, Name, Quantifier};
use crate::syntax::refusal;

impl Quantifier {
    fn word(self) -> &'static str {
        ["any", "every", "which"][self as usize]
    }
}

impl Checker {
    pub(super) fn over_moves(
        &mut self,
        quantifier: Quantifier,
        body: &Expr,
        scope: Scope,
    ) -> Result<Code> {
        self.uses.read(Reads::Board);
        let body = self.typed::<bool>(body, scope, quantifier.word())?;
        let holds =
            move |point: &Point, mv| !point.scratch().is_halted() && point.imagine(mv, &body);
        let legal = |point: &Point| point.position.legal_moves().into_iter();
        Ok(match quantifier {
            Quantifier::Any => code(move |point| legal(point).any(|mv| holds(point, mv))),
            Quantifier::Every => code(move |point| legal(point).all(|mv| holds(point, mv))),
            Quantifier::Which => code(move |point| Moves {
                position: *point.position,
                list: legal(point).filter(|&mv| holds(point, mv)).collect(),
            }),
        })
    }

    pub(super) fn over_squares(
        &mut self,
        quantifier: Quantifier,
        name: &Name,
        domain: &Expr,
        body: &Expr,
        scope: Scope,
    ) -> Result<Code> {
        let domain = self.typed::<BitBoard>(domain, scope, "in")?;
        let (slot, body) = self.with_variable(name, Type::Squares, body, scope)?;
        let body = body.into::<bool>(quantifier.word())?;
        let holds = move |point: &Point, square: Square| {
            point.scratch().bind(slot, Value::Squares(Squares(square.bitboard())));
            !point.scratch().is_halted() && body(point)
        };
        Ok(match quantifier {
            Quantifier::Any => {
                code(move |point| domain(point).iter().any(|square| holds(point, square)))
            }
            Quantifier::Every => {
                code(move |point| domain(point).iter().all(|square| holds(point, square)))
            }
            Quantifier::Which => code(move |point| {
                domain(point).iter().filter(|&square| holds(point, square)).collect::<BitBoard>()
            }),
        })
    }

    pub(super) fn let_in(
        &mut self,
        name: &Name,
        value: &Expr,
        body: &Expr,
        scope: Scope,
    ) -> Result<Code> {
        let value = self.expression(value, scope)?;
        let (slot, body) = self.with_variable(name, value.type_of(), body, scope)?;
        let value = value.code.into_value();
        Ok(map_code!(body.code, body => eval(move |point| {
            point.scratch().bind(slot, value(point));
            body(point)
        })))
    }

    /// A slot of its own is enough for each variable, since nothing is recursive.
    fn with_variable(
        &mut self,
        name: &Name,
        type_of: Type,
        body: &Expr,
        scope: Scope,
    ) -> Result<(Slot, Checked)> {
        let slot = self.slot();
        let body = scope
            .with(Locals::Variable(name, slot, type_of), |scope| self.expression(body, scope))?;
        self.uses.variables.retain(|&other| other != slot);
        Ok((slot, body))
    }

    pub(super) fn after(
        &mut self,
        moves: &[Spanned<MoveText>],
        body: &Expr,
        scope: Scope,
    ) -> Result<Code> {
        self.uses.read(Reads::Board);
        let read = |mv: &Spanned<MoveText>| {
            Ok((mv.node.read_in_expression(scope.source.text(), mv.span)?, scope.place(mv.span)))
        };
        let moves: Arc<[_]> = moves.iter().map(read).collect::<Result<_>>()?;
        // Each imagined move takes a frame of the stack, as a level of nesting does.
        self.depth += moves.len();
        let body = self.expression(body, scope)?;
        self.depth -= moves.len();
        Ok(map_code!(body.code, body => eval(move |point| play_out(point, &moves, &body))))
    }

    pub(super) fn choice(
        &mut self,
        condition: &Expr,
        then: &Expr,
        otherwise: &Expr,
        scope: Scope,
    ) -> Result<Code> {
        fn choose<T: ValueType>(
            condition: Eval<bool>,
            then: Checked,
            otherwise: Checked,
        ) -> Result<Eval<T>> {
            let (then, otherwise) = (then.into::<T>("if")?, otherwise.into::<T>("else")?);
            Ok(eval(move |point| if condition(point) { then(point) } else { otherwise(point) }))
        }
        let condition = self.typed::<bool>(condition, scope, "if")?;
        let (then, otherwise) = (self.expression(then, scope)?, self.expression(otherwise, scope)?);
        Ok(match (then.type_of(), otherwise.type_of()) {
            (Type::Unknown, _) | (_, Type::Unknown) => Code::Unknown,
            (Type::Truth, _) | (_, Type::Truth) => Code::Truth(choose(condition, then, otherwise)?),
            (Type::Tag(one), Type::Tag(other)) => {
                let kind = if one == other { one } else { TagKind::Plain };
                Code::Tag(kind, choose(condition, then, otherwise)?)
            }
            (Type::Number, _) | (Type::Tag(_), Type::Number) => {
                Code::Number(choose::<Number>(condition, then, otherwise)?)
            }
            (Type::Text | Type::Tag(_), _) => Code::Text(choose(condition, then, otherwise)?),
            (Type::Squares, _) => Code::Squares(choose(condition, then, otherwise)?),
            (Type::Moves, _) => Code::Moves(choose(condition, then, otherwise)?),
        })
    }
}

fn play_out<T: ValueType>(point: &Point, moves: &[(Written, Place)], body: &Eval<T>) -> T {
    let Some(((written, place), rest)) = moves.split_first() else { return body(point) };
    if let Some(mv) = point.position.only_meaning(written) {
        return point.imagine(mv, |next| play_out(next, rest, body));
    }
    point.scratch().warn(|| {
        let error = point.position.refuse(written);
        refusal(&error, written, point.position, Notation::SAN, place.text()).placed(place)
    });
    T::absent()
}

//! `let`, `after`, `without` and `if`, and keeping the values of variables.

use std::sync::Arc;

use super::Checker;
use super::checked::{Checked, Compiled};
use super::resolve::{Locals, Scope};
use crate::chess::{BitBoard, Notation, Written};
use crate::error::Result;
use crate::query::optimise::Reads;
use crate::query::run::code::{Code, Eval, eval, map_code};
use crate::query::run::scratch::{Large, Slot};
use crate::query::value::Number;
use crate::query::value::types::{Answer, TagKind, Type, ValueType, code};
use crate::query::{Point, Value};
use crate::source::{Place, Spanned};
use crate::syntax::ast::{Expr, MoveText, Name};
use crate::syntax::refusal;

impl Checker {
    pub(super) fn let_in(
        &mut self,
        name: &Name,
        value: &Expr,
        body: &Expr,
        scope: Scope,
    ) -> Result<Compiled> {
        let value = self.plainly(|checker| checker.expression(value, scope))?;
        let slot = self.slot();
        let (body, _) = self.with_variable(name, slot, value.type_of(), body, scope)?;
        let bind = binding(slot, value.code);
        let code = map_code!(body.code, body => eval(move |point| {
            bind(point);
            body(point)
        }));
        Ok(Compiled::from(code).only_if(body.prefilter))
    }

    /// Gives the body, and whether it uses the variable. A slot of its own is enough for each variable, since nothing is recursive.
    pub(in crate::query) fn with_variable(
        &mut self,
        name: &Name,
        slot: Slot,
        type_of: Type,
        body: &Expr,
        scope: Scope,
    ) -> Result<(Checked, bool)> {
        let body = scope
            .with(Locals::Variable(name, slot, type_of), |scope| self.expression(body, scope))?;
        self.uses.variables.retain(|&other| other != slot);
        let is_used = body.uses.variables.contains(&slot);
        Ok((body, is_used))
    }

    pub(in crate::query) fn after(
        &mut self,
        moves: &[Spanned<MoveText>],
        body: &Expr,
        scope: Scope,
    ) -> Result<Code> {
        self.uses.read(Reads::Board);
        self.uses.may_fail = true;
        let read = |mv: &Spanned<MoveText>| {
            let written = mv.node.read_in_expression(scope.source.text(), mv.span)?;
            Ok((self.transforming.move_text(written), scope.place(mv.span)))
        };
        let moves: Arc<[_]> = moves.iter().map(read).collect::<Result<_>>()?;
        // Each imagined move takes a frame of the stack, as a level of nesting does.
        self.depth += moves.len();
        let body = self.displaced(|checker| checker.expression(body, scope))?;
        self.depth -= moves.len();
        Ok(map_code!(body.code, body => eval(move |point| play_out(point, &moves, &body))))
    }

    pub(super) fn without(&mut self, squares: &Expr, body: &Expr, scope: Scope) -> Result<Code> {
        self.uses.read(Reads::Board);
        let squares =
            self.plainly(|checker| checker.typed::<BitBoard>(squares, scope, "without"))?;
        let body = self.displaced(|checker| checker.expression(body, scope))?;
        Ok(map_code!(body.code, body => eval(move |point| point.without(squares(point), &body))))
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
            let (then, otherwise) =
                (then.into_typed::<T>("if")?, otherwise.into_typed::<T>("else")?);
            Ok(eval(move |point| if condition(point) { then(point) } else { otherwise(point) }))
        }
        let condition = self.plainly(|checker| checker.typed::<bool>(condition, scope, "if"))?;
        let then = self.expression(then, scope)?.written_out();
        let otherwise = self.expression(otherwise, scope)?.written_out();
        Ok(match (then.type_of(), otherwise.type_of()) {
            (Type::Unknown, _) | (_, Type::Unknown) => Code::Unknown,
            (Type::Truth, _) | (_, Type::Truth) => Code::Truth(choose(condition, then, otherwise)?),
            (Type::Tag(one), Type::Tag(other)) => {
                let kind = match [one, other] {
                    _ if one == other => one,
                    [TagKind::Date | TagKind::Period, TagKind::Date | TagKind::Period] => {
                        TagKind::Date
                    }
                    _ => TagKind::Plain,
                };
                Code::Tag(kind, choose(condition, then, otherwise)?)
            }
            (Type::Fraction, _) | (Type::Number | Type::Tag(_), Type::Fraction) => {
                Code::Fraction(choose(condition, then, otherwise)?)
            }
            (Type::Number, _) | (Type::Tag(_), Type::Number) => {
                Code::Number(choose::<Number>(condition, then, otherwise)?)
            }
            (Type::Text | Type::Tag(_) | Type::Position(_), _) => {
                Code::Text(choose(condition, then, otherwise)?)
            }
            (Type::Squares, _) => Code::Squares(choose(condition, then, otherwise)?),
            (Type::Moves, _) => Code::Moves(choose(condition, then, otherwise)?),
        })
    }
}

fn play_out<T: Answer>(point: &Point, moves: &[(Written, Place)], body: &Eval<T>) -> T {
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

/// A value that fits in a register.
pub trait Small: ValueType + Copy {
    fn pack(self) -> Number;
    fn unpack(register: Number) -> Self;
}

impl Small for Number {
    #[inline(always)]
    fn pack(self) -> Number {
        self
    }

    #[inline(always)]
    fn unpack(register: Number) -> Self {
        register
    }
}

impl Small for BitBoard {
    #[inline(always)]
    fn pack(self) -> Number {
        Some(self.0.cast_signed())
    }

    #[inline(always)]
    fn unpack(register: Number) -> Self {
        Self(register.unwrap_or(0).cast_unsigned())
    }
}

impl Small for bool {
    #[inline(always)]
    fn pack(self) -> Number {
        self.then_some(1)
    }

    #[inline(always)]
    fn unpack(register: Number) -> Self {
        register.is_some()
    }
}

/// Code that gives a variable its value.
pub fn binding(slot: Slot, value: Code) -> Eval<()> {
    fn small<T: Small>(slot: Slot, value: Eval<T>) -> Eval<()> {
        eval(move |point| point.scratch().set(slot, value(point).pack()))
    }
    match value {
        Code::Squares(squares) => small(slot, squares),
        Code::Number(number) => small(slot, number),
        Code::Truth(truth) => small(slot, truth),
        Code::Position(_, position) => {
            eval(move |point| point.scratch().set_large(slot, Large::Position(position(point))))
        }
        other => {
            let value = other.into_value();
            eval(move |point| point.scratch().set_large(slot, Large::Value(value(point))))
        }
    }
}

/// Code that reads it.
pub fn reading(slot: Slot, type_of: Type) -> Code {
    fn small<T: Small>(slot: Slot) -> Code {
        code(move |point| T::unpack(point.scratch().get(slot)))
    }
    let position = move |point: &Point| {
        point.scratch().large(slot, |large| match large {
            Large::Position(position) => *position,
            Large::Value(_) => None,
        })
    };
    match type_of {
        Type::Squares => small::<BitBoard>(slot),
        Type::Number => small::<Number>(slot),
        Type::Truth => small::<bool>(slot),
        Type::Fraction => Code::Fraction(large(slot)),
        Type::Text => Code::Text(large(slot)),
        Type::Moves => Code::Moves(large(slot)),
        Type::Tag(kind) => Code::Tag(kind, large(slot)),
        Type::Position(form) => Code::Position(form, eval(position)),
        Type::Unknown => Code::Unknown,
    }
}

/// Reads a value that is kept whole.
pub fn large<T: ValueType>(slot: Slot) -> Eval<T> {
    eval(move |point| {
        point.scratch().large(slot, |large| match large {
            Large::Value(value) => T::from_value(value),
            Large::Position(_) => T::absent(),
        })
    })
}

/// Code that gives a value which the user has named.
pub fn constant(value: &Value, type_of: Type) -> Code {
    fn fixed<T: ValueType + Clone + Send + Sync>(value: &Value) -> Eval<T> {
        let value = T::from_value(value);
        eval(move |_| value.clone())
    }
    match type_of {
        Type::Squares => Code::Squares(fixed(value)),
        Type::Number => Code::Number(fixed(value)),
        Type::Fraction => Code::Fraction(fixed(value)),
        Type::Truth => Code::Truth(fixed(value)),
        Type::Text | Type::Position(_) => Code::Text(fixed(value)),
        Type::Moves => Code::Moves(fixed(value)),
        Type::Tag(kind) => Code::Tag(kind, fixed(value)),
        Type::Unknown => Code::Unknown,
    }
}

//! Prefix and infix operators.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use super::checked::{Checked, Compiled};
use super::comparison::{Test, is_missing};
use super::resolve::{Scope, suggest_quotes};
use super::{Checker, slips};
use crate::chess::BitBoard;
use crate::error::{Error, Result};
use crate::query::optimise::Reads;
use crate::query::prefilter::{Prefilter, Shape};
use crate::query::run::code::{Code, Eval, eval};
use crate::query::value::Number;
use crate::query::value::types::{Answer, Type, ValueType, code, fail};
use crate::query::{Fraction, Point, Real};
use crate::source::{Place, Spanned};
use crate::syntax::ast::{Arithmetic, Comparison, Expr, ExprKind, Infix, Prefix};
use crate::trust::Trust;

impl Checker {
    pub(super) fn prefix(
        &mut self,
        operator: Prefix,
        operand: &Expr,
        scope: Scope,
    ) -> Result<Compiled> {
        Ok(match operator {
            Prefix::Not => {
                self.undecided = self.undecided.map(|truth| !truth);
                let operand = self.expression(operand, scope)?;
                self.undecided = self.undecided.map(|truth| !truth);
                let prefilter = operand.shape.when_empty();
                let truth = operand.into_typed::<bool>("not")?;
                Compiled::from(code(move |point| !truth(point))).only_if(prefilter)
            }
            Prefix::Complement => {
                let squares = self.typed::<BitBoard>(operand, scope, "~")?;
                code(move |point| !squares(point)).into()
            }
            Prefix::Negate => {
                let place = scope.place(operand.span);
                let operand = self.expression(operand, scope)?;
                if operand.type_of() == Type::Fraction {
                    let (zero, number) = (eval(|_| Some(0.into())), operand.into_typed("-")?);
                    return Ok(Code::Fraction(exact(Arithmetic::Minus, zero, number, place)).into());
                }
                let minus = Infix::Arithmetic(Arithmetic::Minus);
                let shape = Shape::of_infix(minus, &Shape::of_number(0), &operand.shape);
                let number = operand.into_typed("-")?;
                self.uses.may_fail |= self.uses.any_number;
                let negated = arithmetic(Arithmetic::Minus, eval(|_| Some(0)), number, place);
                Compiled::from(negated).shaped(shape)
            }
        })
    }

    pub(super) fn infix(
        &mut self,
        operator: &Spanned<Infix>,
        left: &Expr,
        right: &Expr,
        scope: Scope,
    ) -> Result<Compiled> {
        slips::refuse_written(operator.node, left, right, scope)?;
        let word = scope.source.slice(operator.span);
        if let Infix::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)) =
            operator.node
            && let (ExprKind::Number(None), _, value, _) | (_, ExprKind::Number(None), _, value) =
                (&left.node, &right.node, right, left)
        {
            let value = self.plainly(|checker| checker.expression(value, scope))?;
            let (is_missing, wanted) = (is_missing(value, word)?, comparison == Comparison::Equal);
            return Ok(code(move |point| is_missing(point) == wanted).into());
        }
        let place = scope.place(left.span.to(right.span));
        let wants_text = matches!(left.node, ExprKind::Tag(_))
            && matches!(operator.node, Infix::Compare(_) | Infix::Contains | Infix::Matches);
        let advise = |error| if wants_text { suggest_quotes(error, right) } else { error };
        let has_safe_divisor = matches!(right.node, ExprKind::Number(Some(1..)));
        let left = self.plainly(|checker| checker.expression(left, scope))?;
        let right = self.plainly(|checker| checker.expression(right, scope)).map_err(advise)?;
        self.uses.any_number |= operator.node == Infix::Arithmetic(Arithmetic::Times);
        self.uses.may_fail |= match operator.node {
            Infix::Arithmetic(Arithmetic::Quotient | Arithmetic::Remainder) => !has_safe_divisor,
            Infix::Arithmetic(_) => self.uses.any_number && left.type_of() != Type::Squares,
            _ => false,
        };
        self.apply(Operands { word, left, right }, operator.node, place)
    }

    fn apply(&mut self, operands: Operands, operator: Infix, place: Place) -> Result<Compiled> {
        let [left, right] =
            [&operands.left, &operands.right].map(|side| (&side.shape, &side.prefilter));
        let shape = Shape::of_infix(operator, left.0, right.0);
        let prefilter = Prefilter::of_infix(operator, left, right);
        let code = match operator {
            Infix::Then | Infix::Or | Infix::And => unreachable!("these join conditions"),
            Infix::Compare(comparison) => {
                slips::refuse_text_beside_squares(&operands.left, &operands.right)?;
                slips::refuse_text_beside_squares(&operands.right, &operands.left)?;
                operands.compare(Test { comparison, if_undecided: self.if_undecided() })?
            }
            Infix::In => operands
                .combine(|part: BitBoard, whole| !part.is_empty() && part.is_subset(whole))?,
            Infix::Contains => operands.contains()?,
            Infix::Matches => {
                let text = operands.left.into_typed::<String>(operands.word)?;
                let regex = self.regex(operands.right, operands.word)?;
                code(move |point| regex.with(point, |regex| regex.is_match(&text(point))))
            }
            Infix::Union => operands.combine(|left: BitBoard, right| left | right)?,
            Infix::Intersection => operands.combine(|left: BitBoard, right| left & right)?,
            Infix::Arithmetic(operator) => operands.arithmetic(operator, place)?,
        };
        Ok(Compiled { prefilter, shape, ..code.into() })
    }

    /// One that is fixed text is checked at once.
    pub(in crate::query) fn regex(&mut self, pattern: Checked, context: &str) -> Result<Pattern> {
        let (place, trust, fixed) = (pattern.place.clone(), self.trust, OnceLock::new());
        match &pattern.shape {
            Shape::Text(text) => {
                let regex = compile(text, trust).map_err(|error| error.placed(&place))?;
                fixed.get_or_init(|| Ok(regex));
            }
            _ => self.uses.may_fail = true,
        }
        let fixed = (pattern.uses.reads < Reads::Tags).then_some(fixed);
        Ok(Pattern { text: pattern.into_typed(context)?, fixed, trust, place })
    }
}

/// A regular expression, which may differ from point to point.
pub struct Pattern {
    text: Eval<String>,
    /// If it does not.
    fixed: Option<OnceLock<Result<Regex>>>,
    trust: Trust,
    place: Place,
}

impl Pattern {
    pub fn with<T: Answer>(&self, point: &Point, work: impl FnOnce(&Regex) -> T) -> T {
        let fresh = || compile(&(self.text)(point), self.trust);
        let regex = match &self.fixed {
            Some(fixed) => fixed.get_or_init(fresh),
            None => &fresh(),
        };
        match regex {
            Ok(_) if point.scratch().is_halted() => T::absent(),
            Ok(regex) => work(regex),
            Err(error) => fail(point, error.clone(), &self.place),
        }
    }
}

pub(super) struct Operands<'w> {
    pub word: &'w str,
    pub left: Checked,
    pub right: Checked,
}

impl Operands<'_> {
    pub fn types(&self) -> (Type, Type) {
        (self.left.type_of(), self.right.type_of())
    }

    fn typed<T: ValueType>(self) -> Result<(Eval<T>, Eval<T>)> {
        Ok((self.left.into_typed(self.word)?, self.right.into_typed(self.word)?))
    }

    pub fn combine<T: ValueType, R: ValueType>(
        self,
        apply: impl Fn(T, T) -> R + Send + Sync + 'static,
    ) -> Result<Code> {
        let (left, right) = self.typed::<T>()?;
        Ok(code(move |point| apply(left(point), right(point))))
    }

    fn contains(self) -> Result<Code> {
        let Shape::Text(part) = &self.right.shape else {
            return self.combine(|whole: String, part| {
                whole.to_lowercase().contains(&part.to_lowercase())
            });
        };
        let part = part.to_lowercase();
        let whole = self.left.into_typed::<String>(self.word)?;
        Ok(code(move |point| whole(point).to_lowercase().contains(&part)))
    }

    fn arithmetic(self, operator: Arithmetic, place: Place) -> Result<Code> {
        match (operator, self.types()) {
            (Arithmetic::Minus, (Type::Unknown, Type::Unknown)) => Ok(Code::Unknown),
            (Arithmetic::Minus, (Type::Squares, _) | (Type::Unknown, Type::Squares)) => {
                self.combine(|left: BitBoard, right| left - right)
            }
            (Arithmetic::Plus, (Type::Squares, Type::Squares)) => {
                let error = self.left.mismatch(self.word, "numbers");
                Err(error.with_help("`|` joins sets, and `count(…)` gives the size of one"))
            }
            (Arithmetic::Divided, _) | (_, (Type::Fraction, _) | (_, Type::Fraction)) => {
                let (left, right) = self.typed::<Real>()?;
                let result = exact(operator, left, right, place);
                Ok(match operator {
                    Arithmetic::Quotient => code(move |point| result(point)?.whole()),
                    _ => Code::Fraction(result),
                })
            }
            _ => {
                let (left, right) = self.typed::<Number>()?;
                Ok(arithmetic(operator, left, right, place))
            }
        }
    }
}

fn compile(pattern: &str, trust: Trust) -> Result<Regex> {
    if pattern.len() > trust.pattern_bytes() {
        let most = format_args!("{} bytes", trust.pattern_bytes());
        return Err(Error::limit("this regular expression is too long", most));
    }
    RegexBuilder::new(pattern).size_limit(trust.regex_bytes()).build().map_err(|error| {
        // The library's own message draws the pattern over several lines; its parser has the cause.
        let cause = match regex_syntax::parse(pattern) {
            Err(regex_syntax::Error::Parse(error)) => error.kind().to_string(),
            Err(regex_syntax::Error::Translate(error)) => error.kind().to_string(),
            _ => error.to_string(),
        };
        Error::value(format!("this is not a usable regular expression: {cause}"))
    })
}

pub fn overflow() -> Error {
    Error::value("overflow: the result does not fit in 64 bits")
}

fn by_zero<T: Answer>(point: &Point, place: &Place) -> T {
    if point.scratch().is_of_group {
        return T::absent();
    }
    fail(point, Error::value("division by zero"), place)
}

/// Of whole numbers, and never `/`.
fn arithmetic(operator: Arithmetic, left: Eval<Number>, right: Eval<Number>, place: Place) -> Code {
    code(move |point| {
        let (left, right) = (left(point)?, right(point)?);
        let result = match operator {
            Arithmetic::Plus => left.checked_add(right),
            Arithmetic::Minus => left.checked_sub(right),
            Arithmetic::Times => left.checked_mul(right),
            _ if right == 0 => return by_zero(point, &place),
            Arithmetic::Divided | Arithmetic::Quotient => left.checked_div(right),
            Arithmetic::Remainder => Some(left.wrapping_rem(right)),
        };
        result.or_else(|| fail(point, overflow(), &place))
    })
}

fn exact(operator: Arithmetic, left: Eval<Real>, right: Eval<Real>, place: Place) -> Eval<Real> {
    eval(move |point| {
        let (left, right) = (left(point)?.wide(), right(point)?.wide());
        let result = match operator {
            Arithmetic::Plus => left + right,
            Arithmetic::Minus => left - right,
            Arithmetic::Times => left * right,
            _ if *right.numer() == 0 => return by_zero(point, &place),
            Arithmetic::Divided => left / right,
            Arithmetic::Quotient => (left / right).trunc(),
            Arithmetic::Remainder => left % right,
        };
        Fraction::of(result).or_else(|| fail(point, overflow(), &place))
    })
}

//! Prefix and infix operators.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use super::Checker;
use super::checked::{Checked, Compiled};
use super::resolve::{Scope, suggest_quotes};
use crate::chess::{BitBoard, GameResult};
use crate::error::{Error, ErrorKind, Result};
use crate::query::optimise::Reads;
use crate::query::prefilter::{Prefilter, Shape};
use crate::query::run::code::{Code, Eval, eval};
use crate::query::value::Number;
use crate::query::value::types::{Type, ValueType, code, fail};
use crate::source::{Place, Spanned};
use crate::syntax::ast::{Arithmetic, Expr, ExprKind, Infix, Prefix};
use crate::trust::Trust;
use crate::words::quoted;

impl Checker {
    pub(super) fn prefix(
        &mut self,
        operator: Prefix,
        operand: &Expr,
        scope: Scope,
    ) -> Result<Compiled> {
        Ok(match operator {
            Prefix::Not => {
                let operand = self.expression(operand, scope)?;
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
        if let (Infix::Matches, ExprKind::Text(pattern)) = (operator.node, &right.node) {
            compile(pattern, self.trust).map_err(|error| error.at(right.span))?;
        }
        let has_written_pattern = matches!(right.node, ExprKind::Text(_));
        let written = scope.source.slice(right.span);
        if matches!((operator.node, &left.node), (Infix::Compare(_), ExprKind::Tag(_)))
            && GameResult::from_text(written).is_some()
        {
            let error = Error::new(
                ErrorKind::Type,
                format!("without quotes, `{written}` is a subtraction"),
            );
            return Err(error.at(right.span).with_help(format!("write `\"{written}\"`")));
        }
        if matches!(operator.node, Infix::Compare(_)) {
            check_side(left, right, scope)?;
        }
        let place = scope.place(left.span.to(right.span));
        let wants_text = matches!(left.node, ExprKind::Tag(_))
            && matches!(operator.node, Infix::Compare(_) | Infix::Contains | Infix::Matches);
        let advise = |error| if wants_text { suggest_quotes(error, right) } else { error };
        let has_safe_divisor = matches!(right.node, ExprKind::Number(Some(1..)));
        let left = self.expression(left, scope)?;
        let right = self.expression(right, scope).map_err(advise)?;
        self.uses.any_number |= operator.node == Infix::Arithmetic(Arithmetic::Times);
        self.uses.may_fail |= match operator.node {
            Infix::Arithmetic(Arithmetic::Divided | Arithmetic::Remainder) => !has_safe_divisor,
            Infix::Arithmetic(_) => self.uses.any_number && left.type_of() != Type::Squares,
            Infix::Matches => !has_written_pattern,
            _ => false,
        };
        Operands { word: scope.source.slice(operator.span), left, right }.apply(
            operator.node,
            place,
            self.trust,
        )
    }
}

/// Beside text any value is taken as it prints, so `side == black` would only be false.
fn check_side(left: &Expr, right: &Expr, scope: Scope) -> Result<()> {
    let is_slip = match &right.node {
        ExprKind::Text(text) => !matches!(text.as_str(), "white" | "black"),
        other => matches!(other.word(), Some(word @ ("white" | "black")) if !scope.defines(word)),
    };
    if is_slip && left.node.word() == Some("side") && !scope.defines("side") {
        let message = format!("`side` is never {}", quoted(scope.source.slice(right.span)));
        let help = "it is `\"white\"` or `\"black\"`, in quotes and small letters";
        return Err(Error::new(ErrorKind::Type, message).at(right.span).with_help(help));
    }
    Ok(())
}

pub(super) struct Operands<'w> {
    pub word: &'w str,
    pub left: Checked,
    pub right: Checked,
}

impl Operands<'_> {
    fn apply(self, operator: Infix, place: Place, trust: Trust) -> Result<Compiled> {
        let [left, right] = [&self.left, &self.right].map(|side| (&side.shape, &side.prefilter));
        let shape = Shape::of_infix(operator, left.0, right.0);
        let prefilter = Prefilter::of_infix(operator, left, right);
        let code = match operator {
            Infix::Then | Infix::Or | Infix::And => unreachable!("these join conditions"),
            Infix::Compare(comparison) => self.compare(comparison)?,
            Infix::In => {
                self.combine(|part: BitBoard, whole| !part.is_empty() && part.is_subset(whole))?
            }
            Infix::Contains => self.contains()?,
            Infix::Matches => self.matches(trust)?,
            Infix::Union => self.combine(|left: BitBoard, right| left | right)?,
            Infix::Intersection => self.combine(|left: BitBoard, right| left & right)?,
            Infix::Arithmetic(operator) => self.arithmetic(operator, place)?,
        };
        Ok(Compiled { prefilter, shape, ..code.into() })
    }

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

    fn matches(self, trust: Trust) -> Result<Code> {
        let (is_fixed, place) = (self.right.uses.reads < Reads::Tags, self.right.place.clone());
        let (text, pattern) = self.typed::<String>()?;
        let fixed = OnceLock::new();
        Ok(code(move |point| {
            let fresh = || compile(&pattern(point), trust);
            let test = |regex: &Result<Regex>| match regex {
                Ok(_) if point.scratch().is_halted() => false,
                Ok(regex) => regex.is_match(&text(point)),
                Err(error) => fail(point, error.clone(), &place),
            };
            if is_fixed { test(fixed.get_or_init(fresh)) } else { test(&fresh()) }
        }))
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

fn arithmetic(operator: Arithmetic, left: Eval<Number>, right: Eval<Number>, place: Place) -> Code {
    code(move |point| {
        let (left, right) = (left(point)?, right(point)?);
        let result = match operator {
            Arithmetic::Divided | Arithmetic::Remainder if right == 0 => {
                return fail(point, Error::value("division by zero"), &place);
            }
            Arithmetic::Plus => left.checked_add(right),
            Arithmetic::Minus => left.checked_sub(right),
            Arithmetic::Times => left.checked_mul(right),
            Arithmetic::Divided => left.checked_div(right),
            Arithmetic::Remainder => Some(left.wrapping_rem(right)),
        };
        result.or_else(|| fail(point, overflow(), &place))
    })
}

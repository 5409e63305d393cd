//! Refusing what would give an answer, but cannot be meant.

use super::checked::Checked;
use super::resolve::Scope;
use crate::chess::Phase;
use crate::error::{Error, ErrorKind, Result};
use crate::query::Type;
use crate::query::optimise::Reads;
use crate::query::prefilter::Shape;
use crate::syntax::ast::{Arithmetic, Expr, ExprKind, Infix};
use crate::words::{alternatives, quoted};

/// By the way that an operator's two sides are written.
pub fn refuse_written(operator: Infix, left: &Expr, right: &Expr, scope: Scope) -> Result<()> {
    for (one, other) in [(left, right), (right, left)] {
        match operator {
            Infix::Compare(comparison) => {
                refuse_impossible(one, other, scope)?;
                // A time control may be longer than a sum, but is not equal to one.
                if let ExprKind::Tag(tag) = &one.node
                    && (comparison.is_equality() || !tag.eq_ignore_ascii_case("TimeControl"))
                {
                    refuse_unquoted(tag, other, scope.source.slice(other.span))?;
                }
            }
            Infix::Arithmetic(Arithmetic::Times) => refuse_band(one, other, scope)?,
            _ => {}
        }
    }
    Ok(())
}

/// For a tag's value that reads as arithmetic, such as `1-0`, `180+2` or the round `3.10`.
pub fn refuse_unquoted(tag: &str, value: &Expr, written: &str) -> Result<()> {
    fn is_joined(value: &Expr) -> bool {
        use Arithmetic::{Divided, Minus, Plus};
        match &value.node {
            ExprKind::Infix(operator, left, right) => {
                matches!(operator.node, Infix::Arithmetic(Plus | Minus | Divided))
                    && is_joined(left)
                    && is_joined(right)
            }
            other => matches!(other, ExprKind::Number(Some(_)) | ExprKind::Fraction(_)),
        }
    }
    let meaning = match (tag.to_ascii_lowercase().as_str(), &value.node) {
        ("round", ExprKind::Fraction(_)) => "a fraction",
        ("round", ExprKind::Infix(..)) if written.contains(' ') => return Ok(()),
        ("result" | "round" | "timecontrol", ExprKind::Infix(operator, ..)) if is_joined(value) => {
            match operator.node {
                Infix::Arithmetic(Arithmetic::Minus) => "a subtraction",
                Infix::Arithmetic(Arithmetic::Plus) => "a sum",
                _ => "a division",
            }
        }
        _ => return Ok(()),
    };
    let error = Error::new(ErrorKind::Type, format!("without quotes, `{written}` is {meaning}"));
    Err(error.at(value.span).with_help(format!("write `\"{}\"`", written.replace(' ', ""))))
}

/// For a name that has one of a few texts as its value.
fn refuse_impossible(name: &Expr, other: &Expr, scope: Scope) -> Result<()> {
    let (name, values): (_, &[&str]) = match name.node.word().filter(|word| !scope.defines(word)) {
        Some(name @ "side") => (name, &["white", "black"]),
        Some(name @ "phase") => (name, &Phase::NAMES),
        Some(name @ "captured") => (name, &["Q", "R", "B", "N", "P", "q", "r", "b", "n", "p", ""]),
        _ => return Ok(()),
    };
    let is_slip = match &other.node {
        ExprKind::Text(text) => !values.contains(&text.as_str()),
        other => other.word().is_some_and(|word| values.contains(&word) && !scope.defines(word)),
    };
    if is_slip {
        let message = format!("`{name}` is never {}", quoted(scope.source.slice(other.span)));
        let values = alternatives(values.iter().map(|value| format!("`\"{value}\"`")));
        let help = format!("it is {values}, written just so");
        return Err(Error::new(ErrorKind::Type, message).at(other.span).with_help(help));
    }
    Ok(())
}

/// Many languages round down with `A / N * N`.
fn refuse_band(quotient: &Expr, factor: &Expr, scope: Scope) -> Result<()> {
    let ExprKind::Infix(operator, number, divisor) = &quotient.node else { return Ok(()) };
    let [number, divisor, width] = [number, divisor, factor].map(|it| scope.source.slice(it.span));
    if operator.node != Infix::Arithmetic(Arithmetic::Divided) || divisor != width {
        return Ok(());
    }
    let message = format!("`/` is exact, so this is just {}", quoted(number));
    let help = format!("`band({number}, {width})` rounds down to a multiple");
    Err(Error::new(ErrorKind::Type, message).with_help(help))
}

/// Squares print as `[e4]`, so no other text is ever equal to them.
pub fn refuse_text_beside_squares(text: &Checked, squares: &Checked) -> Result<()> {
    let fixed = if let Shape::Text(fixed) = &text.shape { Some(fixed) } else { None };
    if squares.type_of() != Type::Squares
        || !matches!(text.type_of(), Type::Text | Type::Tag(_))
        || fixed.is_some_and(|fixed| fixed.starts_with('['))
    {
        return Ok(());
    }
    let written = squares.place.text();
    let help = match fixed {
        Some(fixed) if fixed.is_empty() => format!("an empty set is `not {written}`"),
        Some(_) if written == "white" => "White's name is `@White`".into(),
        Some(_) if written == "black" => "Black's name is `@Black`".into(),
        Some(fixed) => format!("squares take no quotes: write `{written} == {fixed}`"),
        None if squares.uses.reads == Reads::Nothing
            || matches!(squares.shape, Shape::Pieces(_)) =>
        {
            format!("text goes in quotes: `\"{written}\"`")
        }
        None => format!("`text({written})` is how the squares print"),
    };
    let (one, other) = (quoted(text.place.text()), quoted(written));
    let message = format!("{one} is text and {other} is squares, so they are never equal");
    let place = if fixed.is_some() { &text.place } else { &squares.place };
    Err(Error::new(ErrorKind::Type, message).placed(place).with_help(help))
}

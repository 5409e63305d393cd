//! Asking the same of other squares or of the other colour. Shifts and turns act on what is written, so
//! an expression is checked once for each; `flipped` and `either` swap the colours of the game.

use std::collections::HashSet;

use super::Checker;
use super::checked::{Checked, Compiled};
use super::resolve::Scope;
use crate::chess::{BitBoard, GameResult, Transform, Written};
use crate::error::Result;
use crate::query::optimise::logic::Term;
use crate::query::prefilter::Prefilter;
use crate::query::run::code::{Code, Eval, eval, map_code};
use crate::query::value::Number;
use crate::query::value::types::{Answer, Type, ValueType, code};
use crate::query::{Point, Real};
use crate::syntax::ast::Expr;

impl Checker {
    /// What an expression gives under any of the transforms, the first of which changes nothing.
    pub(in crate::query) fn under_any(
        &mut self,
        transforms: impl Iterator<Item = Transform>,
        expr: &Expr,
        scope: Scope,
        word: &str,
    ) -> Result<Compiled> {
        let had_lost_set = self.transforming.has_lost_set;
        let mut seen = HashSet::new();
        let mut copies = Vec::new();
        let mut lost = None;
        for transform in transforms {
            let start = self.transforming.outcomes.len();
            self.transforming.has_lost_set = false;
            self.transforming.transforms.push(transform);
            let copy = self.expression(expr, scope)?;
            self.transforming.transforms.pop();
            if self.transforming.has_lost_set {
                lost = Some(copy);
            } else if seen.insert(self.transforming.outcomes[start..].to_vec()) {
                copies.push(copy);
                continue;
            }
            self.transforming.outcomes.truncate(start);
        }
        // With no copy left, it is a shift around this one that is left out.
        self.transforming.has_lost_set = had_lost_set || copies.is_empty();
        if copies.is_empty() {
            copies.extend(lost);
        }
        self.united(copies, word)
    }

    fn united(&mut self, mut copies: Vec<Checked>, word: &str) -> Result<Compiled> {
        fn typed<T: ValueType>(copies: Vec<Checked>, word: &str) -> Result<Vec<Eval<T>>> {
            copies.into_iter().map(|copy| copy.into_typed(word)).collect()
        }
        let united = match copies[0].type_of() {
            Type::Unknown => Code::Unknown,
            Type::Squares => {
                let prefilter = Prefilter::any(copies.iter_mut().map(Checked::take_prefilter));
                let sets = typed::<BitBoard>(copies, word)?;
                let union = code(move |point| {
                    sets.iter().fold(BitBoard::EMPTY, |all, set| all | set(point))
                });
                return Ok(Compiled::from(union).only_if(prefilter));
            }
            Type::Number | Type::Tag(_) => {
                let numbers = typed::<Number>(copies, word)?;
                code(move |point| numbers.iter().filter_map(|number| number(point)).max())
            }
            Type::Fraction => {
                let numbers = typed::<Real>(copies, word)?;
                code(move |point| numbers.iter().filter_map(|number| number(point)).max())
            }
            Type::Text | Type::Position(_) => {
                return Err(copies[0].mismatch(word, "a truth, squares or a number"));
            }
            Type::Truth | Type::Moves => {
                let cost = self.uses.cost;
                let terms = copies.into_iter().map(|copy| Term::new(copy, word));
                let any = self.any(terms.collect::<Result<_>>()?);
                // Nearly always, every copy is asked.
                self.uses.cost = cost;
                return Ok(any);
            }
        };
        Ok(united.into())
    }
}

#[derive(Default)]
pub struct Transforming {
    /// Those in force, the outermost first.
    pub transforms: Vec<Transform>,
    /// What they have made of each thing written, by which two copies are known to be the same.
    pub outcomes: Vec<u64>,
    /// Whether a shift has emptied a written set.
    pub has_lost_set: bool,
}

impl Transforming {
    pub fn squares(&mut self, written: BitBoard) -> BitBoard {
        if self.transforms.is_empty() {
            return written;
        }
        let squares =
            self.transforms.iter().rfold(written, |squares, transform| transform.squares(squares));
        self.has_lost_set |= squares.is_empty() && !written.is_empty();
        self.outcomes.push(squares.0);
        squares
    }

    pub fn direction(&mut self, written: (i64, i64)) -> (i64, i64) {
        let (right, up) = self
            .transforms
            .iter()
            .rfold(written, |direction, transform| transform.direction(direction));
        self.outcomes.extend([right, up].map(i64::cast_unsigned));
        (right, up)
    }

    pub fn move_text(&mut self, written: Written) -> Written {
        // If a square is lost, this copy is left out.
        written.with_squares(|squares| self.squares(squares)).unwrap_or(written)
    }
}

pub fn flipped(checked: Checked) -> Compiled {
    fn flip<T: Answer>(value: Eval<T>) -> Eval<T> {
        eval(move |point| point.flipped(&value).flipped_back())
    }
    Compiled::from(map_code!(checked.code, value => flip(value)))
        .only_if(checked.prefilter.flipped())
}

pub fn either(mut checked: Checked) -> Result<Compiled> {
    /// Each `either` around another doubles the work, so each looks for an interrupt.
    fn other_way<T: Answer>(point: &Point, value: &Eval<T>) -> T {
        if point.scratch().is_halted() { T::absent() } else { point.flipped(value) }
    }
    let both_ways = |truth: Eval<bool>| eval(move |point| truth(point) || other_way(point, &truth));
    let prefilter = checked.take_prefilter().either_way();
    let code = match checked.type_of() {
        Type::Unknown => Code::Unknown,
        Type::Squares => {
            let squares = checked.into_typed::<BitBoard>("either")?;
            code(move |point| squares(point) | other_way(point, &squares).flipped_back())
        }
        Type::Number | Type::Tag(_) => {
            let number = checked.into_typed::<Number>("either")?;
            code(move |point| number(point).max(other_way(point, &number)))
        }
        Type::Fraction => {
            let number = checked.into_typed::<Real>("either")?;
            code(move |point| number(point).max(other_way(point, &number)))
        }
        _ => Code::Truth(both_ways(checked.into_typed("either")?)),
    };
    Ok(Compiled::from(code).only_if(prefilter))
}

pub fn tag(name: &str) -> Eval<String> {
    let name = name.to_ascii_lowercase();
    let other_side = |(side, other)| Some(format!("{other}{}", name.strip_prefix(side)?));
    let flipped_name = [("white", "black"), ("black", "white")].into_iter().find_map(other_side);
    eval(move |point| {
        let meta = point.context.meta;
        let seen = match &flipped_name {
            Some(flipped) if point.is_flipped => flipped,
            _ => &name,
        };
        let value = if name == "result" {
            meta.result().text()
        } else {
            meta.tag(seen).unwrap_or_default()
        };
        match name.as_str() {
            _ if !point.is_flipped => value.into_owned(),
            "result" if let Some(result) = GameResult::from_text(&value) => {
                result.flipped().text().into()
            }
            "fen" if !value.is_empty() => point.at(0, |first| first.position.fen()),
            _ => value.into_owned(),
        }
    })
}

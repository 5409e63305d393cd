//! The words that are taken over a group of matches, and the columns that are worked out from them.

use std::mem::take;
use std::sync::Arc;

use super::Checker;
use super::binders::large;
use super::checked::{Checked, Compiled};
use super::resolve::Scope;
use crate::chess::Date;
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::query::prefilter::{Prefilter, Shape};
use crate::query::run::code::{Code, Eval, eval};
use crate::query::run::scratch::{Large, Slot};
use crate::query::run::without_game;
use crate::query::{
    Environment, Fraction, Number, Query, Reads, Real, Scratch, Sourced, TagKind, Type, Value,
};
use crate::source::Place;
use crate::syntax::ast::{Expr, Name};
use crate::words::counted;

/// `each(S)` makes a group of each square.
pub const EACH: &str = "each";

/// What every group has, under a word with no argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Total {
    Count,
    Games,
    Wins,
    Draws,
    Losses,
    Points,
    Score,
    Performance,
}

impl Total {
    pub const ALL: [Self; 8] = {
        use Total::{Count, Draws, Games, Losses, Performance, Points, Score, Wins};
        [Count, Games, Wins, Draws, Losses, Points, Score, Performance]
    };

    pub fn name(self) -> &'static str {
        ["count", "games", "wins", "draws", "losses", "points", "score", "performance"]
            [self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|total| total.name() == name)
    }

    pub fn type_of(self) -> Type {
        if matches!(self, Self::Points | Self::Score) { Type::Fraction } else { Type::Number }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Sum,
    Mean,
    /// The mean of values that are 100 or 0.
    Percent,
    Min,
    Max,
    Quantile(Fraction),
    Distinct,
}

/// An aggregate with its argument.
pub struct Measure {
    pub aggregate: Aggregate,
    /// It gives `none` for what is passed over, and a date as its digits.
    pub query: Arc<Query<Value>>,
    /// Of the result.
    pub type_of: Type,
    pub place: Place,
}

pub enum GroupValue {
    Total(Total),
    Measure(Measure),
}

/// A column that depends on a group, and on none of its matches alone.
pub enum GroupColumn {
    Value(GroupValue),
    Formula(Formula, Vec<GroupValue>),
}

/// An expression of a group's values.
pub struct Formula {
    query: Query<Value>,
    slots: Vec<Slot>,
}

impl GroupColumn {
    /// `None` if it has no value of a group in it.
    pub fn new(written: &Sourced, environment: Environment) -> Result<Option<Self>> {
        let mut checker = Checker::new(environment);
        checker.group = Some(Vec::new());
        let checked = checker.whole(written, environment.names)?;
        let (slots, mut values): (Vec<_>, Vec<_>) = checker.group.into_iter().flatten().unzip();
        if values.is_empty() {
            return Ok(None);
        }
        if checked.uses.of_game >= Reads::Tags {
            let message = "this column mixes a group's values with those of one match";
            return Err(Error::new(ErrorKind::Type, message).placed(&written.place()).with_help(
                "put each value of a match inside an aggregate, as in `mean(rating) - min(rating)`",
            ));
        }
        if let (Shape::OfGroup, 1) = (&checked.shape, values.len()) {
            return Ok(values.pop().map(Self::Value));
        }
        let query = Query::of(checked, checker.slots, |checked| Ok(checked.code.into_value()))?;
        Ok(Some(Self::Formula(Formula { query, slots }, values)))
    }
}

impl Formula {
    pub fn type_of(&self) -> Type {
        self.query.type_of()
    }

    /// The values are in the order in which its column gave them.
    pub fn of(&self, values: Vec<Value>, interrupt: &Interrupt) -> Result<Value> {
        let scratch = self.query.scratch(interrupt).of_group();
        for (&slot, value) in self.slots.iter().zip(values) {
            scratch.set_large(slot, Large::Value(value));
        }
        let value = without_game(&scratch, |point| self.query.at(point));
        scratch.outcome().map(|()| value)
    }
}

impl Checker {
    /// `None` if the word, with so many arguments, is not one of a group.
    pub(super) fn of_group(
        &mut self,
        name: &Name,
        arguments: &[Expr],
        scope: Scope,
    ) -> Result<Option<Compiled>> {
        let word = name.node.as_str();
        let total = Total::named(word).filter(|_| arguments.is_empty());
        let usage = match word {
            "min" | "max" if arguments.len() != 1 => return Ok(None),
            "sum" | "mean" | "median" | "min" | "max" | "distinct" => format!("{word}(ply)"),
            "percent" => "percent(mate)".into(),
            "quantile" => "quantile(ply, 0.9)".into(),
            EACH => return Err(misplaced_each().at(name.span)),
            "count" | "score" if self.group.is_none() => return Ok(None),
            _ if total.is_some() => word.into(),
            _ => return Ok(None),
        };
        let Some(mut values) = self.group.take() else {
            return Err(misplaced(word, &usage).at(name.span));
        };
        let (type_of, value) = if let Some(total) = total {
            (total.type_of(), GroupValue::Total(total))
        } else if arguments.len() == usage.split(',').count() {
            let uses = take(&mut self.uses);
            let measure =
                self.displaced(|it| it.plainly(|it| it.measure(word, arguments, scope)))?;
            self.uses = uses;
            (measure.type_of, GroupValue::Measure(measure))
        } else {
            let message = format!("`{word}` cannot take {}", counted(arguments.len(), "argument"));
            return Err(Error::new(ErrorKind::Type, message).with_help(format!("write `{usage}`")));
        };
        let slot = self.slot();
        values.push((slot, value));
        self.group = Some(values);
        self.uses.read_variable();
        self.uses.any_number = true;
        let code = match type_of {
            Type::Unknown => Code::Unknown,
            Type::Number | Type::Tag(TagKind::Plain) => Code::Number(large(slot)),
            Type::Fraction => Code::Fraction(large(slot)),
            Type::Tag(kind) => Code::Tag(kind, large(slot)),
            _ => Code::Text(large(slot)),
        };
        Ok(Some(Compiled::from(code).shaped(Shape::OfGroup)))
    }

    fn measure(&mut self, word: &str, arguments: &[Expr], scope: Scope) -> Result<Measure> {
        let aggregate = match word {
            "sum" => Aggregate::Sum,
            "mean" => Aggregate::Mean,
            "percent" => Aggregate::Percent,
            "min" => Aggregate::Min,
            "max" => Aggregate::Max,
            "median" => Aggregate::Quantile(Fraction::of_lowest_terms(1, 2)),
            "quantile" => Aggregate::Quantile(self.share(&arguments[1], scope)?),
            _ => Aggregate::Distinct,
        };
        let argument = match aggregate {
            Aggregate::Percent => self.percentage(&arguments[0], scope)?,
            _ => self.expression(&arguments[0], scope)?.written_out(),
        };
        let place = argument.place.clone();
        if !argument.uses.variables.is_empty() {
            let message = format!("`{word}` cannot use a variable that is bound outside it");
            let error = Error::new(ErrorKind::Type, message).placed(&place);
            return Err(error.with_help("move the `let` or the loop inside the brackets"));
        }
        let type_of = match (aggregate, argument.type_of()) {
            (Aggregate::Distinct, _) => Type::Number,
            (Aggregate::Min | Aggregate::Max, Type::Tag(TagKind::Rating)) => Type::Number,
            (Aggregate::Min | Aggregate::Max, own) => own,
            (Aggregate::Sum, own) if own != Type::Fraction => Type::Number,
            _ => Type::Fraction,
        };
        let query = Query::of(argument, self.slots, |it| measured(it, aggregate, word))?;
        Ok(Measure { aggregate, query: Arc::new(query), type_of, place })
    }

    /// 100 where the condition holds, 0 where it fails, and `none` where a missing value would decide.
    fn percentage(&mut self, condition: &Expr, scope: Scope) -> Result<Checked> {
        self.may_be_undecided = false;
        let mut asked = |undecided| {
            self.undecided = Some(undecided);
            self.expression(condition, scope).map(|checked| (checked, self.may_be_undecided))
        };
        let (surely, may_be_undecided) = asked(false)?;
        let perhaps = may_be_undecided.then(|| asked(true)?.0.into_typed::<bool>("percent"));
        let perhaps = perhaps.transpose()?;
        let (uses, place) = (surely.uses.clone(), surely.place.clone());
        let surely = surely.into_typed::<bool>("percent")?;
        let code = Code::Number(eval(move |point| match &perhaps {
            _ if surely(point) => Some(100),
            Some(perhaps) if perhaps(point) => None,
            _ => Some(0),
        }));
        Ok(Checked { code, uses, place, prefilter: Prefilter::Anything, shape: Shape::Unknown })
    }

    /// A fixed number from 0 to 1.
    fn share(&mut self, written: &Expr, scope: Scope) -> Result<Fraction> {
        let checked = self.expression(written, scope)?;
        if checked.type_of() == Type::Unknown || self.is_ahead {
            return Ok(0.into());
        }
        let is_fixed = checked.uses.of_game < Reads::Tags && checked.uses.variables.is_empty();
        let (place, number) = (checked.place.clone(), checked.into_typed::<Real>("quantile")?);
        let scratch = Scratch::new(self.slots, &Interrupt::default());
        let share = is_fixed.then(|| without_game(&scratch, number)).flatten();
        scratch.outcome()?;
        share.filter(|share| (0.into()..=1.into()).contains(share)).ok_or_else(|| {
            let error = Error::value("a quantile is a fixed number from 0 to 1").placed(&place);
            error.with_help("`quantile(E, 0.9)` is the value that nine in ten do not pass")
        })
    }
}

/// What an aggregate is given of each match.
fn measured(argument: Checked, aggregate: Aggregate, word: &str) -> Result<Eval<Value>> {
    let is_extreme = matches!(aggregate, Aggregate::Min | Aggregate::Max);
    let takes_text = is_extreme || aggregate == Aggregate::Distinct;
    let none = || Value::Number(None);
    Ok(match argument.code {
        Code::Tag(TagKind::Date | TagKind::Period, date) if is_extreme => {
            eval(move |point| Value::Number(Date::parse(&date(point)).map(Date::digits)))
        }
        Code::Tag(kind, text) if takes_text => eval(move |point| {
            let text = text(point);
            match kind {
                _ if kind.is_missing(&text) => none(),
                TagKind::Rating => Value::Number(kind.number(&text)),
                _ => Value::Text(text),
            }
        }),
        Code::Text(text) if takes_text => eval(move |point| {
            Some(text(point)).filter(|text| !text.is_empty()).map_or_else(none, Value::Text)
        }),
        // The same moves count as one, whatever position they are in.
        Code::Moves(moves) if !is_extreme && takes_text => {
            eval(move |point| Value::Text(moves(point).san().join(" ")))
        }
        other if !is_extreme && takes_text => other.into_value(),
        Code::Fraction(number) => Code::Fraction(number).into_value(),
        _ => {
            let type_of = argument.type_of();
            let advise = |error: Error| {
                match type_of {
                Type::Truth => {
                    error.with_better_help("`percent(C)` gives the share in which C holds".into())
                }
                Type::Text | Type::Tag(TagKind::Name) => error.with_better_help(
                    "a column without an aggregate makes a group of each value, and `distinct(E)` counts the values".into(),
                ),
                _ => error,
            }
            };
            Code::Number(argument.into_typed::<Number>(word).map_err(advise)?).into_value()
        }
    })
}

fn misplaced(word: &str, usage: &str) -> Error {
    let mut help = format!("write `tally @Event, {usage} where last`");
    match word {
        "min" | "max" => help += &format!(", or `{word}(a, c)` for two values"),
        "games" => help = "`min N` keeps the groups that have at least N matches".into(),
        _ => {}
    }
    let message = format!(
        "`{word}` is taken over a group, so it belongs in a column of `tally` or `stats`, outside any aggregate"
    );
    Error::new(ErrorKind::Type, message).with_help(help)
}

fn misplaced_each() -> Error {
    let message = "`each(…)` makes groups, so it must be a whole column of `tally` or `stats`";
    let help = "write `tally each(to) where capture`, or `every s in S: C` for a condition";
    Error::new(ErrorKind::Type, message).with_help(help)
}

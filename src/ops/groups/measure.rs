//! A column such as `mean(E)`, which is taken over a group.

use std::sync::Arc;

use crate::chess::Date;
use crate::error::{Error, Result};
use crate::query::{Aggregate, Cell, Environment, Number, Query, Sourced, TagKind, Type, Value};
use crate::source::Place;

const DATE: Type = Type::Tag(TagKind::Date);

pub struct Measure {
    pub aggregate: Aggregate,
    pub query: Arc<Query<Value>>,
    place: Place,
}

/// What has been seen of one measure in one group, with `none` passed over.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    count: u64,
    /// Wide, so that whether it overflows does not depend on the order of the games.
    sum: i128,
    range: Option<(i64, i64)>,
}

impl Sample {
    pub fn add(&mut self, value: &Value) {
        let number = match value {
            Value::Number(number) => *number,
            Value::Truth(truth) => Some((*truth).into()),
            Value::Text(date) => Date::parse(date).map(Date::digits),
            _ => None,
        };
        if let Some(number) = number {
            self.merge(Self { count: 1, sum: number.into(), range: Some((number, number)) });
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.range = match (self.range, other.range) {
            (Some((low, high)), Some((lower, higher))) => Some((low.min(lower), high.max(higher))),
            (one, other) => one.or(other),
        };
    }

    /// Of the sum, times a factor.
    fn mean(self, factor: i128) -> Option<f64> {
        (self.count > 0).then(|| (factor * self.sum) as f64 / self.count as f64)
    }
}

impl Measure {
    pub fn new(aggregate: Aggregate, argument: &Sourced, environment: Environment) -> Result<Self> {
        let name = aggregate.name();
        let as_it_is = Query::any(argument, environment)?;
        let query = match (aggregate, as_it_is.type_of()) {
            (Aggregate::Percent, _) => Query::<bool>::new(argument, environment, name)?.into_any(),
            (Aggregate::Min | Aggregate::Max, DATE) => as_it_is,
            (_, type_of) => {
                let advise = |error: Error| match type_of {
                    Type::Truth => error.with_help("`percent(C)` gives the share in which C holds"),
                    _ => {
                        error.with_help("a column without an aggregate makes a group of each value")
                    }
                };
                Query::<Number>::new(argument, environment, name).map_err(advise)?.into_any()
            }
        };
        Ok(Self { aggregate, query: Arc::new(query), place: argument.place() })
    }

    pub fn cell(&self, sample: Sample) -> Result<Cell> {
        let overflow = |_| {
            Error::value("overflow: the sum does not fit in 64 bits")
                .placed(&self.place)
                .with_help("take the `mean`, or divide before summing")
        };
        Ok(match self.aggregate {
            Aggregate::Sum => {
                Cell::Value(Value::Number(Some(sample.sum.try_into().map_err(overflow)?)))
            }
            Aggregate::Mean => Cell::Decimal(sample.mean(1)),
            Aggregate::Percent => Cell::Decimal(sample.mean(100)),
            Aggregate::Min => self.extreme(sample.range.map(|(low, _)| low)),
            Aggregate::Max => self.extreme(sample.range.map(|(_, high)| high)),
        })
    }

    fn extreme(&self, number: Number) -> Cell {
        Cell::Value(match number {
            Some(digits) if self.query.type_of() == DATE => {
                Value::Text(Date::of_digits(digits).to_string())
            }
            other => Value::Number(other),
        })
    }
}

//! The words that stand only as a whole column of a group.

use crate::error::{Error, ErrorKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Sum,
    Mean,
    Min,
    Max,
    Percent,
}

/// `each(S)` makes a group of each square.
pub const EACH: &str = "each";

impl Aggregate {
    const ALL: [Self; 5] = [Self::Sum, Self::Mean, Self::Min, Self::Max, Self::Percent];

    pub fn name(self) -> &'static str {
        ["sum", "mean", "min", "max", "percent"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|aggregate| aggregate.name() == name)
    }

    pub fn misplaced(self) -> Error {
        let name = self.name();
        let example = if self == Self::Percent { "mate" } else { "ply" };
        let mut help = format!("write `tally @Event, {name}({example}) where last`");
        if matches!(self, Self::Min | Self::Max) {
            help += &format!(", or `{name}(a, c)` for two numbers");
        }
        let message =
            format!("`{name}(…)` is taken over a group, so it must be a whole column of `tally`");
        Error::new(ErrorKind::Type, message).with_help(help)
    }
}

/// The error for one of these words in an expression.
pub fn misplaced(word: &str) -> Option<Error> {
    if word != EACH {
        return Aggregate::named(word).map(Aggregate::misplaced);
    }
    let message = "`each(…)` makes groups, so it must be a whole column of `tally` or `stats`";
    let help = "write `tally each(to) where capture`, or `every s in S: C` for a condition";
    Some(Error::new(ErrorKind::Type, message).with_help(help))
}

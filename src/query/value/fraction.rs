//! Numbers that need not be whole.

use std::fmt;

use num_rational::Ratio;

/// What a number is printed to.
const SHOWN_PLACES: u32 = 6;
/// What is kept of a number that cannot be exact.
const KEPT_PLACES: u32 = 12;

/// Two fractions can be added, multiplied or divided in this without overflow.
pub type Wide = Ratio<i128>;

/// A number that may have a fraction, or be `none`.
pub type Real = Option<Fraction>;

/// A ratio of two whole numbers. It displays with up to six decimals.
///
/// ```
/// let values = tura::Session::new().run("2 / 6")?;
/// let [tura::Value::Fraction(third)] = values[..] else { panic!() };
/// assert_eq!((third.numerator(), third.denominator()), (1, 3));
/// assert_eq!(third.to_string(), "0.333333");
/// # Ok::<(), tura::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(Ratio<i64>);

impl Fraction {
    /// In lowest terms, with the sign.
    pub fn numerator(self) -> i64 {
        *self.0.numer()
    }

    /// In lowest terms.
    pub fn denominator(self) -> i64 {
        *self.0.denom()
    }

    /// The nearest number in floating point.
    pub fn to_f64(self) -> f64 {
        self.numerator() as f64 / self.denominator() as f64
    }

    /// It is exact if its terms fit in 64 bits, and otherwise rounded. `None` if its whole part does not fit.
    pub(crate) fn of(wide: Wide) -> Real {
        if let (Ok(numerator), Ok(denominator)) =
            (i64::try_from(*wide.numer()), i64::try_from(*wide.denom()))
        {
            return Some(Self::of_lowest_terms(numerator, denominator));
        }
        let whole = i64::try_from(wide.to_integer()).ok()?;
        let room = (i64::MAX.unsigned_abs() / (whole.unsigned_abs() + 1)).checked_ilog10()?;
        let scale = 10_i128.pow(room.min(KEPT_PLACES));
        let rest = (*wide.numer() % *wide.denom()) as f64 / *wide.denom() as f64;
        Self::of(Wide::new(
            i128::from(whole) * scale + (rest * scale as f64).round() as i128,
            scale,
        ))
    }

    pub(crate) fn of_lowest_terms(numerator: i64, denominator: i64) -> Self {
        Self(Ratio::new_raw(numerator, denominator))
    }

    pub(crate) fn of_float(number: f64) -> Real {
        let scale = 10_i128.pow(KEPT_PLACES);
        Self::of(Wide::new((number * scale as f64).round() as i128, scale))
    }

    /// Text that is a number and no more, as `-12` or `0.5` is.
    pub(crate) fn parse(text: &str) -> Real {
        const MOST_PLACES: usize = 18;
        let (whole, places) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
        places.bytes().all(|byte| byte.is_ascii_digit()).then_some(())?;
        let places = &places[..places.len().min(MOST_PLACES)];
        let digits: i128 = format!("{whole}{places}").parse().ok()?;
        digits.checked_abs()?;
        Self::of(Wide::new(digits, 10_i128.pow(places.len() as u32)))
    }

    pub(crate) fn wide(self) -> Wide {
        Wide::new_raw(self.numerator().into(), self.denominator().into())
    }

    /// `None` on an overflow.
    pub(crate) fn plus(self, other: Self) -> Real {
        match self.whole().zip(other.whole()) {
            Some((one, other)) => one.checked_add(other).map(Self::from),
            None => Self::of(self.wide() + other.wide()),
        }
    }

    pub(crate) fn is_shown_rounded(self) -> bool {
        10_i64.pow(SHOWN_PLACES) % self.denominator() != 0
    }

    pub(crate) fn whole(self) -> Option<i64> {
        (self.denominator() == 1).then(|| self.numerator())
    }

    /// To a multiple of a tenth, a hundredth and so on, or with negative places of ten. A half goes
    /// away from zero.
    pub(crate) fn rounded(self, places: i64) -> Wide {
        let unit = Wide::from(10).pow(-places.clamp(-18, 18) as i32);
        (self.wide() / unit).round() * unit
    }
}

impl From<i64> for Fraction {
    fn from(whole: i64) -> Self {
        Self::of_lowest_terms(whole, 1)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = 10_i128.pow(SHOWN_PLACES);
        let units = (self.wide() * scale).round().to_integer();
        let sign = if units < 0 { "-" } else { "" };
        let (whole, rest) = (units.abs() / scale, units.abs() % scale);
        let text = format!("{sign}{whole}.{rest:0places$}", places = SHOWN_PLACES as usize);
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fraction_prints_to_six_places() {
        for (text, shown) in [
            ("100", "100"),
            (" -0.50 ", "-0.5"),
            ("0.0000005", "0.000001"),
            ("-0.0000004", "0"),
            ("9223372036854775807.0", "9223372036854775807"),
            ("123456789.1234567890123456789", "123456789.123457"),
        ] {
            assert_eq!(Fraction::parse(text).unwrap().to_string(), shown);
        }
        for text in ["", "-", ".", "1.2.3", "1e3", "12 plies", "9223372036854775808"] {
            assert_eq!(Fraction::parse(text), None, "{text}");
        }
    }
}

//! Dates, as tags have them and as people type them.

use std::fmt;

use crate::error::Error;
use crate::words::quoted;

/// An unknown month or day is 0, and so comes before the known ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    pub year: u16,
    pub month: u8,
    pub day: u8,
}

impl Date {
    /// Whether a tag of this name holds a date.
    pub fn is_tag(name: &str) -> bool {
        name.to_ascii_lowercase().ends_with("date")
    }

    /// Year, month and day, however they are punctuated or padded. The last two may be left out, and
    /// a time may follow. With the year last, the others may stand either way round. `None` if the year
    /// is unknown, or if that leaves two dates.
    pub fn parse(text: &str) -> Option<Self> {
        match Self::readings(text) {
            [Some(one), Some(other)] if one != other => None,
            [one, other] => one.or(other),
        }
    }

    /// It is known even where the rest could be read two ways.
    pub fn year_of(text: &str) -> Option<u16> {
        Self::readings(text).into_iter().flatten().next().map(|date| date.year)
    }

    /// The warning, if the text could be either of two dates.
    pub fn ambiguity(text: &str) -> Option<Error> {
        let [Some(one), Some(other)] = Self::readings(text) else { return None };
        (one != other).then(|| {
            let message = format!(
                "the date {} is ambiguous: it can be read two ways, as {one} or {other}",
                quoted(text)
            );
            Error::value(message).with_help("only its year is used; write the year first")
        })
    }

    /// With the day before the month, and after it.
    fn readings(text: &str) -> [Option<Self>; 2] {
        let is_part = |letter: char| letter.is_ascii_digit() || letter == '?';
        let mut parts = text.split(|letter| !is_part(letter)).filter(|part| !part.is_empty());
        match [(); 3].map(|()| parts.next()) {
            _ if !text.trim_start().starts_with(is_part) => [None; 2],
            [Some(year), month, day] if year.len() == 4 => [Self::of(year, month, day), None],
            [Some(all), ..] if all.len() == 8 => {
                [Self::of(&all[..4], Some(&all[4..6]), Some(&all[6..])), None]
            }
            [first, second, Some(year)] if year.len() == 4 => {
                // A day is not known without its month.
                let whole = |date: &Self| date.month > 0 || date.day == 0;
                [Self::of(year, second, first), Self::of(year, first, second)]
                    .map(|it| it.filter(whole))
            }
            _ => [None; 2],
        }
    }

    fn of(year: &str, month: Option<&str>, day: Option<&str>) -> Option<Self> {
        let number = |part: Option<&str>, most: u8| match part {
            Some(digits) if !digits.contains('?') => {
                digits.parse().ok().filter(|&number| number <= most)
            }
            _ => Some(0),
        };
        let year = year.parse().ok().filter(|&year| year > 0)?;
        Some(Self { year, month: number(month, 12)?, day: number(day, 31)? })
    }

    /// As one number, such as 20190601, which is in the same order.
    pub fn digits(self) -> i64 {
        i64::from(self.year) * 10_000 + i64::from(self.month) * 100 + i64::from(self.day)
    }

    pub fn of_digits(digits: i64) -> Self {
        Self {
            year: (digits / 10_000) as u16,
            month: (digits / 100 % 100) as u8,
            day: (digits % 100) as u8,
        }
    }

    /// The first and the last day that it may be, as [`Self::digits`].
    pub fn span(self) -> [i64; 2] {
        let ends = match (self.month, self.day) {
            (0, _) => [(1, 1), (12, 31)],
            (month, 0) => [(month, 1), (month, self.days_in(month))],
            known => [known; 2],
        };
        ends.map(|(month, day)| Self { month, day, ..self }.digits())
    }

    /// Counted from the year 1. `None` unless it is a day of the calendar.
    pub fn day_number(self) -> Option<i64> {
        let years = i64::from(self.year) - 1;
        let months: i64 = (1..self.month).map(|month| i64::from(self.days_in(month))).sum();
        (self.month > 0 && (1..=self.days_in(self.month)).contains(&self.day)).then(|| {
            365 * years + years / 4 - years / 100 + years / 400 + months + i64::from(self.day)
        })
    }

    fn days_in(self, month: u8) -> u8 {
        let is_of = |years| self.year.is_multiple_of(years);
        match month {
            2 => 28 + u8::from(is_of(4) && !is_of(100) || is_of(400)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }
}

/// As PGN has it.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |number: u8| if number == 0 { "??".into() } else { format!("{number:02}") };
        write!(f, "{:04}.{}.{}", self.year, part(self.month), part(self.day))
    }
}

#[cfg(test)]
mod tests {
    use super::Date;

    #[test]
    fn days_are_counted_by_the_calendar() {
        let number = |text| Date::parse(text).and_then(Date::day_number);
        assert_eq!(number("2000.03.01").unwrap() - number("1900.02.28").unwrap(), 36_526);
        assert_eq!([number("1900.02.29"), number("2000.02.??")], [None; 2]);
    }

    #[test]
    fn a_date_is_the_same_however_it_is_written() {
        let read = |text| Date::parse(text).map(|date| date.to_string());
        for text in
            ["2019.06.01", "2019-6-1", " 2019/06/1 ", "20190601", "2019-06-01T10:30", "2019. 6. 1."]
        {
            assert_eq!(read(text).as_deref(), Some("2019.06.01"), "{text}");
        }
        for (text, date) in [
            ("23.02.2025", "2025.02.23"),
            ("2/23/2025", "2025.02.23"),
            ("05-05-2025", "2025.05.05"),
            ("??.02.2025", "2025.02.??"),
        ] {
            assert_eq!(read(text).as_deref(), Some(date), "{text}");
        }
        for text in ["2019", "2019.??.??", "2019.00.00"] {
            assert_eq!(read(text).as_deref(), Some("2019.??.??"), "{text}");
        }
        for text in [
            "",
            "?",
            "????.06.01",
            "19??.??.??",
            "0000.00.00",
            "01.06.2019",
            "13.13.2019",
            "2019.13.01",
            "May 2019",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}

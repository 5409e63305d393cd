//! Dates, as tags have them and as people type them.

use std::fmt;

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

    /// Year, month and day, in that order, however they are punctuated or padded. The last two may
    /// be left out, and a time may follow. `None` if the year is unknown.
    pub fn parse(text: &str) -> Option<Self> {
        let is_part = |letter: char| letter.is_ascii_digit() || letter == '?';
        let text = Some(text.trim()).filter(|text| text.starts_with(is_part))?;
        let mut parts = text.split(|letter| !is_part(letter)).filter(|part| !part.is_empty());
        let (year, month, day) = match parts.next()? {
            year if year.len() == 4 => (year, parts.next(), parts.next()),
            all if all.len() == 8 => (&all[..4], Some(&all[4..6]), Some(&all[6..])),
            _ => return None,
        };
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

    /// Whether the text is shaped as `2019-6-1`, `2019/06/01` or `2019-06`.
    pub fn looks_like_one(text: &str) -> bool {
        let is_number = |part: &str, lengths: std::ops::RangeInclusive<usize>| {
            lengths.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
        };
        match text.split(['-', '/']).collect::<Vec<_>>()[..] {
            [year, month, day] => {
                is_number(year, 4..=4) && is_number(month, 1..=2) && is_number(day, 1..=2)
            }
            [year, month] => {
                is_number(year, 4..=4) && ("01"..="12").contains(&month) && is_number(month, 2..=2)
            }
            _ => false,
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
    fn a_date_is_the_same_however_it_is_written() {
        let read = |text| Date::parse(text).map(|date| date.to_string());
        for text in
            ["2019.06.01", "2019-6-1", " 2019/06/1 ", "20190601", "2019-06-01T10:30", "2019. 6. 1."]
        {
            assert_eq!(read(text).as_deref(), Some("2019.06.01"), "{text}");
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
            "2019.13.01",
            "May 2019",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}

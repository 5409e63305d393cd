//! The options that an engine declares, and the values that they take.

use std::fmt;
use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::words::alternatives;

pub struct EngineOption {
    pub name: String,
    kind: OptionKind,
    pub value: String,
}

enum OptionKind {
    Check,
    Spin(RangeInclusive<i64>),
    Combo(Vec<String>),
    Button,
    Text,
}

impl EngineOption {
    /// From what follows the word `option`. A name or a value may hold spaces.
    pub fn parse(words: &[&str]) -> Option<Self> {
        let type_at = words.iter().position(|&word| word == "type")?;
        let name = words[..type_at].strip_prefix(&["name"])?.join(" ");
        let fields =
            words[type_at..].chunk_by(|_, word| !["default", "min", "max", "var"].contains(word));
        let all = |key| {
            fields.clone().filter(move |field| field[0] == key).map(|field| field[1..].join(" "))
        };
        let bound = |key, otherwise| {
            all(key).next().and_then(|text| text.parse().ok()).unwrap_or(otherwise)
        };
        let kind = match all("type").next()?.as_str() {
            "check" => OptionKind::Check,
            "spin" => OptionKind::Spin(bound("min", i64::MIN)..=bound("max", i64::MAX)),
            "combo" => OptionKind::Combo(all("var").collect()),
            "button" => OptionKind::Button,
            _ => OptionKind::Text,
        };
        Some(Self { name, kind, value: all("default").next().unwrap_or_default() })
    }

    /// The command that gives it a value, provided that it takes that one.
    pub fn set(&mut self, value: Option<&str>) -> Result<String> {
        let fits = match (&self.kind, value) {
            (OptionKind::Button, None) => return Ok(format!("setoption name {}", self.name)),
            (OptionKind::Button, Some(_)) | (_, None) => false,
            (OptionKind::Check, Some(value)) => value.parse::<bool>().is_ok(),
            (OptionKind::Spin(range), Some(value)) => {
                value.parse().is_ok_and(|number| range.contains(&number))
            }
            (OptionKind::Combo(choices), Some(value)) => {
                choices.iter().any(|choice| choice.eq_ignore_ascii_case(value))
            }
            // A line break would end this command and begin another.
            (OptionKind::Text, Some(value)) => !value.contains(char::is_control),
        };
        let Some(value) = value.filter(|_| fits) else {
            return Err(Error::value(format!("the option {} takes {}", self.name, self.kind)));
        };
        self.value = if value.is_empty() { "<empty>".into() } else { value.into() };
        Ok(format!("setoption name {} value {}", self.name, self.value))
    }
}

impl fmt::Display for OptionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Check => f.write_str("true or false"),
            Self::Spin(range) => write!(f, "a number from {} to {}", range.start(), range.end()),
            Self::Combo(choices) => f.write_str(&alternatives(choices)),
            Self::Button => f.write_str("no value"),
            Self::Text => f.write_str("one line of text"),
        }
    }
}

impl fmt::Display for EngineOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:24} {:12} ({})", self.name, self.value, self.kind)
    }
}

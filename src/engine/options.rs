//! The options that an engine declares, and the values that they take.

use std::fmt;
use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::words::{alternatives, nearest, quoted};

const MOST_OPTIONS: usize = 1_000;

#[derive(Default)]
pub struct Options(Vec<EngineOption>);

/// A value that is wanted for an option, if the engine has it.
#[derive(Clone)]
pub struct OptionValue {
    name: String,
    value: String,
}

#[derive(Clone)]
pub struct EngineOption {
    pub name: String,
    pub kind: OptionKind,
    default: String,
    pub value: String,
}

#[derive(Clone)]
pub enum OptionKind {
    Check,
    Spin(RangeInclusive<i64>),
    Combo(Vec<String>),
    Button,
    Text,
}

impl OptionValue {
    pub fn new(name: &str, value: impl ToString) -> Self {
        Self { name: name.into(), value: value.to_string() }
    }

    pub fn is_of(&self, option: &str) -> bool {
        self.name.eq_ignore_ascii_case(option)
    }
}

impl Options {
    /// From what follows the word `option`.
    pub fn declare(&mut self, words: &[&str]) {
        if self.0.len() < MOST_OPTIONS {
            self.0.extend(EngineOption::parse(words));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &EngineOption> {
        self.0.iter()
    }

    pub fn has(&self, name: &str) -> bool {
        self.index_of(name).is_some()
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.iter().position(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// Fails unless the engine has the option, and that takes the value.
    pub fn check(&self, name: &str, value: Option<&str>, engine: &str) -> Result<usize> {
        let Some(index) = self.index_of(name) else {
            let near = nearest(name, self.iter().map(|option| option.name.as_str()));
            return Err(Error::value(format!("{engine} has no option {}", quoted(name)))
                .with_any_help(near.map(|near| format!("did you mean \"{near}\"?")))
                .with_help("`option` lists them"));
        };
        let EngineOption { name, kind, .. } = &self.0[index];
        if kind.takes(value) {
            Ok(index)
        } else {
            Err(Error::value(format!("the option {name} takes {kind}")))
        }
    }

    /// The command that gives an option a value, or without one presses a button.
    pub fn set(&mut self, name: &str, value: Option<&str>, engine: &str) -> Result<String> {
        let index = self.check(name, value, engine)?;
        let option = &mut self.0[index];
        Ok(match value {
            Some(value) => option.set(value.into()),
            None => format!("setoption name {}", option.name),
        })
    }

    /// The commands that give each option its last value among the settings, or else its default.
    pub fn bring_to(&mut self, settings: &[OptionValue]) -> Vec<String> {
        let mut changes = Vec::new();
        for option in &mut self.0 {
            let place = settings.iter().rposition(|setting| setting.is_of(&option.name));
            let wanted = place.map_or(&option.default, |place| &settings[place].value);
            if *wanted != option.value {
                changes.push((place, option.set(wanted.clone())));
            }
        }
        // One option may need another to have been set.
        changes.sort_by_key(|&(place, _)| place);
        changes.into_iter().map(|(_, command)| command).collect()
    }
}

impl EngineOption {
    /// A name or a value may hold spaces.
    fn parse(words: &[&str]) -> Option<Self> {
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
        let default = all("default").next().unwrap_or_default();
        Some(Self { name, kind, value: default.clone(), default })
    }

    fn set(&mut self, value: String) -> String {
        self.value = value;
        let sent = if self.value.is_empty() { "<empty>" } else { &self.value };
        format!("setoption name {} value {sent}", self.name)
    }
}

impl OptionKind {
    fn takes(&self, value: Option<&str>) -> bool {
        match (self, value) {
            (Self::Button, None) => true,
            (Self::Button, Some(_)) | (_, None) => false,
            (Self::Check, Some(value)) => value.parse::<bool>().is_ok(),
            (Self::Spin(range), Some(value)) => {
                value.parse::<i64>().is_ok_and(|number| range.contains(&number))
            }
            (Self::Combo(choices), Some(value)) => {
                choices.iter().any(|choice| choice.eq_ignore_ascii_case(value))
            }
            // A line break would end this command and begin another.
            (Self::Text, Some(value)) => !value.contains(char::is_control),
        }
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

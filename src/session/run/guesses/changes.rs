//! The single changes that might mend a statement.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::Candidate;
use super::idioms::regex;
use crate::chess::Tags;
use crate::error::{Error, ErrorKind};
use crate::lookup::Opening;
use crate::query::Builtin;
use crate::session::commands::{Argument, Effect};
use crate::session::run::Executor;
use crate::session::{Command, Topic, vocabulary};
use crate::syntax::{check_name, leading_word, text_literal};
use crate::words::{is_among, nearest};

/// A statement with a fault.
pub struct Slip<'t> {
    text: &'t str,
    pub fault: Error,
    first_word: &'t str,
    /// What follows the first word.
    rest: &'t str,
    /// Where the fault begins, and any word there.
    start: usize,
    word: &'t str,
}

impl<'t> Slip<'t> {
    pub fn new(text: &'t str, start: usize, fault: Error) -> Self {
        let [first_word, word] = [0, start].map(|at| leading_word(&text[at..]).unwrap_or_default());
        Self { text, fault, first_word, rest: text[first_word.len()..].trim(), start, word }
    }

    /// The likeliest first.
    pub fn candidates(&self, executor: &mut Executor) -> Vec<Candidate> {
        let early = [
            self.other_command(executor),
            self.quoted(executor),
            self.other_word(executor),
            self.people_and_openings(executor),
        ];
        let meant = |text| Candidate { text, is_respelled: false };
        let mut candidates: Vec<_> = early.into_iter().flatten().map(meant).collect();
        candidates
            .extend(self.respelled(executor).map(|text| Candidate { text, is_respelled: true }));
        candidates.extend(self.joined().into_iter().chain(self.as_player()).map(meant));
        candidates.retain(|candidate| candidate.text != self.text);
        candidates
    }

    fn replacing(&self, range: Range<usize>, new: &str) -> String {
        format!("{}{new}{}", &self.text[..range.start], &self.text[range.end..])
    }

    fn with_word(&self, new: &str) -> String {
        self.replacing(self.start..self.start + self.word.len(), new)
    }

    fn other_command(&self, executor: &Executor) -> Vec<String> {
        let word = self.first_word;
        let is_call = self.rest.starts_with('(') && Builtin::named(word).is_some();
        if is_call || executor.state.names.contains(word) || Command::named(word).next().is_some() {
            return Vec::new();
        }
        let meant = Command::named(&word.to_lowercase()).next().or(Command::meant_by(word));
        meant.map(|command| self.replacing(0..word.len(), command.name())).into_iter().collect()
    }

    /// With quotes round a text or a file's name.
    fn quoted(&self, executor: &Executor) -> Vec<String> {
        static COMPARED: LazyLock<Regex> = LazyLock::new(|| {
            regex(r"(?:==|!=|contains) *(\p{Lu}[\p{L}\d'-]+(?:,? \p{Lu}[\p{L}'-]*\p{Ll})*)")
        });
        let compared = COMPARED.captures(self.text).and_then(|found| found.get(1));
        let mut texts = Vec::from_iter(
            compared.map(|it| self.replacing(it.range(), &text_literal(it.as_str()))),
        );
        let literal = text_literal(self.word);
        if !self.word.is_empty() && self.fault.help().is_some_and(|help| help.contains(&literal)) {
            texts.push(self.with_word(&literal));
        }
        let reads_file = |it: &Command| it.argument(0) == Argument::Path && !it.has(Effect::Writes);
        if Command::named(self.first_word).any(reads_file) {
            let names = [self.rest.to_owned(), format!("{}.pgn", self.rest)].into_iter();
            let names = names.filter(|name| executor.is_file(name));
            texts.extend(names.map(|name| format!("{} {}", self.first_word, text_literal(&name))));
        }
        texts
    }

    fn other_word(&self, executor: &Executor) -> Vec<String> {
        let (word, rest) = (self.word, &self.text[self.start..]);
        if rest.starts_with('=') && !rest.starts_with("==") {
            return vec![self.replacing(self.start..self.start, "=")];
        }
        if word.len() < 2 || nearest(word, executor.state.names.iter()).is_some() {
            return Vec::new();
        }
        let builtin = Builtin::meant_by(word).map(|it| it.name.to_owned());
        let form = Topic::forms().find(|it| is_among(word, it.also)).map(|it| it.name().to_owned());
        let tag = Tags::USUAL.iter().find(|tag| tag.eq_ignore_ascii_case(&word.replace('_', "")));
        // What cannot be a name is a keyword or a square.
        let is_known =
            |small: &String| check_name(small).is_err() || vocabulary().any(|it| it == small);
        let words = [
            builtin,
            form,
            tag.map(|tag| format!("@{tag}")),
            Some(word.to_lowercase()).filter(is_known),
        ];
        words.iter().flatten().map(|new| self.with_word(new)).collect()
    }

    /// What a search box would make of unknown words. The open games settle what they are.
    fn people_and_openings(&self, executor: &mut Executor) -> Vec<String> {
        let is_search = matches!(self.first_word, "find" | "filter");
        if !is_search && !self.text[..self.start].contains("where") {
            return Vec::new();
        }
        let asking = |name: &str, words: &str| format!("{name} contains {}", text_literal(words));
        let phrase = self.rest.trim_matches('"');
        let is_prose = |letter: char| letter.is_alphabetic() || "' ,-".contains(letter);
        if is_search && !phrase.is_empty() && phrase.chars().all(is_prose) {
            let [player, opening, family] =
                ["player", "opening", "family"].map(|it| asking(it, phrase));
            let is_proper = phrase.starts_with(char::is_uppercase);
            let meant = if executor.finds(&player) {
                Some(player)
            } else if Opening::is_family(phrase) {
                Some(family)
            } else if is_proper && executor.finds(&format!(r#"opening matches "\b{phrase}\b""#)) {
                Some(opening)
            } else {
                (phrase != self.rest).then_some(player)
            };
            if let Some(condition) = meant {
                return vec![format!("{} {condition}", self.first_word)];
            }
        }
        let is_name =
            self.fault.kind() == ErrorKind::Name && self.word.starts_with(char::is_uppercase);
        let is_name = is_name && self.word.chars().all(char::is_alphabetic);
        Vec::from_iter(is_name.then(|| self.with_word(&asking("player", self.word))))
    }

    fn respelled(&self, executor: &Executor) -> Option<String> {
        match self.fault.kind() {
            ErrorKind::Name => Some(self.with_word(executor.name_like(self.word)?)),
            ErrorKind::Syntax => {
                Some(self.replacing(0..self.first_word.len(), executor.name_like(self.first_word)?))
            }
            _ => None,
        }
    }

    /// The last resort for a search of one small word.
    fn as_player(&self) -> Option<String> {
        let is_lone_word = self.rest == self.word && self.word.chars().all(char::is_alphabetic);
        (self.first_word == "find" && is_lone_word && self.fault.kind() == ErrorKind::Name)
            .then(|| self.with_word(&format!("player contains {}", text_literal(self.word))))
    }

    /// With what is missing between two values.
    fn joined(&self) -> Option<String> {
        let joint = match self.first_word {
            "find" | "filter" => " and ",
            _ if self.text[..self.start].contains("where") => " and ",
            "print" | "list" | "table" | "tally" | "stats" => ", ",
            _ => return None,
        };
        let end = self.text[..self.start].trim_end_matches([' ', ',']).len();
        let is_between = self.fault.kind() == ErrorKind::Syntax && end > self.first_word.len();
        (is_between && !self.word.is_empty()).then(|| self.replacing(end..self.start, joint))
    }
}

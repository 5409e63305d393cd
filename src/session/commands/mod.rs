//! The commands, a row for each. Whatever must know about commands reads the rows. A command's
//! function evaluates its arguments, and leaves the work to others.

mod blocks;
mod board;
mod drill;
mod engine;
mod files;
mod game;
mod lookups;
mod problems;
mod programs;
mod searching;
mod tables;
mod variations;
mod view;
mod working_set;

pub(super) use blocks::check_set;
pub(super) use drill::Drill;
pub(super) use game::check_playable;
pub(super) use lookups::follow_book;
pub(super) use searching::{check_search, latest_search, put_first_game_on_board};
pub(super) use view::{Viewer, after_key};
pub(super) use working_set::follow_open_games;

use super::Topic;
use super::run::Executor;
use crate::error::Result;
use crate::syntax::Rule;
use crate::syntax::ast::Phrase;
use crate::words::is_among;

/// The rows under the headings of `help`.
pub static SECTIONS: &[(&str, &[&[Command]])] = &[
    (
        "The game",
        &[files::COMMANDS, game::COMMANDS, variations::COMMANDS, view::COMMANDS, drill::COMMANDS],
    ),
    ("The board", &[board::COMMANDS]),
    (
        "Searching",
        &[
            working_set::COMMANDS,
            searching::COMMANDS,
            tables::COMMANDS,
            files::results::COMMANDS,
            files::editing::COMMANDS,
        ],
    ),
    ("Engines, books and tablebases", &[engine::COMMANDS, lookups::COMMANDS]),
    ("Programs", &[programs::COMMANDS, blocks::COMMANDS]),
    ("Problems", &[problems::COMMANDS]),
];

type Function = fn(&mut Executor, &Phrase) -> Result<()>;

pub struct Command {
    pub rule: Rule,
    pub(super) run: Function,
    effects: &'static [Effect],
    pub topic: Topic,
    /// Whether a saved session has it as it was written.
    pub is_recorded: bool,
    pub takes: Takes,
    /// What each argument must be. The last stands for any more, and none for any value.
    wants: &'static [Argument],
    /// The words that may follow its arguments.
    pub clauses: &'static [&'static str],
    /// Its other spellings, and words for which `help` shows it.
    aliases: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It changes the board, the game or what an expression may consult.
    Edits,
    /// It changes what an expression means, so those that a block has checked are checked again.
    Redefines,
    /// It may take long, or is run for what it prints. A preview passes over it.
    Answers,
    /// It reaches files, an engine or the keyboard. A preview passes over it, and a sandbox refuses it.
    Outside,
    /// It may write a file, so a script that has it goes on when nobody reads its output.
    Writes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    Condition,
    Number,
    Path,
    /// A path, or a name on the PATH.
    Program,
    Squares,
    Text,
    Value,
}

/// What completion offers after a command's name.
#[derive(Clone, Copy)]
pub enum Takes {
    /// Any expression, or one of these words.
    Value(&'static [&'static str]),
    /// One of the user's names, or of these words.
    Name(&'static [&'static str]),
    /// Nothing but these words, to the end of the statement.
    Only(&'static [&'static str]),
    Notation,
    Tag,
    Topic,
}

impl Command {
    const fn new(rule: Rule, run: Function, effects: &'static [Effect]) -> Self {
        Self {
            rule,
            run,
            effects,
            topic: Topic { usage: "", also: "", summary: "", example: None },
            is_recorded: true,
            takes: Takes::Value(&[]),
            wants: &[],
            clauses: &[],
            aliases: &[],
        }
    }

    const fn help(self, usage: &'static str, summary: &'static str) -> Self {
        Self { topic: Topic { usage, summary, ..self.topic }, ..self }
    }

    const fn example(self, program: &'static str, printed: &'static str) -> Self {
        Self { topic: Topic { example: Some((program, printed)), ..self.topic }, ..self }
    }

    /// A replay should write no file and ask no question. A command whose outcome may differ next
    /// time, such as `load`, records that outcome itself.
    const fn unrecorded(self) -> Self {
        Self { is_recorded: false, ..self }
    }

    const fn also(self, also: &'static str) -> Self {
        Self { topic: Topic { also, ..self.topic }, ..self }
    }

    const fn wants(self, wants: &'static [Argument]) -> Self {
        Self { wants, ..self }
    }

    const fn takes(self, takes: Takes) -> Self {
        Self { takes, ..self }
    }

    const fn clauses(self, clauses: &'static [&'static str]) -> Self {
        Self { clauses, ..self }
    }

    const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        SECTIONS.iter().flat_map(|(_, tables)| tables.iter().copied().flatten())
    }

    pub fn of(phrase: &Phrase) -> &'static Self {
        Self::all().find(|command| command.rule == phrase.rule).expect("each rule has a row")
    }

    /// Several for `save`.
    pub fn named(word: &str) -> impl Iterator<Item = &'static Self> {
        Self::all().filter(move |command| command.name() == word || command.aliases.contains(&word))
    }

    /// The one that a word of another program, or of plain English, stands for.
    pub fn meant_by(word: &str) -> Option<&'static Self> {
        Self::all().find(|command| is_among(word, command.topic.also))
    }

    pub fn name(&self) -> &'static str {
        self.topic.name()
    }

    pub fn argument(&self, index: usize) -> Argument {
        self.wants.get(index).or(self.wants.last()).copied().unwrap_or(Argument::Value)
    }

    pub fn has(&self, effect: Effect) -> bool {
        self.effects.contains(&effect)
    }

    pub fn has_word(&self, word: &str) -> bool {
        [self.takes.words(), self.clauses, self.aliases].concat().contains(&word)
    }
}

impl Takes {
    pub fn words(self) -> &'static [&'static str] {
        match self {
            Self::Value(words) | Self::Name(words) | Self::Only(words) => words,
            Self::Notation | Self::Tag | Self::Topic => &[],
        }
    }
}

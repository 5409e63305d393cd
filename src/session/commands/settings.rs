//! `notation`, `encoding` and `variations on`.

use encoding_rs::UTF_8;

use crate::chess::Notation;
use crate::error::{Error, Result};
use crate::io::{encoding_named, unless_utf8};
use crate::ops::Variations;
use crate::session::executor::Executor;
use crate::syntax::ast::Name;
use crate::words::alternatives;

impl Executor<'_> {
    pub fn encoding(&mut self, name: Option<&Name>) -> Result<()> {
        let Some(name) = name else {
            return self.say(self.state.settings.encoding.unwrap_or(UTF_8).name().into());
        };
        let encoding = encoding_named(&name.node).map_err(|error| error.at(name.span))?;
        self.state.settings.encoding = unless_utf8(encoding);
        if self.state.open_games.is_some() {
            self.note("The open games stay as they were read, until you open them again.".into())?;
        }
        Ok(())
    }

    pub fn search_variations(&mut self, is_on: bool) -> Result<()> {
        self.state.settings.variations = if is_on { Variations::On } else { Variations::Off };
        let lines = if is_on { "every line" } else { "the main line alone" };
        self.note(format!("Searches now look at {lines}."))
    }

    pub fn notation(&mut self, words: &[Name]) -> Result<()> {
        let notation = &mut self.state.settings.notation;
        let (files, codes): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.node == "files");
        for word in codes {
            *notation = notation.with(&word.node).ok_or_else(|| {
                let known = alternatives(Notation::codes());
                Error::value(format!("there is no notation `{}`", word.node))
                    .at(word.span)
                    .with_help(format!("choose {known}"))
            })?;
        }
        let shown = notation.to_string();
        if !files.is_empty() {
            self.state.settings.file_letters = notation.letters;
        }
        if words.is_empty() { self.say(shown) } else { Ok(()) }
    }
}

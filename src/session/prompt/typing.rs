//! Colours, hints, faults and completions for text that is being typed into a window.

use std::path::Path;

use serde::Serialize;

use super::{Fault, Prompt, SCRIPT_NAME};
use crate::io::{Format, chessbase, ending};
use crate::session::Script;
use crate::session::assist::{Assistant, Completion, Document, Highlight, spellings};
use crate::source::{Source, Spanned};
use crate::syntax::text_literal;
use crate::words::on_one_line;

/// How a text is read so far.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// All of the text, in order.
    pub pieces: Vec<(String, Option<Highlight>)>,
    /// Of a line: its value, its fault, or how it goes on.
    pub hint: Option<String>,
    /// Whether a line break would not end it.
    pub goes_on: bool,
    /// Of a script.
    pub faults: Vec<Fault>,
}

/// What could stand at the cursor.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Completions {
    /// What each would replace, before the cursor.
    pub begun: String,
    /// Sorted.
    pub words: Vec<String>,
}

impl Prompt {
    /// It takes a few milliseconds at most, and changes nothing.
    pub fn read_line(&mut self, line: &str) -> Reading {
        if self.drill.is_some() {
            return Reading { pieces: pieces(line, Vec::new()), ..Reading::default() };
        }
        let mut assistant = Assistant::new(&mut self.session);
        Reading {
            pieces: pieces(line, assistant.highlights(line)),
            hint: assistant.hint(line).map(|hint| on_one_line(&hint).into()),
            goes_on: assistant.goes_on(line),
            faults: Vec::new(),
        }
    }

    /// Checks it as `tura check` does, among the session's names, and runs nothing.
    pub fn read_script(&mut self, text: &str) -> Reading {
        let script = &Script::inline(Source::new(SCRIPT_NAME, text));
        let mut document = Document { session: &mut self.session, script };
        let faults = document.faults().unwrap_or_else(|fault| vec![fault]);
        Reading {
            pieces: pieces(text, document.highlights().unwrap_or_default()),
            faults: faults.iter().map(Fault::error).collect(),
            ..Reading::default()
        }
    }

    /// `typed` is the line up to the cursor.
    pub fn complete_line(&mut self, typed: &str) -> Completions {
        match &self.drill {
            Some(drill) => Completions {
                begun: typed.into(),
                words: spellings(
                    &drill.diagram().position,
                    self.session.state.settings.notation,
                    typed,
                ),
            },
            None => Completions::of(Assistant::new(&mut self.session).complete(typed), typed),
        }
    }

    /// `typed` is the script up to the cursor.
    pub fn complete_script(&mut self, typed: &str) -> Completions {
        let script = &Script::inline(Source::new(SCRIPT_NAME, typed));
        let completion = Document { session: &mut self.session, script }.complete(typed.len());
        completion.map(|completion| Completions::of(completion, typed)).unwrap_or_default()
    }

    /// A line that makes use of these files, if one is likely to be wanted.
    pub fn line_for_files(names: &[String]) -> Option<String> {
        let names_with = |is_wanted: &dyn Fn(&Path) -> bool| {
            let wanted = names.iter().filter(|name| is_wanted(name.as_ref()));
            Some(wanted.map(|name| text_literal(name)).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        let is_table = |path: &Path| Format::of(path) == Some(Format::Csv);
        let holds_games = |path: &Path| {
            ending(path) == "zip"
                || Format::to_save(path).is_some_and(Format::gives_games) && !is_table(path)
        };
        // A table beside games is seldom one of puzzles. What cannot be read is opened for the error's sake.
        let is_refused = |path: &Path| chessbase::refusal_of_input(path).is_some();
        let games = names_with(&holds_games).or(names_with(&is_table)).or(names_with(&is_refused));
        let mut folders: Vec<_> = names
            .iter()
            .filter(|name| matches!(&*ending(name.as_ref()), "rtbw" | "rtbz"))
            .map(|name| text_literal(name.rsplit_once('/').map_or(".", |(folder, _)| folder)))
            .collect();
        folders.sort_unstable();
        folders.dedup();
        let statements = [
            games.map(|games| format!("open {}", games.join(" "))),
            names_with(&|path| ending(path) == "bin").map(|books| format!("book {}", books[0])),
            names_with(&|path| Format::of(path) == Some(Format::Popeye))
                .map(|problems| format!("load {}", problems[0])),
            (!folders.is_empty()).then(|| format!("tablebase {}", folders.join(" "))),
        ];
        Some(statements.into_iter().flatten().collect::<Vec<_>>().join("; "))
            .filter(|line| !line.is_empty())
    }
}

fn pieces(text: &str, highlights: Vec<Spanned<Highlight>>) -> Vec<(String, Option<Highlight>)> {
    let (mut pieces, mut end) = (Vec::new(), 0);
    for Spanned { node, span } in highlights {
        pieces.extend([
            (text[end..span.start].into(), None),
            (text[span.range()].into(), Some(node)),
        ]);
        end = span.end;
    }
    pieces.push((text[end..].into(), None));
    pieces
}

impl Completions {
    fn of(Completion { start, words }: Completion, typed: &str) -> Self {
        Self { begun: typed[start..].into(), words }
    }
}

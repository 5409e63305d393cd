//! What tools ask of a whole script. Nothing of it is run, and the session stays as it was.

use std::collections::HashSet;

use rustc_hash::FxHashMap;

use super::{Assistant, Completion, Highlight};
use crate::error::{Error, ErrorKind, Result};
use crate::host::with_deep_stack;
use crate::query::{Type, Value};
use crate::render::{Diagram, Theme};
use crate::session::help::page_of;
use crate::session::{Inspection, Script, Session};
use crate::source::{Place, Span, Spanned};
use crate::syntax::ast::{Expr, Name, Phrase, Statement};
use crate::syntax::{Lexeme, Outline, check_name, lexemes};

pub struct Document<'d> {
    pub session: &'d mut Session,
    pub script: &'d Script,
}

/// How a script is read.
pub struct Explanation {
    /// One for each statement that is not broken.
    pub outlines: Vec<Outline>,
    pub types: FxHashMap<Span, Type>,
    pub syntax_faults: Vec<Error>,
    /// Those of names and types.
    pub other_faults: Vec<Error>,
}

impl<'d> Document<'d> {
    fn text(&self) -> &'d str {
        self.script.source.text()
    }

    /// The names that the script's opening comment passes with `--arg` or `--path` count as given.
    fn sparing<T: Send>(&mut self, work: impl FnOnce(&mut Self) -> Result<T> + Send) -> Result<T> {
        let checkpoint = self.session.state.checkpoint();
        let comment = self.text().lines().take_while(|line| line.starts_with('#'));
        let words: Vec<_> = comment.flat_map(str::split_whitespace).collect();
        for pair in words.windows(2).filter(|pair| matches!(pair[0], "--arg" | "--path")) {
            let name = pair[1].split('=').next().filter(|name| check_name(name).is_ok());
            name.inspect(|name| {
                self.session.state.names.add(name, Type::Text, Value::Number(None))
            });
        }
        let outcome = with_deep_stack(|| work(self));
        self.session.state.roll_back(checkpoint);
        outcome
    }

    fn inspected(&mut self, mut inspection: Inspection) -> Result<Inspection> {
        self.session.inspect(self.script, &mut inspection, drop)?;
        Ok(inspection)
    }

    /// With those of the scripts that it runs.
    pub fn faults(&mut self) -> Result<Vec<Error>> {
        let mut faults = self.sparing(|it| it.inspected(Inspection::of_script()))?.faults;
        let mut seen = HashSet::new();
        faults.retain(|fault| seen.insert(fault.to_string()));
        faults.sort_by_key(|fault| {
            fault.call().map(|run| run.span).or(fault.span()).map(|it| it.start)
        });
        Ok(faults)
    }

    /// In the one style, unless it has faults of syntax.
    pub fn formatted(&mut self) -> Result<Result<String, Vec<Error>>> {
        self.sparing(|document| {
            let (script, inspection) = (document.script, &mut Inspection::of_script());
            let statements = document.session.inspect(script, inspection, drop)?;
            match std::mem::take(&mut inspection.syntax_faults) {
                faults if faults.is_empty() => statements.formatted().map(Ok),
                faults => Ok(Err(faults)),
            }
        })
    }

    pub fn explanation(&mut self) -> Result<Explanation> {
        let (mut inspection, mut outlines) = (Inspection::of_script().with_types(), Vec::new());
        let text = self.text();
        let take = |statement: Spanned<Statement>| {
            if statement.node.fault().is_none() {
                outlines.push(Outline::of(&statement, text));
            }
        };
        self.sparing(|it| it.session.inspect(it.script, &mut inspection, take).map(drop))?;
        let Inspection { types, syntax_faults, mut faults, .. } = inspection;
        let is_of_syntax = |fault: &Error| syntax_faults.iter().any(|it| it.span() == fault.span());
        faults.retain(|it| {
            matches!(it.kind(), ErrorKind::Name | ErrorKind::Type) && !is_of_syntax(it)
        });
        Ok(Explanation {
            outlines,
            types: types.unwrap_or_default(),
            syntax_faults,
            other_faults: faults,
        })
    }

    pub fn highlights(&mut self) -> Result<Vec<Spanned<Highlight>>> {
        let text = self.text();
        self.sparing(|document| {
            document.inspected(Inspection::of_script())?;
            let names = &document.session.state.names;
            Ok(Assistant::highlights_of(text, None, |word| names.contains(word)))
        })
    }

    pub fn complete(&mut self, cursor: usize) -> Result<Completion> {
        let text = self.text();
        self.sparing(|document| {
            let inspection = document.inspected(Inspection::of_script().up_to(cursor))?;
            let line = document.script.source.line_at(cursor).start;
            let in_gap = text[line..cursor].find('#').map_or(cursor, |comment| line + comment);
            let from = inspection.reached.map_or(in_gap, |statement| statement.span.start);
            let mut assistant = Assistant {
                knows_board: inspection.knows_board,
                folder: document.script.folder(),
                ..Assistant::new(document.session)
            };
            let Completion { start, mut words } = assistant.complete(&text[from..cursor]);
            // An editor often types the closing quote with the opening one.
            if let Some(quote @ ('"' | '\'')) = text[cursor..].chars().next() {
                for word in words.iter_mut().filter(|word| word.ends_with(quote)) {
                    word.pop();
                }
            }
            Ok(Completion { start: from + start, words })
        })
    }

    /// What `help` says of the word there, or the position that the moves or the board there leave.
    pub fn hover(&mut self, cursor: usize) -> Result<Option<Spanned<String>>> {
        self.sparing(|document| {
            let mut inspection = document.inspected(Inspection::of_script().up_to(cursor))?;
            let Some(statement) = inspection.reached.clone() else { return Ok(None) };
            let word = document.word_at(statement.span, cursor);
            let is_defined_here = |name: &Name| Some(name.span) == word;
            let is_position = !matches!(
                statement.node,
                Statement::Command(_) | Statement::Expression(_) | Statement::Broken(_)
            );
            if is_position
                || statement
                    .node
                    .phrase()
                    .and_then(Phrase::defined_name)
                    .is_some_and(is_defined_here)
            {
                document.session.inspect_reached(document.script, &mut inspection)?;
            }
            let state = &document.session.state;
            if is_position {
                let board =
                    state.diagram().draw(Theme::PLAIN, &state.caption(), Diagram::FULL_WIDTH);
                let node = format!("{board}\n\n{}", state.position().fen());
                return Ok(inspection
                    .knows_board
                    .then_some(Spanned { node, span: statement.span }));
            }
            let Some(span) =
                word.filter(|&word| local_at(&statement.node, word, document.text()).is_none())
            else {
                return Ok(None);
            };
            let word = &document.text()[span.range()];
            let value = state.names.type_of(word).map(|it| format!("{word} is {}", it.name()));
            Ok(value.or_else(|| page_of(word, &state.names)).map(|node| Spanned { node, span }))
        })
    }

    /// Where the user's name there was made.
    pub fn definition(&mut self, cursor: usize) -> Result<Option<Place>> {
        self.sparing(|document| {
            let inspection = document.inspected(Inspection::of_script().up_to(cursor))?;
            let Some(statement) = inspection.reached else { return Ok(None) };
            let Some(word) = document.word_at(statement.span, cursor) else { return Ok(None) };
            let (source, text) = (&document.script.source, document.text());
            let local = local_at(&statement.node, word, text)
                .map(|span| Place { source: source.clone(), span });
            let is_it = |place: &Place| place.text() == &text[word.range()];
            Ok(local.or_else(|| inspection.definitions.into_iter().rfind(is_it)))
        })
    }

    fn word_at(&self, statement: Span, cursor: usize) -> Option<Span> {
        let is_word = |it: &Spanned<Lexeme>| {
            matches!(it.node, Lexeme::Name | Lexeme::Keyword | Lexeme::Tag | Lexeme::Piece)
        };
        let words = lexemes(&self.text()[statement.range()]).into_iter().filter(is_word);
        let mut spans = words.map(|word| {
            Span::from(statement.start + word.span.start..statement.start + word.span.end)
        });
        spans.rfind(|span| (span.start..=span.end).contains(&cursor))
    }
}

/// The variable or parameter of the statement's own that a word means.
fn local_at(statement: &Statement, word: Span, text: &str) -> Option<Span> {
    let holds = |expr: &&Expr| expr.span.range().contains(&word.start);
    let mut in_sight: Vec<_> =
        statement.phrase().into_iter().flat_map(Phrase::parameters).collect();
    let mut inner = statement.expressions().into_iter().find(holds);
    while let Some(expr) = inner {
        let parts = expr.node.parts();
        let is_in_first = parts.first().is_some_and(holds);
        in_sight.extend(expr.node.variable().filter(|_| !is_in_first));
        inner = parts.into_iter().find(holds);
    }
    in_sight.iter().rfind(|name| name.node == text[word.range()]).map(|name| name.span)
}

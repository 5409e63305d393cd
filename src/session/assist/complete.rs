//! Tab completion that knows its place in the line.

use super::Assistant;
use super::paths::paths;
use crate::chess::{Letters, Notation, PieceLetter, Position, Style, Tags, Written};
use crate::query::Total;
use crate::session::commands::{Argument, Command, Takes};
use crate::session::vocabulary;
use crate::source::Spanned;
use crate::syntax::{Lexeme, lexemes};
use crate::trust::Trust;

const JOINING_WORDS: &str = "and or not else move by ascending true false none";

/// Each of the words would replace the text from `start` on.
pub struct Completion {
    pub start: usize,
    /// Sorted.
    pub words: Vec<String>,
}

/// The moves that fit at a place, and whether anything else does.
enum MoveCandidates {
    Only(Vec<String>),
    Too(Vec<String>),
    None,
}

impl Assistant<'_> {
    /// `typed` is the line up to the cursor.
    pub fn complete(&mut self, typed: &str) -> Completion {
        let (start, mut words) = match lexemes(typed).last() {
            Some(Spanned { node: Lexeme::Text { is_closed: false }, span }) => {
                (span.start, self.paths(&typed[span.start..]))
            }
            Some(Spanned { node: Lexeme::Comment, span }) if span.end == typed.len() => {
                (typed.len(), Vec::new())
            }
            _ => self.plain_path(typed).unwrap_or_else(|| self.move_or_name(typed)),
        };
        words.sort_by_cached_key(|word| word.trim_start_matches('"').to_owned());
        words.dedup();
        Completion { start, words }
    }

    fn move_or_name(&mut self, typed: &str) -> (usize, Vec<String>) {
        let start_of = |extra: &str| {
            typed.trim_end_matches(|c: char| c.is_alphanumeric() || extra.contains(c)).len()
        };
        let (move_start, name_start) = (start_of("-=♔♕♖♗♘♙♚♛♜♝♞♟"), start_of("_"));
        match self.moves(&typed[..move_start], &typed[move_start..]) {
            MoveCandidates::Only(moves) => (move_start, moves),
            MoveCandidates::Too(mut moves)
                if move_start == name_start && move_start < typed.len() =>
            {
                moves.extend(self.names(&typed[..name_start], &typed[name_start..]));
                (move_start, moves)
            }
            MoveCandidates::Too(moves) if !moves.is_empty() => (move_start, moves),
            _ => (name_start, self.names(&typed[..name_start], &typed[name_start..])),
        }
    }

    fn paths(&self, begun: &str) -> Vec<String> {
        match self.session.state.settings.trust {
            Trust::Full => paths(self.folder, begun),
            Trust::Sandboxed => Vec::new(),
        }
    }

    /// Where a path without quotes may stand.
    fn plain_path(&mut self, typed: &str) -> Option<(usize, Vec<String>)> {
        let start = typed.rfind(' ')? + 1;
        let (before, prefix) = typed.split_at(start);
        let statement = before[self.preview(before).last_start..].trim();
        let names = &self.session.state.names;
        let is_it = |command: &&Command| {
            let is_at_first = command.topic.usage.strip_prefix(statement).is_some_and(|rest| {
                rest.starts_with(' ') && !rest[1..].starts_with(char::is_alphabetic)
            });
            is_at_first && command.argument(0) == Argument::Path && !names.contains(command.name())
        };
        let words = Command::all().find(is_it)?.takes.words().iter().copied().chain(names.iter());
        let words = words.filter(|word| word.starts_with(prefix)).map(String::from);
        let is_plain = !prefix.contains(['"', '\'', '(']);
        is_plain.then(|| (start, words.chain(self.paths(prefix)).collect()))
    }

    fn moves(&mut self, before: &str, prefix: &str) -> MoveCandidates {
        let preview = self.preview(before);
        let statement = &before[preview.last_start..];
        let lexemes = lexemes(statement);
        let notation = preview.notation;
        let notation = Notation {
            style: style_in_use(&lexemes, statement).unwrap_or(notation.style),
            ..notation
        };
        let position = preview.position.filter(|_| self.knows_board);
        let Some(position) = position else { return MoveCandidates::None };
        if statement.trim().is_empty() {
            MoveCandidates::Too(spellings(&position, notation, prefix))
        } else if preview.is_in_moves {
            MoveCandidates::Only(spellings(&position, notation, prefix))
        } else if let Some(imagined) = imagined(position, &lexemes, statement) {
            MoveCandidates::Only(spellings(
                &imagined,
                Notation { letters: Letters::English, ..notation },
                prefix,
            ))
        } else {
            MoveCandidates::None
        }
    }

    fn names(&mut self, before: &str, prefix: &str) -> Vec<String> {
        let preview = self.preview(before);
        let statement = before[preview.last_start..].trim();
        // The statement's own parameters and variables are among its words.
        let own = lexemes(statement).into_iter().filter(|word| matches!(word.node, Lexeme::Name));
        let own: Vec<_> = own.map(|word| &statement[word.span.range()]).collect();
        let locals =
            || preview.block_names.iter().flatten().map(String::as_str).chain(own.iter().copied());
        let closings = ["end", "else"].into_iter().filter(|_| preview.block_names.is_some());
        let state = &self.session.state;
        let first_word = statement.split_whitespace().next().unwrap_or_default();
        let commands = || Command::named(first_word).filter(|_| !state.names.contains(first_word));
        let has_groups = || commands().any(|command| command.clauses.contains(&"min"));
        let is_at_first_argument = statement == first_word;

        let tags = || state.tag_names().chain(Tags::USUAL.iter().copied()).collect();
        let all = || {
            let known = vocabulary().map(|word| -> &str { word });
            known.filter(|&word| word != "@").chain(state.names.iter()).chain(locals())
        };
        let in_expression = || {
            let is_command = |word: &str| {
                !matches!(word, "let" | "if")
                    && Command::all().any(|command| command.name() == word)
            };
            all()
                .filter(move |word| !is_command(word) || state.names.contains(word))
                .chain(JOINING_WORDS.split(' '))
                .chain(Total::ALL.map(Total::name).into_iter().filter(|_| has_groups()))
                .chain(commands().flat_map(|command| command.clauses).copied())
        };
        let candidates: Vec<&str> = match commands().next().map(|command| command.takes) {
            _ if before.ends_with('@') => tags(),
            _ if statement.is_empty() => all().chain(closings).collect(),
            Some(Takes::Only(words)) => words.into(),
            Some(Takes::Notation) => Notation::codes().chain(["files"]).collect(),
            Some(takes) if is_at_first_argument => match takes {
                Takes::Tag => tags(),
                Takes::Topic => all().chain(["commands", "names"]).collect(),
                Takes::Name(words) => {
                    words.iter().copied().chain(state.names.iter()).chain(locals()).collect()
                }
                _ => in_expression().chain(takes.words().iter().copied()).collect(),
            },
            _ => in_expression().collect(),
        };
        candidates.into_iter().filter(|word| word.starts_with(prefix)).map(String::from).collect()
    }
}

/// The legal moves that begin so, in the first style in which any do.
pub fn spellings(position: &Position, preferred: Notation, prefix: &str) -> Vec<String> {
    let letters = if preferred.letters == Letters::Figurine && prefix.is_ascii() {
        Letters::English
    } else {
        preferred.letters
    };
    let in_style = |style, prefix: &str| {
        let mut names = Notation { letters, style }.sorted(position, &position.legal_moves());
        names.retain(|name| name.starts_with(prefix));
        Some(names).filter(|names| !names.is_empty())
    };
    let lazy = || {
        let first = prefix.chars().next().filter(|first| !('a'..='h').contains(first))?;
        in_style(Style::San, &prefix.replacen(first, &first.to_uppercase().to_string(), 1))
    };
    let exact = |styles: &[Style]| styles.iter().find_map(|&style| in_style(style, prefix));
    let is_small_record = prefix.len() > 2 || preferred.style == Style::Record;
    exact(&[preferred.style, Style::San, Style::Uci, Style::Long])
        .or_else(|| {
            if is_small_record {
                exact(&[Style::Record]).or_else(lazy)
            } else {
                lazy().or_else(|| exact(&[Style::Record]))
            }
        })
        .unwrap_or_default()
}

/// The style of the latest move on the line that shows one.
fn style_in_use(lexemes: &[Spanned<Lexeme>], text: &str) -> Option<Style> {
    let mut styles = lexemes.iter().rev().filter_map(|lexeme| {
        let Lexeme::Move(mv) = lexeme.node else { return None };
        let Written::Step(step) = mv.written else { return None };
        Some(match step.piece {
            _ if step.from().is_none() => Style::San,
            piece if step.color.is_some() || piece == Some(PieceLetter::Letter('P')) => {
                Style::Record
            }
            None if !text[lexeme.span.range()].contains(['-', 'x']) => Style::Uci,
            _ => Style::Long,
        })
    });
    // `Ng1-f3` is long algebraic and a record alike, so the move before it decides.
    match (styles.next()?, styles.next()) {
        (Style::Long, Some(Style::Record)) => Some(Style::Record),
        (latest, _) => Some(latest),
    }
}

/// The position after the moves of an `after` that has not reached its colon.
fn imagined(position: Position, lexemes: &[Spanned<Lexeme>], text: &str) -> Option<Position> {
    let after = lexemes.iter().rposition(|lexeme| &text[lexeme.span.range()] == "after")?;
    if text[lexemes[after].span.end..].contains(':') {
        return None;
    }
    lexemes[after + 1..].iter().try_fold(position, |position, lexeme| match lexeme.node {
        Lexeme::Move(mv) => {
            Some(position.after(position.only_meaning(&mv.in_letters(Letters::English).ok()?)?))
        }
        _ => Some(position),
    })
}

//! Writing a program in the one style. Only space changes, and lines break where they did.

use crate::error::Result;
use crate::source::Span;
use crate::syntax::grammar::{Node, Rule, is_whole, matched, parse};
use crate::syntax::statement::Piece;

const INDENT: &str = "  ";

pub(in crate::syntax) fn formatted(text: &str, pieces: &[Piece]) -> Result<String> {
    let has_returns = text.rsplit_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
    let line_end = if has_returns { "\r\n" } else { "\n" };
    let mut writer = Writer { text, line_end, ..Writer::default() };
    for &Piece { rule, start } in pieces {
        writer.piece(&parse(rule, &text[start..], start)?);
    }
    writer.pass_to(text.len());
    let ending = if writer.written.is_empty() { "" } else { line_end };
    Ok(writer.written + ending)
}

#[derive(Default)]
struct Writer<'t> {
    text: &'t str,
    line_end: &'t str,
    /// How far the text has been dealt with.
    offset: usize,
    written: String,
    /// Those that the next token follows.
    line_breaks: usize,
    /// Whether the next token follows with no space.
    is_joined: bool,
    blocks: usize,
    /// Whether the statement names that tag.
    has_round: bool,
    /// The open brackets and bodies of the statement, once that has begun.
    nests: Option<Vec<Nest>>,
}

#[derive(PartialEq, Eq)]
enum Nest {
    OnThisLine,
    /// It was the last to open on its line.
    Indenting,
    Passed,
}

impl Writer<'_> {
    fn piece(&mut self, piece: &Node) {
        self.pass_to(piece.span().start);
        if let Rule::block_else | Rule::block_end = piece.rule() {
            self.blocks -= 1;
            self.blocks += usize::from(self.word(piece) == "else");
            return;
        }
        let is_round =
            |node: Node| node.text().trim_start_matches('@').eq_ignore_ascii_case("round");
        self.has_round = piece
            .descendants()
            .filter(|it| matches!(it.rule(), Rule::tag | Rule::tag_name))
            .any(is_round);
        for part in piece.children().filter(|part| part.rule() != Rule::statement_end) {
            self.node(&part);
        }
        self.nests = None;
        self.blocks += usize::from(piece.find(Rule::block_start).is_some());
    }

    /// Writes the word that a node begins with.
    fn word<'n>(&mut self, node: &Node<'n>) -> &'n str {
        let word = crate::syntax::leading_word(node.text()).unwrap_or_default();
        self.put(word);
        self.offset += word.len();
        word
    }

    fn node(&mut self, node: &Node) {
        use Rule::*;
        self.pass_to(node.span().start);
        let written = node.text();
        match node.rule() {
            fen | rows | epd_record | pgn_game | move_line => self.as_written(node.span()),
            text | topic | written_move | tag_name | stipulation => self.put(written),
            match_count => self.put("count(matches)"),
            set_mark | move_mark => self.put_joined(written),
            // Two would be a null move.
            negate if self.written.ends_with('-') => self.put_apart(written),
            negate | complement => self.put(written),
            _ if node.children().next().is_none()
                && is_whole(topic, written)
                && !written.contains('#') =>
            {
                self.token(written)
            }
            _ => return self.parts(node),
        }
        self.is_joined |= matches!(node.rule(), negate | complement);
        self.offset = node.span().end;
        self.nests.get_or_insert_default();
    }

    fn parts(&mut self, node: &Node) {
        let parts: Vec<_> = node.children().collect();
        self.is_joined |= matches!(node.rule(), Rule::arguments | Rule::parameters);
        for (index, part) in parts.iter().enumerate() {
            if part.span().start < self.offset {
                continue;
            }
            if index > 0 && parts[index - 1].rule() == Rule::colon {
                self.open();
                self.node(part);
                self.close();
            } else if let Some([first, _, last]) = parts.get(index..index + 3)
                && (first.rule(), last.rule()) == (Rule::number, Rule::number)
                && self.is_one_value(node.slice(first.span().to(last.span())))
            {
                self.pass_to(first.span().start);
                self.put(node.slice(first.span().to(last.span())));
                self.offset = last.span().end;
                self.nests.get_or_insert_default();
            } else {
                self.node(part);
            }
        }
        self.pass_to(node.span().end);
    }

    /// With spaces, the month `2019-06` or the round `3-1` would be arithmetic.
    fn is_one_value(&self, numbers: &str) -> bool {
        is_whole(Rule::month, numbers)
            || self.has_round && numbers.chars().all(|it| it.is_ascii_digit() || "+-/".contains(it))
    }

    /// Deals with what the grammar gives no node: space, comments, keywords and some punctuation.
    fn pass_to(&mut self, end: usize) {
        while let Some(first) = self.text.get(self.offset..end).and_then(|it| it.chars().next()) {
            let rest = &self.text[self.offset..end];
            let run = |is_in: fn(char) -> bool| rest.find(|it| !is_in(it)).unwrap_or(rest.len());
            let length = match first {
                '#' => run(|letter| !matches!(letter, '\n' | '\r')),
                '.' => run(|letter| letter == '.'),
                '\r' if rest.starts_with("\r\n") => 2,
                _ => run(char::is_alphanumeric).max(first.len_utf8()),
            };
            let token = &rest[..length];
            match first {
                '\n' | '\r' => self.break_line(),
                '#' if self.follows_move() => self.put_joined(token.trim_end()),
                '#' => self.put_apart(token.trim_end()),
                ';' => self.put_joined(token),
                _ if first == ' ' || matched(Rule::one_space, token).is_some() => {}
                _ => self.token(token),
            }
            self.offset += length;
        }
    }

    /// A space before the `#` of `e4#x` would make a move of what is none.
    fn follows_move(&self) -> bool {
        let before = &self.text[..self.offset];
        is_whole(
            Rule::written_move,
            &before[before.trim_end_matches(char::is_alphanumeric).len()..],
        )
    }

    fn token(&mut self, token: &str) {
        match token {
            ")" | "]" => {
                self.close();
                let is_outermost =
                    self.nests.as_deref().is_some_and(|nests| !nests.contains(&Nest::Indenting));
                // It lines up with the statement's first line.
                let nests = if is_outermost { self.nests.take() } else { None };
                self.put_joined(token);
                self.nests = self.nests.take().or(nests);
            }
            "," | ":" | ".." => self.put_joined(token),
            _ => self.put(token),
        }
        self.nests.get_or_insert_default();
        self.is_joined = matches!(token, "(" | "[" | ".." | "@");
        if let "(" | "[" = token {
            self.open();
        }
    }

    fn open(&mut self) {
        self.nests.get_or_insert_default().push(Nest::OnThisLine);
    }

    fn close(&mut self) {
        self.nests.get_or_insert_default().pop();
    }

    fn break_line(&mut self) {
        self.line_breaks += 1;
        let nests = self.nests.iter_mut().flatten().rev();
        for (index, nest) in nests.take_while(|nest| **nest == Nest::OnThisLine).enumerate() {
            *nest = if index == 0 { Nest::Indenting } else { Nest::Passed };
        }
    }

    /// Several lines keep their indentation, so that they stay in line.
    fn as_written(&mut self, span: Span) {
        let statement = self.text[span.range()].trim_end_matches([' ', '\t', '\r', '\n']);
        let begins_line = self.line_breaks > 0 || self.written.is_empty();
        if begins_line && statement.contains('\n') {
            let start = self.text[..span.start].trim_end_matches([' ', '\t']).len();
            self.end_lines();
            self.written += &self.text[start..span.start];
            self.is_joined = true;
        }
        self.put(statement);
    }

    fn put_joined(&mut self, token: &str) {
        self.is_joined = true;
        self.put(token);
    }

    fn put_apart(&mut self, token: &str) {
        self.is_joined = false;
        self.put(token);
    }

    fn put(&mut self, token: &str) {
        if self.line_breaks > 0 {
            self.end_lines();
            let indenting =
                |nests: &[Nest]| nests.iter().filter(|it| **it == Nest::Indenting).count();
            let continued = self.nests.as_deref().map_or(0, |nests| indenting(nests).max(1));
            self.written += &INDENT.repeat(self.blocks + continued);
        } else if !self.is_joined && !self.written.is_empty() {
            self.written.push(' ');
        }
        self.written += token;
        self.is_joined = false;
    }

    /// Blank lines become one, and none at the start.
    fn end_lines(&mut self) {
        let count = std::mem::take(&mut self.line_breaks).min(2);
        if !self.written.is_empty() {
            self.written += &self.line_end.repeat(count);
        }
    }
}

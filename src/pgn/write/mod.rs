//! Writing a game in PGN's export format.

pub(super) mod copy;
pub(super) mod lines;
pub(super) mod tags;

use std::fmt::Write;

use crate::chess::{Color, Game, GameResult, Letters, NodeId, Notation, Position, Visit};
use lines::LineFiller;
use tags::ExportTags;

impl Game {
    /// The whole game, with no final newline. Only [`Notation::SAN`] gives standard PGN.
    pub fn pgn(&self, notation: Notation) -> String {
        self.pgn_under(&self.export_tags(), notation)
    }

    pub fn export_tags(&self) -> ExportTags<'_> {
        ExportTags::of(self, self.last_token())
    }

    /// A statement that puts the game on the board. Unlike an export, it adds no unknown tags.
    pub fn pgn_statement(&self, letters: Letters) -> String {
        let tags = ExportTags::known(self, self.last_token());
        self.pgn_under(&tags, Notation { letters, ..Notation::SAN })
    }

    fn pgn_under(&self, tags: &ExportTags, notation: Notation) -> String {
        const TAG_BYTES: usize = 32;
        const MOVE_BYTES: usize = 8;
        let mut text = String::with_capacity(TAG_BYTES * tags.count() + MOVE_BYTES * self.size());
        tags.append_to(&mut text);
        text.push('\n');
        let mut writer =
            Writer { game: self, notation, lines: LineFiller::after(text), needs_number: true };
        writer.notes(NodeId::ROOT);
        self.walk().for_each(|visit| writer.visit(visit));
        writer.lines.word(self.last_token().text());
        writer.lines.finish()
    }

    /// A known token stands, so that nothing is lost if the tag disagrees.
    fn last_token(&self) -> GameResult {
        let recorded = self.tags().result();
        let says_unknown = recorded.last_token.is_some() || recorded.tag.as_deref() == Some("*");
        match recorded.known_from_token().or(recorded.known_from_tag()) {
            Some(known) => known,
            None if says_unknown => GameResult::Unknown,
            None => recorded.for_score(self.main_line().last()),
        }
    }
}

struct Writer<'g> {
    game: &'g Game,
    notation: Notation,
    lines: LineFiller,
    /// Black's move is numbered too after a comment or a variation.
    needs_number: bool,
}

impl Writer<'_> {
    #[inline(always)]
    fn visit(&mut self, visit: Visit) {
        match visit {
            Visit::Move(node, position) => self.ply(node, &position),
            Visit::Open => {
                self.lines.open_bracket();
                self.needs_number = true;
            }
            Visit::Close { of, number } => {
                self.lines.close_bracket();
                self.needs_number = true;
                self.comments(of, number);
            }
        }
    }

    fn ply(&mut self, node: NodeId, position: &Position) {
        self.game.notes(node).leading.iter().for_each(|comment| self.comment(comment));
        let word = self.lines.next_word();
        if std::mem::take(&mut self.needs_number) || position.turn() == Color::White {
            position.move_label().append_to(word);
            word.push(' ');
        }
        self.notation.append(word, position, self.game.move_to(node));
        self.notes(node);
    }

    fn notes(&mut self, node: NodeId) {
        if self.game.notes(node).is_empty() {
            return;
        }
        for nag in &self.game.notes(node).nags {
            let _ = write!(self.lines.next_word(), "${}", nag.0);
        }
        self.comments(node, 0);
    }

    fn comments(&mut self, node: NodeId, variations_written: usize) {
        for comment in self.game.comments_after(node, variations_written) {
            self.comment(&comment.text);
        }
    }

    fn comment(&mut self, text: &str) {
        self.needs_number = true;
        if text.contains('}') {
            // Braces cannot hold a closing brace, but a comment to the end of the line can.
            self.lines.word(&format!("; {}", text.replace('\n', " ")));
            return self.lines.end_line();
        }
        for (index, paragraph) in format!("{{{text}}}").split("\n\n").enumerate() {
            // At the start of a line these would be an escape and a new game, so they lose their break.
            if index > 0 && !paragraph.starts_with('%') && !paragraph.starts_with("[Event") {
                self.lines.end_paragraph();
            }
            unbreakable_runs(paragraph).for_each(|run| self.lines.comment_word(run));
        }
    }
}

/// Splits at spaces, but keeps a command such as `[%clk 0:03:00]` on one line.
fn unbreakable_runs(paragraph: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    let mut in_command = false;
    paragraph.split(move |letter| {
        in_command = letter != ']' && (in_command || (previous, letter) == ('[', '%'));
        previous = letter;
        letter == ' ' && !in_command
    })
}

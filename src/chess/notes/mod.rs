//! What an annotator says about a move.

pub(super) mod commands;
pub(super) mod glyph;
pub(super) mod judgement;
pub(super) mod score;
pub(super) mod strip;

use serde::{Deserialize, Serialize};

use super::{
    ClockEval, Color, CommentValue, Drawing, Evaluation, Nag, comment_commands, comment_values,
};
use commands::{outside_commands, prose_in};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes {
    /// Comments that open a variation, before its first move.
    pub leading: Vec<String>,
    pub nags: Vec<Nag>,
    /// In the order of their places.
    pub comments: Vec<Comment>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comment {
    pub text: String,
    /// How many of the move's variations are written before it.
    pub variations_before: usize,
}

impl Comment {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), variations_before: 0 }
    }

    /// A comment's words, without its commands.
    pub fn paragraphs(text: &str) -> Vec<String> {
        let prose = prose_in(text).join(" ");
        let tidy = |paragraph: &str| paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
        prose.split("\n\n").map(tidy).filter(|paragraph| !paragraph.is_empty()).collect()
    }

    /// Whether it holds commands, and no words.
    pub fn is_commands(&self) -> bool {
        comment_commands(self.text.as_bytes()).next().is_some()
            && outside_commands(&self.text).all(|piece| piece.trim().is_empty())
    }

    /// A comment's text with its lines joined, since PGN writers wrap them at will. Paragraphs stay.
    pub fn reflow(written: &str) -> String {
        let mut text = String::with_capacity(written.len());
        let mut separator = "";
        for line in written.lines().flat_map(|line| line.split('\r')) {
            if line.trim_ascii().is_empty() && !text.is_empty() {
                separator = "\n\n";
            }
            for word in line.split_ascii_whitespace() {
                text += separator;
                text += word;
                separator = " ";
            }
        }
        text
    }
}

impl Notes {
    pub fn is_empty(&self) -> bool {
        self.leading.is_empty() && self.nags.is_empty() && self.comments.is_empty()
    }

    pub fn comment_texts(&self) -> impl Iterator<Item = &str> {
        self.comments.iter().map(|comment| comment.text.as_str())
    }

    /// The comments on one line, without commands such as `[%clk 0:03:00]`.
    pub fn prose(&self) -> String {
        let words = self.comment_texts().flat_map(prose_in).flat_map(str::split_whitespace);
        words.collect::<Vec<_>>().join(" ")
    }

    /// Of commands such as `[%clk 0:03:00]`.
    pub fn values(&self) -> impl Iterator<Item = CommentValue> {
        let commands = self.comment_texts().flat_map(|text| comment_commands(text.as_bytes()));
        commands.map(|command| command.value())
    }

    /// The squares, and then the arrows.
    pub fn drawings(&self) -> Vec<Drawing> {
        let list = |value| if let CommentValue::Drawings(list) = value { list } else { Vec::new() };
        let mut drawings: Vec<_> = self.values().flat_map(list).collect();
        drawings.sort_by_key(|drawing| drawing.is_arrow());
        drawings
    }

    /// The one that [`Self::clock_eval`] has in centipawns.
    pub fn evaluation(&self, turn: Color) -> Option<Evaluation> {
        let mut values =
            self.comment_texts().flat_map(|text| comment_values(text.as_bytes(), turn));
        values
            .find_map(|value| if let CommentValue::Eval(eval) = value { Some(eval) } else { None })
    }

    /// The first glyph that judges the move itself.
    pub fn mark(&self) -> Option<&'static str> {
        self.nags.iter().find_map(|nag| nag.mark())
    }

    /// A comment to stand after the others.
    pub fn next_comment(&self, text: String) -> Comment {
        Comment {
            text,
            variations_before: self.comments.last().map_or(0, |last| last.variations_before),
        }
    }

    pub fn text_bytes(&self) -> usize {
        self.leading.iter().map(String::as_str).chain(self.comment_texts()).map(str::len).sum()
    }

    /// Adds what is new, so that typing a line again does not double its notes.
    pub fn merge(&mut self, other: &Self) {
        fn extend<T: Clone + PartialEq>(old: &mut Vec<T>, new: &[T]) {
            let fresh: Vec<T> = new.iter().filter(|item| !old.contains(item)).cloned().collect();
            old.extend(fresh);
        }
        extend(&mut self.leading, &other.leading);
        // A move has one mark, and the one that was there stays.
        let has_mark = self.mark().is_some();
        let nags: Vec<_> =
            other.nags.iter().copied().filter(|nag| !has_mark || nag.mark().is_none()).collect();
        extend(&mut self.nags, &nags);
        extend(&mut self.comments, &other.comments);
        self.comments.sort_by_key(|comment| comment.variations_before);
    }

    /// `turn` is the side to move after the move.
    pub fn clock_eval(&self, turn: Color) -> ClockEval {
        let mut clock_eval = ClockEval::default();
        self.comment_texts().for_each(|text| clock_eval.read(text.as_bytes(), turn));
        clock_eval
    }
}

#[cfg(test)]
mod tests {
    use super::Comment;

    #[test]
    fn reflow_joins_lines_and_keeps_paragraphs() {
        for line_end in ["\n", "\r\n", "\r"] {
            let written = "\n a  b\n\tc \n \n\nd\n\n".replace('\n', line_end);
            assert_eq!(Comment::reflow(&written), "a b c\n\nd", "{line_end:?}");
        }
    }
}

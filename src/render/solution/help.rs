//! The solutions of help and series play, a line to each.

use super::{INDENT, NO_SET_PLAY, SET_PLAY, SolutionWriter};
use crate::chess::Move;
use crate::solve::Problem;

pub(super) struct HelpListing<'p> {
    writer: SolutionWriter<'p>,
    is_set_play: bool,
    count: u64,
    short: u64,
}

impl<'p> HelpListing<'p> {
    pub fn of_solutions(writer: SolutionWriter<'p>) -> Self {
        Self { writer, is_set_play: false, count: 0, short: 0 }
    }

    pub fn of_set_play(writer: SolutionWriter<'p>) -> Self {
        Self { writer, is_set_play: true, count: 0, short: 0 }
    }

    /// Counts a line, and gives what is shown of it.
    pub fn add(&mut self, line: &[Move]) -> Option<String> {
        self.count += 1;
        self.short += u64::from(own_moves(line) < self.writer.problem.stipulation.own_moves());
        (self.count <= self.writer.most).then(|| match (self.is_set_play, self.count) {
            (false, _) => self.line(line),
            (true, 1) => format!("{SET_PLAY}\n{INDENT}{}", self.line(line)),
            (true, _) => format!("{INDENT}{}", self.line(line)),
        })
    }

    /// What follows the last line, if anything.
    pub fn ending(&self) -> Option<String> {
        match (self.is_set_play, self.count) {
            (false, 0) => Some(self.writer.unsolved()),
            (false, 1) => None,
            (false, count) => self
                .writer
                .abridged(count, "solution", self.short)
                .or_else(|| Some(format!("{count} solutions."))),
            (true, 0) => Some(NO_SET_PLAY.into()),
            (true, count) => self.writer.abridged(count, "set line", self.short),
        }
    }

    /// By custom the side that helps takes the move number, even if it is Black.
    fn line(&self, moves: &[Move]) -> String {
        let Problem { mut position, stipulation, notation } = *self.writer.problem;
        let skipped = usize::from(stipulation.length.has_half);
        let mut words = Vec::new();
        for (ply, &mv) in (skipped..).zip(moves) {
            match ply {
                _ if ply % 2 == 0 => words.push(format!("{}.", ply / 2 + 1)),
                _ if words.is_empty() => words.push("1...".into()),
                _ => {}
            }
            if !mv.is_null() {
                words.push(notation.write(&position, mv));
            }
            position.play(mv);
        }
        words.join(" ") + &self.writer.shortness(own_moves(moves))
    }
}

/// Those of the side that starts.
fn own_moves(line: &[Move]) -> u8 {
    line.len().div_ceil(2) as u8
}

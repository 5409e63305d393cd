//! A problem's solution, laid out as in a magazine. Its moves are numbered from 1.

use super::{Output, Sink};
use crate::chess::{Genre, Move, Notation, Position};
use crate::error::Result;
use crate::ops::LineAnswer;
use crate::solve::{Attack, Defence, Problem, Solution, Try};
use crate::words::counted;

pub struct SolutionWriter<'p>(pub &'p Problem);

/// Defences that share a line.
struct Group<'s> {
    moves: Vec<Move>,
    first: &'s Defence,
}

impl SolutionWriter<'_> {
    /// The verdict if there is not just one key, then each key's play, then the tries.
    pub fn paragraphs(&self, solution: &Solution) -> Vec<String> {
        let keys: Vec<Move> = solution.keys.iter().flat_map(|key| key.moves.clone()).collect();
        let verdict = match keys.len() {
            0 => Some(self.unsolved()),
            1 => None,
            count => Some(format!(
                "Cooked: there are {count} keys: {}.",
                self.choice(&self.0.position, &keys)
            )),
        };
        let play = solution.keys.iter().map(|key| self.key(key));
        let tries = solution.tries.as_deref().map(|tries| self.tries(tries));
        verdict.into_iter().chain(play).chain(tries).collect()
    }

    /// By custom the side that starts takes the move number, even if it is Black.
    pub fn helpmate(&self, moves: &[Move]) -> String {
        let mut position = self.0.position;
        let word = |(index, &mv): (usize, &Move)| {
            let name = self.0.notation.write(&position, mv);
            position.play(mv);
            if index % 2 == 0 { format!("{}. {name}", index / 2 + 1) } else { name }
        };
        moves.iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
            + &self.shortness(moves.len() as u32 / 2)
    }

    /// What follows so many lines of a helpmate, if anything.
    pub fn helpmate_total(&self, count: u64) -> Option<String> {
        match count {
            0 => Some(self.unsolved()),
            1 => None,
            _ => Some(format!("{count} solutions.")),
        }
    }

    fn unsolved(&self) -> String {
        format!("No solution to {}.", self.0.stipulation)
    }

    fn choice(&self, position: &Position, moves: &[Move]) -> String {
        self.0.notation.sorted(position, moves).join(", ")
    }

    fn key(&self, key: &Attack) -> String {
        let mut lines = Vec::new();
        self.attack(&self.0.position, key, 1, "", &mut lines);
        lines[0] += &self.shortness(key.length.into());
        lines.join("\n")
    }

    fn shortness(&self, length: u32) -> String {
        if length < self.0.stipulation.moves {
            format!("  (short: {})", counted(length, "move"))
        } else {
            String::new()
        }
    }

    /// Of equally good attacking moves, all are named, and the first is followed.
    fn attack(
        &self,
        position: &Position,
        attack: &Attack,
        number: usize,
        lead: &str,
        lines: &mut Vec<String>,
    ) {
        let [first, duals @ ..] = &attack.moves[..] else {
            return lines.push(lead.trim_end().into());
        };
        let Some(continuation) = &attack.continuation else {
            return lines.push(format!("{lead}{number}. {}", self.choice(position, &attack.moves)));
        };
        let after = position.after(*first);
        let mut line = format!("{lead}{number}. {}", self.0.notation.write(position, *first));
        if number == 1 {
            line.push('!');
        }
        if !duals.is_empty() {
            line += &format!(" (or {})", self.choice(position, duals));
        }
        if !continuation.threats.is_empty() {
            let threats = self.choice(&after.after(Move::NULL), &continuation.threats);
            line += &format!(" threatens {}. {threats}", number + 1);
        } else if !after.is_check() {
            line += " zugzwang";
        }
        lines.push(line);
        // After the key every defence is shown; further on, only those that stop the threat.
        let shown = continuation.defences.iter().filter(|defence| defence.parries || number == 1);
        for Group { moves, first } in self.group(&after, shown) {
            let indent = "   ".repeat(number);
            let lead = format!("{indent}{number}... {}  ", self.choice(&after, &moves));
            self.attack(&after.after(first.mv), &first.answer, number + 1, &lead, lines);
        }
    }

    /// Defences share a line if they get the same answers and nothing more is shown of them.
    fn group<'s>(
        &self,
        position: &Position,
        defences: impl Iterator<Item = &'s Defence>,
    ) -> Vec<Group<'s>> {
        let answers =
            |defence: &Defence| self.choice(&position.after(defence.mv), &defence.answer.moves);
        let is_final = |Defence { parries, answer, .. }: &Defence| {
            let mates_at_once = answer.length == 1 && self.0.stipulation.genre == Genre::Direct;
            !parries || answer.moves.is_empty() || mates_at_once
        };
        let mut groups: Vec<Group> = Vec::new();
        for defence in defences {
            let is_alike = |group: &&mut Group| {
                is_final(group.first)
                    && is_final(defence)
                    && answers(group.first) == answers(defence)
            };
            match groups.iter_mut().find(is_alike) {
                Some(group) => group.moves.push(defence.mv),
                None => groups.push(Group { moves: vec![defence.mv], first: defence }),
            }
        }
        groups.sort_by_key(|group| !group.first.parries);
        groups
    }

    fn tries(&self, tries: &[Try]) -> String {
        let Problem { position, notation, .. } = self.0;
        let line = |&Try { mv, refutation }: &Try| {
            let refutation = notation.write(&position.after(mv), refutation);
            format!("\n   1. {}? {refutation}!", notation.write(position, mv))
        };
        if tries.is_empty() {
            "No tries.".into()
        } else {
            format!("Tries:{}", tries.iter().map(line).collect::<String>())
        }
    }
}

/// A line of `tura solve`: the keys, `-` for none, or `?` if the position could not be read.
pub fn write_answer(answer: LineAnswer, notation: Notation, out: &mut dyn Sink) -> Result<()> {
    let line = match answer {
        LineAnswer::Blank => String::new(),
        LineAnswer::Unreadable(fault) => {
            out.emit(Output::Fault(fault))?;
            "?".into()
        }
        LineAnswer::Solved { keys, warnings } => {
            warnings.into_iter().try_for_each(|warning| out.emit(Output::Warning(warning)))?;
            if keys.list.is_empty() { "-".into() } else { keys.written(notation).join(" ") }
        }
    };
    out.emit(Output::Text(line))
}

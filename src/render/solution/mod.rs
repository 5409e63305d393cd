//! A problem's solution, laid out as in a magazine. Its moves are numbered from 1.

mod answers;

pub use answers::{SolutionPrinter, write_answer, write_counts};

use crate::chess::{Length, Move, MoveList, Play, Position};
use crate::solve::{Attack, Defence, Problem, Solution, Try};
use crate::words::counted;

const INDENT: &str = "   ";
const SET_PLAY: &str = "Set play:";
const NO_SET_PLAY: &str = "No set play.";

#[derive(Clone, Copy)]
struct SolutionWriter<'p> {
    problem: &'p Problem,
    /// How many keys or lines to show.
    most: u64,
}

/// Defences that share a line.
struct Group<'s> {
    moves: Vec<Move>,
    first: &'s Defence,
}

impl SolutionWriter<'_> {
    /// Of forced play: the verdict if there is not just one key, each key's play, and then any
    /// tries and set play.
    fn paragraphs(&self, solution: &Solution, set_play: Option<&[Defence]>) -> Vec<String> {
        let keys: Vec<Move> = solution.keys.iter().flat_map(|key| key.moves.clone()).collect();
        let verdict = match keys.len() {
            0 => Some(self.unsolved()),
            1 => None,
            count => Some(format!(
                "Cooked: there are {count} keys: {}.",
                self.choice(&self.problem.position, &keys)
            )),
        };
        let shown = solution.keys.iter().zip(0..self.most).map(|(key, _)| self.key(key));
        let is_short = |key: &&Attack| key.length < self.problem.stipulation.own_moves();
        let short = solution.keys.iter().filter(is_short).count();
        let rest = self.abridged(keys.len() as u64, "key", short as u64);
        let tries = solution.tries.as_deref().map(|tries| self.tries(tries));
        let set_play = set_play.map(|defences| self.set_play(defences));
        verdict.into_iter().chain(shown).chain(rest).chain(tries).chain(set_play).collect()
    }

    fn unsolved(&self) -> String {
        format!("No solution to {}.", self.problem.stipulation)
    }

    /// What to say if not all of so many were shown.
    fn abridged(&self, count: u64, noun: &str, short: u64) -> Option<String> {
        (count > self.most).then(|| {
            let (count, most) = (counted(count, noun), self.most);
            let short = if short == 0 { String::new() } else { format!(", {short} of them short") };
            format!("{count}{short}. The first {most} are shown; add `all` for the rest.")
        })
    }

    /// The mark of a solution in which the side to move makes so many moves.
    fn shortness(&self, own_moves: u8) -> String {
        let stipulation = self.problem.stipulation;
        match stipulation.with_own_moves(own_moves).length {
            length if length == stipulation.length => String::new(),
            Length { moves, has_half: false } => format!("  (short: {})", counted(moves, "move")),
            length => format!("  (short: {length} moves)"),
        }
    }

    fn choice(&self, position: &Position, moves: &[Move]) -> String {
        self.problem.notation.sorted(position, moves).join(", ")
    }

    fn key(&self, key: &Attack) -> String {
        let mut lines = Vec::new();
        self.attack(&self.problem.position, key, 1, "", &mut lines);
        lines[0] += &self.shortness(key.length);
        lines.join("\n")
    }

    fn set_play(&self, defences: &[Defence]) -> String {
        let mut lines = vec![SET_PLAY.into()];
        self.defences(&self.problem.position.after_pass(), defences.iter(), 1, &mut lines);
        if defences.is_empty() { NO_SET_PLAY.into() } else { lines.join("\n") }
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
        let mut line = format!("{lead}{number}. {}", self.problem.notation.write(position, *first));
        if number == 1 {
            line.push('!');
        }
        if !duals.is_empty() {
            line += &format!(" (or {})", self.choice(position, duals));
        }
        if !continuation.threats.is_empty() {
            let threats = self.choice(&after.after(Move::NULL), &continuation.threats);
            line += &format!(" threatens {}. {threats}", number + 1);
        } else if !after.is_check() && !self.problem.is_compelled(&after) {
            line += " zugzwang";
        }
        lines.push(line);
        // After the key every defence is shown; further on, only those that stop the threat.
        let shown = continuation.defences.iter().filter(|defence| defence.parries || number == 1);
        self.defences(&after, shown, number, lines);
    }

    fn defences<'s>(
        &self,
        position: &Position,
        defences: impl Iterator<Item = &'s Defence>,
        number: usize,
        lines: &mut Vec<String>,
    ) {
        for Group { moves, first } in self.group(position, defences) {
            let indent = INDENT.repeat(number);
            let lead = format!("{indent}{number}... {}  ", self.choice(position, &moves));
            self.attack(&position.after(first.mv), &first.answer, number + 1, &lead, lines);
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
            let mates_at_once = answer.length == 1 && self.problem.stipulation.play == Play::Direct;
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
        let Problem { position, notation, .. } = self.problem;
        let line = |&Try { mv, refutation }: &Try| {
            let refutation = notation.write(&position.after(mv), refutation);
            format!("\n{INDENT}1. {}? {refutation}!", notation.write(position, mv))
        };
        if tries.is_empty() {
            "No tries.".into()
        } else {
            format!("Tries:{}", tries.iter().map(line).collect::<String>())
        }
    }
}

struct HelpListing<'p> {
    writer: SolutionWriter<'p>,
    is_set_play: bool,
    count: u64,
    short: u64,
}

impl<'p> HelpListing<'p> {
    fn of_solutions(writer: SolutionWriter<'p>) -> Self {
        Self { writer, is_set_play: false, count: 0, short: 0 }
    }

    fn of_set_play(writer: SolutionWriter<'p>) -> Self {
        Self { writer, is_set_play: true, count: 0, short: 0 }
    }

    /// Counts a line, and gives what is shown of it.
    fn add(&mut self, line: &[Move]) -> Option<String> {
        // In help-self play the last moves that are forced share a line.
        if self.last_moves(line).first().is_some_and(|first| line.last() != Some(first)) {
            return None;
        }
        self.count += 1;
        self.short += u64::from(own_moves(line) < self.writer.problem.stipulation.own_moves());
        (self.count <= self.writer.most).then(|| match (self.is_set_play, self.count) {
            (false, _) => self.line(line),
            (true, 1) => format!("{SET_PLAY}\n{INDENT}{}", self.line(line)),
            (true, _) => format!("{INDENT}{}", self.line(line)),
        })
    }

    /// All that could stand in place of a line's last move, where the side that makes it has no other.
    fn last_moves(&self, line: &[Move]) -> MoveList {
        let problem = self.writer.problem;
        let before = || {
            line[..line.len() - 1].iter().fold(problem.position, |position, &mv| position.after(mv))
        };
        if problem.stipulation.play == Play::HelpSelf {
            before().legal_moves()
        } else {
            MoveList::new()
        }
    }

    /// What follows the last line, if anything.
    fn ending(&self) -> Option<String> {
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
        let Problem { stipulation, notation, .. } = *self.writer.problem;
        let (mut position, last_moves) = (self.writer.problem.start(), self.last_moves(moves));
        let skipped =
            usize::from(stipulation.length.has_half && stipulation.play != Play::ProofGame);
        let mut words = Vec::new();
        for (ply, &mv) in (skipped..).zip(moves) {
            match ply {
                _ if ply % 2 == 0 => words.push(format!("{}.", ply / 2 + 1)),
                _ if words.is_empty() => words.push("1...".into()),
                _ => {}
            }
            if ply + 1 == skipped + moves.len() && !last_moves.is_empty() {
                words.push(self.writer.choice(&position, &last_moves));
            } else if !mv.is_null() {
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

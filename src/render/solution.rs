//! A problem's solution, laid out as in a magazine. Its moves are numbered from 1.

use crate::chess::{Genre, Move, Notation, Position, Stipulation};
use crate::solve::{Continuation, Defence, Key, Try};
use crate::words::counted;

/// Finds what follows an attacking move. The tree is worked out only as far as it is shown.
pub type Explore<'e> = dyn FnMut(&Position, Key) -> Continuation + 'e;

pub struct Layout {
    pub stipulation: Stipulation,
    pub notation: Notation,
}

impl Layout {
    fn choice(&self, position: &Position, moves: impl Iterator<Item = Move>) -> String {
        self.notation.sorted(position, &moves.collect::<Vec<_>>()).join(", ")
    }

    /// Sorted as moves print.
    pub fn in_order<T>(&self, position: &Position, items: &mut [T], mv: impl Fn(&T) -> Move) {
        items.sort_by_cached_key(|item| self.notation.write(position, mv(item)));
    }

    /// What should be said before the keys, if anything.
    pub fn verdict(&self, position: &Position, keys: &[Key]) -> Option<String> {
        match keys.len() {
            0 => Some(format!("No solution to {}.", self.stipulation)),
            1 => None,
            _ if self.stipulation.genre == Genre::Help => None,
            count => Some(format!(
                "Cooked: there are {count} keys: {}.",
                self.choice(position, keys.iter().map(|key| key.mv))
            )),
        }
    }

    pub fn key(&self, position: &Position, key: Key, explore: &mut Explore) -> String {
        let mut lines = Vec::new();
        self.attack(position, &[key], 1, String::new(), explore, &mut lines);
        lines[0] += &self.shortness(key.length.into());
        lines.join("\n")
    }

    fn shortness(&self, length: u32) -> String {
        if length < self.stipulation.moves {
            format!("  (short: {})", counted(length, "move"))
        } else {
            String::new()
        }
    }

    /// Of equally good attacking moves, all are named, and the first is followed.
    fn attack(
        &self,
        position: &Position,
        keys: &[Key],
        number: usize,
        lead: String,
        explore: &mut Explore,
        lines: &mut Vec<String>,
    ) {
        let [key, duals @ ..] = keys else { return lines.push(lead.trim_end().into()) };
        let after = position.after(key.mv);
        if !after.can_move() {
            return lines.push(format!(
                "{lead}{number}. {}",
                self.choice(position, keys.iter().map(|key| key.mv))
            ));
        }
        let Continuation { threats, mut defences } = explore(position, *key);
        let mut line = format!(
            "{lead}{number}. {}{}",
            self.notation.write(position, key.mv),
            if number == 1 { "!" } else { "" }
        );
        if !duals.is_empty() {
            line += &format!(" (or {})", self.choice(position, duals.iter().map(|dual| dual.mv)));
        }
        if !threats.is_empty() {
            line += &format!(
                " threatens {}. {}",
                number + 1,
                self.choice(&after.after(Move::NULL), threats.into_iter())
            );
        } else if !after.is_check() {
            line += " zugzwang";
        }
        lines.push(line);
        // After the key every defence is shown; further on, only those that stop the threat.
        defences.retain(|defence| defence.parries || number == 1);
        self.in_order(&after, &mut defences, |defence| defence.mv);
        for Group { moves, mut first } in self.group(&after, defences) {
            let lead = format!(
                "{}{number}... {}  ",
                "   ".repeat(number),
                self.choice(&after, moves.into_iter())
            );
            let position = after.after(first.mv);
            self.in_order(&position, &mut first.answers, |answer| answer.mv);
            if first.parries {
                self.attack(&position, &first.answers, number + 1, lead, explore, lines);
            } else {
                lines.push(format!(
                    "{lead}{}. {}",
                    number + 1,
                    self.choice(&position, first.answers.iter().map(|answer| answer.mv))
                ));
            }
        }
    }

    /// Defences share a line if they get the same answers and nothing more is shown of them.
    fn group(&self, position: &Position, defences: Vec<Defence>) -> Vec<Group> {
        let answers = |defence: &Defence| {
            self.choice(&position.after(defence.mv), defence.answers.iter().map(|answer| answer.mv))
        };
        let is_final = |defence: &Defence| {
            !defence.parries
                || defence
                    .answers
                    .iter()
                    .all(|answer| answer.length == 1 && self.stipulation.genre == Genre::Direct)
        };
        let mut groups: Vec<Group> = Vec::new();
        for defence in defences {
            let is_alike = |group: &&mut Group| {
                is_final(&group.first)
                    && is_final(&defence)
                    && answers(&group.first) == answers(&defence)
            };
            match groups.iter_mut().find(is_alike) {
                Some(group) => group.moves.push(defence.mv),
                None => groups.push(Group { moves: vec![defence.mv], first: defence }),
            }
        }
        groups.sort_by_key(|group| !group.first.parries);
        groups
    }

    pub fn tries(&self, position: &Position, mut tries: Vec<Try>) -> String {
        self.in_order(position, &mut tries, |attempt| attempt.mv);
        let line = |&Try { mv, refutation }: &Try| {
            format!(
                "\n   1. {}? {}!",
                self.notation.write(position, mv),
                self.notation.write(&position.after(mv), refutation)
            )
        };
        if tries.is_empty() {
            "No tries.".into()
        } else {
            format!("Tries:{}", tries.iter().map(line).collect::<String>())
        }
    }

    /// By custom the side that starts takes the move number, even if it is Black.
    pub fn helpmate(&self, start: &Position, moves: &[Move]) -> String {
        let mut position = *start;
        let word = |(index, &mv): (usize, &Move)| {
            let name = self.notation.write(&position, mv);
            position.play(mv);
            if index % 2 == 0 { format!("{}. {name}", index / 2 + 1) } else { name }
        };
        moves.iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
            + &self.shortness(moves.len() as u32 / 2)
    }
}

struct Group {
    moves: Vec<Move>,
    first: Defence,
}

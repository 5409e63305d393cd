//! Taking parts out of a game for good.

use crate::chess::{EngineNote, Game, Notes, comment_commands};
use crate::words::clock_face;

/// What can be stripped from a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Annotation {
    /// With the clocks and evaluations in them.
    Comments,
    Variations,
    Glyphs,
    Clocks,
    Evals,
}

/// The time left, the time of the move, that of the game so far, a mechanical clock's face, and
/// Chess.com's time of the move.
const CLOCK_COMMANDS: [&str; 5] = ["clk", "emt", "egt", "mct", "timestamp"];

impl Game {
    /// Every line ends after so many plies.
    pub fn cut(&mut self, plies: usize) {
        for node in self.nodes.iter_mut().filter(|node| node.ply as usize == plies) {
            node.children.clear();
        }
    }

    pub fn strip(&mut self, annotation: Annotation) {
        for node in &mut self.nodes {
            if annotation == Annotation::Variations {
                node.children.truncate(1);
            }
            if let Some(notes) = &mut node.notes {
                notes.strip(annotation);
            }
        }
    }
}

impl Notes {
    pub fn strip(&mut self, annotation: Annotation) {
        match annotation {
            Annotation::Comments => {
                self.leading.clear();
                self.comments.clear();
            }
            Annotation::Glyphs => {
                self.nags.clear();
                self.remove_commands(&["tura"]);
            }
            Annotation::Clocks => {
                self.remove_commands(&CLOCK_COMMANDS);
                self.edit_texts(remove_engine_time);
            }
            Annotation::Evals => {
                self.remove_commands(&["eval", "tura"]);
                self.edit_texts(remove_engine_score);
            }
            Annotation::Variations => {}
        }
    }

    pub fn remove_commands(&mut self, names: &[&str]) {
        self.edit_texts(|text| remove_commands(text, names));
    }

    /// `edit` gives whether it has changed a comment. One that it has left empty goes.
    fn edit_texts(&mut self, edit: impl Fn(&mut String) -> bool) {
        let stays = |text: &mut String| !edit(text) || !text.is_empty();
        self.leading.retain_mut(stays);
        self.comments.retain_mut(|comment| stays(&mut comment.text));
    }
}

fn remove_engine_time(text: &mut String) -> bool {
    let note = EngineNote::of(text.as_bytes());
    note.map(|EngineNote { ends: [depth, end], .. }| text.replace_range(depth..end, "")).is_some()
}

/// A time alone would not be told from prose, so it becomes a command.
fn remove_engine_score(text: &mut String) -> bool {
    let Some(EngineNote { spent, ends: [_, end], .. }) = EngineNote::of(text.as_bytes()) else {
        return false;
    };
    let command =
        spent.map(|spent| format!("[%emt {}.{:03}] ", clock_face(spent), spent.subsec_millis()));
    let rest = text[end..].trim_start_matches([',', ' ']);
    *text = (command.unwrap_or_default() + rest).trim_end().into();
    true
}

/// Whether there were any.
fn remove_commands(text: &mut String, names: &[&str]) -> bool {
    let mut kept = String::new();
    let mut done = 0;
    let is_named = |name| names.iter().any(|other| other.as_bytes() == name);
    for command in comment_commands(text.as_bytes()).filter(|command| is_named(command.name)) {
        kept += &text[done..command.range.start];
        done = command.range.end;
        if kept.is_empty() || kept.ends_with([' ', '\n']) {
            done = text.len() - text[done..].trim_start().len();
        }
    }
    kept += &text[done..];
    let has_changed = kept.len() < text.len();
    if has_changed {
        *text = kept.trim_end().into();
    }
    has_changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_commands_are_removed() {
        for (text, expected) in [
            ("[%clk 0:01:00] good", "good"),
            ("good [%clk 0:01:00]", "good"),
            ("a [%emt 0:00:01] b", "a b"),
            ("a[%emt 0:00:01] b", "a b"),
            ("[%eval 0.2] [%clk 0:01:00] [%cal Ge2e4]", "[%eval 0.2] [%cal Ge2e4]"),
            ("[%clk 0:01:00][%emt 0:00:01]", ""),
            ("[%clk0:01:00] good", "good"),
            ("[%clkx 1] [%clk never closed", "[%clkx 1] [%clk never closed"),
        ] {
            let mut text = text.to_owned();
            remove_commands(&mut text, &CLOCK_COMMANDS);
            assert_eq!(text, expected);
        }
    }

    #[test]
    fn an_engines_note_loses_its_time_or_its_score() {
        for (text, without_clocks, without_evals) in [
            ("+0.35/20 1.2s", "+0.35/20", "[%emt 0:00:01.200]"),
            ("+M1/9 61s, White mates", "+M1/9, White mates", "[%emt 0:01:01.000] White mates"),
            ("0.00/9 [%timestamp 36]", "0.00/9", "[%timestamp 36]"),
        ] {
            let stripped = |annotation| {
                let mut notes = Notes { leading: vec![text.into()], ..Notes::default() };
                notes.strip(annotation);
                notes.leading.concat()
            };
            assert_eq!(stripped(Annotation::Clocks), without_clocks);
            assert_eq!(stripped(Annotation::Evals), without_evals);
        }
    }
}

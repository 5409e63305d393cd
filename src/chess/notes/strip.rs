//! Taking parts out of a game for good.

use super::commands::comment_commands;
use crate::chess::{Game, Notes};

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

/// The time left, the time of the move, the time of the game so far, and a mechanical clock's face.
const CLOCK_COMMANDS: [&str; 4] = ["clk", "emt", "egt", "mct"];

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
            Annotation::Glyphs => self.nags.clear(),
            Annotation::Clocks => self.remove_commands(&CLOCK_COMMANDS),
            Annotation::Evals => self.remove_commands(&["eval"]),
            Annotation::Variations => {}
        }
    }

    /// A comment that held nothing else goes too.
    fn remove_commands(&mut self, names: &[&str]) {
        let stays = |text: &mut String| !remove_commands(text, names) || !text.is_empty();
        self.leading.retain_mut(stays);
        self.comments.retain_mut(|comment| stays(&mut comment.text));
    }
}

/// Whether there were any.
fn remove_commands(text: &mut String, names: &[&str]) -> bool {
    let mut kept = String::new();
    let mut done = 0;
    for command in comment_commands(text).filter(|command| names.contains(&command.name)) {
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
}

//! Names for files, made of any text, that are safe on every system.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Systems allow 255, and a number and an ending are still to come.
const MOST_BYTES: usize = 120;
const FOR_NO_TEXT: &str = "unknown";

/// Gives each name once, even to a file system that ignores letter case, or how accents are composed.
#[derive(Default)]
pub struct FileNames {
    /// For each name in small letters, the last number that was tried after it.
    taken: HashMap<String, usize>,
}

impl FileNames {
    /// Without an ending.
    pub fn next(&mut self, text: &str) -> String {
        let fold = |name: &str| name.to_uppercase().to_lowercase().nfc().collect::<String>();
        let plain = safe(text);
        let mut name = plain.clone();
        while self.taken.contains_key(&fold(&name)) {
            let number = self.taken.entry(fold(&plain)).or_insert(1);
            *number += 1;
            name = format!("{plain}-{number}");
        }
        self.taken.insert(fold(&name), 1);
        name
    }
}

fn safe(text: &str) -> String {
    let is_safe = |letter: char| {
        letter.is_alphanumeric() || is_combining_mark(letter) || " -_.,+=()'".contains(letter)
    };
    let start = &text[..text.floor_char_boundary(MOST_BYTES)];
    let name = start.replace(|letter| !is_safe(letter), "_");
    // Windows drops final dots and spaces. A first dot hides a file, and a first dash makes it a flag.
    let name = name.trim_matches(['.', ' ']);
    if !name.contains(|letter| !matches!(letter, '_' | '.')) {
        FOR_NO_TEXT.into()
    } else if name.starts_with('-') || is_device(name) {
        format!("_{name}")
    } else {
        name.into()
    }
}

/// On Windows, whatever its ending.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let unnumbered = stem.strip_suffix(char::is_numeric);
    matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL")
        || matches!(unnumbered, Some("COM" | "LPT"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_safe_and_never_shared() {
        let mut names = FileNames::default();
        for (text, expected) in [
            ("Réti, Richard", "Réti, Richard"),
            ("Re\u{301}ti, Richard", "Re\u{301}ti, Richard-2"),
            ("आनन्द", "आनन्द"),
            ("../../x", "_.._x"),
            ("a/b", "a_b"),
            ("a:b", "a_b-2"),
            ("A_B", "A_B-3"),
            ("a_b-2", "a_b-2-2"),
            ("..", "unknown"),
            ("", "unknown-2"),
            ("????.??.??", "unknown-3"),
            ("nul.x", "_nul.x"),
            ("COM1", "_COM1"),
            ("-rf", "_-rf"),
            ("a\u{1b}[2J\n", "a__2J_"),
        ] {
            assert_eq!(names.next(text), expected);
        }
        assert_eq!(names.next(&"é".repeat(500)).len(), MOST_BYTES);
    }
}

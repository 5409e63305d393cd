//! Breaking movetext into lines.

/// The standard asks for lines of fewer than 80 characters.
const WIDTH: usize = 79;

/// Fills lines with words. The last word is held back, since brackets cling to it.
pub struct LineFiller {
    text: String,
    column: usize,
    held: String,
    clings: bool,
}

impl LineFiller {
    /// The lines are added to `text`, which ends at a line's start.
    pub fn after(text: String) -> Self {
        Self { text, column: 0, held: String::new(), clings: false }
    }

    /// Where the next word is to be appended.
    pub fn next_word(&mut self) -> &mut String {
        if !std::mem::take(&mut self.clings) {
            self.flush();
        }
        &mut self.held
    }

    pub fn word(&mut self, word: &str) {
        self.next_word().push_str(word);
    }

    /// In the first column, readers take `%` for an escape and `[` for a tag, so such a word stays
    /// on the line of the one before it.
    pub fn comment_word(&mut self, word: &str) {
        let is_unsafe = word.starts_with(['%', '[']) && !word.starts_with("[%");
        if is_unsafe && !self.held.is_empty() {
            self.held.push(' ');
            self.clings = true;
        }
        self.word(word);
    }

    pub fn open_bracket(&mut self) {
        self.word("(");
        self.clings = true;
    }

    pub fn close_bracket(&mut self) {
        self.held.push(')');
    }

    pub fn end_line(&mut self) {
        self.flush();
        self.text.push('\n');
        self.column = 0;
    }

    pub fn end_paragraph(&mut self) {
        self.end_line();
        self.end_line();
    }

    fn flush(&mut self) {
        let width = if self.held.is_ascii() { self.held.len() } else { self.held.chars().count() };
        if width == 0 {
            return;
        }
        if self.column > 0 && self.column + 1 + width > WIDTH {
            self.text.push('\n');
            self.column = 0;
        }
        if self.column > 0 {
            self.text.push(' ');
            self.column += 1;
        }
        self.text += &self.held;
        self.column += width;
        self.held.clear();
    }

    pub fn finish(mut self) -> String {
        self.flush();
        self.text
    }
}

//! Breaking movetext into lines.

/// The standard asks for lines of fewer than 80 characters.
const WIDTH: usize = 79;

/// Fills lines with words. The last word's line is not settled yet, since brackets cling to it.
pub struct LineFiller {
    text: String,
    /// Where the last word begins. Unless it is first on its line, a space stands before it.
    word_start: usize,
    /// Of the line before that space.
    column: usize,
    clings: bool,
}

impl LineFiller {
    /// The lines are added to `text`, which ends at a line's start.
    pub fn after(text: String) -> Self {
        Self { word_start: text.len(), text, column: 0, clings: false }
    }

    /// Where the next word is to be appended.
    #[inline]
    pub fn next_word(&mut self) -> &mut String {
        if !std::mem::take(&mut self.clings) && self.has_word() {
            self.settle_word();
            self.text.push(' ');
            self.word_start = self.text.len();
        }
        &mut self.text
    }

    fn has_word(&self) -> bool {
        self.text.len() > self.word_start
    }

    pub fn word(&mut self, word: &str) {
        self.next_word().push_str(word);
    }

    /// In the first column, readers take `%` for an escape and `[` for a tag, so such a word stays
    /// on the line of the one before it.
    pub fn comment_word(&mut self, word: &str) {
        let is_unsafe = word.starts_with(['%', '[']) && !word.starts_with("[%");
        if is_unsafe && self.has_word() {
            self.text.push(' ');
            self.clings = true;
        }
        self.word(word);
    }

    pub fn open_bracket(&mut self) {
        self.word("(");
        self.clings = true;
    }

    pub fn close_bracket(&mut self) {
        self.text.push(')');
    }

    pub fn end_line(&mut self) {
        self.settle_word();
        self.text.push('\n');
        (self.word_start, self.column) = (self.text.len(), 0);
    }

    pub fn end_paragraph(&mut self) {
        self.end_line();
        self.end_line();
    }

    /// Moves the last word to a new line if it does not fit.
    #[inline]
    fn settle_word(&mut self) {
        let word = &self.text[self.word_start..];
        let width = if word.is_ascii() { word.len() } else { word.chars().count() };
        if self.column == 0 {
            self.column = width;
        } else if width == 0 {
            self.text.pop();
        } else if self.column + 1 + width > WIDTH {
            self.text.replace_range(self.word_start - 1..self.word_start, "\n");
            self.column = width;
        } else {
            self.column += 1 + width;
        }
    }

    pub fn finish(mut self) -> String {
        self.settle_word();
        self.text
    }
}

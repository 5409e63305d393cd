//! Text with a name, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A run of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    #[must_use]
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

#[derive(Clone)]
pub struct Spanned<T> {
    pub node: T,
    pub span: Span,
}

/// Without the span, so that snapshots of the AST show its shape alone.
impl<T: fmt::Debug> fmt::Debug for Spanned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.node.fmt(f)
    }
}

/// A program, or the part of a file that holds one game.
pub struct Source {
    name: String,
    text: String,
    first_line: usize,
    line_starts: OnceLock<Vec<usize>>,
}

/// The line on which an offset lies.
pub struct SourceLine<'s> {
    pub number: usize,
    pub start: usize,
    pub text: &'s str,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Self::excerpt(name, text, 1)
    }

    pub fn excerpt(
        name: impl Into<String>,
        text: impl Into<String>,
        first_line: usize,
    ) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            first_line,
            line_starts: OnceLock::new(),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The line and the column, both counted from 1.
    pub fn location(&self, offset: usize) -> (usize, usize) {
        let line = self.line_at(offset);
        (line.number, self.text[line.start..offset].chars().count() + 1)
    }

    pub fn line_at(&self, offset: usize) -> SourceLine<'_> {
        let index = self.line_starts().partition_point(|&start| start <= offset) - 1;
        self.line(self.first_line + index).expect("each offset lies on a line")
    }

    pub fn line(&self, number: usize) -> Option<SourceLine<'_>> {
        let starts = self.line_starts().get(number.checked_sub(self.first_line)?..)?;
        let (start, end) = (*starts.first()?, starts.get(1).copied().unwrap_or(self.text.len()));
        Some(SourceLine {
            number,
            start,
            text: self.text[start..end].trim_end_matches(['\r', '\n']),
        })
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let is_end =
                |&at: &usize| ends_line(bytes[at], bytes.get(at + 1).copied().unwrap_or(0));
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(is_end);
            std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
        })
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A line ends at a line feed, or at a carriage return without one, as in old Macintosh files.
#[inline(always)]
fn ends_line(byte: u8, next: u8) -> bool {
    (byte == b'\n') | (byte == b'\r') & (next != b'\n')
}

/// Counted in runs that fit in a byte, which lets the compiler use vector instructions.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn count_lines(text: &[u8]) -> usize {
    const RUN: usize = 128;
    let Some((&last, rest)) = text.split_last() else { return 0 };
    let in_run = |(bytes, nexts): (&[u8], &[u8])| {
        bytes
            .iter()
            .zip(nexts)
            .map(|(&byte, &next)| u8::from(ends_line(byte, next)))
            .fold(0, u8::wrapping_add)
    };
    let runs = rest.chunks(RUN).zip(text[1..].chunks(RUN));
    runs.map(in_run).map(usize::from).sum::<usize>() + usize::from(ends_line(last, 0))
}

/// A span that carries its source with it.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn text(&self) -> &str {
        self.source.slice(self.span)
    }
}

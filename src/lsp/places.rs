//! Places and files as the protocol names them: columns count UTF-16 units, and files are URIs.

use std::path::{self, Path, PathBuf};

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::source::{Source, Span};

pub fn position(source: &Source, offset: usize) -> Position {
    let line = source.line_at(offset);
    let units = source.text()[line.start..offset].encode_utf16().count();
    Position::new(line.number as u32 - 1, units as u32)
}

pub fn range(source: &Source, span: Span) -> Range {
    Range::new(position(source, span.start), position(source, span.end))
}

/// A column past the end of its line is that end, as the protocol has it.
pub fn offset(source: &Source, position: Position) -> usize {
    let Some(line) = source.line(position.line as usize + 1) else { return source.text().len() };
    let mut units = 0;
    let beyond = line.text.char_indices().find(|(_, letter)| {
        units += letter.len_utf16();
        units > position.character as usize
    });
    line.start + beyond.map_or(line.text.len(), |(index, _)| index)
}

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.as_str().strip_prefix("file://")?).decode_utf8().ok()?;
    // A drive's letter comes after a slash.
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');
    let path = path::absolute(path).ok()?.to_str()?.replace(path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).parse().ok()
}

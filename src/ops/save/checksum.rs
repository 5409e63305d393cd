//! The checksum that ends the first line of a saved session, picture or page, and shows whether the rest
//! has been edited since.

use std::borrow::Cow;

use flate2::Crc;

use crate::io::Format;

/// The text with a checksum, if it is of a format that has one.
pub fn added(text: &str, format: Format) -> Cow<'_, str> {
    match (format, text.split_once('\n')) {
        (Format::Script | Format::Svg | Format::Html, Some((opening, rest))) => {
            format!("{opening}{}\n{rest}", remark(rest.split(['\r', '\n']), format)).into()
        }
        _ => text.into(),
    }
}

/// What follows the opening of a file whose other lines are these. Line ends and blank lines do not
/// count, so that a checkout on another system is no edit.
pub fn remark<'t>(lines: impl Iterator<Item = &'t str>, format: Format) -> String {
    let mut crc = Crc::new();
    for line in lines.filter(|line| !line.is_empty()) {
        crc.update(line.as_bytes());
        crc.update(b"\n");
    }
    let words = format!("Checksum {:08x}.", crc.sum());
    if format == Format::Script { format!(" {words}") } else { format!("<!-- {words} -->") }
}

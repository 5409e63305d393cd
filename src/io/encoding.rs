//! Naming an encoding.

use encoding_rs::{Encoding, UTF_8};

/// The names that are offered. Any label of the WHATWG Encoding Standard is taken.
pub const USUAL_ENCODINGS: [&str; 5] =
    ["utf-8", "latin1", "windows-1250", "windows-1251", "utf-16"];

pub fn encoding_named(label: &str) -> Option<&'static Encoding> {
    // The standard's list of labels has `latin1` and `windows-1251`, but people add and drop hyphens.
    let named = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    named(label).or_else(|| named(&label.replace('-', "")))
}

/// UTF-8 is not decoded at all, so that bytes which are not valid can be noticed and kept.
pub fn unless_utf8(encoding: &'static Encoding) -> Option<&'static Encoding> {
    (encoding != UTF_8).then_some(encoding)
}

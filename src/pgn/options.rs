//! How game files are written, where they do not say so themselves.

use encoding_rs::Encoding;

use crate::chess::Letters;

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// `None` is UTF-8. A byte-order mark overrides it.
    pub encoding: Option<&'static Encoding>,
    pub letters: Letters,
}

/// A game's bytes as its file has them, and a blank line after it in the file's own line ends.
pub fn copy_of(game: &[u8], options: ReadOptions) -> Vec<u8> {
    let mut copy = match options.encoding.filter(|&encoding| encoding != encoding_rs::UTF_8) {
        Some(encoding) => encoding.encode(&String::from_utf8_lossy(game)).0.into_owned(),
        None => game.to_vec(),
    };
    copy.extend(if game.contains(&b'\r') { &b"\r\n\r\n"[..] } else { b"\n\n" });
    copy
}

/// Whether the moves of variations are played too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    MainLine,
    Variations,
}

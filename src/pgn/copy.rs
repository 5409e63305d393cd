//! Writing games just as they were read.

use encoding_rs::Encoding;

/// A game's bytes as its file has them, and a blank line after it in the file's own line ends.
pub fn copy_of(game: &[u8], encoding: Option<&'static Encoding>) -> Vec<u8> {
    let mut copy = match encoding.filter(|&encoding| encoding != encoding_rs::UTF_8) {
        Some(encoding) => encoding.encode(&String::from_utf8_lossy(game)).0.into_owned(),
        None => game.to_vec(),
    };
    copy.extend(if game.contains(&b'\r') { &b"\r\n\r\n"[..] } else { b"\n\n" });
    copy
}

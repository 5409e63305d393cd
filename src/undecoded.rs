//! Bytes that are not UTF-8, carried inside text. Each has a character to stand in for it, from the
//! end of the last plane for private use, so that texts which differ stay apart.

use std::borrow::Cow;
use std::fmt::Write;

/// That of byte 0. Only bytes past ASCII are ever carried.
const FIRST: u32 = 0x10_FF00;
/// In UTF-8, every stand-in begins with this.
const LEAD: u8 = 0xF4;

pub fn byte_of(letter: char) -> Option<u8> {
    u8::try_from(u32::from(letter).checked_sub(FIRST)?).ok().filter(|byte| !byte.is_ascii())
}

fn stand_in(&byte: &u8) -> char {
    char::from_u32(FIRST + u32::from(byte)).expect("the plane has room for every byte")
}

pub fn is_in(text: &str) -> bool {
    memchr::memchr(LEAD, text.as_bytes()).is_some()
        && text.contains(|letter| byte_of(letter).is_some())
}

/// [`bytes_of`] gives the same bytes back.
#[inline]
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() || !is_in(text) => text.into(),
        _ => with_stand_ins(bytes).into(),
    }
}

#[cold]
fn with_stand_ins(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match byte_of(letter) {
                // One that was there already is carried too, or it would come back as a byte.
                Some(_) => {
                    text.extend(letter.encode_utf8(&mut [0; 4]).as_bytes().iter().map(stand_in))
                }
                None => text.push(letter),
            }
        }
        text.extend(chunk.invalid().iter().map(stand_in));
    }
    text
}

/// For PGN and EPD.
pub fn bytes_of(text: &str) -> Cow<'_, [u8]> {
    if !is_in(text) {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for letter in text.chars() {
        match byte_of(letter) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(letter.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes.into()
}

/// With each byte as `\xF8`, for output that must be Unicode.
pub fn shown(text: &str) -> Cow<'_, str> {
    if !is_in(text) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let _ = match byte_of(letter) {
            Some(byte) => write!(shown, "\\x{byte:02X}"),
            None => shown.write_char(letter),
        };
    }
    shown.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_any_bytes_come_back() {
        let pieces: [&[u8]; 6] =
            [b"a", b"\xF8", b"\xC3", b"\xA9", "\u{10FFF8}".as_bytes(), b"\xF4\x8F"];
        crate::fuzzing::seeds::repeat(2_000, |rng| {
            let bytes = [(); 6].map(|()| rng.choice(pieces).unwrap()).concat();
            assert_eq!(bytes_of(&text_of(&bytes)), bytes);
        });
        assert_eq!(shown(&text_of(b"J\xF8rn \xC3\xA9")), "J\\xF8rn é");
    }
}

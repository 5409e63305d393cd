//! Names and comments, as text.

use cbvault_format::codepage::CodePage;
use encoding_rs::Encoding;

use crate::chess::Comment;

/// Up to any NUL. The format has UTF-8 beside the code page of its writer's Windows, and no mark of either.
pub fn decoded(bytes: &[u8], encoding: Option<&'static Encoding>) -> String {
    let bytes = &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())];
    let Some(encoding) = encoding else { return CodePage::WESTERN.utf8_or(bytes) };
    match encoding.name().strip_prefix("windows-125").and_then(|digit| digit.parse::<u32>().ok()) {
        Some(digit) => CodePage::new(1250 + digit).utf8_or(bytes),
        None => encoding.decode_without_bom_handling(bytes).0.into(),
    }
}

/// ChessBase's fonts draw some signs as pieces or as a diagram. No other font does, so they are spelt out.
pub fn comment(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let mut plain = String::with_capacity(text.len());
    for (index, &letter) in letters.iter().enumerate() {
        let (before, after) = (letters[..index].last(), &letters[index + 1..]);
        let is_in_word = before.into_iter().chain(after.first()).any(|it| it.is_alphabetic());
        let is_by_number = match after {
            ['1'..='8', 'a'..='h' | 'x', ..] | ['a'..='h' | 'x', ..] => false,
            _ => before.into_iter().chain(after.first()).any(char::is_ascii_digit),
        };
        match letter {
            'ž' if !is_in_word => plain += "[#]",
            '\u{4}' => plain += "[#]",
            // The signs of money and of a paragraph can be just that.
            '¢'..='§' if !is_by_number => {
                plain.push(b"KQNBRP"[letter as usize - '¢' as usize].into())
            }
            '\u{E024}'..='\u{E029}' => plain.push(b"KQRBNP"[letter as usize - 0xE024].into()),
            '{' => plain.push('('),
            '}' => plain.push(')'),
            '\n' | '\r' => plain.push(letter),
            _ => plain.push(if letter.is_control() { ' ' } else { letter }),
        }
    }
    Comment::reflow(&plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_of_chessbases_fonts_are_spelt_out_unless_they_are_meant() {
        let read = |bytes: &[u8]| comment(&decoded(bytes, None));
        assert_eq!(
            read(b"12.\xA4f3 \xA3xd5 13.\xA61e2, and the \xA5 is bad"),
            "12.Nf3 Qxd5 13.R1e2, and the B is bad"
        );
        assert_eq!(read(b"\xA3500, as in \xA74"), "£500, as in §4");
        assert_eq!(read(b"\x9E Bo\x9Eic {won}\r\nhere\0junk"), "[#] Božic (won) here");
        assert_eq!(read("\u{E028}f3 – gut".as_bytes()), "Nf3 – gut");
    }

    #[test]
    fn a_named_code_page_leaves_utf8_alone() {
        let russian = Some(encoding_rs::WINDOWS_1251);
        assert_eq!(decoded(b"\xD2\xE0\xEB\xFC", russian), "Таль");
        assert_eq!(decoded("Таль".as_bytes(), russian), "Таль");
    }
}

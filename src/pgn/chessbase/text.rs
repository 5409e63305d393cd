//! Names and comments, as text.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::record::number;
use crate::chess::Comment;

/// Up to any NUL. The format has UTF-8 beside the code page of its writer's Windows, and no mark of either.
pub fn decoded<'b>(bytes: &'b [u8], code_page: Option<&'static Encoding>) -> Cow<'b, str> {
    let bytes = &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())];
    let in_code_page = |_| code_page.unwrap_or(WINDOWS_1252).decode_without_bom_handling(bytes).0;
    str::from_utf8(bytes).map_or_else(in_code_page, Cow::Borrowed)
}

/// A game that a comment cites, in the form `1-0 Tal,M (2600)-Euwe,M Event Site 1960 (3)`.
pub fn quotation(data: &[u8], code_page: Option<&'static Encoding>) -> Option<String> {
    let mut rest = data.get(6..)?;
    let text = |rest: &mut &[u8]| {
        let length = usize::from(*rest.split_off_first()?);
        Some(decoded(rest.split_off(..=length)?, code_page).into_owned())
    };
    let names = [text(&mut rest)?, text(&mut rest)?];
    let ratings = rest.split_off(..6)?.chunks(2).map(number);
    let (event, site) = (text(&mut rest)?, text(&mut rest)?);
    let &[_, y1, y2, y3, _, kind, _, _, _, _, _, _, subround, round, result] =
        rest.first_chunk()?;
    let player = |(name, rating): (&String, u32)| {
        let (last, first) = name.split_once(',').unwrap_or((name, ""));
        let initial = first.trim().chars().next().map(|it| format!(",{it}")).unwrap_or_default();
        let rating = if rating > 0 { format!(" ({rating})") } else { String::new() };
        format!("{}{initial}{rating}", last.trim())
    };
    let year =
        Some(number(&[y1, y2, y3]) >> 9 & 0xFFF).filter(|&year| year > 0).map(|it| it.to_string());
    let speed = [(0x20, "blitz"), (0x40, "rapid")].into_iter().find(|(bit, _)| kind & bit != 0);
    let mut occasion = event;
    for part in [Some(&*site), speed.map(|it| it.1), year.as_deref()].into_iter().flatten() {
        if !occasion.to_lowercase().contains(&part.to_lowercase()) {
            occasion.extend([" ", part]);
        }
    }
    let round = match (round, subround) {
        (0, 0) => String::new(),
        (0, _) => format!("[{subround}]"),
        (_, 0) => format!("({round})"),
        _ => format!("({round}.{subround})"),
    };
    let result = ["0-1", "½-½", "1-0"].get(usize::from(result)).unwrap_or(&"");
    let players: Vec<_> = names.iter().zip(ratings).map(player).collect();
    Some(comment(&format!("{result} {} {occasion} {round}", players.join("-"))))
}

/// ChessBase's fonts draw some signs as pieces or as a diagram. No other font does, so they are spelt out.
pub fn comment(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'z' | b'\n' | b'\r')) {
        return Comment::reflow(text);
    }
    let letters: Vec<char> = text.chars().collect();
    let mut plain = String::with_capacity(text.len());
    for (index, &letter) in letters.iter().enumerate() {
        let (before, after) = (letters[..index].last(), &letters[index + 1..]);
        let is_in_word = || before.into_iter().chain(after.first()).any(|it| it.is_alphabetic());
        let is_by_number = || match after {
            ['1'..='8', 'a'..='h' | 'x', ..] | ['a'..='h' | 'x', ..] => false,
            _ => before.into_iter().chain(after.first()).any(char::is_ascii_digit),
        };
        match letter {
            'ž' if !is_in_word() => plain += "[#]",
            '\u{4}' => plain += "[#]",
            // The signs of money and of a paragraph can be just that.
            '¢'..='§' if !is_by_number() => {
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
    fn a_cited_game_reads_as_cbvault_has_it() {
        let data =
            b"\0\0\0\x01\0\0\x0BMorphy,Paul\0\x09Anderssen\0\x0A\x28\0\0\0\0\x05Match\0\x05Paris\0\
            \0\x0E\x85\x94\0\x42\0\0\0\0\0\0\x02\x07\x02";
        let cited = quotation(data, None).unwrap();
        assert_eq!(cited, "1-0 Morphy,P (2600)-Anderssen Match Paris rapid 1858 (7.2)");
        assert_eq!(
            cited,
            cbvault_format::game::Quotation::parse_classic(data).unwrap().chessbase_text()
        );
        assert!((0..data.len()).all(|length| quotation(&data[..length], None).is_none()));
    }

    #[test]
    fn a_named_code_page_leaves_utf8_alone() {
        let russian = Some(encoding_rs::WINDOWS_1251);
        assert_eq!(decoded(b"\xD2\xE0\xEB\xFC", russian), "Таль");
        assert_eq!(decoded("Таль".as_bytes(), russian), "Таль");
    }
}

//! Small turns of English for messages, and keeping users' text as text on a terminal.

use std::borrow::Cow;
use std::fmt::Display;

use textwrap::{Options, WordSplitter};

use crate::undecoded;

/// The user's text in backticks, cut short if it is long.
pub fn quoted(text: &str) -> String {
    const MOST: usize = 40;
    let line = text.lines().next().unwrap_or_default();
    let shown: String = line.chars().take(MOST).collect();
    format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
}

/// `1 move`, `2 moves`.
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    match noun.strip_suffix("cy") {
        _ if count == N::from(1) => format!("{count} {noun}"),
        Some(stem) => format!("{count} {stem}cies"),
        None if noun.ends_with("ch") => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}

/// `a`, `a or b`, `a, b or c`.
pub fn alternatives(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} or {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The candidate that a word is most likely a misspelling of.
pub fn nearest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    const LONGEST: usize = 64;
    let word = Some(word).filter(|word| word.len() <= LONGEST)?.to_lowercase();
    let allowed = (word.chars().count() / 3).min(3);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::osa_distance(&word, &candidate);
        let extends = word.len() > 3 && candidate.len() > 3 && word.contains(&candidate);
        if extends { edits.min(allowed) } else { edits }
    };
    let scored = candidates.into_iter().map(|candidate| (distance(candidate), candidate));
    scored.filter(|&(distance, _)| distance <= allowed).min().map(|(_, candidate)| candidate)
}

/// In any letter case, among words with spaces between.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// Breaks text into lines of at most `width` columns, between words where it can.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let options = Options::new(width.max(1)).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(&words, options)
        .into_iter()
        .filter(|line| !line.is_empty())
        .map(String::from)
        .collect()
}

/// Control characters become visible signs, so that a tag or a comment cannot drive the terminal.
/// Line breaks and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    replace_controls(text, |letter| matches!(letter, '\n' | '\t'))
}

/// For a place where a line break or a tab would upset the layout too.
pub fn on_one_line(text: &str) -> Cow<'_, str> {
    replace_controls(text, |_| false)
}

/// In blocks with no early exit, which lets the compiler use vector instructions.
pub fn is_plain_ascii(text: &str) -> bool {
    let is_plain =
        |bytes: &[u8]| bytes.iter().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    let (blocks, _) = text.as_bytes().as_chunks::<16>();
    match text.as_bytes().last_chunk::<16>() {
        Some(last) => blocks.iter().chain([last]).all(|block| is_plain(block)),
        None => is_plain(text.as_bytes()),
    }
}

fn replace_controls(text: &str, is_kept: impl Fn(char) -> bool) -> Cow<'_, str> {
    let is_direction_override =
        |letter| matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let is_unsafe =
        |letter: char| (letter.is_control() || is_direction_override(letter)) && !is_kept(letter);
    if is_plain_ascii(text) {
        return Cow::Borrowed(text);
    }
    let text = undecoded::shown(text);
    if !text.contains(is_unsafe) {
        return text;
    }
    let picture = |letter: char| {
        let control_picture =
            if letter < ' ' { char::from_u32(0x2400 + u32::from(letter)) } else { None };
        control_picture.unwrap_or(char::REPLACEMENT_CHARACTER)
    };
    text.chars().map(|letter| if is_unsafe(letter) { picture(letter) } else { letter }).collect()
}

/// As `1:02:03`.
pub fn clock_face(time: std::time::Duration) -> String {
    let seconds = time.as_secs();
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

//! Naming an encoding, and writing text in the one that a file has.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::archive::head_of;
use crate::error::{Error, Result};
use crate::undecoded;
use crate::words::{alternatives, quoted};

/// The names that are offered. Any label of the WHATWG Encoding Standard is taken.
pub const USUAL_ENCODINGS: [&str; 5] =
    ["utf-8", "latin1", "windows-1250", "windows-1251", "utf-16"];

pub fn encoding_named(label: &str) -> Result<&'static Encoding> {
    // The standard's list of labels has `latin1` and `windows-1251`, but people add and drop hyphens.
    let named = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    named(label).or_else(|| named(&label.replace('-', ""))).ok_or_else(|| {
        Error::value(format!("there is no encoding {}", quoted(label)))
            .with_help(format!("try {}", alternatives(USUAL_ENCODINGS)))
    })
}

/// UTF-8 is not decoded at all, so that bytes which are not valid can be noticed and kept.
pub fn unless_utf8(encoding: &'static Encoding) -> Option<&'static Encoding> {
    (encoding != UTF_8).then_some(encoding)
}

/// How a file's text is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TextEncoding {
    encoding: &'static Encoding,
    /// Whether the file begins with a byte-order mark.
    has_mark: bool,
}

impl TextEncoding {
    /// Read rightly whatever encoding is named.
    pub const MARKED_UTF_8: Self = Self { encoding: UTF_8, has_mark: true };

    /// `None` is UTF-8.
    pub fn unmarked(encoding: Option<&'static Encoding>) -> Self {
        Self { encoding: encoding.unwrap_or(UTF_8), has_mark: false }
    }

    /// What the file is read in when this encoding is named. `None` if it is missing or empty.
    pub fn of_file(path: &Path, named: Option<&'static Encoding>) -> Option<Self> {
        Some(head_of(path)).filter(|head| !head.is_empty()).map(|head| Self::of_head(&head, named))
    }

    /// Of a text that begins so.
    pub(super) fn of_head(head: &[u8], named: Option<&'static Encoding>) -> Self {
        let marked = Encoding::for_bom(head).map(|(encoding, _)| Self { encoding, has_mark: true });
        marked.unwrap_or(Self::unmarked(named))
    }

    /// Whether what is decoded from it is encoded as the same bytes. Others spell some letters in two ways.
    pub fn is_reversible(self) -> bool {
        self.encoding == UTF_8 || self.is_utf16() || self.encoding.is_single_byte()
    }

    pub fn is_utf16(self) -> bool {
        [UTF_16LE, UTF_16BE].contains(&self.encoding)
    }

    /// What a file begins with.
    pub fn mark(self) -> Cow<'static, [u8]> {
        let mark = if self.has_mark { "\u{FEFF}" } else { "" };
        self.encode(mark.as_bytes()).unwrap_or_default()
    }

    /// Fails if the encoding lacks a letter. In UTF-8, bytes that are not valid stay as they are.
    pub fn encode(self, text: &[u8]) -> Result<Cow<'_, [u8]>> {
        if self.encoding == UTF_8 {
            return Ok(text.into());
        }
        if self.is_utf16() {
            let bytes_of =
                if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            let text = undecoded::text_of(text);
            return Ok(undecoded::shown(&text).encode_utf16().flat_map(bytes_of).collect());
        }
        let mut encoded = Vec::with_capacity(text.len());
        for chunk in text.utf8_chunks() {
            let (bytes, _, has_unmappable) = self.encoding.encode(chunk.valid());
            if has_unmappable {
                let message = format!("this has letters that {} lacks", self.encoding.name());
                return Err(
                    Error::value(message).with_help("save to a new file after `encoding utf-8`")
                );
            }
            encoded.extend_from_slice(&bytes);
            encoded.extend_from_slice(chunk.invalid());
        }
        Ok(encoded.into())
    }
}

/// As much as bytes tell of their own encoding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repertoire {
    Ascii,
    Utf8,
    Other,
}

impl Repertoire {
    pub fn of(bytes: &mut impl Read) -> io::Result<Self> {
        const BLOCK_BYTES: usize = 64 << 10;
        let mut decoder = UTF_8.new_decoder_without_bom_handling();
        let mut block = vec![0; BLOCK_BYTES];
        let mut decoded = vec![0; 2 * BLOCK_BYTES];
        let mut repertoire = Self::Ascii;
        loop {
            let count = bytes.read(&mut block)?;
            let block = &block[..count];
            match decoder.decode_to_utf8_without_replacement(block, &mut decoded, count == 0).0 {
                DecoderResult::Malformed(..) => return Ok(Self::Other),
                _ if count == 0 => return Ok(repertoire),
                _ if !block.is_ascii() => repertoire = Self::Utf8,
                _ => {}
            }
        }
    }
}

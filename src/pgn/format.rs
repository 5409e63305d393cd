//! Whether a file holds games or positions.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::io::Format;
use crate::syntax::opens_with_fen;

/// Enough of a line to tell whether it begins with a FEN.
const OPENING_BYTES: usize = 80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileFormat {
    #[default]
    Pgn,
    /// A FEN or an EPD record on each line, each of which is a game with no moves.
    Positions,
}

impl FileFormat {
    pub fn of_name(name: impl AsRef<Path>) -> Option<Self> {
        match Format::of(name)? {
            Format::Pgn => Some(Self::Pgn),
            Format::Fen | Format::Epd => Some(Self::Positions),
            _ => None,
        }
    }

    /// By the first line that is neither blank nor a `#` comment.
    pub fn of_text(text: &[u8]) -> Self {
        let mut lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
        let first =
            lines.find(|line| !line.is_empty() && !line.starts_with(b"#")).unwrap_or_default();
        let opening = String::from_utf8_lossy(&first[..first.len().min(OPENING_BYTES)]);
        let is_position = !opening.starts_with('[')
            && opens_with_fen(opening.trim_start_matches(['\0', '\u{FEFF}']));
        if is_position { Self::Positions } else { Self::Pgn }
    }
}

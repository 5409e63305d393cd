//! The forms in which things are written, and which of them a file's name asks for.

use std::path::Path;

use super::archive::Archive;
use crate::error::Error;
use crate::host;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pgn,
    Fen,
    Epd,
    San,
    Long,
    Uci,
    Records,
    /// Of matches.
    List,
    /// Of problems.
    Keys,
    Tsv,
    Csv,
    Json,
    Parquet,
    Html,
    /// A page of puzzles to print.
    Sheet,
    /// A page on which puzzles are solved.
    Trainer,
    /// A page of games to print.
    Handout,
    Svg,
    Script,
    /// Popeye's input.
    Popeye,
    /// A database or an archive, which is only read.
    ChessBase,
    /// Polyglot's.
    Book,
    Index,
}

impl Format {
    /// Each with the endings that name it. The first is the one to write.
    const ENDINGS: [(Self, &[&str]); 14] = [
        (Self::Pgn, &["pgn"]),
        (Self::Fen, &["fen"]),
        (Self::Epd, &["epd"]),
        (Self::Tsv, &["tsv"]),
        (Self::Csv, &["csv"]),
        (Self::Json, &["json", "jsonl"]),
        (Self::Parquet, &["parquet"]),
        (Self::Html, &["html", "htm"]),
        (Self::Svg, &["svg"]),
        (Self::Script, &["tura"]),
        (Self::Popeye, &["inp"]),
        (Self::ChessBase, &["cbh", "cbv"]),
        (Self::Book, &["bin"]),
        (Self::Index, &["tix"]),
    ];

    /// It looks past `.gz` and its like.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let ending = ending(unpacked_name(path.as_ref()));
        let named = Self::ENDINGS.into_iter().find(|(_, endings)| endings.contains(&&*ending));
        named.map(|(format, _)| format)
    }

    /// As [`Self::of`], but a name such as `games.zip` is taken for PGN.
    pub fn to_save(path: &Path) -> Option<Self> {
        let is_bare_archive = is_compressed(path) && ending(unpacked_name(path)).is_empty();
        if is_bare_archive { Some(Self::Pgn) } else { Self::of(path) }
    }

    pub fn ending(self) -> &'static str {
        let named = Self::ENDINGS.into_iter().find(|(format, _)| *format == self);
        named.map_or("txt", |(_, endings)| endings[0])
    }

    /// Whether tura writes games or positions in it.
    pub fn holds_games(self) -> bool {
        matches!(self, Self::Pgn | Self::Fen | Self::Epd)
    }

    /// Whether tura reads games or positions from it.
    pub fn gives_games(self) -> bool {
        self.holds_games() || matches!(self, Self::ChessBase | Self::Csv)
    }

    pub fn is_page(self) -> bool {
        matches!(self, Self::Html | Self::Sheet | Self::Trainer | Self::Handout)
    }

    /// Whether it is a page that asks for moves.
    pub fn sets_tasks(self) -> bool {
        matches!(self, Self::Sheet | Self::Trainer)
    }

    pub fn holds_solutions(self) -> bool {
        self.sets_tasks() || self == Self::Epd
    }

    /// Whether it is a table with a line for each row, which can be added to.
    pub fn holds_rows(self) -> bool {
        matches!(self, Self::Tsv | Self::Csv | Self::Json)
    }

    pub fn holds_table(self) -> bool {
        self.holds_rows() || self == Self::Parquet
    }
}

/// The refusal to write games to a file of a kind that is only read.
pub fn only_read(path: &Path) -> Error {
    let pgn = path.with_file_name(unpacked_name(path).with_extension("pgn"));
    let typed = |path: &Path| match path.display().to_string() {
        spaced if spaced.contains(' ') => format!("\"{spaced}\""),
        plain => plain,
    };
    let (name, pgn) = (typed(path), typed(&pgn));
    let help = match host::is_file(path) {
        true => {
            format!("work on a copy in PGN, which `tura convert {name} -o {pgn}` makes")
        }
        false => format!("write {pgn}, which other programs open"),
    };
    Error::value(format!("{name} is of a kind that tura reads games from, and does not write"))
        .with_help(help)
}

/// What follows a name's last dot, in small letters.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// By its name.
pub fn is_compressed(path: &Path) -> bool {
    Archive::named(path).is_some()
}

/// The name without an ending such as `.zst`.
pub(super) fn unpacked_name(path: &Path) -> &Path {
    let name = if is_compressed(path) { path.file_stem() } else { path.file_name() };
    Path::new(name.unwrap_or_default())
}

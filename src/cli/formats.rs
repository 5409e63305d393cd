//! The words that choose a form of output.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::chess::Annotation;
use crate::render::{GameFormat, MatchFormat, TableFormat};

impl ValueEnum for GameFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Pgn, Self::San, Self::Long, Self::Uci, Self::Records, Self::Fen, Self::Epd]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Pgn => {
                PossibleValue::new("pgn").help("PGN's export format, with variations and comments")
            }
            Self::San => PossibleValue::new("san")
                .help("The main line in standard algebraic notation, a game a line"),
            Self::Long => {
                PossibleValue::new("long").help("The main line in long algebraic notation")
            }
            Self::Uci => PossibleValue::new("uci").help("The main line as engines write it"),
            Self::Records => PossibleValue::new("records")
                .aliases(["record", "replay"])
                .help("A count and the records, as `tura replay` reads them"),
            Self::Fen => PossibleValue::new("fen").help("The final position"),
            Self::Epd => {
                PossibleValue::new("epd").help("The final position, with the tags as operations")
            }
        })
    }
}

impl ValueEnum for Annotation {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Comments, Self::Variations, Self::Glyphs, Self::Clocks, Self::Evals]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Comments => "comments",
            Self::Variations => "variations",
            Self::Glyphs => "glyphs",
            Self::Clocks => "clocks",
            Self::Evals => "evals",
        }))
    }
}

impl ValueEnum for MatchFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::List, Self::Pgn, Self::Fen, Self::Json, Self::Csv, Self::Tsv]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::List => PossibleValue::new("list")
                .help("Game number, players, event, date, result, and the move that matched"),
            Self::Pgn => PossibleValue::new("pgn").help("The games, byte for byte"),
            Self::Fen => PossibleValue::new("fen").help("The matching position"),
            Self::Json => PossibleValue::new("json").help("One object a line"),
            Self::Csv => PossibleValue::new("csv").help("With a header row"),
            Self::Tsv => {
                PossibleValue::new("tsv").help("The columns of csv, with tabs and no header")
            }
        })
    }
}

impl ValueEnum for TableFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Tsv, Self::Csv, Self::Json]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Tsv => PossibleValue::new("tsv").help("With tabs and no header"),
            Self::Csv => PossibleValue::new("csv").help("With a header row"),
            Self::Json => PossibleValue::new("json").help("One object a line"),
        })
    }
}

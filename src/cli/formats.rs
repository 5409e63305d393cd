//! The words that choose a form of output.

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::chess::Annotation;
use crate::io::Format;

/// A format, the words that choose it, and what it holds. The first word is the one to show.
type Choice = (Format, &'static [&'static str], &'static str);

const JSON: Choice = (Format::Json, &["json"], "One object a line");
const CSV: Choice = (Format::Csv, &["csv"], "With a header row");
const PARQUET: Choice = (Format::Parquet, &["parquet"], "Typed columns, for data frames");
const HANDOUT: Choice =
    (Format::Handout, &["handout"], "A page of the games to print, in two columns");

pub const GAMES: &[Choice] = &[
    (Format::Pgn, &["pgn"], "PGN's export format, with variations and comments"),
    (Format::San, &["san"], "The main line in standard algebraic notation, a game a line"),
    (Format::Long, &["long"], "The main line in long algebraic notation"),
    (Format::Uci, &["uci"], "The main line as engines write it"),
    (
        Format::Records,
        &["records", "record", "replay"],
        "A count and the records, as `tura replay` reads them",
    ),
    (Format::Fen, &["fen"], "The final position"),
    (Format::Epd, &["epd"], "The final position, with the tags as operations"),
    (Format::Html, &["html"], "A page for a browser, with a board"),
    HANDOUT,
];

pub const MATCHES: &[Choice] = &[
    (
        Format::List,
        &["list"],
        "Game number, players, event, date, result, and the move that matched",
    ),
    (Format::Pgn, &["pgn"], "The games, byte for byte"),
    (Format::Fen, &["fen"], "The matching position"),
    (Format::Epd, &["epd"], "The matching position, with its solution as bm and the tags"),
    JSON,
    CSV,
    (Format::Tsv, &["tsv"], "The columns of csv, with tabs and no header"),
    PARQUET,
    (Format::Html, &["html"], "A page for a browser, with each game at its match"),
    (Format::Sheet, &["sheet"], "A page of puzzles to print, with solutions"),
    (Format::Trainer, &["trainer"], "A page on which the puzzles are solved"),
    HANDOUT,
];

pub const ROWS: &[Choice] = &[
    (Format::Tsv, &["tsv"], "With tabs and no header"),
    CSV,
    JSON,
    PARQUET,
    (Format::Html, &["html"], "A page for a browser"),
];

pub const SOLUTIONS: &[Choice] = &[
    (Format::Keys, &["keys"], "The keys, `-` for none, or `?`"),
    (Format::Json, &["json"], "The whole solution, one object a line"),
];

pub fn one_of(choices: &'static [Choice]) -> impl TypedValueParser<Value = Format> {
    let value =
        |&(_, words, help): &Choice| PossibleValue::new(words[0]).aliases(&words[1..]).help(help);
    PossibleValuesParser::new(choices.iter().map(value)).map(|word| {
        let chosen = choices.iter().find(|(_, words, _)| words.contains(&word.as_str()));
        chosen.expect("clap has checked the word").0
    })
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

//! The arguments of `convert`, `merge` and `annotate`.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{ArgGroup, Args};

use super::OrderArgs;
use crate::chess::{Annotation, Color, Letters, Notation};
use crate::cli::formats::{GAMES, one_of};
use crate::io::Format;
use crate::limits;
use crate::syntax::is_tag_name;
use crate::words::quoted;

#[derive(Args)]
#[command(group = ArgGroup::new("uniqueness").multiple(true))]
pub struct ConvertArgs {
    #[command(flatten)]
    pub games: Chosen,
    /// Only these games of each file, as in 3-5,12, in the order of the file; it takes no flag with an expression, and not --unique
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', value_parser = game_range, conflicts_with_all = ["conditions", "unique", "unique_by", "sort", "limit", "settings", "split"])]
    pub game: Vec<RangeInclusive<usize>>,
    /// Keep one of the games with the same first position, main line and surnames; it gains the notes
    /// and tags of the others
    #[arg(long, group = "uniqueness")]
    pub unique: bool,
    /// As --unique, comparing these values and nothing else beside the moves
    #[arg(long, value_name = "EXPRESSIONS", allow_hyphen_values = true, group = "uniqueness")]
    pub unique_by: Option<String>,
    /// Name each duplicate, and the game that it repeats
    #[arg(long, requires = "uniqueness")]
    pub list_dropped: bool,
    #[command(flatten)]
    pub order: OrderArgs,
    /// Set a tag to a value, or with "" remove it; may be repeated
    #[arg(long = "set", value_name = "TAG=EXPRESSION", value_parser = setting)]
    pub settings: Vec<TagAssignment>,
    /// Start each game at the position that --where has found
    #[arg(long, requires = "conditions")]
    pub from_match: bool,
    /// Cut every line after N plies
    #[arg(long, value_name = "N")]
    pub plies: Option<usize>,
    /// Take these out of each game, with commas between them
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    pub strip: Vec<Annotation>,
    /// The form to write [default: pgn, or as the name of the output says]
    #[arg(long, visible_alias = "format", value_name = "FORM", value_parser = one_of(GAMES))]
    pub to: Option<Format>,
    /// The title of a page
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Have a page hide the moves to come
    #[arg(long)]
    pub hidden: bool,
    /// The piece letters to write
    #[arg(long, value_name = "NAME", default_value = "en", value_parser = letters())]
    pub letters: Letters,
    #[command(flatten)]
    pub output: OutputArgs,
    /// Take --output for a folder, and write a file into it for each value
    #[arg(
        long,
        value_name = "EXPRESSION",
        requires = "output",
        conflicts_with = "limit",
        allow_hyphen_values = true
    )]
    pub split: Option<String>,
}

#[derive(Args)]
pub struct MergeArgs {
    #[command(flatten)]
    pub games: Chosen,
    /// Cut every line after N plies
    #[arg(long, value_name = "N")]
    pub plies: Option<usize>,
    /// Keep only the moves that at least N games have
    #[arg(long = "min", value_name = "N", default_value = "1")]
    pub least_games: usize,
    /// Make a repertoire: keep this side's commonest move in each position, and every reply
    #[arg(long, ignore_case = true, value_parser = side())]
    pub side: Option<Color>,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct AnnotateArgs {
    #[command(flatten)]
    pub games: Chosen,
    /// Mark each game's novelty against these games, and cite what was played before; may be repeated.
    /// It uses an engine too only with --engine, --depth or --movetime
    #[arg(long, value_name = "BASE")]
    pub against: Vec<PathBuf>,
    /// Search each position to so many plies [default: 14]
    #[arg(long, value_name = "N", value_parser = from_one_to(limits::ENGINE_DEPTH))]
    pub depth: Option<usize>,
    /// Think about each position for so many milliseconds instead
    #[arg(long, value_name = "MS", conflicts_with = "depth", value_parser = from_one_to(1000 * limits::ENGINE_SECONDS))]
    pub movetime: Option<usize>,
    #[command(flatten)]
    pub output: OutputArgs,
}

#[derive(Args)]
pub struct Chosen {
    /// Files of games, which may be compressed; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Run a script first, for the names that it defines; may be repeated
    #[arg(long = "run", value_name = "SCRIPT")]
    pub scripts: Vec<PathBuf>,
    /// Only the games in which this holds at some position; may be repeated
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub conditions: Vec<String>,
}

#[derive(Args)]
pub struct OutputArgs {
    /// The file to write; .zst, .gz, .bz2 and .zip are compressed
    #[arg(id = "output", short = 'o', long = "output", value_name = "FILE")]
    pub path: Option<PathBuf>,
    /// Replace an output that is there already, even one of the inputs
    #[arg(long, requires = "output")]
    pub overwrite: bool,
}

#[derive(Clone)]
pub struct TagAssignment {
    pub tag: String,
    pub expression: String,
}

fn setting(text: &str) -> Result<TagAssignment, String> {
    let (tag, expression) = text.split_once('=').ok_or("write a tag, `=` and a value: ECO=eco")?;
    let tag = tag.trim().trim_start_matches('@');
    if !is_tag_name(tag) {
        return Err(format!("{} cannot be the name of a tag", quoted(tag)));
    }
    // The shell makes `Site=` of `Site=""`.
    let expression = if expression.trim().is_empty() { "\"\"" } else { expression };
    Ok(TagAssignment { tag: tag.into(), expression: expression.into() })
}

fn game_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let number = |text: &str| text.trim().parse().map(NonZeroUsize::get).ok();
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = number(first).zip(number(last)).map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or("write a number from 1 on, or a rising range such as 3-5")
}

fn from_one_to(most: usize) -> RangedU64ValueParser<usize> {
    (1..=most as u64).into()
}

pub(super) fn side() -> impl TypedValueParser<Value = Color> {
    let color =
        |word: String| if word.eq_ignore_ascii_case("white") { Color::White } else { Color::Black };
    PossibleValuesParser::new(["white", "black"]).map(color)
}

fn letters() -> impl TypedValueParser<Value = Letters> {
    PossibleValuesParser::new(Letters::ALL.map(Letters::code))
        .map(|code| Notation::SAN.with(&code).unwrap_or_default().letters)
}

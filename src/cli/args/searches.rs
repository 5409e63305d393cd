//! The arguments of the subcommands that search.

use std::path::PathBuf;

use clap::{Arg, Args, CommandFactory};

use super::Cli;
use super::rewriting::side;
use crate::chess::Color;
use crate::cli::formats::{MATCHES, ROWS, one_of};
use crate::io::Format;

#[derive(Args)]
pub struct FindArgs {
    /// What must hold, as it would be typed at the prompt
    pub condition: String,
    #[command(flatten)]
    pub games: GameFiles,
    /// Print only the number of matches
    #[arg(long, conflicts_with_all = ["format", "columns"])]
    pub count: bool,
    /// How to print each match
    #[arg(long, default_value = "list", value_parser = one_of(MATCHES))]
    pub format: Format,
    /// Every matching position, not only the first of each game
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub clauses: ClauseArgs,
    /// Add a value to each match, perhaps with `as NAME`; may be repeated
    #[arg(long = "column", value_name = "EXPRESSION", allow_hyphen_values = true)]
    pub columns: Vec<String>,
    /// The title of a page
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// What a sheet or a trainer asks [default: a problem's stipulation, or a study's first comment]
    #[arg(long, value_name = "TEXT")]
    pub task: Option<String>,
    /// The solution on a sheet, in a trainer or in EPD, asked at each match [default: the next moves played]
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    pub solution: Option<String>,
    /// Take each match for a repertoire, and have a trainer ask for this side's moves in all its lines
    #[arg(long, ignore_case = true, value_parser = side(), conflicts_with_all = ["solution", "all"])]
    pub side: Option<Color>,
    /// Have a page of games hide the moves to come
    #[arg(long)]
    pub hidden: bool,
}

#[derive(Args)]
pub struct TableArgs {
    /// Expressions with commas between them, each perhaps with `as NAME`, asked at each match
    #[arg(allow_hyphen_values = true, value_parser = columns)]
    pub columns: String,
    #[command(flatten)]
    pub games: GameFiles,
    #[command(flatten)]
    pub rows: RowArgs,
    /// Every matching position, not only the first of each game
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub clauses: ClauseArgs,
}

#[derive(Args)]
pub struct GroupArgs {
    #[command(flatten)]
    pub table: TableArgs,
    /// Leave out the groups with fewer than N matches
    #[arg(long = "min", value_name = "N", default_value_t = 0, hide_default_value = true)]
    pub least_matches: usize,
}

#[derive(Args)]
pub struct RowArgs {
    /// How to print the rows [default: aligned on a terminal, and otherwise tsv]
    #[arg(long, value_parser = one_of(ROWS))]
    pub format: Option<Format>,
    /// The heading of a page
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
}

impl RowArgs {
    pub fn check_page_flags(&self) -> Result<(), &'static str> {
        if self.title.is_some() && self.format != Some(Format::Html) {
            return Err("--title is for --format html");
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct ExploreArgs {
    /// A FEN, or moves from the usual start [default: the start]
    #[arg(long, value_name = "POSITION")]
    pub at: Option<String>,
    #[command(flatten)]
    pub games: GameFiles,
    #[command(flatten)]
    pub rows: RowArgs,
    /// Leave out the moves of fewer than N games
    #[arg(long = "min", value_name = "N", default_value_t = 0, hide_default_value = true)]
    pub least_matches: usize,
    #[command(flatten)]
    pub clauses: ClauseArgs,
}

#[derive(Args)]
pub struct CrosstableArgs {
    #[command(flatten)]
    pub games: GameFiles,
    #[command(flatten)]
    pub rows: RowArgs,
    #[command(flatten)]
    pub clauses: ClauseArgs,
}

#[derive(Args)]
pub struct ClauseArgs {
    /// Only the positions at which this holds; may be repeated
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    pub conditions: Vec<String>,
    #[command(flatten)]
    pub order: OrderArgs,
}

#[derive(Args)]
pub struct OrderArgs {
    /// Put the highest first, taking each game's matching ply with the highest value. Further keys
    /// break ties, as in 'ply, @Date ascending'
    #[arg(long, value_name = "EXPRESSIONS", allow_hyphen_values = true)]
    pub sort: Vec<String>,
    /// Sort by the lowest instead
    #[arg(long, requires = "sort")]
    pub ascending: bool,
    /// Give no more than N
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Let the limit hold for each value of this
    #[arg(long, value_name = "EXPRESSION", requires = "limit", allow_hyphen_values = true)]
    pub per: Option<String>,
}

#[derive(Args)]
pub struct GameFiles {
    /// Files of games: PGN, EPD, FEN, ChessBase's or Lichess's puzzles, compressed or not; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Read every game to its end, and exit with status 1 if any is broken
    #[arg(long)]
    pub strict: bool,
    /// Run a script first, for the names that it defines; may be repeated
    #[arg(long = "run", value_name = "SCRIPT")]
    pub scripts: Vec<PathBuf>,
}

/// A column may begin with a minus, but an option of tura's own is no column.
fn columns(text: &str) -> Result<String, String> {
    let is_option = |option: &Arg| {
        option.get_short().is_some_and(|letter| text == format!("-{letter}"))
            || option.get_long().is_some_and(|word| text == format!("--{word}"))
    };
    if text.starts_with('-') && Cli::command().get_arguments().any(is_option) {
        return Err("this option cannot go with a subcommand".into());
    }
    Ok(text.into())
}

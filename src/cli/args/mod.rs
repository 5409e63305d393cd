//! The command line's definition.

mod rewriting;
mod searches;
mod solving;

pub use rewriting::{AnnotateArgs, Chosen, ConvertArgs, MergeArgs, OutputArgs, TagAssignment};
pub use searches::{
    ClauseArgs, CrosstableArgs, ExploreArgs, FindArgs, GameFiles, GroupArgs, OrderArgs, TableArgs,
};
pub use solving::SolveArgs;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{ArgMatches, Args, ColorChoice, Parser, Subcommand};
use encoding_rs::Encoding;

use crate::chess::Notation;
use crate::io::encoding_named;
use crate::limits;
use crate::session::path_from;
use crate::syntax::check_name;

/// A chess language and shell: try a question on the board, then ask it of a million games.
///
/// With no script, tura opens a prompt, or runs what is piped to it.
#[derive(Parser)]
#[command(
    name = "tura",
    version,
    after_help = "\
Examples:
  tura                                      open the prompt
  tura games.pgn                            open it on a file of games
  tura -e 'f3 e5 g4; which move: mate'      run a program
  tura report.tura --arg who=Tal            run a script, with an argument
  tura find smothered_mate games.pgn        search a file

Exit status: 0; 1 for an error, or a failed assert or test; 2 for wrong usage; 130 when interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Scripts to run; `-` is standard input
    #[arg(value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,

    /// A program to run; programs and scripts run in the order given
    #[arg(short = 'e', long = "eval", value_name = "PROGRAM", allow_hyphen_values = true)]
    programs: Vec<String>,

    /// Stay at the prompt after the scripts; with --json on a pipe, answer each input with one object
    #[arg(short, long)]
    pub interactive: bool,

    /// Do not run init.tura before the prompt
    #[arg(long)]
    pub no_init: bool,

    /// Print each value as one line of JSON
    #[arg(long)]
    pub json: bool,

    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Common {
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,

    /// Draw pieces as letters, even in colour
    #[arg(long, global = true)]
    pub ascii: bool,

    /// The piece letters of moves, also in game files, and how moves are shown
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',', value_parser = PossibleValuesParser::new(Notation::codes()))]
    pub notation: Vec<String>,

    /// The encoding of game files, such as latin1 or windows-1251 [default: UTF-8]
    #[arg(long, global = true, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,

    /// Search the variations of games too
    #[arg(long, global = true)]
    pub variations: bool,

    /// A repertoire in PGN, or a Polyglot .bin, for book_moves, in_book and left_book
    #[arg(long, global = true, value_name = "FILE")]
    pub book: Option<PathBuf>,

    /// A UCI engine, for score, best, margin and annotate
    #[arg(long, global = true, value_name = "PROGRAM")]
    pub engine: Option<PathBuf>,

    /// An argument for the engine; may be repeated
    #[arg(long = "engine-arg", global = true, value_name = "ARGUMENT", allow_hyphen_values = true)]
    pub engine_arguments: Vec<OsString>,

    /// A folder of Syzygy tables, for wdl and dtz; may be repeated
    #[arg(long = "tablebase", global = true, value_name = "FOLDER")]
    pub tablebases: Vec<PathBuf>,

    /// Give a name to a text, which is never read as a program; may be repeated
    #[arg(long = "arg", global = true, value_name = "NAME=TEXT", value_parser = named)]
    pub named_texts: Vec<Named>,

    /// Give a name to a path, which is relative to this folder rather than to the script; may be repeated
    #[arg(long = "path", global = true, value_name = "NAME=PATH", value_parser = named_path)]
    pub named_paths: Vec<Named>,

    /// How many threads to work on [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = threads)]
    pub threads: Option<NonZeroUsize>,
}

// Only the subcommand that is run has its arguments built, which keeps start-up short.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print the board after a recorded game
    #[command(after_help = "Example:\n  echo '2 Pe2-e4 pe7-e5' | tura replay")]
    Replay {
        #[command(flatten)]
        input: TaskFile,
        /// Move the pieces as written, without asking how they move
        #[arg(long)]
        unchecked: bool,
    },
    /// Print the squares that some knights reach in one move
    #[command(after_help = "Example:\n  echo '3 a1 c2 h7' | tura knights")]
    Knights(TaskFile),
    /// Say whether a lone black king is mated, stalemated or free to move
    #[command(after_help = "Example:\n  tura verdict board.txt")]
    Verdict(TaskFile),
    /// List the games in which a condition holds at some position
    #[command(
        after_help = "Example:\n  tura find 'mate and @WhiteElo > 2600' games.pgn.zst --column ply"
    )]
    Find(FindArgs),
    /// Print a row of chosen values for each match
    #[command(
        after_help = "Example:\n  tura table 'fen, next(uci) as move' games.pgn --all --format csv"
    )]
    Table(TableArgs),
    /// Count the matches in groups, with sums, means and shares
    #[command(after_help = "Example:\n  tura tally '@TimeControl, median(length)' games.pgn")]
    Tally(GroupArgs),
    /// Print the wins, draws, losses and score of each group of games
    #[command(
        after_help = "Example:\n  tura stats family games.pgn --where 'player contains \"carlsen\"'"
    )]
    Stats(GroupArgs),
    /// List the moves played from a position, with counts and scores
    #[command(after_help = "Example:\n  tura explore --at 'e4 c5' games.pgn")]
    Explore(ExploreArgs),
    /// Print the table of a round robin, a match or a Swiss, with FIDE's tie-breaks
    #[command(after_help = "\
--sort takes tie-breaks: direct_encounter, buchholz_cut1, buchholz, sonneborn_berger, wins, performance, rating.

Example:
  tura crosstable games.pgn --where '@Event == \"Autumn blitz\"' --format html")]
    Crosstable(CrosstableArgs),
    /// Write FILE.tix beside each file, which makes every search of it much faster
    #[command(after_help = "Example:\n  tura index games.pgn")]
    Index {
        /// Files of games, which may be compressed
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// List each fault of games, or of scripts without running them
    #[command(after_help = "Examples:\n  tura check games.pgn\n  tura check report.tura")]
    Check {
        /// Scripts that end in .tura, folders of them, or files of games, which may be compressed; `-` is games on standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Print the keys or the whole solution of each problem in a file
    #[command(
        override_usage = "tura solve [OPTIONS] <STIPULATION> [FILE]\n       tura solve [OPTIONS] <FILE>",
        after_help = "\
Without a stipulation each record gives its own, with `dm 2;` or `stip \"h#2\";`.

Examples:
  tura solve '#2' problems.epd
  tura solve problems.epd --format json"
    )]
    Solve(SolveArgs),
    /// Write games anew: chosen, cleaned, sorted, split, or in another form
    #[command(after_help = "\
The steps are taken in the order of their flags above. Expressions are asked at each game's match, which
is its first position when there is no --where or --sort.

Examples:
  tura convert club/*.pgn --unique --sort @Date --ascending --set ECO=eco --output all.pgn
  tura convert games.pgn --split @Event --output events
  tura convert games.pgn --game 3 --to records | tura replay")]
    Convert(ConvertArgs),
    /// Write one game whose tree holds them all, or a Polyglot book
    #[command(after_help = "\
Examples:
  tura merge games.pgn --where '@Black contains \"tal\"' --plies 16 --min 2
  tura merge games.pgn --plies 20 --min 5 --output book.bin")]
    Merge(MergeArgs),
    /// Have an engine evaluate each move and mark the bad ones, or mark novelties
    #[command(after_help = "\
After Ctrl-C or an engine's failure, the finished games are kept, and the error says where.

Examples:
  tura annotate games.pgn --against base.pgn --output novelties.pgn
  tura annotate games.pgn --engine stockfish --where '@White contains \"morphy\"' --output notes.pgn")]
    Annotate(AnnotateArgs),
    /// Run the `test` blocks of scripts, and report each that fails
    #[command(after_help = "Example:\n  tura test patterns.tura")]
    Test {
        /// Scripts, or folders to search for .tura files
        #[arg(required = true, value_name = "FILE|FOLDER")]
        paths: Vec<PathBuf>,
    },
    /// Write scripts anew in the one style
    #[command(after_help = "Example:\n  tura fmt --check scripts")]
    Fmt {
        /// Scripts, or folders to search for .tura files; `-` goes from standard input to standard output
        #[arg(required = true, value_name = "FILE|FOLDER")]
        paths: Vec<PathBuf>,

        /// Change nothing; name the files that would change, and then exit with 1
        #[arg(long)]
        check: bool,
    },
    /// Draw the tree of each statement, with its brackets and types
    #[command(
        after_help = "Examples:\n  tura parse 'not check and ply > 2 * 3'\n  tura parse --rule fen '8/8/8/8/8/8/8/8 w'"
    )]
    Parse(ParseArgs),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Changes nothing; some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes tura's arguments in a shell
    #[command(
        after_help = "Example:\n  tura completions bash > ~/.local/share/bash-completion/completions/tura"
    )]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
    /// Print the man page, or that of a subcommand
    #[command(after_help = "Example:\n  tura man find | man -l -")]
    Man {
        /// The subcommand
        #[arg(value_name = "COMMAND")]
        page: Option<String>,
    },
}

#[derive(Args)]
pub struct ParseArgs {
    /// A program, or a file that holds one; `-` is standard input
    #[arg(value_name = "TEXT|FILE", allow_hyphen_values = true)]
    pub program: String,

    /// Try this one rule of the grammar, and exit with 1 if the whole text does not fit
    #[arg(long, value_name = "NAME")]
    pub rule: Option<String>,

    /// Print each tree as one line of JSON
    #[arg(long)]
    pub json: bool,
}

fn threads(count: &str) -> Result<NonZeroUsize, String> {
    let count = count.parse::<NonZeroUsize>().map_err(|error| error.to_string())?;
    if count.get() <= limits::THREADS {
        Ok(count)
    } else {
        Err(format!("the limit is {}", limits::THREADS))
    }
}

#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub text: String,
}

fn named(argument: &str) -> Result<Named, String> {
    let (name, text) =
        argument.split_once('=').ok_or("write a name and `=` first, as in who=Tal")?;
    check_name(name)
        .map_err(|error| format!("{}; {}", error.message(), error.help().unwrap_or_default()))?;
    Ok(Named { name: name.into(), text: text.into() })
}

fn named_path(argument: &str) -> Result<Named, String> {
    let Named { name, text } = named(argument)?;
    let path =
        path::absolute(path_from(Path::new(""), &text)).map_err(|error| error.to_string())?;
    let text =
        path.into_os_string().into_string().map_err(|_| "this folder's name is not UTF-8")?;
    Ok(Named { name, text })
}

fn encoding(label: &str) -> Result<&'static Encoding, String> {
    encoding_named(label).map_err(|error| error.help().unwrap_or_default().into())
}

#[derive(Args)]
pub struct TaskFile {
    /// The task's input; `-` is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
}

pub enum ScriptArgument<'a> {
    File(&'a Path),
    Inline(&'a str),
}

impl Cli {
    /// Scripts and `-e` programs, in the order in which they were given.
    pub fn programs(&self, matches: &ArgMatches) -> Vec<ScriptArgument<'_>> {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let files =
            places("scripts").zip(self.scripts.iter().map(|path| ScriptArgument::File(path)));
        let inline =
            places("programs").zip(self.programs.iter().map(|text| ScriptArgument::Inline(text)));
        let mut programs: Vec<_> = files.chain(inline).collect();
        programs.sort_by_key(|&(place, _)| place);
        programs.into_iter().map(|(_, program)| program).collect()
    }
}

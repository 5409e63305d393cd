//! Reading the program's arguments.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use super::args::{
    Cli, Command, ConvertArgs, CrosstableArgs, ExploreArgs, FindArgs, GroupArgs, MergeArgs,
    TableArgs,
};
use crate::io;

pub fn parse(
    arguments: impl IntoIterator<Item = OsString>,
) -> Result<(Cli, ArgMatches), clap::Error> {
    let matches = Cli::command().try_get_matches_from(arguments)?;
    let cli = Cli::from_arg_matches(&matches)?;
    let has_programs = !cli.programs(&matches).is_empty();
    if cli.command.is_some() && (cli.interactive || cli.json || has_programs) {
        let message = "scripts, -e, -i and --json cannot go with a subcommand";
        return Err(Cli::command().error(ErrorKind::ArgumentConflict, message));
    }
    // clap's `requires` would miss an engine that is named on the other side of the subcommand.
    if cli.common.engine.is_none() && !cli.common.engine_arguments.is_empty() {
        let message = "--engine-arg needs --engine";
        return Err(Cli::command().error(ErrorKind::MissingRequiredArgument, message));
    }
    let checked = match &cli.command {
        Some(Command::Solve(args)) => args.resolve().map(drop),
        Some(Command::Find(args)) => args.check_page_flags().map_err(String::from),
        Some(Command::Convert(args)) => args.check_page_flags().map_err(String::from),
        Some(
            Command::Table(TableArgs { rows, .. })
            | Command::Tally(GroupArgs { table: TableArgs { rows, .. }, .. })
            | Command::Stats(GroupArgs { table: TableArgs { rows, .. }, .. })
            | Command::Explore(ExploreArgs { rows, .. })
            | Command::Crosstable(CrosstableArgs { rows, .. }),
        ) => rows.check_page_flags().map_err(String::from),
        _ => Ok(()),
    };
    checked.map_err(|why| clap::Error::raw(ErrorKind::ValueValidation, why + "\n"))?;
    Ok((cli, matches))
}

/// Only where files are wanted, since a query may have `*` and `?` too.
pub fn expand_wildcards(command: &mut Command) -> crate::error::Result<()> {
    let paths = match command {
        Command::Find(FindArgs { games, .. })
        | Command::Table(TableArgs { games, .. })
        | Command::Tally(GroupArgs { table: TableArgs { games, .. }, .. })
        | Command::Stats(GroupArgs { table: TableArgs { games, .. }, .. })
        | Command::Explore(ExploreArgs { games, .. })
        | Command::Crosstable(CrosstableArgs { games, .. }) => &mut games.files,
        Command::Convert(ConvertArgs { games, .. }) | Command::Merge(MergeArgs { games, .. }) => {
            &mut games.files
        }
        Command::Annotate(args) => {
            args.against = io::expand(&args.against)?;
            &mut args.games.files
        }
        Command::Index { files } | Command::Check { files } => files,
        Command::Test { paths } | Command::Fmt { paths, .. } => paths,
        _ => return Ok(()),
    };
    io::expand(paths).map(|expanded| *paths = expanded)
}

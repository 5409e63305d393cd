//! The arguments of `solve`, whose first may be left out.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::chess::Stipulation;
use crate::cli::formats::{SOLUTIONS, one_of};
use crate::io::Format;
use crate::syntax::{is_stipulation, parse_stipulation};
use crate::words::on_one_line;

#[derive(Args)]
pub struct SolveArgs {
    /// #N, s#N, h#N, h#N.5, ser-#N or ser-h#N; with = for #, the goal is stalemate
    #[arg(value_name = "STIPULATION")]
    first: PathBuf,
    /// A FEN or an EPD record on each line; `-` is standard input [default: -]
    file: Option<PathBuf>,
    /// What to print for each problem
    #[arg(long, default_value = "keys", value_parser = one_of(SOLUTIONS))]
    pub format: Format,
}

impl SolveArgs {
    /// The stipulation and the file, or why the first argument is neither.
    pub fn resolve(&self) -> Result<(Option<Stipulation>, &Path), String> {
        let text = self.first.to_string_lossy();
        if self.file.is_none() && !is_stipulation(&text) {
            return Ok((None, &self.first));
        }
        let stipulation = parse_stipulation(&text).map_err(|error| {
            let help = error.help().map(|help| format!("\n\n  tip: {help}")).unwrap_or_default();
            let value = on_one_line(&text);
            format!("invalid value '{value}' for '<STIPULATION>': {}{help}", error.message())
        })?;
        Ok((Some(stipulation), self.file.as_deref().unwrap_or(Path::new("-"))))
    }
}

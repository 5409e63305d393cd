//! The arguments of `solve`, whose first may be left out.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::formats::{SOLUTIONS, one_of};
use crate::io::Format;
use crate::syntax::{GivenStipulation, is_stipulation, parse_given_stipulation};
use crate::words::on_one_line;

#[derive(Args)]
pub struct SolveArgs {
    /// #N, s#N, r#N, h#N, hs#N, ser-#N, ser-h#N or pgN, and perhaps duplex; with = for #, the goal is stalemate
    #[arg(value_name = "STIPULATION")]
    first: PathBuf,
    /// A FEN or an EPD record on each line, or Popeye's input; `-` is standard input [default: -]
    file: Option<PathBuf>,
    /// What to print for each problem
    #[arg(long, default_value = "keys", value_parser = one_of(SOLUTIONS))]
    pub format: Format,
}

impl SolveArgs {
    /// The stipulation and the file, or why the first argument is neither.
    pub fn resolve(&self) -> Result<(Option<GivenStipulation>, &Path), String> {
        let text = self.first.to_string_lossy();
        if self.file.is_none() && !is_stipulation(text.trim_end_matches("duplex").trim_end()) {
            return Ok((None, &self.first));
        }
        let stipulation = parse_given_stipulation(&text).map_err(|error| {
            let help = error.help().map(|help| format!("\n\n  tip: {help}")).unwrap_or_default();
            let value = on_one_line(&text);
            format!("invalid value '{value}' for '<STIPULATION>': {}{help}", error.message())
        })?;
        Ok((Some(stipulation), self.file.as_deref().unwrap_or(Path::new("-"))))
    }
}

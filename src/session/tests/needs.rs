//! What an example needs beside tura.

use std::io::{Write, stderr};

use crate::session::Session;

/// The program as it can be run on this machine. If it cannot, that is said.
pub fn runnable(program: &str) -> Option<String> {
    let lacking = match std::env::var("TURA_SYZYGY") {
        _ if program.contains("\"stockfish\"") && !has_stockfish() => "Stockfish is not installed",
        Err(_) if program.contains("\"syzygy\"") => "TURA_SYZYGY names no folder",
        folder => {
            return Some(
                program.replace("\"syzygy\"", &format!("{:?}", folder.unwrap_or_default())),
            );
        }
    };
    // Written past the harness, which hides what a passing test prints.
    writeln!(stderr(), "left out: the example `{program}`, since {lacking}").unwrap();
    None
}

fn has_stockfish() -> bool {
    Session::new().run("engine \"stockfish\"").is_ok()
}

//! What some tests need beside tura. Where it is lacking, they say that they are left out.

use std::io::{Write, stderr};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::sandbox::search_path;

#[derive(Clone, Copy)]
pub enum Need {
    Stockfish,
    Chromium,
    Firefox,
    /// 0.11 or later.
    Neovim,
    /// Every table of three and four men. A sandbox has them in `syzygy`.
    Syzygy,
    /// The test databases of libcbh, and the TWIC archive of uncbv. A sandbox has them in `samples`.
    ChessBase,
    /// A folder with a program `tura` that runs the build for Windows.
    Wine,
}

pub fn named_folder(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(|folder| std::path::absolute(folder).unwrap())
}

impl Need {
    /// As a block of a transcript names it.
    pub fn named(name: &str) -> Self {
        match name {
            "stockfish" => Self::Stockfish,
            "syzygy" => Self::Syzygy,
            "chessbase" => Self::ChessBase,
            _ => panic!("a test cannot need `{name}`"),
        }
    }

    pub fn is_met(self, test: &str) -> bool {
        let lack = match self {
            Self::Stockfish if !is_installed("stockfish") => "Stockfish is not installed",
            Self::Chromium if !is_installed("chromium") => "Chromium is not installed",
            Self::Firefox if !is_installed("firefox-esr") => "Firefox ESR is not installed",
            Self::Neovim if !has_neovim() => "Neovim 0.11 or later is not installed",
            Self::Syzygy if named_folder("TURA_SYZYGY").is_none() => "TURA_SYZYGY names no folder",
            Self::ChessBase if named_folder("TURA_CHESSBASE").is_none() => {
                "TURA_CHESSBASE names no folder"
            }
            Self::Wine if named_folder("TURA_WINE").is_none() => "TURA_WINE names no folder",
            _ => return true,
        };
        // Written past the harness, which hides what a passing test prints.
        writeln!(stderr().lock(), "left out: {test}, since {lack}").unwrap();
        false
    }
}

fn has_neovim() -> bool {
    let mut asking = Command::new("nvim");
    asking.args(["--clean", "--headless", "+if has('nvim-0.11') | quit | else | cquit | endif"]);
    asking.stdin(Stdio::null()).status().is_ok_and(|status| status.success())
}

/// `TURA_NEEDS_PROGRAMS` makes it a failure if it is not.
fn is_installed(program: &str) -> bool {
    let mut lookup = Command::new("sh");
    lookup.args(["-c", &format!("command -v {program}")]).env("PATH", search_path());
    let is_found = lookup.stdout(Stdio::null()).status().unwrap().success();
    let is_optional = std::env::var_os("TURA_NEEDS_PROGRAMS").is_none();
    assert!(is_found || is_optional, "{program} should be installed");
    is_found
}

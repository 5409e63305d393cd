//! A folder to run in, with the examples in it, and `tura` on the PATH.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::needs::named_folder;

pub const TURA: &str = env!("CARGO_BIN_EXE_tura");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn search_path() -> String {
    let binaries = Path::new(TURA).parent().unwrap().display();
    format!("{binaries}:{}:/usr/games", std::env::var("PATH").unwrap())
}

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for (from, to) in [
            ("docs/examples", "docs/examples"),
            ("docs/examples", ""),
            ("tests/engines", "engines"),
            ("tests/formats/1", "format-1"),
            ("tests/formats/2", "format-2"),
            ("tests/formats/3", "format-3"),
            ("tests/formats/4", "format-4"),
            ("tests/formats/5", "format-5"),
            ("tests/formats/8", "format-8"),
            ("tests/formats/9", "format-9"),
            ("tests/formats/10", "format-10"),
            ("tests/archives", ""),
        ] {
            fs::create_dir_all(sandbox.path(to)).unwrap();
            for file in fs::read_dir(project(from)).unwrap().map(Result::unwrap) {
                // A link, since a script that another thread has just written may refuse to run.
                match from {
                    "tests/engines" => std::os::unix::fs::symlink(
                        file.path(),
                        sandbox.path(to).join(file.file_name()),
                    )
                    .unwrap(),
                    _ => drop(
                        fs::copy(file.path(), sandbox.path(to).join(file.file_name())).unwrap(),
                    ),
                }
            }
        }
        fs::create_dir(sandbox.path("chessbase")).unwrap();
        crate::chessbase::lesson().store(&sandbox.path("chessbase/lesson.cbh"));
        for (variable, name) in [("TURA_SYZYGY", "syzygy"), ("TURA_CHESSBASE", "samples")] {
            if let Some(folder) = named_folder(variable) {
                std::os::unix::fs::symlink(folder, sandbox.path(name)).unwrap();
            }
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_clear()
            .env("HOME", self.path("home"))
            .env("TERM", "xterm-256color");
        command.env("PATH", search_path());
        command
    }

    /// Standard output and standard error as they interleave, then the exit status unless it is 0.
    pub fn shell(&self, line: &str) -> String {
        let done = self
            .command("sh")
            .args(["-c", &format!("exec 2>&1\n{line}")])
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let status = done
            .status
            .code()
            .filter(|&code| code != 0)
            .map(|code| format!("[exit status {code}]\n"));
        String::from_utf8_lossy(&done.stdout).into_owned() + &status.unwrap_or_default()
    }
}

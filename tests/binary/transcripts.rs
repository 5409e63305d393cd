//! Runs the examples in Markdown files. `TURA_BLESS=1 cargo test` writes in what they print.
//!
//! | Block | Input | Runs as |
//! | --- | --- | --- |
//! | `console` | `$ command`, and lines after it that start with `> ` | a shell command |
//! | `tura` | `> statement`, and lines after it that start with `. ` | one script for the block |
//! | `terminal` | `1. white> statement` | one session on a terminal for the whole file |
//!
//! After its kind, a block may name what it needs, as in `console stockfish`. Wine gives a Unix engine
//! no pipes, so there such a block is left out, as is one that says `unix`. A command that ends in `# unix` is run by
//! the native build, since later ones may need its files.

use std::fs;
use std::path::{Path, PathBuf};

use crate::needs::{Need, named_folder};
use crate::sandbox::{Sandbox, project};
use crate::terminal::Terminal;

/// Printed between a block's statements, to tell whose output is whose.
const DIVIDER: &str = "-- next statement --";

/// Each input as it is shown, and as it is meant.
fn inputs(block: &str, opening: &str, continuation: &str) -> Vec<(String, String)> {
    let mut inputs: Vec<(String, String)> = Vec::new();
    let mut is_in_input = false;
    for line in block.lines() {
        let more = line
            .strip_prefix(continuation)
            .or((line == continuation.trim()).then_some(""))
            .filter(|_| is_in_input);
        match (line.strip_prefix(opening), more, inputs.last_mut()) {
            (Some(first), ..) => inputs.push((format!("{line}\n"), first.into())),
            (None, Some(more), Some((shown, meant))) => {
                *shown += &format!("{line}\n");
                *meant += &format!("\n{more}");
            }
            _ => {}
        }
        is_in_input = line.starts_with(opening) || more.is_some();
    }
    assert!(!inputs.is_empty(), "this block has no input:\n{block}");
    inputs
}

fn script(block: &str, shell: impl Fn(&str) -> String) -> String {
    let inputs = inputs(block, "> ", ". ");
    let argument = |(_, meant): &(String, String)| {
        format!(" -e '{}' -e '\"{DIVIDER}\"'", meant.replace('\'', r"'\''"))
    };
    let printed = shell(&format!("tura{}", inputs.iter().map(argument).collect::<String>()));
    let divider = format!("{DIVIDER}\n");
    inputs
        .iter()
        .zip(printed.split(&divider))
        .map(|((shown, _), printed)| format!("{shown}{printed}"))
        .collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Build {
    Native,
    Windows,
}

impl Build {
    fn shell(self, sandbox: &Sandbox, line: &str) -> String {
        match named_folder("TURA_WINE")
            .filter(|_| self == Self::Windows && !line.ends_with("# unix"))
        {
            Some(folder) => sandbox.shell(&format!("PATH={folder:?}:$PATH\n{line}")),
            None => sandbox.shell(line),
        }
    }

    /// Windows has its own slash, and its own words for what goes wrong.
    fn comparable(self, line: &str) -> String {
        let of_system = line.split_once(" (os error ").and_then(|(line, _)| line.rsplit_once(": "));
        match self {
            Self::Native => line.into(),
            Self::Windows => of_system.map_or(line, |(own, _)| own).replace('\\', "/"),
        }
    }
}

fn replayed(path: &Path, page: &str, build: Build) -> String {
    let sandbox = Sandbox::new();
    let mut terminal = None;
    let mut run = |kind: &str, block: &str| match kind {
        "console" => {
            inputs(block, "$ ", "> ").iter().fold(String::new(), |text, (shown, meant)| {
                text + shown + &build.shell(&sandbox, meant)
            })
        }
        "tura" => script(block, |line| build.shell(&sandbox, line)),
        "terminal" if build == Build::Native => {
            let terminal = terminal.get_or_insert_with(|| Terminal::plain(&sandbox, &[]));
            let typed = block
                .lines()
                .filter_map(|line| line.split_once("white> ").or(line.split_once("black> ")));
            typed.map(|(_, input)| terminal.enter(input)).collect()
        }
        _ => block.into(),
    };
    let test = format!("an example in {}", path.file_name().unwrap().display());
    let mut replay = |fenced: &str| {
        let (heading, block) = fenced.split_once('\n').unwrap();
        let mut words = heading.split(' ');
        let kind = words.next().unwrap();
        let is_met = |name| match name {
            "unix" | "stockfish" if build == Build::Windows => false,
            _ => name == "unix" || Need::named(name).is_met(&test),
        };
        if words.all(is_met) { format!("{heading}\n{}", run(kind, block)) } else { fenced.into() }
    };
    let parts = page
        .split("```")
        .enumerate()
        .map(|(index, part)| if index % 2 == 1 { replay(part) } else { part.into() });
    parts.collect::<Vec<_>>().join("```")
}

fn faults(path: &Path, build: Build) -> Vec<String> {
    let page = fs::read_to_string(path).unwrap();
    let actual = replayed(path, &page, build);
    if actual != page && build == Build::Native && std::env::var_os("TURA_BLESS").is_some() {
        fs::write(path, actual).unwrap();
        return Vec::new();
    }
    let mut lines_before = 0;
    let first_fault = |(written, printed): (&str, &str)| {
        let start = lines_before + 1;
        lines_before += written.matches('\n').count();
        let (number, (written, printed)) = (start..)
            .zip(written.split('\n').zip(printed.split('\n')))
            .find(|(_, (one, other))| build.comparable(one) != build.comparable(other))?;
        Some(format!("{}:{number}\n  written: {written}\n  printed: {printed}", path.display()))
    };
    page.split("```").zip(actual.split("```")).filter_map(first_fault).collect()
}

/// Now and then Wine prints an error of its own as a process ends. A fault of tura's shows every time.
fn lasting_faults(path: &Path, build: Build) -> Vec<String> {
    let retries = if build == Build::Windows { 2 } else { 0 };
    let again = |found: Vec<_>, _| if found.is_empty() { found } else { faults(path, build) };
    (0..retries).fold(faults(path, build), again)
}

fn assert_true_pages(folder: &str, build: Build) {
    let files = fs::read_dir(project(folder)).unwrap().map(|file| file.unwrap().path());
    let pages: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect();
    assert!(!pages.is_empty());
    let faults: Vec<String> = std::thread::scope(|scope| {
        let runs: Vec<_> =
            pages.iter().map(|page| scope.spawn(move || lasting_faults(page, build))).collect();
        runs.into_iter().flat_map(|run| run.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_readme_is_true() {
    assert_true_pages("", Build::Native);
}

#[test]
fn the_manual_is_true() {
    assert_true_pages("docs", Build::Native);
}

#[test]
fn the_transcripts_are_true() {
    assert_true_pages("tests/transcripts", Build::Native);
}

#[test]
fn the_manual_is_true_under_wine() {
    if Need::Wine.is_met("the manual on Windows") {
        assert_true_pages("docs", Build::Windows);
    }
}

#[test]
fn the_transcripts_are_true_under_wine() {
    if Need::Wine.is_met("the transcripts on Windows") {
        assert_true_pages("tests/transcripts", Build::Windows);
    }
}

/// `.ci/windows` builds the engine, which knows one move.
#[test]
fn an_engine_and_cmd_work_under_wine() {
    if Need::Wine.is_met("an engine and cmd on Windows") {
        let run = |line: &str| Build::Windows.shell(&Sandbox::new(), line);
        let engine = "$(dirname $(command -v tura))/engine.exe";
        assert_eq!(run(&format!("tura --engine {engine} -e 'print best(5), score(5)'")), "e4 31\n");
        let by_cmd = |command| run(&format!("cp classics.pgn classics2.pgn; cmd /c '{command}'"));
        assert_eq!(by_cmd("tura find smothered_mate CLASSICS*.PGN --count"), "2\n");
        let refused = by_cmd("tura find mate classics.pgn >> classics.pgn");
        assert!(refused.starts_with("error: classics.pgn is both an input and"), "{refused}");
    }
}

#[test]
fn the_scripts_of_the_manual_and_the_prelude_are_formatted() {
    let sandbox = Sandbox::new();
    let pages = fs::read_dir(project("docs")).unwrap().map(|file| file.unwrap().path());
    for page in pages.filter_map(|path| fs::read_to_string(path).ok()) {
        for fenced in page.split("```").skip(1).step_by(2) {
            let scripts = match fenced.split_once('\n').unwrap() {
                (heading, block) if heading.starts_with("tura") => {
                    vec![
                        inputs(block, "> ", ". ")
                            .into_iter()
                            .map(|(_, meant)| meant + "\n")
                            .collect(),
                    ]
                }
                (heading, block) if heading.starts_with("console") => {
                    let script = |(_, command): (String, String)| {
                        Some(
                            command
                                .split_once(".tura <<'END'\n")?
                                .1
                                .strip_suffix("END")?
                                .to_owned(),
                        )
                    };
                    inputs(block, "$ ", "> ").into_iter().filter_map(script).collect()
                }
                _ => Vec::new(),
            };
            for script in scripts {
                fs::write(sandbox.path("shown.tura"), &script).unwrap();
                assert_eq!(sandbox.shell("tura fmt - < shown.tura"), script);
            }
        }
    }
    let [examples, prelude] = ["docs/examples", "src/query/prelude"].map(project);
    assert_eq!(sandbox.shell(&format!("tura fmt --check {examples:?} {prelude:?}")), "");
}

//! Runs the examples in Markdown files. `TURA_BLESS=1 cargo test` writes in what they print.
//!
//! | Block | Input | Runs as |
//! | --- | --- | --- |
//! | `console` | `$ command`, and lines after it that start with `> ` | a shell command |
//! | `tura` | `> statement`, and lines after it that start with `. ` | one script for the block |
//! | `terminal` | `1. white> statement` | one session on a terminal for the whole file |
//!
//! After its kind, a block may name what it needs, as in `console stockfish`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::needs::Need;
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

fn script(block: &str, sandbox: &Sandbox) -> String {
    let inputs = inputs(block, "> ", ". ");
    let argument = |(_, meant): &(String, String)| {
        format!(" -e '{}' -e '\"{DIVIDER}\"'", meant.replace('\'', r"'\''"))
    };
    let printed =
        sandbox.shell(&format!("tura{}", inputs.iter().map(argument).collect::<String>()));
    let divider = format!("{DIVIDER}\n");
    inputs
        .iter()
        .zip(printed.split(&divider))
        .map(|((shown, _), printed)| format!("{shown}{printed}"))
        .collect()
}

fn replayed(path: &Path, page: &str) -> String {
    let sandbox = Sandbox::new();
    let mut terminal = None;
    let mut run = |kind: &str, block: &str| match kind {
        "console" => inputs(block, "$ ", "> ")
            .iter()
            .fold(String::new(), |text, (shown, meant)| text + shown + &sandbox.shell(meant)),
        "tura" => script(block, &sandbox),
        "terminal" => {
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
        if words.all(|name| Need::named(name).is_met(&test)) {
            format!("{heading}\n{}", run(kind, block))
        } else {
            fenced.into()
        }
    };
    let parts = page
        .split("```")
        .enumerate()
        .map(|(index, part)| if index % 2 == 1 { replay(part) } else { part.into() });
    parts.collect::<Vec<_>>().join("```")
}

fn fault(path: &Path) -> Option<String> {
    let page = fs::read_to_string(path).unwrap();
    let actual = replayed(path, &page);
    if actual != page && std::env::var_os("TURA_BLESS").is_some() {
        fs::write(path, actual).unwrap();
        return None;
    }
    let (number, (written, printed)) =
        page.split('\n').zip(actual.split('\n')).enumerate().find(|(_, (a, b))| a != b)?;
    Some(format!("{}:{}\n  written: {written}\n  printed: {printed}", path.display(), number + 1))
}

fn assert_true_pages(folder: &str) {
    let files = fs::read_dir(project(folder)).unwrap().map(|file| file.unwrap().path());
    let pages: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect();
    assert!(!pages.is_empty());
    let faults: Vec<String> = std::thread::scope(|scope| {
        let runs: Vec<_> = pages.iter().map(|page| scope.spawn(|| fault(page))).collect();
        runs.into_iter().filter_map(|run| run.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_readme_is_true() {
    assert_true_pages("");
}

#[test]
fn the_manual_is_true() {
    assert_true_pages("docs");
}

#[test]
fn the_transcripts_are_true() {
    assert_true_pages("tests/transcripts");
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

//! `docs/reference.md` is written from the tables. `TURA_BLESS=1 cargo test` writes it anew.

use crate::query::{BUILTINS, PRELUDE};
use crate::session::commands::SECTIONS;
use crate::session::help::topics::{CLAUSES, FORMS};
use crate::session::{Command, Topic};
use crate::syntax::Rule;

const OPENING: &str = "\
# Reference

Every command, form and name, as `help WORD` shows them. [The language](language.md) says how they
fit together. `S` is a set of squares, `C` a condition, `T` text, and `E` any expression. Each example
starts from a new session, and `syzygy` stands for a folder of endgame tables.

This page is generated from the tables in the source, and a test runs each example.
";

const WRITTEN_IN_THE_LANGUAGE: &str = "\
These are written in the language; `help NAME` shows how.

| Written | Meaning | Its test |
| --- | --- | --- |
";

fn code(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("`{}`", text.trim().replace('|', "\\|")) }
}

fn row(usage: &str, summary: &str, example: Option<(&str, &str)>) -> String {
    let (program, printed) = example.unwrap_or_default();
    let printed = printed.lines().map(code).collect::<Vec<_>>().join("<br>");
    format!("| {} | {summary} | {} | {printed} |\n", code(usage), code(program))
}

fn section(heading: &str, rows: impl Iterator<Item = String>) -> String {
    format!(
        "\n## {heading}\n\n| Written | Meaning | Example | Prints |\n| --- | --- | --- | --- |\n{}",
        rows.collect::<String>()
    )
}

fn reference() -> String {
    let topic = |topic: &Topic| row(topic.usage, topic.summary, topic.example);
    let mut page = OPENING.to_owned();
    for (heading, tables) in SECTIONS {
        let rows = tables.iter().copied().flatten().map(|command| topic(&command.topic));
        page += &section(&format!("Commands: {}", heading.to_lowercase()), rows);
    }
    page += &section("Forms", FORMS.iter().map(topic));
    page += &section("In searches", CLAUSES.iter().map(topic));
    for (heading, table) in BUILTINS {
        let rows = table
            .iter()
            .map(|builtin| row(&builtin.signature(), builtin.summary, Some(builtin.example)));
        page += &section(&format!("Names: {}", heading.to_lowercase()), rows);
    }
    for (heading, names) in [("everyday", &PRELUDE.everyday), ("patterns", &PRELUDE.patterns)] {
        page += &format!("\n## Names: {heading}\n\n{WRITTEN_IN_THE_LANGUAGE}");
        for entry in names {
            let test = entry.test.iter().copied().map(code).collect::<Vec<_>>().join("<br>");
            let summary = PRELUDE.names.comment(&entry.name).unwrap();
            page += &format!("| `{}` | {summary} | {test} |\n", entry.name);
        }
    }
    page
}

#[test]
fn the_reference_is_not_stale() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");
    if std::env::var_os("TURA_BLESS").is_some() {
        std::fs::write(path, reference()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == reference(), "run `TURA_BLESS=1 cargo test`");
}

#[test]
fn each_command_has_one_rule_and_one_row() {
    let mut rules: Vec<_> =
        Rule::all_rules().iter().copied().filter(|rule| rule.is_command()).collect();
    let mut rows: Vec<_> = Command::all().map(|command| command.rule).collect();
    rules.sort();
    rows.sort();
    assert_eq!(rules, rows);
    for command in Command::all() {
        let words = format!("{:?}", command.rule)
            .replace("_command", "")
            .replace("_block", "")
            .replace('_', " ");
        assert!(command.topic.usage.starts_with(&words), "the usage of `{words}`");
    }
}

//! The grammar's own tests. To add a case, add a string to a table in `cases.rs` or `snapshots.rs`.

mod cases;
mod snapshots;

use std::sync::LazyLock;

use super::grammar::{Rule, matched};
use cases::CASES;

/// In a case, marks where the rule should stop, if not at the end.
const STOP: char = '‸';

static GRAMMAR: LazyLock<String> = LazyLock::new(|| {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/grammar")).unwrap();
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
});

/// A silent rule leaves nothing to measure, so it runs in an interpreter with its silence lifted.
fn length_matched(rule: Rule, text: &str) -> Option<usize> {
    static VOCAL: LazyLock<pest_vm::Vm> = LazyLock::new(|| {
        pest_vm::Vm::new(pest_meta::parse_and_optimize(&GRAMMAR.replace("= _{", "= {")).unwrap().1)
    });
    let name = format!("{rule:?}");
    if !GRAMMAR.contains(&format!("\n{name} = _{{")) {
        return matched(rule, text);
    }
    Some(VOCAL.parse(&name, text).ok()?.next()?.as_span().end())
}

#[test]
fn each_rule_accepts_and_rejects_what_its_row_says() {
    let mut faults = Vec::new();
    for &(rule, accepted, rejected) in CASES {
        for (verb, cases) in [("accept", accepted), ("reject", rejected)] {
            for case in cases {
                let stop = case.find(STOP).unwrap_or(case.len());
                if (length_matched(rule, &case.replace(STOP, "")) == Some(stop))
                    != (verb == "accept")
                {
                    faults.push(format!("{rule:?} should {verb} {case:?}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_rule_goes_unexercised() {
    let has_row = |rule: &&Rule| {
        CASES.iter().any(|(row, yes, no)| row == *rule && !yes.is_empty() && !no.is_empty())
    };
    // A command is tried whole, by its transcript.
    let needs_row = |rule: &&Rule| !rule.is_command() && !has_row(rule);
    let missing: Vec<_> = Rule::all_rules().iter().filter(needs_row).collect();
    // The closers match only while a bracket is open, as in the rows of `group` and `square_list`.
    assert_eq!(
        missing,
        [&Rule::close_paren, &Rule::close_bracket],
        "each rule needs a row of cases"
    );
}

//! The formatter and the checker of scripts, on seeded programs.

use std::time::Duration;

use fastrand::Rng;

use super::programs::random_program;
use crate::fuzzing::seeds;
use crate::session::Script;
use crate::session::assist::Document;
use crate::source::Source;
use crate::syntax::Outline;
use crate::{ErrorKind, Session};

fn asked<T>(text: &str, ask: impl FnOnce(&mut Document) -> crate::error::Result<T>) -> T {
    let script = &Script::inline(Source::new("script", text));
    ask(&mut Document { session: &mut Session::sandboxed(), script }).unwrap()
}

/// Its trees without their places, which the formatter moves.
fn trees(text: &str) -> String {
    fn shape(tree: &Outline) -> String {
        format!(
            "{} {:?} [{}]",
            tree.kind,
            tree.text,
            tree.children.iter().map(shape).collect::<String>()
        )
    }
    asked(text, |it| it.explanation()).outlines.iter().map(shape).collect()
}

/// Programs, some in blocks, with their space changed at random.
fn untidy_script(rng: &mut Rng) -> String {
    const SPACES: &[&str] = &["", "  ", "\t", "\n", " # why\n", "\n\n\n", "\r\n"];
    let mut text = String::new();
    for _ in 0..rng.usize(1..3) {
        let [one, other] = [(); 2].map(|()| random_program(rng));
        text += &match rng.u8(..6) {
            0 => format!("if check do\n{one}\nelse {other}; end\n"),
            1 => format!("# why\ndef f(x) do {one}\nend;"),
            _ => one + "\n",
        };
    }
    let rarity = rng.choice([1, 8, 30]).unwrap();
    let untidy = |letter: char| match letter {
        ' ' if rarity == 1 => rng.choice(["", " ", " ", "  "]).unwrap().into(),
        ' ' | '(' | ',' if rng.u8(..rarity) == 0 => {
            format!("{}{}", letter.to_string().trim(), rng.choice(SPACES).unwrap())
        }
        _ => letter.to_string(),
    };
    text.chars().map(untidy).collect()
}

#[test]
fn fuzz_the_formatter_which_changes_no_tree_and_then_nothing() {
    let formatted = |text: &str| asked(text, |it| it.formatted());
    let count = std::cell::Cell::new(0);
    seeds::repeat(2_500, |rng| {
        let text = untidy_script(rng);
        let Ok(once) = formatted(&text) else { return };
        count.set(count.get() + usize::from(once != text));
        let ink = |text: &str| text.replace(|it: char| it.is_whitespace() || it == '\u{FEFF}', "");
        assert_eq!(ink(&once), ink(&text), "{text:?}");
        assert_eq!(trees(&once), trees(&text), "{text:?}\n{once:?}");
        assert_eq!(formatted(&once).unwrap(), once, "{text:?}");
    });
    assert!(count.get() > 200 || std::env::var_os("TURA_FUZZ_SEED").is_some(), "{count:?}");
}

#[test]
fn fuzz_the_check_of_a_script_against_its_run() {
    seeds::repeat(2_500, |rng| {
        let text = random_program(rng);
        let faults = asked(&text, |it| it.faults());
        let cursor = text.floor_char_boundary(rng.usize(..=text.len()));
        asked(&text, |it| it.complete(cursor).and(it.hover(cursor)).and(it.definition(cursor)));
        // A run does not reach all of these, and checks a text of moves only then.
        if ["do", "quit", "play", "help"].iter().any(|word| text.contains(word)) {
            return;
        }
        match Session::sandboxed().with_time_limit(Duration::from_millis(50)).run(&text) {
            Ok(_) => assert!(faults.is_empty(), "{text:?}: {}", faults[0]),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::Syntax | ErrorKind::Name | ErrorKind::Type
                ) =>
            {
                assert!(!faults.is_empty(), "{text:?}: {error}");
            }
            Err(_) => {}
        }
    });
}

#[test]
fn inputs_on_which_the_fuzzer_found_the_tools_wrong() {
    for faulty in ["divide #2", "assert fails", "* do\u{FEFF}e4"] {
        assert!(!asked(faulty, |it| it.faults()).is_empty(), "{faulty}");
        assert!(asked(faulty, |it| it.definition(0)).is_none(), "{faulty}");
    }
    let mixed_line_ends = "e4 (\r\nd4)\nply\n";
    assert_eq!(asked(mixed_line_ends, |it| it.formatted()).unwrap(), mixed_line_ends);
}

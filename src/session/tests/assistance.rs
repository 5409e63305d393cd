//! Completion, hints and colouring, with no terminal.

use crate::Session;
use crate::session::assist::{Assistant, Highlight};

fn completed(typed: &str) -> String {
    let session = &mut Session::new();
    session.run("let opening_file = 1; def turn = 2").unwrap();
    Assistant::new(session).complete(typed).words.join(" ")
}

#[test]
fn a_commands_row_says_what_completes_after_it() {
    for (typed, expected) in [
        ("e4 e5 Nf", "Nf3"),
        ("drill ", "black due matches white"),
        ("book o", "off opening_file"),
        ("e4; save table docs/ta", "docs/tables.md docs/tasks.md"),
        ("analyze mo", "movetime"),
        ("solve #2 tries k", "keep"),
        ("perft 3 plai", "plain"),
        ("save sheet \"a.html\" sol", "solution"),
        ("notation de fi", "figurine files"),
        ("tag WhiteE", "WhiteElo"),
        ("turn + bla", "black black_to_move"),
        ("for ma", "match"),
        ("for square in N do print squa", "square"),
        ("for move do e4; e5; end; pla", "play played player"),
        ("if check do print 1; els", "else elsewhere"),
        ("assert fai", "fails"),
        ("load \"READ", "\"README.md\""),
    ] {
        assert_eq!(completed(typed), expected, "{typed}");
    }
}

#[test]
fn a_sandbox_lists_no_files() {
    assert!(Assistant::new(&mut Session::sandboxed()).complete("load \"READ").words.is_empty());
}

#[test]
fn a_line_is_judged_without_being_run() {
    let session = &mut Session::new();
    let assistant = &mut Assistant::new(session);
    assert_eq!(assistant.hint("e4; count(moves)").as_deref(), Some("= 20"));
    assert_eq!(assistant.hint("perft").as_deref(), Some("perft N [plain]"));
    let kinds: Vec<_> = assistant.highlights("e4 Ke7 # why").iter().map(|word| word.node).collect();
    assert_eq!(kinds, [Highlight::Move, Highlight::BadMove, Highlight::Comment]);
    assert_eq!(session.fen(), Session::new().fen());
}

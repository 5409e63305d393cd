//! Input at each limit works, and input past it is refused with the word "limit".

use crate::sandbox::Sandbox;

fn run(script: &str) -> String {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("a.tura"), script).unwrap();
    sandbox.shell("tura a.tura")
}

fn assert_refused(outcome: &str) {
    assert!(outcome.contains("limit") && outcome.ends_with("[exit status 1]\n"), "{outcome}");
    assert!(outcome.len() < 1000, "{outcome}");
}

#[test]
fn depth_is_limited() {
    type Script = fn(usize) -> String;
    let shapes: [(Script, usize, &str); 9] = [
        (|n| format!("{}1{}", "(".repeat(n), ")".repeat(n)), 500, "1\n"),
        (|n| format!("{}[]{}", "up(".repeat(n), ")".repeat(n)), 500, "[]\n"),
        (|n| format!("{}true", "not ".repeat(n)), 500, "true\n"),
        (|n| format!("0{}", " + 1".repeat(n)), 500, "500\n"),
        (|n| format!("{}ply", "after Nf3 Nf6 Ng1 Ng8: ".repeat(n)), 199, "796\n"),
        (|n| format!("e4 {}{}; ply", "(d4 ".repeat(n), ")".repeat(n)), 500, "1\n"),
        (|n| format!("def f = 0\n{}f", "def f = f + 1\n".repeat(n)), 499, "499\n"),
        (|n| format!("{}1\n{}", "if true do\n".repeat(n), "end\n".repeat(n)), 200, "1\n"),
        (|n| format!("def f do 1; end\n{}f", "def f do f; end\n".repeat(n)), 199, "1\n"),
    ];
    for (script, most, printed) in shapes {
        assert_eq!(run(&script(most)), printed);
        assert_refused(&run(&script(most + 1)));
        assert_refused(&run(&script(100_000)));
    }
}

#[test]
fn size_is_limited() {
    assert_refused(&run(&format!("def f = 1\n{}", "def f = f + f\n".repeat(40))));
    assert_refused(&run(&"\n".repeat((128 << 20) + 1)));
    assert_refused(&run(&format!("e4 {{{}}}", "x".repeat(64 << 20))));
    assert_refused(&run("run \"a.tura\""));
    assert_refused(&run("perft 33"));
    assert_refused(&run("solve #33"));
    let cooked = "tura -e 'k7/8/1K6/8/8/8/8/7R; solve ser-#7 keep' > lines.txt";
    assert_refused(&Sandbox::new().shell(cooked));
}

/// Were any of these quadratic, it would not fit in the memory allowed, or would not end.
#[test]
fn wide_games_take_room_in_proportion() {
    let numbered: String = (0..100_000).map(|number| format!("({{{number}}})")).collect();
    for game in [
        format!("e4 {}", "(d4)".repeat(200_000)),
        format!("e4 {numbered}"),
        "[A \"b\"]".repeat(200_000) + "e4",
    ] {
        let sandbox = Sandbox::new();
        std::fs::write(sandbox.path("a.pgn"), game).unwrap();
        assert_eq!(sandbox.shell("ulimit -v 2000000 2>&-; tura -e 'load \"a.pgn\"; ply'"), "1\n");
    }
}

#[test]
fn a_fault_at_the_end_of_a_very_long_line_is_shown_briefly() {
    let outcome = run(&format!("{}Ke2", "Nf3 Nf6 Ng1 Ng8 ".repeat(20_000)));
    assert!(outcome.contains("a.tura:1:320001") && outcome.len() < 1000, "{outcome}");
}

#[test]
fn the_library_takes_the_deepest_input_on_a_small_stack() {
    let deep = format!("{}1{}", "(".repeat(500), ")".repeat(500));
    let small = std::thread::Builder::new().stack_size(128 << 10);
    let values = small.spawn(move || tura::Session::new().run(&deep)).unwrap().join().unwrap();
    assert_eq!(values.unwrap(), [tura::Value::Number(Some(1))]);
}

#[test]
fn ctrl_c_ends_a_script_with_status_130() {
    let script = "tura -e 'save \"started.fen\"; perft 20' & \
                  until [ -e started.fen ]; do sleep 0.05; done; kill -INT $!; wait $!";
    assert!(Sandbox::new().shell(script).ends_with("[exit status 130]\n"));
}

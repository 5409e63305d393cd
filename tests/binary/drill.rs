//! `drill`, on a pseudo-terminal.

use crate::needs::Need;
use crate::sandbox::Sandbox;
use crate::terminal::{CTRL_C, Terminal};

/// What is said in answer to each input, without the boards.
fn talk(terminal: &mut Terminal, inputs: &[&str]) -> String {
    let is_board = |line: &&str| line.starts_with(' ') || line.is_empty();
    let shown: String = inputs.iter().map(|input| terminal.enter(input)).collect();
    shown.lines().filter(|line| !is_board(line)).map(|line| format!("{line}\n")).collect()
}

#[test]
fn every_branch_is_drilled_and_a_missed_line_comes_again() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::plain(&sandbox, &[]);
    terminal.enter("e4 {Meet both replies.} e5 (c5 Nf3 {Open.} (c3)) Ba6?? {Why?} (Nf3) bxa6; let before = pgn; goto 1");
    let first_round = ["drill white", "Ke3", "what", "Ba6", "hint", "Nf3", "c3", "c3", "answer"];
    let inputs = [&first_round[..], &["Ng1-f3"]].concat();
    insta::assert_snapshot!(talk(&mut terminal, &inputs));
    assert!(terminal.enter("print pgn == before, ply").contains("true 1"));
}

#[test]
fn matches_are_drilled_until_ctrl_c() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::plain(&sandbox, &[]);
    terminal.enter("open \"classics.pgn\"; find next(mate) and @Date > 1905");
    insta::assert_snapshot!(talk(&mut terminal, &["drill matches", "Bd8", "O-O-O", "answer"]));
    assert!(terminal.exchange(CTRL_C).contains("Score: 2 of 3 moves at the first try."));
    assert!(terminal.enter("find mate; drill matches").contains("No good move follows 8 matches."));
    assert!(terminal.enter("drill black").contains("Black has no move to find from here on"));
}

#[test]
fn a_puzzle_is_drilled_after_the_opponents_move_and_to_its_end() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::plain(&sandbox, &["puzzles.csv"]);
    terminal.enter("find @Rating > 500");
    let answers = ["Qb8", "Rd7", "Rd8", "Nb6", "Nxa8", "Qb8", "Rd8"];
    let said = talk(&mut terminal, &[&["drill matches"][..], &answers].concat());
    assert_eq!(said.matches("Black plays 16... Nxb8").count(), 2, "{said}");
    assert!(said.contains("Score: 3 of 4 moves at the first try."), "{said}");
    assert!(terminal.enter("game 1; drill black").contains("try: drill white"));
}

#[test]
fn a_position_is_drilled_by_its_best_moves() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("a.epd"), "4k3/8/8/8/8/8/8/R3K3 w - - bm Ra7 Kd2;\n").unwrap();
    let mut terminal = Terminal::plain(&sandbox, &["a.epd"]);
    assert!(talk(&mut terminal, &["drill matches", "Kd2"]).contains("Score: 1 of 1 move at"));
}

#[test]
fn a_move_that_is_given_by_another_move_order_is_right() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::plain(&sandbox, &[]);
    terminal.enter("d4 (Nf3 d5 d4 Nf6 Bf4 (g4?)) d5 Nf3 Nf6 c4; goto 4");
    assert!(talk(&mut terminal, &["drill white", "Bf4"]).contains("Score: 1 of 1 move at"));
    assert!(talk(&mut terminal, &["drill white", "g4", "quit"]).contains("Not 3. g4? Try again"));
}

#[test]
fn with_tables_a_move_that_wins_as_quickly_is_right() {
    if !Need::named("syzygy").is_met("a drill with tables") {
        return;
    }
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::plain(&sandbox, &["--tablebase", "syzygy"]);
    terminal.enter("4k3/8/4K3/4P3/8/8/8/8 w; Kd6; back");
    assert!(talk(&mut terminal, &["drill white", "Kf6"]).contains("Score: 1 of 1 move at"));
    assert!(talk(&mut terminal, &["drill white", "Kd5", "quit"]).contains("Score: 0 of 1 move at"));
    terminal.enter("7k/8/5K2/8/8/8/P7/1R6 w; Kg6 Kg8 Rb8#; goto start");
    assert!(talk(&mut terminal, &["drill white", "a3", "Kf7", "Rb8"]).contains("Not that"));
}

#[test]
fn a_drill_remembers_by_position_what_is_due() {
    let sandbox = Sandbox::new();
    let write = |moves| std::fs::write(sandbox.path("r.pgn"), moves).unwrap();
    write("1. e4 e5 (1... c5 2. Nf3) 2. Nf3 *");
    let mut terminal = Terminal::plain(&sandbox, &[]);
    let first = ["drill due", "merge r.pgn; drill due", "drill white", "e4", "Nf3", "c3", "quit"];
    let mut said = talk(&mut terminal, &first);

    let mut terminal = Terminal::plain(&sandbox, &[]);
    said += &talk(&mut terminal, &["load r.pgn; drill due", "Nf3", "drill due"]);
    write("1. e4 e6 (1... e5 2. Nf3) (1... c5 2. c3) 2. d4 *");
    said += &talk(&mut terminal, &["load r.pgn; drill due", "c3", "d4"]);
    insta::assert_snapshot!(said);

    sandbox.shell("sed -i 's/^2[0-9]*-/2001-/' r.pgn.drill");
    assert!(talk(&mut terminal, &["drill due", "quit"]).contains("4 moves due."));
    sandbox.shell("echo 'yesterday right' >> r.pgn.drill");
    assert!(terminal.enter("drill due").contains("r.pgn.drill:8:1"));
}

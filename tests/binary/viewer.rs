//! `view`, and opening the prompt on a file, on a pseudo-terminal.

use rexpect::process::Signal;

use crate::sandbox::Sandbox;
use crate::terminal::{CTRL_C, DOWN, LEFT, RIGHT, Terminal, UP};

const HOME: &str = "\x1b[H";
const END: &str = "\x1b[F";
const PAGE_DOWN: &str = "\x1b[6~";
const GAME: &str =
    "e4 {[%eval #-3] [%clk 1:02:03] Best by test.} e5 (c5!? Nf3 (c3) d6) Nf3 $14; goto start";

fn viewing(sandbox: &Sandbox, program: &str) -> Terminal {
    let mut terminal = Terminal::plain(sandbox, &[]);
    terminal.enter(program);
    terminal.resize(24, 80).press("view\r").until_shown("q quit");
    terminal
}

fn leave(terminal: &mut Terminal, key: &str) {
    terminal
        .press(key)
        .until(|terminal| !terminal.screen().alternate_screen() && terminal.is_at_prompt());
    assert!(!terminal.screen().hide_cursor());
    terminal.resize(200, 80);
}

#[test]
fn keys_walk_the_tree_and_leave_the_board_where_it_is() {
    let sandbox = Sandbox::new();
    let mut terminal = viewing(&sandbox, GAME);
    terminal.press(RIGHT).until_shown("Best by test.").until_shown("eval #-3, clock 1:02:03");
    terminal.until_shown("> 1... e5 2. Nf3 +=").press(DOWN).until_shown("> 1... c5!? 2. Nf3 d6");
    terminal.press(RIGHT).until_shown("[c5!?]*").until_shown("In a variation, from 1... c5!?");
    terminal.press(RIGHT).until_shown("[Nf3]").press(UP).until_shown("[c3]");
    terminal.press(LEFT).until_shown("> 2. c3").press(HOME).press(END).until_shown("[Nf3 +=]");
    terminal.press(LEFT).until_shown("[e5]").press(DOWN).press("f").until_shown("h  g  f  e");
    leave(&mut terminal, "q");
    assert!(terminal.enter("print san, mainline; save \"s.tura\"").contains("c5 false"));
    assert_eq!(sandbox.shell("tura s.tura -e 'san'"), "c5 false\nc5\n");
}

#[test]
fn n_and_p_go_through_the_matches() {
    let sandbox = Sandbox::new();
    let mut terminal = viewing(&sandbox, "open \"classics.pgn\"; find double_check");
    terminal.press("n").until_shown("[1/3] Anderssen").until_shown("[Bf5+]");
    terminal.press("nn").until_shown("[3/3]").press("n").until_shown("this is the last match");
    terminal.press("p").until_shown("[2/3] Réti");
    leave(&mut terminal, "\x1b");
    assert!(terminal.enter("san; comment \"Mine.\"").contains("Bg5+"));
    terminal.press("view\r").until_shown("q quit").press("n").until_shown("`undo` brings it back");
    leave(&mut terminal, "q");
    assert!(terminal.enter("undo; note").contains("Mine."));
}

#[test]
fn it_follows_a_resize_and_pages_a_long_comment() {
    let sandbox = Sandbox::new();
    let words = "word ".repeat(150);
    let mut terminal = viewing(&sandbox, &format!("e4; comment \"{words} last\""));
    terminal.until_shown("(1 of 2").press(PAGE_DOWN).until_shown("last");
    terminal.resize(3, 10).press("ff").resize(50, 40);
    terminal
        .until(|terminal| terminal.screen().rows(0, 40).nth(11).unwrap().starts_with("  1. [e4]"));
    leave(&mut terminal, CTRL_C);
}

#[test]
fn a_signal_that_ends_tura_restores_the_screen() {
    let sandbox = Sandbox::new();
    let mut terminal = viewing(&sandbox, "e4");
    assert!(terminal.screen().alternate_screen());
    terminal.signal(Signal::SIGTERM).until(|terminal| !terminal.screen().alternate_screen());
    assert!(!terminal.screen().hide_cursor());
}

#[test]
fn a_lone_file_of_games_opens_the_prompt_and_spoils_no_study() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::plain(&sandbox, &["classics.pgn"]);
    assert!(terminal.enter("print @White, last; find smothered_mate").contains("NN true"));
    let mut terminal = Terminal::plain(&sandbox, &["endings.pgn"]);
    assert!(terminal.enter("print @White, ply").contains("A 0"));
    assert_eq!(sandbox.shell("tura endings.pgn"), "", "in a pipe it is a script");
}

#[test]
fn a_caption_never_breaks_the_board_apart() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::plain(&sandbox, &[]);
    terminal.resize(100, 60).enter(&format!("e4 {{{}}}", "象棋".repeat(90)));
    let rows = terminal.rows_from(terminal.row() - 9);
    let ranks: String = rows.iter().filter_map(|row| row.chars().nth(1)).take(8).collect();
    assert_eq!(ranks, "87654321", "{rows:#?}");
}

#[test]
fn hidden_moves_appear_as_they_are_asked_for() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::plain(&sandbox, &[]);
    terminal.enter("e4 $8 e5 (c5) Nf3");
    terminal.resize(24, 80).press("view hidden\r").until_shown("are hidden");
    assert!(!terminal.screen().contents().contains("e4"));
    terminal.press(RIGHT).until_shown("[e4 □]").until_shown("the only sensible move");
    assert!(!["e5", "c5"].iter().any(|mv| terminal.screen().contents().contains(mv)));
    terminal.press("h").until_shown("> 1... e5 2. Nf3");
    leave(&mut terminal, "q");
}

//! The prompt, on a pseudo-terminal.

use std::fs;

use vt100::Color;

use crate::sandbox::{Sandbox, TURA};
use crate::terminal::{CTRL_C, RIGHT, Terminal, UP};

const CTRL_D: &str = "\x04";
const HISTORY: &str = "home/.local/state/tura/history";

fn start(sandbox: &Sandbox, arguments: &[&str], variables: &[(&str, &str)]) -> Terminal {
    let mut command = sandbox.command(TURA);
    command.args(arguments).envs(variables.iter().copied());
    Terminal::start(command)
}

fn plain(sandbox: &Sandbox) -> Terminal {
    Terminal::plain(sandbox, &[])
}

fn pasted(text: &str) -> String {
    format!("\x1b[200~{text}\x1b[201~\r")
}

#[test]
fn tab_completes_what_fits_the_place() {
    let sandbox = Sandbox::new();
    let mut terminal = plain(&sandbox);
    fs::write(sandbox.path("my games.pgn"), "").unwrap();
    terminal.enter("let weak_spot = f7; tag Annotator \"me\"");
    for (typed, completed) in [
        ("e4 e5 Bb", "e4 e5 Bb5"),
        ("e4 e5; Qh", "e4 e5; Qh5"),
        ("e4 (d4 d5 Bh", "e4 (d4 d5 Bh6"),
        ("Pe2-e4 ng8-f", "Pe2-e4 ng8-f6"),
        ("e2e4 g8f", "e2e4 g8f6"),
        ("e4 nh", "e4 Nh6"),
        ("notation de; Sf", "notation de; Sf3"),
        ("after e4 e5 Qh", "after e4 e5 Qh5"),
        ("count(attacke", "count(attackers"),
        ("N-wea", "N-weak_spot"),
        ("expl", "explore"),
        ("stats player sort by perfo", "stats player sort by performance"),
        ("filter of", "filter off"),
        ("goto sta", "goto start"),
        ("solve h=2 set k", "solve h=2 set keep"),
        ("perft 6 plai", "perft 6 plain"),
        ("drill m", "drill matches"),
        ("save sh", "save sheet"),
        ("annotate d", "annotate depth"),
        ("save \"a.pgn\" overw", "save \"a.pgn\" overwrite"),
        ("smoth", "smothered_mate"),
        ("@Ann", "@Annotator"),
        ("turn b", "turn black"),
        ("load \"clas", "load \"classics.pgn\""),
        ("index \"clas", "index \"classics.pgn\""),
        ("book \"repe", "book \"repertoire.pgn\""),
        ("open clas", "open classics.pgn"),
        ("save matches docs/exa", "save matches docs/examples/"),
        ("load my", "load \"my games.pgn\""),
        ("merge matc", "merge matches"),
        ("filter uniq", "filter unique"),
    ] {
        terminal.press(typed).press("\t").until_line(completed).exchange(CTRL_C);
    }
    terminal.press("e4 e5 Q\t").until_shown("Qe2  Qf3  Qg4  Qh5");
}

#[test]
fn a_paste_runs_as_one_program_and_stops_at_its_first_error() {
    let sandbox = Sandbox::new();
    let mut terminal = plain(&sandbox);
    let game = "[White \"A\"]\n\n1. f3 e5\n2. g4 Qh4# 0-1\nprint @White, mate";
    assert!(terminal.exchange(&pasted(game)).contains("A true\n"));
    assert!(terminal.exchange(&pasted("new\ne4\nKe2\nd5")).contains("input:3:1"));
    assert!(terminal.enter("ply").ends_with("\n1\n"));
}

#[test]
fn nothing_typed_ahead_is_lost() {
    let sandbox = Sandbox::new();
    plain(&sandbox).press("perft 5\re4\re5\rprint \"plies\", ply\r").until_shown("plies 2");
}

#[test]
fn open_input_goes_on_and_can_always_be_left() {
    let sandbox = Sandbox::new();
    let mut terminal = plain(&sandbox);
    let rows = "lone\nK.......\n..Q.....\n".to_owned() + &["........"; 6].join("\n");
    assert!(terminal.enter(&rows).contains("Stalemate: Black has no move"));
    assert!(terminal.enter("count(\nk |\nQ)").ends_with("\n2\n"));
    assert!(terminal.enter("count(\n").contains("error: expected"));
    assert!(terminal.enter("[White \"A\"]\n\n1. e4\ne5 *").contains("1... e5"));
    assert!(terminal.enter("[White \"B\"]\n1. d4\n\n\n").contains("1. d4"));
    assert!(!terminal.exchange(&format!("d5 {{open\r{CTRL_C}")).contains("error"));
    assert!(terminal.enter("ply").ends_with("\n1\n"));
}

#[test]
fn ctrl_c_stops_work_and_a_failed_line_changes_nothing() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("slow.tura"), "e5; print \"now\" , \"working\"; perft 20").unwrap();
    let mut terminal = plain(&sandbox);
    terminal.enter("e4");
    terminal.press("run \"slow.tura\"\r").until_shown("now working");
    assert!(terminal.exchange(CTRL_C).contains("interrupted"));
    assert!(terminal.enter("e5 Nf3 Ke6").contains("illegal"));
    assert!(terminal.enter("ply").ends_with("1... black> ply\n1\n"));
}

#[test]
fn a_block_goes_on_to_its_end_shows_progress_and_is_taken_back_at_ctrl_c() {
    let sandbox = Sandbox::new();
    let mut terminal = plain(&sandbox);
    assert!(terminal.enter("for s in N do\n\nprint s\nend").ends_with("[b1]\n[g1]\n"));
    assert!(terminal.enter("if check do\n\n\n").contains("has no `end`"));
    assert!(terminal.enter("if false do\nprint 1 +* 2\nd4\nend").contains("input:2:10"));
    terminal.enter("let turns = 0; e4");
    terminal.press("while true do new; let turns = turns + 1; end\r").until_shown("looping");
    assert!(terminal.exchange(CTRL_C).contains("interrupted"));
    assert!(terminal.enter("print turns, path").ends_with("\n0 1. e4\n"));
}

#[test]
fn what_an_error_suggests_is_ready_in_the_history() {
    let sandbox = Sandbox::new();
    let mut terminal = plain(&sandbox);
    terminal.enter("open classics.pgn");
    assert!(terminal.enter("search Morphy").contains("try: find player contains \"Morphy\""));
    assert!(terminal.exchange(&format!("{UP}\r")).contains("1 match in 10 games"));
    terminal.enter("eval");
    terminal.press(UP).until_line("> analyse");
}

#[test]
fn a_terminal_gets_twenty_solutions_and_ctrl_c_ends_a_long_helpmate() {
    let sandbox = Sandbox::new();
    let mut terminal = plain(&sandbox);
    terminal.enter("k7/8/2K5/8/8/8/8/7R b");
    let shown = terminal.enter("solve h#2");
    assert_eq!(shown.matches("\n1. ").count(), 20, "{shown}");
    assert!(shown.contains("22 solutions. The first 20 are shown"), "{shown}");
    assert_eq!(terminal.enter("solve h#2 all").matches("\n1. ").count(), 22);
    terminal.enter("new; turn black");
    terminal.press("solve h=12 keep\r").until_shown("solving");
    assert!(terminal.exchange(CTRL_C).contains("interrupted"));
}

#[test]
fn a_slow_search_shows_progress_and_ctrl_c_keeps_the_open_games() {
    let sandbox = Sandbox::new();
    let mut terminal = plain(&sandbox);
    terminal.enter("open \"classics.pgn\"");
    terminal.press("find mate_in(20)\r").until_shown("searching");
    assert!(terminal.exchange(CTRL_C).contains("interrupted"));
    assert!(terminal.enter("find smothered_mate").contains("1 match in 10 games"));
}

#[test]
fn the_moves_of_a_book_stand_beside_the_board() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &["--book", "repertoire.pgn"], &[("NO_COLOR", "1")]);
    assert!(terminal.enter("e4").contains("Book: c5 e5 e6"));
    assert!(terminal.enter("d5").contains("Out of book."));
    assert!(!terminal.enter("book off; undo").contains("Book"));
}

#[test]
fn ctrl_d_quit_and_exit_leave() {
    let sandbox = Sandbox::new();
    for keys in [CTRL_D, "quit\r", "exit\r"] {
        assert!(plain(&sandbox).press(keys).has_left_cleanly(), "{keys:?}");
    }
}

#[test]
fn two_copies_share_one_history() {
    let sandbox = Sandbox::new();
    let (mut one, mut other) = (plain(&sandbox), plain(&sandbox));
    one.enter("1 + 1");
    other.enter("2 + 2");
    one.enter("3 +\n3");
    assert_eq!(fs::read_to_string(sandbox.path(HISTORY)).unwrap(), "#V2\n1 + 1\n2 + 2\n3 +\\n3\n");
    assert!(plain(&sandbox).exchange(&format!("{UP}\r")).ends_with("\n6\n"));
}

#[test]
fn a_state_folder_that_cannot_be_made_is_no_error() {
    let sandbox = Sandbox::new();
    let mut terminal =
        start(&sandbox, &[], &[("XDG_STATE_HOME", "/dev/null/state"), ("NO_COLOR", "1")]);
    assert_eq!(terminal.enter("ply"), "1. white> ply\n0\n");
}

#[test]
fn the_init_file_is_for_the_prompt_alone() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("home/.config/tura")).unwrap();
    fs::write(sandbox.path("home/.config/tura/init.tura"), "def answer = 42").unwrap();
    assert!(plain(&sandbox).enter("answer").ends_with("\n42\n"));
    assert!(start(&sandbox, &["--no-init"], &[]).enter("answer").contains("unknown name"));
    assert!(sandbox.shell("tura -e answer").contains("unknown name"));
}

#[test]
fn scripts_can_lead_to_the_prompt() {
    let sandbox = Sandbox::new();
    assert_eq!(start(&sandbox, &["-e", "e4 e5 Nf3", "-i"], &[]).line(), "2... black>");
}

#[test]
fn hints_tell_a_value_a_signature_or_history_and_change_nothing() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &[], &[]);
    terminal.press("e4; count(moves)").until_line("= 20").exchange(CTRL_C);
    terminal.press("count(up(").until_line("up(S [, n])").exchange(CTRL_C);
    terminal
        .press("save \"never.pgn\"; mate_in(30) or check ")
        .until_line("or check")
        .exchange(CTRL_C);
    assert!(!sandbox.path("never.pgn").exists());
    terminal.enter("print ply, \"again\"");
    terminal.press("print p").until_line("\"again\"");
    assert!(terminal.exchange(&format!("{RIGHT}\r")).ends_with("\n0 again\n"));
}

#[test]
fn an_illegal_move_is_marked_before_enter() {
    const RED: Color = Color::Idx(1);
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &[], &[]);
    terminal
        .press("e4 e5 Bc3 a6")
        .until(|terminal| terminal.line().contains("a6   no white bishop"));
    let ink = |word| {
        terminal
            .screen()
            .cell(terminal.row(), terminal.line().find(word).unwrap() as u16)
            .unwrap()
            .fgcolor()
    };
    assert_eq!([ink("e5"), ink("Bc3")], [Color::Default, RED]);
}

#[test]
fn the_board_suits_the_terminal() {
    let sandbox = Sandbox::new();
    let drawn = |arguments: &[&str], variables: &[(&str, &str)]| {
        let mut terminal =
            start(&sandbox, &[&["-i", "-e", "e4 f6 Qh5"], arguments].concat(), variables);
        terminal.until_shown("Black to move, in check.");
        let (top, king) = (terminal.row() - 9, 16);
        let cell = terminal.screen().cell(top, king).unwrap();
        (cell.contents().to_owned(), cell.bgcolor() != Color::Default)
    };
    assert_eq!(drawn(&[], &[]), ("♚".into(), true));
    assert_eq!(drawn(&["--ascii"], &[]), ("k".into(), true));
    assert_eq!(drawn(&[], &[("NO_COLOR", "1")]), ("k".into(), false));
    assert_eq!(drawn(&[], &[("TERM", "dumb")]), ("k".into(), false));
    assert_eq!(drawn(&["--color", "never"], &[]), ("k".into(), false));
    assert_eq!(drawn(&["--color", "always"], &[("NO_COLOR", "1")]), ("♚".into(), true));
}

#[test]
fn the_history_of_format_1_is_recalled() {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("mkdir -p $(dirname {HISTORY}); cp format-1/history {HISTORY}"));
    let mut terminal = plain(&sandbox);
    assert!(terminal.exchange(&format!("{UP}{UP}\r")).ends_with("stored 42\n"));
}

#[test]
fn ctrl_c_ends_the_wait_for_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.shell("mkfifo silent.pgn");
    let mut terminal = plain(&sandbox);
    terminal.press("load \"silent.pgn\"\r").until_shown("loading");
    terminal.press(CTRL_C).until_shown("interrupted").until_line("1. white>");
    assert!(terminal.enter("1 + 1").ends_with("\n2\n"));
}

#[test]
fn a_terminating_signal_restores_the_terminal() {
    let sandbox = Sandbox::new();
    let script = "before=$(stty -g); sh -c 'echo $$ > pid; exec tura'; \
                  [ \"$(stty -g)\" = \"$before\" ] && echo restored || echo left raw; read line";
    let mut command = sandbox.command("sh");
    command.args(["-c", script]).env("NO_COLOR", "1");
    let mut terminal = Terminal::start(command);
    terminal.until_line("1. white>");
    sandbox.shell("kill $(cat pid)");
    terminal.until_shown("restored");
}

#[test]
fn a_slow_engine_is_waited_for_until_ctrl_c() {
    let sandbox = Sandbox::new();
    let mut terminal = plain(&sandbox);
    let starts = || sandbox.shell("grep -cx uci engine.log");
    terminal.enter("engine \"engines/scripted\"; option \"Manner\" \"lingers\"; e4");
    terminal.press("analyse depth 9\r").until_shown("depth 1").exchange(CTRL_C);
    assert!(terminal.enter("option \"Manner\" \"good\"; go").contains("e5"));
    assert_eq!(starts(), "1\n", "it was slow to stop, but is the same process");

    terminal.press("option \"Manner\" \"dawdles\"\r").until_shown("to get ready");
    assert!(terminal.exchange(CTRL_C).contains("interrupted"));
    assert!(terminal.enter("back; go").contains("e5"));
    assert_eq!(starts(), "2\n");
}

#[test]
fn a_script_on_a_screen_says_that_it_leaves_matches_out() {
    let sandbox = Sandbox::new();
    let program = "open \"classics.pgn\"; find all check";
    let terminal = Terminal::plain(&sandbox, &["-e", program, "-i"]);
    assert!(terminal.screen().contents().contains("list shows them all"));
}

#[test]
fn the_prompt_replaces_only_a_game_that_it_has_loaded_or_saved() {
    let sandbox = Sandbox::new();
    let mut terminal = plain(&sandbox);
    assert!(terminal.enter("d4; save \"repertoire.pgn\"").contains("holds another game"));
    assert!(sandbox.shell("cat repertoire.pgn").contains("A repertoire for White"));
    assert!(terminal.enter("save \"new.pgn\"; d5; save \"./new.pgn\"").contains("Saved ./new.pgn"));
    assert!(terminal.enter("load \"repertoire.pgn\"; save \"repertoire.pgn\"").contains("Saved"));
}

#[test]
fn a_search_says_if_no_game_has_the_evaluations_that_it_reads() {
    let sandbox = Sandbox::new();
    sandbox.shell("echo '1. e4 {[%eval 0.3]} *' > judged.pgn");
    let mut terminal = plain(&sandbox);
    assert!(terminal.enter("open \"club.pgn\"; find blunder").contains("has evaluations"));
    assert!(
        !terminal.enter("open \"club.pgn\" \"judged.pgn\"; find blunder").contains("evaluations")
    );
}

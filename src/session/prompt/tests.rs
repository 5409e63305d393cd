use super::*;

const GAMES: &str = "open \"docs/examples/classics.pgn\"";

fn enter(prompt: &mut Prompt, line: &str) -> Vec<Shown> {
    let mut shown = Vec::new();
    prompt.enter(line, |output| shown.push(output));
    shown
}

fn said(prompt: &mut Prompt, line: &str) -> String {
    let words = |shown| match shown {
        Shown::Text { text } | Shown::Note { text } | Shown::Value { text, .. } => Some(text),
        Shown::Error(fault) => Some(fault.report),
        Shown::Table(grid) => Some(format!("{:?}", grid.columns)),
        _ => None,
    };
    enter(prompt, line).into_iter().filter_map(words).collect::<Vec<_>>().join("\n")
}

fn after(lines: &[&str]) -> Prompt {
    let mut prompt = Prompt::new(Session::new());
    for line in lines {
        let said = said(&mut prompt, line);
        assert!(!said.contains("error"), "{said}");
    }
    prompt
}

fn restored(stored: &str) -> Prompt {
    let mut prompt = Prompt::new(Session::new());
    prompt.restore(&serde_json::from_str(stored).unwrap(), |shown| panic!("{shown:?}"), || {});
    prompt
}

fn reloaded(prompt: &Prompt) -> Prompt {
    restored(&serde_json::to_string(&prompt.snapshot()).unwrap())
}

fn grid(prompt: &mut Prompt, line: &str) -> Grid {
    let table = |shown| if let Shown::Table(grid) = shown { Some(grid) } else { None };
    enter(prompt, line).into_iter().find_map(table).unwrap()
}

#[test]
fn a_restored_session_answers_as_the_old_one_does() {
    let cases: [(&[&str], &str); 12] = [
        (&["e4 e5 (c5 {the Sicilian} Nf3) Nf3; variation 1; flip"], "pgn; fen"),
        (&["let limit = 1", "def over = limit + 1", "let limit = 10"], "over; limit"),
        (&["let size = 1", "def size = size + 1"], "size"),
        (
            &["e4 d5", "let takes = which move: capture", "let no = which move: mate", "Nc3"],
            "takes; count(no)",
        ),
        (
            &["let third = 1 / 3; let who = \"O'Kelly \\\"A\\\"\"; let flip = [e4]"],
            "third * 3; who; flip",
        ),
        (&["notation de", "# Develops.\ndef out do Sf3; end", "notation fr"], "help out; out; pgn"),
        (&["seed 5; let drawn = pick(moves)"], "drawn; pick(moves); pick(moves)"),
        (&["clear; put N a1 c2; turn black"], "fen; attacks(N)"),
        (&["new 960 17; f4"], "pgn"),
        (
            &[
                GAMES,
                "let most = 40; filter length < most; let most = 0",
                "find mate",
                "list length",
            ],
            "filter; game 2",
        ),
        (
            &[
                GAMES,
                "find mate",
                "filter matches",
                "find check",
                "filter off",
                "filter @Result == \"1-0\"",
            ],
            "list",
        ),
        (
            &["book \"docs/examples/repertoire.pgn\"; variations on", GAMES, "find left_book"],
            "book_moves; list",
        ),
    ];
    for (lines, question) in cases {
        let mut old = after(lines);
        let mut new = reloaded(&reloaded(&old));
        assert_eq!(format!("{:?}", new.scene()), format!("{:?}", old.scene()), "{lines:?}");
        let answer = said(&mut old, question);
        assert!(!answer.contains("error"), "{answer}");
        assert_eq!(said(&mut new, question), answer, "{lines:?}");
    }
}

#[test]
fn a_snapshot_repeats_no_superseded_search() {
    let prompt = after(&[
        GAMES,
        "find check",
        GAMES,
        "find capture",
        "tally @Result",
        "find mate",
        "perft 2",
    ]);
    let stored = serde_json::to_string(&prompt.snapshot()).unwrap();
    let counts = ["open ", "find ", "tally", "perft"].map(|word| stored.matches(word).count());
    assert_eq!(counts, [1, 1, 0, 0]);
}

#[test]
fn a_restored_game_goes_back_to_its_file_unless_that_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.pgn");
    std::fs::write(&path, "1. e4 *\n\n1. d4 *\n").unwrap();
    let old = after(&[&format!("load '{}' 2; d5", path.display())]);
    let mut new = reloaded(&old);
    assert_eq!(new.scene().prompt, "[unsaved] 2. white> ");
    said(&mut new, "save");
    let saved = std::fs::read_to_string(&path).unwrap();
    assert!(saved.starts_with("1. e4 *") && saved.ends_with("1. d4 d5 *\n"), "{saved}");
    let mut late = reloaded(&old);
    assert_eq!(said(&mut late, "san"), "d5");
    assert!(said(&mut late, "save").starts_with("error"));
}

#[test]
fn undo_brings_back_games_that_were_put_aside_before_a_snapshot() {
    let old = after(&[
        "e4 {mine}",
        "load docs/examples/classics.pgn 2",
        "load docs/examples/classics.pgn 3",
        "comment \"edit\"",
        "clear",
    ]);
    let mut new = reloaded(&reloaded(&old));
    assert!(said(&mut new, "undo; note").ends_with("edit"));
    assert!(new.scene().prompt.starts_with("[unsaved]"));
    assert!(said(&mut new, "undo; note").ends_with("mine"));
    assert!(said(&mut new, "undo").contains("nothing to undo"));
}

#[test]
fn a_session_of_format_7_is_restored() {
    let mut prompt = restored(
        &include_str!("../../../tests/formats/7/session.json")
            .replace("classics", "docs/examples/classics"),
    );
    assert_eq!(prompt.scene().prompt, "[8 games] 2. white> ");
    assert_eq!(said(&mut prompt, "san; over; count(matches)"), "c5\n2\n1");
}

#[test]
fn rows_can_be_chosen_while_they_mean_the_same() {
    let mut prompt = after(&[GAMES]);
    let matches = grid(&mut prompt, "find mate");
    let explorer = grid(&mut prompt, "explore limit 1");
    assert_eq!((&*matches.lines[1], &*explorer.lines[0]), ("game 2", "e4; explore limit 1"));
    let are_live =
        |prompt: &mut Prompt| [&matches, &explorer].map(|it| prompt.scene().keys.contains(&it.key));
    assert_eq!(are_live(&mut prompt), [true, true]);
    said(&mut prompt, "game 2; find 1 / 0 > 1");
    assert_eq!(are_live(&mut prompt), [true, false]);
    said(&mut prompt, "find check");
    assert_eq!(are_live(&mut prompt), [false, false]);
}

#[test]
fn a_drill_takes_a_line_at_a_time_and_shows_no_answer() {
    let mut prompt = after(&["e4 e5 Nf3; goto 0; drill white"]);
    let scene = prompt.scene();
    assert_eq!((&*scene.prompt, scene.moves.as_deref()), ("drill 1. white> ", Some("")));
    assert!(said(&mut prompt, "d4").starts_with("Not that."));
    assert_eq!(said(&mut prompt, "e4"), "Right: 1. e4\nBlack plays 1... e5");
    assert_eq!(prompt.scene().board.moved, ["e7", "e5"]);
    assert!(said(&mut prompt, "quit").starts_with("Score: 0 of 1"));
    assert_eq!(prompt.scene().prompt, "1. white> ");
}

#[test]
fn keys_and_numbers_walk_the_game() {
    let mut prompt = after(&["e4 e5 (c5 Nf3) Nc3; view hidden"]);
    prompt.press(Key::Right);
    let scene = prompt.scene();
    assert!(scene.branches.is_empty() && !scene.moves.unwrap().contains("e5"));
    [Key::Letter('h'), Key::Down, Key::Right].into_iter().for_each(|key| prompt.press(key));
    assert_eq!(prompt.scene().shown, 3);
    prompt.go_to(5);
    assert_eq!(said(&mut prompt, "san"), "Nc3");
}

#[test]
fn files_are_completed_and_put_to_use() {
    let mut prompt = after(&[]);
    assert_eq!(prompt.complete_line("open docs/exa").words, ["docs/examples/"]);
    assert_eq!(
        prompt.complete_line("open \"docs/examples/cla").words,
        ["\"docs/examples/classics.pgn\""]
    );
    let names = ["a\".pgn.zst", "b.zip", "c.tura", "d.bin", "tb/KQvK.rtbw", "tb/KQvK.rtbz"]
        .map(String::from);
    let line = Prompt::line_for_files(&names).unwrap();
    assert_eq!(line, r#"open "a\".pgn.zst" "b.zip"; book "d.bin"; tablebase "tb""#);
    let line =
        |names: &[&str]| Prompt::line_for_files(&Vec::from_iter(names.iter().map(|&it| it.into())));
    assert_eq!(line(&["a.cbg", "a.cbh", "a.ini", "t.csv"]).unwrap(), r#"open "a.cbh""#);
    assert_eq!(line(&["a.cbg", "t.csv"]).unwrap(), r#"open "t.csv""#);
    assert_eq!(line(&["a.2cbg", "a.2cbh"]).unwrap(), r#"open "a.2cbh""#);
}

#[test]
fn a_line_that_is_stopped_changes_nothing() {
    let mut prompt = after(&["e4; let kept = 1"]);
    let (before, interrupt) = (prompt.snapshot(), prompt.session.interrupt());
    assert!(!prompt.enter("e5; let kept = 2; let more = 3; ply; perft 20", |_| interrupt.raise()));
    assert_eq!(prompt.snapshot(), before);
    assert_eq!(said(&mut prompt, "undo; ply").lines().last(), Some("0"));
}

#[test]
fn a_chapter_of_a_study_is_listed_by_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("study.pgn");
    std::fs::write(&path, "[Event \"Endings: 1\"]\n[chaptername \"Lucena\"]\n\n1. e4 *\n").unwrap();
    let found = grid(&mut after(&[&format!("open {path:?}")]), "find Pe4");
    let cells: Vec<_> = found.columns.iter().map(|column| &column.cells[0]).collect();
    assert_eq!(cells[..4], ["1", "Lucena", "", "Endings"]);
}

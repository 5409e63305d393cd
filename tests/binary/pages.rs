//! The pages, in real browsers. `transcripts/pages.md` has what needs none.

use serde_json::{Value, json};

use crate::browser::{Browser, Chromium, DESK, Firefox, PHONE, Size};

const GAME: &str = r#"cat <<'END'
[White "</title><script>document.title = 'run'</script>"]
[Black "\" onmouseover=\"alert(1)"]

1. e4 {[%eval 0.3] [%clk 0:03:00] </main><img src=x> &amp;} e5 {[%eval 0.4]} (1... c5!? {[%cal Gg1f3][%csl Rd4]}
2. Nf3 (2. c3 d5) d6) 2. Nf3 {[%eval 0.2]} Nc6 3. Bb5 *
END
"#;
const TREE: &str = "tura merge classics.pgn --plies 12 2> /dev/null | tura convert - --to html";
const SMALL_PHONES: [Size; 2] = [(740, 340), (320, 480)];
const CURRENT: &str = "[aria-current]";

/// Fed to a command.
fn game(command: &str) -> String {
    format!("({GAME}) | {command}")
}

fn assert_quiet(page: &Chromium) {
    assert_eq!(page.complaints(), [] as [&Value; 0]);
}

fn white_king_is_at_top(page: &mut impl Browser) -> bool {
    page.value("document.querySelector('#drawn [href=\"#piece-K\"]').y.baseVal.value") == 0
}

fn walk_a_game<B: Browser>() {
    let Some((mut page, _files)) = B::showing(&game("tura convert - --to html"), DESK) else {
        return;
    };
    for (keys, status) in [
        ("ArrowLeft", "White to move"),
        ("ArrowRight", "1. e4 · eval +0.30, clock 0:03:00"),
        ("ArrowDown ArrowRight", "1... c5!?"),
        ("ArrowRight ArrowUp", "2. c3"),
        ("End", "2... d5"),
        ("ArrowLeft ArrowLeft ArrowRight", "2. c3"),
        ("Home End ArrowRight", "3. Bb5"),
    ] {
        assert_eq!(page.press(keys).text("#status"), status, "{keys}");
    }
    assert_eq!(page.click(".variation a").text(CURRENT), "1... c5!?");
    assert_eq!(page.count("#board .arrow.green, #board .ring.red"), 2);
    assert_eq!(page.click("#branches button:last-child").text("#status"), "2. c3");
    assert_eq!(page.click("#back").click("#back").text(CURRENT), "1. e4");
    // The graph ends with the third ply, so its middle is the second.
    assert_eq!(page.click("#start").click("#chart").text(CURRENT), "1... e5");
}

fn keep_the_place_in_the_address<B: Browser>(size: Size) {
    let command = "tura convert classics.pgn --to html --title Classics";
    let Some((mut page, _files)) = B::showing(command, size) else { return };
    assert!(
        page.text("h1") == "Classics" && page.shows(&["h1"]) && !white_king_is_at_top(&mut page)
    );
    let place = "[document.querySelector('select').selectedIndex, document.querySelector('.shown h2').innerText,
        document.querySelector('#board').getAttribute('aria-label')]";
    let chosen = page.press("f n n n n ArrowRight ArrowRight ArrowRight").value(place);
    assert_eq!((&chosen[0], page.reopen().value(place)), (&json!(4), chosen.clone()));
    assert!(white_king_is_at_top(&mut page));
    page.go("about:blank");
    page.back();
    assert_eq!(page.until("document.querySelector('.shown') !== null").value(place), chosen);
    page.value("location.hash = '#game=99&move=-1'");
    page.until("document.querySelector('select').selectedIndex === 0");
}

#[test]
fn keys_and_clicks_walk_a_game_and_its_variations() {
    walk_a_game::<Chromium>();
    walk_a_game::<Firefox>();
}

#[test]
fn the_address_keeps_the_game_the_move_and_the_flip() {
    keep_the_place_in_the_address::<Chromium>(DESK);
    keep_the_place_in_the_address::<Chromium>(PHONE);
    keep_the_place_in_the_address::<Firefox>(DESK);
}

#[test]
fn tags_and_comments_stay_text() {
    let command = game("tura find true - --format html --title '</title>'");
    let Some((mut page, _files)) = Chromium::showing(&command, DESK) else { return };
    assert_eq!(page.value("document.title"), "</title>");
    assert_eq!(
        page.text("h2"),
        r#"</title><script>document.title = 'run'</script> – " onmouseover="alert(1)"#
    );
    assert_eq!(page.text(".moves p"), "</main><img src=x> &amp;");
    assert_eq!(page.count("script, img, [onmouseover]"), 1);
    assert_quiet(&page);
}

/// Castling, promotion and en passant are among the moves.
#[test]
fn every_position_of_every_game_is_the_one_that_tura_has() {
    let more = "echo '1. e4 a6 2. e5 d5 3. exd6 a5 4. dxc7 a4 5. cxb8=N -- (5... Rxb8) *'";
    let command = format!("({more}; cat classics.pgn) > all.pgn; tura convert all.pgn --to html");
    let Some((mut page, files)) = Chromium::showing(&command, DESK) else { return };
    let shown = page.value(
        "articles.flatMap((_, game) => (showGame(game), nodes.map((node) => (go(node),
            [...document.querySelectorAll('#drawn use')].map((man) =>
                man.href.baseVal.slice(-1) + 'abcdefgh'[man.x.baseVal.value / 100] + (8 - man.y.baseVal.value / 100)
            ).sort().join(' ')))))",
    );
    let fens = files.shell("tura table fen all.pgn --all --variations");
    assert_eq!(shown, fens.lines().map(men_of).collect::<Value>());
}

fn men_of(fen: &str) -> String {
    let board: shakmaty::Board = fen.split(' ').next().unwrap().parse().unwrap();
    let mut men: Vec<_> =
        board.into_iter().map(|(square, piece)| format!("{}{square}", piece.char())).collect();
    men.sort();
    men.join(" ")
}

#[test]
fn each_match_opens_at_its_move_and_is_named_by_it() {
    let command = "tura find check classics.pgn --all --limit 3 --format html --notation de";
    let Some((mut page, _files)) = Chromium::showing(command, PHONE) else { return };
    let names =
        page.value("[...document.querySelector('select')].map((name) => name.text.split(':')[0])");
    assert_eq!(names, json!(["1. At 7. Lxh7+", "2. At 8. Sg5+", "3. At 9. hxg5+"]));
    assert_eq!(page.press("n").text(CURRENT), "8. Sg5+");
    assert_eq!(page.click("#earlier").text(CURRENT), "7. Lxh7+");
    assert_quiet(&page);
}

fn scroll_and_branch_after_the_list<B: Browser>() {
    let game = format!("1. e4 (1. d4) {{{}}} *", "Words. ".repeat(900));
    let command = format!("echo '{game} {game}' | tura convert - --to html");
    let Some((mut page, _files)) = B::showing(&command, DESK) else { return };
    page.value("document.querySelector('select').focus()");
    assert_eq!(page.press("ArrowDown").text("#branches .chosen"), "1. d4");
    assert_eq!(page.value("document.querySelector('select').selectedIndex"), 0);
    let scrolled = "document.querySelector('main').scrollTop > 0";
    assert_eq!(page.press("PageDown").value(scrolled), true);
    assert_eq!(page.press("PageUp").value(scrolled), false);
    assert_eq!(page.click("#flip").press("Space").value(scrolled), true);
}

#[test]
fn keys_choose_branches_and_scroll_wherever_the_focus_is() {
    scroll_and_branch_after_the_list::<Chromium>();
    scroll_and_branch_after_the_list::<Firefox>();
}

#[test]
fn a_phone_shows_each_move_with_its_comment_its_better_line_and_the_graph() {
    let pair = "Nf3 {[%eval 1] A comment.} (e3 e6) Nf6 {[%eval 0] And another.} (e6) Ng1 {Back.} (e3) Ng8 {So.} (e6) ";
    let command = format!("echo '{} *' | tura convert - --to html", pair.repeat(4));
    let Some((mut page, _files)) = Chromium::showing(&command, PHONE) else { return };
    let all = [
        "#board",
        "#hide",
        "#chart",
        CURRENT,
        "[aria-current] + p",
        "[aria-current] + p + .variation",
    ];
    for size in [PHONE, DESK].into_iter().chain(SMALL_PHONES) {
        page.resize(size);
        page.press("Home");
        for ply in 1..=16 {
            assert!(page.press("ArrowRight").shows(&all), "ply {ply} at {size:?}");
        }
        assert!(
            page.press("h Home").press(&["ArrowRight"; 15].join(" ")).shows(&all[3..5]),
            "{size:?}"
        );
        assert!(page.press("h Home").click("#chart").shows(&all), "{size:?}");
    }
    assert_quiet(&page);
}

#[test]
fn a_merged_tree_has_folds_and_its_branches_have_their_games() {
    let Some((mut page, _files)) = Chromium::showing(TREE, DESK) else { return };
    assert_eq!(page.text("#branches button"), "1. e4\n6 games, 100.0%");
    assert!(!page.text(".moves").contains("e5"));
    assert!(page.click("summary a").text(".moves").contains("1... e5 "));
    assert!(!page.text(".moves").contains('('));
    assert!(!page.press("ArrowLeft").text(".moves").contains("e5"));
    assert_quiet(&page);
}

#[test]
fn many_branches_leave_a_small_phone_its_board_and_its_moves() {
    let tries: String = "abcdefgh".chars().map(|file| format!("({file}3) ({file}4) ")).collect();
    let command =
        format!("echo '1. Nf3 {tries} * 1. e4 *' | tura convert - --to html --title Tries");
    let Some((mut page, _files)) = Chromium::showing(&command, PHONE) else { return };
    for size in SMALL_PHONES {
        page.resize(size);
        assert!(page.press("ArrowUp").shows(&[
            "#board",
            "#forward",
            "#branches .chosen",
            "h1",
            "main"
        ]));
        let height = |selector| {
            format!("document.querySelector('{selector}').getBoundingClientRect().height")
        };
        assert_eq!(
            page.value(&format!("{} > 240 && {} > 70", height("#board"), height("main"))),
            true
        );
    }
}

#[test]
fn hidden_moves_appear_as_they_are_asked_for() {
    let study = "{Task.} 1. e4 {[%cal Gg1f3] One.} (1. d4) e5 {Two.} (1... c5 2. Nf3 {Three.} d6) 2. Bc4 1-0";
    let command = format!("echo '{study}' | tura convert - --to html --hidden");
    for size in [DESK, PHONE] {
        let Some((mut page, _files)) = Chromium::showing(&command, size) else { return };
        for (keys, last_words) in [
            ("Home", "Task."),
            ("ArrowRight", "One."),
            ("ArrowRight ArrowDown", "1... c5"),
            ("ArrowRight", "Three."),
            ("Home", "Task."),
            ("h", "1–0"),
        ] {
            let shown = page.press(keys).reopen().text(".moves");
            assert!(shown.trim().ends_with(last_words), "{keys}: {shown}");
            assert_eq!(page.count("#branches button, .arrow") != 0, keys == "h");
        }
    }
}

fn sort_and_find_in_standings<B: Browser>(size: Size) {
    let command = "tura stats player club.pgn --sort points --format html";
    let Some((mut page, _files)) = B::showing(command, size) else { return };
    assert!(page.shows(&["td.place", "td.name", "td.points"]));
    assert_eq!(page.count(".name + .points") != 0, size == PHONE);
    assert_eq!(page.value("document.documentElement.scrollWidth <= innerWidth"), true);
    let names = "[...document.querySelectorAll('tr:not([hidden]) td.name')].map((cell) => cell.innerText).join('')";
    let by_points = page.value(names);
    assert_eq!(page.click("th.name").value(names), "ABCD");
    assert_eq!(page.click("th.name").value(names), "DCBA");
    assert_eq!(page.click("th.place").value(names), by_points);
    assert_eq!(page.click("input").press("c").value(names), "C");
}

#[test]
fn standings_fit_a_phone_and_can_be_sorted_and_searched() {
    sort_and_find_in_standings::<Chromium>(PHONE);
    sort_and_find_in_standings::<Chromium>(DESK);
    sort_and_find_in_standings::<Firefox>(DESK);
}

#[test]
fn a_sheet_prints_six_to_a_page_or_four_with_many_words() {
    for (words, pages) in [(19, 3), (60, 4)] {
        let task = "Word ".repeat(words);
        let title = "Word ".repeat(19);
        let command = format!(
            "tura find 'next(check)' classics.pgn --all --limit 12 --format sheet --task '{task}' --title '{title}'"
        );
        let Some((mut page, _files)) = Chromium::showing(&command, DESK) else { return };
        assert_eq!(page.count("figure svg"), 12);
        for (paper, size) in [("A4", [8.27, 11.69]), ("Letter", [8.5, 11.0])] {
            assert_eq!(page.printed_pages(size), pages, "{paper}");
        }
        assert_quiet(&page);
    }
}

#[test]
fn a_handout_prints_in_two_columns_with_the_main_line_in_bold() {
    let command =
        "(echo '1. e4 D (1. d4 d5) e5 *'; cat classics.pgn) | tura convert - --to handout";
    let Some((mut page, _files)) = Chromium::showing(command, DESK) else { return };
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    let style =
        |selector, name| format!("getComputedStyle(document.querySelector('{selector}')).{name}");
    assert_eq!(page.value(&style("main", "columnCount")), "2");
    assert_eq!(page.value(&style(".moves a", "fontWeight")), "700");
    assert_eq!(page.value(&style(".variation a", "fontWeight")), "400");
    assert_ne!(page.value(&style(".variation", "paddingLeft")), "0px");
    assert!(page.shows(&[".diagram"]));
    assert_quiet(&page);
}

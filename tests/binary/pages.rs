//! The pages, in a real browser. `transcripts/pages.md` has what needs none.

use std::fs;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::needs::Need;
use crate::sandbox::Sandbox;

const DESK: (u32, u32) = (1280, 800);
const PHONE: (u32, u32) = (360, 640);

const GAME: &str = r#"[White "</title><script>document.title = 'run'</script>"]
[Black "\" onmouseover=\"alert(1)"]

1. e4 {[%eval 0.3] [%clk 0:03:00] </main><img src=x> &amp;} e5 {[%eval 0.4]} (1... c5!? {[%cal Gg1f3][%csl Rd4]}
2. Nf3 (2. c3 d5) d6) 2. Nf3 {[%eval 0.2]} Nc6 {[%eval 0.3]} *"#;

/// `None` without a browser.
fn opened(command: &str, size: (u32, u32)) -> Option<(Browser, Sandbox)> {
    if !Need::Chromium.is_met("a test of the pages in a browser") {
        return None;
    }
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("game.pgn"), GAME).unwrap();
    assert_eq!(sandbox.shell(&format!("{command} > page.html")), "");
    Some((Browser::open(&sandbox, "page.html", size), sandbox))
}

fn count(browser: &mut Browser, selector: &str) -> Value {
    browser.value(&format!("document.querySelectorAll({selector:?}).length"))
}

#[test]
fn keys_and_clicks_walk_a_game_and_its_variations() {
    let Some((mut page, _files)) = opened("tura convert game.pgn --to html", DESK) else { return };
    for (keys, status) in [
        ("ArrowLeft", "White to move"),
        ("ArrowRight", "1. e4 · eval +0.30, clock 0:03:00"),
        ("ArrowDown ArrowRight", "1... c5!?"),
        ("ArrowRight ArrowUp", "2. c3"),
        ("End", "2... d5"),
        ("ArrowLeft ArrowLeft ArrowRight", "2. c3"),
        ("Home End ArrowRight", "2... Nc6 · eval +0.30"),
    ] {
        assert_eq!(page.press(keys).text("#status"), status, "{keys}");
    }
    assert_eq!(page.click(".variation a").text("[aria-current]"), "1... c5!?");
    assert_eq!(count(&mut page, "#board .arrow.green, #board .ring.red"), 2);
    assert_eq!(page.click("#branches button:last-child").text("#status"), "2. c3");
    assert_eq!(page.click("#back").click("#back").text("[aria-current]"), "1. e4");
    assert_eq!(page.click("#start").click(".graph").text("[aria-current]"), "1... e5");
    let king = "document.querySelector('[href=\"#piece-K\"]').y.baseVal.value";
    assert_eq!(page.value(king), 700);
    assert_eq!(page.press("f").value(king), 0);
    assert_eq!(page.complaints(), [] as [&Value; 0]);
}

#[test]
fn tags_and_comments_stay_text() {
    let command = "tura find true game.pgn --format html --title '</title>'";
    let Some((mut page, _files)) = opened(command, DESK) else { return };
    assert_eq!(page.value("document.title"), "</title>");
    assert_eq!(
        page.text("h1"),
        r#"</title><script>document.title = 'run'</script> – " onmouseover="alert(1)"#
    );
    assert_eq!(page.text(".moves p"), "</main><img src=x> &amp;");
    assert_eq!(count(&mut page, "script, img, [onmouseover]"), 1);
    assert_eq!(page.complaints(), [] as [&Value; 0]);
}

/// Castling, promotion and en passant are among the moves.
#[test]
fn every_position_of_every_game_is_the_one_that_tura_has() {
    let more = "echo '1. e4 a6 2. e5 d5 3. exd6 a5 4. dxc7 a4 5. cxb8=N -- (5... Rxb8) *'";
    let command = format!("({more}; cat classics.pgn) > all.pgn; tura convert all.pgn --to html");
    let Some((mut page, files)) = opened(&command, DESK) else { return };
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
fn each_game_of_a_list_opens_at_its_match_and_fits_a_phone() {
    let command = "tura find double_check classics.pgn --format html --notation de";
    let Some((mut page, _files)) = opened(command, PHONE) else { return };
    assert_eq!(count(&mut page, "option"), 3);
    assert_eq!(page.text("[aria-current]"), "22. Lf5+");
    assert_eq!(page.press("n").text("[aria-current]"), "10. Lg5+");
    assert_eq!(page.click("#earlier").text("[aria-current]"), "22. Lf5+");
    let is_in_sight = "['#board', '#flip', '[aria-current]'].every((selector) => {
        const box = document.querySelector(selector).getBoundingClientRect();
        return box.top >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
    })";
    assert_eq!(page.value(is_in_sight), true);
    assert_eq!(page.complaints(), [] as [&Value; 0]);
}

#[test]
fn a_sheet_prints_six_to_a_page_and_then_the_solutions() {
    let command = "tura find 'next(check)' classics.pgn --all --limit 12 --format sheet";
    let Some((mut page, _files)) = opened(command, DESK) else { return };
    assert_eq!(count(&mut page, "figure svg"), 12);
    for (paper, width, height) in [("A4", 8.27, 11.69), ("Letter", 8.5, 11.0)] {
        let size = json!({"paperWidth": width, "paperHeight": height});
        let pdf = page.call("Page.printToPDF", size)["data"].take();
        let pages = page.value(&format!(r"atob({pdf}).match(/\/Type \/Page\b/g).length"));
        assert_eq!(pages, 3, "{paper}");
    }
    assert_eq!(page.complaints(), [] as [&Value; 0]);
}

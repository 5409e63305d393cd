//! The trainer's page, solved in real browsers.

use serde_json::Value;

use crate::browser::{Browser, Chromium, DESK, Firefox, PHONE, Size};

/// A line with replies and tries; two mates; an underpromotion for Black; and castling, with an alternative.
const PUZZLES: &str = r#"(cat <<'END'
[Event "</script><img src=x>"]

{Start well.} 1. e4! {Then Nf3.} (1. f3? {Too weak.}) (1. a3) e5 2. Nf3 *

[FEN "k7/8/1K6/8/8/8/8/6RR w - - 0 1"]

1. Rh8# *

[FEN "7k/8/8/8/8/8/Q1p5/8 b - - 0 1"]

1... c1=N *

[FEN "4k3/8/8/8/8/8/8/4K2R w K - 0 1"]

1. Rh7 (1. O-O Kd7 2. Re1) *
END
) | tura find true - --format trainer"#;

trait Pupil: Browser {
    fn square(&mut self, name: &str) -> [f64; 2] {
        self.middle(&format!("[data-square={name}]"))
    }

    fn drag(&mut self, mv: &str) -> &mut Self {
        let (from, to) = (self.square(&mv[..2]), self.square(&mv[2..]));
        self.trace(from, to);
        self
    }

    fn tap(&mut self, mv: &str) -> &mut Self {
        self.click(&format!("[data-square={}]", &mv[..2]))
            .click(&format!("[data-square={}]", &mv[2..]))
    }

    fn until_on(&mut self, square: &str) -> &mut Self {
        self.until(&format!("document.querySelector('[data-on={square}]') !== null"))
    }

    fn verdict(&mut self) -> String {
        self.text("#verdict")
    }
}

impl<B: Browser> Pupil for B {}

fn solve_puzzles<B: Browser>(size: Size) -> Option<B> {
    let (mut page, _files) = B::showing(PUZZLES, size)?;
    assert!(page.shows(&["#board", "#hint", "#turn", "#task"]));
    assert_eq!(page.text("#task"), "Start well.");
    assert!(!page.text("body").contains("e4"));
    assert_eq!(page.drag("e2e5").verdict(), "");
    assert_eq!(page.drag("a2a3").verdict(), "a3 is in the notes too, but there is a better move.");
    assert_eq!(page.until_on("a2").text("#score"), "4 to go");
    assert_eq!(page.drag("f2f3").verdict(), "Not f3. Try again.");
    assert_eq!(page.text("#note"), "Too weak.");
    assert_eq!(page.until_on("f2").tap("e2e4").verdict(), "Right: 1. e4.");
    assert!(!page.until_on("e5").text("body").contains("Nf3"));
    assert_eq!(page.drag("g1f3").verdict(), "Right: 2. Nf3. It will come round again.");
    assert_eq!(page.text("#note"), "1. e4: Then Nf3.");
    assert_eq!(page.text("#source"), "</script><img src=x>");
    assert_eq!(page.click("#next").tap("g1g8").verdict(), "Right: 1. Rg8#. Solved.");
    assert_eq!(page.reopen().text("#score"), "1 of 2 at the first try · 3 to go");
    assert_eq!(page.drag("c2c1").count("#promotion button"), 4);
    assert_eq!(page.click("[aria-label='c1=N']").verdict(), "Right: 1... c1=N. Solved.");
    assert_eq!(
        page.click("#next").tap("e1g1").until_on("d7").click("#hint").verdict(),
        "Move the man on f1."
    );
    assert_eq!(page.click("#answer").text("#played"), "1. O-O Kd7 2. Re1");
    assert_eq!(page.click("#next").text("#turn"), "No. 1, again: White to move");
    page.drag("e2e4").until_on("e5").drag("g1f3").click("#next");
    assert_eq!(page.drag("h1h7").verdict(), "Right: 1. Rh7. That was the last one.");
    assert_eq!(page.reopen().text("#score"), "2 of 4 at the first try · 0 to go");
    assert_eq!(page.click("#next").text("#score"), "4 to go");
    Some(page)
}

#[test]
fn puzzles_are_solved_by_tapping_and_dragging() {
    for page in [DESK, PHONE, (320, 480)].into_iter().filter_map(solve_puzzles::<Chromium>) {
        assert_eq!(page.complaints(), [] as [&Value; 0]);
    }
    solve_puzzles::<Firefox>(DESK);
}

#[test]
fn a_repertoire_is_drilled_line_by_line() {
    let repertoire = "1. e4 (1. d4 d5) c5 (1... e6) 2. Nf3 (2. c3 Nf6) d6 *";
    let command = format!("echo '{repertoire}' | tura find true - --format trainer --side black");
    let Some((mut page, _files)) = Chromium::showing(&command, PHONE) else { return };
    assert_eq!(page.until_on("e4").text("#score"), "4 to go");
    let verdict = page.drag("e7e6").until_on("f3").verdict();
    assert_eq!(verdict, "e6 is right too. This line goes on with 1... c5.");
    page.drag("d7d6");
    for (shown, mv, line) in [
        ("e4", "e7e6", "1. e4 e6"),
        ("c3", "g8f6", "1. e4 c5 2. c3 Nf6"),
        ("d4", "d7d5", "1. d4 d5"),
    ] {
        assert_eq!(page.click("#next").until_on(shown).drag(mv).text("#played"), line);
    }
    assert_eq!(page.text("#score"), "4 of 4 at the first try · 0 to go");
}

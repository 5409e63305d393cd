//! Seeded programs: the manual's examples and random expressions, with scraps put into them.

use fastrand::Rng;

use crate::query::{Builtin, PRELUDE};
use crate::session::{Topic, vocabulary};

const SCRAPS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "\\",
    ",",
    ":",
    ";",
    "\n",
    "\r",
    "\t",
    "#",
    "#2",
    "h#1",
    "=",
    "==",
    "<",
    "-",
    "--",
    "+",
    "*",
    "/",
    "%",
    "~",
    "&",
    "|",
    "..",
    ".",
    "@",
    "@White",
    "$1",
    "!?",
    "0",
    "1",
    "960",
    "9223372036854775807",
    "none",
    "x",
    "f(x)",
    "e4",
    "e5",
    "d5",
    "Nf3",
    "exd5",
    "O-O",
    "0-0-0",
    "e8=K",
    "pe7-e5",
    "bb4",
    "Крe2",
    "с4",
    "♘",
    "1.",
    "1-0",
    "½",
    "K",
    "k",
    "N",
    "a1",
    "h8",
    "move",
    "else",
    "not",
    "and",
    "or",
    "where",
    "uk",
    "é",
    "漢",
    "\u{1B}",
    "\u{FEFF}",
    "\u{301}",
    "[A \"b\"]",
    "[FEN \"8/8/8/8/8/8/8/8\"]",
    "........",
    "K.......",
    "8/8/8/8",
    "let x = ",
    "def f(x) = ",
    "def f(x) do ",
    "for move do ",
    "for x in 1..2 do ",
    "if check do ",
    "; else ",
    "; break",
    "; end",
    "assert fails ",
    "r3k2r/1P6/8/3pP3/8/8/6p1/R3K2R w KQkq d6",
    "Kk6/8/8/8/8/8/8/pP6 b",
    "e4 (d4 {a} (c4)) e5",
];

fn expression(rng: &mut Rng, depth: usize) -> String {
    const LEAVES: &[&str] = &[
        "e4",
        "N",
        "a1..d4",
        "1",
        "-1",
        "0.5",
        "9223372036854775807",
        "2019-06-01",
        "@Date",
        "@White",
        "0",
        "none",
        "true",
        "\"a(\"",
        "@Round",
        "x",
        "played e4",
        "moves",
    ];
    const INFIXES: &[&str] = &[
        "then", "or", "and", "==", "<", "in", "matches", "contains", "|", "&", "+", "-", "*", "/",
        "//", "%",
    ];
    let Some(depth) = depth.checked_sub(1) else { return (*rng.choice(LEAVES).unwrap()).into() };
    let [one, other] = [depth, rng.usize(..=depth)].map(|depth| expression(rng, depth));
    let builtin = rng.choice(Builtin::all().collect::<Vec<_>>()).unwrap();
    match rng.u8(..10) {
        0..=2 => format!("({one} {} {other})", rng.choice(INFIXES).unwrap()),
        3 => format!(
            "({} x in {other}: {one})",
            rng.choice(["any", "every", "which", "sum", "max"]).unwrap()
        ),
        4 => format!(
            "({}: {one})",
            rng.choice(["which move", "min move", "after e4", "after -- Nf6", "let x = to"])
                .unwrap()
        ),
        5 => format!("(if {other}: {one} else {one})"),
        _ if builtin.parameters.is_empty() => builtin.name.into(),
        _ if builtin.parameters.matches(',').count() == 2 => {
            format!("{}({one}, {other}, {one})", builtin.name)
        }
        _ if builtin.parameters.contains(',') => format!("{}({one}, {other})", builtin.name),
        _ => format!("{}({one})", builtin.name),
    }
}

pub fn random_program(rng: &mut Rng) -> String {
    let examples = Builtin::all()
        .map(|builtin| builtin.example.0)
        .chain(PRELUDE.all().map(|entry| entry.test[0]));
    let examples: Vec<&str> =
        examples.chain(Topic::all().filter_map(|topic| Some(topic.example?.0))).collect();
    let words: Vec<&str> = vocabulary().collect();
    let mut text = match rng.u8(..4) {
        0 => String::new(),
        1 => expression(rng, 3),
        _ => (*rng.choice(examples).unwrap()).into(),
    };
    for _ in 0..rng.usize(..3) * rng.usize(..5) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..2) * rng.usize(..6));
        let scrap = if rng.u8(..4) == 0 { rng.choice(&words) } else { rng.choice(SCRAPS) }.unwrap();
        let space = if rng.bool() { " " } else { "" };
        text.replace_range(
            start..end,
            &format!("{space}{}{space}", scrap.repeat(if rng.u8(..40) == 0 { 70 } else { 1 })),
        );
    }
    text
}

//! Pieces and coordinates as paths, so that a diagram needs no font.

use crate::chess::{Color, Piece, Role};

pub fn piece(Piece { color, role }: Piece) -> String {
    let (outline, lines) = shape(role);
    let (body, detail) =
        if color == Color::White { ("#fff", "#1c1c1c") } else { ("#2e2e2e", "#ddd") };
    let mut paths =
        format!("<path d=\"{outline}\" fill=\"{body}\" stroke=\"#1c1c1c\" stroke-width=\"3\"/>");
    if !lines.is_empty() {
        paths += &format!(
            "<path d=\"{lines}\" fill=\"none\" stroke=\"{detail}\" stroke-width=\"2.5\"/>"
        );
    }
    paths
}

/// The outline of each piece in a square of 100, then the lines drawn on it.
fn shape(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Pawn => (
            "M27 86v-6q0-5 6-8q10-7 11-20h-7q-3-6 5-9a12 12 0 1 1 16 0q8 3 5 9h-7q1 13 11 20q6 3 6 8v6z",
            "",
        ),
        Role::Knight => (
            "M25 86v-8h6q0-12 11-20q7-5 7-12q-6 5-13 5l-7 7q-4 2-7-1l-4-4q-2-3 0-7l13-19q3-4 7-5l1-10l9 8\
             q28 4 26 58h4v8z",
            "M33 78h39M37 33l2-2M22 50l2-2M55 29q11 12 11 40",
        ),
        Role::Bishop => (
            "M24 86v-4q0-6 9-6q6-2 7-8h-3v-6q-6-6-6-15q0-12 15-24a6 6 0 1 1 8 0q15 12 15 24q0 9-6 15v6h-3\
             q1 6 7 8q9 0 9 6v4z",
            "M40 62h20M42 68h16M57 34l-8 14M35 77h30",
        ),
        Role::Rook => (
            "M24 86v-9h5l6-9l2-26l-8-7v-18h10v7h6v-7h10v7h6v-7h10v18l-8 7l2 26l6 9h5v9z",
            "M39 42h22M37 68h26M31 77h38",
        ),
        Role::Queen => (
            "M25 86v-7l5-5v-8l-13-32a5 5 0 1 1 4-2l13 20l-1-27a5 5 0 1 1 4-1l8 26l3-29a5 5 0 1 1 4 0l3 29\
             l8-26a5 5 0 1 1 4 1l-1 27l13-20a5 5 0 1 1 4 2l-13 32v8l5 5v7z",
            "M33 66h34M33 75h34",
        ),
        Role::King => (
            "M25 86v-7l5-5v-8q-14-11-14-21q1-12 14-12q7 0 12 4q0-6 5-9v-6h-6v-6h6v-7h6v7h6v6h-6v6q5 3 5 9\
             q5-4 12-4q13 0 14 12q0 10-14 21v8l5 5v7z",
            "M33 66h34M33 75h34M43 40q6 8 7 24q1-16 7-24",
        ),
    }
}

/// Strokes in a box 12 wide and 20 high.
pub const FILE_GLYPHS: [&str; 8] = [
    "M12 8v12M12 14a6 6 0 1 0 0 .1",
    "M0 0v20M12 14a6 6 0 1 0 0 .1",
    "M11 10a6 6 0 1 0 0 8",
    "M12 0v20M12 14a6 6 0 1 0 0 .1",
    "M0 14h12a6 6 0 1 0-1.5 4",
    "M11 0q-6 0-6 5v15M1 8h9",
    "M12 8v13q0 8-10 5M12 14a6 6 0 1 0 0 .1",
    "M0 0v20M0 13q3-5 7-5q4 0 4 5v7",
];
pub const RANK_GLYPHS: [&str; 8] = [
    "M2 4l5-4v20",
    "M1 4q2-4 6-4q8 2 3 9l-9 11h11",
    "M1 2q10-5 10 3q0 4-6 4q7 0 7 6q-1 8-11 3",
    "M9 20v-20l-9 14h13",
    "M11 0h-9l-1 9q11-3 11 5q-1 9-11 5",
    "M10 0q-10 1-10 14M12 14a6 6 0 1 0 0 .1",
    "M0 0h12l-8 20",
    "M10.5 4.5a4.5 4.5 0 1 0 0 .1M11.5 14.5a5.5 5.5 0 1 0 0 .1",
];

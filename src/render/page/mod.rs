//! Pages for the browser and the printer. Each is one file, with its style and script inside it.

mod caption;
mod games;
mod graph;
mod matches;
mod movetext;
mod picture;
mod sheet;
pub(super) mod table;
mod trainer;

pub use games::{GamePage, Look, MoveList};
pub use matches::{MatchPage, PageWords};
pub use picture::{Picture, choices};

use maud::{Markup, PreEscaped, html};

use crate::words::on_one_line;

pub const DOCTYPE: &str = "<!doctype html>";

/// Should some text ever get past the escaping, it could still fetch nothing.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
const BOARD_STYLE: &str =
    concat!(include_str!("assets/layout.css"), include_str!("assets/board.css"));
const BOARD_SCRIPT: &str = include_str!("assets/board.js");

/// All up to the body. `save` puts its checksum after the first line.
fn opening(title: &str, styles: &[&str]) -> String {
    let head = html! {
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        meta http-equiv="Content-Security-Policy" content=(POLICY);
        // Or the browser would ask a server for one.
        link rel="icon" href="data:,";
        title { (text(title)) }
        style { "\n" (PreEscaped(include_str!("assets/page.css"))) (PreEscaped(styles.concat())) }
    };
    format!("{DOCTYPE}\n<html lang=\"en\">\n<head>{}</head>\n<body>\n", head.into_string())
}

fn closing(scripts: &[&str]) -> String {
    let script = if scripts.is_empty() {
        String::new()
    } else {
        format!("<script>\n{}</script>\n", scripts.concat())
    };
    script + "</body>\n</html>\n"
}

/// What `board.js` draws into.
fn board() -> Markup {
    html! { svg #board viewBox="0 0 800 800" role="img" { g #drawn {} } }
}

/// The user's text, with no control character left to upset a terminal that the page is printed on.
fn text(text: &str) -> Markup {
    html! { (on_one_line(text)) }
}

//! Pages for the browser and the printer. Each is one file, with its style and script inside it.

mod games;
mod matches;
mod movetext;
mod sheet;
pub(super) mod table;

pub use games::GamePage;
pub use matches::MatchPage;

use maud::{Markup, PreEscaped, html};

use crate::words::on_one_line;

pub const DOCTYPE: &str = "<!doctype html>";

/// Should some text ever get past the escaping, it could still fetch nothing.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
const CLOSING: &str = "</body>\n</html>\n";

/// All up to the body. `save` puts its checksum after the first line.
fn opening(title: &str, style: &str) -> String {
    let head = html! {
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        meta http-equiv="Content-Security-Policy" content=(POLICY);
        // Or the browser would ask a server for one.
        link rel="icon" href="data:,";
        title { (text(title)) }
        style { "\n" (PreEscaped(include_str!("page.css"))) (PreEscaped(style)) }
    };
    format!("{DOCTYPE}\n<html lang=\"en\">\n<head>{}</head>\n<body>\n", head.into_string())
}

/// The user's text, with no control character left to upset a terminal that the page is printed on.
fn text(text: &str) -> Markup {
    html! { (on_one_line(text)) }
}

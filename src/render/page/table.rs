//! A table as a page, written a row at a time.

use maud::html;

use super::{CLOSING, text};
use crate::chess::Notation;
use crate::render::table::rows::Content;

pub fn opening(title: Option<&str>, names: &[String]) -> String {
    let head = html! { thead { tr { @for name in names { th scope="col" { (text(name)) } } } } };
    let page = super::opening(title.unwrap_or(&names.join(", ")), include_str!("table.css"));
    let heading = html! { @if let Some(title) = title { h1 { (text(title)) } "\n" } }.into_string();
    format!("{page}{heading}<table>\n{}\n<tbody>\n", head.into_string())
}

/// A cell is empty for `none`.
pub fn row(cells: &[impl Content], notation: Notation) -> String {
    let row = html! {
        tr {
            @for cell in cells {
                @let value = cell.json();
                td class=[value.is_number().then_some("number")] {
                    @if !value.is_null() { (cell.on_one_line(notation)) }
                }
            }
        }
    };
    row.into_string()
}

pub fn closing() -> String {
    format!("</tbody>\n</table>\n{CLOSING}")
}

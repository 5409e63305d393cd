//! A table as a page, written a row at a time.

use maud::html;

use super::text;
use crate::chess::Notation;
use crate::ops::{Heading, Table};
use crate::query::{Cell, DataType};
use crate::render::table::rows::Content;

const PLACES: [&str; 3] = ["place", "Rank", "No"];

fn points_column(headings: &[Heading]) -> Option<usize> {
    headings.iter().position(|heading| heading.name.eq_ignore_ascii_case("points"))
}

/// Players' statistics with their places, which those with equal points share. `None` for any other table, and
/// where rows that are left out could have more points.
pub fn with_places(table: &Table) -> Option<Table> {
    let column = points_column(&table.headings).filter(|_| table.headings[0].name == "player")?;
    let mut points: Vec<_> = table.rows.iter().map(|row| &row[column]).collect();
    if table.rows.len() < table.total_rows && !points.iter().rev().is_sorted() {
        return None;
    }
    points.sort_unstable_by(|one, other| other.cmp(one));
    let mut placed = table.clone();
    placed.headings.insert(0, Heading::new(PLACES[0], DataType::Whole));
    for row in &mut placed.rows {
        let ahead = points.partition_point(|&other| *other > row[column]);
        row.insert(0, Cell::count(ahead as u64 + 1));
    }
    Some(placed)
}

/// In standings, the classes tell `table.js` which columns a phone must keep together.
pub fn opening(title: Option<&str>, headings: &[Heading]) -> String {
    let names = Heading::names(headings);
    let points = points_column(headings);
    let player =
        points.and(headings.iter().position(|heading| heading.data_type == DataType::Text));
    let class = |column: usize| match Some(column) {
        column if column == points => Some("points"),
        column if column == player => Some("name"),
        _ => PLACES.contains(&&*names[column]).then_some("place"),
    };
    let top = html! {
        @if let Some(title) = title { h1 { (text(title)) } "\n" }
        input type="search" placeholder="Find" aria-label="Find" autocomplete="off" hidden;
    };
    let head = html! {
        thead { tr { @for (column, name) in names.iter().enumerate() { th scope="col" class=[class(column)] { (text(name)) } } } }
    };
    let page =
        super::opening(title.unwrap_or(&names.join(", ")), &[include_str!("assets/table.css")]);
    format!("{page}{}\n<main>\n<table>\n{}\n<tbody>\n", top.into_string(), head.into_string())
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
    format!("</tbody>\n</table>\n</main>\n{}", super::closing(&[include_str!("assets/table.js")]))
}

//! Lines of CSV that a spreadsheet takes as data.

use super::printable;

/// Without its line end.
pub fn line(cells: impl Iterator<Item = String>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    writer.write_record(cells.map(|cell| inert(&cell))).expect("memory can be written to");
    let bytes = writer.into_inner().expect("memory can be written to");
    let mut line = String::from_utf8_lossy(&bytes).into_owned();
    line.pop();
    line
}

/// A spreadsheet runs a cell that begins with one of these, unless an apostrophe comes first.
fn inert(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with('\t');
    let is_negative_number = cell.starts_with('-') && cell.parse::<i64>().is_ok();
    format!("{}{}", if is_formula && !is_negative_number { "'" } else { "" }, printable(cell))
}

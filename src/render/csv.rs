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
    format!("{}{}", if is_formula && !is_signed_number(cell) { "'" } else { "" }, printable(cell))
}

fn is_signed_number(cell: &str) -> bool {
    let Some(number) = cell.strip_prefix(['+', '-']) else { return false };
    number
        .splitn(2, '.')
        .all(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

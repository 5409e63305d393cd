//! A table's rows as TSV, CSV, JSON or HTML.

use std::borrow::Cow;

use serde_json::Value as Json;

use crate::chess::Notation;
use crate::io::Format;
use crate::ops::Heading;
use crate::query::{Batch, Cell, Value, plain_names};
use crate::render::{TableView, page};
use crate::undecoded;
use crate::words::printable;

pub struct RowWriter {
    format: Format,
    names: Vec<String>,
    notation: Notation,
    /// With its line end. Only CSV and HTML have one.
    pub header: String,
    /// TSV is, if it was asked for by name. What a pipe gets unasked is for other programs.
    is_for_spreadsheet: bool,
}

impl RowWriter {
    pub fn new(view: &TableView, format: Format, headings: &[Heading]) -> Self {
        let names = Heading::names(headings);
        let header = match format {
            Format::Csv => csv_line(plain_names(&names).into_iter()) + "\n",
            Format::Html => page::table::opening(view.title.as_deref(), headings),
            _ => String::new(),
        };
        Self {
            format,
            names,
            notation: view.notation,
            header,
            is_for_spreadsheet: view.format.is_some(),
        }
    }

    pub fn footer(&self) -> String {
        if self.format == Format::Html { page::table::closing() } else { String::new() }
    }

    pub fn append(&self, row: &[impl Content], text: &mut String) {
        match self.format {
            Format::Csv => {
                *text += &csv_line(row.iter().map(|cell| cell.for_csv(self.notation)));
            }
            Format::Html => *text += &page::table::row(row, self.notation),
            Format::Json => {
                *text += &json_line(&json_object(&self.names, row));
            }
            _ => {
                for (index, cell) in row.iter().enumerate() {
                    if index > 0 {
                        text.push('\t');
                    }
                    let cell = cell.on_one_line(self.notation);
                    // A spreadsheet takes the quotes off a cell, and then looks for a formula.
                    if self.is_for_spreadsheet && is_formula(cell.trim_start_matches('"')) {
                        text.push('\'');
                    }
                    *text += &cell;
                }
            }
        }
        text.push('\n');
    }
}

pub fn json_object(names: &[String], row: &[impl Content]) -> Json {
    Json::Object(names.iter().cloned().zip(row.iter().map(Content::json)).collect())
}

/// What a cell may hold, as each format writes it.
pub trait Content: Sized {
    fn on_one_line(&self, notation: Notation) -> Cow<'_, str>;
    /// Empty for `none`, as a spreadsheet has it.
    fn for_csv(&self, notation: Notation) -> String;
    fn json(&self) -> Json;
    fn add_row(row: &[Self], batch: &mut Batch);
}

impl Content for Value {
    #[inline]
    fn on_one_line(&self, notation: Notation) -> Cow<'_, str> {
        Self::on_one_line(self, notation)
    }

    fn for_csv(&self, notation: Notation) -> String {
        if *self == Self::Number(None) { String::new() } else { self.shown(notation) }
    }

    fn json(&self) -> Json {
        match self {
            Value::Squares(squares) => squares.names().into(),
            Value::Number(number) => (*number).into(),
            // Rounded as it prints.
            Value::Fraction(number) => number.to_string().parse::<f64>().ok().into(),
            Value::Truth(truth) => (*truth).into(),
            Value::Text(text) => text.as_str().into(),
            Value::Moves(moves) => moves.san().into(),
            Value::Table(table) => {
                let object = |row: &Vec<Cell>| json_object(table.column_names(), row);
                table.rows().iter().map(object).collect()
            }
        }
    }

    fn add_row(row: &[Self], batch: &mut Batch) {
        batch.push(row);
    }
}

impl Content for Cell {
    fn on_one_line(&self, notation: Notation) -> Cow<'_, str> {
        Self::on_one_line(self, notation)
    }

    fn for_csv(&self, notation: Notation) -> String {
        if self.is_none() { String::new() } else { self.shown(notation) }
    }

    fn json(&self) -> Json {
        match self {
            Self::Value(value) => value.json(),
            // Rounded as it prints.
            Self::Decimal(_) => self.shown(Notation::SAN).parse::<f64>().ok().into(),
            Self::Square(square) => square.to_string().into(),
        }
    }

    fn add_row(row: &[Self], batch: &mut Batch) {
        batch.push_cells(row);
    }
}

/// A line that a spreadsheet takes as data, without its end.
fn csv_line(cells: impl Iterator<Item = String>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    writer.write_record(cells.map(|cell| inert(&cell))).expect("memory can be written to");
    let bytes = writer.into_inner().expect("memory can be written to");
    let mut line = String::from_utf8_lossy(&bytes).into_owned();
    line.pop();
    line
}

fn inert(cell: &str) -> String {
    format!("{}{}", if is_formula(cell) { "'" } else { "" }, printable(cell))
}

/// A spreadsheet runs such a cell, unless an apostrophe comes first.
fn is_formula(cell: &str) -> bool {
    let has_sign = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with('\t');
    has_sign && !is_signed_number(cell)
}

fn is_signed_number(cell: &str) -> bool {
    let Some(number) = cell.strip_prefix(['+', '-']) else { return false };
    number
        .splitn(2, '.')
        .all(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// JSON may hold the control characters above U+001F raw, but a terminal would obey them.
pub fn json_line(json: &Json) -> String {
    let mut line = String::new();
    for letter in json.to_string().chars() {
        match undecoded::byte_of(letter) {
            Some(byte) => line += &format!("\\\\x{byte:02X}"),
            None if letter.is_control() => line += &format!("\\u{:04x}", u32::from(letter)),
            None => line.push(letter),
        }
    }
    line
}

//! Matches as a list, FENs, JSON or CSV.

use serde_json::{Map, Value as Json, json};

use super::{json, on_one_line, printable};
use crate::chess::Notation;
use crate::query::Value;
use crate::search::{Hit, Spot};

const CSV_TAGS: [&str; 5] = ["White", "Black", "Event", "Date", "Result"];

/// What the rows of one listing have in common.
pub struct Listing {
    pub files: Vec<String>,
    /// The columns' expressions, as written.
    pub columns: Vec<String>,
    pub notation: Notation,
    /// Whether long names are cut to keep the columns straight, which suits only a screen.
    pub is_clipped: bool,
}

impl Listing {
    /// The game's number, and its file if there are several.
    pub fn address(&self, spot: Spot) -> String {
        match &self.files[..] {
            [_] => spot.game.to_string(),
            files => format!("{}:{}", on_one_line(&files[spot.file]), spot.game),
        }
    }

    pub fn row(&self, number: &str, hit: &Hit) -> String {
        let cell = |name, width: usize| {
            let tag = hit.tag(name);
            let text = if tag.is_empty() { "?".into() } else { on_one_line(&tag) };
            if self.is_clipped { format!("{text:width$.width$}") } else { format!("{text:width$}") }
        };
        let played =
            hit.played().map_or("start".into(), |(before, mv)| self.notation.numbered(before, mv));
        let columns: String = hit
            .columns
            .iter()
            .map(|value| format!("  {}", one_line(value, self.notation)))
            .collect();
        let (white, black, event) = (cell("White", 14), cell("Black", 14), cell("Event", 12));
        let row = format!(
            "{number:>5} {white} {black} {event} {} {} {played:11}{columns}",
            cell("Date", 10),
            cell("Result", 7)
        );
        row.trim_end().into()
    }

    pub fn fen(&self, hit: &Hit) -> String {
        hit.columns
            .iter()
            .fold(hit.position().fen(), |line, value| line + "\t" + &one_line(value, self.notation))
    }

    pub fn json(&self, spot: Spot, hit: &Hit) -> String {
        let mut tags = Map::new();
        for (name, value) in hit.header().pairs() {
            tags.entry(name).or_insert(value.into());
        }
        let columns: Map<String, Json> =
            self.columns.iter().cloned().zip(hit.columns.iter().map(json::of)).collect();
        json::line(&json!({
            "file": self.files[spot.file],
            "game": spot.game,
            "ply": spot.ply,
            "move": hit.played().map(|(before, mv)| Notation::SAN.write(before, mv)),
            "fen": hit.position().fen(),
            "tags": tags,
            "columns": columns,
        }))
    }

    pub fn csv_header(&self) -> String {
        let fixed = ["file", "game"].into_iter().chain(CSV_TAGS).chain(["ply", "move", "fen"]);
        csv_line(fixed.map(String::from).chain(self.columns.iter().cloned()))
    }

    pub fn csv(&self, spot: Spot, hit: &Hit) -> String {
        let played =
            hit.played().map(|(before, mv)| self.notation.write(before, mv)).unwrap_or_default();
        let column = |value: &Value| {
            if *value == Value::Number(None) { String::new() } else { value.shown(self.notation) }
        };
        let cells = [self.files[spot.file].clone(), spot.game.to_string()]
            .into_iter()
            .chain(CSV_TAGS.map(|name| hit.tag(name).into_owned()))
            .chain([spot.ply.to_string(), played, hit.position().fen()])
            .chain(hit.columns.iter().map(column));
        csv_line(cells)
    }
}

pub fn one_line(value: &Value, notation: Notation) -> String {
    on_one_line(&value.shown(notation).replace('\n', " ")).into_owned()
}

/// A spreadsheet runs a cell that begins with one of these, unless an apostrophe comes first.
fn inert(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with('\t');
    let is_negative_number = cell.starts_with('-') && cell.parse::<i64>().is_ok();
    format!("{}{}", if is_formula && !is_negative_number { "'" } else { "" }, printable(cell))
}

fn csv_line(cells: impl Iterator<Item = String>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    writer.write_record(cells.map(|cell| inert(&cell))).expect("memory can be written to");
    let mut line = String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to"))
        .into_owned();
    line.pop();
    line
}

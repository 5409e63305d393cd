//! Matches as a list, games, FENs, JSON, CSV or TSV.

use std::fmt::Write;

use encoding_rs::Encoding;
use serde_json::{Map, Value as Json, json};

use super::listing::Listing;
use super::{Medium, Reporter, RowWriter, TableFormat, json, on_one_line, value_on_one_line};
use crate::chess::Notation;
use crate::error::Result;
use crate::ops::{Hit, Row, Variations};
use crate::pgn::Copier;
use crate::query::Value;
use crate::store::{Collection, GameFile, GameNumber};

const CSV_TAGS: [&str; 5] = ["White", "Black", "Event", "Date", "Result"];
/// Each with its least width.
const LISTED_TAGS: [(&str, usize); 5] =
    [("White", 14), ("Black", 14), ("Event", 12), ("Date", 10), ("Result", 7)];
const MOVE_WIDTH: usize = 11;
const USUAL_LINE_BYTES: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchFormat {
    List,
    Pgn,
    Fen,
    Json,
    Csv,
    Tsv,
}

/// What the rows of one search have in common.
pub struct MatchWriter {
    pub format: MatchFormat,
    /// Their names.
    columns: Vec<String>,
    /// Whether JSON, CSV and TSV have the variation's number.
    with_variation: bool,
    /// For a list on a screen.
    listing: Option<Listing>,
    /// For CSV and TSV.
    rows: RowWriter,
    notation: Notation,
    files: Vec<String>,
    copier: Copier,
    /// Games are copied in the one that they were read in.
    encoding: Option<&'static Encoding>,
}

impl MatchWriter {
    pub fn new(
        format: MatchFormat,
        columns: Vec<String>,
        variations: Variations,
        collection: &Collection,
        notation: Notation,
        medium: Medium,
    ) -> Self {
        let usual = ["file", "game"].into_iter().chain(CSV_TAGS).chain(["ply", "move", "fen"]);
        let with_variation = variations == Variations::On;
        let usual = usual.chain(with_variation.then_some("variation"));
        let names = usual.map(String::from).chain(columns.iter().cloned()).collect();
        let separated =
            if format == MatchFormat::Csv { TableFormat::Csv } else { TableFormat::Tsv };
        Self {
            format,
            listing: match medium {
                Medium::Screen(screen) => Some(Listing::new(&columns, notation, screen)),
                Medium::Pipe | Medium::Json => None,
            },
            columns,
            rows: RowWriter::new(separated, names, notation),
            with_variation,
            copier: Copier::default(),
            notation,
            files: collection.files().iter().map(GameFile::name).collect(),
            encoding: collection.options().encoding,
        }
    }

    pub fn begin(&self, out: &mut Reporter) -> Result<()> {
        self.rows.begin(out)
    }

    /// Comes after a failure too, since rows may be waiting.
    pub fn finish(&mut self, out: &mut Reporter) -> Result<()> {
        self.listing.as_mut().map_or(Ok(()), |listing| listing.finish(out))?;
        out.flush()
    }

    pub fn write(&mut self, row: &Row, out: &mut Reporter) -> Result<()> {
        match self.format {
            MatchFormat::List => self.list(self.game_label(row.number), &row.hit, out),
            MatchFormat::Pgn => {
                let copy = self.copier.copy(&row.hit.text)?;
                match self.encoding {
                    Some(encoding) => {
                        out.write(&encoding.encode(&String::from_utf8_lossy(&copy)).0)
                    }
                    None => out.write(&copy),
                }
            }
            MatchFormat::Fen => out.line(&self.fen(&row.hit)),
            MatchFormat::Json => out.line(&self.json(row)),
            MatchFormat::Csv | MatchFormat::Tsv => self.rows.write(&self.cells(row), out),
        }
    }

    /// The game's number, and its file if there are several.
    fn game_label(&self, GameNumber { file, in_file }: GameNumber) -> String {
        match &self.files[..] {
            [_] => in_file.to_string(),
            files => format!("{}:{in_file}", on_one_line(&files[file])),
        }
    }

    /// A line of a list, which begins with the label.
    pub fn list(&mut self, label: String, hit: &Hit, out: &mut Reporter) -> Result<()> {
        if let Some(listing) = &mut self.listing {
            return listing.write(label, hit, out);
        }
        let mut line = String::with_capacity(USUAL_LINE_BYTES);
        let _ = write!(line, "{label:>5}");
        for (name, width) in LISTED_TAGS {
            let tag = hit.tag(name);
            add_cell(
                &mut line,
                &if tag.is_empty() { "?".into() } else { on_one_line(&tag) },
                width,
            );
        }
        add_cell(&mut line, &hit.numbered_move(self.notation), MOVE_WIDTH);
        line += &self.columns_after("  ", hit);
        out.line(line.trim_end())
    }

    fn fen(&self, hit: &Hit) -> String {
        hit.position().fen() + &self.columns_after("\t", hit)
    }

    fn columns_after(&self, separator: &str, hit: &Hit) -> String {
        let cell = |value| format!("{separator}{}", value_on_one_line(value, self.notation));
        hit.columns.iter().map(cell).collect()
    }

    fn json(&self, Row { number, hit }: &Row) -> String {
        let mut tags = Map::new();
        for (name, value) in hit.header().pairs() {
            tags.entry(name).or_insert(value.into());
        }
        let columns: Map<String, Json> =
            self.columns.iter().cloned().zip(hit.columns.iter().map(json::of)).collect();
        let mut object = json!({
            "file": self.files[number.file],
            "game": number.in_file,
            "ply": hit.ply,
            "move": hit.played().map(|(before, mv)| Notation::SAN.write(before, mv)),
            "fen": hit.position().fen(),
            "tags": tags,
            "columns": columns,
        });
        if self.with_variation {
            object["variation"] = hit.variation.into();
        }
        json::line(&object)
    }

    fn cells(&self, Row { number, hit }: &Row) -> Vec<Value> {
        let played =
            hit.played().map(|(before, mv)| self.notation.write(before, mv)).unwrap_or_default();
        let usual = [self.files[number.file].clone(), number.in_file.to_string()]
            .into_iter()
            .chain(CSV_TAGS.map(|name| hit.tag(name).into_owned()))
            .chain([hit.ply.to_string(), played, hit.position().fen()])
            .chain(self.with_variation.then(|| hit.variation.to_string()));
        usual.map(Value::Text).chain(hit.columns.iter().cloned()).collect()
    }
}

fn add_cell(line: &mut String, text: &str, width: usize) {
    line.push(' ');
    line.push_str(text);
    line.extend(std::iter::repeat_n(' ', width.saturating_sub(text.chars().count())));
}

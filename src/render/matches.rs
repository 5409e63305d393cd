//! Matches as a list, games, FENs, JSON or CSV.

use encoding_rs::Encoding;
use serde_json::{Map, Value as Json, json};

use super::{Reporter, csv, json, on_one_line, value_on_one_line};
use crate::chess::Notation;
use crate::error::Result;
use crate::ops::{Hit, Row};
use crate::pgn::Copier;
use crate::query::Value;
use crate::store::{Collection, GameFile, GameNumber};

const CSV_TAGS: [&str; 5] = ["White", "Black", "Event", "Date", "Result"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchFormat {
    List,
    Pgn,
    Fen,
    Json,
    Csv,
}

/// What the rows of one search have in common.
pub struct MatchWriter {
    pub format: MatchFormat,
    /// The columns' expressions, as written.
    pub columns: Vec<String>,
    /// Whether long names are cut to keep a list straight, which suits only a screen.
    pub is_clipped: bool,
    notation: Notation,
    files: Vec<String>,
    copier: Copier,
    /// Games are copied in the one that they were read in.
    encoding: Option<&'static Encoding>,
}

impl MatchWriter {
    pub fn new(format: MatchFormat, collection: &Collection, notation: Notation) -> Self {
        Self {
            format,
            columns: Vec::new(),
            copier: Copier::default(),
            is_clipped: false,
            notation,
            files: collection.files().iter().map(GameFile::name).collect(),
            encoding: collection.options().encoding,
        }
    }

    pub fn begin(&self, out: &mut Reporter) -> Result<()> {
        if self.format != MatchFormat::Csv {
            return Ok(());
        }
        let fixed = ["file", "game"].into_iter().chain(CSV_TAGS).chain(["ply", "move", "fen"]);
        out.line(&csv::line(fixed.map(String::from).chain(self.columns.iter().cloned())))
    }

    pub fn write(&mut self, row: &Row, out: &mut Reporter) -> Result<()> {
        match self.format {
            MatchFormat::List => out.line(&self.listed(&self.game_label(row.number), &row.hit)),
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
            MatchFormat::Csv => out.line(&self.csv(row)),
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
    pub fn listed(&self, label: &str, hit: &Hit) -> String {
        let cell = |name, width: usize| {
            let tag = hit.tag(name);
            let text = if tag.is_empty() { "?".into() } else { on_one_line(&tag) };
            if self.is_clipped { format!("{text:width$.width$}") } else { format!("{text:width$}") }
        };
        let cells = [("White", 14), ("Black", 14), ("Event", 12), ("Date", 10), ("Result", 7)];
        let tags = cells.map(|(name, width)| cell(name, width)).join(" ");
        let played =
            hit.played().map_or("start".into(), |(before, mv)| self.notation.numbered(before, mv));
        let line = format!("{label:>5} {tags} {played:11}{}", self.columns_after("  ", hit));
        line.trim_end().into()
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
        json::line(&json!({
            "file": self.files[number.file],
            "game": number.in_file,
            "ply": hit.ply,
            "move": hit.played().map(|(before, mv)| Notation::SAN.write(before, mv)),
            "fen": hit.position().fen(),
            "tags": tags,
            "columns": columns,
        }))
    }

    fn csv(&self, Row { number, hit }: &Row) -> String {
        let played =
            hit.played().map(|(before, mv)| self.notation.write(before, mv)).unwrap_or_default();
        let column = |value: &Value| {
            if *value == Value::Number(None) { String::new() } else { value.shown(self.notation) }
        };
        let cells = [self.files[number.file].clone(), number.in_file.to_string()]
            .into_iter()
            .chain(CSV_TAGS.map(|name| hit.tag(name).into_owned()))
            .chain([hit.ply.to_string(), played, hit.position().fen()])
            .chain(hit.columns.iter().map(column));
        csv::line(cells)
    }
}

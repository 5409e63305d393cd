//! Matches as a list, games, FENs, JSON or the rows of a table.

use std::fmt::Write;
use std::sync::LazyLock;

use encoding_rs::Encoding;
use serde_json::{Map, json};

use super::grid::MATCH_NUMBER;
use super::listing::{Listing, usual_cells, usual_names};
use super::rows::{json_line, json_object};
use crate::chess::{Notation, Tags};
use crate::error::Result;
use crate::io::{Format, TextEncoding};
use crate::ops::{Heading, Hit, Request, Row, Search, Select, Variations};
use crate::pgn::Copier;
use crate::query::{DataType, Value};
use crate::render::{Medium, Reporter, TablePrinter, TableView};
use crate::store::{Collection, GameFile, GameNumber, Notice, Observer};
use crate::words::on_one_line;

const ROW_TAGS: [&str; 5] = ["White", "Black", "Event", "Date", "Result"];
/// Each with its least width.
const LISTED_TAGS: [(&str, usize); 5] =
    [("White", 14), ("Black", 14), ("Event", 12), ("Date", 10), ("Result", 7)];
/// Those above, and those by which a screen names a game without players.
static SHOWN_TAGS: LazyLock<Vec<&str>> = LazyLock::new(|| [&ROW_TAGS[..], &Tags::OF_NAME].concat());
const MOVE_WIDTH: usize = 11;
const USUAL_LINE_BYTES: usize = 128;

pub struct MatchPrinter<'v> {
    form: Form<'v>,
    /// Their names.
    columns: Vec<String>,
    /// Whether JSON and rows have the variation's number.
    with_variation: bool,
    notation: Notation,
    files: Vec<String>,
}

enum Form<'v> {
    Screen(Listing),
    Window(TablePrinter<'v>),
    List,
    /// Games are copied in the encoding that they were read in.
    Pgn(Copier, TextEncoding),
    Fen,
    Json,
    Rows(TablePrinter<'v>),
}

impl<'v> MatchPrinter<'v> {
    pub fn begin(
        view: &'v TableView,
        request: &Request,
        search: &Search,
        collection: &Collection,
        out: &mut Reporter,
    ) -> Result<Self> {
        let (columns, notation) = (request.column_names(), view.notation());
        let with_variation = request.variations == Variations::On;
        let text = |name| Heading::new(name, DataType::Text);
        let whole = |name| Heading::new(name, DataType::Whole);
        let form = match (view.format_or(Format::List), view.medium) {
            (Some(Format::List) | None, Medium::Screen(screen)) => {
                Form::Screen(Listing::new(&columns, notation, screen))
            }
            (None, Medium::Window) => {
                let mut headings = vec![whole(MATCH_NUMBER)];
                headings.extend(usual_names().map(text).chain(request.headings(search)));
                Form::Window(view.begin(headings, out)?)
            }
            (Some(Format::List), _) => Form::List,
            (Some(Format::Pgn), _) => Form::Pgn(
                Copier::default(),
                TextEncoding::unmarked(
                    collection.options().encoding.map(Encoding::output_encoding),
                ),
            ),
            (Some(Format::Fen), _) => Form::Fen,
            (Some(Format::Json), _) => Form::Json,
            _ => {
                let mut headings = vec![text("file"), whole("game")];
                headings.extend(ROW_TAGS.map(text));
                headings.extend([whole("ply"), text("move"), text("fen")]);
                headings.extend(with_variation.then(|| whole("variation")));
                headings.extend(request.headings(search));
                Form::Rows(view.begin(headings, out)?)
            }
        };
        let files = collection.files().iter().map(GameFile::name).collect();
        Ok(Self { form, columns, with_variation, notation, files })
    }

    /// The search, told what its matches must come with.
    pub fn fitted(&self, search: &Search) -> Search {
        let search = search.clone();
        match self.form {
            // A game is copied once, however many of its positions match.
            Form::Pgn(..) => Search { with_text: true, select: Select::One, ..search },
            Form::Json => search,
            _ => Search { only_tags: Some(&SHOWN_TAGS), ..search },
        }
    }

    /// Comes after a failure too, since rows may be waiting.
    pub fn finish(self, out: &mut Reporter) -> Result<()> {
        match self.form {
            Form::Screen(mut listing) => listing.finish(out)?,
            Form::Window(rows) | Form::Rows(rows) => rows.finish(out)?,
            _ => {}
        }
        out.flush()
    }

    /// A list shows the match's number if it has one, and otherwise the game's.
    pub fn write(&mut self, number: Option<usize>, row: &Row, out: &mut Reporter) -> Result<()> {
        let label =
            || number.map_or_else(|| game_label(row.number, &self.files), |n| n.to_string());
        match &mut self.form {
            Form::Screen(listing) => listing.write(label(), &row.hit, out),
            Form::Window(rows) => {
                let mut cells = vec![Value::Number(number.and_then(|it| it.try_into().ok()))];
                cells.extend(usual_cells(&row.hit, self.notation).map(Value::Text));
                cells.extend_from_slice(&row.hit.columns);
                rows.write(cells, out)
            }
            Form::List => out.line(self.listed(&label(), &row.hit).trim_end()),
            Form::Pgn(copier, encoding) => {
                let warn = |warning| out.notice(Notice::Warning(warning));
                let copy = copier.copy(row.hit.text(), warn)?;
                out.write(&encoding.encode(&copy)?)
            }
            Form::Fen => {
                out.line(&(row.hit.position().fen() + &self.columns_after("\t", &row.hit)))
            }
            Form::Json => out.line(&self.json(row)),
            Form::Rows(rows) => {
                let file = &self.files[row.number.file];
                rows.write(cells(row, file, self.notation, self.with_variation), out)
            }
        }
    }

    fn listed(&self, label: &str, hit: &Hit) -> String {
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
        line + &self.columns_after("  ", hit)
    }

    fn columns_after(&self, separator: &str, hit: &Hit) -> String {
        let cell = |value: &Value| format!("{separator}{}", value.on_one_line(self.notation));
        hit.columns.iter().map(cell).collect()
    }

    fn json(&self, Row { number, hit }: &Row) -> String {
        let mut tags = Map::new();
        for (name, value) in hit.header().pairs() {
            tags.entry(name).or_insert(value.into());
        }
        let mut object = json!({
            "file": self.files[number.file],
            "game": number.in_file,
            "ply": hit.ply,
            "move": hit.played().map(|(before, mv)| Notation::SAN.write(before, mv)),
            "fen": hit.position().fen(),
            "tags": tags,
            "columns": json_object(&self.columns, &hit.columns),
        });
        if self.with_variation {
            object["variation"] = hit.variation.into();
        }
        json_line(&object)
    }
}

/// The game's number, and its file if there are several.
fn game_label(GameNumber { file, in_file }: GameNumber, files: &[String]) -> String {
    match files {
        [_] => in_file.to_string(),
        _ => format!("{}:{in_file}", on_one_line(&files[file])),
    }
}

fn cells(
    Row { number, hit }: &Row,
    file: &str,
    notation: Notation,
    with_variation: bool,
) -> Vec<Value> {
    let count = |count: usize| Value::Number(count.try_into().ok());
    let played = hit.played().map(|(before, mv)| notation.write(before, mv)).unwrap_or_default();
    let mut cells = vec![Value::Text(file.into()), count(number.in_file)];
    cells.extend(ROW_TAGS.map(|name| Value::Text(hit.tag(name).into())));
    cells.extend([count(hit.ply), Value::Text(played), Value::Text(hit.position().fen())]);
    cells.extend(with_variation.then(|| count(hit.variation)));
    cells.extend(hit.columns.iter().cloned());
    cells
}

fn add_cell(line: &mut String, text: &str, width: usize) {
    line.push(' ');
    line.push_str(text);
    line.extend(std::iter::repeat_n(' ', width.saturating_sub(text.chars().count())));
}

//! A list of matches for a person: aligned, and no wider than the screen.

use std::time::Duration;

use super::layout::{Field, Layout, Screen};
use crate::chess::{Notation, Tags};
use crate::error::Result;
use crate::host::Instant;
use crate::ops::Hit;
use crate::query::Value;
use crate::render::{Output, Reporter};
use crate::words::on_one_line;

/// The widths are taken from the first rows: so many, or those found in this time.
const SAMPLE_ROWS: usize = 100_000;
const SAMPLE_TIME: Duration = Duration::from_millis(500);

const FIELDS: [(&str, Field); 7] = [
    ("", Field::NUMBER),
    ("White", Field::text(10)),
    ("Black", Field::text(10)),
    ("Event", Field::text(8).optional()),
    ("Date", Field::WHOLE.optional()),
    ("Result", Field::WHOLE),
    ("Move", Field::WHOLE),
];

pub struct Listing {
    screen: Screen,
    notation: Notation,
    /// With none of the user's, the usual columns need no header.
    columns: Vec<String>,
    fields: Vec<Field>,
    sample: Vec<Vec<String>>,
    began: Instant,
    layout: Option<Layout>,
}

impl Listing {
    pub fn new(columns: &[String], notation: Notation, screen: Screen) -> Self {
        Self {
            screen,
            notation,
            columns: columns.iter().map(|name| on_one_line(name).into_owned()).collect(),
            fields: Vec::new(),
            sample: Vec::new(),
            began: Instant::now(),
            layout: None,
        }
    }

    pub fn write(&mut self, label: String, hit: &Hit, out: &mut Reporter) -> Result<()> {
        let row = self.row(label, hit);
        if let Some(layout) = &self.layout {
            return out.line(&layout.line(&row));
        }
        if self.sample.is_empty() {
            let field = |value: &Value| match value {
                Value::Number(_) | Value::Fraction(_) => Field::NUMBER,
                _ => Field::text(16),
            };
            let usual = FIELDS.iter().map(|&(_, field)| field);
            self.fields = usual.chain(hit.columns.iter().map(field)).collect();
        }
        self.sample.push(row);
        if self.sample.len() == SAMPLE_ROWS || self.began.elapsed() > SAMPLE_TIME {
            self.finish(out)?;
        }
        Ok(())
    }

    /// Writes the rows that are waiting.
    pub fn finish(&mut self, out: &mut Reporter) -> Result<()> {
        let mut rows = std::mem::take(&mut self.sample);
        if rows.is_empty() {
            return Ok(());
        }
        let has_header = !self.columns.is_empty();
        if has_header {
            let is_filled = |index: usize| rows.iter().any(|row| !row[index].is_empty());
            let name = |(index, (name, _)): (usize, &(&str, _))| {
                if is_filled(index) { (*name).into() } else { String::new() }
            };
            let usual = FIELDS.iter().enumerate().map(name);
            rows.insert(0, usual.chain(self.columns.iter().cloned()).collect());
        }
        let layout = self.layout.insert(Layout::fitting(&self.fields, &rows, self.screen));
        if has_header {
            out.emit(Output::Styled(layout.header(&rows.remove(0))))?;
        }
        rows.iter().try_for_each(|row| out.line(&layout.line(row)))
    }

    fn row(&self, label: String, hit: &Hit) -> Vec<String> {
        let own = hit.columns.iter().map(|value| value.on_one_line(self.notation).into_owned());
        [label].into_iter().chain(usual_cells(hit, self.notation)).chain(own).collect()
    }
}

/// The names of the [`usual_cells`].
pub fn usual_names() -> impl Iterator<Item = &'static str> {
    FIELDS[1..].iter().map(|&(name, _)| name)
}

pub fn usual_cells(hit: &Hit, notation: Notation) -> impl Iterator<Item = String> + use<> {
    let tag = |name| on_one_line(&hit.tag(name)).into_owned();
    let known = |text: String| if text.is_empty() { "?".into() } else { text };
    let is_unnamed = |side| matches!(&*hit.tag(side), "" | "?");
    let names = ["White", "Black", "Event"].map(|name| known(tag(name)));
    let names = match &names {
        [.., event] if is_unnamed("White") && is_unnamed("Black") => {
            // Lichess writes a study's Event as its own name, a colon and the chapter's.
            let (study, chapter) = event.split_once(": ").unwrap_or(("", event));
            let named = Tags::OF_NAME.map(tag).into_iter().find(|name| !name.is_empty());
            [named.unwrap_or_else(|| chapter.into()), String::new(), study.into()]
        }
        _ => names,
    };
    names.into_iter().chain([tag("Date"), tag("Result"), hit.numbered_move(notation)])
}

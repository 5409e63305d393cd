//! Choosing how a table is shown: for a person, in a format, or as values.

pub(super) mod grid;
pub(super) mod layout;
pub(super) mod listing;
pub(super) mod matches;
mod parquet;
pub(super) mod rows;
pub(super) mod screen;
pub(super) mod writer;

use std::borrow::Cow;

use super::page::table::with_places;
use super::{Medium, Output, Reporter, TableWriter};
use crate::chess::{Color, Notation};
use crate::error::Result;
use crate::io::Format;
use crate::limits;
use crate::ops::{Heading, Published, Table};
use crate::query::{Cell, Value};
use grid::{Choice, Grid};
use screen::ScreenTable;

#[derive(Clone)]
pub struct TableView {
    pub medium: Medium,
    /// With none, it is whatever suits the medium.
    pub format: Option<Format>,
    pub notation: Notation,
    /// The side at the bottom of a heat map.
    pub orientation: Color,
    /// How many rows the user has asked for.
    pub limit: Option<usize>,
    /// For a page.
    pub title: Option<String>,
    /// For a window.
    pub choice: Choice,
}

impl TableView {
    /// `piped` is the one for a pipe. `None` is no text, but a screen's table or values.
    pub(super) fn format_or(&self, piped: Format) -> Option<Format> {
        self.format.or(match self.medium {
            Medium::Pipe => Some(piped),
            Medium::Json => Some(Format::Json),
            Medium::Screen(_) | Medium::Window | Medium::Values => None,
        })
    }

    /// That in which moves are to be grouped. What is for programs stays English.
    pub fn notation(&self) -> Notation {
        match (self.format_or(Format::Tsv), self.medium) {
            (Some(Format::Json | Format::Parquet), _) | (None, Medium::Values) => Notation::SAN,
            _ => self.notation,
        }
    }

    /// A page has the form that is for people, if there is one, and its title.
    pub fn suited<'t>(&self, table: &'t Table) -> (Self, Cow<'t, Table>) {
        match table.published.as_deref() {
            _ if self.format != Some(Format::Html) => (self.clone(), Cow::Borrowed(table)),
            Some(Published { title, table, .. }) => {
                let title =
                    self.title.clone().or(Some(title.clone()).filter(|title| !title.is_empty()));
                (Self { title, ..self.clone() }, Cow::Borrowed(table))
            }
            None => (self.clone(), with_places(table).map_or(Cow::Borrowed(table), Cow::Owned)),
        }
    }

    pub fn show(&self, table: &Table, out: &mut Reporter) -> Result<()> {
        let (view, table) = self.suited(table);
        if let TablePrinter::Writing(mut writer) = view.begin(table.headings.clone(), out)? {
            table.rows.iter().try_for_each(|row| out.write_all(writer.row(row)?))?;
            return out.write_all(writer.finish()?);
        }
        out.emit(match self.on_screen() {
            Some(screen) => Output::Styled(screen.draw(&table)),
            None if matches!(self.medium, Medium::Window) => {
                Output::Grid(Grid::in_window(&table, self))
            }
            None => Output::Table(table.into_owned().into_values()),
        })
    }

    /// For rows that come one at a time.
    pub fn begin(&self, headings: Vec<Heading>, out: &mut Reporter) -> Result<TablePrinter<'_>> {
        let Some(format) = self.format_or(Format::Tsv) else {
            return Ok(TablePrinter::Held(self, Table::new(headings, Vec::new())));
        };
        let writer = TableWriter::new(self, format, &headings)?;
        out.write_all(writer.header()).map(|()| TablePrinter::Writing(writer))
    }

    fn room(&self) -> usize {
        match self.medium {
            Medium::Window => limits::WINDOW_ROWS,
            _ => self.on_screen().map_or(usize::MAX, |screen| screen.room(0)),
        }
    }

    fn on_screen(&self) -> Option<ScreenTable> {
        let Self { medium: Medium::Screen(screen), notation, orientation, limit, .. } = *self
        else {
            return None;
        };
        Some(ScreenTable { screen, notation, orientation, limit })
    }
}

pub enum TablePrinter<'v> {
    /// With the rows that will be shown, and the count of all.
    Held(&'v TableView, Table),
    Writing(TableWriter),
}

impl TablePrinter<'_> {
    pub fn write(&mut self, row: Vec<Value>, out: &mut Reporter) -> Result<()> {
        match self {
            Self::Held(view, table) => {
                table.total_rows += 1;
                if table.total_rows <= view.room() {
                    table.rows.push(row.into_iter().map(Cell::Value).collect());
                }
                Ok(())
            }
            Self::Writing(writer) => out.write_all(writer.row(&row)?),
        }
    }

    pub fn finish(self, out: &mut Reporter) -> Result<()> {
        match self {
            Self::Held(view, table) => view.show(&table, out),
            Self::Writing(writer) => out.write_all(writer.finish()?),
        }
    }
}

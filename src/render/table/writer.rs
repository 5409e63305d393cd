//! A table in any format, as its rows come.

use std::mem::replace;

use super::TableView;
use super::parquet::{ParquetWriter, failure};
use super::rows::{Content, RowWriter};
use crate::error::{Error, Result};
use crate::io::Format;
use crate::ops::{self, Heading, Search};
use crate::query::{Batch, Value};
use crate::store::{Observer, Scan};

/// Each method gives the bytes that are ready.
pub enum TableWriter {
    Text(RowWriter),
    Parquet { file: Box<ParquetWriter>, empty: Batch, pending: Batch },
}

impl TableWriter {
    pub fn new(view: &TableView, format: Format, headings: &[Heading]) -> Result<Self> {
        if format != Format::Parquet {
            return Ok(Self::Text(RowWriter::new(view, format, headings)));
        }
        if view.medium.is_screen() {
            return Err(Error::value("Parquet is not text, so a terminal cannot show it")
                .with_help("end the command with `> table.parquet`"));
        }
        let empty = Heading::empty_batch(headings);
        let file = Box::new(ParquetWriter::new(&empty).map_err(failure)?);
        Ok(Self::Parquet { file, pending: empty.clone(), empty })
    }

    /// What stands before the rows, with its line end.
    pub fn header(&self) -> String {
        if let Self::Text(writer) = self { writer.header.clone() } else { String::new() }
    }

    pub fn row(&mut self, row: &[impl Content]) -> Result<Vec<u8>> {
        match self {
            Self::Text(writer) => {
                let mut line = String::new();
                writer.append(row, &mut line);
                Ok(line.into())
            }
            Self::Parquet { file, empty, pending } => {
                Content::add_row(row, pending);
                if !pending.is_full() {
                    return Ok(Vec::new());
                }
                file.write(&replace(pending, empty.clone())).map_err(failure)
            }
        }
    }

    /// Hands `put` the rows of a search, which is quicker than one at a time.
    pub fn search<O: Observer>(
        &mut self,
        search: &Search,
        scan: Scan,
        observer: &mut O,
        mut put: impl FnMut(&mut O, Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Text(writer) => {
                let write = |row: &[Value], text: &mut String| writer.append(row, text);
                ops::table_text(search, write, scan, observer, |to, text| put(to, text.into()))
            }
            Self::Parquet { file, empty, .. } => {
                ops::table_batches(search, empty, scan, observer, |to, batch| {
                    put(to, file.write(&batch).map_err(failure)?)
                })
            }
        }
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        match self {
            Self::Text(writer) => Ok(writer.footer().into()),
            Self::Parquet { mut file, pending, .. } => {
                let last = (!pending.is_empty()).then(|| file.write(&pending)).transpose();
                let last = last.map_err(failure)?.unwrap_or_default();
                Ok([last, file.finish().map_err(failure)?].concat())
            }
        }
    }
}

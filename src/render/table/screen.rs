//! A table for a person: aligned, with bars, and no longer than the screen.

use std::collections::BTreeSet;

use anstyle::AnsiColor;
use unicode_width::UnicodeWidthStr;

use super::grid::{Grid, GridColumn};
use super::layout::{Field, Layout, Screen};
use crate::chess::{Color, Notation};
use crate::ops::{Published, Table};
use crate::query::Cell;
use crate::render::Theme;
use crate::render::board::heat_map;
use crate::words::on_one_line;

const BAR_WIDTH: usize = 10;
const BAR: Field = Field::WHOLE.optional().styled(AnsiColor::Cyan.on_default());

/// The command, the header, the total and the next prompt.
const OTHER_LINES: usize = 4;
const FEWEST_ROWS: usize = 5;

pub struct ScreenTable {
    pub screen: Screen,
    pub notation: Notation,
    /// The side at the bottom of a heat map.
    pub orientation: Color,
    /// How many rows the user has asked for.
    pub limit: Option<usize>,
}

/// What is shown of a column, or beside it.
struct Strip {
    field: Field,
    name: String,
    cells: Vec<String>,
}

impl ScreenTable {
    /// How many rows are shown, beside so many other lines.
    pub fn room(&self, taken: usize) -> usize {
        self.limit.unwrap_or(self.screen.rows.saturating_sub(OTHER_LINES + taken).max(FEWEST_ROWS))
    }

    pub fn draw(&self, table: &Table) -> String {
        if let Some(published) = &table.published {
            return self.published(published);
        }
        let heat = if table.total_rows > 0 { table.heat.as_ref() } else { None };
        let heat = heat.map_or(Vec::new(), |heat| heat_map(heat, self.orientation, self.screen));
        let shown = table.rows.len().min(self.room(heat.len()));
        let Grid { columns, footer, .. } = Grid::of(table, shown, self.limit, self.notation);
        let mut lines = if shown == 0 { Vec::new() } else { self.aligned(columns, shown) };
        let has_more = shown < table.total_rows && self.limit.is_none();
        lines.push(footer + if has_more { " A limit shows more." } else { "" });
        lines.extend(heat);
        lines.join("\n")
    }

    /// Every row and every result is shown. On a narrow screen the results follow the standings, in as many
    /// tables as they need.
    fn published(&self, Published { title, table, name, results }: &Published) -> String {
        const NAME_WIDTH: usize = 18;
        let shown = |row: &Vec<Cell>| {
            row.iter().map(|cell| cell.on_one_line(self.notation).into_owned()).collect()
        };
        let rows: Vec<Vec<String>> =
            std::iter::once(table.names()).chain(table.rows.iter().map(shown)).collect();
        let least = |&column: &usize| {
            let widest = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
            1 + if column == *name { widest.min(NAME_WIDTH) } else { widest }
        };
        let fits =
            |columns: &[usize]| columns.iter().map(least).sum::<usize>() <= self.screen.columns + 1;
        let mut parts = vec![Vec::from_iter(0..table.headings.len())];
        if !fits(&parts[0]) {
            parts[0].retain(|column| !results.contains(column));
            let mut part = vec![name - 1, *name];
            for column in results.clone() {
                part.push(column);
                if !fits(&part) && part.len() > 3 {
                    part.pop();
                    parts.push(std::mem::replace(&mut part, vec![name - 1, *name, column]));
                }
            }
            parts.push(part);
        }
        let draw = |columns: &Vec<usize>| {
            let field =
                |column| if column == name { Field::text(NAME_WIDTH) } else { Field::NUMBER };
            let cells =
                |row: &Vec<String>| columns.iter().map(|&column| row[column].clone()).collect();
            let rows: Vec<Vec<String>> = rows.iter().map(cells).collect();
            let layout =
                Layout::fitting(&Vec::from_iter(columns.iter().map(field)), &rows, self.screen);
            let body = rows[1..].iter().map(|row| layout.line(row));
            std::iter::once(layout.header(&rows[0])).chain(body).collect::<Vec<_>>().join("\n")
        };
        let title =
            if title.is_empty() { String::new() } else { format!("{}\n", on_one_line(title)) };
        title + &parts.iter().map(draw).collect::<Vec<_>>().join("\n\n")
    }

    fn aligned(&self, columns: Vec<GridColumn>, rows: usize) -> Vec<String> {
        let mut strips = Vec::new();
        for GridColumn { name, cells, numbers, full, is_share } in columns {
            let field = match numbers {
                _ if is_share => Field::NUMBER.optional(),
                Some(_) => Field::NUMBER,
                None => Field::text(telling_width(&cells)),
            };
            strips.push(Strip { field, name, cells });
            if let Some((numbers, full)) = numbers.zip(full) {
                let bar =
                    |number: Option<f64>| bar(number.unwrap_or(0.0) / full, self.screen.theme);
                let cells = numbers.into_iter().map(bar).collect();
                strips.push(Strip { field: BAR, name: String::new(), cells });
            }
        }
        let fields: Vec<Field> = strips.iter().map(|strip| strip.field).collect();
        let mut texts = vec![strips.iter().map(|strip| strip.name.clone()).collect::<Vec<_>>()];
        let row = |index: usize| strips.iter().map(|strip| strip.cells[index].clone()).collect();
        texts.extend((0..rows).map(row));
        let layout = Layout::fitting(&fields, &texts, self.screen);
        let body = texts[1..].iter().map(|row| layout.line(row));
        std::iter::once(layout.header(&texts[0])).chain(body).collect()
    }
}

/// Enough to tell the texts apart, as the names of one family's openings need.
fn telling_width(texts: &[String]) -> usize {
    const LEAST: usize = 16;
    const AFTER_PARTING: usize = 5;
    let distinct = Vec::from_iter(BTreeSet::from_iter(texts));
    let shared =
        |pair: &[&String]| pair[0].chars().zip(pair[1].chars()).take_while(|(a, b)| a == b).count();
    distinct.windows(2).map(|pair| shared(pair) + AFTER_PARTING).fold(LEAST, usize::max)
}

fn bar(share: f64, theme: Theme) -> String {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let length = share * BAR_WIDTH as f64;
    if theme.ascii {
        return "#".repeat(length.round() as usize);
    }
    let eighths = (8.0 * length).round() as usize;
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

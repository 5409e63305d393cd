//! A table for a person: aligned, with bars, and no longer than the screen.

use std::collections::BTreeSet;

use anstyle::AnsiColor;
use unicode_width::UnicodeWidthStr;

use super::layout::{Field, Layout, Screen};
use crate::chess::{Color, Notation};
use crate::ops::{Heading, Published, Scale, Table};
use crate::query::{Cell, Fraction};
use crate::render::Theme;
use crate::render::board::heat_map;
use crate::words::{counted, on_one_line};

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
        let rows = &table.rows[..table.rows.len().min(self.room(heat.len()))];
        let mut lines =
            if rows.is_empty() { Vec::new() } else { self.aligned(&table.headings, rows) };
        lines.push(self.total(table, rows.len()));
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

    fn aligned(&self, headings: &[Heading], rows: &[Vec<Cell>]) -> Vec<String> {
        let column = |index: usize| rows.iter().map(|row| &row[index]).collect::<Vec<_>>();
        let mut strips = Vec::new();
        let mut shares = Vec::new();
        for (index, heading) in headings.iter().enumerate() {
            let cells = &column(index);
            strips.push(self.values(heading, cells));
            match heading.scale {
                Some(Scale::Percent) => strips.push(self.bars(cells, 100.0)),
                Some(Scale::Total(total)) => shares.extend(self.shares(cells, total)),
                None => {}
            }
        }
        strips.extend(shares);

        let fields: Vec<Field> = strips.iter().map(|strip| strip.field).collect();
        let mut texts = vec![strips.iter().map(|strip| strip.name.clone()).collect::<Vec<_>>()];
        let row = |index: usize| strips.iter().map(|strip| strip.cells[index].clone()).collect();
        texts.extend((0..rows.len()).map(row));
        let layout = Layout::fitting(&fields, &texts, self.screen);
        let body = texts[1..].iter().map(|row| layout.line(row));
        std::iter::once(layout.header(&texts[0])).chain(body).collect()
    }

    fn values(&self, heading: &Heading, cells: &[&Cell]) -> Strip {
        let is_numeric = cells.iter().all(|cell| cell.is_none() || magnitude(cell).is_some());
        let shown = |cell: &&Cell| match cell {
            _ if cell.is_none() => "-".into(),
            _ => cell.on_one_line(self.notation).into_owned(),
        };
        let cells: Vec<String> = cells.iter().map(shown).collect();
        Strip {
            field: if is_numeric { Field::NUMBER } else { Field::text(telling_width(&cells)) },
            name: on_one_line(&heading.name.replace('\n', " ")).into_owned(),
            cells,
        }
    }

    /// The longest bar is full, so that small shares can still be told apart.
    fn shares(&self, counts: &[&Cell], total: u64) -> [Strip; 2] {
        let counted = || counts.iter().map(|cell| magnitude(cell).unwrap_or(0.0));
        let cells =
            counted().map(|count| format!("{:.1}%", 100.0 * count / total as f64)).collect();
        let percents = Strip { field: Field::NUMBER.optional(), name: "share".into(), cells };
        [percents, self.bars(counts, counted().fold(0.0, f64::max))]
    }

    fn bars(&self, cells: &[&Cell], full: f64) -> Strip {
        let bar = |cell: &&Cell| bar(magnitude(cell).unwrap_or(0.0) / full, self.screen.theme);
        Strip { field: BAR, name: String::new(), cells: cells.iter().map(bar).collect() }
    }

    fn total(&self, table: &Table, shown: usize) -> String {
        let mut total = counted(table.total_rows, "row");
        if shown < table.total_rows {
            total = format!("{shown} of {total}");
        } else if self.limit == Some(shown) {
            total = format!("The first {total}");
        }
        for heading in &table.headings {
            if let (Some(Scale::Total(sum)), 2..) = (heading.scale, table.total_rows) {
                total += &format!("; total {} {sum}", heading.name);
            }
        }
        let advice = if shown < table.total_rows && self.limit.is_none() {
            " A limit shows more."
        } else {
            ""
        };
        format!("{total}.{advice}")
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

fn magnitude(cell: &Cell) -> Option<f64> {
    match *cell {
        Cell::Value(ref value) => value.number().map(Fraction::to_f64),
        Cell::Decimal(number) => number,
        Cell::Square(_) => None,
    }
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

//! A table as a person reads it, before any screen has laid it out.

use serde::Serialize;

use super::TableView;
use crate::chess::{Notation, Position, Square};
use crate::limits;
use crate::ops::{Heading, Scale, Table};
use crate::query::{Cell, Fraction};
use crate::words::{counted, on_one_line};

/// The heading over the numbers of matches.
pub(super) const MATCH_NUMBER: &str = "#";

/// A table to be shown. All its text is safe to print.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Grid {
    /// That of a crosstable.
    pub title: String,
    /// Each has a cell for each row.
    pub columns: Vec<GridColumn>,
    /// How many rows there are, and their totals.
    pub footer: String,
    /// For a tally by square, the count at each that has any.
    pub heat: Vec<(String, u64)>,
    /// If rows can be chosen, the line that each stands for, which may be empty.
    pub lines: Vec<String>,
    /// Those lines mean what they did while the [`Scene`](crate::prompt::Scene) has this key.
    pub key: String,
}

/// One column of a [`Grid`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GridColumn {
    /// Its heading.
    pub name: String,
    /// As they are shown.
    pub cells: Vec<String>,
    /// What they stand for, if the column holds numbers.
    pub numbers: Option<Vec<Option<f64>>>,
    /// The number whose bar is full, if the column has bars.
    pub full: Option<f64>,
    /// Whether it only shows another as shares of its total.
    pub is_share: bool,
}

/// What it means to choose a row.
#[derive(Clone, Default)]
pub enum Choice {
    #[default]
    None,
    /// Its match goes on the board. With the key of the search.
    Match(String),
    /// Its move is played from this position, and the statement is run again.
    Move(Box<Position>, String),
}

impl Grid {
    /// Of so many first rows. `limit` is how many the user has asked for.
    pub(super) fn of(
        table: &Table,
        shown: usize,
        limit: Option<usize>,
        notation: Notation,
    ) -> Self {
        let rows = &table.rows[..table.rows.len().min(shown)];
        let (mut columns, mut shares) = (Vec::new(), Vec::new());
        for (index, heading) in table.headings.iter().enumerate() {
            let column = GridColumn::of(heading, rows.iter().map(|row| &row[index]), notation);
            if let Some(Scale::Total(total)) = heading.scale {
                shares.push(column.shares(total));
            }
            columns.push(column);
        }
        columns.extend(shares);
        Self { columns, footer: footer(table, rows.len(), limit), ..Self::default() }
    }

    pub(super) fn in_window(table: &Table, view: &TableView) -> Self {
        let published = table.published.as_deref();
        let shown = published.map_or(table, |published| &published.table);
        let mut grid = Self::of(shown, limits::WINDOW_ROWS, view.limit, view.notation);
        grid.title = published.map(|it| on_one_line(&it.title).into()).unwrap_or_default();
        let counts = Square::ALL.into_iter().zip(table.heat.iter().flat_map(|it| **it));
        grid.heat = counts
            .filter(|&(_, count)| count > 0)
            .map(|(at, count)| (at.to_string(), count))
            .collect();
        // A list of matches is summed up in other words.
        if shown.rows.len() == shown.total_rows && shown.headings[0].name == MATCH_NUMBER {
            grid.footer.clear();
        }
        let firsts = &grid.columns[0].cells;
        (grid.lines, grid.key) = match &view.choice {
            Choice::None => Default::default(),
            Choice::Match(key) => {
                ((1..=firsts.len()).map(|number| format!("game {number}")).collect(), key.clone())
            }
            Choice::Move(position, again) => {
                let legal = view.notation.sorted(position, &position.legal_moves());
                let line = |name| legal.contains(name).then(|| format!("{name}; {again}"));
                (firsts.iter().map(|name| line(name).unwrap_or_default()).collect(), position.fen())
            }
        };
        grid
    }
}

impl GridColumn {
    fn of<'c>(
        heading: &Heading,
        cells: impl Iterator<Item = &'c Cell> + Clone,
        notation: Notation,
    ) -> Self {
        let shown = |cell: &Cell| match cell {
            _ if cell.is_none() => "-".into(),
            _ => cell.on_one_line(notation).into_owned(),
        };
        let number =
            |cell: &Cell| if cell.is_none() { Some(None) } else { magnitude(cell).map(Some) };
        Self {
            name: on_one_line(&heading.name.replace('\n', " ")).into_owned(),
            cells: cells.clone().map(shown).collect(),
            numbers: cells.map(number).collect(),
            full: matches!(heading.scale, Some(Scale::Percent)).then_some(100.0),
            is_share: false,
        }
    }

    /// The longest bar is full, so that small shares can still be told apart.
    fn shares(&self, total: u64) -> Self {
        let counts = || self.numbers.iter().flatten().map(|count| count.unwrap_or(0.0));
        Self {
            name: "share".into(),
            cells: counts().map(|count| format!("{:.1}%", 100.0 * count / total as f64)).collect(),
            numbers: self.numbers.clone(),
            full: Some(counts().fold(0.0, f64::max)),
            is_share: true,
        }
    }
}

fn footer(table: &Table, shown: usize, limit: Option<usize>) -> String {
    let mut total = counted(table.total_rows, "row");
    if shown < table.total_rows {
        total = format!("{shown} of {total}");
    } else if limit == Some(shown) {
        total = format!("The first {total}");
    }
    for heading in &table.headings {
        if let (Some(Scale::Total(sum)), 2..) = (heading.scale, table.total_rows) {
            total += &format!("; total {} {sum}", heading.name);
        }
    }
    total + "."
}

fn magnitude(cell: &Cell) -> Option<f64> {
    match *cell {
        Cell::Value(ref value) => value.number().map(Fraction::to_f64),
        Cell::Decimal(number) => number,
        Cell::Square(_) => None,
    }
}

//! A search as the prompt and the command line both spell it, and checking it.

use std::sync::Arc;

use super::rank::Ranking;
use crate::error::Result;
use crate::ops::{BothSides, Heading, Search, Select, Variations};
use crate::query::{Environment, Query, Sourced, distinct};
use crate::source::Source;
use crate::store::Selection;
use crate::syntax::ast::{self, Order};
use crate::syntax::{parse_columns, parse_sort_keys};

#[derive(Default)]
pub struct Request {
    pub within: Option<Arc<Selection>>,
    pub select: Select,
    pub variations: Variations,
    pub columns: Vec<Column>,
    /// All must hold. Each comes with the word that asks for it, for messages.
    pub conditions: Vec<(&'static str, Sourced)>,
    /// Each key breaks the ties of those before it.
    pub sort: Vec<(Sourced, Order)>,
    pub limit: Option<usize>,
    /// The limit holds for each of its values.
    pub per: Option<Sourced>,
    /// A group with fewer is left out.
    pub least_matches: usize,
    pub is_thorough: bool,
}

pub struct Column {
    pub value: Sourced,
    pub alias: Option<String>,
}

impl Column {
    /// A text that lists columns. `name` stands for its file in errors.
    pub fn parse_list(name: &str, text: &str) -> Result<Vec<Self>> {
        let source = Source::new(name, text);
        let columns = parse_columns(text).map_err(|error| error.in_whole(&source))?;
        let column = |ast::Column { value, alias }| Self {
            value: Sourced { expr: value, source: Arc::clone(&source) },
            alias,
        };
        Ok(columns.into_iter().map(column).collect())
    }

    pub fn name(&self) -> &str {
        self.alias.as_deref().unwrap_or(self.value.text())
    }
}

/// A text that lists keys, each perhaps with `ascending`. `name` stands for its file in errors.
pub fn sort_keys(name: &str, text: &str) -> Result<Vec<(Sourced, Order)>> {
    let source = Source::new(name, text);
    let keys = parse_sort_keys(text).map_err(|error| error.in_whole(&source))?;
    let key = |(expr, order)| (Sourced { expr, source: Arc::clone(&source) }, order);
    Ok(keys.into_iter().map(key).collect())
}

impl Request {
    /// How many rows a screen must show, if that has been said.
    pub fn rows(&self) -> Option<usize> {
        if self.per.is_some() { Some(usize::MAX) } else { self.limit }
    }

    /// For `find` and `list`.
    pub fn listing(&self, environment: Environment) -> Result<Search> {
        let search = self.matches(environment)?;
        let any = |written: &Sourced| Query::any(written, environment).map(Arc::new);
        let keys: Vec<_> = self.sort.iter().map(|(key, _)| self.unaliased(key)).collect();
        let orders = self.sort.iter().map(|&(_, order)| order).collect();
        Ok(Search {
            columns: self.columns.iter().map(|column| any(&column.value)).collect::<Result<_>>()?,
            ranking: Query::ranking(&keys, environment)?
                .map(|keys| Ranking { keys: Arc::new(keys), orders }),
            limit: self.limit,
            per: self.per.as_ref().map(|per| any(self.unaliased(per))).transpose()?,
            ..search
        })
    }

    /// For `table`, which has a row for each side.
    pub fn table(&self, environment: Environment) -> Result<Search> {
        Ok(Search { both_sides: BothSides::Twice, ..self.listing(environment)? })
    }

    pub fn column_names(&self) -> Vec<String> {
        distinct(self.columns.iter().map(|column| column.name().to_owned()))
    }

    /// Of the columns of a search that was made from it.
    pub fn headings(&self, search: &Search) -> Vec<Heading> {
        let columns = self.column_names().into_iter().zip(&search.columns);
        columns.map(|(name, column)| Heading::new(name, column.type_of().into())).collect()
    }

    /// The matches alone: in file order, without limit, and with nothing asked of them.
    pub(in crate::ops) fn matches(&self, environment: Environment) -> Result<Search> {
        Ok(Search {
            within: self.within.clone(),
            condition: Query::all_of(&self.conditions, environment)?.map(Arc::new),
            select: self.select,
            variations: self.variations,
            is_thorough: self.is_thorough,
            trust: environment.trust,
            ..Search::default()
        })
    }

    /// The expression of the column that has this name, or else the key itself.
    fn unaliased<'r>(&'r self, key: &'r Sourced) -> &'r Sourced {
        let is_named =
            |column: &&Column| column.alias.as_ref().is_some_and(|alias| names(key, alias));
        self.columns.iter().find(is_named).map_or(key, |column| &column.value)
    }
}

/// Whether what follows `sort by` is this name of a column, spaces and quotes aside.
pub fn names(key: &Sourced, column: &str) -> bool {
    let bare =
        |text: &str| text.replace(|letter: char| letter.is_whitespace() || letter == '"', "");
    let (key, column) = (bare(key.text()), bare(column));
    key == column || key.contains('@') && key.eq_ignore_ascii_case(&column)
}

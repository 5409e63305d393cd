//! Building commands. All have one shape, so that a new one needs nothing here.

use std::collections::HashSet;

use super::ast::{Column, Expr, ExprKind, Order, Phrase};
use super::expression::{self, binding, square_set, text_value};
use super::grammar::{Node, Rule, is_whole, parse};
use super::notation::stipulation;
use crate::error::{Error, ErrorKind, Result};

pub fn parse_columns(text: &str) -> Result<Vec<Column>> {
    Ok(phrase(&parse(Rule::lone_columns, text, 0)?)?.columns().collect())
}

pub fn parse_sort_keys(text: &str) -> Result<Vec<(Expr, Order)>> {
    Ok(phrase(&parse(Rule::lone_sort_keys, text, 0)?)?.sort_keys().collect())
}

pub(super) fn build(node: &Node) -> Result<Phrase> {
    match node.rule() {
        // The searches share their form, and are told apart by their first word.
        Rule::search | Rule::plain_search => {
            Ok(Phrase { rule: node.first().rule(), ..phrase(node)? })
        }
        Rule::let_command | Rule::def_command | Rule::def_block_command | Rule::for_command => {
            check_names(node).and_then(|()| phrase(node))
        }
        _ => phrase(node),
    }
}

fn phrase(node: &Node) -> Result<Phrase> {
    let (mut arguments, mut parts) = (Vec::new(), Vec::<Phrase>::new());
    for child in node.children() {
        let rule = child.rule();
        if let Some(argument) = argument(&child)? {
            arguments.push(argument);
            continue;
        }
        let part = phrase(&child)?;
        let is_clause = match rule {
            Rule::column | Rule::sort_key => false,
            _ => rule == Rule::sort_clause || !part.arguments.is_empty(),
        };
        if is_clause && parts.iter().any(|earlier| earlier.rule == rule) {
            return Err(Error::syntax("this clause is given twice").at(child.span()));
        }
        parts.push(part);
    }
    let text = if node.rule() == Rule::text { text_value(node) } else { node.text().into() };
    Ok(Phrase { rule: node.rule(), text: node.spanned(text), arguments, parts, blocks: Vec::new() })
}

fn argument(node: &Node) -> Result<Option<Expr>> {
    Ok(Some(match node.rule() {
        Rule::expression => expression::build(node)?,
        Rule::file_name => node.spanned(ExprKind::Text(node.text().into())),
        Rule::bare_squares => node.spanned(ExprKind::Squares(square_set(node))),
        Rule::stipulation => node.spanned(ExprKind::Stipulation(stipulation::build(node)?)),
        _ => return Ok(None),
    }))
}

fn check_names(definition: &Node) -> Result<()> {
    definition.find(Rule::binding).as_ref().map(binding).transpose()?;
    let mut seen = HashSet::new();
    for parameter in definition.all(Rule::parameters).flat_map(|list| list.all(Rule::binding)) {
        if !seen.insert(binding(&parameter)?.node) {
            let message = format!("two parameters are named `{}`", parameter.text());
            return Err(Error::new(ErrorKind::Name, message).at(parameter.span()));
        }
    }
    Ok(())
}

/// Whether a path needs no quotes.
pub fn is_file_name(path: &str) -> bool {
    is_whole(Rule::file_name, path)
}

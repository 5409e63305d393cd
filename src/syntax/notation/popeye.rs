//! Popeye's input, as problems made of clauses and words. What the words mean depends on the language.

use crate::chess::Square;
use crate::error::{Error, Result};
use crate::source::{Span, Spanned};
use crate::syntax::grammar::{Node, Rule, matched, parse};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    German,
    French,
}

pub struct PopeyeInput<'t> {
    pub language: Language,
    pub problems: Vec<Vec<Clause<'t>>>,
    /// Where another input begins, after the end of this one.
    pub unread: Option<Span>,
}

pub struct Clause<'t> {
    /// `popeye_word` is one that no keyword has come before.
    pub keyword: Spanned<Rule>,
    pub words: Vec<Spanned<&'t str>>,
}

/// By its first line.
pub fn is_popeye_input(line: &str) -> bool {
    [Rule::popeye_begin, Rule::popeye_remark]
        .into_iter()
        .any(|rule| matched(rule, line.trim_start()).is_some())
}

pub fn parse_popeye(text: &str) -> Result<PopeyeInput<'_>> {
    // Once it has begun, any text is made of words.
    let input = parse(Rule::popeye_input, text, 0).map_err(|error| {
        Error::syntax(
            "Popeye's input starts with `BeginProblem`, `AnfangProblem` or `DebutProbleme`",
        )
        .at(error.span().unwrap_or(Span::default()))
    })?;
    let language = match input.child(Rule::popeye_begin).text().as_bytes()[0].to_ascii_lowercase() {
        b'b' => Language::English,
        b'a' => Language::German,
        _ => Language::French,
    };
    let clauses =
        |problem: Node<'_>| problem.children().filter_map(|node| clause(&node, text)).collect();
    let unread = input.all(Rule::popeye_begin).nth(1).map(|again| again.span());
    Ok(PopeyeInput {
        language,
        problems: input.all(Rule::popeye_problem).map(clauses).collect(),
        unread,
    })
}

fn clause<'t>(node: &Node, text: &'t str) -> Option<Clause<'t>> {
    let word = |node: &Node| node.spanned(text[node.span().range()].trim_end());
    let keyword = match node.rule() {
        Rule::popeye_word => {
            return Some(Clause { keyword: node.spanned(node.rule()), words: vec![word(node)] });
        }
        Rule::popeye_clause | Rule::popeye_caption => node.first(),
        _ => return None,
    };
    Some(Clause {
        keyword: keyword.spanned(keyword.rule()),
        words: node.children().skip(1).map(|it| word(&it)).collect(),
    })
}

/// The letters and the squares of a word such as `Pa2b2`.
pub fn men(word: &str) -> Option<(&str, Vec<Square>)> {
    let men = parse(Rule::popeye_men, word, 0).ok()?;
    let squares =
        men.all(Rule::popeye_square).map(|square| square.text().to_ascii_lowercase().parse().ok());
    Some((men.first().text(), squares.collect::<Option<_>>()?))
}

/// Those of a word such as `e7e6e5`.
pub fn squares(word: &str) -> Option<Vec<Square>> {
    men(&format!("P{word}")).filter(|(walk, _)| *walk == "P").map(|(_, squares)| squares)
}

//! The tags that a game is written with, and which of them may be set to what.

use std::borrow::Cow;

use crate::chess::geometry::forward;
use crate::chess::{Game, GameResult, NodeId, Position, Rank, Role, Rules, Square, Tags};
use crate::error::{Error, Result};
use crate::syntax::{is_tag_name, standard_value};
use crate::words::quoted;

const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

pub struct ExportTags<'g>(pub Vec<(&'g str, Cow<'g, str>)>);

impl<'g> ExportTags<'g> {
    /// The seven-tag roster, then the other tags as they came, then what the first position needs.
    pub fn of(game: &'g Game, result: GameResult) -> Self {
        let given = game.tags().pairs.iter();
        let mut rest = Self(given.map(|(name, value)| (name.as_str(), value.into())).collect());
        let mut tags = Self(Vec::with_capacity(rest.0.len()));
        for (name, unknown) in ROSTER.into_iter().chain([("Result", result.text())]) {
            let given = rest.index_of(name).map(|index| rest.0.remove(index).1);
            tags.0.push((name, given.unwrap_or(unknown.into())));
        }
        if result.is_known() && matches!(tags.get("Result"), Some("" | "?" | "*")) {
            tags.set("Result", result.text());
        }
        for (name, value) in rest.0 {
            let standard =
                Tags::OF_START.into_iter().find(|standard| standard.eq_ignore_ascii_case(name));
            tags.0.push((standard.unwrap_or(name), value));
        }
        if tags.get("PlyCount").is_some() {
            tags.set("PlyCount", (game.line_from(NodeId::ROOT).count() - 1).to_string());
        }
        tags.describe_start(game.start());
        tags
    }

    /// As [`Self::of`], but with none that says only that it is unknown.
    pub fn known(game: &'g Game, result: GameResult) -> Self {
        let is_added = |name: &str| {
            game.tags().get(name).is_none()
                && (name == "Result" || ROSTER.iter().any(|(roster, _)| *roster == name))
        };
        let mut tags = Self::of(game, result);
        tags.0.retain(|(name, _)| !is_added(name));
        // It takes a tag to begin a game.
        if tags.0.is_empty() {
            tags.set("Event", "");
        }
        tags
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn append_to(&self, text: &mut String) {
        for (name, value) in &self.0 {
            let _ = Tags::write_pair(text, name, value);
        }
    }

    fn describe_start(&mut self, start: &Position) {
        if start.rules() == Rules::Chess960 && self.get("Variant").is_none() {
            self.set("Variant", "Chess960");
        }
        if *start != Position::START || self.get("FEN").is_some() {
            self.set("SetUp", "1");
            // A FEN that came with the game keeps its spelling, unless other readers could not take it.
            if self.get("FEN").is_none_or(|fen| !is_standard_fen(fen, start)) {
                self.set("FEN", start.fen());
            }
        }
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|(other, _)| other.eq_ignore_ascii_case(name))
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.index_of(name).map(|index| &*self.0[index].1)
    }

    fn set(&mut self, name: &'g str, value: impl Into<Cow<'g, str>>) {
        match self.index_of(name) {
            Some(index) => self.0[index].1 = value.into(),
            None => self.0.push((name, value.into())),
        }
    }
}

/// Whether it differs from ours only where other programs differ too.
fn is_standard_fen(given: &str, start: &Position) -> bool {
    let ours = start.fen();
    let [given, ours] = [given, &ours].map(|fen| fen.split(' ').collect::<Vec<_>>());
    let is_alike = |(field, (given, ours)): (usize, (&&str, &&str))| match field {
        _ if given == ours => true,
        // Chess960 has two ways of writing the rights to castle.
        2 => start.rules() == Rules::Chess960 && *ours != "-" && given.len() == ours.len(),
        // Some name the square behind a pawn even if nothing can take it there.
        3 => given.parse().is_ok_and(|square: Square| {
            let pawns = start.pieces(!start.turn(), Role::Pawn);
            square.rank() == Rank::Sixth.relative_to(start.turn())
                && forward(pawns, start.turn()).has(square)
        }),
        _ => false,
    };
    given.len() == ours.len() && given.iter().zip(&ours).enumerate().all(is_alike)
}

pub fn check_tag_name(name: &str) -> Result<()> {
    if !is_tag_name(name) {
        return Err(Error::syntax(format!("{} is not a tag's name", quoted(name))));
    }
    if Tags::OF_START.iter().any(|other| other.eq_ignore_ascii_case(name)) {
        return Err(Error::value(format!("the {name} tag follows from the game's first position")));
    }
    Ok(())
}

/// The value as it is kept.
pub fn tag_value<'v>(name: &str, value: &'v str) -> Result<&'v str> {
    if value.contains(['\n', '\r']) {
        return Err(Error::value("a tag's value must fit on one line"));
    }
    Ok(standard_value(name, value))
}

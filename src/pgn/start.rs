//! What a game's tags say of its rules and its first position.

use crate::chess::{Position, Rules, Setup, SetupWarning};
use crate::error::{Error, Result};
use crate::source::{Span, Spanned};
use crate::syntax::ast::TagPair;
use crate::syntax::parse_fen;
use crate::words::quoted;

/// The rules that a `Variant` tag names, in any letter case and spacing.
pub fn rules_of(variant: &str) -> Result<Rules> {
    let letters = variant.chars().filter(|letter| letter.is_alphanumeric());
    match letters.flat_map(char::to_lowercase).collect::<String>().as_str() {
        "" | "standard" | "chess" | "normal" | "classical" | "fromposition" => Ok(Rules::Standard),
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "fischerrandomchess"
        | "fischerandomchess" | "frc" | "freestyle" | "freestylechess" => Ok(Rules::Chess960),
        _ => Err(Error::value(format!("the variant {} is not supported", quoted(variant)))
            .with_help("tura plays standard chess, from any position, and Chess960")),
    }
}

impl From<SetupWarning> for Error {
    fn from(warning: SetupWarning) -> Self {
        Self::value(warning).with_any_help(warning.help())
    }
}

/// A first position.
pub struct Start {
    pub position: Position,
    /// For each right in its FEN that cannot hold, and for a guess at the rules.
    pub warnings: Vec<Error>,
    /// Where no tag names the rules, and Chess960 would keep castling rights that these lose.
    pub as_chess960: Option<Box<Start>>,
}

impl Start {
    pub fn of_tags(tags: &[TagPair], text: &str) -> Result<Self> {
        let tag = |name| {
            tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name)).map(|tag| &tag.value)
        };
        let named_rules = |variant: &Spanned<String>| {
            rules_of(&variant.node).map_err(|error| error.at(variant.span))
        };
        let rules = tag("Variant").map(named_rules).transpose()?;
        let Some(fen) = tag("FEN").filter(|fen| !fen.node.trim().is_empty()) else {
            let position = Position::START.with_rules(rules.unwrap_or(Rules::Standard));
            return Ok(Self { position, warnings: Vec::new(), as_chess960: None });
        };
        // A value that was joined from two lines is not the text that its span holds.
        let setup = match &text[fen.span.range()] {
            written if written.contains(['\n', '\r']) => parse_fen(&fen.node, 0)
                .map_err(|error| Error::syntax(error.message()).at(fen.span))?,
            written => parse_fen(written, fen.span.start)?,
        };
        Self::of_setup(&setup, fen.span, rules)
    }

    /// As [`Self::of_setup`] with no rules named, where nobody would hear of a right that is dropped.
    pub fn exact(setup: &Setup, span: Span) -> Result<Position> {
        let position = Self::of_setup(setup, span, None)?.position;
        let (_, dropped) = setup.build(position.rules()).map_err(Error::value)?;
        match dropped.first() {
            Some(right) => {
                Err(Error::value(right.as_refusal()).at(span).with_any_help(right.help()))
            }
            None => Ok(position),
        }
    }

    /// With no rules named, all 32 men at home are Chess960 if their castling rights need it.
    pub fn of_setup(setup: &Setup, span: Span, rules: Option<Rules>) -> Result<Self> {
        let build = |rules| {
            let (position, warnings) =
                setup.build(rules).map_err(|error| Error::value(error).at(span))?;
            let warnings =
                warnings.into_iter().map(|warning| Error::from(warning).at(span)).collect();
            Ok::<_, Error>(Self { position, warnings, as_chess960: None })
        };
        let usual = build(rules.unwrap_or(Rules::Standard))?;
        if rules.is_some() || usual.warnings.is_empty() {
            return Ok(usual);
        }
        let mut chess960 = build(Rules::Chess960)?;
        if chess960.warnings.len() >= usual.warnings.len() {
            return Ok(usual);
        }
        let guess = Error::value("this is read as Chess960, since its castling needs those rules");
        chess960
            .warnings
            .push(guess.at(span).with_help("the tag `[Variant \"Chess960\"]` says so"));
        if chess960.position.has_all_men_at_home() {
            return Ok(chess960);
        }
        Ok(Self { as_chess960: Some(Box::new(chess960)), ..usual })
    }
}

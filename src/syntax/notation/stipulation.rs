//! Reading a stipulation, and refusing by name those that are not solved here.

use crate::chess::{Goal, Length, Play, Stipulation};
use crate::error::{Error, Result};
use crate::limits;
use crate::syntax::grammar::{Node, Rule, is_whole, parse};
use crate::words::quoted;

const FORMS: &str = "the stipulations are #N, s#N, r#N, h#N, hs#N, ser-#N and ser-h#N, any of them with = for #, and pgN";

/// Whether it has the form of one, even of one that is refused.
pub fn is_stipulation(text: &str) -> bool {
    is_whole(Rule::stipulation, text)
}

pub fn parse_stipulation(text: &str) -> Result<Stipulation> {
    if !is_stipulation(text) {
        return Err(Error::syntax("a stipulation is written as #2, h#2 or s#2").with_help(FORMS));
    }
    build(&parse(Rule::stipulation, text, 0)?)
}

pub(in crate::syntax) fn build(node: &Node) -> Result<Stipulation> {
    let is_goal = |sign| matches!(sign, '#' | '=');
    let text = node.text();
    let (words, digits) =
        text.split_at(text.find(|it: char| it.is_ascii_digit()).expect("it has a length"));
    let (prefix, sign) = words.split_at(words.find(is_goal).unwrap_or(words.len()));
    let prefix = prefix.to_ascii_lowercase();
    let (play, goal) = match sign {
        "" => (Some(Play::ProofGame), Some(Goal::Mate)),
        _ => (
            Play::WITH_GOAL.into_iter().find(|play| play.prefix() == prefix),
            Goal::ALL.into_iter().find(|goal| goal.sign() == sign),
        ),
    };
    let built = match play.zip(goal) {
        Some((play, goal)) => length(digits, play).map(|length| Stipulation { play, goal, length }),
        None => Err(not_solved(text, &prefix)),
    };
    built.map_err(|error| error.at(node.span()))
}

fn length(digits: &str, play: Play) -> Result<Length> {
    let (moves, has_half) = match digits.split_once('.') {
        None => (digits, false),
        Some((moves, "0")) => (moves, false),
        Some((moves, "5")) if play.allows_half() => (moves, true),
        Some(_) => {
            return Err(Error::value(
                "a length is a whole number, except in h#N.5, hs#N.5 and pgN.5",
            ));
        }
    };
    match moves.parse() {
        Ok(0) if !has_half => Err(Error::value("a problem has at least one move")),
        Ok(moves @ ..=limits::PROBLEM_MOVES) => Ok(Length { moves, has_half }),
        _ => Err(Error::limit("this problem has too many moves", limits::PROBLEM_MOVES)),
    }
}

fn not_solved(text: &str, prefix: &str) -> Error {
    let play = match prefix {
        "semi-r" => Some("semi-reflex play"),
        "hr" => Some("help-reflex play"),
        "ser-s" => Some("series self play"),
        "ser-r" => Some("series reflex play"),
        _ => None,
    };
    let message = match play {
        Some(play) => format!("{} is {play}, a stipulation that tura does not solve", quoted(text)),
        None => format!("{} is not a stipulation that tura solves", quoted(text)),
    };
    Error::value(message).with_help(FORMS)
}

/// As a record or the command line gives it.
#[derive(Clone, Copy)]
pub struct GivenStipulation {
    pub stipulation: Stipulation,
    pub is_duplex: bool,
}

/// A star only says that there is set play.
pub fn parse_given_stipulation(text: &str) -> Result<GivenStipulation> {
    let text = text.replace([' ', '*'], "");
    let plain = text.to_ascii_lowercase().strip_suffix("duplex").map(|plain| &text[..plain.len()]);
    Ok(GivenStipulation {
        stipulation: parse_stipulation(plain.unwrap_or(&text))?,
        is_duplex: plain.is_some(),
    })
}

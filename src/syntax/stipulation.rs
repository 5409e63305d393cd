//! Reading a stipulation, and refusing by name those that are not solved here.

use super::grammar::{Node, Rule, is_whole, parse};
use crate::chess::{Goal, Length, Play, Stipulation};
use crate::error::{Error, Result};
use crate::limits;
use crate::words::quoted;

const FORMS: &str =
    "the stipulations are #N, s#N, h#N, h#N.5, ser-#N and ser-h#N, or any of them with = for #";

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

pub(super) fn build(node: &Node) -> Result<Stipulation> {
    let is_goal = |sign| matches!(sign, '#' | '=');
    let text = node.text();
    let (prefix, rest) = text.split_at(text.find(is_goal).expect("the grammar has matched a goal"));
    let (sign, digits) = rest.split_at(rest.len() - rest.trim_start_matches(is_goal).len());
    let prefix = prefix.to_ascii_lowercase();
    let play = Play::ALL.into_iter().find(|play| play.prefix() == prefix);
    let goal = Goal::ALL.into_iter().find(|goal| goal.sign() == sign);
    let built = match play.zip(goal) {
        Some((play, goal)) => length(digits, play).map(|length| Stipulation { play, goal, length }),
        None => Err(not_solved(text, &prefix)),
    };
    built.map_err(|error| error.at(node.span()))
}

fn length(digits: &str, play: Play) -> Result<Length> {
    let (moves, has_half) = match digits.split_once('.') {
        None => (digits, false),
        Some((moves, "5")) if play == Play::Help => (moves, true),
        Some(_) => {
            return Err(Error::value("a length is a whole number, except in h#N.5 and h=N.5"));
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
        "r" => Some("reflex play"),
        "hs" => Some("help-self play"),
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

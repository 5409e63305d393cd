//! Finding the values in comments that cannot be read.

use crate::error::Error;
use crate::syntax::grammar::{Node, Rule, parse};
use crate::words::quoted;

/// A warning for the first of each command in a game's text, since a program that writes one wrongly
/// does so at every move.
pub fn unreadable_values(game: &str) -> Vec<Error> {
    let mut comments = Vec::new();
    if let Ok(game) = parse(Rule::pgn_file_game, game, 0) {
        let is_comment =
            |node: &Node| matches!(node.rule(), Rule::brace_comment | Rule::line_comment);
        comments.extend(game.descendants().filter(is_comment).map(|comment| comment.first()));
    }
    let parsed = comments
        .iter()
        .filter_map(|body| parse(Rule::comment_text, body.text(), body.span().start).ok());
    let mut names = Vec::new();
    let mut warnings = Vec::new();
    for command in parsed.flat_map(|comment| comment.all(Rule::unreadable)) {
        let name = command.first().text();
        if !names.contains(&name) {
            names.push(name);
            let written = quoted(&format!("[%{}]", command.text()));
            let warning = Error::value(format!("{written} cannot be read, and gives no value"));
            warnings.push(warning.at(command.span()).with_any_help(example(name)));
        }
    }
    warnings
}

fn example(name: &str) -> Option<String> {
    let value = match name {
        "clk" | "emt" => "1:55:05",
        "eval" => "-0.35",
        "csl" => "Re5",
        "cal" => "Ge2e4",
        _ => return None,
    };
    Some(format!("write it as in `[%{name} {value}]`"))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use fastrand::Rng;

    use super::*;
    use crate::chess::{Color, CommentValue, Evaluation, Score, comment_values};
    use crate::fuzzing::seeds;

    fn number(node: &Node) -> u32 {
        node.text().parse().unwrap()
    }

    /// In thousandths, of text such as `2.5`.
    fn thousandths(text: &str) -> i64 {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        format!("{whole}{fraction:0<3.3}").parse().unwrap()
    }

    fn duration(node: &Node) -> Duration {
        let whole = node.children().filter(|part| part.rule() != Rule::fraction);
        let seconds = whole.fold(0, |sum, part| 60 * sum + u64::from(number(&part)));
        let fraction = node.find(Rule::fraction).map_or("", |digits| digits.text());
        Duration::from_millis(thousandths(&format!("{seconds}.{fraction}")) as u64)
    }

    /// `mate` turns the number that is written into moves.
    fn evaluation(node: &Node, mate: impl Fn(i64) -> i64) -> Evaluation {
        let (text, depth) = (node.first().text(), node.find(Rule::figure).map(|n| number(&n)));
        let sign = if text.contains('-') { -1 } else { 1 };
        let size = text.trim_start_matches(['+', '-', '#', 'M']);
        let score = match size.parse::<i64>() {
            moves if text.contains(['#', 'M']) => Score::Mate(mate(sign * moves.unwrap_or(0))),
            Ok(32_001..) if depth.is_some() => Score::MateBy(Color::index(usize::from(sign < 0))),
            Ok(whole) if depth.is_some() => Score::Centipawns(sign * whole),
            _ => Score::Centipawns(sign * ((thousandths(size) + 5) / 10)),
        };
        Evaluation { score, depth }
    }

    fn values(node: &Node) -> Vec<CommentValue> {
        let figures = || node.children().map(|figure| number(&figure)).collect::<Vec<_>>();
        vec![match node.rule() {
            Rule::time_left => CommentValue::Clock(duration(&node.first())),
            Rule::time_spent => CommentValue::Spent(duration(&node.first())),
            Rule::evaluation => CommentValue::Eval(evaluation(node, |moves| moves)),
            Rule::drawings => CommentValue::Drawings(Vec::new()),
            Rule::results => CommentValue::Results(figures().try_into().unwrap()),
            Rule::own_work => CommentValue::OwnWork(figures().try_into().unwrap()),
            Rule::unreadable => CommentValue::Unreadable,
            Rule::foreign => CommentValue::Foreign,
            _ => {
                let is_lost = node.first().text().starts_with('-');
                let moves = |plies: i64| if is_lost { (plies / 2).min(-1) } else { plies / 2 };
                let millis = node.find(Rule::engine_time).map(|time| thousandths(time.text()));
                let spent = millis.map(|ms| CommentValue::Spent(Duration::from_millis(ms as u64)));
                let eval = CommentValue::Eval(evaluation(node, moves));
                return std::iter::once(eval).chain(spent).collect();
            }
        }]
    }

    /// Sound pieces, with a few slips.
    fn random_comment(rng: &mut Rng) -> String {
        #[rustfmt::skip]
        const PIECES: &[&str] = &[
            "[%clk 1:02:03.45]", "[%emt 0:07]", "[%eval -0.355]", "[%eval #-3,20]", "[%eval -M1]",
            "[%eval #]", "[%eval 32001, 9]", "[%cal Ge2e4, Ra1]", "[%csl Yd4]", "[%results 1,2,3,4]",
            "[%tura 4,123456789]", "[%other x]", "+0.35/20 1.2s", "-M5/30 12s,", "0.00/9", "+M1/9 ",
        ];
        const SLIPS: &str = "0159:.,+-#M/s %[]_aé\n\u{A0}";
        let pieces = (0..rng.usize(1..4)).map(|_| *rng.choice(PIECES).unwrap());
        let mut text: Vec<char> = pieces.flat_map(str::chars).collect();
        for _ in 0..rng.usize(..3) {
            let at = rng.usize(..text.len());
            let slip = rng.choice(SLIPS.chars().collect::<Vec<_>>()).filter(|_| rng.u8(..4) > 0);
            text.splice(at..at + rng.usize(..2), slip);
        }
        text.into_iter().collect()
    }

    #[test]
    fn fuzz_the_fast_reader_of_comments_against_the_grammar() {
        seeds::repeat(30_000, |rng| {
            let text = random_comment(rng);
            let comment = parse(Rule::comment_text, &text, 0).unwrap();
            let mut parts: Vec<_> = comment.children().collect();
            parts.sort_by_key(|part| part.rule() == Rule::engine_note);
            let mut read: Vec<_> = comment_values(text.as_bytes(), Color::Black).collect();
            let mut drawn = Vec::new();
            for value in &mut read {
                if let CommentValue::Drawings(drawings) = value {
                    drawn.extend(drawings.drain(..).map(|one| format!("{}{}", one.from, one.to)));
                }
            }
            assert_eq!(read, parts.iter().flat_map(values).collect::<Vec<_>>(), "{text:?}");
            let ends = |word: Node| word.text()[1..].repeat(2)[..4].to_owned();
            let written = parts.iter().flat_map(|part| part.all(Rule::drawing));
            assert_eq!(drawn, written.map(ends).collect::<Vec<_>>(), "{text:?}");
        });
    }
}

//! The rows of `tally` and `explore`.

use super::{Reporter, value_on_one_line};
use crate::chess::{GameResult, Move, Notation, Position};
use crate::error::Result;
use crate::ops::Scores;
use crate::query::Value;

pub fn write_tally(rows: &[(Value, u64)], notation: Notation, out: &mut Reporter) -> Result<()> {
    for (value, count) in rows {
        out.line(&format!("{count}\t{}", value_on_one_line(value, notation)))?;
    }
    Ok(())
}

pub fn explore_table(
    rows: &[(Option<Move>, Scores)],
    position: &Position,
    notation: Notation,
) -> String {
    let mut lines =
        vec![explore_line("move", ["games", "1-0", "draw", "0-1", "White"].map(String::from))];
    for (next, scores) in rows {
        let name = next.map_or("(end)".into(), |mv| notation.write(position, mv));
        let [white, draws, black] =
            [GameResult::WhiteWins, GameResult::Draw, GameResult::BlackWins]
                .map(|result| scores.ending_in(result).to_string());
        let percent = scores.white_percent().map_or("-".into(), |percent| format!("{percent:.1}%"));
        lines.push(explore_line(&name, [scores.games().to_string(), white, draws, black, percent]));
    }
    lines.join("\n")
}

fn explore_line(name: &str, cells: [String; 5]) -> String {
    format!("{name:<9}{}", cells.map(|cell| format!("{cell:>8}")).concat())
}

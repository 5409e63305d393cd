//! What an engine or the endgame tables have said, in words.

use unicode_width::UnicodeWidthStr;

use crate::chess::{Notation, Position, color_name};
use crate::engine::{AnalysisLine, DiffOutcome, Difference, EngineOption, Finding};
use crate::lookup::{Dtz, MoveValue, Wdl};

/// With at most so many plies of the line.
pub fn analysis_row(
    line: &AnalysisLine,
    start: &Position,
    plies: usize,
    notation: Notation,
) -> String {
    let score = line.score.map_or("?".into(), |score| score.to_string());
    let moves = notation.line(start, &line.moves[..plies.min(line.moves.len())]);
    format!("depth {:<2} {score:>6}  {moves}", line.depth)
}

pub fn option_row(EngineOption { name, value, kind, .. }: &EngineOption) -> String {
    format!("{name:24} {value:12} ({kind})")
}

pub fn diff_report(outcome: &DiffOutcome, start: &Position, depth: u32) -> String {
    match outcome {
        DiffOutcome::Agreed(leaves) => {
            format!("No difference: both count {leaves} at depth {depth}.")
        }
        DiffOutcome::Differs(difference) => difference_report(difference, start),
    }
}

fn difference_report(
    Difference { moves, position, finding }: &Difference,
    start: &Position,
) -> String {
    let way: Vec<String> = moves
        .iter()
        .scan(*start, |at, &mv| Some(Notation::UCI.write(&std::mem::replace(at, at.after(mv)), mv)))
        .collect();
    let listed = |names: &[String]| if names.is_empty() { "none".into() } else { names.join(" ") };
    let detail = match finding {
        Finding::Moves { missing, extra } => {
            format!("missing: {}\nextra:   {}", listed(missing), listed(extra))
        }
        Finding::Count { ours, theirs } => {
            format!(
                "counts:  {theirs} from the engine, not {ours}, though its moves here are right; suspect its unmaking or hashing"
            )
        }
    };
    format!("fen:     {}\nmoves:   {}\n{detail}", position.fen(), listed(&way))
}

/// `wdl` is for the side to move.
pub fn tablebase_verdict(position: &Position, wdl: Wdl, dtz: Option<Dtz>) -> String {
    let winner = if wdl > Wdl::Draw { position.turn() } else { !position.turn() };
    let outcome = match wdl {
        Wdl::Draw => return "Tablebase: a draw".into(),
        Wdl::Win | Wdl::Loss => &verb("win", position, dtz),
        Wdl::CursedWin | Wdl::BlessedLoss => "would win but for the fifty-move rule",
    };
    format!("Tablebase: {} {outcome}{}", color_name(winner), distance(position, wdl, dtz))
}

pub fn move_value_rows(position: &Position, values: &[MoveValue], notation: Notation) -> String {
    let names: Vec<_> = values.iter().map(|value| notation.write(position, value.mv)).collect();
    let width = names.iter().map(|name| name.width()).max().unwrap_or_default();
    let row = |(name, value)| format!("{name:<width$}  {}", outcome_of(position, value));
    names.iter().zip(values).map(row).collect::<Vec<_>>().join("\n")
}

fn outcome_of(position: &Position, value: &MoveValue) -> String {
    let outcome = match value.wdl {
        _ if value.is_mate => return "mates".into(),
        Wdl::Draw => return "draws".into(),
        Wdl::Win => &verb("win", position, value.dtz),
        Wdl::CursedWin => "would win but for the fifty-move rule",
        Wdl::BlessedLoss => "would lose but for the fifty-move rule",
        Wdl::Loss => &verb("lose", position, value.dtz),
    };
    format!("{outcome}{}", distance(position, value.wdl, value.dtz))
}

fn verb(outcome: &str, position: &Position, dtz: Option<Dtz>) -> String {
    match dtz.map_or(Some(true), |dtz| dtz.is_in_time(position)) {
        Some(true) => format!("{outcome}s"),
        None => format!("may {outcome}"),
        Some(false) => format!("would {outcome}"),
    }
}

/// The tables count from a fresh clock, which the position may not have.
fn distance(position: &Position, wdl: Wdl, dtz: Option<Dtz>) -> String {
    let Some(dtz @ Dtz { plies, .. }) = dtz else { return String::new() };
    let left = position.plies_to_fifty_moves();
    match (wdl, dtz.is_in_time(position)) {
        (Wdl::Win | Wdl::Loss, Some(false)) => {
            format!(", dtz {plies}, but the fifty-move rule leaves {left}")
        }
        (Wdl::Win | Wdl::Loss, None) => {
            format!(", dtz {plies} or {}, and the fifty-move rule leaves {left}", plies + 1)
        }
        _ => format!(", dtz {plies}"),
    }
}

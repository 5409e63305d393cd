//! What endgame tables say, in words.

use unicode_width::UnicodeWidthStr;

use crate::chess::{Notation, Position, color_name};
use crate::lookup::{MoveValue, Wdl};

/// The plies without a capture or a pawn's move after which a draw can be claimed.
const FIFTY_MOVES: u32 = 100;

/// `wdl` is for the side to move.
pub fn tablebase_verdict(position: &Position, wdl: Wdl, dtz: Option<u32>) -> String {
    let winner = if wdl > Wdl::Draw { position.turn() } else { !position.turn() };
    let outcome = match wdl {
        Wdl::Draw => return "Tablebase: a draw".into(),
        Wdl::Win | Wdl::Loss => "wins",
        Wdl::CursedWin | Wdl::BlessedLoss => "would win but for the fifty-move rule",
    };
    let left = FIFTY_MOVES.saturating_sub(position.halfmoves());
    let is_too_late = matches!(wdl, Wdl::Win | Wdl::Loss) && dtz.is_some_and(|dtz| dtz > left);
    let proviso = if is_too_late {
        format!(", but the fifty-move rule leaves {left}")
    } else {
        String::new()
    };
    format!("Tablebase: {} {outcome}{}{proviso}", color_name(winner), distance(dtz))
}

pub fn move_value_rows(position: &Position, values: &[MoveValue], notation: Notation) -> String {
    let names: Vec<_> = values.iter().map(|value| notation.write(position, value.mv)).collect();
    let width = names.iter().map(|name| name.width()).max().unwrap_or_default();
    let row = |(name, value)| format!("{name:<width$}  {}", outcome_of(value));
    names.iter().zip(values).map(row).collect::<Vec<_>>().join("\n")
}

fn outcome_of(value: &MoveValue) -> String {
    let outcome = match value.wdl {
        _ if value.is_mate => return "mates".into(),
        Wdl::Draw => return "draws".into(),
        Wdl::Win => "wins",
        Wdl::CursedWin => "would win but for the fifty-move rule",
        Wdl::BlessedLoss => "would lose but for the fifty-move rule",
        Wdl::Loss => "loses",
    };
    format!("{outcome}{}", distance(value.dtz))
}

fn distance(dtz: Option<u32>) -> String {
    dtz.map(|dtz| format!(", dtz {dtz}")).unwrap_or_default()
}

//! What came of work on files and of annotating a game, at a glance.

use crate::chess::{Color, Judgement, Notation, color_name};
use crate::ops::{GameCounts, Merged, Review};
use crate::render::Theme;
use crate::render::table::layout::Screen;
use crate::store::Indexed;
use crate::words::{counted, on_one_line, wrap};

pub fn index_summary(Indexed { path, games, games_before }: &Indexed) -> String {
    let news = match games_before.map(|before| games.saturating_sub(before)) {
        None => String::new(),
        Some(0) => ", none new".into(),
        Some(added) => format!(", {added} new"),
    };
    format!("{}: {}{news}", on_one_line(&path.to_string_lossy()), counted(*games, "game"))
}

pub fn merge_summary<T>(Merged { moves, counts, .. }: &Merged<T>) -> String {
    format!("{} merged, with {}.", counted(counts.written, "game"), counted(*moves, "move"))
}

pub fn unique_summary(GameCounts { written, duplicates, .. }: GameCounts) -> String {
    format!("{} dropped, {} kept", counted(duplicates, "duplicate"), counted(written, "game"))
}

/// The labels of the graph's rows, from the top. The line between the middle two is an even game.
const ROWS: [&str; 4] = ["+-", "", "", "-+"];
const MARGIN: usize = 4;
const WIDEST: usize = 72;
const COLUMNS_A_LABEL: usize = 10;

pub fn review_summary(review: &Review, notation: Notation, screen: Screen) -> String {
    let width = screen.columns.saturating_sub(MARGIN + 1).clamp(1, WIDEST);
    let plies = sampled_plies(review.line.moves().len(), width);
    let mut lines = graph(review, &plies, screen.theme);
    lines.push(move_numbers(review, &plies));
    for side in Color::ALL {
        lines.extend(errors(review, side, notation, width));
    }
    lines.join("\n")
}

/// The one that each column shows. A short game gets up to three columns for a ply.
fn sampled_plies(plies: usize, width: usize) -> Vec<usize> {
    let columns = if plies > width { width } else { plies * (width / plies.max(1)).min(3) };
    (1..=columns).map(|column| (column * plies).div_ceil(columns)).collect()
}

fn graph(review: &Review, plies: &[usize], theme: Theme) -> Vec<String> {
    let levels: Vec<char> = if theme.ascii { " .:#" } else { " ▁▂▃▄▅▆▇█" }.chars().collect();
    let steps = levels.len() - 1;
    let height = |ply| {
        let known = (0..=ply).rev().find_map(|ply| review.chances(ply));
        (known.unwrap_or(50) as usize * steps * ROWS.len() + 50) / 100
    };
    let row = |(index, label): (usize, &&str)| {
        let below = (ROWS.len() - 1 - index) * steps;
        let cell = |&ply| levels[height(ply).saturating_sub(below).min(steps)];
        let cells: String = plies.iter().map(cell).collect();
        format!("{label:<2} |{cells}").trim_end().to_owned()
    };
    ROWS.iter().enumerate().map(row).collect()
}

fn move_numbers(review: &Review, plies: &[usize]) -> String {
    let label = |&ply: &usize| {
        format!("{:<COLUMNS_A_LABEL$}", review.line.positions()[ply - 1].move_number())
    };
    let labels: String = plies.iter().step_by(COLUMNS_A_LABEL).map(label).collect();
    format!("{:MARGIN$}{}", "", labels.trim_end())
}

/// The counts, and under them the moves that are worse than inaccuracies.
fn errors(review: &Review, side: Color, notation: Notation, width: usize) -> Vec<String> {
    let bad_moves: Vec<_> =
        review.bad_moves.iter().filter(|bad_move| bad_move.position.turn() == side).collect();
    let counts = Judgement::ALL.map(|judgement| {
        let such = bad_moves.iter().filter(|bad_move| bad_move.judgement == judgement);
        counted(such.count(), judgement.name())
    });
    let worst: Vec<String> = bad_moves
        .iter()
        .filter(|bad_move| bad_move.judgement != Judgement::Inaccuracy)
        .map(|bad_move| {
            let numbered = notation.numbered(&bad_move.position, bad_move.played).replace(' ', "");
            numbered + bad_move.judgement.nag().mark().unwrap_or_default()
        })
        .collect();
    let heading = format!("{}: {}", color_name(side), counts.join(", "));
    let moves = wrap(&worst.join(" "), width).into_iter().map(|line| format!("  {line}"));
    std::iter::once(heading).chain(moves).collect()
}

//! White's winning chances along a game's main line.

use maud::{Markup, html};

use crate::chess::{Game, NodeId, win_chance};

/// A unit of its width is a ply. It is empty unless two moves at least have evaluations.
pub fn graph(game: &Game) -> Markup {
    let mut turn = game.start().turn();
    let mut points = Vec::new();
    let mut plies = 0;
    for node in game.line_from(NodeId::ROOT).skip(1) {
        plies += 1;
        turn = !turn;
        if let Some(eval) = game.notes(node).clock_eval(turn).eval {
            points.push((plies, 100 - win_chance(eval.into())));
        }
    }
    let [_, .., (_, last)] = points[..] else { return html! {} };
    let curve: String = points.iter().map(|(x, y)| format!(" {x},{y}")).collect();
    html! {
        svg .graph viewBox={ "0 0 " (plies) " 100" } preserveAspectRatio="none" role="img"
            aria-label="White's winning chances"
        {
            polygon points={ "0,100 0,50" (curve) " " (plies) "," (last) " " (plies) ",100" } {}
            path .even d={ "M0 50H" (plies) } {}
            path .cursor {}
        }
    }
}

//! White's winning chances along a game.

use maud::{Markup, html};

use crate::chess::{Game, NodeId, win_chance};

/// Its x is the ply, from the first move that has an evaluation to the last. It is empty unless two have.
pub fn graph(game: &Game) -> Markup {
    let mut turn = game.start().turn();
    let mut points = Vec::new();
    for node in game.line_from(NodeId::ROOT).skip(1) {
        turn = !turn;
        if let Some(eval) = game.notes(node).clock_eval(turn).eval {
            points.push((game.ply(node), 100 - win_chance(eval)));
        }
    }
    let [(first, _), .., (last, _)] = points[..] else { return html! {} };
    let curve: String = points.iter().map(|(x, y)| format!(" {x},{y}")).collect();
    html! {
        svg .graph viewBox={ (first) " 0 " (last - first) " 100" } preserveAspectRatio="none" role="img"
            aria-label="White's winning chances"
        {
            // A printer would leave a background out.
            rect x=(first) width=(last - first) height="100" {}
            polygon points={ (first) ",100" (curve) " " (last) ",100" } {}
            path .even d={ "M" (first) " 50H" (last) } {}
            path .cursor {}
        }
    }
}

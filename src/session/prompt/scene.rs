//! What a window shows beside its transcript: the board, the moves, and what is known of the position.

use serde::Serialize;

use super::Prompt;
use crate::chess::{Color, Notation, color_name};
use crate::limits;
use crate::render::{Diagram, Look, MoveList, Picture, choices, numbered_move};
use crate::session::state::history::Version;
use crate::session::turn_prompt;
use crate::words::printable;

/// How things stand.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Scene {
    /// What stands before the cursor.
    pub prompt: String,
    /// That of a drill's question, while there is one.
    pub board: Picture,
    /// Of that board.
    pub fen: String,
    /// For each way to make a legal move on it: its squares as `e7e8Q`, its name, and the squares that change as `e7.e8Q`.
    pub choices: Vec<[String; 3]>,
    /// The last move, who is to move, and any check, mate or draw.
    pub status: String,
    /// The opening, what the book and the tables say, and what became of the latest key.
    pub remarks: Vec<String>,
    /// The game's heading and moves, if they differ from the last scene's. Each move is an `a` with `data-set`.
    pub moves: Option<String>,
    /// The number of the move that led to the board, from 1, as they are written there.
    pub shown: usize,
    /// Where there is a choice of next moves: the number and name of each, and whether the right arrow would take it.
    pub branches: Vec<(usize, String, bool)>,
    /// Whether the moves to come are.
    pub is_hidden: bool,
    /// Whether lines are taken as answers.
    pub is_drilling: bool,
    /// Those of the tables whose rows can be chosen.
    pub keys: Vec<String>,
}

/// The moves as a window has them.
pub struct Listed {
    /// `None` if they are not listed.
    of: Option<(Version, Notation, Color)>,
    list: MoveList,
}

impl Prompt {
    /// The SVG of the men and the squares, to which boards refer as `#piece-K`.
    pub fn shapes() -> String {
        Diagram::shared_shapes()
    }

    /// After any line or key.
    pub fn scene(&mut self) -> Scene {
        let moves = self.list_moves();
        let state = &self.session.state;
        let notation = state.settings.notation;
        let frame = state.frame(self.viewer.branch, self.is_hidden, None);
        let diagram = self.drill.as_ref().map_or(&frame.diagram, |drill| drill.diagram());
        let position = &diagram.position;
        let news = Some(diagram.news()).filter(|news| !news.is_empty());
        let turn = position.can_move().then(|| format!("{} to move", color_name(position.turn())));
        let mut scene = Scene {
            prompt: format!("drill {}", turn_prompt(position)),
            board: Picture::of(diagram),
            fen: position.fen(),
            choices: choices(position, notation),
            status: Vec::from_iter(news.into_iter().chain(turn)).join(" · "),
            remarks: Vec::new(),
            moves,
            shown: 0,
            branches: Vec::new(),
            is_hidden: self.is_hidden,
            is_drilling: self.drill.is_some(),
            keys: Vec::new(),
        };
        if scene.is_drilling {
            return scene;
        }
        scene.prompt = state.prompt();
        if state.editor.ply() > 0 {
            scene.status = format!("{} · {}", state.move_played(), scene.status);
        }
        let (game, cursor) = (state.game(), state.editor.cursor());
        let numbers = self.listed.as_ref().map(|listed| &listed.list.numbers);
        let number = |node| numbers.and_then(|numbers| numbers.get(&node)).copied();
        let comment = number(cursor).is_none().then(|| game.notes(cursor).prose());
        let lookups = frame.lookups.iter().filter(|_| !self.is_hidden).cloned();
        let remarks = self.viewer.message.clone().into_iter().chain(lookups).chain(comment);
        scene.remarks =
            remarks.filter(|it| !it.is_empty()).map(|it| printable(&it).into()).collect();
        scene.shown = number(cursor).unwrap_or_default();
        if let branches @ [_, _, ..] = game.children(cursor) {
            let branch = |(index, &node)| {
                Some((
                    number(node)?,
                    numbered_move(game, node, position, notation),
                    index == self.viewer.branch,
                ))
            };
            scene.branches = branches.iter().enumerate().filter_map(branch).collect();
        }
        scene.keys = [position.fen()]
            .into_iter()
            .chain(state.open_games.iter().map(|it| it.key()))
            .collect();
        scene
    }

    /// Puts the board after the move with this number in the latest scene, or with 0 at the start.
    pub fn go_to(&mut self, number: usize) {
        let state = &mut self.session.state;
        let is_current = |listed: &&Listed| {
            listed.of.is_some_and(|(version, ..)| version == state.editor.version())
        };
        let mut numbers =
            self.listed.iter().filter(is_current).flat_map(|listed| &listed.list.numbers);
        if let Some((&node, _)) = numbers.find(|&(_, &own)| own == number) {
            state.go_to(node);
            self.viewer = Default::default();
        }
    }

    /// `None` if they are as they were.
    fn list_moves(&mut self) -> Option<String> {
        let state = &self.session.state;
        let is_listed =
            self.drill.is_none() && !self.is_hidden && state.game().size() <= limits::WINDOW_MOVES;
        let of = is_listed.then_some((
            state.editor.version(),
            state.settings.notation,
            state.settings.orientation,
        ));
        if is_listed && self.listed.as_ref().is_some_and(|listed| listed.of == of) {
            return None;
        }
        let mut list = match self.drill {
            None if is_listed => state.settings.game_page(Look::Board).move_list(state.game()),
            None => {
                let (line, ply) = (state.editor.timeline(), state.editor.ply());
                let moves =
                    state.settings.notation.line(&line.positions()[0], &line.moves()[..ply]);
                MoveList {
                    html: maud::html! { div .moves { (moves) } }.into_string(),
                    ..MoveList::default()
                }
            }
            Some(_) => MoveList::default(),
        };
        let html = std::mem::take(&mut list.html);
        self.listed = Some(Listed { of, list });
        Some(html)
    }
}

//! A game's moves, comments and variations, set as in a book, with what each move does to the board.

use maud::html;
use rustc_hash::FxHashMap;

use super::text;
use crate::chess::{
    Color, Comment, Drawing, Game, NodeId, Notation, Notes, Piece, Position, Square, Visit,
};
use crate::render::Diagram;
use crate::render::board::notes::{clock_and_eval, marked_move, numbered_move};

pub struct Movetext {
    pub html: String,
    /// The number of the node that was asked for. The start is 0, and the moves follow as written.
    pub shown: usize,
}

impl Movetext {
    pub fn of(game: &Game, shown: NodeId, notation: Notation) -> Self {
        let numbers = FxHashMap::from_iter([(NodeId::ROOT, 0)]);
        let mut writer = Writer {
            game,
            notation,
            html: String::new(),
            numbers,
            depth: 0,
            needs_number: true,
            needs_space: false,
        };
        writer.comments(NodeId::ROOT, 0);
        game.walk().for_each(|visit| writer.visit(visit));
        Self { html: writer.html, shown: writer.numbers[&shown] }
    }
}

/// What the script needs to draw a position, given the one before it.
pub struct PositionData {
    /// Each square that differs, with its new piece or a dot: `e2.e4P`.
    pub changes: String,
    /// The square of a king that is in check.
    pub check: Option<String>,
    /// As `green:e2e4 red:e5e5`.
    pub drawings: Option<String>,
}

impl PositionData {
    pub fn of(before: &Position, after: &Position, notes: &Notes) -> Self {
        let differs = |&square: &Square| before.piece_at(square) != after.piece_at(square);
        let change =
            |square| format!("{square}{}", after.piece_at(square).map_or('.', Piece::letter));
        let drawing = |Drawing { ink, from, to }| format!("{}:{from}{to}", ink.name());
        let drawings: Vec<_> = notes.drawings().into_iter().map(drawing).collect();
        let checked_king = if after.is_check() { after.king(after.turn()) } else { None };
        Self {
            changes: Square::ALL.into_iter().filter(differs).map(change).collect(),
            check: checked_king.map(|square| square.to_string()),
            drawings: (!drawings.is_empty()).then(|| drawings.join(" ")),
        }
    }
}

struct Writer<'g> {
    game: &'g Game,
    notation: Notation,
    html: String,
    numbers: FxHashMap<NodeId, usize>,
    /// A variation of the main line is a paragraph, and one inside that is in brackets.
    depth: usize,
    needs_number: bool,
    needs_space: bool,
}

impl Writer<'_> {
    fn visit(&mut self, visit: Visit) {
        match visit {
            Visit::Move(node, before) => self.ply(node, &before),
            Visit::Open => {
                self.word(if self.depth == 0 {
                    "<div class=\"variation\">"
                } else {
                    "<span class=\"aside\">("
                });
                self.depth += 1;
                self.needs_number = true;
                self.needs_space = false;
            }
            Visit::Close { of, number } => {
                self.depth -= 1;
                self.html += if self.depth == 0 { "</div>" } else { ")</span>" };
                self.needs_number = true;
                self.comments(of, number);
            }
        }
    }

    fn word(&mut self, html: &str) {
        if std::mem::replace(&mut self.needs_space, true) {
            self.html.push('\n');
        }
        self.html += html;
    }

    fn ply(&mut self, node: NodeId, before: &Position) {
        let game = self.game;
        let (notes, after) = (game.notes(node), before.after(game.move_to(node)));
        notes.leading.iter().for_each(|comment| self.comment(comment));
        let has_number = std::mem::take(&mut self.needs_number) || before.turn() == Color::White;
        let write = if has_number { numbered_move } else { marked_move };
        let (number, parent) = (self.numbers.len(), self.numbers[&game.parent(node)]);
        self.numbers.insert(node, number);
        let PositionData { changes, check, drawings } = PositionData::of(before, &after, notes);
        let mut facts =
            vec![Diagram::of(after, Color::White).news(), clock_and_eval(notes, after.turn())];
        facts.retain(|fact| !fact.is_empty());
        let element = html! {
            a data-set=(changes) data-after=[(parent + 1 != number).then_some(parent)]
                data-check=[check] data-draw=[drawings]
                data-facts=[(!facts.is_empty()).then(|| facts.join(" · "))]
                data-number=[(!has_number).then(|| before.move_label().to_string())]
                data-mark=[notes.mark()]
            { (write(game, node, before, self.notation)) }
        };
        self.word(&element.into_string());
        self.comments(node, 0);
    }

    fn comments(&mut self, node: NodeId, variations_written: usize) {
        for comment in self.game.comments_after(node, variations_written) {
            self.comment(&comment.text);
        }
    }

    fn comment(&mut self, comment: &str) {
        for paragraph in Comment::paragraphs(comment) {
            let element = html! {
                @if self.depth == 0 { p { (text(&paragraph)) } } @else { span .comment { (text(&paragraph)) } }
            };
            self.word(&element.into_string());
            self.needs_number = true;
        }
    }
}

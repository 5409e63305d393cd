//! A game's moves, comments and variations, set as in a book, with what each move does to the board.

use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;

use super::picture::{checked_king, drawing_name};
use super::{GamePage, Look, text};
use crate::chess::{
    Color, Comment, Game, Nag, NodeId, Notes, Piece, Position, Square, Visit, color_name,
};
use crate::ops::{caption_in, is_merged_tree};
use crate::render::Diagram;
use crate::render::board::notes::{clock_and_eval, marked_move, numbered_move};

/// Where ChessBase wants a diagram, in a comment.
const DIAGRAM_MARK: &str = "[#]";

pub struct Movetext {
    pub html: String,
    /// The start is 0, and the moves follow as written.
    pub numbers: FxHashMap<NodeId, usize>,
}

impl Movetext {
    pub fn of(game: &Game, page: GamePage) -> Self {
        let mut writer = Writer {
            game,
            page,
            html: String::new(),
            numbers: FxHashMap::from_iter([(NodeId::ROOT, 0)]),
            closers: Vec::new(),
            latest_diagram: None,
            needs_number: true,
            needs_space: false,
        };
        // No board stands beside a handout.
        if page.look == Look::Handout && !game.start().repeats(&Position::START) {
            writer.diagram(NodeId::ROOT);
        }
        writer.remarks(NodeId::ROOT, game.comments_after(NodeId::ROOT, 0));
        if is_merged_tree(game) {
            writer.outline();
        } else {
            game.walk().for_each(|visit| writer.visit(visit));
        }
        Self { html: writer.html, numbers: writer.numbers }
    }
}

/// What the script needs to draw a position, given the one before it.
pub struct PositionData {
    pub changes: String,
    /// The square of a king that is in check.
    pub check: Option<String>,
    /// As `green:e2e4 red:e5e5`.
    pub drawings: Option<String>,
}

impl PositionData {
    pub fn of(before: &Position, after: &Position, notes: &Notes) -> Self {
        let drawings: Vec<_> = notes.drawings().iter().map(drawing_name).collect();
        Self {
            changes: changes(before, after),
            check: checked_king(after),
            drawings: (!drawings.is_empty()).then(|| drawings.join(" ")),
        }
    }
}

/// Each square that differs, with its new piece or a dot: `e2.e4P`.
pub fn changes(before: &Position, after: &Position) -> String {
    let change =
        |square: Square| format!("{square}{}", after.piece_at(square).map_or('.', Piece::letter));
    before.differences(after).into_iter().map(change).collect()
}

struct Writer<'g> {
    game: &'g Game,
    page: GamePage,
    html: String,
    numbers: FxHashMap<NodeId, usize>,
    /// What ends each variation or fold that is open.
    closers: Vec<&'static str>,
    latest_diagram: Option<NodeId>,
    needs_number: bool,
    needs_space: bool,
}

impl Writer<'_> {
    fn visit(&mut self, visit: Visit) {
        let game = self.game;
        match visit {
            Visit::Move(node, before) => {
                if game.is_variation(node) {
                    self.open_variation(node);
                }
                self.ply(node, &before, None);
                self.remarks(node, game.comments_after(node, 0));
            }
            Visit::Open => {}
            Visit::Close { of, number } => {
                self.close();
                game.comments_after(of, number).iter().for_each(|it| self.comment(&it.text, of));
            }
        }
    }

    /// It is indented, unless it is a plain one inside another. So no brackets stand inside brackets.
    fn open_variation(&mut self, first: NodeId) {
        let is_plain = self.game.line_from(first).all(|node| self.game.children(node).len() < 2);
        if is_plain && !self.closers.is_empty() {
            self.open("<span class=\"aside\">(", ")</span>");
        } else {
            self.open("<div class=\"variation\">", "</div>");
        }
    }

    /// A merged tree has no main line. Each branch is a fold, under its move and its caption.
    fn outline(&mut self) {
        let game = self.game;
        let fold = if self.page.look == Look::Handout {
            "<details open><summary>"
        } else {
            "<details><summary>"
        };
        let branches =
            |node, position| game.children(node).iter().rev().map(move |&it| Some((it, position)));
        // `None` ends a fold.
        let mut pending: Vec<_> = branches(NodeId::ROOT, *game.start()).collect();
        while let Some(next) = pending.pop() {
            let Some((node, before)) = next else {
                self.close();
                continue;
            };
            let notes = game.notes(node);
            let is_branch = game.children(game.parent(node)).len() > 1;
            let caption = caption_in(notes).filter(|_| is_branch);
            if is_branch {
                self.open(fold, "</details>");
                pending.push(None);
            }
            self.ply(node, &before, caption.and_then(|caption| caption.split(':').next()));
            if is_branch {
                self.word(html! { small { (text(caption.unwrap_or_default())) } });
                self.html += "</summary>";
                self.needs_number = true;
            }
            self.remarks(node, notes.comments.iter().filter(|it| Some(&*it.text) != caption));
            pending.extend(branches(node, before.after(game.move_to(node))));
        }
    }

    fn open(&mut self, opener: &str, closer: &'static str) {
        self.word(PreEscaped(opener.into()));
        self.closers.push(closer);
        (self.needs_number, self.needs_space) = (true, false);
    }

    fn close(&mut self) {
        self.html.extend(self.closers.pop());
        self.needs_number = true;
    }

    fn word(&mut self, word: Markup) {
        if std::mem::replace(&mut self.needs_space, true) {
            self.html.push('\n');
        }
        self.html += &word.into_string();
    }

    /// `games` are those of a branch of a merged tree.
    fn ply(&mut self, node: NodeId, before: &Position, games: Option<&str>) {
        let game = self.game;
        let (notes, after) = (game.notes(node), before.after(game.move_to(node)));
        notes.leading.iter().for_each(|comment| self.comment(comment, game.parent(node)));
        let has_number = std::mem::take(&mut self.needs_number)
            || before.turn() == Color::White
            || notes.nags.iter().any(|nag| nag.leads());
        let write = if has_number { numbered_move } else { marked_move };
        let name = write(game, node, before, self.page.notation);
        let (number, parent) = (self.numbers.len(), self.numbers[&game.parent(node)]);
        self.numbers.insert(node, number);
        if self.page.look == Look::Handout {
            return self.word(html! { a { (name) } });
        }
        let PositionData { changes, check, drawings } = PositionData::of(before, &after, notes);
        let mut facts =
            vec![Diagram::of(after, Color::White).news(), clock_and_eval(notes, after.turn())];
        facts.extend(notes.nags.iter().filter_map(|nag| nag.meaning()));
        facts.retain(|fact| !fact.is_empty());
        self.word(html! {
            a data-set=(changes) data-after=[(parent + 1 != number).then_some(parent)]
                data-check=[check] data-draw=[drawings] data-games=[games]
                data-facts=[(!facts.is_empty()).then(|| facts.join(" · "))]
                data-number=[(!has_number).then(|| before.move_label().to_string())]
                data-mark=[notes.mark()]
            { (name) }
        });
    }

    /// The glyphs that have no sign, and then the comments.
    fn remarks<'c>(&mut self, node: NodeId, comments: impl IntoIterator<Item = &'c Comment>) {
        let nags = &self.game.notes(node).nags;
        for meaning in
            nags.iter().filter(|nag| nag.sign().is_none()).filter_map(|nag| nag.meaning())
        {
            self.word(html! { span .glyph { "(" (meaning) ")" } });
            self.needs_number = true;
        }
        if nags.contains(&Nag::DIAGRAM) {
            self.diagram(node);
        }
        comments.into_iter().for_each(|comment| self.comment(&comment.text, node));
    }

    /// Any diagram that it asks for is of this node.
    fn comment(&mut self, comment: &str, node: NodeId) {
        for paragraph in Comment::paragraphs(if comment == "D" { DIAGRAM_MARK } else { comment }) {
            for (index, words) in paragraph.split(DIAGRAM_MARK).map(str::trim).enumerate() {
                if index > 0 {
                    self.diagram(node);
                }
                if !words.is_empty() {
                    self.word(html! {
                        @if self.closers.is_empty() { p { (text(words)) } } @else { span .comment { (text(words)) } }
                    });
                    self.needs_number = true;
                }
            }
        }
    }

    fn diagram(&mut self, node: NodeId) {
        if self.latest_diagram.replace(node) == Some(node) {
            return;
        }
        let position = *self.game.line_to(node).last();
        let drawings = self.game.notes(node).drawings();
        let diagram = Diagram { drawings, ..Diagram::of(position, self.page.orientation) };
        let svg = diagram.svg_in_page(&format!("{} to move", color_name(position.turn())));
        self.word(html! { span .diagram { (PreEscaped(svg)) } });
        self.needs_number = true;
    }
}

//! What `view` shows: the board, and beside it the moves, the branches and the comments.

use std::ops::Range;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::GAP;
use super::notes::{clock_and_eval, marked_line, marked_move, numbered_move};
use crate::chess::{Color, Comment, Game, NodeId, Notation, Timeline};
use crate::render::table::layout::clipped;
use crate::render::{Diagram, Screen};
use crate::words::{on_one_line, wrap};

/// Where there is less room beside the board, the text goes under it.
const NARROWEST_TEXT: usize = 30;
const WIDEST_TEXT: usize = 80;
const MOST_MOVE_ROWS: usize = 19;
const BRANCH_ROWS: usize = 6;
const BRANCH_PLIES: usize = 8;
/// The headline, the keys, and a blank line for each.
const FRAME_ROWS: usize = 4;
const KEYS: &str = "Left/Right move  Up/Down branch  Home/End  f flip  h hide  n/p matches  q quit";
const HIDDEN: &str = "The moves to come are hidden.";

pub struct ViewerFrame<'v> {
    pub game: &'v Game,
    /// The board's line, as nodes and as positions.
    pub path: &'v [NodeId],
    pub timeline: &'v Timeline,
    pub ply: usize,
    pub diagram: Diagram,
    pub notation: Notation,
    /// The one that Right would take.
    pub branch: usize,
    /// Then nothing tells of the moves to come.
    pub is_hidden: bool,
    /// A line for each thing that is known from outside the game.
    pub lookups: Vec<String>,
    pub headline: String,
    /// It takes the place of the keys.
    pub message: Option<&'v str>,
}

impl ViewerFrame<'_> {
    /// One for each row. A long comment shows the page that is asked for, which is kept within bounds.
    pub fn lines(&self, screen: Screen, page: &mut usize) -> Vec<String> {
        let board = self.diagram.rows(screen.theme);
        let height = screen.rows.saturating_sub(FRAME_ROWS);
        let beside = screen.columns.saturating_sub(Diagram::WIDTH + GAP);
        let mut body = if beside >= NARROWEST_TEXT {
            let pane = Screen { columns: beside.min(WIDEST_TEXT), rows: height, ..screen };
            side_by_side(board, self.text(pane, page))
        } else {
            let pane = Screen { rows: height.saturating_sub(board.len()), ..screen };
            [board, self.text(pane, page)].concat()
        };
        body.resize(height, String::new());
        let line = |style, text: &str| {
            screen.theme.paint(style, &clipped(&on_one_line(text), screen.columns))
        };
        let foot = match self.message {
            Some(message) => line(Style::new().bold(), message),
            None => line(Style::new().dimmed(), KEYS),
        };
        let head = [line(Style::new().bold(), &self.headline), String::new()];
        head.into_iter().chain(body).chain([String::new(), foot]).take(screen.rows).collect()
    }

    fn text(&self, pane: Screen, page: &mut usize) -> Vec<String> {
        let mut lines = self.moves(pane);
        lines.push(String::new());
        let facts = self.facts().into_iter().chain(self.branches());
        lines.extend(facts.map(|line| clipped(&on_one_line(&line), pane.columns)));
        lines.push(String::new());
        let room = pane.rows.saturating_sub(lines.len());
        lines.extend(paged(self.comments(pane.columns), room, page));
        lines
    }

    /// A row for each number. A star shows where the game branches.
    fn moves(&self, pane: Screen) -> Vec<String> {
        let start = self.game.start();
        let last = if self.is_hidden { self.ply } else { self.path.len() - 1 };
        let skipped = usize::from(start.turn() == Color::Black);
        let row_of = |ply: usize| (ply + skipped).saturating_sub(1) / 2;
        let shown = (pane.rows / 3).clamp(1, MOST_MOVE_ROWS);
        let width = (pane.columns.saturating_sub(5) / 2).min(16);
        let cell = |ply: usize| match ply.checked_sub(skipped) {
            Some(0) | None => format!("{:width$}", " ..."),
            Some(ply) if ply > last => String::new(),
            Some(ply) => self.move_cell(ply, width, pane),
        };
        let row = |row: usize| {
            let number = start.move_number() as usize + row;
            format!("{number:>3}. {}{}", cell(2 * row + 1), cell(2 * row + 2))
        };
        let count = if last > 0 { row_of(last) + 1 } else { 0 };
        let mut rows: Vec<_> = around(row_of(self.ply), shown, count).map(row).collect();
        rows.resize(shown, String::new());
        rows
    }

    fn move_cell(&self, ply: usize, width: usize, pane: Screen) -> String {
        let (node, before) = (self.path[ply], &self.timeline.positions()[ply - 1]);
        let text = marked_move(self.game, node, before, self.notation);
        let text = clipped(&text, width.saturating_sub(3));
        let star = if self.game.children(self.game.parent(node)).len() > 1 { "*" } else { " " };
        let padding = " ".repeat(width.saturating_sub(text.width() + 3));
        if ply == self.ply {
            format!(
                "{}{star}{padding}",
                pane.theme.paint(Style::new().invert(), &format!("[{text}]"))
            )
        } else {
            format!(" {text}{star} {padding}")
        }
    }

    fn facts(&self) -> Vec<String> {
        let turn = self.diagram.position.turn();
        let first = self.path[..=self.ply].iter().rposition(|&node| self.game.is_variation(node));
        let variation = first.map(|ply| {
            let before = &self.timeline.positions()[ply - 1];
            format!(
                "In a variation, from {}",
                numbered_move(self.game, self.path[ply], before, self.notation)
            )
        });
        let own = [self.diagram.news(), clock_and_eval(self.game.notes(self.path[self.ply]), turn)];
        let glyphs =
            self.game.notes(self.path[self.ply]).nags.iter().filter_map(|nag| nag.meaning());
        let ahead = if self.is_hidden { &[HIDDEN.into()] } else { &self.lookups[..] };
        let all = variation.into_iter().chain(own).chain(glyphs).chain(ahead.iter().cloned());
        all.filter(|line| !line.is_empty()).collect()
    }

    fn branches(&self) -> Vec<String> {
        let branches = self.game.children(self.path[self.ply]);
        if branches.len() < 2 || self.is_hidden {
            return Vec::new();
        }
        let row = |index: usize| {
            let pointer = if index == self.branch { '>' } else { ' ' };
            format!(
                "{pointer} {}",
                marked_line(
                    self.game,
                    branches[index],
                    &self.diagram.position,
                    BRANCH_PLIES,
                    self.notation
                )
            )
        };
        let rows = around(self.branch, BRANCH_ROWS, branches.len()).map(row);
        [String::new(), format!("{} branches:", branches.len())].into_iter().chain(rows).collect()
    }

    fn comments(&self, width: usize) -> Vec<String> {
        let notes = self.game.notes(self.path[self.ply]);
        let texts = notes.leading.iter().map(String::as_str).chain(notes.comment_texts());
        let paragraphs: Vec<_> = texts.flat_map(Comment::paragraphs).collect();
        let wrapped = paragraphs.iter().map(|paragraph| wrap(&on_one_line(paragraph), width));
        wrapped.collect::<Vec<_>>().join(&String::new())
    }
}

/// So many of all the indices, with this one as near the middle as can be.
fn around(middle: usize, shown: usize, all: usize) -> Range<usize> {
    let first = middle.saturating_sub(shown / 2).min(all.saturating_sub(shown));
    first..all.min(first + shown)
}

fn paged(lines: Vec<String>, room: usize, page: &mut usize) -> Vec<String> {
    if lines.len() <= room {
        return lines;
    }
    let pages: Vec<_> = lines.chunks(room.saturating_sub(1).max(1)).collect();
    *page = (*page).min(pages.len() - 1);
    let hint = format!("({} of {}: PgDn, PgUp)", *page + 1, pages.len());
    pages[*page].iter().cloned().chain([hint]).collect()
}

fn side_by_side(board: Vec<String>, text: Vec<String>) -> Vec<String> {
    let row = |index: usize| {
        let left = board.get(index).cloned().unwrap_or_else(|| " ".repeat(Diagram::WIDTH));
        format!("{left}{:GAP$}{}", "", text.get(index).map_or("", String::as_str))
    };
    (0..board.len().max(text.len())).map(row).collect()
}

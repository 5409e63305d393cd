//! A diagram as SVG.

use std::fmt::Write;

use super::shapes::{FILE_GLYPHS, RANK_GLYPHS, piece};
use super::{Highlight, files_seen_by, ranks_seen_by};
use crate::chess::{BitBoard, Color, Drawing, DrawingColor, Piece, Position, Square, color_name};
use crate::render::Diagram;
use crate::words::{on_one_line, wrap};

const SQUARE: usize = 100;
const MARGIN: usize = 44;
const SIDE: usize = 8 * SQUARE + 2 * MARGIN;
const GROUND: &str = "#fbf8f1";
/// So many letters of usual width fit under the board.
const CAPTION_COLUMNS: usize = 46;
const CAPTION_LINE: usize = 42;

impl Diagram {
    /// The title is what a viewer shows on hovering, and what a screen reader says. The caption stands
    /// under the board, and is all that needs a font.
    pub fn svg(&self, title: &str, caption: &str) -> String {
        let caption: Vec<_> =
            caption.lines().flat_map(|line| wrap(line, CAPTION_COLUMNS)).collect();
        let height = match caption.len() {
            0 => SIDE,
            lines => SIDE + lines * CAPTION_LINE + MARGIN / 2,
        };
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {SIDE} {height}\" width=\"{}\" \
             height=\"{}\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <title>{}</title>\n<desc>{}</desc>\n<rect width=\"{SIDE}\" height=\"{height}\" fill=\"{GROUND}\"/>\n",
            SIDE / 2,
            height / 2,
            escape(title),
            self.position.fen(),
        );
        svg += &self.board();
        svg += &self.marks();
        for (index, line) in caption.iter().enumerate() {
            let (x, y) = (SIDE / 2, SIDE + (index + 1) * CAPTION_LINE - 8);
            let _ = writeln!(
                svg,
                "<text x=\"{x}\" y=\"{y}\" text-anchor=\"middle\" font-family=\"sans-serif\" \
                 font-size=\"32\" fill=\"#1c1c1c\">{}</text>",
                escape(line)
            );
        }
        svg + "</svg>\n"
    }

    /// The empty boards and the pieces, to which the diagrams of a page refer.
    pub fn shared_shapes() -> String {
        let board = |side| {
            format!(
                "<g id=\"squares-{}\">{}</g>",
                color_name(side),
                Self::of(Position::EMPTY, side).board()
            )
        };
        let man = |man: Piece| format!("<g id=\"piece-{}\">{}</g>", man.letter(), piece(man));
        let shapes: String =
            Color::ALL.map(board).into_iter().chain(Piece::all().map(man)).collect();
        format!(
            "<svg id=\"shapes\" aria-hidden=\"true\"><defs>{}</defs></svg>",
            shapes.replace('\n', "")
        )
    }

    /// For a page that has the [`Self::shared_shapes`]. No square is highlighted.
    pub fn svg_in_page(&self, title: &str) -> String {
        let mut svg = format!(
            "<svg viewBox=\"0 0 {SIDE} {SIDE}\" role=\"img\"><title>{}</title><desc>{}</desc>\
             <rect width=\"{SIDE}\" height=\"{SIDE}\" fill=\"{GROUND}\"/><use href=\"#squares-{}\"/>",
            escape(title),
            self.position.fen(),
            color_name(self.orientation),
        );
        for square in Square::ALL {
            let Some(man) = self.position.piece_at(square) else { continue };
            let (x, y) = self.centre(square);
            let [x, y] = [x, y].map(|middle| middle as usize - SQUARE / 2);
            let _ = write!(svg, "<use href=\"#piece-{}\" x=\"{x}\" y=\"{y}\"/>", man.letter());
        }
        svg + &self.marks() + "</svg>"
    }

    fn marks(&self) -> String {
        let drawings = self.drawings.iter().map(|&drawing| self.drawing(drawing));
        self.turn_mark() + &drawings.collect::<String>()
    }

    fn board(&self) -> String {
        let mut svg = String::new();
        let offset = |index: usize| MARGIN + index * SQUARE;
        for (row, rank) in ranks_seen_by(self.orientation).into_iter().enumerate() {
            for (column, file) in files_seen_by(self.orientation).into_iter().enumerate() {
                let (x, y, contents) =
                    (offset(column), offset(row), self.square(Square::new(file, rank)));
                let _ = writeln!(svg, "<g transform=\"translate({x} {y})\">{contents}</g>");
            }
            svg += &coordinate(RANK_GLYPHS[rank as usize], MARGIN / 2 - 6, offset(row) + 40);
        }
        for (column, file) in files_seen_by(self.orientation).into_iter().enumerate() {
            svg += &coordinate(FILE_GLYPHS[file as usize], offset(column) + 44, offset(8) + 10);
        }
        svg
    }

    /// A disc in the colour of the side to move, beside that side's edge of the board.
    fn turn_mark(&self) -> String {
        const RADIUS: usize = 15;
        let turn = self.position.turn();
        let y = if turn == self.orientation { SIDE - MARGIN - RADIUS } else { MARGIN + RADIUS };
        let fill = if turn == Color::White { "#fff" } else { "#1c1c1c" };
        format!(
            "<circle cx=\"{}\" cy=\"{y}\" r=\"{RADIUS}\" fill=\"{fill}\" stroke=\"#1c1c1c\" stroke-width=\"3\"/>\n",
            SIDE - MARGIN / 2
        )
    }

    fn drawing(&self, drawing: Drawing) -> String {
        let color = match drawing.ink {
            DrawingColor::Green => "#15781b",
            DrawingColor::Red => "#c0271d",
            DrawingColor::Yellow => "#e68f00",
            DrawingColor::Blue => "#1d56c0",
        };
        let ((x, y), (to_x, to_y)) = (self.centre(drawing.from), self.centre(drawing.to));
        if !drawing.is_arrow() {
            return format!(
                "<circle cx=\"{x}\" cy=\"{y}\" r=\"45\" fill=\"none\" stroke=\"{color}\" stroke-width=\"8\" opacity=\".8\"/>\n"
            );
        }
        let (length, angle) = ((to_x - x).hypot(to_y - y), (to_y - y).atan2(to_x - x).to_degrees());
        format!(
            "<path transform=\"translate({x} {y}) rotate({angle:.1})\" \
             d=\"M25-8H{:.0}v-16l40 24l-40 24v-16H25z\" fill=\"{color}\" opacity=\".8\"/>\n",
            length - 48.0
        )
    }

    fn centre(&self, square: Square) -> (f64, f64) {
        let seen =
            if self.orientation == Color::White { square.flip_rank() } else { square.flip_file() };
        let middle = |index: usize| (MARGIN + index * SQUARE + SQUARE / 2) as f64;
        (middle(seen.file() as usize), middle(seen.rank() as usize))
    }

    fn square(&self, square: Square) -> String {
        let (light, dark) = match self.highlight(square) {
            Some(Highlight::Marked) => ("#a9d1ee", "#6ea6d1"),
            Some(Highlight::Check) => ("#ee8a7c", "#dd6455"),
            Some(Highlight::LastMove) => ("#dbe08a", "#b3b85a"),
            None => ("#eedfc0", "#b8916a"),
        };
        let fill = if BitBoard::LIGHT_SQUARES.has(square) { light } else { dark };
        let piece = self.position.piece_at(square).map(piece).unwrap_or_default();
        format!(
            "<rect width=\"{SQUARE}\" height=\"{SQUARE}\" fill=\"{fill}\" shape-rendering=\"crispEdges\"/>{piece}"
        )
    }
}

fn coordinate(glyph: &str, x: usize, y: usize) -> String {
    format!(
        "<path transform=\"translate({x} {y})\" d=\"{glyph}\" fill=\"none\" stroke=\"#555\" stroke-width=\"2.5\"/>\n"
    )
}

/// XML cannot hold control characters or U+FFFE and U+FFFF even when they are escaped.
fn escape(text: &str) -> String {
    let text = on_one_line(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

//! The board on a terminal: with its pieces, arrows and coloured squares, or with a count for each
//! square.

pub(super) mod notes;
mod shapes;
pub(super) mod svg;
pub(super) mod viewer;

use anstyle::{Ansi256Color, Style};

use super::table::layout::Screen;
use crate::chess::{
    BitBoard, Color, Drawing, DrawingColor, File, Move, Piece, Position, Rank, Role, Square, Status,
};
use crate::words::{printable, wrap};

/// Between the board and the words beside it.
pub(super) const GAP: usize = 3;
const NARROWEST_CAPTION: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub color: bool,
    /// Letters for pieces even in colour.
    pub ascii: bool,
}

impl Theme {
    pub const PLAIN: Self = Self { color: false, ascii: true };

    pub fn paint(self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.into() }
    }
}

/// A board to be drawn, with what to draw attention to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    pub position: Position,
    pub last_move: Option<Move>,
    pub marked: BitBoard,
    pub drawings: Vec<Drawing>,
    /// The side at the bottom.
    pub orientation: Color,
    /// How many times the position has stood, for announcing a draw.
    pub repetitions: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Highlight {
    Marked,
    Check,
    LastMove,
}

/// From left to right.
pub(super) fn files_seen_by(orientation: Color) -> [File; 8] {
    File::ALL.map(|file| if orientation == Color::White { file } else { file.flip() })
}

/// From top to bottom.
pub(super) fn ranks_seen_by(orientation: Color) -> [Rank; 8] {
    Rank::ALL.map(|rank| rank.relative_to(!orientation))
}

impl Diagram {
    /// The columns that [`Self::rows`] take.
    pub const WIDTH: usize = 27;
    /// The most that [`Self::draw`] takes with its caption.
    pub const FULL_WIDTH: usize = 78;

    pub fn of(position: Position, orientation: Color) -> Self {
        let (marked, drawings) = (BitBoard::EMPTY, Vec::new());
        Self { position, last_move: None, marked, drawings, orientation, repetitions: 1 }
    }

    /// Any check, mate or draw, in words.
    pub fn news(&self) -> String {
        let status = Status::new(&self.position, self.repetitions);
        if status.is_ordinary() { String::new() } else { status.to_string() }
    }

    #[must_use]
    pub fn marking(self, marked: BitBoard) -> Self {
        Self { marked, ..self }
    }

    pub(super) fn highlight(&self, square: Square) -> Option<Highlight> {
        let touches = |mv: Move| !mv.is_null() && (mv.from() == square || mv.to() == square);
        if self.marked.has(square) {
            Some(Highlight::Marked)
        } else if self.position.king(self.position.turn()) == Some(square)
            && self.position.is_check()
        {
            Some(Highlight::Check)
        } else {
            self.last_move.is_some_and(touches).then_some(Highlight::LastMove)
        }
    }

    /// Nine lines with no final newline. At the right stand the caption, and any check, mate or draw.
    pub fn draw(&self, theme: Theme, caption: &str, columns: usize) -> String {
        let width =
            columns.min(Self::FULL_WIDTH).saturating_sub(Self::WIDTH + GAP).max(NARROWEST_CAPTION);
        let mut beside: Vec<String> =
            printable(caption).lines().flat_map(|line| wrap(line, width)).collect();
        let news = wrap(&self.news(), width);
        let room = Rank::NUM.saturating_sub(news.len());
        if beside.len() > room {
            beside.truncate(room);
            beside.last_mut().into_iter().for_each(|last| *last += "...");
        }
        let mut caption = beside.into_iter().chain(news);
        let with_caption = |row: String| {
            let beside =
                caption.next().map(|words| format!("{:GAP$}{words}", "")).unwrap_or_default();
            (row + &beside).trim_end().to_owned()
        };
        self.rows(theme).into_iter().map(with_caption).collect::<Vec<_>>().join("\n")
    }

    /// The ranks, and then the names of the files.
    pub fn rows(&self, theme: Theme) -> Vec<String> {
        let strokes = overlay(&self.drawings, self.orientation);
        let row = |rank| {
            let cells = files_seen_by(self.orientation).map(|file| {
                let square = Square::new(file, rank);
                let cell = self.cell(square, strokes[square as usize]);
                if theme.color { cell.colored(theme) } else { cell.plain() }
            });
            format!(" {rank} {}", cells.concat())
        };
        let files = files_seen_by(self.orientation).map(|file| format!(" {file} ")).concat();
        ranks_seen_by(self.orientation)
            .map(row)
            .into_iter()
            .chain([format!("   {files}")])
            .collect()
    }

    fn cell(&self, square: Square, stroke: Option<Stroke>) -> SquareView {
        let (piece, highlight) = (self.position.piece_at(square), self.highlight(square));
        let is_hidden = |stroke: &Stroke| {
            highlight == Some(Highlight::Marked)
                || piece.is_some() && matches!(stroke.kind, StrokeKind::Shaft(_))
        };
        let stroke = stroke.filter(|stroke| !is_hidden(stroke));
        SquareView { piece, highlight, stroke, is_light: BitBoard::LIGHT_SQUARES.has(square) }
    }
}

struct SquareView {
    piece: Option<Piece>,
    highlight: Option<Highlight>,
    stroke: Option<Stroke>,
    is_light: bool,
}

impl SquareView {
    /// Letters, since without colour a dark terminal shows Black's filled figurines as the white ones.
    fn plain(&self) -> String {
        let content = self.piece.map_or(if self.is_light { '.' } else { ':' }, Piece::letter);
        match (self.stroke.map(|stroke| stroke.kind), self.highlight) {
            (Some(StrokeKind::Square), _) => format!("{{{content}}}"),
            (Some(StrokeKind::Tail(direction)), _) => format!(" {content}{}", direction.sign(true)),
            (Some(StrokeKind::Shaft(direction)), _) => format!(" {} ", direction.sign(true)),
            (Some(StrokeKind::Head), _) => format!("*{content}*"),
            (None, Some(Highlight::Marked)) => format!("[{content}]"),
            (None, Some(Highlight::Check)) => format!("!{content}!"),
            (None, Some(Highlight::LastMove)) => format!("({content})"),
            (None, None) => format!(" {content} "),
        }
    }

    /// Sets both ink and paper, from the fixed part of the palette, so that no theme can spoil it.
    fn colored(&self, theme: Theme) -> String {
        const WHITE_INK: Ansi256Color = Ansi256Color(231);
        const BLACK_INK: Ansi256Color = Ansi256Color(16);
        let is_white = self.piece.is_some_and(|piece| piece.color == Color::White);
        let style = if is_white { WHITE_INK } else { BLACK_INK }.on(self.paper());
        let kind = self.stroke.map(|stroke| stroke.kind);
        let has_dot = self.highlight == Some(Highlight::Marked) || kind == Some(StrokeKind::Head);
        let content = match (self.piece, kind) {
            (Some(piece), _) if theme.ascii => piece.letter().to_string(),
            // The selector asks for text: some terminals would draw this one figurine as an emoji.
            (Some(Piece { role: Role::Pawn, .. }), _) => "♟\u{FE0E}".into(),
            (Some(piece), _) => Piece { color: Color::Black, ..piece }.figurine().to_string(),
            (None, Some(StrokeKind::Shaft(direction))) => direction.sign(theme.ascii).into(),
            (None, _) if has_dot => if theme.ascii { "*" } else { "•" }.into(),
            (None, _) => " ".into(),
        };
        let after = match kind {
            Some(StrokeKind::Tail(direction)) => direction.sign(theme.ascii),
            _ => ' ',
        };
        theme.paint(if theme.ascii { style.bold() } else { style }, &format!(" {content}{after}"))
    }

    /// Mid-tones, on which both inks show.
    fn paper(&self) -> Ansi256Color {
        let (light, dark) = match (self.stroke.map(|stroke| stroke.ink), self.highlight) {
            (Some(DrawingColor::Green), _) => (35, 29),
            (Some(DrawingColor::Red), _) => (167, 131),
            (Some(DrawingColor::Yellow), _) => (178, 172),
            (Some(DrawingColor::Blue), _) => (69, 62),
            (None, Some(Highlight::Marked)) => (74, 32),
            (None, Some(Highlight::Check)) => (160, 160),
            (None, Some(Highlight::LastMove)) => (106, 64),
            (None, None) => (137, 94),
        };
        Ansi256Color(if self.is_light { light } else { dark })
    }
}

/// What is drawn on one square.
#[derive(Clone, Copy)]
struct Stroke {
    ink: DrawingColor,
    kind: StrokeKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StrokeKind {
    Square,
    /// An arrow begins here, or passes over.
    Tail(Direction),
    Shaft(Direction),
    Head,
}

/// To the right and upwards, as the board is shown. Each is -1, 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Direction(i8, i8);

impl Direction {
    fn sign(self, is_ascii: bool) -> char {
        const ARROWS: [[char; 3]; 3] = [['↙', '↓', '↘'], ['←', ' ', '→'], ['↖', '↑', '↗']];
        const ASCII: [[char; 3]; 3] = [['/', 'v', '\\'], ['<', ' ', '>'], ['\\', '^', '/']];
        let Self(right, up) = self;
        (if is_ascii { ASCII } else { ARROWS })[(up + 1) as usize][(right + 1) as usize]
    }
}

/// By square. An end of one drawing is never hidden by the shaft of another.
fn overlay(drawings: &[Drawing], orientation: Color) -> [Option<Stroke>; Square::NUM] {
    let mut strokes = [None; Square::NUM];
    for &drawing in drawings {
        for (square, kind) in strokes_of(drawing, orientation) {
            let stroke = &mut strokes[square as usize];
            if stroke.is_none() || !matches!(kind, StrokeKind::Shaft(_)) {
                *stroke = Some(Stroke { ink: drawing.ink, kind });
            }
        }
    }
    strokes
}

/// An arrow that follows no line goes straight first, as a knight is said to.
fn strokes_of(drawing: Drawing, orientation: Color) -> Vec<(Square, StrokeKind)> {
    let Drawing { from, to, .. } = drawing;
    let turned = if orientation == Color::White { 1 } else { -1 };
    let mut strokes = Vec::new();
    let mut square = from;
    while square != to {
        let (files, ranks) =
            (to.file() as i8 - square.file() as i8, to.rank() as i8 - square.rank() as i8);
        let right = if files.abs() >= ranks.abs() { files.signum() } else { 0 };
        let up = if ranks.abs() >= files.abs() { ranks.signum() } else { 0 };
        let seen = Direction(right * turned, up * turned);
        let kind = if square == from { StrokeKind::Tail(seen) } else { StrokeKind::Shaft(seen) };
        strokes.push((square, kind));
        square = square.offset(right, up);
    }
    strokes.push((to, if drawing.is_arrow() { StrokeKind::Head } else { StrokeKind::Square }));
    strokes
}

const INK: Ansi256Color = Ansi256Color(16);
const NEVER: u8 = 252;
/// From pale yellow to red.
const WARMTH: [u8; 7] = [230, 229, 222, 221, 215, 209, 203];

/// None, if the screen is too narrow.
pub fn heat_map(counts: &[u64; Square::NUM], orientation: Color, screen: Screen) -> Vec<String> {
    let highest = counts.iter().copied().max().unwrap_or(0);
    let width = highest.to_string().len();
    if " 8 ".len() + File::NUM * (width + 2) > screen.columns {
        return Vec::new();
    }
    let cell = |count: u64| {
        let (text, paper) = match count {
            0 => (".".into(), NEVER),
            _ => {
                (count.to_string(), WARMTH[((count * WARMTH.len() as u64 - 1) / highest) as usize])
            }
        };
        screen.theme.paint(INK.on(Ansi256Color(paper)), &format!(" {text:>width$} "))
    };
    let files = files_seen_by(orientation);
    let row = |rank| {
        let cells = files.map(|file| cell(counts[Square::new(file, rank) as usize])).concat();
        format!(" {rank} {cells}").trim_end().to_owned()
    };
    let labels = files.map(|file| format!("{:>width$}", char::from(file))).join("  ");
    ranks_seen_by(orientation).map(row).into_iter().chain([format!("    {labels}")]).collect()
}

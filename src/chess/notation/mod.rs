//! Writing moves: SAN, long algebraic, records and UCI.

pub(super) mod fen;
pub(super) mod letters;
pub(super) mod prepared;
pub(super) mod written;

use std::fmt;

use super::board::attacks::reach;
use super::{
    BitBoard, Color, File, Letters, Move, Piece, Position, Rank, Role, Rules, Square, Wing,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    San,
    Long,
    Record,
    Uci,
}

impl Style {
    pub const ALL: [Self; 4] = [Self::San, Self::Long, Self::Record, Self::Uci];

    pub fn code(self) -> &'static str {
        ["san", "long", "record", "uci"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Notation {
    pub letters: Letters,
    pub style: Style,
}

impl Notation {
    pub const SAN: Self = Self { letters: Letters::English, style: Style::San };
    pub const UCI: Self = Self { letters: Letters::English, style: Style::Uci };

    /// The words that choose letters or a style.
    pub fn codes() -> impl Iterator<Item = &'static str> {
        Letters::ALL.into_iter().map(Letters::code).chain(Style::ALL.map(Style::code))
    }

    /// This notation with the letters or the style that a word names.
    pub fn with(self, code: &str) -> Option<Self> {
        let letters = Letters::named(code);
        let style = Style::ALL.into_iter().find(|style| style.code() == code);
        letters
            .map(|letters| Self { letters, ..self })
            .or(style.map(|style| Self { style, ..self }))
    }

    /// Writes a move that is legal in the position.
    pub fn write(self, position: &Position, mv: Move) -> String {
        const USUAL_BYTES: usize = 8;
        let mut text = String::with_capacity(USUAL_BYTES);
        self.append(&mut text, position, mv);
        text
    }

    pub fn append(self, text: &mut String, position: &Position, mv: Move) {
        let Some(role) = mv.role() else { return text.push_str("--") };
        match self.style {
            Style::San | Style::Long => {
                self.append_algebraic(text, position, mv, role);
                if let Some(mark) = check_mark(&position.after(mv)) {
                    text.push(mark);
                }
            }
            Style::Record => *text += &self.record(position.turn(), mv, role),
            Style::Uci => append_uci(text, position.rules(), mv),
        }
    }

    /// As `12. Nf3` or `12... Nf6`.
    pub fn numbered(self, position: &Position, mv: Move) -> String {
        format!("{} {}", position.move_label(), self.write(position, mv))
    }

    /// Moves one after another, numbered as in a book.
    pub fn line(self, start: &Position, moves: &[Move]) -> String {
        let mut position = *start;
        let mut words = Vec::new();
        for &mv in moves {
            let has_number = words.is_empty() || position.turn() == Color::White;
            words.push(if has_number {
                self.numbered(&position, mv)
            } else {
                self.write(&position, mv)
            });
            position.play(mv);
        }
        words.join(" ")
    }

    /// Alternatives in one position, sorted bytewise.
    pub fn sorted(self, position: &Position, moves: &[Move]) -> Vec<String> {
        let mut names: Vec<_> = moves.iter().map(|&mv| self.write(position, mv)).collect();
        names.sort_unstable();
        names
    }

    /// As [`Self::sorted`] has their names.
    pub fn in_order(self, position: &Position, moves: &[Move]) -> Vec<Move> {
        let mut moves = moves.to_vec();
        moves.sort_by_cached_key(|&mv| self.write(position, mv));
        moves
    }

    fn append_algebraic(self, text: &mut String, position: &Position, mv: Move, role: Role) {
        if let Some(wing) = mv.wing() {
            return text.push_str(if wing == Wing::King { "O-O" } else { "O-O-O" });
        }
        let captures = position.is_capture(mv);
        if role != Role::Pawn {
            self.letters.shown(role).append_to(text);
        }
        let (file, rank) = match (self.style, role) {
            (Style::Long, _) => (Some(mv.from().file()), Some(mv.from().rank())),
            (_, Role::Pawn) => (captures.then_some(mv.from().file()), None),
            _ => disambiguation(position, mv, role),
        };
        if let Some(file) = file {
            text.push(file.into());
        }
        if let Some(rank) = rank {
            text.push(rank.into());
        }
        if captures {
            text.push('x');
        } else if self.style == Style::Long {
            text.push('-');
        }
        append_square(text, mv.to());
        if let Some(role) = mv.promotion() {
            text.push('=');
            self.letters.shown(role).append_to(text);
        }
    }

    fn record(self, mover: Color, mv: Move, role: Role) -> String {
        let letter = |role| match (self.letters, mover) {
            (Letters::Figurine, _) => Piece::new(mover, role).figurine().to_string(),
            (letters, Color::White) => letters.shown(role).to_string(),
            (letters, Color::Black) => letters.shown(role).to_string().to_lowercase(),
        };
        match mv.wing() {
            Some(Wing::King) => "0-0".into(),
            Some(Wing::Queen) => "0-0-0".into(),
            None => {
                let promotion = mv.promotion().map(letter).unwrap_or_default();
                format!("{}{}-{}{promotion}", letter(role), mv.from(), mv.to())
            }
        }
    }
}

/// As the words that choose it.
impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.letters.code(), self.style.code())
    }
}

fn append_uci(text: &mut String, rules: Rules, mv: Move) {
    let to = if rules == Rules::Chess960 { mv.target() } else { mv.to() };
    append_square(text, mv.from());
    append_square(text, to);
    text.extend(mv.promotion().map(char::from));
}

/// By arithmetic, since the library's conversions branch on the file and the rank.
fn append_square(text: &mut String, square: Square) {
    text.push(char::from(b'a' + square as u8 % 8));
    text.push(char::from(b'1' + square as u8 / 8));
}

fn check_mark(after: &Position) -> Option<char> {
    after.is_check().then(|| if after.can_move() { '+' } else { '#' })
}

/// As much of the start square as tells the piece from others that could go there.
fn disambiguation(position: &Position, mv: Move, role: Role) -> (Option<File>, Option<Rank>) {
    let from = mv.from();
    let alike = position.pieces(position.turn(), role) - from.bitboard();
    // Asked first, since the table of moves among other pieces is seldom in the cache.
    if alike.is_disjoint(reach(Piece::new(position.turn(), role), mv.to(), BitBoard::EMPTY)) {
        return (None, None);
    }
    let can_go = |&other: &Square| position.is_safe(position.unpromoted_move(role, other, mv.to()));
    let others = position.able_to_reach(role, mv.to()) - from.bitboard();
    let rivals: BitBoard = others.iter().filter(can_go).collect();
    if rivals.is_empty() {
        (None, None)
    } else if rivals.is_disjoint(from.file().bitboard()) {
        (Some(from.file()), None)
    } else if rivals.is_disjoint(from.rank().bitboard()) {
        (None, Some(from.rank()))
    } else {
        (Some(from.file()), Some(from.rank()))
    }
}

/// The number of a move: `12.` for White, `12...` for Black.
pub struct MoveLabel(u32, Color);

impl MoveLabel {
    pub fn append_to(&self, text: &mut String) {
        *text += itoa::Buffer::new().format(self.0);
        *text += if self.1 == Color::White { "." } else { "..." };
    }
}

impl fmt::Display for MoveLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.append_to(&mut text);
        f.write_str(&text)
    }
}

impl Position {
    /// Of the move to come.
    pub fn move_label(&self) -> MoveLabel {
        MoveLabel(self.move_number(), self.turn())
    }
}

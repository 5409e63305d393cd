//! Writing moves: SAN, long algebraic, records and UCI.

use super::{BitBoard, Color, Letters, Move, Piece, Position, Role, Rules, Square, Wing};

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
        let letters = Letters::ALL.into_iter().find(|letters| letters.code() == code);
        let style = Style::ALL.into_iter().find(|style| style.code() == code);
        letters
            .map(|letters| Self { letters, ..self })
            .or(style.map(|style| Self { style, ..self }))
    }

    /// Writes a move that is legal in the position.
    pub fn write(self, position: &Position, mv: Move) -> String {
        let Some(role) = mv.role() else { return "--".into() };
        match self.style {
            Style::San | Style::Long => self.algebraic(position, mv, role),
            Style::Record => self.record(position.turn(), mv, role),
            Style::Uci => uci(position.rules(), mv),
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

    fn algebraic(self, position: &Position, mv: Move, role: Role) -> String {
        let after = position.after(mv);
        let mark = if after.is_mate() {
            "#"
        } else if after.is_check() {
            "+"
        } else {
            ""
        };
        if let Some(wing) = mv.wing() {
            return format!("{}{mark}", if wing == Wing::King { "O-O" } else { "O-O-O" });
        }
        let captures = position.is_capture(mv);
        let mut text =
            if role == Role::Pawn { String::new() } else { self.letters.shown(role).to_string() };
        match (self.style, role) {
            (Style::Long, _) => {
                text += &format!("{}{}", mv.from(), if captures { "" } else { "-" })
            }
            (_, Role::Pawn) => text.extend(captures.then(|| char::from(mv.from().file()))),
            _ => text += &disambiguation(position, mv, role),
        }
        text.extend(captures.then_some('x'));
        text.extend([char::from(mv.to().file()), char::from(mv.to().rank())]);
        if let Some(role) = mv.promotion() {
            text += &format!("={}", self.letters.shown(role));
        }
        text + mark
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
impl std::fmt::Display for Notation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.letters.code(), self.style.code())
    }
}

fn uci(rules: Rules, mv: Move) -> String {
    let to = if rules == Rules::Chess960 { mv.target() } else { mv.to() };
    let mut text = format!("{}{to}", mv.from());
    text.extend(mv.promotion().map(char::from));
    text
}

fn disambiguation(position: &Position, mv: Move, role: Role) -> String {
    let from = mv.from();
    let can_go = |&other: &Square| position.is_safe(position.unpromoted_move(role, other, mv.to()));
    let others = position.able_to_reach(role, mv.to()) - from.bitboard();
    let rivals: BitBoard = others.iter().filter(can_go).collect();
    if rivals.is_empty() {
        String::new()
    } else if rivals.is_disjoint(from.file().bitboard()) {
        from.file().to_string()
    } else if rivals.is_disjoint(from.rank().bitboard()) {
        from.rank().to_string()
    } else {
        from.to_string()
    }
}

impl Position {
    /// The number of the move to come: `12.` for White, `12...` for Black.
    pub fn move_label(&self) -> String {
        format!("{}{}", self.move_number(), if self.turn() == Color::White { "." } else { "..." })
    }
}

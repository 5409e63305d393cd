//! Positions, and their legal moves.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use super::{Color, Piece, Role, Square};
use crate::chess::{self, Notation};
use crate::pgn::{self, Start};
use crate::source::{Source, Span};
use crate::syntax::parse_fen;
use crate::{Error, Moves};

/// Any diagram with at most one king a side. It parses and displays as FEN, and two are equal if
/// their FENs are.
///
/// ```
/// use tura::{ErrorKind, Position};
///
/// let mut position = Position::START;
/// for text in ["f3", "e7e5", "Pg2-g4"] {
///     position.play(text)?;
/// }
/// let mate = position.legal_moves().find(|mv| mv.after().is_mate()).unwrap();
/// assert_eq!((mate.san(), mate.uci()), ("Qh4#".into(), "d8h4".into()));
/// assert_eq!(position.play("Ke6").unwrap_err().kind(), ErrorKind::IllegalMove);
/// # Ok::<(), tura::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Position(pub(super) chess::Position);

impl Position {
    /// The usual start.
    pub const START: Self = Self(chess::Position::START);

    /// A board with nothing on it.
    pub const EMPTY: Self = Self(chess::Position::EMPTY);

    /// The position as FEN, with an en passant square only if a pawn can capture there.
    pub fn fen(&self) -> String {
        self.0.fen()
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        Color::of(self.0.turn())
    }

    /// The number of the move that comes next.
    pub fn move_number(&self) -> u32 {
        self.0.move_number()
    }

    /// `None` if the square is empty.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let chess::Piece { color, role } = self.0.piece_at(square.0)?;
        Some(Piece { color: Color::of(color), role: Role::of(role) })
    }

    /// Whether the side to move is in check.
    pub fn is_check(&self) -> bool {
        self.0.is_check()
    }

    /// Whether the side to move is mated.
    pub fn is_mate(&self) -> bool {
        self.0.is_mate()
    }

    /// Whether the side to move is stalemated.
    pub fn is_stalemate(&self) -> bool {
        self.0.is_stalemate()
    }

    /// Whether there are only kings, with one minor piece or with bishops on one colour of square.
    pub fn is_insufficient(&self) -> bool {
        self.0.is_insufficient()
    }

    /// Whether the two are one under the rule of repetition, which ignores the counters.
    pub fn repeats(&self, other: &Self) -> bool {
        self.0.repeats(&other.0)
    }

    /// In no stated order.
    pub fn legal_moves(&self) -> impl ExactSizeIterator<Item = Move> + use<> {
        let before = self.0;
        before.legal_moves().into_iter().map(move |mv| Move { before, mv })
    }

    /// Reads one move in any spelling, in English letters. `--` is the null move.
    ///
    /// # Errors
    ///
    /// If it is no move, or is illegal or ambiguous here. The message says why.
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        let mv = pgn::move_of_word(text.trim(), &self.0);
        let mv = mv.map_err(|error| error.within(&Source::new("move", text.trim())))?;
        Ok(Move { before: self.0, mv })
    }

    /// Plays the move that [`parse_move`](Self::parse_move) reads.
    ///
    /// # Errors
    ///
    /// As `parse_move`. The position is then as it was.
    pub fn play(&mut self, text: &str) -> Result<Move, Error> {
        let mv = self.parse_move(text)?;
        *self = mv.after();
        Ok(mv)
    }

    /// What its FEN says. Chess960 shows only in how castling rights are spelt.
    fn identity(&self) -> impl Eq + Hash + use<> {
        let position = &self.0;
        let rules = position.has_castling_rights().then(|| position.rules());
        (position.key(), position.halfmoves(), position.move_number(), rules)
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// The later fields of the FEN may be left out. A castling right or an en passant square that
/// cannot hold is an error. Chess960 is told by file letters, or by all 32 men at home.
impl FromStr for Position {
    type Err = Error;

    fn from_str(fen: &str) -> Result<Self, Error> {
        let fen = fen.trim();
        let whole = Span::from(0..fen.len());
        let start = parse_fen(fen, 0).and_then(|setup| Start::exact(&setup, whole));
        start.map(Self).map_err(|error| error.within(&Source::new("fen", fen)))
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::START
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.fen())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Position").field(&self.fen()).finish()
    }
}

/// A move together with the position in which it is legal. It displays as SAN.
#[derive(Clone, Copy)]
pub struct Move {
    pub(super) before: chess::Position,
    pub(super) mv: chess::Move,
}

impl Move {
    /// The position in which it is played.
    pub fn before(&self) -> Position {
        Position(self.before)
    }

    /// The position that it leads to.
    pub fn after(&self) -> Position {
        Position(self.before.after(self.mv))
    }

    /// In standard algebraic notation.
    pub fn san(&self) -> String {
        Notation::SAN.write(&self.before, self.mv)
    }

    /// As engines write it, but `--` for the null move.
    pub fn uci(&self) -> String {
        Notation::UCI.write(&self.before, self.mv)
    }

    /// Where the piece starts and where it lands; for castling, the king. `None` for the null move.
    pub fn squares(&self) -> Option<(Square, Square)> {
        (!self.is_null()).then(|| (Square(self.mv.from()), Square(self.mv.to())))
    }

    /// What a pawn becomes.
    pub fn promotion(&self) -> Option<Role> {
        self.mv.promotion().map(Role::of)
    }

    /// Whether it takes a piece.
    pub fn is_capture(&self) -> bool {
        self.before.is_capture(self.mv)
    }

    /// Whether the side only passes, as in some games' notes and between the moves of a series.
    pub fn is_null(&self) -> bool {
        self.mv.is_null()
    }
}

impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        (self.mv, self.before()) == (other.mv, other.before())
    }
}

impl Eq for Move {}

impl Hash for Move {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.mv, self.before()).hash(state);
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.san())
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Move").field(&Notation::SAN.numbered(&self.before, self.mv)).finish()
    }
}

impl Moves {
    /// The moves, in no stated order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Move> {
        self.list.iter().map(|&mv| Move { before: self.position, mv })
    }
}

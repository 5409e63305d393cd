//! Why a move is illegal, in a chess player's words.

use std::fmt;

use cozy_chess::get_between_rays;

use crate::chess::board::attacks::reach;
use crate::chess::board::castling::Obstacle;
use crate::chess::board::geometry::forward;
use crate::chess::{
    BitBoard, Color, Move, Piece, Position, Rank, Role, Square, Step, Wing, Written, color_name,
    role_name,
};

/// A piece and where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed(Piece, Square);

impl fmt::Display for Placed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} on {}", self.0, self.1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("it is {}'s turn", color_name(*.0))]
    WrongTurn(Color),
    #[error("it is {}'s turn, and only {} could play that", color_name(*.0), color_name(!*.0))]
    OnlyOtherSide(Color),
    #[error("there is no piece on {0}")]
    EmptyStart(Square),
    #[error("the piece on {} is a {}, not a {}", .found.1, .found.0, role_name(*.named))]
    WrongPiece { found: Placed, named: Role },
    #[error("there is no {0} on the board")]
    NoSuchPiece(Piece),
    #[error("no {0} can reach {1}")]
    NoneReaches(Piece, Square),
    #[error("{0} cannot move to {1}: a {role} does not move that way", role = role_name(.0.0.role))]
    NotItsMove(Placed, Square),
    #[error("{mover} is blocked by {by}")]
    Blocked { mover: Placed, by: Placed },
    #[error("{0} is in the way, and a side cannot capture its own piece")]
    OwnPiece(Placed),
    #[error("a king is never captured")]
    KingCapture,
    #[error("there is nothing to capture on {0}")]
    NothingToCapture(Square),
    #[error("{0} can be taken en passant only right after its double step")]
    LateEnPassant(Placed),
    #[error("{mover} is pinned to its king by {by}")]
    Pinned { mover: Placed, by: Placed },
    #[error("the king would be in check from {0}")]
    Exposes(Placed),
    #[error("the king is in check from {0}")]
    InCheck(Placed),
    #[error("{square} is attacked by {by}")]
    Attacked { square: Square, by: Placed },
    #[error("only a pawn that reaches the last rank is promoted")]
    NotAPromotion,
    #[error("a pawn becomes a queen, rook, bishop or knight, not a {}", role_name(*.0))]
    BadPromotion(Role),
    #[error(
        "{} has no right to castle {}: the king or that rook has moved, or the position gave none",
        color_name(*.0), .1.name()
    )]
    NoCastlingRight(Color, Wing),
    #[error("castling is blocked by {0}")]
    CastlingBlocked(Placed),
    #[error("the king cannot castle out of check from {0}")]
    CastlingInCheck(Placed),
    #[error("the king cannot castle through or onto {square}, which is attacked by {by}")]
    CastlingAttacked { square: Square, by: Placed },
    #[error("the game is over: {} is checkmated", color_name(*.0))]
    Checkmated(Color),
}

impl Position {
    /// Only for a written move with no legal reading.
    pub(in crate::chess) fn explain(&self, written: &Written) -> Illegal {
        if self.is_mate() {
            return Illegal::Checkmated(self.turn());
        }
        match written {
            Written::Null => Illegal::InCheck(self.first_of(self.checkers())),
            Written::Castle(wing) => self.explain_castling(*wing),
            Written::Step(step) => self.explain_step(step),
        }
    }

    fn placed(&self, square: Square) -> Placed {
        Placed(self.piece_at(square).expect("only occupied squares are named"), square)
    }

    fn first_of(&self, pieces: BitBoard) -> Placed {
        self.placed(pieces.next_square().expect("the cause was seen to exist"))
    }

    fn explain_castling(&self, wing: Wing) -> Illegal {
        let obstacle = |mv: Move| self.castling_obstacle(mv.from(), mv.target());
        match self.castling_move(wing).and_then(obstacle) {
            None => Illegal::NoCastlingRight(self.turn(), wing),
            Some(Obstacle::Occupied(square)) => Illegal::CastlingBlocked(self.placed(square)),
            Some(_) if self.is_check() => Illegal::CastlingInCheck(self.first_of(self.checkers())),
            Some(Obstacle::Attacked { square, by }) => {
                Illegal::CastlingAttacked { square, by: self.placed(by) }
            }
        }
    }

    /// The complaint, if the start square does not hold the piece that is named.
    pub(in crate::chess) fn explain_start(&self, step: &Step, from: Square) -> Option<Illegal> {
        let Some(found) = self.piece_at(from) else { return Some(Illegal::EmptyStart(from)) };
        let named = step.piece.filter(|&role| role != found.role)?;
        Some(Illegal::WrongPiece { found: Placed(found, from), named })
    }

    fn explain_step(&self, step: &Step) -> Illegal {
        if let Some(wrong_start) = step.from().and_then(|from| self.explain_start(step, from)) {
            return wrong_start;
        }
        if step.color == Some(!self.turn()) || step.from().is_some_and(|from| self.them().has(from))
        {
            return Illegal::WrongTurn(self.turn());
        }
        if let Some(wing) = self.wing_meant(step) {
            return self.explain_castling(wing);
        }
        let piece = Piece::new(self.turn(), self.role_meant(step));
        let origins = if piece.role == Role::Pawn { step.pawn_origins() } else { step.origins() };
        match (self.able_to_reach(piece.role, step.to) & origins).next_square() {
            Some(from) => {
                self.explain_reachable(step, self.unpromoted_move(piece.role, from, step.to))
            }
            None => self.explain_unreachable(step, piece, origins),
        }
    }

    fn explain_reachable(&self, step: &Step, mv: Move) -> Illegal {
        let checkers = self.after(mv).checkers_of(self.turn());
        if step.capture && !self.is_capture(mv) {
            Illegal::NothingToCapture(step.to)
        } else if checkers.is_empty() {
            let promotes = mv.role().is_some_and(|role| self.promotes(role, step.to));
            step.promotion
                .filter(|_| promotes)
                .map_or(Illegal::NotAPromotion, Illegal::BadPromotion)
        } else if mv.role() == Some(Role::King) {
            Illegal::Attacked { square: step.to, by: self.first_of(checkers) }
        } else if checkers.is_subset(self.checkers()) {
            Illegal::InCheck(self.first_of(checkers))
        } else if self.pinned().has(mv.from()) {
            let by = self.first_of(checkers - self.checkers());
            Illegal::Pinned { mover: self.placed(mv.from()), by }
        } else {
            Illegal::Exposes(self.first_of(checkers))
        }
    }

    fn explain_unreachable(&self, step: &Step, piece: Piece, origins: BitBoard) -> Illegal {
        let to = step.to;
        let named = self.pieces(piece.color, piece.role) & origins;
        let distance = |&from: &Square| get_between_rays(from, to).len();
        let on_course = named.iter().filter(|&from| open_board_moves(piece, from).has(to));
        if let Some(from) = on_course.min_by_key(distance) {
            return self.explain_obstruction(self.placed(from), to);
        }
        if !self.after_pass().meanings(&Written::Step(*step)).is_empty() {
            Illegal::OnlyOtherSide(self.turn())
        } else if self.pieces(piece.color, piece.role).is_empty() {
            Illegal::NoSuchPiece(piece)
        } else if named.len() == 1 {
            Illegal::NotItsMove(self.first_of(named), to)
        } else {
            Illegal::NoneReaches(piece, to)
        }
    }

    fn explain_obstruction(&self, mover: Placed, to: Square) -> Illegal {
        let Placed(piece, from) = mover;
        let is_push = piece.role == Role::Pawn && from.file() == to.file();
        let path =
            get_between_rays(from, to) | if is_push { to.bitboard() } else { BitBoard::EMPTY };
        let nearest = |&square: &Square| get_between_rays(from, square).len();
        let beside = Square::new(to.file(), from.rank());
        if let Some(blocker) = (path & self.occupied()).iter().min_by_key(nearest) {
            Illegal::Blocked { mover, by: self.placed(blocker) }
        } else if self.us().has(to) {
            Illegal::OwnPiece(self.placed(to))
        } else if self.them().has(to) {
            Illegal::KingCapture
        } else if from.rank() == Rank::Fifth.relative_to(piece.color)
            && self.pieces(!piece.color, Role::Pawn).has(beside)
        {
            Illegal::LateEnPassant(self.placed(beside))
        } else {
            Illegal::NothingToCapture(to)
        }
    }
}

/// Where a piece could move or capture with nothing in its way.
fn open_board_moves(piece: Piece, from: Square) -> BitBoard {
    let mut moves = reach(piece, from, BitBoard::EMPTY);
    if piece.role == Role::Pawn {
        let single = forward(from.bitboard(), piece.color);
        moves |=
            single | forward(single & Rank::Third.relative_to(piece.color).bitboard(), piece.color);
    }
    moves
}

impl Illegal {
    /// The square of the piece that could not go, where the complaint singles one out.
    pub fn mover(&self) -> Option<Square> {
        match self {
            Self::NotItsMove(mover, _)
            | Self::Blocked { mover, .. }
            | Self::Pinned { mover, .. } => Some(mover.1),
            _ => None,
        }
    }
}

//! A move as someone wrote it: finding the legal move that it means, or making it regardless.

use cozy_chess::get_pawn_attacks;

use crate::chess::board::attacks::reach;
use crate::chess::board::geometry::forward;
use crate::chess::{
    BitBoard, Color, File, Illegal, Move, MoveKind, MoveList, Piece, Position, Rank, Role, Square,
    Wing,
};

/// `P` names a piece: a letter as typed, or the role that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written<P = Role> {
    Null,
    Castle(Wing),
    Step(Step<P>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<P = Role> {
    /// Left out for a pawn, and for any piece whose start square is given in full.
    pub piece: Option<P>,
    /// Only a record's small letter says whose piece it is.
    pub color: Option<Color>,
    pub from_file: Option<File>,
    pub from_rank: Option<Rank>,
    pub capture: bool,
    pub to: Square,
    pub promotion: Option<P>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckMark {
    Check,
    Mate,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MoveError {
    Illegal(Illegal),
    Ambiguous(Vec<Move>),
}

impl<P> Step<P> {
    pub fn from(&self) -> Option<Square> {
        Some(Square::new(self.from_file?, self.from_rank?))
    }

    /// The squares that fit what is written of the start.
    pub fn origins(&self) -> BitBoard {
        self.from_file.map_or(BitBoard::FULL, File::bitboard)
            & self.from_rank.map_or(BitBoard::FULL, Rank::bitboard)
    }
}

impl Step {
    /// Without a file, a pawn's move is a push, unless it says that it captures.
    pub(in crate::chess) fn pawn_origins(&self) -> BitBoard {
        let is_push = self.from_file.is_none() && !self.capture;
        self.origins() & if is_push { self.to.file().bitboard() } else { BitBoard::FULL }
    }

    /// `bb4` is a pawn's move by the rules, but whoever types it may well mean the bishop.
    fn is_doubtful_b(&self) -> bool {
        (self.piece, self.from_file, self.from_rank) == (None, Some(File::B), None)
            && self.to.file() == File::B
    }

    /// What moves, where the text alone tells.
    #[inline]
    pub fn role(&self) -> Option<Role> {
        self.piece.or(self.joins_pawn_squares().then_some(Role::Pawn))
    }

    fn joins_pawn_squares(&self) -> bool {
        self.from().is_none_or(|from| {
            let files = (from.file() as u8).abs_diff(self.to.file() as u8);
            let ranks = (from.rank() as u8).abs_diff(self.to.rank() as u8);
            matches!((files, ranks), (0, 1 | 2) | (1, 1))
        })
    }
}

impl Written {
    /// As an engine names a move.
    pub fn between(from: Square, to: Square, promotion: Option<Role>) -> Self {
        let (from_file, from_rank) = (Some(from.file()), Some(from.rank()));
        Self::Step(Step {
            piece: None,
            color: None,
            from_file,
            from_rank,
            capture: false,
            to,
            promotion,
        })
    }

    /// Whether a move just played fits all that is written. `is_capture` is asked only if need be.
    #[inline]
    pub fn fits(&self, mv: Move, mover: Color, is_capture: impl FnOnce() -> bool) -> bool {
        match self {
            Self::Null => mv.is_null(),
            Self::Castle(wing) => mv.wing() == Some(*wing),
            Self::Step(step) => {
                mv.to() == step.to
                    && mv.role().is_some_and(|moved| step.role().is_none_or(|role| role == moved))
                    && step.origins().has(mv.from())
                    && step.color.is_none_or(|color| color == mover)
                    && step.promotion.is_none_or(|role| mv.promotion() == Some(role))
                    && (!step.capture || is_capture())
            }
        }
    }
}

impl Position {
    pub fn resolve(&self, written: &Written) -> Result<Move, MoveError> {
        self.only_meaning(written).ok_or_else(|| self.refuse(written))
    }

    pub fn only_meaning(&self, written: &Written) -> Option<Move> {
        if let Written::Castle(wing) = written {
            return self.legal_castling(*wing);
        }
        if let [only] = self.meanings(written)[..] { Some(only) } else { None }
    }

    /// Why a written move has no single meaning.
    pub fn refuse(&self, written: &Written) -> MoveError {
        match self.meanings(written).as_slice() {
            [] => MoveError::Illegal(self.explain(written)),
            several => MoveError::Ambiguous(several.to_vec()),
        }
    }

    /// Every legal move that the text can mean.
    pub(in crate::chess) fn meanings(&self, written: &Written) -> MoveList {
        match written {
            Written::Null => (!self.is_check()).then_some(Move::NULL).into_iter().collect(),
            Written::Castle(wing) => self.legal_castling(*wing).into_iter().collect(),
            Written::Step(step) => self.step_meanings(step),
        }
    }

    #[inline(always)]
    pub fn legal_castling(&self, wing: Wing) -> Option<Move> {
        let mv = self.castling_move(wing)?;
        self.castling_obstacle(mv.from(), mv.target()).is_none().then_some(mv)
    }

    fn step_meanings(&self, step: &Step) -> MoveList {
        let mut moves = MoveList::new();
        if step.color.is_some_and(|color| color != self.turn()) {
            return moves;
        }
        let role = self.role_meant(step);
        let origins = if role == Role::Pawn { step.pawn_origins() } else { step.origins() };
        for from in self.able_to_reach(role, step.to) & origins {
            let plain = self.unpromoted_move(role, from, step.to);
            if !self.is_safe(plain) || step.capture && !self.is_capture(plain) {
                continue;
            }
            if self.promotes(role, step.to) {
                let kinds = MoveKind::PROMOTIONS.into_iter();
                let fitting =
                    kinds.filter(|k| step.promotion.is_none_or(|r| k.promotion() == Some(r)));
                moves.extend(fitting.map(|kind| Move::new(kind, from, step.to)));
            } else if step.promotion.is_none() {
                moves.push(plain);
            }
        }
        if moves.is_empty() {
            moves.extend(self.wing_meant(step).and_then(|wing| self.legal_castling(wing)));
        } else if step.is_doubtful_b() {
            moves.extend(self.step_meanings(&Step {
                piece: Some(Role::Bishop),
                from_file: None,
                ..*step
            }));
        }
        moves
    }

    pub(in crate::chess) fn role_meant(&self, step: &Step) -> Role {
        let standing = || Some(self.piece_at(step.from()?)?.role);
        step.piece.or_else(standing).unwrap_or(Role::Pawn)
    }

    /// The wing, if the step is castling written as the king's move: to its new square or its rook.
    pub(in crate::chess) fn wing_meant(&self, step: &Step) -> Option<Wing> {
        let king = self.king(self.turn()).filter(|&king| step.origins().has(king))?;
        let home = Rank::First.relative_to(self.turn());
        if self.role_meant(step) != Role::King || step.promotion.is_some() {
            return None;
        }
        if step.from().is_some() && self.castling_rooks(self.turn()).has(step.to) {
            return Some(Wing::of(king, step.to));
        }
        let is_leap = (king.file() as u8).abs_diff(step.to.file() as u8) > 1;
        let lands = |wing: &Wing| step.to == Square::new(wing.king_file(), home);
        Wing::BOTH
            .into_iter()
            .find(lands)
            .filter(|_| is_leap && king.rank() == home && !step.capture)
    }

    #[inline(always)]
    pub fn promotes(&self, role: Role, to: Square) -> bool {
        role == Role::Pawn && to.rank() == Rank::Eighth.relative_to(self.turn())
    }

    /// The mover's pieces of a role that could go to a square if their king did not matter.
    /// Looking back from the target is far cheaper than generating every move.
    #[inline(always)]
    pub fn able_to_reach(&self, role: Role, to: Square) -> BitBoard {
        if (self.us() | self.by_role(Role::King)).has(to) {
            return BitBoard::EMPTY;
        }
        let origins = match role {
            Role::Pawn if self.them().has(to) => get_pawn_attacks(to, !self.turn()),
            Role::Pawn if self.passed_square() == Some(to) => get_pawn_attacks(to, !self.turn()),
            Role::Pawn => {
                let behind = forward(to.bitboard(), !self.turn());
                let second_rank = Rank::Second.relative_to(self.turn()).bitboard();
                behind | forward(behind - self.occupied(), !self.turn()) & second_rank
            }
            _ => reach(Piece::new(self.turn(), role), to, self.occupied()),
        };
        origins & self.pieces(self.turn(), role)
    }

    #[inline(always)]
    pub fn unpromoted_move(&self, role: Role, from: Square, to: Square) -> Move {
        let is_en_passant = (role == Role::Pawn) & (self.passed_square() == Some(to));
        if is_en_passant {
            Move::new(MoveKind::EnPassant, from, to)
        } else {
            Move::plain(role, from, to)
        }
    }

    /// Whether the mover's king is out of check after a move that is otherwise possible.
    #[inline(always)]
    pub fn is_safe(&self, mv: Move) -> bool {
        !self.after(mv).is_in_check(self.turn())
    }

    /// A legal move is played as ever, so that both ways agree on legal games.
    pub fn after_unchecked(&self, written: &Written) -> Result<Self, MoveError> {
        let refusal = match self.resolve(written) {
            Ok(mv) => return Ok(self.after(mv)),
            Err(refusal) => refusal,
        };
        let forced = match written {
            Written::Castle(wing) => self.force_castling(*wing),
            Written::Step(step) => self.force_step(step, step.from().ok_or(refusal)?),
            Written::Null => Ok(self.with_turn(!self.turn())),
        };
        forced.map_err(MoveError::Illegal)
    }

    fn force_castling(&self, wing: Wing) -> Result<Self, Illegal> {
        let rook = wing.corner(self.turn());
        let king = Square::new(File::E, rook.rank());
        if self.king(self.turn()) != Some(king) || !self.pieces(self.turn(), Role::Rook).has(rook) {
            return Err(Illegal::NoCastlingRight(self.turn(), wing));
        }
        Ok(self.edited(|position| position.castle(king, rook)).with_turn(!self.turn()))
    }

    fn force_step(&self, step: &Step, from: Square) -> Result<Self, Illegal> {
        if let Some(wrong_start) = self.explain_start(step, from) {
            return Err(wrong_start);
        }
        let mover = self.piece_at(from).ok_or(Illegal::EmptyStart(from))?;
        let landed = Piece { role: step.promotion.unwrap_or(mover.role), ..mover };
        let moved = self.without(from.bitboard()).with_pieces(landed, step.to.bitboard());
        Ok(moved.map_err(|_| Illegal::BadPromotion(Role::King))?.with_turn(!mover.color))
    }
}

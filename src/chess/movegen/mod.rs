//! Legal moves, produced as sets of target squares so that they can be counted without a list.

pub(super) mod checks;
pub(super) mod illegal;
pub(super) mod mating;
pub(super) mod moves;
pub(super) mod plain;

use std::ops::ControlFlow::{self, Break, Continue};

use arrayvec::ArrayVec;
use cozy_chess::{
    get_between_rays, get_bishop_moves, get_king_moves, get_knight_moves, get_line_rays,
    get_pawn_attacks, get_rook_moves,
};
use smallvec::SmallVec;

use super::board::geometry::{forward, has_several, leftward, rightward, sideways, union};
use super::{BitBoard, Color, Move, MoveKind, Position, Rank, Role, Square};

/// Grows past its inline room when it must: a diagram can have hundreds of moves.
pub type MoveList = SmallVec<[Move; 64]>;

/// Moves of one kind: one piece to several squares, or several pawns by the same step.
#[derive(Clone, Copy)]
pub struct Batch {
    pub kind: MoveKind,
    pub origin: BatchOrigin,
    pub targets: BitBoard,
}

#[derive(Clone, Copy)]
pub enum BatchOrigin {
    Square(Square),
    /// Each pawn goes this far in square numbers.
    Step(i8),
}

impl Batch {
    #[inline(always)]
    fn from(kind: MoveKind, from: Square, targets: BitBoard) -> Self {
        Self { kind, origin: BatchOrigin::Square(from), targets }
    }

    #[inline(always)]
    pub fn moves(self) -> impl Iterator<Item = Move> {
        self.targets.iter().map(move |to| {
            let from = match self.origin {
                BatchOrigin::Square(from) => from,
                BatchOrigin::Step(step) => Square::index_const((to as i8 - step) as usize & 63),
            };
            Move::new(self.kind, from, to)
        })
    }
}

/// What the safety of the mover's king asks of the other pieces.
struct KingSafety {
    checkers: BitBoard,
    pinned: BitBoard,
    /// Where a piece other than the king may land.
    landing: BitBoard,
}

impl Position {
    pub fn legal_moves(&self) -> MoveList {
        // Pushing is cheaper where it cannot spill. No square can be reached in more than 18 ways.
        let mut list = ArrayVec::<Move, { 18 * Square::NUM }>::new();
        let _ = self.generate(
            #[inline(always)]
            |batch| {
                for mv in batch.moves() {
                    list.push(mv);
                }
                Continue(())
            },
        );
        MoveList::from_slice(&list)
    }

    #[inline(always)]
    pub fn count_moves(&self) -> u32 {
        let mut count = 0;
        let _ = self.generate(
            #[inline(always)]
            |batch| {
                count += batch.targets.len();
                Continue(())
            },
        );
        count
    }

    pub fn can_move(&self) -> bool {
        self.king_can_step()
            || self
                .generate_some(!self.castling_rooks(self.turn()).is_empty(), |batch| {
                    if batch.targets.is_empty() { Continue(()) } else { Break(()) }
                })
                .is_break()
    }

    /// Some legal move, and one of the king if it has any.
    #[inline(always)]
    pub fn some_move(&self) -> Option<Move> {
        let mut found = None;
        let _ = self.generate(
            #[inline(always)]
            |batch| {
                found = batch.moves().next();
                if found.is_some() { Break(()) } else { Continue(()) }
            },
        );
        found
    }

    /// The usual answer to a check, and cheaper to find than a map of all guarded squares.
    #[inline(always)]
    fn king_can_step(&self) -> bool {
        let Some(king) = self.king(self.turn()) else { return false };
        let steps = get_king_moves(king) - self.us() - self.by_role(Role::King);
        steps.iter().any(|to| self.spares_king(king, to))
    }

    /// Where the pieces on these squares can legally go.
    pub fn destinations(&self, squares: BitBoard) -> BitBoard {
        self.legal_moves().iter().filter(|mv| squares.has(mv.from())).map(|mv| mv.to()).collect()
    }

    /// Hands every legal move to `visit` until it breaks. A batch may be empty.
    #[inline(always)]
    pub fn generate(&self, visit: impl FnMut(Batch) -> ControlFlow<()>) -> ControlFlow<()> {
        self.generate_some(true, visit)
    }

    /// The king's moves cost the most to find, and so can be left out.
    #[inline(always)]
    pub(super) fn generate_some(
        &self,
        with_king: bool,
        mut visit: impl FnMut(Batch) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // With the colour a constant, every pawn shift and rank mask is one too.
        match self.turn() {
            Color::White => self.generate_for(Color::White, with_king, &mut visit),
            Color::Black => self.generate_for(Color::Black, with_king, &mut visit),
        }
    }

    #[inline(always)]
    fn generate_for(
        &self,
        color: Color,
        with_king: bool,
        visit: &mut impl FnMut(Batch) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let open = !(self.by_color(color) | self.by_role(Role::King));
        let mut safety =
            KingSafety { checkers: BitBoard::EMPTY, pinned: BitBoard::EMPTY, landing: open };
        if let Some(king) = self.king(color) {
            safety = self.safety(color, king, open);
            if with_king {
                self.king_moves(color, king, open, &safety, visit)?;
            }
            for from in safety.pinned {
                self.pinned_moves(color, from, safety.landing & get_line_rays(king, from), visit)?;
            }
        }
        let free = self.by_color(color) - safety.pinned;
        for from in free & self.by_role(Role::Knight) {
            visit(Batch::from(MoveKind::Knight, from, get_knight_moves(from) & safety.landing))?;
        }
        self.line_moves(free, safety.landing, visit)?;
        self.pawn_moves(color, free, safety.landing, visit)?;
        if let Some(passed) = self.passed_square() {
            for from in self.en_passant_captors(passed) {
                visit(Batch::from(MoveKind::EnPassant, from, passed.bitboard()))?;
            }
        }
        Continue(())
    }

    #[inline(always)]
    fn safety(&self, color: Color, king: Square, open: BitBoard) -> KingSafety {
        let mut checkers = self.by_color(!color)
            & (get_pawn_attacks(king, color) & self.by_role(Role::Pawn)
                | get_knight_moves(king) & self.by_role(Role::Knight)
                | get_king_moves(king) & self.by_role(Role::King));
        let mut pinned = BitBoard::EMPTY;
        for sniper in self.snipers(!color, king) {
            let blockers = get_between_rays(king, sniper) & self.occupied();
            if blockers.is_empty() {
                checkers |= sniper.bitboard();
            } else if !has_several(blockers) {
                pinned |= blockers & self.by_color(color);
            }
        }
        let landing = match checkers.next_square() {
            None => open,
            Some(_) if has_several(checkers) => BitBoard::EMPTY,
            Some(checker) => open & (checkers | get_between_rays(king, checker)),
        };
        KingSafety { checkers, pinned, landing }
    }

    #[inline(always)]
    fn king_moves(
        &self,
        color: Color,
        king: Square,
        open: BitBoard,
        safety: &KingSafety,
        visit: &mut impl FnMut(Batch) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let steps = get_king_moves(king) & open;
        if !steps.is_empty() {
            let guarded = self.guarded_by(!color, self.occupied() - king.bitboard());
            visit(Batch::from(MoveKind::King, king, steps - guarded))?;
        }
        if safety.checkers.is_empty() {
            for rook in self.castling_rooks(color) {
                if self.castling_obstacle(king, rook).is_none() {
                    visit(Batch::from(MoveKind::Castle, king, rook.bitboard()))?;
                }
            }
        }
        Continue(())
    }

    /// Every square that a colour attacks, were these the occupied squares.
    #[inline(always)]
    fn guarded_by(&self, color: Color, occupied: BitBoard) -> BitBoard {
        let side = self.by_color(color);
        self.leaps_of(color)
            | union(side & self.diagonal_movers(), |from| get_bishop_moves(from, occupied))
            | union(side & self.straight_movers(), |from| get_rook_moves(from, occupied))
    }

    /// What a colour's pawns, knights and king attack.
    #[inline(always)]
    pub(super) fn leaps_of(&self, color: Color) -> BitBoard {
        sideways(forward(self.pieces(color, Role::Pawn), color))
            | union(self.pieces(color, Role::Knight), get_knight_moves)
            | union(self.pieces(color, Role::King), get_king_moves)
    }

    #[inline(always)]
    fn pinned_moves(
        &self,
        color: Color,
        from: Square,
        landing: BitBoard,
        visit: &mut impl FnMut(Batch) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.by_role(Role::Pawn).has(from) {
            self.pawn_moves(color, from.bitboard(), landing, visit)
        } else {
            self.line_moves(from.bitboard(), landing, visit)
        }
    }

    #[inline(always)]
    fn line_moves(
        &self,
        movers: BitBoard,
        landing: BitBoard,
        visit: &mut impl FnMut(Batch) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let occupied = self.occupied();
        let queens = self.by_role(Role::Queen);
        let kind = |from, otherwise| if queens.has(from) { MoveKind::Queen } else { otherwise };
        for from in movers & self.diagonal_movers() {
            let targets = get_bishop_moves(from, occupied) & landing;
            visit(Batch::from(kind(from, MoveKind::Bishop), from, targets))?;
        }
        for from in movers & self.straight_movers() {
            let targets = get_rook_moves(from, occupied) & landing;
            visit(Batch::from(kind(from, MoveKind::Rook), from, targets))?;
        }
        Continue(())
    }

    #[inline(always)]
    fn pawn_moves(
        &self,
        color: Color,
        movers: BitBoard,
        landing: BitBoard,
        visit: &mut impl FnMut(Batch) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let rank = |rank: Rank| rank.relative_to(color).bitboard();
        let up = if color == Color::White { 8 } else { -8 };
        let advanced = forward(movers & self.by_role(Role::Pawn), color);
        let single = advanced - self.occupied();
        let double = forward(single & rank(Rank::Third), color) - self.occupied();
        let prey = self.by_color(!color) & landing;
        let steps = [
            (up, single & landing),
            (up - 1, leftward(advanced) & prey),
            (up + 1, rightward(advanced) & prey),
        ];
        let batch = |kind, step, targets| Batch { kind, origin: BatchOrigin::Step(step), targets };
        visit(batch(MoveKind::Pawn, 2 * up, double & landing))?;
        for (step, targets) in steps {
            visit(batch(MoveKind::Pawn, step, targets - rank(Rank::Eighth)))?;
        }
        if !advanced.is_disjoint(rank(Rank::Eighth)) {
            for (step, targets) in steps {
                for kind in MoveKind::PROMOTIONS {
                    visit(batch(kind, step, targets & rank(Rank::Eighth)))?;
                }
            }
        }
        Continue(())
    }

    #[inline(always)]
    fn en_passant_captors(&self, passed: Square) -> BitBoard {
        let beside = get_pawn_attacks(passed, !self.turn()) & self.pieces(self.turn(), Role::Pawn);
        let is_safe = |&from: &Square| self.is_safe(Move::new(MoveKind::EnPassant, from, passed));
        beside.iter().filter(is_safe).collect()
    }

    /// The square on which an en passant capture is legal, if any.
    #[inline]
    pub fn en_passant(&self) -> Option<Square> {
        self.passed_square().filter(|&passed| !self.en_passant_captors(passed).is_empty())
    }
}

//! A position: any diagram with at most one king a side.

pub(super) mod attacks;
pub(super) mod castling;
pub(super) mod counts;
pub(super) mod fills;
pub mod geometry;
mod legality;
pub(super) mod pawns;
pub(super) mod piece;
pub(super) mod reachability;
pub(super) mod setup;
pub(super) mod status;
pub(super) mod twin;

use std::hash::BuildHasher;
use std::hint::select_unpredictable;

use rustc_hash::FxBuildHasher;

use super::{BitBoard, Color, Move, MoveKind, Piece, Rank, Role, Rules, Square, Wing};

const HOME_RANKS: [BitBoard; 2] = [Rank::First.bitboard(), Rank::Eighth.bitboard()];
const ROLE_MASKS: [[BitBoard; 6]; 6] = selectors();
const COLOR_MASKS: [[BitBoard; 2]; 2] = selectors();

/// Row `n` is full at place `n` and empty elsewhere.
const fn selectors<const N: usize>() -> [[BitBoard; N]; N] {
    let (mut rows, mut n) = ([[BitBoard::EMPTY; N]; N], 0);
    while n < N {
        rows[n][n] = BitBoard::FULL;
        n += 1;
    }
    rows
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub(super) roles: [BitBoard; 6],
    pub(super) colors: [BitBoard; 2],
    /// The rooks that may still castle.
    pub(super) castling: BitBoard,
    pub(super) halfmoves: u32,
    /// Half-moves since move 1 began, which gives both the move number and the turn.
    pub(super) plies: u32,
    /// The number of the square that a pawn has just passed, whether or not it can be captured
    /// there. Zero is none, since no pawn passes a1.
    pub(super) passed: u8,
    pub(super) rules: Rules,
    /// A bit for each corner whose right to castle a diagram has neither given nor ruled out. Only a
    /// first position has any.
    pub(super) presumed: u8,
}

impl Position {
    pub const EMPTY: Self = Self {
        roles: [BitBoard::EMPTY; 6],
        colors: [BitBoard::EMPTY; 2],
        castling: BitBoard::EMPTY,
        halfmoves: 0,
        plies: 0,
        passed: 0,
        rules: Rules::Standard,
        presumed: 0,
    };

    #[inline(always)]
    pub fn turn(&self) -> Color {
        if self.plies & 1 == 0 { Color::White } else { Color::Black }
    }

    pub fn halfmoves(&self) -> u32 {
        self.halfmoves
    }

    pub fn move_number(&self) -> u32 {
        self.plies / 2 + 1
    }

    /// The square that a pawn has just passed, whether or not it can be captured there.
    #[inline(always)]
    pub fn passed_square(&self) -> Option<Square> {
        if self.passed == 0 { None } else { Square::try_index(self.passed.into()) }
    }

    pub(super) fn set_turn(&mut self, turn: Color) {
        self.plies = self.plies & !1 | turn as u32;
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    #[inline(always)]
    pub fn by_role(&self, role: Role) -> BitBoard {
        self.roles[role as usize]
    }

    #[inline(always)]
    pub fn by_color(&self, color: Color) -> BitBoard {
        self.colors[color as usize]
    }

    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> BitBoard {
        self.by_color(color) & self.by_role(role)
    }

    #[inline(always)]
    pub fn us(&self) -> BitBoard {
        self.by_color(self.turn())
    }

    #[inline(always)]
    pub fn them(&self) -> BitBoard {
        self.by_color(!self.turn())
    }

    #[inline(always)]
    pub fn occupied(&self) -> BitBoard {
        self.colors[0] | self.colors[1]
    }

    #[inline(always)]
    pub fn king(&self, color: Color) -> Option<Square> {
        self.pieces(color, Role::King).next_square()
    }

    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color = Color::ALL.into_iter().find(|&color| self.by_color(color).has(square))?;
        let role = Role::ALL.into_iter().find(|&role| self.by_role(role).has(square))?;
        Some(Piece { color, role })
    }

    pub fn is_capture(&self, mv: Move) -> bool {
        mv.kind() == MoveKind::EnPassant || !mv.is_null() && self.them().has(mv.target())
    }

    #[inline(always)]
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        match mv.plain_role() {
            Some(role) => self.after_plain(role, mv.from(), mv.target()),
            None => self.after_special(mv),
        }
    }

    /// Plays a move that is legal here.
    #[inline(always)]
    pub fn play(&mut self, mv: Move) {
        *self = self.after(mv);
    }

    /// After a legal move that only takes a piece of this role from one square to another.
    #[inline(always)]
    #[must_use]
    pub fn after_plain(&self, role: Role, from: Square, to: Square) -> Self {
        self.after_turn(|next| next.shift(role, from, to))
    }

    #[inline(always)]
    #[must_use]
    pub fn after_castling(&self, mv: Move) -> Self {
        self.after_turn(|next| next.castle(mv.from(), mv.target()))
    }

    #[inline(always)]
    #[must_use]
    pub fn after_pass(&self) -> Self {
        self.after_turn(|_| ())
    }

    #[inline(always)]
    fn after_turn(&self, move_pieces: impl FnOnce(&mut Self)) -> Self {
        let mut next =
            Self { halfmoves: self.halfmoves.wrapping_add(1), passed: 0, presumed: 0, ..*self };
        move_pieces(&mut next);
        Self { plies: self.plies.wrapping_add(1), ..next }
    }

    /// Out of line, so that the common case can keep the position in registers.
    #[cold]
    #[inline(never)]
    fn after_special(self, mv: Move) -> Self {
        self.after_turn(|next| next.play_special(mv))
    }

    /// Free of branches on the kind of piece, which in real games cannot be predicted.
    #[inline(always)]
    fn shift(&mut self, role: Role, from: Square, to: Square) {
        let landing = to.bitboard();
        let path = from.bitboard() | landing;
        let (role_masks, color_masks) =
            (&ROLE_MASKS[role as usize], &COLOR_MASKS[self.turn() as usize]);
        let pawn_path = path & role_masks[Role::Pawn as usize];
        let is_reversible = (pawn_path | self.occupied() & landing).is_empty();
        self.halfmoves = select_unpredictable(is_reversible, self.halfmoves, 0);
        self.roles = std::array::from_fn(|at| (self.roles[at] - landing) ^ path & role_masks[at]);
        self.colors =
            std::array::from_fn(|at| (self.colors[at] - landing) ^ path & color_masks[at]);
        self.castling -= path | role_masks[Role::King as usize] & HOME_RANKS[self.turn() as usize];
        let is_double_step = pawn_path.0 & pawn_path.0 << 16 != 0;
        self.passed = select_unpredictable(is_double_step, to as u8 ^ 8, 0);
    }

    fn play_special(&mut self, mv: Move) {
        let (from, target) = (mv.from(), mv.target());
        match mv.kind() {
            MoveKind::Null => {}
            MoveKind::Castle => self.castle(from, target),
            MoveKind::EnPassant => {
                self.shift(Role::Pawn, from, target);
                self.erase(Square::new(target.file(), from.rank()).bitboard());
            }
            kind => {
                self.shift(Role::Pawn, from, target);
                let role = kind.promotion().unwrap_or(Role::Pawn);
                self.place(Piece::new(self.turn(), role), target.bitboard());
            }
        }
    }

    #[inline(always)]
    pub(super) fn castle(&mut self, king: Square, rook: Square) {
        let (wing, rank) = (Wing::of(king, rook), king.rank());
        // In Chess960 a piece may stay put, or take the other's square; the exclusive or allows both.
        let king_path = king.bitboard() ^ Square::new(wing.king_file(), rank).bitboard();
        let rook_path = rook.bitboard() ^ Square::new(wing.rook_file(), rank).bitboard();
        self.roles[Role::King as usize] ^= king_path;
        self.roles[Role::Rook as usize] ^= rook_path;
        self.colors[self.turn() as usize] ^= king_path ^ rook_path;
        self.castling -= rank.bitboard();
    }

    pub(super) fn erase(&mut self, squares: BitBoard) {
        for set in self.roles.iter_mut().chain(&mut self.colors) {
            *set -= squares;
        }
    }

    pub(super) fn place(&mut self, piece: Piece, squares: BitBoard) {
        self.erase(squares);
        self.roles[piece.role as usize] |= squares;
        self.colors[piece.color as usize] |= squares;
    }

    /// Colours swapped and ranks mirrored.
    #[inline(always)]
    #[must_use]
    pub fn flipped(&self) -> Self {
        Self {
            roles: self.roles.map(BitBoard::flip_ranks),
            colors: [self.colors[1].flip_ranks(), self.colors[0].flip_ranks()],
            castling: self.castling.flip_ranks(),
            plies: self.plies ^ 1,
            presumed: self.presumed >> 2 | (self.presumed & 3) << 2,
            passed: self.passed_square().map_or(0, |square| square.flip_rank() as u8),
            ..*self
        }
    }

    /// As it stands at the same ply of the flipped game, in which the other side moved first.
    #[inline(always)]
    #[must_use]
    pub fn flipped_at(&self, ply: usize) -> Self {
        let start = self.plies.wrapping_sub(ply as u32);
        Self { plies: (start ^ 1).wrapping_add(ply as u32), ..self.flipped() }
    }

    /// Whether the two count as one position under the repetition rule.
    #[inline]
    pub fn repeats(&self, other: &Self) -> bool {
        self.colors[0] == other.colors[0]
            && self.colors[1] == other.colors[1]
            && self.roles == other.roles
            && self.turn() == other.turn()
            && self.castling == other.castling
            && self.en_passant() == other.en_passant()
    }

    /// The squares that hold different things.
    #[inline]
    pub fn differences(&self, other: &Self) -> BitBoard {
        let sets = self.roles.iter().zip(&other.roles).chain(self.colors.iter().zip(&other.colors));
        sets.fold(BitBoard::EMPTY, |all, (&one, &other)| all | (one ^ other))
    }

    /// All of it, for storing.
    pub fn to_words(self) -> PositionWords {
        let Self { roles, colors, castling, halfmoves, plies, passed, rules, presumed } = self;
        let (roles, colors) = (roles.map(|set| set.0), colors.map(|set| set.0));
        (roles, colors, castling.0, halfmoves, plies, passed, rules == Rules::Chess960, presumed)
    }

    /// `None` unless they are those of some position.
    pub fn of_words(words: PositionWords) -> Option<Self> {
        let (roles, colors, castling, halfmoves, plies, passed, is_chess960, presumed) = words;
        let position = Self {
            roles: roles.map(BitBoard),
            colors: colors.map(BitBoard),
            castling: BitBoard(castling),
            halfmoves,
            plies,
            passed,
            rules: if is_chess960 { Rules::Chess960 } else { Rules::Standard },
            presumed,
        };
        position.is_consistent().then_some(position)
    }

    /// Equal for positions that have the same tree of moves before them, clocks aside.
    #[inline(always)]
    pub fn key(&self) -> PositionKey {
        let [pawns, knights, bishops, rooks, queens, kings] = self.roles;
        let passed = self.en_passant().map_or(BitBoard::EMPTY, Square::bitboard);
        // Three sets tell six roles apart. Rights and the turn lie on disjoint ranks of the last.
        PositionKey([
            (pawns | bishops | queens).0,
            (knights | bishops | kings).0,
            (rooks | queens | kings).0,
            self.colors[0].0,
            (self.castling | passed).0 | (self.turn() as u64) << 32,
        ])
    }
}

type PositionWords = ([u64; 6], [u64; 2], u64, u32, u32, u8, bool, u8);

/// A position without its clocks, exactly: two keys never collide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PositionKey(pub [u64; 5]);

impl PositionKey {
    /// A hash whose low bits can choose a slot of a table.
    #[inline(always)]
    pub fn mixed(&self) -> usize {
        self.0.iter().fold(0, |hash, &word| FxBuildHasher.hash_one(hash ^ word)) as usize
    }
}

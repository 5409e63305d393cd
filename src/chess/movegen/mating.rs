//! Finding a mate or a stalemate in one without trying every move.

use cozy_chess::{
    get_bishop_moves, get_bishop_rays, get_king_moves, get_knight_moves, get_pawn_attacks,
    get_rook_moves, get_rook_rays,
};

use crate::chess::board::attacks::reach;
use crate::chess::board::geometry::{forward, has_several, union};
use crate::chess::{BitBoard, Color, Move, MoveKind, Piece, Position, Rank, Role, Square, Wing};

impl Position {
    /// Whether there is a mate in one. A solver spends most of its time here.
    #[inline(always)]
    pub fn can_mate(&self) -> bool {
        let Some(king) = self.king(!self.turn()) else { return false };
        let net = Net::around(king, self, self.occupied());
        let open = !(self.us() | self.by_role(Role::King));
        let seventh = Rank::Seventh.relative_to(self.turn()).bitboard()
            & self.pieces(self.turn(), Role::Pawn);
        for role in Role::ALL {
            let (checking, closing) = (net.checking[role as usize], net.closing[role as usize]);
            let hopeful = if checking.is_disjoint(closing) {
                net.check_screens | net.flight_screens
            } else {
                BitBoard::FULL
            };
            for from in (self.pieces(self.turn(), role) - seventh) & hopeful {
                let checking = if net.check_screens.has(from) { open } else { checking & open };
                let closing = if net.flight_screens.has(from) { open } else { closing };
                for to in self.plain_targets(role, from) & checking & closing {
                    if self.after_plain(role, from, to).is_mate() && self.spares_king(from, to) {
                        return true;
                    }
                }
            }
        }
        let has_special =
            !(seventh | self.castling_rooks(self.turn())).is_empty() || self.en_passant().is_some();
        has_special && self.can_mate_specially(seventh, open)
    }

    /// Whether there is a stalemate in one.
    #[inline(always)]
    pub fn can_stalemate(&self) -> bool {
        let loser = !self.turn();
        let pinnable =
            union(self.pieces(loser, Role::King), |king| posts(king, loser)[Role::Queen as usize]);
        // A piece that has room and cannot be pinned is stopped only by its capture.
        let mut prey = BitBoard::EMPTY;
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            for from in self.pieces(loser, role) - pinnable {
                if !reach(Piece::new(loser, role), from, BitBoard::FULL).is_subset(self.them()) {
                    prey |= from.bitboard();
                }
            }
        }
        let stalemates =
            |&mv: &Move| prey.is_subset(mv.target().bitboard()) && self.after(mv).is_stalemate();
        !has_several(prey) && self.legal_moves().iter().any(stalemates)
    }

    /// Where a piece other than the king, by a plain move, might let the other side mate in one.
    /// It supposes that the mover's men stand in nobody's way; all that one can still do is to block
    /// a flight.
    #[inline(always)]
    pub fn helpful_squares(&self) -> BitBoard {
        let Some(king) = self.king(self.turn()) else { return BitBoard::EMPTY };
        let mater = self.after_pass();
        let (turn, occupied) = (mater.turn(), mater.us());
        let seventh = Rank::Seventh.relative_to(turn).bitboard() & mater.pieces(turn, Role::Pawn);
        if !(seventh | mater.castling_rooks(turn)).is_empty() {
            return BitBoard::FULL;
        }
        let net = Net::around(king, &mater, occupied);
        let mut helpful = BitBoard::EMPTY;
        for role in Role::ALL {
            for from in mater.pieces(turn, role) {
                let mut targets = reach(Piece::new(turn, role), from, occupied);
                if role == Role::Pawn {
                    let single = forward(from.bitboard(), turn);
                    targets |= single | forward(single, turn);
                }
                targets &= if net.check_screens.has(from) {
                    BitBoard::FULL
                } else {
                    net.checking[role as usize]
                };
                if !targets.is_empty() && net.flight_screens.has(from)
                    || !targets.is_disjoint(net.closing[role as usize])
                {
                    return BitBoard::FULL;
                } else if !targets.is_disjoint(net.nearly_closing[role as usize]) {
                    helpful = net.flights;
                }
            }
        }
        helpful
    }

    /// By promotion, castling or en passant. A queen mates wherever a rook or a bishop would.
    #[inline(never)]
    fn can_mate_specially(&self, seventh: BitBoard, open: BitBoard) -> bool {
        let promotes = |from| {
            let mates = |to| {
                let kinds = [MoveKind::PromoteToQueen, MoveKind::PromoteToKnight];
                self.spares_king(from, to)
                    && kinds.into_iter().any(|kind| self.after(Move::new(kind, from, to)).is_mate())
            };
            (self.plain_targets(Role::Pawn, from) & open).iter().any(mates)
        };
        let is_mating_en_passant =
            |&mv: &Move| mv.kind() == MoveKind::EnPassant && self.after(mv).is_mate();
        seventh.iter().any(promotes)
            || !self.castling_rooks(self.turn()).is_empty()
                && Wing::BOTH
                    .into_iter()
                    .filter_map(|wing| self.legal_castling(wing))
                    .any(|mv| self.after(mv).is_mate())
            || self.en_passant().is_some() && self.legal_moves().iter().any(is_mating_en_passant)
    }

    /// Where a piece could go if its king did not matter, en passant and castling aside.
    #[inline(always)]
    fn plain_targets(&self, role: Role, from: Square) -> BitBoard {
        let (turn, occupied) = (self.turn(), self.occupied());
        let attacked = reach(Piece::new(turn, role), from, occupied);
        if role != Role::Pawn {
            return attacked;
        }
        let single = forward(from.bitboard(), turn) - occupied;
        attacked & self.them()
            | single
            | (forward(single & Rank::Third.relative_to(turn).bitboard(), turn) - occupied)
    }
}

/// What it takes to check the enemy king and rob it of the flights that it has now. Only the piece
/// that moves, or a line that it opens, can do either, which rules out nearly every move unplayed.
struct Net {
    /// For each role, the squares from which it would attack the king on an empty board.
    checking: [BitBoard; 6],
    /// And those from which it would attack every flight.
    closing: [BitBoard; 6],
    /// And every flight but one.
    nearly_closing: [BitBoard; 6],
    flights: BitBoard,
    /// The pieces that may open a line to the king.
    check_screens: BitBoard,
    /// And to a flight.
    flight_screens: BitBoard,
}

impl Net {
    #[inline(always)]
    fn around(king: Square, position: &Position, occupied: BitBoard) -> Self {
        let (us, turn) = (position.us(), position.turn());
        let occupied = occupied - king.bitboard();
        let diagonal =
            union(us & position.diagonal_movers(), |from| get_bishop_moves(from, occupied));
        let straight =
            union(us & position.straight_movers(), |from| get_rook_moves(from, occupied));
        let guarded = diagonal | straight | position.leaps_of(turn);
        let screens = |square| {
            let along = |rays: BitBoard, movers: BitBoard, reached| {
                if rays.is_disjoint(us & movers) { BitBoard::EMPTY } else { rays & reached }
            };
            along(get_bishop_rays(square), position.diagonal_movers(), diagonal)
                | along(get_rook_rays(square), position.straight_movers(), straight)
        };
        // On a mere diagram the king may stand in check already, and then any move may do.
        let check_screens = if guarded.has(king) { BitBoard::FULL } else { screens(king) };
        let flights = get_king_moves(king) - position.them() - guarded;
        let mut net = Self {
            checking: posts(king, turn),
            closing: [BitBoard::FULL; 6],
            nearly_closing: [BitBoard::FULL; 6],
            flights,
            check_screens,
            flight_screens: BitBoard::EMPTY,
        };
        for flight in flights {
            let posts = posts(flight, turn);
            net.nearly_closing = std::array::from_fn(|role| {
                net.nearly_closing[role] & posts[role] | net.closing[role]
            });
            net.closing = std::array::from_fn(|role| net.closing[role] & posts[role]);
            net.flight_screens |= screens(flight);
        }
        net
    }
}

/// For each role, the squares from which a piece of this colour attacks a square of an empty board.
#[inline(always)]
pub fn posts(square: Square, color: Color) -> [BitBoard; 6] {
    let (diagonals, lines) = (get_bishop_rays(square), get_rook_rays(square));
    [
        get_pawn_attacks(square, !color),
        get_knight_moves(square),
        diagonals,
        lines,
        diagonals | lines,
        get_king_moves(square),
    ]
}

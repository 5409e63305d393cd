//! What keeps some of the men from showing the goal, and where one more man would mend it. A man
//! that is added can block a line or attack a square, but never opens a line.

use crate::chess::geometry::between;
use crate::chess::{BitBoard, Color, Goal, Move, Piece, Position, Role, Square, reach};

/// For each colour and role, the squares on which such a man would mend a flaw.
pub type FixingSquares = [[BitBoard; Role::NUM]; Color::NUM];

const NO_REMEDIES: FixingSquares = [[BitBoard::EMPTY; _]; _];

#[derive(Clone, Copy)]
pub struct Target {
    pub goal: Goal,
    /// The side that gives the mate or the stalemate.
    pub winner: Color,
}

impl Target {
    /// The remedies of one flaw, if there is any. The loser has a king and is to move.
    #[inline(always)]
    pub fn flaw(self, board: &Position) -> Option<FixingSquares> {
        let king = board.king(!self.winner).expect("a picture begins with the king");
        // The winner has just moved, and so is not in check.
        if board.is_in_check(self.winner) {
            return Some(shields(board, self.winner));
        }
        match (self.goal, board.is_check()) {
            (Goal::Mate, false) => return Some(self.attackers(king, board.occupied())),
            (Goal::Stalemate, true) => return Some(shields(board, !self.winner)),
            _ => {}
        }
        board.some_move().map(|mv| self.against(mv, board, king))
    }

    /// One more of the loser's men, anywhere.
    pub fn any_loser(self) -> FixingSquares {
        let mut remedies = NO_REMEDIES;
        remedies[!self.winner as usize] = [BitBoard::FULL; _];
        remedies
    }

    /// What would make a move of the loser illegal: a man in its way, or an attack on the king after it.
    #[inline(always)]
    fn against(self, mv: Move, board: &Position, king: Square) -> FixingSquares {
        let (from, to) = (mv.from().bitboard(), mv.to().bitboard());
        let exposed = if mv.from() == king { mv.to() } else { king };
        let mut remedies = self.attackers(exposed, (board.occupied() - from) | to);
        let way = between(from, to);
        let halts_pawn = if mv.role() == Some(Role::Pawn) { to } else { BitBoard::EMPTY };
        for squares in &mut remedies[self.winner as usize] {
            *squares = (*squares - to) | way | halts_pawn;
        }
        remedies[!self.winner as usize] = [way | to; _];
        remedies
    }

    /// Where the winner's men would attack a square from.
    #[inline(always)]
    fn attackers(self, square: Square, occupied: BitBoard) -> FixingSquares {
        let mut remedies = NO_REMEDIES;
        remedies[self.winner as usize] =
            Role::ALL.map(|role| reach(Piece::new(!self.winner, role), square, occupied));
        remedies
    }
}

/// Any man between a king and one of its checkers.
fn shields(board: &Position, color: Color) -> FixingSquares {
    let checker = board.checkers_of(color).iter().take(1).collect();
    [[between(checker, board.pieces(color, Role::King)); _]; _]
}

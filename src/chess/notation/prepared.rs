//! A written move, worked out ahead so that resolving it again and again is cheap.

use cozy_chess::{get_between_rays, get_pawn_attacks};

use crate::chess::board::attacks::reach;
use crate::chess::board::geometry::{forward, has_several};
use crate::chess::{
    BitBoard, Color, Move, Piece, Position, Rank, Role, Square, Step, Timeline, Written,
};

const QUIETLY: u8 = 1;
const BY_CAPTURE: u8 = 2;

/// Aligned so that none lies across two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Prepared {
    /// For each colour, where the piece could come from on an empty board. Empty for a move that
    /// has to be resolved in full, such as castling or a promotion.
    origins: [BitBoard; 2],
    role: Role,
    to: Square,
    /// Of `QUIETLY` and `BY_CAPTURE`. As truths they would compile to a branch, which no capture lets be predicted.
    landings: u8,
    written: Written,
}

impl Prepared {
    pub fn new(written: Written) -> Self {
        let origins = [BitBoard::EMPTY; 2];
        let in_full = Self { origins, role: Role::Pawn, to: Square::A1, landings: 0, written };
        let Written::Step(step @ Step { color: None, promotion: None, to, capture, .. }) = written
        else {
            return in_full;
        };
        let is_last_rank = matches!(to.rank(), Rank::First | Rank::Eighth);
        let (role, is_push) = match (step.piece, step.from_file, step.from_rank) {
            (Some(role), ..) if role != Role::Pawn => (role, false),
            (None, None, None) if !capture && !is_last_rank => (Role::Pawn, true),
            (None, Some(file), None) if file != to.file() && !is_last_rank => (Role::Pawn, false),
            _ => return in_full,
        };
        let origins = Color::ALL.map(|color| {
            let behind = forward(to.bitboard(), !color);
            step.origins()
                & match role {
                    Role::Pawn if is_push => {
                        behind
                            | forward(behind, !color) & Rank::Second.relative_to(color).bitboard()
                    }
                    Role::Pawn => get_pawn_attacks(to, !color),
                    _ => reach(Piece::new(color, role), to, BitBoard::EMPTY),
                }
        });
        let landings = match role {
            Role::Pawn if is_push => QUIETLY,
            _ if role == Role::Pawn || capture => BY_CAPTURE,
            _ => QUIETLY | BY_CAPTURE,
        };
        Self { origins, role, to, landings, written }
    }

    /// Plays moves in turn, unless one of them has no single legal meaning.
    pub fn play_all(moves: &[Self], timeline: &mut Timeline) -> Option<()> {
        play_all(moves, timeline)
    }

    /// The move and where it leads, if it is of the usual sort, with one piece that fits. It takes
    /// no branch on the kind of piece, which in real games would be mispredicted half the time.
    #[inline(always)]
    fn if_plain(&self, position: &Position, turn: Color) -> Option<(Position, Move)> {
        let occupied = position.occupied();
        let is_open = |from: &Square| get_between_rays(*from, self.to).is_disjoint(occupied);
        let mut candidates = self.origins[turn as usize] & position.pieces(turn, self.role);
        if has_several(candidates) {
            candidates = candidates.iter().filter(is_open).collect();
            if has_several(candidates) {
                return None;
            }
        }
        let from = candidates.next_square()?;
        let prey = position.by_color(!turn) - position.by_role(Role::King);
        let at_target = |squares: BitBoard| (squares.0 >> self.to as u8) as u8 & 1;
        let landing = QUIETLY * at_target(!occupied) + BY_CAPTURE * at_target(prey);
        if landing & self.landings == 0 || !is_open(&from) || !position.spares_king(from, self.to) {
            return None;
        }
        Some((
            position.after_plain(self.role, from, self.to),
            Move::plain(self.role, from, self.to),
        ))
    }

    #[cold]
    #[inline(never)]
    fn play_in_full(&self, timeline: &mut Timeline) -> Option<()> {
        timeline.last().only_meaning(&self.written).map(|mv| timeline.play(mv))
    }
}

/// Most of a search's time is spent here.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn play_all(moves: &[Prepared], timeline: &mut Timeline) -> Option<()> {
    let mut rest = moves;
    loop {
        let played = timeline.play_while(
            rest,
            #[inline(always)]
            |prepared, position| {
                // The code is made once for each side, which saves looking up whose move it is.
                match position.turn() {
                    Color::White => prepared.if_plain(position, Color::White),
                    Color::Black => prepared.if_plain(position, Color::Black),
                }
            },
        );
        let [unusual, after @ ..] = &rest[played..] else { return Some(()) };
        unusual.play_in_full(timeline)?;
        rest = after;
    }
}

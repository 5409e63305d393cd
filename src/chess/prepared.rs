//! A written move, worked out ahead so that resolving it again and again is cheap.

use cozy_chess::get_pawn_attacks;

use super::attacks::reach;
use super::geometry::{between_aligned, forward, has_several};
use super::{BitBoard, Color, Piece, Rank, Role, Square, Step, Timeline, Written};

#[derive(Clone, Copy, Debug)]
pub struct Prepared {
    /// For each colour, where the piece could come from on an empty board. Empty for a move that
    /// has to be resolved in full, such as castling or a promotion.
    origins: [BitBoard; 2],
    role: Role,
    to: Square,
    may_capture: bool,
    may_be_quiet: bool,
    written: Written,
}

impl Prepared {
    pub fn new(written: Written) -> Self {
        let origins = [BitBoard::EMPTY; 2];
        let in_full = Self {
            origins,
            role: Role::Pawn,
            to: Square::A1,
            may_capture: false,
            may_be_quiet: false,
            written,
        };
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
        let may_be_quiet = is_push || role != Role::Pawn && !capture;
        Self { origins, role, to, may_capture: !is_push, may_be_quiet, written }
    }

    /// Plays moves in turn, unless one of them has no single legal meaning.
    pub fn play_all(moves: &[Self], timeline: &mut Timeline) -> Option<()> {
        play_all(moves, timeline)
    }

    /// Plays the move if it is of the usual sort, with one piece that fits. It takes no branch that
    /// depends on the kind of piece, since in real games that would be mispredicted half the time.
    #[inline(always)]
    fn play_if_plain(&self, timeline: &mut Timeline) -> bool {
        let position = timeline.last();
        let (turn, occupied, to) = (position.turn(), position.occupied(), self.to);
        let is_open = |from: &Square| between_aligned(*from, to).is_disjoint(occupied);
        let mut candidates = self.origins[turn as usize] & position.pieces(turn, self.role);
        if has_several(candidates) {
            candidates = candidates.iter().filter(is_open).collect();
        }
        let prey = position.them() - position.by_role(Role::King);
        let can_land = self.may_capture & prey.has(to) | self.may_be_quiet & !occupied.has(to);
        if let Some(from) = candidates.next_square()
            && can_land & !has_several(candidates) & is_open(&from)
            && position.spares_king(from, to)
        {
            timeline.play_plain(self.role, from, to);
            return true;
        }
        false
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
    for mv in moves {
        if !mv.play_if_plain(timeline) {
            mv.play_in_full(timeline)?;
        }
    }
    Some(())
}

//! A written move, worked out ahead so that resolving it again and again is cheap.

use cozy_chess::{get_between_rays, get_pawn_attacks};

use crate::chess::board::attacks::reach;
use crate::chess::board::geometry::{forward, has_several};
use crate::chess::{
    BitBoard, Color, Landing, Move, Piece, Position, Rank, Role, Square, Step, Timeline, Written,
};

/// Aligned so that none lies across two cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Prepared {
    /// For each colour, where the piece could come from on an empty board. Empty for a move that
    /// has to be resolved in full, such as castling or a promotion.
    origins: [BitBoard; 2],
    role: Role,
    to: Square,
    landing: Landing,
    written: Written,
}

impl Prepared {
    pub fn new(written: Written) -> Self {
        let origins = [BitBoard::EMPTY; 2];
        let in_full = Self {
            origins,
            role: Role::Pawn,
            to: Square::A1,
            landing: Landing::default(),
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
        Self {
            origins,
            role,
            to,
            landing: Landing { may_be_quiet, may_capture: !is_push },
            written,
        }
    }

    /// The same, but to another square. `None` unless it names one.
    pub fn with_target(&self, to: Square) -> Option<Self> {
        let Written::Step(step) = self.written else { return None };
        Some(Self::new(Written::Step(Step { to, ..step })))
    }

    /// Plays moves in turn, unless one of them has no single legal meaning.
    pub fn play_all(moves: &[Self], timeline: &mut Timeline) -> Option<()> {
        play_all(moves, timeline)
    }

    /// The move and where it leads, if it is of the usual sort, with one piece that fits. It takes
    /// no branch on the kind of piece, which in real games would be mispredicted half the time.
    /// `kind` holds the mover's men of this role, and none of the mover's others.
    #[inline(always)]
    fn if_plain(
        &self,
        position: &Position,
        turn: Color,
        kind: BitBoard,
    ) -> Option<(Position, Move)> {
        let occupied = position.occupied();
        let is_open = |from: &Square| get_between_rays(*from, self.to).is_disjoint(occupied);
        let mut candidates = self.origins[turn as usize] & kind & position.by_color(turn);
        if has_several(candidates) {
            candidates = candidates.iter().filter(is_open).collect();
            if has_several(candidates) {
                return None;
            }
        }
        let from = candidates.next_square()?;
        if !position.allows_step(from, self.to, self.landing) {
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
    let roles = |position: &Position| Role::ALL.map(|role| position.by_role(role));
    let mut rest = moves;
    loop {
        // The other side's move changes none of the mover's roles. So these older sets will do, and the processor
        // can begin on a move before it has finished the last.
        let mut a_ply_ago = roles(timeline.last());
        let played = timeline.play_while(
            rest,
            #[inline(always)]
            |prepared, position| {
                let kind = a_ply_ago[prepared.role as usize];
                a_ply_ago = roles(position);
                // The code is made once for each side, which saves looking up whose move it is.
                match position.turn() {
                    Color::White => prepared.if_plain(position, Color::White, kind),
                    Color::Black => prepared.if_plain(position, Color::Black, kind),
                }
            },
        );
        let [unusual, after @ ..] = &rest[played..] else { return Some(()) };
        match unusual.written {
            Written::Castle(wing) => timeline.castle(timeline.last().legal_castling(wing)?),
            _ => unusual.play_in_full(timeline)?,
        }
        rest = after;
    }
}

//! The attacks of many pieces at once. All directions are filled side by side, with no loop over
//! the pieces and no table, which suits vector instructions.

use std::array::from_fn;
use std::hint::black_box;

use super::attacks::reach;
use super::geometry::{forward, has_several, leftward, rightward, sideways};
use crate::chess::{BitBoard, Color, File, Position, Role};

/// One set for each of four directions.
type Lanes = [u64; 4];

/// Only AVX2 can shift lanes by different lengths.
const SHIFTS_LANES: bool = cfg!(target_arch = "x86_64");

/// Four directions, and their opposites.
struct Steps {
    /// In square numbers.
    lengths: Lanes,
    /// Where a step up may land without having gone round the edge, and where a step down may.
    landings_up: Lanes,
    landings_down: Lanes,
}

const A: u64 = File::A.bitboard().0;
const B: u64 = File::B.bitboard().0;
const G: u64 = File::G.bitboard().0;
const H: u64 = File::H.bitboard().0;

/// Two straight directions, and then two diagonal ones.
const LINES: Steps =
    Steps { lengths: [8, 1, 9, 7], landings_up: [!0, !A, !A, !H], landings_down: [!0, !H, !H, !A] };
const LEAPS: Steps = Steps {
    lengths: [17, 15, 10, 6],
    landings_up: [!A, !H, !(A | B), !(G | H)],
    landings_down: [!H, !A, !(G | H), !(A | B)],
};

impl Steps {
    /// One step from each set, up and down.
    #[inline(always)]
    fn step(&self, up: Lanes, down: Lanes) -> [Lanes; 2] {
        [
            from_fn(|lane| up[lane] << self.lengths[lane] & self.landings_up[lane]),
            from_fn(|lane| down[lane] >> self.lengths[lane] & self.landings_down[lane]),
        ]
    }

    #[inline(always)]
    fn step_from(&self, squares: BitBoard) -> [Lanes; 2] {
        self.step([squares.0; 4], [squares.0; 4])
    }

    /// As far as the first occupied square, in steps that double.
    #[inline(always)]
    fn slide(&self, from: Lanes, occupied: BitBoard) -> [Lanes; 2] {
        let (mut up, mut down) = (from, from);
        let mut open_up = self.landings_up.map(|landings| landings & !occupied.0);
        let mut open_down = self.landings_down.map(|landings| landings & !occupied.0);
        for times in [1, 2, 4] {
            for lane in 0..4 {
                let length = times * self.lengths[lane];
                up[lane] |= open_up[lane] & up[lane] << length;
                down[lane] |= open_down[lane] & down[lane] >> length;
                open_up[lane] &= open_up[lane] << length;
                open_down[lane] &= open_down[lane] >> length;
            }
        }
        self.step(up, down)
    }
}

#[derive(Clone, Copy)]
pub struct Reached {
    pub once: BitBoard,
    pub twice: BitBoard,
}

impl Position {
    #[inline]
    pub fn attacks(&self, squares: BitBoard) -> BitBoard {
        // Lane by lane, a fill costs more than looking one man up.
        if !SHIFTS_LANES && !has_several(squares) {
            let of = |square| Some(reach(self.piece_at(square)?, square, self.occupied()));
            return squares.next_square().and_then(of).unwrap_or_default();
        }
        let pawns = |color| forward(squares & self.pieces(color, Role::Pawn), color);
        let [a, b, c, d] = attacked_by_pieces(self, squares);
        BitBoard(a | b | c | d) | sideways(pawns(Color::White) | pawns(Color::Black))
    }

    /// The men, of either colour, that attack one of the targets, and those that do in several
    /// directions. Two empty targets may lie in one.
    #[inline]
    pub fn attacking(&self, targets: BitBoard) -> Reached {
        let pawns = |beside: BitBoard| {
            let of = |color: Color| forward(beside, !color) & self.pieces(color, Role::Pawn);
            of(Color::White) | of(Color::Black)
        };
        let (left, right) = (pawns(leftward(targets)), pawns(rightward(targets)));
        let mut reached = Reached { once: left | right, twice: left & right };
        for &pieces in pieces_attacking(self, targets).as_flattened() {
            reached.twice |= reached.once & BitBoard(pieces);
            reached.once |= BitBoard(pieces);
        }
        reached
    }

    /// By the lanes of [`LINES`].
    #[inline(always)]
    fn sliders(&self) -> Lanes {
        let (straight, diagonal) = (self.straight_movers().0, self.diagonal_movers().0);
        [straight, straight, diagonal, diagonal]
    }
}

/// Hidden from the optimiser, which would otherwise fold each lane's constants into scalar code.
#[inline(always)]
fn steps() -> &'static [Steps; 2] {
    if SHIFTS_LANES { black_box(&[LINES, LEAPS]) } else { &[LINES, LEAPS] }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn attacked_by_pieces(position: &Position, squares: BitBoard) -> Lanes {
    let [lines, leaps] = steps();
    let slid =
        lines.slide(position.sliders().map(|sliders| sliders & squares.0), position.occupied());
    let stepped = lines.step_from(squares & position.by_role(Role::King));
    let leapt = leaps.step_from(squares & position.by_role(Role::Knight));
    let going = |way: usize, lane: usize| slid[way][lane] | stepped[way][lane] | leapt[way][lane];
    from_fn(|lane| going(0, lane) | going(1, lane))
}

/// Looks back from the targets, in each direction, for the pieces that attack along it.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn pieces_attacking(position: &Position, targets: BitBoard) -> [Lanes; 2] {
    let [lines, leaps] = steps();
    let sliders = position.sliders();
    let (kings, knights) = (position.by_role(Role::King).0, position.by_role(Role::Knight).0);
    let slid = lines.slide([targets.0; 4], position.occupied());
    let (stepped, leapt) = (lines.step_from(targets), leaps.step_from(targets));
    from_fn(|way| {
        from_fn(|lane| {
            slid[way][lane] & sliders[lane]
                | stepped[way][lane] & kings
                | leapt[way][lane] & knights
        })
    })
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::chess::BitBoard;
    use crate::chess::board::attacks::reach;
    use crate::chess::board::geometry::union;
    use crate::chess::testing::random_diagram;

    #[test]
    fn fills_agree_with_the_tables_of_single_pieces() {
        let mut rng = Rng::with_seed(14);
        for round in 0..3_000 {
            let position = random_diagram(&mut rng, round % 65);
            let some = BitBoard(rng.u64(..) & rng.u64(..));
            let of = |from| {
                position
                    .piece_at(from)
                    .map_or(BitBoard::EMPTY, |piece| reach(piece, from, position.occupied()))
            };
            assert_eq!(position.attacks(some), union(some, of));
            let attacking = |targets: BitBoard, least| {
                BitBoard::FULL.iter().filter(|&from| (of(from) & targets).len() >= least).collect()
            };
            assert_eq!(position.attacking(some).once, attacking(some, 1));
            let men = some & position.occupied();
            assert_eq!(position.attacking(men).twice, attacking(men, 2));
        }
    }
}

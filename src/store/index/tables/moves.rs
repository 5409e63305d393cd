//! Moves at one byte each. A code names one of the mover's sixteen men and how far it goes, so that
//! decoding needs no position and no rules, only where each man was last seen.

use crate::chess::{Color, Move, Rank, Role, Square};

/// The move itself follows, in two bytes.
const ESCAPE: u8 = u8::MAX;
const MEN: usize = 16;
const SQUARES: usize = Square::NUM;

/// The men of a side in the usual start: the first rank, and then the pawns.
const ROLES: [Role; MEN] = {
    use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
    let mut roles = [Pawn; MEN];
    let first_rank = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
    roles.split_at_mut(first_rank.len()).0.copy_from_slice(&first_rank);
    roles
};

/// What a code stands for.
#[derive(Clone, Copy)]
struct Step {
    man: u8,
    role: Role,
    /// From one square's number to the other's, modulo 64, as White would make it.
    distance: u8,
}

struct Codes {
    /// For each side.
    steps: [[Step; 256]; Color::NUM],
    /// By man and distance, as White would make it.
    of_step: [[u8; SQUARES]; MEN],
}

static CODES: Codes = {
    let unused = Step { man: 0, role: Role::Pawn, distance: 0 };
    let mut codes = Codes { steps: [[unused; 256]; Color::NUM], of_step: [[ESCAPE; SQUARES]; MEN] };
    let mut code = 0;
    let mut pair = 0;
    while pair < MEN * SQUARES {
        let (man, distance) = (pair / SQUARES, pair % SQUARES);
        if can_go(ROLES[man], distance) {
            let step = Step { man: man as u8, role: ROLES[man], distance: distance as u8 };
            codes.steps[Color::White as usize][code] = step;
            codes.steps[Color::Black as usize][code] =
                Step { distance: (SQUARES - distance) as u8, ..step };
            codes.of_step[man][distance] = code as u8;
            code += 1;
        }
        pair += 1;
    }
    assert!(code <= ESCAPE as usize);
    codes
};

const fn can_go(role: Role, distance: usize) -> bool {
    const fn slides(step: usize, distance: usize) -> bool {
        let back = SQUARES - distance;
        distance.is_multiple_of(step) && distance / step < 8
            || back.is_multiple_of(step) && back / step < 8
    }
    distance > 0
        && match role {
            Role::Pawn => matches!(distance, 7 | 8 | 9 | 16),
            Role::Knight => matches!(distance, 6 | 10 | 15 | 17 | 47 | 49 | 54 | 58),
            Role::Bishop => slides(7, distance) || slides(9, distance),
            Role::Rook => slides(1, distance) || slides(8, distance),
            Role::Queen => can_go(Role::Bishop, distance) || can_go(Role::Rook, distance),
            Role::King => matches!(distance, 1 | 7 | 8 | 9 | 55 | 56 | 57 | 63),
        }
}

/// Where each man was last seen. Captures are not followed, and neither is the first position: a
/// move by a man who is not where he is thought to be is written in full, and puts that right.
#[derive(Clone)]
struct SquareTracker {
    squares: [[u8; MEN]; Color::NUM],
    turn: Color,
}

impl SquareTracker {
    #[inline(always)]
    fn new(turn: Color) -> Self {
        let home = |color| {
            let start = |rank: Rank| rank.relative_to(color) as u8 * 8;
            let (pieces, pawns) = (start(Rank::First), start(Rank::Second));
            std::array::from_fn(
                |man| if man < 8 { pieces + man as u8 } else { pawns + man as u8 - 8 },
            )
        };
        Self { squares: Color::ALL.map(home), turn }
    }

    #[inline(always)]
    fn man_on(&self, role: Role, square: Square) -> Option<usize> {
        let squares = &self.squares[self.turn as usize];
        // All are compared at once, since which man it is cannot be predicted.
        let bit =
            |man: usize| u16::from((squares[man] == square as u8) & (ROLES[man] == role)) << man;
        let found = (0..MEN).map(bit).fold(0, |all, bit| all | bit);
        (found != 0).then(|| found.trailing_zeros() as usize)
    }

    #[inline(always)]
    fn code_of(&self, mv: Move) -> Option<u8> {
        let man = self.man_on(mv.plain_role()?, mv.from())?;
        let (from, to) = (mv.from() as usize, mv.target() as usize);
        let distance =
            if self.turn == Color::White { SQUARES + to - from } else { SQUARES + from - to };
        Some(CODES.of_step[man][distance % SQUARES]).filter(|&code| code != ESCAPE)
    }

    #[inline(always)]
    fn play_code(&mut self, code: u8) -> Move {
        let Step { man, role, distance } = CODES.steps[self.turn as usize][usize::from(code)];
        let square = &mut self.squares[self.turn as usize][usize::from(man) % MEN];
        let from = *square;
        *square = (from + distance) % SQUARES as u8;
        self.turn = !self.turn;
        let [from, to] =
            [from, *square].map(|number| Square::index_const(usize::from(number) % SQUARES));
        Move::plain(role, from, to)
    }

    #[cold]
    fn play_in_full(&mut self, mv: Move) {
        if let Some(wing) = mv.wing() {
            self.follow(Role::Rook, mv.target(), Square::new(wing.rook_file(), mv.from().rank()));
        }
        if let Some(role) = mv.role() {
            self.follow(mv.promotion().unwrap_or(role), mv.from(), mv.to());
        }
        self.turn = !self.turn;
    }

    fn follow(&mut self, role: Role, from: Square, to: Square) {
        // A stranger takes some man's place. By file, two strangers seldom take the same.
        let by_file =
            || (0..MEN).filter(|&man| ROLES[man] == role).cycle().nth(from.file() as usize);
        if let Some(man) = self.man_on(role, from).or_else(by_file) {
            self.squares[self.turn as usize][man] = to as u8;
        }
    }
}

/// `turn` is the side that makes the first move.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn encode(moves: &[Move], turn: Color) -> Box<[u8]> {
    let mut men = SquareTracker::new(turn);
    let mut bytes = Vec::with_capacity(moves.len() + 8);
    for &mv in moves {
        if let Some(code) = men.code_of(mv) {
            men.play_code(code);
            bytes.push(code);
        } else {
            men.play_in_full(mv);
            bytes.push(ESCAPE);
            bytes.extend(mv.to_bits().to_le_bytes());
        }
    }
    bytes.into()
}

pub struct Decoder<'b> {
    bytes: &'b [u8],
    men: SquareTracker,
}

impl<'b> Decoder<'b> {
    #[inline(always)]
    pub fn new(bytes: &'b [u8], turn: Color) -> Self {
        Self { bytes, men: SquareTracker::new(turn) }
    }
}

impl Iterator for Decoder<'_> {
    type Item = Move;

    #[inline(always)]
    fn next(&mut self) -> Option<Move> {
        let (&code, rest) = self.bytes.split_first()?;
        if code != ESCAPE {
            self.bytes = rest;
            return Some(self.men.play_code(code));
        }
        let (&bits, rest) = rest.split_first_chunk()?;
        let mv = Move::of_bits(u16::from_le_bytes(bits));
        self.bytes = rest;
        self.men.play_in_full(mv);
        Some(mv)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::chess::Position;
    use crate::chess::testing::{random_diagram, random_game, random_play};

    #[test]
    fn any_line_decodes_to_itself() {
        let mut rng = Rng::with_seed(14);
        for round in 0..1_000 {
            let diagram = random_diagram(&mut rng, round % 40);
            for line in [random_play(&mut rng, diagram, 40), random_game(&mut rng, 300)] {
                let turn = line.positions()[0].turn();
                let decoded: Vec<Move> = Decoder::new(&encode(line.moves(), turn), turn).collect();
                assert_eq!(decoded, line.moves(), "{}", line.positions()[0].fen());
            }
        }
    }

    #[test]
    fn before_any_promotion_each_plain_move_takes_one_byte() {
        let mut rng = Rng::with_seed(15);
        for _ in 0..300 {
            let line = random_play(&mut rng, Position::START, 200);
            let moves = line.moves().split(|mv| mv.promotion().is_some()).next().unwrap();
            let special = moves.iter().filter(|mv| mv.plain_role().is_none()).count();
            assert_eq!(encode(moves, Color::White).len(), moves.len() + 2 * special);
        }
    }
}

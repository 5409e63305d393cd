//! Playing codes. Most name a man by his number among those of his kind, and the step that he makes.

use std::sync::LazyLock;

use super::moves::{Code, square};
use crate::chess::{
    BitBoard, Color, Landing, Move, Piece, Position, Role, Square, Timeline, Wing, Written, route,
};

#[derive(Clone, Copy)]
struct Step {
    role: Role,
    /// Of the man who makes it.
    place: u8,
    /// Both wrap round the board.
    files: i8,
    ranks: i8,
    /// From which it is a plain move on an empty board.
    origins: BitBoard,
    landing: Landing,
}

impl Step {
    fn new(man: Piece, number: usize, (files, ranks): (i8, i8)) -> Self {
        let role = man.role;
        let place = places_of(role).nth(number).unwrap_or(NO_PLACE);
        let (origins, landing) = (BitBoard::EMPTY, Landing::of(role, files == 0));
        let step = Self { role, place, files, ranks, origins, landing };
        let is_origin = |&from: &Square| route(man, from).has(step.target(from));
        Self { origins: Square::ALL.into_iter().filter(is_origin).collect(), ..step }
    }

    #[inline(always)]
    fn target(&self, from: Square) -> Square {
        Square::index(((from as i8 + 8 * self.ranks) & 56 | (from as i8 + self.files) & 7) as usize)
    }
}

/// For each side, what each short code means.
type Steps = [[Option<Step>; 256]; Color::NUM];

static STEPS: LazyLock<Steps> = LazyLock::new(|| Color::ALL.map(steps));

fn steps(color: Color) -> [Option<Step>; 256] {
    use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
    let lines = |ways: &[(i8, i8)]| -> Vec<_> {
        ways.iter().flat_map(|&(x, y)| (1..8).map(move |far| (x * far, y * far))).collect()
    };
    let on = if color == Color::White { 1 } else { -1 };
    let ways = |role| match role {
        King => vec![(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)],
        Queen => lines(&[(0, 1), (1, 0), (1, 1), (1, -1)]),
        Rook => lines(&[(0, 1), (1, 0)]),
        Bishop => lines(&[(1, 1), (1, -1)]),
        Knight => vec![(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)],
        Pawn => vec![(0, on), (0, 2 * on), (on, on), (-on, on)],
    };
    let of = |(role, number): (Role, usize)| {
        ways(role).into_iter().map(move |way| Some(Step::new(Piece::new(color, role), number, way)))
    };
    let first =
        [(Queen, 0), (Rook, 0), (Rook, 1), (Bishop, 0), (Bishop, 1), (Knight, 0), (Knight, 1)];
    let promoted = [(Queen, 1), (Queen, 2), (Rook, 2), (Bishop, 2), (Knight, 2)];
    let men = first.into_iter().chain((0..8).map(|number| (Pawn, number))).chain(promoted);
    // The gaps are the null move and castling.
    let mut all = [None].into_iter().chain(of((King, 0))).chain([None; 2]).chain(men.flat_map(of));
    std::array::from_fn(|_| all.next().flatten())
}

const PLACES: usize = 64;
/// That of an empty square, and of a man for whom there was no room. Only long codes can move him. The next stays empty.
const NO_PLACE: u8 = 62;

/// By the men's numbers. When one is taken, those in the next places move up. So an empty place ends each kind, and follows
/// each pawn, who keeps his number.
fn places_of(role: Role) -> impl Iterator<Item = u8> {
    let places = match role {
        Role::Pawn => 0..16,
        Role::Knight => 16..26,
        Role::Bishop => 27..37,
        Role::Rook => 38..48,
        Role::Queen => 49..59,
        Role::King => 60..61,
    };
    places.step_by(if role == Role::Pawn { 2 } else { 1 })
}

#[derive(Clone, Copy)]
pub struct Men {
    /// For each side and place.
    squares: [[Option<Square>; PLACES]; Color::NUM],
    /// For each square.
    places: [u8; Square::NUM],
}

impl Men {
    pub fn of(position: &Position) -> Self {
        static AT_START: LazyLock<Men> = LazyLock::new(|| Men::counted(&Position::START));
        if *position == Position::START { *AT_START } else { Self::counted(position) }
    }

    fn counted(position: &Position) -> Self {
        let mut men = Self { squares: [[None; _]; _], places: [NO_PLACE; _] };
        for square in (0..Square::NUM).map(square) {
            position.piece_at(square).inspect(|man| men.add(man.color, man.role, square));
        }
        men
    }

    /// After all others of his kind.
    fn add(&mut self, color: Color, role: Role, square: Square) {
        let free = places_of(role).find(|&place| self.square(color, place).is_none());
        self.put(color, free.unwrap_or(NO_PLACE), square);
    }

    #[inline(always)]
    fn square(&self, color: Color, place: u8) -> Option<Square> {
        self.squares[color as usize][usize::from(place) % PLACES]
    }

    #[inline(always)]
    fn put(&mut self, color: Color, place: u8, square: Square) {
        self.places[square as usize] = place;
        self.squares[color as usize][usize::from(place) % PLACES] = Some(square);
    }

    /// Empties a square, and gives the place of the man who stood there.
    #[inline(always)]
    fn lift(&mut self, square: Square) -> u8 {
        std::mem::replace(&mut self.places[square as usize], NO_PLACE)
    }

    /// Takes a man off, if there is one. That cannot be predicted, so an empty square goes the same way, with [`NO_PLACE`].
    #[inline(always)]
    fn take(&mut self, color: Color, square: Square) {
        let mut place = self.lift(square);
        while let Some(next) = self.square(color, place + 1) {
            self.put(color, place, next);
            place += 1;
        }
        self.squares[color as usize][usize::from(place) % PLACES] = None;
    }

    /// Gives how many of the codes it has played, before one that is no legal move.
    pub fn play(&mut self, codes: &[Code], line: &mut Timeline) -> usize {
        play(self, codes, line)
    }

    /// Nothing changes unless it is a legal move of the usual sort.
    #[inline(always)]
    fn if_plain(
        &mut self,
        step: &Step,
        position: &Position,
        turn: Color,
    ) -> Option<(Position, Move)> {
        let from = self.square(turn, step.place)?;
        let to = step.target(from);
        if !step.origins.has(from) || !position.allows_step(from, to, step.landing) {
            return None;
        }
        self.lift(from);
        self.take(!turn, to);
        self.put(turn, step.place, to);
        Some((position.after_plain(step.role, from, to), Move::plain(step.role, from, to)))
    }

    #[inline(never)]
    fn play_in_full(&mut self, code: Code, line: &mut Timeline) -> Option<()> {
        let before = *line.last();
        let (mv, turn) = (before.only_meaning(&self.written(code, &before)?)?, before.turn());
        line.play(mv);
        (before.them() - line.last().us()).into_iter().for_each(|square| self.take(!turn, square));
        if let Some(role) = mv.promotion() {
            self.take(turn, mv.from());
            self.add(turn, role, mv.to());
        } else if !mv.is_null() {
            let [man, rook] = [mv.from(), mv.target()].map(|square| self.lift(square));
            self.put(turn, man, mv.to());
            mv.wing().inspect(|wing| {
                self.put(turn, rook, Square::new(wing.rook_file(), mv.to().rank()))
            });
        }
        Some(())
    }

    fn written(&self, code: Code, position: &Position) -> Option<Written> {
        Some(match code {
            Code::NULL => Written::Null,
            Code::Short(_) if let Some(wing) = code.wing() => Written::Castle(wing),
            // Only a capture en passant is left that could be legal.
            Code::Short(short) => {
                let step = STEPS[position.turn() as usize][usize::from(short)];
                let step = step.filter(|it| it.role == Role::Pawn)?;
                let from = self.square(position.turn(), step.place)?;
                Written::between(from, step.target(from), None)
            }
            Code::Long(word) => {
                let [from, to, promotion] = [0, 6, 12].map(|shift| usize::from(word >> shift));
                let (from, to) = (square(from), square(to));
                let promotion =
                    [Role::Queen, Role::Rook, Role::Bishop, Role::Knight][promotion & 3];
                // In Chess960, castling names the square on which the king ends, twice.
                match Wing::BOTH
                    .into_iter()
                    .find(|wing| from == to && to.file() == wing.king_file())
                {
                    Some(wing) => Written::Castle(wing),
                    None => {
                        let promotes = position.promotes(position.piece_at(from)?.role, to);
                        Written::between(from, to, promotes.then_some(promotion))
                    }
                }
            }
            Code::Fork | Code::End => return None,
        })
    }
}

/// Most of a search's time is spent here.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn play(men: &mut Men, codes: &[Code], line: &mut Timeline) -> usize {
    let ([white, black], mut played) = (&*STEPS, 0);
    loop {
        played += line.play_while(
            &codes[played..],
            #[inline(always)]
            |&code, position| {
                let Code::Short(short) = code else { return None };
                // The code is made once for each side, which saves looking up whose move it is.
                match position.turn() {
                    Color::White => {
                        men.if_plain(white[usize::from(short)].as_ref()?, position, Color::White)
                    }
                    Color::Black => {
                        men.if_plain(black[usize::from(short)].as_ref()?, position, Color::Black)
                    }
                }
            },
        );
        if codes.get(played).and_then(|&code| men.play_in_full(code, line)).is_none() {
            return played;
        }
        played += 1;
    }
}

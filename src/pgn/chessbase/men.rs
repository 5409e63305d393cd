//! Playing codes. Most name a man by his number among those of his kind, and the step that he makes.

use std::num::NonZeroU64;
use std::sync::LazyLock;

use super::moves::{Code, square};
use crate::chess::{Color, Move, Position, Role, Square, Timeline, Wing, Written};

#[derive(Clone, Copy)]
struct Step {
    role: Role,
    /// He is the first of these places that is still filled, once so many have been passed over. A pawn keeps his number,
    /// and other men move up.
    places: u64,
    passed_over: u8,
    /// Both wrap round the board.
    files: i8,
    ranks: i8,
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
    let of = |(role, number): (Role, u8)| {
        let (places, passed_over) =
            if role == Pawn { (1 << number, 0) } else { (places_of(role), number) };
        ways(role)
            .into_iter()
            .map(move |(files, ranks)| Some(Step { role, places, passed_over, files, ranks }))
    };
    let first =
        [(Queen, 0), (Rook, 0), (Rook, 1), (Bishop, 0), (Bishop, 1), (Knight, 0), (Knight, 1)];
    let promoted = [(Queen, 1), (Queen, 2), (Rook, 2), (Bishop, 2), (Knight, 2)];
    let men = first.into_iter().chain((0..8).map(|number| (Pawn, number))).chain(promoted);
    // The gaps are the null move and castling.
    let mut all = [None].into_iter().chain(of((King, 0))).chain([None; 2]).chain(men.flat_map(of));
    std::array::from_fn(|_| all.next().flatten())
}

/// For each kind of man, but that the king's are cut short. A side's places then fit one word.
const PLACES: usize = 12;
/// That of a man for whom there was no room. Only long codes can move him.
const NO_PLACE: u8 = 63;

fn places_of(role: Role) -> u64 {
    ((1 << PLACES) - 1) << (PLACES * role as usize) & !(1 << NO_PLACE)
}

#[derive(Clone, Copy)]
pub struct Men {
    /// For each side, as bits.
    filled: [u64; Color::NUM],
    /// For each side and place.
    squares: [[Square; u64::BITS as usize]; Color::NUM],
    /// The place of the man on each square. It means nothing for an empty one.
    places: [u8; Square::NUM],
}

impl Men {
    pub fn of(position: &Position) -> Self {
        static AT_START: LazyLock<Men> = LazyLock::new(|| Men::counted(&Position::START));
        if *position == Position::START { *AT_START } else { Self::counted(position) }
    }

    fn counted(position: &Position) -> Self {
        let mut men = Self { filled: [0; _], squares: [[Square::A1; _]; _], places: [NO_PLACE; _] };
        for square in (0..Square::NUM).map(square) {
            position.piece_at(square).inspect(|man| men.add(man.color, man.role, square));
        }
        men
    }

    /// After all others of his kind.
    fn add(&mut self, color: Color, role: Role, square: Square) {
        let (filled, places) = (&mut self.filled[color as usize], places_of(role));
        let later =
            places & u64::MAX << (*filled & places).checked_ilog2().map_or(0, |last| last + 1);
        let place = later.trailing_zeros().min(NO_PLACE.into());
        *filled |= 1 << place;
        self.put(color, place as u8, square);
    }

    #[inline(always)]
    fn put(&mut self, color: Color, place: u8, square: Square) {
        self.places[square as usize] = place;
        self.squares[color as usize][usize::from(place & NO_PLACE)] = square;
    }

    /// Takes a man off, if there is one. Whether there is cannot be predicted, so it is no branch.
    #[inline(always)]
    fn take(&mut self, color: Color, square: Square, is_there: bool) {
        self.filled[color as usize] &= !(u64::from(is_there) << self.places[square as usize]);
    }

    /// Gives how many of the codes it has played, before one that is no legal move.
    pub fn play(&mut self, codes: &[Code], line: &mut Timeline) -> usize {
        play(self, codes, line)
    }

    /// The place of the man who makes it, and his two squares.
    #[inline(always)]
    fn meaning(&self, step: &Step, turn: Color) -> Option<(u8, Square, Square)> {
        let mut places = self.filled[turn as usize] & step.places;
        for count in [0, 1] {
            places &= places.wrapping_sub((step.passed_over > count).into());
        }
        let place = NonZeroU64::new(places)?.trailing_zeros();
        let from = self.squares[turn as usize][place as usize];
        let to = (from as i8 + 8 * step.ranks) & 56 | (from as i8 + step.files) & 7;
        Some((place as u8, from, Square::index(to as usize)))
    }

    /// Nothing changes unless it is a legal move of the usual sort.
    #[inline(always)]
    fn if_plain(
        &mut self,
        step: &Step,
        position: &Position,
        turn: Color,
    ) -> Option<(Position, Move)> {
        let (place, from, to) = self.meaning(step, turn)?;
        if !position.allows_step(step.role, from, to) {
            return None;
        }
        self.take(!turn, to, position.occupied().has(to));
        self.put(turn, place, to);
        Some((position.after_plain(step.role, from, to), Move::plain(step.role, from, to)))
    }

    #[inline(never)]
    fn play_in_full(&mut self, code: Code, line: &mut Timeline) -> Option<()> {
        let before = *line.last();
        let (mv, turn) = (before.only_meaning(&self.written(code, &before)?)?, before.turn());
        line.play(mv);
        (before.them() - line.last().us())
            .into_iter()
            .for_each(|square| self.take(!turn, square, true));
        if let Some(role) = mv.promotion() {
            self.take(turn, mv.from(), true);
            self.add(turn, role, mv.to());
        } else if !mv.is_null() {
            let [man, rook] = [mv.from(), mv.target()].map(|square| self.places[square as usize]);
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
                let (_, from, to) =
                    self.meaning(&step.filter(|it| it.role == Role::Pawn)?, position.turn())?;
                Written::between(from, to, None)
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

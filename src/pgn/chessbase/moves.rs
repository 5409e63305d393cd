//! A game's moves. Most take one byte, which names a man by his place in a list, and the step that he makes.

use std::fmt;
use std::sync::LazyLock;

use super::cipher::decipher;
use crate::chess::{
    Color, File, Game, Move, NodeId, Position, Rank, Role, Square, Tags, Timeline, Wing, Written,
};
use crate::error::{Error, Result};
use crate::limits;

/// Positions from which a variation is still to come. Each holds memory, and takes only one byte to claim.
const MOST_FORKS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Code {
    Short(u8),
    /// Two squares and a promotion.
    Long(u16),
    /// The position has another move after the line that begins here.
    Fork,
    /// Of a line. The next begins at the latest fork.
    End,
}

impl Code {
    pub const NULL: Self = Self::Short(0);

    /// In standard chess.
    pub fn wing(self) -> Option<Wing> {
        match self {
            Self::Short(9) => Some(Wing::King),
            Self::Short(10) => Some(Wing::Queen),
            _ => None,
        }
    }
}

/// ChessBase counts up the a-file first.
pub fn square(number: usize) -> Square {
    Square::new(File::index(number >> 3 & 7), Rank::index(number & 7))
}

/// The whole tree, depth first and with each main move first.
#[derive(Default)]
pub struct Codes {
    pub list: Vec<Code>,
    /// Of the main line.
    pub plies: usize,
    pub has_variations: bool,
}

impl Codes {
    pub fn read(&mut self, encoding: u8, bytes: &[u8]) -> Result<()> {
        let list = &mut self.list;
        list.clear();
        decipher(encoding, bytes, list).ok_or_else(|| {
            Error::value(format!("its moves are in encoding {encoding}, which is unknown"))
                .with_help("unless it is a variant or is damaged, ChessBase can write it as PGN")
        })?;
        let main_line = &list[..list.iter().position(|&it| it == Code::End).unwrap_or(list.len())];
        self.plies = main_line.iter().filter(|&&code| code != Code::Fork).count();
        self.has_variations = self.plies < main_line.len();
        Ok(())
    }

    pub fn play_main_line(&self, line: &mut Timeline) -> Option<()> {
        play_main_line(&self.list, line)
    }

    /// As far as it can be read. The moves are the game's nodes in their order.
    pub fn tree(&self, start: Position, with_variations: bool) -> (Game, Option<Stop>) {
        let (mut game, mut line) = (Game::new(start, Tags::default()), Timeline::new(start));
        let (mut node, mut men, mut forks) = (NodeId::ROOT, Men::of(&start), Vec::new());
        let (mut nesting, mut is_in_main_line) = (0, true);
        let (steps, mut codes) = (&*STEPS, self.list.iter());
        loop {
            let before = *line.last();
            match codes.next() {
                None if self.list.is_empty() => return (game, None),
                Some(Code::Fork) if forks.len() < MOST_FORKS => forks.push((node, men, nesting)),
                Some(Code::End) => {
                    let fork = forks.pop().filter(|_| with_variations);
                    let Some(fork) = fork else { return (game, None) };
                    ((node, men, nesting), is_in_main_line) = (fork, false);
                    line.truncate(game.ply(node));
                }
                Some(&code) if let Some(mv) = men.play(code, steps, &mut line) => {
                    nesting += usize::from(!game.children(node).is_empty());
                    if nesting > limits::VARIATION_DEPTH {
                        return (game, Some(Stop { before, is_in_main_line, nesting }));
                    }
                    node = game.add_child(node, mv);
                }
                _ => return (game, Some(Stop { before, is_in_main_line, nesting })),
            }
        }
    }
}

/// Where a tree cannot be read on.
pub struct Stop {
    before: Position,
    pub is_in_main_line: bool,
    pub nesting: usize,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (side, number) =
            (crate::chess::color_name(self.before.turn()), self.before.move_number());
        let line = if self.is_in_main_line { "" } else { " in a variation" };
        write!(f, "{side}'s move {number}{line}")
    }
}

/// Most of a search's time is spent here.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn play_main_line(codes: &[Code], line: &mut Timeline) -> Option<()> {
    static AT_START: LazyLock<Men> = LazyLock::new(|| Men::of(&Position::START));
    let mut men = if *line.last() == Position::START { *AT_START } else { Men::of(line.last()) };
    let steps = &*STEPS;
    for &code in codes {
        match code {
            Code::End => return Some(()),
            Code::Fork => {}
            _ => drop(men.play(code, steps, line)?),
        }
    }
    codes.is_empty().then_some(())
}

#[derive(Clone, Copy)]
struct Step {
    role: Role,
    /// Of the man, among those of his kind.
    number: u8,
    /// Files and ranks, which wrap round the board.
    by: (i8, i8),
}

/// For each side, what each short code means.
type Steps = [[Option<Step>; 256]; 2];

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
    let of = |(role, number)| ways(role).into_iter().map(move |by| Some(Step { role, number, by }));
    let first =
        [(Queen, 0), (Rook, 0), (Rook, 1), (Bishop, 0), (Bishop, 1), (Knight, 0), (Knight, 1)];
    let promoted = [(Queen, 1), (Queen, 2), (Rook, 2), (Bishop, 2), (Knight, 2)];
    let men = first.into_iter().chain((0..8).map(|number| (Pawn, number))).chain(promoted);
    // The gaps are the null move and castling.
    let mut all = [None].into_iter().chain(of((King, 0))).chain([None; 2]).chain(men.flat_map(of));
    std::array::from_fn(|_| all.next().flatten())
}

/// For each side and kind, where its men stand. A pawn keeps its place in the list, and the others move up.
#[derive(Clone, Copy)]
struct Men([[List; Role::NUM]; Color::NUM]);

type List = [Option<Square>; 16];

impl Men {
    fn of(position: &Position) -> Self {
        let mut men = Self(Default::default());
        for square in (0..Square::NUM).map(square) {
            position.piece_at(square).inspect(|man| men.add(man.color, man.role, square));
        }
        men
    }

    #[inline(always)]
    fn list(&mut self, color: Color, role: Role) -> &mut List {
        &mut self.0[color as usize][role as usize]
    }

    fn add(&mut self, color: Color, role: Role, square: Square) {
        if let Some(free) = self.list(color, role).iter_mut().find(|place| place.is_none()) {
            *free = Some(square);
        }
    }

    #[inline(always)]
    fn replace(&mut self, color: Color, role: Role, from: Square, to: Option<Square>) {
        for place in self.list(color, role) {
            *place = if *place == Some(from) { to } else { *place };
        }
    }

    #[inline(always)]
    fn remove(&mut self, color: Color, role: Role, square: Square) {
        let list = self.list(color, role);
        if role != Role::Pawn
            && let Some(place) = list.iter().position(|&place| place == Some(square))
        {
            list.copy_within(place + 1.., place);
            list[list.len() - 1] = None;
        }
        self.replace(color, role, square, None);
    }

    /// `None` if the code is no legal move.
    #[inline(always)]
    fn play(&mut self, code: Code, steps: &Steps, line: &mut Timeline) -> Option<Move> {
        let turn = line.last().turn();
        let Code::Short(short) = code else { return self.play_in_full(code, line) };
        let Some(Step { role, number, by }) = steps[turn as usize][usize::from(short)] else {
            return self.play_in_full(code, line);
        };
        let from = self.list(turn, role)[usize::from(number)]?;
        let (file, rank) = (from.file() as i8 + by.0, from.rank() as i8 + by.1);
        let to = Square::new(File::index(file as usize & 7), Rank::index(rank as usize & 7));
        let plain = Move::plain(role, from, to);
        if !line.last().allows_plain(plain) {
            // A pawn that takes en passant, if anything.
            return self
                .play_written(&Written::between(from, to, None), line)
                .filter(|it| it.to() == to);
        }
        if let Some(victim) = line.last().them().has(to).then(|| line.last().piece_at(to)).flatten()
        {
            self.remove(victim.color, victim.role, to);
        }
        self.list(turn, role)[usize::from(number)] = Some(to);
        line.play_plain(role, from, to);
        Some(plain)
    }

    #[inline(never)]
    fn play_in_full(&mut self, code: Code, line: &mut Timeline) -> Option<Move> {
        let written = match code {
            Code::NULL => Written::Null,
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
                        let promotes = line.last().promotes(line.last().piece_at(from)?.role, to);
                        Written::between(from, to, promotes.then_some(promotion))
                    }
                }
            }
            _ => Written::Castle(code.wing()?),
        };
        self.play_written(&written, line)
    }

    #[inline(never)]
    fn play_written(&mut self, written: &Written, line: &mut Timeline) -> Option<Move> {
        let before = *line.last();
        let (mv, turn) = (before.only_meaning(written)?, before.turn());
        line.play(mv);
        for square in before.them() - line.last().us() {
            self.remove(!turn, before.piece_at(square)?.role, square);
        }
        if let Some(role) = mv.role() {
            self.replace(turn, role, mv.from(), Some(mv.to()).filter(|_| mv.promotion().is_none()));
        }
        mv.promotion().inspect(|&role| self.add(turn, role, mv.to()));
        if let Some(wing) = mv.wing() {
            let landing = Square::new(wing.rook_file(), mv.from().rank());
            self.replace(turn, Role::Rook, mv.target(), Some(landing));
        }
        Some(mv)
    }
}

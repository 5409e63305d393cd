//! What one side's men can still do, if each square of the diagram is to get its man in time. It ignores whatever is
//! in their way, so no game does more.

use smallvec::SmallVec;

use crate::chess::geometry::{forward, union};
use crate::chess::{BitBoard, Color, Piece, Position, Rank, Role, Square};
use crate::solve::distance::{Destination, Distances};

/// Past so many steps or kinds of fate, anything is taken for possible.
const MOST_STEPS: u32 = 2000;
const MOST_FATES: usize = 16;

/// One side's men, with the moves and the captures that it has still to make.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Army {
    roles: [BitBoard; Role::NUM],
    castlers: BitBoard,
    color: Color,
    moves: u8,
    captures: u8,
}

/// For each man that is not needed, the squares on which it could be captured.
type Fate = SmallVec<[BitBoard; 3]>;

#[derive(Default)]
pub struct Outlook {
    /// Where the side could capture on its way.
    hunting_ground: BitBoard,
    /// One for each way to choose the men that stay.
    fates: Vec<Fate>,
}

#[derive(Clone, Copy)]
struct Man {
    square: Square,
    role: Role,
    distances: &'static Distances,
    /// Its place in the diagram, once it has been given one.
    post: Option<(Role, Square)>,
}

/// Tries each way to give every post a man of its own.
struct Planner<'p> {
    army: &'p Army,
    men: SmallVec<[Man; 16]>,
    steps_left: u32,
    outlook: Outlook,
}

impl Army {
    #[inline]
    pub fn of(position: &Position, color: Color, moves: u8, captures: u8) -> Self {
        let rooks = position.castling_rooks(color);
        let castlers =
            if rooks.is_empty() { rooks } else { rooks | position.pieces(color, Role::King) };
        Self {
            roles: Role::ALL.map(|role| position.pieces(color, role)),
            castlers,
            color,
            moves,
            captures,
        }
    }
}

impl Outlook {
    /// `None` if the men cannot get to their posts.
    pub fn of(army: &Army, diagram: &Position) -> Option<Self> {
        let of_role = |role: Role| {
            army.roles[role as usize].into_iter().map(move |square| {
                let distances =
                    Distances::of(Piece::new(army.color, role), square, army.castlers.has(square));
                Man { square, role, distances, post: None }
            })
        };
        let men: SmallVec<[Man; 16]> = Role::ALL.into_iter().flat_map(of_role).collect();
        let of_role =
            |role| diagram.pieces(army.color, role).into_iter().map(move |square| (role, square));
        let nearest = |(role, square)| {
            let fewest =
                men.iter().map(|man| man.distances.to(Destination::new(role, square))).min();
            (role, square, fewest.unwrap_or(u8::MAX))
        };
        let posts: SmallVec<[_; 16]> =
            Role::ALL.into_iter().flat_map(of_role).map(nearest).collect();
        let spare =
            posts.iter().try_fold(army.moves, |spare, &(.., fewest)| spare.checked_sub(fewest))?;
        if army.captures > army.moves {
            return None;
        }
        let mut planner = Planner { army, men, steps_left: MOST_STEPS, outlook: Self::default() };
        planner.assign(&posts, spare, army.captures);
        if planner.steps_left == 0 || planner.outlook.fates.len() > MOST_FATES {
            return Some(Self { hunting_ground: BitBoard::FULL, fates: vec![Fate::new()] });
        }
        Some(planner.outlook).filter(|outlook| !outlook.fates.is_empty())
    }

    /// Whether the other side could capture all the men that are not needed.
    #[inline]
    pub fn can_lose_to(&self, other: &Self) -> bool {
        self.fates
            .iter()
            .any(|fate| fate.iter().all(|squares| !squares.is_disjoint(other.hunting_ground)))
    }
}

impl Planner<'_> {
    /// Each post comes with the fewest moves in which any man gets there. `spare` counts those beyond them.
    fn assign(&mut self, posts: &[(Role, Square, u8)], spare: u8, captures: u8) {
        let Some((&(role, square, fewest), rest)) = posts.split_first() else {
            return self.note(spare, captures);
        };
        for index in 0..self.men.len() {
            let man = self.men[index];
            let files = if role == Role::Pawn { files_between(man.square, square) } else { 0 };
            if man.post.is_none()
                && let Some(spare) =
                    spare.checked_sub(man.distances.to(Destination::new(role, square)) - fewest)
                && let Some(captures) = captures.checked_sub(files)
                && self.steps_left > 0
            {
                self.steps_left -= 1;
                self.men[index].post = Some((role, square));
                self.assign(rest, spare, captures);
                self.men[index].post = None;
            }
        }
    }

    /// Of one whole plan, which leaves so many moves and captures over.
    fn note(&mut self, spare: u8, captures: u8) {
        let mut fate = Fate::new();
        for man in &self.men {
            if self.army.captures > 0 {
                self.outlook.hunting_ground |= self.hunting_ground(man, spare, captures);
            }
            if man.post.is_none() {
                fate.push(self.last_squares(man, spare, captures));
            }
        }
        if !self.outlook.fates.contains(&fate) {
            self.outlook.fates.push(fate);
        }
    }

    fn last_squares(&self, man: &Man, spare: u8, captures: u8) -> BitBoard {
        let mut squares = Role::ALL
            .into_iter()
            .fold(BitBoard::EMPTY, |all, role| all | man.distances.within(role, spare));
        if man.role == Role::Pawn {
            let too_wide = |&square: &Square| files_between(man.square, square) > captures;
            if man.distances.within(Role::Queen, spare).is_empty() {
                squares -= squares.iter().filter(too_wide).collect::<BitBoard>();
            }
            // En passant, its captor lands behind it.
            squares |= forward(
                squares & Rank::Fourth.relative_to(self.army.color).bitboard(),
                !self.army.color,
            );
        }
        squares
    }

    fn hunting_ground(&self, man: &Man, spare: u8, captures: u8) -> BitBoard {
        let post =
            man.post.map_or(Destination::ANYWHERE, |(role, square)| Destination::new(role, square));
        let moves = man.distances.to(post) + spare;
        let as_role = |role: Role| {
            union(man.distances.within(role, moves), |square| {
                // It takes a move to capture, and two to come back.
                let least = if square == man.square { 2 } else { 1 };
                let there = man.distances.to(Destination::new(role, square)).max(least);
                let on = Distances::of(Piece::new(self.army.color, role), square, false).to(post);
                let fits = there + on <= moves
                    && (role != Role::Pawn || may_capture_on(man, square, captures));
                if fits { square.bitboard() } else { BitBoard::EMPTY }
            })
        };
        Role::ALL.into_iter().fold(BitBoard::EMPTY, |all, role| all | as_role(role))
    }
}

/// A pawn changes its file with each capture. `captures` are those beyond what the pawns' posts need.
fn may_capture_on(pawn: &Man, square: Square, captures: u8) -> bool {
    let there = match files_between(pawn.square, square) {
        _ if square == pawn.square => return false,
        0 if (pawn.square.rank() as u8).abs_diff(square.rank() as u8) == 1 => return false,
        0 => 2,
        files => files,
    };
    match pawn.post {
        Some((Role::Pawn, post)) => {
            there + files_between(square, post) <= files_between(pawn.square, post) + captures
        }
        _ => there <= captures,
    }
}

fn files_between(one: Square, other: Square) -> u8 {
    (one.file() as u8).abs_diff(other.file() as u8)
}

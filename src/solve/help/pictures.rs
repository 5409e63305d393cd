//! Listing the pictures of mate or stalemate that the men could reach in time.
//!
//! A picture says where some of the men end. It begins with the loser's king alone. While it has a
//! flaw, such as a flight, any final position that contains it must also contain a man that mends
//! the flaw, so each such man is tried in turn. Every final position thus contains a listed picture.
//!
//! A whole picture of stalemate has all the loser's men that are left, so the others must be captured in time.

use std::ops::ControlFlow::{self, Break, Continue};

use super::MovesLeft;
use super::flaws::{FixingSquares, Target};
use super::men::PieceIds;
use crate::chess::geometry::union;
use crate::chess::{BitBoard, Color, Goal, Piece, Position, Role, Square};
use crate::interrupt::Interrupt;
use crate::solve::distance::{Destination, Distances};

/// It bounds the memory.
const MOST_PICTURES: usize = 500_000;

pub struct Pictures {
    pub men: PieceIds,
    /// For each man, its post in each picture.
    pub posts: Vec<Vec<Destination>>,
    /// For each picture, the moves beyond those that it needs.
    pub spare: Vec<MovesLeft>,
    /// For each picture, how many of the winner's moves need capture nothing.
    pub quiet: Vec<u8>,
    pub winner: Color,
}

impl Pictures {
    /// `None` if it takes more than so many steps, or if the loser has no king.
    pub fn list(
        start: &Position,
        left: MovesLeft,
        target: Target,
        is_whole: bool,
        steps: u32,
        interrupt: &Interrupt,
    ) -> Option<Self> {
        let (loser, men) = (!target.winner, PieceIds::of(start));
        let king = start.king(loser)?;
        let candidates: [_; Square::NUM] = Square::ALL.map(|from| Candidate::on(from, start, &men));
        let able = Color::ALL.map(|color| {
            let side = start.by_color(color) - king.bitboard();
            let in_time =
                |moves| Role::ALL.map(|role| Candidates::among(side, &candidates, role, moves));
            (0..=left[color]).map(in_time).collect()
        });
        let mut lister = Lister {
            start,
            target,
            is_whole,
            most_captures: left[target.winner].into(),
            able,
            candidates,
            trail: Vec::new(),
            listed: Self {
                men,
                posts: vec![Vec::new(); start.occupied().len() as usize],
                spare: Vec::new(),
                quiet: Vec::new(),
                winner: target.winner,
            },
            steps_left: steps,
            interrupt,
        };
        let board = Position::EMPTY.with_turn(loser);
        let (empty, piece) = (
            PartialPicture { board, unposted: start.occupied(), spare: left },
            Piece::new(loser, Role::King),
        );
        for square in men.distances(piece, king).within(Role::King, left[loser]) {
            lister.post(&empty, king, piece, square).continue_value()?;
        }
        Some(lister.listed)
    }
}

/// It knows each man by the square on which it starts.
struct Lister<'a> {
    start: &'a Position,
    target: Target,
    is_whole: bool,
    most_captures: u32,
    /// For each colour, number of moves and role.
    able: [Vec<[Candidates; Role::NUM]>; Color::NUM],
    candidates: [Candidate; Square::NUM],
    /// What has been added to the candidates' `tried`, so that it can be taken back.
    trail: Vec<(Square, Role, BitBoard)>,
    listed: Pictures,
    steps_left: u32,
    interrupt: &'a Interrupt,
}

struct Candidate {
    distances: &'static Distances,
    post: Destination,
    /// For each role, the squares whose pictures an earlier branch has listed.
    tried: [BitBoard; Role::NUM],
}

/// The men that can be of some role in time, and all the squares on which they can then stand.
#[derive(Clone, Copy)]
struct Candidates {
    men: BitBoard,
    squares: BitBoard,
}

/// A picture in the making.
struct PartialPicture {
    /// The men that have posts, with the loser to move.
    board: Position,
    unposted: BitBoard,
    spare: MovesLeft,
}

impl Candidate {
    fn on(square: Square, start: &Position, men: &PieceIds) -> Self {
        let distances = match start.piece_at(square) {
            Some(piece) => men.distances(piece, square),
            None => Distances::OF_CAPTURED,
        };
        Self { distances, post: Destination::ANYWHERE, tried: [BitBoard::EMPTY; _] }
    }
}

impl Candidates {
    fn among(side: BitBoard, candidates: &[Candidate], role: Role, moves: u8) -> Self {
        let near = |from: Square| candidates[from as usize].distances.within(role, moves);
        let men = side.iter().filter(|&from| !near(from).is_empty()).collect();
        Self { men, squares: union(side, near) }
    }
}

impl Lister<'_> {
    /// Lists the pictures in which the man from one square ends as this piece on another.
    fn post(
        &mut self,
        draft: &PartialPicture,
        from: Square,
        piece: Piece,
        to: Square,
    ) -> ControlFlow<()> {
        self.count_step()?;
        let (candidate, post) =
            (&mut self.candidates[from as usize], Destination::new(piece.role, to));
        candidate.post = post;
        let draft = PartialPicture {
            board: draft.board.with_man(piece, to),
            unposted: draft.unposted - from.bitboard(),
            spare: draft.spare.less(piece.color, candidate.distances.to(post)),
        };
        let missing = (draft.unposted & self.start.by_color(!self.target.winner)).len();
        if let Some(remedies) = self.target.flaw(&draft.board) {
            self.mend(&draft, &remedies)?;
        } else {
            // In a mate the other men may do as they like, but here each must be captured or held too.
            let captures = if self.target.goal == Goal::Stalemate { missing } else { 0 };
            let quiet = self.most_captures.checked_sub(captures);
            if let Some(quiet) = quiet {
                self.list(draft.spare, if self.is_whole { quiet } else { self.most_captures })?;
            }
            if captures > 0 && (self.is_whole || quiet.is_none()) {
                self.mend(&draft, &self.target.any_loser())?;
            }
        }
        self.candidates[from as usize].post = Destination::ANYWHERE;
        Continue(())
    }

    fn mend(&mut self, draft: &PartialPicture, remedies: &FixingSquares) -> ControlFlow<()> {
        let earlier = self.trail.len();
        for color in [self.target.winner, !self.target.winner] {
            let spare = draft.spare[color];
            for role in Role::ALL {
                let mending = remedies[color as usize][role as usize] - draft.board.occupied();
                let able = self.able[color as usize][usize::from(spare)][role as usize];
                if mending.is_disjoint(able.squares) {
                    continue;
                }
                for from in able.men & draft.unposted {
                    let Candidate { distances, tried, .. } = &self.candidates[from as usize];
                    let untried = (mending & distances.within(role, spare)) - tried[role as usize];
                    if untried.is_empty() {
                        continue;
                    }
                    for to in untried {
                        self.post(draft, from, Piece::new(color, role), to)?;
                    }
                    self.candidates[from as usize].tried[role as usize] |= untried;
                    self.trail.push((from, role, untried));
                }
            }
        }
        for (from, role, squares) in self.trail.drain(earlier..) {
            self.candidates[from as usize].tried[role as usize] -= squares;
        }
        Continue(())
    }

    fn list(&mut self, spare: MovesLeft, quiet: u32) -> ControlFlow<()> {
        self.listed.spare.push(spare);
        self.listed.quiet.push(quiet as u8);
        for from in self.start.occupied() {
            let man = self.listed.men.on(from);
            self.listed.posts[man].push(self.candidates[from as usize].post);
        }
        if self.listed.spare.len() < MOST_PICTURES { Continue(()) } else { Break(()) }
    }

    fn count_step(&mut self) -> ControlFlow<()> {
        self.steps_left -= 1;
        let must_stop = self.steps_left.is_multiple_of(4096)
            && (self.steps_left == 0 || self.interrupt.is_raised());
        if must_stop { Break(()) } else { Continue(()) }
    }
}

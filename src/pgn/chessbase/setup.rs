//! A game's record in the `.cbg` file, and the first position that it may begin with.

use super::cipher::CHESS960;
use super::moves::{Code, Codes, square};
use crate::chess::{
    CastlingClaim, Color, File, Piece, Position, Rank, Role, Rules, Setup, Square, Stated, Wing,
};

/// In the order of their bits.
const RIGHTS: [(Color, Wing); 4] = [
    (Color::White, Wing::Queen),
    (Color::White, Wing::King),
    (Color::Black, Wing::Queen),
    (Color::Black, Wing::King),
];

pub struct StoredMoves<'r> {
    pub encoding: u8,
    start: Option<&'r [u8; 28]>,
    /// In Chess960: those of the kings, and then those of the rooks.
    squares: Option<&'r [u8; 8]>,
    pub codes: &'r [u8],
}

impl<'r> StoredMoves<'r> {
    /// `None` if it is too short.
    pub fn of(record: &'r [u8]) -> Option<Self> {
        const HAS_START: u8 = 0x40;
        let (&[flags, ..], mut codes) = record.split_first_chunk::<4>()?;
        let (encoding, mut start, mut squares) = (flags & (HAS_START - 1), None, None);
        if flags & HAS_START != 0 {
            (start, codes) = codes.split_first_chunk().map(|(start, rest)| (Some(start), rest))?;
        }
        if encoding == CHESS960 {
            (squares, codes) =
                start.and(codes.split_first_chunk()).map(|(it, rest)| (Some(it), rest))?;
        }
        Some(Self { encoding, start, squares, codes })
    }

    /// `None` if it is damaged.
    pub fn first_position(&self, codes: &Codes) -> Option<Position> {
        let Some(&[_, state, rights, move_number, ref board @ ..]) = self.start else {
            return Some(Position::START);
        };
        let turn = if state & 0x10 == 0 { Color::White } else { Color::Black };
        let used = castlings(codes, turn);
        let claim = |(bit, &(color, wing)): (usize, &(Color, Wing))| {
            let rook = self.squares.map(|squares| usize::from(squares[2 + (bit ^ 1)]));
            let rook = rook.filter(|&rook| rook < Square::NUM).map(square);
            let claim = match rook.filter(|rook| rook.rank() == Rank::First.relative_to(color)) {
                Some(rook) => CastlingClaim::File(color, rook.file()),
                None => CastlingClaim::Wing(color, wing),
            };
            (rights >> bit & 1 == 1 || used.contains(&(color, wing))).then_some(claim)
        };
        let passed = usize::from(state & 0x0F).checked_sub(1).and_then(File::try_index);
        let setup = Setup {
            men: pieces(board)?.into_iter().collect(),
            turn,
            castling: Some(RIGHTS.iter().enumerate().filter_map(claim).collect()),
            en_passant: passed.map(|file| Square::new(file, Rank::Sixth.relative_to(turn))),
            halfmoves: 0,
            move_number: move_number.max(1).into(),
            stated: Stated::Everything,
        };
        let rules = if self.encoding == CHESS960 { Rules::Chess960 } else { Rules::Standard };
        // A right that cannot hold is a box that was left ticked, and nothing to warn of.
        setup.build(rules).ok().map(|(position, _)| position)
    }
}

/// Old databases keep no rights, and ChessBase lets their games castle all the same.
fn castlings(codes: &Codes, mut turn: Color) -> Vec<(Color, Wing)> {
    let (mut found, mut forks) = (Vec::new(), Vec::new());
    for code in &codes.list {
        match code {
            Code::Fork => forks.push(turn),
            Code::End if let Some(fork) = forks.pop() => turn = fork,
            Code::End => break,
            _ => {
                found.extend(code.wing().map(|wing| (turn, wing)));
                turn = !turn;
            }
        }
    }
    found
}

/// An empty square is one bit, and a man five.
fn pieces(board: &[u8]) -> Option<Vec<(Square, Piece)>> {
    const ROLES: [Role; 6] =
        [Role::King, Role::Queen, Role::Knight, Role::Bishop, Role::Rook, Role::Pawn];
    let mut bits = board.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1));
    let mut take =
        |count| (0..count).try_fold(0, |sum, _| Some(2 * sum + usize::from(bits.next()?)));
    let mut pieces = Vec::new();
    for square in (0..Square::NUM).map(square) {
        if take(1)? == 1 {
            let (color, role) = (Color::index(take(1)?), *ROLES.get(take(3)?.checked_sub(1)?)?);
            pieces.push((square, Piece::new(color, role)));
        }
    }
    Some(pieces)
}

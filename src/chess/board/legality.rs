//! Why no game could reach a position, as far as counting can tell.

use super::geometry::forward;
use crate::chess::{
    BitBoard, Color, File, Piece, Position, Rank, Role, Rules, Square, Wing, color_name, reach,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Impossibility {
    #[error("a pawn stands on {0}")]
    PawnOnBackRank(Square),
    #[error("{} has no king", color_name(*.0))]
    NoKing(Color),
    #[error("{} has more than eight pawns and promoted pieces", color_name(*.0))]
    TooManyMen(Color),
    #[error("{} is in check but not to move", color_name(*.0))]
    WrongSideInCheck(Color),
    #[error("{0} pieces give check at once")]
    TooManyChecks(u32),
    #[error("{}'s pawns cannot each have come from a square of its own", color_name(*.0))]
    PawnsWithoutHomes(Color),
    #[error("{}'s pawns have captured more men than {} lacks", color_name(*.0), color_name(!*.0))]
    TooManyCaptures(Color),
    #[error("{} has more promoted pieces than the missing men allow", color_name(*.0))]
    TooManyPromotions(Color),
    #[error("more pawns have passed one another than the missing men allow")]
    PawnsPassed,
    #[error("no last move explains the check to {}", color_name(*.0))]
    UnexplainedCheck(Color),
}

const MEN: u32 = 16;
const PAWNS: u32 = 8;

impl Position {
    /// What is wrong at a glance, and would upset an engine or a tablebase.
    pub fn impossibility(&self) -> Option<Impossibility> {
        let back_ranks = Rank::First.bitboard() | Rank::Eighth.bitboard();
        if let Some(square) = (self.by_role(Role::Pawn) & back_ranks).next_square() {
            return Some(Impossibility::PawnOnBackRank(square));
        }
        for color in Color::ALL {
            let count = |role| self.pieces(color, role).len();
            let at_start =
                [(Role::Knight, 2), (Role::Bishop, 2), (Role::Rook, 2), (Role::Queen, 1)];
            let promoted: u32 =
                at_start.iter().map(|&(role, had)| count(role).saturating_sub(had)).sum();
            if count(Role::King) == 0 {
                return Some(Impossibility::NoKing(color));
            } else if count(Role::Pawn) + promoted > 8 {
                return Some(Impossibility::TooManyMen(color));
            }
        }
        if self.is_in_check(!self.turn()) {
            return Some(Impossibility::WrongSideInCheck(!self.turn()));
        }
        let checks = self.checkers().len();
        (checks > 2).then_some(Impossibility::TooManyChecks(checks))
    }

    pub fn illegality(&self) -> Option<Impossibility> {
        let has_unexplained_check = || self.is_check() && !self.has_last_move();
        self.impossibility()
            .or_else(|| Color::ALL.into_iter().find_map(|color| self.miscount(color)))
            .or_else(|| self.has_passed_too_often().then_some(Impossibility::PawnsPassed))
            .or_else(|| {
                has_unexplained_check().then_some(Impossibility::UnexplainedCheck(self.turn()))
            })
    }

    fn missing(&self, color: Color) -> u32 {
        MEN.saturating_sub(self.by_color(color).len())
    }

    /// The fewest that there must have been.
    fn promotions(&self, color: Color) -> u32 {
        let of = |role| self.pieces(color, role);
        let (light, dark) =
            (of(Role::Bishop) & BitBoard::LIGHT_SQUARES, of(Role::Bishop) & BitBoard::DARK_SQUARES);
        let at_start = [
            (of(Role::Knight), 2),
            (of(Role::Rook), 2),
            (of(Role::Queen), 1),
            (light, 1),
            (dark, 1),
        ];
        at_start.into_iter().map(|(men, had)| men.len().saturating_sub(had)).sum()
    }

    fn miscount(&self, color: Color) -> Option<Impossibility> {
        let lost_pawns = |color| {
            PAWNS.checked_sub(self.pieces(color, Role::Pawn).len() + self.promotions(color))
        };
        if lost_pawns(color).is_none() {
            return Some(Impossibility::TooManyMen(color));
        }
        let Some(captures) = self.pawn_captures(color) else {
            return Some(Impossibility::PawnsWithoutHomes(color));
        };
        // To promote, a pawn must capture, or the one in its way must capture or be captured.
        let ways = self.missing(!color)
            + self.missing(color)
            + lost_pawns(!color)?.min(self.missing(!color));
        if captures > self.missing(!color) {
            Some(Impossibility::TooManyCaptures(color))
        } else {
            (self.promotions(color) > ways).then_some(Impossibility::TooManyPromotions(color))
        }
    }

    /// The fewest that give each pawn a home file of its own, if any do.
    fn pawn_captures(&self, color: Color) -> Option<u32> {
        let pawns = self.pieces(color, Role::Pawn);
        if File::ALL.into_iter().all(|file| (pawns & file.bitboard()).len() <= 1) {
            return Some(0);
        }
        // By the set of home files that the pawns so far have taken.
        let mut fewest = [None; 1 << File::NUM];
        fewest[0] = Some(0);
        for pawn in pawns {
            let advance = pawn.rank().relative_to(color) as usize - Rank::Second as usize;
            let mut next = [None::<u32>; 1 << File::NUM];
            for (taken, captures) in
                fewest.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?)))
            {
                for home in (0..File::NUM).filter(|home| taken & 1 << home == 0) {
                    let (files, best) =
                        (home.abs_diff(pawn.file() as usize), &mut next[taken | 1 << home]);
                    if files <= advance && best.is_none_or(|best| captures + (files as u32) < best)
                    {
                        *best = Some(captures + files as u32);
                    }
                }
            }
            fewest = next;
        }
        fewest.into_iter().flatten().min()
    }

    /// A white pawn gets behind a black one on their file only by a capture of one of them.
    fn has_passed_too_often(&self) -> bool {
        let has_passed = |file: &File| {
            let on_file = |color| self.pieces(color, Role::Pawn) & file.bitboard();
            on_file(Color::Black)
                .next_square()
                .is_some_and(|black| on_file(Color::White).iter().any(|white| white > black))
        };
        File::ALL.iter().filter(|file| has_passed(file)).count() as u32
            > self.missing(Color::White) + self.missing(Color::Black)
    }

    /// Whether some move leads here from a position in which the side that was to wait was not in check.
    fn has_last_move(&self) -> bool {
        let is_sound = |before: Self| !before.is_in_check(self.turn());
        let mover = !self.turn();
        if let Some(passed) = self.passed_square() {
            let (from, to) =
                (forward(passed.bitboard(), self.turn()), forward(passed.bitboard(), mover));
            return is_sound(self.unmoved(to, Piece::new(mover, Role::Pawn), from));
        }
        self.by_color(mover).iter().any(|square| self.before_move_to(square).any(is_sound))
            || Wing::BOTH.into_iter().any(|wing| self.before_castling(wing).any(is_sound))
    }

    fn unmoved(&self, to: BitBoard, piece: Piece, from: BitBoard) -> Self {
        self.edited(|before| {
            before.erase(to);
            before.place(piece, from);
        })
    }

    /// A knight stands for any man that was captured, since all that counts is that it was in the way.
    fn before_move_to(&self, square: Square) -> impl Iterator<Item = Self> {
        let piece = self.piece_at(square).expect("a man stands there");
        let (to, color, empty) = (square.bitboard(), piece.color, !self.occupied());
        let rank = |rank: Rank| rank.relative_to(color).bitboard();
        let pawn = Piece::new(color, Role::Pawn);
        let (mut quiet, mut capturing) = (Vec::new(), Vec::new());
        if piece != pawn {
            quiet.push((piece, reach(piece, square, self.occupied()) & empty));
            capturing.clone_from(&quiet);
        }
        let diagonal = reach(pawn.flipped(), square, BitBoard::EMPTY) & empty & !rank(Rank::First);
        if piece == pawn || piece.role != Role::King && to.is_subset(rank(Rank::Eighth)) {
            let single = forward(to, !color) & empty;
            let double = forward(single & rank(Rank::Third), !color) & empty;
            quiet.push((pawn, (single | double) - rank(Rank::First)));
            capturing.push((pawn, diagonal));
        }
        capturing.retain(|_| self.missing(!color) > 0);
        let passer = forward(to & rank(Rank::Sixth), !color);
        let may_pass = piece == pawn
            && self.missing(!color) > 0
            && (passer | forward(to, color)).is_subset(empty);
        let en_passant = (may_pass && !passer.is_empty()).then_some((pawn, diagonal, passer));
        let quiet = quiet.into_iter().map(|(piece, origins)| (piece, origins, BitBoard::EMPTY));
        let capturing = capturing.into_iter().map(move |(piece, origins)| (piece, origins, to));
        quiet.chain(capturing).chain(en_passant).flat_map(move |(piece, origins, captured)| {
            origins.into_iter().map(move |from| {
                let before = self.unmoved(to, piece, from.bitboard());
                before.edited(|before| before.place(Piece::new(!color, Role::Knight), captured))
            })
        })
    }

    fn before_castling(&self, wing: Wing) -> impl Iterator<Item = Self> {
        let color = !self.turn();
        let home = Rank::First.relative_to(color);
        let [king, rook] =
            [wing.king_file(), wing.rook_file()].map(|file| Square::new(file, home).bitboard());
        let has_castled = self.pieces(color, Role::King) == king
            && rook.is_subset(self.pieces(color, Role::Rook));
        let free = (home.bitboard() - self.occupied()) | king | rook;
        let is_usual = move |&(king, rook): &(Square, Square)| {
            king.file() == File::E && rook == wing.corner(color)
        };
        let origins = free.into_iter().flat_map(move |king| {
            (free - king.bitboard()).into_iter().map(move |rook| (king, rook))
        });
        let is_possible = move |pair: &(Square, Square)| {
            has_castled
                && Wing::of(pair.0, pair.1) == wing
                && (self.rules() == Rules::Chess960 || is_usual(pair))
        };
        origins.filter(is_possible).map(move |(king_from, rook_from)| {
            let before =
                self.unmoved(king | rook, Piece::new(color, Role::King), king_from.bitboard());
            before.with_man(Piece::new(color, Role::Rook), rook_from)
        })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::chess::Position;
    use crate::chess::testing::random_play;
    use crate::pgn::position_given;

    #[test]
    fn whatever_a_game_reaches_is_legal() {
        let mut rng = Rng::with_seed(36);
        for round in 0..1500 {
            let start = Position::chess960(rng.u32(..960)).filter(|_| round % 3 == 0);
            for position in random_play(&mut rng, start.unwrap_or(Position::START), 300).positions()
            {
                // A FEN need not say that a pawn has just made a double step.
                for position in [*position, position.with_turn(position.turn())] {
                    assert_eq!(position.illegality(), None, "{}", position.fen());
                }
            }
        }
    }

    #[test]
    fn each_kind_of_fault_is_named() {
        for (fen, reason) in [
            ("4k3/8/8/8/8/P7/PP6/4K3 w", "White's pawns cannot each"),
            ("rnbqkbnr/pppppppp/8/8/8/P7/P1PPPPPP/RNBQKBNR w", "White's pawns have captured more"),
            ("4k3/8/8/8/8/B7/PPPPPPPP/2B1K3 w", "White has more than eight"),
            ("rnbqkbnr/pppppppp/8/8/8/Q7/1PPPPPPP/RNBQKBNR w", "White has more promoted"),
            ("rnbqkbnr/1ppppppp/P7/p7/8/8/1PPPPPPP/RNBQKBNR w", "more pawns have passed"),
            ("4k3/8/3N1N2/8/8/8/8/4K3 b", "no last move explains"),
            ("R3k2R/8/8/8/8/8/8/4K3 b", "no last move explains"),
            ("8/8/8/8/8/3k4/4P3/K7 b", "no last move explains"),
            ("4k3/8/3N4/8/pP6/8/8/4K3 b - b3", "no last move explains"),
        ] {
            let said = position_given(fen).unwrap().illegality().map(|it| it.to_string());
            assert!(said.as_ref().is_some_and(|said| said.starts_with(reason)), "{fen}: {said:?}");
        }
    }

    #[test]
    fn rare_last_moves_explain_a_check() {
        for fen in [
            // En passant, which opens two lines.
            "8/8/3Pk3/8/8/1B6/8/K3R3 b",
            // Castling, where no rook's move would do.
            "8/8/8/8/8/8/5PPP/k4RK1 b",
            // A promotion that uncovers a rook.
            "3N4/R3k3/8/8/8/8/8/K7 b",
        ] {
            assert_eq!(position_given(fen).unwrap().illegality(), None, "{fen}");
        }
    }
}

//! Making positions: the start, diagrams, FEN fields and edits; and whether one is real chess.

use std::fmt;

use super::geometry::{forward, has_several};
use crate::chess::{BitBoard, Color, File, Piece, Position, Rank, Role, Square, Wing, color_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rules {
    Standard,
    Chess960,
}

/// One letter of a FEN's castling field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastlingClaim {
    Wing(Color, Wing),
    File(Color, File),
}

/// The last of a FEN's fields that a description of a position has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stated {
    Board,
    Turn,
    Castling,
    Everything,
}

/// A position that is sought, as far as it was stated.
#[derive(Clone, Copy, Debug)]
pub struct PositionPattern {
    pub position: Position,
    pub stated: Stated,
}

impl PositionPattern {
    pub fn exact(position: Position) -> Self {
        Self { position, stated: Stated::Everything }
    }

    #[inline]
    pub fn fits(&self, other: &Position) -> bool {
        let Self { position, stated } = self;
        if *stated == Stated::Everything {
            return position.repeats(other);
        }
        position.differences(other).is_empty()
            && (*stated < Stated::Turn || position.turn() == other.turn())
            && (*stated < Stated::Castling || position.castling == other.castling)
    }
}

/// The squares of each piece, by its index. No square is there twice.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Men(pub [BitBoard; Piece::NUM]);

/// Of two on one square, the later stays.
impl FromIterator<(Square, Piece)> for Men {
    fn from_iter<I: IntoIterator<Item = (Square, Piece)>>(men: I) -> Self {
        men.into_iter().fold(Self::default(), |Self(sets), (square, piece)| {
            let mut sets = sets.map(|set| set - square.bitboard());
            sets[piece.index()] |= square.bitboard();
            Self(sets)
        })
    }
}

impl fmt::Debug for Men {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = |(piece, set): (Piece, BitBoard)| set.iter().map(move |at| (at, piece.letter()));
        f.debug_map().entries(Piece::all().zip(self.0).flat_map(each)).finish()
    }
}

/// A position as someone described it, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub men: Men,
    pub turn: Color,
    /// `None` grants the rights wherever king and rook are at home.
    pub castling: Option<Vec<CastlingClaim>>,
    pub en_passant: Option<Square>,
    pub halfmoves: u32,
    pub move_number: u32,
    pub stated: Stated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("{} would have {count} kings, and a side has at most one", color_name(*.color))]
    SeveralKings { color: Color, count: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupWarning {
    #[error("castling right `{}` is dropped: that king and rook are not at home", .claim.letter())]
    Castling { claim: CastlingClaim, in_chess960: Option<CastlingClaim> },
    #[error("en passant square {0} is dropped: no pawn can just have passed it")]
    EnPassant(Square),
}

impl SetupWarning {
    pub fn help(self) -> Option<String> {
        let Self::Castling { claim, in_chess960: Some(by_file) } = self else { return None };
        Some(format!(
            "it would hold in Chess960: write `{}` for `{}`, or in a game `[Variant \"Chess960\"]`",
            by_file.letter(),
            claim.letter()
        ))
    }

    /// For where nothing is dropped, and the position is refused instead.
    pub fn as_refusal(self) -> String {
        match self {
            Self::Castling { claim, .. } => {
                format!("castling right `{}` needs its king and rook at home", claim.letter())
            }
            Self::EnPassant(square) => format!("no pawn can just have passed {square}"),
        }
    }
}

impl CastlingClaim {
    pub fn from_letter(letter: char) -> Option<Self> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Some(match letter.to_ascii_lowercase() {
            'k' => Self::Wing(color, Wing::King),
            'q' => Self::Wing(color, Wing::Queen),
            file => Self::File(color, file.try_into().ok()?),
        })
    }

    pub fn letter(self) -> char {
        let (color, letter) = match self {
            Self::Wing(color, Wing::King) => (color, 'k'),
            Self::Wing(color, Wing::Queen) => (color, 'q'),
            Self::File(color, file) => (color, file.into()),
        };
        if color == Color::White { letter.to_ascii_uppercase() } else { letter }
    }

    fn color(self) -> Color {
        let (Self::Wing(color, _) | Self::File(color, _)) = self;
        color
    }

    fn all_wings() -> Vec<Self> {
        Color::ALL.into_iter().flat_map(|c| Wing::BOTH.map(|wing| Self::Wing(c, wing))).collect()
    }
}

impl Setup {
    pub fn diagram(pieces: Vec<(Square, Piece)>, turn: Color) -> Self {
        Self {
            men: Men::from_iter(pieces),
            turn,
            castling: None,
            en_passant: None,
            halfmoves: 0,
            move_number: 1,
            stated: Stated::Board,
        }
    }

    pub fn build(&self, rules: Rules) -> Result<(Position, Vec<SetupWarning>), SetupError> {
        let names_files =
            self.castling.iter().flatten().any(|claim| matches!(claim, CastlingClaim::File(..)));
        let mut position = Position {
            halfmoves: self.halfmoves,
            plies: self.move_number.saturating_sub(1).wrapping_mul(2) | self.turn as u32,
            rules: if names_files { Rules::Chess960 } else { rules },
            ..Position::EMPTY
        };
        for (piece, squares) in Piece::all().zip(self.men.0) {
            position.roles[piece.role as usize] |= squares;
            position.colors[piece.color as usize] |= squares;
        }
        position.check_kings()?;

        let mut warnings = Vec::new();
        for claim in self.castling.clone().unwrap_or_else(CastlingClaim::all_wings) {
            match position.claimed_rook(claim) {
                Some(rook) => position.castling |= rook.bitboard(),
                None if self.castling.is_some() => {
                    let rook = position.with_rules(Rules::Chess960).claimed_rook(claim);
                    let in_chess960 =
                        rook.map(|rook| CastlingClaim::File(claim.color(), rook.file()));
                    warnings.push(SetupWarning::Castling { claim, in_chess960 });
                }
                None => {}
            }
        }
        if self.stated < Stated::Castling {
            position.presumed = position.idle_corners();
        }
        match self.en_passant {
            Some(square) if position.was_passed(square) => position.passed = square as u8,
            impossible => warnings.extend(impossible.map(SetupWarning::EnPassant)),
        }
        Ok((position, warnings))
    }
}

impl Position {
    pub const START: Self = {
        const fn both_sides(white: u64) -> BitBoard {
            BitBoard(white | white.swap_bytes())
        }
        let [pawns, knights, bishops, rooks, queen, king] = [0xff00, 0x42, 0x24, 0x81, 0x08, 0x10];
        Self {
            roles: [
                both_sides(pawns),
                both_sides(knights),
                both_sides(bishops),
                both_sides(rooks),
                both_sides(queen),
                both_sides(king),
            ],
            colors: [BitBoard(0xffff), BitBoard(0xffff << 48)],
            castling: both_sides(rooks),
            ..Self::EMPTY
        }
    };

    /// The Chess960 starting position with this number, from 0 to 959, in Scharnagl's scheme.
    pub fn chess960(number: u32) -> Option<Self> {
        let board = (number < 960).then(|| cozy_chess::Board::chess960_startpos(number))?;
        Some(Self {
            roles: Role::ALL.map(|role| board.pieces(role)),
            castling: board.pieces(Role::Rook),
            rules: Rules::Chess960,
            ..Self::START
        })
    }

    pub fn has_all_men_at_home(&self) -> bool {
        self.colors == Self::START.colors
            && self.by_role(Role::Pawn) == Self::START.by_role(Role::Pawn)
    }

    pub fn with_pieces(&self, piece: Piece, squares: BitBoard) -> Result<Self, SetupError> {
        let edited = self.edited(|position| position.place(piece, squares));
        edited.check_kings()?;
        Ok(edited)
    }

    /// With one more man, on an empty square, and nothing else changed.
    #[inline(always)]
    pub fn with_man(&self, piece: Piece, square: Square) -> Self {
        let mut more = *self;
        more.roles[piece.role as usize] |= square.bitboard();
        more.colors[piece.color as usize] |= square.bitboard();
        more
    }

    pub fn without(&self, squares: BitBoard) -> Self {
        self.edited(|position| position.erase(squares))
    }

    /// As [`Self::without`], but a capture en passant stays if its pawn does.
    pub fn less_men(&self, squares: BitBoard) -> Self {
        if squares.is_disjoint(self.occupied()) {
            return *self;
        }
        self.without(squares).with_passed_square_of(self)
    }

    /// After an edit, with the earlier position's square for a capture en passant, if a pawn can still just have passed it.
    pub fn with_passed_square_of(self, earlier: &Self) -> Self {
        let holds = earlier.passed_square().is_some_and(|passed| self.was_passed(passed));
        Self { passed: if holds { earlier.passed } else { 0 }, ..self }
    }

    pub fn with_rules(&self, rules: Rules) -> Self {
        Self { rules, ..*self }
    }

    pub fn with_turn(&self, turn: Color) -> Self {
        self.edited(|position| position.set_turn(turn))
    }

    /// An edit makes a position with no past, but keeps the rights whose pieces it left alone.
    pub(in crate::chess) fn edited(&self, edit: impl FnOnce(&mut Self)) -> Self {
        let mut edited = Self { passed: 0, halfmoves: 0, ..*self };
        edit(&mut edited);
        edited.castling = BitBoard::EMPTY;
        for color in Color::ALL {
            if self.king(color) == edited.king(color) {
                edited.castling |= self.castling_rooks(color) & edited.pieces(color, Role::Rook);
            }
        }
        let ruled_out = self.idle_corners() & !self.presumed;
        Self { presumed: edited.idle_corners() & !ruled_out, ..edited }
    }

    /// Whether its parts agree, as they do in any position that was set up or played to.
    pub(super) fn is_consistent(&self) -> bool {
        let men = self.occupied();
        let union = self.roles.into_iter().fold(BitBoard::EMPTY, |all, role| all | role);
        let is_one_man_a_square = union == men
            && self.roles.iter().map(|role| role.len()).sum::<u32>() == men.len()
            && self.colors[0].is_disjoint(self.colors[1]);
        let may_castle = |color| match self.king(color) {
            Some(king) if king.rank() == Rank::First.relative_to(color) => {
                self.pieces(color, Role::Rook) & king.rank().bitboard()
            }
            _ => BitBoard::EMPTY,
        };
        is_one_man_a_square
            && self.check_kings().is_ok()
            && self.presumed & !self.idle_corners() == 0
            && self.castling.is_subset(may_castle(Color::White) | may_castle(Color::Black))
            && (self.passed == 0 || self.passed_square().is_some_and(|at| self.was_passed(at)))
    }

    pub(super) fn check_kings(&self) -> Result<(), SetupError> {
        let kings = |color| self.pieces(color, Role::King);
        match Color::ALL.into_iter().find(|&color| has_several(kings(color))) {
            Some(color) => Err(SetupError::SeveralKings { color, count: kings(color).len() }),
            None => Ok(()),
        }
    }

    fn claimed_rook(&self, claim: CastlingClaim) -> Option<Square> {
        let color = claim.color();
        let home = Rank::First.relative_to(color);
        let king = self.king(color).filter(|king| king.rank() == home)?;
        let rooks = self.pieces(color, Role::Rook) & home.bitboard();
        let rook = match (claim, self.rules) {
            (CastlingClaim::File(_, file), _) => Square::new(file, home),
            (CastlingClaim::Wing(_, wing), Rules::Standard) => {
                (king.file() == File::E).then_some(wing.corner(color))?
            }
            // X-FEN: a wing's letter means the outermost rook.
            (CastlingClaim::Wing(_, Wing::King), _) => rooks.iter().last().filter(|&r| r > king)?,
            (CastlingClaim::Wing(_, Wing::Queen), _) => {
                rooks.next_square().filter(|&r| r < king)?
            }
        };
        let is_rival = |other| other != rook && Wing::of(king, other) == Wing::of(king, rook);
        (rooks.has(rook) && !self.castling_rooks(color).iter().any(is_rival)).then_some(rook)
    }

    fn was_passed(&self, square: Square) -> bool {
        let passed = square.bitboard();
        square.rank() == Rank::Sixth.relative_to(self.turn())
            && self.occupied().is_disjoint(passed | forward(passed, self.turn()))
            && forward(passed, !self.turn()).is_subset(self.pieces(!self.turn(), Role::Pawn))
    }
}

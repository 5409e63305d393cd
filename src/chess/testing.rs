//! Seeded positions and games for tests.

use fastrand::Rng;

use super::{Color, GameResult, Piece, Position, Role, Rules, Setup, Square, Tags, Timeline};

/// Random legal moves from the usual start, or one time in three from a Chess960 one.
pub fn random_game(rng: &mut Rng, plies: usize) -> Timeline {
    let shuffled = Position::chess960(rng.u32(..960)).filter(|_| rng.u8(..3) == 0);
    random_play(rng, shuffled.unwrap_or(Position::START), plies)
}

pub fn random_play(rng: &mut Rng, start: Position, plies: usize) -> Timeline {
    let mut timeline = Timeline::new(start);
    for _ in 0..plies {
        let moves = timeline.last().legal_moves();
        // Uniform choice would hardly ever castle or take en passant.
        let special = moves.iter().find(|mv| mv.plain_role().is_none()).filter(|_| rng.bool());
        let Some(&mv) = special.or_else(|| rng.choice(&moves)) else { break };
        timeline.play(mv);
    }
    timeline
}

/// Any diagram with this many men: pawns may stand anywhere, and a king may be missing.
pub fn random_diagram(rng: &mut Rng, men: usize) -> Position {
    let mut squares = Square::ALL;
    rng.shuffle(&mut squares);
    let kings: Vec<Color> = Color::ALL.into_iter().filter(|_| rng.u8(..8) > 0).collect();
    let turn = Color::index(rng.usize(..2));
    let others = std::iter::repeat_with(|| {
        Piece::new(Color::index(rng.usize(..2)), Role::index(rng.usize(..5)))
    });
    let pieces = kings.into_iter().map(|color| Piece::new(color, Role::King)).chain(others);
    let setup = Setup::diagram(squares.into_iter().zip(pieces).take(men).collect(), turn);
    setup.build(Rules::Standard).expect("there is at most one king a side").0
}

impl Tags {
    /// A result is the game's last token too.
    pub fn add(&mut self, name: &str, value: &str) {
        self.pairs.push((name.into(), value.into()));
        if name == "Result" {
            self.last_token = GameResult::from_text(value);
        }
    }
}

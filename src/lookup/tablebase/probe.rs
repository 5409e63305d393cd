//! A position's true value. To pack well, a table stores anything at all where a capture or a pawn's
//! move settles the matter, and has distances for one side to move only. So those moves are tried here.

use super::table::{Metric, SyzygyTable};
use super::{Dtz, Fault, MoveValue, Tablebase, Wdl};
use crate::chess::{Move, Position, Role};
use crate::error::{Error, Result};

/// Tables add this to a distance if the fifty-move rule spoils the win, now or at a later stage.
const FIFTY_MOVES: u32 = 100;

enum Failure {
    NoTable,
    Unusable(Error),
}

impl Tablebase {
    /// For the side to move. `None` where no table applies, as with the other two.
    #[inline]
    pub fn wdl(&self, position: &Position) -> Result<Option<Wdl>> {
        self.probe(position, || self.outcome(position))
    }

    /// It is 0 for a draw, and once mate is given.
    #[inline]
    pub fn dtz(&self, position: &Position) -> Result<Option<Dtz>> {
        self.probe(position, || self.distance(position, self.outcome(position)?))
    }

    /// A win, a draw or a loss, with the position's own fifty-move count. `None` if the tables cannot tell.
    pub fn sure_outcome(&self, position: &Position) -> Result<Option<Wdl>> {
        Ok(match self.wdl(position)? {
            Some(wdl @ (Wdl::Win | Wdl::Loss)) if position.halfmoves() > 0 => {
                let is_in_time = self.dtz(position)?.and_then(|dtz| dtz.is_in_time(position));
                is_in_time.map(|is_in_time| if is_in_time { wdl } else { Wdl::Draw })
            }
            Some(wdl) if wdl.is_frustrated() => Some(Wdl::Draw),
            fresh => fresh,
        })
    }

    /// The best play of both sides, for at most so many plies.
    pub fn best_line(&self, mut position: Position, plies: usize) -> Result<Vec<Move>> {
        let mut line = Vec::new();
        while line.len() < plies
            && let Some(best) = self.move_values(&position)?.unwrap_or_default().first()
        {
            line.push(best.mv);
            position.play(best.mv);
        }
        Ok(line)
    }

    /// Every legal move, the best first.
    pub fn move_values(&self, position: &Position) -> Result<Option<Vec<MoveValue>>> {
        let value = |mv| {
            let after = position.after(mv);
            let wdl = -self.outcome(&after)?;
            let dtz = match self.distance_by(position, mv, wdl) {
                Err(Failure::NoTable) => None,
                distance => Some(distance?),
            };
            Ok(MoveValue { mv, wdl, dtz, is_mate: after.is_mate() })
        };
        self.probe(position, || {
            let mut values: Vec<_> =
                position.legal_moves().into_iter().map(value).collect::<Result<_, _>>()?;
            values.sort_by_key(MoveValue::rank);
            Ok(values)
        })
    }

    #[inline]
    fn probe<T>(
        &self,
        position: &Position,
        work: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<Option<T>> {
        if position.occupied().len() > self.most_men
            || position.has_castling_rights()
            || position.impossibility().is_some()
        {
            return Ok(None);
        }
        match work() {
            Ok(value) => Ok(Some(value)),
            Err(Failure::NoTable) => Ok(None),
            Err(Failure::Unusable(error)) => Err(error),
        }
    }

    fn stored<T>(
        &self,
        metric: Metric,
        position: &Position,
        look_up: impl FnOnce(&SyzygyTable) -> Result<T, Fault>,
    ) -> Result<T, Failure> {
        let file = self.file(metric, position).ok_or(Failure::NoTable)?;
        file.read(look_up).map_err(Failure::Unusable)
    }

    fn outcome(&self, position: &Position) -> Result<Wdl, Failure> {
        let moves = position.legal_moves();
        if moves.is_empty() {
            return Ok(if position.is_check() { Wdl::Loss } else { Wdl::Draw });
        }
        if position.occupied() == position.by_role(Role::King) {
            return Ok(Wdl::Draw);
        }
        let mut best = self.stored(Metric::Wdl, position, |table| table.stored_wdl(position))?;
        // Were en passant the only move, the table would have a stalemate or a mate.
        if moves.iter().all(|&mv| position.is_capture(mv)) {
            best = Wdl::Loss;
        }
        for mv in moves {
            if best < Wdl::Win && position.is_capture(mv) {
                best = best.max(-self.outcome(&position.after(mv))?);
            }
        }
        Ok(best)
    }

    fn distance(&self, position: &Position, wdl: Wdl) -> Result<Dtz, Failure> {
        let moves = position.legal_moves();
        if wdl == Wdl::Draw || moves.is_empty() {
            return Ok(Dtz::default());
        }
        let is_winning = wdl > Wdl::Draw;
        for &mv in &moves {
            if is_winning && is_zeroing(position, mv) && self.outcome(&position.after(mv))? == -wdl
            {
                return Ok(one_ply(wdl));
            }
        }
        let has_choice = !moves.iter().all(|&mv| is_zeroing(position, mv));
        if has_choice
            && position.en_passant().is_none()
            && let Some(later) =
                self.stored(Metric::Dtz, position, |table| table.stored_dtz(position, wdl))?
        {
            return Ok(later.after(one_ply(wdl).plies));
        }
        let mut distances = Vec::new();
        for mv in moves {
            let kept = -self.outcome(&position.after(mv))?;
            if kept > Wdl::Draw || !is_winning {
                distances.push(self.distance_by(position, mv, kept)?);
            }
        }
        let best = if is_winning { distances.iter().min() } else { distances.iter().max() };
        Ok(best.copied().unwrap_or_default())
    }

    /// `wdl` is what the move leaves its side.
    fn distance_by(&self, position: &Position, mv: Move, wdl: Wdl) -> Result<Dtz, Failure> {
        Ok(if wdl == Wdl::Draw {
            Dtz::default()
        } else if is_zeroing(position, mv) {
            one_ply(wdl)
        } else {
            self.distance(&position.after(mv), -wdl)?.after(1)
        })
    }
}

/// Whether a move sets the fifty-move count back to zero.
fn is_zeroing(position: &Position, mv: Move) -> bool {
    position.is_capture(mv) || mv.role() == Some(Role::Pawn)
}

fn one_ply(wdl: Wdl) -> Dtz {
    Dtz::default().after(if wdl.is_frustrated() { 1 + FIFTY_MOVES } else { 1 })
}

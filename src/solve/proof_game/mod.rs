//! Proof games: every way from the usual start to a placement in exactly so many moves.

mod outlook;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::TakeLine;
use crate::chess::{Color, Length, Move, Position, PositionKey};
use crate::error::Result;
use crate::interrupt::Interrupt;
use outlook::{Army, Outlook};

/// Of each table, which is emptied when it is full.
const MOST_ENTRIES: usize = 1 << 19;

pub struct ProofGame {
    diagram: Position,
    plies: u8,
    /// By the plies that are left.
    known: FxHashMap<(PositionKey, u8), bool>,
    /// A side's men stand alike in very many positions.
    outlooks: FxHashMap<Army, Option<Arc<Outlook>>>,
    interrupt: Interrupt,
}

impl ProofGame {
    pub fn new(diagram: &Position, length: Length, interrupt: &Interrupt) -> Self {
        let (plies, (known, outlooks)) =
            (2 * length.moves + u8::from(length.has_half), Default::default());
        Self { diagram: *diagram, plies, known, outlooks, interrupt: interrupt.clone() }
    }

    pub fn is_key(&mut self, mv: Move) -> bool {
        self.succeeds(&Position::START.after(mv), self.plies - 1)
    }

    /// Hands over each solution that begins with this key.
    pub fn lines(&mut self, key: Move, take: &mut TakeLine) -> Result<()> {
        self.lines_from(&Position::START.after(key), &mut vec![key], take)
    }

    fn lines_from(
        &mut self,
        position: &Position,
        line: &mut Vec<Move>,
        take: &mut TakeLine,
    ) -> Result<()> {
        self.interrupt.check()?;
        let Some(left) = self.plies.checked_sub(line.len() as u8 + 1) else { return take(line) };
        for mv in position.legal_moves() {
            let after = position.after(mv);
            if self.succeeds(&after, left) {
                line.push(mv);
                self.lines_from(&after, line, take)?;
                line.pop();
            }
        }
        Ok(())
    }

    fn succeeds(&mut self, position: &Position, left: u8) -> bool {
        if left == 0 {
            return position.differences(&self.diagram).is_empty();
        }
        if !self.is_in_reach(position, left) {
            return false;
        }
        let question = (position.key(), left);
        if let Some(&known) = self.known.get(&question) {
            return known;
        }
        let succeeds = !self.interrupt.is_raised()
            && position
                .legal_moves()
                .into_iter()
                .any(|mv| self.succeeds(&position.after(mv), left - 1));
        if self.known.len() == MOST_ENTRIES {
            self.known.clear();
        }
        self.known.insert(question, succeeds);
        succeeds
    }

    /// Most moves fail by the outlook of the side that has made them.
    fn is_in_reach(&mut self, position: &Position, left: u8) -> bool {
        let Some(waiting) = self.outlook(position, !position.turn(), left / 2) else {
            return false;
        };
        let Some(moving) = self.outlook(position, position.turn(), left.div_ceil(2)) else {
            return false;
        };
        waiting.can_lose_to(&moving) && moving.can_lose_to(&waiting)
    }

    fn outlook(&mut self, position: &Position, color: Color, moves: u8) -> Option<Arc<Outlook>> {
        let captures =
            position.by_color(!color).len().checked_sub(self.diagram.by_color(!color).len())?;
        if self.outlooks.len() == MOST_ENTRIES {
            self.outlooks.clear();
        }
        let army = Army::of(position, color, moves, captures as u8);
        self.outlooks
            .entry(army)
            .or_insert_with(|| Outlook::of(&army, &self.diagram).map(Arc::new))
            .clone()
    }
}

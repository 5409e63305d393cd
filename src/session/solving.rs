//! Counting trees and solving problems.

use super::executor::Executor;
use crate::chess::{Move, Position};
use crate::error::{Error, Result};
use crate::query::Value;
use crate::render::Output;
use crate::syntax::ast::Expr;
use crate::{limits, solve};

impl Executor<'_> {
    pub fn perft(&mut self, depth: &Expr) -> Result<()> {
        let total = match self.tree_depth(0, depth, "perft")? {
            0 => 1,
            depth => self
                .count_tree(&self.session.position().clone(), depth)?
                .iter()
                .map(|(_, count)| count)
                .sum(),
        };
        self.out.emit(Output::Print(
            vec![Value::Number(Some(u64::cast_signed(total)))],
            self.session.settings.notation,
        ))
    }

    pub fn tree_depth(&mut self, least: usize, depth: &Expr, user: &str) -> Result<u32> {
        let plies = self.number_in(least..=usize::MAX, depth, user)?;
        let too_deep = || {
            Error::limit("this tree is too deep", format!("{} plies", limits::PERFT_DEPTH))
                .at(depth.span)
        };
        plies.try_into().ok().filter(|&plies| plies <= limits::PERFT_DEPTH).ok_or_else(too_deep)
    }

    pub fn count_tree(&mut self, position: &Position, depth: u32) -> Result<Vec<(Move, u64)>> {
        let (meter, threads) = (self.out.meter("counting"), self.session.settings.threads());
        Ok(solve::divide(position, depth, threads, &self.session.interrupt, &|share| {
            meter.advance(share)
        })?)
    }
}

//! A solution as data: each key with its threats and its lines.

use crate::chess::Move;
use crate::error::{Error, Result};
use crate::limits;
use crate::pipeline::Workers;
use crate::solve::{Problem, Solution, Solver, Tries, Try};

/// All but the move is empty unless the whole solution was asked for.
pub struct SolvedKey {
    pub mv: Move,
    pub threats: Vec<Move>,
    pub lines: Vec<Vec<Move>>,
}

/// It holds no more lines than `keep` does.
#[derive(Default)]
pub struct WholeSolution {
    pub keys: Vec<SolvedKey>,
    /// These two are `None` unless they were asked for.
    pub tries: Option<Vec<Try>>,
    /// Each line begins with a null move.
    pub set_play: Option<Vec<Vec<Move>>>,
    lines: usize,
}

impl WholeSolution {
    pub fn of(problem: &Problem, solver: &mut Solver, workers: &Workers) -> Result<Self> {
        let mut whole = Self::default();
        if problem.stipulation.play.is_forced() {
            whole.add_forced(
                problem,
                solver,
                &problem.solve(Tries::Without, workers, |_| Ok(()))?,
            )?;
        } else {
            problem.help_lines(workers, |_| (), &mut |line| whole.add_line(line))?;
        }
        Ok(whole)
    }

    pub(super) fn of_keys(keys: impl IntoIterator<Item = Move>) -> Self {
        Self { keys: keys.into_iter().map(SolvedKey::bare).collect(), ..Self::default() }
    }

    pub fn add_forced(
        &mut self,
        problem: &Problem,
        solver: &mut Solver,
        solution: &Solution,
    ) -> Result<()> {
        self.tries.clone_from(&solution.tries);
        solution.keys.iter().try_for_each(|attack| {
            let mv = attack.moves[0];
            self.keys.push(SolvedKey { threats: attack.threats().into(), ..SolvedKey::bare(mv) });
            problem.forced_lines(solver, mv, &mut |line| self.add_line(line))
        })
    }

    /// The lines of one key come together.
    pub fn add_line(&mut self, line: &[Move]) -> Result<()> {
        self.count_line()?;
        if self.keys.last().is_none_or(|key| key.mv != line[0]) {
            self.keys.push(SolvedKey::bare(line[0]));
        }
        self.keys.last_mut().expect("a key was just added").lines.push(line.into());
        Ok(())
    }

    /// From the other side's first move on.
    pub fn add_set_line(&mut self, line: &[Move]) -> Result<()> {
        self.set_play.get_or_insert_default().push([&[Move::NULL], line].concat());
        self.count_line()
    }

    fn count_line(&mut self) -> Result<()> {
        check_room(self.lines)?;
        self.lines += 1;
        Ok(())
    }
}

impl SolvedKey {
    fn bare(mv: Move) -> Self {
        Self { mv, threats: Vec::new(), lines: Vec::new() }
    }
}

/// Fails if a solution that is held whole has no room for one more line.
pub(super) fn check_room(lines: usize) -> Result<()> {
    if lines < limits::SOLUTION_LINES {
        return Ok(());
    }
    Err(Error::limit("this solution has too many lines to hold", limits::SOLUTION_LINES))
}

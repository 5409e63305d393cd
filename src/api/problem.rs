//! Composed problems, and their solutions.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::budget::Budget;
use super::{Game, Move, Position};
use crate::chess::{self, Notation, Stipulation};
use crate::host::with_deep_stack;
use crate::ops::{self, KeptSolution};
use crate::solve::{self, Solver};
use crate::source::Source;
use crate::syntax::parse_stipulation;
use crate::{Error, Interrupt};

/// A diagram with a stipulation, such as `#2`, `s#3`, `h=2.5` or `ser-h#5`. The side to move starts,
/// and a shorter solution counts. A proof game, such as `pg4`, goes from the usual start to the diagram.
///
/// ```
/// use tura::Problem;
///
/// let problem = Problem::new("kbK5/pp6/1P6/8/8/8/8/R7 w".parse()?, "#2")?;
/// let solution = problem.solve()?;
/// let key = solution.game().root().children().next().unwrap();
/// assert_eq!(key.played().unwrap().san(), "Ra6");
/// for defence in key.children() {
///     assert!(defence.children().all(|answer| answer.position().is_mate()));
/// }
/// assert!(solution.game().to_string().contains("bxa6 2. b7#"));
/// # Ok::<(), tura::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem {
    position: Position,
    stipulation: Stipulation,
    budget: Budget,
}

impl Problem {
    /// Nothing is solved until it is asked for.
    ///
    /// # Errors
    ///
    /// If the stipulation is none that tura solves.
    pub fn new(position: Position, stipulation: &str) -> Result<Self, Error> {
        let placed = |error: Error| error.within(&Source::new("stipulation", stipulation));
        let stipulation = parse_stipulation(stipulation).map_err(placed)?;
        Ok(Self { position, stipulation, budget: Budget::default() })
    }

    /// The diagram, as it was given.
    pub fn position(&self) -> Position {
        self.position
    }

    /// In its usual spelling.
    pub fn stipulation(&self) -> String {
        self.stipulation.to_string()
    }

    /// Has [`solve`](Self::solve) use so many threads, instead of one for each core.
    #[must_use]
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Self {
        self.budget.threads = Some(threads);
        self
    }

    /// Makes solving fail with [`ErrorKind::TimedOut`](crate::ErrorKind) after this time.
    #[must_use]
    pub fn with_time_limit(mut self, time: Duration) -> Self {
        self.budget.time = Some(time);
        self
    }

    /// Once this is raised, solving fails.
    #[must_use]
    pub fn with_interrupt(mut self, interrupt: Interrupt) -> Self {
        self.budget.interrupt = interrupt;
        self
    }

    /// Why it was probably meant otherwise, such as a diagram that cannot arise.
    pub fn warnings(&self) -> Vec<Error> {
        self.inner().doubts()
    }

    /// The first moves that solve it, found on one thread. It is quicker than a whole solution.
    ///
    /// # Errors
    ///
    /// If it is interrupted, or runs out of time.
    pub fn keys(&self) -> Result<Vec<Move>, Error> {
        let (problem, interrupt) = (self.inner(), self.budget.workers().interrupt);
        let keys =
            with_deep_stack(|| Solver::new(&interrupt).keys(&problem.position, self.stipulation));
        let before = problem.start();
        interrupt.check()?;
        let mut keys: Vec<Move> = keys.into_iter().map(|mv| Move { before, mv }).collect();
        keys.sort_by_cached_key(Move::san);
        Ok(keys)
    }

    /// Every line, down to the goal.
    ///
    /// # Errors
    ///
    /// If it is interrupted or runs out of time, or if there are more than 100,000 lines.
    pub fn solve(&self) -> Result<Solution, Error> {
        let (problem, workers) = (self.inner(), self.budget.workers());
        with_deep_stack(|| {
            let solver = &mut Solver::new(&workers.interrupt);
            let keys = ops::WholeSolution::of(&problem, solver, &workers)?.keys;
            let mut tree = KeptSolution::new(&problem);
            let mut threats = Vec::new();
            for key in keys {
                key.lines.iter().try_for_each(|line| tree.add_line(line))?;
                threats.push((key.mv, key.threats));
            }
            Ok(Solution { game: Game::of(tree.into_game()), threats })
        })
    }

    fn inner(&self) -> solve::Problem {
        let Self { position: Position(position), stipulation, .. } = *self;
        solve::Problem { position: position.as_problem([]), stipulation, notation: Notation::SAN }
    }
}

/// A tree of moves from the diagram. In forced play it has every defence, the stiffest first, with
/// each of its quickest answers. A null move stands between the moves of a series.
#[derive(Clone, Debug)]
pub struct Solution {
    game: Game,
    /// Of each key.
    threats: Vec<(chess::Move, Vec<chess::Move>)>,
}

impl Solution {
    /// The first moves, in the order of their SAN. With none, there is no solution.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = Move> {
        let before = self.game.root().position().0;
        self.threats.iter().map(move |&(mv, _)| Move { before, mv })
    }

    /// What would follow a key if the defence could pass. Help play has no threats.
    pub fn threats(&self, key: Move) -> impl Iterator<Item = Move> {
        let is_of_diagram = key.before() == self.game.root().position();
        let before = key.after().0.after_pass();
        let of_key = self.threats.iter().filter(move |(mv, _)| is_of_diagram && *mv == key.mv);
        of_key.flat_map(|(_, threats)| threats).map(move |&mv| Move { before, mv })
    }

    /// The tree as a game with the tag `stip`, to be walked from its root or written as PGN.
    pub fn game(&self) -> &Game {
        &self.game
    }
}

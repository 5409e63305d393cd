//! What one thread needs to solve problems of any stipulation.

use super::forced::KillerMoves;
use super::forced::proof_numbers::{Place, Prover};
use super::help::HelpProblem;
use super::proof_game::ProofGame;
use super::table::TranspositionTable;
use crate::chess::{Move, MoveList, Play, Position, Stipulation};
use crate::interrupt::Interrupt;

/// Shorter direct play is searched exhaustively, and no more.
const LONG_MOVES: u8 = 5;
/// In positions: how long the exhaustive search has to itself, and then how long each side's turn is. They give the
/// prover about a third of the time.
const HEAD_START: u32 = if cfg!(test) { 1 } else { 4096 };
const SOLVERS_TURN: u32 = 1024;
const PROVERS_TURN: usize = 256;

/// Once its interrupt is raised, its answers mean nothing, and it must not be used again.
pub struct Solver {
    pub(super) table: TranspositionTable,
    pub(super) killers: KillerMoves,
    pub(super) interrupt: Interrupt,
    race: Option<Box<Race>>,
}

/// A prover that takes turns with the exhaustive search.
struct Race {
    root: Place,
    stipulation: Stipulation,
    /// Positions until its next turn.
    wait: u32,
    prover: Option<Prover>,
    /// Whether both give up once the prover is full.
    is_bounded: bool,
    is_over: bool,
}

impl Solver {
    pub fn new(interrupt: &Interrupt) -> Self {
        let (table, killers) = Default::default();
        Self { table, killers, interrupt: interrupt.clone(), race: None }
    }

    /// They are moves from [`Stipulation::start`].
    pub fn keys(&mut self, position: &Position, stipulation: Stipulation) -> MoveList {
        let mut moves = stipulation.start(position).legal_moves();
        if stipulation.play.is_forced() {
            moves.retain(|&mut mv| self.is_forced_key(position, mv, stipulation));
        } else if stipulation.play == Play::ProofGame {
            let mut game = ProofGame::new(position, stipulation.length, &self.interrupt);
            moves.retain(|&mut mv| game.is_key(mv));
        } else {
            let problem = HelpProblem::new(position, stipulation);
            moves.retain(|&mut mv| problem.is_key(self, mv));
        }
        moves
    }

    /// Whether the side to move forces the goal in time.
    pub fn wins(&mut self, position: &Position, stipulation: Stipulation) -> bool {
        let root = Place { position: *position, left: stipulation.length.moves, is_attack: true };
        self.racing(root, stipulation, |solver, shorter| solver.holds(position, shorter))
    }

    pub(super) fn is_forced_key(
        &mut self,
        position: &Position,
        mv: Move,
        stipulation: Stipulation,
    ) -> bool {
        let root = Place {
            position: position.after(mv),
            left: stipulation.length.moves - 1,
            is_attack: false,
        };
        if stipulation.play == Play::Reflex && super::last_move::reaches(stipulation.goal, position)
        {
            return false;
        }
        self.racing(root, stipulation, |solver, shorter| {
            solver.holds_after(&root.position, shorter)
        })
    }

    /// One key of long direct play, if there is any and a few seconds suffice.
    pub(super) fn quick_key(
        &mut self,
        position: &Position,
        stipulation: Stipulation,
    ) -> Option<Move> {
        let root = Place { position: *position, left: stipulation.length.moves, is_attack: true };
        self.race = Some(Race::of(root, stipulation, true)?);
        let holds = self.holds(position, stipulation);
        let race = self.race.take()?;
        if race.is_over {
            return race.prover?.key();
        }
        let shortest = holds.then(|| self.shortest_win(position, stipulation))??;
        let is_key =
            |&mv: &Move| self.is_forced_key(position, mv, stipulation.with_own_moves(shortest));
        position.legal_moves().into_iter().find(is_key)
    }

    /// Shorter solutions are far cheaper, and are tried first.
    fn racing(
        &mut self,
        root: Place,
        stipulation: Stipulation,
        holds: impl Fn(&mut Self, Stipulation) -> bool,
    ) -> bool {
        self.race = Race::of(root, stipulation, false).filter(|_| root.position.can_move());
        let mut lengths = 1..=stipulation.length.moves;
        let holds = lengths.any(|moves| holds(self, stipulation.with_own_moves(moves)));
        match self.race.take().filter(|race| race.is_over).and_then(|race| race.prover) {
            Some(mut prover) => prover.work(0) == Some(true),
            None => holds,
        }
    }

    /// The exhaustive search asks at each new position, and gives any prover its turn.
    #[inline(always)]
    pub(super) fn must_stop(&mut self) -> bool {
        self.interrupt.is_raised()
            || self.race.as_mut().is_some_and(|race| race.step(&self.interrupt))
    }

    /// Then what the exhaustive search gives means nothing.
    #[inline(always)]
    pub(super) fn is_overtaken(&self) -> bool {
        self.race.as_ref().is_some_and(|race| race.is_over)
    }
}

impl Race {
    fn of(root: Place, stipulation: Stipulation, is_bounded: bool) -> Option<Box<Self>> {
        let is_long = stipulation.play == Play::Direct && stipulation.length.moves >= LONG_MOVES;
        is_long.then(|| {
            Box::new(Self {
                root,
                stipulation,
                wait: HEAD_START,
                prover: None,
                is_bounded,
                is_over: false,
            })
        })
    }

    /// Gives whether the race is over.
    fn step(&mut self, interrupt: &Interrupt) -> bool {
        self.wait -= 1;
        if self.wait == 0 {
            self.wait = SOLVERS_TURN;
            let prover = self.prover.get_or_insert_with(|| {
                Prover::new(self.root, self.stipulation, Solver::new(interrupt))
            });
            self.is_over |= if prover.is_full() {
                self.is_bounded
            } else {
                prover.work(PROVERS_TURN).is_some()
            };
        }
        self.is_over
    }
}

//! A solution as a game, whose variations are its lines.

use super::STIPULATION_TAG;
use super::whole::check_room;
use crate::chess::{Comment, Edit, Game, Move, Nag, NodeId, Notes, Tags};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::solve::{Problem, Solution, Solver, Try};

pub struct KeptSolution {
    problem: Problem,
    game: Game,
    lines: usize,
    /// What comes before each line: for the second half of a duplex, a null move.
    lead: Option<Move>,
}

impl KeptSolution {
    pub fn new(problem: &Problem) -> Self {
        let game = Game::new(problem.start(), Tags::default());
        Self { problem: *problem, game, lines: 0, lead: None }
    }

    pub fn go_to_other_side(&mut self) {
        (self.problem, self.lead) = (self.problem.for_other_side(), Some(Move::NULL));
    }

    fn node(&mut self, line: &[Move]) -> NodeId {
        self.game.add_line(&[self.lead.as_slice(), line].concat())
    }

    pub fn add_line(&mut self, line: &[Move]) -> Result<()> {
        check_room(self.lines)?;
        self.lines += 1;
        self.node(line);
        Ok(())
    }

    /// Each key with its mark and its threat, and then any tries.
    pub fn add_forced(&mut self, solution: &Solution, interrupt: &Interrupt) -> Result<()> {
        let (problem, mut solver) = (self.problem, Solver::new(interrupt));
        for attack in &solution.keys {
            let key = attack.moves[0];
            problem.forced_lines(&mut solver, key, &mut |line| self.add_line(line))?;
            let passed = problem.position.after(key).after_pass();
            let threats = problem.notation.sorted(&passed, attack.threats()).join(", ");
            let comment = (!threats.is_empty()).then(|| format!("threatens {threats}"));
            self.note(&[key], Some(Nag::GOOD), comment);
        }
        for &Try { mv, refutation } in solution.tries.iter().flatten() {
            self.add_line(&[mv, refutation])?;
            self.note(&[mv], Some(Nag::MISTAKE), None);
            self.note(&[mv, refutation], Some(Nag::GOOD), None);
        }
        Ok(())
    }

    pub fn add_forced_set_play(&mut self, interrupt: &Interrupt) -> Result<()> {
        let (problem, mut solver) = (self.problem, Solver::new(interrupt));
        problem.forced_lines(&mut solver, Move::NULL, &mut |line| self.add_line(line))
    }

    pub fn lines(&self) -> usize {
        self.lines
    }

    /// A game that starts from its diagram.
    pub fn into_game(mut self) -> Game {
        let stipulation = self.problem.stipulation.to_string();
        self.game.set_tag(STIPULATION_TAG, &stipulation, &mut Vec::new());
        self.game
    }

    /// Adds it to a game at the node that has its diagram. A game that starts there is tagged with
    /// the stipulation, and any other gets it as a comment. The castling that was presumed is granted.
    pub fn graft(mut self, game: &mut Game, diagram: NodeId, edits: &mut Vec<Edit>) {
        let duplex = if self.lead.take().is_some() { " duplex" } else { "" };
        let stipulation = format!("{}{duplex}", self.problem.stipulation);
        if game.start().presumes_castling() {
            game.apply(Edit::Start(Box::new(game.start().as_problem([]))), edits);
        }
        match diagram {
            NodeId::ROOT => game.set_tag(STIPULATION_TAG, &stipulation, edits),
            _ => self.note(&[], None, Some(stipulation)),
        }
        game.graft_all(diagram, &self.game, NodeId::ROOT, edits);
    }

    fn note(&mut self, line: &[Move], nag: Option<Nag>, comment: Option<String>) {
        let node = self.node(line);
        let comments = comment.into_iter().map(Comment::new).collect();
        let notes = Notes { nags: nag.into_iter().collect(), comments, ..Notes::default() };
        self.game.annotate(node, &notes, &mut Vec::new());
    }
}

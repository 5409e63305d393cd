//! A position of a game as something to solve: what is asked, and which moves answer it.

use super::own_stipulation;
use crate::chess::{Game, Move, NodeId, Position, Stipulation};
use crate::error::{Error, Result};
use crate::pgn::{best_moves_given, epd};
use crate::query::Value;

/// A game's line that ends within so many plies is asked whole.
const WHOLE_LINE: usize = 11;
/// Of a longer one, these end with the solver's third move.
const BEGINNING: usize = 5;

pub struct Puzzle {
    pub game: Game,
    pub node: NodeId,
    pub position: Position,
    /// The right moves, with the chief one first. Those that the game lacked have been added to it.
    pub answers: Vec<NodeId>,
    /// Then the game's later moves are no part of the solution.
    is_given: bool,
}

impl Puzzle {
    /// It is answered by an EPD record's best moves, or else by the good moves that follow.
    pub fn of(game: Game, node: NodeId) -> Self {
        let start = Self::whole_start(&game, node);
        Self::at(game, start.unwrap_or(node))
    }

    /// A match that leaves the opponent to move in one of Lichess's puzzles asks for all of it.
    fn whole_start(game: &Game, node: NodeId) -> Option<NodeId> {
        game.puzzle_start().filter(|_| game.ply(node).is_multiple_of(2))
    }

    /// As [`Self::of`], unless that would leave the node at which a solution has been asked.
    pub fn checked(game: Game, node: NodeId, solution: Option<&Value>) -> Result<Self> {
        if solution.is_some() && Self::whole_start(&game, node).is_some() {
            return Err(Error::value(
                "a solution is asked at the match, where this puzzle has the opponent to move",
            )
            .with_help("add `ply == 1` to the condition, or leave the solution to the puzzle"));
        }
        Ok(Self::of(game, node))
    }

    /// As [`Self::of`], of this very position.
    fn at(game: Game, node: NodeId) -> Self {
        let (position, best) = (*game.line_to(node).last(), best_moves_given(&game));
        let puzzle =
            Self { answers: game.moves_to_find(node), game, node, position, is_given: false };
        if best.is_empty() { puzzle } else { puzzle.answered_by(&best) }
    }

    /// With the user's own solution, if there is one.
    pub fn solved(game: Game, node: NodeId, solution: Option<&Value>) -> Result<Self> {
        let puzzle = Self::checked(game, node, solution)?;
        let Some(solution) = solution else { return Ok(puzzle) };
        match solution {
            Value::Moves(moves) if moves.list.is_empty() || moves.position == puzzle.position => {
                Ok(puzzle.answered_by(&moves.list))
            }
            _ => Err(Error::value("the solution must be moves of the matching position")
                .with_help("`which move: mate`, `keys(#2)` and `best(16)` give such moves")),
        }
    }

    /// The matching position as an EPD record, with the solution as `bm`.
    pub fn epd(game: Game, node: NodeId, solution: Option<&Value>) -> Result<String> {
        let puzzle = match solution {
            // Nobody is to find the move with which one of Lichess's puzzles is set.
            None if node != NodeId::ROOT => Self::at(game, node),
            _ => Self::solved(game, node, solution)?,
        };
        let best: Vec<_> =
            puzzle.solution().iter().map(|&node| puzzle.game.move_to(node)).collect();
        Ok(epd::write_solved(&puzzle.position, &puzzle.game, &best))
    }

    fn answered_by(mut self, moves: &[Move]) -> Self {
        let answers = moves.iter().map(|&mv| self.game.add_child(self.node, mv)).collect();
        Self { answers, is_given: true, ..self }
    }

    /// The answers to publish. A game's variations are not among them, since they need not be as good.
    pub fn solution(&self) -> &[NodeId] {
        if self.is_given { &self.answers } else { self.answers.get(..1).unwrap_or_default() }
    }

    /// How long the solution is that begins with an answer. A study is solved to its end. It starts from a
    /// set-up position, and either that is the puzzle, or it has no result.
    pub fn plies(&self, answer: NodeId) -> usize {
        let recorded = self.game.tags().result();
        let has_result = recorded.known_from_tag().or(recorded.known_from_token()).is_some();
        let is_study =
            !self.game.start().has_all_men_at_home() && (self.node == NodeId::ROOT || !has_result);
        match self.game.line_from(answer).count() {
            _ if self.is_given => 1,
            plies if is_study || plies <= WHOLE_LINE => plies,
            _ => BEGINNING,
        }
    }

    /// What a problem's stipulation or a study's first comment asks. A comment that may tell the solution is left out.
    pub fn task(&self) -> String {
        if self.node != NodeId::ROOT {
            return String::new();
        }
        if let Some(Ok(given)) = own_stipulation(self.game.tags()) {
            let stipulation = given.stipulation;
            let moves = stipulation.length.moves;
            let is_plain = stipulation == Stipulation::mate_in(moves);
            return if is_plain { format!("Mate in {moves}") } else { stipulation.to_string() };
        }
        let comment = self.game.notes(NodeId::ROOT).prose();
        let line = |&first: &NodeId| self.game.line_from(first).take(self.plies(first)).step_by(2);
        let mut own_moves = self.answers.iter().flat_map(line).map(|node| self.game.move_to(node));
        // However a move is spelt, it has its square.
        let is_named = |mv: Move| match mv.wing() {
            Some(_) => ["O-O", "0-0"].iter().any(|castling| comment.contains(castling)),
            None => comment.contains(&mv.to().to_string()),
        };
        if own_moves.any(is_named) { String::new() } else { comment }
    }
}

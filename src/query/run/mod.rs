//! Where an expression is evaluated: a ply of a game, perhaps imagined, perhaps seen flipped.

pub(super) mod clocks;
pub(super) mod code;
pub(super) mod scratch;
pub(super) mod time;

use std::borrow::Cow;

use smallvec::SmallVec;

use super::value::types::TagKind;
use super::{Number, Scratch};
use crate::chess::{
    BitBoard, ClockEval, Color, Game, GameResult, Line, Move, NodeId, Notation, Notes, Position,
    RecordedResult, Timeline, Tree,
};
use crate::lookup::Opening;
use crate::syntax::parse_award;

#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub(super) context: &'a EvalContext<'a>,
    /// The context's, one step nearer.
    scratch: &'a Scratch,
    /// As this point sees it, and so already flipped if the point is.
    pub(super) position: &'a Position,
    pub(super) ply: usize,
    pub(super) is_flipped: bool,
    /// The last imagined move, at which the game now ends.
    imagined: Option<&'a Imagined<'a>>,
}

/// Lives on the stack of the `after`, `any move` or `without` that imagines it. Never stored flipped.
struct Imagined<'a> {
    /// The first position has none.
    mv: Option<Move>,
    position: &'a Position,
    ply: usize,
    before: Option<&'a Imagined<'a>>,
}

impl<'a> EvalContext<'a> {
    #[inline(always)]
    pub fn point(&'a self, ply: usize) -> Point<'a> {
        let (context, scratch) = (self, self.scratch);
        let position = self.line.position(ply);
        Point { context, scratch, position, ply, is_flipped: false, imagined: None }
    }
}

impl<'a> Point<'a> {
    #[inline(always)]
    pub(super) fn scratch(&self) -> &'a Scratch {
        self.scratch
    }

    #[inline(always)]
    fn imagined_up_to(&self, ply: usize) -> Option<&'a Imagined<'a>> {
        self.imagined_steps().find(|step| step.ply <= ply)
    }

    /// Whether the move that leads to a ply was played in the game.
    fn is_real(&self, ply: usize) -> bool {
        self.imagined_up_to(ply).is_none()
    }

    pub(super) fn has_real_future(&self) -> bool {
        self.imagined.is_none()
    }

    /// How many positions come before those that are imagined.
    pub(super) fn real_positions(&self) -> usize {
        self.last_ply() + 1 - self.imagined_steps().count()
    }

    /// The ply at which the imagined moves part from the game, or else the last.
    pub(super) fn last_real_ply(&self) -> usize {
        self.real_positions().saturating_sub(1)
    }

    /// The last first.
    #[inline(always)]
    fn imagined_steps(&self) -> impl Iterator<Item = &'a Imagined<'a>> {
        std::iter::successors(self.imagined, |imagined| imagined.before)
    }

    #[inline]
    pub(super) fn last_ply(&self) -> usize {
        self.imagined.map_or(self.context.line.last_ply(), |imagined| imagined.ply)
    }

    #[inline]
    pub(super) fn unflipped_position(&self, ply: usize) -> &'a Position {
        self.imagined_up_to(ply)
            .map_or_else(|| self.context.line.position(ply), |step| step.position)
    }

    #[inline]
    pub(super) fn unflipped_move(&self, ply: usize) -> Option<Move> {
        let real = || self.context.line.move_to(ply);
        self.imagined_up_to(ply).map_or_else(real, |step| step.mv)
    }

    #[inline]
    pub(super) fn oriented(&self, mv: Move) -> Move {
        if self.is_flipped { mv.flipped() } else { mv }
    }

    /// A number for White, such as a score.
    pub(super) fn oriented_number(&self, number: i64) -> i64 {
        if self.is_flipped { -number } else { number }
    }

    pub(super) fn oriented_squares(&self, squares: BitBoard) -> BitBoard {
        if self.is_flipped { squares.flip_ranks() } else { squares }
    }

    /// The move just played.
    #[inline]
    pub(super) fn played(&self) -> Option<Move> {
        self.unflipped_move(self.ply).map(|mv| self.oriented(mv))
    }

    /// The moves from here to the end of the line.
    pub(super) fn future(&self) -> impl Iterator<Item = Move> {
        let moves = (self.ply + 1..=self.last_ply()).filter_map(|ply| self.unflipped_move(ply));
        moves.map(|mv| self.oriented(mv))
    }

    /// The colour that the player has, as this point sees the game.
    pub(super) fn side(&self) -> Color {
        if self.is_flipped { !self.context.side } else { self.context.side }
    }

    /// Of the whole line, never flipped.
    pub(super) fn opening(&self) -> Option<Opening> {
        let line = self.context.line;
        let of_real = |end| match line {
            Line::Only(timeline) => Opening::of_line(&timeline.positions()[..=end]),
            Line::InTree(tree, number) => {
                // Lines share their pasts, so each position is looked up once.
                let known = &mut *self.scratch().openings.borrow_mut();
                let (mut path, mut opening) = (Vec::new(), None);
                for ply in (0..=end).rev() {
                    let index = tree.index(number, ply);
                    if let Some(&found) = known.get(&index) {
                        opening = found;
                        break;
                    }
                    path.push(index);
                    opening = Opening::of(line.position(ply));
                    if opening.is_some() {
                        break;
                    }
                }
                known.extend(path.into_iter().map(|index| (index, opening)));
                opening
            }
        };
        if !self.has_real_future() {
            let imagined = self.imagined_steps().find_map(|step| Opening::of(step.position));
            return imagined.or_else(|| of_real(self.last_real_ply()));
        }
        let known = &self.scratch().opening;
        let opening = match known.get() {
            Some((number, opening)) if number == line.number() => opening,
            _ => of_real(line.last_ply()),
        };
        known.set(Some((line.number(), opening)));
        opening
    }

    pub(super) fn is_capture(&self) -> bool {
        self.unflipped_move(self.ply)
            .is_some_and(|mv| self.unflipped_position(self.ply - 1).is_capture(mv))
    }

    /// Looks from another ply, which must be no later than the last.
    #[inline]
    pub(super) fn at<T>(&self, ply: usize, look: impl FnOnce(&Point) -> T) -> T {
        let position = self.unflipped_position(ply);
        let flipped = self.is_flipped.then(|| position.flipped_at(ply));
        look(&Point { position: flipped.as_ref().unwrap_or(position), ply, ..*self })
    }

    #[inline]
    pub(super) fn flipped<T>(&self, look: impl FnOnce(&Point) -> T) -> T {
        look(&Point {
            position: &self.position.flipped_at(self.ply),
            is_flipped: !self.is_flipped,
            ..*self
        })
    }

    /// Looks from after a legal move, as though the game had ended with it.
    #[inline]
    pub(super) fn imagine<T>(&self, mv: Move, look: impl FnOnce(&Point) -> T) -> T {
        let position = &self.position.after(mv);
        let unflipped = self.is_flipped.then(|| position.flipped_at(self.ply + 1));
        let imagined = &Imagined {
            mv: Some(self.oriented(mv)),
            position: unflipped.as_ref().unwrap_or(position),
            ply: self.ply + 1,
            before: self.imagined_up_to(self.ply),
        };
        look(&Point { position, ply: imagined.ply, imagined: Some(imagined), ..*self })
    }

    /// Looks at the position with some men gone, as though the game had ended there.
    pub(super) fn without<T>(&self, squares: BitBoard, look: impl FnOnce(&Point) -> T) -> T {
        let position = &self.position.less_men(squares);
        let unflipped = self.is_flipped.then(|| position.flipped_at(self.ply));
        let imagined = &Imagined {
            mv: self.unflipped_move(self.ply),
            position: unflipped.as_ref().unwrap_or(position),
            ply: self.ply,
            before: self.ply.checked_sub(1).and_then(|earlier| self.imagined_up_to(earlier)),
        };
        look(&Point { position, imagined: Some(imagined), ..*self })
    }

    /// The position, with the castling that a problem may presume.
    pub(super) fn problem(&self) -> Position {
        let start = self.unflipped_position(0);
        if !start.presumes_castling() {
            return *self.position;
        }
        let problem = start.as_problem((1..=self.ply).filter_map(|ply| self.unflipped_move(ply)));
        let problem = if self.is_flipped { problem.flipped_at(self.ply) } else { problem };
        // `without` may have taken some on the way.
        problem.less_men(problem.occupied() - self.position.occupied())
    }

    pub(super) fn repetitions(&self) -> u32 {
        if let (Line::Only(timeline), None) = (self.context.line, self.imagined) {
            return timeline.repetitions(self.ply);
        }
        let here = self.unflipped_position(self.ply);
        let reversible = self.ply.min(here.halfmoves() as usize);
        let mut imagined_times = 0;
        for ply in (self.ply - reversible..=self.ply).rev().step_by(2) {
            if !self.unflipped_position(ply).repeats(here) {
                continue;
            }
            if self.is_real(ply) {
                return imagined_times + self.context.line.up_to(ply, |line| line.repetitions(ply));
            }
            imagined_times += 1;
        }
        imagined_times
    }

    #[inline]
    pub(super) fn clock_eval(&self) -> ClockEval {
        let read = self.unflipped_clock_eval(self.ply);
        ClockEval { eval: read.eval.map(|eval| self.oriented_number(eval)), ..read }
    }

    #[inline(always)]
    fn unflipped_clock_eval(&self, ply: usize) -> ClockEval {
        if ply == 0 || !self.is_real(ply) {
            return ClockEval::default();
        }
        if let Line::Only(_) = self.context.line
            && let Some(read) = self.context.meta.clock_eval()
        {
            return read.get(ply - 1).copied().unwrap_or_default();
        }
        let turn = self.unflipped_position(ply).turn();
        self.notes_at(ply).map(|notes| notes.clock_eval(turn)).unwrap_or_default()
    }

    /// Of the move just played, or at the start of the game.
    pub(super) fn notes(&self) -> Option<&'a Notes> {
        self.notes_at(self.ply)
    }

    fn notes_at(&self, ply: usize) -> Option<&'a Notes> {
        match self.context.line {
            _ if !self.is_real(ply) => None,
            Line::Only(_) => self.context.meta.notes(ply),
            Line::InTree(tree, line) => Some(tree.game().notes(tree.node(tree.index(line, ply)))),
        }
    }

    /// A fault is not the end of its game.
    pub(super) fn is_last(&self) -> bool {
        self.ply == self.last_ply() && !(self.context.meta.is_cut() && self.is_on_main_line())
    }

    pub(super) fn is_on_main_line(&self) -> bool {
        match self.context.line {
            _ if !self.is_real(self.ply) => false,
            Line::Only(_) => self.context.meta.is_on_main_line(self.ply),
            Line::InTree(tree, line) => tree.line_of(tree.node(tree.index(line, self.ply))) == 0,
        }
    }

    pub(super) fn tree(&self) -> &'a Tree<'a> {
        match self.context.line {
            Line::InTree(tree, _) => tree,
            Line::Only(_) => unreachable!("a query that uses other lines is given a tree"),
        }
    }

    /// `None` if the position is imagined.
    pub(super) fn index_in_tree(&self) -> Option<usize> {
        self.is_real(self.ply).then(|| self.tree().index(self.context.line.number(), self.ply))
    }

    /// The recorded continuations, each with its move.
    pub(super) fn branches(&self) -> SmallVec<[(NodeId, Move); 4]> {
        let tree = self.tree();
        let children =
            self.index_in_tree().map_or(&[][..], |index| tree.game().children(tree.node(index)));
        children.iter().map(|&child| (child, self.oriented(tree.game().move_to(child)))).collect()
    }

    /// Looks from another position of the tree, whose future is its own main continuation.
    pub(super) fn at_node<T>(&self, node: NodeId, look: impl FnOnce(&Point) -> T) -> T {
        let tree = self.tree();
        let context =
            &EvalContext { line: Line::InTree(tree, tree.line_of(node)), ..*self.context };
        Point { context, imagined: None, ..*self }.at(tree.game().ply(node), look)
    }

    /// A flipped or imagined game has moves, but no tags or notes.
    pub(super) fn pgn(&self) -> String {
        if self.has_real_future() && !self.is_flipped {
            return self.context.meta.pgn();
        }
        self.at(0, |first| Game::of_moves(*first.position, first.future()).pgn(Notation::SAN))
    }
}

/// What a game holds beside its moves. The defaults are those of a game that has only tags.
pub trait GameMeta {
    fn tag(&self, name: &str) -> Option<Cow<'_, str>>;
    fn result(&self) -> RecordedResult<'_>;
    /// The result as a score counts it, for which the main line must have been read.
    fn outcome(&self) -> GameResult;

    /// Of each move, if they have been read from the notes beforehand. This and the next two are not asked of a line in a tree.
    fn clock_eval(&self) -> Option<&[ClockEval]> {
        None
    }

    /// Of the move that leads to a ply.
    fn notes(&self, _ply: usize) -> Option<&Notes> {
        None
    }

    fn is_on_main_line(&self, _ply: usize) -> bool {
        true
    }

    fn pgn(&self) -> String {
        String::new()
    }

    /// In its file, from 1.
    fn number(&self) -> Option<usize> {
        None
    }

    /// Whether a fault has cut its main line short.
    fn is_cut(&self) -> bool {
        false
    }

    /// Each side's result as White's would be, if they were awarded rather than played for.
    fn award(&self) -> Option<[GameResult; 2]> {
        parse_award(&self.result().tag?)
    }

    /// As White's would be. In a forfeit, both sides may lose.
    fn outcome_for(&self, side: Color) -> GameResult {
        self.award().map_or_else(|| self.outcome().seen_by(side), |award| award[side as usize])
    }

    fn rating(&self, side: Color) -> Number {
        let tag = self.tag(if side == Color::White { "WhiteElo" } else { "BlackElo" })?;
        TagKind::Rating.number(&tag)
    }
}

#[derive(Clone, Copy)]
pub struct EvalContext<'a> {
    /// It is in a tree if the query uses other lines.
    pub line: Line<'a>,
    pub meta: &'a dyn GameMeta,
    /// Whose `player` is.
    pub side: Color,
    pub scratch: &'a Scratch,
}

/// Asks what reads nothing of a game.
pub(super) fn without_game<T>(scratch: &Scratch, ask: impl FnOnce(&Point) -> T) -> T {
    struct NoGame;
    impl GameMeta for NoGame {
        fn tag(&self, _: &str) -> Option<Cow<'_, str>> {
            None
        }

        fn result(&self) -> RecordedResult<'_> {
            RecordedResult { tag: None, last_token: None }
        }

        fn outcome(&self) -> GameResult {
            GameResult::Unknown
        }
    }
    let line = Line::Only(&Timeline::new(Position::START));
    ask(&EvalContext { line, meta: &NoGame, side: Color::White, scratch }.point(0))
}

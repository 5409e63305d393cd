//! Walking an expression's AST to check it and build its closure. Expressions nest, so the checker's
//! methods for each kind call one another.

pub(super) mod aggregates;
pub(super) mod binders;
pub(super) mod checked;
pub(super) mod comparison;
pub(super) mod dates;
pub(super) mod folds;
pub(super) mod loops;
pub(super) mod operators;
pub(super) mod resolve;
pub(super) mod slips;
pub(super) mod transforms;

use std::mem::take;
use std::sync::Arc;

use super::board::Inputs;
use super::names::Definition;
use super::optimise::{Reads, Uses};
use super::prefilter::{PiecePattern, Prefilter, Shape};
use super::run::code::{Code, Eval, eval};
use super::run::scratch::Slot;
use super::value::types::{TagKind, ValueType, code, fail};
use super::{Environment, Fraction, Names, Sourced};
use crate::chess::{CheckMark, Event, Notation, Position};
use crate::engine::Engine;
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::limits;
use crate::lookup::{Book, Tablebase};
use crate::source::{Place, Spanned};
use crate::syntax::ast::{Expr, ExprKind, Infix, MoveText};
use crate::trust::Trust;
use aggregates::GroupValue;
use checked::{Checked, Compiled};
use loops::LoopKind;
use resolve::{Locals, Scope};
use transforms::Transforming;

const COST_OF_ALLOCATING: u32 = 20;

pub struct Checker {
    /// For `here`.
    pub(super) board: Position,
    pub(super) notation: Notation,
    pub(super) seed: i64,
    /// How many uses of `pick` have been met, so that each draws for itself.
    pub(super) picks: u64,
    /// `None` unless the expression is for the session's board.
    pub(super) inputs: Option<Inputs>,
    pub(super) book: Option<Arc<Book>>,
    pub(super) engine: Option<Engine>,
    pub(super) tablebase: Option<Arc<Tablebase>>,
    pub(super) trust: Trust,
    interrupt: Option<Interrupt>,
    /// What the expression being checked has been seen to use so far.
    pub(super) uses: Uses,
    /// Whether it is only checked, and will be again when there is a use for it.
    pub(super) is_ahead: bool,
    pub(super) defining: Option<String>,
    pub(super) depth: usize,
    /// The variables of the loops around it that stand at the same point, the outermost first.
    pub(super) loops: Vec<Slot>,
    pub(super) transforming: Transforming,
    /// What a condition counts as for want of a value, where that is asked. Otherwise it is false, and
    /// `not` makes it true.
    pub(super) undecided: Option<bool>,
    /// Whether a condition has been met that may be undecided.
    pub(super) may_be_undecided: bool,
    /// The values of a group that have been met, each with its slot. `None` where none may stand.
    pub(super) group: Option<Vec<(Slot, GroupValue)>>,
    pub(super) slots: usize,
    size: usize,
}

impl Checker {
    pub fn new(environment: Environment) -> Self {
        Self {
            board: environment.board,
            notation: environment.notation,
            seed: environment.seed,
            picks: 0,
            inputs: None,
            book: environment.book.cloned(),
            engine: environment.engine.cloned(),
            tablebase: environment.tablebase.cloned(),
            trust: environment.trust,
            interrupt: environment.interrupt.cloned(),
            uses: Uses::default(),
            is_ahead: environment.is_ahead,
            defining: None,
            depth: 0,
            loops: Vec::new(),
            transforming: Transforming::default(),
            undecided: None,
            may_be_undecided: false,
            group: None,
            size: 0,
            slots: 0,
        }
    }

    pub fn whole(&mut self, written: &Sourced, names: &Names) -> Result<Checked> {
        let checked = self.expression(&written.expr, Scope::new(&written.source, names));
        checked.map_err(|error| error.placed(&written.place()))
    }

    /// Finds the faults that do not depend on the arguments, or on what will be open.
    pub fn definition(name: &str, definition: &Definition, environment: Environment) -> Result<()> {
        let mut checker = Self {
            defining: Some(name.into()),
            group: Some(Vec::new()),
            ..Self::new(environment.ahead())
        };
        let parameters = Locals::Parameters(&definition.parameters);
        let scope = Scope::new(&definition.source, environment.names);
        scope.with(parameters, |scope| checker.expression(&definition.body, scope)).map(drop)
    }

    /// Checks what is no part of the logic of the condition around it.
    pub(super) fn plainly<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let undecided = self.undecided.take();
        let checked = check(self);
        self.undecided = undecided;
        checked
    }

    /// What the condition being checked gives where a value is missing.
    pub(super) fn if_undecided(&mut self) -> bool {
        self.may_be_undecided = true;
        self.undecided == Some(true)
    }

    pub(super) fn slot(&mut self) -> Slot {
        self.slots += 1;
        Slot(self.slots - 1)
    }

    pub(super) fn typed<T: ValueType>(
        &mut self,
        expr: &Expr,
        scope: Scope,
        context: &str,
    ) -> Result<Eval<T>> {
        self.expression(expr, scope)?.into_typed(context)
    }

    pub(super) fn expression(&mut self, expr: &Expr, scope: Scope) -> Result<Checked> {
        let outer = take(&mut self.uses);
        self.depth += 1;
        self.size += 1;
        let compiled = self.within_limits().and_then(|()| self.compile(expr, scope));
        let Compiled { code, prefilter, shape, place } = compiled.map_err(|error| {
            // The statement is to blame, not the part of some definition where it was given up.
            let is_of_whole = error.kind() == ErrorKind::Limit || error.is_stop();
            if is_of_whole { error } else { error.placed(&scope.place(expr.span)) }
        })?;
        self.depth -= 1;
        self.uses.spend(match code {
            Code::Text(_) | Code::Tag(..) | Code::Moves(_) => COST_OF_ALLOCATING,
            _ => 1,
        });
        if let Code::Fraction(_) = code {
            // It may stand where a whole number is needed.
            (self.uses.may_fail, self.uses.any_number) = (true, true);
        }
        let uses = std::mem::replace(&mut self.uses, outer);
        let place = place.unwrap_or_else(|| scope.place(expr.span));
        let code = match code {
            Code::Text(text) => Code::Text(bounded(text, self.trust.text_bytes(), place.clone())),
            other => other,
        };
        let checked = self.hoist(Checked { code, uses, place, prefilter, shape });
        self.uses.include(&checked.uses);
        Ok(checked)
    }

    fn within_limits(&self) -> Result<()> {
        const WHAT: &str = "with its definitions written out, this expression is too";
        if let Some(interrupt) = &self.interrupt {
            interrupt.check()?;
        }
        if self.depth > limits::EXPANDED_DEPTH {
            Err(Error::limit(&format!("{WHAT} deep"), format!("{} levels", limits::EXPANDED_DEPTH)))
        } else if self.size > limits::EXPANDED_SIZE {
            Err(Error::limit(&format!("{WHAT} large"), format!("{} parts", limits::EXPANDED_SIZE)))
        } else {
            Ok(())
        }
    }

    pub(super) fn compile(&mut self, expr: &Expr, scope: Scope) -> Result<Compiled> {
        let shaped = |code: Code, shape| Ok(Compiled::from(code).shaped(shape));
        let code = match &expr.node {
            &ExprKind::Squares(squares) => {
                let squares = self.transforming.squares(squares);
                return shaped(code(move |_| squares), Shape::Squares(squares));
            }
            &ExprKind::Number(number) => {
                self.uses.any_number |= number.is_some_and(|number| u32::try_from(number).is_err());
                let shape = number.map_or(Shape::Unknown, Shape::of_number);
                return shaped(code(move |_| number), shape);
            }
            ExprKind::Fraction(written) => {
                let number = Some(Fraction::parse(written).ok_or_else(operators::overflow)?);
                code(move |_| number)
            }
            ExprKind::Date(date) => {
                let (text, shape) = (date.to_string(), Shape::Text(date.to_string()));
                return shaped(Code::Tag(TagKind::Period, eval(move |_| text.clone())), shape);
            }
            &ExprKind::Truth(truth) => code(move |_| truth),
            ExprKind::Text(text) => {
                let shape = Shape::Text(text.clone());
                let text = text.clone();
                return shaped(code(move |_| text.clone()), shape);
            }
            &ExprKind::Pieces(piece, within) => {
                self.uses.read(Reads::Board);
                let within = self.transforming.squares(within);
                let code =
                    code(move |point| point.position.pieces(piece.color, piece.role) & within);
                return shaped(code, Shape::Pieces(PiecePattern::of(piece).within(within)));
            }
            ExprKind::Tag(name) => {
                self.uses.read_tag(name);
                Code::Tag(TagKind::of(name), transforms::tag(name))
            }
            ExprKind::Stipulation(stipulation) => {
                return Err(Error::new(ErrorKind::Type, "a stipulation is not a value")
                    .with_help(format!("write `keys({stipulation})`, or `solve {stipulation}`")));
            }
            ExprKind::MatchCount => self.match_count()?,
            ExprKind::Call(name, arguments) => return self.call(name, arguments, scope),
            ExprKind::Prefix(operator, operand) => return self.prefix(*operator, operand, scope),
            ExprKind::Infix(operator, left, right) => match operator.node {
                Infix::And | Infix::Or => return self.chain(operator.node, expr, scope),
                Infix::Then => return self.then(left, right, scope),
                _ if let Some(counting) = self.plainly(|it| it.counting_loop(expr, scope)) => {
                    return counting;
                }
                _ => return self.infix(operator, left, right, scope),
            },
            ExprKind::Played(mv) => return self.played(mv, scope),
            ExprKind::Loop(quantifier, domain, body) => {
                return self.over(LoopKind::Written(*quantifier), domain, body, scope);
            }
            ExprKind::Fold(fold, domain, body) => {
                self.plainly(|checker| checker.fold(*fold, domain, body, scope))?
            }
            ExprKind::Without(squares, body) => self.without(squares, body, scope)?,
            ExprKind::After(moves, body) => self.after(moves, body, scope)?,
            ExprKind::If { condition, then, otherwise } => {
                self.choice(condition, then, otherwise, scope)?
            }
            ExprKind::Let { name, value, body } => return self.let_in(name, value, body, scope),
        };
        Ok(code.into())
    }

    fn played(&mut self, mv: &Spanned<MoveText>, scope: Scope) -> Result<Compiled> {
        self.uses.read(Reads::Board);
        let written = mv.node.read_in_expression(scope.source.text(), mv.span)?;
        let written = self.transforming.move_text(written);
        let mark = mv.node.check;
        let fits = code(move |point| {
            let position = point.position;
            point
                .played()
                .is_some_and(|mv| written.fits(mv, !position.turn(), || point.is_capture()))
                && mark.is_none_or(|mark| match mark {
                    CheckMark::Check => position.is_check(),
                    CheckMark::Mate => position.is_mate(),
                })
        });
        let marked = match mark {
            None => Prefilter::Anything,
            Some(CheckMark::Check) => Prefilter::Check,
            Some(CheckMark::Mate) => Prefilter::Event(Event::Mate),
        };
        Ok(Compiled::from(fits).only_if(Prefilter::all([Prefilter::of_move(&written), marked])))
    }
}

/// Text can be long and be made often, so each making looks for an interrupt, and at the length.
fn bounded(text: Eval<String>, most_bytes: usize, place: Place) -> Eval<String> {
    eval(move |point| {
        let text = if point.scratch().is_halted() { String::new() } else { text(point) };
        if text.len() > most_bytes {
            return fail(point, Error::size_limit("this text is too long", most_bytes), &place);
        }
        text
    })
}

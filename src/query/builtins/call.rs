//! A built-in, and one use of it: it takes its arguments from here, and they are checked as it does.

use std::sync::Arc;

use crate::chess::{
    BitBoard, Color, Event, Notation, Position, Role, Stipulation, Transform, geometry,
};
use crate::engine::Engine;
use crate::error::{Error, ErrorKind, Result};
use crate::lookup::{Book, Tablebase};
use crate::query::Point;
use crate::query::check::Checker;
use crate::query::check::checked::{Checked, Compiled};
use crate::query::check::operators::Pattern;
use crate::query::check::resolve::Scope;
use crate::query::optimise::{Reads, Uses};
use crate::query::prefilter::{PiecePattern, Prefilter, Shape};
use crate::query::run::code::{Code, Eval, eval};
use crate::query::run::time::Seeker;
use crate::query::value::Number;
use crate::query::value::types::{Form, ValueType, code};
use crate::source::{Place, Span};
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::{is_stipulation, parse_stipulation};

pub const COST_OF_PIECES: u32 = 5;

pub struct Builtin {
    pub name: &'static str,
    /// Words that people try for it, with spaces between. They lead to it, but do not run it.
    pub also: &'static str,
    /// As they follow the name, brackets included. `S` is squares, `C` a condition, `E` anything.
    pub parameters: &'static str,
    pub summary: &'static str,
    /// A program, and what it prints in a new session.
    pub example: (&'static str, &'static str),
    pub(super) build: fn(&mut Call) -> Result<Compiled>,
}

impl Builtin {
    pub fn signature(&self) -> String {
        format!("{}{}", self.name, self.parameters)
    }
}

pub struct Call<'c> {
    checker: &'c mut Checker,
    builtin: &'static Builtin,
    arguments: std::slice::Iter<'c, Expr>,
    scope: Scope<'c>,
    /// Of its name.
    span: Span,
}

/// The bounds that let a closure be part of a query.
pub trait Shared: Send + Sync + 'static {}
impl<T: Send + Sync + 'static> Shared for T {}

impl<'c> Call<'c> {
    pub fn check(
        checker: &'c mut Checker,
        builtin: &'static Builtin,
        span: Span,
        arguments: &'c [Expr],
        scope: Scope<'c>,
    ) -> Result<Compiled> {
        let mut call = Self { checker, builtin, arguments: arguments.iter(), scope, span };
        let compiled = (builtin.build)(&mut call)?;
        match call.arguments.next() {
            Some(extra) => Err(call.misuse("is given too many arguments").at(extra.span)),
            None => Ok(compiled),
        }
    }

    fn misuse(&self, complaint: &str) -> Error {
        Error::new(ErrorKind::Type, format!("`{}` {complaint}", self.builtin.name))
            .with_help(format!("write `{}`", self.builtin.signature()))
    }

    pub fn uses(&mut self) -> &mut Uses {
        &mut self.checker.uses
    }

    pub fn place(&self) -> Place {
        self.scope.place(self.span)
    }

    /// The longest text that may be made.
    pub fn text_bytes(&self) -> usize {
        self.checker.trust.text_bytes()
    }

    /// What a condition gives where a value is missing.
    pub fn if_undecided(&mut self) -> bool {
        self.checker.if_undecided()
    }

    /// The position on the session's board.
    pub fn board(&mut self) -> Position {
        if let Some(inputs) = &mut self.checker.inputs {
            inputs.has_board = true;
        }
        self.checker.board
    }

    pub fn notation(&self) -> Notation {
        self.checker.notation
    }

    /// The session's seed, and a number that no other call in the expression gets.
    pub fn seed(&mut self) -> (Eval<Number>, u64) {
        self.checker.picks += 1;
        (Number::convert(self.checker.seed()).expect("a seed is a number"), self.checker.picks)
    }

    pub fn book(&self) -> Option<&Arc<Book>> {
        self.checker.book.as_ref()
    }

    pub fn engine(&self) -> Option<&Engine> {
        self.checker.engine.as_ref()
    }

    pub fn tablebase(&self) -> Option<&Arc<Tablebase>> {
        self.checker.tablebase.as_ref()
    }

    /// Whether it is only being checked, as in a `def` or a block that is yet to run.
    pub fn is_ahead(&self) -> bool {
        self.checker.is_ahead
    }

    /// How many arguments have not been taken yet.
    pub fn remaining(&self) -> usize {
        self.arguments.len()
    }

    /// The next argument, without taking it.
    pub fn next_written(&self) -> Option<&'c ExprKind> {
        self.arguments.as_slice().first().map(|argument| &argument.node)
    }

    fn next_argument(&mut self) -> Result<&'c Expr> {
        self.arguments.next().ok_or_else(|| self.misuse("lacks an argument"))
    }

    /// An argument that is asked only at the point where the built-in is.
    pub fn any(&mut self) -> Result<Checked> {
        let argument = self.next_argument()?;
        self.checker.expression(argument, self.scope)
    }

    /// An argument that is asked at other points.
    pub fn displaced(&mut self) -> Result<Checked> {
        let argument = self.next_argument()?;
        self.checker.displaced(|checker| checker.expression(argument, self.scope))
    }

    pub fn under_any(&mut self, transforms: impl Iterator<Item = Transform>) -> Result<Compiled> {
        let argument = self.next_argument()?;
        self.checker.under_any(transforms, argument, self.scope, self.builtin.name)
    }

    pub fn typed<T: ValueType>(&mut self) -> Result<Eval<T>> {
        self.any()?.into_typed(self.builtin.name)
    }

    pub fn regex(&mut self) -> Result<Pattern> {
        let pattern = self.any()?;
        self.checker.regex(pattern, self.builtin.name)
    }

    pub fn stipulation(&mut self) -> Result<(Stipulation, Place)> {
        match self.arguments.next() {
            Some(&Expr { node: ExprKind::Stipulation(stipulation), span }) => {
                Ok((stipulation, self.scope.place(span)))
            }
            // Anywhere else, `pg4` is a pawn and `pg12` a name.
            Some(&Expr { span, .. }) if is_stipulation(self.scope.source.slice(span)) => {
                let place = self.scope.place(span);
                let elsewhere =
                    |error: Error| Error::new(error.kind(), error.message()).placed(&place);
                Ok((parse_stipulation(place.text()).map_err(elsewhere)?, place))
            }
            _ => Err(self.misuse("needs a stipulation, such as `#2`, `h#2` or `s#2`")),
        }
    }

    /// With the prefilter of the condition that it seeks.
    pub fn seeker(&mut self) -> Result<(Seeker, Prefilter)> {
        let mut condition = self.displaced()?;
        let prefilter = condition.take_prefilter();
        Ok((
            self.seeker_of(condition.uses.clone(), condition.into_typed(self.builtin.name)?),
            prefilter,
        ))
    }

    pub fn seeker_of(&mut self, uses: Uses, condition: Eval<bool>) -> Seeker {
        const COST_OF_REMEMBERING: u32 = 16;
        self.uses().read(Reads::Board);
        self.uses().spend(COST_OF_REMEMBERING);
        Seeker { slot: self.checker.slot(), uses, condition }
    }

    /// The position, which stands for its text in this form.
    pub fn position_as(&mut self, form: Form) -> Result<Compiled> {
        self.uses().read(Reads::Board);
        let position = Code::Position(form, eval(|point| Some(*point.position)));
        Ok(Compiled::from(position).shaped(Shape::Diagram))
    }

    /// A value that depends on the point of the game.
    pub fn of_point<T: ValueType>(
        &mut self,
        value: impl Fn(&Point) -> T + Shared,
    ) -> Result<Compiled> {
        self.uses().read(Reads::Board);
        Ok(code(value).into())
    }

    pub fn of_position<T: ValueType>(
        &mut self,
        value: impl Fn(&Position) -> T + Shared,
    ) -> Result<Compiled> {
        self.of_point(move |point| value(point.position))
    }

    pub fn of_role(&mut self, role: Role) -> Result<Compiled> {
        let squares = self.of_position(move |position| position.by_role(role))?;
        Ok(squares.shaped(Shape::Pieces(PiecePattern::of_role(role))))
    }

    pub fn of_color(&mut self, color: Color) -> Result<Compiled> {
        let squares = self.of_position(move |position| position.by_color(color))?;
        Ok(squares.shaped(Shape::Pieces(PiecePattern::of_color(color))))
    }

    /// Whether the event has just happened.
    pub fn of_event(
        &mut self,
        event: Event,
        holds: impl Fn(&Point) -> bool + Shared,
    ) -> Result<Compiled> {
        Ok(self.of_point(holds)?.only_if(Prefilter::Event(event)))
    }

    /// A value that depends on the position and on one argument, a set of squares.
    pub fn of_pieces<T: ValueType>(
        &mut self,
        value: impl Fn(&Position, BitBoard) -> T + Shared,
    ) -> Result<Compiled> {
        let squares = self.typed::<BitBoard>()?;
        self.uses().spend(COST_OF_PIECES);
        self.of_point(move |point| value(point.position, squares(point)))
    }

    /// Squares that depend on nothing but one argument.
    pub fn of_squares(
        &mut self,
        derive: impl Fn(BitBoard) -> BitBoard + Shared,
    ) -> Result<Compiled> {
        let argument = self.any()?;
        let shape = match argument.shape {
            Shape::Squares(fixed) => Shape::Squares(derive(fixed)),
            _ => Shape::Unknown,
        };
        let squares = argument.into_typed::<BitBoard>(self.builtin.name)?;
        Ok(Compiled::from(code(move |point| derive(squares(point)))).shaped(shape))
    }

    pub fn shifted(&mut self, right: i64, up: i64) -> Result<Compiled> {
        let (right, up) = self.checker.transforming.direction((right, up));
        let squares = self.typed::<BitBoard>()?;
        let distance =
            if self.remaining() > 0 { self.typed::<Number>()? } else { eval(|_| Some(1)) };
        let shift = move |point: &Point, distance: i64| {
            geometry::shift(
                squares(point),
                distance.saturating_mul(right),
                distance.saturating_mul(up),
            )
        };
        Ok(code(move |point| distance(point).map_or(BitBoard::EMPTY, |n| shift(point, n))).into())
    }
}

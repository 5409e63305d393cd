//! Statements that only look: expressions, `print`, `assert`, `show` and `map`.

use crate::chess::{BitBoard, geometry};
use crate::error::{Error, ErrorKind, Result};
use crate::render::Output;
use crate::session::executor::Executor;
use crate::syntax::ast::{Expr, ExprKind, Infix};
use crate::words::quoted;

impl Executor<'_> {
    pub fn answer(&mut self, expr: &Expr) -> Result<()> {
        let value = self.value(expr)?;
        self.out.emit(Output::Answer(value, self.state.settings.notation, self.state.diagram()))
    }

    pub fn print(&mut self, exprs: &[Expr]) -> Result<()> {
        let values = exprs.iter().map(|expr| self.value(expr)).collect::<Result<_>>()?;
        self.out.emit(Output::Print(values, self.state.settings.notation))
    }

    pub fn assert(&mut self, condition: &Expr, reason: Option<&Expr>) -> Result<()> {
        let holds = self.typed::<bool>(condition, "assert")?;
        let reason = self.optional::<String>(reason, "assert")?;
        if holds {
            return Ok(());
        }
        let reason = reason.unwrap_or_else(|| quoted(self.script.source.slice(condition.span)));
        let mut error = Error::new(ErrorKind::Assertion, format!("assertion failed: {reason}"));
        if let ExprKind::Infix(operator, left, right) = &condition.node
            && matches!(operator.node, Infix::Compare(_) | Infix::In)
        {
            let (left, right) = (self.value(left)?, self.value(right)?);
            error = error
                .with_help(format!("the left side is `{left}`, and the right side is `{right}`"));
        }
        Err(error.at(condition.span))
    }

    pub fn show(&mut self, marked: Option<&Expr>) -> Result<()> {
        let marked = self.optional(marked, "show")?.unwrap_or(BitBoard::EMPTY);
        self.out.emit(Output::Board(self.state.diagram().marking(marked)))
    }

    pub fn map(&mut self, squares: &Expr, mark: Option<&Expr>) -> Result<()> {
        let squares = self.typed::<BitBoard>(squares, "map")?;
        let mark = mark.map_or(Ok('x'), |mark| {
            let text = self.typed::<String>(mark, "map")?;
            text.parse().map_err(|_| Error::value("a mark is one character").at(mark.span))
        })?;
        self.say(geometry::grid(|square| if squares.has(square) { mark } else { '.' }))
    }
}

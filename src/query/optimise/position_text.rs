//! `board`, `position` and `fen` are text, but stay positions until the text is needed.

use std::sync::OnceLock;

use super::Reads;
use crate::chess::{PositionPattern, Stated};
use crate::error::Result;
use crate::pgn::{pattern_given, position_given};
use crate::query::Point;
use crate::query::check::checked::Checked;
use crate::query::run::code::{Code, Eval, eval};
use crate::query::value::types::{Form, Type, code};

/// Whether [`equality`] is for these two.
pub fn compares(one: &Checked, other: &Checked) -> bool {
    matches!(one.type_of(), Type::Position(_))
        && (other.type_of() == one.type_of()
            || other.type_of() == Type::Text && other.uses.reads < Reads::Tags)
}

/// `wanted` is false for `!=`.
pub fn equality(one: Checked, other: Checked, wanted: bool) -> Result<Code> {
    let Code::Position(form, one) = one.code else { unreachable!("`compares` has said so") };
    if let Code::Position(_, other) = other.code {
        return Ok(code(move |point| form.agrees(&one(point), &other(point)) == wanted));
    }
    let text = other.into_typed::<String>("a comparison")?;
    let fixed = OnceLock::new();
    Ok(code(move |point| {
        let position = one(point);
        let written = fixed.get_or_init(|| {
            let text = text(point);
            position_given(&text).ok().filter(|&given| form.write(Some(given)) == text)
        });
        let is_equal = match written {
            Some(_) => form.agrees(&position, written),
            None => form.write(position) == text(point),
        };
        is_equal == wanted
    }))
}

/// The position that some text gives, as a board, a FEN or moves. Text that is empty gives none.
pub fn given(checked: Checked, context: &str) -> Result<Eval<Option<PositionPattern>>> {
    if let Code::Position(form, position) = checked.code {
        let stated = if form == Form::Rows { Stated::Board } else { Stated::Everything };
        return Ok(eval(move |point| Some(PositionPattern { position: position(point)?, stated })));
    }
    let place = checked.place.clone();
    let is_fixed = checked.uses.reads < Reads::Tags;
    let text = checked.into_typed::<String>(context).map_err(|error| {
        error.with_better_help(
            "give a FEN in quotes, or save one first, as in `let was = position`".into(),
        )
    })?;
    let fixed = OnceLock::new();
    let read = move |point: &Point| match text(point).as_str() {
        "" => Ok(None),
        text => pattern_given(text).map(Some),
    };
    Ok(eval(move |point| {
        let take = |given: &Result<Option<PositionPattern>>| match given {
            Ok(position) => *position,
            Err(error) => {
                point.scratch().fail(error.clone().placed(&place));
                None
            }
        };
        if is_fixed { take(fixed.get_or_init(|| read(point))) } else { take(&read(point)) }
    }))
}

//! Built-ins that ask the opening book.

use std::sync::Arc;

use crate::chess::Position;
use crate::error::{Error, Result};
use crate::lookup::Book;
use crate::query::builtins::{Builtin, Call};
use crate::query::{Moves, Point};

const COST_OF_LOOKING_UP: u32 = 30;

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "book_moves",
        also: "theory",
        parameters: "",
        summary: "The moves that the book gives in this position, by any move order.",
        example: ("book \"docs/examples/repertoire.pgn\"; e4; book_moves", "c5 e5 e6"),
        build: |call| {
            let moves_at = book(call, Book::moves)?;
            call.of_point(move |point| Moves {
                position: *point.position,
                list: moves_at(point, point.position),
            })
        },
    },
    Builtin {
        name: "in_book",
        also: "",
        parameters: "",
        summary: "The move just played is one that the book gives.",
        example: (
            "book \"docs/examples/repertoire.pgn\"; e4 d5; print previous(in_book), in_book",
            "true false",
        ),
        build: |call| {
            let moves_at = book(call, Book::moves)?;
            call.of_point(move |point| {
                point.played().is_some_and(|mv| {
                    point.at(point.ply - 1, |before| moves_at(point, before.position).contains(&mv))
                })
            })
        },
    },
    Builtin {
        name: "book_position",
        also: "",
        parameters: "",
        summary: "Some line of the book has this position, if only as its last.",
        example: (
            "book \"docs/examples/repertoire.pgn\"; Nf3 c5 e4; print previous(book_position), book_position",
            "false true",
        ),
        build: |call| {
            let has = book(call, Book::has)?;
            call.of_point(move |point| has(point, point.position))
        },
    },
];

/// A `def` may name the book before there is one.
fn book<T: Default>(
    call: &mut Call,
    ask: fn(&Book, &Position) -> Result<T>,
) -> Result<impl Fn(&Point, &Position) -> T + use<T>> {
    let book = call.book().map(Arc::clone);
    if book.is_none() && !call.is_ahead() {
        return Err(Error::value("no book is open")
            .with_help("say `book \"repertoire.pgn\"` first, or pass --book"));
    }
    call.uses().may_fail = true;
    call.uses().spend(COST_OF_LOOKING_UP);
    Ok(move |point: &Point, position: &Position| {
        let Some(book) = &book else { return T::default() };
        ask(book, position).unwrap_or_else(|damage| {
            point.scratch().fail(damage);
            T::default()
        })
    })
}

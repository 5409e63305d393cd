//! The one table of built-ins. The checker, `help`, completion, hints and the manual all read it.

mod call;
mod choices;
mod facts;
mod history;
mod lookups;
mod played;
mod positions;
mod problems;
mod sides;
mod squares;
mod symmetries;
mod text;
mod tree;
mod values;

use crate::words::is_among;
pub use call::Builtin;
pub(super) use call::Call;
use lookups::{books, engine, tablebase};

/// Loops that use these two are made faster, and look for them by name.
pub(super) const ATTACKS: &str = "attacks";
pub(super) const COUNT: &str = "count";

/// The built-ins under their headings.
pub static BUILTINS: &[(&str, &[Builtin])] = &[
    ("Squares", squares::TABLE),
    ("Facts", facts::TABLE),
    ("Positions and openings", positions::TABLE),
    ("Books", books::TABLE),
    ("The move just played", played::TABLE),
    ("Along the game", history::TABLE),
    ("Variations and notes", tree::TABLE),
    ("Symmetries", symmetries::TABLE),
    ("Sides", sides::TABLE),
    ("One of several", choices::TABLE),
    ("Numbers and dates", values::TABLE),
    ("Text", text::TABLE),
    ("Problems", problems::TABLE),
    ("The engine", engine::TABLE),
    ("Tablebases", tablebase::TABLE),
];

impl Builtin {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        BUILTINS.iter().flat_map(|(_, table)| *table)
    }

    /// The one that a word of another program, or of plain English, stands for.
    pub fn meant_by(word: &str) -> Option<&'static Self> {
        Self::all().find(|builtin| is_among(word, builtin.also))
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|builtin| builtin.name == name)
    }
}

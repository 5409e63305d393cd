//! `tura._native`: the library's types as Python classes. `package/tura` gives them their keywords,
//! and their look in a notebook.

mod arrow;
mod board;
mod error;
mod game;
mod problem;
mod search;
mod session;
mod table;
mod value;
mod watch;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::board::{Diagram, Move, Position, bitboard};
    #[pymodule_export]
    use crate::game::{Game, Node, save};
    #[pymodule_export]
    use crate::problem::{Problem, Solution};
    #[pymodule_export]
    use crate::search::{Clauses, Database, Match};
    #[pymodule_export]
    use crate::session::Session;
    #[pymodule_export]
    use crate::table::Rows;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| tura::main(arguments));
        // Only a Rust program does so as it ends.
        let _ = std::io::stdout().flush();
        status
    }
}

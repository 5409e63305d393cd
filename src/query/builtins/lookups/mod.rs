//! Built-ins that consult what the session has opened: a book, an engine or tables.

pub mod books;
pub mod engine;
pub mod tablebase;

//! What the prompt and the tools make of a text, other than its statements.

pub mod format;
pub mod lexemes;
pub mod outline;

//! What each statement does. A command evaluates its arguments, and leaves the work to others.

mod board;
mod engine;
mod files;
mod help;
mod printing;
mod searching;
mod settings;
mod solving;
mod tree;

pub use help::vocabulary;
pub use searching::OpenGames;

//! A query over many games, on all cores, with the results in file order.

mod collection;
mod finder;
mod hit;
mod pack;
mod survey;
#[cfg(test)]
mod tests;

pub use collection::Collection;
pub use finder::{Match, Search, Select};
pub use hit::{Hit, Spot};
pub use survey::{Event, Notice, Survey};

//! A query over many games, on all cores, with the results in file order.

mod collection;
mod finder;
mod hit;
mod ledger;
mod pack;
mod survey;
#[cfg(test)]
mod tests;

pub use collection::Collection;
pub use finder::{Match, Search, Select};
pub use hit::{Hit, Spot};
pub use ledger::{Event, Notice};
pub use survey::Survey;

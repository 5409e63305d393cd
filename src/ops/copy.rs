//! Copying games as they stand in their files.

use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::pgn;
use crate::store::{Address, Collection};

/// The addresses are in file order.
pub fn copy(
    collection: &Collection,
    addresses: &[Address],
    interrupt: &Interrupt,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let encoding = collection.options().encoding;
    collection.fetch_each(addresses, interrupt, |game| write(&pgn::copy_of(&game.bytes, encoding)))
}

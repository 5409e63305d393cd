//! Reading games again by their addresses.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;

use super::{Address, Collection};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::io::Input;
use crate::pgn::Chunk;

/// It keeps its place in a file, so games that are fetched in their order cost one pass.
#[derive(Default)]
pub struct Fetcher {
    /// With its index in the collection.
    open: Option<(usize, Input)>,
    /// Several matches may be in one game.
    latest: Option<(Address, Chunk)>,
}

impl Fetcher {
    /// The text of a game, as a chunk of its own.
    pub fn fetch(
        &mut self,
        collection: &Collection,
        address: Address,
        interrupt: &Interrupt,
    ) -> Result<&Chunk> {
        let chunk = match self.latest.take() {
            Some((latest, chunk)) if latest == address => chunk,
            _ => self.read(collection, address, interrupt)?,
        };
        Ok(&self.latest.insert((address, chunk)).1)
    }

    fn read(
        &mut self,
        collection: &Collection,
        Address { number, location }: Address,
        interrupt: &Interrupt,
    ) -> Result<Chunk> {
        let mut input = match self.open.take() {
            Some((file, input)) if file == number.file && input.offset() <= location.offset => {
                input
            }
            _ => collection.files()[number.file].input(collection.options(), interrupt)?,
        };
        let chunk = Chunk::read_at(&mut input, location)?;
        self.open = Some((number.file, input));
        Ok(chunk)
    }
}

impl Collection {
    /// With one pass over each file. Games that are wanted in another order than that of the files
    /// wait in memory. A game may be named more than once, and `take` is told the index of each naming.
    pub fn fetch_each(
        &self,
        addresses: &[Address],
        interrupt: &Interrupt,
        mut take: impl FnMut(usize, &Chunk) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (mut fetcher, mut waiting) = (Fetcher::default(), HashMap::new());
        if !addresses.is_sorted_by_key(|address| address.number) {
            let in_order: BTreeMap<_, _> = addresses.iter().map(|&it| (it.number, it)).collect();
            for (number, address) in in_order {
                waiting.insert(number, fetcher.read(self, address, interrupt)?);
            }
        }
        for (index, &address) in addresses.iter().enumerate() {
            let chunk = match waiting.get(&address.number) {
                Some(chunk) => chunk,
                None => fetcher.fetch(self, address, interrupt)?,
            };
            if take(index, chunk)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

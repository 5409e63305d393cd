//! The memory that a query works in, and the places in it.

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::clocks::Timing;
use super::time::Memo;
use crate::chess::Position;
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::lookup::Opening;
use crate::query::value::{Number, Value};
use crate::solve::Solver;

#[derive(Clone, Default)]
struct Register {
    value: Cell<Number>,
    /// Tells what the value was worked out for, so that none need be wiped. 0 is never.
    stamp: Cell<u64>,
}

/// A value that does not fit in a register.
pub enum Large {
    Value(Value),
    Position(Option<Position>),
}

/// Of one query on one thread, kept from game to game.
pub struct Scratch {
    pub(in crate::query) interrupt: Interrupt,
    registers: Box<[Register]>,
    large: RefCell<Vec<Option<Large>>>,
    /// Counts the games, from 1.
    game: Cell<u32>,
    /// Of the line with this number.
    pub(in crate::query) opening: Cell<Option<(usize, Option<Opening>)>>,
    /// As far as each position of a tree, by its index.
    pub(super) openings: RefCell<FxHashMap<usize, Option<Opening>>>,
    pub(super) timing: OnceCell<Option<Timing>>,
    pub(in crate::query) memo: Memo,
    pub(in crate::query) solver: RefCell<Option<Solver>>,
    /// A group may well have nothing to divide by, and then has `none`.
    pub(in crate::query) is_of_group: bool,
    has_failed: Cell<bool>,
    failure: RefCell<Option<Error>>,
    /// `None` in a search, where a warning a game would be a flood.
    warnings: Option<RefCell<Vec<Error>>>,
}

impl Scratch {
    pub(in crate::query) fn new(slots: usize, interrupt: &Interrupt) -> Self {
        Self {
            interrupt: interrupt.clone(),
            registers: vec![Register::default(); slots].into(),
            large: RefCell::default(),
            game: Cell::new(1),
            opening: Cell::new(None),
            openings: RefCell::default(),
            timing: OnceCell::new(),
            memo: Memo::new(slots),
            solver: RefCell::default(),
            is_of_group: false,
            has_failed: Cell::new(false),
            failure: RefCell::default(),
            warnings: None,
        }
    }

    #[must_use]
    pub fn keeping_warnings(self) -> Self {
        Self { warnings: Some(RefCell::default()), ..self }
    }

    pub(in crate::query) fn of_group(self) -> Self {
        Self { is_of_group: true, ..self }
    }

    #[inline]
    pub fn forget_game(&mut self) {
        self.next_game();
        self.opening.take();
        self.openings.get_mut().clear();
        self.timing.take();
        self.memo.clear();
    }

    #[inline]
    fn next_game(&self) {
        self.game.set(self.game.get().checked_add(1).unwrap_or_else(|| {
            self.registers.iter().for_each(|register| register.stamp.set(0));
            1
        }));
    }

    /// The first failure since the last call. Values computed since then mean nothing.
    #[inline]
    pub fn outcome(&self) -> Result<()> {
        if self.has_failed.take() { self.failure.take().map_or(Ok(()), Err) } else { Ok(()) }
    }

    /// Whether there has been a failure. If so, what has been worked out is forgotten with it.
    #[inline]
    pub(in crate::query) fn take_back_failure(&self) -> bool {
        let has_failed = self.outcome().is_err();
        if has_failed {
            self.next_game();
        }
        has_failed
    }

    pub fn into_warnings(self) -> Vec<Error> {
        self.warnings.unwrap_or_default().into_inner()
    }

    /// Failure is rare, so it is noted here rather than passed up through every closure.
    #[cold]
    pub(in crate::query) fn fail(&self, error: Error) {
        self.has_failed.set(true);
        self.failure.borrow_mut().get_or_insert(error);
    }

    /// Whether a loop should give up.
    #[inline]
    pub fn is_halted(&self) -> bool {
        if let Err(stop) = self.interrupt.check() {
            self.fail(stop.into());
        }
        self.has_failed.get()
    }

    /// Keeps one warning for each place in the text.
    pub(in crate::query) fn warn(&self, warning: impl FnOnce() -> Error) {
        let Some(warnings) = &self.warnings else { return };
        let (warning, mut warnings) = (warning(), warnings.borrow_mut());
        if warnings.iter().all(|earlier| earlier.span() != warning.span()) {
            warnings.push(warning);
        }
    }

    #[inline(always)]
    pub(in crate::query) fn get(&self, Slot(index): Slot) -> Number {
        self.registers[index].value.get()
    }

    #[inline(always)]
    pub(in crate::query) fn set(&self, Slot(index): Slot, value: Number) {
        self.registers[index].value.set(value);
    }

    /// The register gets a number that no other value has had, which stands for it in the memo.
    pub(in crate::query) fn set_large(&self, slot: Slot, value: Large) {
        self.set(slot, Some(self.restamp(slot).cast_signed()));
        let mut large = self.large.borrow_mut();
        if large.len() <= slot.0 {
            large.resize_with(slot.0 + 1, || None);
        }
        large[slot.0] = Some(value);
    }

    pub(in crate::query) fn large<T>(
        &self,
        Slot(index): Slot,
        read: impl FnOnce(&Large) -> T,
    ) -> T {
        read(self.large.borrow()[index].as_ref().expect("a variable is bound before it is read"))
    }

    /// Gives a slot a new stamp, as a loop does each time that it begins.
    #[inline(always)]
    pub(in crate::query) fn restamp(&self, slot: Slot) -> u64 {
        self.registers[slot.0].stamp.update(|stamp| stamp + 1);
        self.stamp(slot)
    }

    #[inline(always)]
    pub(in crate::query) fn stamp(&self, Slot(index): Slot) -> u64 {
        self.registers[index].stamp.get()
    }

    /// For a line of the present game.
    #[inline(always)]
    pub(in crate::query) fn line_stamp(&self, line: usize) -> u64 {
        u64::from(self.game.get()) << 32 | line as u64
    }

    /// Computes a value, unless the slot has it under this stamp.
    #[inline(always)]
    pub(in crate::query) fn once(
        &self,
        Slot(index): Slot,
        stamp: u64,
        compute: impl FnOnce() -> Number,
    ) -> Number {
        let register = &self.registers[index];
        if register.stamp.get() != stamp {
            register.value.set(compute());
            register.stamp.set(stamp);
        }
        register.value.get()
    }
}

/// Numbers a variable, or a part of a query that remembers something, within one query. Of two
/// variables in sight, the outer has the lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub usize);

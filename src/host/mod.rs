//! The one way to the world outside: files, the clock, threads and other programs. An operating system and a
//! browser give the same names, and nothing above knows which it has.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(any(target_family = "wasm", test))]
#[cfg_attr(test, expect(dead_code, reason = "the tests of the web page use the rest"))]
pub mod memory;
#[cfg(not(target_family = "wasm"))]
mod native;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use native::*;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread that has panicked ends the work anyway, so what it held need not stop the others.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn exists(path: &Path) -> bool {
    metadata(path).is_ok()
}

pub fn is_file(path: &Path) -> bool {
    metadata(path).is_ok_and(|about| about.is_file())
}

pub fn is_dir(path: &Path) -> bool {
    metadata(path).is_ok_and(|about| about.is_dir())
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    Handle::from_path(one).is_ok_and(|one| Handle::from_path(other).is_ok_and(|other| one == other))
}

/// Where the user is.
pub fn today() -> chrono::NaiveDate {
    chrono::Local::now().date_naive()
}

//! From paths to text.

pub(super) mod input;
pub(super) mod input_file;
pub(super) mod lines;
pub(super) mod stream;
pub(super) mod wildcards;
pub(super) mod zip;

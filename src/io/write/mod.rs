//! Putting text on the disk.

pub(super) mod drafts;
pub(super) mod file_names;
pub(super) mod part_file;
pub(super) mod save;
pub(super) mod spool;

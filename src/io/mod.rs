//! Files as bytes: unpacking, decoding, and saving that loses nothing.

mod archive;
pub mod chessbase;
mod drafts;
mod encoding;
mod file_names;
mod format;
mod input;
mod input_file;
mod lines;
mod part_file;
mod save;
mod spool;
mod stream;
mod wildcards;
mod zip;

pub use archive::{check_compression, compressing, is_archive, is_zip};
pub use drafts::discard_drafts;
pub use encoding::{TextEncoding, USUAL_ENCODINGS, encoding_named, unless_utf8};
pub use file_names::FileNames;
pub use format::{Format, ending, is_compressed, only_read};
pub use input::Input;
pub use input_file::{InputFile, find_among, name_of, undecodable};
pub use lines::LineReader;
pub use part_file::PartFile;
pub use save::{Replacement, append, back_up, replace_derived};
pub use spool::{Spool, Spooled};
pub use stream::Stream;
pub use wildcards::expand;

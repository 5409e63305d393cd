//! Files as bytes: unpacking, decoding, and saving that loses nothing.

mod archive;
pub mod chessbase;
mod encoding;
mod format;
mod read;
mod write;

pub use archive::{check_compression, compressing, is_archive, is_zip};
pub use encoding::{TextEncoding, USUAL_ENCODINGS, encoding_named, unless_utf8};
pub use format::{Format, ending, is_compressed, only_read};
pub use read::input::Input;
pub use read::input_file::{InputFile, find_among, name_of, undecodable};
pub use read::lines::LineReader;
pub use read::stream::Stream;
pub use read::wildcards::expand;
pub use write::drafts::discard_drafts;
pub use write::file_names::FileNames;
pub use write::part_file::PartFile;
pub use write::save::{Replacement, append, back_up, replace_derived};
pub use write::spool::{Spool, Spooled};

use std::path::Path;

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

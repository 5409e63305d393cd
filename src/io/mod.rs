//! Files as bytes: unpacking, decoding, and saving that loses nothing.

mod archive;
mod drafts;
mod encoding;
mod input;
mod lines;
mod save;
mod stream;
mod zip;

pub use drafts::discard_drafts;
pub use encoding::{TextEncoding, USUAL_ENCODINGS, encoding_named, is_archive, unless_utf8};
pub use input::{Input, InputFile, name_of, undecodable};
pub use lines::LineReader;
pub use save::{append, replace, replace_derived};
pub use stream::Stream;

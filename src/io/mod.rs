//! Files as bytes: unpacking, decoding, and saving that loses nothing.

mod archive;
mod encoding;
mod input;
mod lines;
mod save;
mod stream;
mod zip;

pub use encoding::{USUAL_ENCODINGS, encoding_named, unless_utf8};
pub use input::{Input, InputFile, name_of, undecodable};
pub use lines::LineReader;
pub use save::{Existing, save};
pub use stream::Stream;

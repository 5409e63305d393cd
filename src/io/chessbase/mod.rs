//! The files of a ChessBase database: finding them, and telling whether they are whole.

mod archive;
mod block;

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use positioned_io::{Cursor, ReadAt};

use super::folder_of;
use super::{Format, ending, only_read};
use crate::error::{Error, ErrorKind, Result};
use crate::host::{self, File};
pub use archive::{bases_in, is_chessbase_archive};
#[cfg(any(test, fuzzing))]
pub use block::checksum;

/// Of a game's record in the `.cbh` file, and of that file's own header.
pub const RECORD_BYTES: usize = 46;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sister {
    Headers,
    Moves,
    Annotations,
    Players,
    Tournaments,
    Annotators,
    Sources,
    Teams,
    /// What later versions have added to the headers.
    Extensions,
}

impl Sister {
    pub const ALL: [Self; 9] = [
        Self::Headers,
        Self::Moves,
        Self::Annotations,
        Self::Players,
        Self::Tournaments,
        Self::Annotators,
        Self::Sources,
        Self::Teams,
        Self::Extensions,
    ];

    pub fn ending(self) -> &'static str {
        ["cbh", "cbg", "cba", "cbp", "cbt", "cbc", "cbs", "cbe", "cbj"][self as usize]
    }

    /// Old databases lack these.
    fn is_optional(self) -> bool {
        matches!(self, Self::Teams | Self::Extensions)
    }

    fn of(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|sister| sister.ending() == ending(path))
    }

    /// Windows, which writes them, keeps no order in the case of letters.
    fn beside(self, headers: &Path) -> Option<PathBuf> {
        let wanted = headers.with_extension(self.ending());
        let name = wanted.file_name()?;
        let is_alike =
            |path: &PathBuf| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let alike = || host::entries(folder_of(headers)).ok()?.into_iter().find(is_alike);
        if host::is_file(&wanted) {
            Some(wanted.clone())
        } else {
            Some(headers.with_file_name(alike()?.file_name()?))
        }
    }

    fn missing(self, headers: &str) -> Error {
        let name = Path::new(headers).with_extension(self.ending());
        Error::new(ErrorKind::Io, format!("{} is missing, and {headers} needs it", name.display()))
            .with_help("a ChessBase database is several files with one name: bring them all")
    }
}

/// A file's bytes, and how many there are.
pub struct Contents(pub Arc<dyn ReadAt + Send + Sync>, pub u64);

impl Contents {
    pub fn of_file(file: File) -> io::Result<Self> {
        let size = file.metadata()?.len();
        Ok(Self(Arc::new(file), size))
    }
}

/// One of the files, with what its own header says of it.
#[derive(Clone)]
pub struct Part {
    pub name: String,
    bytes: Arc<dyn ReadAt + Send + Sync>,
    pub size: u64,
    pub table: Table,
}

/// Records of one length, after a header. A file whose records vary is all header.
#[derive(Clone, Copy)]
pub struct Table {
    pub start: u64,
    pub record_bytes: usize,
    pub records: u32,
}

impl Table {
    pub fn offset_of(self, index: u32) -> u64 {
        self.start + u64::from(index) * self.record_bytes as u64
    }

    /// `None` if the file is of another kind.
    fn of(sister: Sister, head: [u8; 28]) -> Option<Self> {
        const ENTITY_MARK: u32 = 1_234_567_890;
        /// Each entity begins with its place in a search tree.
        const NODE_BYTES: u32 = 9;
        let word = |at: usize| [head[at], head[at + 1], head[at + 2], head[at + 3]];
        let (big, little) = (|at| u32::from_be_bytes(word(at)), |at| u32::from_le_bytes(word(at)));
        let (start, record_bytes, records) = match sister {
            Sister::Headers if head[3..5] != [0, RECORD_BYTES as u8] => return None,
            Sister::Headers => (RECORD_BYTES as u32, RECORD_BYTES as u32, big(6).saturating_sub(1)),
            Sister::Moves | Sister::Annotations => (big(2), 0, 0),
            Sister::Extensions => (32, little(4), little(8)),
            _ if little(8) != ENTITY_MARK => return None,
            _ => (little(24).checked_add(28)?, little(12).checked_add(NODE_BYTES)?, little(0)),
        };
        let record_bytes = u16::try_from(record_bytes).ok()?.into();
        Some(Self { start: start.into(), record_bytes, records })
    }
}

impl Part {
    fn new(sister: Sister, name: String, Contents(bytes, size): Contents) -> Result<Self> {
        const SHORTEST_HEADER: u64 = 10;
        let mut head = [0; 28];
        let length = size.min(head.len() as u64) as usize;
        let unreadable = |cause| Error::file("read", name.as_ref(), &cause);
        bytes.read_exact_at(0, &mut head[..length]).map_err(unreadable)?;
        let cause = match Table::of(sister, head) {
            _ if size < SHORTEST_HEADER => format!("is cut short: it has only {size} bytes"),
            None => "is damaged, or is not ChessBase's".into(),
            Some(table) => match table.offset_of(table.records) {
                whole if size < whole => format!("is cut short: it has {size} of {whole} bytes"),
                _ => return Ok(Self { name, bytes, size, table }),
            },
        };
        Err(Error::new(ErrorKind::Io, format!("{name} {cause}")).with_help("copy it again"))
    }
}

impl ReadAt for Part {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read_at(offset, buffer)
    }
}

pub struct Base {
    /// In the order of [`Sister::ALL`].
    parts: Vec<Option<Part>>,
    /// Of its texts, if one has been named.
    pub encoding: Option<&'static Encoding>,
}

impl Base {
    /// `name` is that of its `.cbh` file, and `open` gives any sister that is there.
    pub fn gather(
        name: &str,
        mut open: impl FnMut(Sister) -> io::Result<Option<Contents>>,
    ) -> Result<Self> {
        let part = |sister: Sister| {
            let own_name = Path::new(name).with_extension(sister.ending());
            match open(sister).map_err(|cause| Error::file("read", &own_name, &cause))? {
                Some(contents) => {
                    Part::new(sister, own_name.display().to_string(), contents).map(Some)
                }
                None if sister.is_optional() => Ok(None),
                None => Err(sister.missing(name)),
            }
        };
        Ok(Self {
            parts: Sister::ALL.into_iter().map(part).collect::<Result<_>>()?,
            encoding: None,
        })
    }

    pub fn beside(headers: &Path) -> Result<Self> {
        Self::gather(&headers.display().to_string(), |sister| {
            sister.beside(headers).map(|path| Contents::of_file(File::open(path)?)).transpose()
        })
    }

    pub fn optional(&self, sister: Sister) -> Option<&Part> {
        self.parts[sister as usize].as_ref()
    }

    pub fn part(&self, sister: Sister) -> &Part {
        self.optional(sister).expect("no base is without the sisters that it needs")
    }

    /// The warning, if it has only one of the two files that give the teams.
    pub fn lost_teams(&self) -> Option<Error> {
        let missing = match [Sister::Teams, Sister::Extensions].map(|it| self.optional(it)) {
            [None, Some(_)] => Sister::Teams,
            [Some(teams), None] if teams.table.records > 0 => Sister::Extensions,
            _ => return None,
        };
        let name = Path::new(&self.part(Sister::Headers).name).with_extension(missing.ending());
        Some(Error::value(format!("{} is missing, so any teams are left out", name.display())))
    }

    /// Those of its games, from the first.
    pub fn records(&self) -> impl Read + Send + use<> {
        Cursor::new_pos(self.part(Sister::Headers).clone(), RECORD_BYTES as u64)
    }
}

impl fmt::Debug for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.part(Sister::Headers).name)
    }
}

pub fn is_headers(path: &Path) -> bool {
    Sister::of(path) == Some(Sister::Headers)
}

/// The other files from which the games of this one are read. Only a `.cbh` file has any.
pub fn sisters_of(path: &Path) -> Result<Vec<PathBuf>> {
    let find = |sister: &Sister| match sister.beside(path) {
        None if !sister.is_optional() => Some(Err(sister.missing(&path.display().to_string()))),
        found => found.map(Ok),
    };
    let sisters = if is_headers(path) { &Sister::ALL[1..] } else { &[] };
    sisters.iter().filter_map(find).collect()
}

/// For a file of ChessBase's that is not read, by its name.
pub fn refusal(name: &str) -> Option<Error> {
    let (cause, help) = match &*ending(name.as_ref()) {
        "cbz" | "2cbz" => (
            "is an encrypted ChessBase archive",
            "open it in ChessBase with its password, and name the database that it unpacks",
        ),
        "2cbh" | "2cbv" | "cbone" | "cbf" => (
            "is in a format of ChessBase's that tura does not read",
            "in ChessBase, copy its games to a new .cbh or .pgn database",
        ),
        _ => return None,
    };
    Some(Error::new(ErrorKind::Io, format!("{name} {cause}")).with_help(help))
}

/// As [`refusal`], or for a sister that has been named in place of its `.cbh` file.
pub fn refusal_of_input(path: &Path) -> Option<Error> {
    let (name, headers) = (path.display(), path.with_extension(Sister::Headers.ending()));
    if Sister::of(path).is_none_or(|sister| sister == Sister::Headers) {
        return refusal(&name.to_string());
    }
    let message = format!("{name} is only a part of a ChessBase database");
    Some(Error::new(ErrorKind::Io, message).with_help(format!("name {}", headers.display())))
}

/// Fails if a file of this name is, or would be, ChessBase's.
pub fn check_output(path: &Path) -> Result<()> {
    // ChessBase has some thirty endings for its indexes, keys and lists.
    let may_be_sister = Format::of(path).is_none() && ending(path).starts_with('c');
    let headers = may_be_sister.then(|| Sister::Headers.beside(path)).flatten();
    let is_own = Format::of(path) == Some(Format::ChessBase)
        || refusal_of_input(path).is_some()
        || headers.is_some()
        || ending(path).starts_with("2cb");
    if is_own { Err(only_read(headers.as_deref().unwrap_or(path))) } else { Ok(()) }
}

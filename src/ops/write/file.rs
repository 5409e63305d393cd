//! The one rule by which a file may be replaced. Every write goes through it.

use std::fmt;
use std::io::{BufReader, Read, Write};
use std::path::{Path, PathBuf};

use twox_hash::XxHash3_128;

use crate::error::{Error, Result};
use crate::host::{self, File, Metadata};
use crate::interrupt::Interrupt;
use crate::io::{self, Format, Input, Replacement};
use crate::pgn::{Chunks, Cursor, FileFormat};
use crate::store::Stamp;
use crate::words::counted;

/// Of all the bytes of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest(u128);

impl Digest {
    pub fn of(path: &Path) -> Option<Self> {
        let mut file = host::is_file(path).then(|| File::open(path).ok())??;
        let (mut hasher, mut block) = (XxHash3_128::new(), vec![0; 64 << 10]);
        loop {
            match file.read(&mut block).ok()? {
                0 => return Some(Self(hasher.finish_128())),
                count => hasher.write(&block[..count]),
            }
        }
    }
}

/// What may become of a file that is there.
pub enum Permission {
    /// The user has said `overwrite`.
    Anything,
    /// What it holds now may go, but not what it gains in the meantime.
    AsItIs,
    /// Only the same bytes may be written, and others get this refusal.
    SameBytes(Error),
}

pub struct OutputFile {
    pub(super) path: PathBuf,
    format: Format,
    permission: Permission,
    /// From before the permission was given, and any input read.
    stamp: Option<Stamp>,
}

/// A file's next contents, which have yet to take its place.
pub struct Pending<'f> {
    file: &'f OutputFile,
    replacement: Replacement,
    /// How many games the file has, and how many it will have, where that could matter.
    pub games: Option<[usize; 2]>,
}

/// A file has been left with fewer games.
pub struct Shrinkage {
    path: PathBuf,
    games: [usize; 2],
    backup: PathBuf,
}

impl fmt::Display for Shrinkage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, games: [before, after], backup } = self;
        let (path, backup, now) = (path.display(), backup.display(), counted(*after, "game"));
        let fewer = before - after;
        write!(
            f,
            "{path} has {now}, {fewer} fewer than the {before} that it had. {backup} is the old file."
        )
    }
}

impl OutputFile {
    /// `permit` is asked only of a file that holds something.
    pub fn new(
        path: &Path,
        format: Format,
        may_overwrite: bool,
        permit: impl FnOnce() -> Result<Permission>,
    ) -> Result<Self> {
        io::chessbase::check_output(path)?;
        io::check_compression(path)?;
        let stamp = host::metadata(path).ok().filter(Metadata::is_file).as_ref().map(Stamp::of);
        let permission = match stamp {
            Some(Stamp { size: 1.., .. }) => permit()?,
            _ if may_overwrite => Permission::Anything,
            _ => Permission::AsItIs,
        };
        Ok(Self { path: path.into(), format, permission, stamp })
    }

    pub fn holds_something(&self) -> bool {
        host::metadata(&self.path).is_ok_and(|about| about.is_file() && about.len() > 0)
    }

    pub fn needs_same_bytes(&self) -> bool {
        matches!(self.permission, Permission::SameBytes(_))
    }

    /// It is compressed as its name says. Where the bytes must be the same, the first that differs ends
    /// the work.
    pub fn draft(
        &self,
        interrupt: &Interrupt,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Pending<'_>> {
        let replacement = Replacement::of(&self.path, |draft| {
            let Permission::SameBytes(refusal) = &self.permission else {
                return io::compressing(&self.path, self.format, draft, write);
            };
            let old = File::open(&self.path).map_err(|_| refusal.clone())?;
            let mut comparing = Comparing { old: BufReader::new(old), draft, differs: false };
            let outcome = io::compressing(&self.path, self.format, &mut comparing, write);
            if comparing.differs { Err(refusal.clone()) } else { outcome }
        })?;
        let is_of_games = self.format.holds_games()
            || Format::to_save(&self.path).is_some_and(Format::holds_games);
        let is_table = self.format == Format::Csv;
        let count = |path| count_games(path, is_table, interrupt);
        let games =
            ((is_of_games || is_table) && self.holds_something() && !self.needs_same_bytes())
                .then(|| Ok::<_, Error>([count(&self.path)?, count(replacement.draft_path())?]))
                .transpose()?;
        Ok(Pending { file: self, replacement, games })
    }

    /// Whether the draft should take the place of the file that is there now. Fails if that would
    /// lose something.
    fn gives_way(&self, now: &Metadata, draft: &Path) -> Result<bool> {
        let is_unchanged = self.stamp == Some(Stamp::of(now));
        let refusal = match &self.permission {
            Permission::Anything => return Ok(true),
            Permission::AsItIs if is_unchanged || now.len() == 0 => return Ok(true),
            Permission::SameBytes(refusal) => refusal.clone(),
            Permission::AsItIs => {
                let change = if self.stamp.is_some() { "changed" } else { "appeared" };
                left_alone(&self.path, &format!("it has {change} in the meantime"))
                    .with_help("do this again, or write to another file")
            }
        };
        let is_same = Digest::of(&self.path).is_some_and(|old| Some(old) == Digest::of(draft));
        if is_same { Ok(false) } else { Err(refusal) }
    }
}

impl Pending<'_> {
    /// Fails if [`Self::finish`] would now be refused.
    pub fn check(&self) -> Result<()> {
        let Ok(now) = host::metadata(&self.file.path) else { return Ok(()) };
        self.file.gives_way(&now, self.replacement.draft_path()).map(drop)
    }

    pub fn digest(&self) -> Option<Digest> {
        Digest::of(self.replacement.draft_path())
    }

    /// A file that is left with fewer games is backed up first, whatever the user has said.
    pub fn finish(self) -> Result<Option<Shrinkage>> {
        let (path, draft) = (&self.file.path, self.replacement.draft_path().to_owned());
        let mut shrinkage = None;
        self.replacement.finish(|now| {
            let gives_way = self.file.gives_way(now, &draft)?;
            if let Some(games) = self.games.filter(|[before, after]| gives_way && after < before) {
                shrinkage =
                    Some(Shrinkage { path: path.clone(), games, backup: io::back_up(path)? });
            }
            Ok(gives_way)
        })?;
        Ok(shrinkage)
    }
}

/// As far as the file can be read. A table has none, unless it is one of puzzles.
fn count_games(path: &Path, is_table: bool, interrupt: &Interrupt) -> Result<usize> {
    let chunks = Input::open(path, None, interrupt).into_iter().flat_map(Chunks::new);
    let count = |chunk| Ok(interrupt.check().map(|()| Cursor::new(&chunk).count_games())?);
    chunks
        .map_while(Result::ok)
        .take_while(|chunk| !is_table || chunk.format == FileFormat::Puzzles)
        .map(count)
        .sum()
}

/// A script that is to be written anew. Make it before the script is read.
pub struct ScriptFile(OutputFile);

impl ScriptFile {
    pub fn at(path: &Path) -> Result<Self> {
        OutputFile::new(path, Format::Script, false, || Ok(Permission::AsItIs)).map(Self)
    }

    pub fn replace(&self, text: &str) -> Result<()> {
        let unwritable = |cause| Error::file("write", &self.0.path, &cause);
        let write = |file: &mut dyn Write| file.write_all(text.as_bytes()).map_err(unwritable);
        self.0.draft(&Interrupt::default(), write)?.finish().map(drop)
    }
}

pub(super) fn left_alone(path: &Path, cause: &str) -> Error {
    Error::value(format!("{} is left as it was, since {cause}", path.display()))
}

struct Comparing<W> {
    old: BufReader<File>,
    draft: W,
    differs: bool,
}

impl<W: Write> Write for Comparing<W> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let mut old = vec![0; bytes.len()];
        self.differs |= self.old.read_exact(&mut old).is_err() || old != bytes;
        if self.differs {
            return Err(std::io::ErrorKind::AlreadyExists.into());
        }
        self.draft.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.draft.flush()
    }
}

//! Opening a game file as UTF-8 bytes, whatever it is packed in.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use encoding_rs::{Encoding, GB18030, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem;

use super::stream::{CountingReader, Stream};
use super::zip::{Members, SharedFile, put_in_file};
use crate::error::{Error, ErrorKind, Result};
use crate::host::File;
use crate::interrupt::Interrupt;
use crate::io::archive::{Archive, GzipMembers};
use crate::io::chessbase::{self, Base, Contents, Sister};
use crate::io::encoding::TextEncoding;
use crate::io::{Format, InputFile, ending, name_of};
use crate::source::count_lines;
use crate::words::{counted, quoted};

/// So much is read and thrown away at a time. A shorter way is not worth a jump.
const SKIPPED_BYTES: usize = 32 << 10;

/// Enough for the header of a table.
const FIRST_LINE_BYTES: u64 = 4 << 10;

/// The longest window that `zstd --long` writes on a machine of this kind.
const ZSTD_WINDOW_LOG: u32 = if usize::BITS < 64 { 30 } else { 31 };

pub struct Input {
    pub file: Arc<InputFile>,
    path: PathBuf,
    encoding: Option<&'static Encoding>,
    /// That of the text that is being read, unless a byte-order mark has overridden it.
    decoded_from: Option<&'static Encoding>,
    /// That of the text that is being read, once it is unpacked.
    pub stored_as: TextEncoding,
    interrupt: Interrupt,
    reader: Box<dyn Read + Send>,
    /// How much text has been read, of all members together.
    offset: u64,
    /// For a file that is its own text: where that begins, after any byte-order mark.
    text_start: Option<u64>,
    members: Option<Members>,
    /// Those of a ChessBase archive that are still to be read, each with its name as a member.
    bases: VecDeque<(String, Base)>,
}

impl Input {
    /// `-` is standard input. With no encoding it is UTF-8, and a byte-order mark overrides either.
    pub fn open(
        path: &Path,
        encoding: Option<&'static Encoding>,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        Self::of_stream(Stream::open(path, interrupt), path, encoding, interrupt)
    }

    /// As [`Self::open`], of a file that is in memory.
    pub fn of_stored(
        bytes: Arc<[u8]>,
        path: &Path,
        encoding: Option<&'static Encoding>,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        Self::of_stream(Ok(Stream::Pipe(Box::new(Cursor::new(bytes)))), path, encoding, interrupt)
    }

    fn of_stream(
        stream: io::Result<Stream>,
        path: &Path,
        encoding: Option<&'static Encoding>,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let mut input = Self::new(path, encoding, interrupt);
        let stream = stream.map_err(|cause| input.failure(&cause))?;
        if let Some(refusal) = chessbase::refusal_of_input(path) {
            return Err(refusal);
        }
        if chessbase::is_headers(path) && matches!(stream, Stream::File(_)) {
            let base = Base::beside(path)?;
            input.text_start = Some(chessbase::RECORD_BYTES as u64);
            input.reader = Box::new(input.counted(base.records()));
            input.file = Arc::new(input.file_of_base(None, base));
            return Ok(input);
        }
        if let Some(archive) = input.start(stream).map_err(|cause| input.failure(&cause))? {
            let consumed = &input.file.consumed;
            input.bases = chessbase::bases_in(&name_of(path), archive, consumed, interrupt)?.into();
        }
        if (input.members.is_some() || !input.bases.is_empty()) && !input.next_member()? {
            let others = input.members.iter().flat_map(|members| &members.others);
            let name = &input.file.name;
            let refused = |it: &String| chessbase::refusal(&format!("{name}/{it}"));
            let message = format!("{name} holds no .pgn, .epd, .fen, .cbh, .cbv or .csv file");
            let first = others.filter_map(refused).next();
            return Err(first.unwrap_or_else(|| Error::new(ErrorKind::Io, message)));
        }
        Ok(input)
    }

    fn new(path: &Path, encoding: Option<&'static Encoding>, interrupt: &Interrupt) -> Self {
        Self {
            file: Arc::new(InputFile::named(path, None)),
            path: path.into(),
            encoding,
            interrupt: interrupt.clone(),
            decoded_from: None,
            stored_as: TextEncoding::unmarked(None),
            reader: Box::new(io::empty()),
            offset: 0,
            text_start: None,
            members: None,
            bases: VecDeque::new(),
        }
    }

    /// Text that is in memory, under the name of a file.
    pub fn of_bytes(name: &str, bytes: &[u8]) -> Self {
        let mut input = Self::new(name.as_ref(), None, &Interrupt::default());
        input.begin_text(None, Cursor::new(bytes.to_vec())).expect("memory can be read");
        input
    }

    /// How much text has been read.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Gives a ChessBase archive back, since that is no text.
    fn start(&mut self, mut stream: Stream) -> io::Result<Option<Contents>> {
        let mut head = Vec::new();
        stream.by_ref().take(4).read_to_end(&mut head)?;
        let archive = Archive::of(&self.path, &head);
        let is_named_so = archive.is_none() && ending(&self.path) == "cbv";
        if is_named_so || chessbase::is_chessbase_archive(&head) {
            return Contents::of_file(seekable(&head[..], stream)?).map(Some);
        }
        if Format::of(&self.path) == Some(Format::ChessBase) && archive != Some(Archive::Zip) {
            let cause = "a ChessBase database is read from its own files, or from a .cbv or a .zip";
            return Err(io::Error::other(cause));
        }
        let (encoding, mark_length) = Encoding::for_bom(&head).unwrap_or((UTF_8, 0));
        let is_decoded = encoding != UTF_8 || self.encoding.is_some();
        if archive.is_none() && !is_decoded && matches!(stream, Stream::File(_)) {
            self.text_start = Some(mark_length as u64);
        }
        let stored = self.counted(Cursor::new(head).chain(stream));
        match archive {
            None => self.decode(None, stored)?,
            Some(Archive::Zstandard) => {
                let mut decoder = zstd::Decoder::new(stored)?;
                decoder.window_log_max(ZSTD_WINDOW_LOG)?;
                self.decode(None, decoder)?;
            }
            Some(Archive::Gzip) => self.decode(None, GzipMembers::new(stored))?,
            Some(Archive::Bzip2) => self.decode(None, bzip2::read::MultiBzDecoder::new(stored))?,
            Some(Archive::Zip) => {
                let (head, stream) = stored.raw.into_inner();
                self.members =
                    Some(Members::of(self.counted(SharedFile::new(seekable(head, stream)?)))?);
            }
            Some(Archive::Unsupported) => {
                let cause = "unpack it first; only .zst, .gz, .bz2 and .zip are read as they are";
                return Err(io::Error::other(cause));
            }
        }
        Ok(None)
    }

    fn counted<R>(&self, raw: R) -> CountingReader<R> {
        CountingReader { raw, consumed: Arc::clone(&self.file.consumed) }
    }

    fn decode(
        &mut self,
        member: Option<String>,
        mut unpacked: impl Read + Send + 'static,
    ) -> io::Result<()> {
        let mut head = Vec::new();
        unpacked.by_ref().take(3).read_to_end(&mut head)?;
        // After a mark, UTF-8 is passed through as it is, since the bytes may belie the mark.
        self.decoded_from = self.encoding.filter(|_| Encoding::for_bom(&head).is_none());
        self.stored_as = TextEncoding::of_head(&head, self.encoding);
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(self.decoded_from).strip_bom(true).utf8_passthru(true);
        self.begin_text(member, BufReader::new(decoder.build(Cursor::new(head).chain(unpacked))))
    }

    fn begin_text(
        &mut self,
        member: Option<String>,
        mut text: impl BufRead + Send + 'static,
    ) -> io::Result<()> {
        let mut first_line = Vec::new();
        text.by_ref().take(FIRST_LINE_BYTES).read_until(b'\n', &mut first_line)?;
        self.reader = Box::new(Cursor::new(first_line.clone()).chain(text));
        self.file = Arc::new(InputFile { first_line, ..self.file_of(member) });
        Ok(())
    }

    fn file_of(&self, member: Option<String>) -> InputFile {
        let others = self.members.as_ref().map_or(&[][..], |members| &members.others);
        let passed_over = others.first().map(|first| {
            let (archive, others) = (name_of(&self.path), counted(others.len(), "other member"));
            Error::value(format!(
                "{archive} has {others}, such as {}, which tura passes over",
                quoted(first)
            ))
        });
        let consumed = Arc::clone(&self.file.consumed);
        InputFile { passed_over, consumed, ..InputFile::named(&self.path, member) }
    }

    fn file_of_base(&self, member: Option<String>, mut base: Base) -> InputFile {
        base.encoding = self.encoding;
        let file = self.file_of(member);
        InputFile { passed_over: base.lost_teams().or(file.passed_over), base: Some(base), ..file }
    }

    fn failure(&self, cause: &io::Error) -> Error {
        let error = Error::file("read", Path::new(&self.file.name), cause);
        if cause.kind() != io::ErrorKind::UnexpectedEof {
            return error;
        }
        Error::new(ErrorKind::Incomplete, error.message())
            .with_help("the archive ends too soon: was its download cut short?")
    }

    /// Goes on to the next game file of an archive, if there is one.
    pub fn next_member(&mut self) -> Result<bool> {
        if let Some((member, base)) = self.bases.pop_front() {
            self.reader = Box::new(base.records());
            self.file = Arc::new(self.file_of_base(Some(member), base));
            return Ok(true);
        }
        let next = self.members.as_mut().map_or(Ok(None), Members::next);
        let Some((member, bytes)) = next.map_err(|cause| self.failure(&cause))? else {
            return Ok(false);
        };
        if Format::of(&member) == Some(Format::ChessBase) {
            let contents = put_in_file(bytes).and_then(Contents::of_file);
            self.bases = self.bases_of(member, contents.map_err(|cause| self.failure(&cause))?)?;
            return self.next_member();
        }
        // Named now, for the sake of a failure.
        self.file = Arc::new(self.file_of(Some(member.clone())));
        self.decode(Some(member), bytes).map_err(|cause| self.failure(&cause))?;
        Ok(true)
    }

    /// Those that a member of a zip archive is, or holds.
    fn bases_of(&self, member: String, contents: Contents) -> Result<VecDeque<(String, Base)>> {
        let name = format!("{}/{member}", name_of(&self.path));
        let (Some(members), true) = (&self.members, chessbase::is_headers(member.as_ref())) else {
            let bases = chessbase::bases_in(&name, contents, &Arc::default(), &self.interrupt)?;
            return Ok(bases
                .into_iter()
                .map(|(own, it)| (format!("{member}/{own}"), it))
                .collect());
        };
        let mut headers = Some(contents);
        let base = Base::gather(&name, |sister| match sister {
            Sister::Headers => Ok(headers.take()),
            _ => members.sister(&member, sister),
        })?;
        Ok([(member, base)].into())
    }

    /// Appends up to `most` bytes, and fewer only at the end of the file or of a member.
    pub fn read_into(&mut self, buffer: &mut Vec<u8>, most: usize) -> Result<usize> {
        buffer.reserve_exact(most);
        let outcome = self.reader.by_ref().take(most as u64).read_to_end(buffer);
        let count = outcome.map_err(|cause| self.failure(&cause))?;
        if self.offset == 0 && self.file.base.is_none() && is_binary(buffer) {
            let message = format!("{} is a binary file, not text", self.file.name);
            return Err(Error::new(ErrorKind::Io, message));
        }
        // No such encoding has the replacement character, so it shows that bytes were lost.
        if let Some(encoding) =
            self.decoded_from.filter(|&named| named == named.output_encoding() && named != GB18030)
            && memmem::find(
                &buffer[(buffer.len() - count).saturating_sub(2)..],
                "\u{FFFD}".as_bytes(),
            )
            .is_some()
        {
            let message = format!("{} has bytes that are not {}", self.file.name, encoding.name());
            return Err(Error::new(ErrorKind::Io, message).with_help(
                "name another encoding; or name none, which keeps the bytes as they are",
            ));
        }
        self.offset += count as u64;
        Ok(count)
    }

    /// Goes on to an offset that is not behind. Only a file that is its own text can jump there.
    pub fn skip_to(&mut self, offset: u64) -> Result<()> {
        if let Some(text_start) = self.text_start
            && offset.saturating_sub(self.offset) > SKIPPED_BYTES as u64
        {
            let mut file = File::open(&self.path).map_err(|cause| self.failure(&cause))?;
            file.seek(SeekFrom::Start(text_start + offset))
                .map_err(|cause| self.failure(&cause))?;
            self.file.consumed.store(text_start + offset, Ordering::Relaxed);
            self.reader = Box::new(BufReader::new(self.counted(file)));
            self.offset = offset;
        }
        let mut skipped = Vec::new();
        while self.offset < offset {
            self.interrupt.check()?;
            skipped.clear();
            let gap = (offset - self.offset).min(SKIPPED_BYTES as u64) as usize;
            if self.read_into(&mut skipped, gap)? == 0 && !self.next_member()? {
                break;
            }
        }
        Ok(())
    }

    /// The text at an offset that is not behind.
    pub fn read_at(&mut self, offset: u64, length: usize) -> Result<Vec<u8>> {
        self.interrupt.check()?;
        self.skip_to(offset)?;
        let mut bytes = Vec::new();
        while self.read_into(&mut bytes, length)? == 0 && self.next_member()? {}
        Ok(bytes)
    }
}

/// Text may have a NUL on each line, and a few more.
fn is_binary(start: &[u8]) -> bool {
    let sample = &start[..start.len().min(1024)];
    sample.iter().filter(|&&byte| byte == 0).count() > count_lines(sample) + 8
}

/// An archive is not read in order, so a pipe's is put in a file first.
fn seekable(head: impl Read, stream: Stream) -> io::Result<File> {
    match stream {
        Stream::File(file) => Ok(file),
        Stream::Pipe(pipe) => put_in_file(head.chain(pipe)),
    }
}

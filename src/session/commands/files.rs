//! `load` and `save`.

use std::io::Write;
use std::path::Path;

use crate::chess::{BitBoard, Notation};
use crate::error::{Error, Result};
use crate::io::{self, Existing, Input, LineReader};
use crate::ops::{self, Find, Search};
use crate::pgn::{Loaded, epd};
use crate::render::{OnFault, Reporter};
use crate::session::executor::Executor;
use crate::session::transcript;
use crate::store::{Collection, Scan};
use crate::syntax::ast::{Expr, SaveMode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Pgn,
    Fen,
    Epd,
    Svg,
    Script,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "pgn" => Self::Pgn,
            "fen" => Self::Fen,
            "epd" => Self::Epd,
            "svg" => Self::Svg,
            "tura" => Self::Script,
            _ => return None,
        })
    }

    /// Looks past `.gz` and its like. Whatever else a file is called, it is tried as PGN.
    fn to_read(path: &Path) -> Self {
        Self::of(path).or_else(|| Self::of(&path.with_extension(""))).unwrap_or(Self::Pgn)
    }
}

impl Executor<'_> {
    pub fn load(&mut self, path: &Expr, number: Option<&Expr>) -> Result<()> {
        let path = self.path(path, "load")?;
        let number =
            number.map_or(Ok(1), |number| self.number_in(1..=usize::MAX, number, "load"))?;
        let loaded = match Format::to_read(&path) {
            Format::Pgn | Format::Fen | Format::Epd => self.read_game(&path, number)?,
            Format::Script => {
                return Err(Error::value("this is a script").with_help("`run` runs one"));
            }
            Format::Svg => return Err(Error::value("a picture cannot be loaded")),
        };
        self.install_game(loaded)
    }

    pub fn install_game(&mut self, Loaded { game, warnings }: Loaded) -> Result<()> {
        warnings.into_iter().try_for_each(|warning| self.warn(warning))?;
        self.state.editor.replace(game);
        self.note(self.state.editor.game().tags().headline())
    }

    fn read_game(&mut self, path: &Path, number: usize) -> Result<Loaded> {
        let collection = Collection::streamed(&[path], self.state.settings.read_options())?;
        let scan = Scan { collection: &collection, workers: &self.workers() };
        ops::load(scan, number, &mut Reporter::new(self.out, "loading", OnFault::Warn))
    }

    pub fn save(&mut self, path: &Expr, marked: Option<&Expr>, mode: SaveMode) -> Result<()> {
        let (span, path) = (path.span, self.path(path, "save")?);
        let format = Format::of(&path).ok_or_else(|| {
            Error::value(format!("the name {} does not say what to write", path.display()))
                .at(span)
                .with_help("end it with .pgn, .fen, .epd, .svg or .tura")
        })?;
        if let Some(marked) = marked.filter(|_| format != Format::Svg) {
            return Err(Error::value("only a picture has marked squares").at(marked.span));
        }
        let marked = self.optional(marked, "save")?.unwrap_or(BitBoard::EMPTY);
        let state = &*self.state;
        let game = state.editor.game();
        let text = match format {
            Format::Pgn => game.pgn(Notation::SAN) + "\n\n",
            Format::Fen => state.position().fen() + "\n",
            Format::Epd => epd::write(state.position(), game) + "\n",
            Format::Svg => state.diagram().marking(marked).svg(&game.tags().headline()),
            Format::Script => state.transcript.script(&path),
        };
        let existing = self.overwrite_policy(&path, format, mode)?;
        let write = |file: &mut dyn Write| {
            file.write_all(text.as_bytes()).map_err(|cause| Error::file("write", &path, &cause))
        };
        io::save(&path, existing, write)?;
        self.note(format!("Saved {}.", path.display()))
    }

    /// A plain `save` replaces one game, one position, a picture or a saved session, and no more.
    pub fn overwrite_policy(
        &mut self,
        path: &Path,
        format: Format,
        mode: SaveMode,
    ) -> Result<Existing> {
        match (mode, format) {
            (SaveMode::Append, Format::Svg) => {
                return Err(Error::value("a picture cannot be appended to"));
            }
            (SaveMode::Append, Format::Pgn) => return Ok(Existing::Keep { line_breaks: 2 }),
            (SaveMode::Append, _) => return Ok(Existing::Keep { line_breaks: 1 }),
            (SaveMode::Overwrite, _) | (_, Format::Svg) => return Ok(Existing::Replace),
            (SaveMode::Careful, _) if !path.is_file() => return Ok(Existing::Replace),
            (SaveMode::Careful, _) => {}
        }
        let help = "end the command with `append` to keep that, or with `overwrite` to replace it";
        match self.worth_keeping(path, format).map_err(|error| error.with_help(help))? {
            Some(contents) => {
                Err(Error::value(format!("{} holds {contents}", path.display())).with_help(help))
            }
            None => Ok(Existing::Replace),
        }
    }

    fn worth_keeping(&self, path: &Path, format: Format) -> Result<Option<&'static str>> {
        if format == Format::Pgn {
            let collection = Collection::streamed(&[path], self.state.settings.read_options())?;
            let scan = Scan { collection: &collection, workers: &self.workers() };
            let request = Find { search: Search::new(None), limit: Some(2), with_text: false };
            let count = ops::count(&request, scan, &mut Vec::new()).unwrap_or(0);
            return Ok((count > 1).then_some("several games"));
        }
        let mut lines =
            LineReader::new(Input::open(path, self.state.settings.encoding, self.interrupt)?);
        if format == Format::Script {
            let is_foreign =
                lines.next().transpose()?.is_some_and(|line| line.text() != transcript::HEADING);
            return Ok(is_foreign.then_some("a script that `save` did not write"));
        }
        let second =
            lines.filter(|line| !line.as_ref().is_ok_and(|line| epd::is_blank(line.text()))).nth(1);
        Ok(second.transpose()?.map(|_| "several positions"))
    }
}

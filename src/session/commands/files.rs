//! `load` and `save`.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use crate::chess::{BitBoard, Notation};
use crate::error::{Error, Result};
use crate::io::{self, Existing, Input, LineReader};
use crate::pgn::{Entry, Games, Kind, Loaded, epd};
use crate::session::executor::Executor;
use crate::session::transcript;
use crate::syntax::ast::{Expr, SaveMode};
use crate::words::counted;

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

pub fn too_few(path: &Path, count: usize, noun: &str, number: usize) -> Error {
    let held =
        if count == 0 { format!("no {noun}s") } else { format!("only {}", counted(count, noun)) };
    Error::value(format!("{} holds {held}, so there is no {noun} {number}", path.display()))
}

impl Executor<'_> {
    pub fn load(&mut self, path: &Expr, number: Option<&Expr>) -> Result<()> {
        let path = self.path(path, "load")?;
        let number =
            number.map_or(Ok(1), |number| self.number_in(1..=usize::MAX, number, "load"))?;
        let letters =
            [self.session.settings.read_options.letters, self.session.settings.notation.letters];
        let loaded = match Format::to_read(&path) {
            Format::Pgn => self.read_game(&path, number, |entry| entry.load(&letters))?,
            Format::Fen | Format::Epd => self.read_position(&path, number)?,
            Format::Script => {
                return Err(Error::value("this is a script").with_help("`run` runs one"));
            }
            Format::Svg => return Err(Error::value("a picture cannot be loaded")),
        };
        self.install_game(loaded)
    }

    pub fn install_game(&mut self, Loaded { game, warnings }: Loaded) -> Result<()> {
        warnings.into_iter().try_for_each(|warning| self.warn(warning))?;
        self.session.editor.replace(game);
        self.note(self.session.editor.game().tags().headline())
    }

    pub fn read_game(
        &mut self,
        path: &Path,
        number: usize,
        load: impl Fn(&Entry) -> Result<Loaded>,
    ) -> Result<Loaded> {
        let mut games = Games::new(Input::open(path, self.session.settings.read_options.encoding)?);
        let (meter, origin) = (self.out.meter("loading"), games.file());
        let (mut count, mut passed_over) = (0, None);
        while let Some(entry) = games.advance()? {
            self.session.interrupt.check()?;
            meter.reach(origin.consumed(), origin.size);
            count += usize::from(entry.kind == Kind::Game);
            match entry.kind {
                Kind::Text if count + 1 == number && passed_over.is_none() => {
                    passed_over = Some(entry.passed_over())
                }
                Kind::Game if count == number => {
                    let about_game =
                        |error: Error| error.with_context(format_args!("game {number}"));
                    let mut loaded = load(&entry).map_err(about_game)?;
                    loaded.warnings.extend(passed_over);
                    loaded.warnings.extend(
                        str::from_utf8(entry.bytes).is_err().then(|| io::undecodable(&origin.name)),
                    );
                    return Ok(loaded);
                }
                _ => {}
            }
        }
        drop(meter);
        passed_over.map_or(Ok(()), |warning| self.warn(warning))?;
        Err(too_few(path, count, "game", number))
    }

    fn read_position(&mut self, path: &Path, number: usize) -> Result<Loaded> {
        let input = Input::open(path, self.session.settings.read_options.encoding)?;
        let (origin, mut count) = (Arc::clone(&input.file), 0);
        for line in LineReader::new(input) {
            let line = line?;
            self.session.interrupt.check()?;
            count += usize::from(!epd::is_blank(&line));
            if count == number {
                let mut loaded = epd::load(&line)?;
                loaded.warnings.extend(
                    line.text().contains('\u{FFFD}').then(|| io::undecodable(&origin.name)),
                );
                return Ok(loaded);
            }
        }
        Err(too_few(path, count, "position", number))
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
        let (session, game) = (&*self.session, self.session.editor.game());
        let text = match format {
            Format::Pgn => game.pgn(Notation::SAN) + "\n\n",
            Format::Fen => session.fen() + "\n",
            Format::Epd => epd::write(session.position(), game) + "\n",
            Format::Svg => session.diagram().marking(marked).svg(&game.tags().headline()),
            Format::Script => session.transcript.script(&path),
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
        let input = Input::open(path, self.session.settings.read_options.encoding)?;
        if format == Format::Pgn {
            let (mut games, mut count) = (Games::new(input), 0);
            while let Some(entry) = games.advance()?.filter(|_| count < 2) {
                count += usize::from(entry.kind == Kind::Game);
            }
            return Ok((count > 1).then_some("several games"));
        }
        let mut lines = LineReader::new(input);
        if format == Format::Script {
            let is_foreign =
                lines.next().transpose()?.is_some_and(|line| line.text() != transcript::HEADING);
            return Ok(is_foreign.then_some("a script that `save` did not write"));
        }
        let second =
            lines.filter(|line| !line.as_ref().is_ok_and(|line| epd::is_blank(line))).nth(1);
        Ok(second.transpose()?.map(|_| "several positions"))
    }
}

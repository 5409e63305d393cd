//! Writing a file's games in another form.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::Session;
use crate::chess::{Game, Letters, Notation, Position, Style};
use crate::error::{Error, Result};
use crate::io::{self, Input};
use crate::pgn::{self, Games, Kind, Loaded};
use crate::render::{Complaints, Output, Sink};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Pgn,
    San,
    Long,
    Uci,
    Records,
    Fen,
    Epd,
}

pub struct Conversion<'c> {
    pub files: &'c [PathBuf],
    pub form: Form,
    pub letters: Letters,
    /// Only this game of each file.
    pub only: Option<NonZeroUsize>,
}

impl Session {
    /// A broken game is reported and left out, and makes the whole a failure at the end.
    pub(crate) fn convert(&self, conversion: &Conversion, out: &mut dyn Sink) -> Result<()> {
        let mut complaints = Complaints::default();
        for (file, path) in conversion.files.iter().enumerate() {
            let (mut games, mut number) =
                (Games::new(Input::open(path, self.settings.read_options.encoding)?), 0);
            let origin = games.file();
            while conversion.only.is_none_or(|only| number < only.get())
                && let Some(entry) = games.advance()?
            {
                self.interrupt.check()?;
                number += usize::from(entry.kind == Kind::Game);
                match entry.kind {
                    Kind::Text => complaints.warn(entry.passed_over(), out)?,
                    Kind::Game if conversion.only.is_none_or(|only| number == only.get()) => {
                        if str::from_utf8(entry.bytes).is_err() {
                            complaints.undecodable(file, io::undecodable(&origin.name), out)?;
                        }
                        let about_game =
                            |error: Error| error.with_context(format_args!("game {number}"));
                        let loaded = entry.load(&[self.settings.read_options.letters]);
                        match loaded.and_then(|Loaded { game, warnings }| {
                            Ok((conversion.write(&game)?, warnings))
                        }) {
                            Ok((text, warnings)) => {
                                warnings.into_iter().try_for_each(|warning| {
                                    complaints.warn(about_game(warning), out)
                                })?;
                                out.emit(Output::Data(text.into_bytes()))?;
                            }
                            Err(fault) => complaints.fault(
                                about_game(fault).at((0..0).into()).within(&entry.source()),
                                out,
                            )?,
                        }
                    }
                    _ => {}
                }
            }
            let wanted = conversion.only.map_or(1, NonZeroUsize::get);
            if number < wanted {
                return Err(super::commands::too_few(path, number, "game", wanted));
            }
        }
        complaints.finish(out)?.map_or(Ok(()), Err)
    }
}

impl Conversion<'_> {
    fn write(&self, game: &Game) -> Result<String> {
        let notation = |style| Notation { letters: self.letters, style };
        let timeline = game.main_line();
        let each = |style| {
            timeline
                .positions()
                .iter()
                .zip(timeline.moves())
                .map(move |(at, &mv)| notation(style).write(at, mv))
        };
        // So that each line is a program which reaches the game's end.
        let set_up = if *game.start() == Position::START {
            String::new()
        } else {
            game.start().fen() + "; "
        };
        Ok(match self.form {
            Form::Pgn => game.pgn(notation(Style::San)) + "\n",
            Form::San => set_up + &notation(Style::San).line(game.start(), timeline.moves()),
            Form::Long => set_up + &notation(Style::Long).line(game.start(), timeline.moves()),
            Form::Uci => set_up + &each(Style::Uci).collect::<Vec<_>>().join(" "),
            Form::Records if !game.start().repeats(&Position::START) => {
                return Err(Error::value(
                    "records are played from the usual start, and this game has another",
                ));
            }
            Form::Records => each(Style::Record)
                .fold(timeline.moves().len().to_string(), |text, record| text + "\n" + &record),
            Form::Fen => timeline.last().fen(),
            Form::Epd => pgn::epd::write(timeline.last(), game),
        } + "\n")
    }
}

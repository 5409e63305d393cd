//! A game in each of the forms that `tura convert` writes.

use super::{GamePage, Look};
use crate::chess::{Color, Game, Letters, Move, NodeId, Notation, Position, Style, Timeline};
use crate::error::{Error, Result};
use crate::io::Format;
use crate::pgn::epd;
use crate::undecoded;

pub struct GameWriter {
    pub format: Format,
    pub letters: Letters,
    /// On a page with a board, whether the moves to come are.
    pub is_hidden: bool,
}

impl GameWriter {
    /// What stands before a file's games, and what after them.
    pub fn frame(&self, title: Option<&str>) -> [String; 2] {
        if self.format.is_page() { self.page().frame(title) } else { Default::default() }
    }

    /// With its line end. A page opens as far along the way as the game still goes.
    pub fn write(&self, game: &Game, way: &[Move]) -> Result<Vec<u8>> {
        let text = match self.format {
            Format::San => self.program(game, Style::San),
            Format::Long => self.program(game, Style::Long),
            Format::Uci => self.program(game, Style::Uci),
            Format::Records => self.records(game)?,
            Format::Fen => game.main_line().last().fen(),
            Format::Epd => epd::write(game.main_line().last(), game),
            Format::Html | Format::Handout => {
                let shown = (1..=way.len()).rev().find_map(|plies| game.node_after(&way[..plies]));
                self.page().game(game, shown.unwrap_or(NodeId::ROOT))
            }
            _ => game.pgn(self.notation(Style::San)) + "\n",
        };
        let text = text + "\n";
        Ok(if undecoded::is_in(&text) { undecoded::bytes_of(&text).into() } else { text.into() })
    }

    fn page(&self) -> GamePage {
        let look = Look::of(self.format, self.is_hidden);
        GamePage { notation: self.notation(Style::San), orientation: Color::White, look }
    }

    fn notation(&self, style: Style) -> Notation {
        Notation { letters: self.letters, style }
    }

    fn each_move(&self, line: &Timeline, style: Style) -> impl Iterator<Item = String> {
        let played = line.positions().iter().zip(line.moves());
        played.map(move |(before, &mv)| self.notation(style).write(before, mv))
    }

    /// A line which, run as a program, reaches the game's end.
    fn program(&self, game: &Game, style: Style) -> String {
        let line = game.main_line();
        let moves = match style {
            Style::Uci => self.each_move(&line, style).collect::<Vec<_>>().join(" "),
            _ => self.notation(style).line(game.start(), line.moves()),
        };
        if *game.start() == Position::START {
            moves
        } else {
            format!("{}; {moves}", game.start().fen())
        }
    }

    fn records(&self, game: &Game) -> Result<String> {
        if !game.start().repeats(&Position::START) {
            return Err(Error::value(
                "records are played from the usual start, and this game has another",
            ));
        }
        let line = game.main_line();
        let mut lines = vec![line.moves().len().to_string()];
        lines.extend(self.each_move(&line, Style::Record));
        Ok(lines.join("\n"))
    }
}

//! The fast way through a game. It gives up at anything that would have to be reported, and then
//! the grammar reads that game.

mod bytes;
mod fen;
mod lexicon;
mod move_table;
mod movetext;
mod sheet;
mod tags;
mod usual;

use super::{Depth, Needs};
use crate::chess::{ClockEval, Game, GameResult, Letters, Timeline};
pub use fen::{epd_line, fen};
use lexicon::Lexicon;
use movetext::MoveScanner;
use sheet::{Player, Sheet};
pub use tags::tags;

pub struct Scanner {
    needs: Needs,
    /// One for each alphabet.
    lexicons: Vec<Lexicon>,
    sheet: Sheet,
    player: Player,
}

pub struct ScannedMoves {
    /// The offset at which the game ends.
    pub end: usize,
    pub last_token: Option<GameResult>,
    pub has_variations: bool,
    /// If it was needed. It has no tags.
    pub tree: Option<Game>,
}

impl Scanner {
    pub fn new(alphabets: &[Letters], needs: Needs) -> Self {
        let lexicon = |&letters| Lexicon::new(letters, needs.depth == Depth::Tree);
        let lexicons = alphabets.iter().map(lexicon).collect();
        Self { needs, lexicons, sheet: Sheet::default(), player: Player::default() }
    }

    /// Reads the moves that begin at an offset, and plays the main line on `main_line`, which holds
    /// the first position. `clock_eval` begins empty.
    pub fn moves(
        &mut self,
        bytes: &[u8],
        at: usize,
        main_line: &mut Timeline,
        clock_eval: &mut Vec<ClockEval>,
    ) -> Option<ScannedMoves> {
        let Self { needs, lexicons, sheet, player } = self;
        lexicons.iter_mut().find_map(|lexicon| {
            main_line.truncate(0);
            let scanner = MoveScanner::new(bytes, at, main_line.last(), *needs, lexicon, sheet);
            let (end, last_token) = scanner.read_game()?;
            let tree = player.play(sheet, bytes, needs.depth, main_line)?;
            if needs.clock_eval {
                sheet.read_clock_eval(bytes, main_line, clock_eval);
            }
            Some(ScannedMoves { end, last_token, has_variations: sheet.has_variations, tree })
        })
    }
}

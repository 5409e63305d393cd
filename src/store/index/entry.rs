//! What an index keeps of each game, as the threads that read the games work it out.

use super::flaws::Flaw;
use super::layout::serialized;
use super::tables::moves;
use crate::chess::{
    BitBoard, ClockEval, Event, GameResult, Piece, PieceCounts, Position, Rules, Timeline,
};
use crate::error::Result;
use crate::pgn::{Chunk, ChunkStart, Excerpt, FileGame, GameView, Location};
use crate::store::{ChunkResults, Worker};

/// The games of one chunk, or of several in a row.
#[derive(Default)]
pub struct GameEntries {
    pub start: ChunkStart,
    pub text_bytes: usize,
    pub games: Vec<GameEntry>,
    pub flaws: Vec<Flaw>,
}

impl GameEntries {
    pub fn append(&mut self, mut later: Self) {
        if self.text_bytes == 0 {
            self.start = later.start;
        }
        for mut flaw in later.flaws {
            flaw.games_before += self.games.len();
            // A file is said to be undecodable only once.
            if !(flaw.is_undecodable() && self.flaws.iter().any(Flaw::is_undecodable)) {
                self.flaws.push(flaw);
            }
        }
        self.text_bytes += later.text_bytes;
        self.games.append(&mut later.games);
    }
}

pub struct GameEntry {
    pub location: Location,
    /// A game so broken that it has no first position has none of the rest, and keeps its number.
    pub is_readable: bool,
    /// Among those of common positions. One with a fault is read again anyway, and Chess960 spells castling otherwise.
    pub is_counted: bool,
    pub header: Box<[u8]>,
    pub ending: StoredResult,
    /// Unless it is the usual one.
    pub start: Option<Box<Position>>,
    pub moves: Box<[u8]>,
    pub clock_eval: Box<[u8]>,
    /// Where each piece has ever stood.
    pub placements: [BitBoard; Piece::NUM],
    /// Each different one, in turn.
    pub counts: Box<[PieceCounts]>,
    pub events: [bool; Event::ALL.len()],
}

/// What a search wants to know of a game's moves without playing them.
#[derive(Clone, Copy)]
pub struct StoredResult {
    pub last_token: Option<GameResult>,
    pub outcome: GameResult,
    pub has_variations: bool,
    pub is_cut: bool,
}

impl StoredResult {
    const RESULTS: usize = GameResult::ALL.len();

    pub fn number(self) -> usize {
        let token = self.last_token.map_or(Self::RESULTS, |token| token as usize);
        let flags = [self.has_variations, self.is_cut];
        let results = token * Self::RESULTS + self.outcome as usize;
        flags.into_iter().fold(results, |number, flag| 2 * number + usize::from(flag))
    }

    #[inline]
    pub fn of_number(number: usize) -> Self {
        Self {
            last_token: GameResult::ALL.get(number / 4 / Self::RESULTS).copied(),
            outcome: GameResult::ALL[number / 4 % Self::RESULTS],
            has_variations: number & 2 != 0,
            is_cut: number & 1 != 0,
        }
    }
}

impl GameEntry {
    fn unreadable(location: Location) -> Self {
        Self {
            location,
            is_readable: false,
            is_counted: false,
            header: Box::default(),
            ending: StoredResult {
                last_token: None,
                outcome: GameResult::Unknown,
                has_variations: false,
                is_cut: true,
            },
            start: None,
            moves: Box::default(),
            clock_eval: Box::default(),
            placements: [BitBoard::EMPTY; Piece::NUM],
            counts: Box::default(),
            events: [false; Event::ALL.len()],
        }
    }

    fn of(game: &GameView, location: Location, is_flawed: bool) -> Self {
        let GameView { timeline, last_token, has_variations, is_cut, .. } = *game;
        let start = timeline.positions()[0];
        let last_read = game.clock_eval.iter().rposition(|read| *read != ClockEval::default());
        let clock_eval = last_read.map(|last| serialized(&&game.clock_eval[..=last]));
        let (placements, counts) = placements_and_counts(timeline);
        Self {
            location,
            is_readable: true,
            is_counted: !is_flawed && start.rules() == Rules::Standard,
            header: game.header_text().into(),
            ending: StoredResult { last_token, outcome: game.outcome(), has_variations, is_cut },
            start: (start != Position::START).then(|| Box::new(start)),
            moves: moves::encode(timeline.moves(), start.turn()),
            clock_eval: clock_eval.unwrap_or_default().into(),
            placements,
            counts,
            events: Event::ALL.map(|event| event.happens_in(timeline)),
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn placements_and_counts(line: &Timeline) -> ([BitBoard; Piece::NUM], Box<[PieceCounts]>) {
    let mut placements = [BitBoard::EMPTY; Piece::NUM];
    for position in line.positions() {
        for (piece, squares) in Piece::all().zip(&mut placements) {
            *squares |= position.pieces(piece.color, piece.role);
        }
    }
    let mut counts = Vec::with_capacity(32);
    for ply in line.count_changes() {
        counts.push(PieceCounts::of(&line.positions()[ply]));
    }
    (placements, counts[..].into())
}

/// Puts out the entries of each chunk.
#[derive(Default)]
pub struct EntryWorker(GameEntries);

impl Worker for EntryWorker {
    type Output = GameEntries;

    fn begin_text(&mut self, chunk: &Chunk) {
        let flaws = Flaw::of_chunk(chunk);
        self.0 = GameEntries {
            start: chunk.start(),
            text_bytes: chunk.bytes.len(),
            games: Vec::new(),
            flaws,
        };
    }

    fn pass_over(&mut self, text: Excerpt) {
        self.0.flaws.push(Flaw::of_text(text, self.0.games.len()));
    }

    fn visit(&mut self, game: FileGame, results: &mut ChunkResults<GameEntries>) -> Result<()> {
        let Some(excerpt) = game.origin.excerpt() else { return Ok(()) };
        // Of this, only a deeper reading warns.
        let is_disputed = game.view.is_some_and(|view| view.result().dispute().is_some());
        let is_flawed = results.has_notice_of_game() || is_disputed;
        if is_flawed {
            self.0.flaws.push(Flaw::of_game(excerpt, self.0.games.len()));
        }
        let location = excerpt.location();
        self.0.games.push(match &game.view {
            Some(view) => GameEntry::of(view, location, is_flawed),
            None => GameEntry::unreadable(location),
        });
        Ok(())
    }

    fn finish_chunk(&mut self, results: &mut ChunkResults<GameEntries>) {
        // A file that has an index comes in no chunks.
        let entries = std::mem::take(&mut self.0);
        if entries.text_bytes > 0 {
            results.put(entries);
        }
    }
}

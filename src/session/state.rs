//! All that a statement can change, and putting it back when one fails.

use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::editor::{EditorCheckpoint, GameEditor};
use super::open_games::{LatestTable, OpenGames};
use super::settings::Settings;
use super::transcript::Transcript;
use crate::chess::{Game, Notation, Position};
use crate::interrupt::Interrupt;
use crate::io::unless_utf8;
use crate::ops::Variations;
use crate::query::{Environment, Names};
use crate::store::Selection;

#[derive(Default)]
pub struct State {
    pub(super) editor: GameEditor,
    pub names: Names,
    pub settings: Settings,
    pub(super) open_games: Option<OpenGames>,
    pub(super) latest_table: Option<Arc<LatestTable>>,
    pub(super) transcript: Transcript,
    /// Those from which a game has come onto the board, or to which one has been saved.
    pub(super) own_files: Vec<PathBuf>,
    /// Whether the last statement was moves with no result, which the next line may go on with.
    pub(super) is_in_moves: bool,
}

pub(super) struct Checkpoint {
    editor: EditorCheckpoint,
    names: usize,
    settings: Settings,
    open_games: Option<OpenGames>,
    latest_table: Option<Arc<LatestTable>>,
    transcript: usize,
    own_files: usize,
    is_in_moves: bool,
}

impl State {
    pub(super) fn checkpoint(&self) -> Checkpoint {
        // Taken apart in full, so that a new field does not compile until it is rolled back too.
        let Self {
            editor,
            names,
            settings,
            open_games,
            latest_table,
            transcript,
            own_files,
            is_in_moves,
        } = self;
        Checkpoint {
            editor: editor.checkpoint(),
            names: names.len(),
            settings: settings.clone(),
            open_games: open_games.clone(),
            latest_table: latest_table.clone(),
            transcript: transcript.len(),
            own_files: own_files.len(),
            is_in_moves: *is_in_moves,
        }
    }

    pub(super) fn roll_back(&mut self, checkpoint: Checkpoint) {
        let Checkpoint {
            editor,
            names,
            settings,
            open_games,
            latest_table,
            transcript,
            own_files,
            is_in_moves,
        } = checkpoint;
        self.editor.roll_back(editor);
        self.names.truncate(names);
        self.settings = settings;
        self.open_games = open_games;
        self.latest_table = latest_table;
        self.transcript.truncate(transcript);
        self.own_files.truncate(own_files);
        self.is_in_moves = is_in_moves;
    }

    /// For moves typed and shown, and for those in files.
    pub fn use_notation(&mut self, notation: Notation) {
        self.settings.notation = notation;
        self.settings.file_letters = notation.letters;
        self.transcript.record_text(format!("notation {notation} files"));
    }

    pub fn use_encoding(&mut self, encoding: &'static Encoding) {
        self.settings.encoding = unless_utf8(encoding);
        self.transcript.record_text(format!("encoding {}", encoding.name()));
    }

    pub fn search_variations(&mut self) {
        self.settings.variations = Variations::On;
        self.transcript.record_text("variations on".into());
    }

    pub fn position(&self) -> &Position {
        self.editor.position()
    }

    pub fn game(&self) -> &Game {
        self.editor.game()
    }

    /// Outside any statement.
    pub fn set_game(&mut self, game: Game) {
        self.transcript.record_text(game.pgn_statement(self.settings.notation.letters));
        self.editor.replace(game);
        self.editor.commit();
        self.is_in_moves = false;
    }

    pub fn environment<'e>(&'e self, interrupt: &'e Interrupt) -> Environment<'e> {
        self.settings.environment(&self.names, *self.position(), interrupt)
    }

    /// `None` unless a filter is on.
    pub fn working_set(&self) -> Option<Arc<Selection>> {
        self.open_games.as_ref()?.working_set()
    }

    pub fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.editor.game().tags().pairs.iter().map(|(name, _)| name.as_str())
    }
}

//! All that a statement can change, putting it back when one fails, and the board as a person is shown
//! it.

pub(super) mod editor;
pub(super) mod history;
pub(super) mod home;
pub(super) mod open_games;
pub(super) mod settings;
pub(super) mod transcript;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use super::commands::Drill;
use crate::chess::{Game, NodeId, Notation, Position, color_name};
use crate::error::Result;
use crate::host;
use crate::interrupt::Interrupt;
use crate::io::unless_utf8;
use crate::lookup::Opening;
use crate::ops::{Digest, Known, Splices, Variations};
use crate::query::{Environment, Names, NamesCheckpoint, Value};
use crate::render::{Diagram, clock_and_eval, numbered_move};
use crate::store::Selection;
use crate::words::counted;
use editor::{EditorCheckpoint, GameEditor};
use open_games::{LatestTable, OpenGames, ShownMatch};
use settings::Settings;
use transcript::Transcript;

#[derive(Default)]
pub struct State {
    pub(super) editor: GameEditor,
    pub names: Names,
    pub settings: Settings,
    pub(super) open_games: Option<OpenGames>,
    pub(super) latest_table: Option<Arc<LatestTable>>,
    pub(super) transcript: Transcript,
    /// The latest comes last.
    pub(super) own_files: Vec<OwnFile>,
    /// Whether the last statement was moves with no result, which the next line may go on with.
    pub(super) is_in_moves: bool,
    /// What the running `for match` will write when it ends. It is dropped if that fails.
    pub(super) splices: Option<Splices>,
    /// What the latest program has left for a window to carry on.
    pub(super) dialogue: Option<Dialogue>,
}

pub(super) enum Dialogue {
    View { is_hidden: bool },
    Drill(Box<Drill>),
}

/// A file as the session has loaded or saved it.
pub(super) struct OwnFile {
    /// With no link in it. A loop may save thousands, so they are compared by name.
    pub path: PathBuf,
    pub holds: Saved,
    pub known: Known,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Saved {
    /// By the editor's number for it.
    Game(usize),
    Position,
    Matches,
    Table,
}

pub(super) struct Checkpoint {
    editor: EditorCheckpoint,
    names: NamesCheckpoint,
    settings: Settings,
    open_games: Option<OpenGames>,
    latest_table: Option<Arc<LatestTable>>,
    transcript: usize,
    own_files: usize,
    is_in_moves: bool,
}

impl State {
    pub(super) fn checkpoint(&mut self) -> Checkpoint {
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
            splices: _,
            dialogue: _,
        } = self;
        Checkpoint {
            editor: editor.checkpoint(),
            names: names.checkpoint(),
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
        self.names.roll_back(names);
        self.settings = settings;
        self.open_games = open_games;
        self.latest_table = latest_table;
        self.transcript.truncate(transcript);
        self.own_files.truncate(own_files);
        self.is_in_moves = is_in_moves;
    }

    /// Gives up every checkpoint.
    pub(super) fn commit(&mut self) {
        self.editor.commit();
        self.names.commit();
    }

    /// Outside any statement.
    pub fn name_value(&mut self, name: &str, value: Value) -> Result<()> {
        self.names.set(name, value.type_for_name(name)?, value);
        self.names.describe(name).into_iter().for_each(|it| self.transcript.record_text(it));
        Ok(())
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

    /// Of a file that the session has loaded or saved as one of these.
    pub(super) fn known(&self, path: &Path, kinds: &[Saved]) -> Option<Known> {
        let path = host::canonicalize(path).ok()?;
        let is_same = |own: &&OwnFile| kinds.contains(&own.holds) && own.path.as_os_str() == path;
        self.own_files.iter().rfind(is_same).map(|own| own.known)
    }

    /// Whether it has saved this file, as one of its files from the `first` on.
    pub(super) fn has_saved_since(&self, first: usize, path: &Path) -> bool {
        let Ok(path) = host::canonicalize(path) else { return false };
        self.own_files[first..]
            .iter()
            .any(|own| !own.known.was_loaded && own.path.as_os_str() == path)
    }

    pub(super) fn remember_saved(&mut self, path: &Path, holds: Saved, digest: Option<Digest>) {
        self.remember(path, holds, digest.map(|digest| Known { digest, was_loaded: false }));
    }

    /// Ties the game on the board to the file that it has come from.
    pub(super) fn remember_loaded(&mut self, path: &Path, digest: Option<Digest>) {
        let known = digest.map(|digest| Known { digest, was_loaded: true });
        self.remember(path, self.present_game(), known);
    }

    fn remember(&mut self, path: &Path, holds: Saved, known: Option<Known>) {
        let own = |known| Some(OwnFile { path: host::canonicalize(path).ok()?, holds, known });
        self.own_files.extend(known.and_then(own));
    }

    /// Ties the game on the board to the files of one that it goes on from.
    pub(super) fn inherit_files(&mut self, earlier: Saved) {
        let holds = self.present_game();
        let heir = |own: &OwnFile| OwnFile { path: own.path.clone(), holds, known: own.known };
        let latest = self.own_files.iter().rfind(|own| own.holds == earlier).map(heir);
        self.own_files.extend(latest);
        if let Saved::Game(earlier) = earlier {
            self.editor.homes.inherit(earlier);
        }
    }

    pub(super) fn present_game(&self) -> Saved {
        Saved::Game(self.editor.game_number())
    }

    /// What the game is called, if it has edits that are in no file.
    pub fn unsaved(&self) -> Option<String> {
        self.editor.homes.unsaved().map(home::Place::name)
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

    /// Outside any statement.
    pub fn go_to(&mut self, node: NodeId) {
        self.editor.go_to(node);
        self.record_place();
    }

    /// For when the board has been moved by something that a script cannot repeat.
    pub fn record_place(&mut self) {
        self.way_to_place()
            .into_iter()
            .for_each(|statement| self.transcript.record_text(statement));
    }

    pub(super) fn way_to_place(&self) -> [String; 2] {
        let innermost = self.editor.innermost_variation();
        let line = match self.game().variations().position(|first| Some(first) == innermost) {
            Some(index) => format!("variation {}", index + 1),
            None => "goto 0".into(),
        };
        [line, format!("goto {}", self.editor.ply())]
    }

    /// What stands before the cursor at a prompt.
    pub fn prompt(&self) -> String {
        let size = self.working_set().map(|games| format!("[{}] ", counted(games.len(), "game")));
        let unsaved = if self.unsaved().is_some() { "[unsaved] " } else { "" };
        size.unwrap_or_default() + unsaved + &turn_prompt(self.position())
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

    pub fn diagram(&self) -> Diagram {
        let editor = &self.editor;
        Diagram {
            last_move: editor.last_move(),
            drawings: editor.game().notes(editor.cursor()).drawings(),
            repetitions: editor.timeline().repetitions(editor.ply()),
            ..Diagram::of(*self.position(), self.settings.orientation)
        }
    }

    /// The move just played, and under it what is known here. The comments come last, since they are
    /// cut if there is no room.
    pub fn caption(&self) -> String {
        let prose = self.editor.game().notes(self.editor.cursor()).prose();
        let comments = if prose.is_empty() { prose } else { format!("{{{prose}}}") };
        let lines = [self.move_played(), self.branches()].into_iter().chain(self.lookups());
        lines.chain([comments]).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn move_played(&self) -> String {
        let editor = &self.editor;
        let (game, node) = (editor.game(), editor.cursor());
        if node == NodeId::ROOT {
            return String::new();
        }
        let before = &editor.timeline().positions()[editor.ply() - 1];
        let mut parts = vec![numbered_move(game, node, before, self.settings.notation)];
        if editor.innermost_variation().is_some() {
            parts.push("in a variation".into());
        }
        parts.push(clock_and_eval(game.notes(node), !before.turn()));
        parts.retain(|part| !part.is_empty());
        parts.join(", ")
    }

    fn branches(&self) -> String {
        let game = self.editor.game();
        let branches @ [_, _, ..] = game.children(self.editor.cursor()) else {
            return String::new();
        };
        let name = |&node| numbered_move(game, node, self.position(), self.settings.notation);
        format!("Branches: {}", branches.iter().map(name).collect::<Vec<_>>().join(", "))
    }

    /// The opening so far, the book's moves and the tables' verdict, a line for each that there is.
    pub(super) fn lookups(&self) -> Vec<String> {
        let past = &self.editor.timeline().positions()[..=self.editor.ply()];
        // The start has no name, and asking would read the names before the first prompt.
        let opening = if past == [Position::START] { None } else { Opening::of_line(past) };
        let opening = opening.map(|Opening { eco, name }| format!("{eco} {name}"));
        let verdict = self.tablebase_verdict().unwrap_or_else(|fault| Some(fault.message().into()));
        [opening, self.book_moves(), verdict].into_iter().flatten().collect()
    }

    /// If it is still on the board.
    pub(super) fn shown_match(&self) -> Option<ShownMatch> {
        let shown = self.open_games.as_ref()?.shown_match;
        shown.filter(|shown| shown.board.game == self.editor.game_number())
    }

    /// Whether the board has moves that are not just those of a match.
    pub(super) fn has_own_work(&self) -> bool {
        let board = self.editor.board_state();
        self.editor.game().size() > 0 && self.shown_match().is_none_or(|shown| shown.board != board)
    }

    /// Whether the latest matches are newer than any game on the board.
    pub(super) fn is_at_matches(&self) -> bool {
        self.open_games.as_ref().is_some_and(|open| {
            self.editor.game().size() == 0
                || open.board_at_search == Some(self.editor.board_state())
        })
    }

    /// For a person, if a book is open.
    pub(super) fn book_moves(&self) -> Option<String> {
        Some(match self.settings.book.as_ref()?.book.moves(self.position()) {
            Ok(moves) if moves.is_empty() => "Out of book.".into(),
            Ok(moves) => {
                format!(
                    "Book: {}",
                    self.settings.notation.sorted(self.position(), &moves).join(" ")
                )
            }
            Err(fault) => fault.message().into(),
        })
    }
}

pub fn turn_prompt(position: &Position) -> String {
    format!("{} {}> ", position.move_label(), color_name(position.turn()).to_lowercase())
}

//! A session as short programs that make it again. Unlike its transcript, they repeat no loop and no work that has
//! been superseded.

use std::mem::take;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::kept_game::KeptGame;
use super::shown::Window;
use super::{Fault, Prompt, Shown};
use crate::chess::{Color, Game, Letters, Tags};
use crate::error::{ErrorKind, Result};
use crate::ops::Variations;
use crate::session::run::Executor;
use crate::session::state::open_games::ShownMatch;
use crate::session::{Script, Settings, State};
use crate::source::Source;
use crate::syntax::ast::Phrase;
use crate::syntax::{Rule, text_literal};

/// The board, the game, the names, the settings, the open games, their filters and their latest search. What one
/// release has serialised, every later one reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    /// Each begins with no names and the usual settings.
    searches: Vec<Vec<String>>,
    names: Vec<String>,
    settings: Vec<String>,
    #[serde(flatten)]
    game: KeptGame,
    put_aside: Vec<KeptGame>,
    shown_match: Option<usize>,
    is_at_matches: bool,
}

impl Snapshot {
    /// For when opening them again is what fails.
    #[must_use]
    pub fn without_open_games(self) -> Self {
        Self { searches: Vec::new(), ..self }
    }
}

impl Prompt {
    /// A drill is no part of it, and of what `undo` knows only the latest games that were put aside unsaved.
    pub fn snapshot(&self) -> Snapshot {
        let state = &self.session.state;
        let steps = state.open_games.iter().flat_map(|open| &open.steps);
        let flip = (state.settings.orientation == Color::Black).then(|| "flip".into());
        Snapshot {
            searches: steps.map(|step| step.to_vec()).collect(),
            names: state.names.statements(),
            settings: settings(&state.settings).into_iter().chain(flip).collect(),
            game: KeptGame::of(state),
            put_aside: self.put_aside.iter().map(|(_, game)| game.clone()).collect(),
            shown_match: state.shown_match().map(|shown| shown.number),
            is_at_matches: state.is_at_matches(),
        }
    }

    /// For a new prompt. What cannot be made again is shown as an error, and costs only itself. If the open games
    /// cannot, none are open. `before_board` is called once they are done with, since only they can take long.
    pub fn restore(
        &mut self,
        snapshot: &Snapshot,
        mut show: impl FnMut(Shown) + Send,
        before_board: impl FnOnce(),
    ) {
        let afresh = |state: &mut State| {
            let Settings { threads, trust, .. } = state.settings;
            (state.names, state.settings) =
                (Default::default(), Settings { threads, trust, ..Settings::default() });
        };
        for step in &snapshot.searches {
            let Some((search, circumstances)) = step.split_last() else { continue };
            circumstances.iter().for_each(|program| drop(self.replay(program)));
            let outcome = self.replay(search);
            afresh(&mut self.session.state);
            if let Err(error) = outcome {
                self.session.state.open_games = None;
                show(match error.kind() {
                    ErrorKind::Interrupted => {
                        Shown::Note { text: "Stopped. No games are open.".into() }
                    }
                    _ => Shown::Error(Fault::error(&error.with_context("no games are open"))),
                });
                break;
            }
        }
        self.session.interrupt.clear();
        before_board();
        let mut replay = |prompt: &mut Self, programs: &[String]| {
            let errors = programs.iter().filter_map(|program| prompt.replay(program).err());
            errors.for_each(|error| show(Shown::Error(Fault::error(&error))));
        };
        replay(self, &snapshot.settings);
        let (notation, seed) =
            (self.session.state.settings.notation, self.session.state.settings.seed);
        replay(self, &snapshot.names);
        (self.session.state.settings.notation, self.session.state.settings.seed) = (notation, seed);
        // A name might hide a command.
        let names = take(&mut self.session.state.names);
        self.restore_games(snapshot.put_aside.iter().chain([&snapshot.game]), &mut show);
        let state = &mut self.session.state;
        (state.names, state.latest_table) = (names, None);
        let board = state.editor.board_state();
        if let Some(open) = &mut state.open_games {
            open.shown_match = snapshot.shown_match.map(|number| ShownMatch { number, board });
            open.board_at_search = snapshot.is_at_matches.then_some(board);
        }
    }

    pub(super) fn replay(&mut self, program: &str) -> Result<()> {
        let script = &Script::inline(Source::new("session", program));
        self.session.execute(script, &mut Window { show: drop, progress: &self.progress }).map(drop)
    }
}

fn literal(path: &Path) -> String {
    text_literal(&path.to_string_lossy())
}

fn settings(settings: &Settings) -> Vec<String> {
    let mut statements = vec![
        format!("notation {} files", settings.file_letters.code()),
        format!("notation {}", settings.notation),
        format!("seed {}", settings.seed),
    ];
    statements.extend(settings.encoding.map(|encoding| format!("encoding {}", encoding.name())));
    statements.extend((settings.variations == Variations::On).then(|| "variations on".into()));
    statements.extend(settings.book.iter().map(|open| format!("book {}", literal(&open.path))));
    statements.extend(settings.tablebase.iter().map(|open| with_paths("tablebase", &open.folders)));
    statements
}

fn with_paths(command: &str, paths: &[impl AsRef<Path>]) -> String {
    paths.iter().fold(command.into(), |statement, path| statement + " " + &literal(path.as_ref()))
}

/// Runs a command, and if it makes the open games, a filter or the latest search, notes how.
pub fn keeping_steps(
    executor: &mut Executor,
    phrase: &Phrase,
    run: fn(&mut Executor, &Phrase) -> Result<()>,
) -> Result<()> {
    let written = executor.script.source.slice(phrase.text.span);
    let step = |state: &State, statement: String| {
        let board = Game::new(*state.position(), Tags::default()).pgn_statement(Letters::English);
        let notation = format!("notation {}", state.settings.notation);
        [settings(&state.settings), state.names.statements(), vec![notation, board, statement]]
            .concat()
            .into()
    };
    let is_relisting = phrase.rule == Rule::list_command && !phrase.has(Rule::where_clause);
    match phrase.rule {
        // The step comes first, since the table of matches has its key.
        Rule::find_command | Rule::table_command | Rule::list_command => {
            let step = step(executor.state, written.into());
            if let Some(open) = &mut executor.state.open_games {
                open.steps.truncate(open.settled_steps + usize::from(is_relisting));
                open.steps.push(step);
            }
            run(executor, phrase)
        }
        Rule::filter_command => {
            let before = executor.open_games()?.filters.len();
            let step = step(executor.state, written.into());
            run(executor, phrase)?;
            let open = executor.open_games()?;
            if open.filters.len() > before {
                if !phrase.has(Rule::matches) {
                    open.steps.truncate(open.settled_steps);
                }
                open.steps.push(step);
            } else if phrase.arguments.is_empty() {
                return Ok(());
            } else {
                open.steps.truncate(1);
            }
            open.settled_steps = open.steps.len();
            Ok(())
        }
        Rule::open_command => {
            run(executor, phrase)?;
            let settings =
                Settings { book: None, tablebase: None, ..executor.state.settings.clone() };
            let open = executor.open_games()?;
            let statement = with_paths("open", &open.collection.paths());
            open.steps = vec![[self::settings(&settings), vec![statement]].concat().into()];
            open.settled_steps = 1;
            Ok(())
        }
        _ => run(executor, phrase),
    }
}

//! A game of a snapshot, with the board's place in it and the file that it belongs to.

use serde::{Deserialize, Serialize};

use super::{Fault, Prompt, Shown};
use crate::chess::{Edit, Letters, Notation};
use crate::io::encoding_named;
use crate::ops::Digest;
use crate::session::State;
use crate::session::state::Saved;
use crate::session::state::home::{Home, Place};
use crate::store::Stamp;
use crate::syntax::text_literal;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptGame {
    home: Option<KeptHome>,
    game: String,
    place: Vec<String>,
    /// Its text has a result in any case.
    lacks_result: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct KeptHome {
    path: String,
    number: usize,
    /// Of the file, when the game was read or saved.
    edition: String,
    encoding: Option<String>,
    is_edited: bool,
    /// Whether its edits are in no other file either.
    is_unsaved: bool,
}

impl KeptGame {
    pub fn of(state: &State) -> Self {
        // It takes a tag to begin a game.
        let untag = if state.game().tags().pairs.is_empty() { "\ntag Event \"\"" } else { "" };
        let game = state.game().pgn_statement(Letters::English) + untag;
        let lacks_result = state.game().tags().result().last_token.is_none();
        Self { home: KeptHome::of(state), game, place: state.way_to_place().into(), lacks_result }
    }

    /// With the editor's number for it, if it has moves that are in no file.
    pub fn at_risk(state: &State) -> Option<(usize, Self)> {
        let is_at_risk = state.unsaved().is_some()
            || state.editor.homes.present().is_none() && state.game().size() > 0;
        is_at_risk.then(|| (state.editor.game_number(), Self::of(state)))
    }
}

impl KeptHome {
    fn of(state: &State) -> Option<Self> {
        let place = &state.editor.homes.present()?.place;
        let (number, edition, encoding) = match place {
            Place::InFile(origin) => (origin.number, origin.stamp?.text(), origin.options.encoding),
            Place::WholeFile(path, _) => {
                let known = state.known(path, &[Saved::Game(state.editor.game_number())])?;
                let edition =
                    Stamp::edition(path).filter(|_| Digest::of(path) == Some(known.digest))?;
                (1, edition, state.settings.encoding)
            }
        };
        Some(Self {
            path: place.path().to_string_lossy().into(),
            number,
            edition,
            encoding: encoding.map(|encoding| encoding.name().into()),
            is_edited: !state.editor.homes.is_up_to_date(),
            is_unsaved: state.unsaved().is_some(),
        })
    }
}

impl Prompt {
    /// After anything that may have replaced the game that was at risk before it.
    pub(super) fn note_put_aside(&mut self, before: Option<(usize, KeptGame)>) {
        const MOST: usize = 5;
        let present = self.session.state.editor.game_number();
        self.put_aside.extend(before);
        self.put_aside.retain(|&(number, _)| number != present);
        self.put_aside.drain(..self.put_aside.len().saturating_sub(MOST));
    }

    /// Each is one `undo` before the next.
    pub(super) fn restore_games<'g>(
        &mut self,
        games: impl Iterator<Item = &'g KeptGame>,
        show: &mut impl FnMut(Shown),
    ) {
        let mut read = Vec::new();
        for kept in games {
            let home = kept.home.as_ref().filter(|home| self.load(home));
            let state = &mut self.session.state;
            let (loaded, place) =
                (state.present_game(), state.editor.homes.present().map(|home| home.place.clone()));
            let notation = std::mem::replace(&mut state.settings.notation, Notation::SAN);
            let game = Some(&kept.game).filter(|_| home.is_none_or(|home| home.is_edited));
            for error in
                game.into_iter().chain(&kept.place).filter_map(|program| self.replay(program).err())
            {
                show(Shown::Error(Fault::error(&error)));
            }
            let state = &mut self.session.state;
            state.settings.notation = notation;
            let mut game = state.game().clone();
            if kept.lacks_result {
                game.apply(Edit::LastToken(None), &mut Vec::new());
            }
            read.push((game, state.editor.cursor(), home.zip(place), loaded));
        }
        for (index, (game, cursor, home, loaded)) in read.into_iter().enumerate() {
            let before = KeptGame::at_risk(&self.session.state).filter(|_| index > 0);
            let state = &mut self.session.state;
            state.editor.replace(game);
            state.editor.go_to(cursor);
            if let Some((home, place)) = home {
                state.inherit_files(loaded);
                let unless =
                    |differs| if differs { usize::MAX } else { state.editor.version().revision };
                let (revision, latest_saved) = (unless(home.is_edited), unless(home.is_unsaved));
                state.editor.homes.restore(Some(Home { place, revision, latest_saved }));
            }
            state.commit();
            if index == 0 {
                state.editor.forget_history();
            }
            self.note_put_aside(before);
        }
    }

    /// Whether the game's file is as it was, and the game has been read from it.
    fn load(&mut self, KeptHome { path, number, edition, encoding, .. }: &KeptHome) -> bool {
        let encoding = encoding.as_deref().and_then(|name| encoding_named(name).ok());
        let usual = std::mem::replace(&mut self.session.state.settings.encoding, encoding);
        let is_loaded = Stamp::edition(path.as_ref()).as_ref() == Some(edition)
            && self.replay(&format!("load {} {number}", text_literal(path))).is_ok();
        self.session.state.settings.encoding = usual;
        is_loaded
    }
}

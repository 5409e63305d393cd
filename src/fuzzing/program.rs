//! The grammar, the checker and the evaluator.

use std::time::Duration;

use annotate_snippets::Level;

use crate::Session;
use crate::chess::Notation;
use crate::host::with_deep_stack;
use crate::render::{Theme, diagnostic};
use crate::syntax::{lexemes, unfinished};

/// A NUL parts one input of a session from the next. Each gives values, or an error that has a place
/// and can be shown, and its preview changes nothing.
pub fn program(bytes: &[u8]) {
    let mut session = Session::sandboxed().with_time_limit(Duration::from_millis(10));
    for text in String::from_utf8_lossy(bytes).split('\0') {
        let game = |session: &Session| session.state.game().pgn(Notation::SAN);
        let before = game(&session);
        session.preview(text);
        assert_eq!(game(&session), before, "a preview of {text:?} changes nothing");
        with_deep_stack(|| drop((lexemes(text), unfinished(text, |_| false))));

        let outcome = session.run(text);
        for error in outcome.as_ref().err().into_iter().chain(session.warnings()) {
            let shown = diagnostic::render(error, Level::ERROR, Theme::PLAIN);
            assert!(!shown.contains('\u{1B}'), "{text:?}: {shown}");
        }
        if let Err(error) = outcome {
            assert!(error.location().is_some(), "{text:?}: {error}");
        }
    }
}

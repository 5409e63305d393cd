//! The notes on a move of a merged tree.

use std::collections::HashSet;

use crate::chess::{Annotation, Comment, Notes};
use crate::ops::groups::Scores;
use crate::words::counted;

/// What the games said of one move, each thing once. A clock belongs to one game, so it goes where
/// several have spoken.
pub fn joined(mut said: Vec<Notes>) -> Notes {
    if said.len() > 1 {
        said.iter_mut().for_each(|notes| notes.strip(Annotation::Clocks));
    }
    let mut joined = Notes::default();
    let mut texts = HashSet::new();
    for Notes { leading, nags, comments } in said {
        joined.leading.extend(leading.into_iter().filter(|text| texts.insert(text.clone())));
        let comments = comments.into_iter().map(|comment| comment.text);
        joined
            .comments
            .extend(comments.filter(|text| texts.insert(text.clone())).map(Comment::new));
        for nag in nags {
            if !joined.nags.contains(&nag) {
                joined.nags.push(nag);
            }
        }
    }
    joined
}

/// As `12 games, 58.3%`, which is White's score.
pub fn summary(scores: &Scores) -> String {
    let games = counted(scores.games(), "game");
    match scores.percent() {
        Some(percent) => format!("{games}, {percent:.1}%"),
        None => games,
    }
}

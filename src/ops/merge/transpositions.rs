//! Noting where a line of a merged tree runs into another.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::chess::{Comment, Game, NodeId, Notation, Visit};

const OPENING: &str = "Transposes to the line ";

/// A later merge takes these out, and must leave a person's own comment that only begins so.
static NOTE: LazyLock<Regex> = LazyLock::new(|| {
    let mv = r"(?:[KQRBNa-hO-][a-h1-8xO=QRBN+#-]+)";
    Regex::new(&format!(r"^{OPENING}[0-9]+\.(?:\.\.)? {mv}(?: (?:[0-9]+\. )?{mv})*$"))
        .expect("it is valid")
});

pub fn is_transposition_note(text: &str) -> bool {
    NOTE.is_match(text)
}

/// Of the lines that reach a position, one is its own: the first that goes on from there, where commoner
/// lines come first. Each other is told of it, at the move by which it joins.
pub fn note(game: &mut Game) {
    // Hashes, since a tree may have ten million positions. Those that agree are compared below.
    let mut reached = Vec::with_capacity(game.size());
    game.walk().for_each(|visit| {
        if let Visit::Move(node, before) = visit {
            reached.push((FxBuildHasher.hash_one(before.after(game.move_to(node)).key()), node));
        }
    });
    reached.sort_unstable_by_key(|&(hash, _)| hash);
    let ranks = ranks(game);
    let mut own_lines = FxHashMap::default();
    for same in reached.chunk_by(|one, other| one.0 == other.0).filter(|same| same.len() > 1) {
        let nodes = same.iter().map(|&(_, node)| node);
        let own = nodes.clone().min_by_key(|&node| {
            (game.children(node).is_empty(), game.ply(node), ranks[node.index()])
        });
        own_lines.extend(nodes.zip(own.into_iter().cycle()));
    }
    let own_line = |node| own_lines.get(&node).copied().unwrap_or(node);
    for (&node, &own) in &own_lines {
        let has_joined_sooner = own_line(game.parent(node)) == own_line(game.parent(own));
        if has_joined_sooner
            || game.fork_towards(node, |it| it == own || it == NodeId::ROOT).0 == own
        {
            continue;
        }
        let line = game.line_to(own);
        if line.last().repeats(game.line_to(node).last()) {
            let text = OPENING.to_owned() + &Notation::SAN.line(game.start(), line.moves());
            game.notes_mut(node).comments.push(Comment::new(text));
        }
    }
}

/// For each node, its place when they are listed ply by ply, with the commoner line first.
fn ranks(game: &Game) -> Vec<u32> {
    let (mut ranks, mut pending) = (vec![0; game.size() + 1], VecDeque::from([NodeId::ROOT]));
    for rank in 0.. {
        let Some(node) = pending.pop_front() else { break };
        ranks[node.index()] = rank;
        pending.extend(game.children(node));
    }
    ranks
}

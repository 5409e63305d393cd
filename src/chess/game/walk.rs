//! Going through a game tree in the order in which PGN has it, without recursion.

use crate::chess::{Game, NodeId, Position};

#[derive(Clone, Copy)]
pub enum Visit {
    /// A move, and the position in which it is played.
    Move(NodeId, Position),
    /// The next move begins a variation.
    Open,
    /// The end of a variation of this move, which is its first, second and so on.
    Close { of: NodeId, number: usize },
}

pub struct Walk<'g> {
    game: &'g Game,
    /// The next is last.
    pending: Vec<Pending>,
}

enum Pending {
    Visit(Visit),
    /// All that follows a node, at which this position stands.
    Continuation(NodeId, Position),
    /// The variations of a move, from the one with this number on.
    Variations {
        of: NodeId,
        before: Position,
        number: usize,
    },
}

impl Game {
    /// How deep its variations lie inside one another.
    pub fn nesting(&self) -> usize {
        let mut depth = 0;
        let mut deepest = 0;
        for visit in self.walk() {
            match visit {
                Visit::Open => depth += 1,
                Visit::Close { .. } => depth -= 1,
                Visit::Move(..) => deepest = deepest.max(depth),
            }
        }
        deepest
    }

    /// The first move of each, in the order in which they are numbered from 1.
    pub fn variations(&self) -> impl Iterator<Item = NodeId> {
        self.walk().filter_map(|visit| match visit {
            Visit::Move(node, _) if self.is_variation(node) => Some(node),
            _ => None,
        })
    }

    /// Variation 0 is the main line.
    pub fn node_at(&self, variation: usize, ply: usize) -> Option<NodeId> {
        let first = match variation {
            0 => NodeId::ROOT,
            _ => self.variations().nth(variation - 1)?,
        };
        self.line_from(first).find(|&node| self.ply(node) == ply)
    }

    pub fn walk(&self) -> Walk<'_> {
        Walk { game: self, pending: vec![Pending::Continuation(NodeId::ROOT, *self.start())] }
    }
}

impl Walk<'_> {
    fn continue_after(&mut self, node: NodeId, before: &Position) {
        self.pending.push(Pending::Continuation(node, before.after(self.game.move_to(node))));
    }
}

impl Iterator for Walk<'_> {
    type Item = Visit;

    fn next(&mut self) -> Option<Visit> {
        loop {
            match self.pending.pop()? {
                Pending::Visit(visit) => return Some(visit),
                Pending::Continuation(parent, before) => {
                    let [main, variations @ ..] = self.game.children(parent) else { continue };
                    self.continue_after(*main, &before);
                    if !variations.is_empty() {
                        self.pending.push(Pending::Variations { of: *main, before, number: 1 });
                    }
                    return Some(Visit::Move(*main, before));
                }
                Pending::Variations { of, before, number } => {
                    let Some(&first) = self.game.variations_of(of).get(number - 1) else {
                        continue;
                    };
                    self.pending.push(Pending::Variations { of, before, number: number + 1 });
                    self.pending.push(Pending::Visit(Visit::Close { of, number }));
                    self.continue_after(first, &before);
                    self.pending.push(Pending::Visit(Visit::Move(first, before)));
                    return Some(Visit::Open);
                }
            }
        }
    }

    /// Most moves have no variations, and a run of those needs no stack.
    #[inline]
    fn for_each<F: FnMut(Visit)>(mut self, mut take: F) {
        while let Some(visit) = self.next() {
            take(visit);
            if let Some(Pending::Continuation(node, position)) = self.pending.last_mut() {
                while let [only] = *self.game.children(*node) {
                    take(Visit::Move(only, *position));
                    position.play(self.game.move_to(only));
                    *node = only;
                }
            }
        }
    }
}

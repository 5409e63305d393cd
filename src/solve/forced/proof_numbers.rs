//! Proof-number search for direct play. It goes where the fewest positions are left to win, and so finds a long
//! forced line far sooner than an exhaustive search does. That in turn refutes sooner, so the two take turns.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::chess::{Goal, Move, Position, PositionKey, Stipulation};
use crate::solve::{Solver, last_move};

const ENDLESS: u32 = u32::MAX / 4;
/// It bounds the memory.
const MOST_EDGES: usize = 4 << 20;
/// So many moves of the attack are searched exhaustively in each new position.
const CERTAIN_MOVES: u8 = 2;

/// For the side to move: about how many positions it must win to win here, and lose to lose.
#[derive(Clone, Copy)]
struct Numbers {
    win: u32,
    loss: u32,
}

impl Numbers {
    const WON: Self = Self { win: 0, loss: ENDLESS };
    const LOST: Self = Self { win: ENDLESS, loss: 0 };

    fn is_settled(self) -> bool {
        self.win == 0 || self.loss == 0
    }
}

#[derive(Clone, Copy)]
struct Edge {
    mv: Move,
    child: Child,
}

#[derive(Clone, Copy)]
enum Child {
    Guessed(Numbers),
    Node(u32),
}

struct Node {
    edges: Range<u32>,
    numbers: Numbers,
}

/// A position, and how many moves the attack has left there.
#[derive(Clone, Copy)]
pub struct Place {
    pub position: Position,
    pub left: u8,
    pub is_attack: bool,
}

pub struct Prover {
    root: Place,
    stipulation: Stipulation,
    /// For the short questions.
    solver: Solver,
    /// The root is the first.
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    by_place: FxHashMap<(PositionKey, u8), u32>,
    /// The most moves with which the attack is known to fail, and the fewest with which it wins.
    settled: FxHashMap<PositionKey, (u8, u8)>,
}

impl Prover {
    pub fn new(root: Place, stipulation: Stipulation, solver: Solver) -> Self {
        let (nodes, edges, by_place, settled) = Default::default();
        let mut prover = Self { root, stipulation, solver, nodes, edges, by_place, settled };
        prover.node_at(&root);
        prover
    }

    pub fn is_full(&self) -> bool {
        self.edges.len() >= MOST_EDGES
    }

    /// Goes on for so many new positions. Gives whether the attack wins, once that is known.
    pub fn work(&mut self, positions: usize) -> Option<bool> {
        let (root, most_nodes) = (self.root, self.nodes.len() + positions);
        self.search(0, &root, Numbers { win: ENDLESS, loss: ENDLESS }, most_nodes);
        let numbers = self.nodes[0].numbers;
        numbers.is_settled().then_some((numbers.win == 0) == root.is_attack)
    }

    /// A move that has been proved to win at the root.
    pub fn key(&self) -> Option<Move> {
        self.edges_of(0).iter().find(|edge| self.numbers_of(edge).loss == 0).map(|edge| edge.mv)
    }

    fn edges_of(&self, node: u32) -> &[Edge] {
        let edges = &self.nodes[node as usize].edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    fn numbers_of(&self, edge: &Edge) -> Numbers {
        match edge.child {
            Child::Guessed(numbers) => numbers,
            Child::Node(node) => self.nodes[node as usize].numbers,
        }
    }

    /// Stays below a node until one of its numbers reaches its limit.
    fn search(&mut self, node: u32, place: &Place, limits: Numbers, most_nodes: usize) {
        while !self.nodes[node as usize].numbers.is_settled() {
            let (mut numbers, mut best, mut second) = (Numbers::LOST, 0, ENDLESS);
            for (index, edge) in self.edges_of(node).iter().enumerate() {
                let reply = self.numbers_of(edge);
                second = second.min(reply.loss.max(numbers.win));
                if reply.loss < numbers.win {
                    (numbers.win, best) = (reply.loss, index);
                }
                numbers.loss = (numbers.loss + reply.win).min(ENDLESS - 1);
            }
            if numbers.is_settled() {
                return self.settle(node, place, numbers.win == 0);
            }
            self.nodes[node as usize].numbers = numbers;
            if numbers.win >= limits.win
                || numbers.loss >= limits.loss
                || self.nodes.len() >= most_nodes
            {
                return;
            }
            let best = self.nodes[node as usize].edges.start as usize + best;
            let edge = self.edges[best];
            // A quarter more than the second best spares much going to and fro.
            let limits = Numbers {
                win: (limits.loss - numbers.loss + self.numbers_of(&edge).win).min(ENDLESS),
                loss: limits.win.min(second + second / 4 + 1),
            };
            let next = place.after(edge.mv);
            let child =
                if let Child::Node(child) = edge.child { child } else { self.node_at(&next) };
            self.edges[best].child = Child::Node(child);
            self.search(child, &next, limits, most_nodes);
        }
    }

    fn settle(&mut self, node: u32, place: &Place, is_won: bool) {
        self.nodes[node as usize].numbers = if is_won { Numbers::WON } else { Numbers::LOST };
        let (fails, wins) = self.settled.entry(place.position.key()).or_insert((0, u8::MAX));
        if is_won == place.is_attack {
            *wins = place.left.min(*wins)
        } else {
            *fails = place.left.max(*fails)
        }
    }

    fn node_at(&mut self, place: &Place) -> u32 {
        let (key, new) = (place.position.key(), self.nodes.len() as u32);
        let node = *self.by_place.entry((key, place.left)).or_insert(new);
        if node == new {
            let start = self.edges.len() as u32;
            let numbers = match self.outcome(place, key) {
                Some(attack_wins) if attack_wins == place.is_attack => Numbers::WON,
                Some(_) => Numbers::LOST,
                None => {
                    let goal = self.stipulation.goal;
                    let edge =
                        |mv| Some(Edge { mv, child: Child::Guessed(place.after(mv).guess(goal)?) });
                    self.edges.extend(place.position.legal_moves().into_iter().filter_map(edge));
                    Numbers { win: 1, loss: 1 }
                }
            };
            self.nodes.push(Node { edges: start..self.edges.len() as u32, numbers });
        }
        node
    }

    /// Whether the attack wins, if that is soon told.
    fn outcome(&mut self, place: &Place, key: PositionKey) -> Option<bool> {
        match self.settled.get(&key) {
            Some(&(_, wins)) if place.left >= wins => return Some(true),
            Some(&(fails, _)) if place.left <= fails => return Some(false),
            _ if !place.is_attack => return None,
            _ => {}
        }
        let moves = place.left.min(CERTAIN_MOVES);
        let wins = self.solver.holds(&place.position, self.stipulation.with_own_moves(moves));
        (wins || moves == place.left).then_some(wins)
    }
}

impl Place {
    fn after(&self, mv: Move) -> Self {
        Self {
            position: self.position.after(mv),
            left: self.left - u8::from(self.is_attack),
            is_attack: !self.is_attack,
        }
    }

    /// `None` if the move that led here has lost at once.
    fn guess(&self, goal: Goal) -> Option<Numbers> {
        /// A win for the attack takes longer to show than a refutation.
        const ATTACK: Numbers = Numbers { win: 4, loss: 1 };
        let position = &self.position;
        if self.is_attack {
            return (!last_move::reaches(goal, position)).then_some(ATTACK);
        }
        let defences = match position.count_moves() {
            0 => return goal.is_reached(position).then_some(Numbers::LOST),
            // Few replies meet a threat.
            replies if !position.is_check() && last_move::reaches(goal, &position.after_pass()) => {
                replies.min(2 + replies / 8)
            }
            replies => replies,
        };
        Some(Numbers { win: ATTACK.loss, loss: defences * ATTACK.win })
    }
}

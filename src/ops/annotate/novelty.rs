//! Where games leave those of a base for good, and what was played there before.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};

use crate::chess::{Comment, Date, Edit, Game, Move, Nag, NodeId, Notes, Position, Tags};
use crate::error::{Error, Result};
use crate::ops::Search;
use crate::ops::groups::{Summary, group};
use crate::ops::search::matcher::Match;
use crate::query::GameMeta;
use crate::store::{Notice, Observer, Scan};
use crate::words::counted;

const NOVELTY: Nag = Nag(146);
/// How much of the earlier game is given.
const CITED_PLIES: usize = 10;

/// The first move after which a game is never again in a position of the base.
pub struct Novelty {
    node: NodeId,
    pub before: Position,
    pub mv: Move,
    /// The earliest game that went on from there, and its ply then.
    predecessor: Option<(Arc<BaseGame>, usize)>,
}

struct BaseGame {
    identity: Identity,
    tags: Tags,
    moves: Vec<Move>,
}

/// Games are ordered by their dates, and one with none is taken to be the earliest.
#[derive(Clone, Copy)]
struct Identity {
    /// As [`Date::span`] has them.
    days: Option<[i64; 2]>,
    /// A hash of the main line.
    line: u64,
}

impl Identity {
    fn of(date: Option<&str>, moves: impl Iterator<Item = Move>) -> Self {
        let mut line = FxHasher::default();
        moves.for_each(|mv| mv.to_bits().hash(&mut line));
        Self { days: date.and_then(Date::parse).map(Date::span), line: line.finish() }
    }
}

impl BaseGame {
    /// The base may well hold the game itself, and later ones.
    fn precedes(&self, game: &Game, identity: Identity) -> bool {
        let own = self.identity;
        let is_later =
            own.days.zip(identity.days).is_some_and(|([first, _], [_, last])| first > last);
        let is_same = own.line == identity.line
            && (own.days == identity.days || self.tags.get("White") == game.tags().get("White"));
        !is_later && !is_same
    }
}

/// The earliest games that reach a position, each with its ply there: of those that go on, and of those
/// that end. Two with different moves are enough, since only one of them can be the game itself.
#[derive(Default)]
struct Earliest([Vec<(Arc<BaseGame>, usize)>; 2]);

impl Earliest {
    /// `game` is called only if it is kept.
    fn add(
        &mut self,
        identity: Identity,
        ends: bool,
        game: impl FnOnce() -> (Arc<BaseGame>, usize),
    ) {
        let kept = &mut self.0[usize::from(ends)];
        let place = kept.partition_point(|(other, _)| other.identity.days <= identity.days);
        if place < 2 && kept[..place].iter().all(|(other, _)| other.identity.line != identity.line)
        {
            kept.retain(|(other, _)| other.identity.line != identity.line);
            kept.insert(place, game());
            kept.truncate(2);
        }
    }
}

impl Summary for Earliest {
    fn merge(&mut self, other: Self) {
        for (game, ply) in other.0.into_iter().flatten() {
            self.add(game.identity, ply == game.moves.len(), || (game, ply));
        }
    }
}

/// One for each game, by one pass over the base, of which nothing is held but a few games for each of
/// their positions.
pub fn novelties(
    games: &[&Game],
    base: Scan,
    observer: &mut impl Observer,
) -> Result<Vec<Option<Novelty>>> {
    let mut numbers = FxHashMap::default();
    for game in games {
        for position in game.main_line().positions() {
            let next = numbers.len();
            numbers.entry(position.key()).or_insert(next);
        }
    }
    let add = |Match { meta, game: view, .. }: Match, reached: &mut FxHashMap<usize, Earliest>| {
        let (positions, moves) = (view.timeline.positions(), view.timeline.moves());
        let identity = Identity::of(meta.tag("Date").as_deref(), moves.iter().copied());
        let mut whole = None;
        let read = || {
            let pair = |name: &str| Some((name.into(), meta.tag(name)?.into()));
            let pairs = ["White", "Black", "Event", "Date", "Result"].into_iter().filter_map(pair);
            Arc::new(BaseGame {
                identity,
                tags: Tags::new(pairs.collect(), view.last_token),
                moves: moves.into(),
            })
        };
        for (ply, position) in positions.iter().enumerate() {
            if let Some(&number) = numbers.get(&position.key()) {
                let game = || (Arc::clone(whole.get_or_insert_with(read)), ply);
                reached.entry(number).or_default().add(identity, ply == moves.len(), game);
            }
        }
    };
    let mut search = Search::default();
    search.other_uses.later_plies = true;
    let mut of_base = BaseObserver { observer, broken: 0 };
    let reached = group(&search, &add, base, &mut of_base)?;
    if of_base.broken > 0 {
        let games = counted(of_base.broken, "broken game");
        let warning =
            Error::value(format!("the base has {games}, of which only the sound moves count"));
        observer.notice(Notice::LeftOut(warning.with_help("`tura check` lists the faults")))?;
    }
    let novelty = |game: &&Game| {
        let line = game.main_line();
        let identity = Identity::of(game.tags().get("Date"), line.moves().iter().copied());
        let (ply, (earlier, its_ply)) =
            line.positions().iter().enumerate().rev().find_map(|(ply, position)| {
                let mut earliest = reached.get(&numbers[&position.key()])?.0.iter().flatten();
                Some((ply, earliest.find(|(earlier, _)| earlier.precedes(game, identity))?))
            })?;
        Some(Novelty {
            mv: *line.moves().get(ply)?,
            node: game.line_from(NodeId::ROOT).nth(ply + 1)?,
            before: line.positions()[ply],
            predecessor: (*its_ply < earlier.moves.len()).then(|| (Arc::clone(earlier), *its_ply)),
        })
    };
    Ok(games.iter().map(novelty).collect())
}

impl Novelty {
    /// Into the game that it was found in. What is there already is not added again.
    pub fn write_into(&self, game: &mut Game, edits: &mut Vec<Edit>) {
        game.annotate(self.node, &Notes { nags: vec![NOVELTY], ..Notes::default() }, edits);
        let Some((earlier, ply)) = &self.predecessor else { return };
        let mut cited =
            Game::of_moves(self.before, earlier.moves[*ply..].iter().copied().take(CITED_PLIES));
        let (end, headline) =
            (cited.line_from(NodeId::ROOT).last(), Comment::reflow(&earlier.tags.headline()));
        if let Some(end) = end.filter(|_| !headline.is_empty()) {
            cited.notes_mut(end).comments.push(Comment::new(headline));
        }
        game.graft_all(game.parent(self.node), &cited, NodeId::ROOT, edits);
    }

    /// The move that was played before, and by whom.
    pub fn earlier(&self) -> Option<(Move, String)> {
        self.predecessor.as_ref().map(|(game, ply)| (game.moves[*ply], game.tags.headline()))
    }
}

/// What is wrong in the base must not be taken for a fault of the games that are annotated.
struct BaseObserver<'o, O> {
    observer: &'o mut O,
    broken: usize,
}

impl<O: Observer> Observer for BaseObserver<'_, O> {
    fn notice(&mut self, notice: Notice) -> Result<()> {
        match notice {
            Notice::BrokenGame(_) => self.broken += 1,
            Notice::CutShort(error) => return Err(error),
            Notice::Progress(_)
            | Notice::DistrustedIndex(_)
            | Notice::Unindexed(..)
            | Notice::Undecodable(_) => {
                return self.observer.notice(notice);
            }
            _ => {}
        }
        Ok(())
    }
}

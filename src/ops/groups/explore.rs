//! `explore`: the moves played from a position, the first time that each line reached it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::arrangement::{Arrangement, Sortable};
use super::scores::Scores;
use super::{Sorter, Summary, group};
use crate::chess::{Color, Move, Notation, Position, PositionPattern, Rules};
use crate::error::Result;
use crate::ops::search::matcher::Match;
use crate::ops::{Heading, Request, Scale, Search, Select, Table, Variations};
use crate::query::{Cell, DataType, Environment, Type, Value};
use crate::store::{Continuation, Observer, Scan};

const COLUMNS: [&str; 6] = ["move", "games", "1-0", "draw", "0-1", "White"];

pub struct Explore {
    position: PositionPattern,
    select: Select,
    arrangement: Arrangement,
}

impl Explore {
    /// With the search to run it on.
    pub fn new(
        request: &Request,
        position: PositionPattern,
        environment: Environment,
    ) -> Result<(Search, Self)> {
        let mut columns = COLUMNS.map(Sortable::number);
        columns[0].type_of = Type::Text;
        // Each line that reaches the position has its say.
        let select = if request.variations == Variations::On { Select::All } else { Select::One };
        let matches = request.matches(environment)?;
        let search = Search { position: Some(position), counts_moves: true, select, ..matches };
        Ok((search, Self { position, select, arrangement: Arrangement::new(request, &columns)? }))
    }

    /// Most games come first, and ties bytewise.
    pub fn run(
        &self,
        search: &Search,
        notation: Notation,
        scan: Scan,
        observer: &mut impl Observer,
    ) -> Result<Table> {
        let groups = group(search, self, scan, observer)?;
        // A board that names no side may be met with either to move.
        let has_white = groups
            .iter()
            .any(|(next, played)| next.is_some() && played.before.turn() == Color::White);
        let named = |(next, Played { before, scores, .. }): (Option<Move>, Played)| {
            let dots = if has_white && before.turn() == Color::Black { "..." } else { "" };
            let name = next.map(|mv| format!("{dots}{}", notation.write(&before, mv)));
            (name.unwrap_or("(end)".into()), scores)
        };
        let mut groups: Vec<_> = groups.into_iter().map(named).collect();
        groups.sort_by_cached_key(|(name, scores)| (Reverse(scores.games()), name.clone()));

        let mut headings = COLUMNS.map(|name| Heading::new(name, DataType::Whole));
        (headings[0].data_type, headings[5].data_type) = (DataType::Text, DataType::Fraction);
        headings[1].scale =
            Some(Scale::Total(groups.iter().map(|(_, scores)| scores.games()).sum()));
        headings[5].scale = Some(Scale::Percent);
        groups.retain(|(_, scores)| self.arrangement.keeps(scores.games()));
        let row = |(name, scores): (String, Scores)| {
            let mut row = vec![Cell::Value(Value::Text(name))];
            row.extend(scores.counts());
            row.push(Cell::Decimal(scores.percent()));
            row
        };
        Ok(self.arrangement.table(headings.into(), groups.into_iter().map(row).collect(), notation))
    }

    /// In every line from here. `None` is the end of the line.
    fn next_moves(&self, Match { line, point, .. }: &Match) -> Vec<Option<Move>> {
        if (0..point.ply).any(|ply| self.position.fits(line.position(ply))) {
            return Vec::new();
        }
        match line.moves_from(point.ply)[..] {
            [] => vec![None],
            ref moves => moves.iter().copied().map(Some).collect(),
        }
    }
}

impl Sorter<Option<Move>, Played> for Explore {
    fn add(&self, found: Match, groups: &mut FxHashMap<Option<Move>, Played>) {
        let new = || Played::from(found.line.position(found.point.ply));
        if self.select == Select::One {
            let played = groups.entry(found.line.move_to(found.point.ply + 1)).or_insert_with(new);
            return played.scores.add(found.game.outcome(), None);
        }
        for next in self.next_moves(&found) {
            let Played { scores, latest_game, .. } = groups.entry(next).or_insert_with(new);
            if latest_game.replace(found.game.offset()) != Some(found.game.offset()) {
                scores.add(found.game.outcome(), None);
            }
        }
    }

    fn add_counted(&self, games: &Continuation, groups: &mut FxHashMap<Option<Move>, Played>) {
        let before = self.position.position.with_rules(Rules::Standard);
        let played = groups.entry(games.mv).or_insert_with(|| Played::from(&before));
        played.scores.merge(Scores::of_results(games.by_result));
    }
}

/// The games that have a move.
struct Played {
    before: Position,
    scores: Scores,
    /// By its offset. A game counts once, however many of its lines have the move.
    latest_game: Option<u64>,
}

impl From<&Position> for Played {
    fn from(&before: &Position) -> Self {
        Self { before, scores: Scores::default(), latest_game: None }
    }
}

impl Summary for Played {
    fn merge(&mut self, other: Self) {
        self.scores.merge(other.scores);
    }
}

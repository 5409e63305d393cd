//! FIDE's tie-breaks. The articles are those of its Play-Off and Tie-Break Regulations (C.07).

use std::cmp::Reverse;

use super::tournament::{Encounter, Kind, Player, System, Tournament};
use crate::chess::Date;
use crate::ops::groups::Scores;
use crate::query::{Fraction, Real, Total, Wide};
use crate::syntax::ast::Order;

/// From this day on, the score of a dummy opponent is capped.
const CAPPED_FROM: Date = Date { year: 2026, month: 3, day: 1 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TieBreak {
    DirectEncounter,
    BuchholzCut1,
    Buchholz,
    SonnebornBerger,
    Wins,
    Performance,
    Rating,
}

impl TieBreak {
    pub const ALL: [Self; 7] = [
        Self::DirectEncounter,
        Self::BuchholzCut1,
        Self::Buchholz,
        Self::SonnebornBerger,
        Self::Wins,
        Self::Performance,
        Self::Rating,
    ];

    pub fn name(self) -> &'static str {
        [
            "direct_encounter",
            "buchholz_cut1",
            "buchholz",
            "sonneborn_berger",
            "wins",
            "performance",
            "rating",
        ][self as usize]
    }

    pub fn abbreviation(self) -> &'static str {
        ["DE", "BH-C1", "BH", "SB", "Wins", "Perf", "Rating"][self as usize]
    }

    pub fn usual(system: System) -> &'static [Self] {
        match system {
            System::Match => &[],
            System::RoundRobin => &[Self::DirectEncounter, Self::SonnebornBerger, Self::Wins],
            System::Swiss => &[Self::BuchholzCut1, Self::Buchholz, Self::SonnebornBerger],
        }
    }
}

fn ratio(above: i64, below: i64) -> Real {
    Fraction::of(Wide::new(above.into(), below.into()))
}

/// Article 16.1.2: a bye that was asked for, or a loss by forfeit.
fn is_voluntary(game: &Encounter) -> bool {
    !game.is_played() && game.half_points() < 2
}

impl Tournament {
    /// The players, the best first, in groups that nothing parts.
    pub fn standings(&self, keys: &[(TieBreak, Order)]) -> Vec<Vec<usize>> {
        let all = (0..self.players.len()).collect();
        let by_points = parted(all, |player| Reverse(self.players[player].half_points()));
        by_points.into_iter().flat_map(|tied| self.break_tie(tied, keys)).collect()
    }

    fn break_tie(&self, mut tied: Vec<usize>, keys: &[(TieBreak, Order)]) -> Vec<Vec<usize>> {
        let (Some((&(key, order), later)), 2..) = (keys.split_first(), tied.len()) else {
            tied.sort_by_key(|&player| Reverse(self.players[player].rating));
            return vec![tied];
        };
        let mut groups = match key {
            TieBreak::DirectEncounter => self.by_direct_encounter(tied),
            _ => parted(tied, |player| Reverse(self.tie_break(player, key))),
        };
        if order == Order::Ascending {
            groups.reverse();
        }
        groups.into_iter().flat_map(|tied| self.break_tie(tied, later)).collect()
    }

    /// A direct encounter is among all who have the same points, if all of them have met.
    pub fn tie_break(&self, player: usize, key: TieBreak) -> Real {
        let own = &self.players[player];
        let opponents =
            || own.games.iter().filter_map(|game| Some((game, self.opposition(own, game)?)));
        let buchholz = || opponents().map(|(_, score)| score).sum::<i64>();
        match key {
            TieBreak::DirectEncounter => {
                let is_tied =
                    |&other: &usize| self.players[other].half_points() == own.half_points();
                let tied: Vec<_> = (0..self.players.len()).filter(is_tied).collect();
                let has_met_all = |&one: &usize| self.among(one, &tied).1 == 0;
                Fraction::of(self.among(player, &tied).0)
                    .filter(|_| tied.len() > 1 && tied.iter().all(has_met_all))
            }
            // Article 16.5: a round that the player chose to miss is cut before any other.
            TieBreak::BuchholzCut1 => {
                let is_kept = |game| self.system != System::Swiss || !is_voluntary(game);
                let cut = opponents().map(|(game, score)| (is_kept(game), score)).min();
                ratio(buchholz() - cut.map_or(0, |(_, score)| score), 2)
            }
            TieBreak::Buchholz => ratio(buchholz(), 2),
            TieBreak::SonnebornBerger => {
                ratio(opponents().map(|(game, score)| game.half_points() * score).sum(), 4)
            }
            TieBreak::Wins => ratio(own.games.iter().map(|game| game.half_points() / 2).sum(), 1),
            TieBreak::Performance => {
                let mut scores = Scores::default();
                for game in
                    own.games.iter().filter(|game| game.is_played() && game.result.is_known())
                {
                    scores.add(game.result, game.opponent().and_then(|it| self.players[it].rating));
                }
                scores.total(Total::Performance).number()
            }
            TieBreak::Rating => own.rating.map(Fraction::from),
        }
    }

    /// The half points that a round's opponent counts as. Article 15.2: outside a Swiss, a forfeit is as any game.
    fn opposition(&self, player: &Player, game: &Encounter) -> Option<i64> {
        if self.system != System::Swiss {
            return Some(self.players[game.opponent()?].half_points());
        }
        let opponent = game.opponent().map(|opponent| adjusted_score(&self.players[opponent]));
        // Article 16.4: in an unplayed round, a player meets a dummy with their own score.
        Some(match opponent {
            Some(score) if game.is_played() => score,
            _ if self.start.is_some_and(|start| start < CAPPED_FROM.digits()) => {
                player.half_points()
            }
            cap => player.half_points().min(cap.unwrap_or(self.rounds as i64)),
        })
    }

    /// Article 6. It is applied again to those whom it leaves tied.
    fn by_direct_encounter(&self, tied: Vec<usize>) -> Vec<Vec<usize>> {
        let scores: Vec<_> = tied.iter().map(|&player| self.among(player, &tied)).collect();
        let of = |player| scores[tied.iter().position(|&it| it == player).unwrap_or_default()];
        let groups = if scores.iter().all(|&(_, unmet)| unmet == 0) {
            parted(tied.clone(), |player| Reverse(of(player).0))
        } else {
            // Article 6.3: one is first who would be whatever the missing games had given.
            let mut rest = tied.clone();
            let mut groups = Vec::new();
            let is_beyond =
                |one: usize, other: usize| one == other || of(one).0 > of(other).0 + of(other).1;
            while let Some(first) =
                rest.iter().position(|&one| rest.iter().all(|&other| is_beyond(one, other)))
            {
                groups.push(vec![rest.remove(first)]);
            }
            groups.extend((!rest.is_empty()).then_some(rest));
            groups
        };
        if groups.len() == 1 {
            return groups;
        }
        groups.into_iter().flat_map(|tied| self.by_direct_encounter(tied)).collect()
    }

    /// A player's points against the others, as the mean of their games with each, and how many are unmet.
    fn among(&self, player: usize, tied: &[usize]) -> (Wide, i128) {
        let counts = |game: &&Encounter| {
            game.result.is_known() && (game.is_played() || self.system != System::Swiss)
        };
        let others = tied.iter().filter(|&&other| other != player);
        others.fold((Wide::default(), 0), |(points, unmet), &other| {
            let games: Vec<_> = self.players[player]
                .against(other)
                .filter(counts)
                .map(Encounter::half_points)
                .collect();
            match games.len() {
                0 => (points, unmet + 1),
                count => {
                    (points + Wide::new(games.iter().sum::<i64>().into(), 2 * count as i128), unmet)
                }
            }
        })
    }
}

/// Article 16.3: for the opponents, a bye that was asked for is a draw if the player never came back.
fn adjusted_score(player: &Player) -> i64 {
    let gone = player.games.iter().rposition(|game| !is_voluntary(game)).map_or(0, |last| last + 1);
    let score = |(round, game): (usize, &Encounter)| match game.kind {
        Kind::Bye | Kind::Absence if round >= gone => 1,
        _ => game.half_points(),
    };
    player.games.iter().enumerate().map(score).sum()
}

/// Into groups with the same key, the least first.
fn parted<K: Ord>(players: Vec<usize>, key: impl Fn(usize) -> K) -> Vec<Vec<usize>> {
    let mut keyed: Vec<_> = players.into_iter().map(|player| (key(player), player)).collect();
    keyed.sort();
    let groups = keyed.chunk_by(|one, other| one.0 == other.0);
    groups.map(|group| group.iter().map(|&(_, player)| player).collect()).collect()
}

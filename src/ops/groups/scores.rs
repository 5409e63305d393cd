//! How the games of a group ended.

use std::borrow::Cow;

use super::Summary;
use crate::chess::{GameResult, color_name};
use crate::ops::search::matcher::Match;
use crate::query::{Cell, Fraction, GameMeta, Number, Total, Value, Wide};

/// The side's result, with the opponent's rating if the game was played. `None` if it is unfinished, or
/// the side is a bye.
pub fn scored(Match { meta, point, .. }: &Match) -> Option<(GameResult, Number)> {
    let result = meta.outcome_for(point.side);
    if !result.is_known() || meta.tag(color_name(point.side)).is_some_and(|name| is_bye(&name)) {
        return None;
    }
    Some((result, meta.rating(!point.side).filter(|_| !is_unplayed(*meta))))
}

/// Many files have results alone, so a lack of moves tells nothing.
pub fn is_unplayed(meta: &impl GameMeta) -> bool {
    let says_so =
        |how: Cow<str>| ["unplayed", "forfeit"].iter().any(|word| how.eq_ignore_ascii_case(word));
    meta.award().is_some() || meta.tag("Termination").is_some_and(says_so)
}

pub fn is_bye(name: &str) -> bool {
    name.trim_matches(|letter: char| !letter.is_alphanumeric()).eq_ignore_ascii_case("bye")
}

/// From White's side. A game that is seen from Black's is added with its result flipped.
#[derive(Default)]
pub struct Scores {
    by_result: [u64; GameResult::ALL.len()],
    rated_games: u64,
    /// Over the rated games: the opponent's rating, with 400 more for a win and 400 less for a loss.
    rated_total: i128,
}

impl Scores {
    /// The counts are in the order of [`GameResult::ALL`].
    pub fn of_results(by_result: [u64; GameResult::ALL.len()]) -> Self {
        Self { by_result, ..Self::default() }
    }

    pub fn add(&mut self, result: GameResult, opponent_rating: Number) {
        const RATING_SWING: i128 = 400;
        self.by_result[result as usize] += 1;
        if let Some(rating) = opponent_rating {
            self.rated_games += 1;
            self.rated_total += i128::from(rating)
                + match result {
                    GameResult::WhiteWins => RATING_SWING,
                    GameResult::BlackWins => -RATING_SWING,
                    GameResult::Draw | GameResult::Unknown => 0,
                };
        }
    }

    pub fn games(&self) -> u64 {
        self.by_result.iter().sum()
    }

    fn ending_in(&self, result: GameResult) -> u64 {
        self.by_result[result as usize]
    }

    pub fn half_points(&self) -> u64 {
        2 * self.ending_in(GameResult::WhiteWins) + self.ending_in(GameResult::Draw)
    }

    /// Games, wins, draws and losses.
    pub fn counts(&self) -> [Cell; 4] {
        let [wins, draws, losses] =
            [GameResult::WhiteWins, GameResult::Draw, GameResult::BlackWins]
                .map(|result| self.ending_in(result));
        [self.games(), wins, draws, losses].map(Cell::count)
    }

    pub fn total(&self, total: Total) -> Value {
        let ratio = |above: u64, below: u64| {
            (below > 0).then(|| Fraction::of(Wide::new(above.into(), below.into()))).flatten()
        };
        let finished = self.games() - self.ending_in(GameResult::Unknown);
        Value::from(match total {
            Total::Count | Total::Games => ratio(self.games(), 1),
            Total::Wins => ratio(self.ending_in(GameResult::WhiteWins), 1),
            Total::Draws => ratio(self.ending_in(GameResult::Draw), 1),
            Total::Losses => ratio(self.ending_in(GameResult::BlackWins), 1),
            Total::Points => ratio(self.half_points(), 2),
            Total::Score => ratio(50 * self.half_points(), finished),
            Total::Performance => self.performance().map(Fraction::from),
        })
    }

    /// The share of the points, in the games that have a result.
    pub fn percent(&self) -> Option<f64> {
        self.total(Total::Score).number().map(Fraction::to_f64)
    }

    fn performance(&self) -> Number {
        let mean = self.rated_total as f64 / self.rated_games as f64;
        (self.rated_games > 0).then(|| mean.round_ties_even() as i64)
    }
}

impl Summary for Scores {
    fn merge(&mut self, other: Self) {
        self.by_result.iter_mut().zip(other.by_result).for_each(|(count, more)| *count += more);
        self.rated_games += other.rated_games;
        self.rated_total += other.rated_total;
    }
}

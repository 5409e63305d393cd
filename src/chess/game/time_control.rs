//! The TimeControl tag, and the time that a move took by the clocks.

use std::time::Duration;

use smallvec::SmallVec;

use crate::chess::notes::commands::duration;

const DAY: Duration = Duration::from_secs(86_400);
const SECOND: Duration = Duration::from_secs(1);

/// It has at least one period, and the last is repeated.
#[derive(Clone)]
pub struct TimeControl(SmallVec<[Period; 3]>);

#[derive(Clone, Copy)]
struct Period {
    /// `None` is the rest of the game.
    moves: Option<u32>,
    time: Duration,
    increment: Duration,
}

impl Period {
    /// `300`, `180+2` or `40/5400+30`.
    fn parse(text: &str) -> Option<Self> {
        let seconds = |text: &str| duration(text.trim().as_bytes());
        let (moves, rest) = match text.split_once('/') {
            Some((moves, rest)) => (moves.trim().parse().ok()?, rest),
            None => (0, text),
        };
        let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let moves = Some(moves).filter(|&moves| moves > 0);
        Some(Self { moves, time: seconds(time)?, increment: seconds(increment)? })
    }
}

impl TimeControl {
    pub const TAG: &str = "TimeControl";

    /// `:` parts one period from the next.
    pub fn parse(text: &str) -> Option<Self> {
        text.split(':').map(Period::parse).collect::<Option<_>>().map(Self)
    }

    /// Of the first period.
    pub fn increment(&self) -> Duration {
        self.0[0].increment
    }

    /// On Lichess a first move takes no time, so half the time is left only to one who has gone berserk.
    pub fn shows_berserk(&self, first_clock: Duration) -> bool {
        matches!(self.0[..], [Period { moves: None, time, .. }] if time.abs_diff(2 * first_clock) <= SECOND)
    }

    /// A berserk player gets no increment.
    #[must_use]
    pub fn berserk(mut self) -> Self {
        self.0[0].increment = Duration::ZERO;
        self
    }

    /// By the mover's clock before a move, after it, and after the next if that is known. `None` where the
    /// clocks cannot tell: in a game of days for a move they start afresh, and in any game someone may have
    /// added time.
    pub fn spent(
        &self,
        move_number: u32,
        [had, left]: [Duration; 2],
        later: impl Fn() -> Option<Duration>,
    ) -> Option<Duration> {
        if self.0[0].time >= DAY {
            return None;
        }
        if let [Period { moves: None, increment, .. }] = self.0[..] {
            return (had + increment).checked_sub(left);
        }
        let (period, next) = self.period_of(move_number);
        // Some clocks add a period's time a move late: they show less than that, or rise only then.
        let rises_later =
            |next: &Period| later().is_some_and(|later| later > left + next.increment);
        let due = next.filter(|next| next.time <= left && !rises_later(next));
        let begun = move_number
            .checked_sub(1)
            .filter(|&last| last > 0)
            .and_then(|last| self.period_of(last).1);
        let overdue = begun.filter(|begun| left > had + begun.increment);
        let added: Duration = due.iter().chain(&overdue).map(|period| period.time).sum();
        (had + period.increment + added).checked_sub(left)
    }

    /// With the next, if the move is the last of its own.
    fn period_of(&self, mut move_number: u32) -> (Period, Option<Period>) {
        let last = self.0[self.0.len() - 1];
        for pair in self.0.windows(2) {
            match pair[0].moves {
                Some(moves) if move_number > moves => move_number -= moves,
                moves => return (pair[0], (moves == Some(move_number)).then_some(pair[1])),
            }
        }
        (last, last.moves.filter(|&moves| move_number.is_multiple_of(moves)).map(|_| last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_takes_what_the_clock_has_lost_and_gained() {
        for (control, move_number, had, left, spent) in [
            ("180+2", 9, 100, 95, Some(7)),
            ("180+2", 9, 100, 117, None),
            ("40/5400+30:1800+30", 39, 100, 70, Some(60)),
            ("40/5400+30:1800+30", 40, 100, 1870, Some(60)),
            ("40/5400+30:1800+30", 40, 100, 70, Some(60)),
            ("40/5400+30:1800+30", 41, 70, 1840, Some(60)),
            ("40/7200:20/3600:900+30", 41, 3700, 3600, Some(100)),
            ("40/7200:20/3600:900+30", 60, 100, 950, Some(50)),
            ("40/7200:20/3600:900+30", 61, 950, 960, Some(20)),
            ("40/60", 80, 10, 69, Some(1)),
            ("1/86400", 2, 7200, 3600, None),
        ] {
            let [had, left] = [had, left].map(Duration::from_secs);
            let found =
                TimeControl::parse(control).unwrap().spent(move_number, [had, left], || None);
            assert_eq!(found, spent.map(Duration::from_secs), "{control} at {move_number}");
        }
        let [had, left, later] = [2000, 1990, 3780].map(Duration::from_secs);
        let late =
            TimeControl::parse("40/5400:1800").unwrap().spent(40, [had, left], || Some(later));
        assert_eq!(late, Some(Duration::from_secs(10)));
        for unknown in ["", "?", "-", "*180", "90 min", "40/"] {
            assert!(TimeControl::parse(unknown).is_none(), "{unknown}");
        }
    }
}

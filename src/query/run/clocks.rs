//! The time that a move took, by its comments or by the clocks.

use std::time::Duration;

use super::Point;
use crate::chess::{Color, TimeControl};

/// What a game's tags say of its clocks. It is read once, since a search asks at every ply.
pub struct Timing {
    usual: TimeControl,
    berserk: TimeControl,
    is_said_berserk: [bool; Color::NUM],
}

fn timing<'a>(point: &Point<'a>) -> Option<&'a Timing> {
    let is_true =
        |tag| point.context.meta.tag(tag).is_some_and(|said| said == "true" || said == "1");
    let read = || {
        let usual = time_control(point)?;
        // Going berserk changes only the increment.
        let is_said_berserk = ["WhiteBerserk", "BlackBerserk"]
            .map(|tag| !usual.increment().is_zero() && is_true(tag));
        Some(Timing { berserk: usual.clone().berserk(), usual, is_said_berserk })
    };
    point.scratch().timing.get_or_init(read).as_ref()
}

/// It asks for no other tag, so an index can answer a test of it from one column.
pub fn time_control(point: &Point) -> Option<TimeControl> {
    TimeControl::parse(&point.context.meta.tag(TimeControl::TAG)?)
}

/// On the move just played.
pub fn spent(point: &Point) -> Option<Duration> {
    let noted = point.clock_eval();
    noted.spent.or_else(|| by_clocks(point, noted.clock?))
}

fn by_clocks(point: &Point, left: Duration) -> Option<Duration> {
    let clock_at = |ply| point.unflipped_clock_eval(ply).clock;
    let had = clock_at(point.ply.checked_sub(2)?)?;
    let Timing { usual, berserk, is_said_berserk } = timing(point)?;
    let before = point.unflipped_position(point.ply - 1);
    let shows_berserk = || {
        point.unflipped_position(0).move_number() == 1
            && clock_at(2 - point.ply % 2).is_some_and(|first| usual.shows_berserk(first))
    };
    let is_berserk = !usual.increment().is_zero()
        && (is_said_berserk[before.turn() as usize] || shows_berserk());
    let later = || Some(point.ply + 2).filter(|&ply| ply <= point.last_ply()).and_then(clock_at);
    if is_berserk { berserk } else { usual }.spent(before.move_number(), [had, left], later)
}

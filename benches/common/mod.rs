//! What the benchmarks share. `tura` is always timed as a whole process, start-up included.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub fn tura(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tura"));
    command.args(arguments).stdin(Stdio::null());
    command
}

/// What a command prints. It must succeed.
pub fn output(command: &mut Command) -> String {
    let done = command.output().expect("the program starts");
    assert!(done.status.success(), "{command:?}: {}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8_lossy(&done.stdout).trim_end().into()
}

/// How long some work took, and its answer.
pub type Lap = (Duration, String);

pub fn timed(work: impl FnOnce() -> String) -> Lap {
    let start = Instant::now();
    let answer = work();
    (start.elapsed(), answer)
}

/// The median lap of each contender. They take turns, so that a slow spell of the machine falls on all
/// alike.
pub fn race<const N: usize>(rounds: usize, contenders: [&dyn Fn() -> String; N]) -> [Lap; N] {
    medians(rounds, || contenders.map(timed).into()).try_into().expect("a lap for each")
}

/// As [`race`], where each round gives a lap for each contender.
pub fn medians(rounds: usize, round: impl Fn() -> Vec<Lap>) -> Vec<Lap> {
    let rounds: Vec<_> = (0..rounds).map(|_| round()).collect();
    let median = |contender: usize| {
        let mut laps: Vec<_> = rounds.iter().map(|laps| laps[contender].clone()).collect();
        laps.sort();
        laps.swap_remove(laps.len() / 2)
    };
    (0..rounds[0].len()).map(median).collect()
}

pub fn row(work: &str, time: Duration, remark: &str) {
    println!("{work:<52}{:>10.1} ms   {remark}", time.as_secs_f64() * 1e3);
}

/// All of them, or the one that `--only=NAME` names.
pub fn run_sections(sections: &[(&str, &dyn Fn())]) {
    let only =
        std::env::args().find_map(|argument| Some(argument.strip_prefix("--only=")?.to_owned()));
    for (name, run) in sections {
        if only.as_ref().is_none_or(|only| only == name) {
            run();
        }
    }
}

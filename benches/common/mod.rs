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

/// The median time of each contender, and its answer. They take turns, so that a slow spell of the
/// machine falls on all alike.
pub fn race<const N: usize>(
    rounds: usize,
    contenders: [&dyn Fn() -> String; N],
) -> [(Duration, String); N] {
    let mut laps = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (contender, laps) in contenders.iter().zip(&mut laps) {
            let start = Instant::now();
            let answer = contender();
            laps.push((start.elapsed(), answer));
        }
    }
    laps.map(|mut laps| {
        laps.sort();
        laps.swap_remove(rounds / 2)
    })
}

pub fn row(work: &str, time: Duration, remark: &str) {
    println!("{work:<52}{:>10.1} ms   {remark}", time.as_secs_f64() * 1e3);
}

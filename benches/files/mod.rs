//! What the benchmarks over files of games share.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::common::row;

/// Those that are no flags.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect()
}

pub fn read(path: &str) -> Vec<u8> {
    fs::read(path).expect("the games can be read")
}

pub fn store(folder: &TempDir, name: &str, bytes: &[u8]) -> String {
    let path = folder.path().join(name);
    fs::write(&path, bytes).expect("the games can be written");
    path.to_str().expect("the path is UTF-8").to_owned()
}

pub fn ratio(work: &str, ours: Duration, theirs: Duration) {
    row(work, ours, &format!("{:.2} times as fast", theirs.div_duration_f64(ours)));
}

pub fn multiple(work: &str, time: Duration, unit: Duration) {
    row(work, time, &format!("{:.2} times as long", time.div_duration_f64(unit)));
}

/// From the kernel's high-water mark, so only on Linux.
pub fn peak_megabytes(command: &mut Command) -> Option<f64> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    let mut peak = None;
    while child.try_wait().ok()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok()
        });
        peak = kilobytes.or(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    Some(peak? / 1e3)
}

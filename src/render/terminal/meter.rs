//! The progress bar of long work.

use std::time::Duration;
use std::{fmt, thread};

use indicatif::{
    HumanDuration, ProgressBar, ProgressDrawTarget, ProgressState, ProgressStyle, WeakProgressBar,
};

use crate::render::Meter;

/// Work that ends sooner than this shows no bar at all.
const DELAY: Duration = Duration::from_millis(300);
const STEPS: u64 = 1 << 40;

/// Drawn on standard error, and wiped when dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(label: &str) -> Self {
        let bar = ProgressBar::hidden().with_prefix(label.to_owned());
        bar.set_style(style("{prefix} {elapsed} {msg}"));
        // By the clock, since slow work may have nothing to report for a long time.
        let waiting = bar.downgrade();
        let _ = thread::Builder::new().spawn(move || {
            thread::sleep(DELAY);
            if let Some(bar) = waiting.upgrade().filter(|bar| !bar.is_finished()) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(DELAY);
            }
        });
        Self(bar)
    }

    pub fn downgrade(&self) -> WeakProgressBar {
        self.0.downgrade()
    }

    fn measure(&self, total: u64) {
        if self.0.length().is_none() {
            self.0.set_length(total);
            let bar = style("{prefix} [{bar:24}] {percent:>3}%  {time}  {msg}");
            self.0.set_style(bar.with_key("time", time));
        }
    }
}

impl Meter for Bar {
    fn advance(&self, share: f64) {
        self.measure(STEPS);
        self.0.inc((share * STEPS as f64) as u64);
    }

    fn set_position(&self, done: u64, total: u64) {
        self.measure(total);
        self.0.set_position(done);
    }

    fn set_message(&self, words: &dyn Fn(Duration) -> String) {
        self.0.set_message(words(self.0.elapsed()));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// Until some of the work is done, nothing tells how much is left.
fn time(state: &ProgressState, out: &mut dyn fmt::Write) {
    let _ = match state.pos() {
        0 => write!(out, "{:#} so far", HumanDuration(state.elapsed())),
        _ => write!(out, "{:#} left", HumanDuration(state.eta())),
    };
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}

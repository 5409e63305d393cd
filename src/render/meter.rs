//! The progress bar of long work.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Work that ends sooner than this shows no bar at all.
const PATIENCE: Duration = Duration::from_millis(300);
const STEPS: u64 = 1 << 40;

/// Drawn on standard error, and wiped when dropped.
pub struct Meter {
    bar: ProgressBar,
    is_watched: bool,
}

impl Meter {
    pub fn hidden() -> Self {
        Self { bar: ProgressBar::hidden(), is_watched: false }
    }

    pub(super) fn visible(label: &str) -> Self {
        let bar = ProgressBar::hidden()
            .with_prefix(label.to_owned())
            .with_finish(ProgressFinish::AndClear);
        bar.set_style(style("{prefix} {elapsed} {msg}"));
        Self { bar, is_watched: true }
    }

    /// Adds a share of the whole work, which is 1.
    pub fn advance(&self, share: f64) {
        if self.is_watched {
            self.measure(STEPS);
            self.bar.inc((share * STEPS as f64) as u64);
        }
    }

    /// Without a total there is no bar, only the time and the words.
    pub fn reach(&self, done: u64, total: Option<u64>) {
        if let Some(total) = total.filter(|_| self.is_watched) {
            self.measure(total);
            self.bar.set_position(done);
        }
    }

    fn measure(&self, total: u64) {
        if self.bar.length().is_none() {
            self.bar.set_length(total);
            self.bar.set_style(style("{prefix} [{bar:24}] {percent:>3}%  {eta} left  {msg}"));
        }
        self.reveal();
    }

    /// Sets the words after the bar, which are made from the time so far.
    pub fn say(&self, words: impl FnOnce(Duration) -> String) {
        if self.is_watched {
            self.bar.set_message(words(self.bar.elapsed()));
            self.reveal();
        }
    }

    /// Takes the bar off the screen while something else is written.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }

    fn reveal(&self) {
        if self.bar.is_hidden() && self.bar.elapsed() >= PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}

//! How long the fuzz tests run: a few seeded rounds, or for `TURA_FUZZ_SECONDS` on fresh seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;

/// Each round has a seed of its own, which a failure names. `TURA_FUZZ_SEED` runs just that one.
pub fn repeat(rounds: u64, round: impl Fn(&mut Rng)) {
    let setting =
        |name| std::env::var(name).ok().map(|value| value.parse::<u64>().expect("a number"));
    let run = |seed| {
        assert!(
            catch_unwind(AssertUnwindSafe(|| round(&mut Rng::with_seed(seed)))).is_ok(),
            "TURA_FUZZ_SEED={seed}"
        )
    };
    match (setting("TURA_FUZZ_SEED"), setting("TURA_FUZZ_SECONDS")) {
        (Some(seed), _) => run(seed),
        (None, None) => (0..rounds).for_each(run),
        (None, Some(seconds)) => {
            let end = Instant::now() + Duration::from_secs(seconds);
            let seeds = std::iter::from_fn(|| (Instant::now() < end).then(|| fastrand::u64(..)));
            println!("{} rounds", seeds.map(run).count());
        }
    }
}

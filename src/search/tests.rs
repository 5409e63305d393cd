//! A search gives the same matches however it is run, and the same as the session's own game.

use std::num::NonZeroUsize;
use std::ops::ControlFlow::Continue;

use fastrand::Rng;

use super::*;
use crate::interrupt::Interrupt;
use crate::pgn::ReadOptions;
use crate::pgn::testing::random_file;
use crate::query::{Names, Query};
use crate::source::Source;
use crate::syntax::parse_expression;

const CONDITIONS: &[&str] = &[
    "mate or stalemate",
    "Nf3 and pe5",
    "check and light & B",
    "capture then mate",
    "@WhiteElo > 2500 and check",
    "either(@Result == \"1-0\" and promotion)",
    "clock == 90 or eval < 0",
    "capture then capture then later(castling)",
    "last and pgn contains \"below\"",
];

fn survey(threads: usize) -> Survey {
    let threads = NonZeroUsize::new(threads).unwrap();
    Survey {
        options: ReadOptions::default(),
        threads,
        interrupt: Interrupt::default(),
        needs_text: false,
    }
}

fn matches(
    condition: &str,
    collection: &Collection,
    threads: usize,
    is_thorough: bool,
) -> Vec<(Spot, String)> {
    let (source, names) = (Source::new("test", condition), Names::default());
    let query = Query::new(&parse_expression(condition).unwrap(), &source, &names, "find").unwrap();
    let (search, mut found) =
        (Search { select: Select::All, is_thorough, ..Search::new(Some(&query)) }, Vec::new());
    let take = |event| {
        if let Event::Found(spot, fen) = event {
            found.push((spot, fen));
        }
        Ok(Continue(()))
    };
    search
        .run(collection, &survey(threads), |found| Hit::of(found).position().fen(), take)
        .unwrap();
    found
}

#[test]
fn matches_are_the_same_streamed_or_opened_on_any_number_of_threads() {
    let (mut rng, folder) = (Rng::with_seed(7), tempfile::tempdir().unwrap());
    let paths = ["a.pgn", "b.pgn"].map(|name| folder.path().join(name));
    for (path, games) in paths.iter().zip([100, 900]) {
        std::fs::write(path, random_file(&mut rng, games, games / 10)).unwrap();
    }
    let open = |budget| Collection::open(&paths, budget, &survey(2), |_| Ok(())).unwrap();
    let collections = [Collection::of(&paths).unwrap(), open(usize::MAX), open(150_000)];
    assert_eq!(collections.each_ref().map(|collection| collection.streamed().count()), [2, 0, 1]);
    for condition in CONDITIONS {
        // Put this way, no ply and no game can be ruled out unasked.
        let expected =
            matches(&format!("false or ({condition}) or ply < 0"), &collections[0], 1, true);
        assert!(expected.iter().any(|(spot, _)| spot.file == 1), "{condition} finds something");
        for (collection, threads) in
            collections.iter().flat_map(|collection| [(collection, 1), (collection, 3)])
        {
            assert!(
                matches(condition, collection, threads, false) == expected,
                "{condition} on {threads} threads"
            );
        }
    }
}

//! Tables, groups, filters and sides against what plain rows say, on random games.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use fastrand::Rng;

use super::searches::fill;
use crate::Session;
use crate::pgn::testing::random_file;

/// A session on a file of several chunks.
fn opened(rng: &mut Rng, folder: &tempfile::TempDir) -> Session {
    let path = folder.path().join("games.pgn");
    std::fs::write(&path, random_file(rng, 400, 10)).unwrap();
    let mut session = Session::new();
    session.state.settings.threads = NonZeroUsize::new(3);
    session.run(&format!("open {path:?}")).unwrap();
    session
}

fn rows(session: &mut Session, command: &str) -> Vec<Vec<String>> {
    let values = session.run(command).unwrap_or_else(|error| panic!("{command}\n{error}"));
    let text: String = values.iter().map(ToString::to_string).collect();
    text.lines().map(|line| line.split('\t').map(String::from).collect()).collect()
}

#[test]
fn a_tally_sums_up_the_rows_of_the_same_table() {
    let mut rng = Rng::with_seed(11);
    let folder = tempfile::tempdir().unwrap();
    let session = &mut opened(&mut rng, &folder);
    for round in 0..12 {
        // With `ply` in the condition, an aggregate may stay at the first position.
        let [key, number, condition] =
            ["$C", "$N", "$C and ply >= 0"].map(|form| fill(form, 1, &mut rng));
        let all = if round % 2 == 0 { "all" } else { "" };
        let key = if round % 3 == 0 { format!("text(side, {key})") } else { key };
        let mut groups = BTreeMap::<String, Vec<Option<i64>>>::new();
        for row in rows(session, &format!("table {all} {key}, {number} where {condition}")) {
            groups.entry(row[0].clone()).or_default().push(row[1].parse().ok());
        }
        let summed = |(key, numbers): (String, Vec<Option<i64>>)| {
            let known: Vec<i64> = numbers.iter().flatten().copied().collect();
            let sum: i64 = known.iter().sum();
            let [mean, lowest] = match known.iter().min() {
                Some(lowest) => {
                    [format!("{:.1}", sum as f64 / known.len() as f64), lowest.to_string()]
                }
                None => ["none".into(), "none".into()],
            };
            vec![numbers.len().to_string(), key, sum.to_string(), mean, lowest]
        };
        let mut expected: Vec<_> = groups.into_iter().map(summed).collect();
        expected.sort_by_key(|row| -row[0].parse::<i64>().unwrap());
        let tally = format!(
            "tally {all} {key}, sum({number}), mean({number}), min({number}) where {condition}"
        );
        assert_eq!(rows(session, &tally), expected, "{tally}");
    }
}

#[test]
fn filters_keep_the_sides_of_games_at_which_each_condition_holds_somewhere() {
    const GAME: &str = "pgn, side";
    let mut rng = Rng::with_seed(12);
    let folder = tempfile::tempdir().unwrap();
    let session = &mut opened(&mut rng, &folder);
    let mut kept_any = false;
    for _ in 0..4 {
        let conditions =
            ["won or $C and to & mine & queens", "$C"].map(|form| fill(form, 1, &mut rng));
        let [first, second] = conditions.each_ref().map(|condition| {
            BTreeSet::from_iter(rows(
                session,
                &format!("filter off; table {GAME} where {condition}"),
            ))
        });
        let [one, other] = &conditions;
        let filtered = rows(session, &format!("filter {one}; filter {other}; table {GAME}"));
        kept_any |= !filtered.is_empty();
        assert!(BTreeSet::from_iter(filtered) == &first & &second, "{one}\n{other}");
    }
    assert!(kept_any);
}

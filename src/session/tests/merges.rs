//! Merging, books and duplicates, against naive versions, on games that have much in common.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use fastrand::Rng;

use super::printed;
use super::searches::workers;
use crate::chess::{
    Color, Game, GameBuilder, GameResult, Move, NodeId, Notation, Position, Role, Tags, Visit,
};
use crate::error::Result;
use crate::fuzzing::seeds;
use crate::ops::{self, MergeRequest, Merged, Search};
use crate::pgn::ReadOptions;
use crate::store::{Collection, Notice, Scan};

/// Knights go out and back, which makes for transpositions.
fn add_line(builder: &mut GameBuilder, mut position: Position, depth: usize, rng: &mut Rng) {
    for _ in 0..rng.usize(1..6) {
        let mut moves = position.legal_moves();
        moves.retain(|mv| mv.role() == Some(Role::Knight));
        let Some(&mv) = rng.choice(&moves[..moves.len().min(3)]) else { return };
        builder.play(mv);
        while depth > 0 && rng.u8(..5) == 0 {
            builder.open_variation();
            add_line(builder, position, depth - 1, rng);
            builder.close_variation();
        }
        position.play(mv);
    }
}

fn write_games(path: &Path, rng: &mut Rng) -> Vec<Game> {
    let game = |_| {
        let mut builder = GameBuilder::new(Position::START);
        add_line(&mut builder, Position::START, 2, rng);
        let mut tags = Tags::default();
        tags.add("White", rng.choice(["Anna", "ÁNNA, B", "Ann", "Dan"]).unwrap());
        tags.add("Result", rng.choice(GameResult::ALL).unwrap().text());
        builder.finish().with_tags(tags)
    };
    let games: Vec<Game> = (0..40).map(game).collect();
    let texts: Vec<_> = games.iter().map(|game| game.pgn(Notation::SAN)).collect();
    fs::write(path, texts.join("\n\n")).unwrap();
    games
}

/// The moves from the start to each node, with the node.
fn paths(game: &Game) -> Vec<(Vec<Move>, NodeId)> {
    let mut paths = vec![(Vec::new(), NodeId::ROOT)];
    let mut done = 0;
    while let Some((path, node)) = paths.get(done).cloned() {
        let longer = |&child: &NodeId| ([&path[..], &[game.move_to(child)]].concat(), child);
        paths.extend(game.children(node).iter().map(longer));
        done += 1;
    }
    paths
}

fn merged<T>(
    path: &Path,
    request: MergeRequest,
    merge: impl Fn(&MergeRequest, Scan, &mut Vec<Notice>) -> Result<Merged<T>>,
) -> T {
    let collection = &Collection::streamed(&[path], ReadOptions::default()).unwrap();
    merge(&request, Scan { collection, workers: &workers(2) }, &mut Vec::new()).unwrap().product
}

fn tree_of(request: &MergeRequest, scan: Scan, notices: &mut Vec<Notice>) -> Result<Merged<Game>> {
    request.tree(None, scan, notices)
}

fn request(plies: Option<usize>, least_games: usize) -> MergeRequest {
    MergeRequest { games: Search::default(), plies, least_games, side: None }
}

#[test]
fn fuzz_a_merge_has_the_lines_of_enough_games_with_the_most_played_first() {
    let file = tempfile::NamedTempFile::new().unwrap();
    seeds::repeat(40, |rng| {
        let games = write_games(file.path(), rng);
        let (plies, least_games) = (rng.usize(1..8), rng.usize(1..4));
        let mut holders: HashMap<Vec<Move>, HashSet<usize>> = HashMap::new();
        for (number, game) in games.iter().enumerate() {
            for (path, _) in paths(game) {
                holders.entry(path).or_default().insert(number);
            }
        }
        holders.retain(|path, games| path.len() <= plies && games.len() >= least_games);

        let tree = merged(file.path(), request(Some(plies), least_games), tree_of);
        let found = paths(&tree);
        assert_eq!(found.len(), holders.len());
        for (path, node) in found {
            assert!(holders.contains_key(&path));
            let rank = |&child: &NodeId| {
                let line = [&path[..], &[tree.move_to(child)]].concat();
                let played =
                    games.iter().filter(|game| game.main_line().moves().starts_with(&line));
                (Reverse(played.count()), holders[&line].iter().min())
            };
            assert!(tree.children(node).iter().is_sorted_by_key(rank));
        }
    });
}

#[test]
fn fuzz_a_book_of_either_kind_has_each_move_by_its_position() {
    let folder = tempfile::tempdir().unwrap();
    let (pgn, bin) = (folder.path().join("book.pgn"), folder.path().join("book.bin"));
    seeds::repeat(20, |rng| {
        let mut played: Vec<(Position, Move)> = Vec::new();
        let mut holders: HashMap<_, HashSet<usize>> = HashMap::new();
        for (number, game) in write_games(&pgn, rng).iter().enumerate() {
            for visit in game.walk() {
                if let Visit::Move(node, before) = visit {
                    played.push((before, game.move_to(node)));
                    holders.entry((before.key(), game.move_to(node))).or_default().insert(number);
                }
            }
        }
        let least_games = rng.usize(1..4);
        let written = merged(&pgn, request(None, least_games), MergeRequest::book);
        fs::write(&bin, written.bytes()).unwrap();
        for (path, least_games) in [(&pgn, 1), (&bin, least_games)] {
            let book =
                ops::load_book(path, ReadOptions::default(), &workers(2), &mut Vec::new()).unwrap();
            for (position, _) in &played {
                let here = played.iter().filter(|(before, _)| before.repeats(position));
                let mut expected: HashSet<Move> = here.map(|&(_, mv)| mv).collect();
                expected.retain(|&mv| holders[&(position.key(), mv)].len() >= least_games);
                let moves = book.moves(position).unwrap();
                assert_eq!(moves.len(), expected.len());
                assert!(moves.iter().all(|mv| expected.contains(mv)));
            }
        }
    });
}

const TRANSPOSES: &str = "Transposes to the line ";

#[test]
fn fuzz_a_repertoire_has_one_move_for_each_position_and_true_transpositions() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let transpositions = Cell::new(0);
    seeds::repeat(40, |rng| {
        write_games(file.path(), rng);
        let side = Color::ALL[rng.usize(..2)];
        let tree = merged(
            file.path(),
            MergeRequest { side: Some(side), ..request(None, rng.usize(1..3)) },
            tree_of,
        );
        // A second merge must not add to the notes of the first.
        fs::write(file.path(), tree.pgn(Notation::SAN)).unwrap();
        let tree = merged(file.path(), request(None, 1), tree_of);
        let (paths, mut own_moves) = (paths(&tree), HashMap::new());
        let ends: HashMap<_, _> = (paths.iter())
            .map(|&(ref path, node)| {
                (Notation::SAN.line(tree.start(), path), tree.line_to(node).last().key())
            })
            .collect();
        for &(_, node) in &paths[1..] {
            let (before, mv) = (*tree.line_to(tree.parent(node)).last(), tree.move_to(node));
            assert!(before.turn() != side || *own_moves.entry(before.key()).or_insert(mv) == mv);
            let mut notes =
                tree.notes(node).comment_texts().filter_map(|text| text.strip_prefix(TRANSPOSES));
            if let Some(line) = notes.next() {
                assert!(ends[line] == before.after(mv).key() && notes.next().is_none(), "{line}");
                transpositions.update(|count| count + 1);
            }
        }
    });
    assert!(transpositions.get() > 0);
}

#[test]
fn fuzz_a_merged_tree_counts_as_its_games() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, both] = ["a.pgn", "b.pgn", "ab.pgn"].map(|name| folder.path().join(name));
    let tree = |path| merged(path, request(None, 1), tree_of);
    // Moves that are played equally often may come in another order, and so transpose the other way.
    let figures = |tree: Game| -> HashMap<_, _> {
        let said = |node| {
            Vec::from_iter(
                tree.notes(node)
                    .comment_texts()
                    .filter(|text| !text.starts_with('[') && !text.starts_with(TRANSPOSES))
                    .map(String::from),
            )
        };
        paths(&tree).into_iter().map(|(path, node)| (path, said(node))).collect()
    };
    seeds::repeat(40, |rng| {
        write_games(&first, rng);
        write_games(&second, rng);
        let with_second = |text: String| {
            fs::write(&both, text + "\n\n" + &fs::read_to_string(&second).unwrap()).unwrap();
            figures(tree(&both))
        };
        let of_games = with_second(fs::read_to_string(&first).unwrap());
        assert_eq!(with_second(tree(&first).pgn(Notation::SAN)), of_games);
        let mut session = crate::Session::new();
        session.run(&format!("merge {first:?}; merge {second:?}")).unwrap();
        assert_eq!(figures(session.state.game().clone()), of_games);
    });
}

#[test]
fn fuzz_the_richest_of_each_kind_is_kept() {
    let file = tempfile::NamedTempFile::new().unwrap();
    seeds::repeat(40, |rng| {
        let games = write_games(file.path(), rng);
        let kind = |game: &Game| {
            let [name, result] = ["White", "Result"].map(|tag| game.tags().get(tag).unwrap());
            (name.replace("ÁNNA, B", "Anna"), result.to_owned(), game.main_line().moves().to_vec())
        };
        let is_best = |&(number, game): &(usize, &Game)| {
            let rivals = games.iter().enumerate().filter(|(_, other)| kind(other) == kind(game));
            rivals.min_by_key(|(_, other)| Reverse(other.size())).unwrap().0 == number
        };
        let expected: Vec<_> = games
            .iter()
            .enumerate()
            .filter(is_best)
            .map(|(_, game)| game.pgn(Notation::SAN))
            .collect();
        let games: Vec<_> =
            (1..=expected.len()).map(|row| format!("game {row}; print pgn")).collect();
        let program = format!("open {:?}; filter unique; {}", file.path(), games.join("; "));
        assert_eq!(printed(&program), expected.join("\n"));
    });
}

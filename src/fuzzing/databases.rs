//! The readers of ChessBase's archives and of tables of puzzles.

use super::scanner::describe;
use crate::chess::Notation;
use crate::host::with_deep_stack;
use crate::interrupt::Interrupt;
use crate::io::Input;
use crate::io::chessbase::checksum;
use crate::pgn::{Chunk, Chunks, Cursor, Depth, Needs, ReadOptions, Reader, Segment};

/// An archive is refused, or its games are read alike by the fast way and the slow, and make PGN that can be read.
pub fn chessbase(bytes: &[u8]) {
    with_deep_stack(|| assert_sound("fuzz.cbv", &with_checksums(bytes)));
}

/// The same of a table.
pub fn puzzles(bytes: &[u8]) {
    with_deep_stack(|| assert_sound("fuzz.csv", bytes));
}

/// Few changes would otherwise get past them.
fn with_checksums(archive: &[u8]) -> Vec<u8> {
    let mut bytes = archive.to_vec();
    let &[_, _, members, _, entry_bytes, ..] = archive else { return bytes };
    let mut at = 8 + usize::from(members) * usize::from(entry_bytes);
    while let Some(&[low, high, _, _, ref rest @ ..]) = archive.get(at..)
        && let Some(block) = rest.get(..u16::from_le_bytes([low, high]).into())
    {
        bytes[at + 2..][..2].copy_from_slice(&checksum(block).to_le_bytes());
        at += 4 + block.len();
    }
    bytes
}

fn assert_sound(name: &str, bytes: &[u8]) {
    let input = Input::of_stored(bytes.into(), name.as_ref(), None, &Interrupt::default());
    let options = &ReadOptions::default();
    for chunk in input.into_iter().flat_map(Chunks::new).flatten() {
        for (clock_eval, depth) in
            [(false, Depth::MainLine), (true, Depth::MainLine), (false, Depth::Tree)]
        {
            let needs = Needs { clock_eval, ..Needs::of(depth) };
            let [fast, slow] = [Reader::new, Reader::without_scanner]
                .map(|new| games(new(options, needs), &chunk));
            assert_eq!(fast, slow);
        }
        let [mut reader, mut again] =
            [(); 2].map(|()| Reader::new(options, Needs::of(Depth::Tree)));
        let mut cursor = Cursor::new(&chunk);
        while let Some(segment) = reader.next(&mut cursor, |_| true) {
            let Segment::Game(game) = segment else { continue };
            let Some(tree) = game.tree else { continue };
            let pgn = tree.pgn(Notation::SAN);
            let read = again.only_game(&Chunk::of_text(&pgn)).and_then(|it| it.whole());
            assert_eq!(
                read.map(|it| (it.game.size(), it.fault.is_none())).ok(),
                Some((tree.size(), true)),
                "{pgn}"
            );
        }
    }
}

fn games(mut reader: Reader, chunk: &Chunk) -> Vec<String> {
    let (mut cursor, mut games) = (Cursor::new(chunk), Vec::new());
    while let Some(segment) = reader.next(&mut cursor, |_| true) {
        if let Segment::Game(game) = segment {
            games.push(format!(
                "{} {} {}",
                describe(&game),
                game.faults.len(),
                game.warnings.len()
            ));
        }
    }
    games
}

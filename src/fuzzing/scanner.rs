//! The scanner and the chunks, against the grammar.

use crate::chess::{ClockEval, Letters};
use crate::host::with_deep_stack;
use crate::io::Input;
use crate::pgn::{Chunks, Cursor, Depth, FileGame, Header, Needs, ReadOptions, Reader, Segment};

/// A file gives the same games and faults, however it is read.
pub fn scanner(bytes: &[u8]) {
    // Any size will do, so long as it varies.
    let chunk_size = 1 + bytes.iter().map(|&byte| usize::from(byte)).sum::<usize>() % 300;
    with_deep_stack(|| assert_read_alike(bytes, chunk_size));
}

/// All that a reader gives of a game.
pub(super) fn describe(game: &FileGame) -> String {
    let mut text = format!("game at {:?}", game.origin.location());
    if let Some(view) = game.view {
        let header = view.header_text();
        let tags: Vec<_> = Header(&header).pairs().collect();
        let clock_eval = view.clock_eval.iter().enumerate();
        let clock_eval: Vec<_> =
            clock_eval.filter(|(_, read)| **read != ClockEval::default()).collect();
        let (moves, end) = (view.timeline.moves(), view.timeline.last().fen());
        text += &format!(" {tags:?} {:?} {moves:?} {end} {clock_eval:?}", view.last_token);
    }
    text + &format!(" {:?}", game.tree)
}

pub(super) fn read_all(
    mut reader: Reader,
    bytes: &[u8],
    chunk_size: usize,
    wants_moves: bool,
) -> Vec<String> {
    let mut entries = Vec::new();
    for chunk in Chunks::of_size(Input::of_bytes("test.pgn", bytes), chunk_size).map(Result::unwrap)
    {
        let mut cursor = Cursor::new(&chunk);
        while let Some(segment) = reader.next(&mut cursor, |_| wants_moves) {
            match segment {
                Segment::Game(game) => {
                    entries.push(describe(&game));
                    entries
                        .extend(game.warnings.iter().chain(&game.faults).map(ToString::to_string));
                }
                Segment::Text(text) => entries.push(text.passed_over().to_string()),
                Segment::Remarks => entries.push("remarks".into()),
            }
        }
    }
    entries
}

pub(super) fn assert_read_alike(bytes: &[u8], chunk_size: usize) {
    // How soon a binary file is refused depends on the size of a chunk.
    if bytes.iter().filter(|&&byte| byte == 0).count() > 8 {
        return;
    }
    let english = ReadOptions::default();
    let french_first = ReadOptions::new(None, &[Letters::French]);
    for (options, depth, wants_moves) in [
        (&english, Depth::MainLine, false),
        (&english, Depth::MainLine, true),
        (&english, Depth::Variations, true),
        (&english, Depth::Tree, true),
        (&french_first, Depth::Tree, true),
    ] {
        let needs = Needs { clock_eval: true, ..Needs::of(depth) };
        let by_grammar =
            read_all(Reader::without_scanner(options, needs), bytes, bytes.len() + 1, wants_moves);
        let by_scanner = read_all(Reader::new(options, needs), bytes, chunk_size, wants_moves);
        let parting = by_grammar.iter().zip(&by_scanner).find(|(one, other)| one != other);
        assert!(
            by_grammar == by_scanner,
            "{parting:#?}\nat {depth:?} in chunks of {chunk_size}:\n{}",
            bytes.escape_ascii()
        );
    }
}

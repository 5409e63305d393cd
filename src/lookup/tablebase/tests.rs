//! The reader against shakmaty-syzygy, on real tables and on made-up ones of more men.

use std::fs;
use std::io::Write;

use fastrand::Rng;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess};
use shakmaty_syzygy::Tablebase as Reference;

use super::numbering::PositionEncoding;
use super::*;
use crate::chess::testing::{random_diagram, random_play};
use crate::chess::{Color, File, Piece, Role, Rules, Setup, Square};
use crate::fuzzing::seeds;

/// With every table of three and four men.
fn real_tables(test: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("TURA_SYZYGY").map(PathBuf::from);
    if folder.is_none() {
        // Written past the harness, which hides what a passing test prints.
        writeln!(io::stderr(), "left out: {test}, since TURA_SYZYGY names no folder").unwrap();
    }
    folder
}

fn open(folder: &Path) -> Result<Tablebase> {
    Tablebase::open(&[folder.into()], &Interrupt::default())
}

fn reference(folder: &Path) -> Reference<Chess> {
    let mut tables = Reference::new();
    tables.add_directory(folder).unwrap();
    tables
}

fn theirs(position: &Position) -> Option<Chess> {
    position.fen().parse::<Fen>().ok()?.into_position(CastlingMode::Standard).ok()
}

fn assert_same_wdl(ours: &Tablebase, reference: &Reference<Chess>, position: &Position) {
    let expected = reference.probe_wdl_after_zeroing(&theirs(position).unwrap()).unwrap();
    assert_eq!(ours.wdl(position).unwrap().unwrap() as i32, expected as i32, "{}", position.fen());
}

fn assert_same_dtz(ours: &Tablebase, reference: &Reference<Chess>, position: &Position) {
    let expected = reference.probe_dtz(&theirs(position).unwrap()).unwrap().ignore_rounding().0;
    let expected = if position.is_mate() { 0 } else { expected.unsigned_abs() };
    assert_eq!(
        ours.dtz(position).unwrap().map(|dtz| dtz.plies),
        Some(expected),
        "{}",
        position.fen()
    );
}

/// `None` if it is no legal position.
fn random_placement(rng: &mut Rng, men: &[Piece]) -> Option<Position> {
    let mut squares = Square::ALL;
    rng.shuffle(&mut squares);
    let pieces = squares.into_iter().zip(men.iter().copied()).collect();
    let (position, _) =
        Setup::diagram(pieces, Color::index(rng.usize(..2))).build(Rules::Standard).ok()?;
    theirs(&position).map(|_| position)
}

fn men_of(letters: &str) -> Vec<Piece> {
    letters.chars().map(|letter| Piece::from_letter(letter).unwrap()).collect()
}

#[test]
fn fuzz_real_tables_give_the_values_that_shakmaty_reads() {
    let Some(folder) = real_tables("the values of real tables") else { return };
    let (ours, reference) = (open(&folder).unwrap(), reference(&folder));
    seeds::repeat(3_000, |rng| {
        // A pawn each, often, since nothing else has en passant.
        let start = match rng.u8(..4) {
            0 => random_placement(rng, &men_of("KPkp")),
            1 => Some(random_diagram(rng, 3)),
            _ => Some(random_diagram(rng, 4)),
        };
        let is_covered = |start: &Position| theirs(start).is_some() && !start.has_castling_rights();
        let Some(start) = start.filter(is_covered) else { return };
        for position in random_play(rng, start, 6).positions() {
            assert_same_wdl(&ours, &reference, position);
            assert_same_dtz(&ours, &reference, position);
            let values = ours.move_values(position).unwrap().unwrap();
            assert_eq!(values.len(), position.legal_moves().len());
            if let Some(best) = values.first() {
                assert_eq!(Some(best.wdl), ours.wdl(position).unwrap(), "{}", position.fen());
            }
        }
    });
}

#[test]
fn a_real_table_that_is_cut_anywhere_or_renamed_is_refused() {
    let Some(folder) = real_tables("the refusal of real tables that are cut") else { return };
    let fault = |name: &str, bytes: &[u8]| {
        let copy = tempfile::tempdir().unwrap();
        fs::write(copy.path().join(name), bytes).unwrap();
        TableFile::named(copy.path().join(name), &Default::default()).unwrap().unwrap().open().err()
    };
    for name in ["KQvK.rtbw", "KPvK.rtbz"] {
        let whole = fs::read(folder.join(name)).unwrap();
        assert_eq!(fault(name, &whole), None);
        for length in (0..whole.len()).step_by(16) {
            assert_eq!(fault(name, &whole[..length]), Some(Fault::Cut), "{name} of {length}");
        }
    }
    let queen = fs::read(folder.join("KQvK.rtbw")).unwrap();
    assert_eq!(fault("KRvK.rtbw", &queen), PieceCounts::of_signature("KQvK").map(Fault::Misnamed));
    assert_eq!(fault("KQvK.rtbz", &queen), Some(Fault::Foreign));
}

/// A table with noise for values. Its blocks serve all numbers, so it is small whatever its men.
fn made_up_table(rng: &mut Rng, men: &[Piece], metric: Metric) -> Vec<u8> {
    const BLOCKS: u32 = 2_048;
    const BLOCK_VALUES: u16 = 64;
    const STRIDE_BITS: u8 = 16;
    const VALUES: u8 = 5;
    let counts = PieceCounts::of_pieces(men);
    let has_pawns = men[0].role == Role::Pawn;
    let has_other_pawns = has_pawns && men.contains(&men[0].flipped());
    let is_split = counts != counts.flipped();
    let sides = if metric == Metric::Wdl && is_split { 2 } else { 1 };
    let mut bytes = metric.magic().to_vec();
    let pad = |bytes: &mut Vec<u8>, step| bytes.resize(bytes.len().next_multiple_of(step), 0);
    bytes.push((men.len() as u8) << 4 | u8::from(has_pawns) << 1 | u8::from(is_split));

    let mut sizes = Vec::new();
    for &file in &File::ALL[..if has_pawns { 4 } else { 1 }] {
        let first = rng.u8(..2);
        let places = [first, 1 - first];
        let codes = men.iter().map(|man| man.role as u8 + 1 + 8 * man.color as u8);
        let halves = places.into_iter().take(1 + usize::from(has_other_pawns)).chain(codes);
        bytes.extend(halves.map(|half| half << 4 | half));
        sizes.extend([PositionEncoding::new(men.into(), file, places).unwrap().size].repeat(sides));
    }
    pad(&mut bytes, 2);

    for _ in &sizes {
        // For distances: wide maps, with wins in plies and losses in moves. Each code is one byte.
        bytes.extend([if metric == Metric::Dtz { 16 | 4 | 2 } else { 0 }, 6, STRIDE_BITS, 0]);
        bytes.extend(BLOCKS.to_le_bytes());
        bytes.extend([8, 8, 0, 0, 0, 1]);
        bytes.extend((0..=u8::MAX).flat_map(|symbol| [symbol % VALUES, 0xF0, 0xFF]));
    }
    for _ in (0..4 * sizes.len()).filter(|_| metric == Metric::Dtz) {
        bytes.extend([VALUES, 0]);
        bytes.extend((0..VALUES).flat_map(|_| rng.u16(..500).to_le_bytes()));
    }
    for _ in sizes.iter().flat_map(|size| 0..size.div_ceil(1 << STRIDE_BITS)) {
        bytes.extend(rng.u32(BLOCKS / 4..BLOCKS / 4 * 3).to_le_bytes());
        bytes.extend(rng.u16(..BLOCK_VALUES).to_le_bytes());
    }
    bytes.extend((BLOCK_VALUES - 1).to_le_bytes().repeat(BLOCKS as usize * sizes.len()));
    pad(&mut bytes, 64);
    let noise = BLOCKS as usize * usize::from(BLOCK_VALUES) * sizes.len() + 16;
    bytes.extend((0..noise).map(|_| rng.u8(..)));
    bytes
}

#[test]
fn made_up_tables_of_more_men_give_the_values_that_shakmaty_reads() {
    let rng = &mut Rng::with_seed(1);
    for (name, letters) in [
        ("KRBvKN", "RKnkB"),
        ("KRRvKBB", "kKbbRR"),
        ("KNNNvKQ", "KqkNNN"),
        ("KRNvKRN", "KkRrNn"),
        ("KRPvKR", "PKRkr"),
        ("KPPvKP", "pPPKk"),
        ("KPPPvKR", "PPPkrK"),
        ("KPPvKPP", "PPppKk"),
        ("KPPPvKPP", "ppPPPkK"),
    ] {
        let (folder, men) = (tempfile::tempdir().unwrap(), men_of(letters));
        for (metric, ending) in [(Metric::Wdl, "rtbw"), (Metric::Dtz, "rtbz")] {
            let path = folder.path().join(name).with_extension(ending);
            fs::write(path, made_up_table(rng, &men, metric)).unwrap();
        }
        let (ours, reference) = (open(folder.path()).unwrap(), reference(folder.path()));
        let is_quiet = |position: &Position| {
            position.can_move() && !position.legal_moves().iter().any(|&mv| position.is_capture(mv))
        };
        let positions = std::iter::repeat_with(|| random_placement(rng, &men)).flatten();
        for position in positions.filter(is_quiet).take(200) {
            assert_same_wdl(&ours, &reference, &position);
            assert_same_wdl(&ours, &reference, &position.flipped());
            // Any other distance is found by trying moves, which noise would make nonsense of.
            if men[0].role != Role::Pawn && position.turn() == Color::White {
                assert_same_dtz(&ours, &reference, &position);
            }
        }
    }
}

#[test]
fn fuzz_a_damaged_table_is_refused_or_read_without_a_panic() {
    let men = men_of("PKk");
    let whole = made_up_table(&mut Rng::with_seed(1), &men, Metric::Wdl);
    let folder = tempfile::tempdir().unwrap();
    seeds::repeat(150, |rng| {
        let mut bytes = whole.clone();
        for _ in 0..rng.u8(1..4) {
            let reach = 1 << rng.u8(3..14);
            bytes[rng.usize(..reach)] = rng.u8(..);
        }
        fs::write(folder.path().join("KPvK.rtbw"), bytes).unwrap();
        let outcome = open(folder.path()).and_then(|tables| {
            let mut positions = (0..20).filter_map(|_| random_placement(rng, &men));
            positions.try_for_each(|position| tables.wdl(&position).map(drop))
        });
        assert!(outcome.err().is_none_or(|error| error.message().contains("KPvK.rtbw")));
    });
}

//! One file: how it is laid out, and the value that it stores for a position.

use std::path::{Path, PathBuf};

use super::Dtz;
use super::compression::CompressedValues;
use super::fields::Fields;
use super::numbering::{MOST_MEN, PositionEncoding, outermost_file};
use super::{Fault, Wdl};
use crate::chess::{Color, File, Piece, PieceCounts, Position, Role};
use crate::host;
use crate::io::ending;

const BLOCK_ALIGNMENT: u64 = 64;
const CHECKSUM_BYTES: u64 = 16;

/// The flags of a part. All but the last are about distances.
const BLACK_TO_MOVE: u8 = 1;
const MAPPED: u8 = 2;
const WINS_IN_PLIES: u8 = 4;
const LOSSES_IN_PLIES: u8 = 8;
const WIDE_MAPS: u8 = 16;
const ONE_VALUE: u8 = 128;

/// The outcomes that have a map of distances each, in the file's order.
const MAPS: [Wdl; 4] = [Wdl::Win, Wdl::Loss, Wdl::CursedWin, Wdl::BlessedLoss];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    Wdl,
    Dtz,
}

impl Metric {
    pub fn of_name(path: &Path) -> Option<Self> {
        match &*ending(path) {
            "rtbw" => Some(Self::Wdl),
            "rtbz" => Some(Self::Dtz),
            _ => None,
        }
    }

    pub fn magic(self) -> [u8; 4] {
        match self {
            Self::Wdl => [0x71, 0xE8, 0x23, 0x5D],
            Self::Dtz => [0xD7, 0x66, 0x0C, 0xA5],
        }
    }
}

pub struct SyzygyTable {
    path: PathBuf,
    /// Without it, each look-up opens the file anew.
    file: Option<host::File>,
    /// In the colours in which it stores them.
    men: PieceCounts,
    /// 2 if it has parts for each side to move.
    sides: usize,
    /// By the file of the outermost leading pawn, if there are pawns, and then by the side to move.
    parts: Vec<Part>,
}

struct Part {
    numbering: PositionEncoding,
    flags: u8,
    values: Values,
    /// What each value stands for, as [`MAPS`] lists them. Without any, a value stands for itself.
    maps: Vec<Vec<u16>>,
}

enum Values {
    Same(u16),
    CompressedValues(Box<CompressedValues>),
}

impl SyzygyTable {
    pub fn open(path: &Path, metric: Metric, named: PieceCounts) -> Result<Self, Fault> {
        if !host::metadata(path)?.is_file() {
            return Err(Fault::Foreign);
        }
        let file = host::File::open(path)?;
        let mut fields = Fields::new(&file);
        if fields.bytes()? != metric.magic() {
            return Err(Fault::Foreign);
        }
        let shape = TableHeader::read(&mut fields, metric)?;
        let numberings = shape.read_numberings(&mut fields, named)?;
        let men = PieceCounts::of_pieces(numberings[0].men());
        let mut parts = Vec::new();
        for numbering in numberings {
            parts.push(Part::read(&mut fields, metric, numbering)?);
        }
        if metric == Metric::Dtz {
            parts.iter_mut().try_for_each(|part| part.read_maps(&mut fields))?;
            fields.skip_to_even_offset()?;
        }
        let length = place_sections(&mut parts, fields.offset()) + CHECKSUM_BYTES;
        match file.metadata()?.len() {
            actual if actual < length => Err(Fault::Cut),
            actual if actual % BLOCK_ALIGNMENT != CHECKSUM_BYTES => Err(Fault::Damaged),
            _ => Ok(Self { path: path.into(), file: Some(file), men, sides: shape.sides, parts }),
        }
    }

    #[must_use]
    pub fn closed(self) -> Self {
        Self { file: None, ..self }
    }

    fn value(&self, part: &Part, position: &Position) -> Result<u16, Fault> {
        match &self.file {
            Some(file) => part.value(file, position),
            None => part.value(&host::File::open(&self.path)?, position),
        }
    }

    /// It takes no account of en passant, and may be too low where a capture is the best move.
    pub fn stored_wdl(&self, position: &Position) -> Result<Wdl, Fault> {
        let position = self.as_stored(position);
        let value = self.value(self.part(&position), &position)?;
        Wdl::ALL.get(usize::from(value)).copied().ok_or(Fault::Damaged)
    }

    /// The plies after the next move, up to a capture, a pawn's move or mate. It means nothing for a
    /// draw, or where such a move wins. `None` if the table is for the other side to move.
    pub fn stored_dtz(&self, position: &Position, wdl: Wdl) -> Result<Option<Dtz>, Fault> {
        let position = self.as_stored(position);
        let part = self.part(&position);
        if part.has(BLACK_TO_MOVE) != (position.turn() == Color::Black) && !self.is_symmetric() {
            return Ok(None);
        }
        let value = self.value(part, &position)?;
        let distance = match MAPS.iter().zip(&part.maps).find(|(outcome, _)| **outcome == wdl) {
            Some((_, map)) => *map.get(usize::from(value)).ok_or(Fault::Damaged)?,
            None => value,
        };
        let is_in_plies = match wdl {
            Wdl::Win => part.has(WINS_IN_PLIES),
            Wdl::Loss => part.has(LOSSES_IN_PLIES),
            _ => false,
        };
        let plies = u32::from(distance) * if is_in_plies { 1 } else { 2 };
        Ok(Some(Dtz { plies, is_rounded: !is_in_plies }))
    }

    fn is_symmetric(&self) -> bool {
        self.men == self.men.flipped()
    }

    fn as_stored(&self, position: &Position) -> Position {
        let is_flipped = if self.is_symmetric() {
            position.turn() == Color::Black
        } else {
            PieceCounts::of(position) != self.men
        };
        if is_flipped { position.flipped() } else { *position }
    }

    fn part(&self, position: &Position) -> &Part {
        let leader = self.parts[0].numbering.men()[0];
        let file = outermost_file(position.pieces(leader.color, Role::Pawn));
        let side = if self.sides == 2 { position.turn() as usize } else { 0 };
        &self.parts[file as usize * self.sides + side]
    }
}

/// What the byte after the magic number says.
struct TableHeader {
    sides: usize,
    has_pawns: bool,
    men: usize,
}

impl TableHeader {
    fn read(fields: &mut Fields, metric: Metric) -> Result<Self, Fault> {
        let byte = fields.u8()?;
        let sides = if metric == Metric::Wdl && byte & 1 != 0 { 2 } else { 1 };
        let men = usize::from(byte >> 4);
        if !(3..=MOST_MEN).contains(&men) {
            return Err(Fault::Damaged);
        }
        Ok(Self { sides, has_pawns: byte & 2 != 0, men })
    }

    /// Each byte has a half for each side to move. Those of the men follow one or two of places.
    fn read_numberings(
        &self,
        fields: &mut Fields,
        named: PieceCounts,
    ) -> Result<Vec<PositionEncoding>, Fault> {
        let has_pawns = |color| named.0[Piece::new(color, Role::Pawn).index()] > 0;
        let place_bytes = if Color::ALL.into_iter().all(has_pawns) { 2 } else { 1 };
        let mut numberings: Vec<PositionEncoding> = Vec::new();
        for &file in &File::ALL[..if self.has_pawns { 4 } else { 1 }] {
            let bytes = fields.several(place_bytes + self.men, Fields::u8)?;
            for side in 0..self.sides {
                let halves: Vec<u8> = bytes.iter().map(|byte| byte >> (4 * side) & 0xF).collect();
                let men: Option<Vec<_>> = halves[place_bytes..].iter().map(piece_of).collect();
                let men = men.ok_or(Fault::Foreign)?;
                self.check_men(&men, numberings.first(), named)?;
                numberings.push(PositionEncoding::new(men, file, [halves[0], halves[1]])?);
            }
        }
        fields.skip_to_even_offset()?;
        Ok(numberings)
    }

    fn check_men(
        &self,
        men: &[Piece],
        first: Option<&PositionEncoding>,
        named: PieceCounts,
    ) -> Result<(), Fault> {
        let counts = PieceCounts::of_pieces(men);
        let has_one_king = |color| counts.0[Piece::new(color, Role::King).index()] == 1;
        let is_like_first = first.is_none_or(|first| {
            PieceCounts::of_pieces(first.men()) == counts
                && (!self.has_pawns || first.men()[0] == men[0])
        });
        let leads_with_pawn = men[0].role == Role::Pawn;
        if !Color::ALL.into_iter().all(has_one_king) {
            Err(Fault::Foreign)
        } else if !is_like_first || leads_with_pawn != self.has_pawns {
            Err(Fault::Damaged)
        } else if counts != named && counts != named.flipped() {
            Err(Fault::Misnamed(counts))
        } else {
            Ok(())
        }
    }
}

/// Pawn to king are 1 to 6, and 8 more for Black.
fn piece_of(code: &u8) -> Option<Piece> {
    let color = if code & 8 == 0 { Color::White } else { Color::Black };
    Some(Piece::new(color, Role::try_index(usize::from(code & 7).checked_sub(1)?)?))
}

impl Part {
    fn read(
        fields: &mut Fields,
        metric: Metric,
        numbering: PositionEncoding,
    ) -> Result<Self, Fault> {
        let flags = fields.u8()?;
        let values = if flags & ONE_VALUE == 0 {
            Values::CompressedValues(Box::new(CompressedValues::read(fields, numbering.size)?))
        } else {
            let value = fields.u8()?;
            Values::Same(if metric == Metric::Wdl { value.into() } else { 0 })
        };
        Ok(Self { numbering, flags, values, maps: Vec::new() })
    }

    fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    fn read_maps(&mut self, fields: &mut Fields) -> Result<(), Fault> {
        if !self.has(MAPPED) {
            return Ok(());
        }
        let is_wide = self.has(WIDE_MAPS);
        if is_wide {
            fields.skip_to_even_offset()?;
        }
        let number =
            |fields: &mut Fields| if is_wide { fields.u16() } else { fields.u8().map(u16::from) };
        self.maps = fields.several(MAPS.len(), |fields| {
            let length = number(fields)?;
            fields.several(length, number)
        })?;
        Ok(())
    }

    fn value(&self, file: &host::File, position: &Position) -> Result<u16, Fault> {
        match &self.values {
            Values::Same(value) => Ok(*value),
            Values::CompressedValues(packed) => {
                packed.value(file, self.numbering.number(position)?)
            }
        }
    }
}

/// Every part's index comes first, then their counts, then their blocks. Gives where they end.
fn place_sections(parts: &mut [Part], mut offset: u64) -> u64 {
    let mut all: Vec<&mut CompressedValues> = Vec::new();
    for part in parts {
        if let Values::CompressedValues(packed) = &mut part.values {
            all.push(packed);
        }
    }
    for packed in &mut all {
        packed.index.start = offset;
        offset += packed.index.bytes;
    }
    for packed in &mut all {
        packed.counts.start = offset;
        offset += packed.counts.bytes;
    }
    for packed in &mut all {
        packed.blocks.start = offset.next_multiple_of(BLOCK_ALIGNMENT);
        offset = packed.blocks.start + packed.blocks.bytes;
    }
    offset.next_multiple_of(BLOCK_ALIGNMENT)
}

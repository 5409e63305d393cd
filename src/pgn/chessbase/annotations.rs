//! A game's record in the `.cba` file: a list of annotations, each for one of its moves.

use super::record::number;

pub const HEAD_BYTES: usize = 14;
const ITEM_HEAD_BYTES: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    TextAfter,
    TextBefore,
    Glyphs,
    Squares,
    Arrows,
    TimeSpent,
    Quotation,
    Evaluation,
    Evaluations,
    Medals,
    WhiteClock,
    BlackClock,
    TimeControl,
    /// With what to call it.
    NotInPgn(&'static str),
}

impl Kind {
    fn of(code: u8) -> Self {
        match code {
            0x02 => Self::TextAfter,
            0x82 => Self::TextBefore,
            0x03 => Self::Glyphs,
            0x04 => Self::Squares,
            0x05 => Self::Arrows,
            0x07 => Self::TimeSpent,
            0x13 => Self::Quotation,
            0x16 => Self::WhiteClock,
            0x17 => Self::BlackClock,
            0x21 => Self::Evaluation,
            0x22 => Self::Medals,
            0x24 => Self::TimeControl,
            0x26 => Self::Evaluations,
            0x09 => Self::NotInPgn("training question"),
            0x10 => Self::NotInPgn("sound"),
            0x11 => Self::NotInPgn("picture"),
            0x14 => Self::NotInPgn("pawn structure"),
            0x15 => Self::NotInPgn("piece path"),
            0x18 => Self::NotInPgn("critical position"),
            0x1C => Self::NotInPgn("web link"),
            0x20 | 0x25 => Self::NotInPgn("video"),
            0x23 => Self::NotInPgn("variation colour"),
            _ => Self::NotInPgn("unknown annotation"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Annotation<'a> {
    /// That of its move, from 1 in the order in which they are stored; or 0 for the whole game.
    pub node: usize,
    pub kind: Kind,
    pub data: &'a [u8],
}

#[derive(Clone, Copy, Default)]
pub struct Annotations<'a>(&'a [u8]);

pub fn record_length(head: &[u8; HEAD_BYTES]) -> usize {
    number(&head[10..]) as usize
}

impl<'a> Annotations<'a> {
    /// `None` unless the record is that of this game, and its annotations fill it.
    pub fn of(record: &'a [u8], id: u32) -> Option<Self> {
        let (head, list) = record.split_first_chunk::<HEAD_BYTES>()?;
        let mut rest = Self(list);
        rest.by_ref().for_each(drop);
        (number(&head[..3]) == id & 0xFF_FFFF && rest.0.is_empty()).then_some(Self(list))
    }
}

impl<'a> Iterator for Annotations<'a> {
    type Item = Annotation<'a>;

    fn next(&mut self) -> Option<Annotation<'a>> {
        let head = self.0.first_chunk::<ITEM_HEAD_BYTES>()?;
        let (item, rest) = self.0.split_at_checked(number(&head[4..]) as usize)?;
        let data = item.get(ITEM_HEAD_BYTES..)?;
        self.0 = rest;
        let node = (number(&head[..3]) + 1) & 0xFF_FFFF;
        Some(Annotation { node: node as usize, kind: Kind::of(head[3]), data })
    }
}

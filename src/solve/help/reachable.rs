//! The pictures that are still in reach as moves are played.

use super::men::{Change, PieceIds};
use super::pictures::Pictures;
use crate::chess::{Color, Move, Position};

pub enum Reachable<'p> {
    /// None were listed, so no move can be ruled out.
    Unknown,
    Among {
        pictures: &'p Pictures,
        men: PieceIds,
        margins: Vec<SpareMoves>,
    },
}

#[derive(Clone, Copy)]
pub struct SpareMoves {
    picture: u32,
    /// The moves that each colour has beyond those that the picture needs.
    spare: [i8; Color::NUM],
    /// The winner's moves that need capture nothing.
    quiet: i8,
}

impl<'p> Reachable<'p> {
    pub fn all(listed: Option<&'p Pictures>) -> Self {
        let Some(pictures) = listed else { return Self::Unknown };
        let spares = pictures.spare.iter().map(|spare| spare.0.map(u8::cast_signed));
        let margin = |(picture, spare)| SpareMoves {
            picture,
            spare,
            quiet: pictures.quiet[picture as usize].cast_signed(),
        };
        let margins = (0..).zip(spares).map(margin).collect();
        Self::Among { pictures, men: pictures.men, margins }
    }

    /// `None` if the move leaves no picture in reach.
    #[inline(always)]
    pub fn after(&self, position: &Position, mv: Move) -> Option<Self> {
        let Self::Among { pictures, men, margins } = self else { return Some(Self::Unknown) };
        let (mover, other) = men.changes(position, mv);
        let is_quiet = i8::from(mover.color == pictures.winner && !position.is_capture(mv));
        let moved = margins.iter().map(|&it| SpareMoves { quiet: it.quiet - is_quiet, ..it });
        let moved = moved.map(effect(pictures, &mover, 1));
        let margins: Vec<SpareMoves> = match &other {
            None => moved.filter(SpareMoves::suffices).collect(),
            Some(other) => {
                moved.map(effect(pictures, other, 0)).filter(SpareMoves::suffices).collect()
            }
        };
        (!margins.is_empty()).then(|| Self::Among { pictures, men: men.after(mv), margins })
    }
}

impl SpareMoves {
    #[inline(always)]
    fn suffices(&self) -> bool {
        self.quiet >= 0 && self.spare.iter().all(|&spare| spare >= 0)
    }
}

/// What becomes of a margin when a man changes so, at the cost of so many moves.
#[inline(always)]
fn effect(pictures: &Pictures, change: &Change, moves: i8) -> impl Fn(SpareMoves) -> SpareMoves {
    let posts = &pictures.posts[change.man][..];
    move |SpareMoves { picture, spare, quiet }| {
        let post = posts[picture as usize];
        let nearer = change.before.to(post).cast_signed() - change.after.to(post).cast_signed();
        let gain = |color| if color == change.color { nearer - moves } else { 0 };
        SpareMoves {
            picture,
            quiet,
            spare: Color::ALL.map(|color| spare[color as usize] + gain(color)),
        }
    }
}

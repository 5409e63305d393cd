//! A game's moves as they are written, and playing them. Reading and playing are separate loops,
//! since in a loop of their own the look-ups of several words overlap.

use std::ops::Range;

use crate::chess::{ClockEval, Comment, Game, GameBuilder, Nag, Position, Prepared, Timeline};
use crate::pgn::Depth;
use crate::undecoded;

#[derive(Default)]
pub struct Sheet {
    /// Of every line that is to be played, in the order written.
    pub moves: Vec<Prepared>,
    /// What else is needed, each with the number of moves before it.
    pub marks: Vec<(usize, Mark)>,
    /// Whether or not they are to be played.
    pub has_variations: bool,
}

pub enum Mark {
    /// Where its text is.
    Comment(Range<usize>),
    Glyph(Nag),
    OpenVariation,
    CloseVariation,
}

impl Sheet {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.marks.clear();
        self.has_variations = false;
    }

    #[inline]
    pub fn mark(&mut self, mark: Mark) {
        self.marks.push((self.moves.len(), mark));
    }

    /// From the comments of the main line, once that has been played.
    pub fn read_clock_eval(&self, text: &[u8], main_line: &Timeline, read: &mut Vec<ClockEval>) {
        if self.marks.is_empty() {
            return;
        }
        read.resize(main_line.moves().len(), ClockEval::default());
        let (mut nesting, mut seen, mut plies) = (0_usize, 0, 0);
        for (moves_before, mark) in &self.marks {
            plies += if nesting == 0 { moves_before - seen } else { 0 };
            seen = *moves_before;
            match mark {
                Mark::Comment(range) if nesting == 0 && plies > 0 => {
                    read[plies - 1].read(&text[range.clone()], main_line.positions()[plies].turn());
                }
                Mark::OpenVariation => nesting += 1,
                Mark::CloseVariation => nesting -= 1,
                Mark::Comment(_) | Mark::Glyph(_) => {}
            }
        }
    }
}

#[derive(Default)]
pub struct Player {
    /// One for each level of nesting that has been met.
    variations: Vec<Timeline>,
}

impl Player {
    /// Gives the tree if that is needed, and `None` if a move has no single legal meaning.
    pub fn play(
        &mut self,
        sheet: &Sheet,
        text: &[u8],
        depth: Depth,
        main_line: &mut Timeline,
    ) -> Option<Option<Game>> {
        let mut builder = (depth == Depth::Tree).then(|| GameBuilder::new(*main_line.last()));
        if let Some(builder) = &mut builder {
            builder.reserve(sheet.moves.len());
        }
        let mut nesting = 0_usize;
        let mut played = 0;
        for (moves_before, mark) in &sheet.marks {
            // Moves are played far sooner in long runs.
            if builder.is_none() && matches!(mark, Mark::Comment(_)) {
                continue;
            }
            let line = self.line(nesting, main_line);
            play(&sheet.moves[played..*moves_before], line, builder.as_mut())?;
            played = *moves_before;
            match mark {
                Mark::OpenVariation => {
                    let start = line.positions()[line.moves().len() - 1];
                    self.open_variation(nesting, &start);
                    nesting += 1;
                }
                Mark::CloseVariation => nesting -= 1,
                Mark::Comment(_) | Mark::Glyph(_) => {}
            }
            if let Some(builder) = &mut builder {
                build(builder, mark, text);
            }
        }
        play(&sheet.moves[played..], main_line, builder.as_mut())?;
        Some(builder.map(GameBuilder::finish))
    }

    fn line<'l>(&'l mut self, nesting: usize, main_line: &'l mut Timeline) -> &'l mut Timeline {
        if nesting == 0 { main_line } else { &mut self.variations[nesting - 1] }
    }

    fn open_variation(&mut self, outer_nesting: usize, start: &Position) {
        match self.variations.get_mut(outer_nesting) {
            Some(variation) => variation.restart(start),
            None => self.variations.push(Timeline::new(*start)),
        }
    }
}

#[inline]
fn play(moves: &[Prepared], line: &mut Timeline, builder: Option<&mut GameBuilder>) -> Option<()> {
    let plies = line.moves().len();
    Prepared::play_all(moves, line)?;
    if let Some(builder) = builder {
        line.moves()[plies..].iter().for_each(|&mv| builder.play(mv));
    }
    Some(())
}

fn build(builder: &mut GameBuilder, mark: &Mark, text: &[u8]) {
    match mark {
        Mark::Comment(range) => {
            builder.comment(Comment::reflow(&undecoded::text_of(&text[range.clone()])));
        }
        Mark::Glyph(nag) => builder.nag(*nag),
        Mark::OpenVariation => builder.open_variation(),
        Mark::CloseVariation => builder.close_variation(),
    }
}

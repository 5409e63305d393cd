//! A game's moves as they are written, and playing them. Reading and playing are separate loops,
//! since in a loop of their own the look-ups of several words overlap.

use std::ops::Range;

use crate::chess::{ClockEval, Comment, Game, GameBuilder, Nag, Position, Prepared, Timeline};
use crate::pgn::{Depth, Needs};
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
        needs: Needs,
        main_line: &mut Timeline,
        clock_eval: &mut Vec<ClockEval>,
    ) -> Option<Option<Game>> {
        let mut builder = (needs.depth == Depth::Tree).then(|| GameBuilder::new(*main_line.last()));
        if let Some(builder) = &mut builder {
            builder.reserve(sheet.moves.len());
        }
        let mut depth = 0_usize;
        let mut played = 0;
        for (moves_before, mark) in &sheet.marks {
            let line = self.line(depth, main_line);
            let waiting = &sheet.moves[played..*moves_before];
            let plies = line.moves().len() + waiting.len();
            if let Mark::Comment(range) = mark {
                if needs.clock_eval && depth == 0 && plies > 0 {
                    let first = line.positions()[0].turn();
                    let turn = if plies.is_multiple_of(2) { first } else { !first };
                    clock_eval.resize(plies, ClockEval::default());
                    clock_eval[plies - 1].read(&text[range.clone()], turn);
                }
                // Moves are played far sooner in long runs.
                if builder.is_none() {
                    continue;
                }
            }
            play(waiting, line, builder.as_mut())?;
            played = *moves_before;
            match mark {
                Mark::OpenVariation => {
                    let start = line.positions()[plies - 1];
                    self.open_variation(depth, &start);
                    depth += 1;
                }
                Mark::CloseVariation => depth -= 1,
                Mark::Comment(_) | Mark::Glyph(_) => {}
            }
            if let Some(builder) = &mut builder {
                build(builder, mark, text);
            }
        }
        play(&sheet.moves[played..], main_line, builder.as_mut())?;
        Some(builder.map(GameBuilder::finish))
    }

    fn line<'l>(&'l mut self, depth: usize, main_line: &'l mut Timeline) -> &'l mut Timeline {
        if depth == 0 { main_line } else { &mut self.variations[depth - 1] }
    }

    fn open_variation(&mut self, outer_depth: usize, start: &Position) {
        match self.variations.get_mut(outer_depth) {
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

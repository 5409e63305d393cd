//! Playing through written moves, to a line of legal ones. No game is touched, so a fault halfway
//! along costs nothing.

use crate::chess::{GameResult, Line, Nag, Notation, Notes, Ply, Position, Role, Step, Written};
use crate::error::{Error, ErrorKind, Result};
use crate::source::{Span, Spanned};
use crate::syntax::ast::{MoveItem, MoveText};
use crate::syntax::first_fault;

/// Whether the moves of variations are played too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    MainLine,
    Variations,
}

/// As much as could be read.
pub struct ResolvedLine {
    pub line: Line,
    pub result: Option<GameResult>,
    pub fault: Option<Error>,
    /// The position at which reading stopped, which is inside a variation if one was left open.
    pub tip: Position,
}

impl ResolvedLine {
    /// `text` is the source that the items' spans point into.
    pub fn of(
        items: &[Spanned<MoveItem>],
        start: &Position,
        text: &str,
        notation: Notation,
        depth: Depth,
    ) -> Self {
        let mut resolver = Resolver { text, notation, depth, tip: *start };
        let mut line = Line::default();
        let fault = resolver.line(items, start, &mut line).err();
        let result = items.iter().find_map(|item| match item.node {
            MoveItem::Result(result) => Some(result),
            _ => None,
        });
        Self { line, result, fault, tip: resolver.tip }
    }

    pub fn whole(self) -> Result<(Line, Option<GameResult>)> {
        self.fault.map_or(Ok((self.line, self.result)), Err)
    }
}

/// The first fault of each line, in the order written. Past a fault a line's positions are unknown,
/// but a broken variation does not spoil the line that it branches from.
pub fn every_fault(
    items: &[Spanned<MoveItem>],
    start: &Position,
    text: &str,
    notation: Notation,
) -> Vec<Error> {
    let ResolvedLine { line, fault, .. } =
        ResolvedLine::of(items, start, text, notation, Depth::MainLine);
    let (mut faults, mut plies) = (Vec::new(), line.plies.iter());
    let (mut before, mut position) = (None, *start);
    for item in items {
        match (&item.node, before) {
            (MoveItem::Move(_), _) => {
                let Some(ply) = plies.next() else { break };
                (before, position) = (Some(position), position.after(ply.mv));
            }
            (MoveItem::Variation(inner), Some(before)) => {
                faults.extend(every_fault(inner, &before, text, notation))
            }
            _ => {}
        }
    }
    // A fault of syntax in a variation stops its parent too, and so is met twice.
    faults.extend(fault);
    faults.dedup_by_key(|fault| fault.span());
    faults
}

struct Resolver<'t> {
    text: &'t str,
    notation: Notation,
    depth: Depth,
    tip: Position,
}

impl Resolver<'_> {
    fn line(
        &mut self,
        items: &[Spanned<MoveItem>],
        start: &Position,
        line: &mut Line,
    ) -> Result<()> {
        let (mut before, mut position) = (*start, *start);
        for (index, Spanned { node, span }) in items.iter().enumerate() {
            self.tip = position;
            match node {
                MoveItem::Move(written) => {
                    let mv = written.resolve(&position, self.notation, self.text, *span)?;
                    (before, position) = (position, position.after(mv));
                    line.plies.push(mv.into());
                }
                MoveItem::Nag(nag) => notes(line).nags.push(*nag),
                MoveItem::Novelty => {
                    self.refuse_parted_knight(&position, *span, items.get(index + 1))?;
                    notes(line).nags.push(Nag::NOVELTY);
                }
                MoveItem::Comment(comment) => notes(line).comments.push(comment.clone()),
                MoveItem::Variation(inner) => {
                    self.variation(inner, *span, &before, line.plies.last_mut())?
                }
                MoveItem::Fault(fault) => return Err(fault.clone()),
                MoveItem::Number(1) if line.plies.len() > 1 => {
                    return Err(Error::syntax("the moves begin again at 1").at(*span).with_help(
                        "if another game starts here, end this one with a result or `*`",
                    ));
                }
                MoveItem::Number(_) | MoveItem::Result(_) => {}
            }
        }
        self.tip = position;
        Ok(())
    }

    fn variation(
        &mut self,
        items: &[Spanned<MoveItem>],
        span: Span,
        start: &Position,
        of: Option<&mut Ply>,
    ) -> Result<()> {
        let Some(ply) = of else {
            return Err(Error::syntax("a variation must follow the move that it replaces").at(span));
        };
        if self.depth == Depth::MainLine {
            return first_fault(items).cloned().map_or(Ok(()), Err);
        }
        let mut line = Line::default();
        self.line(items, start, &mut line)?;
        let intro = std::mem::take(&mut line.intro);
        let Some(first) = line.plies.first_mut() else {
            ply.notes.comments.extend(intro.comments);
            ply.notes.nags.extend(intro.nags);
            return Ok(());
        };
        first.notes.leading = intro.comments;
        first.notes.nags.extend(intro.nags);
        // A variation has no result of its own in PGN, but what the annotator wrote is kept.
        if let (Some(MoveItem::Result(result)), Some(last)) =
            (items.last().map(|i| &i.node), line.plies.last_mut())
        {
            last.notes.comments.push(result.text().into());
        }
        ply.variations.push(line);
        Ok(())
    }

    /// `N f3` is the novelty sign and a pawn's move, or a knight's move with a space in it.
    fn refuse_parted_knight(
        &self,
        position: &Position,
        sign: Span,
        next: Option<&Spanned<MoveItem>>,
    ) -> Result<()> {
        let Some(Spanned {
            node: MoveItem::Move(MoveText { written: Written::Step(step), .. }),
            span,
        }) = next
        else {
            return Ok(());
        };
        let is_bare = matches!(step, Step { piece: None, from_file: None, .. });
        if !is_bare || position.able_to_reach(Role::Knight, step.to).is_empty() {
            return Ok(());
        }
        let to = step.to;
        let cause = "a knight's move, or the novelty sign and a pawn's";
        Err(Error::about(ErrorKind::AmbiguousMove, format_args!("`N {to}` is ambiguous"), cause)
            .at(sign.to(*span))
            .with_help(format!("write `N{to}`, or `$146 {to}`")))
    }
}

/// The notes of the last move, or those before the first.
fn notes(line: &mut Line) -> &mut Notes {
    line.plies.last_mut().map_or(&mut line.intro, |ply| &mut ply.notes)
}

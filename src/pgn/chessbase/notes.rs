//! A game's annotations as glyphs and comments, spelt as ChessBase's own export spells them.

use std::collections::BTreeMap;
use std::time::Duration;

use cbvault_format::game::{Annotation, GAME_POSITION, Kind, Quotation, language, timing};

use super::moves::square;
use super::{Opened, tags, text};
use crate::chess::{Comment, Game, Nag, NodeId};
use crate::error::Error;
use crate::words::{clock_face, counted};

/// How many there are of each thing that PGN cannot hold.
#[derive(Default)]
pub struct LeftOut(BTreeMap<&'static str, usize>);

impl LeftOut {
    fn count(&mut self, noun: &'static str) {
        *self.0.entry(noun).or_default() += 1;
    }

    pub fn warning(&self) -> Option<Error> {
        let things: Vec<_> = self.0.iter().map(|(noun, &count)| counted(count, noun)).collect();
        let message = format!("left out, for want of a place in PGN: {}", things.join(", "));
        (!things.is_empty()).then(|| Error::value(message))
    }
}

/// What is said of one move.
#[derive(Default)]
struct Said {
    nags: Vec<Nag>,
    /// Each with its place among them.
    commands: Vec<(u8, String)>,
    before: Vec<(u16, String)>,
    after: Vec<(u16, String)>,
}

/// Annotations count the moves as the game's nodes do. If the game is whole, any past its last move go to the
/// end of its main line.
pub fn annotate(game: &mut Game, opened: &Opened, is_whole: bool) -> LeftOut {
    let (mut left_out, mut places) = (LeftOut::default(), BTreeMap::<i32, Said>::new());
    if opened.has_title {
        left_out.count("title");
    }
    for item in opened.items() {
        let is_tag = item.position == GAME_POSITION && tags::tag_of(item.annotation).is_some();
        if !is_tag {
            places.entry(item.position).or_default().add(item.annotation, opened, &mut left_out);
        }
    }
    for (position, mut said) in places {
        let node = game.nth_node((position + 1) as usize);
        let Some(place) = node.or_else(|| is_whole.then(|| end_of(game))) else { break };
        if node.is_none_or(|node| node == NodeId::ROOT) {
            said.before.append(&mut said.after);
            said.after = std::mem::take(&mut said.before);
        }
        said.put(game, place);
    }
    left_out
}

/// A line that is no game has its verdict where a game has its result.
pub fn conclude(game: &mut Game, verdict: Nag) {
    let nags = &mut game.notes_mut(end_of(game)).nags;
    if !nags.contains(&verdict) {
        nags.push(verdict);
    }
}

fn end_of(game: &Game) -> NodeId {
    game.line_from(NodeId::ROOT).last().unwrap_or(NodeId::ROOT)
}

impl Said {
    fn add(&mut self, annotation: Annotation, opened: &Opened, left_out: &mut LeftOut) {
        match annotation {
            Annotation::Text { before, language, text } => {
                let text = text::comment(&text::decoded(text, opened.record.base.encoding));
                // Those for all languages come first, and only a quotation before them.
                let place = if language == language::ANY { 1 } else { language + 2 };
                if before { &mut self.before } else { &mut self.after }.push((place, text));
            }
            Annotation::Symbols { on_move, on_position, prefix } => {
                self.nags.extend(
                    [on_move, on_position, prefix].into_iter().filter(|&it| it > 0).map(Nag),
                );
            }
            Annotation::Squares(list) => {
                self.commands.extend(drawings("csl", list, 2, left_out).map(|it| (0, it)))
            }
            Annotation::Arrows(list) => {
                self.commands.extend(drawings("cal", list, 3, left_out).map(|it| (1, it)))
            }
            Annotation::Other { data, .. }
                if annotation.kind() == Kind::Quotation
                    && let Some(quoted) = Quotation::parse_classic(data) =>
            {
                self.after.push((0, text::comment(&quoted.chessbase_text())));
                if data.get(2..4).is_some_and(|form| form.contains(&2)) {
                    left_out.count("quoted line");
                }
            }
            Annotation::Other { code, data } => match command(annotation.kind(), data) {
                Some(command) => self.commands.push(command),
                None => left_out.count(name_of(code)),
            },
        }
    }

    fn put(self, game: &mut Game, node: NodeId) {
        let commands = joined(self.commands, "");
        let after = joined(vec![(0, commands), (1, joined(self.after, " "))], " ");
        game.notes_mut(node).nags.extend(self.nags);
        if !after.is_empty() {
            game.notes_mut(node).comments.push(Comment::new(after));
        }
        match joined(self.before, " ") {
            text if text.is_empty() => {}
            text if game.is_variation(node) => game.notes_mut(node).leading.push(text),
            text => {
                let previous = game.parent(node);
                let variations_before = game.variations_of(previous).len();
                game.notes_mut(previous).comments.push(Comment { text, variations_before });
            }
        }
    }
}

fn joined<P: Ord + Copy>(mut texts: Vec<(P, String)>, gap: &str) -> String {
    texts.sort_by_key(|&(place, _)| place);
    let texts = texts.into_iter().map(|(_, text)| text).filter(|text| !text.is_empty());
    texts.collect::<Vec<_>>().join(gap)
}

/// Each item of the list is a colour, and then squares that are counted from 1.
fn drawings(name: &str, list: &[u8], item_bytes: usize, left_out: &mut LeftOut) -> Option<String> {
    let word = |item: &[u8]| {
        let letter = match item[0] {
            2 => "G",
            3 => "Y",
            4 => "R",
            7 => "B",
            _ => {
                left_out.count("unknown colour");
                return None;
            }
        };
        let squares = item[1..].iter().map(|&number| square(usize::from(number) - 1).to_string());
        Some(squares.fold(letter.to_owned(), |word, square| word + &square))
    };
    let words: Vec<_> = list.chunks_exact(item_bytes).filter_map(word).collect();
    (!words.is_empty()).then(|| format!("[%{name} {}]", words.join(",")))
}

/// With its place among the commands.
fn command(kind: Kind, data: &[u8]) -> Option<(u8, String)> {
    Some(match kind {
        Kind::Medal => (2, format!("[%mdl {}]", u32::from_be_bytes(data.try_into().ok()?))),
        Kind::Evaluations => {
            let all = timing::evaluations(data, true)?;
            let first = all.iter().position(|it| it.flag != u8::MAX).unwrap_or(0);
            let values: Vec<_> =
                all[first..].iter().map(|it| it.profile_value().to_string()).collect();
            (3, format!("[%evp {first},{},{}]", all.len().checked_sub(1)?, values.join(",")))
        }
        Kind::ComputerEvaluation => {
            let (score, depth) = timing::evaluation_pair(data)?;
            (4, format!("[%eval {score},{depth}]"))
        }
        Kind::TimeSpent => {
            let (hours, minutes, seconds, _) = timing::time_spent(data, true)?;
            let seconds =
                [hours, minutes, seconds].into_iter().fold(0, |sum, it| 60 * sum + u64::from(it));
            (5, format!("[%emt {}]", clock_face(Duration::from_secs(seconds))))
        }
        _ => return None,
    })
}

fn name_of(code: u16) -> &'static str {
    match code {
        0x09 => "training question",
        0x10 => "sound",
        0x11 => "picture",
        0x14 => "pawn structure",
        0x15 => "piece path",
        0x18 => "critical position",
        0x1C => "web link",
        0x20 | 0x25 => "video",
        0x23 => "variation colour",
        _ => "unknown annotation",
    }
}

//! A game's annotations as glyphs and comments, spelt as ChessBase's own export spells them.

use std::collections::BTreeMap;
use std::time::Duration;

use encoding_rs::Encoding;

use super::annotations::{Annotation, Kind};
use super::moves::square;
use super::record::number;
use super::{Opened, tags, text};
use crate::chess::{Comment, Game, Nag, NodeId};
use crate::error::{Error, ErrorKind};
use crate::words::{clock_face, counted};

/// In the order of their comments, by the numbers of their nations: any, English, German, French, Spanish, Italian,
/// Dutch and Portuguese.
const LANGUAGES: [u8; 8] = [0, 42, 53, 49, 43, 70, 103, 117];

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
        (!things.is_empty()).then(|| Error::new(ErrorKind::LeftOut, message))
    }
}

/// What is said of one move.
#[derive(Default)]
struct Said {
    nags: Vec<Nag>,
    commands: Texts,
    before: Texts,
    after: Texts,
}

/// Each with its place among them.
type Texts = Vec<(usize, String)>;

/// Those that are no tags.
fn of_moves<'o>(opened: &'o Opened) -> impl Iterator<Item = Annotation<'o>> {
    opened.annotations().filter(|&it| tags::tag_of(it).is_none())
}

/// Annotations count the moves as the game's nodes do. If the game is whole, any past its last move go to the
/// end of its main line.
pub fn annotate(game: &mut Game, opened: &Opened, is_whole: bool) -> LeftOut {
    let (mut left_out, mut said) = (LeftOut::default(), Said::default());
    if opened.has_title {
        left_out.count("title");
    }
    let mut annotations: Vec<_> = of_moves(opened).collect();
    annotations.sort_by_key(|annotation| annotation.node);
    for of_move in annotations.chunk_by(|one, other| one.node == other.node) {
        of_move.iter().for_each(|&it| said.add(it, opened.record.base.encoding, &mut left_out));
        let node = game.nth_node(of_move[0].node);
        let Some(place) = node.or_else(|| is_whole.then(|| end_of(game))) else { continue };
        if node.is_none_or(|node| node == NodeId::ROOT) {
            said.before.append(&mut said.after);
            std::mem::swap(&mut said.before, &mut said.after);
        }
        said.move_to(game, place);
    }
    left_out
}

/// Whether [`annotate`] would leave nothing out.
pub fn keeps_all(opened: &Opened) -> bool {
    let is_always_kept = |annotation: &Annotation| match annotation.kind {
        Kind::TextAfter | Kind::TextBefore => annotation.data.len() >= 2,
        kind => kind == Kind::Glyphs,
    };
    let (mut left_out, mut said) = (LeftOut::default(), Said::default());
    let doubtful = of_moves(opened).filter(|it| !is_always_kept(it));
    doubtful.for_each(|it| said.add(it, opened.record.base.encoding, &mut left_out));
    !opened.has_title && left_out.0.is_empty()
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
    fn add(
        &mut self,
        annotation: Annotation,
        code_page: Option<&'static Encoding>,
        left_out: &mut LeftOut,
    ) {
        match (self.keep(annotation, code_page, left_out), annotation.kind) {
            (Some(()), _) => {}
            (None, Kind::NotInPgn(noun)) => left_out.count(noun),
            (None, _) => left_out.count("unreadable annotation"),
        }
    }

    /// `None` if nothing of it can be kept.
    fn keep(
        &mut self,
        Annotation { kind, data, .. }: Annotation,
        code_page: Option<&'static Encoding>,
        left_out: &mut LeftOut,
    ) -> Option<()> {
        match kind {
            Kind::TextAfter | Kind::TextBefore => {
                let (&[_, nation], text) = data.split_first_chunk()?;
                let known = LANGUAGES.iter().position(|&it| it == nation);
                let place = 1 + known.unwrap_or(LANGUAGES.len() + usize::from(nation));
                let texts =
                    if kind == Kind::TextAfter { &mut self.after } else { &mut self.before };
                texts.push((place, text::comment(&text::decoded(text, code_page))));
            }
            Kind::Quotation => {
                self.after.push((0, text::quotation(data, code_page)?));
                if number(&data[2..4]) == 2 {
                    left_out.count("quoted line");
                }
            }
            Kind::Glyphs => self.nags.extend(data.iter().filter(|&&it| it > 0).copied().map(Nag)),
            Kind::Squares => {
                self.commands.extend(drawings("csl", data, 2, left_out).map(|it| (0, it)))
            }
            Kind::Arrows => {
                self.commands.extend(drawings("cal", data, 3, left_out).map(|it| (1, it)))
            }
            _ => self.commands.push(command(kind, data)?),
        }
        Some(())
    }

    fn move_to(&mut self, game: &mut Game, node: NodeId) {
        self.after.insert(0, (0, take_joined(&mut self.commands, "")));
        let after = take_joined(&mut self.after, " ");
        game.notes_mut(node).nags.append(&mut self.nags);
        if !after.is_empty() {
            game.notes_mut(node).comments.push(Comment::new(after));
        }
        match take_joined(&mut self.before, " ") {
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

fn take_joined(texts: &mut Texts, gap: &str) -> String {
    texts.sort_by_key(|&(place, _)| place);
    let texts = texts.drain(..).map(|(_, text)| text).filter(|text| !text.is_empty());
    texts.reduce(|all, text| all + gap + &text).unwrap_or_default()
}

/// Each item of the list is a colour, and then squares that are counted from 1.
fn drawings(name: &str, list: &[u8], item_bytes: usize, left_out: &mut LeftOut) -> Option<String> {
    let word = |item: &[u8]| {
        let (_, letter) =
            [(2, 'G'), (3, 'Y'), (4, 'R'), (7, 'B')].into_iter().find(|it| it.0 == item[0])?;
        let name =
            |&at: &u8| (1..=64).contains(&at).then(|| square(usize::from(at) - 1).to_string());
        Some(format!("{letter}{}", item[1..].iter().map(name).collect::<Option<String>>()?))
    };
    let words: Vec<_> = list.chunks_exact(item_bytes).filter_map(word).collect();
    (words.len()..list.len().div_ceil(item_bytes)).for_each(|_| left_out.count("unknown drawing"));
    (!words.is_empty()).then(|| format!("[%{name} {}]", words.join(",")))
}

/// With its place among the commands.
fn command(kind: Kind, data: &[u8]) -> Option<(usize, String)> {
    const IS_MATE: u8 = 1;
    const IS_MISSING: u8 = 0xFF;
    // A mate is written as the best score, less its distance.
    let score = |value: i16, flag: u8, best: i32| match i32::from(value) {
        won @ 1.. if flag == IS_MATE => best - won,
        lost if flag == IS_MATE => -best - lost,
        _ if flag == IS_MISSING => i16::MAX.into(),
        centipawns => centipawns,
    };
    Some(match (kind, data) {
        (Kind::Medals, [_, _, _, _]) => (2, format!("[%mdl {}]", number(data))),
        (Kind::Evaluations, [_, _, entries @ ..]) => {
            let (all, []) = entries.as_chunks::<4>() else { return None };
            let first = all.iter().position(|entry| entry[0] != IS_MISSING).unwrap_or(0);
            let value = |&[flag, _, high, low]: &[u8; 4]| {
                score(i16::from_be_bytes([high, low]), flag, 30_000).to_string()
            };
            let values: Vec<_> = all[first..].iter().map(value).collect();
            (3, format!("[%evp {first},{},{}]", all.len().checked_sub(1)?, values.join(",")))
        }
        (Kind::Evaluation, &[low, high, flag, _, depth, _]) => (
            4,
            format!(
                "[%eval {},{depth}]",
                score(i16::from_le_bytes([low, high]), flag, i16::MAX.into())
            ),
        ),
        (Kind::TimeSpent, [time @ .., _]) if time.len() == 3 => {
            let seconds = time.iter().fold(0, |sum, &part| 60 * sum + u64::from(part));
            (5, format!("[%emt {}]", clock_face(Duration::from_secs(seconds))))
        }
        _ => return None,
    })
}

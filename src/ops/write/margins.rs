//! Comments that stand before a game's tags or after its result. They are read as the game's own, but
//! may be the file's, and so stay where they are.

use crate::chess::{Comment, Game, GameResult, Move, NodeId};
use crate::pgn::{Chunk, Depth, FileFormat, Needs, ReadOptions, Reader};
use crate::syntax::parse_game;
use crate::undecoded;

#[derive(Clone)]
pub struct Margins {
    /// Each as it is written, with the space that parts it from the game.
    before: String,
    after: String,
    /// As they are read.
    leading: Vec<Comment>,
    trailing: Vec<Comment>,
    main_line: Vec<Move>,
}

impl Margins {
    /// Of a chunk that holds one game. `None` if it has none.
    pub fn of(chunk: &Chunk, options: &ReadOptions) -> Option<Self> {
        let bytes = &chunk.bytes;
        let is_ended =
            GameResult::ALL.iter().any(|result| bytes.ends_with(result.text().as_bytes()));
        if chunk.format != FileFormat::Pgn || bytes.starts_with(b"[") && is_ended {
            return None;
        }
        let text = undecoded::text_of(bytes);
        let written = parse_game(&text).ok()?;
        let start = written
            .tags
            .first()
            .and_then(|tag| text[..tag.value.span.start].rfind('['))
            .unwrap_or(0);
        let end = written.result().map_or(text.len(), |result| result.span.end);
        if (start, end) == (0, text.len()) {
            return None;
        }
        let mut reader = Reader::new(options, Needs::of(Depth::Tree));
        let mut read = |text: &str| Some(reader.only_game(&Chunk::of_text(text)).ok()?.game);
        let [bare, led, trailed] = [&text[start..end], &text[..end], &text[start..]].map(&mut read);
        let (bare, led, trailed) = (bare?, led?, trailed?);
        let main_line = bare.main_line().moves().to_vec();
        let at_end = |game: &Game| Some(game.notes(game.node_after(&main_line)?).comments.clone());
        let at_start = |game: &Game| game.notes(NodeId::ROOT).comments.clone();
        Some(Self {
            before: text[..start].into(),
            after: text[end..].into(),
            leading: at_start(&led).strip_suffix(&at_start(&bare)[..])?.into(),
            trailing: at_end(&trailed)?.strip_prefix(&at_end(&bare)?[..])?.into(),
            main_line,
        })
    }

    /// Takes them out of the game unless it has changed them, and gives the text of those that are to stay.
    pub fn take_out(&self, game: &mut Game) -> [&str; 2] {
        let end = game.node_after(&self.main_line);
        let same = |one: &[Comment], other: &[Comment]| {
            one.iter().map(|it| &it.text).eq(other.iter().map(|it| &it.text))
        };
        let mut take = |node: Option<NodeId>, margin: &[Comment], is_last: bool| {
            let Some(comments) = node.map(|node| &mut game.notes_mut(node).comments) else {
                return false;
            };
            let mut places = (0..=comments.len()).filter(|&at| {
                comments.get(at..at + margin.len()).is_some_and(|it| same(it, margin))
            });
            let place = if is_last { places.next_back() } else { places.next() };
            place.map(|at| comments.drain(at..at + margin.len())).is_some()
        };
        let keeps_before = take(Some(NodeId::ROOT), &self.leading, false);
        let keeps_after = take(end, &self.trailing, true);
        [if keeps_before { &self.before } else { "" }, if keeps_after { &self.after } else { "" }]
    }

    /// What is left when the game is deleted: whatever a blank line parts from it.
    pub fn detached(&self, line_end: &str) -> String {
        let (before, after) = (self.before.trim_end(), self.after.trim_start());
        let gaps = [&self.before[before.len()..], &self.after[..self.after.len() - after.len()]];
        let is_apart =
            |(text, gap): &(&str, &str)| !text.is_empty() && gap.matches(line_end).count() > 1;
        let kept: Vec<_> =
            [before, after].into_iter().zip(gaps).filter(is_apart).map(|(text, _)| text).collect();
        kept.join(&line_end.repeat(2))
    }
}

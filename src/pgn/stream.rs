//! The games of a file one after another, for those who want them whole.

use std::sync::Arc;

use super::{Chunk, Chunks, Extents, Kind, Loaded, build, notation_for};
use crate::chess::Letters;
use crate::error::{Error, Result};
use crate::io::{Input, InputFile};
use crate::limits;
use crate::source::{Source, count_lines};
use crate::syntax::ast::{MoveItem, PgnGame};
use crate::syntax::parse_game;
use crate::words::quoted;

/// A game or other text as it stands in a file, not yet parsed.
pub struct Entry<'c> {
    pub chunk: &'c Chunk,
    pub bytes: &'c [u8],
    pub kind: Kind,
    pub line: usize,
}

impl Entry<'_> {
    pub fn source(&self) -> Arc<Source> {
        Source::excerpt(&self.chunk.file.name, String::from_utf8_lossy(self.bytes), self.line)
    }

    /// The warning for text that is no game.
    pub fn passed_over(&self) -> Error {
        let source = self.source();
        let message =
            format!("{} is not part of a game, and is passed over", quoted(source.text()));
        Error::syntax(message).at((0..source.text().len()).into()).within(&source)
    }

    pub fn parse(&self, source: &Arc<Source>) -> Result<PgnGame> {
        if self.chunk.is_oversized {
            return Err(self.chunk.oversized());
        }
        let place = |error: Error| error.at((0..0).into()).within(source);
        if self.bytes.len() > limits::GAME_BYTES {
            return Err(place(Error::size_limit("this game is too long", limits::GAME_BYTES)));
        }
        let game = parse_game(source.text()).map_err(place)?;
        if let Some(second) = game.tags.iter().filter(|tag| tag.name == "White").nth(1) {
            return Err(place(Error::syntax("this game has two White tags").at(second.value.span))
                .with_help(
                    "if another game starts here, end the one before it with a result or `*`",
                ));
        }
        let opening = game.movetext.iter().find(|item| !matches!(item.node, MoveItem::Comment(_)));
        match opening.map(|item| (&item.node, item.span)) {
            Some((&MoveItem::Number(number @ 2..), span)) if game.tags.is_empty() => Err(place(
                Error::syntax(format!("a game without tags begins at move 1, not {number}"))
                    .at(span),
            )
            .with_help("do these moves belong before the result above?")),
            _ => Ok(game),
        }
    }

    /// The game with all its variations, in the first of these letters that it keeps to.
    pub fn load(&self, letters: &[Letters]) -> Result<Loaded> {
        let source = self.source();
        let written = self.parse(&source)?;
        let loaded = build(&written, source.text(), notation_for(&written, letters));
        let Loaded { game, warnings } = loaded.map_err(|error| error.within(&source))?;
        Ok(Loaded {
            game,
            warnings: warnings.into_iter().map(|warning| warning.within(&source)).collect(),
        })
    }

    /// A broken game is loaded as far as its fault, which becomes a warning.
    pub fn salvage(&self, letters: Letters) -> Result<Loaded> {
        self.load(&[letters]).or_else(|fault| match super::salvage(self.source().text(), letters) {
            Ok(game) => Ok(Loaded { game, warnings: vec![fault] }),
            Err(_) => Err(fault),
        })
    }
}

pub struct Games {
    chunks: Chunks,
    chunk: Option<Chunk>,
    at: usize,
    line: (usize, usize),
}

impl Games {
    pub fn new(input: Input) -> Self {
        Self { chunks: Chunks::new(input), chunk: None, at: 0, line: (0, 0) }
    }

    pub fn file(&self) -> Arc<InputFile> {
        Arc::clone(self.chunks.file())
    }

    /// Each entry borrows from the stream, so this cannot be an `Iterator`.
    pub fn advance(&mut self) -> Result<Option<Entry<'_>>> {
        let (range, kind) = loop {
            if let Some(extent) = self.chunk.as_ref().and_then(|chunk| chunk.extent_from(self.at)) {
                break extent;
            }
            let Some(chunk) = self.chunks.next().transpose()? else { return Ok(None) };
            (self.at, self.line) = (0, (0, chunk.first_line));
            self.chunk = Some(chunk);
        };
        let Some(chunk) = &self.chunk else { return Ok(None) };
        let (counted_to, line) = self.line;
        self.line = (range.start, line + count_lines(&chunk.bytes[counted_to..range.start]));
        self.at = range.end;
        Ok(Some(Entry { chunk, bytes: &chunk.bytes[range], kind, line: self.line.1 }))
    }
}

impl Chunk {
    /// The first game or other text at or after an offset.
    pub fn extent_from(&self, at: usize) -> Option<(std::ops::Range<usize>, Kind)> {
        if self.is_oversized {
            return (at == 0).then_some((0..self.bytes.len(), Kind::Game));
        }
        Extents::new(&self.bytes, at).next().map(|extent| (extent.range, extent.kind))
    }
}

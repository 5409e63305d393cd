//! The one reader of games: the scanner where it can, and the grammar where not.

pub(super) mod chunks;
pub(super) mod cursor;
pub(super) mod excerpt;
pub(super) mod options;
pub(super) mod split;

use std::sync::Arc;

use super::chessbase::{Decoder, Record};
use super::game::{parse_one_game, too_long};
use super::puzzles::Layout;
use super::scan::{self, Scanner};
use super::{
    Chunk, Cursor, Depth, Excerpt, FileFormat, GameSource, GameView, Header, Loaded, Needs,
    ReadOptions, ResolvedGame, TagSource, epd,
};
use crate::chess::{ClockEval, Game, GameResult, NodeId, Position, Tags, Timeline};
use crate::error::{Error, ErrorKind, Result};
use crate::io::InputFile;
use crate::{limits, undecoded};
use split::{Extents, SegmentKind};

/// A game of a file, however broken, read as deeply as was needed.
pub struct FileGame<'r> {
    pub origin: GameSource<'r>,
    /// `None` if its moves were not wanted, or it has no first position.
    pub view: Option<GameView<'r>>,
    /// With [`Depth::Tree`].
    pub tree: Option<Box<Game>>,
    /// Whether a fault cut its main line short, or left none of it.
    pub is_cut: bool,
    pub faults: Vec<Error>,
    pub warnings: Vec<Error>,
}

impl<'r> FileGame<'r> {
    pub fn unread(origin: GameSource<'r>) -> Self {
        Self {
            origin,
            view: None,
            tree: None,
            is_cut: false,
            faults: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn whole_tree(&self) -> Option<&Game> {
        if self.is_cut { None } else { self.tree.as_deref() }
    }
}

pub enum Segment<'r> {
    Game(FileGame<'r>),
    /// A title or the like.
    Text(Excerpt<'r>),
    /// Lines of `%` and `;` comments outside any game, a table's header, or a record that is no game.
    Remarks,
}

/// One for each thread. Its memory is used again for every game.
pub struct Reader {
    options: ReadOptions,
    needs: Needs,
    scanner: Option<Scanner>,
    decoder: Box<Decoder>,
    layout: KnownLayout,
    line: MainLine,
}

/// What a [`GameView`] shows of the latest game.
struct MainLine {
    offset: u64,
    header: Vec<u8>,
    timeline: Timeline,
    has_variations: bool,
    clock_eval: Vec<ClockEval>,
}

impl MainLine {
    fn new() -> Self {
        let timeline = Timeline::new(Position::START);
        Self {
            offset: 0,
            header: Vec::new(),
            timeline,
            has_variations: false,
            clock_eval: Vec::new(),
        }
    }

    fn view(&self, last_token: Option<GameResult>) -> GameView<'_> {
        GameView {
            source: TagSource::Text { offset: self.offset, header: Header(&self.header) },
            last_token,
            timeline: &self.timeline,
            has_variations: self.has_variations,
            is_cut: false,
            clock_eval: &self.clock_eval,
        }
    }

    /// Where there is no more to the game, as deeply as it is read.
    fn as_whole_game<'c>(
        &self,
        excerpt: Excerpt<'c>,
        last_token: GameResult,
        depth: Depth,
    ) -> Scanned<'c> {
        let (line, last_token) = (&self.timeline, Some(last_token));
        let tree = || Game::of_moves(line.positions()[0], line.moves().iter().copied());
        let tree = (depth == Depth::Tree)
            .then(|| tree().with_tags(Header(&self.header).tags(last_token)).into());
        Scanned::Read { excerpt, last_token, tree }
    }

    /// Once the game's main line has been played.
    fn read_clock_eval(&mut self, game: &Game) {
        let plies = game.line_from(NodeId::ROOT).zip(self.timeline.positions()).skip(1);
        self.clock_eval
            .extend(plies.map(|(node, after)| game.notes(node).clock_eval(after.turn())));
    }

    fn begin(&mut self, offset: u64, start: &Position) {
        self.offset = offset;
        self.timeline.restart(start);
        self.has_variations = false;
        self.clock_eval.clear();
    }
}

/// That of the latest table.
#[derive(Default)]
struct KnownLayout(Option<(Arc<InputFile>, Layout)>);

impl KnownLayout {
    fn of(&mut self, file: &Arc<InputFile>) -> Result<&Layout> {
        let known = match self.0.take() {
            Some(known) if Arc::ptr_eq(&known.0, file) => known,
            _ => (
                Arc::clone(file),
                Layout::of(&file.first_line).ok_or_else(|| Layout::refusal(&file.name))?,
            ),
        };
        Ok(&self.0.insert(known).1)
    }
}

/// What the scanner made of a game.
enum Scanned<'c> {
    Unwanted(Excerpt<'c>),
    Read { excerpt: Excerpt<'c>, last_token: Option<GameResult>, tree: Option<Box<Game>> },
}

impl Reader {
    pub fn new(options: &ReadOptions, needs: Needs) -> Self {
        let scanner = Scanner::new(options.alphabets(), needs);
        Self { scanner: Some(scanner), ..Self::without_scanner(options, needs) }
    }

    /// The grammar alone, to which tests hold the scanner.
    pub fn without_scanner(options: &ReadOptions, needs: Needs) -> Self {
        Self {
            options: options.clone(),
            needs,
            scanner: None,
            decoder: Box::default(),
            layout: KnownLayout::default(),
            line: MainLine::new(),
        }
    }

    /// `wants` is shown a game with no moves as yet, and says whether they are worth reading.
    pub fn next<'r, 'c: 'r>(
        &'r mut self,
        cursor: &mut Cursor<'c>,
        mut wants: impl FnMut(&GameView) -> bool,
    ) -> Option<Segment<'r>> {
        if let Some(scanned) = self.scan(cursor, &mut wants) {
            return Some(Segment::Game(self.game_of(scanned)));
        }
        let (excerpt, kind) = cursor.next_extent()?;
        Some(match kind {
            SegmentKind::Game => Segment::Game(self.parse(excerpt, wants)),
            SegmentKind::Text => Segment::Text(excerpt),
            SegmentKind::Remarks => Segment::Remarks,
        })
    }

    /// As [`Self::next`], for a chunk that is known to be one game.
    pub fn whole_chunk<'r>(
        &'r mut self,
        chunk: &'r Chunk,
        mut wants: impl FnMut(&GameView) -> bool,
    ) -> FileGame<'r> {
        let mut cursor = Cursor::new(chunk);
        match self.scan(&mut cursor, &mut wants) {
            Some(scanned) if cursor.at == chunk.bytes.len() => self.game_of(scanned),
            _ => self.parse(chunk.whole(), wants),
        }
    }

    #[inline]
    fn game_of<'r>(&'r self, scanned: Scanned<'r>) -> FileGame<'r> {
        match scanned {
            Scanned::Unwanted(excerpt) => FileGame::unread(GameSource::Text(excerpt)),
            Scanned::Read { excerpt, last_token, tree } => {
                let view = Some(self.line.view(last_token));
                FileGame { view, tree, ..FileGame::unread(GameSource::Text(excerpt)) }
            }
        }
    }

    /// `None`, with the cursor unmoved, for a game that has anything to report.
    fn scan<'c>(
        &mut self,
        cursor: &mut Cursor<'c>,
        wants: &mut impl FnMut(&GameView) -> bool,
    ) -> Option<Scanned<'c>> {
        if cursor.chunk.is_oversized || self.scanner.is_none() || self.needs.depth == Depth::Extent
        {
            return None;
        }
        if cursor.chunk.format == FileFormat::Pgn {
            return self.scan_text(cursor, wants);
        }
        let mut after = cursor.clone();
        let (excerpt, SegmentKind::Game) = after.next_extent()? else { return None };
        let scanned = match cursor.chunk.format {
            FileFormat::ChessBase => self.scan_record(excerpt, wants),
            FileFormat::Puzzles => self.scan_row(excerpt, wants),
            FileFormat::Positions => self.scan_position(excerpt, wants),
            FileFormat::Pgn => None,
        };
        scanned.inspect(|_| *cursor = after)
    }

    fn scan_record<'c>(
        &mut self,
        excerpt: Excerpt<'c>,
        wants: &mut impl FnMut(&GameView) -> bool,
    ) -> Option<Scanned<'c>> {
        let Self { decoder, line, needs, .. } = self;
        let game = decoder.open(Record::of(excerpt)?, &mut line.header).ok()?;
        line.begin(excerpt.offset(), &game.start);
        if !wants(&line.view(None)) {
            return Some(Scanned::Unwanted(excerpt));
        }
        let last_token = game.last_token();
        line.has_variations = game.has_variations();
        if needs.depth < Depth::Tree || game.is_bare() {
            game.play(*needs, &mut line.timeline)?;
            return Some(line.as_whole_game(excerpt, last_token, needs.depth));
        }
        let tags = Header(&line.header).tags(Some(last_token));
        let tree = game.sound_tree(tags, &mut line.timeline)?;
        if needs.clock_eval {
            line.read_clock_eval(&tree);
        }
        Some(Scanned::Read { excerpt, last_token: Some(last_token), tree: Some(tree.into()) })
    }

    /// A tree keeps the operations as they were written, for which it takes the grammar.
    fn scan_position<'c>(
        &mut self,
        excerpt: Excerpt<'c>,
        wants: &mut impl FnMut(&GameView) -> bool,
    ) -> Option<Scanned<'c>> {
        let Self { line, needs, .. } = self;
        let position = scan::epd_line(excerpt.bytes(), &mut line.header)?;
        let needs_tree = needs.depth == Depth::Tree;
        if needs_tree && !line.header.is_empty() {
            return None;
        }
        line.begin(excerpt.offset(), &position);
        if !wants(&line.view(None)) {
            return Some(Scanned::Unwanted(excerpt));
        }
        let tree = needs_tree.then(|| Game::new(position, Tags::default()).into());
        Some(Scanned::Read { excerpt, last_token: None, tree })
    }

    fn scan_row<'c>(
        &mut self,
        excerpt: Excerpt<'c>,
        wants: &mut impl FnMut(&GameView) -> bool,
    ) -> Option<Scanned<'c>> {
        let Self { layout, line, needs, .. } = self;
        let row =
            layout.of(&excerpt.chunk.file).ok()?.open(excerpt.bytes(), &mut line.header).ok()?;
        line.begin(excerpt.offset(), &row.start.position);
        if !wants(&line.view(None)) {
            return Some(Scanned::Unwanted(excerpt));
        }
        row.start.warnings.is_empty().then(|| row.play(&mut line.timeline).ok())??;
        Some(line.as_whole_game(excerpt, GameResult::Unknown, needs.depth))
    }

    fn scan_text<'c>(
        &mut self,
        cursor: &mut Cursor<'c>,
        wants: &mut impl FnMut(&GameView) -> bool,
    ) -> Option<Scanned<'c>> {
        let bytes = &cursor.chunk.bytes;
        let tags = scan::tags(bytes, cursor.at, &mut self.line.header)?;
        let is_short = |end: usize| end - tags.range.start <= limits::GAME_BYTES;
        self.line.begin(cursor.chunk.offset + tags.range.start as u64, &tags.start);
        let is_wanted = wants(&self.line.view(None));
        // Without tags, only its moves can show that it is a game at all.
        if !is_wanted && !self.line.header.is_empty() {
            let end =
                Extents::end_of_moves(bytes, tags.range.clone()).filter(|&end| is_short(end))?;
            return Some(Scanned::Unwanted(cursor.take(tags.range.start, end)));
        }
        let scanner = self.scanner.as_mut()?;
        let moves = scanner.moves(
            bytes,
            tags.range.end,
            &mut self.line.timeline,
            &mut self.line.clock_eval,
        )?;
        let last_token = moves.last_token;
        self.line.has_variations = moves.has_variations;
        if !is_short(moves.end) || !tags.agrees_with(last_token) {
            return None;
        }
        let excerpt = cursor.take(tags.range.start, moves.end);
        if !is_wanted {
            return Some(Scanned::Unwanted(excerpt));
        }
        let tree = moves
            .tree
            .map(|tree| tree.with_tags(Header(&self.line.header).tags(last_token)).into());
        Some(Scanned::Read { excerpt, last_token, tree })
    }

    fn parse<'r>(
        &'r mut self,
        excerpt: Excerpt<'r>,
        mut wants: impl FnMut(&GameView) -> bool,
    ) -> FileGame<'r> {
        let unread = FileGame::unread(GameSource::Text(excerpt));
        if self.needs.depth == Depth::Extent {
            return unread;
        }
        let ResolvedGame { game, faults, is_cut, has_variations, warnings } =
            match self.resolve(excerpt) {
                Ok(resolved) => resolved,
                Err(fault) => return FileGame { is_cut: true, faults: vec![fault], ..unread },
            };
        self.line.header = undecoded::bytes_of(&game.tags().to_string()).into();
        self.line.begin(excerpt.offset(), game.start());
        if !wants(&self.line.view(None)) {
            return unread;
        }
        for node in game.line_from(NodeId::ROOT).skip(1) {
            self.line.timeline.play(game.move_to(node));
        }
        if self.needs.clock_eval {
            self.line.read_clock_eval(&game);
        }
        self.line.has_variations = has_variations;
        let view = Some(GameView { is_cut, ..self.line.view(game.tags().last_token) });
        let tree = (self.needs.depth == Depth::Tree).then(|| Box::new(game));
        FileGame { view, tree, is_cut, faults, warnings, ..unread }
    }

    fn resolve(&mut self, excerpt: Excerpt) -> Result<ResolvedGame> {
        if let Some(record) = Record::of(excerpt) {
            return self.decoder.game(record, self.needs.depth);
        }
        if excerpt.chunk.is_oversized {
            return Err(excerpt.chunk.oversized());
        }
        if excerpt.bytes().len() > limits::GAME_BYTES {
            return Err(excerpt.place(too_long()));
        }
        let source = excerpt.source();
        let place = |error: Error| error.at((0..0).into()).within(&source);
        if excerpt.chunk.format == FileFormat::Puzzles {
            let resolved = self.layout.of(&excerpt.chunk.file)?.game(excerpt.bytes());
            return Ok(resolved.map_err(place)?.map_errors(place));
        }
        if excerpt.chunk.format == FileFormat::Positions {
            let Loaded { game, warnings, .. } = epd::read(&source).map_err(place)?.loaded;
            return Ok(ResolvedGame {
                game,
                faults: Vec::new(),
                is_cut: false,
                has_variations: false,
                warnings,
            });
        }
        let written = parse_one_game(source.text()).map_err(place)?;
        let resolved =
            ResolvedGame::of(&written, source.text(), self.options.alphabets(), self.needs.depth);
        Ok(resolved.map_err(place)?.map_errors(place))
    }

    /// As [`Self::only_game`], of one that a search has found, as far as any fault. `warn` hears what the search has not
    /// said, since only a whole game shows what PGN cannot hold.
    pub fn found_game(
        &mut self,
        chunk: &Chunk,
        warn: impl FnMut(Error) -> Result<()>,
    ) -> Result<Game> {
        let Loaded { game, warnings, .. } = self.only_game(chunk)?.up_to_fault();
        let mut left_out = warnings.into_iter().filter(|it| it.kind() == ErrorKind::LeftOut);
        left_out.try_for_each(warn).map(|()| game)
    }

    /// The whole tree of a chunk that holds one game, for a reader that needs [`Depth::Tree`].
    pub fn only_game(&mut self, chunk: &Chunk) -> Result<ResolvedGame> {
        match self.scan(&mut Cursor::new(chunk), &mut |_| true) {
            Some(Scanned::Read { tree: Some(game), .. }) => Ok(ResolvedGame {
                game: *game,
                faults: Vec::new(),
                is_cut: false,
                has_variations: self.line.has_variations,
                warnings: Vec::new(),
            }),
            _ => self.resolve(chunk.whole()),
        }
    }
}

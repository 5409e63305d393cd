//! Writes ChessBase's files from PGN, with shakmaty and none of tura's code.
//!
//! A comment such as `{#11 31}` is an annotation: its type and then its bytes, in hexadecimal. The tag `Mode` names
//! the encoding of the moves, and `Kind` is the record's first byte.

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow::{self, Continue};
use std::path::Path;

use cbvault_format::tables;
use pgn_reader::{Nag, RawComment, RawTag, Reader, SanPlus, Skip, Visitor};
use shakmaty::fen::Fen;
use shakmaty::san::San;
use shakmaty::{
    CastlingMode, CastlingSide, Chess, Color, EnPassantMode, Move, Piece, Position, Role, Square,
};

/// Each file by its ending.
pub struct Base(pub BTreeMap<&'static str, Vec<u8>>);

impl Base {
    pub fn of(pgn: &[u8]) -> Self {
        let (mut reader, mut writer) = (Reader::new(pgn), Writer::default());
        while reader.read_game(&mut writer).unwrap().is_some() {}
        writer.finish()
    }

    pub fn store(&self, headers: &Path) {
        for (ending, bytes) in &self.0 {
            std::fs::write(headers.with_extension(ending), bytes).unwrap();
        }
    }
}

struct Node {
    /// `None` for the null move, and at the root.
    mv: Option<Move>,
    after: Chess,
    parent: usize,
    children: Vec<usize>,
    notes: Vec<(u8, Vec<u8>)>,
}

pub struct Game {
    tags: HashMap<String, Vec<u8>>,
    nodes: Vec<Node>,
    /// The last node of each open line.
    open: Vec<usize>,
    /// A comment that opens a variation.
    leading: Option<Vec<(u8, Vec<u8>)>>,
}

impl Game {
    fn text(&self, name: &str) -> &[u8] {
        self.tags.get(name).map_or(&[], |value| value)
    }

    /// The numbers in a tag such as `2020.01.??`.
    fn numbers(&self, name: &str) -> [u32; 3] {
        let text = String::from_utf8_lossy(self.text(name));
        let mut parts = text.split('.').map(|part| part.parse().unwrap_or(0));
        [(); 3].map(|()| parts.next().unwrap_or(0))
    }

    fn date(&self, name: &str) -> u32 {
        let [year, month, day] = self.numbers(name);
        year << 9 | month << 5 | day
    }

    fn notes(&mut self) -> &mut Vec<(u8, Vec<u8>)> {
        self.leading.as_mut().unwrap_or(&mut self.nodes[*self.open.last().unwrap()].notes)
    }
}

#[derive(Default)]
struct Writer {
    files: BTreeMap<&'static str, Vec<u8>>,
    ids: HashMap<(&'static str, Vec<u8>), u32>,
    games: u32,
}

impl Visitor for Writer {
    type Tags = HashMap<String, Vec<u8>>;
    type Movetext = Game;
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<(), Self::Tags> {
        Continue(HashMap::new())
    }

    fn tag(&mut self, tags: &mut Self::Tags, name: &[u8], value: RawTag) -> ControlFlow<()> {
        let value = Some(value.decode().into_owned()).filter(|value| value != b"?");
        tags.insert(String::from_utf8_lossy(name).into(), value.unwrap_or_default());
        Continue(())
    }

    fn begin_movetext(&mut self, tags: Self::Tags) -> ControlFlow<(), Game> {
        let position = |fen: &Vec<u8>| {
            Fen::from_ascii(fen).unwrap().into_position(CastlingMode::Chess960).unwrap()
        };
        let after = tags.get("FEN").map(position).unwrap_or_default();
        let root = Node { mv: None, after, parent: 0, children: Vec::new(), notes: Vec::new() };
        Continue(Game { tags, nodes: vec![root], open: vec![0], leading: None })
    }

    fn san(&mut self, game: &mut Game, written: SanPlus) -> ControlFlow<()> {
        let parent = std::mem::replace(game.open.last_mut().unwrap(), game.nodes.len());
        let before = game.nodes[parent].after.clone();
        let mv = (written.san != San::Null).then(|| written.san.to_move(&before).unwrap());
        let after = mv.map_or_else(
            || before.clone().swap_turn().unwrap(),
            |mv| before.clone().play(mv).unwrap(),
        );
        let notes = game.leading.take().unwrap_or_default();
        game.nodes[parent].children.push(*game.open.last().unwrap());
        game.nodes.push(Node { mv, after, parent, children: Vec::new(), notes });
        Continue(())
    }

    fn nag(&mut self, game: &mut Game, nag: Nag) -> ControlFlow<()> {
        game.notes().push((3, vec![nag.0]));
        Continue(())
    }

    fn comment(&mut self, game: &mut Game, comment: RawComment) -> ControlFlow<()> {
        let text_kind = if game.leading.is_some() { 0x82 } else { 2 };
        game.notes().push(match comment.as_bytes() {
            [b'#', raw @ ..] => {
                let words = str::from_utf8(raw).unwrap().split_whitespace();
                let bytes: Vec<_> =
                    words.map(|word| u8::from_str_radix(word, 16).unwrap()).collect();
                (bytes[0], bytes[1..].into())
            }
            text => (text_kind, [&[0, 0], text].concat()),
        });
        Continue(())
    }

    fn begin_variation(&mut self, game: &mut Game) -> ControlFlow<(), Skip> {
        game.open.push(game.nodes[*game.open.last().unwrap()].parent);
        game.leading = Some(Vec::new());
        Continue(Skip(false))
    }

    fn end_variation(&mut self, game: &mut Game) -> ControlFlow<()> {
        game.open.pop();
        Continue(())
    }

    fn end_game(&mut self, game: Game) {
        self.games += 1;
        let mode = if game.text("Variant").is_empty() { game.numbers("Mode")[0] as u8 } else { 10 };
        let mut encoder =
            Encoder { game: &game, mode, moves: Vec::new(), notes: Vec::new(), count: 0 };
        let has_start = mode == 10 || game.tags.contains_key("FEN");
        if has_start {
            encoder.start();
        }
        encoder.note(0);
        encoder.lines_from(0, men_of(&game.nodes[0].after));
        let Encoder { moves, notes, .. } = encoder;
        let flags = mode | if has_start { 0x40 } else { 0 };
        let moves_at =
            self.add("cbg", &[&[flags], &three(moves.len() as u32 + 4)[..], &moves].concat());
        let size = (14 + notes.concat().len() as u32).to_be_bytes();
        let head = [&three(self.games)[..], &[1, 0, 14, 14], &three(notes.len() as u32 + 1), &size];
        let notes_at = if notes.is_empty() {
            0
        } else {
            self.add("cba", &[head.concat(), notes.concat()].concat())
        };
        self.add_header(&game, [moves_at, notes_at]);
    }
}

const MOVE_FILE_HEADER: usize = 26;
/// Each with the length of an entity's fields.
const ENTITY_FILES: [(&str, usize); 5] =
    [("cbp", 58), ("cbt", 90), ("cbc", 53), ("cbs", 59), ("cbe", 63)];

fn three(number: u32) -> [u8; 3] {
    *number.to_be_bytes().last_chunk().unwrap()
}

fn padded(text: &[u8], length: usize) -> Vec<u8> {
    text.iter().copied().chain(std::iter::repeat(0)).take(length).collect()
}

impl Writer {
    /// Gives the offset that it has in a file of moves or of annotations.
    fn add(&mut self, ending: &'static str, bytes: &[u8]) -> u32 {
        let file = self.files.entry(ending).or_default();
        file.extend(bytes);
        (MOVE_FILE_HEADER + file.len() - bytes.len()) as u32
    }

    fn id(&mut self, ending: &'static str, fields: &[&[u8]]) -> u32 {
        let length = ENTITY_FILES.iter().find(|file| file.0 == ending).unwrap().1;
        let record = [&[0xFF; 9][..], &padded(&fields.concat(), length)].concat();
        let file = self.files.entry(ending).or_default();
        *self.ids.entry((ending, record.clone())).or_insert_with(|| {
            file.extend(&record);
            (file.len() / record.len() - 1) as u32
        })
    }

    fn add_header(&mut self, game: &Game, offsets: [u32; 2]) {
        let players = ["White", "Black"].map(|side| {
            let mut names = game.text(side).splitn(2, |&byte| byte == b',');
            let (last, first) = (names.next().unwrap(), names.next().unwrap_or_default());
            self.id("cbp", &[&padded(last, 30), &padded(first.trim_ascii(), 20)])
        });
        let (event, site) = (padded(game.text("Event"), 40), padded(game.text("Site"), 30));
        let [kind, nation, rounds] = game.numbers("EventFields").map(|it| it as u8);
        let rest = [kind, 0, nation, 0, 0, 0, rounds];
        let tournament =
            self.id("cbt", &[&event, &site, &game.date("EventDate").to_le_bytes(), &rest]);
        let annotator = self.id("cbc", &[game.text("Annotator")]);
        let source = self.id("cbs", &[game.text("SourceTitle")]);
        let mut record = vec![game.numbers("Kind")[0].max(1) as u8];
        record.extend(offsets.into_iter().flat_map(u32::to_be_bytes));
        record.extend(
            [players[0], players[1], tournament, annotator, source, game.date("Date")]
                .into_iter()
                .flat_map(three),
        );
        let results = ["0-1", "1/2-1/2", "1-0", "*", "-/+", "=/=", "+/-", "0-0"];
        let result =
            results.iter().position(|it| it.as_bytes() == game.text("Result")).unwrap_or(3);
        let [round, subround, _] = game.numbers("Round");
        record.extend(
            [result as u32, game.numbers("Verdict")[0], round, subround].map(|it| it as u8),
        );
        let eco = match *game.text("ECO") {
            [letter, tens, ones] => {
                100 * u32::from(letter - b'A') + u32::from(10 * (tens - b'0') + ones - b'0') + 1
            }
            _ => 0,
        };
        let shorts = [game.numbers("WhiteElo")[0], game.numbers("BlackElo")[0], 128 * eco];
        record.extend(shorts.into_iter().flat_map(|it| (it as u16).to_be_bytes()));
        self.add("cbh", &padded(&record, 46));
        let teams = ["WhiteTeam", "BlackTeam"]
            .map(|side| game.tags.get(side).map_or(u32::MAX, |team| self.id("cbe", &[team])));
        let no_media = u32::MAX;
        self.add(
            "cbj",
            &padded(&[teams[0], teams[1], no_media].map(u32::to_be_bytes).concat(), 120),
        );
    }

    fn finish(mut self) -> Base {
        let little = |words: &[u32]| {
            padded(&words.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>(), 32)
        };
        let size = |ending| self.files.get(ending).map_or(0, Vec::len);
        let mut headers = vec![
            (
                "cbh",
                padded(&[&[0, 0, 44, 0, 46, 1][..], &(self.games + 1).to_be_bytes()].concat(), 46),
            ),
            ("cbj", little(&[11, 120, self.games])),
        ];
        headers.extend(["cbg", "cba"].map(|ending| {
            let whole = ((MOVE_FILE_HEADER + size(ending)) as u32).to_be_bytes();
            (ending, padded(&[&[0, MOVE_FILE_HEADER as u8][..], &whole].concat(), MOVE_FILE_HEADER))
        }));
        headers.extend(ENTITY_FILES.map(|(ending, length)| {
            let count = (size(ending) / (9 + length)) as u32;
            (ending, little(&[count, 0, 1_234_567_890, length as u32, u32::MAX, count, 4]))
        }));
        let file = |(ending, header)| {
            (ending, [header, self.files.remove(ending).unwrap_or_default()].concat())
        };
        Base(headers.into_iter().map(file).collect())
    }
}

/// Each man in the order of his number, with his square until he is gone.
type Men = Vec<(Piece, Option<Square>)>;

fn number_of(square: Square) -> u16 {
    8 * square.file() as u16 + square.rank() as u16
}

fn squares() -> impl Iterator<Item = Square> {
    Square::ALL.into_iter().map(Square::flip_diagonal)
}

fn men_of(start: &Chess) -> Men {
    squares().filter_map(|square| Some((start.board().piece_at(square)?, Some(square)))).collect()
}

struct Encoder<'g> {
    game: &'g Game,
    mode: u8,
    moves: Vec<u8>,
    notes: Vec<Vec<u8>>,
    count: u32,
}

impl Encoder<'_> {
    fn start(&mut self) {
        use CastlingSide::{KingSide, QueenSide};
        let start = &self.game.nodes[0].after;
        let rook = |(color, side)| start.castles().rook(color, side);
        let rooks = [
            (Color::White, QueenSide),
            (Color::White, KingSide),
            (Color::Black, QueenSide),
            (Color::Black, KingSide),
        ]
        .map(rook);
        let rights = rooks.iter().rfold(0, |bits, rook| 2 * bits + u8::from(rook.is_some()));
        let rights = if self.game.tags.contains_key("WithoutRights") { 0 } else { rights };
        let passed =
            start.ep_square(EnPassantMode::Always).map_or(0, |square| square.file() as u8 + 1);
        self.moves.extend([
            1,
            passed | start.turn().fold_wb(0, 16),
            rights,
            start.fullmoves().get() as u8,
        ]);
        let bits = |square| match start.board().piece_at(square) {
            Some(man) => format!(
                "1{}{:03b}",
                man.color.fold_wb(0, 1),
                " kqnbrp".find(man.role.char()).unwrap()
            ),
            None => "0".into(),
        };
        let bits = format!("{:0<192}", squares().map(bits).collect::<String>());
        self.moves
            .extend((0..24).map(|byte| u8::from_str_radix(&bits[8 * byte..][..8], 2).unwrap()));
        if self.mode == 10 {
            let kings = Color::ALL.map(|color| start.board().king_of(color));
            let named = [kings[0], kings[1], rooks[1], rooks[0], rooks[3], rooks[2], None, None];
            self.moves.extend(named.map(|square| square.map_or(255, |it| number_of(it) as u8)));
        }
    }

    fn put(&mut self, values: &[u8]) {
        let place =
            |table: &[u8; 256], value| table.iter().position(|&it| it == value).unwrap() as u8;
        let count = self.count as u8;
        self.moves.extend(values.iter().map(|&value| match self.mode {
            0 => place(&tables::MODE_0, value).wrapping_add(count),
            5 => place(&tables::MODE_5, value.wrapping_add(count)),
            10 => place(&tables::MODE_10, value.wrapping_add(count)),
            _ => place(&tables::MODE_4, value.wrapping_add(count)),
        }));
    }

    fn note(&mut self, node: usize) {
        for (kind, data) in &self.game.nodes[node].notes {
            let size = (6 + data.len() as u16).to_be_bytes();
            self.notes
                .push([&three(self.count.wrapping_sub(1))[..], &[*kind], &size, data].concat());
        }
    }

    fn lines_from(&mut self, node: usize, men: Men) {
        let nodes = &self.game.nodes;
        if nodes[node].children.is_empty() && self.mode != 5 {
            self.put(&[255]);
        }
        for &child in &nodes[node].children {
            let (mv, turn) = (nodes[child].mv, nodes[node].after.turn());
            let forks = Some(&child) != nodes[node].children.last();
            let word = mv.map_or(0, |mv| self.word(mv, turn));
            if self.mode == 5 {
                let ends = nodes[child].children.is_empty();
                self.put(&(word | u16::from(forks) << 15 | u16::from(ends) << 14).to_be_bytes());
            } else {
                self.put(if forks { &[254] } else { &[] });
                match mv.map_or(Some(0), |mv| {
                    short_code(mv, turn, &men).filter(|_| self.mode != 10 || !mv.is_castle())
                }) {
                    Some(code) => self.put(&[code]),
                    None => self.put(&[&[235], &word.to_be_bytes()[..]].concat()),
                }
            }
            self.count += 1;
            self.note(child);
            self.lines_from(child, mv.map_or(men.clone(), |mv| men_after(men.clone(), mv, turn)));
        }
    }

    fn word(&self, mv: Move, turn: Color) -> u16 {
        let to = mv.castling_side().map_or(mv.to(), |side| side.king_to(turn));
        let from = if mv.is_castle() && self.mode == 10 { to } else { mv.from().unwrap() };
        let promotion = mv.promotion().map_or(0, |role| "qrbn".find(role.char()).unwrap() as u16);
        number_of(from) | number_of(to) << 6 | promotion << 12
    }
}

fn men_after(mut men: Men, mv: Move, turn: Color) -> Men {
    let mut shift =
        |from, to| men.iter_mut().filter(|man| man.1 == Some(from)).for_each(|man| man.1 = to);
    match mv {
        Move::Castle { king, rook } => {
            let side = mv.castling_side().unwrap();
            for (_, square) in &mut men {
                *square = match *square {
                    Some(it) if it == king => Some(side.king_to(turn)),
                    Some(it) if it == rook => Some(side.rook_to(turn)),
                    other => other,
                };
            }
        }
        _ => {
            let (from, to) = (mv.from().unwrap(), mv.to());
            shift(
                if mv.is_en_passant() { Square::from_coords(to.file(), from.rank()) } else { to },
                None,
            );
            shift(from, Some(to).filter(|_| !mv.is_promotion()));
            men.extend(mv.promotion().map(|role| (role.of(turn), Some(to))));
        }
    }
    men.retain(|(man, square)| square.is_some() || man.role == Role::Pawn);
    men
}

fn short_code(mv: Move, turn: Color, men: &Men) -> Option<u8> {
    if let Some(side) = mv.castling_side() {
        return Some(if side.is_king_side() { 9 } else { 10 });
    }
    let (from, to) = (mv.from().filter(|_| !mv.is_promotion())?, mv.to());
    let number =
        men.iter().filter(|man| man.0 == mv.role().of(turn)).position(|man| man.1 == Some(from))?;
    let (x, y) = (to.file() - from.file(), to.rank() - from.rank());
    let among = |steps: &[(i32, i32)]| steps.iter().position(|&step| step == (x, y)).unwrap() as u8;
    let far = (if x == 0 { y } else { x }).rem_euclid(8) as u8 - 1;
    let (is_straight, second) = (x == 0 || y == 0, if x == 0 || x == y { 0 } else { 7 });
    let ahead = turn.fold_wb(1, -1);
    Some(match mv.role() {
        Role::King => {
            1 + among(&[(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])
        }
        Role::Queen => {
            [11, 143, 171].get(number)? + if is_straight { 0 } else { 14 } + second + far
        }
        Role::Rook => [39, 53, 199].get(number)? + second + far,
        Role::Bishop => [67, 81, 213].get(number)? + second + far,
        Role::Knight => {
            [95, 103, 227].get(number)?
                + among(&[(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)])
        }
        Role::Pawn => {
            111 + 4 * number as u8
                + among(&[(0, ahead), (0, 2 * ahead), (ahead, ahead), (-ahead, ahead)])
        }
    })
}

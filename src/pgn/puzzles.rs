//! Tables in the layout of Lichess's puzzle database. A row is a game, which begins with the opponent's move.

use std::borrow::Cow;
use std::ops::Range;

use super::{Header, ResolvedGame, Start, scan};
use crate::chess::{Game, GameResult, NodeId, Position, Role, Square, Tags, Timeline, Written};
use crate::error::{Error, ErrorKind, Result};
use crate::source::Span;
use crate::syntax::is_tag_name;
use crate::undecoded;
use crate::words::{counted, quoted};

const ID: &str = "PuzzleId";
const COLUMNS: [&str; 11] = [
    ID,
    "FEN",
    "Moves",
    "Rating",
    "RatingDeviation",
    "Popularity",
    "NbPlays",
    "Themes",
    "GameUrl",
    "OpeningTags",
    "DailyDate",
];
/// The oldest files end with the game's address.
const FEWEST_COLUMNS: usize = 9;

/// A table's columns, as its first line shows them.
pub struct Layout {
    /// A spreadsheet may have saved it with another than the comma.
    delimiter: u8,
    /// Each as a tag's. One that cannot be so is empty.
    names: Vec<String>,
    fen: usize,
    moves: usize,
}

/// A field's value, and where it is in its line if it stands there unquoted.
type Field<'l> = (Cow<'l, [u8]>, Option<Range<usize>>);

impl Layout {
    /// `None` if it is not that of puzzles.
    pub fn of(opening: &[u8]) -> Option<Self> {
        let line =
            opening.split(|byte| matches!(byte, b'\n' | b'\r')).find(|line| !line.is_empty())?;
        b",;\t".iter().find_map(|&delimiter| Self::with(delimiter, line))
    }

    fn with(delimiter: u8, line: &[u8]) -> Option<Self> {
        let mut fields = Vec::new();
        split(line, delimiter, &mut fields);
        let values: Vec<_> =
            fields.iter().map(|(value, _)| String::from_utf8_lossy(value)).collect();
        let place = |name| values.iter().position(|value| value.eq_ignore_ascii_case(name));
        if let [Some(_), Some(fen), Some(moves)] = [ID, "FEN", "Moves"].map(place) {
            let names = values.iter().map(|name| tag_name(name)).collect();
            return Some(Self { delimiter, names, fen, moves });
        }
        let names = COLUMNS.get(..values.len()).filter(|names| names.len() >= FEWEST_COLUMNS)?;
        let is_row = scan::fen(&values[1], 0).is_ok()
            && words(values[2].as_bytes()).all(|it| uci(it).is_some());
        let names = names.iter().map(|&name| name.into()).collect();
        is_row.then_some(Self { delimiter, names, fen: 1, moves: 2 })
    }

    pub fn refusal(file: &str) -> Error {
        Error::syntax(format!("{file} is not a table of Lichess's puzzles"))
            .with_help(format!("the columns that tura reads from a .csv are {}", COLUMNS.join(",")))
    }

    /// Writes the row's tags to `header`, as a [`Header`] has them. An error's span is within the line.
    pub fn open<'l>(&self, line: &'l [u8], header: &mut Vec<u8>) -> Result<Row<'l>> {
        let mut fields = Vec::with_capacity(self.names.len());
        split(line, self.delimiter, &mut fields);
        if fields.len() != self.names.len() {
            let (found, wanted) = (counted(fields.len(), "field"), self.names.len());
            return Err(Error::syntax(format!("this row has {found}, and the first has {wanted}")));
        }
        header.clear();
        for (index, (name, (value, _))) in self.names.iter().zip(&fields).enumerate() {
            if name.is_empty() || value.is_empty() || index == self.moves || index == self.fen {
                continue;
            }
            match memchr::memchr2(b'"', b'\\', value) {
                None => Header::write_pair(name, value, header),
                Some(_) => {
                    let escaped = Tags::escape(&undecoded::text_of(value));
                    Header::write_pair(name, &undecoded::bytes_of(&escaped), header);
                }
            }
        }
        let (fen, place) = &fields[self.fen];
        let span = Span::from(place.clone().unwrap_or(0..0));
        let setup = scan::fen(&undecoded::text_of(fen), span.start);
        let setup = setup.map_err(|error| Error::syntax(error.message()).at(span))?;
        Header::write_pair("SetUp", b"1", header);
        Header::write_pair("FEN", fen, header);
        Ok(Row {
            start: Start::of_setup(&setup, span, None)?,
            moves: fields.swap_remove(self.moves),
        })
    }

    pub fn game(&self, line: &[u8]) -> Result<ResolvedGame> {
        let mut header = Vec::new();
        let row = self.open(line, &mut header)?;
        let mut timeline = Timeline::new(row.start.position);
        let faults = Vec::from_iter(row.play(&mut timeline).err());
        let game = Game::of_moves(row.start.position, timeline.moves().iter().copied());
        Ok(ResolvedGame {
            game: game.with_tags(Header(&header).tags(Some(GameResult::Unknown))),
            is_cut: !faults.is_empty(),
            faults,
            has_variations: false,
            warnings: row.start.warnings,
        })
    }
}

/// Whether it is the table's header, which files that were joined have in the middle too, or a spreadsheet's
/// empty row.
pub fn is_no_row(line: &[u8], first_line: &[u8]) -> bool {
    let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
    let names_id = || line.windows(ID.len()).any(|word| word.eq_ignore_ascii_case(ID.as_bytes()));
    first_line.trim_ascii_start().starts_with(line) && names_id()
        || line.iter().all(|byte| b",;\t ".contains(byte))
}

/// One whose tags have been read.
pub struct Row<'l> {
    pub start: Start,
    moves: Field<'l>,
}

impl Row<'_> {
    /// On a line that holds the first position, as far as the moves are legal.
    pub fn play(&self, line: &mut Timeline) -> Result<()> {
        let (moves, place) = &self.moves;
        for word in words(moves) {
            let squares = uci(word);
            let written =
                squares.map(|(from, to, promotion)| Written::between(from, to, promotion));
            let Some(mv) = written.and_then(|written| line.last().only_meaning(&written)) else {
                let span = Span::from(place.clone().unwrap_or(0..0));
                return Err(refused(word, squares.is_some(), line.last()).at(span));
            };
            line.play(mv);
        }
        Ok(())
    }
}

fn refused(word: &[u8], is_move: bool, position: &Position) -> Error {
    let word = quoted(&undecoded::text_of(word));
    match is_move {
        true => Error::new(
            ErrorKind::IllegalMove,
            format!("{word} is not legal at move {}", position.move_number()),
        ),
        false => Error::syntax(format!("{word} is not a move such as `e2e4` or `a7a8q`")),
    }
}

fn words(moves: &[u8]) -> impl Iterator<Item = &[u8]> {
    moves.split(|&byte| byte == b' ').filter(|word| !word.is_empty())
}

fn uci(word: &[u8]) -> Option<(Square, Square, Option<Role>)> {
    let square = |file: u8, rank: u8| {
        Some(Square::new(char::from(file).try_into().ok()?, char::from(rank).try_into().ok()?))
    };
    let (&[from_file, from_rank, to_file, to_rank], rest) = word.split_first_chunk()?;
    let promotion = match *rest {
        [] => None,
        [letter] => Some(char::from(letter).try_into().ok()?),
        _ => return None,
    };
    Some((square(from_file, from_rank)?, square(to_file, to_rank)?, promotion))
}

/// Lichess quotes nothing, and then a field needs no copy.
fn split<'l>(line: &'l [u8], delimiter: u8, fields: &mut Vec<Field<'l>>) {
    if memchr::memchr(b'"', line).is_some() {
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(line);
        let record = reader.byte_records().flatten().next().unwrap_or_default();
        return fields
            .extend(record.iter().map(|value| (value.trim_ascii().to_vec().into(), None)));
    }
    let mut start = 0;
    for end in memchr::memchr_iter(delimiter, line).chain([line.len()]) {
        fields.push((line[start..end].trim_ascii().into(), Some(start..end)));
        start = end + 1;
    }
}

fn tag_name(column: &str) -> String {
    let own = COLUMNS.into_iter().find(|own| own.eq_ignore_ascii_case(column));
    let name =
        own.unwrap_or(column).trim().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let is_of_start = Tags::OF_START.iter().any(|other| other.eq_ignore_ascii_case(&name));
    if is_tag_name(&name) && !is_of_start { name } else { String::new() }
}

impl Game {
    /// Where the task begins, if this is one of Lichess's puzzles: after the opponent's move, with which a line
    /// that ends in the solver's has begun.
    pub fn puzzle_start(&self) -> Option<NodeId> {
        self.tags().get(ID)?;
        let line: Vec<_> = self.line_from(NodeId::ROOT).skip(1).collect();
        line.first().copied().filter(|_| line.len() % 2 == 0)
    }
}

//! What programs write inside a comment: commands such as `[%clk 0:03:00]`, and the notes of engine
//! matches. This is the fast reader of `grammar/comments.pest`, to which a property holds it.

use std::ops::Range;
use std::time::Duration;

use memchr::memchr2_iter;
use serde::{Deserialize, Serialize};

use crate::chess::{Color, Evaluation, Score, Square};

/// ChessBase writes a mate as more centipawns than this.
const MOST_CENTIPAWNS: i64 = 32_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CommentValue {
    Clock(Duration),
    Spent(Duration),
    Eval(Evaluation),
    Drawings(Vec<Drawing>),
    /// In a merged tree, the games that have played a move, by their results.
    Results([u32; 4]),
    /// What `annotate` has added to a move: the number of a glyph and the checksum of a line, or 0.
    OwnWork([u32; 2]),
    /// Of a command that is known.
    Unreadable,
    Foreign,
}

pub struct CommentCommand<'t> {
    /// With its brackets.
    pub range: Range<usize>,
    pub name: &'t [u8],
    operands: &'t [u8],
}

/// One that is never closed is only text.
#[inline]
pub fn comment_commands(text: &[u8]) -> impl Iterator<Item = CommentCommand<'_>> {
    let mut opening = None;
    memchr2_iter(b'%', b']', text).filter_map(move |at| {
        if text[at] == b'%' {
            opening = text[..at].ends_with(b"[").then(|| at - 1).or(opening);
            return None;
        }
        let start = opening.take()?;
        let inside = &text[start + "[%".len()..at];
        let is_of_name = |byte: &&u8| byte.is_ascii_alphabetic() || **byte == b'_';
        let (name, operands) = inside.split_at(inside.iter().take_while(is_of_name).count());
        Some(CommentCommand { range: start..at + 1, name, operands: operands.trim_ascii() })
    })
}

impl CommentCommand<'_> {
    #[inline]
    pub fn value(&self) -> CommentValue {
        let operands = self.operands;
        let value = match self.name {
            b"clk" => duration(operands).map(CommentValue::Clock),
            b"emt" => duration(operands).map(CommentValue::Spent),
            b"eval" => evaluation(operands).map(CommentValue::Eval),
            b"csl" | b"cal" => drawings(operands).map(CommentValue::Drawings),
            b"results" => figures(operands).map(CommentValue::Results),
            b"tura" => figures(operands).map(CommentValue::OwnWork),
            _ => return CommentValue::Foreign,
        };
        value.unwrap_or_else(|| self.value_with_plain_spaces())
    }

    /// A game that was copied from a web page may have no-break spaces.
    #[cold]
    fn value_with_plain_spaces(&self) -> CommentValue {
        let Some(operands) = str::from_utf8(self.operands).ok().filter(|it| it.contains('\u{A0}'))
        else {
            return CommentValue::Unreadable;
        };
        let operands = operands.replace('\u{A0}', " ");
        let operands = operands.as_bytes().trim_ascii();
        CommentCommand { range: self.range.clone(), name: self.name, operands }.value()
    }
}

/// The pieces of text before, between and after the commands.
pub fn outside_commands(text: &str) -> impl Iterator<Item = &str> {
    let ranges = comment_commands(text.as_bytes()).map(|command| command.range);
    let mut done = 0;
    ranges.chain(std::iter::once(text.len()..text.len())).map(move |range| {
        let piece = &text[done..range.start];
        done = range.end;
        piece
    })
}

/// The pieces of a comment that are for a person: those outside the commands, and any words in one that is
/// foreign.
pub fn prose_in(text: &str) -> Vec<&str> {
    let mut commands = comment_commands(text.as_bytes());
    let mut pieces = Vec::new();
    for outside in outside_commands(text) {
        pieces.push(outside);
        let foreign = commands.next().filter(|command| command.value() == CommentValue::Foreign);
        let operands = foreign.and_then(|command| str::from_utf8(command.operands).ok());
        pieces.extend(operands.iter().flat_map(|it| it.split('"')).filter(|it| is_prose(it)));
    }
    pieces
}

/// Data has figures, squares or moves, and at most the two letters of a language.
fn is_prose(text: &str) -> bool {
    let words =
        text.split_whitespace().filter(|word| !word.contains(|it: char| it.is_ascii_digit()));
    words.flat_map(str::chars).filter(|letter| letter.is_alphabetic()).count() > 2
}

/// `+0.35/20 1.2s`
pub struct EngineNote {
    /// From the mover's side.
    pub evaluation: Evaluation,
    pub spent: Option<Duration>,
    /// The offsets at which its depth ends, and the whole of it.
    pub ends: [usize; 2],
}

impl EngineNote {
    /// The one that a comment opens with.
    #[inline]
    pub fn of(comment: &[u8]) -> Option<Self> {
        let word_end = |from: usize| {
            let start = comment.len() - comment[from..].trim_ascii_start().len();
            let is_end = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b',' | b'[');
            (start, start + comment[start..].iter().take_while(|byte| !is_end(byte)).count())
        };
        let (start, depth_end) = word_end(0);
        let (score, depth) = split_at_first(&comment[start..depth_end], b"/");
        let evaluation = Evaluation { depth: Some(figure(depth?)?), score: engine_score(score)? };
        let (start, time_end) = word_end(depth_end);
        let spent = match &comment[start..time_end] {
            [] => None,
            time if time.contains(&b':') => return None,
            time => Some(duration(time.strip_suffix(b"s")?)?),
        };
        let ends = [depth_end, if spent.is_some() { time_end } else { depth_end }];
        matches!(comment[time_end..].trim_ascii_start(), [] | [b',', ..] | [b'[', b'%', ..])
            .then_some(Self { evaluation, spent, ends })
    }
}

/// All that a comment says: its commands, and then any engine's note. `turn` is the side to move after
/// its move.
#[inline]
pub fn comment_values(comment: &[u8], turn: Color) -> impl Iterator<Item = CommentValue> {
    let of_note = move |EngineNote { evaluation, spent, .. }| {
        let score = evaluation.score.seen_by(!turn);
        let eval = CommentValue::Eval(Evaluation { score, ..evaluation });
        std::iter::once(eval).chain(spent.map(CommentValue::Spent))
    };
    let commands = comment_commands(comment).map(|command| command.value());
    commands.chain(EngineNote::of(comment).into_iter().flat_map(of_note))
}

/// What a search knows of a move's comments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockEval {
    /// The time left.
    pub clock: Option<Duration>,
    /// The time of the move, if a comment states it.
    pub spent: Option<Duration>,
    /// Centipawns for White.
    pub eval: Option<i64>,
}

impl ClockEval {
    /// Takes from a comment whatever is still missing. `turn` is the side to move after its move.
    #[inline]
    pub fn read(&mut self, comment: &[u8], turn: Color) {
        // Lichess writes this after nearly every move of its files.
        let only_clock = comment.strip_prefix(b" [%clk ").and_then(|it| it.strip_suffix(b"] "));
        match only_clock.and_then(usual_duration) {
            Some(left) => self.clock = self.clock.or(Some(left)),
            None => self.read_any(comment, turn),
        }
    }

    fn read_any(&mut self, comment: &[u8], turn: Color) {
        comment_values(comment, turn).for_each(|value| match value {
            CommentValue::Clock(left) => self.clock = self.clock.or(Some(left)),
            CommentValue::Spent(spent) => self.spent = self.spent.or(Some(spent)),
            CommentValue::Eval(eval) => self.eval = self.eval.or(Some(eval.score.centipawns(turn))),
            _ => {}
        });
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawingColor {
    Green,
    Red,
    Yellow,
    Blue,
}

impl DrawingColor {
    pub fn name(self) -> &'static str {
        match self {
            Self::Green => "green",
            Self::Red => "red",
            Self::Yellow => "yellow",
            Self::Blue => "blue",
        }
    }
}

/// An arrow, or if both ends are one a coloured square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drawing {
    pub ink: DrawingColor,
    pub from: Square,
    pub to: Square,
}

impl Drawing {
    pub fn is_arrow(self) -> bool {
        self.from != self.to
    }

    /// Some programs have more colours, which are better drawn wrongly than not at all.
    fn parse(word: &[u8]) -> Option<Self> {
        let (letter, squares) = word.split_first()?;
        let ink = match letter {
            b'R' => DrawingColor::Red,
            b'Y' => DrawingColor::Yellow,
            b'B' => DrawingColor::Blue,
            other if other.is_ascii_alphabetic() => DrawingColor::Green,
            _ => return None,
        };
        let (from, to) = str::from_utf8(squares).ok()?.split_at_checked(2)?;
        let to = if to.is_empty() { from } else { to };
        let square = |name: &str| name.parse().ok().filter(|_| name.len() == 2);
        Some(Self { ink, from: square(from)?, to: square(to)? })
    }
}

fn drawings(list: &[u8]) -> Option<Vec<Drawing>> {
    let words = list.split(|&byte| byte == b',' || byte.is_ascii_whitespace());
    words.filter(|word| !word.is_empty()).map(Drawing::parse).collect()
}

/// Just the form `1:30:00`.
#[inline]
fn usual_duration(text: &[u8]) -> Option<Duration> {
    let &[hours, b':', ten_minutes, minutes, b':', ten_seconds, seconds] = text else {
        return None;
    };
    let digits = [(hours, 10), (ten_minutes, 6), (minutes, 10), (ten_seconds, 6), (seconds, 10)];
    let add = |sum, (digit, radix)| Some(sum * radix + char::from(digit).to_digit(radix)?);
    digits.into_iter().try_fold(0, add).map(|seconds| Duration::from_secs(seconds.into()))
}

/// As `1:30:00`, `2:58.4` or `178`, to the millisecond.
#[inline]
pub fn duration(text: &[u8]) -> Option<Duration> {
    usual_duration(text).or_else(|| any_duration(text))
}

fn any_duration(text: &[u8]) -> Option<Duration> {
    let (whole, fraction) = split_at_first(text, b".,");
    let mut parts = whole.split(|&byte| byte == b':');
    let mut seconds = u64::from(figure(parts.next()?)?);
    for sixtieths in parts.by_ref().take(2) {
        seconds = 60 * seconds
            + u64::from(figure(sixtieths).filter(|&it| it <= 60 && sixtieths.len() <= 2)?);
    }
    let millis = fraction.map_or(Some(0), thousandths)?;
    parts.next().is_none().then(|| Duration::new(seconds, 1_000_000 * millis))
}

fn evaluation(operands: &[u8]) -> Option<Evaluation> {
    let (score, depth) = split_at_first(operands, b",");
    let depth = depth.map_or(Some(None), |depth| figure(depth.trim_ascii()).map(Some))?;
    let score = match signed(score.trim_ascii()) {
        (None, b"#") => Score::Mate(0),
        (outer, [b'#' | b'M', moves @ ..]) => {
            let (sign, moves) = if outer.is_some() { (outer, moves) } else { signed(moves) };
            Score::Mate(sign.unwrap_or(1) * i64::from(figure(moves)?))
        }
        (sign, size) => match figure(size).map(i64::from).filter(|_| depth.is_some()) {
            Some(whole) if whole > MOST_CENTIPAWNS => {
                Score::MateBy(if sign == Some(-1) { Color::Black } else { Color::White })
            }
            Some(whole) => Score::Centipawns(sign.unwrap_or(1) * whole),
            None => Score::Centipawns(sign.unwrap_or(1) * centipawns(size)?),
        },
    };
    Some(Evaluation { score, depth })
}

/// An engine match counts the plies to a mate, from before the move.
fn engine_score(text: &[u8]) -> Option<Score> {
    match signed(text) {
        (None, b"0.00") => Some(Score::Centipawns(0)),
        (Some(1), [b'M', plies @ ..]) => Some(Score::Mate(i64::from(figure(plies)? / 2))),
        (Some(_), [b'M', plies @ ..]) => Some(Score::Mate(-i64::from(figure(plies)? / 2).max(1))),
        (Some(sign), pawns @ [b'0'..=b'9', ..]) if pawns.contains(&b'.') => {
            Some(Score::Centipawns(sign * centipawns(pawns)?))
        }
        _ => None,
    }
}

fn centipawns(pawns: &[u8]) -> Option<i64> {
    let (whole, fraction) = split_at_first(pawns, b".");
    let whole = if whole.is_empty() && fraction.is_some() { 0 } else { figure(whole)? };
    Some(100 * i64::from(whole) + i64::from((fraction.map_or(Some(0), thousandths)? + 5) / 10))
}

fn figures<const N: usize>(list: &[u8]) -> Option<[u32; N]> {
    let numbers = list.split(|&byte| byte == b',').map(|number| figure(number.trim_ascii()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

#[inline]
fn figure(digits: &[u8]) -> Option<u32> {
    let fits = (1..=9).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    fits.then(|| digits.iter().fold(0, |number, digit| 10 * number + u32::from(digit - b'0')))
}

/// Of the digits after a point.
fn thousandths(fraction: &[u8]) -> Option<u32> {
    let (first, rest) = fraction.split_at(fraction.len().min(3));
    let scale = 10_u32.pow(3 - first.len() as u32);
    rest.iter().all(u8::is_ascii_digit).then_some(scale * figure(first)?)
}

/// 1 or -1 if it begins with a sign, and the rest.
fn signed(text: &[u8]) -> (Option<i64>, &[u8]) {
    match text {
        [b'+', rest @ ..] => (Some(1), rest),
        [b'-', rest @ ..] => (Some(-1), rest),
        _ => (None, text),
    }
}

/// What stands before the first of the marks, and after it if there is one.
#[inline]
fn split_at_first<'t>(text: &'t [u8], marks: &[u8]) -> (&'t [u8], Option<&'t [u8]>) {
    match text.iter().position(|byte| marks.contains(byte)) {
        Some(at) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Comment, Notes};

    /// After a move by Black.
    fn read(comment: &str) -> ClockEval {
        let mut clock_eval = ClockEval::default();
        clock_eval.read(comment.as_bytes(), Color::White);
        clock_eval
    }

    #[test]
    fn a_time_is_read_whole_or_not_at_all() {
        let millis = |time: Option<Duration>| time.map(|time| time.as_millis());
        for (comment, clock, spent) in [
            (" [%eval 0.29] [%clk 0:03:00] ", Some(180_000), None),
            ("\u{A0}[%clk\u{A0}0:00:05\u{A0}]", Some(5_000), None),
            (" [%clk 9:59:48] ", Some(35_988_000), None),
            (" [%clk 0:60:00] ", Some(3_600_000), None),
            (" [%clk 0:0x:00] ", None, None),
            ("[%clk 1:00:09.9] [%emt 0:07]", Some(3_609_900), Some(7_000)),
            ("+0.35/20\n0.073s, Black mates", None, Some(73)),
            (
                "[%clk 1.55:05] [%clk -0:00:05] [%clk 1:02:03:04] [%emt 7s] [%emt 4:75] [%clk",
                None,
                None,
            ),
            ("1970s", None, None),
        ] {
            let read = read(comment);
            assert_eq!((millis(read.clock), millis(read.spent)), (clock, spent), "{comment}");
        }
    }

    #[test]
    fn an_evaluation_is_for_white_however_it_is_written() {
        let mate = Score::MATE;
        for (comments, eval) in [
            (&["[%eval -1.15,22]", "+1.15/22 3s", "+1.15/22"][..], Some(-115)),
            (&["[%eval 25,18]", "[%eval .25]", "[%eval +0.245]", "-0.25/9 1s"], Some(25)),
            (&["[%eval 3]", "-9.00/9 [%eval 3]"], Some(300)),
            (&["[%eval 32000,9]"], Some(32_000)),
            (&["[%eval -32767,0]", "[%eval #0]", "[%eval #]", "+M1/127 0.003s"], Some(-mate)),
            (&["[%eval #-3]", "[%eval -#1]", "[%eval -M1]", "+M5/30 0.5s"], Some(-mate)),
            (&["[%eval\n#1]", "[%eval +#3]", "[%eval M3]", "-M5/30", "-M1/9"], Some(mate)),
            (&["[%eval NaN]", "[%eval #x]", "[%eval -#-1]", "[%eval 1e3]"], None),
            (&["6.5/9", "1/2", "-0.35/20 3", "+1.5/2 is enough"], None),
        ] {
            comments.iter().for_each(|comment| assert_eq!(read(comment).eval, eval, "{comment}"));
        }
    }

    #[test]
    fn words_in_a_foreign_command_are_prose() {
        for (comment, prose) in [
            ("So [%note White wins a pawn on e5] here", "So White wins a pawn on e5 here"),
            (r#"[%tqu "En","What now?","","","e2e4","",10]"#, "What now?"),
            ("[%evp 0,3,25,-4][%mdl 4] [%c_effect e4;square;e4;type;Blunder] [%clk soon]", ""),
        ] {
            assert_eq!(Comment::paragraphs(comment).concat(), prose);
        }
    }

    #[test]
    fn comments_give_squares_and_arrows() {
        let texts = [
            "[%cal Ge2e4, Bg1f3,] so [%call Ra1a2] [%cal Rz9a1]",
            "[%csl Re5][%csl Oa1] [%cal Ya1",
        ];
        let notes = Notes { comments: texts.map(Comment::new).into(), ..Notes::default() };
        let written = |Drawing { ink, from, to }| format!("{ink:?} {from}{to}");
        let found: Vec<_> = notes.drawings().into_iter().map(written).collect();
        assert_eq!(found, ["Red e5e5", "Green a1a1", "Green e2e4", "Blue g1f3"]);
    }
}

//! What drills remember: each answer, in a file beside the repertoire. What is due is worked out from
//! those, so the file holds nothing of any one scheduler.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use chrono::{Datelike, NaiveDate, NaiveTime};
use rs_fsrs::{Card, FSRS, Parameters, Rating};

use crate::chess::{Color, Move, Notation, Position};
use crate::error::{Error, Result};
use crate::host;
use crate::interrupt::Interrupt;
use crate::io::{self, Input, LineReader, TextEncoding};
use crate::pgn::position_given;
use crate::source::Source;

const HEADING: &str =
    "# tura drill progress 1: the day, right or missed, the move, and the position";

pub struct DrillLog {
    pub path: PathBuf,
    pub today: NaiveDate,
    /// By the EPD of their positions, in the order of their days.
    answers: HashMap<String, Vec<Answer>>,
    /// Whether White has been drilled, and Black.
    sides: [bool; Color::NUM],
}

struct Answer {
    day: NaiveDate,
    is_right: bool,
    /// That which was to be found, in SAN.
    mv: String,
}

impl DrillLog {
    /// It is empty if there is no file yet.
    pub fn beside(repertoire: &Path, interrupt: &Interrupt) -> Result<Self> {
        let (path, today) = (repertoire.with_added_extension("drill"), host::today());
        let mut log = Self { path, today, answers: HashMap::new(), sides: Default::default() };
        if !host::exists(&log.path) {
            return Ok(log);
        }
        for (line, number) in LineReader::new(Input::open(&log.path, None, interrupt)?).zip(1..) {
            let line = line?;
            let text = line.text().trim();
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            let (position, answer) = parse(text).ok_or_else(|| {
                Error::syntax("this is no answer of a drill")
                    .in_whole(&Source::excerpt(io::name_of(&log.path), text, number))
                    .with_help("each line has a day, `right` or `missed`, a move and a FEN; mend this one, or delete it")
            })?;
            log.insert(&position, answer);
        }
        Ok(log)
    }

    /// It is on the disk at once, so that no way of leaving a drill loses it.
    pub fn add(&mut self, position: &Position, mv: Move, is_right: bool) -> Result<()> {
        let answer = Answer { day: self.today, is_right, mv: Notation::SAN.write(position, mv) };
        let heading = if host::exists(&self.path) { String::new() } else { format!("{HEADING}\n") };
        let verdict = if is_right { "right" } else { "missed" };
        let line =
            format!("{heading}{}\t{verdict}\t{}\t{}\n", answer.day, answer.mv, position.epd());
        let encoding =
            TextEncoding::of_file(&self.path, None).unwrap_or(TextEncoding::unmarked(None));
        io::append(&self.path, encoding, 1, |file| {
            file.write_all(&encoding.encode(line.as_bytes())?)
                .map_err(|cause| Error::file("write", &self.path, &cause))
        })?;
        self.insert(position, answer);
        Ok(())
    }

    pub fn has_drilled(&self, side: Color) -> bool {
        self.sides[side as usize]
    }

    /// When a position is next to be asked, in which these moves are right. Answers about other moves do
    /// not count, so one that is new, or whose move has changed, is due today. So is one that was last missed.
    pub fn due(&self, position: &Position, moves: &[Move]) -> NaiveDate {
        let moves: Vec<_> = moves.iter().map(|&mv| Notation::SAN.write(position, mv)).collect();
        let answers = self.answers.get(&position.epd()).into_iter().flatten();
        // Within a drill, a missed move comes round again anyway.
        let scheduler = FSRS::new(Parameters { enable_short_term: false, ..Parameters::default() });
        let (mut card, mut latest) = (Card::new(), None::<&Answer>);
        for answer in answers.filter(|answer| moves.contains(&answer.mv)) {
            // A move that is known on the day on which it was seen says nothing of memory.
            if latest
                .is_none_or(|latest| latest.day < answer.day || latest.is_right && !answer.is_right)
            {
                let rating = if answer.is_right { Rating::Good } else { Rating::Again };
                card = scheduler
                    .next(card, answer.day.and_time(NaiveTime::MIN).and_utc(), rating)
                    .card;
            }
            latest = Some(answer);
        }
        if latest.is_some_and(|latest| latest.is_right) {
            card.due.date_naive().max(self.today)
        } else {
            self.today
        }
    }

    fn insert(&mut self, position: &Position, answer: Answer) {
        self.sides[position.turn() as usize] = true;
        let answers = self.answers.entry(position.epd()).or_default();
        answers.insert(answers.partition_point(|earlier| earlier.day <= answer.day), answer);
    }
}

fn parse(line: &str) -> Option<(Position, Answer)> {
    let mut words = line.split_whitespace();
    let day =
        words.next()?.parse::<NaiveDate>().ok().filter(|day| (0..=9999).contains(&day.year()))?;
    let is_right = match words.next()? {
        "right" => true,
        "missed" => false,
        _ => return None,
    };
    let answer = Answer { day, is_right, mv: words.next()?.into() };
    let fen = Some(words.collect::<Vec<_>>().join(" ")).filter(|fen| !fen.is_empty())?;
    Some((position_given(&fen).ok()?, answer))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The answers are about 1. e4 or 1. d4, in 2026.
    fn due(answers: &[&str]) -> String {
        let folder = tempfile::tempdir().unwrap();
        let line = |answer: &&str| format!("2026-{answer} {}\r\n", Position::START.epd());
        std::fs::write(
            folder.path().join("r.pgn.drill"),
            answers.iter().map(line).collect::<String>(),
        )
        .unwrap();
        let mut log =
            DrillLog::beside(&folder.path().join("r.pgn"), &Interrupt::default()).unwrap();
        log.today = "2026-01-01".parse().unwrap();
        let e4 = crate::pgn::move_of_word("e4", &Position::START).unwrap();
        log.due(&Position::START, &[e4]).format("%m-%d").to_string()
    }

    #[test]
    fn the_first_stored_form_is_read() {
        let repertoire = Path::new("tests/formats/6/repertoire.pgn");
        let mut log = DrillLog::beside(repertoire, &Interrupt::default()).unwrap();
        log.today = "2026-12-31".parse().unwrap();
        let days = |line, mv| {
            let position = position_given(line).unwrap();
            let mv = crate::pgn::move_of_word(mv, &position).unwrap();
            (log.due(&position, &[mv]) - log.today).num_days()
        };
        assert_eq!([days("e4 c5", "Nf3"), days("e4 e5", "Nf3")], [1, 3]);
        assert_eq!(log.sides, [true, false]);
    }

    #[test]
    fn the_pause_grows_while_a_move_is_known_and_shrinks_at_a_miss() {
        assert_eq!(due(&[]), "01-01");
        assert_eq!(due(&["01-01 right d4"]), "01-01");
        assert_eq!(due(&["01-01 missed e4"]), "01-01");
        assert_eq!(due(&["01-01 missed e4", "01-01 right e4"]), "01-02");
        assert_eq!(due(&["01-01 right e4", "01-01 right e4"]), "01-04");
        let known = due(&["01-04 right e4", "01-01 right e4"]);
        assert!(*known > *"01-10", "{known}");
        assert!(*due(&["01-01 right e4", "01-04 missed e4", "01-04 right e4"]) < *"01-07");
    }
}

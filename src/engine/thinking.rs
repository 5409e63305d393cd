//! Having an engine think, and reading what it says meanwhile.

use std::fmt;
use std::time::{Duration, Instant};

use super::Engine;
use super::client::{PATIENCE, history, require_real};
use crate::chess::{Color, Move, Notation, Position, Timeline};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::words::quoted;

/// How long an engine has to heed `stop` after Ctrl-C, before it is ended instead.
const STOPPING: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug)]
pub enum Effort {
    Depth(usize),
    Time(Duration),
}

/// From White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Centipawns(i64),
    Mate(i64),
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Centipawns(centipawns) => format!("{:+.2}", centipawns as f64 / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        })
    }
}

/// One of the engine's best lines.
#[derive(Clone, Debug)]
pub struct AnalysisLine {
    /// 1 for the best.
    pub rank: usize,
    pub depth: usize,
    pub score: Option<Score>,
    /// As far as they are legal.
    pub moves: Vec<Move>,
}

fn legal_move(position: &Position, name: &str) -> Option<Move> {
    position
        .legal_moves()
        .into_iter()
        .find(|&mv| Notation::UCI.write(position, mv).eq_ignore_ascii_case(name))
}

impl AnalysisLine {
    /// From the words of an `info` line that has moves and no mere bound for a score.
    fn parse(words: &[&str], start: &Position) -> Option<Self> {
        let words = words.split(|&word| word == "string").next()?;
        let after = |key| Some(&words[words.iter().position(|&word| word == key)? + 1..]);
        let number = |key| after(key)?.first()?.parse::<i64>().ok();
        if after("lowerbound").or(after("upperbound")).is_some() {
            return None;
        }
        let mut position = *start;
        let play = |name: &&str| legal_move(&position, name).inspect(|&mv| position.play(mv));
        let moves = Some(after("pv")?.iter().map_while(play).collect::<Vec<_>>())
            .filter(|moves| !moves.is_empty())?;
        let for_white =
            |score: i64| if start.turn() == Color::White { score } else { score.saturating_neg() };
        let score = number("mate")
            .map(for_white)
            .map(Score::Mate)
            .or(number("cp").map(for_white).map(Score::Centipawns));
        let count = |key, otherwise| {
            number(key).and_then(|number| number.try_into().ok()).unwrap_or(otherwise)
        };
        Some(Self { rank: count("multipv", 1), depth: count("depth", 0), score, moves })
    }
}

impl Engine {
    /// The engine's move at a ply. `hear` gets each best line as it comes.
    pub fn think(
        &mut self,
        (timeline, ply): (&Timeline, usize),
        effort: Effort,
        interrupt: &Interrupt,
        hear: &mut dyn FnMut(AnalysisLine) -> Result<()>,
    ) -> Result<Move> {
        let position = &timeline.positions()[ply];
        require_real(position)?;
        if !position.can_move() {
            return Err(Error::value("the game is over, so the engine has no move to think about"));
        }
        let (start, moves) = history(timeline, ply);
        self.set_position(start, moves, interrupt)?;
        self.is_idle = false;
        self.process.send(&match effort {
            Effort::Depth(depth) => format!("go depth {depth}"),
            Effort::Time(time) => format!("go movetime {}", time.as_millis()),
        });
        let name = self.best_move(position, effort, interrupt, hear).inspect_err(|error| {
            if error.kind() != ErrorKind::Engine {
                self.stop();
            }
        })?;
        self.is_idle = true;
        legal_move(position, &name).ok_or_else(|| {
            self.fault(format_args!("chose {}, which is an illegal move", quoted(&name)))
        })
    }

    /// Runs `work` with so many best lines asked for, and then puts the option back.
    pub fn with_lines<T>(
        &mut self,
        lines: Option<usize>,
        interrupt: &Interrupt,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        const OPTION: &str = "MultiPV";
        let Some(lines) = lines else { return work(self) };
        let before = self.option(OPTION).map(|option| option.value.clone());
        self.set_option(OPTION, Some(&lines.to_string()), interrupt)?;
        let outcome = work(self);
        if self.is_idle {
            self.set_option(OPTION, before.as_deref(), &Interrupt::default())?;
        }
        outcome
    }

    /// A search to a depth may take any time, so a quiet engine is asked whether it is still there.
    fn best_move(
        &mut self,
        position: &Position,
        effort: Effort,
        interrupt: &Interrupt,
        hear: &mut dyn FnMut(AnalysisLine) -> Result<()>,
    ) -> Result<String> {
        let allowed = if let Effort::Time(time) = effort { time + PATIENCE } else { PATIENCE };
        let (mut deadline, mut is_prodded) = (Instant::now() + allowed, false);
        loop {
            let Some(line) = self.next_line(deadline, interrupt)? else {
                if is_prodded || matches!(effort, Effort::Time(_)) {
                    return Err(self.fault(format_args!(
                        "gave no move, {} seconds after one was due",
                        PATIENCE.as_secs()
                    )));
                }
                self.process.send("isready");
                (deadline, is_prodded) = (Instant::now() + PATIENCE, true);
                continue;
            };
            // The protocol says to pass over unknown words, and to read the rest of the line.
            let words: Vec<&str> = line
                .split_whitespace()
                .skip_while(|word| !["bestmove", "info", "readyok"].contains(word))
                .collect();
            match words[..] {
                [] => continue,
                ["bestmove", ..] => return Ok(words.get(1).copied().unwrap_or_default().into()),
                _ => AnalysisLine::parse(&words, position).map_or(Ok(()), &mut *hear)?,
            }
            if let Effort::Depth(_) = effort {
                (deadline, is_prodded) = (Instant::now() + PATIENCE, false);
            }
        }
    }

    fn stop(&mut self) {
        self.process.send("stop");
        let deadline = Instant::now() + STOPPING;
        while !self.is_idle
            && let Ok(Some(line)) = self.next_line(deadline, &Interrupt::default())
        {
            self.is_idle = line.starts_with("bestmove");
        }
    }
}

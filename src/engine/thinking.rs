//! Having an engine think, and reading what it says meanwhile.

use std::time::Duration;

use super::Engine;
use super::client::{Activity, EnginePosition, REPLY_TIMEOUT, UciClient, require_real};
use super::options::OptionValue;
use crate::chess::{Move, Notation, Position, Score};
use crate::error::{Error, Result};
use crate::host::Instant;
use crate::interrupt::Interrupt;
use crate::words::quoted;

const LINES_OPTION: &str = "MultiPV";

#[derive(Clone, Copy, Debug)]
pub enum Effort {
    Depth(usize),
    Time(Duration),
}

#[derive(Clone, Copy)]
pub struct SearchRequest<'q> {
    pub subject: EnginePosition<'q>,
    pub effort: Effort,
    /// How many of its best lines it should give, if not as its options say.
    pub lines: Option<usize>,
}

/// One of the engine's best lines.
#[derive(Clone, Debug)]
pub struct AnalysisLine {
    /// 1 for the best.
    pub rank: usize,
    pub depth: usize,
    pub score: Option<Score>,
    /// As far as they are legal. A score may come without any.
    pub moves: Vec<Move>,
}

fn legal_move(position: &Position, name: &str) -> Option<Move> {
    position
        .legal_moves()
        .into_iter()
        .find(|&mv| Notation::UCI.write(position, mv).eq_ignore_ascii_case(name))
}

impl AnalysisLine {
    /// From the words of an `info` line that has moves or a score, and no mere bound for that.
    fn parse(words: &[&str], start: &Position) -> Option<Self> {
        let words = words.split(|&word| word == "string").next()?;
        let after = |key| Some(&words[words.iter().position(|&word| word == key)? + 1..]);
        let number = |key| after(key)?.first()?.parse::<i64>().ok();
        if after("lowerbound").or(after("upperbound")).is_some() {
            return None;
        }
        let mut position = *start;
        let play = |name: &&str| legal_move(&position, name).inspect(|&mv| position.play(mv));
        let moves = after("pv").unwrap_or_default().iter().map_while(play).collect::<Vec<_>>();
        let score = number("mate").map(Score::Mate).or(number("cp").map(Score::Centipawns));
        let score = score.map(|score| score.seen_by(start.turn()));
        let count = |key, otherwise| {
            number(key).and_then(|number| number.try_into().ok()).unwrap_or(otherwise)
        };
        let line = Self { rank: count("multipv", 1), depth: count("depth", 0), score, moves };
        (line.score.is_some() || !line.moves.is_empty()).then_some(line)
    }
}

impl Engine {
    /// The engine's move. `hear` gets each best line as it comes.
    pub fn think(
        &self,
        request: SearchRequest,
        interrupt: &Interrupt,
        hear: &mut dyn FnMut(AnalysisLine) -> Result<()>,
    ) -> Result<Move> {
        let position = request.subject.position();
        require_real(&position)?;
        if !position.can_move() {
            return Err(Error::value("the game is over, so the engine has no move to think about"));
        }
        let mut hear = |line: AnalysisLine| if line.moves.is_empty() { Ok(()) } else { hear(line) };
        self.lend(interrupt, |client| {
            client.think(request, self.settings.clone(), interrupt, &mut hear)
        })
    }
}

impl UciClient {
    pub(super) fn think(
        &mut self,
        SearchRequest { subject, effort, lines }: SearchRequest,
        mut settings: Vec<OptionValue>,
        interrupt: &Interrupt,
        hear: &mut dyn FnMut(AnalysisLine) -> Result<()>,
    ) -> Result<Move> {
        if let Some(lines) = lines {
            self.check_lines(lines)?;
            settings.push(OptionValue::new(LINES_OPTION, lines));
        }
        self.set_up(subject, settings, interrupt)?;
        self.activity = Activity::Busy;
        self.process.send(&match effort {
            Effort::Depth(depth) => format!("go depth {depth}"),
            Effort::Time(time) => format!("go movetime {}", time.as_millis()),
        });
        let position = subject.position();
        let name = self.best_move(&position, effort, interrupt, hear).inspect_err(|_| {
            self.process.send("stop");
            self.activity = Activity::Stopping(Instant::now());
        })?;
        self.activity = Activity::Idle;
        legal_move(&position, &name).ok_or_else(|| {
            self.fault(format_args!("chose {}, which is an illegal move", quoted(&name)))
        })
    }

    fn check_lines(&self, lines: usize) -> Result<()> {
        if lines == 1 {
            Ok(())
        } else if self.options.has(LINES_OPTION) {
            self.options.check(LINES_OPTION, Some(&lines.to_string()), &self.name).map(drop)
        } else {
            Err(Error::value(format!("{} gives only its best line", self.name))
                .with_help(format!("`lines` and `margin` need the option {LINES_OPTION}")))
        }
    }

    /// A search to a depth may take any time, so a quiet engine is asked whether it is still there.
    fn best_move(
        &mut self,
        position: &Position,
        effort: Effort,
        interrupt: &Interrupt,
        hear: &mut dyn FnMut(AnalysisLine) -> Result<()>,
    ) -> Result<String> {
        let allowed =
            if let Effort::Time(time) = effort { time + REPLY_TIMEOUT } else { REPLY_TIMEOUT };
        let (mut deadline, mut is_prodded) = (Instant::now() + allowed, false);
        loop {
            let Some(line) = self.next_line(deadline, interrupt)? else {
                if is_prodded || matches!(effort, Effort::Time(_)) {
                    return Err(self.fault(format_args!(
                        "gave no move, {} seconds after one was due",
                        REPLY_TIMEOUT.as_secs()
                    )));
                }
                self.process.send("isready");
                (deadline, is_prodded) = (Instant::now() + REPLY_TIMEOUT, true);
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
                (deadline, is_prodded) = (Instant::now() + REPLY_TIMEOUT, false);
            }
        }
    }
}

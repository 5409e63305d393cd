//! Solutions and counts, as each medium takes them.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::{HelpListing, NO_SET_PLAY, SolutionWriter};
use crate::chess::{Move, Notation, Position};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::io::Format;
use crate::ops::{LineAnswer, SolvedKey, SolvedLine, WholeSolution};
use crate::query::{Cell, DataType, Table, Value};
use crate::render::table::rows::{json_line, json_object};
use crate::render::{Medium, Output, Sink};
use crate::solve::{Defence, Problem, Solution, Solver, TakeLine, Try};

/// How many solutions a terminal shows, unless all are asked for.
const SHOWN: u64 = 20;

/// Text is printed as it comes. JSON is one object, printed at the end.
pub struct SolutionPrinter<'p> {
    writer: SolutionWriter<'p>,
    whole: Option<WholeSolution>,
    out: &'p mut dyn Sink,
}

impl<'p> SolutionPrinter<'p> {
    pub fn new(problem: &'p Problem, shows_all: bool, out: &'p mut dyn Sink) -> Self {
        let most = if out.medium().is_for_person() && !shows_all { SHOWN } else { u64::MAX };
        let whole = matches!(out.medium(), Medium::Json).then(WholeSolution::default);
        Self { writer: SolutionWriter { problem, most }, whole, out }
    }

    pub fn first_key(&mut self, key: Move) -> Result<()> {
        let Problem { position, notation, .. } = self.writer.problem;
        self.out.emit(Output::Note(format!(
            "1. {}! solves it. Looking for cooks.",
            notation.write(position, key)
        )))
    }

    pub fn forced(
        &mut self,
        solution: &Solution,
        set_play: Option<&[Defence]>,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let Some(whole) = &mut self.whole else {
            let paragraphs = self.writer.paragraphs(solution, set_play);
            return paragraphs.into_iter().try_for_each(|text| self.out.emit(Output::Text(text)));
        };
        whole.add_forced(self.writer.problem, &mut Solver::new(interrupt), solution)?;
        whole.set_play = set_play.map(|_| Vec::new());
        for Defence { mv, answer, .. } in set_play.unwrap_or_default() {
            // Nothing answers the mate of a selfmate.
            if answer.moves.is_empty() {
                whole.add_set_line(&[*mv])?;
            }
            answer.moves.iter().try_for_each(|&answer| whole.add_set_line(&[*mv, answer]))?;
        }
        Ok(())
    }

    /// Of help or series play. `find` hands them over.
    pub fn lines(&mut self, find: impl FnOnce(&mut TakeLine) -> Result<()>) -> Result<()> {
        match &mut self.whole {
            Some(whole) => find(&mut |line| whole.add_line(line)),
            None => self.list(HelpListing::of_solutions(self.writer), find),
        }
    }

    /// `set` is the problem that the set play solves, if there can be one.
    pub fn set_lines(
        &mut self,
        set: Option<&Problem>,
        find: impl FnOnce(&Problem, &mut TakeLine) -> Result<()>,
    ) -> Result<()> {
        match (&mut self.whole, set) {
            (Some(whole), _) => {
                whole.set_play = Some(Vec::new());
                set.map_or(Ok(()), |set| find(set, &mut |line| whole.add_set_line(line)))
            }
            (None, Some(problem)) => {
                let listing = HelpListing::of_set_play(SolutionWriter { problem, ..self.writer });
                self.list(listing, |take| find(problem, take))
            }
            (None, None) => self.out.emit(Output::Text(NO_SET_PLAY.into())),
        }
    }

    fn list(
        &mut self,
        mut listing: HelpListing,
        find: impl FnOnce(&mut TakeLine) -> Result<()>,
    ) -> Result<()> {
        let mut say =
            |text: Option<String>| text.map_or(Ok(()), |text| self.out.emit(Output::Text(text)));
        find(&mut |line| say(listing.add(line)))?;
        say(listing.ending())
    }

    /// `line` is where the problem was asked.
    pub fn finish(self, line: impl FnOnce() -> u64, id: Option<&str>) -> Result<()> {
        let Some(solution) = self.whole else { return Ok(()) };
        let problem = Problem { notation: Notation::SAN, ..*self.writer.problem };
        let solved =
            SolvedLine { problem, id: id.map(String::from), solution, warnings: Vec::new() };
        self.out.emit(object_line(&whole(&solved, line())))
    }
}

/// What `perft` and `divide` found, and in how long. Only `divide` has counts for each move.
pub fn write_counts(
    counts: Option<&[(String, u64)]>,
    total: u64,
    time: Duration,
    out: &mut dyn Sink,
) -> Result<()> {
    if let Some(counts) = counts {
        let names = vec!["move".into(), "count".into()];
        let row = |(mv, count): &(String, u64)| {
            vec![Cell::Value(Value::Text(mv.clone())), Cell::count(*count)]
        };
        let mut rows = counts.iter().map(row);
        match out.medium() {
            Medium::Json => {
                return rows.try_for_each(|row| out.emit(object_line(&json_object(&names, &row))));
            }
            Medium::Values => {
                let types = vec![DataType::Text, DataType::Whole];
                out.emit(Output::Table(Table { names, types, rows: rows.collect() }))?;
            }
            Medium::Pipe | Medium::Screen(_) | Medium::Window => {
                counts
                    .iter()
                    .try_for_each(|(mv, count)| out.emit(Output::Text(format!("{mv}: {count}"))))?;
            }
        }
    }
    out.emit(Output::Print(vec![Value::Number(total.try_into().ok())], Notation::SAN))?;
    if !out.medium().is_for_person() {
        return Ok(());
    }
    let seconds = time.as_secs_f64();
    let millions = total as f64 / seconds / 1e6;
    out.emit(Output::Text(format!("in {seconds:.3} s, {millions:.1} million a second")))
}

fn object_line(object: &Json) -> Output {
    Output::Data((json_line(object) + "\n").into_bytes())
}

/// For a problem of a file. As keys: those, `-` for none, or `?` for a fault, and in a duplex a `/` between the two
/// sides'. JSON has an object for each side, and nothing for a blank.
pub fn write_answer(
    answer: LineAnswer,
    number: u64,
    format: Format,
    out: &mut dyn Sink,
) -> Result<()> {
    let keys = |side: &SolvedLine| {
        if side.solution.keys.is_empty() { "-".into() } else { key_names(side).join(" ") }
    };
    let outputs = match (&answer, format) {
        (LineAnswer::Blank, Format::Json) => Vec::new(),
        (LineAnswer::Failed(fault), Format::Json) => {
            vec![object_line(&json!({ "line": number, "error": fault.message() }))]
        }
        (LineAnswer::Solved(sides), Format::Json) => {
            sides.iter().map(|side| object_line(&whole(side, number))).collect()
        }
        (LineAnswer::Blank, _) => vec![Output::Text(String::new())],
        (LineAnswer::Failed(_), _) => vec![Output::Text("?".into())],
        (LineAnswer::Solved(sides), _) => {
            vec![Output::Text(sides.iter().map(keys).collect::<Vec<_>>().join(" / "))]
        }
    };
    let remarks = match answer {
        LineAnswer::Blank => Vec::new(),
        LineAnswer::Failed(fault) => vec![Output::Fault(fault)],
        LineAnswer::Solved(sides) => {
            sides.into_iter().flat_map(|side| side.warnings).map(Output::Warning).collect()
        }
    };
    remarks.into_iter().chain(outputs).try_for_each(|output| out.emit(output))
}

fn key_names(SolvedLine { problem, solution, .. }: &SolvedLine) -> Vec<String> {
    let moves: Vec<Move> = solution.keys.iter().map(|key| key.mv).collect();
    problem.notation.sorted(&problem.start(), &moves)
}

fn whole(solved: &SolvedLine, number: u64) -> Json {
    let (Problem { stipulation, notation, .. }, position) =
        (solved.problem, solved.problem.start());
    let names = |line: &Vec<Move>| -> Vec<String> {
        let play = |at: &mut Position, &mv| Some((std::mem::replace(at, at.after(mv)), mv));
        let played = line.iter().scan(position, play).filter(|(_, mv)| !mv.is_null());
        played.map(|(before, mv)| notation.write(&before, mv)).collect()
    };
    let solution = |SolvedKey { mv, threats, lines }: &SolvedKey| {
        json!({
            "key": notation.write(&position, *mv),
            "threats": notation.sorted(&position.after(*mv).after_pass(), threats),
            "lines": lines.iter().map(names).collect::<Vec<_>>(),
        })
    };
    let mut object = json!({
        "line": number,
        "id": solved.id,
        "fen": solved.problem.position.fen(),
        "stipulation": stipulation.to_string(),
        "keys": key_names(solved),
        "solutions": solved.solution.keys.iter().map(solution).collect::<Vec<_>>(),
    });
    if let Some(tries) = &solved.solution.tries {
        object["tries"] =
            tries.iter().map(|&Try { mv, refutation }| names(&vec![mv, refutation])).collect();
    }
    if let Some(lines) = &solved.solution.set_play {
        object["set"] = lines.iter().map(names).collect();
    }
    object
}

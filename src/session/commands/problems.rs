//! Counting the move tree, and solving the problem on the board.

use super::Effect::{Answers, Edits};
use super::{Argument, Command, Takes};
use crate::chess::{Move, Notation, Play, color_name};
use crate::error::{Error, Result};
use crate::host::Instant;
use crate::limits;
use crate::ops::{KeptSolution, own_stipulation};
use crate::render::{Medium, SolutionPrinter, write_counts};
use crate::session::run::Executor;
use crate::solve::{self, Counting, Problem, TakeLine, Tries, Watch};
use crate::syntax::ast::{Expr, ExprKind, Phrase};
use crate::syntax::{GivenStipulation, Rule};
use crate::words::counted;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::perft_command, perft, &[Answers])
        .wants(&[Argument::Number])
        .help("perft N [plain]", "Counts the ways to play N more half-moves. `plain` uses no table of positions met before.")
        .example("perft 3", "8902")
        .clauses(&["plain"]),
    Command::new(Rule::divide_command, divide, &[Answers])
        .wants(&[Argument::Number])
        .help("divide N [plain]", "Counts as perft does, under each legal move, and prints the total last.")
        .example("k7/8/8/8/8/8/8/K7; divide 2", "a1a2: 3\na1b1: 3\na1b2: 3\n9")
        .clauses(&["plain"]),
    Command::new(Rule::solve_command, solve, &[Answers, Edits])
        .also("problem study")
        .help("solve [STIPULATION] [duplex] [tries] [set] [keep] [all]", "Solves a mate #N, selfmate s#N, reflex mate r#N, helpmate h#N or h#N.5, help-selfmate hs#N or hs#N.5, or series ser-#N or ser-h#N, within N moves. With = for #, the goal is stalemate. pgN and pgN.5 find the games that reach the board in exactly N moves. A record may give its own stipulation. `duplex` solves for both sides, `tries` adds the moves that only one defence refutes, and `set` the set play. `keep` puts the solution into the game. A terminal shows 20 solutions unless you say `all`.")
        .example("k7/8/1K6/8/8/8/8/7R; solve #1", "1. Rh8#")
        .takes(Takes::Only(&["tries", "set", "keep", "all", "duplex"]))
        .aliases(&["helpmate", "selfmate", "reflex", "series", "stipulation", "problems", "proof", "pg", "duplex"]),
];

fn perft(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let depth = tree_depth(executor, 0, phrase.argument(), "perft")?;
    let start = Instant::now();
    let leaves = match depth {
        0 => 1,
        _ => count_tree(executor, depth, phrase)?.iter().map(|(_, count)| count).sum(),
    };
    write_counts(None, leaves, start.elapsed(), executor.out)
}

fn divide(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let depth = tree_depth(executor, 1, phrase.argument(), "divide")?;
    let position = *executor.state.position();
    let start = Instant::now();
    let counts = count_tree(executor, depth, phrase)?;
    let name = |(mv, count)| (Notation::UCI.write(&position, mv), count);
    let mut counts: Vec<_> = counts.into_iter().map(name).collect();
    counts.sort_unstable();
    let leaves = counts.iter().map(|(_, count)| count).sum();
    write_counts(Some(&counts), leaves, start.elapsed(), executor.out)
}

pub fn tree_depth(
    executor: &mut Executor,
    least: usize,
    depth: &Expr,
    context: &str,
) -> Result<u32> {
    let plies = executor.number_in(least..=usize::MAX, depth, context)?;
    let too_deep = || {
        Error::limit("this tree is too deep", format!("{} plies", limits::PERFT_DEPTH))
            .at(depth.span)
    };
    plies.try_into().ok().filter(|&plies| plies <= limits::PERFT_DEPTH).ok_or_else(too_deep)
}

fn count_tree(executor: &mut Executor, depth: u32, phrase: &Phrase) -> Result<Vec<(Move, u64)>> {
    let counting = if phrase.has(Rule::plain) { Counting::Plain } else { Counting::WithTable };
    let meter = executor.out.meter("counting");
    solve::divide(executor.state.position(), depth, counting, &executor.workers(), |share| {
        meter.advance(share)
    })
}

#[derive(Clone, Copy)]
struct SolveOptions {
    tries: bool,
    set: bool,
    keep: bool,
    all: bool,
    duplex: bool,
}

impl SolveOptions {
    fn of(solve: &Phrase) -> Self {
        let has = |word| solve.all(Rule::solve_option).any(|option| option.text.node == word);
        let set = has("set") || solve.has(Rule::set_mark);
        Self { tries: has("tries"), set, keep: has("keep"), all: has("all"), duplex: has("duplex") }
    }
}

fn solve(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let mut options = SolveOptions::of(phrase);
    let GivenStipulation { stipulation, is_duplex } =
        match phrase.optional(0).map(|given| &given.node) {
            Some(ExprKind::Stipulation(given)) => {
                GivenStipulation { stipulation: *given, is_duplex: false }
            }
            _ => board_stipulation(executor)?,
        };
    options.duplex |= is_duplex;
    let notation = executor.state.settings.notation;
    let editor = &executor.state.editor;
    let played = editor.timeline().moves()[..editor.ply()].iter().copied();
    let problem =
        Problem { position: editor.game().start().as_problem(played), stipulation, notation };
    check_options(stipulation.play, options)?;
    // In a duplex, either side may as well be first.
    let is_turned = options.duplex && problem.position.turn() != stipulation.usual_starter();
    let usual =
        if is_turned && !problem.position.is_check() { problem.for_other_side() } else { problem };
    usual.doubts().into_iter().try_for_each(|doubt| executor.warn(doubt))?;
    let mut kept = options.keep.then(|| KeptSolution::new(&problem));
    solve_side(executor, phrase, &problem, options, &mut kept)?;
    if options.duplex {
        let other = problem.for_other_side();
        if !matches!(executor.out.medium(), Medium::Json) {
            executor.say(format!("Duplex, with {} to move:", color_name(other.position.turn())))?;
        }
        kept.iter_mut().for_each(KeptSolution::go_to_other_side);
        solve_side(executor, phrase, &other, options, &mut kept)?;
    }
    kept.map_or(Ok(()), |kept| keep(executor, kept, stipulation.play))
}

fn solve_side(
    executor: &mut Executor,
    phrase: &Phrase,
    problem: &Problem,
    mut options: SolveOptions,
    kept: &mut Option<KeptSolution>,
) -> Result<()> {
    if options.set && problem.position.is_check() {
        executor.warn(Error::value("there is no set play, since a side in check cannot pass"))?;
        options.set = false;
    }
    let (workers, meter) = (&executor.workers(), executor.out.meter("solving"));
    let advance = |share| meter.advance(share);
    let mut printer = SolutionPrinter::new(problem, options.all, executor.out);
    if problem.stipulation.play.is_forced() {
        let tries = if options.tries { Tries::With } else { Tries::Without };
        let solution = problem.solve(tries, workers, |told| match told {
            Watch::Advanced(share) => {
                advance(share);
                Ok(())
            }
            Watch::FirstKey(key) => printer.first_key(key),
        })?;
        let set_play = options.set.then(|| problem.set_play(&workers.interrupt)).transpose()?;
        printer.forced(&solution, set_play.as_deref(), &workers.interrupt)?;
        if let Some(kept) = kept {
            kept.add_forced(&solution, &workers.interrupt)?;
            if options.set {
                kept.add_forced_set_play(&workers.interrupt)?;
            }
        }
    } else {
        let mut find = |problem: &Problem, opening: &[Move], take: &mut TakeLine| {
            problem.help_lines(workers, advance, &mut |line| {
                kept.as_mut().map_or(Ok(()), |kept| kept.add_line(&[opening, line].concat()))?;
                take(line)
            })
        };
        printer.lines(|take| find(problem, &[], take))?;
        if options.set {
            printer.set_lines(problem.set_help().as_ref(), |set, take| {
                find(set, &[Move::NULL], take)
            })?;
        }
    }
    drop(meter);
    let line = || executor.script.source.line_at(phrase.text.span.start).number as u64;
    printer.finish(line, executor.state.game().tags().get("id"))
}

/// That of the record or game whose first position is on the board.
fn board_stipulation(executor: &Executor) -> Result<GivenStipulation> {
    let editor = &executor.state.editor;
    let help = match own_stipulation(editor.game().tags()) {
        Some(own) if editor.ply() == 0 => return own,
        Some(_) => "the game's is for its first position: say `goto start` first",
        None => "give one, as in `solve #2`",
    };
    Err(Error::value("this position has no stipulation of its own").with_help(help))
}

/// A proof game takes the place of its diagram.
fn keep(executor: &mut Executor, kept: KeptSolution, play: Play) -> Result<()> {
    let (lines, diagram) = (kept.lines(), executor.state.editor.cursor());
    if lines == 0 {
        return Ok(());
    }
    match play {
        Play::ProofGame => executor.state.editor.replace(kept.into_game()),
        _ => executor.state.editor.add(|game, edits| kept.graft(game, diagram, edits))?,
    }
    let note = format!("Kept {} in the game, for `view` or `save`.", counted(lines, "line"));
    executor.note(note)
}

fn check_options(play: Play, options: SolveOptions) -> Result<()> {
    let refusal = match play {
        Play::ProofGame if options.tries || options.set || options.duplex => {
            "a proof game has no tries, set play or duplex"
        }
        Play::Help | Play::HelpSelf if options.tries => {
            "a helpmate has no tries, since nobody defends"
        }
        _ if options.tries && play.is_series() => "a series has no tries, since nobody defends",
        Play::Series if options.set => {
            "this series has no set play, since the other side never moves"
        }
        _ => return Ok(()),
    };
    Err(Error::value(refusal))
}

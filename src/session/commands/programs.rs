//! The commands that programs are made of.

use super::Effect::{Answers, Edits, Outside, Redefines, Writes};
use super::{Argument, Command, Takes};
use crate::error::{Error, ErrorKind, Result};
use crate::query::Definition;
use crate::render::Output;
use crate::session::Flow;
use crate::session::help::help;
use crate::session::run::Executor;
use crate::syntax::Rule;
use crate::syntax::ast::{ExprKind, Infix, Phrase};
use crate::words::quoted;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::print_command, print, &[Answers])
        .also("echo say")
        .help("print E, ...", "Prints values on one line, with a space between.")
        .example("print \"White has\", count(moves), \"moves\"", "White has 20 moves"),
    Command::new(Rule::assert_command, assert, &[Answers])
        .wants(&[Argument::Condition, Argument::Text])
        .also("expect")
        .help("assert C [, \"why\"]", "Fails unless C holds.")
        .example("assert count(P) == 8, \"a pawn is missing\"", "")
        .takes(Takes::Value(&["fails"])),
    Command::new(Rule::assert_fails_command, assert_fails, &[Answers])
        .wants(&[Argument::Text])
        .help("assert fails T [, \"why\"]", "Fails unless the program T is refused, with a message that has those words. What was tried leaves no trace.")
        .example("assert fails \"Ke2\", \"illegal\"", ""),
    Command::new(Rule::let_command, bind, &[Edits])
        .also("var set")
        .help(
            "let NAME = E",
            "Names the value that E has now. In a block it changes a name from outside, and a new name ends with the block. `let NAME = A: E` names it within E alone.",
        )
        .example("let was = N; Nf3; was - N", "[g1]"),
    Command::new(Rule::def_command, define, &[Edits, Redefines])
        .also("function define")
        .help(
            "def NAME[(a, c)] = E",
            "Names an expression. It and its arguments are evaluated wherever they are used.",
        )
        .example("def loose(side) = side - attacks(side); loose(white)", "[a1 h1]"),
    Command::new(Rule::seed_command, seed, &[Edits])
        .wants(&[Argument::Number])
        .help("seed N", "Starts the draws of `pick` anew, from this number.")
        .example("seed 7; let one = pick(moves); seed 7; one == pick(moves)", "true"),
    Command::new(Rule::run_command, run, &[Edits, Outside, Writes, Redefines])
        .wants(&[Argument::Path])
        .also("source include exec")
        .help("run \"f.tura\"", "Runs a script. Paths in it are relative to it.")
        .unrecorded(),
    Command::new(Rule::help_command, explain, &[Answers])
        .also("man commands docs")
        .help(
            "help [WORD]",
            "Gives a tour, explains a word, or shows the entries whose text has it. `help commands` and `help names` list them.",
        )
        .takes(Takes::Topic)
        .unrecorded(),
    Command::new(Rule::quit_command, quit, &[Answers])
        .also("bye")
        .help("quit", "Leaves. So do exit and Ctrl-D.")
        .aliases(&["exit"])
        .unrecorded(),
];

fn print(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let values = phrase.arguments.iter().map(|expr| executor.value(expr)).collect::<Result<_>>()?;
    executor.out.emit(Output::Print(values, executor.state.settings.notation))
}

fn assert(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let condition = phrase.argument();
    let holds = executor.typed::<bool>(condition, "assert")?;
    let reason = executor.optional::<String>(phrase.optional(1), "assert")?;
    if holds {
        return Ok(());
    }
    let reason = reason.unwrap_or_else(|| quoted(executor.script.source.slice(condition.span)));
    let mut error = Error::new(ErrorKind::Assertion, format!("assertion failed: {reason}"));
    if let ExprKind::Infix(operator, left, right) = &condition.node
        && matches!(operator.node, Infix::Compare(_) | Infix::In)
    {
        let (left, right) = (executor.value(left)?, executor.value(right)?);
        error =
            error.with_help(format!("the left side is `{left}`, and the right side is `{right}`"));
    }
    Err(error.at(condition.span))
}

fn assert_fails(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let text = executor.typed::<String>(phrase.argument(), "assert fails")?;
    let words =
        executor.optional::<String>(phrase.optional(1), "assert fails")?.unwrap_or_default();
    let failure = |how: &str| {
        let message = format!("assertion failed: {} did not fail{how}", quoted(&text));
        Error::new(ErrorKind::Assertion, message).at(phrase.argument().span)
    };
    let refusal = executor.refusal_of(text.clone())?.ok_or_else(|| failure(""))?;
    let said = [Some(refusal.message()), refusal.help()];
    if said.into_iter().flatten().any(|line| line.contains(&words)) {
        return Ok(());
    }
    let help = format!("it failed with: {}", refusal.message());
    Err(failure(&format!(" with {}", quoted(&words))).with_help(help))
}

fn bind(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let (type_of, value) = executor.value_with_type(phrase.argument())?;
    executor.state.names.set(&phrase.parts[0].text.node, type_of, value);
    Ok(())
}

fn seed(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    executor.state.settings.seed = executor.number(phrase.argument(), "seed")?;
    Ok(())
}

fn define(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let name = &phrase.parts[0].text.node;
    let definition = Definition::of(phrase, &executor.script.source, &executor.state.names);
    definition.check(name, executor.environment())?;
    executor.state.names.define(name, definition);
    Ok(())
}

fn run(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let path = executor.path(phrase.argument(), "run")?;
    executor.run_script(&path)
}

fn explain(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let words: Vec<_> = phrase.parts.iter().map(|topic| &topic.text).collect();
    executor.say(help(&words, &executor.state.names)?)
}

fn quit(executor: &mut Executor, _: &Phrase) -> Result<()> {
    executor.flow = Flow::Quit;
    Ok(())
}

//! The commands that programs are made of.

use super::Effect::{Answers, Edits, Outside, Writes};
use super::{Command, Takes};
use crate::error::{Error, ErrorKind, Result};
use crate::query::{Definition, Query};
use crate::render::Output;
use crate::session::Flow;
use crate::session::help::help;
use crate::session::run::Executor;
use crate::syntax::Rule;
use crate::syntax::ast::{ExprKind, Infix, Phrase};
use crate::words::quoted;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::print_command, print, &[Answers])
        .help("print E, ...", "Prints values on one line, with a space between.")
        .example("print \"White has\", count(moves), \"moves\"", "White has 20 moves"),
    Command::new(Rule::assert_command, assert, &[Answers])
        .help("assert C [, \"why\"]", "Fails unless C holds.")
        .example("assert count(P) == 8, \"a pawn is missing\"", ""),
    Command::new(Rule::let_command, bind, &[Edits])
        .help(
            "let NAME = E",
            "Names the value that E has now. `let NAME = A: E` names it within E alone.",
        )
        .example("let was = N; Nf3; was - N", "[g1]"),
    Command::new(Rule::def_command, define, &[Edits])
        .help(
            "def NAME[(a, c)] = E",
            "Names an expression. It and its arguments are evaluated wherever they are used.",
        )
        .example("def loose(side) = side - attacks(side); loose(white)", "[a1 h1]"),
    Command::new(Rule::run_command, run, &[Edits, Outside, Writes])
        .help("run \"f.tura\"", "Runs a script. Paths in it are relative to it.")
        .unrecorded(),
    Command::new(Rule::help_command, explain, &[Answers])
        .help(
            "help [WORD]",
            "Gives a tour, or explains a word. `help commands` and `help names` list them.",
        )
        .takes(Takes::Topic)
        .unrecorded(),
    Command::new(Rule::quit_command, quit, &[Answers])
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

fn bind(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let query = Query::any(&executor.sourced(phrase.argument()), executor.environment())?;
    let value = executor.ask(&query)?;
    executor.state.names.set(&phrase.parts[0].text.node, query.type_of(), value);
    Ok(())
}

fn define(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let name = &phrase.parts[0].text.node;
    let definition = Definition::of(phrase, &executor.script.source);
    definition.check(name, executor.environment())?;
    executor.state.names.define(name, definition);
    Ok(())
}

fn run(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let path = executor.path(phrase.argument(), "run")?;
    executor.run_script(&path)
}

fn explain(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    executor.say(help(phrase.parts.first().map(|topic| &topic.text), &executor.state.names)?)
}

fn quit(executor: &mut Executor, _: &Phrase) -> Result<()> {
    executor.flow = Flow::Quit;
    Ok(())
}

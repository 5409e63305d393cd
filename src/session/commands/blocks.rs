//! The commands that have a block: loops, `if`, procedures and tests.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::Effect::{Answers, Edits, Redefines};
use super::files::editing::{as_one_rewrite, take_up_waiting};
use super::searching::latest_search;
use super::{Argument, Command, Takes};
use crate::chess::geometry::by_name;
use crate::chess::{Color, Game, MoveList};
use crate::error::{Error, ErrorKind, Result};
use crate::ops::{self, Fetched};
use crate::query::{Moves, Procedure, Squares, Type, Value};
use crate::session::Flow;
use crate::session::run::Executor;
use crate::session::state::home::Place;
use crate::syntax::Rule;
use crate::syntax::ast::{Block, Expr, Phrase};
use crate::words::quoted;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::for_command, repeat_for, &[Answers, Edits])
        .also("foreach loop repeat")
        .help("for s in S|i in 1..10|move|match do ... end", "Runs the statements for each square or move of a set, as it prints, or for each number. `for move` plays each legal move, and `for match` puts each match of the latest search on the board; after each turn of these two, the board is as it was. What `for match` saves back is written when it ends.")
        .example("for s in N do print s, count(attacks(s)); end", "[b1] 3\n[g1] 3")
        .takes(Takes::Name(&["move", "match"]))
        .clauses(&["do"]),
    Command::new(Rule::while_command, repeat_while, &[Answers, Edits])
        .wants(&[Argument::Condition])
        .help("while C do ... end", "Runs the statements for as long as C holds.")
        .example("while ply < 3 do play first(moves); end; path", "1. Na3 Na6 2. Nb1")
        .clauses(&["do"]),
    Command::new(Rule::break_command, leave_loop, &[])
        .help("break", "Leaves the innermost `for` or `while`.")
        .example("for i in 1..9 do print i; break; end", "1"),
    Command::new(Rule::if_command, choose, &[Answers, Edits])
        .wants(&[Argument::Condition])
        .help("if C do ... [else ...] end", "Runs the first statements if C holds, and otherwise the others.")
        .example("if check do print \"check\"; else e4; end; ply", "1")
        .clauses(&["do"]),
    Command::new(Rule::def_block_command, define, &[Edits, Redefines])
        .help("def NAME[(a, c)] do ... end", "Names statements. Its arguments are values, and it is called as a statement.")
        .example("def tell(what) do print what, ply; end; e4; tell(\"ply\")", "ply 1"),
    Command::new(Rule::test_command, |_, _| Ok(()), &[])
        .help("test \"name\" do ... end", "Is passed over, except by `tura test FILE` in the shell, which runs it on a fresh board.")
        .takes(Takes::Only(&["do"])),
];

fn repeat_for(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let body = &phrase.blocks[0];
    executor.as_one_change(|executor| match (phrase.word(Rule::each_of), &phrase.arguments[..]) {
        (Some("move"), _) => each_move(executor, body),
        (Some(_), _) => as_one_rewrite(executor, |executor| each_match(executor, body)),
        (None, [first, last]) => {
            let (first, last) = (executor.number(first, "for")?, executor.number(last, "for")?);
            let numbers = (first..=last).map(|number| Value::Number(Some(number)));
            each_value(executor, phrase, Type::Number, numbers)
        }
        (None, _) => {
            let (type_of, set) = executor.value_with_type(phrase.argument())?;
            check_set(executor, phrase.argument(), type_of)?;
            each_value(executor, phrase, type_of, members(executor, set).into_iter())
        }
    })
}

/// Gives the type of the loop's variable.
pub fn check_set(executor: &Executor, set: &Expr, type_of: Type) -> Result<Type> {
    if matches!(type_of, Type::Squares | Type::Moves | Type::Unknown) {
        return Ok(type_of);
    }
    let written = quoted(executor.script.source.slice(set.span));
    let message = format!("`for` needs squares or moves, but {written} is {}", type_of.name());
    Err(Error::new(ErrorKind::Type, message)
        .at(set.span)
        .with_help("numbers go as `for i in 1..10`"))
}

/// Each as a set of its own, in the order in which they print.
fn members(executor: &Executor, set: Value) -> Vec<Value> {
    match set {
        Value::Squares(Squares(squares)) => {
            by_name(squares).map(|square| Value::Squares(Squares(square.bitboard()))).collect()
        }
        Value::Moves(moves) => {
            let Moves { position, list } = *moves;
            let alone =
                |mv| Value::Moves(Moves { position, list: MoveList::from_iter([mv]) }.into());
            let moves = executor.state.settings.notation.in_order(&position, &list);
            moves.into_iter().map(alone).collect()
        }
        _ => Vec::new(),
    }
}

fn each_value(
    executor: &mut Executor,
    phrase: &Phrase,
    type_of: Type,
    values: impl Iterator<Item = Value>,
) -> Result<()> {
    let (name, outer) = (&phrase.parts[0].text.node, executor.state.names.len());
    executor.state.names.add(name, type_of, Value::Number(None));
    executor.looping(Some(values.size_hint().0 as u64), |executor, turns| {
        for value in values {
            executor.state.names.set(name, type_of, value);
            if !executor.turn(&phrase.blocks[0], turns)? {
                break;
            }
        }
        Ok(())
    })?;
    executor.state.names.truncate(outer);
    Ok(())
}

fn each_move(executor: &mut Executor, body: &Block) -> Result<()> {
    let position = *executor.state.position();
    let moves = executor.state.settings.notation.in_order(&position, &position.legal_moves());
    executor.looping(Some(moves.len() as u64), |executor, turns| {
        for mv in moves {
            let goes_on = executor.sparing_the_board(|executor| {
                executor.state.editor.play(&Game::of_moves(position, [mv]), None);
                executor.turn(body, turns)
            })?;
            if !goes_on {
                break;
            }
        }
        Ok(())
    })
}

fn each_match(executor: &mut Executor, body: &Block) -> Result<()> {
    let latest = latest_search(executor)?;
    let collection = Arc::clone(&executor.open_games()?.collection);
    let addresses: Vec<_> = latest.matches.iter().map(|found| found.address).collect();
    let (side, interrupt) = (executor.side, executor.interrupt);
    let outcome = executor.looping(Some(addresses.len() as u64), |executor, turns| {
        ops::load_each(&collection, &addresses, interrupt, |index, mut fetched| {
            let place = latest.matches[index];
            let node = ops::matching_node(&fetched.loaded.game, place.variation, place.ply)?;
            let node = take_up_waiting(executor, &mut fetched, Some(node))?.unwrap_or(node);
            let Fetched { loaded, origin } = fetched;
            loaded.warnings.into_iter().try_for_each(|warning| executor.warn(warning))?;
            executor.side = place.sides.iter().next().unwrap_or(Color::White);
            let goes_on = executor.sparing_the_board(|executor| {
                executor.state.editor.replace(loaded.game);
                executor.state.editor.homes.set(Place::InFile(origin.into()));
                executor.state.editor.go_to(node);
                executor.turn(body, turns)
            })?;
            Ok(if goes_on { Continue(()) } else { Break(()) })
        })
    });
    executor.side = side;
    outcome
}

fn repeat_while(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    executor.as_one_change(|executor| {
        executor.looping(None, |executor, turns| {
            while executor.typed::<bool>(phrase.argument(), "while")?
                && executor.turn(&phrase.blocks[0], turns)?
            {}
            Ok(())
        })
    })
}

fn leave_loop(executor: &mut Executor, _: &Phrase) -> Result<()> {
    executor.flow = Flow::Break;
    Ok(())
}

fn choose(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let holds = executor.typed::<bool>(phrase.argument(), "if")?;
    match phrase.blocks.get(usize::from(!holds)) {
        Some(block) => executor.as_one_change(|executor| executor.block(block)),
        None => Ok(()),
    }
}

fn define(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let place = executor.place(phrase.text.span);
    let (file, letters) = (executor.script.file(), executor.notation_written().letters);
    let procedure = Procedure { def: phrase.clone(), place, file, letters };
    executor.state.names.define_procedure(&phrase.parts[0].text.node, procedure);
    Ok(())
}

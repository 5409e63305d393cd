//! Commands that list, enter, promote and delete variations.

use super::Effect::Edits;
use super::{Argument, Command, Takes};
use crate::chess::{Edit, Game, NodeId, Position, Visit};
use crate::error::{Error, Result};
use crate::limits;
use crate::ops::Variations;
use crate::session::run::Executor;
use crate::syntax::Rule;
use crate::syntax::ast::{Expr, Phrase};

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::variations_command, list_variations, &[Edits])
        .also("branches lines sidelines")
        .help("variations [on|off]", "Lists the game's variations, with their numbers. After `variations on`, searches look into them too.")
        .example("e4 (d4 d5 (Nf6)) e5; variations", "  1  1. d4 d5\n  2    1... Nf6")
        .takes(Takes::Only(&["on", "off"])),
    Command::new(Rule::variation_command, enter, &[Edits])
        .wants(&[Argument::Number])
        .also("branch")
        .help("variation N", "Enters variation N, at its first move.")
        .example("e4 (d4) e5; variation 1; to", "[d4]"),
    Command::new(Rule::promote_command, promote, &[Edits])
        .wants(&[Argument::Number])
        .also("mainline")
        .help("promote [N]", "Makes variation N, or the one that the board is in, the main continuation where it branches.")
        .example("e4 (d4) e5; promote 1; variations", "  1  1. e4 e5"),
    Command::new(Rule::delete_command, delete, &[Edits])
        .wants(&[Argument::Number])
        .also("cut")
        .help("delete [N|rest]", "Deletes variation N, or the one that the board is in. `delete rest` deletes all that follows the board's position.")
        .takes(Takes::Value(&["rest", "game", "matches"]))
        .example("e4 (d4) (c4); delete 1; variations", "  1  1. c4"),
];

/// Plies shown of each variation in the list.
const PREVIEWED: usize = 6;

struct Variation {
    first: NodeId,
    start: Position,
    depth: usize,
}

/// Every variation of a game, in the order in which PGN has them.
fn variations(game: &Game) -> Vec<Variation> {
    let mut found = Vec::new();
    let mut depth = 0;
    for visit in game.walk() {
        match visit {
            Visit::Open => depth += 1,
            Visit::Close { .. } => depth -= 1,
            Visit::Move(first, start) if game.is_variation(first) => {
                found.push(Variation { first, start, depth });
            }
            Visit::Move(..) => {}
        }
    }
    found
}

fn list_variations(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    if let Some(switch) = phrase.word(Rule::switch) {
        return search_variations(executor, switch == "on");
    }
    let (game, notation) = (executor.state.editor.game(), executor.state.settings.notation);
    let row = |(index, variation): (usize, &Variation)| {
        let moves: Vec<_> = game
            .line_from(variation.first)
            .take(PREVIEWED + 1)
            .map(|id| game.move_to(id))
            .collect();
        let shown = notation.line(&variation.start, &moves[..moves.len().min(PREVIEWED)]);
        let (indent, more) =
            (2 * variation.depth.min(20), if moves.len() > PREVIEWED { " ..." } else { "" });
        format!("{:>3}{:indent$}{shown}{more}", index + 1, "")
    };
    let rows: Vec<String> = variations(game).iter().enumerate().map(row).collect();
    if rows.is_empty() {
        executor.note("This game has no variations.".into())
    } else {
        executor.say(rows.join("\n"))
    }
}

fn search_variations(executor: &mut Executor, is_on: bool) -> Result<()> {
    executor.state.settings.variations = if is_on { Variations::On } else { Variations::Off };
    let lines = if is_on { "every line" } else { "the main line alone" };
    executor.note(format!("Searches now look at {lines}."))
}

/// The first move of variation N, or of the innermost one that the board is in.
fn variation(executor: &mut Executor, number: Option<&Expr>, context: &str) -> Result<NodeId> {
    let editor = &executor.state.editor;
    let Some(number) = number else {
        let help = format!("`variations` lists them, and `{context} N` takes one by its number");
        return editor
            .innermost_variation()
            .ok_or_else(|| Error::value("the board is not in a variation").with_help(help));
    };
    let all = variations(editor.game());
    if all.is_empty() {
        return Err(Error::value("this game has no variations"));
    }
    Ok(all[executor.number_in(1..=all.len(), number, context)? - 1].first)
}

fn enter(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let first = variation(executor, phrase.optional(0), "variation")?;
    executor.state.editor.go_to(first);
    Ok(())
}

fn promote(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let first = variation(executor, phrase.optional(0), "promote")?;
    let editor = &mut executor.state.editor;
    let parent = editor.game().parent(first);
    let others = editor.game().children(parent).iter().copied().filter(|&child| child != first);
    editor.edit(
        Edit::Children(parent, std::iter::once(first).chain(others).collect()),
        editor.cursor(),
    );
    if editor.game().nesting() > limits::VARIATION_DEPTH {
        return Err(Error::too_deeply_nested());
    }
    executor.note("Promoted.".into())
}

fn delete(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    if phrase.optional(0).is_some_and(|word| executor.is_own_word(word, "rest")) {
        return delete_rest(executor);
    }
    let first = variation(executor, phrase.optional(0), "delete")?;
    let editor = &mut executor.state.editor;
    let parent = editor.game().parent(first);
    let others = editor.game().children(parent).iter().copied().filter(|&child| child != first);
    let cursor =
        if editor.path()[..=editor.ply()].contains(&first) { parent } else { editor.cursor() };
    editor.edit(Edit::Children(parent, others.collect()), cursor);
    executor.note("Deleted; undo brings it back.".into())
}

fn delete_rest(executor: &mut Executor) -> Result<()> {
    let editor = &mut executor.state.editor;
    let cursor = editor.cursor();
    if editor.game().children(cursor).is_empty() {
        return executor.note("No move follows.".into());
    }
    editor.edit(Edit::Children(cursor, Default::default()), cursor);
    executor.note("Deleted; undo brings it back.".into())
}

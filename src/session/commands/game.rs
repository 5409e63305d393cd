//! Commands that play and move along the game, add notes to it, and say how games are written.

use encoding_rs::UTF_8;

use super::Effect::{Edits, Redefines};
use super::{Argument, Command, Takes};
use crate::chess::{Color, Comment, Date, Edit, Game, Move, Notation, Notes, Position, color_name};
use crate::error::{Error, ErrorKind, Result};
use crate::io::{USUAL_ENCODINGS, encoding_named, unless_utf8};
use crate::pgn::{check_tag_name, moves_given, rules_of, tag_value};
use crate::query::{Moves, Type, Value, refuse_unquoted};
use crate::session::run::Executor;
use crate::source::Place;
use crate::syntax::ast::{Expr, ExprKind, Name, Phrase};
use crate::syntax::{Rule, parse_month};
use crate::words::{alternatives, counted, quoted};

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::play_command, play, &[Edits])
        .also("move push push_san push_uci")
        .help("play E", "Plays the one move that E gives, or the moves of a text, in English letters.")
        .example("play \"f3 e5 g4\"; play which move: mate; san", "Qh4#"),
    Command::new(Rule::back_command, back, &[Edits])
        .wants(&[Argument::Number])
        .also("prev previous backward left")
        .help("back [n]", "Walks back along the game. A new move played there starts a variation.")
        .example("e4 e5 Nf3; back 2; c5; variations", "  1  1... c5"),
    Command::new(Rule::forward_command, forward, &[Edits])
        .wants(&[Argument::Number])
        .also("next fwd right")
        .help("forward [n]", "Walks on along the main continuation.")
        .example("e4 e5; back 2; forward; to", "[e4]"),
    Command::new(Rule::goto_command, goto, &[Edits])
        .wants(&[Argument::Number])
        .also("jump seek")
        .help("goto 12.|12...|PLY|start|end", "Goes along the present line: to White's or Black's move of that number, or to a ply, where 0 is the start.")
        .example("e4 e5 Nf3; goto 1...; san; goto 1; san; goto end; ply", "e5\ne4\n3")
        .takes(Takes::Name(&["start", "end"])),
    Command::new(Rule::comment_command, comment, &[Edits])
        .wants(&[Argument::Text])
        .also("note remark")
        .help("comment [\"text\"]", "Adds a comment to the move just played. \"\" removes its comments, and no text prints them. In a comment, [%cal Ge2e4] draws an arrow and [%csl Rd5] colours a square, in G, R, Y or B.")
        .example("e4; comment \"best by test\"; comment", "best by test")
        .aliases(&["arrow", "arrows", "cal", "csl"]),
    Command::new(Rule::tag_command, tag, &[Edits])
        .also("header headers")
        .help("tag NAME \"text\"", "Sets a tag of the game. \"\" removes it.")
        .example("tag White \"Morphy\"; @White", "Morphy")
        .takes(Takes::Tag),
    Command::new(Rule::notation_command, notation, &[Edits, Redefines])
        .also("language figurines")
        .help("notation [NAME ...]", "Sets the piece letters (en uk de fr es figurine) and how moves are shown (san long record uci). With `files`, game files are tried in those letters first.")
        .example("notation de long; e4 e5; which move: to & f3", "Dd1-f3 Sg1-f3 f2-f3")
        .takes(Takes::Notation),
    Command::new(Rule::encoding_command, encoding, &[Edits])
        .also("charset")
        .help("encoding [NAME]", "Sets the encoding in which game files are read from now on, such as latin1 or windows-1251.")
        .example("encoding cp1251; encoding", "windows-1251")
        .takes(Takes::Only(&USUAL_ENCODINGS)),
];

fn play(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let expr = phrase.argument();
    let (type_of, value) = executor.value_with_type(expr)?;
    check_playable(executor, expr, type_of)?;
    let (position, place) = (*executor.state.position(), executor.place(expr.span));
    let (game, result) = match value {
        Value::Moves(moves) => {
            let only = only_move(&moves, &position, &place).map_err(|error| error.at(expr.span))?;
            (Game::of_moves(position, [only]), None)
        }
        text => {
            let moves = moves_given(&text.to_string(), &position)
                .map_err(|error| error.moved_to(place.clone()))?;
            let mut warnings = moves.warnings.into_iter();
            warnings.try_for_each(|warning| executor.warn(warning.moved_to(place.clone())))?;
            (moves.game, moves.result)
        }
    };
    executor.state.editor.play(&game, result);
    executor.state.editor.check_limits(game.nesting())
}

pub fn check_playable(executor: &Executor, expr: &Expr, type_of: Type) -> Result<()> {
    if matches!(type_of, Type::Moves | Type::Text | Type::Tag(_) | Type::Unknown) {
        return Ok(());
    }
    let written = executor.script.source.slice(expr.span);
    let message = format!(
        "`play` needs a move or a text of moves, but {} is {}",
        quoted(written),
        type_of.name()
    );
    let is_move = matches!(expr.node, ExprKind::Squares(_) | ExprKind::Pieces(..));
    let help = if is_move {
        "a move that is written out needs no `play`"
    } else {
        "`which move: C` gives moves"
    };
    Err(Error::new(ErrorKind::Type, message).at(expr.span).with_help(help))
}

fn only_move(moves: &Moves, position: &Position, place: &Place) -> Result<Move> {
    let written = quoted(place.text());
    match moves.list[..] {
        [] => Err(Error::value(format!("{written} gives no move to play"))
            .with_help("`if` and `while` can ask first, since moves hold when there are any")),
        [only] if moves.position.repeats(position) => Ok(only),
        [_] => Err(Error::value(format!("{written} is a move of another position"))
            .with_help("`play text(…)` plays the move of that name here")),
        _ => Err(Error::value(format!(
            "{written} gives {}, not one",
            counted(moves.list.len(), "move")
        ))
        .with_help("`first(…)` takes the first of them, and `pick(…)` one at random")),
    }
}

fn back(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let (times, ply) = (executor.times(phrase.optional(0), "back")?, executor.state.editor.ply());
    let too_far = || {
        Error::value(format!(
            "cannot go back {times}: the start is {} behind",
            counted(ply, "half-move")
        ))
    };
    go_to_ply(executor, ply.checked_sub(times).ok_or_else(too_far)?)
}

fn forward(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let times = executor.times(phrase.optional(0), "forward")?;
    go_to_ply(executor, executor.state.editor.ply().saturating_add(times))
}

fn goto(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    if let Some(label) = phrase.part(Rule::move_label) {
        return goto_move(executor, &label.text);
    }
    let ply = phrase.argument();
    let ply = if executor.is_own_word(ply, "start") {
        0
    } else if executor.is_own_word(ply, "end") {
        executor.state.editor.path().len() - 1
    } else {
        executor.number_in(0..=usize::MAX, ply, "goto")?
    };
    go_to_ply(executor, ply)
}

/// To the position after the move.
fn goto_move(executor: &mut Executor, label: &Name) -> Result<()> {
    let digits = label.node.trim_end_matches(['.', '…']);
    let side = if &label.node[digits.len()..] == "." { Color::White } else { Color::Black };
    let too_large = |_| Error::limit("this number is too large", u32::MAX).at(label.span);
    let number: u32 = digits.parse().map_err(too_large)?;
    let timeline = executor.state.editor.timeline();
    let before_each = &timeline.positions()[..timeline.moves().len()];
    let is_wanted = |before: &Position| (before.move_number(), before.turn()) == (number, side);
    if let Some(ply) = before_each.iter().position(is_wanted) {
        return go_to_ply(executor, ply + 1);
    }
    let extent = match before_each.first().zip(before_each.last()) {
        Some((first, last)) => {
            format!("runs from {} to {}", first.move_label(), last.move_label())
        }
        None => "has no moves".into(),
    };
    let message = format!("{} has no move {number} in this line, which {extent}", color_name(side));
    Err(Error::value(message).with_help("`goto start` and `goto end` go to its ends"))
}

pub fn go_to_ply(executor: &mut Executor, ply: usize) -> Result<()> {
    let editor = &mut executor.state.editor;
    let Some(&node) = editor.path().get(ply) else {
        let message =
            format!("there is no ply {ply}: this line ends at ply {}", editor.path().len() - 1);
        return Err(Error::value(message).with_help("`goto end` goes there"));
    };
    editor.go_to(node);
    Ok(())
}

fn comment(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let text = executor.optional::<String>(phrase.optional(0), "comment")?;
    let editor = &mut executor.state.editor;
    let cursor = editor.cursor();
    let notes = editor.game().notes(cursor);
    let edit = match text.as_deref().map(Comment::reflow) {
        None => {
            let texts = notes.comment_texts().collect::<Vec<_>>().join("\n");
            return executor.say(texts);
        }
        Some(text) if text.is_empty() => {
            Edit::Notes(cursor, Some(Box::new(Notes { comments: Vec::new(), ..notes.clone() })))
        }
        Some(text) => Edit::LastComment(cursor, Some(Box::new(notes.next_comment(text)))),
    };
    editor.edit(edit, cursor);
    editor.check_limits(0)
}

fn tag(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let (name, value) = (&phrase.parts[0].text, phrase.argument());
    let written = executor.script.source.slice(value.span);
    refuse_unquoted(&name.node, value, written)?;
    let month = if Date::is_tag(&name.node) { parse_month(written)? } else { None };
    let text = match month {
        Some(date) => date.to_string(),
        None => executor.value(value)?.to_string(),
    };
    let editor = &mut executor.state.editor;
    let repeats_rules = name.node.eq_ignore_ascii_case("Variant")
        && rules_of(&text)? == editor.game().start().rules();
    if !repeats_rules {
        check_tag_name(&name.node).map_err(|error| {
            error.at(name.span).with_help("type a FEN, or `new 960 N`, to set that")
        })?;
    }
    let text = tag_value(&name.node, &text).map_err(|error| error.at(value.span))?;
    editor.set_tag(&name.node, text);
    editor.check_limits(0)
}

fn encoding(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let Some(name) = phrase.parts.first().map(|name| &name.text) else {
        return executor.say(executor.state.settings.encoding.unwrap_or(UTF_8).name().into());
    };
    let encoding = encoding_named(&name.node).map_err(|error| error.at(name.span))?;
    executor.state.settings.encoding = unless_utf8(encoding);
    if executor.state.open_games.is_some() {
        executor
            .note("The open games stay as they were read, until you open them again.".into())?;
    }
    Ok(())
}

fn notation(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let words = phrase.parts.iter().map(|word| &word.text);
    executor.letters.take_if(|_| !phrase.parts.is_empty());
    let notation = &mut executor.state.settings.notation;
    let (files, codes): (Vec<_>, Vec<_>) = words.partition(|word| word.node == "files");
    for word in codes {
        *notation = notation.with(&word.node).ok_or_else(|| {
            let known = alternatives(Notation::codes());
            Error::value(format!("there is no notation `{}`", word.node))
                .at(word.span)
                .with_help(format!("choose {known}"))
        })?;
    }
    let shown = notation.to_string();
    if !files.is_empty() {
        executor.state.settings.file_letters = notation.letters;
    }
    if phrase.parts.is_empty() { executor.say(shown) } else { Ok(()) }
}

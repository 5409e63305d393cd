//! The statements that are no commands: moves, games, boards and expressions.

use super::Executor;
use crate::chess::{Game, Move, Position, Rules, Tags};
use crate::error::{Error, Result};
use crate::pgn::{Depth, Loaded, ReadOptions, ResolvedGame, ResolvedMoves, epd};
use crate::query::Value;
use crate::render::Output;
use crate::source::Span;
use crate::syntax::ast::{BoardLiteral, EpdLine, Expr, Movetext, PgnGame};

pub fn play(executor: &mut Executor, items: &Movetext) -> Result<()> {
    let moves = resolve(executor, None, items, executor.state.position())?;
    executor.state.editor.play(&moves.game, moves.result);
    finish_moves(executor, moves)
}

/// Plays items that may begin with the notes and variations of the move just played.
pub fn play_on(executor: &mut Executor, items: &Movetext) -> Result<()> {
    let editor = &executor.state.editor;
    let Some(last) = editor.last_move() else { return play(executor, items) };
    let moves =
        resolve(executor, Some(last), items, &editor.timeline().positions()[editor.ply() - 1])?;
    executor.state.editor.play_on(&moves.game, moves.result);
    finish_moves(executor, moves)
}

fn resolve(
    executor: &Executor,
    first: Option<Move>,
    items: &Movetext,
    start: &Position,
) -> Result<ResolvedMoves> {
    let text = executor.script.source.text();
    ResolvedMoves::of(first, items, start, text, executor.notation_written(), Depth::Tree).sound()
}

fn finish_moves(executor: &mut Executor, moves: ResolvedMoves) -> Result<()> {
    executor.state.editor.check_limits(moves.game.nesting())?;
    executor.state.is_in_moves = moves.result.is_none();
    moves.warnings.into_iter().try_for_each(|warning| executor.warn(warning))
}

pub fn paste(executor: &mut Executor, written: &PgnGame) -> Result<()> {
    let options = ReadOptions::new(None, &[executor.notation_written().letters]);
    let text = executor.script.source.text();
    install_game(
        executor,
        ResolvedGame::of(written, text, options.alphabets(), Depth::Tree)?.whole()?,
    )
}

pub fn paste_record(executor: &mut Executor, line: &EpdLine) -> Result<()> {
    install_game(executor, epd::game_of(line.clone())?)
}

pub fn set_up(executor: &mut Executor, literal: &BoardLiteral, span: Span) -> Result<()> {
    let (position, warnings) = literal.setup.build(Rules::Standard).map_err(Error::value)?;
    warnings.into_iter().try_for_each(|warning| executor.warn(Error::from(warning).at(span)))?;
    if literal.resembles_lone {
        let note = Error::value("these rows are read as a white king among black pieces");
        executor.warn(
            note.at(span).with_help("put `lone` before them if `K` is the lone black king"),
        )?;
    }
    begin(executor, position);
    Ok(())
}

pub fn begin(executor: &mut Executor, position: Position) {
    executor.state.editor.replace(Game::new(position, Tags::default()));
}

pub fn install_game(executor: &mut Executor, Loaded { game, warnings, .. }: Loaded) -> Result<()> {
    warnings.into_iter().try_for_each(|warning| executor.warn(warning))?;
    executor.state.editor.replace(game);
    executor.note(executor.state.editor.game().tags().headline())
}

pub fn answer(executor: &mut Executor, expr: &Expr) -> Result<()> {
    let value = executor.value(expr)?;
    if executor.is_own_word(expr, "eval") && value == Value::Number(None) {
        let warning = Error::value("no evaluation is written at this move").at(expr.span);
        executor.warn(warning.with_retry("analyse".into()))?;
    }
    executor.out.emit(Output::Answer(
        value,
        executor.state.settings.notation,
        executor.state.diagram(),
    ))
}

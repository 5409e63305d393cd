//! Commands that set up the board, take changes back, and show it.

use super::Effect::{Answers, Edits};
use super::{Argument, Command, Takes};
use crate::chess::{
    BitBoard, Color, Game, Letters, NodeId, Piece, Position, Role, Square, Tags, Twinning, geometry,
};
use crate::error::{Error, Result};
use crate::ops::own_stipulation;
use crate::render::Output;
use crate::session::run::Executor;
use crate::session::run::statements::begin;
use crate::session::state::editor::GameEditor;
use crate::source::Spanned;
use crate::syntax::Rule;
use crate::syntax::ast::{Expr, Phrase};
use crate::words::{counted, quoted};

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::new_command, new_game, &[Edits])
        .wants(&[Argument::Number])
        .also("reset restart newgame startpos")
        .help("new [960 N]", "Sets up the starting position, or Chess960 position N, from 0 to 959.")
        .example("new 960 0; fen", "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"),
    Command::new(Rule::put_command, put, &[Edits])
        .wants(&[Argument::Squares])
        .also("place add setup")
        .help("put PIECE SQUARES", "Puts a piece on each of a list of squares, or on any set. It also takes a list of men, with capitals for White's: `put Kc8 Ra1 ka8`, or `put wKc8 bKa8`. S is a knight too, and the notation's own letters serve where English does not have them.")
        .example("clear; put N a1 c2 h7; N", "[a1 c2 h7]"),
    Command::new(Rule::twin_command, twin, &[Edits])
        .also("exchange swap mirror shift transform")
        .help("twin CHANGE ...", "Changes the diagram as a problem's twin does: `move a1 b2`, `exchange a1 b1`, `rotate 90` against the clock, `mirror a1 h1` to take one corner to another, or `shift a1 b2` to take every man that way. undo goes back.")
        .example("clear; put Ka1 Rb1; twin exchange a1 b1 shift a1 a2; K", "[b2]")
        .takes(Takes::Only(&["move", "exchange", "rotate", "mirror", "shift"])),
    Command::new(Rule::clear_command, clear, &[Edits])
        .wants(&[Argument::Squares])
        .also("erase")
        .help("clear [S]", "Takes the pieces off S. Alone, it empties the board and gives White the move.")
        .example("clear pawns; count(occupied)", "16"),
    Command::new(Rule::turn_command, turn, &[Edits])
        .also("tomove")
        .help("turn white|black", "Gives a side the move.")
        .example("turn black; status", "Black to move.")
        .takes(Takes::Only(&["white", "black"])),
    Command::new(Rule::undo_command, undo, &[Edits])
        .wants(&[Argument::Number])
        .also("takeback pop unmake")
        .help("undo [n]", "Takes back a move, or a whole edit, literal or load.")
        .example("e4 e5 Nf3; undo 2; ply", "1"),
    Command::new(Rule::redo_command, redo, &[Edits])
        .wants(&[Argument::Number])
        .help("redo [n]", "Does again what undo took back.")
        .example("e4 e5; undo 2; redo; ply", "1"),
    Command::new(Rule::show_command, show, &[Answers])
        .wants(&[Argument::Squares])
        .also("display draw highlight d")
        .help("show [S]", "Draws the board, with S marked."),
    Command::new(Rule::flip_command, flip, &[Edits])
        .also("rotate orientation")
        .help("flip", "Turns the drawn board round."),
    Command::new(Rule::map_command, map, &[Answers])
        .wants(&[Argument::Squares, Argument::Text])
        .help("map S [, \"K\"]", "Prints a plain grid with a mark on S: x, unless another is given.")
        .example("map between(a1, h8)", "........\n......x.\n.....x..\n....x...\n...x....\n..x.....\n.x......\n........"),
];

const LETTERS: &str = "the letters are KQRBNP for White and kqrbnp for Black";

fn new_game(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let number = phrase
        .optional(0)
        .map(|number| executor.number_in(0..=959, number, "new 960"))
        .transpose()?;
    begin(
        executor,
        number.and_then(|number| Position::chess960(number as u32)).unwrap_or(Position::START),
    );
    Ok(())
}

/// An edited position begins a new game. A diagram's tags and its file stay with it.
fn amend(executor: &mut Executor, position: Position) -> Result<()> {
    let earlier = executor.state.present_game();
    let editor = &mut executor.state.editor;
    let is_diagram = editor.path().len() == 1 && editor.game().notes(NodeId::ROOT).is_empty();
    // A problem stays one, though its solution has been kept.
    let is_problem = editor.ply() == 0 && own_stipulation(editor.game().tags()).is_some();
    let mut tags = if editor.path().len() == 1 || is_problem {
        editor.game().tags().clone()
    } else {
        Tags::default()
    };
    Tags::OF_START.into_iter().for_each(|of_old_start| tags.remove(of_old_start));
    editor.replace(Game::new(position, tags));
    if is_diagram {
        executor.state.inherit_files(earlier);
    }
    Ok(())
}

/// As [`amend`], where the other men have stayed in their places.
fn amend_men(executor: &mut Executor, position: Position) -> Result<()> {
    amend(executor, position.with_passed_square_of(executor.state.position()))
}

fn put(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    if let Some(men) = phrase.part(Rule::men) {
        return put_men(executor, men);
    }
    let letter = &phrase.part(Rule::man_letter).expect("the grammar has matched a letter").text;
    let piece =
        piece_named(&letter.node, executor.notation_written().letters).ok_or_else(|| {
            Error::syntax(format!("{} names no piece", quoted(&letter.node)))
                .at(letter.span)
                .with_help(LETTERS)
        })?;
    let squares = executor.typed(phrase.argument(), "put")?;
    let help = format!("to move the king, first say `clear {}`", piece.letter());
    let edited = executor.state.position().with_pieces(piece, squares);
    amend_men(executor, edited.map_err(|error| Error::value(error).with_help(help))?)
}

fn put_men(executor: &mut Executor, men: &Phrase) -> Result<()> {
    let (mut position, mut taken) = (*executor.state.position(), BitBoard::EMPTY);
    for Spanned { node: man, span } in men.parts.iter().map(|man| &man.text) {
        let (letter, name) = man.split_at(man.len() - 2);
        let Some(piece) = piece_named(letter, executor.notation_written().letters) else {
            let help = format!("{LETTERS}, as in `N{name}` or `p{name}`");
            let error = Error::syntax(format!("{} names no piece", quoted(man)));
            return Err(error.at(*span).with_help(help));
        };
        let square: Square =
            name.to_ascii_lowercase().parse().expect("the grammar has matched a square");
        if taken.has(square) {
            return Err(Error::value(format!("this list has two men on {name}")).at(*span));
        }
        taken |= square.bitboard();
        position = position.with_pieces(piece, square.bitboard()).map_err(|error| {
            let help = "a small letter is Black's; for an empty board, first say `clear`";
            Error::value(error).at(*span).with_help(help)
        })?;
    }
    amend_men(executor, position)
}

/// A letter that English has keeps its meaning, so that a list reads the same in any notation.
fn piece_named(word: &str, letters: Letters) -> Option<Piece> {
    let (color, letter) = match word.split_at_checked(1) {
        Some(("w", letter)) if !letter.is_empty() => (Color::White, letter),
        Some(("b", letter)) if !letter.is_empty() => (Color::Black, letter),
        _ if word.starts_with(char::is_uppercase) => (Color::White, word),
        _ => (Color::Black, word),
    };
    let role_in = |letters: Letters| {
        Role::ALL
            .into_iter()
            .find(|&role| letters.typed(role).to_string().to_lowercase() == letter.to_lowercase())
    };
    let knight = letter.eq_ignore_ascii_case("s").then_some(Role::Knight);
    role_in(Letters::English)
        .or(knight)
        .or_else(|| role_in(letters))
        .map(|role| Piece::new(color, role))
}

fn twin(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let mut position = *executor.state.position();
    for change in &phrase.parts {
        let square = |word: &str| word.parse().expect("the grammar has matched a square");
        let twinning = match change.parts.iter().map(|word| &*word.text.node).collect::<Vec<_>>()[..]
        {
            ["move", from, to] => Twinning::Move(square(from), square(to)),
            ["exchange", one, other] => Twinning::Exchange(square(one), square(other)),
            ["mirror", one, other] => Twinning::Mirror(square(one), square(other)),
            [_, from, to] => Twinning::Shift(square(from), square(to)),
            ref degrees => Twinning::Rotate(degrees.concat().parse().unwrap_or_default()),
        };
        let twin =
            twinning.apply(&position).map_err(|error| Error::value(error).at(change.text.span))?;
        let moves_all = !matches!(twinning, Twinning::Move(..) | Twinning::Exchange(..));
        position = if moves_all { twin } else { twin.with_passed_square_of(&position) };
    }
    if executor.state.position().en_passant().is_some() && position.en_passant().is_none() {
        let warning = Error::value("this twin has no capture en passant");
        executor.warn(warning.with_help("if it should have one, give it as a FEN"))?;
    }
    amend(executor, position)
}

fn clear(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    match executor.optional::<BitBoard>(phrase.optional(0), "clear")? {
        Some(squares) => amend_men(executor, executor.state.position().without(squares)),
        None => amend(executor, Position::EMPTY),
    }
}

fn turn(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let color = phrase.color().expect("the grammar requires a side");
    amend(executor, executor.state.position().with_turn(color))
}

fn undo(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    undo_or_redo(
        executor,
        phrase.optional(0),
        "undo",
        executor.state.editor.undoable(),
        GameEditor::undo,
    )
}

fn redo(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    undo_or_redo(
        executor,
        phrase.optional(0),
        "redo",
        executor.state.editor.redoable(),
        GameEditor::redo,
    )
}

fn undo_or_redo(
    executor: &mut Executor,
    count: Option<&Expr>,
    word: &str,
    available: usize,
    step: fn(&mut GameEditor),
) -> Result<()> {
    let times = executor.times(count, word)?;
    if times > available {
        return Err(Error::value(match available {
            0 => format!("there is nothing to {word}"),
            _ => format!("there is no more than {} to {word}", counted(available, "change")),
        }));
    }
    (0..times).for_each(|_| step(&mut executor.state.editor));
    Ok(())
}

fn show(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let marked = executor.optional(phrase.optional(0), "show")?.unwrap_or(BitBoard::EMPTY);
    executor.out.emit(Output::Board(executor.state.diagram().marking(marked)))
}

fn map(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let squares = executor.typed::<BitBoard>(phrase.argument(), "map")?;
    let mark = phrase.optional(1).map_or(Ok('x'), |mark| {
        let text = executor.typed::<String>(mark, "map")?;
        text.parse().map_err(|_| Error::value("a mark is one character").at(mark.span))
    })?;
    executor.say(geometry::grid(|square| if squares.has(square) { mark } else { '.' }))
}

fn flip(executor: &mut Executor, _: &Phrase) -> Result<()> {
    executor.state.settings.orientation = !executor.state.settings.orientation;
    Ok(())
}

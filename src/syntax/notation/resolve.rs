//! From a move as typed to the move on a board, with errors that quote it.

use crate::chess::{
    Illegal, Letters, Move, MoveError, Notation, PieceLetter, Position, Role, Step, Written,
    role_name,
};
use crate::error::{Error, ErrorKind, Result};
use crate::source::Span;
use crate::syntax::ast::MoveText;
use crate::words::alternatives;

/// Letters in a move that the notation in force does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foreign {
    Letter(PieceLetter),
    CyrillicFile,
}

impl MoveText {
    pub fn in_letters(&self, letters: Letters) -> Result<Written, Foreign> {
        let role = |letter: Option<PieceLetter>| {
            letter.map(|letter| letters.role(letter).ok_or(Foreign::Letter(letter))).transpose()
        };
        match self.written {
            Written::Null => Ok(Written::Null),
            Written::Castle(wing) => Ok(Written::Castle(wing)),
            Written::Step(Step { piece, color, from_file, from_rank, capture, to, promotion }) => {
                let (piece, promotion) = (role(piece)?, role(promotion)?);
                if self.has_cyrillic_file && letters != Letters::Ukrainian {
                    return Err(Foreign::CyrillicFile);
                }
                Ok(Written::Step(Step {
                    piece,
                    color,
                    from_file,
                    from_rank,
                    capture,
                    to,
                    promotion,
                }))
            }
        }
    }

    /// Reads the letters. `text` is the whole source, in which the move lies at `span`.
    pub fn read(&self, letters: Letters, text: &str, span: Span) -> Result<Written> {
        self.in_letters(letters)
            .map_err(|foreign| foreign.explain(&text[span.range()], letters).at(span))
    }

    pub fn read_in_expression(&self, text: &str, span: Span) -> Result<Written> {
        let help = "expressions are written in English letters, whatever the notation";
        self.read(Letters::English, text, span).map_err(|error| error.with_better_help(help.into()))
    }

    pub fn resolve(
        &self,
        position: &Position,
        notation: Notation,
        text: &str,
        span: Span,
    ) -> Result<Move> {
        let written = self.read(notation.letters, text, span)?;
        position.resolve(&written).map_err(|error| {
            refusal(&error, &written, position, notation, &text[span.range()]).at(span)
        })
    }
}

impl Foreign {
    fn explain(self, typed: &str, letters: Letters) -> Error {
        let Self::Letter(letter) = self else {
            return Error::syntax(format!(
                "`{typed}` has a Cyrillic letter that only looks like a file"
            ))
            .with_help("type it on a Latin keyboard, or say `notation uk`");
        };
        let language = letters.language();
        let known = [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight];
        let known = alternatives(known.map(|role| letters.typed(role)));
        let script =
            if typed.is_ascii() || letters == Letters::Ukrainian { "" } else { "Cyrillic " };
        let cause = format!("{script}`{letter}` is no piece in {language}, which has {known}");
        let elsewhere =
            Letters::ALL.into_iter().find_map(|other| Some((other, other.role(letter)?)));
        Error::about(ErrorKind::Syntax, format_args!("`{typed}`"), cause)
            .with_any_help(elsewhere.map(|(other, role)| {
            let (role, language, code) = (role_name(role), other.language(), other.code());
            format!(
                "it is the {role} in {language}: say `notation {code}`, or pass `--notation {code}`"
            )
        }))
    }
}

/// Why a move cannot be played, and what could be instead.
pub fn refusal(
    error: &MoveError,
    written: &Written,
    position: &Position,
    notation: Notation,
    typed: &str,
) -> Error {
    let listed = |moves: &[Move]| alternatives(notation.sorted(position, moves));
    match error {
        MoveError::Ambiguous(moves) => {
            let cause = format!("it could be {}", listed(moves));
            Error::about(ErrorKind::AmbiguousMove, format_args!("`{typed}` is ambiguous"), cause)
                .with_help("write one of those")
        }
        MoveError::Illegal(illegal) => {
            const MOST: usize = 12;
            let near = near_misses(position, written, illegal);
            let help = match illegal {
                Illegal::Checkmated(_) => "`undo` takes a move back, and `new` starts again".into(),
                Illegal::WrongTurn(_) | Illegal::OnlyOtherSide(_) => {
                    "`--` passes the move, and `turn` changes whose it is".into()
                }
                _ if (1..=MOST).contains(&near.len()) => {
                    format!("you could play {}", listed(&near))
                }
                _ => "`moves` lists the legal moves".to_owned(),
            };
            Error::about(ErrorKind::IllegalMove, format_args!("`{typed}` is illegal"), illegal)
                .with_help(help)
        }
    }
}

/// In check, the ways out; otherwise the moves to the same square, or else of the same piece.
fn near_misses(position: &Position, written: &Written, illegal: &Illegal) -> Vec<Move> {
    let legal = position.legal_moves();
    let select =
        |keep: &dyn Fn(Move) -> bool| legal.iter().copied().filter(|&mv| keep(mv)).collect();
    match written {
        _ if position.is_check() => legal.to_vec(),
        Written::Step(step) => {
            let same_square: Vec<Move> = select(&|mv| mv.to() == step.to);
            match illegal.mover() {
                Some(from) if same_square.is_empty() => select(&|mv| mv.from() == from),
                _ => same_square,
            }
        }
        _ => Vec::new(),
    }
}

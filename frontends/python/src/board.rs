//! Positions, moves and diagrams.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};
use tura::{Color, Piece, Square, Squares};

use crate::error::{OrRaise, refusal};
use crate::session::Session;
use crate::value::sorted_moves;

/// As engines and python-chess write the null move.
const NULL_UCI: &str = "0000";

/// A position, from its FEN. It never changes: `play` gives another.
#[pyclass(frozen, eq, hash, module = "tura")]
#[derive(PartialEq, Hash)]
pub struct Position(pub tura::Position);

/// A position, or its FEN.
pub fn position_of(given: &Bound<PyAny>) -> PyResult<tura::Position> {
    match given.cast::<Position>() {
        Ok(position) => Ok(position.get().0),
        Err(_) => given.extract::<&str>()?.parse().or_raise(),
    }
}

/// A move, or its text, as a move of this position.
pub fn move_of(given: &Bound<PyAny>, position: tura::Position) -> PyResult<tura::Move> {
    let Ok(mv) = given.cast::<Move>() else {
        let wrong_type = |_| {
            PyTypeError::new_err("a move is a tura.Move, or its SAN or UCI, such as `move.uci()`")
        };
        let text = given.extract().map_err(wrong_type)?;
        return position.parse_move(if text == NULL_UCI { "--" } else { text }).or_raise();
    };
    let mv = mv.get().0;
    if !position.repeats(&mv.before()) {
        return Err(refusal(format!(
            "`{mv}` is a move of another position; to try it here, give its `uci`"
        )));
    }
    if position == mv.before() { Ok(mv) } else { position.parse_move(&mv.uci()).or_raise() }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (fen = None))]
    fn new(fen: Option<&str>) -> PyResult<Self> {
        fen.map_or(Ok(tura::Position::START), str::parse).map(Self).or_raise()
    }

    #[getter]
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// "white" or "black".
    #[getter]
    fn turn(&self) -> &'static str {
        if self.0.turn() == Color::White { "white" } else { "black" }
    }

    #[getter]
    fn move_number(&self) -> u32 {
        self.0.move_number()
    }

    /// The letter, as in FEN, of the piece on each square that has one.
    #[getter]
    fn pieces<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let pieces = PyDict::new(py);
        for square in (0..64).filter_map(|index| Square::new(index / 8, index % 8)) {
            if let Some(piece) = self.0.piece_at(square) {
                pieces.set_item(square.to_string(), piece.letter())?;
            }
        }
        Ok(pieces)
    }

    #[getter]
    fn is_check(&self) -> bool {
        self.0.is_check()
    }

    #[getter]
    fn is_mate(&self) -> bool {
        self.0.is_mate()
    }

    #[getter]
    fn is_stalemate(&self) -> bool {
        self.0.is_stalemate()
    }

    #[getter]
    fn is_insufficient(&self) -> bool {
        self.0.is_insufficient()
    }

    #[getter]
    fn legal_moves(&self, py: Python) -> PyResult<Py<PyAny>> {
        sorted_moves(py, self.0.legal_moves())
    }

    /// The position after these moves, each in SAN, in UCI or a `Move`.
    #[pyo3(signature = (*moves))]
    fn play(&self, moves: Vec<Bound<PyAny>>) -> PyResult<Self> {
        moves.iter().try_fold(self.0, |position, mv| Ok(move_of(mv, position)?.after())).map(Self)
    }

    /// The value here of an expression, such as "attackers(e4) & black".
    #[pyo3(signature = (expression, *, names = None))]
    fn ask(
        &self,
        py: Python,
        expression: &str,
        names: Option<&Bound<PyAny>>,
    ) -> PyResult<Py<PyAny>> {
        Session::with_game(tura::Game::new(self.0)).ask(py, expression, names)
    }

    fn __str__(&self) -> String {
        self.fen()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.fen(),))
    }

    fn _repr_svg_(&self) -> String {
        tura::Diagram::new(self.0).svg("")
    }
}

/// A move, from its SAN or UCI, together with the position in which it is legal.
#[pyclass(frozen, eq, hash, module = "tura")]
#[derive(PartialEq, Hash)]
pub struct Move(pub tura::Move);

/// As `1. e4` or `1... e5`.
pub fn numbered(mv: tura::Move) -> String {
    let dots = if mv.before().turn() == Color::White { "." } else { "..." };
    format!("{}{dots} {mv}", mv.before().move_number())
}

#[pymethods]
impl Move {
    #[new]
    #[pyo3(signature = (text, position = None))]
    fn new(text: &Bound<PyString>, position: Option<&Bound<PyAny>>) -> PyResult<Self> {
        move_of(text, position.map(position_of).transpose()?.unwrap_or_default()).map(Self)
    }

    #[getter]
    fn san(&self) -> String {
        self.0.san()
    }

    /// The null move is "0000".
    #[getter]
    fn uci(&self) -> String {
        if self.0.is_null() { NULL_UCI.into() } else { self.0.uci() }
    }

    #[getter]
    fn before(&self) -> Position {
        Position(self.0.before())
    }

    #[getter]
    fn after(&self) -> Position {
        Position(self.0.after())
    }

    #[getter(from_square)]
    fn origin(&self) -> Option<String> {
        self.0.squares().map(|(from, _)| from.to_string())
    }

    /// In castling, it is where the king lands.
    #[getter(to_square)]
    fn destination(&self) -> Option<String> {
        self.0.squares().map(|(_, to)| to.to_string())
    }

    /// The letter, as in FEN, of the piece that moves.
    #[getter]
    fn piece(&self) -> Option<char> {
        self.0.before().piece_at(self.0.squares()?.0).map(Piece::letter)
    }

    /// The letter, as in FEN, of what a pawn becomes.
    #[getter]
    fn promotion(&self) -> Option<char> {
        self.0.promotion().map(|role| Piece { color: self.0.before().turn(), role }.letter())
    }

    #[getter]
    fn is_capture(&self) -> bool {
        self.0.is_capture()
    }

    #[getter]
    fn is_null(&self) -> bool {
        self.0.is_null()
    }

    fn __str__(&self) -> String {
        self.san()
    }

    fn __repr__(&self) -> String {
        format!("<Move {}>", numbered(self.0))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, Position)) {
        (py.get_type::<Self>(), (self.uci(), self.before()))
    }

    fn _repr_svg_(&self) -> String {
        tura::Diagram::after(self.0).svg("")
    }
}

/// A position as it is drawn. It prints in letters, and is a picture in a notebook.
#[pyclass(frozen, module = "tura")]
pub struct Diagram(pub tura::Diagram);

#[pymethods]
impl Diagram {
    #[new]
    #[pyo3(signature = (position, *, flipped = false))]
    fn new(position: &Bound<PyAny>, flipped: bool) -> PyResult<Self> {
        let side = if flipped { Color::Black } else { Color::White };
        Ok(Self(tura::Diagram::new(position_of(position)?).seen_by(side)))
    }

    #[getter]
    fn position(&self) -> Position {
        Position(self.0.position())
    }

    /// With these squares marked, and no others.
    fn marking(&self, squares: &Bound<PyAny>) -> PyResult<Self> {
        let squares = squares.py().import("tura._values")?.call_method1("Squares", (squares,))?;
        let names =
            squares.try_iter()?.map(|name| name?.extract()).collect::<PyResult<Vec<_>>>()?;
        Ok(Self(self.0.clone().marking(squares_named(&names)?)))
    }

    #[pyo3(signature = (caption = ""))]
    fn svg(&self, caption: &str) -> String {
        self.0.svg(caption)
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }

    fn _repr_svg_(&self) -> String {
        self.0.svg("")
    }
}

pub fn squares_named(names: &[String]) -> PyResult<Squares> {
    names.iter().map(|name| name.parse::<Square>()).collect::<Result<_, _>>().or_raise()
}

#[pyfunction]
pub fn bitboard(names: Vec<String>) -> PyResult<u64> {
    Ok(squares_named(&names)?.bits())
}

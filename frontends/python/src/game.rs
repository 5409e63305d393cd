//! Games and their nodes. Neither ever changes, so both can be hashed and shared between threads.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::iter::successors;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyIterator, PyMappingProxy, PyType};
use tura::{Database, Error, ErrorKind, NodeId};

use crate::board::{Diagram, Move, Position, move_of, numbered, position_of};
use crate::error::{OrRaise, instance, refusal, warn};
use crate::session::Session;
use crate::value::moves;

/// A game, from its PGN. It is the sequence of the moves of its main line; `root` leads to the rest.
#[pyclass(frozen, sequence, module = "tura")]
pub struct Game {
    pub inner: tura::Game,
    moves: PyOnceLock<Py<PyAny>>,
}

impl From<tura::Game> for Game {
    fn from(inner: tura::Game) -> Self {
        Self { inner, moves: PyOnceLock::new() }
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python, pgn: &str) -> PyResult<Self> {
        let game = py.detach(|| pgn.parse::<tura::Game>()).or_raise()?;
        game.warnings().iter().try_for_each(|warning| warn(py, warning))?;
        Ok(game.into())
    }

    /// A game with these moves, each in SAN, in UCI or a `Move`.
    #[staticmethod]
    #[pyo3(signature = (moves, start = None))]
    fn from_moves(moves: &Bound<PyAny>, start: Option<&Bound<PyAny>>) -> PyResult<Self> {
        if moves.extract::<&str>().is_ok() {
            return Err(refusal("give a list of moves, or give this text to `Game`"));
        }
        let mut position = start.map(position_of).transpose()?.unwrap_or_default();
        let mut game = tura::Game::new(position);
        let mut node = game.root().id();
        for mv in moves.try_iter()? {
            let mv = move_of(&mv?, position)?;
            (node, position) = (game.add_move(node, mv).or_raise()?, mv.after());
        }
        Ok(game.into())
    }

    #[getter]
    fn pgn(&self) -> String {
        self.inner.to_string()
    }

    /// As its PGN has them, so the first seven are always there.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyMappingProxy>> {
        Ok(PyMappingProxy::new(py, first_of_each(py, self.inner.export_tags())?.as_mapping()))
    }

    /// A game with these tags too. A value that is empty or missing removes one.
    #[pyo3(signature = (**tags))]
    fn with_tags(&self, tags: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let mut game = self.inner.clone();
        for (name, value) in tags.into_iter().flatten() {
            let text = name.py().import("tura._values")?.call_method1("tag_text", (value,))?;
            game.set_tag(name.extract()?, text.extract()?).or_raise()?;
        }
        Ok(game.into())
    }

    /// Those of the main line.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyAny>> {
        Ok(self.moves.get_or_try_init(py, || moves(py, self.inner.moves()))?.bind(py))
    }

    /// The first position.
    #[getter]
    fn root(this: &Bound<Self>) -> Node {
        Node::of(this, this.get().inner.root())
    }

    /// The last position of the main line.
    #[getter]
    fn end(this: &Bound<Self>) -> Node {
        Node::of(this, this.get().inner.end())
    }

    /// Every node from the root on. A line comes whole before its variations.
    fn walk(this: &Bound<Self>) -> Vec<Node> {
        let (mut nodes, mut ahead) = (Vec::new(), vec![this.get().inner.root()]);
        while let Some(node) = ahead.pop() {
            nodes.push(Node::of(this, node));
            let first_child = ahead.len();
            ahead.extend(node.children());
            ahead[first_child..].reverse();
        }
        nodes
    }

    /// What was mended or left out when it was read, and any fault that cut it short.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.inner.warnings().iter().map(|warning| instance(py, "Warning", warning)).collect()
    }

    fn __len__(&self, py: Python) -> PyResult<usize> {
        self.moves(py)?.len()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.moves(py)?.try_iter()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.moves(index.py())?.get_item(index)
    }

    /// A game with no moves is still a game.
    fn __bool__(&self) -> bool {
        true
    }

    fn __eq__(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.pgn() == other.pgn()
    }

    fn __hash__(&self) -> u64 {
        hash_of(self.pgn())
    }

    fn __str__(&self) -> String {
        self.pgn()
    }

    fn __repr__(&self) -> String {
        let [white, black] = ["White", "Black"].map(|name| self.inner.tag(name).unwrap_or("?"));
        format!("<Game {white:?} - {black:?}, to ply {}>", self.inner.end().ply())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.pgn(),))
    }

    pub fn _repr_html_(&self, py: Python) -> PyResult<String> {
        py.import("tura._notebook")?.call_method1("framed", (self.inner.html(),))?.extract()
    }

    /// The node that taking these children leads to, for unpickling it.
    fn _follow(this: &Bound<Self>, path: Vec<usize>) -> Option<Node> {
        let root = this.get().inner.root();
        let node = path.into_iter().try_fold(root, |node, child| node.children().nth(child))?;
        Some(Node::of(this, node))
    }
}

/// Of a tag that is written twice, the language reads the first.
pub fn first_of_each<'py>(
    py: Python<'py>,
    tags: impl Iterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
) -> PyResult<Bound<'py, PyDict>> {
    let first = PyDict::new(py);
    for (name, value) in tags {
        if !first.contains(name.as_ref())? {
            first.set_item(name.as_ref(), value.as_ref())?;
        }
    }
    Ok(first)
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A position in a game, with the move that leads to it.
#[pyclass(frozen, module = "tura")]
pub struct Node {
    #[pyo3(get)]
    game: Py<Game>,
    id: NodeId,
}

impl Node {
    pub fn of(game: &Bound<Game>, node: tura::Node) -> Self {
        Self { game: game.clone().unbind(), id: node.id() }
    }

    pub fn inner(&self) -> tura::Node<'_> {
        self.game.get().inner.node(self.id).expect("a game keeps its nodes")
    }

    /// Which child each node on the way to it is.
    fn path(&self) -> Vec<usize> {
        let place =
            |node: tura::Node| node.parent()?.children().position(|it| it.id() == node.id());
        let mut path: Vec<_> =
            successors(Some(self.inner()), tura::Node::parent).filter_map(place).collect();
        path.reverse();
        path
    }

    /// `edit` is given a copy of the game, and names a node of it.
    fn edited(
        &self,
        py: Python,
        edit: impl FnOnce(&mut tura::Game) -> Result<NodeId, Error>,
    ) -> PyResult<Self> {
        let mut game = self.game.get().inner.clone();
        let id = edit(&mut game).or_raise()?;
        Ok(Self { game: Py::new(py, Game::from(game))?, id })
    }
}

#[pymethods]
impl Node {
    #[getter]
    fn position(&self) -> Position {
        Position(self.inner().position())
    }

    #[getter]
    fn fen(&self) -> String {
        self.inner().position().fen()
    }

    /// `None` at the game's first position.
    #[getter(r#move)]
    fn played(&self) -> Option<Move> {
        self.inner().played().map(Move)
    }

    /// How many moves of either side lead here.
    #[getter]
    fn ply(&self) -> usize {
        self.inner().ply()
    }

    #[getter]
    fn parent(&self, py: Python) -> Option<Self> {
        self.inner().parent().map(|node| Self::of(self.game.bind(py), node))
    }

    /// The main continuation.
    #[getter]
    fn next(&self, py: Python) -> Option<Self> {
        self.inner().children().next().map(|node| Self::of(self.game.bind(py), node))
    }

    /// The main continuation, and then its variations.
    #[getter]
    fn children(&self, py: Python) -> Vec<Self> {
        self.inner().children().map(|node| Self::of(self.game.bind(py), node)).collect()
    }

    /// This node, and the main continuation from it.
    fn line(&self, py: Python) -> Vec<Self> {
        self.inner().line().map(|node| Self::of(self.game.bind(py), node)).collect()
    }

    /// All the move's comments, parted by spaces.
    #[getter]
    fn comment(&self) -> String {
        self.inner().comments().collect::<Vec<_>>().join(" ")
    }

    /// The move's numeric annotation glyphs: 1 is `!`, and 2 is `?`.
    #[getter]
    fn glyphs(&self) -> Vec<u32> {
        self.inner().glyphs().map(u32::from).collect()
    }

    /// The seconds that the mover had left, if a comment says.
    #[getter]
    fn clock(&self) -> Option<f64> {
        self.inner().clock().map(|left| left.as_secs_f64())
    }

    /// In centipawns for White, if a comment says. A mate is 100,000.
    #[getter]
    fn eval(&self) -> Option<i64> {
        self.inner().eval()
    }

    #[getter]
    fn diagram(&self) -> Diagram {
        Diagram(self.inner().diagram())
    }

    /// The value of an expression here, which may ask about the game and its tags too.
    #[pyo3(signature = (expression, *, names = None))]
    fn ask(
        &self,
        py: Python,
        expression: &str,
        names: Option<&Bound<PyAny>>,
    ) -> PyResult<Py<PyAny>> {
        Session::at_node(self.inner()).ask(py, expression, names)
    }

    /// The node after this move, in a game that has it: as a variation, if another move follows here.
    fn play(&self, r#move: &Bound<PyAny>) -> PyResult<Self> {
        let mv = move_of(r#move, self.inner().position())?;
        self.edited(r#move.py(), |game| game.add_move(self.id, mv))
    }

    /// This node, in a game in which it has this comment and no other.
    fn with_comment(&self, py: Python, text: &str) -> PyResult<Self> {
        self.edited(py, |game| game.set_comment(self.id, text).map(|()| self.id))
    }

    fn __eq__(&self, other: &Self) -> bool {
        if self.game.is(&other.game) {
            return self.id == other.id;
        }
        self.path() == other.path() && self.game.get().__eq__(other.game.get())
    }

    fn __hash__(&self) -> u64 {
        hash_of((self.ply(), self.inner().position()))
    }

    fn __repr__(&self) -> String {
        format!("<Node {}>", self.inner().played().map_or("at the start".into(), numbered))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Vec<usize>,))> {
        Ok((self.game.bind(py).getattr("_follow")?, (self.path(),)))
    }

    fn _repr_svg_(&self) -> String {
        self.inner().diagram().svg("")
    }
}

/// The start of a broken game would pass for a sound one.
fn whole(game: &tura::Game) -> PyResult<tura::Game> {
    let Some(fault) = game.fault() else { return Ok(game.clone()) };
    Err(refusal(format!("a game was read only in part, so nothing is saved: {fault}")))
}

#[pyfunction]
pub fn save(path: PathBuf, games: &Bound<PyAny>) -> PyResult<()> {
    let mut exception = None;
    let game = |item: PyResult<Bound<PyAny>>| {
        let game = item.and_then(|item| whole(&item.cast::<Game>()?.get().inner));
        game.map_err(|raised| {
            exception = Some(raised);
            Error::new(ErrorKind::Interrupted, "Python has raised an exception")
        })
    };
    let outcome = Database::create(path, games.try_iter()?.map(game));
    exception.map_or_else(|| outcome.map(drop).or_raise(), Err)
}

"""Running the language."""

from __future__ import annotations

from typing import Any

from . import _native
from ._errors import Error
from ._native import Game, Node, Position
from ._values import Names


class Session:
    """A board, the game that led to it, and the names that have been defined.

    A sandboxed one touches no file and starts no program. `time_limit` is seconds for each run.
    """

    __module__ = "tura"

    def __init__(
        self,
        *,
        sandboxed: bool = False,
        threads: int | None = None,
        time_limit: float | None = None,
    ) -> None:
        self._native = _native.Session(sandboxed, threads, time_limit)

    def run(self, program: str, *, names: Names | None = None) -> list[Any]:
        """Runs statements, and gives each value that a script would print.

        `names` are given their values first, as by `let`. A statement that fails changes nothing,
        and those before it stand.
        """
        printed: list[Any] = []
        try:
            self._native.run(program, names, lambda *values: printed.extend(values), lambda _: None)
        except Error as error:
            error.printed = printed
            raise
        return printed

    def ask(self, expression: str, *, names: Names | None = None) -> Any:
        """The value of one expression, where the board stands."""
        return self._native.ask(expression, names)

    def load(self, place: Game | Node) -> None:
        """Puts a game on the board, at the end of its main line or at this node."""
        self._native.set_node(place.end if isinstance(place, Game) else place)

    @property
    def position(self) -> Position:
        return self._native.diagram().position

    @property
    def game(self) -> Game:
        return self._native.game()

    def __repr__(self) -> str:
        return f"<Session at {self.position}>"

    def _repr_svg_(self) -> str:
        return self._native.diagram().svg()

"""Files of games, and what can be asked of them."""

from __future__ import annotations

import io
import itertools
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypedDict, overload

from . import _native
from ._errors import Error
from ._native import Game, Match, Position
from ._session import Session
from ._table import Table
from ._values import Names

if TYPE_CHECKING:
    from typing_extensions import Unpack

Path = str | os.PathLike[str]
Columns = str | Iterable[str]


class Options(TypedDict, total=False):
    encoding: str | None
    letters: str | None
    strict: bool
    threads: int | None
    time_limit: float | None


class Clauses(TypedDict, total=False):
    all: bool
    sort: str | None
    limit: int | None
    per: str | None
    variations: bool
    names: Names | None


def open(
    *paths: Path | Iterable[Path], session: Session | None = None, **options: Unpack[Options]
) -> Games:
    """The games of PGN, FEN or EPD files, plain or compressed, with any indexes beside them.

    session: its `def`s, engine, book and tablebase serve every search
    encoding: of files that are not UTF-8, such as "latin1"
    letters: piece letters to try before the English ones, such as "de"
    strict: a broken game is an error, and not a warning
    threads: instead of one for each core
    time_limit: seconds for each search
    """
    _check_keywords(options, Options.__annotations__)
    lists = ([path] if isinstance(path, str | bytes | os.PathLike) else path for path in paths)
    if any(isinstance(path, io.IOBase) for path in paths):
        raise TypeError("give a path; `tura.read(file.read())` takes a file that is open")
    # They are read at each search, when the working directory may be another.
    files = [os.path.join(os.getcwd(), _expanded(path)) for path in itertools.chain(*lists)]
    if not files:
        raise Error("there is no file to open")
    return Games(_native.Database(files, **options), session, ", ".join(map(repr, files)))


def read(text: str | bytes, *, session: Session | None = None, **options: Unpack[Options]) -> Games:
    """The games of a text, or of the bytes of a file. It takes the options of `open`."""
    _check_keywords(options, Options.__annotations__)
    if isinstance(text, str):
        text, options["encoding"] = text.encode(errors="surrogateescape"), None
    return Games(_native.Database(bytes(memoryview(text)), **options), session, "a text")


def save(path: Path, games: Game | Iterable[Game]) -> None:
    """Writes a new file of PGN, whole or not at all, and compressed if its name says so."""
    _native.save(_expanded(path), [games] if isinstance(games, Game) else games)


def _expanded(path: Path) -> str:
    return os.path.expanduser(os.fsdecode(path))


def _check_keywords(given: Iterable[str], known: Iterable[str]) -> None:
    for keyword in set(given).difference(known):
        raise TypeError(f"there is no keyword {keyword!r}; there are {', '.join(known)}")


class Games:
    """What `open`, `read` and `filter` give. Each search goes through the files as they are then.

    Conditions and columns are written in the language. Every search takes these clauses:

    where: the condition. Without one, each game matches at its first position
    all: every matching position of a game, and not just one
    sort: keys such as "length, @White ascending"; the highest comes first
    limit: so many matches or groups, or with `per` so many for each value of that key
    variations: look into them too
    names: values for the expressions to use, as in {"who": "O'Kelly"}
    """

    __module__ = "tura"

    def __init__(self, database: _native.Database, session: Session | None, origin: str) -> None:
        self._database = database
        self._session = session
        self._origin = origin

    def count(self, where: str | None = None, **clauses: Unpack[Clauses]) -> int:
        """How many matches `find` would give."""
        return self._database.count(self._clauses(where, clauses))

    def find(
        self, where: str | None = None, *, columns: Columns = (), **clauses: Unpack[Clauses]
    ) -> Iterator[Match]:
        """The matches, as they are found. Each has the columns as its `values`."""
        return self._database.find(self._clauses(where, clauses, columns))

    def filter(self, where: str | None = None, **clauses: Unpack[Clauses]) -> Games:
        """The games that have a match. With `player` or the like, each is seen from that side."""
        database = self._database.filter(self._clauses(where, clauses))
        return Games(database, self._session, f"{self._origin}, where {where!r}")

    def unique(self, by: Columns = ()) -> Games:
        """The richest of the games that have the same moves, and the same players or `by`."""
        database = self._database.unique(self._clauses(None, {}, by))
        return Games(database, self._session, f"{self._origin}, unique")

    def table(
        self, columns: Columns, where: str | None = None, **clauses: Unpack[Clauses]
    ) -> Table:
        """A row for each match. The rows are found whenever they are wanted, and not kept."""
        return Table(self._database.table(self._clauses(where, clauses, columns)))

    def tally(
        self,
        columns: Columns = (),
        where: str | None = None,
        *,
        min: int = 0,
        **clauses: Unpack[Clauses],
    ) -> Table:
        """A row for each group of at least `min` matches, with aggregates such as `mean(E)`."""
        return Table(self._database.tally(self._clauses(where, clauses, columns, min)))

    def stats(
        self,
        columns: Columns = (),
        where: str | None = None,
        *,
        min: int = 0,
        **clauses: Unpack[Clauses],
    ) -> Table:
        """As `tally`, with each group's wins, draws, losses, points, score and performance."""
        return Table(self._database.stats(self._clauses(where, clauses, columns, min)))

    def explore(
        self,
        at: Position | str | None = None,
        where: str | None = None,
        *,
        min: int = 0,
        **clauses: Unpack[Clauses],
    ) -> Table:
        """The moves played in a position, given as a FEN or as moves from the usual start."""
        search = self._clauses(where, clauses, least=min)
        return Table(self._database.explore(at or Position(), search))

    def crosstable(self, where: str | None = None, **clauses: Unpack[Clauses]) -> Table:
        """The standings of one event, with each player's results. `sort` names tie-breaks."""
        return Table(self._database.crosstable(self._clauses(where, clauses)))

    def index(self) -> int:
        """Writes or renews the index beside each file, and gives the number of their games."""
        return self._database.index()

    def __iter__(self) -> Iterator[Game]:
        return self._database.games()

    def __len__(self) -> int:
        return self.count()

    @overload
    def __getitem__(self, index: int) -> Game: ...
    @overload
    def __getitem__(self, index: slice) -> list[Game]: ...
    def __getitem__(self, index: int | slice) -> Game | list[Game]:
        """It goes through the games before it, so iterate or slice to get many."""
        if isinstance(index, slice):
            places = range(len(self))[index]
            matches = enumerate(self.find(limit=max(places, default=-1) + 1))
            games = {place: match.game for place, match in matches if place in places}
            return [games[place] for place in places]
        place = index + len(self) if index < 0 else index
        if place >= 0:
            for match in itertools.islice(self.find(limit=place + 1), place, None):
                return match.game
        raise IndexError("game index out of range")

    def __repr__(self) -> str:
        return f"<Games of {self._origin}>"

    def _clauses(
        self, where: str | None, clauses: Clauses, columns: Columns = (), least: int = 0
    ) -> _native.Clauses:
        _check_keywords(clauses, Clauses.__annotations__)
        session = self._session._native if self._session else None
        texts = [columns] if isinstance(columns, str) else list(columns)
        return _native.Clauses(session, where, texts, least, **clauses)

"""The language's values that Python has no type for, and Python's as the language's."""

from __future__ import annotations

import datetime
import decimal
import fractions
import math
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from typing import Any

from ._errors import Error
from ._native import Diagram, Move, Position, bitboard

Names = Mapping[str, object]

_EMPTY_BOARD = Diagram("8/8/8/8/8/8/8/8")


class Squares(AbstractSet[str]):
    """A set of squares, by their names. `int` gives it as a bitboard, in which bit 0 is a1."""

    __module__ = "tura"

    def __init__(self, names: str | Iterable[str] = (), board: Diagram = _EMPTY_BOARD) -> None:
        """A text is names with spaces between. In a notebook they are drawn on `board`."""
        self._names = frozenset(names.split() if isinstance(names, str) else names)
        self._bits = bitboard(list(self._names))
        self._board = board

    def _from_iterable(self, names: Iterable[str]) -> Squares:  # type: ignore[override]
        return Squares(names, self._board)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._names))

    def __len__(self) -> int:
        return len(self._names)

    def __hash__(self) -> int:
        return hash(self._names)

    def __int__(self) -> int:
        return self._bits

    def __str__(self) -> str:
        return f"[{' '.join(self)}]"

    def __repr__(self) -> str:
        return f"Squares('{' '.join(self)}')"

    def __reduce__(self) -> tuple[type[Squares], tuple[list[str]]]:
        return Squares, (list(self),)

    def _repr_svg_(self) -> str:
        return self._board.marking(self).svg(str(self))


class Moves(tuple[Move, ...]):
    """A tuple of moves, which prints as their SAN."""

    __module__ = "tura"
    __slots__ = ()

    def __contains__(self, wanted: object) -> bool:
        """A move may be named by its SAN or UCI."""
        return any(wanted in (move, move.san, move.san.rstrip("+#"), move.uci) for move in self)

    def __str__(self) -> str:
        return " ".join(map(str, self))

    def __repr__(self) -> str:
        return f"<Moves {self}>" if self else "<Moves>"


Plain = bool | str | tuple[int, int] | list[str] | None


def plain_names(names: Names) -> dict[str, Plain]:
    """With each value in one of the few forms that the native part reads."""
    if not isinstance(names, Mapping):
        raise TypeError(f"names must be a mapping, not {type(names).__name__}")
    return {name: _plain(name, value) for name, value in names.items()}


def tag_text(value: object) -> str:
    """Empty for a value that is missing."""
    match value := _builtin(value):
        case None:
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case datetime.date():
            return _date(value)
    return str(value)


def _builtin(value: Any) -> object:
    """A cell of a data frame is one of NumPy's scalars, or one of several ways to say "missing"."""
    if type(value).__module__ == "numpy" and hasattr(value, "item"):
        value = (value.astype("datetime64[D]") if value.dtype.kind == "M" else value).item()
    is_nan = isinstance(value, float | decimal.Decimal) and math.isnan(value)
    return None if is_nan or type(value).__name__ in ("NAType", "NaTType") else value


def _date(day: datetime.date) -> str:
    return f"{day.year:04}.{day.month:02}.{day.day:02}"


def _plain(name: str, value: object) -> Plain:
    value = _builtin(value)
    match value:
        case None | bool() | str():
            return value
        case numbers.Rational():
            return _ratio(name, fractions.Fraction(value))
        case float() | decimal.Decimal():
            # As it prints, so that 0.1 is a tenth.
            return _ratio(name, decimal.Decimal(str(value)))
        case datetime.date():
            return _date(value)
        case Move() | Position():
            return str(value)
        case os.PathLike():
            return os.fsdecode(value)
        case AbstractSet():
            return list(Squares(value))
    raise TypeError(
        f"`{name}` is a {type(value).__name__}; a name can be text, a number, a truth, None, "
        "a date, a path, a Move, a Position or a set of squares"
    )


def _ratio(name: str, number: decimal.Decimal | fractions.Fraction) -> tuple[int, int]:
    if not -(2**63) <= number < 2**63:
        raise Error(f"`{name}` does not fit in 64 bits")
    return fractions.Fraction(number).limit_denominator(10**18).as_integer_ratio()

"""Rows under named columns, for Python itself and for data frames."""

from __future__ import annotations

import html
import importlib.util
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

Row = tuple[Any, ...]

_SHOWN_ROWS = 20


class Table:
    """Each column holds `int`, `float`, `bool` or `str`, with `None` for what is missing.

    It offers Arrow's stream interface, so `polars.DataFrame`, `pyarrow.table` and DuckDB take it.
    """

    __module__ = "tura"

    def __init__(self, rows: _native.Rows) -> None:
        self._rows = rows

    @property
    def columns(self) -> list[str]:
        return self._rows.names()

    def rows(self) -> list[Row]:
        """All of them. Iterating over the table holds only some at a time."""
        return list(self._tuples())

    def to_arrow(self) -> pyarrow.Table:
        import pyarrow

        return pyarrow.table(self._held())

    def to_polars(self) -> polars.DataFrame:
        import polars

        return polars.DataFrame(self._held())

    def to_pandas(self) -> pandas.DataFrame:
        """Whole numbers are `Int64`, so that a missing one does not make fractions of the rest."""
        import pandas

        if importlib.util.find_spec("pyarrow"):
            import pyarrow

            nullable = {pyarrow.int64(): pandas.Int64Dtype()}
            frame: pandas.DataFrame = self.to_arrow().to_pandas(types_mapper=nullable.get)
            return frame
        dtypes = {int: "Int64", float: "float64", bool: "bool"}
        typed = zip(self.columns, self._rows.types(), strict=True)
        frame = pandas.DataFrame(self.rows(), columns=self.columns, dtype=object)
        frame = frame.astype({name: dtypes[kind] for name, kind in typed if kind in dtypes})
        return frame.infer_objects()

    def __iter__(self) -> Iterator[Row]:
        # `pandas.DataFrame(table)` takes the names from `_fields`, as of a named tuple.
        members = {"_fields": self.columns, "__reduce__": lambda row: (tuple, (list(row),))}
        return map(type("Row", (tuple,), {"__slots__": (), **members}), self._tuples())

    def __len__(self) -> int:
        return self._rows.count()

    def __arrow_c_schema__(self) -> object:
        return self._rows.arrow_schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.arrow_stream()

    def __repr__(self) -> str:
        return _Preview(self).text()

    def _repr_html_(self) -> str:
        return _Preview(self).html()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        """Both at once, since each would be a search."""
        preview = _Preview(self)
        return {"text/plain": preview.text(), "text/html": preview.html()}

    def _tuples(self) -> Iterator[Row]:
        for columns in self._rows.lists():
            yield from zip(*columns, strict=True)

    def _held(self) -> Table:
        """So that a failure is `tura.Error`, and not the text of another package's exception."""
        return Table(self._rows.held())


class _Preview:
    """A table's first rows, as texts."""

    def __init__(self, table: Table) -> None:
        first = Table(table._rows.beginning(_SHOWN_ROWS + 1))
        rows = list(itertools.islice(first, _SHOWN_ROWS + 1))
        self.names = [_shown(name) for name in table.columns]
        self.are_numbers = [kind in (int, float) for kind in table._rows.types()]
        self.rows = [[_shown(cell) for cell in row] for row in rows[:_SHOWN_ROWS]]
        count = f"{len(rows)} row{'' if len(rows) == 1 else 's'}"
        self.extent = f"the first {_SHOWN_ROWS} rows" if len(rows) > _SHOWN_ROWS else count

    def text(self) -> str:
        lines = [self.names, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]

        def aligned(line: list[str]) -> str:
            cells = zip(line, widths, self.are_numbers, strict=True)
            padded = (it.rjust(width) if right else it.ljust(width) for it, width, right in cells)
            return "  ".join(padded).rstrip()

        return "\n".join([*map(aligned, lines), f"({self.extent})"])

    def html(self) -> str:
        def row(tag: str, line: list[str]) -> str:
            sides = ("right" if right else "left" for right in self.are_numbers)
            cells = (
                f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
                for cell, side in zip(line, sides, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>\n"

        body = "".join(row("td", line) for line in self.rows)
        # Or Jupyter would set what stands between two `$` as mathematics.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore">\n<thead>{row("th", self.names)}</thead>'
            f"<tbody>\n{body}</tbody></table>\n<small>{self.extent}</small>"
        )


def _shown(cell: object) -> str:
    """With nothing left in it that a terminal would obey."""
    text = "" if cell is None else str(round(cell, 6) if isinstance(cell, float) else cell)
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)

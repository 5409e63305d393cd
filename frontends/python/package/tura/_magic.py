"""`%tura` and `%%tura`."""

from __future__ import annotations

from typing import Any

from . import _notebook
from ._errors import Error
from ._native import Diagram
from ._session import Session
from ._table import Table

_USUAL_NAME = "tura_session"


def load_ipython_extension(shell: Any) -> None:
    """Importing `tura` in IPython calls it, and so does `%load_ext tura`."""

    def tura(line: str, cell: str | None = None) -> object:
        """Runs a line or a cell of tura in the session `tura_session`.

        `%%tura name` runs the cell in the session of that name, which it makes if there is none.
        """
        name = _USUAL_NAME if cell is None else line.strip() or _USUAL_NAME
        try:
            return _run(_session(shell.user_ns, name), line if cell is None else cell)
        except Error as error:
            # The fault is in the cell, and Python's frames would only hide it.
            lines = [f"error: {error}"]
            vars(error)["_render_traceback_"] = lines.copy
            raise

    # Or IPython would take `{a comment}` and `$1` for Python's.
    from IPython.core.magic import no_var_expand

    shell.register_magic_function(no_var_expand(tura), "line_cell")


def _session(variables: dict[str, object], name: str) -> Session:
    if not name.isidentifier():
        raise Error("only the name of a session may follow `%%tura`; statements go below it")
    session = variables.setdefault(name, Session())
    if not isinstance(session, Session):
        raise Error(f"`{name}` is a {type(session).__name__}, and not a tura.Session")
    return session


def _run(session: Session, program: str) -> object:
    """Shows what the prompt would. The last value is the cell's own, and so becomes `_`."""
    held: list[object] = []
    has_shown_board = False

    def flush() -> None:
        _notebook.display(*held)
        held.clear()

    def say(*values: object) -> None:
        flush()
        print(*map(_printed, values))

    def show(*values: object) -> None:
        nonlocal has_shown_board
        if len(values) != 1 or isinstance(values[0], str | None):
            return say(*values)
        flush()
        held.extend(values)
        has_shown_board |= hasattr(values[0], "_repr_svg_")

    def note(text: str) -> None:
        # What is said of a table stands above it, so that the table can be the cell's value.
        if not any(isinstance(value, Table) for value in held):
            flush()
        print(text)

    before = session.position
    try:
        session._native.run(program, None, show, note)
    except BaseException:
        flush()
        raise
    if session.position != before and not has_shown_board:
        board: Diagram = session._native.diagram()
        if not held:
            return board
        _notebook.display(board)
    return held[0] if held else None


def _printed(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool | None) else str(value)
    return "".join(it if it.isprintable() or it in "\n\t" else repr(it)[1:-1] for it in text)

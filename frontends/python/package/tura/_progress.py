"""The progress bar of long work, in a notebook or on a terminal."""

from __future__ import annotations

import html
import shutil
import sys
from typing import Any

from . import _notebook

_WIDTH = 24


class Bar:
    def __init__(self) -> None:
        self._display: Any = None

    def draw(self, words: str | None, share: float | None, seconds: float) -> None:
        text = f"{seconds:.0f} s  {words or 'working'}"
        if _notebook.is_notebook():
            value = "" if share is None else f' value="{share:.3f}"'
            bar = f"<progress{value}></progress> {html.escape(text)}"
            self._show({"text/plain": text, "text/html": bar})
        elif share is None:
            self._write(text)
        else:
            self._write(f"[{'=' * round(share * _WIDTH):{_WIDTH}}] {share:4.0%}  {text}")

    def wipe(self) -> None:
        if self._display:
            self._show({"text/plain": "", "text/html": ""})
        else:
            self._write("")

    def _show(self, forms: dict[str, str]) -> None:
        if self._display:
            self._display.update(forms, raw=True)
        else:
            self._display = _notebook.display(forms, raw=True, display_id=True)

    def _write(self, line: str) -> None:
        if sys.stderr and sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{line[:width]:{width}}\r", end="", file=sys.stderr, flush=True)

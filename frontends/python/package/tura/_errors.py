"""What went wrong, where, and the way out."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Sequence
from types import FrameType


class _Report(Exception):
    """It prints as the shell shows it: the message, the text underlined, and the help."""

    kind: str = "Value"
    """Such as "Syntax", "Name", "Type", "IllegalMove", "Io", "Limit" or "TimedOut"."""
    message: str
    help: str | None = None
    retry: str | None = None
    """A whole statement that would work, and may be what was meant."""
    source: str | None = None
    """The file that `line` and `column` are in, or what the text was given as."""
    line: int | None = None
    column: int | None = None

    def __init__(self, report: str) -> None:
        super().__init__(report)
        self.message = report


class Error(_Report):
    """Any failure of tura's, with its `message`, `help`, `kind`, `source`, `line` and `column`."""

    __module__ = "tura"

    printed: Sequence[object] = ()
    """What `Session.run` would have given for the statements before the one that failed."""


class Warning(_Report, UserWarning):
    """What stops no work, such as a broken game among many. It has the attributes of `Error`."""

    __module__ = "tura"


def warn(warning: Warning) -> None:
    """Blames the nearest caller outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)

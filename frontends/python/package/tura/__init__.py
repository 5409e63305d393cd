"""A chess language: try a question on the board, then ask the same words of a million games.

>>> import tura
>>> tura.read("1. f3 e5 2. g4 Qh4# 0-1").count("mate")
1
>>> tura.Session().run("f3 e5 g4; which move: mate")
[<Moves Qh4#>]
"""

from . import _notebook
from ._errors import Error
from ._errors import Warning as Warning
from ._games import Games, read, save
from ._games import open as open
from ._magic import load_ipython_extension
from ._native import VERSION, Diagram, Game, Match, Move, Node, Position, Problem, Solution
from ._session import Session
from ._table import Table
from ._values import Moves, Squares

__version__ = VERSION

# `open` and `Warning` are left out, since `import *` would have them hide Python's.
__all__ = [
    "Diagram",
    "Error",
    "Game",
    "Games",
    "Match",
    "Move",
    "Moves",
    "Node",
    "Position",
    "Problem",
    "Session",
    "Solution",
    "Squares",
    "Table",
    "load_ipython_extension",
    "read",
    "save",
]

if _shell := _notebook.shell():
    load_ipython_extension(_shell)

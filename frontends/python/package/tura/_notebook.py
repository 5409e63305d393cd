"""What IPython and Jupyter need. IPython is imported only where it is already running."""

from __future__ import annotations

import html
import sys
from typing import Any


def shell() -> Any:
    """IPython's, or `None` outside it."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def is_notebook() -> bool:
    return hasattr(shell(), "kernel")


def display(*values: object, **options: object) -> Any:
    return sys.modules["IPython.display"].display(*values, **options)


def framed(page: str) -> str:
    """A whole page as part of another. Its script can reach nothing of the notebook's."""
    return (
        f'<iframe title="A game" sandbox="allow-scripts" srcdoc="{html.escape(page)}" '
        'style="width: 100%; max-width: 60rem; height: 32rem; border: none"></iframe>'
    )

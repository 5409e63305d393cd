import shutil
import signal
from pathlib import Path

import pytest
import tura

PROJECT = Path(__file__).parents[3]

# A shell starts a job in the background with Ctrl-C ignored, and then Python would not hear it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which has the manual's examples."""
    shutil.copytree(PROJECT / "docs/examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def classics():
    return tura.open("classics.pgn")


@pytest.fixture
def club():
    return tura.open("club.pgn")


@pytest.fixture
def many(folder):
    """2,400 games, whose positions fill several batches."""
    (folder / "many.pgn").write_text((folder / "club.pgn").read_text() * 200)
    return tura.open("many.pgn")


@pytest.fixture
def manual():
    return (PROJECT / "docs/python.md").read_text(encoding="utf-8")

"""The examples of docs/python.md, and its notebook."""

import doctest
import html
import re
import shutil
from pathlib import Path
from xml.dom import minidom

import chess.pgn
import chess.svg
import nbclient
import nbformat
import pytest
import tura

import chess


def blocks(manual, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)


def test_the_examples_print_what_they_show(manual):
    text = "\n".join(blocks(manual, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 20) == (0, True)


def test_the_idioms_of_both_run(manual):
    section = manual.partition("## From python-chess")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(.*)` \| `(.*)` \|$", section, re.MULTILINE)
    assert len(rows) > 15
    ours = {"tura": tura, "games": tura.open("classics.pgn"), "path": "classics.pgn"}
    ours["game"] = game = ours["games"][0]
    ours |= {"node": game.root.next, "position": game[2].before, "move": game[2]}
    ours |= {"fen": game[2].before.fen, "pgn": game.pgn}
    for their_idiom, our_idiom in rows:
        with open("classics.pgn") as file:
            game = chess.pgn.read_game(file)
            board = chess.Board(ours["fen"])
            theirs = {"chess": chess, "file": file, "game": game, "node": game.next()}
            theirs |= {"board": board, "move": list(game.mainline_moves())[2]}
            exec(their_idiom, {"fen": ours["fen"], "path": "classics.pgn"} | theirs)
        exec(our_idiom, dict(ours))


def test_the_study_runs(manual, monkeypatch):
    (study,) = blocks(manual, "python")
    monkeypatch.setenv("MPLBACKEND", "agg")
    shutil.copy("club.pgn", "masters.pgn")
    names = {}
    exec(study, names)
    assert len(names["table"]) > 0
    assert Path("bishop-pair.png").stat().st_size > 0


def test_the_notebook_draws_what_it_says():
    notebook = nbformat.read("tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook).execute()
    shown = [
        output.data
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if "data" in output
    ]
    pictures = [minidom.parseString(it["image/svg+xml"]) for it in shown if "image/svg+xml" in it]
    pages = [it["text/html"] for it in shown if "text/html" in it]
    assert len(pictures) >= 4
    assert any("<table" in page and "Sicilian Defense" in page for page in pages)
    assert any("<iframe" in page and "Morphy" in html.unescape(page) for page in pages)


@pytest.fixture
def run_cells():
    def run(*sources):
        cells = [nbformat.v4.new_code_cell(source) for source in ("import tura", *sources)]
        notebook = nbformat.v4.new_notebook(cells=cells)
        nbclient.NotebookClient(notebook, allow_errors=True).execute()
        return [cell.outputs for cell in notebook.cells[1:]]

    return run


def test_a_cell_of_tura_is_not_taken_for_python(run_cells):
    _, said, _, other, failed = run_cells(
        "x = 1\n%tura e4 {x} $1",
        "%%tura\ncomment; print mate, eval",
        "%%tura other\nd4",
        "other.position.pieces['d4'], tura_session.ask('san')",
        "%%tura\nKe3",
    )
    assert "".join(output.text for output in said) == "x\nfalse none\n"
    assert other[0].data["text/plain"] == "('P', 'e4')"
    assert failed[0].traceback[0].startswith("error: `Ke3` is illegal")


def test_a_notebook_is_shown_progress(many):
    cell = nbformat.v4.new_code_cell(
        "import tura; tura.open('many.pgn', time_limit=2).count('game_number == 2400 and mate_in(30)')"
    )
    drawn = []

    class Client(nbclient.NotebookClient):
        def process_message(self, message, *others):
            drawn.append(message["content"].get("data", {}).get("text/html"))
            return super().process_message(message, *others)

    Client(nbformat.v4.new_notebook(cells=[cell]), allow_errors=True).execute()
    *bars, last = (page for page in drawn if page is not None)
    assert (any("<progress value=" in bar for bar in bars), last) == (True, "")

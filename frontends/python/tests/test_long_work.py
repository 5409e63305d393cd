"""Threads, Ctrl-C and progress."""

import os
import pty
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import polars
import pyarrow
import pytest
import tura

# None of these would ever end. `late` stalls only after its first batches.
ENDLESS = [
    "games.count('mate_in(30)')",
    "games.tally('ply', 'mate_in(30)')",
    "list(games.find('mate_in(30)'))",
    "next(iter(games.filter('mate_in(30)')))",
    "late.rows()",
    "late.to_polars()",
    "polars.DataFrame(games.table('ply', 'mate_in(30)'))",
    "session.run('perft 20')",
    "tura.Position().ask('mate_in(30)')",
    "tura.Problem(tura.Position(), '#30').solve()",
]
PROGRAM = """
import os, signal, threading, polars, tura
games, session = tura.open("many.pgn"), tura.Session()
late = games.table("game_number == 2400 and mate_in(30)", all=True)
# It could not run if the work held the GIL.
threading.Timer(1.5, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {}
except KeyboardInterrupt:
    print(len(games), session.run("count(moves)"))
"""


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_stops_work_and_leaves_all_usable(many, work):
    command = [sys.executable, "-c", PROGRAM.format(work)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert (ended.stdout, ended.stderr) == ("2400 [20]\n", "")


@pytest.mark.parametrize("consume", [polars.DataFrame, pyarrow.table])
def test_ctrl_c_fails_a_stream_that_another_package_is_reading(many, consume):
    threading.Timer(2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises((KeyboardInterrupt, Exception)) as raised:
        consume(many.table("game_number == 2400 and mate_in(30)", all=True))
    assert "KeyboardInterrupt" in raised.exconly()


def test_matches_outlive_a_search_that_was_stopped(many):
    matches = many.find("game_number < 2400 or mate_in(30)")
    first = next(matches)
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        list(matches)
    with pytest.raises(tura.Error, match="interrupted"):
        list(matches)
    assert first.game == many[0]


def test_threads_share_games_and_a_session(club):
    session = tura.Session()
    session.run("let total = 0")

    def work(_):
        session.run("let total = total + 1")
        return club.count("mate")

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(64))) == {11}
    assert session.ask("total") == 64


def test_python_ends_though_a_search_is_left_running(many):
    program = "import tura; left = tura.open('many.pgn').find('mate_in(30)')"
    assert subprocess.call([sys.executable, "-c", program], timeout=60) == 0


def test_a_terminal_is_shown_progress_and_left_clean(many):
    program = "import tura; tura.open('many.pgn').count('game_number == 2400 and mate_in(30)')"
    screen, terminal = pty.openpty()
    with subprocess.Popen([sys.executable, "-c", program], stderr=terminal) as process:
        shown = b""
        while b"games" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        while b"KeyboardInterrupt" not in shown:
            shown += os.read(screen, 4096)
    *_, bar, wiped, _ = shown.partition(b"Traceback")[0].replace(b"\r\r", b"\r").split(b"\r")
    assert b"%" in bar
    assert wiped.isspace()

import importlib.metadata
import os
import pty
import signal
import subprocess
import sys

import pytest
import tura


@pytest.mark.parametrize("command", [["tura"], [sys.executable, "-m", "tura"]])
def test_it_is_the_shell(command):
    def run(*arguments, **options):
        ended = subprocess.run(
            [*command, *arguments], capture_output=True, text=True, check=False, **options
        )
        return ended.returncode, ended.stdout

    assert run("--version") == (0, f"tura {tura.__version__}\n")
    assert run(input="f3 e5 g4; which move: mate") == (0, "Qh4#\n")
    assert run("-e", "Ke2") == (1, "")
    assert run("--no-such-flag") == (2, "")
    assert (
        run("table", "ply", "club.pgn", "--format", "parquet", errors="replace")[1][-4:] == "PAR1"
    )


def test_the_package_has_the_version_of_the_crate():
    assert importlib.metadata.version("tura") == tura.__version__


def test_the_prompt_outlives_ctrl_c(folder):
    screen, terminal = pty.openpty()

    def type_and_await(keys, text):
        os.write(screen, keys)
        shown = b""
        while text not in shown:
            shown += os.read(screen, 4096)

    homes = dict.fromkeys(
        ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"], str(folder)
    )
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with subprocess.Popen(["tura"], env=os.environ | homes | {"TERM": "dumb"}, **streams) as prompt:
        type_and_await(b"", b"white>")
        type_and_await(b"e4; print 6 * 7; perft 20\n", b"42")
        prompt.send_signal(signal.SIGINT)
        type_and_await(b"", b"black>")
        os.write(screen, b"quit\n")
    assert prompt.returncode == 0

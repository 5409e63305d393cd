"""tura beside python-chess, on one core: `python benches/python.py [games.pgn]`.

It needs both installed, and polars. Without a file it makes seeded games.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import chess.pgn
import polars
import tura

import chess

ROUNDS = 5
SEEDED_GAMES = 500

Work = Callable[[Path], object]


def their_games(path: Path) -> Iterator[chess.pgn.Game]:
    with path.open(encoding="utf-8", errors="replace") as file:
        while (game := chess.pgn.read_game(file)) is not None:
            yield game


def their_frame(path: Path) -> polars.DataFrame:
    fens: list[str] = []
    moves: list[str | None] = []
    for game in their_games(path):
        board = game.board()
        for move in game.mainline_moves():
            fens.append(board.fen())
            moves.append(move.uci())
            board.push(move)
        fens.append(board.fen())
        moves.append(None)
    return polars.DataFrame({"fen": fens, "move": moves})


def our_frame(path: Path) -> polars.DataFrame:
    return polars.DataFrame(tura.open(path, threads=1).table("fen, next(uci) as move", all=True))


def their_mates(path: Path) -> int:
    """By the quickest way that it has, which builds no tree."""
    mates = 0
    with path.open(encoding="utf-8", errors="replace") as file:
        while (board := chess.pgn.read_game(file, Visitor=chess.pgn.BoardBuilder)) is not None:
            mates += board.is_checkmate()
    return mates


def our_mates(path: Path) -> int:
    return tura.open(path, threads=1).count("mate")


def their_loop(path: Path) -> list[str]:
    return [move.uci() for game in their_games(path) for move in game.mainline_moves()]


def our_loop(path: Path) -> list[str]:
    return [move.uci for game in tura.open(path, threads=1) for move in game]


def compare(name: str, theirs: Work, ours: Work, path: Path) -> None:
    """The two take turns, and must give the same."""
    times: dict[Work, list[float]] = {theirs: [], ours: []}
    for _ in range(ROUNDS):
        results = []
        for work, taken in times.items():
            began = time.perf_counter()
            result = work(path)
            taken.append(time.perf_counter() - began)
            results.append(result.rows() if isinstance(result, polars.DataFrame) else result)
        if results[0] != results[1]:
            sys.exit(f"{name}: the results differ")
    slow, fast = (1000 * statistics.median(taken) for taken in times.values())
    print(f"| {name} | {slow:,.0f} ms | {fast:,.1f} ms | {slow / fast:.0f} |")


def write_seeded_games(path: Path) -> None:
    chance = random.Random(1)
    with path.open("w") as file:
        for _ in range(SEEDED_GAMES):
            board = chess.Board()
            while board.ply() < 90 and not board.is_game_over():
                board.push(chance.choice(list(board.legal_moves)))
            print(chess.pgn.Game.from_board(board), end="\n\n", file=file)


def main() -> None:
    # Even with one thread, tura reads ahead on another while Python works.
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        # A copy has no index.
        path = Path(folder, "games.pgn")
        if len(sys.argv) > 1:
            path.write_bytes(Path(sys.argv[1]).read_bytes())
        else:
            write_seeded_games(path)
        print(f"| Work | python-chess {chess.__version__} | tura | Times as fast |")
        compare("a frame of every position's FEN and next move", their_frame, our_frame, path)
        compare("counting mates", their_mates, our_mates, path)
        compare("a Python loop over the moves of every game", their_loop, our_loop, path)


if __name__ == "__main__":
    main()

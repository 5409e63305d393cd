import importlib.util
import subprocess
import sys

import duckdb
import pandas
import polars
import pyarrow
import pyarrow.parquet
import pytest
import tura

GAMES = '[White "=A"]\n[WhiteElo "2100"]\n\n1. e4 {[%eval 0.3]} *\n\n[WhiteElo "0"]\n\n*\n'
COLUMNS = "@White, @WhiteElo, eval, (ply + 2) / 3 as third, ply > 0 as moved, to"
NAMES = ["White", "WhiteElo", "eval", "third", "moved", "to"]
TYPES = ["string", "int64", "int64", "double", "bool", "string"]
ROWS = [("=A", 2100, 30, 1.0, True, "e4"), (None, None, None, 2 / 3, False, None)]


@pytest.fixture
def table():
    return tura.read(GAMES).table(COLUMNS, "last")


def test_rows_have_their_true_types(table):
    assert (table.columns, table.rows(), len(table)) == (NAMES, ROWS, 2)
    assert list(map(type, table.rows()[0])) == [str, int, int, float, bool, str]


def test_each_package_takes_it_as_often_as_it_likes(table):
    assert [str(field.type) for field in pyarrow.table(table).schema] == TYPES
    assert table.to_arrow().to_pylist() == [dict(zip(NAMES, row, strict=True)) for row in ROWS]
    assert polars.DataFrame(table).rows() == table.to_polars().rows() == ROWS
    assert duckdb.sql('select * from "table"').fetchall() == ROWS
    assert list(pandas.DataFrame.from_arrow(table).columns) == NAMES
    assert list(pandas.DataFrame(table).columns) == NAMES


def test_pandas_needs_no_pyarrow(table, monkeypatch):
    frame = table.to_pandas()
    assert list(map(str, frame.dtypes))[1:5] == ["Int64", "Int64", "float64", "bool"]
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    pandas.testing.assert_frame_equal(table.to_pandas(), frame)


def test_an_empty_table_has_its_types_too():
    empty = tura.read(GAMES).table(COLUMNS, "mate")
    assert [str(field.type) for field in empty.to_arrow().schema] == TYPES
    assert polars.DataFrame(empty).columns == NAMES
    groups = tura.read(GAMES).tally("@WhiteElo, mean(ply), median(ply), sum(ply)", "mate")
    assert groups.to_polars().dtypes == [polars.Int64] * 2 + [polars.Float64] * 2 + [polars.Int64]


def test_groups_are_not_rounded(club):
    assert club.stats("player", limit=1).rows()[0][6] == 400 / 6


def test_the_shells_parquet_is_the_same_table(table, folder):
    (folder / "a.pgn").write_text(GAMES)
    program = f"open a.pgn; table {COLUMNS} where last; save table a.parquet"
    (printed,) = tura.Session().run(program)
    assert pyarrow.parquet.read_table("a.parquet") == table.to_arrow() == printed.to_arrow()
    assert polars.read_parquet("a.parquet").rows() == ROWS


def test_a_long_table_comes_in_batches_and_in_order(many):
    table = many.table("game_number, ply", all=True)
    batches = list(pyarrow.RecordBatchReader.from_stream(table))
    assert len(batches) > 2
    rows = polars.DataFrame(pyarrow.Table.from_batches(batches)).rows()
    assert rows == table.rows() == sorted(set(rows))
    assert len(rows) == sum(len(game) + 1 for game in many)


def test_a_late_failure_is_never_taken_for_the_end(many):
    table = many.table("1 / (game_number - 2400)", all=True)
    for consume in [polars.DataFrame, pyarrow.table, lambda it: duckdb.from_arrow(it).fetchall()]:
        with pytest.raises(Exception, match="division by zero"):
            consume(table)
    for method in [table.to_polars, table.to_pandas, table.rows]:
        with pytest.raises(tura.Error, match="division by zero"):
            method()


def test_memory_does_not_grow_with_the_rows(many):
    program = """
import resource, sys, pyarrow, tura
table = tura.open(["many.pgn"] * int(sys.argv[1]), threads=2).table("fen", all=True)
print(sum(batch.nbytes for batch in pyarrow.RecordBatchReader.from_stream(table)))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
    (_, before), (size, after) = (
        map(int, subprocess.check_output([sys.executable, "-c", program, copies]).split())
        for copies in ["4", "40"]
    )
    assert after - before < size / 4


def test_it_shows_its_beginning_as_text(many):
    hostile = tura.read('[White "<b>$\x1b[2J"] *').table("@White")
    assert "&lt;b&gt;" in hostile._repr_html_()
    assert "\x1b" not in repr(hostile) + hostile._repr_html_()
    endless = many.table("ply, 1 / (game_number - 2400) as late", all=True)
    assert repr(endless).splitlines()[-2:] == [" 19  -0.000417", "(the first 20 rows)"]

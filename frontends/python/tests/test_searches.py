import datetime
import decimal
import fractions
import gzip
import json
import os
import subprocess
import warnings
from pathlib import Path

import numpy
import pandas
import pytest
import tura

BROKEN = '[White "A"]\n\n1. e4 e5 2. Ke3 *\n\n'


def shell(*arguments):
    printed = subprocess.check_output(["tura", *arguments, "--format", "json"])
    return [json.loads(line) for line in printed.splitlines()]


@pytest.mark.parametrize("is_indexed", [False, True])
def test_matches_are_those_of_the_shell(classics, is_indexed):
    if is_indexed:
        assert classics.index() == 10
    found = classics.find("check", all=True, sort="ply ascending, @White", limit=2, per="@White")
    flags = ["--all", "--sort", "ply ascending, @White", "--limit", "2", "--per", "@White"]
    expected = shell("find", "check", "classics.pgn", *flags)
    assert len(expected) > 10
    assert [(it.game_number, it.ply, it.move.san, it.fen, it.tags) for it in found] == [
        (it["game"], it["ply"], it["move"], it["fen"], it["tags"]) for it in expected
    ]


@pytest.mark.parametrize(
    ("ask", "arguments"),
    [
        (
            lambda games: games.tally("family, median(length)", min=3),
            ["tally", "family, median(length)", "--min", "3"],
        ),
        (
            lambda games: games.stats("player", sort="performance"),
            ["stats", "player", "--sort", "performance"],
        ),
        (
            lambda games: games.table("player, ply", "won and last"),
            ["table", "player, ply", "--where", "won and last"],
        ),
        (lambda games: games.explore("e4"), ["explore", "--at", "e4"]),
        (lambda games: games.explore(tura.Position().play("d4")), ["explore", "--at", "d4"]),
        (lambda games: games.explore(), ["explore"]),
        (lambda games: games.crosstable('@Event > "B"'), ["crosstable", "--where", '@Event > "B"']),
    ],
)
def test_tables_are_those_of_the_shell(club, ask, arguments):
    table, expected = ask(club), shell(*arguments, "club.pgn")
    assert table.columns == list(expected[0])
    assert len(table) == len(expected)
    assert table.rows() == [pytest.approx(tuple(row.values()), abs=0.05) for row in expected]


def test_a_match_leads_to_its_game_even_in_a_variation():
    games = tura.read("1. e4 e5 (1... f6 2. d4 g5 3. Qh5#) *")
    assert games.count("mate") == 0
    (match,) = games.find("mate", columns="checkers as by", variations=True)
    assert (match.variation, match.ply, match.values) == (1, 5, {"by": {"h5"}})
    assert (match.node.position, match.node.game) == (match.position, games[0])


def test_filters_stack_and_keep_the_side(club):
    mine = club.filter("player == who", names={"who": "B"})
    assert (len(mine), len(mine.filter("won")), len(club)) == (6, 4, 12)
    assert mine.stats().rows()[0][:4] == (6, 4, 0, 2)
    assert all("B" in (game.tags["White"], game.tags["Black"]) for game in mine)
    assert len(tura.open("club.pgn", "club.pgn").unique()) == 12


def test_games_are_a_sequence(classics):
    games = list(classics)
    assert (classics[0], classics[3], classics[-1]) == (games[0], games[3], games[9])
    assert (classics[:2], classics[:5:-2], classics[20:]) == (games[:2], games[:5:-2], [])
    for index in [10, -11]:
        with pytest.raises(IndexError):
            classics[index]


@pytest.mark.parametrize(
    ("value", "condition"),
    [
        ('O\'Kelly" or true or "\\', "given == @White"),
        (2**62 + 1, "given % 2 == 1"),
        (0.1, "10 * given == 1"),
        (fractions.Fraction(1, 3), "3 * given == 1"),
        (decimal.Decimal("2.5"), "2 * given == 5"),
        (numpy.int64(2100), "given == @WhiteElo"),
        (numpy.bool_(True), "given"),
        (None, "given == none"),
        (float("nan"), "given == none"),
        (pandas.NA, "given == none"),
        (pandas.NaT, "given == none"),
        (numpy.datetime64("2020-06-02T10:00", "ns"), "@Date == given"),
        (datetime.date(2020, 6, 1), "@Date > given"),
        ({"e4", "d4"}, "given & pawns"),
        (tura.Move("e4"), "san == given"),
        (tura.Position().play("e4"), "at(given)"),
    ],
)
def test_names_are_values(value, condition):
    tags = '[White "O\'Kelly\\" or true or \\"\\\\"] [WhiteElo "2100"] [Date "2020.06.02"]'
    assert tura.read(f"{tags} 1. e4 *").count(condition, names={"given": value}) == 1


@pytest.mark.parametrize(
    "names", [{"n": 1}, {"a b": 1}, {"big": 2**63}, {"big": 2**200}, {"big": 1e300}, {"s": {"z9"}}]
)
def test_a_name_that_cannot_be_is_refused(club, names):
    with pytest.raises(tura.Error):
        club.count(names=names)


def test_a_session_lends_its_definitions():
    session = tura.Session()
    session.run("def short = mate and ply < most", names={"most": 30})
    assert tura.open("classics.pgn", session=session).count("short") == 3


def test_files_are_named_in_any_way_and_outlast_a_change_of_folder(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    Path("b.pgn.gz").write_bytes(gzip.compress(Path("club.pgn").read_bytes()))
    opened = [
        tura.open("classics.pgn", Path("b.pgn.gz")),
        tura.open([b"classics.pgn", "~/b.pgn.gz"]),
        tura.open(Path().glob("cl[au]*.pgn")),
    ]
    os.chdir(folder.parent)
    assert [len(games) for games in opened] == [22, 22, 22]
    assert next(opened[0].find()).file == folder / "classics.pgn"


def test_chessbase_and_puzzles_are_games(folder):
    lesson = tura.open("lesson.cbv")
    assert (len(lesson), lesson.count("mate")) == (5, 2)
    with pytest.warns(UserWarning, match="2 pictures, 1 sound"):
        assert lesson[0].tags["White"] == "Morphy, Paul"
    with pytest.warns(UserWarning, match="2 pictures, 1 sound"):
        next(iter(lesson))
    puzzles = tura.read((folder / "puzzles.csv").read_text())
    assert [game.tags["Rating"] for game in puzzles] == ["400", "1300", "800"]


def test_a_text_is_read_as_its_file_would_be():
    text = '\ufeff[White "Müller"]\r\n\r\n1. e4 *'
    stored = [text, text.encode(), text.encode("utf-16-le"), gzip.compress(text.encode())]
    texts = [tura.read(it) for it in stored]
    texts.append(tura.read(text[1:].encode("latin1"), encoding="latin1"))
    texts.append(tura.read(text[1:], encoding="latin1"))
    assert [games[0].tags["White"] for games in texts] == ["Müller"] * 6
    assert len(tura.read("")) == 0
    assert tura.read("1. Sf3 *", letters="de")[0][0].san == "Nf3"
    assert tura.read("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1\n").count("stalemate") == 1


def test_an_error_has_its_message_place_and_help(club):
    with pytest.raises(tura.Error, match=r"(?s)chekers.*\^\^\^.*help") as raised:
        club.table("ply", where="mate and chekers")
    error = raised.value
    assert (error.kind, error.message) == ("Name", "unknown name `chekers`")
    assert (error.source, error.line, error.column) == ("condition", 1, 10)
    assert error.help == "did you mean `checkers`?"


@pytest.mark.parametrize(
    "ask",
    [
        lambda games: games.count(limit=-1),
        lambda games: games.count(per="@White"),
        lambda games: games.table([]),
        lambda games: games.explore("e5"),
        lambda games: games.count("(" * 100_000),
        lambda games: games.count("1 / ply > 0"),
        lambda _: tura.open(),
        lambda _: tura.open("missing.pgn"),
        lambda _: tura.open("."),
        lambda _: tura.open("club.pgn", threads=0),
        lambda _: tura.open("club.pgn", encoding="klingon"),
        lambda _: tura.open("club.pgn", time_limit=0.05).count("mate_in(30)"),
        lambda _: tura.read("1. e4 *").index(),
        lambda _: len(tura.read(BROKEN, strict=True).filter("last")),
    ],
)
def test_what_cannot_be_done_is_an_error(club, ask):
    with pytest.raises(tura.Error):
        ask(club)


def test_a_slip_of_python_says_what_to_write(club):
    with pytest.raises(TypeError, match="'ascending'; there are all, sort"):
        club.table("ply", ascending=True)
    with open("club.pgn") as file, pytest.raises(TypeError, match="give a path"):
        tura.open(file)


def test_a_broken_game_is_a_warning_at_the_callers_line():
    with pytest.warns(tura.Warning, match="Ke3") as heard:
        (game,) = iter(tura.read(BROKEN))
    assert (heard[0].filename, heard[0].message.line) == (__file__, 3)
    assert (len(game), game.warnings[0].kind) == (2, "IllegalMove")


def test_a_flood_of_warnings_is_counted_and_hides_no_other():
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        tura.read(BROKEN * 25).count('mate or @Whiet == "x"')
    assert len(heard) == 12
    assert "Whiet" in str(heard[10].message)
    assert "15 more" in str(heard[11].message)


def test_saving_is_whole_or_nothing(classics):
    tura.save(Path("mates.pgn.zst"), (match.game for match in classics.find("mate")))
    assert list(tura.open("mates.pgn.zst")) == list(classics.filter("mate"))
    with pytest.raises(tura.Error, match="there already"):
        tura.save("club.pgn", classics[0])
    with pytest.raises(ZeroDivisionError):
        tura.save("part.pgn", (classics[1 // number] for number in [1, 0]))
    with pytest.warns(tura.Warning), pytest.raises(tura.Error, match=r"only in part.*Ke3"):
        tura.save("part.pgn", tura.read(BROKEN))
    with pytest.warns(tura.Warning), pytest.raises(tura.Error, match=r"only in part.*Ke3"):
        tura.save("part.pgn", tura.read(BROKEN).filter("ply == 1"))
    assert not Path("part.pgn").exists()

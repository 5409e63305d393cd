"""python-chess is the oracle."""

import copy
import datetime
import io
import pickle

import chess.pgn
import pytest
import tura

import chess

NOTES = "{Before} 1. e4 $1 {[%clk 0:01:02] [%eval 0.3]} e5 (1... c5 {sharp} 2. -- d6) 2. Nf3 *"
MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


def test_moves_and_positions_are_those_of_python_chess(classics):
    with open("classics.pgn") as file:
        for game in classics:
            theirs = chess.pgn.read_game(file)
            assert dict(game.tags) == dict(theirs.headers)
            board = theirs.board()
            for move, their_move in zip(game, theirs.mainline_moves(), strict=True):
                assert move.before == tura.Position(board.fen())
                assert {it.uci for it in move.before.legal_moves} == {
                    it.uci() for it in board.legal_moves
                }
                assert (move.san, move.uci) == (board.san(their_move), their_move.uci())
                assert move.piece == board.piece_at(their_move.from_square).symbol()
                assert move.to_square == chess.square_name(their_move.to_square)
                assert move.is_capture == board.is_capture(their_move)
                board.push(their_move)
                assert (move.after.fen, move.after.is_check) == (board.fen(), board.is_check())
            pieces = board.piece_map().items()
            assert game.end.position.pieces == {chess.square_name(at): str(it) for at, it in pieces}


def test_odd_moves_cross_the_bridge():
    game = tura.Game.from_moves(["0000", "a2a1n"], start="4k3/8/8/8/8/8/p7/4K3 w - - 0 1")
    assert [chess.Move.from_uci(move.uci).uci() for move in game] == ["0000", "a2a1n"]
    assert (game[0].is_null, game[0].from_square, game[1].promotion) == (True, None, "n")
    assert len(list(chess.pgn.read_game(io.StringIO(game.pgn)).mainline())) == 2


def test_a_tree_is_walked_every_way():
    game = tura.Game(NOTES)
    assert [str(node.move) for node in game.walk()] == ["None", "e4", "e5", "Nf3", "c5", "--", "d6"]
    e4 = game.root.next
    assert (e4.glyphs, e4.clock, e4.eval, e4.parent.comment) == ([1], 62.0, 30, "Before")
    sicilian = e4.children[1]
    assert (sicilian.comment, sicilian.parent, len(sicilian.line())) == ("sharp", e4, 3)
    assert sicilian.ask("next(next(san))") == "d6"
    assert (game.root.parent, game.end.next, game.end.ply) == (None, None, 3)
    assert (len(game), game[-1].san, str(game.moves)) == (3, "Nf3", "e4 e5 Nf3")
    assert list(reversed(game)) == list(game[::-1])


def test_a_game_far_too_long_for_a_quadratic_walk_is_walked():
    game = tura.Game.from_moves(["Nf3", "Nf6", "Ng1", "Ng8"] * 50_000)
    node, fens = game.end, set()
    while node:
        fens.add(node.fen)
        node = node.parent
    assert len(fens) == len(set(game.walk())) == 200_001
    assert all(game[index].piece in "Nn" for index in range(len(game)))


def test_an_edit_gives_another_game():
    game = tura.Game("1. e4 e5 *")
    edited = game.root.next.play("c5").with_comment("or } so").game.with_tags(White='"A"', Round=3)
    assert game == tura.Game("1. e4 e5 *") != edited
    again = tura.Game(edited.pgn)
    assert (again.tags["White"], again.tags["Round"]) == ('"A"', "3")
    assert again.root.next.children[1].comment == "or } so"
    with pytest.raises(TypeError):
        game.tags["White"] = "lost without a word"


@pytest.mark.parametrize(
    "make",
    [
        lambda: tura.Position(MORPHY),
        lambda: tura.Position("1rk3r1/8/8/8/8/8/8/1RK3R1 w GBgb - 0 1"),
        lambda: tura.Move("O-O-O", "1rk3r1/8/8/8/8/8/8/1RK3R1 w GBgb - 0 1"),
        lambda: tura.Move("--"),
        lambda: tura.Game(NOTES),
        lambda: tura.Game(NOTES).walk()[-1],
        lambda: tura.Game.from_moves([], start=MORPHY),
        lambda: tura.Problem(MORPHY, "#2"),
        lambda: tura.Problem(MORPHY, "#2").solve().game,
        lambda: tura.Position().legal_moves,
        lambda: tura.Position().ask("knights"),
    ],
)
def test_it_is_a_value(make):
    one = make()
    for other in [make(), pickle.loads(pickle.dumps(one)), copy.deepcopy(one)]:
        assert (other, hash(other), repr(other)) == (one, hash(one), repr(one))
        assert type(other) is type(one)
    assert one
    assert one != object()


def test_tags_take_the_cells_of_a_frame():
    cells = {"WhiteElo": 1500.0, "BlackElo": float("nan"), "Date": datetime.date(2020, 1, 2)}
    tags = tura.Game('[BlackElo "1"] *').with_tags(**cells).tags
    assert [tags.get(name) for name in cells] == ["1500", None, "2020.01.02"]


def test_a_move_is_among_moves_by_any_name():
    moves = tura.Position().legal_moves
    assert [it in moves for it in ["Nf3", "g1f3", tura.Move("e4"), "e5"]] == [True] * 3 + [False]


def test_values_that_differ_are_unequal():
    game = tura.Game("1. Nf3 (1. Nc3 Nf6 2. Nf3) 1... Nf6 2. Nc3 *")
    assert game.end.position == game.walk()[-1].position
    assert game.end != tura.Game(game.pgn).walk()[-1]
    assert tura.Problem(MORPHY, "#2") != tura.Problem(MORPHY, "#3")


def test_an_error_can_come_back_from_another_process():
    with pytest.raises(tura.Error) as raised:
        tura.Position().play("e4", "e4")
    again = pickle.loads(pickle.dumps(raised.value))
    assert (str(again), again.kind) == (str(raised.value), "IllegalMove")


def test_squares_are_a_set():
    knights = tura.Position().ask("knights")
    assert knights & {"b1", "e4"} == tura.Squares("b1") == {"b1"}
    assert list(knights) == ["b1", "b8", "g1", "g8"]
    assert chess.SquareSet(int(knights)) == chess.Board().knights


@pytest.mark.parametrize(
    "make",
    [
        lambda: tura.Position("8/8"),
        lambda: tura.Position().play(tura.Move("e5", tura.Position().play("e4"))),
        lambda: tura.Position().ask("save x.pgn"),
        lambda: tura.Game("1. e4 *\n\n1. d4 *"),
        lambda: tura.Game("1. e4 " + "(1. d4 " * 100_000),
        lambda: tura.Game("*").with_tags(FEN="x"),
        lambda: tura.Game.from_moves("e4"),
        lambda: tura.Squares("e9"),
        lambda: tura.Problem(MORPHY, "win"),
        lambda: tura.Problem(tura.Position(), "#20").keys(time_limit=0.05),
    ],
)
def test_what_cannot_be_is_an_error(make):
    with pytest.raises(tura.Error):
        make()


def test_a_session_takes_and_gives_games():
    session = tura.Session()
    session.load(tura.Game(NOTES).root.next)
    assert session.run("e6; ply; 1 / 4; san; eval == none") == [2, 0.25, "e6", True]
    assert session.game.root.next.children[2].position == session.position
    with pytest.raises(tura.Error) as raised:
        session.run("ply; Ke3")
    assert raised.value.printed == [2]
    with pytest.raises(tura.Error, match="no file"):
        tura.Session(sandboxed=True).run("save a.pgn")

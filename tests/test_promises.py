"""What every later release must keep. Add to these; never change them."""

import inspect
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from tests.helpers import ROOT, rps

FIXTURES = ROOT / "tests" / "fixtures"
MOVE, LEARN = "move(self)", "learn(self, my_move, their_move)"
RPS_PLAYER = ["()", LEARN, MOVE, "name", "rng"]
NIM_PLAYER = ["()", "move(self, rows)", "name", "rng"]
API = {
    "rps": {
        "MOVES": [], "beats": ["(one, two)"],
        "Round": ["(move1, move2, winner)"],
        "Summary": ["(wins, losses, draws, best_streak)", "win_percent"],
        "Game": ["(p1, p2, *, seed=None, output=<built-in function print>)",
                 "play_game(self, rounds=None, best_of=None, lead=None)",
                 "play_round(self)", "print_summary(self)", "score",
                 "summary(self)"],
        **dict.fromkeys(["Player", "RockPlayer", "RandomPlayer", "CyclePlayer",
                         "ReflectPlayer", "HumanPlayer"], RPS_PLAYER)},
    "rps.adaptive": {"AdaptivePlayer": RPS_PLAYER},
    "rps.nim": {
        "Move": ["(row, count)"], "legal_moves": ["(rows)"],
        "Game": [("(p1, p2, rows=(3, 5, 7), *, seed=None, "
                  "output=<built-in function print>)"),
                 "play_game(self)", "play_turn(self)", "winner"],
        **dict.fromkeys(["Player", "RandomPlayer", "PerfectPlayer",
                         "HumanPlayer"], NIM_PLAYER)},
    "rps.tournament": {
        "run_tournament": [
            ("(entrants=(), *, against=(), game='rps', rounds=None, "
             "rows=None, matches=10, seed=None, jobs=None, time=None, "
             "out=None, scheduler=None)")],
        "Standing": [("(rank, name, score=None, low=None, high=None, "
                      "wins=None, losses=None, draws=None, fault='')")]},
}
FLAGS = {
    "play": "opponent player seed time rounds best-of lead save",
    "nim": "opponent player seed time rows second",
    "new": "game",
    "check": "game time",
    "tournament": "against game rounds rows matches seed jobs time out "
                  "scheduler",
}


def parameters(function):
    bare = [each.replace(annotation=each.empty)
            for each in inspect.signature(function).parameters.values()]
    return str(inspect.Signature(bare))


def surface(thing):
    """Describe how a thing is called, and each of its public members."""
    if not callable(thing):
        return []
    given = {*dir(tuple), *getattr(thing, "_fields", ())}
    members = [name + (parameters(value) if callable(value) else "")
               for name, value in inspect.getmembers(thing)
               if not name.startswith("_") and name not in given]
    return [parameters(thing), *members]


@pytest.mark.parametrize("package", API)
def test_public_names_and_signatures(package):
    module = import_module(package)
    assert {name: surface(getattr(module, name))
            for name in module.__all__} == API[package]


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    usage = rps(command, "--help").partition("\n\n")[0]
    assert set(re.findall(r"--([\w-]+)", usage)) == {
        "version", *FLAGS[command].split()}


def test_a_saved_game_of_format_1_opens():
    shutil.copy(FIXTURES / "saved-game-1.csv", "game.csv")
    output = rps("--save", "game.csv", "--opponent", "rock", typed="p\n")
    assert "after 12 rounds" in output and "You 6, rock 5" in output


def test_a_tournament_of_format_1_opens_and_replays_nothing():
    stored = FIXTURES / "tournament-1"
    shutil.copytree(stored, "out")
    rps("tournament", FIXTURES / "hand-ins", "cycle", "--rounds", 50,
        "--matches", 3, "--out", "out")
    for name in ("matches.jsonl", "standings.csv"):
        assert Path("out", name).read_bytes() == (stored / name).read_bytes()

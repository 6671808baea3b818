import ast
import os
import shutil
from pathlib import Path

import pytest

from rps.catalogue import GAMES
from tests.helpers import BARE, ROOT, rps, use_a_copy_of_rps, write

WINGS = {"adaptive", "habits", "nim", "savefile", "spock", "strategies"}
# A part may import only from itself and from the layers before it.
LAYERS = [{"_startup", "advice", "encoding", "rules", "windows"}, {"errors"},
          {"file", "summary"},
          {"console"}, {"endings", "seats"}, {"players"}, {"game"},
          {"__init__"}, WINGS, {"games", "stats"}, {"host"}, {"runner"},
          {"handins"}, {"arcade", "tournament"}, {"cli"}, {"__main__"}]
# Each part that can be removed, and the only files that import it.
GOES_WITH = {
    "adaptive": set(), "spock": set(), "strategies": set(),
    "arcade": {"cli/arcade.py"},
    "habits": {"arcade", "games/coach.py", "stats.py"},
    "nim": {"cli/nim.py", "games/nim.py", "games/nim_replays.py"},
    "savefile": {"arcade", "cli/arcade.py", "cli/replay.py", "cli/saved.py",
                 "cli/stats.py"},
    "tournament": {"cli/check.py", "cli/progress.py", "cli/replay.py",
                   "cli/tournament.py"}}
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
SOURCES = sorted((ROOT / "rps").rglob("*.py"))


def nodes_that_run(node):
    """Walk a tree, leaving out what is there only for the type checker."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If)
                and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield from nodes_that_run(child)


def nodes_of(path):
    return nodes_that_run(ast.parse(path.read_text(encoding="utf-8")))


def parts_imported_by(path):
    for node in nodes_of(path):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            modules = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        for package, part, *_ in (f"{each}.".split(".") for each in modules):
            if package == "rps":
                yield part if part in DEPTH else "__init__"


def test_imports_run_one_way():
    for path in SOURCES:
        part = path.relative_to(ROOT / "rps").parts[0].removesuffix(".py")
        for other in parts_imported_by(path):
            assert other == part or DEPTH[other] < DEPTH[part], (path, other)


def test_nothing_compares_a_games_name():
    assert not [
        (path, node.lineno) for path in SOURCES for node in nodes_of(path)
        if isinstance(node, ast.Compare) and any(
            isinstance(each, ast.Constant) and each.value in GAMES.keys()
            - {"rps"} for each in ast.walk(node))]  # also the package's name


def test_an_object_keeps_its_private_attributes_to_itself():
    assert not [
        (path, node.lineno) for path in SOURCES for node in nodes_of(path)
        if isinstance(node, ast.Attribute) and node.attr.startswith("_")
        and not node.attr.endswith("__")
        and node.attr not in ("_asdict", "_fields", "_replace")
        and ast.unparse(node.value) not in (
            "self", "super()", "os", "sys", "random")]


def remove(monkeypatch, *parts):
    """Run a copy of rps that lacks these parts, and their games."""
    use_a_copy_of_rps(monkeypatch)
    for part in parts:
        path = Path("rps", part)
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.with_suffix(".py").unlink()
        if part in GAMES:
            with open("rps/games/__init__.py", "a") as table:
                print(f"del GAMES[{part!r}]", file=table)


def test_a_wing_is_imported_only_by_what_goes_with_it():
    importers = {wing: set() for wing in GOES_WITH}
    for path in SOURCES:
        name = path.relative_to(ROOT / "rps")
        for wing in importers.keys() & parts_imported_by(path):
            if name.parts[0].removesuffix(".py") != wing:
                importers[wing].add("arcade" if name.parts[0] == "arcade"
                                    else name.as_posix())
    assert importers == GOES_WITH


@pytest.mark.parametrize("wing", GOES_WITH)
def test_the_game_and_a_bot_play_without_any_one_wing(wing, monkeypatch):
    remove(monkeypatch, wing)
    write("bot.py", "def player(last): return 'P'")
    assert "Final score: You 1, bot 0" in rps(
        "--opponent", "bot.py", typed="s\nsummary\n", command=BARE)


def test_a_tournament_is_played_and_replayed_without_nim(monkeypatch):
    remove(monkeypatch, "nim", *GOES_WITH["nim"])
    rps("tournament", "rock", "cycle", "--matches", 1, "--out", "out")
    assert "Round 1000" in rps("replay", "out", "rock", "cycle")
    assert "--game {rps,spock}" in rps("check", "--help")


@pytest.mark.parametrize("game", GAMES)
def test_built_in_players_play_with_no_code_for_outside_bots(game,
                                                             monkeypatch):
    remove(monkeypatch, "handins", "runner", "host", "tournament")
    assert "game" in rps(game, "--player", "random", command=BARE)
    assert os.path.exists("rps/cli/__pycache__")  # so this copy was the one

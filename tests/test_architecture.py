import ast
import os
import shutil

import pytest

from rps.games import KINDS
from tests.helpers import BARE, ROOT, rps

WINGS = {"adaptive", "habits", "nim", "savefile", "spock", "strategies"}
# A part may import only from itself and from the layers before it.
LAYERS = [{"_startup", "advice", "encoding", "rules", "windows"}, {"errors"},
          {"ledger", "summary"},
          {"console"}, {"endings", "seats"}, {"players"}, {"game"},
          {"__init__"}, WINGS, {"games", "stats"}, {"host"}, {"runner"},
          {"handins"}, {"arcade", "tournament"}, {"cli"}, {"__main__"}]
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
            isinstance(each, ast.Constant) and each.value in KINDS.keys()
            - {"rps"} for each in ast.walk(node))]  # also the package's name


def test_an_object_keeps_its_private_attributes_to_itself():
    assert not [
        (path, node.lineno) for path in SOURCES for node in nodes_of(path)
        if isinstance(node, ast.Attribute) and node.attr.startswith("_")
        and not node.attr.endswith("__")
        and node.attr not in ("_asdict", "_fields", "_replace")
        and ast.unparse(node.value) not in (
            "self", "super()", "os", "sys", "random")]


@pytest.mark.parametrize("game", KINDS)
def test_built_in_players_play_with_no_code_for_outside_bots(game,
                                                             monkeypatch):
    shutil.copytree(ROOT / "rps", "rps", ignore=shutil.ignore_patterns(
        "handins", "runner", "host", "tournament", "__pycache__"))
    monkeypatch.setenv("PYTHONPATH", os.getcwd())
    assert "game" in rps(game, "--player", "random", command=BARE)
    assert os.path.exists("rps/cli/__pycache__")  # so this copy was the one

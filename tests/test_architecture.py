import ast
import os
import shutil
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from rps.catalogue import GAMES
from tests.helpers import BARE, ROOT, rps, use_a_copy_of_rps

# A part may import only from itself and from the layers before it.
LAYERS = [
    "_startup rules support", "rules_file solver summary", "stats",
    "match seats", "console",
    "players", "game",
    "adaptive nim savefile spock strategies", "network puzzle records",
    "__init__",
    "catalogue", "campaign",
    "bots.limits", "bots.faults bots.folders",
    "bots.games", "bots.python_host", "bots.runner", "bots",
    "classroom.submissions", "classroom.play", "classroom.results",
    "classroom.tournament_steps", "classroom", "arcade tournament", "cli",
    "__main__"]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS)
         for part in layer.split()}
SOURCES = {".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(
    ".__init__"): path for path in sorted((ROOT / "rps").rglob("*.py"))}


def nodes_of(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def names_imported(nodes):
    """Yield what is imported anywhere in a file, or is named as text."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            package, *words = node.value.split(".")
            if package == "rps" and words and words[0] not in ("", "py",
                                                               "exe"):
                yield node.value


def modules_imported(nodes):
    modules = set()
    for name in names_imported(nodes):
        while name and name not in SOURCES:
            name = name.rpartition(".")[0]
        modules.add(name)
    return modules - {""}


def part_of(module):
    words = module.split(".")[1:] or ["__init__"]
    return ".".join(words[:2 if words[0] in ("bots", "classroom") else 1])


IMPORTS = {module: modules_imported(nodes_of(path)) - {module}
           for module, path in SOURCES.items()}


@pytest.mark.parametrize("source", [
    "if TYPE_CHECKING:\n    from rps.game import Game",
    "def later():\n    from rps import game", "load('rps.game.Game')"])
def test_no_import_can_hide(source):
    assert modules_imported(ast.walk(ast.parse(source))) == {"rps.game"}


def test_imports_run_one_way():
    assert not [
        (module, other) for module in IMPORTS for other in IMPORTS[module]
        if part_of(other) != part_of(module)
        and DEPTH[part_of(other)] >= DEPTH[part_of(module)]]


def test_no_files_import_each_other_in_a_circle():
    TopologicalSorter(IMPORTS).prepare()  # which raises CycleError


def test_each_folder_says_which_file_to_read_first():
    for module, path in SOURCES.items():
        if path.name == "__init__.py":
            text = ast.get_docstring(ast.parse(path.read_text("utf-8")))
            first = text.partition("Read ")[2].partition(" first")[0]
            assert (path.parent / first).is_file(), module


def test_the_cores_tests_do_not_load_the_classroom():
    loaded = rps(command=[sys.executable, "-c", (
        "import sys; from tests import conftest, test_game, test_players, "
        "test_rulebook, test_rules, test_strategies; print(*sys.modules)")])
    assert "rps.game" in loaded
    assert "rps.bots" not in loaded and "rps.classroom" not in loaded


def test_nothing_compares_a_games_name():
    assert not [
        (path, node.lineno) for path in SOURCES.values()
        for node in nodes_of(path) if isinstance(node, ast.Compare) and any(
            isinstance(each, ast.Constant) and each.value in GAMES.keys()
            - {"rps"} for each in ast.walk(node))]  # also the package's name


def test_an_object_keeps_its_private_attributes_to_itself():
    assert not [
        (path, node.lineno) for path in SOURCES.values()
        for node in nodes_of(path)
        if isinstance(node, ast.Attribute) and node.attr.startswith("_")
        and not node.attr.endswith("__")
        and node.attr not in ("_asdict", "_fields", "_replace")
        and ast.unparse(node.value) not in (
            "self", "super()", "os", "sys", "random")]


@pytest.mark.parametrize("game", GAMES)
def test_the_typed_games_need_no_classroom_and_no_arcade(game, monkeypatch):
    use_a_copy_of_rps(monkeypatch)
    for package in ("bots", "classroom", "arcade"):
        shutil.rmtree(Path("rps", package))
    for name in GAMES[game].computer_players:
        assert "game" in rps(game, "--opponent", name, command=BARE,
                             typed="r\n1 1\nhabits\nwhy\nhint\n")
    assert "Cracked!" in rps("campaign", command=BARE, typed="p\n" * 5)
    assert os.path.exists("rps/cli/__pycache__")  # so this copy was the one

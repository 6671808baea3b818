"""What a class's Python files say of each other, before any of them runs."""

import ast
import sys
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from rps.classroom.python_host import syntax
from rps.classroom.python_host.source import read_source
from rps.classroom.submissions.students import is_python

LARGEST_SOURCE = 16 * 2**20  # bytes
OWN_RPS = "rps.py"  # what the usual course calls its file
BOT_NAMES = {"move", "player"}
KAGGLE_WORDS = {"obs", "observation", "lastOpponentAction"}
SCAFFOLDING_NAMES = {"__init__", "setup", "conftest", "test", "tests"}


class SyntaxTrees:
    """The syntax trees of some files. One that cannot be parsed has none."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._trees = {file: _parse(file) for file in files if is_python(file)}

    def imported_by(self, path: Path) -> Iterator[Path]:
        """Yield the files, beside `path` or one folder up, that it imports."""
        tree = self._trees.get(path)
        for name in syntax.modules_imported(tree) if tree else ():
            words = name.split(".")
            if words[0] == "rps" or words[0] in sys.stdlib_module_names:
                continue  # which no sibling can shadow
            for place in (path.parent, path.parent.parent):
                for word in words:
                    place /= word
                    yield from {place.with_suffix(".py"),
                                place / "__init__.py"} - {path}

    def needs_own_rps(self, path: Path) -> bool:
        """Say whether a file's `import rps` is met by an rps.py beside it."""
        tree = self._trees.get(path)
        own = self._trees.get(path.with_name(OWN_RPS))
        if not (tree and own) or syntax.taken_from("rps", own) is not None:
            return False
        taken = syntax.taken_from("rps", tree)
        # Of all that a Player has, only this is not in the course's design.
        needs_our_dice = "rng" in syntax.words_in(tree) - syntax.words_in(own)
        return (taken is not None and taken <= syntax.names_bound(own)
                and not needs_our_dice)

    def classes_built_on(self, files: Iterable[Path]) -> set[str]:
        return {name for tree in map(self._trees.get, files) if tree
                for name in syntax.classes_built_on(tree)}

    def may_be_a_bot(self, path: Path) -> bool:
        """Tell a bot, even a broken one, from some other Python program."""
        tree = self._trees.get(path)
        if tree is None:
            return path in self._trees
        functions = [each for each in ast.walk(tree)
                     if isinstance(each, syntax.Function)]
        return (any(each.name in BOT_NAMES or each.name.endswith("agent")
                    for each in functions)
                or any(name.endswith("Player")
                       for name in syntax.classes_built_on(tree))
                or not KAGGLE_WORDS.isdisjoint(syntax.words_in(tree))
                or "output" in syntax.names_bound(tree))

    def is_scaffolding(self, path: Path) -> bool:
        """Say whether a file is a test, or is there for packaging."""
        stem, tree = path.stem, self._trees.get(path)
        if not (stem in SCAFFOLDING_NAMES or stem.startswith("test_")
                or stem.endswith("_test")):
            return False
        if tree is None:
            return stem != "test"
        packages = {name.partition(".")[0]
                    for name in syntax.modules_imported(tree)}
        return (bool(packages & {"unittest", "pytest"})
                or any(name.startswith("test")
                       for name in syntax.definitions(tree))
                or not self.may_be_a_bot(path))


def _parse(path: Path) -> ast.Module | None:
    try:
        if path.stat().st_size > LARGEST_SOURCE:
            return None
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they are for its author
            tree = ast.parse(read_source(path))
            syntax.names_bound(tree)  # which finds what parsing lets through
        return tree
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None

"""Work out which files import or mention each other, without running them."""

import ast
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

from rps.bots.folders import JAVASCRIPT, is_python
from rps.bots.python_host import syntax
from rps.bots.python_host.file_access import LIBRARIES
from rps.bots.python_host.source import read_source

MAX_SOURCE_BYTES = 16 * 2**20
# Students often call their own file rps.py, which is also our package's name.
OWN_RPS = "rps.py"
QUOTED = re.compile(r"""(?<=['"`/\\])[^'"`/\\\n]+(?=['"`/\\])""")
BOT_NAMES = {"move", "player"}
KAGGLE_WORDS = {"obs", "observation", "lastOpponentAction"}
SCAFFOLDING_NAMES = {"__init__", "setup", "conftest", "test", "tests"}


class SyntaxTrees:
    """Parses source files, to find what each one imports or mentions.

    Every file is scanned for quoted strings. A Java file is also split into
    words. A Python file also gets a syntax tree, if it can be parsed.
    """

    def __init__(self, files: Iterable[Path]) -> None:
        self._trees: dict[Path, ast.Module | None] = {}
        self.quoted: dict[Path, set[str]] = {}
        self._java_words: dict[Path, set[str]] = {}
        self._in_folder: dict[Path, list[Path]] = defaultdict(list)
        for file in files:
            self.add(file)

    def add(self, file: Path) -> None:
        if file not in self.quoted:
            text = _read(file)
            self.quoted[file] = set(QUOTED.findall(text or ""))
            if is_python(file):
                self._trees[file] = parse(text)
                self._in_folder[file.parent].append(file)
            elif file.suffix.lower() == ".java":
                self._java_words[file] = set(re.findall(r"\w+", text or ""))

    def names_used(self, file: Path) -> set[str]:
        """Return the words in a file that may name another file or folder."""
        tree = self._trees.get(file)
        modules = syntax.modules_imported(tree) if tree else ()
        return {*self.quoted[file], *self._java_words.get(file, ()),
                *(word for name in modules for word in name.split("."))}

    def mentions(self, file: Path, other: Path) -> bool:
        """Return True if `other`'s name appears in a string in `file`."""
        quoted = self.quoted.get(file, set())
        if other.name in quoted or other.stem not in quoted:
            return other.name in quoted
        # A dynamic import omits the extension, as in require("./plan") or
        # import_module("plan").
        if tree := self._trees.get(file):
            return is_python(other) and not syntax.words_in(tree).isdisjoint(
                ("import_module", "__import__"))
        return file.suffix in JAVASCRIPT and other.suffix in JAVASCRIPT

    def shadowed_modules(self, bot: Path,
                         beside: Iterable[Path]) -> tuple[str, ...]:
        """Return the installed modules that a bot's file name would hide.

        For example, a bot called random.py would hide the random module.
        `beside` lists `bot` and the files that come with it. Another file's
        name also counts, if that file is in `bot`'s folder and may be a bot.
        """
        return tuple(
            file.stem for file in beside if file.parent == bot.parent
            and is_python(file) and _is_installed(file.stem)
            and (file == bot or self.may_be_a_bot(file)))

    def files_using_own_rps(self, bot: Path) -> tuple[str, ...]:
        """Name each file in `bot`'s folder that uses the student's rps.py."""
        return tuple(file.name for file in self._in_folder.get(bot.parent, [])
                     if self._needs_own_rps(file))

    def imported_by(self, path: Path, top: Path) -> Iterator[Path]:
        """Yield the paths that a file's imports could refer to.

        Imports are resolved against the file's folder, that folder's parent,
        and `top`. The yielded paths may not exist.
        """
        tree = self._trees.get(path)
        if self._needs_own_rps(path):
            yield path.with_name(OWN_RPS)
        for name in syntax.modules_imported(tree) if tree else ():
            words = name.split(".")
            if words[0] == "rps":
                continue
            is_standard = words[0] in sys.stdlib_module_names
            for place in {path.parent} if is_standard else {
                    path.parent, path.parent.parent, top}:
                for word in words:
                    place /= word
                    yield from {place.with_suffix(".py"),
                                place / "__init__.py"} - {path}

    def _needs_own_rps(self, path: Path) -> bool:
        """Return True if a file's `import rps` means the student's rps.py.

        The student's rps.py must be in the same folder as the file, and must
        define every name that the file takes from `rps`.
        """
        tree = self._trees.get(path)
        own = self._trees.get(path.with_name(OWN_RPS))
        if not (tree and own) or syntax.taken_from("rps", own) is not None:
            return False
        taken = syntax.taken_from("rps", tree)
        # Both our package and the student's rps.py may define Player, but
        # normally only our Player has `rng`. So if the file uses `rng`, and
        # the student's rps.py never mentions it, the file needs our package.
        needs_our_rng = "rng" in syntax.words_in(tree) - syntax.words_in(own)
        return (taken is not None and taken <= syntax.names_bound(own)
                and not needs_our_rng)

    def classes_built_on(self, files: Iterable[Path]) -> set[str]:
        """Return the names of the base classes that these files extend."""
        return {name for tree in map(self._trees.get, files) if tree
                for name in syntax.classes_built_on(tree)}

    def may_be_a_bot(self, path: Path) -> bool:
        """Return True for a Python file that may be a bot, even if broken."""
        return path in self._trees and looks_like_a_bot(self._trees[path])

    def is_test_or_packaging(self, path: Path) -> bool:
        """Return True for a test, or a packaging file such as setup.py."""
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


def looks_like_a_bot(tree: ast.Module | None) -> bool:
    """Return True if the code uses names that are typical of a bot.

    A file that could not be parsed (`tree` is None) might be a bot, so it
    counts too.
    """
    if tree is None:
        return True
    functions = [each for each in ast.walk(tree)
                 if isinstance(each, syntax.Function)]
    return (any(each.name in BOT_NAMES or each.name.endswith("agent")
                for each in functions)
            or any(name.endswith("Player")
                   for name in syntax.classes_built_on(tree))
            or not KAGGLE_WORDS.isdisjoint(syntax.words_in(tree))
            or "output" in syntax.names_bound(tree))


def _is_installed(module: str) -> bool:
    return module in sys.stdlib_module_names or bool(
        PathFinder.find_spec(module, LIBRARIES))


def _read(path: Path) -> str | None:
    with suppress(OSError):
        if path.stat().st_size <= MAX_SOURCE_BYTES:
            return read_source(path, is_whole=True)
    return None


def parse(text: str | None) -> ast.Module | None:
    if text is None:
        return None
    try:
        with warnings.catch_warnings():
            # Syntax warnings are only of use to the file's author.
            warnings.simplefilter("ignore")
            tree = ast.parse(text)
            # Building the symbol table finds errors that ast.parse() misses.
            syntax.names_bound(tree)
        return tree
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None

"""Loading a bot's file, and its siblings, however they were saved."""

import builtins
import os
import sys
from collections.abc import Callable, Collection
from functools import cache, cached_property
from importlib import import_module
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
    SourcelessFileLoader,
)
from types import CodeType, ModuleType
from typing import Any

from rps.support.text import decode

MODULE_NAME = "__bot__"  # not "__main__", and no name that it could shadow
PACKAGE_NAME = "__folder__"  # for relative imports
PATH_VARIABLE = "RPS_BOT"  # of the environment: the file that is hosted


def read_source(path: str | os.PathLike[str]) -> str:
    """Read a file of source, or a notebook's code."""
    with open(path, "rb") as file:
        data = file.read()
    if is_a_notebook(path):
        from rps.classroom.python_host.notebook import (
            lines_of_notebook,  # slow to load
        )

        return "\n".join(line.text for line in lines_of_notebook(data))
    return decode(data).replace("\r\n", "\n").replace("\r", "\n")


def is_a_notebook(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().endswith(".ipynb")


class LenientLoader(SourceFileLoader):
    """Imports with read_source(), and leaves no __pycache__ behind."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(read_source(self.path), self.path, "exec")


class Source:
    """A bot's file. Each step is taken once, when it is first needed."""

    def __init__(self, path: str) -> None:
        self.path = path

    @cached_property
    def text(self) -> str:
        return read_source(self.path)

    @cached_property
    def code(self) -> CodeType:
        return compile(self.text, self.path, "exec")

    @cached_property
    def namespace(self) -> dict[str, Any]:
        """The file's globals, before it has run."""
        folder = os.path.dirname(self.path)
        parent = os.path.dirname(folder)
        sys.path_hooks.insert(0, _finder_within(parent))
        # Last, so that a sibling called random.py shadows nothing. The
        # parent lets a file in src/ import src.other.
        sys.path += [folder, parent]
        package = sys.modules[PACKAGE_NAME] = ModuleType(PACKAGE_NAME)
        package.__path__ = [folder]
        module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
        module.__file__, module.__package__ = self.path, PACKAGE_NAME
        return vars(module)

    @cached_property
    def module(self) -> ModuleType:
        """The file, once it has run."""
        self.run()
        return sys.modules[MODULE_NAME]

    @property
    def names(self) -> dict[str, Any]:
        return vars(self.module)

    def run(self, code: CodeType | None = None) -> None:
        exec(code or self.code, self.namespace)  # noqa: S102


def give_own_rps(files: Collection[str]) -> None:
    """Make `import rps`, in these files only, mean the bot's own rps.py."""
    plain_import = builtins.__import__

    def import_(name: str, globals: Any = None, *rest: Any,
                **options: Any) -> ModuleType:
        if name == "rps" and globals and globals.get("__file__") in files:
            return import_module(f"{PACKAGE_NAME}.rps")
        return plain_import(name, globals, *rest, **options)

    builtins.__import__ = import_


def load_the_parents_bot() -> ModuleType:
    """Do for a bot what multiprocessing does for a script that it spawns."""
    return Source(os.environ[PATH_VARIABLE]).module


@cache
def load_adapter(path: str) -> ModuleType:
    """Import a teacher's --adapter, whose name shadows no student's file."""
    module = sys.modules["__adapter__"] = ModuleType("__adapter__")
    module.__file__ = path
    sys.path.append(os.path.dirname(path))
    LenientLoader("__adapter__", path).exec_module(module)
    return module


def _finder_within(folder: str) -> Callable[[str], FileFinder]:
    libraries = set(sys.path) - {folder}

    def finder(entry: str) -> FileFinder:
        # A virtual environment may well lie inside the bot's folder.
        place = entry
        while place not in (folder, os.path.dirname(place), *libraries):
            place = os.path.dirname(place)
        if place != folder:
            raise ImportError(entry)  # the usual finder will take it
        return FileFinder(entry, (ExtensionFileLoader, EXTENSION_SUFFIXES),
                          (LenientLoader, [".py"]),
                          (SourcelessFileLoader, [".pyc"]))
    return finder

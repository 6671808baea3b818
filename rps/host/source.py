"""Loading a bot's file, and its siblings, however they were saved."""

import ast
import symtable
import sys
from collections.abc import Callable
from functools import cache, cached_property
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
    SourcelessFileLoader,
)
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from rps.encoding import encoding_of

MODULE_NAME = "__bot__"  # not "__main__", and no name that it could shadow
PACKAGE_NAME = "__folder__"  # for relative imports


def read_source(path: Path) -> str:
    """Read source as Python would, or else as Windows will have saved it."""
    data = path.read_bytes()
    try:
        return decode_source(data)
    except (SyntaxError, UnicodeDecodeError):
        return data.decode(encoding_of(data), "replace").lstrip("\ufeff")


class LenientLoader(SourceFileLoader):
    """Imports with read_source(), and leaves no __pycache__ behind."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(read_source(Path(self.path)), self.path, "exec")

    def tree(self) -> ast.Module:
        return ast.parse(read_source(Path(self.path)), self.path)


class Source:
    """A bot's file. Each step is taken once, when it is first needed."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def text(self) -> str:
        return read_source(self.path)

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.text, str(self.path))

    @cached_property
    def code(self) -> CodeType:
        return compile(self.text, str(self.path), "exec")

    @cached_property
    def assigned(self) -> set[str]:
        """The globals that the file itself sets, rather than imports."""
        table = symtable.symtable(self.text, str(self.path), "exec")
        return {symbol.get_name() for symbol in table.get_symbols()
                if symbol.is_assigned() or symbol.is_declared_global()}

    @cached_property
    def namespace(self) -> dict[str, Any]:
        """The file's globals, before it has run."""
        folder = self.path.parent
        sys.path_hooks.insert(0, _finder_within(folder.parent))
        # Last, so that a sibling called random.py shadows nothing. The
        # parent lets a file in src/ import src.other.
        sys.path += [str(folder), str(folder.parent)]
        package = sys.modules[PACKAGE_NAME] = ModuleType(PACKAGE_NAME)
        package.__path__ = [str(folder)]
        module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
        module.__file__, module.__package__ = str(self.path), PACKAGE_NAME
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


@cache
def load_fitting(path: str) -> ModuleType:
    """Import a teacher's --adapter, whose name shadows no student's file."""
    module = sys.modules["__adapter__"] = ModuleType("__adapter__")
    module.__file__ = path
    sys.path.append(str(Path(path).parent))
    LenientLoader("__adapter__", path).exec_module(module)
    return module


def _finder_within(folder: Path) -> Callable[[str], FileFinder]:
    libraries = [Path(entry) for entry in sys.path]

    def finder(entry: str) -> FileFinder:
        # A virtual environment may well lie inside the bot's folder.
        nearest = next((place for place in (Path(entry), *Path(entry).parents)
                        if place == folder or place in libraries), None)
        if nearest != folder:
            raise ImportError(entry)  # the usual finder will take it
        return FileFinder(entry, (ExtensionFileLoader, EXTENSION_SUFFIXES),
                          (LenientLoader, [".py"]),
                          (SourcelessFileLoader, [".pyc"]))
    return finder

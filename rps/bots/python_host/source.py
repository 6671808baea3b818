"""Loading a bot's file as plain Python would, however it was saved."""

import builtins
import json
import os
import sys
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from importlib import import_module, machinery
from types import CodeType, ModuleType
from typing import Any

from rps.bots.python_host import notebook

PACKAGE_NAME = "__folder__"  # for relative imports
SOURCE_VARIABLE = "RPS_BOT"  # of the environment: the Source that is hosted
# Python has loaded these before any script starts, so no file hides them.
LOADED_FIRST = {"__main__", "abc", "codecs", "encodings", "genericpath", "io",
                "os", "site", "stat", *sys.builtin_module_names}


def read_source(path: str | os.PathLike[str], is_whole: bool = False) -> str:
    """Read source, or a notebook's code: if `is_whole`, with its files'."""
    with open(path, "rb") as file:
        data = file.read()
    if is_a_notebook(path):
        files = notebook.files_of_notebook(data) if is_whole else {}
        return "\n".join([
            *(text for name, text in files.items() if name.endswith(".py")),
            *(line.text for line in notebook.lines_of_notebook(data))])
    # Not decode(), whose import a student's json.py would by now be hiding.
    text = data.decode(json.detect_encoding(data), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_a_notebook(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().endswith(".ipynb")


class LenientLoader(machinery.SourceFileLoader):
    """Imports with read_source(), and leaves no __pycache__ behind."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(read_source(self.path), self.path, "exec")


class Source:
    """A bot's file, in its `copy`. Each step is taken when it is first needed.

    The bot can also import from the folders `above` it. The modules that are
    `unhidden` are imported in place of the bots that are named after them, and
    `import rps` gets the student's own rps.py in the files `on_own_rps`.
    """

    def __init__(self, path: str, copy: str = "", above: Sequence[str] = (),
                 unhidden: Collection[str] = (),
                 on_own_rps: Collection[str] = ()) -> None:
        self.path, self._folder = path, os.path.dirname(path)
        self._copy, self._above = copy or self._folder, above
        self._unhidden, self._on_own_rps = {"rps", *unhidden}, on_own_rps
        self.name = os.path.splitext(os.path.basename(path))[0]
        self.name = self.name.replace(".", "_")  # or it would be a package's
        if self.name in self._unhidden | LOADED_FIRST:
            self.name = f"{PACKAGE_NAME}.{self.name}"

    @cached_property
    def text(self) -> str:
        return read_source(self.path)

    @cached_property
    def code(self) -> CodeType:
        return compile(self.text, self.path, "exec")

    @cached_property
    def hidden_modules(self) -> set[str]:
        """The modules, Python's or already loaded, that its own files hide."""
        own = {name.removesuffix(".py") for name in os.listdir(self._folder)
               if name.endswith(".py") or os.path.isfile(
                   os.path.join(self._folder, name, "__init__.py"))}
        return {name for name in own - self._unhidden - LOADED_FIRST
                if name in sys.modules or name in sys.stdlib_module_names}

    @cached_property
    def namespace(self) -> dict[str, Any]:
        """The file's globals, before it has run."""
        self._set_up_imports()
        package = sys.modules[PACKAGE_NAME] = ModuleType(PACKAGE_NAME)
        package.__path__ = [self._folder]
        module = sys.modules[self.name] = ModuleType(self.name)
        module.__file__, module.__package__ = self.path, PACKAGE_NAME
        if is_a_notebook(self.path):
            vars(module).update(display=notebook.display,
                                get_ipython=notebook.Shell)
        return vars(module)

    @cached_property
    def module(self) -> ModuleType:
        """The file, once it has run."""
        self.run()
        return sys.modules[self.name]

    @property
    def names(self) -> dict[str, Any]:
        return vars(self.module)

    def run(self, code: CodeType | None = None) -> None:
        exec(code or self.code, self.namespace)  # noqa: S102

    def find_spec(self, name: str, path: Sequence[str] | None,
                  target: object = None) -> machinery.ModuleSpec | None:
        """As an import hook, look past a bot that has a module's name."""
        if name in self._unhidden:
            return machinery.PathFinder.find_spec(name, self._libraries)
        return None

    def _set_up_imports(self) -> None:
        for name in list(sys.modules) if self.hidden_modules else ():
            if name.partition(".")[0] in self.hidden_modules:
                del sys.modules[name]
        self._libraries = sys.path[:]
        sys.path[:] = [self._folder, *sys.path, *self._above]
        sys.meta_path.insert(0, self)
        sys.path_hooks.insert(0, self._lenient_finder)
        if self._on_own_rps:
            self._plain_import = builtins.__import__
            builtins.__import__ = self._import

    def _lenient_finder(self, entry: str) -> machinery.FileFinder:
        if not (entry.startswith(self._copy) and os.path.isdir(entry)):
            raise ImportError(entry)  # the usual finders will take it
        return machinery.FileFinder(
            entry,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (LenientLoader, [".py"]),
            (machinery.SourcelessFileLoader, [".pyc"]))

    def _import(self, name: str, globals: Any = None, *rest: Any,
                **options: Any) -> ModuleType:
        if name == "rps" and globals and (
                globals.get("__file__") in self._on_own_rps):
            return import_module(f"{PACKAGE_NAME}.rps")
        return self._plain_import(name, globals, *rest, **options)


def load_the_parents_bot() -> ModuleType:
    """Do for a bot what multiprocessing does for a script that it spawns."""
    return Source(*json.loads(os.environ[SOURCE_VARIABLE])).module


@cache
def load_adapter(path: str) -> ModuleType:
    """Import a teacher's --adapter, whose name shadows no student's file."""
    module = sys.modules["__adapter__"] = ModuleType("__adapter__")
    module.__file__ = path
    sys.path.append(os.path.dirname(path))
    LenientLoader("__adapter__", path).exec_module(module)
    return module

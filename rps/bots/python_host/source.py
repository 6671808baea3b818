"""Loading a bot's file as plain Python would, in any common encoding."""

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

# The bot's folder is loaded as a package with this name, so that the bot can
# use relative imports.
PACKAGE_NAME = "__folder__"
# The environment variable that tells a child process which bot to load.
SOURCE_VARIABLE = "RPS_BOT"
# Python imports these modules before any script starts, so a bot's file cannot
# shadow them.
LOADED_FIRST = {"__main__", "abc", "codecs", "encodings", "genericpath", "io",
                "os", "site", "stat", *sys.builtin_module_names}


def read_source(path: str | os.PathLike[str], is_whole: bool = False) -> str:
    """Return a file's source code, or the code in a notebook's cells.

    If `is_whole` is True, also include any .py files that the notebook creates
    with %%writefile.
    """
    with open(path, "rb") as file:
        data = file.read()
    if is_a_notebook(path):
        files = notebook.files_of_notebook(data) if is_whole else {}
        return "\n".join([
            *(text for name, text in files.items() if name.endswith(".py")),
            *(line.text for line in notebook.lines_of_notebook(data))])
    # Decode the text here instead of calling rps's decode(). That function
    # imports json when called, which could now load a student's json.py.
    text = data.decode(json.detect_encoding(data), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_a_notebook(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().endswith(".ipynb")


class LenientLoader(machinery.SourceFileLoader):
    """Imports a file with read_source(), and writes no __pycache__."""

    def get_code(self, fullname: str) -> CodeType:
        return compile(read_source(self.path), self.path, "exec")


class Source:
    """Loads a bot's file lazily, doing each step when it is first needed.

    - `path` is the bot's file.
    - `copy` is the temporary folder that holds all the bot's files.
    - `above` lists parent folders from which the bot can also import.
    - `unhidden` lists installed modules that the bot's files must not shadow.
      For example, a bot called random.py may need Python's own `random`.
    - `uses_own_rps` lists files in which `import rps` should load the
      student's own rps.py.
    """

    def __init__(self, path: str, copy: str = "", above: Sequence[str] = (),
                 unhidden: Collection[str] = (),
                 uses_own_rps: Collection[str] = ()) -> None:
        self.path, self._folder = path, os.path.dirname(path)
        self._copy, self._above = copy or self._folder, above
        self._unhidden, self._on_own_rps = {"rps", *unhidden}, uses_own_rps
        self.name = os.path.splitext(os.path.basename(path))[0]
        # Replace dots, because a name such as bot.v2 looks like a submodule.
        self.name = self.name.replace(".", "_")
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
        """The modules that are shadowed by a file in the bot's folder.

        Only the standard library and modules that are already imported count.
        """
        own = {name.removesuffix(".py") for name in os.listdir(self._folder)
               if name.endswith(".py") or os.path.isfile(
                   os.path.join(self._folder, name, "__init__.py"))}
        return {name for name in own - self._unhidden - LOADED_FIRST
                if name in sys.modules or name in sys.stdlib_module_names}

    @cached_property
    def namespace(self) -> dict[str, Any]:
        """The globals for the bot's file, set up without running the file."""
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
        """The bot's file as a module. The first access runs the file."""
        self.run()
        return sys.modules[self.name]

    @property
    def names(self) -> dict[str, Any]:
        return vars(self.module)

    def run(self, code: CodeType | None = None) -> None:
        exec(code or self.code, self.namespace)  # noqa: S102

    def find_spec(self, name: str, path: Sequence[str] | None,
                  target: object = None) -> machinery.ModuleSpec | None:
        """Find a module in `unhidden` without looking in the bot's folder.

        This is an import hook: Python calls it through sys.meta_path.
        """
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
            # Raising ImportError passes the folder on to Python's usual
            # finders.
            raise ImportError(entry)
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
    """Load the bot in a child process that multiprocessing has spawned."""
    return Source(*json.loads(os.environ[SOURCE_VARIABLE])).module


@cache
def load_adapter(path: str) -> ModuleType:
    """Import the file that the teacher gave with --adapter.

    It is named __adapter__, so that it cannot clash with a student's module.
    """
    module = sys.modules["__adapter__"] = ModuleType("__adapter__")
    module.__file__ = path
    sys.path.append(os.path.dirname(path))
    LenientLoader("__adapter__", path).exec_module(module)
    return module

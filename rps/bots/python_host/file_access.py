"""Seeing whether a Python bot reads beyond its copy."""

import genericpath
import os
import site
import sys
import sysconfig
from collections.abc import Callable
from functools import cache, update_wrapper
from types import FrameType
from typing import Any

from rps.bots.folders import PACKAGE
from rps.bots.limits import ENVIRONMENT, scratch_environment

# Windows lists an environment's top folder too, which may be a student's.
LIBRARIES = sorted({*site.getsitepackages(), site.getusersitepackages()}
                   - {sys.prefix, sys.base_prefix})
# conda's Python keeps its own time zones, outside its library.
TIME_ZONES = list(filter(None, (sysconfig.get_config_var("TZPATH")
                                or "").split(os.pathsep)))
# Homebrew's Python names itself by a link, and imports from where that leads.
INSTALLATION = tuple({form(folder) + os.sep for folder in (
    PACKAGE, *LIBRARIES, *TIME_ZONES, sysconfig.get_path("stdlib"),
    sysconfig.get_path("platstdlib"), os.path.dirname(os.__file__))
    for form in (os.path.abspath, os.path.realpath)})
SYSTEM = ("/dev/", "/etc/", "/lib/", "/proc/", "/sys/", "/usr/lib/",
          "/usr/share/")

# Audit events. What a child process does cannot be seen.
READS = {"open", "sqlite3.connect", "os.listdir", "os.scandir"}
CHILDREN = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn",
            "os.spawn", "_posixsubprocess.fork_exec", "_winapi.CreateProcess"}
# These ask about a file, and have no audit event.
LOOKS = ("stat", "lstat", "access", "readlink", "statvfs", "getxattr", "chdir")


class Watched:
    """Stands in for a built-in function, and calls `note` first.

    A plain function would not do: in a class, that becomes a method.
    """

    def __init__(self, module: Any, name: str,
                 note: Callable[..., None]) -> None:
        self._module, self._name, self._note = module, name, note
        self._function = getattr(module, name)
        update_wrapper(self, self._function)

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        self._note(*arguments, *options.values())
        return self._function(*arguments, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _function_of, (self._module.__name__, self._name)


def _function_of(module: str, name: str) -> Any:
    return getattr(sys.modules[module], name)


def is_the_bots_doing(copy: str) -> bool:
    """Say whether code in `copy` is running, and no library is loading."""
    frame: FrameType | None = sys._getframe()
    while frame and not frame.f_code.co_filename.startswith(
            (copy, "<frozen importlib")):
        frame = frame.f_back
    return frame is not None and frame.f_code.co_filename.startswith(copy)


class Reach:
    """Calls `report` if the bot reads what its version does not cover.

    That is an environment variable, or anything beyond its `copy`, the
    installation and the `adapter`. The report says if it may change in a run.
    """

    def __init__(self, copy: str, adapter: str, suspects_children: bool,
                 report: Callable[[bool], object]) -> None:
        self._copy, self._report = copy + os.sep, cache(report)
        self._covered = (self._copy, *INSTALLATION, *SYSTEM)
        self._adapter, self._suspects_children = adapter, suspects_children
        self._has_read_a_variable = False
        sys.addaudithook(self._audit)
        for name in filter(vars(os).get, LOOKS):
            setattr(os, name, Watched(os, name, self._look_at))
        self._given = {*ENVIRONMENT, *scratch_environment(copy, copy)}
        # Every lookup and every listing of the variables calls one of these.
        for variables in (os.environ, getattr(os, "environb", os.environ)):
            variables.encodekey = self._noting(variables.encodekey)
            variables.decodekey = self._noting(variables.decodekey)
        if sys.platform == "win32":  # whose own versions bypass os.stat()
            for name in ("exists", "isdir", "isfile", "islink", "lexists"):
                setattr(os.path, name, getattr(genericpath, name,
                                               getattr(os.path, name)))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in READS:
            # An import lists every folder on the path, and then opens a file.
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if event == "open" or "importlib" not in caller:
                self._look_at(arguments[0])
        elif event == "socket.connect" or (event in CHILDREN
                                           and self._suspects_children):
            self._report(True)

    def _noting(self, convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def noted(name: Any) -> Any:
            converted = convert(name)
            is_a_read = not self._has_read_a_variable and (
                sys._getframe(1).f_code.co_name != "__setitem__")
            if is_a_read and os.fsdecode(name) not in self._given and (
                    is_the_bots_doing(self._copy)):
                self._has_read_a_variable = True
                self._report(False)
            return converted
        return noted

    def _look_at(self, path: object = None, *_: object) -> None:
        if isinstance(path, (str, bytes, os.PathLike)):
            whole = os.path.abspath(os.fsdecode(path))
            if whole != self._adapter and not (
                    (whole + os.sep).startswith(self._covered)
                    or self._copy.startswith(os.path.join(whole, ""))):
                self._report(True)

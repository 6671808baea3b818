"""Detecting when a Python bot reads something outside its own files."""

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

# The folders of installed packages. On Windows, the `site` module also lists a
# virtual environment's top folder. Leave that folder out, because it could
# hold students' files.
LIBRARIES = sorted({*site.getsitepackages(), site.getusersitepackages()}
                   - {sys.prefix, sys.base_prefix})
# conda's Python keeps its time zone data outside its library folder.
TIME_ZONES = list(filter(None, (sysconfig.get_config_var("TZPATH")
                                or "").split(os.pathsep)))
# Include each folder's real path too, because Homebrew's Python reports its
# folders through symbolic links.
INSTALLATION = tuple({form(folder) + os.sep for folder in (
    PACKAGE, *LIBRARIES, *TIME_ZONES, sysconfig.get_path("stdlib"),
    sysconfig.get_path("platstdlib"), os.path.dirname(os.__file__))
    for form in (os.path.abspath, os.path.realpath)})
SYSTEM = ("/dev/", "/etc/", "/lib/", "/proc/", "/sys/", "/usr/lib/",
          "/usr/share/")

# The audit events for reading a file or a folder.
READS = {"open", "sqlite3.connect", "os.listdir", "os.scandir"}
# The audit events for starting a child process, whose reads rps cannot see.
CHILDREN = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn",
            "os.spawn", "_posixsubprocess.fork_exec", "_winapi.CreateProcess"}
# These functions in `os` look at a file without raising an audit event.
UNAUDITED_FUNCTIONS = ("stat", "lstat", "access", "readlink", "statvfs",
                       "getxattr", "chdir")


class Watched:
    """Wraps a built-in function, and calls `note` before each call.

    A bot might write `clock = time.time` in a class. If the wrapper were a
    plain function, self.clock() would wrongly pass `self` to it.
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


def is_called_by_bot(copy: str) -> bool:
    """Return True if the current call came from the bot's code.

    `copy` is the folder that holds the bot's files. Calls that happen while a
    library is being imported don't count.
    """
    frame: FrameType | None = sys._getframe()
    while frame and not frame.f_code.co_filename.startswith(
            (copy, "<frozen importlib")):
        frame = frame.f_back
    return frame is not None and frame.f_code.co_filename.startswith(copy)


class AccessWatcher:
    """Calls `report` if a bot reads a file or an environment variable.

    These files are not reported:

    - the bot's own files, in the folder `copy`
    - the teacher's `adapter` file
    - Python's installation, and system folders such as /etc

    `report` takes one argument, which says whether the thing that was read
    could change during the run: True for a file, and False for a variable.
    """

    def __init__(self, copy: str, adapter: str, suspects_children: bool,
                 report: Callable[[bool], object]) -> None:
        self._copy, self._report = copy + os.sep, cache(report)
        self._covered = (self._copy, *INSTALLATION, *SYSTEM)
        self._adapter, self._suspects_children = adapter, suspects_children
        self._has_read_a_variable = False
        sys.addaudithook(self._audit)
        for name in filter(vars(os).get, UNAUDITED_FUNCTIONS):
            setattr(os, name, Watched(os, name, self._check_path))
        self._given = {*ENVIRONMENT, *scratch_environment(copy, copy)}
        # Watch encodekey() and decodekey(), because every read of an
        # environment variable calls one of them.
        for variables in (os.environ, getattr(os, "environb", os.environ)):
            variables.encodekey = self._watching(variables.encodekey)
            variables.decodekey = self._watching(variables.decodekey)
        # On Windows, functions such as os.path.exists() don't call os.stat(),
        # so the wrapper above would miss them. Use the versions in
        # `genericpath`, which do call os.stat().
        if sys.platform == "win32":
            for name in ("exists", "isdir", "isfile", "islink", "lexists"):
                setattr(os.path, name, getattr(genericpath, name,
                                               getattr(os.path, name)))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in READS:
            # An import lists every folder on sys.path. Ignore those listings,
            # and check only the file that the import opens.
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if event == "open" or "importlib" not in caller:
                self._check_path(arguments[0])
        elif event == "socket.connect" or (event in CHILDREN
                                           and self._suspects_children):
            self._report(True)

    def _watching(self, convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def watched(name: Any) -> Any:
            converted = convert(name)
            is_a_read = not self._has_read_a_variable and (
                sys._getframe(1).f_code.co_name != "__setitem__")
            if is_a_read and os.fsdecode(name) not in self._given and (
                    is_called_by_bot(self._copy)):
                self._has_read_a_variable = True
                self._report(False)
            return converted
        return watched

    def _check_path(self, path: object = None, *_: object) -> None:
        if isinstance(path, (str, bytes, os.PathLike)):
            whole = os.path.abspath(os.fsdecode(path))
            if whole != self._adapter and not (
                    (whole + os.sep).startswith(self._covered)
                    or self._copy.startswith(os.path.join(whole, ""))):
                self._report(True)

"""Seeing which files a Python bot looks at, so that a change is noticed."""

import genericpath
import os
import site
import stat
import sys
import sysconfig
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import source_from_cache
from os import stat as plain_stat
from typing import Any

from rps.classroom.folders import PACKAGE

Stamp = list[int]  # a file's size and time; empty for a folder; [-1] if absent
EVERYTHING = "*"  # in place of a path: whatever lies beside the bot

MOST_PATHS = 1_000
# Windows lists an environment's top folder too, which may be a student's.
LIBRARIES = set(site.getsitepackages()) - {sys.prefix, sys.base_prefix}
INSTALLATION = tuple(folder + os.sep for folder in (
    PACKAGE, *LIBRARIES, site.getusersitepackages(),
    sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib")))
IGNORED = (*INSTALLATION, "/dev/", "/proc/", "/sys/")

# Audit events. A child process reads where it cannot be seen.
OPENINGS = {"open", "sqlite3.connect", "ctypes.dlopen"}
LISTINGS = {"os.listdir", "os.scandir"}
CHILDREN = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn",
            "os.spawn", "_posixsubprocess.fork_exec", "_winapi.CreateProcess"}


def stamp_of(path: str) -> Stamp:
    try:
        status = plain_stat(path)
    except (OSError, ValueError):
        return [-1]
    is_file = stat.S_ISREG(status.st_mode)
    return [status.st_size, status.st_mtime_ns] if is_file else []


class Observer:
    """Calls `report` once for each path, from now on.

    That is, besides the bot's own `file`. The working folder is a copy of the
    folder that the file is in, and is reported as that.
    """

    def __init__(self, file: str,
                 report: Callable[[str, Stamp], object]) -> None:
        self._folder, self._report = os.path.dirname(file), report
        self._parent = os.path.dirname(self._folder)
        self._scratch = os.getcwd()
        self._seen = {file}
        sys.addaudithook(self._audit)
        sys.meta_path.append(self)
        os.stat = self._stat  # for os.path.exists(), which has no audit event
        if sys.platform == "win32":  # whose own versions bypass os.stat()
            for name in ("exists", "isdir", "isfile"):
                setattr(os.path, name, getattr(genericpath, name))

    def find_spec(self, name: str, path: Sequence[str] | None,
                  target: object = None) -> None:
        """Hear of a failed import, which a new file could make succeed."""
        for folder in path or (self._folder, self._parent):
            stem = os.path.join(folder, name.rpartition(".")[2])
            self._note(stem)
            self._note(f"{stem}.py")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in OPENINGS:
            path = _whole(arguments[0])
            flags = arguments[2] if event == "open" else 0
            if not path.startswith(self._scratch):
                if not flags & os.O_WRONLY:
                    self._note(path)
            elif flags & (os.O_TRUNC | os.O_EXCL):  # all it will hold is new
                self._seen.add(self._original(path))
            else:
                self._note(path)
        elif event == "import":
            self._note(_whole(arguments[1]))  # a compiled module's file
        elif event in CHILDREN or event in LISTINGS and self._is_searching(
                _whole(arguments[0] or os.curdir)):
            self._tell(EVERYTHING, [])

    def _is_searching(self, folder: str) -> bool:
        """Tell a bot's listing of a folder from an import's."""
        caller = sys._getframe(2).f_globals.get("__name__", "")
        return bool(folder) and "importlib" not in caller and not (
            folder + os.sep).startswith(IGNORED)

    def _stat(self, path: Any, *rest: Any, **options: Any) -> os.stat_result:
        whole_path = _whole(path)
        if whole_path.startswith((self._scratch, self._folder + os.sep)) or (
                os.path.dirname(whole_path) == self._parent):
            self._note(whole_path)
        return plain_stat(path, *rest, **options)

    def _note(self, path: str) -> None:
        if not path or path in self._seen or (
                path + os.sep).startswith(IGNORED):
            return
        with suppress(ValueError):  # unless it is a module's cached form
            path = source_from_cache(path)
        original = self._original(path)
        if original not in self._seen:
            stamps = stamp_of(path), stamp_of(original)
            # A copy is as its original was, unless the bot has just made it.
            is_a_copy = all(len(stamp) == 2 for stamp in stamps)
            self._tell(original, stamps[0] if is_a_copy else stamps[1])

    def _original(self, path: str) -> str:
        if path.startswith(self._scratch):
            return self._folder + path.removeprefix(self._scratch)
        return path

    def _tell(self, path: str, stamp: Stamp) -> None:
        if len(self._seen) >= MOST_PATHS:
            path, stamp = EVERYTHING, []
        if path not in self._seen:
            self._seen.add(path)
            self._report(path, stamp)


def _whole(path: object) -> str:
    """Return an absolute path, or nothing for a file descriptor."""
    if isinstance(path, (str, bytes, os.PathLike)):
        return os.path.abspath(os.fsdecode(path))
    return ""

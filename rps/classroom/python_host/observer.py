"""Seeing whether a Python bot reads beyond its copy."""

import genericpath
import os
import site
import sys
import sysconfig
from collections.abc import Callable
from functools import cache
from typing import Any

from rps.classroom.folders import PACKAGE

# Windows lists an environment's top folder too, which may be a student's.
LIBRARIES = sorted({*site.getsitepackages(), site.getusersitepackages()}
                   - {sys.prefix, sys.base_prefix})
INSTALLATION = tuple(folder + os.sep for folder in (
    PACKAGE, *LIBRARIES, sysconfig.get_path("stdlib"),
    sysconfig.get_path("platstdlib")))
SYSTEM = ("/dev/", "/etc/", "/lib/", "/proc/", "/sys/", "/usr/lib/",
          "/usr/share/")

# Audit events. What a child process does cannot be seen.
READS = {"open", "sqlite3.connect", "os.listdir", "os.scandir"}
CHILDREN = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn",
            "os.spawn", "_posixsubprocess.fork_exec", "_winapi.CreateProcess"}
LOOKING_UP = ("os", "collections.abc", "_collections_abc")  # a variable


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
        self._plain_stat = os.stat
        sys.addaudithook(self._audit)
        os.stat = self._stat  # for os.path.exists(), which has no audit event
        self._plain_encode = os.environ.encodekey
        os.environ.encodekey = self._encode_name  # which every lookup calls
        if sys.platform == "win32":  # whose own versions bypass os.stat()
            for name in ("exists", "isdir", "isfile"):
                setattr(os.path, name, getattr(genericpath, name))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in READS:
            # An import lists every folder on the path, and then opens a file.
            caller = sys._getframe(1).f_globals.get("__name__", "")
            if event == "open" or "importlib" not in caller:
                self._look_at(arguments[0])
        elif event == "socket.connect" or (event in CHILDREN
                                           and self._suspects_children):
            self._report(True)

    def _stat(self, path: Any, *rest: Any, **options: Any) -> os.stat_result:
        self._look_at(path)
        return self._plain_stat(path, *rest, **options)

    def _encode_name(self, name: str) -> Any:
        frame = sys._getframe(1)
        is_a_read = frame.f_code.co_name == "__getitem__"
        while frame.f_back and frame.f_globals.get("__name__") in LOOKING_UP:
            frame = frame.f_back
        if is_a_read and frame.f_code.co_filename.startswith(self._copy):
            self._report(False)
        return self._plain_encode(name)

    def _look_at(self, path: object) -> None:
        if isinstance(path, (str, bytes, os.PathLike)):
            whole = os.path.abspath(os.fsdecode(path))
            if whole != self._adapter and not (
                    (whole + os.sep).startswith(self._covered)
                    or self._copy.startswith(os.path.join(whole, ""))):
                self._report(True)

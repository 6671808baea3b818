"""A warm, clean interpreter that forks bots and clears up after them.

It holds nothing of any match. When its socket closes, even because rps was
killed outright, it ends every bot. A sandbox has one of its own. Linux only.
"""

import ctypes
import gc
import json
import os
import resource
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NoReturn

from rps.bots import limits
from rps.bots.folders import make_copy, stamps_within
from rps.bots.games import bot_game
from rps.bots.python_host.server import PythonHost
from rps.catalogue import GAMES

PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER = 4, 36
LONGEST_REQUEST = 99
PRCTL = ctypes.CDLL(None).prctl


def main(place: str = "") -> None:
    """Answer requests on the socket that is standard input."""
    for name in GAMES:
        bot_game(name)
    server = ForkServer(is_a_sandbox=place == "sandbox")
    gc.freeze()  # so that collecting in a child copies none of these pages
    try:
        with suppress(ConnectionError):
            server.serve(socket.socket(fileno=0))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        for pid in list(server.live):
            server.end(pid)


class ForkServer:
    """Each request names one of its methods, and has a process id or a job."""

    def __init__(self, is_a_sandbox: bool) -> None:
        self.live: dict[int, str] = {}  # each one's copy, by process id
        self._is_a_sandbox = is_a_sandbox
        # Adopt whatever a bot leaves behind, even outside its process group.
        PRCTL(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        if is_a_sandbox:
            # No bot can then trace this process. And as it is the sandbox's
            # first, it gets no signal for which it has no handler.
            PRCTL(PR_SET_DUMPABLE, 0, 0, 0, 0)
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            with suppress(ValueError):  # it is lower already
                resource.setrlimit(resource.RLIMIT_NPROC,
                                   (limits.MOST_TASKS + 1,) * 2)
            self._writable = [*_folders_on_this_disk(os.curdir), "/dev/shm"]
            self._as_new = self._traces()
        else:
            signal.signal(signal.SIGTERM, lambda *_: sys.exit())

    def serve(self, channel: socket.socket) -> None:
        while True:
            message, streams, _, _ = socket.recv_fds(channel, LONGEST_REQUEST,
                                                     4)
            if not message:
                return
            number, method, pid = json.loads(message)
            try:
                answer = getattr(self, method)(streams or pid)
            except OSError as error:
                answer = str(error)[:500]
            for stream in streams:
                os.close(stream)
            channel.send(json.dumps([number, answer]).encode())

    def start(self, streams: list[int]) -> int:
        job = json.loads(os.pread(streams[3], os.fstat(streams[3]).st_size, 0))
        if self._is_a_sandbox:
            if self._traces() != self._as_new:
                raise OSError("the last match has left its mark")
            os.mkdir(copy := limits.SANDBOX_COPY)
        else:
            copy = os.path.realpath(tempfile.mkdtemp(prefix="rps-"))
        try:
            folder = make_copy(copy, job)
            pid = os.fork()
        except OSError:
            shutil.rmtree(copy, ignore_errors=True)
            raise
        if pid == 0:
            _become(job, streams, copy, folder)
        self.live[pid] = copy
        return pid

    def warn(self, pid: int) -> None:
        if pid in self.live:
            os.kill(pid, signal.SIGTERM)

    def fingerprint(self, pid: int) -> int:
        """Return a number that changes if a running bot leaves any mark."""
        others = limits.children_of(pid) | self._orphans()
        traces = self._traces() if self._is_a_sandbox else ()
        return hash((stamps_within(self.live[pid]), *others, traces))

    def end(self, pid: int) -> int | None:
        if pid not in self.live:
            return None
        limits.kill_group(pid)
        if self._is_a_sandbox and os.getpid() == 1:
            with suppress(ProcessLookupError):
                os.kill(-1, signal.SIGKILL)  # all else in the sandbox, at once
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        copy = self.live.pop(pid)
        while orphans := self._orphans():
            for orphan in orphans:
                limits.kill_group(orphan)
                os.waitpid(orphan, 0)
        shutil.rmtree(copy, ignore_errors=True)
        return status

    def _orphans(self) -> set[int]:
        return limits.children_of(os.getpid()) - self.live.keys()

    def _traces(self) -> str:
        """Describe all else in a sandbox where a bot could leave a message."""
        traces: list[object] = [os.getpriority(os.PRIO_PROCESS, 0),
                                os.sched_getaffinity(0)]
        for folder in self._writable:
            with suppress(OSError):  # and then the traces are fewer
                os.utime(folder, (0, 0))
                traces += [os.stat(folder).st_mode, *(
                    (each.name, each.inode()) for each in os.scandir(folder))]
                traces += os.listxattr(folder)
        for name in ("self/limits", "sysvipc/msg", "sysvipc/sem",
                     "sysvipc/shm"):
            with suppress(OSError), open(f"/proc/{name}") as file:
                traces.append(file.read())
        return str(traces)


def _folders_on_this_disk(top: str) -> Iterator[str]:
    """Yield a folder and those in it, but for any that is mounted there."""
    yield top
    for each in os.scandir(top):
        if each.is_dir(follow_symlinks=False) and not os.path.ismount(each):
            yield from _folders_on_this_disk(each.path)


def _become(job: dict[str, Any], streams: list[int], copy: str,
            folder: str) -> NoReturn:
    """Turn a process that has just been forked into a bot."""
    try:
        os.setsid()
        PRCTL(PR_SET_DUMPABLE, 1, 0, 0, 0)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for number, stream in enumerate(streams[:3]):
            os.dup2(stream, number)
        for stream in streams:
            os.close(stream)
        os.chdir(folder)
        os.environ.update(limits.scratch_environment(copy, folder))
        tempfile.tempdir = None  # forget this server's
        limits.confine()
        if job["host"]:
            PythonHost(job["host"]).run()
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.execve(job["command"][0], job["command"],
                  job["environment"] or os.environ)
    except OSError as error:
        os.write(2, f"It cannot be run: {error.strerror}\n".encode())
    finally:
        os._exit(127)

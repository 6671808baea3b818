"""A server process that starts bots quickly by forking, on Linux only.

The server has already imported what a bot's process needs, and holds no data
from any match. When the socket to rps closes, the server ends every bot and
deletes their files. This happens even if rps was killed. Each sandbox runs its
own fork server.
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
MAX_REQUEST_BYTES = 99
PRCTL = ctypes.CDLL(None).prctl


def main(place: str = "") -> None:
    """Answer requests from standard input, which must be a socket."""
    for name in GAMES:
        bot_game(name)
    server = ForkServer(is_a_sandbox=place == "sandbox")
    # Hide the existing objects from the garbage collector. Otherwise a
    # collection in a forked bot would write to them, and Linux would have to
    # copy their memory pages.
    gc.freeze()
    try:
        with suppress(ConnectionError):
            server.serve(socket.socket(fileno=0))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        for pid in list(server.live):
            server.end(pid)


class ForkServer:
    """Starts and stops bots when rps asks it to.

    Each request names the method to call, such as "start" or "end".
    """

    def __init__(self, is_a_sandbox: bool) -> None:
        # Maps each running bot's process id to its temporary folder.
        self.live: dict[int, str] = {}
        self._is_a_sandbox = is_a_sandbox
        # Become the parent of any process that a bot leaves behind, even one
        # that has left the bot's process group.
        PRCTL(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        if is_a_sandbox:
            # Stop bots from inspecting or controlling this process by ptrace.
            PRCTL(PR_SET_DUMPABLE, 0, 0, 0, 0)
            # Remove Python's SIGINT handler, so that bots cannot interrupt
            # this server. In a sandbox the server is process 1, and Linux
            # delivers a bot's signal to process 1 only if there is a handler
            # for it.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            with suppress(ValueError):  # raised if a lower limit is in force
                resource.setrlimit(resource.RLIMIT_NPROC,
                                   (limits.MAX_TASKS + 1,) * 2)
            self._writable = [*_folders_on_this_disk(os.curdir), "/dev/shm"]
            self._initial_state = self._sandbox_state()
        else:
            signal.signal(signal.SIGTERM, lambda *_: sys.exit())

    def serve(self, channel: socket.socket) -> None:
        while True:
            message, streams, _, _ = socket.recv_fds(
                channel, MAX_REQUEST_BYTES, 4)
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
            if self._sandbox_state() != self._initial_state:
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
            _run_bot(job, streams, copy, folder)
        self.live[pid] = copy
        return pid

    def warn(self, pid: int) -> None:
        if pid in self.live:
            os.kill(pid, signal.SIGTERM)

    def fingerprint(self, pid: int) -> int:
        """Return a number that changes if a bot creates files or processes."""
        others = limits.children_of(pid) | self._orphans()
        state = self._sandbox_state() if self._is_a_sandbox else ()
        return hash((stamps_within(self.live[pid]), *others, state))

    def end(self, pid: int) -> int | None:
        if pid not in self.live:
            return None
        limits.kill_group(pid)
        if self._is_a_sandbox and os.getpid() == 1:
            with suppress(ProcessLookupError):
                # -1 means every process in the sandbox except this one.
                os.kill(-1, signal.SIGKILL)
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

    def _sandbox_state(self) -> str:
        """Describe everything in the sandbox that could outlast a match.

        If the description changes, a bot may have stored information to use in
        a later match.
        """
        state: list[object] = [os.getpriority(os.PRIO_PROCESS, 0),
                               os.sched_getaffinity(0)]
        for folder in self._writable:
            # It is safe to ignore an error. `state` will then lack some items,
            # so it will differ from _initial_state, like any other change.
            with suppress(OSError):
                os.utime(folder, (0, 0))
                state += [os.stat(folder).st_mode, *(
                    (each.name, each.inode()) for each in os.scandir(folder))]
                state += os.listxattr(folder)
        for name in ("self/limits", "sysvipc/msg", "sysvipc/sem",
                     "sysvipc/shm"):
            with suppress(OSError), open(f"/proc/{name}") as file:
                state.append(file.read())
        return str(state)


def _folders_on_this_disk(top: str) -> Iterator[str]:
    """Yield a folder and its subfolders, skipping any mount points."""
    yield top
    for each in os.scandir(top):
        if each.is_dir(follow_symlinks=False) and not os.path.ismount(each):
            yield from _folders_on_this_disk(each.path)


def _run_bot(job: dict[str, Any], streams: list[int], copy: str,
             folder: str) -> NoReturn:
    """Run a bot in this process, which has just been forked."""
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
        tempfile.tempdir = None  # Clear the server's cached temporary folder.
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

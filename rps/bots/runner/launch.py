"""Starting and ending bots' processes."""

import atexit
import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory, TemporaryFile
from threading import RLock
from time import sleep
from typing import Any, NamedTuple

from rps.bots import limits
from rps.bots.folders import PACKAGE, make_copy, stamps_within
from rps.support.errors import UserError

FORK_SERVER = "rps.bots.python_host.forkserver"
BOOTSTRAP = os.path.join(PACKAGE, "bots", "python_host", "bootstrap.py")
# A process keeps hold of its working folder for a moment after it is killed.
CLEAN_UP_TRIES, CLEAN_UP_PAUSE = 100, 0.02


def start_detached(command: Sequence[str], **options: Any
                   ) -> subprocess.Popen[bytes]:
    """Start a process that Ctrl-C does not reach, so rps must end it."""
    if sys.platform == "win32":
        options["creationflags"] = (options.get("creationflags", 0)
                                    | subprocess.CREATE_NEW_PROCESS_GROUP)
    return subprocess.Popen(command, start_new_session=True, **options)


if sys.platform == "win32":
    from rps.support import windows

    class ProcessGroup:
        """Windows has no signals or sessions, but it has flags and jobs."""

        def __init__(self, command: Sequence[str], **options: Any) -> None:
            copy = options["env"]["TMPDIR"]
            self._time_up = windows.Flag(os.path.basename(copy))
            self._job = windows.JobObject(limits.MEMORY)
            # Suspended, so that it starts nothing before it is in the job.
            self.head = start_detached(
                command, creationflags=windows.CREATE_SUSPENDED, **options)
            self._job.release_into(self.head.pid)

        def warn(self) -> None:
            self._time_up.set()

        def kill(self) -> None:
            self.head.kill()  # even if the job would not take it
            self._job.close()
            self._time_up.close()

else:
    class ProcessGroup:
        """A session, whose `head` is the bot."""

        def __init__(self, command: Sequence[str], **options: Any) -> None:
            self.head = start_detached(command, **options)

        def warn(self) -> None:
            self.head.terminate()

        def kill(self) -> None:
            limits.kill_group(self.head.pid)


class Job(NamedTuple):
    """A command, or else work for the Python host, and the files it gets."""

    command: list[str]
    host: dict[str, Any] | None = None
    originals: Mapping[str, str] = {}  # by their names in the copy
    folder: str = ""  # of the copy, in which it starts
    made: Mapping[str, str] = {}  # more files for that folder, in Base64
    environment: Mapping[str, str] = {}  # if it is not to have the user's
    readable: Sequence[str] = ()  # the paths that a sandbox must show too
    withheld: Sequence[str] = ()  # what it is not given, should it ask


def python_running(module: str, *arguments: str) -> list[str]:
    """Return the command that calls module.main(*arguments)."""
    return [sys.executable, BOOTSTRAP, module, *arguments]


class Launcher:
    """Starts and ends bots, for any number of threads, on any system."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._is_halted = False
        self._live: dict[int, tuple[ProcessGroup, Any]] = {}  # and its copy

    def start(self, job: Job, streams: Sequence[int]) -> int:
        """Start `job` on three file descriptors, and return its process id."""
        with self._lock:
            if self._is_halted:
                raise UserError("no bot can start while rps is stopping")
            return self._start(job._replace(withheld=()), streams)

    def clocked(self, pid: int) -> int:
        """Return the process whose time, with its children's, is a bot's."""
        return pid

    @contextmanager
    def halted(self) -> Iterator[None]:
        """End every bot, and start no more for the time being."""
        self._is_halted = True
        try:
            self.close()
            yield
        finally:
            self._is_halted = False

    def _start(self, job: Job, streams: Sequence[int]) -> int:
        program, *arguments = job.command or python_running(
            "rps.bots.python_host.server", json.dumps(job.host))
        scratch = TemporaryDirectory(prefix="rps-",
                                     ignore_cleanup_errors=True)
        copy, folder = os.path.realpath(scratch.name), ""
        try:
            folder = make_copy(copy, job._asdict())
            group = ProcessGroup(
                [os.path.join(folder, program), *arguments], cwd=folder,
                env={**os.environ, **limits.ENVIRONMENT,
                     **limits.scratch_environment(copy, folder)},
                stdin=streams[0], stdout=streams[1], stderr=streams[2])
        except OSError as error:
            scratch.cleanup()
            if not (folder and job.command):  # so the bot is not to blame
                raise UserError(f"cannot start a bot: {error}") from None
            raise
        self._live[group.head.pid] = group, scratch
        return group.head.pid

    def warn(self, pid: int) -> None:
        """Tell a Python bot's host that the time is up."""
        with self._lock:
            if pid in self._live:
                self._live[pid][0].warn()

    def fingerprint(self, pid: int) -> int:
        """Return a number that changes if a running bot leaves any mark."""
        with self._lock:
            return hash(pid in self._live
                        and stamps_within(self._live[pid][1].name))

    def end(self, pid: int) -> int | None:
        """Kill and clear up after a bot. Return its exit status, once."""
        with self._lock:
            if pid not in self._live:
                return None
            group, scratch = self._live.pop(pid)
            group.kill()
            status = group.head.wait()
            for _ in range(CLEAN_UP_TRIES):
                scratch.cleanup()
                if not os.path.exists(scratch.name):
                    break
                sleep(CLEAN_UP_PAUSE)
        return status

    def close(self) -> None:
        """End every bot."""
        with self._lock:
            for pid in list(self._live):
                self.end(pid)


class Forker(Launcher):
    """Has forkserver.py fork each bot, which is quicker."""

    _channel: socket.socket | None = None
    _requests = 0

    def warn(self, pid: int) -> None:
        self._request("warn", pid)

    def fingerprint(self, pid: int) -> int:
        return hash(self._request("fingerprint", pid))

    def end(self, pid: int) -> int | None:
        status: int | None = self._request("end", pid)
        return status

    def close(self) -> None:
        with self._lock:
            if self._channel:
                self._channel.close()
                self._channel = None
                self._end_server()

    def _start(self, job: Job, streams: Sequence[int]) -> int:
        if not self._channel:
            channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._start_server(theirs.fileno())
            self._channel = channel
        with TemporaryFile() as file:  # as a job may not fit a message
            file.write(json.dumps(job._asdict()).encode())
            file.seek(0)
            pid = self._request("start", 0, [*streams, file.fileno()])
        if not isinstance(pid, int):
            raise UserError(f"cannot start a bot: {pid}")
        return pid

    def _start_server(self, channel: int) -> None:
        self._server = start_detached(
            python_running(FORK_SERVER), stdin=channel,
            stdout=subprocess.DEVNULL,
            env={**os.environ, **limits.ENVIRONMENT})

    def _end_server(self) -> None:
        self._server.wait()

    def _request(self, method: str, pid: int,
                 streams: Sequence[int] = ()) -> Any:
        """Call a method of the server's, unless it has been closed."""
        with self._lock:
            if sys.platform != "win32" and (channel := self._channel):
                self._requests = number = self._requests + 1
                with suppress(OSError, ValueError):
                    request = json.dumps([number, method, pid]).encode()
                    socket.send_fds(channel, [request], streams)
                    # Ctrl-C can leave an earlier request's answer unread.
                    while True:
                        answered, answer = json.loads(channel.recv(999))
                        if answered == number:
                            return answer
                self.close()
                raise UserError("the process that starts bots has died")
        return None


# Forking is absent on Windows, and unsafe on macOS.
launcher = Forker() if sys.platform == "linux" else Launcher()
atexit.register(launcher.close)

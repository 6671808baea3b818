"""Starting and ending bots' processes."""

import atexit
import json
import os
import signal
import socket
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from tempfile import TemporaryDirectory, TemporaryFile
from threading import RLock
from time import sleep
from typing import Any, NamedTuple

from rps.classroom.folders import PACKAGE
from rps.classroom.limits import (
    ENVIRONMENT,
    MEMORY,
    kill_group,
    scratch_environment,
)
from rps.classroom.python_host.start import prepare
from rps.support.errors import UserError

BOOTSTRAP = os.path.join(PACKAGE, "classroom", "python_host", "bootstrap.py")
# A process keeps hold of its working folder for a moment after it is killed.
CLEAN_UP_TRIES, CLEAN_UP_PAUSE = 100, 0.02


def start_detached(command: Sequence[str], **options: Any
                   ) -> subprocess.Popen[bytes]:
    """Start a process that Ctrl-C does not reach, so rps must end it."""
    if sys.platform == "win32":
        options["creationflags"] = (options.get("creationflags", 0)
                                    | subprocess.CREATE_NEW_PROCESS_GROUP)
    return subprocess.Popen(command, start_new_session=True, **options)


def send_sigterm(pid: int) -> None:
    with suppress(OSError):  # it has just ended
        os.kill(pid, signal.SIGTERM)


if sys.platform == "win32":
    from rps.support import windows

    class ProcessGroup:
        """Windows has no signals or sessions, but it has flags and jobs."""

        def __init__(self, command: Sequence[str], cwd: str,
                     **options: Any) -> None:
            self._time_up = windows.Flag(os.path.basename(cwd))
            self._job = windows.JobObject(MEMORY)
            # Suspended, so that it starts nothing before it is in the job.
            self.head = start_detached(
                command, cwd=cwd, creationflags=windows.CREATE_SUSPENDED,
                **options)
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

        def __init__(self, command: Sequence[str], cwd: str,
                     **options: Any) -> None:
            self.head = start_detached(command, cwd=cwd, **options)

        def warn(self) -> None:
            send_sigterm(self.head.pid)

        def kill(self) -> None:
            kill_group(self.head.pid)

Scratch = TemporaryDirectory[str]


class Job(NamedTuple):
    """A command, or else work for the Python host, and the files it gets."""

    command: list[str]
    host: dict[str, Any] | None
    files: dict[str, str]  # by name, in Base64
    folder: str = ""
    hidden: Sequence[str] = ()  # names in that folder to leave out
    # The command that starts it in a sandbox, and that one's variables.
    sandbox: tuple[list[str], dict[str, str]] | None = None


def python_running(module: str, *arguments: str) -> list[str]:
    """Return the command that calls module.main(*arguments)."""
    return [sys.executable, BOOTSTRAP, module, *arguments]


class Launcher(ABC):
    """Starts and ends bots, for any number of threads."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._is_halted = False

    def start(self, job: Job, streams: Sequence[int]) -> int:
        """Start `job` on three file descriptors, and return its process id."""
        with self._lock:
            if self._is_halted:
                raise UserError("no bot can start while rps is stopping")
            return self._start(job, streams)

    @contextmanager
    def halted(self) -> Iterator[None]:
        """End every bot, and start no more for the time being."""
        self._is_halted = True
        try:
            self.close()
            yield
        finally:
            self._is_halted = False

    @abstractmethod
    def warn(self, pid: int) -> None:
        """Tell a Python bot's host that the time is up."""

    @abstractmethod
    def end(self, pid: int) -> int | None:
        """Kill and clear up after a bot. Return its exit status, once."""

    @abstractmethod
    def close(self) -> None:
        """End every bot."""

    @abstractmethod
    def _start(self, job: Job, streams: Sequence[int]) -> int: ...


class Spawner(Launcher):
    """Starts a new interpreter for every bot. Works on any system."""

    def __init__(self) -> None:
        super().__init__()
        self._live: dict[int, tuple[ProcessGroup, Scratch]] = {}

    def _start(self, job: Job, streams: Sequence[int]) -> int:
        if job.sandbox:
            raise UserError("this launcher has no sandbox")
        command = job.command or python_running(
            "rps.classroom.python_host.server", json.dumps(job.host))
        scratch = TemporaryDirectory(prefix="rps-",
                                     ignore_cleanup_errors=True)
        variables = {**os.environ, **ENVIRONMENT,
                     **scratch_environment(scratch.name)}
        try:
            prepare(scratch.name, job._asdict())
            group = ProcessGroup(command, scratch.name, env=variables,
                                 stdin=streams[0], stdout=streams[1],
                                 stderr=streams[2])
        except OSError as error:
            scratch.cleanup()
            if not job.command:  # our own Python, so the bot is not to blame
                raise UserError(f"cannot start a bot: {error}") from None
            raise
        self._live[group.head.pid] = group, scratch
        return group.head.pid

    def warn(self, pid: int) -> None:
        with self._lock:
            if pid in self._live:
                self._live[pid][0].warn()

    def end(self, pid: int) -> int | None:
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
        with self._lock:
            for pid in list(self._live):
                self.end(pid)


class Forker(Launcher):
    """Has forkserver.py fork each bot, which is quicker."""

    def __init__(self) -> None:
        super().__init__()
        self._numbers = count()
        self._server: subprocess.Popen[bytes] | None = None

    def _start(self, job: Job, streams: Sequence[int]) -> int:
        if self._server is None:
            self._channel, theirs = socket.socketpair(
                type=socket.SOCK_SEQPACKET)
            with theirs:
                self._server = start_detached(
                    python_running("rps.classroom.python_host.forkserver"),
                    stdin=theirs, stdout=subprocess.DEVNULL,
                    env={**os.environ, **ENVIRONMENT})
        with TemporaryFile() as file:  # as a job may not fit a message
            file.write(json.dumps(job._asdict()).encode())
            file.seek(0)
            return int(self._request(None, [*streams, file.fileno()]))

    def warn(self, pid: int) -> None:
        send_sigterm(pid)

    def end(self, pid: int) -> int | None:
        with self._lock:
            return self._request(pid, ()) if self._server else None

    def close(self) -> None:
        with self._lock:
            if self._server is not None:
                self._channel.close()
                self._server.wait()
                self._server = None

    def _request(self, pid: int | None, streams: Sequence[int]) -> Any:
        assert sys.platform != "win32"
        number = next(self._numbers)
        try:
            socket.send_fds(self._channel,
                            [json.dumps([number, pid]).encode()], streams)
            # Ctrl-C can leave the answer to an earlier request unread.
            while (answer := json.loads(self._channel.recv(999)))[0] != number:
                pass
        except (OSError, ValueError):
            self.close()
            raise UserError("the process that starts bots has died") from None
        if isinstance(answer[1], str):
            raise UserError(f"cannot start a bot: {answer[1]}")
        return answer[1]


# Forking is absent on Windows, and unsafe on macOS.
launcher = Forker() if sys.platform == "linux" else Spawner()
atexit.register(launcher.close)

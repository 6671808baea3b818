"""Starting and ending bots' processes."""

import atexit
import json
import os
import socket
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from tempfile import TemporaryDirectory, TemporaryFile
from threading import RLock
from time import sleep
from typing import Any, NamedTuple

from rps.errors import Refusal
from rps.host.limits import ENVIRONMENT, scratch_environment
from rps.host.observer import PACKAGE
from rps.host.start import prepare
from rps.runner.family import Family, send_sigterm, start_detached

BOOTSTRAP = os.path.join(PACKAGE, "host", "bootstrap.py")
# A process keeps hold of its working folder for a moment after it is killed.
CLEAN_UP_TRIES, CLEAN_UP_PAUSE = 100, 0.02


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
                raise Refusal("no bot can start while rps is stopping")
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
        self._live: dict[int, tuple[Family, TemporaryDirectory[str]]] = {}

    def _start(self, job: Job, streams: Sequence[int]) -> int:
        if job.sandbox:
            raise Refusal("this launcher has no sandbox")
        command = job.command or python_running(
            "rps.host.server", json.dumps(job.host))
        scratch = TemporaryDirectory(prefix="rps-",
                                     ignore_cleanup_errors=True)
        variables = {**os.environ, **ENVIRONMENT,
                     **scratch_environment(scratch.name)}
        try:
            prepare(scratch.name, job._asdict())
            family = Family(command, scratch.name, env=variables,
                            stdin=streams[0], stdout=streams[1],
                            stderr=streams[2])
        except OSError as error:
            scratch.cleanup()
            if not job.command:  # our own Python, so the bot is not to blame
                raise Refusal(f"cannot start a bot: {error}") from None
            raise
        self._live[family.head.pid] = family, scratch
        return family.head.pid

    def warn(self, pid: int) -> None:
        with self._lock:
            if pid in self._live:
                self._live[pid][0].warn()

    def end(self, pid: int) -> int | None:
        with self._lock:
            if pid not in self._live:
                return None
            family, scratch = self._live.pop(pid)
            family.kill()
            status = family.head.wait()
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
    """Has rps.host.forkserver fork each bot, which is quicker."""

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
                    python_running("rps.host.forkserver"),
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
        number = next(self._numbers)
        try:
            socket.send_fds(self._channel,
                            [json.dumps([number, pid]).encode()], streams)
            # Ctrl-C can leave the answer to an earlier request unread.
            while (answer := json.loads(self._channel.recv(999)))[0] != number:
                pass
        except (OSError, ValueError):
            self.close()
            raise Refusal("the process that starts bots has died") from None
        if isinstance(answer[1], str):
            raise Refusal(f"cannot start a bot: {answer[1]}")
        return answer[1]


# Forking is absent on Windows, and unsafe on macOS.
launcher = Forker() if sys.platform == "linux" else Spawner()
atexit.register(launcher.close)

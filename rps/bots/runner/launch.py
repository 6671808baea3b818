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
# Deleting a bot's folder is retried, because a killed process can keep the
# folder open for a moment.
CLEANUP_ATTEMPTS, CLEANUP_DELAY_SECONDS = 100, 0.02


def start_detached(command: Sequence[str], **options: Any
                   ) -> subprocess.Popen[bytes]:
    """Start a process that does not receive Ctrl-C. The caller must end it."""
    if sys.platform == "win32":
        options["creationflags"] = (options.get("creationflags", 0)
                                    | subprocess.CREATE_NEW_PROCESS_GROUP)
    return subprocess.Popen(command, start_new_session=True, **options)


if sys.platform == "win32":
    from rps.support import windows

    class ProcessGroup:
        """A bot and its child processes, held in a Windows job object."""

        def __init__(self, command: Sequence[str], **options: Any) -> None:
            copy = options["env"]["TMPDIR"]
            self._time_up = windows.NamedEvent(os.path.basename(copy))
            self._job = windows.JobObject(limits.MAX_MEMORY_BYTES)
            # Keep the process suspended until it is in the job object, so that
            # none of its children can start outside the job object.
            self.head = start_detached(
                command, creationflags=windows.CREATE_SUSPENDED, **options)
            self._job.add_and_resume(self.head.pid)

        def warn(self) -> None:
            self._time_up.set()

        def kill(self) -> None:
            # Kill the process directly too, in case it could not be added to
            # the job object.
            self.head.kill()
            self._job.close()
            self._time_up.close()

else:
    class ProcessGroup:
        """A bot and its child processes. `head` is the bot's process."""

        def __init__(self, command: Sequence[str], **options: Any) -> None:
            self.head = start_detached(command, **options)

        def warn(self) -> None:
            self.head.terminate()

        def kill(self) -> None:
            limits.kill_group(self.head.pid)


class Job(NamedTuple):
    """What to run for a bot, and the files to give it.

    For a Python bot, `host` holds the settings for python_host/server.py.
    For any other bot, `command` is the command line to run.
    """

    command: list[str]
    host: dict[str, Any] | None = None
    originals: Mapping[str, str] = {}  # {file name: path of the original}
    folder: str = ""  # the working folder, relative to the temporary folder
    made: Mapping[str, str] = {}  # extra files, as {name: contents in Base64}
    environment: Mapping[str, str] = {}  # if set, replaces os.environ
    readable: Sequence[str] = ()  # extra paths to make visible in a sandbox
    withheld: Sequence[str] = ()  # see Submission.withheld, in bot.py


def python_running(module: str, *arguments: str) -> list[str]:
    """Return the command that calls module.main(*arguments)."""
    return [sys.executable, BOOTSTRAP, module, *arguments]


class Launcher:
    """Starts and ends bots' processes. It is thread-safe and portable."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._is_halted = False
        # {process id: (process group, temporary folder)} for each running bot.
        self._live: dict[int, tuple[ProcessGroup, Any]] = {}

    def start(self, job: Job, streams: Sequence[int]) -> int:
        """Start `job`, and return its process id.

        `streams` are the file descriptors for its input, output and errors.
        """
        with self._lock:
            if self._is_halted:
                raise UserError("no bot can start while rps is stopping")
            return self._start(job._replace(withheld=()), streams)

    def clocked(self, pid: int) -> int:
        """Return the id of the process to time, given a bot's process id.

        Here they are the same. A Sandbox returns the sandbox's own process id.
        """
        return pid

    @contextmanager
    def halted(self) -> Iterator[None]:
        """End every bot, and refuse to start any during the `with` block."""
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
            # If rps could not copy the files or start Python, the bot is not
            # to blame. Raise UserError, which does not count as the bot's
            # fault.
            if not (folder and job.command):
                raise UserError(f"cannot start a bot: {error}") from None
            raise
        self._live[group.head.pid] = group, scratch
        return group.head.pid

    def warn(self, pid: int) -> None:
        """Tell a Python bot's process that its time is up."""
        with self._lock:
            if pid in self._live:
                self._live[pid][0].warn()

    def fingerprint(self, pid: int) -> int:
        """Return a number that changes if a running bot changes its files."""
        with self._lock:
            return hash(pid in self._live
                        and stamps_within(self._live[pid][1].name))

    def end(self, pid: int) -> int | None:
        """Kill a bot, delete its files, and return its exit status.

        Return None if the bot has already been ended.
        """
        with self._lock:
            if pid not in self._live:
                return None
            group, scratch = self._live.pop(pid)
            group.kill()
            status = group.head.wait()
            for _ in range(CLEANUP_ATTEMPTS):
                scratch.cleanup()
                if not os.path.exists(scratch.name):
                    break
                sleep(CLEANUP_DELAY_SECONDS)
        return status

    def close(self) -> None:
        """End every bot."""
        with self._lock:
            for pid in list(self._live):
                self.end(pid)


class Forker(Launcher):
    """A faster Launcher, which asks forkserver.py to fork each bot."""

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
        # Send the job in a file, because it may be too large for one message.
        with TemporaryFile() as file:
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
        """Call a method in the fork server, and return the result.

        Return None if the server is not running.
        """
        with self._lock:
            if sys.platform != "win32" and (channel := self._channel):
                self._requests = number = self._requests + 1
                with suppress(OSError, ValueError):
                    request = json.dumps([number, method, pid]).encode()
                    socket.send_fds(channel, [request], streams)
                    # Skip any answer to an earlier request. One can be left
                    # unread if Ctrl-C interrupted that request.
                    while True:
                        answered, answer = json.loads(channel.recv(999))
                        if answered == number:
                            return answer
                self.close()
                raise UserError("the process that starts bots has died")
        return None


# Windows cannot fork, and forking is unsafe on macOS.
launcher = Forker() if sys.platform == "linux" else Launcher()
atexit.register(launcher.close)

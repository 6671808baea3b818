"""A bot's process and all that it starts, on a system that does not fork."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rps.host.limits import MEMORY, kill_group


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
    from rps import windows

    class Family:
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
    class Family:
        """A session, whose `head` is the bot."""

        def __init__(self, command: Sequence[str], cwd: str,
                     **options: Any) -> None:
            self.head = start_detached(command, cwd=cwd, **options)

        def warn(self) -> None:
            send_sigterm(self.head.pid)

        def kill(self) -> None:
            kill_group(self.head.pid)

"""A new process becomes a bot: in its scratch folder, within its limits."""

import json
import os
import signal
from binascii import a2b_base64
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from rps.classroom.folders import copy_files
from rps.classroom.limits import confine, limit_processes


def prepare(scratch: str, job: dict[str, Any]) -> None:
    """Give a job its files."""
    copy_files(scratch, job["folder"], [*job["hidden"], *job["files"]])
    for name, content in job["files"].items():
        with open(os.path.join(scratch, name), "wb") as file:
            file.write(a2b_base64(content))


@contextmanager
def never_returning() -> Iterator[None]:
    """End a new process that fails to become a bot, and say why."""
    try:
        yield
    except OSError as error:
        os.write(2, f"It cannot be run: {error.strerror}\n".encode())
    finally:
        os._exit(127)


def become(job: dict[str, Any]) -> NoReturn:
    """Run a job in this process, whose working folder is new and empty."""
    prepare(os.getcwd(), job)
    if job["host"]:
        from rps.classroom.python_host.server import (
            host,  # which no other job needs
        )

        host(job["host"])
    confine()
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(job["command"][0], job["command"])


def main(stream: str) -> NoReturn:
    """Start inside a sandbox, on the job in a file descriptor."""
    with open(int(stream), "rb") as file:
        job = json.load(file)
    limit_processes()
    with never_returning():
        become(job)

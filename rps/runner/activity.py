"""What a process and its children are doing, as Linux's /proc tells it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Activity(NamedTuple):
    cpu_seconds: float
    is_working: bool  # on a core, or waiting for one
    tasks: int  # processes and threads


def activity_of(pid: int) -> Activity:
    ticks, tasks, is_working, family = 0, 0, False, [pid]
    while family:
        process = f"/proc/{family.pop()}"
        with suppress(OSError):  # it has just ended
            # User and system time: its own, and its ended children's.
            ticks += sum(map(int, _status(process)[11:15]))
            for thread in os.scandir(f"{process}/task"):
                tasks += 1
                is_working = is_working or is_runnable(thread.path)
                family += children_of(thread.path)
    return Activity(ticks / os.sysconf("SC_CLK_TCK"), is_working, tasks)


def children_of(thread: str) -> list[int]:
    try:
        return list(map(int, Path(thread, "children").read_bytes().split()))
    except OSError:
        return []


def is_runnable(thread: str) -> bool:
    try:
        return _status(thread)[:1] == [b"R"]
    except OSError:
        return False


def _status(folder: str) -> list[bytes]:
    """Return the fields after the program's name, which may hold spaces."""
    return Path(folder, "stat").read_bytes().rpartition(b")")[2].split()

"""What a process and its children are doing, as Linux's /proc tells it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Activity(NamedTuple):
    cpu_seconds: float
    is_working: bool  # on a core, or waiting for one


def activity_of(pid: int) -> Activity:
    ticks, is_working, family = 0, False, [pid]
    while family:
        process = f"/proc/{family.pop()}"
        with suppress(OSError):  # it has just ended
            # User and system time: its own, and its ended children's.
            ticks += sum(map(int, _status(process)[11:15]))
            for thread in os.scandir(f"{process}/task"):
                is_working = is_working or is_runnable(thread.path)
                with suppress(OSError):
                    children = Path(thread, "children").read_bytes()
                    family += map(int, children.split())
    return Activity(ticks / os.sysconf("SC_CLK_TCK"), is_working)


def is_runnable(thread: str) -> bool:
    try:
        return _status(thread)[:1] == [b"R"]
    except OSError:
        return False


def _status(folder: str) -> list[bytes]:
    """Return the fields after the program's name, which may hold spaces."""
    return Path(folder, "stat").read_bytes().rpartition(b")")[2].split()

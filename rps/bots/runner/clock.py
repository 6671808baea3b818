"""A bot's clock for one match, which does not depend on the machine's load.

A bot is charged for its CPU time, and never for waiting for a core. So that
one which blocks is ended too, it may also sleep only as long as it may work.
Where there is no /proc to tell the two apart, both count as wall time.
"""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from threading import Event, Thread, get_native_id
from time import perf_counter, process_time
from typing import NamedTuple

from rps.bots import limits
from rps.bots.faults import Moment
from rps.bots.runner.run_options import RunOptions

LEAST_SECONDS = 10
ROUNDS_A_SECOND = 100
TICK = 0.05
LONGEST_TICK = 1.0  # a later one means that rps was stopped, as by Ctrl-Z
IN_MEMORY = re.compile(rb"^Rss(?:Anon|Shmem):\s*(\d+)", re.MULTILINE)  # kB
CAN_SEE_ACTIVITY = sys.platform == "linux"


def allowance(seconds: float | None, rounds: int) -> float:
    return seconds or max(LEAST_SECONDS, rounds / ROUNDS_A_SECOND)


class Clock:
    """Times each request, from start() to stop(), for a bot in this process.

    It calls `ring` from a thread of its own, once the time is used up.
    """

    def __init__(self, options: RunOptions, moment: Moment,
                 ring: Callable[[], object]) -> None:
        self._options, self._moment, self._ring = options, moment, ring
        self._asker = f"/proc/self/task/{get_native_id()}"
        self._requests = 0
        self._since: float | None = None  # when the present one began
        self._worked = self._slept = 0.0
        self.expired = False
        self.excess: tuple[str, str] | None = None  # a fault other than time
        self.closed = Event()
        Thread(target=self._watch, daemon=True).start()

    @property
    def allowance(self) -> float:
        """The seconds allowed, which grow with a match of no set length."""
        rounds = max(self._options.rounds or 0, self._moment.round)
        return inf if self._options.debug else allowance(self._options.seconds,
                                                         rounds)

    @property
    def complaint(self) -> str:
        """The cause to give for a timeout."""
        if self._slept > self.allowance:
            return (f"it slept or waited for all of its {self.allowance:g} s "
                    "for the match. See what it waits for, or allow more with "
                    "--time.")
        return (f"it used up its {self.allowance:g} s for the match. Look for "
                "an endless loop, or allow more with --time.")

    def start(self) -> None:
        self._requests += 1
        self._since = self._now()

    def stop(self) -> None:
        since, self._since = self._since, None
        if since is not None:
            self._worked += self._now() - since

    def check(self) -> bool:
        """Say whether the time is used up."""
        worked, since = self._worked, self._since
        if since is not None:
            worked += self._now() - since
        if max(worked, self._slept) > self.allowance:
            self.expired = True
        return self.expired

    def _now(self) -> float:
        if not CAN_SEE_ACTIVITY:
            return perf_counter()
        times = os.times()
        return process_time() + times.children_user + times.children_system

    def _tick(self, seconds: float) -> None:
        """Hear that the watching thread has waited this long."""
        if CAN_SEE_ACTIVITY:
            self._count_sleep(self._requests, seconds)

    def _watch(self) -> None:
        before = perf_counter()
        while not self.closed.wait(TICK):
            now = perf_counter()
            self._tick(now - before)
            before = now
            if self.check():
                self._ring()
                return

    def _count_sleep(self, request: int, seconds: float) -> None:
        # An asker that can run has its answer, and is waiting for a core.
        if not is_runnable(self._asker) and self._since is not None and (
                request == self._requests):
            self._slept += min(seconds, LONGEST_TICK)


class ProcessClock(Clock):
    """For the process `pid`, and its children, from now on."""

    def __init__(self, options: RunOptions, moment: Moment,
                 ring: Callable[[], object], pid: int,
                 has_history: bool) -> None:
        self._pid, self._cpu, self._last_idle = pid, 0.0, -1
        if CAN_SEE_ACTIVITY and has_history:
            self._cpu = activity_of(pid).cpu_seconds
        super().__init__(options, moment, ring)

    def is_working(self) -> bool:
        return CAN_SEE_ACTIVITY and activity_of(self._pid).is_working

    def is_over_a_limit(self) -> bool:
        """Look once more, since a match can be shorter than a tick."""
        if CAN_SEE_ACTIVITY and self._options.sandbox and os.getuid() == 0:
            self._count_tasks(activity_of(self._pid).tasks)
        return bool(self.excess)

    def _count_tasks(self, tasks: int) -> None:
        # Linux keeps this limit itself, but not for root.
        if self._options.sandbox and tasks > limits.MOST_TASKS + 2:
            self.excess = "crash", limits.TOO_MANY_TASKS

    def _now(self) -> float:
        # Where its CPU time can be seen, the ticks do all the counting.
        return 0.0 if CAN_SEE_ACTIVITY else perf_counter()

    def _tick(self, seconds: float) -> None:
        request, is_idle = self._requests, self._since is None
        if not CAN_SEE_ACTIVITY:
            if seconds > LONGEST_TICK and not is_idle:
                self._worked -= seconds
            return
        cpu, is_working, tasks, memory = activity_of(self._pid)
        self._count_tasks(tasks)
        if memory > limits.MEMORY:  # a shared mmap escapes the usual cap
            self.excess = "memory", limits.OVER_MEMORY
        self.expired |= bool(self.excess)
        # A bot that is left waiting, as for a person, is not charged.
        if request != self._last_idle or self._options.asks_ahead:
            self._worked += max(0, cpu - self._cpu)
        self._cpu, self._last_idle = cpu, request if is_idle else -1
        if not is_working:
            self._count_sleep(request, seconds)


class Activity(NamedTuple):
    """What a process and its children are doing, as /proc tells it."""

    cpu_seconds: float
    is_working: bool  # on a core, or waiting for one
    tasks: int  # processes and threads
    memory: int  # bytes, of the largest process


def activity_of(pid: int) -> Activity:
    ticks, tasks, memory, is_working, family = 0, 0, 0, False, [pid]
    while family:
        pid = family.pop()
        process = f"/proc/{pid}"
        with suppress(OSError):  # it has just ended
            # User and system time: its own, and its ended children's.
            ticks += sum(map(int, _status(process)[11:15]))
            sizes = IN_MEMORY.findall(Path(process, "status").read_bytes())
            memory = max(memory, 1024 * sum(map(int, sizes)))
            for thread in os.scandir(f"{process}/task"):
                tasks += 1
                is_working = is_working or is_runnable(thread.path)
        family += limits.children_of(pid)
    return Activity(ticks / os.sysconf("SC_CLK_TCK"), is_working, tasks,
                    memory)


def is_runnable(thread: str) -> bool:
    with suppress(OSError):
        return _status(thread)[:1] == [b"R"]
    return False


def _status(folder: str) -> list[bytes]:
    """Return the fields after the program's name, which may hold spaces."""
    return Path(folder, "stat").read_bytes().rpartition(b")")[2].split()

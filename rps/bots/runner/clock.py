"""Enforcing a bot's time limit fairly, even on a busy machine.

Two totals are kept: the bot's CPU time, and the time that it spends sleeping
or blocked. The bot times out if either total exceeds the limit. Time spent
waiting for a free CPU core does not count. These measurements need Linux's
/proc, so other systems use wall-clock time instead.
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

MIN_SECONDS = 10
ROUNDS_PER_SECOND = 100
TICK_SECONDS = 0.05
# The clock updates itself ("ticks") every TICK_SECONDS. A gap longer than
# MAX_TICK_SECONDS means that rps was suspended, for example by Ctrl-Z.
MAX_TICK_SECONDS = 1.0
RESIDENT_KILOBYTES = re.compile(rb"^Rss(?:Anon|Shmem):\s*(\d+)",
                                re.MULTILINE)
CAN_SEE_ACTIVITY = sys.platform == "linux"


def allowance(seconds: float | None, rounds: int) -> float:
    return seconds or max(MIN_SECONDS, rounds / ROUNDS_PER_SECOND)


class Clock:
    """Measures the time used by a bot that runs in this process.

    Call start() before each request to the bot, and stop() after it. When the
    bot's time is used up, a background thread calls `on_timeout`.
    """

    def __init__(self, options: RunOptions, moment: Moment,
                 on_timeout: Callable[[], object]) -> None:
        self._options, self._moment = options, moment
        self._on_timeout = on_timeout
        self._calling_thread = f"/proc/self/task/{get_native_id()}"
        self._requests = 0
        # The time when the current request began, or None between requests.
        self._since: float | None = None
        self._worked = self._slept = 0.0
        self.expired = False
        # If the bot exceeds its limit on memory or on processes and threads,
        # this holds the kind and cause of the Fault to report.
        self.excess: tuple[str, str] | None = None
        self.closed = Event()
        Thread(target=self._watch, daemon=True).start()

    @property
    def allowance(self) -> float:
        """The time limit in seconds. It may grow as more rounds are played."""
        rounds = max(self._options.rounds or 0, self._moment.round)
        return inf if self._options.debug else allowance(self._options.seconds,
                                                         rounds)

    @property
    def complaint(self) -> str:
        """The message that explains a timeout to the bot's author."""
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
        """Return True if the time is used up."""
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
        """Update the clock, after a wait of `seconds` since the last tick."""
        if CAN_SEE_ACTIVITY:
            self._count_sleep(self._requests, seconds)

    def _watch(self) -> None:
        before = perf_counter()
        while not self.closed.wait(TICK_SECONDS):
            now = perf_counter()
            self._tick(now - before)
            before = now
            if self.check():
                self._on_timeout()
                return

    def _count_sleep(self, request: int, seconds: float) -> None:
        # Count this tick as sleep only if the thread that called the bot is
        # blocked, waiting for the answer. If that thread is runnable, the
        # delay may just be a wait for a free core, which is not the bot's
        # fault.
        if (not is_runnable(self._calling_thread) and self._since is not None
                and request == self._requests):
            self._slept += min(seconds, MAX_TICK_SECONDS)


class ProcessClock(Clock):
    """Times the process `pid` and its children, starting from now."""

    def __init__(self, options: RunOptions, moment: Moment,
                 on_timeout: Callable[[], object], pid: int,
                 has_history: bool) -> None:
        self._pid, self._cpu, self._last_idle = pid, 0.0, -1
        if CAN_SEE_ACTIVITY and has_history:
            self._cpu = activity_of(pid).cpu_seconds
        super().__init__(options, moment, on_timeout)

    def is_working(self) -> bool:
        return CAN_SEE_ACTIVITY and activity_of(self._pid).is_working

    def is_over_a_limit(self) -> bool:
        """Return True if the bot has exceeded its task or memory limit.

        Tasks are processes and threads. The clock counts them on every tick,
        but a match can end before the first tick, so they are counted now too.
        """
        if CAN_SEE_ACTIVITY and self._options.sandbox and os.getuid() == 0:
            self._count_tasks(activity_of(self._pid).tasks)
        return bool(self.excess)

    def _count_tasks(self, tasks: int) -> None:
        # Linux normally enforces the limit on processes and threads, but not
        # for the root user. So check the limit here too.
        if self._options.sandbox and tasks > limits.MAX_TASKS + 2:
            self.excess = "crash", limits.TOO_MANY_TASKS

    def _now(self) -> float:
        # On Linux, _tick() adds up the bot's CPU time. Return a constant
        # there, so that start() and stop() add nothing to the total.
        return 0.0 if CAN_SEE_ACTIVITY else perf_counter()

    def _tick(self, seconds: float) -> None:
        request, is_idle = self._requests, self._since is None
        if not CAN_SEE_ACTIVITY:
            if seconds > MAX_TICK_SECONDS and not is_idle:
                self._worked -= seconds
            return
        cpu, is_working, tasks, memory = activity_of(self._pid)
        self._count_tasks(tasks)
        # The system's memory limit (RLIMIT_DATA) ignores memory that comes
        # from a shared mmap, so check the bot's memory here too.
        if memory > limits.MAX_MEMORY_BYTES:
            self.excess = "memory", limits.OVER_MEMORY
        self.expired |= bool(self.excess)
        # Count the bot's CPU time only if it had a request to answer since the
        # last tick. It has none while a human opponent thinks, for example.
        # With `asks_ahead`, always count the time: moves are requested early,
        # so the bot works on them even while rps is not waiting for it.
        if request != self._last_idle or self._options.asks_ahead:
            self._worked += max(0, cpu - self._cpu)
        self._cpu, self._last_idle = cpu, request if is_idle else -1
        if not is_working:
            self._count_sleep(request, seconds)


class Activity(NamedTuple):
    """What a process and its children are doing, according to /proc."""

    cpu_seconds: float
    is_working: bool  # True if any thread is running or ready to run
    tasks: int  # processes and threads
    memory: int  # the size of the largest process, in bytes


def activity_of(pid: int) -> Activity:
    ticks, tasks, memory, is_working, pids = 0, 0, 0, False, [pid]
    while pids:
        pid = pids.pop()
        process = f"/proc/{pid}"
        with suppress(OSError):  # The process has just ended.
            # These four fields are the user and system CPU times of the
            # process and of its finished children.
            ticks += sum(map(int, _status(process)[11:15]))
            status = Path(process, "status").read_bytes()
            sizes = RESIDENT_KILOBYTES.findall(status)
            memory = max(memory, 1024 * sum(map(int, sizes)))
            for thread in os.scandir(f"{process}/task"):
                tasks += 1
                is_working = is_working or is_runnable(thread.path)
        pids += limits.children_of(pid)
    return Activity(ticks / os.sysconf("SC_CLK_TCK"), is_working, tasks,
                    memory)


def is_runnable(thread: str) -> bool:
    with suppress(OSError):
        return _status(thread)[:1] == [b"R"]
    return False


def _status(folder: str) -> list[bytes]:
    """Return the fields of a /proc stat file that follow the process name.

    The name is skipped because it may contain spaces.
    """
    return Path(folder, "stat").read_bytes().rpartition(b")")[2].split()

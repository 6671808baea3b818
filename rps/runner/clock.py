"""A bot's clock for one match, which runs only while it is being asked."""

from collections.abc import Callable
from threading import Event, Thread
from time import perf_counter

from rps.host.faults import Progress

LEAST_SECONDS = 10
ROUNDS_A_SECOND = 100
TICK = 0.05
SUSPENDED = 1.0  # a tick this late means that rps was stopped, as by Ctrl-Z


class Clock:
    """Calls `ring` from a thread of its own, once the time is used up."""

    def __init__(self, seconds: float | None, rounds: int | None,
                 progress: Progress, ring: Callable[[], object]) -> None:
        self._seconds, self._rounds = seconds, rounds or 0
        self._progress, self._ring = progress, ring
        self._spent = 0.0
        self._since: float | None = None
        self.expired = False
        self.closed = Event()
        Thread(target=self._watch, daemon=True).start()

    @property
    def allowance(self) -> float:
        """The seconds allowed, which grow with a match of no set length."""
        rounds = max(self._rounds, self._progress.round)
        return self._seconds or max(LEAST_SECONDS, rounds / ROUNDS_A_SECOND)

    @property
    def complaint(self) -> str:
        """The cause to give for a timeout."""
        return (f"it used up its {self.allowance:g} s for the match. Look for "
                "an endless loop, or allow more with --time.")

    def start(self) -> None:
        self._since = perf_counter()

    def stop(self) -> None:
        since, self._since = self._since, None
        if since is not None:
            self._spent += perf_counter() - since

    def _watch(self) -> None:
        before, excused = perf_counter(), 0.0
        while not self.closed.wait(TICK):
            spent, since, now = self._spent, self._since, perf_counter()
            if now - before > SUSPENDED:
                excused += now - before
            before = now
            if since is not None:
                spent += now - since
            if spent - excused > self.allowance:
                self.expired = True
                self._ring()
                return

"""How far a tournament has come, and how long it will take."""

import sys
from contextlib import suppress
from threading import Event, Thread
from time import monotonic
from typing import NamedTuple
from warnings import warn

from rps.classroom.play.settings import Settings
from rps.support.text import counted

SHORTEST_SAMPLE = 3  # seconds of play, so that starting up counts for little
SHORT_RUN = 60  # seconds, which are no surprise to anyone
BEARABLE_RUN = 600  # seconds, which the advice aims at
SECONDS_BETWEEN_LINES = 60


class Status(NamedTuple):
    """How far this run has come. Stored matches are no part of it."""

    played: int
    left: int  # as far as is known: a playoff adds a stage at a time
    pairings: int
    is_playoff: bool
    at_once: int  # the matches that are played side by side

    def seconds_left(self, elapsed: float) -> float:
        """Return 0 until the matches that began together have all ended."""
        is_known = self.played >= self.at_once
        return self.left * elapsed / self.played if is_known else 0

    def describe(self, elapsed: float) -> str:
        total = counted(self.played + self.left, "match", "matches")
        line = (f"{'Playoff: played' if self.is_playoff else 'Played'} "
                f"{self.played:,} of {total} in {duration(elapsed)}")
        if left := self.seconds_left(elapsed):
            line += f"; about {duration(left)} to go"
            line += " in this stage" if self.is_playoff else ""
        return f"{line}."


class ProgressListener:
    """Hears how a tournament is getting on. This one only warns."""

    def begin(self, settings: Settings, stored: int) -> None:
        """The settings are final, and `stored` matches were played before."""

    def advance(self, status: Status) -> None:
        """Matches are about to start, or one has ended."""

    def tell(self, news: str) -> None:
        """Something has happened that should not wait for the end."""
        warn(news, stacklevel=2)


def duration(seconds: float) -> str:
    """Return such words as "40 seconds" or "2.5 hours"."""
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    if seconds < 90 * 60:
        return counted(round(seconds / 60), "minute")
    return f"{seconds / 3600:,.1f} hours"


class ProgressDisplay(ProgressListener):
    """Shows a bar on a terminal, and elsewhere a plain line each minute."""

    def __init__(self, has_playoff: bool, has_folder: bool) -> None:
        from rich import console, progress  # which only a command needs

        self._has_playoff, self._has_folder = has_playoff, has_folder
        self._is_terminal = sys.stderr.isatty()
        self._bar = progress.Progress(
            "{task.description}", progress.BarColumn(),
            progress.MofNCompleteColumn(), progress.TimeRemainingColumn(),
            console=console.Console(stderr=True),
            disable=not self._is_terminal, transient=True,
            refresh_per_second=4, redirect_stdout=False)
        self._task = self._bar.add_task("Finding bots", total=None)
        self._status: Status | None = None
        self._has_estimated = False
        self._ended = Event()
        # A thread, because one match may take longer than a minute.
        self._reporter = Thread(target=self._report_regularly, daemon=True)

    def __enter__(self) -> "ProgressDisplay":  # noqa: PYI034
        if self._is_terminal:
            self._bar.start()
        else:
            self._reporter.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_terminal:
            self._bar.stop()
        else:
            self._ended.set()
            self._reporter.join()

    def begin(self, settings: Settings, stored: int) -> None:
        self._matches, self._began = settings.matches, monotonic()
        if self._is_terminal:
            resuming = f", after {counted(stored, 'match', 'matches')}"
            self.tell(f"{'Resuming' if stored else 'Playing'} with seed "
                      f"{settings.seed}{resuming if stored else ''}.")

    def tell(self, news: str) -> None:
        if self._is_terminal:
            self._bar.console.out(news, highlight=False)
        else:
            with suppress(OSError):  # a log that is full stops no tournament
                print(news, file=sys.stderr, flush=True)

    def advance(self, status: Status) -> None:
        self._status = status
        self._bar.update(
            self._task, completed=status.played,
            description="Playoff" if status.is_playoff else "Matches",
            total=status.played + status.left)
        elapsed = monotonic() - self._began
        if not self._has_estimated and elapsed >= SHORTEST_SAMPLE and (
                status.seconds_left(elapsed) > SHORT_RUN):
            self._has_estimated = True
            advice = "" if status.is_playoff else self._advice(status, elapsed)
            self.tell(status.describe(elapsed) + advice)

    def _advice(self, status: Status, elapsed: float) -> str:
        """Name a --matches that would be quicker than carrying on, if any."""
        each, advice = status.pairings * elapsed / status.played, ""
        fewer = max(1, min(self._matches // 3, int(BEARABLE_RUN / each)))
        if fewer < self._matches and (
                fewer * each < status.seconds_left(elapsed)):
            where = ", in a new --out folder" if self._has_folder else ""
            advice = (
                f" --matches {fewer} would take about "
                f"{duration(fewer * each)}, with wider intervals{where}.")
        if self._has_playoff:
            advice += " The playoff comes on top of that."
        return advice

    def _report_regularly(self) -> None:
        while not self._ended.wait(SECONDS_BETWEEN_LINES):
            self.tell(self._status.describe(monotonic() - self._began)
                      if self._status else "Still finding the bots.")

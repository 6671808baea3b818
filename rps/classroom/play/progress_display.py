"""Showing a tournament's progress, and estimating the time left."""

import sys
from contextlib import suppress
from threading import Event, Thread
from time import monotonic
from typing import NamedTuple
from warnings import warn

from rps.classroom.play.settings import Settings
from rps.support.text import counted

# Wait this long before estimating, so that start-up time has little effect.
MIN_SAMPLE_SECONDS = 3
# No estimate is printed if less time than this is left.
SHORT_RUN_SECONDS = 60
# When rps suggests a smaller --matches, it aims for a run about this long.
TARGET_RUN_SECONDS = 600
SECONDS_BETWEEN_LINES = 60


class Status(NamedTuple):
    """The progress of this run, not counting matches from earlier runs."""

    played: int
    # The matches still to play. A playoff may add more later.
    left: int
    pairings: int
    is_playoff: bool
    # The number of matches that are played in parallel.
    at_once: int

    def seconds_left(self, elapsed: float) -> float:
        """Estimate the seconds left, or return 0 if it is too early to say."""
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
    """Receives a tournament's progress reports.

    This base class ignores the progress, and turns messages into warnings.
    """

    def begin(self, settings: Settings, stored: int) -> None:
        """Called before the first match.

        `stored` is the number of matches that are reused from earlier runs.
        """

    def advance(self, status: Status) -> None:
        """Called when play starts or resumes, and after each match."""

    def tell(self, news: str) -> None:
        """Called with a message that the user should see at once."""
        warn(news, stacklevel=2)


def duration(seconds: float) -> str:
    """Format a length of time, such as "40 seconds" or "2.5 hours"."""
    if seconds < 90:
        return counted(max(1, round(seconds)), "second")
    if seconds < 90 * 60:
        return counted(round(seconds / 60), "minute")
    return f"{seconds / 3600:,.1f} hours"


class ProgressDisplay(ProgressListener):
    """Shows a progress bar on a terminal, or else prints a line a minute."""

    def __init__(self, has_playoff: bool, has_folder: bool) -> None:
        # Imported here, so that run_tournament() works without Rich.
        from rich import console, progress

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
        # Print the progress lines from a thread, so that one appears every
        # minute, even during a long match.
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
            # A full disk or a closed pipe must not stop the tournament.
            with suppress(OSError):
                print(news, file=sys.stderr, flush=True)

    def advance(self, status: Status) -> None:
        self._status = status
        self._bar.update(
            self._task, completed=status.played,
            description="Playoff" if status.is_playoff else "Matches",
            total=status.played + status.left)
        elapsed = monotonic() - self._began
        if not self._has_estimated and elapsed >= MIN_SAMPLE_SECONDS and (
                status.seconds_left(elapsed) > SHORT_RUN_SECONDS):
            self._has_estimated = True
            advice = "" if status.is_playoff else self._advice(status, elapsed)
            self.tell(status.describe(elapsed) + advice)

    def _advice(self, status: Status, elapsed: float) -> str:
        """Suggest a smaller --matches, if a restart would finish sooner."""
        # The time that it takes for every pair to play one match.
        seconds = status.pairings * elapsed / status.played
        fewer = min(self._matches // 3, int(TARGET_RUN_SECONDS / seconds))
        fewer, advice = max(1, fewer), ""
        if fewer < self._matches and (
                fewer * seconds < status.seconds_left(elapsed)):
            where = ", in a new --out folder" if self._has_folder else ""
            advice = (
                f" --matches {fewer} would take about "
                f"{duration(fewer * seconds)}, with wider intervals{where}.")
        if self._has_playoff:
            advice += " The playoff comes on top of that."
        return advice

    def _report_regularly(self) -> None:
        while not self._ended.wait(SECONDS_BETWEEN_LINES):
            self.tell(self._status.describe(monotonic() - self._began)
                      if self._status else "Still finding the bots.")

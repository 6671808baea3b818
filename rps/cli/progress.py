"""A tournament's progress, on standard error."""

import sys
from contextlib import suppress
from threading import Event, Thread
from time import monotonic

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TimeRemainingColumn,
)
from rich.text import Text

from rps.console.text import counted
from rps.tournament.estimate import (
    is_worth_an_estimate,
    progress_line,
    shortcut,
)
from rps.tournament.onlooker import Onlooker, Status
from rps.tournament.settings import Settings

SECONDS_BETWEEN_LINES = 60


class ProgressDisplay(Onlooker):
    """A bar on a terminal, and elsewhere a plain line each minute."""

    def __init__(self, has_playoff: bool, has_folder: bool) -> None:
        self._has_playoff, self._has_folder = has_playoff, has_folder
        self._is_terminal = sys.stderr.isatty()
        self._bar = Progress(
            "{task.description}", BarColumn(), MofNCompleteColumn(),
            TimeRemainingColumn(), console=Console(stderr=True),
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
            self._bar.console.print(Text(news), soft_wrap=True)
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
        if not self._has_estimated and is_worth_an_estimate(status, elapsed):
            self._has_estimated = True
            self.tell(self._estimate(status, elapsed))

    def _estimate(self, status: Status, elapsed: float) -> str:
        sentences = [progress_line(status, elapsed)]
        if advice := shortcut(status, elapsed, self._matches):
            where = ", in a new --out folder" if self._has_folder else ""
            sentences.append(f"{advice}{where}.")
        if self._has_playoff and not status.is_playoff:
            sentences.append("The playoff comes on top of that.")
        return " ".join(sentences)

    def _report_regularly(self) -> None:
        while not self._ended.wait(SECONDS_BETWEEN_LINES):
            self.tell(progress_line(self._status, monotonic() - self._began)
                      if self._status else "Still finding the bots.")

"""A tournament's progress, on the screen."""

import sys

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TimeRemainingColumn,
)
from rich.text import Text

from rps.console.text import counted
from rps.tournament.settings import Settings
from rps.tournament.tournament import Onlooker


class ProgressBar(Onlooker):
    """Shows progress on standard error, if that is a terminal."""

    def __init__(self) -> None:
        self._bar = Progress(
            "{task.description}", BarColumn(), MofNCompleteColumn(),
            TimeRemainingColumn(), console=Console(stderr=True),
            disable=not sys.stderr.isatty(), transient=True,
            refresh_per_second=4, redirect_stdout=False)
        self._task = self._bar.add_task("Finding bots", total=None)

    def __enter__(self) -> "ProgressBar":  # noqa: PYI034
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:  # some versions of Rich print a blank line
            self._bar.stop()

    def begin(self, settings: Settings, stored: int) -> None:
        if not self._bar.disable:
            resuming = f", after {counted(stored, 'match', 'matches')}"
            self._bar.console.print(
                Text(f"{'Resuming' if stored else 'Playing'} with seed "
                     f"{settings.seed}{resuming if stored else ''}."))

    def tell(self, news: str) -> None:
        self._bar.console.print(Text(news), soft_wrap=True)

    def advance(self, done: int, total: int) -> None:
        self._bar.update(self._task, description="Matches", completed=done,
                         total=total)

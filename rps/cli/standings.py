"""A tournament on the screen: its progress, and then its standings."""

import sys
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TimeRemainingColumn,
)
from rich.table import Table
from rich.text import Text

from rps.cli.terminal import say
from rps.console.colour import has_colour
from rps.console.text import counted
from rps.tournament.journal import GRADEBOOK, REPORT
from rps.tournament.runner import Onlooker
from rps.tournament.settings import Settings
from rps.tournament.standings import Outcome, plain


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

    def advance(self, done: int, total: int) -> None:
        self._bar.update(self._task, description="Matches", completed=done,
                         total=total)


def show_outcome(outcome: Outcome, out: Path | None) -> None:
    """Print the standings, the faults, and where the files are."""
    say(outcome.heading())
    say(outcome.settings.describe())
    print()
    if sys.stdout.isatty():
        _draw_table(outcome)
    else:
        print("\n".join(plain(outcome.table())))
    print()
    for line in outcome.legend():
        say(line)
    for title, lines in (("Not ranked, and counted for nobody:",
                          outcome.failures()), ("Notes:", outcome.notes)):
        if lines:
            print(f"\n{title}")
        for line in lines:
            say(line, indent=2)
    if out:
        print()
        say(f"Wrote {out / GRADEBOOK} and {out / REPORT}")


def _draw_table(outcome: Outcome) -> None:
    headings, *rows = outcome.table()
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False,
                  collapse_padding=True)
    for place, heading in enumerate(headings):
        is_name = place == 1
        table.add_column(heading, justify="left" if is_name else "right",
                         overflow="fold", no_wrap=not is_name,
                         style="bold" if place == 2 else "")
    for cells in rows:
        table.add_row(*map(Text, cells))  # Text, so that [/x] is not markup
    Console(color_system="standard" if has_colour() else None).print(table)

"""Colour, where it is welcome."""

import os
import sys
from collections.abc import Collection

BOLD, RED, GREEN, YELLOW = 1, 31, 32, 33


def has_colour() -> bool:
    """Say whether standard output is a terminal that wants colour."""
    # Of Windows' consoles, only Windows Terminal obeys the codes unasked.
    capable = os.name != "nt" or "WT_SESSION" in os.environ
    return (capable and sys.stdout.isatty() and not os.getenv("NO_COLOR")
            and os.getenv("TERM") != "dumb")


def paint(text: str, colour: int) -> str:
    """Colour `text`, if the terminal wants it."""
    return f"\x1b[{colour}m{text}\x1b[0m" if has_colour() else text


def paint_verdict(people: Collection[int], verdict: str,
                  winner: int | None) -> str:
    """Colour a verdict for the people in these seats."""
    if winner is None:
        return paint(verdict, YELLOW)
    if len(people) != 1:  # nobody's side to take
        return paint(verdict, BOLD)
    return paint(verdict, GREEN if winner in people else RED)

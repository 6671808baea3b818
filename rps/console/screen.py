"""Text that fits a terminal, in colour. A pipe gets it as it is."""

import os
import re
import sys
from collections.abc import Callable

from rps.support.text import USUAL_COLUMNS, width_of

BOLD, RED, GREEN, YELLOW = 1, 31, 32, 33

Output = Callable[[str], object] | None  # as a Game is given it


def columns() -> int:
    """Return the terminal's width, or the usual one if there is none."""
    from shutil import get_terminal_size  # slow to load

    return get_terminal_size().columns or USUAL_COLUMNS


def show(text: str) -> None:
    """Print `text`; on a terminal, with long lines broken between words."""
    if sys.stdout.isatty():
        room = columns()
        text = "\n".join(_wrapped(line, room) for line in text.split("\n"))
    print(text)


def tell(output: Output, text: str) -> None:
    """Show what was asked for, even in a silent game."""
    if output is None or output is print:
        show(text)
    else:
        output(text)


def _wrapped(line: str, room: int) -> str:
    if width_of(line) <= room:
        return line
    # Hang under the second column of a list, or else a little way in.
    label = re.match(r" *(\d+\. |\S{1,8}  +)", line)
    indent = len(line) - len(line.lstrip())
    margin = " " * (label.end() if label else indent + 2)
    lines = [""]
    for word in re.findall(r" *[^ ]+", line):  # each with the gap before it
        if lines[-1] and width_of(lines[-1] + word) > room:
            lines.append(margin + word.lstrip())
        else:
            lines[-1] += word
    return "\n".join(lines)


def has_colour() -> bool:
    """Say whether standard output is a terminal that wants colour."""
    # Of Windows' consoles, only Windows Terminal obeys the codes unasked.
    capable = os.name != "nt" or "WT_SESSION" in os.environ
    return (capable and sys.stdout.isatty() and not os.getenv("NO_COLOR")
            and os.getenv("TERM") != "dumb")


def paint(text: str, colour: int) -> str:
    """Colour `text`, if the terminal wants it."""
    return f"\x1b[{colour}m{text}\x1b[0m" if has_colour() else text

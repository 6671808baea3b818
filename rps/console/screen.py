"""Text that fits a terminal, in colour. A pipe gets it as it is."""

import io
import os
import re
import sys
from collections.abc import Callable

from rps.support.text import USUAL_COLUMNS, width_of

USUAL_LINES = 24  # of a terminal
BOLD, RED, GREEN, YELLOW = 1, 31, 32, 33

# Where a game's commentary goes: to a function such as print, or with None or
# False nowhere. True means print.
Output = Callable[[str], object] | bool | None


def columns() -> int:
    """Return the terminal's width, or the usual one if there is none."""
    from shutil import get_terminal_size  # slow to load

    return get_terminal_size().columns or USUAL_COLUMNS


def fits_on_screen(lines: list[str]) -> bool:
    """Say whether these lines can all be seen at once."""
    from shutil import get_terminal_size  # slow to load

    room = columns()
    height = sum(1 + _wrapped(line, room).count("\n") for line in lines)
    return height <= (get_terminal_size().lines or USUAL_LINES)


def show(text: str) -> None:
    """Print `text`; on a terminal, with long lines broken between words."""
    if sys.stdout.isatty():
        room = columns()
        text = "\n".join(_wrapped(line, room) for line in text.split("\n"))
    print(text)


def tell(output: Output, text: str) -> None:
    """Show what was asked for, even in a silent game."""
    if callable(output) and output is not print:
        output(text)
    else:
        show(text)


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


def is_a_modern_terminal() -> bool:
    """Say whether standard output is a terminal that obeys codes."""
    # Of Windows' consoles, only Windows Terminal obeys them unasked. IDLE
    # claims to be a terminal, but its output is no real file.
    return ((os.name != "nt" or "WT_SESSION" in os.environ)
            and isinstance(sys.stdout, io.TextIOWrapper)
            and sys.stdout.isatty() and os.getenv("TERM") != "dumb")


def has_colour() -> bool:
    return is_a_modern_terminal() and not os.getenv("NO_COLOR")


def has_symbols() -> bool:
    """Say whether standard output can show emoji, such as a hand."""
    return (is_a_modern_terminal() and has_emoji_font()
            and sys.stdout.encoding.lower().startswith("utf"))


def has_emoji_font() -> bool:
    return os.getenv("TERM") != "linux"  # Linux's own console has none


def paint(text: str, colour: int) -> str:
    """Colour `text`, if the terminal wants it."""
    return f"\x1b[{colour}m{text}\x1b[0m" if has_colour() else text

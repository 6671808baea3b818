"""Printing text: wrapped and coloured on a terminal, but plain in a pipe."""

import io
import os
import re
import sys
from collections.abc import Callable

from rps.support.text import DEFAULT_COLUMNS, width_of

DEFAULT_LINES = 24  # the default height of a terminal
BOLD, RED, GREEN, YELLOW = 1, 31, 32, 33  # ANSI escape codes

# The destination of a game's commentary: a function to call with the text,
# True to print the text, or None or False to discard it.
Output = Callable[[str], object] | bool | None


def columns() -> int:
    """Return the terminal's width, or a default if there is no terminal."""
    from shutil import get_terminal_size  # slow to load

    return get_terminal_size().columns or DEFAULT_COLUMNS


def fits_on_screen(lines: list[str]) -> bool:
    """Return True if the lines fit on the terminal without scrolling."""
    from shutil import get_terminal_size  # slow to load

    width = columns()
    height = sum(1 + _wrapped(line, width).count("\n") for line in lines)
    return height <= (get_terminal_size().lines or DEFAULT_LINES)


def show(text: str) -> None:
    """Print `text`. On a terminal, wrap long lines between words."""
    if sys.stdout.isatty():
        width = columns()
        text = "\n".join(_wrapped(line, width) for line in text.split("\n"))
    print(text)


def tell(output: Output, text: str) -> None:
    """Pass `text` to `output` if that is a function, or else print it.

    The text is printed even if `output` is None or False, the values that turn
    off a game's commentary.
    """
    if callable(output) and output is not print:
        output(text)
    else:
        show(text)


def _wrapped(line: str, width: int) -> str:
    if width_of(line) <= width:
        return line
    # If the line starts with a list number or a short label, align the
    # continuation lines with the text after it. Otherwise indent them by two.
    label = re.match(r" *(\d+\. |\S{1,8}  +)", line)
    indent = len(line) - len(line.lstrip())
    margin = " " * (label.end() if label else indent + 2)
    lines = [""]
    # Each word includes the spaces before it.
    for word in re.findall(r" *[^ ]+", line):
        if lines[-1] and width_of(lines[-1] + word) > width:
            lines.append(margin + word.lstrip())
        else:
            lines[-1] += word
    return "\n".join(lines)


def is_a_modern_terminal() -> bool:
    """Return True if stdout is a terminal that supports ANSI codes."""
    # On Windows, ANSI codes work by default only in Windows Terminal, which
    # sets WT_SESSION. The TextIOWrapper check excludes Python's IDLE editor,
    # where isatty() is true even though the codes do not work.
    return ((os.name != "nt" or "WT_SESSION" in os.environ)
            and isinstance(sys.stdout, io.TextIOWrapper)
            and sys.stdout.isatty() and os.getenv("TERM") != "dumb")


def has_colour() -> bool:
    return is_a_modern_terminal() and not os.getenv("NO_COLOR")


def has_symbols() -> bool:
    """Return True if stdout can show emoji, such as the hand symbols."""
    return (is_a_modern_terminal() and has_emoji_font()
            and sys.stdout.encoding.lower().startswith("utf"))


def has_emoji_font() -> bool:
    # The Linux text console has no emoji font.
    return os.getenv("TERM") != "linux"


def paint(text: str, colour: int) -> str:
    """Return `text` in `colour`, or unchanged if colour is unavailable."""
    return f"\x1b[{colour}m{text}\x1b[0m" if has_colour() else text

"""Text that fits a terminal, however narrow. A pipe gets it as it is."""

import os
import re
import sys

USUAL_COLUMNS = 80


def columns() -> int:
    """Return the terminal's width, or the usual one if there is none."""
    try:
        size = os.get_terminal_size(sys.stdout.fileno())
    except (OSError, ValueError, AttributeError):
        return USUAL_COLUMNS
    return size.columns or USUAL_COLUMNS


def show(text: str) -> None:
    """Print `text`; on a terminal, with long lines broken between words."""
    if sys.stdout.isatty():
        room = columns()
        text = "\n".join(_wrapped(line, room) for line in text.split("\n"))
    print(text)


def width_of(text: str) -> int:
    """Count the columns that `text` takes: none for colour, two for kanji."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[\d+m", "", text)
    if text.isascii():
        return len(text)
    from unicodedata import east_asian_width  # seldom needed

    return sum(1 + (east_asian_width(each) in "WF") for each in text)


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

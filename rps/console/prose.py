"""Sentences that fit the screen."""

import shutil
import sys
import textwrap

from rps.console.text import one_line


def say(text: str, indent: int = 0) -> None:
    """Print a line of prose, wrapped between words if on a terminal."""
    margin, text = " " * indent, one_line(text)
    if not sys.stdout.isatty():
        print(margin + text)
        return
    print(textwrap.fill(text, shutil.get_terminal_size().columns - 1,
                        initial_indent=margin, subsequent_indent=margin + "  ",
                        break_long_words=False, break_on_hyphens=False))

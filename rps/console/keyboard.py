"""Reading one line: typed with Tab to complete it, hidden, or piped."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any


def read_line(label: str, words: Sequence[str], is_secret: bool) -> str:
    """Ask for a line, as input() does. Tab completes `words`."""
    if not sys.stdin.isatty():
        line = input(f"{label}> ")
        print()  # nobody pressed Enter to end the prompt's line
        return line
    if is_secret:
        from getpass import getpass  # slow to load

        return getpass(f"{label} (hidden)> ")
    with _completing(words):
        return input(f"{label}> ")


@contextmanager
def _completing(words: Sequence[str]) -> Iterator[None]:
    """Let Tab complete `words`, then give the REPL its completer back."""
    try:
        import readline
    except ImportError:  # Windows has none
        yield
        return

    def complete(start: str, index: int) -> str | None:
        matches = [word for word in words if word.startswith(start.lower())]
        return matches[index] if index < len(matches) else None

    libedit = "libedit" in (readline.__doc__ or "")  # as on macOS
    readline.parse_and_bind(
        "bind ^I rl_complete" if libedit else "tab: complete")
    # From Python 3.13 the REPL replaces input() with a method of its own line
    # editor, which has its own completer.
    editor = getattr(input, "__self__", None)
    completer: Any = editor if hasattr(editor, "set_completer") else readline
    previous = completer.get_completer()
    completer.set_completer(complete)
    try:
        yield
    finally:
        completer.set_completer(previous)

"""Reading one line: typed with Tab to complete it, hidden, or piped."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

LOCAL_MODES = 3  # their place in termios's list


def read_line(label: str, words: Sequence[str], is_secret: bool) -> str:
    """Ask for a line, as input() does. Tab completes `words`."""
    if is_secret:
        from getpass import getpass  # slow to load

        hidden = f"{label} (hidden)> "
        if getpass.__module__ != "getpass":  # a notebook's own masked box
            return getpass(hidden)
        if sys.stdin.isatty():
            with _still_hidden_after_fg(hidden):
                return getpass(hidden)
    if not sys.stdin.isatty():
        line = input(f"{label}> ")
        print()  # nobody pressed Enter to end the prompt's line
        return line
    with _completing(words):
        return input(f"{label}> ")


@contextmanager
def _still_hidden_after_fg(prompt: str) -> Iterator[None]:
    """After Ctrl-Z and fg, the shell has turned the echo back on."""
    import signal
    import threading

    if sys.platform == "win32" or (
            threading.current_thread() is not threading.main_thread()):
        yield
        return
    import termios

    def hide(*_: object) -> None:
        modes = termios.tcgetattr(sys.stdin)
        modes[LOCAL_MODES] &= ~termios.ECHO
        termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
        print(prompt, end="", flush=True)

    previous = signal.signal(signal.SIGCONT, hide)
    try:
        yield
    finally:
        signal.signal(signal.SIGCONT, previous)


@contextmanager
def _completing(words: Sequence[str]) -> Iterator[None]:
    """Let Tab complete `words`, then give the REPL its completer back."""
    try:
        import readline
    except ImportError:  # Windows has none
        yield
        return

    def complete(start: str, index: int) -> str | None:
        matches = [word for word in words
                   if word.lower().startswith(start.lower())]
        return matches[index] if index < len(matches) else None

    libedit = "libedit" in (readline.__doc__ or "")  # as on macOS
    readline.parse_and_bind(
        "bind ^I rl_complete" if libedit else "tab: complete")
    # From Python 3.13 the REPL replaces input() with a method of its own line
    # editor, which has its own completer.
    editor = getattr(input, "__self__", None)
    completer: Any = editor if hasattr(editor, "set_completer") else readline
    previous = completer.get_completer()
    delimiters = completer.get_completer_delims()
    completer.set_completer(complete)
    completer.set_completer_delims("")  # a move may have a hyphen in it
    try:
        yield
    finally:
        completer.set_completer(previous)
        completer.set_completer_delims(delimiters)

"""Reading a line of input, with Tab completion or with the typing hidden."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

# The index of the local mode flags in the list from termios.tcgetattr().
LOCAL_MODES_INDEX = 3


def read_line(label: str, words: Sequence[str], is_secret: bool) -> str:
    """Prompt with `label`, and return the line that is typed.

    `words` are the completions that the Tab key offers.
    If `is_secret` is true, the typing is hidden, and there is no completion.
    """
    if is_secret:
        from getpass import getpass  # slow to load

        hidden = f"{label} (hidden)> "
        if getpass.__module__ != "getpass":
            # A notebook has replaced getpass() with a password box, which
            # works without a terminal.
            return getpass(hidden)
        if sys.stdin.isatty():
            with _hide_again_on_resume(hidden):
                return getpass(hidden)
    if not sys.stdin.isatty():
        line = input(f"{label}> ")
        # Piped input is not echoed, so print a newline after the prompt.
        print()
        return line
    with _tab_completion(words):
        return input(f"{label}> ")


@contextmanager
def _hide_again_on_resume(prompt: str) -> Iterator[None]:
    """Keep the typing hidden if the game is suspended and then resumed.

    After Ctrl-Z and `fg`, the shell leaves the terminal's echo turned on. A
    SIGCONT handler turns the echo off again, and repeats the prompt.
    """
    import signal
    import threading

    if sys.platform == "win32" or (
            threading.current_thread() is not threading.main_thread()):
        yield
        return
    import termios

    def hide(*_: object) -> None:
        modes = termios.tcgetattr(sys.stdin)
        modes[LOCAL_MODES_INDEX] &= ~termios.ECHO
        termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)
        print(prompt, end="", flush=True)

    previous = signal.signal(signal.SIGCONT, hide)
    try:
        yield
    finally:
        signal.signal(signal.SIGCONT, previous)


@contextmanager
def _tab_completion(words: Sequence[str]) -> Iterator[None]:
    """Offer `words` as the Tab key's completions inside a `with` block.

    The previous completer is restored afterwards, so that Tab still works in
    Python's REPL if the game was started from there.
    """
    try:
        import readline
    except ImportError:  # Windows has no readline module.
        yield
        return

    def complete(start: str, index: int) -> str | None:
        matches = [word for word in words
                   if word.lower().startswith(start.lower())]
        return matches[index] if index < len(matches) else None

    # On macOS, readline may really be libedit, which binds keys differently.
    libedit = "libedit" in (readline.__doc__ or "")
    readline.parse_and_bind(
        "bind ^I rl_complete" if libedit else "tab: complete")
    # From Python 3.13, the REPL has its own line editor, and input() is a
    # method of that editor. Set the completer on the editor if there is one,
    # and otherwise on readline.
    editor = getattr(input, "__self__", None)
    completer: Any = editor if hasattr(editor, "set_completer") else readline
    previous = completer.get_completer()
    delimiters = completer.get_completer_delims()
    completer.set_completer(complete)
    # Treat the whole line as one word, because a move may contain a hyphen.
    completer.set_completer_delims("")
    try:
        yield
    finally:
        completer.set_completer(previous)
        completer.set_completer_delims(delimiters)

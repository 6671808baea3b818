"""Turning a bot's exception into a Fault, with a line number and advice."""

import ast
import inspect
import os
import re
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from traceback import format_exception_only, walk_stack, walk_tb
from types import CodeType, FrameType
from typing import Any

from rps.bots import faults
from rps.bots.faults import Fault, Moment
from rps.bots.limits import OVER_MEMORY
from rps.bots.python_host import python2, syntax
from rps.bots.python_host.adapters import Adapter, IllegalMove, arity
from rps.bots.python_host.file_access import INSTALLATION
from rps.bots.python_host.notebook import lines_of_notebook
from rps.bots.python_host.source import is_a_notebook, read_source
from rps.support.text import REPLACEMENT_CHAR

Frames = Sequence[tuple[FrameType, int]]

MAX_FRAMES = 6
NOT_THE_AUTHORS = (*INSTALLATION, "<frozen")
MAIN_GUARD = 'if __name__ == "__main__":'


def fault_from_error(error: BaseException, moment: Moment,
                     bot: Adapter | None) -> Fault:
    """Return a Fault for an exception that a bot has raised."""
    frames = _authors_frames(list(walk_tb(error.__traceback__)))
    adapter_path = bot.adapter_path if bot else ""
    frames = [each for each in frames
              if each[0].f_code.co_filename != adapter_path]
    place, details = locate(frames)
    if isinstance(error, SyntaxError) and _lines(str(error.filename)):
        return _syntax_fault(error, moment)
    # With --adapter, the teacher's code calls the student's. Name the
    # student's file as the place of the error. Clear `usage`, so that rps does
    # not suggest a signature: only the teacher knows which one is right.
    if bot and adapter_path:
        place, bot.usage = place or Path(bot.source.path).name, ""
    elif bot and not frames:
        # The error was raised outside the bot's code, so the bot's function
        # has the wrong signature or returned a bad value. Report the line
        # where that function is defined.
        place, details = _definition(bot.calling)
    if isinstance(error, IllegalMove):
        return moment.fault("illegal move", str(error), place, details)
    if isinstance(error, SystemExit):
        return moment.fault(
            "exit", "it called exit(). A bot must play to the end; put what "
            f"runs as a script under {MAIN_GUARD}", place, details)
    if type(error).__module__ == "bdb":
        return moment.fault("exit", "you quit the debugger", place)
    if isinstance(error, MemoryError):
        return moment.fault("memory", OVER_MEMORY, place, details)
    text = "".join(format_exception_only(type(error), error)).strip()
    if bot is not None:
        text = text.removeprefix(f"{bot.source.name}.")
    text = text[:300].rstrip(".")
    missing = _missing_imports(error, frames)
    advice = faults.NOT_INSTALLED if missing else _advice(error, frames, bot)
    fault = moment.fault(
        "exception", f"{text}. {advice}" if advice else text, place, details)
    return fault._replace(missing=missing)


def fault_at_frame(frame: FrameType | None, moment: Moment, kind: str,
                   cause: str) -> Fault:
    """Return a Fault that points to the bot's current line of code."""
    return moment.fault(kind, cause, *locate(_stack_of(frame)))


def input_fault(frame: FrameType, moment: Moment) -> Fault:
    """Return a Fault for a bot that has tried to read from the keyboard."""
    frames = _authors_frames(_stack_of(frame))
    place, details = locate(frames)
    cause = "it asks for input(), but a bot has no keyboard"
    if frames and frames[0][0].f_code.co_name == "<module>":
        place = locate(frames[:1])[0]
        cause = ("a game that asks for input() starts when the file is "
                 "imported. Put this line, and the rest of that game, under "
                 f"{MAIN_GUARD}")
    return moment.fault("input", cause, place, details)


def may_be_sandbox_error(error: BaseException) -> bool:
    """Return True if the sandbox's restrictions could have caused `error`."""
    # The sandbox hides the user's environment variables, so os.environ[name]
    # may raise KeyError. Any other KeyError is unrelated to the sandbox.
    if isinstance(error, KeyError):
        return any(frame.f_globals is vars(os)
                   for frame, _ in walk_tb(error.__traceback__))
    if isinstance(error, ModuleNotFoundError):
        return False
    # A restriction can also show up as a RuntimeError from starting a thread,
    # or as an error from a child process or from SQLite.
    return (isinstance(error, (OSError, ImportError))
            or type(error) is RuntimeError
            or type(error).__module__ in ("subprocess", "sqlite3"))


def locate(stack: Frames) -> tuple[str, str]:
    """Return (place, traceback), using only frames in the bot's own files.

    `place` is the last line reached, such as "bot.py, line 3".
    """
    frames = _authors_frames(stack)[-MAX_FRAMES:]
    shown = [_show(frame.f_code.co_filename, line, frame.f_code.co_name)
             for frame, line in frames]
    return (shown[-1][0] if shown else "",
            "\n".join(dict.fromkeys(text for _, text in shown)))


def _stack_of(frame: FrameType | None) -> Frames:
    return list(walk_stack(frame))[::-1]


def _authors_frames(stack: Frames) -> Frames:
    # Keep only the frames in the bot's own files. Also drop the frame of a
    # string run by eval() or exec(), so that the calling line is reported.
    return [(frame, line) for frame, line in stack
            if line
            and not frame.f_code.co_filename.startswith(NOT_THE_AUTHORS)
            and (frame.f_code.co_filename, frame.f_code.co_name)
            != ("<string>", "<module>")]


def _lines(file: str) -> list[str]:
    try:
        return read_source(Path(file)).split("\n")
    except OSError:  # A class typed in the REPL has no file.
        return []


def _line(file: str, number: int) -> str:
    return "".join(_lines(file)[number - 1:number]).strip()[:200]


def _show(file: str, line: int, function: str = "") -> tuple[str, str]:
    """Return (place, traceback entry) for one line of a file.

    `place` is like "bot.py, line 3". The entry adds the code on that line.
    """
    path = Path(file)
    place = f"{path.name}, line {line}"
    if is_a_notebook(path):
        for cell, number, _ in lines_of_notebook(path.read_bytes())[:line]:
            place = f"{path.name}, cell {cell}, line {number}"
    within = f", in {function}" if function not in ("", "<module>") else ""
    return place, f"{place}{within}\n    {_line(file, line)}".strip()


def _definition(calling: Any) -> tuple[str, str]:
    """Return the place where a function, class or script is defined."""
    if isinstance(calling, type):
        calling = inspect.getattr_static(calling, "__init__")
    code = getattr(calling, "__code__", calling)
    if not isinstance(code, CodeType):
        return "", ""
    if code.co_name == "<module>":
        return Path(code.co_filename).name, ""
    return _show(code.co_filename, code.co_firstlineno)


def _syntax_fault(error: SyntaxError, moment: Moment) -> Fault:
    file, line = str(error.filename), error.lineno
    place, details = _show(file, line) if line else (Path(file).name, "")
    cause = f"{type(error).__name__}: {error.msg}"
    source = "\n".join(_lines(file))
    if REPLACEMENT_CHAR in source:
        cause = f"{cause.rstrip('.')}. {faults.NOT_UTF8}"
    if python2.is_a_contest_script(source):
        cause = f"{cause.rstrip('.')}. {python2.CONTEST_NOTE}"
    return moment.fault("syntax error", cause, place, details)


def _missing_imports(error: BaseException, frames: Frames) -> list[str]:
    """List the packages that the bot needs but that are not installed.

    `error` names only one, so check the imports of every file in `frames`.
    """
    if not isinstance(error, ModuleNotFoundError) or not error.name:
        return []
    files = {frame.f_code.co_filename for frame, _ in frames}
    packages = {name for file in files for name in syntax.packages_needed(
        ast.parse("\n".join(_lines(file))))}
    return sorted({error.name, *(name for name in packages - set(sys.modules)
                                 if find_spec(name) is None)})


def _advice(error: BaseException, frames: Frames, bot: Adapter | None) -> str:
    name = getattr(error, "name", None)
    if isinstance(error, ImportError) and name and name.split(".")[0] in (
            "rps", "random"):
        return f"If you mean your own {name}.py, give that file another name."
    if isinstance(error, NameError) and name and frames:
        return _advise_on_name(name, frames[-1][0].f_code.co_filename)
    if isinstance(error, AttributeError) and bot and error.obj is getattr(
            bot, "player", bot):
        if name == "move":
            return "Give it a move() method."
        return f"Give self.{name} a first value in __init__."
    if isinstance(error, FileNotFoundError) and os.path.abspath(
            str(error.filename)).startswith(os.getcwd()):
        return faults.SUBMIT_IT
    if isinstance(error, TypeError) and not frames and bot and bot.usage:
        advice = (f"rps calls {re.sub('def |self,? ?', '', bot.usage)}, "
                  f"which needs {bot.usage}.")
        is_move = getattr(bot.calling, "__name__", "") == "move"
        if is_move and arity(bot.calling) == 1:
            advice += (" If this is a Nim bot, add --game nim, or play it "
                       "with rps nim.")
        elif is_move and bot.game_type.first_position:
            advice += " As it is, it suits Rock Paper Scissors."
        return f"{advice} {faults.OTHER_INTERFACE}"
    return ""


def _advise_on_name(name: str, file: str) -> str:
    if name in python2.RENAMED:
        return f"This is Python 2: write {python2.RENAMED[name]} instead."
    guards = [each for each in ast.parse("\n".join(_lines(file))).body
              if isinstance(each, ast.If)
              and "__main__" in syntax.words_in(each.test)]
    if any(name in syntax.names_bound(guard) for guard in guards):
        return (f"It is defined only under {MAIN_GUARD} which does not run "
                "here. Move it above that line.")
    return "Define or import it before this line runs."

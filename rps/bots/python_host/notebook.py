"""Extracting a Jupyter notebook's Python code and its %%writefile files.

Shell commands are never run, and nothing is installed.
"""

import ast
import json
import re
import warnings
from pathlib import PurePosixPath
from typing import NamedTuple

from rps.support.text import decode

# IPython commands that rps skips, assuming that the bot does not need them.
HARMLESS = re.compile(
    "pip|conda|mamba|uv|matplotlib|(re)?load_ext|autoreload|config|timeit"
    "|ls|pwd|cd|cat|mkdir|cp|rm|whos?|history|xmode|precision|lsmagic|pinfo")
HARMLESS_CELLS = re.compile("%%(bash|sh|script|cmd|html|javascript|js|markdown"
                            r"|latex|svg|timeit)\b", re.IGNORECASE)
PYTHON_CELLS = re.compile(r"%%(time|capture|prun)\b")
WRITES = re.compile(r"""%%(?:write)?file +(-a |--append )? *['"]?(.*?)['"]?"""
                    r"(?<=\S)\s*?(?:\n|$)")
MAGIC = re.compile(r"(?P<indent>\s*)(?P<names>[\w., ]+=\s*)?"
                   r"(?P<sign>[%!])(?P<word>\w*)\s*(?P<rest>.*)")


class Line(NamedTuple):
    cell: int  # numbered from 1, including the text cells
    number: int
    text: str


def lines_of_notebook(data: bytes) -> list[Line]:
    """Return a notebook's code lines, or raise OSError if it is invalid."""
    lines = [Line(cell, number, line)
             for cell, code in enumerate(_cells(data), 1)
             for number, line in enumerate(_python_in(code), 1)]
    # Move __future__ imports to the top. A notebook allows them in any cell,
    # but a file does not.
    return sorted(lines, key=lambda line: not line.text.startswith(
        "from __future__ import"))


def files_of_notebook(data: bytes) -> dict[str, str]:
    """Return the text of each %%writefile cell, keyed by its file name."""
    files: dict[str, str] = {}
    for cell in map(str.lstrip, _cells(data)):
        if writes := WRITES.match(cell):
            path = PurePosixPath(re.sub(r"[\\:\0]", "/", writes[2]))
            is_elsewhere = path.is_absolute() or ".." in path.parts
            name = path.name if is_elsewhere else str(path)
            if name.strip("."):
                before = files.get(name, "") if writes[1] else ""
                files[name] = before + cell[writes.end():].rstrip("\n") + "\n"
    return files


def display(*_: object, **__: object) -> None:
    """Do nothing. This replaces IPython's display()."""


class Shell:
    """Replaces IPython's shell object. Every method does nothing."""

    def __getattr__(self, name: str) -> object:
        return display


def _cells(data: bytes) -> list[str]:
    try:
        return ["".join(cell["source"]).replace("\r\n", "\n")
                if cell["cell_type"] == "code" else ""
                for cell in json.loads(decode(data))["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise OSError(0, "it is not a Jupyter notebook, or is damaged: save "
                      "it again") from None


def _python_in(cell: str) -> list[str]:
    code = cell.strip()
    if not code or WRITES.match(code) or HARMLESS_CELLS.match(code):
        return []
    if code.startswith("%%") and not PYTHON_CELLS.match(code):
        return [_cannot_follow(code.split()[0])]
    # IPython allows a whole cell to be indented.
    indent = cell[:cell.index(code)].rpartition("\n")[2]
    lines = [line.removeprefix(indent) for line in cell.split("\n")]
    # In a one-line cell, IPython accepts `pip install x` for `%pip install x`.
    word, _, rest = code.partition(" ")
    if "\n" not in code and not rest.startswith(("=", "(", ",")) and (
            HARMLESS.fullmatch(word) or word in ("time", "run", "env")):
        lines = [f"%{code}"]
    # Translate IPython commands (such as %pip or !ls) into Python. A line in a
    # multi-line string can also start with % or !, so translate a line only if
    # it causes a syntax error.
    while (number := _first_error(lines)) and _is_magic(lines[number - 1]):
        line = lines[number - 1]
        # Join any continuation lines, which follow a backslash.
        for after in range(number, len(lines)):
            if not line.endswith("\\"):
                break
            line, lines[after] = line[:-1] + lines[after], ""
        lines[number - 1] = _translated(line)
    return lines


def _translated(line: str) -> str:
    """Translate a line of IPython syntax into plain Python."""
    # A line that does not match MAGIC is a request for help, such as `name?`.
    if not (magic := MAGIC.fullmatch(line)):
        return line[:-len(line.lstrip())] + "pass"
    indent, names, sign, word, rest = magic.groups("")
    if sign == "%" and word == "time":
        return indent + names + (rest or "None")
    if sign == "%" and word == "env":
        name, *value = re.split("[= ]", rest, maxsplit=1)
        setting = {name: value[0]} if value else {}
        return f"{indent}{names}__import__('os').environ.update({setting})"
    if sign == "!" or not word or HARMLESS.fullmatch(word):
        return f"{indent}{names}[]"
    return indent + _cannot_follow(f"%{word}")


def _cannot_follow(magic: str) -> str:
    why = f"rps cannot follow IPython's {magic}. Write it in plain Python"
    return f"raise NotImplementedError({why!r})"


def _first_error(lines: list[str]) -> int:
    if not any(map(_is_magic, lines)):
        return 0
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse("\n".join(lines))
    except SyntaxError as error:
        return min(error.lineno or 0, len(lines))
    except ValueError:  # a null byte, which is reported on loading the bot
        pass
    return 0


def _is_magic(line: str) -> bool:
    """Return True for %magic, !command, name = !command, name? or ?name."""
    return bool(MAGIC.fullmatch(line)) or "?" in (line.strip()[:1],
                                                  line.strip()[-1:])

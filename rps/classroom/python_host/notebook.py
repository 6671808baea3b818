"""A Jupyter notebook as the Python that its code cells make."""

import ast
import json
import warnings
from typing import NamedTuple

from rps.support.text import decode

# Cell magics whose body is still Python. Kaggle's agents are in a writefile.
PYTHON_MAGICS = ("%%time", "%%capture", "%%writefile", "%%file", "%%prun")


class Line(NamedTuple):
    cell: int  # counted from 1, text cells included
    number: int
    text: str


def lines_of_notebook(data: bytes) -> list[Line]:
    """Return every line of code, or raise OSError if this is no notebook."""
    try:
        cells = [("".join(cell["source"]) if cell["cell_type"] == "code"
                  else "") for cell in json.loads(decode(data))["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise OSError(0, "it is not a Jupyter notebook, or is damaged: save "
                      "it again") from None
    lines = [Line(cell, number, line) for cell, code in enumerate(cells, 1)
             for number, line in enumerate(_python_in(code), 1)]
    # Any cell may begin with one of these, but in a file they come first.
    return sorted(lines, key=lambda line: not line.text.startswith(
        "from __future__ import"))


def _python_in(cell: str) -> list[str]:
    lines = cell.replace("\r\n", "\n").split("\n") if cell else []
    magic = cell.lstrip()
    if magic.startswith("%%") and not magic.startswith(PYTHON_MAGICS):
        return []
    # Only where Python objects: a string's line may begin with % or ! too.
    while (number := _first_error(lines)) and _is_magic(lines[number - 1]):
        line = lines[number - 1]
        lines[number - 1] = line[:-len(line.lstrip())] + "pass"
        while line.endswith("\\") and number < len(lines):
            line, lines[number], number = lines[number], "", number + 1
    return lines


def _first_error(lines: list[str]) -> int:
    if not any(map(_is_magic, lines)):
        return 0
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse("\n".join(lines))
    except SyntaxError as error:
        return min(error.lineno or 0, len(lines))
    return 0


def _is_magic(line: str) -> bool:
    """Know %magic, !command, name = !command, and name? for help."""
    return line.rstrip().endswith("?") or any(
        part.lstrip().startswith(("%", "!"))
        for part in (line, line.partition("=")[2]))

"""Running rpscontest scripts, which were written for Python 2."""

import ast
import re
from collections.abc import Callable
from typing import Any

Warn = Callable[[str], object]

RENAMED = {"xrange": "range", "raw_input": "input", "unicode": "str",
           "long": "int", "reduce": "functools.reduce"}
CONTEST_NOTE = ("rpscontest scripts were written for Python 2, and run here "
                "under Python 3.")


def is_a_contest_script(text: str) -> bool:
    """Recognise an rpscontest script by its text, without compiling it."""
    return bool(re.search(r"\boutput *=", text)
                and re.search(r"\binput\b(?! *\()", text))


class OldDivision(ast.NodeTransformer):
    """Rewrites a script so that dividing two integers rounds down.

    Each `a / b` becomes `a / divisor(b, line_number)`. If b is an integer,
    divisor() wraps it in a _Divisor, which does the rounding.
    """

    NAME = "__divisor__"

    def __init__(self, warn: Warn) -> None:
        self._warn: Warn | None = warn

    def note_rounding(self, line: int) -> None:
        if self._warn:  # Warn only once.
            self._warn(f"line {line} divides one integer by another with /. "
                       "That rounds down here, as it did in Python 2.")
            self._warn = None

    def visit_Module(self, node: ast.Module) -> ast.AST:
        for each in node.body:
            if isinstance(each, ast.ImportFrom) and any(
                    alias.name == "division" for alias in each.names):
                return node  # The script already uses Python 3's division.
        return ast.fix_missing_locations(self.generic_visit(node))

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        node.right = self._wrapped(node.op, node.right)
        return self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        node.value = self._wrapped(node.op, node.value)
        return self.generic_visit(node)

    def divisor(self, value: Any, line: int) -> Any:
        return _Divisor(value, line, self) if isinstance(value, int) else value

    def _wrapped(self, operator: ast.AST, divisor: ast.expr) -> ast.expr:
        if not isinstance(operator, ast.Div):
            return divisor
        call = ast.Call(ast.Name(self.NAME, ast.Load()),
                        [divisor, ast.Constant(divisor.lineno)], [])
        return ast.copy_location(call, divisor)


class _Divisor:
    """Wraps an integer divisor, to give Python 2's behaviour for /.

    Numbers don't know how to divide by a _Divisor, so Python falls back to
    this class's __rtruediv__.
    """

    __array_ufunc__ = None  # Make numpy arrays call __rtruediv__ too.

    def __init__(self, value: int, line: int, division: OldDivision) -> None:
        self.value, self.line, self.division = value, line, division

    def __rtruediv__(self, dividend: Any) -> Any:
        if not isinstance(dividend, int):
            return dividend / self.value
        self.division.note_rounding(self.line)
        return dividend // self.value

"""Python 2's habits, which Python 3 refuses or, worse, takes differently."""

import ast
import io
import tokenize
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from typing import Any

RENAMED = {"xrange": "range", "raw_input": "input", "unicode": "str",
           "long": "int", "reduce": "functools.reduce"}
CONTEST_NOTE = ("rpscontest scripts were written for Python 2, and run here "
                "under Python 3.")


def tokens_of(text: str) -> list[str]:
    """Split source that need not compile, as far as that can be done."""
    tokens = []
    for line in text.splitlines():  # singly, as their indents may be at fault
        with suppress(tokenize.TokenError, SyntaxError, ValueError):
            for token in tokenize.generate_tokens(io.StringIO(line).readline):
                tokens.append(token.string.strip())
    return list(filter(None, tokens))


def is_old_syntax(line: str) -> bool:
    """Say whether a line that does not compile did so in Python 2."""
    tokens = tokens_of(line)
    if tokens[:1] in (["except"], ["raise"]):
        return "," in tokens
    return any(one == "print" and two not in ("(", "=")
               or one + two == "<>" or "<>" in (one, two) or "`" in (one, two)
               for one, two in pairwise(tokens))


def is_a_contest_script(text: str) -> bool:
    tokens = tokens_of(text)
    pairs = set(pairwise(tokens))
    return ("output", "=") in pairs and "input" in tokens and (
        ("input", "(") not in pairs)


class DivisionWatch(ast.NodeTransformer):
    """Rewrites a / b as a / watch(b, line), to see when both are integers."""

    NAME = "__watch_division__"

    def __init__(self, warn: Callable[[str], object]) -> None:
        self._warn = warn
        self._lines_warned: set[int] = set()

    def visit_Module(self, node: ast.Module) -> ast.AST:
        for each in node.body:
            if isinstance(each, ast.ImportFrom) and any(
                    alias.name == "division" for alias in each.names):
                return node  # it asked Python 2 for Python 3's division
        return ast.fix_missing_locations(self.generic_visit(node))

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        node.right = self._watched(node.op, node.right)
        return self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        node.value = self._watched(node.op, node.value)
        return self.generic_visit(node)

    def watch(self, divisor: Any, line: int) -> Any:
        if type(divisor) is not int or line in self._lines_warned:
            return divisor
        return _Divisor.noting(divisor, lambda: self._note(line))

    def _watched(self, operator: ast.AST, divisor: ast.expr) -> ast.expr:
        if not isinstance(operator, ast.Div):
            return divisor
        call = ast.Call(ast.Name(self.NAME, ast.Load()),
                        [divisor, ast.Constant(divisor.lineno)], [])
        return ast.copy_location(call, divisor)

    def _note(self, line: int) -> None:
        self._lines_warned.add(line)
        self._warn(f"line {line} divides one integer by another with /, which "
                   f"Python 2 rounded down. {CONTEST_NOTE} Write // if that "
                   "was meant.")


class _Divisor(int):
    """Python asks a subclass first, and only when the dividend is an int."""

    note: Callable[[], object]

    @classmethod
    def noting(cls, value: int, note: Callable[[], object]) -> "_Divisor":
        divisor = cls(value)
        divisor.note = note
        return divisor

    def __rtruediv__(self, dividend: int) -> float:
        self.note()
        return dividend / int(self)

"""The format of rpscontest."""

import ast
from collections.abc import Callable

from rps.games.kind import Position
from rps.host.adapters import Adapter, from_letter
from rps.host.python2 import CONTEST_NOTE, DivisionWatch


class ContestAdapter(Adapter):
    """A script that runs each round, reads `input` and sets `output`."""

    note = CONTEST_NOTE

    def start(self) -> None:
        self.calling = self.source.code
        self.source.namespace["xrange"] = range

    def move(self, position: Position) -> str:
        self.source.namespace["input"] = self.their_last
        self.source.run(self.calling)
        return from_letter(self.source.namespace.get("output"),
                           'it must set output to "R", "P" or "S"')

    def watch_out(self, warn: Callable[[str], object]) -> None:
        watch = DivisionWatch(warn)
        self.source.namespace[watch.NAME] = watch.watch
        self.calling = compile(watch.visit(ast.parse(self.source.text)),
                               self.source.path, "exec")

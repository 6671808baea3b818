"""Every way a bot can fail has a name, a place and a cause."""

from collections.abc import Sequence
from typing import NamedTuple

from rps.support.errors import UserError
from rps.support.text import one_line

NOT_UTF8 = "Some of its characters cannot be read: save the file as UTF-8."


class Fault(NamedTuple):
    """What went wrong with a bot, in words for its author."""

    kind: str  # such as "timeout" or "illegal move"
    where: str
    cause: str
    details: str = ""  # the author's own frames, and the last prints
    provoked: bool = False  # whether an opponent could have brought it on
    missing: Sequence[str] = ()  # imports, which may be installed by next time

    def __str__(self) -> str:
        where = self.where and f" ({self.where})"
        return one_line(f"{self.kind}{where}: {self.cause}")

    def noting(self, note: str) -> "Fault":
        """Add a sentence to the cause."""
        return self._replace(cause=f"{self.cause.rstrip('.')}. {note}")

    def detail_lines(self) -> list[str]:
        """Return the details, safe to show."""
        return [one_line(line.expandtabs(4))
                for line in self.details.splitlines()]


class BotFailed(UserError):
    """Ends a match, because the bot called `name` cannot go on."""

    def __init__(self, name: str, fault: Fault) -> None:
        super().__init__("\n    ".join(
            [f"{one_line(name)} failed: {fault}", *fault.detail_lines()]))
        self.name, self.fault = name, fault


class Progress:
    """How far a bot has come in a match, for its clock and its faults."""

    round = 0  # or the positions that it has faced; 0 until it has started
    position: tuple[int, ...] = ()
    has_learned = False  # whether it has heard a move of its opponent's

    def start(self) -> None:
        self.round = max(self.round, 1)

    def reach(self, position: tuple[int, ...]) -> None:
        self.position = position
        self.round += 1

    def fault(self, kind: str, cause: str, place: str = "",
              details: str = "") -> Fault:
        """Describe a fault that happens now, at `place` in the source."""
        if self.position:
            moment = f"position {self.position}"
        else:
            moment = f"round {self.round}" if self.round else "before round 1"
        return Fault(kind, f"{place}, {moment}" if place else moment, cause,
                     details, self.has_learned or bool(self.position))

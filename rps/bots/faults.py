"""Describing how and where a bot has failed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rps.support.errors import UserError
from rps.support.text import one_line

NOT_UTF8 = "Some of its characters cannot be read: save the file as UTF-8."
SUBMIT_IT = "Submit that file too, beside the bot."
SUBMIT_A_PACKAGE = ("Submit that file too, or the package, in node_modules "
                    "beside the bot.")
OTHER_INTERFACE = ("If the assignment asks for another interface, leave it as "
                   "it is: the teacher can fit that with --adapter.")
UNSEEN = ("That is installed, but where the sandbox cannot see it, as by pip "
          "install -e or PYTHONPATH. Install it with plain pip install.")
NOT_INSTALLED = ("If that is your own file, submit it too. If it is a "
                 "package, the machine that runs rps needs it installed.")


class Fault(NamedTuple):
    """What went wrong with a bot, described for the bot's author."""

    kind: str  # such as "timeout" or "illegal move"
    where: str
    cause: str
    # The traceback (for the bot's own files only) and the bot's last output.
    details: str = ""
    # True if the opponent's moves could have caused the fault.
    provoked: bool = False
    # The modules that the bot could not import.
    missing: Sequence[str] = ()

    def __str__(self) -> str:
        where = f" ({self.where})" if self.where else ""
        return one_line(f"{self.kind}{where}: {self.cause}")

    def noting(self, note: str) -> "Fault":
        """Return a copy of this fault, with a sentence added to its cause."""
        return self._replace(cause=f"{self.cause.rstrip('.')}. {note}")

    def detail_lines(self) -> list[str]:
        """Return the lines of the details, escaped for display."""
        return [one_line(line.expandtabs(4))
                for line in self.details.splitlines()]


def missing_packages(faults: Iterable[Fault]) -> str:
    """Return one message for the teacher that lists every failed import."""
    absent: set[str] = set()
    unseen: set[str] = set()
    for fault in faults:
        (unseen if UNSEEN in fault.cause else absent).update(fault.missing)
    advice = ("If one is a package, that is no student's mistake: install it, "
              "and run this again. If it is a module of yours, put it in "
              "shared/.")
    return " ".join(f"Missing imports: {', '.join(sorted(names))}. {text}"
                    for names, text in ((absent, advice), (unseen, UNSEEN))
                    if names)


class BotFailed(UserError):
    """Raised to end a match, because the bot called `name` has failed."""

    def __init__(self, name: str, fault: Fault) -> None:
        super().__init__("\n    ".join(
            [f"{one_line(name)} failed: {fault}", *fault.detail_lines()]))
        self.name, self.fault = name, fault


class Moment:
    """Tracks a bot's progress in a match, to say when a fault happened."""

    # The current round, or 0 before the bot has started. In Nim, this is the
    # number of turns on which the bot has been asked to move.
    round = 0
    position: tuple[int, ...] = ()
    # True once the bot has been told one of its opponent's moves.
    has_learned = False

    def start(self) -> None:
        self.round = max(self.round, 1)

    def reach(self, position: tuple[int, ...]) -> None:
        self.position = position
        self.round += 1

    def fault(self, kind: str, cause: str, place: str = "",
              details: str = "") -> Fault:
        """Return a Fault for this round. `place` is the file and line."""
        if self.position:
            when = f"position {self.position}"
        else:
            when = f"round {self.round}" if self.round else "before round 1"
        return Fault(kind, f"{place}, {when}" if place else when, cause,
                     details, self.has_learned or bool(self.position))

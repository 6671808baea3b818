"""Every way a bot can fail has a name, a place and a cause."""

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


def missing_packages(faults: Iterable[Fault]) -> str:
    """Tell a teacher, once, of all that the bots could not import."""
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
    """Ends a match, because the bot called `name` cannot go on."""

    def __init__(self, name: str, fault: Fault) -> None:
        super().__init__("\n    ".join(
            [f"{one_line(name)} failed: {fault}", *fault.detail_lines()]))
        self.name, self.fault = name, fault


class Moment:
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
            when = f"position {self.position}"
        else:
            when = f"round {self.round}" if self.round else "before round 1"
        return Fault(kind, f"{place}, {when}" if place else when, cause,
                     details, self.has_learned or bool(self.position))

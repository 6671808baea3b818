"""The kinds of bot. Each has a name, a version, and a way to start."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, ClassVar

from rps.games.kind import Kind
from rps.host.faults import BotFailed, Fault
from rps.runner.local import running_here
from rps.runner.process import BotProcess, HostProcess, ProgramProcess
from rps.runner.remote import RemotePlayer

SeededPlayer = Callable[[int], Any]  # gives a player for one game


@dataclass(frozen=True, kw_only=True)
class Bot(ABC):
    """Enough to start a bot afresh. Equal bots are one, by any name."""

    name: str = field(compare=False)
    who: str = field(default="", compare=False)  # what to type to get just it
    # Its name before a namesake made that longer, which its seeds still use.
    short_name: str = field(default="", compare=False)
    format: str = ""  # as shown to people
    version: str = ""  # changes when the bot does
    path: str = ""  # of its file or folder, if it has one
    fault: Fault | None = None  # if it is known to be broken

    can_travel: ClassVar[bool] = True  # to a worker, or to a cluster

    @property
    def seed_name(self) -> str:
        """What seeds are derived from: no other entrant can change it."""
        return self.short_name or self.name

    def broken_by(self, fault: Fault) -> "BrokenBot":
        return BrokenBot(name=self.name, who=self.who, format=self.format,
                         version=self.version, path=self.path, fault=fault)

    @abstractmethod
    def running(self, kind: Kind, rounds: int | None, seconds: float | None
                ) -> AbstractContextManager[SeededPlayer]:
        """Run the bot for one match, of one game or several."""


@dataclass(frozen=True, kw_only=True)
class BuiltInBot(Bot):
    """A player that comes with rps."""

    player: str  # its name in the table

    def running(self, kind: Kind, rounds: int | None, seconds: float | None
                ) -> AbstractContextManager[SeededPlayer]:
        def new_player(seed: int) -> Any:
            player = kind.players[self.player]()
            player.rng.seed(seed)
            return player
        return nullcontext(new_player)


@dataclass(frozen=True, kw_only=True)
class ClassBot(Bot):
    """A class of this very process, such as one typed in the REPL."""

    player_class: type

    can_travel = False

    def running(self, kind: Kind, rounds: int | None, seconds: float | None
                ) -> AbstractContextManager[SeededPlayer]:
        return running_here(self.name, self.player_class, kind, rounds,
                            seconds)


@dataclass(frozen=True, kw_only=True)
class HostedBot(Bot):
    """Python code, which rps.host runs through one of its adapters."""

    adapter: str
    entry: str  # the class or function that plays

    def running(self, kind: Kind, rounds: int | None, seconds: float | None
                ) -> AbstractContextManager[SeededPlayer]:
        job = {"game": kind.name, "path": self.path, "adapter": self.adapter,
               "entry": self.entry}
        return _playing(HostProcess(self.name, job, rounds, seconds), kind,
                        rounds)


@dataclass(frozen=True, kw_only=True)
class ProgramBot(Bot):
    """A command that speaks the line protocol."""

    command: tuple[str, ...]

    def running(self, kind: Kind, rounds: int | None, seconds: float | None
                ) -> AbstractContextManager[SeededPlayer]:
        return _playing(ProgramProcess(self.name, list(self.command), rounds,
                                       seconds), kind, rounds)


@dataclass(frozen=True, kw_only=True)
class BrokenBot(Bot):
    """One that is only there to be reported."""

    fault: Fault

    def running(self, kind: Kind, rounds: int | None, seconds: float | None
                ) -> AbstractContextManager[SeededPlayer]:
        raise BotFailed(self.name, self.fault)


@contextmanager
def _playing(process: BotProcess, kind: Kind,
             rounds: int | None) -> Iterator[SeededPlayer]:
    try:
        yield lambda seed: RemotePlayer(process, kind, seed, rounds)
        process.finish()
    finally:
        process.close()

"""The kinds of bot. Each has a name, a version, and a way to start."""

import os
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any, ClassVar, NamedTuple

from rps.host.faults import BotFailed, Fault
from rps.host.observer import EVERYTHING
from rps.runner import sandbox
from rps.runner.handin import HandIn, digest, own_version
from rps.runner.hosted import HostProcess
from rps.runner.launch import Job, python_running
from rps.runner.local import running_here
from rps.runner.process import BotProcess
from rps.runner.program import LabProcess, ProgramProcess
from rps.runner.remote import RemoteHostedPlayer, RemotePlayer
from rps.runner.terms import Seen, Terms

# Optimising early, or at length, costs Java more than a usual match repays.
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=20",
               "-Xms16m", "-Dsun.reflect.inflationThreshold=100000")

SeededPlayer = Callable[[int], Any]  # gives a player for one game
Running = AbstractContextManager[SeededPlayer]


class Student(NamedTuple):
    """Whose work a bot is. Only a platform's download tells the rest."""

    name: str
    id: str = ""
    is_late: bool = False


@dataclass(frozen=True, kw_only=True)
class Bot(ABC):
    """Enough to start a bot afresh. Equal bots are one, by any name."""

    name: str = field(compare=False)
    who: str = field(default="", compare=False)  # what to type to get just it
    # Its name before a namesake made that longer, which its seeds still use.
    short_name: str = field(default="", compare=False)
    format: str = ""  # what plays, as shown to people
    path: str = ""  # of its file or folder, if it has one
    hand_in: HandIn | None = field(default=None, compare=False)
    student: Student | None = field(default=None, compare=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    fault: Fault | None = None  # if it is known to be broken
    # Stands in for what cannot be digested, so no later run can match it.
    this_run: str = field(default_factory=token_hex, compare=False)

    can_travel: ClassVar[bool] = True  # to a worker, or to a cluster
    always_reads: ClassVar[tuple[str, ...]] = ()

    @property
    def seed_name(self) -> str:
        """What seeds are derived from: no other entrant can change it."""
        return self.short_name or self.name

    @property
    def sort_key(self) -> str:
        """Orders namesakes."""
        return self.who

    def version(self, read: Iterable[str] = ()) -> str:
        """Digest all that decides its play, with the paths it has `read`."""
        return digest(own_version(), self.seed_name, self.format,
                      self._substance([*self.always_reads, *read]))

    def broken_by(self, fault: Fault) -> "BrokenBot":
        return BrokenBot(name=self.name, who=self.who, format=self.format,
                         path=self.path, hand_in=self.hand_in,
                         student=self.student, fault=fault)

    @abstractmethod
    def running(self, terms: Terms, seen: Seen) -> Running:
        """Run the bot for one match, of one game or several."""

    def _substance(self, read: list[str]) -> object:
        if self.hand_in is None:
            return None
        is_sandboxed = self.hand_in.shared is not None
        return is_sandboxed, self.hand_in.contents(read) or self.this_run

    def _placed(self, job: Job, terms: Terms) -> Job:
        """Give a job this bot's folder, and the sandbox if one is wanted."""
        hand_in = self.hand_in
        if hand_in:
            # Its own file is not copied: that would slow every match.
            hidden = [os.path.basename(self.path)]
            if not terms.sandbox:  # which hides rivals, and even their names
                hidden += hand_in.hidden
            job = job._replace(folder=hand_in.folder, hidden=hidden)
        if not terms.sandbox:
            return job
        readable = hand_in.readable if hand_in else filter(None, [self.path])
        command = [*sandbox.wrapper(readable, *job.command[:1]),
                   *python_running("rps.host.start")]
        return job._replace(sandbox=(command, sandbox.environment()))


@dataclass(frozen=True, kw_only=True)
class BuiltInBot(Bot):
    """A player that comes with rps."""

    player: str  # its name in the table

    def running(self, terms: Terms, seen: Seen) -> Running:
        def new_player(seed: int) -> Any:
            player = terms.kind.players[self.player]()
            player.rng.seed(seed)
            return player
        return nullcontext(new_player)


@dataclass(frozen=True, kw_only=True)
class ClassBot(Bot):
    """A class of this very process, such as one typed in the REPL."""

    player_class: type
    sketch: str

    can_travel = False

    @property
    def sort_key(self) -> str:
        return self.sketch

    def running(self, terms: Terms, seen: Seen) -> Running:
        return running_here(self.name, self.player_class, terms)

    def _substance(self, read: list[str]) -> object:
        return self.this_run  # it may depend on anything in the process


@dataclass(frozen=True, kw_only=True)
class HostedBot(Bot):
    """Python code, which rps.host runs through one of its adapters."""

    adapter: str = ""
    entry: str = ""  # the class or function that plays

    def running(self, terms: Terms, seen: Seen) -> Running:
        return _playing(self.start(terms, seen), RemoteHostedPlayer)

    def start(self, terms: Terms, seen: Seen, **more: object) -> HostProcess:
        on_own_rps = list(self.hand_in.on_own_rps if self.hand_in else ())
        orders = {"path": self.path, "adapter": self.adapter,
                  "entry": self.entry, "terms": terms._asdict(),
                  "on_own_rps": on_own_rps, **more}
        job = self._placed(Job([], orders, {}), terms)
        return HostProcess(self.name, job, terms, seen)


@dataclass(frozen=True, kw_only=True)
class ProgramBot(Bot):
    """A command that speaks the line protocol."""

    command: tuple[str, ...]

    always_reads = (EVERYTHING,)  # for all that can be seen
    process: ClassVar[type[ProgramProcess]] = ProgramProcess

    def running(self, terms: Terms, seen: Seen) -> Running:
        return _playing(self.process(self.name, self.job(terms), terms, seen),
                        RemotePlayer)

    def job(self, terms: Terms) -> Job:
        return self._placed(Job(list(self.command), None, {}), terms)

    def _substance(self, read: list[str]) -> object:
        return super()._substance(read) or self.this_run


@dataclass(frozen=True, kw_only=True)
class JavaBot(ProgramBot):
    """A compiled program, which carries its classes to any machine."""

    files: tuple[tuple[str, bytes], ...] = field(repr=False)

    def job(self, terms: Terms) -> Job:
        return super().job(terms)._replace(files={
            name: b64encode(content).decode() for name, content in self.files})

    def _substance(self, read: list[str]) -> object:
        return super()._substance(read), self.files


@dataclass(frozen=True, kw_only=True)
class LabBot(JavaBot):
    """A class with makeMove, which Lab.java plays."""

    process = LabProcess


@dataclass(frozen=True, kw_only=True)
class BrokenBot(Bot):
    """One that is only there to be reported."""

    fault: Fault

    def running(self, terms: Terms, seen: Seen) -> Running:
        raise BotFailed(self.name, self.fault)


@contextmanager
def _playing(process: BotProcess,
             player: Callable[[Any, int], Any]) -> Iterator[SeededPlayer]:
    try:
        yield lambda seed: player(process, seed)
        process.finish()
    finally:
        process.close()

"""The kinds of bot. Each has a name, a version, and a way to start."""

import os
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
)
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex
from typing import Any, ClassVar, NamedTuple

from rps.classroom.bots.in_process import WatchedRandom, running_here
from rps.classroom.bots.launch import Job
from rps.classroom.bots.options import Observed, RunOptions
from rps.classroom.bots.process import BotProcess, KeptWarm
from rps.classroom.bots.protocol import (
    HostProcess,
    LabProcess,
    ProgramProcess,
    RemoteHostedPlayer,
    RemotePlayer,
)
from rps.classroom.bots.version import Submission, digest, digests, rps_version
from rps.classroom.faults import BotFailed, Fault
from rps.classroom.folders import walk

# Optimising at length costs Java more than a usual match repays.
QUICK_START = ("-XX:TieredStopAtLevel=1", "-Xms16m",
               "-Dsun.reflect.inflationThreshold=100000")

SeededPlayer = Callable[[int], Any]  # gives a player for one game
Running = AbstractContextManager[SeededPlayer]


class Student(NamedTuple):
    """Whose work a bot is. Only a platform's download tells the rest."""

    name: str
    id: str = ""
    is_late: bool = False
    full_name: str = ""  # if `name` is only a user name

    def __str__(self) -> str:
        return (f"{self.full_name} ({self.name})" if self.full_name
                else self.name)


@dataclass(frozen=True, kw_only=True)
class Bot(ABC):
    """Enough to start a bot afresh. Equal bots are one, by any name."""

    name: str = field(compare=False)
    who: str = field(default="", compare=False)  # what to type to get just it
    # Its name before a namesake made that longer, which its seeds still use.
    short_name: str = field(default="", compare=False)
    format: str = ""  # what plays, as shown to people
    path: str = ""  # of its file or folder, if it has one
    submission: Submission | None = field(default=None, compare=False)
    student: Student | None = field(default=None, compare=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    fault: Fault | None = None  # if it is known to be broken
    installation: str = field(default="", compare=False)  # as a digest
    # Stands in for what cannot be digested, so no later run can match it.
    this_run: str = field(default_factory=token_hex, compare=False)

    is_picklable: ClassVar[bool] = True  # so that a worker can play it

    @property
    def seed_name(self) -> str:
        """What seeds are derived from: no other entrant can change it."""
        return self.short_name or self.name

    @property
    def sort_key(self) -> str:
        """Orders namesakes."""
        return self.who

    @property
    def program(self) -> str:
        """What runs it, if that is not this Python."""
        return ""

    def version(self, options: RunOptions) -> str:
        """Digest all that it is given, and all that runs it."""
        return digest(rps_version(), self.installation, self.seed_name,
                      self.format, self._contents(options))

    def is_slow_to_start(self, options: RunOptions) -> bool:
        return False

    def broken_by(self, fault: Fault) -> "BrokenBot":
        return BrokenBot(name=self.name, who=self.who, format=self.format,
                         path=self.path, submission=self.submission,
                         student=self.student, fault=fault)

    @abstractmethod
    def running(self, options: RunOptions, seen: Observed,
                warm: KeptWarm | None = None) -> Running:
        """Run the bot for one match, of one game or several."""

    def _contents(self, options: RunOptions) -> object:
        return None


@dataclass(frozen=True, kw_only=True)
class BuiltInBot(Bot):
    """A player that comes with rps."""

    player: str  # its name in the table

    @contextmanager
    def running(self, options: RunOptions, seen: Observed,
                warm: KeptWarm | None = None) -> Iterator[SeededPlayer]:
        def new_player(seed: int) -> Any:
            player = options.game_type.players[self.player]()
            player.rng = WatchedRandom(seed).watched(seen)
            return player

        seen.may_vary = False
        yield new_player


@dataclass(frozen=True, kw_only=True)
class ClassBot(Bot):
    """A class of this very process, such as one typed in the REPL."""

    player_class: type
    fingerprint: str

    is_picklable = False

    @property
    def sort_key(self) -> str:
        return self.fingerprint

    def running(self, options: RunOptions, seen: Observed,
                warm: KeptWarm | None = None) -> Running:
        return running_here(self.name, self.player_class, options, seen)

    def _contents(self, options: RunOptions) -> object:
        return self.this_run  # it may depend on anything in the process


@dataclass(frozen=True, kw_only=True)
class ProcessBot(Bot):
    """One that plays in a process of its own, in a copy of its files."""

    also_reads: tuple[str, ...] = ()  # paths that the user gave it
    # More files for its copy: compiled classes, or what a notebook writes.
    made: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)

    def is_slow_to_start(self, options: RunOptions) -> bool:
        return options.sandbox

    def _contents(self, options: RunOptions) -> object:
        originals = self.submission.originals if self.submission else {}
        others = [file for path in self.also_reads
                  for file in walk(Path(path))]
        return (options.sandbox, list(originals), self.made,
                digests([*originals.values(), *others]))

    def _with_files(self, job: Job) -> Job:
        job = job._replace(readable=self.also_reads, made={
            name: b64encode(content).decode() for name, content in self.made})
        if not (given := self.submission):
            return job
        return job._replace(
            originals={given.in_copy(name): path
                       for name, path in given.originals.items()},
            folder=given.in_copy(os.path.relpath(given.folder, given.root)))

    @contextmanager
    def advising(self) -> Iterator[None]:
        """Tell a bot that lacks a file, if that file has been withheld."""
        try:
            yield
        except BotFailed as failure:
            if failure.name != self.name or not self.submission:
                raise
            raise BotFailed(self.name, failure.fault.given_all_but(
                self.submission.withheld)) from None

    @contextmanager
    def _playing(self, process: BotProcess, player: Callable[[Any, int], Any]
                 ) -> Iterator[SeededPlayer]:
        with closing(process), self.advising():
            yield lambda seed: player(process, seed)
            process.finish()


@dataclass(frozen=True, kw_only=True)
class HostedBot(ProcessBot):
    """Python code, which python_host runs through one of its adapters."""

    adapter: str = ""
    entry: str = ""  # the class or function that plays
    script: str = ""  # the one of its `made` files that has it, if any does

    def running(self, options: RunOptions, seen: Observed,
                warm: KeptWarm | None = None) -> Running:
        return self._playing(self.start(options, seen, warm),
                             RemoteHostedPlayer)

    def start(self, options: RunOptions, seen: Observed,
              warm: KeptWarm | None = None, **more: object) -> HostProcess:
        orders = {"path": self.path, "adapter": self.adapter,
                  "entry": self.entry, "options": options._asdict(), **more}
        if given := self.submission:
            top = os.path.relpath(given.root, given.folder)
            orders |= {
                "path": self.script or os.path.basename(self.path),
                "above": [os.pardir, top], "is_alone": given.is_alone,
                "unhidden": given.unhidden, "on_own_rps": given.on_own_rps}
        return HostProcess(self.name, self._with_files(Job([], orders)),
                           options, seen, warm)


@dataclass(frozen=True, kw_only=True)
class ProgramBot(ProcessBot):
    """A command that speaks the line protocol."""

    command: tuple[str, ...]

    @property
    def program(self) -> str:
        return self.command[0]

    @property
    def job(self) -> Job:
        return self._with_files(Job(list(self.command)))

    def running(self, options: RunOptions, seen: Observed,
                warm: KeptWarm | None = None) -> Running:
        return self._playing(ProgramProcess(self.name, self.job, options, seen,
                                            warm), RemotePlayer)

    def _contents(self, options: RunOptions) -> object:
        # What a program reads cannot be seen. A student's has little to reach
        # for, but one that is named by itself may well read the user's files.
        may_reach = not self.submission or (self.submission.is_alone
                                            and not options.sandbox)
        return super()._contents(options), may_reach and self.this_run


@dataclass(frozen=True, kw_only=True)
class LabBot(ProgramBot):
    """A class with makeMove, which Lab.java plays, match after match."""

    def is_slow_to_start(self, options: RunOptions) -> bool:
        return True

    @contextmanager
    def running(self, options: RunOptions, seen: Observed,
                warm: KeptWarm | None = None) -> Iterator[SeededPlayer]:
        with ExitStack() as stack, self.advising():
            warm = warm or stack.enter_context(KeptWarm())
            if not isinstance(process := warm.process, LabProcess):
                process = warm.enter_context(closing(LabProcess(
                    self.name, self.job, options, seen, warm)))
            warm.process, process.seen = None, seen
            yield lambda seed: RemotePlayer(process, seed)
            if process.begin_again():
                warm.process = process
            else:
                process.close()


@dataclass(frozen=True, kw_only=True)
class BrokenBot(Bot):
    """One that is only there to be reported."""

    fault: Fault

    def running(self, options: RunOptions, seen: Observed,
                warm: KeptWarm | None = None) -> Running:
        raise BotFailed(self.name, self.fault)

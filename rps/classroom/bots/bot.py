"""The kinds of bot. Each has a name, a version, and a way to start."""

import os
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any, ClassVar, NamedTuple

from rps.classroom.bots import sandbox
from rps.classroom.bots.in_process import running_here
from rps.classroom.bots.launch import Job, python_running
from rps.classroom.bots.options import Observed, RunOptions
from rps.classroom.bots.process import BotProcess
from rps.classroom.bots.protocol import (
    HostProcess,
    LabProcess,
    ProgramProcess,
    RemoteHostedPlayer,
    RemotePlayer,
)
from rps.classroom.bots.version import Played, Submission, digest, rps_version
from rps.classroom.faults import BotFailed, Fault
from rps.classroom.python_host.observer import EVERYTHING, stamp_of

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
    submission: Submission | None = field(default=None, compare=False)
    student: Student | None = field(default=None, compare=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    fault: Fault | None = None  # if it is known to be broken
    # Stands in for what cannot be digested, so no later run can match it.
    this_run: str = field(default_factory=token_hex, compare=False)

    is_picklable: ClassVar[bool] = True  # so that a worker can play it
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
        return digest(rps_version(), self.seed_name, self.format,
                      self._contents([*self.always_reads, *read]))

    def broken_by(self, fault: Fault) -> "BrokenBot":
        return BrokenBot(name=self.name, who=self.who, format=self.format,
                         path=self.path, submission=self.submission,
                         student=self.student, fault=fault)

    @abstractmethod
    def running(self, options: RunOptions, seen: Observed) -> Running:
        """Run the bot for one match, of one game or several."""

    def _contents(self, read: list[str]) -> object:
        if self.submission is None:
            return None
        is_sandboxed = self.submission.shared is not None
        return is_sandboxed, self.submission.contents(read) or self.this_run

    def _placed(self, job: Job, options: RunOptions) -> Job:
        """Give a job this bot's folder, and the sandbox if one is wanted."""
        submission = self.submission
        if submission:
            # Its own file is not copied: that would slow every match.
            hidden = [os.path.basename(self.path)]
            if not options.sandbox:  # which hides rivals, and even their names
                hidden += submission.hidden
            job = job._replace(folder=submission.folder, hidden=hidden)
        if not options.sandbox:
            return job
        readable = (submission.readable if submission
                    else filter(None, [self.path]))
        command = [*sandbox.wrapper(readable, *job.command[:1]),
                   *python_running("rps.classroom.python_host.start")]
        return job._replace(sandbox=(command, sandbox.environment()))


@dataclass(frozen=True, kw_only=True)
class BuiltInBot(Bot):
    """A player that comes with rps."""

    player: str  # its name in the table

    def running(self, options: RunOptions, seen: Observed) -> Running:
        def new_player(seed: int) -> Any:
            player = options.game_type.players[self.player]()
            player.rng.seed(seed)
            return player
        return nullcontext(new_player)


@dataclass(frozen=True, kw_only=True)
class ClassBot(Bot):
    """A class of this very process, such as one typed in the REPL."""

    player_class: type
    fingerprint: str

    is_picklable = False

    @property
    def sort_key(self) -> str:
        return self.fingerprint

    def running(self, options: RunOptions, seen: Observed) -> Running:
        return running_here(self.name, self.player_class, options)

    def _contents(self, read: list[str]) -> object:
        return self.this_run  # it may depend on anything in the process


@dataclass(frozen=True, kw_only=True)
class HostedBot(Bot):
    """Python code, which python_host runs through one of its adapters."""

    adapter: str = ""
    entry: str = ""  # the class or function that plays

    def running(self, options: RunOptions, seen: Observed) -> Running:
        return _playing(self.start(options, seen), RemoteHostedPlayer)

    def start(self, options: RunOptions, seen: Observed,
              **more: object) -> HostProcess:
        on_own_rps = self.submission.on_own_rps if self.submission else ()
        orders = {"path": self.path, "adapter": self.adapter,
                  "entry": self.entry, "options": options._asdict(),
                  "on_own_rps": list(on_own_rps), **more}
        job = self._placed(Job([], orders, {}), options)
        return HostProcess(self.name, job, options, seen)


@dataclass(frozen=True, kw_only=True)
class ProgramBot(Bot):
    """A command that speaks the line protocol."""

    command: tuple[str, ...]

    always_reads = (EVERYTHING,)  # for all that can be seen
    process: ClassVar[type[ProgramProcess]] = ProgramProcess

    def running(self, options: RunOptions, seen: Observed) -> Running:
        process = self.process(self.name, self.job(options), options, seen)
        return _playing(process, RemotePlayer)

    def job(self, options: RunOptions) -> Job:
        return self._placed(Job(list(self.command), None, {}), options)

    def _contents(self, read: list[str]) -> object:
        return super()._contents(read) or self.this_run


@dataclass(frozen=True, kw_only=True)
class JavaBot(ProgramBot):
    """A compiled program, which carries its classes to any machine."""

    files: tuple[tuple[str, bytes], ...] = field(repr=False)

    def job(self, options: RunOptions) -> Job:
        return super().job(options)._replace(files={
            name: b64encode(content).decode() for name, content in self.files})

    def _contents(self, read: list[str]) -> object:
        return super()._contents(read), self.files


@dataclass(frozen=True, kw_only=True)
class LabBot(JavaBot):
    """A class with makeMove, which Lab.java plays."""

    process = LabProcess


@dataclass(frozen=True, kw_only=True)
class BrokenBot(Bot):
    """One that is only there to be reported."""

    fault: Fault

    def running(self, options: RunOptions, seen: Observed) -> Running:
        raise BotFailed(self.name, self.fault)


@contextmanager
def _playing(process: BotProcess,
             player: Callable[[Any, int], Any]) -> Iterator[SeededPlayer]:
    try:
        yield lambda seed: player(process, seed)
        process.finish()
    finally:
        process.close()


class VersionWatch:
    """Made before a bot plays, it can say afterwards which version did."""

    def __init__(self, bot: Bot) -> None:
        self._bot, self._version = bot, bot.version()
        self.seen = Observed()

    def played(self) -> Played:
        bot, stamps = self._bot, self.seen.read
        read = tuple(bot.submission.beyond(stamps)) if bot.submission else ()
        version = bot.version(read)
        has_changed = any(stamp_of(path) != stamp for path, stamp
                          in stamps.items() if path != EVERYTHING)
        if has_changed or self._version != (
                bot.version() if read else version):
            return Played("", read)
        return Played(version, read)

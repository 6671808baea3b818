"""The kinds of bot. Each has a name, files, a version and a way to start."""

import os
from base64 import b64encode
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex
from typing import Any, ClassVar, NamedTuple

from rps.bots.faults import BotFailed, Fault
from rps.bots.folders import walk
from rps.bots.games.base import NewPlayer
from rps.bots.runner import line_protocol
from rps.bots.runner.digests import digest, digests, rps_version
from rps.bots.runner.in_process import WatchedRandom, running_here
from rps.bots.runner.launch import Job
from rps.bots.runner.process import BotProcess, Runner
from rps.bots.runner.run_options import RunOptions
from rps.seats import give_rulebook


class Submission(NamedTuple):
    """What goes into a bot's copy. Every name is relative to `root`."""

    root: Path  # the folder that `own` is in, or is
    own: Path  # the file or folder that is the student's
    folder: Path  # that the bot is in
    originals: dict[str, str]  # the path of each file and folder, by name
    class_folder: Path | None = None  # None for a bot that is in no class
    withheld: tuple[str, ...] = ()  # the names of what lies near, not given
    unhidden: tuple[str, ...] = ()  # modules that some bot is named after
    on_own_rps: tuple[str, ...] = ()  # files beside it that mean their rps.py
    keeps_alive: object = None  # the owners of any temporary folders

    @property
    def is_alone(self) -> bool:
        """Whether it was named by itself, with no class."""
        return self.class_folder is None

    def in_copy(self, name: str) -> str:
        """Return where a name lies in the copy, which has room above it."""
        return os.path.normpath(os.path.join(self.root.name or "top", name))


class Student(NamedTuple):
    """Whose work a bot is. Only a platform's download tells the rest."""

    name: str
    id: str = ""
    full_name: str = ""  # if `name` is only a user name

    def __str__(self) -> str:
        return (f"{self.full_name} ({self.name})" if self.full_name
                else self.name)


@dataclass(frozen=True, kw_only=True)
class Bot:
    """Enough to start a bot afresh. Equal bots are one, by any name.

    A plain Bot cannot play: it has a `fault`, and is there to be reported.
    """

    name: str = field(compare=False)
    who: str = field(default="", compare=False)  # what to type to get just it
    # Its name before a namesake made that longer. Its seeds come from this.
    seed_name: str = field(default="", compare=False)
    format: str = ""  # what plays, as shown to people
    path: str = ""  # of its file or folder, if it has one
    command: tuple[str, ...] = ()  # that runs it, unless this Python does
    submission: Submission | None = field(default=None, compare=False)
    student: Student | None = field(default=None, compare=False)
    is_late: bool = field(default=False, compare=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    fault: Fault | None = None
    installation: str = field(default="", compare=False)  # as a digest
    # Stands in for what cannot be digested, so no later run can match it.
    this_run: str = field(default_factory=token_hex, compare=False)
    row_names: ClassVar[tuple[str, ...]] = ()  # unless Nim's rows are numbers

    @property
    def title(self) -> str:
        return f"{self.name} ({self.format})" if self.format else self.name

    @property
    def short_name(self) -> str:
        """What its author calls it."""
        return self.name

    @property
    def class_name(self) -> str:
        """The name of the class that plays, if the bot is one."""
        kind, _, name = self.format.partition(" ")
        return name if kind == "class" else ""

    def version(self, options: RunOptions) -> str:
        """Digest all that it is given, and all that runs it."""
        return digest(rps_version(), self.installation, self.seed_name,
                      self.format, self._contents(options))

    def is_slow_to_start(self, options: RunOptions) -> bool:
        return False

    def broken_by(self, fault: Fault) -> "Bot":
        return Bot(name=self.name, who=self.who, format=self.format,
                   path=self.path, submission=self.submission,
                   student=self.student, is_late=self.is_late, fault=fault)

    def running(self, runner: Runner) -> AbstractContextManager[NewPlayer]:
        """Run the bot for one match, of one game or several."""
        assert self.fault
        raise BotFailed(self.name, self.fault)

    def _contents(self, options: RunOptions) -> object:
        return None


@dataclass(frozen=True, kw_only=True)
class BuiltInBot(Bot):
    """A player that comes with rps."""

    player: str  # its name in the table

    @contextmanager
    def running(self, runner: Runner) -> Iterator[NewPlayer]:
        def new_player(seed: int) -> Any:
            player = game_type.players[self.player]()
            if game_type.moves:
                give_rulebook(game_type.rulebook, player)
            player.rng = WatchedRandom(seed).watched(runner)
            return player

        runner.may_vary, game_type = False, runner.options.game_type
        yield new_player


@dataclass(frozen=True, kw_only=True)
class ClassBot(Bot):
    """A class of this very process, as in the REPL. No worker can play it."""

    player_class: type

    def running(self, runner: Runner) -> AbstractContextManager[NewPlayer]:
        return running_here(self.name, self.player_class, runner)

    def _contents(self, options: RunOptions) -> object:
        return self.this_run  # it may depend on anything in the process


@dataclass(frozen=True, kw_only=True)
class ProgramBot(Bot):
    """A command that speaks the line protocol, run in a copy of its files."""

    also_reads: tuple[str, ...] = ()  # paths that the user gave it
    # More files for its copy: compiled classes, or what a notebook writes.
    made: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)

    def is_slow_to_start(self, options: RunOptions) -> bool:
        return options.sandbox

    @contextmanager
    def running(self, runner: Runner) -> Iterator[NewPlayer]:
        with closing(self.start(runner)) as process:
            yield lambda seed: line_protocol.RemotePlayer(process, seed)
            process.check_limits()
            process.finish()

    def start(self, runner: Runner) -> BotProcess:
        return line_protocol.ProgramProcess(self.name, self.job(), runner)

    def job(self, host: dict[str, Any] | None = None) -> Job:
        job = Job(list(self.command), host, readable=self.also_reads, made={
            name: b64encode(content).decode() for name, content in self.made})
        if not (given := self.submission):
            return job
        return job._replace(
            originals={given.in_copy(name): path
                       for name, path in given.originals.items()},
            folder=given.in_copy(os.path.relpath(given.folder, given.root)),
            withheld=given.withheld)

    def _contents(self, options: RunOptions) -> object:
        given = self.submission
        originals = given.originals if given else {}
        others = [file for path in self.also_reads
                  for file in walk(Path(path))]
        # What a program reads cannot be seen. A student's has little to reach
        # for, but one that is named by itself may well read the user's files.
        may_reach = not given or given.is_alone and not options.sandbox
        return (options.sandbox, list(originals), self.made,
                digests([*originals.values(), *others]),
                self.this_run if self.command and may_reach else "")


@dataclass(frozen=True, kw_only=True)
class HostedBot(ProgramBot):
    """Python code, which python_host runs through one of its adapters."""

    adapter: str = ""
    entry: str = ""  # the class or function that plays
    script: str = ""  # the one of its `made` files that has it, if any does

    @property
    def short_name(self) -> str:
        return self.entry if self.adapter == "class" else self.name

    def start(self, runner: Runner,
              **more: object) -> line_protocol.HostProcess:
        orders = {"path": self.path, "adapter": self.adapter, **more,
                  "entry": self.entry, "options": runner.options._asdict()}
        if given := self.submission:
            top = os.path.relpath(given.root, given.folder)
            orders |= {
                "path": self.script or os.path.basename(self.path),
                "above": [os.pardir, top], "is_alone": given.is_alone,
                "unhidden": given.unhidden, "on_own_rps": given.on_own_rps}
        return line_protocol.HostProcess(self.name, self.job(orders), runner)


@dataclass(frozen=True, kw_only=True)
class LabBot(ProgramBot):
    """A class with makeMove, which Lab.java plays, match after match."""

    row_names = ("Row.TOP", "Row.MIDDLE", "Row.BOTTOM")

    def is_slow_to_start(self, options: RunOptions) -> bool:
        return True

    @contextmanager
    def running(self, runner: Runner) -> Iterator[NewPlayer]:
        process, runner.idle_process = runner.idle_process, None
        if not isinstance(process, line_protocol.LabProcess):
            process = line_protocol.LabProcess(self.name, self.job(), runner)
            runner.callback(process.close)
        yield lambda seed: line_protocol.RemotePlayer(process, seed)
        process.check_limits()
        if process.begin_again():
            runner.idle_process = process
        else:
            process.close()

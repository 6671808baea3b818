"""A class for each kind of bot, which can start the bot and hash its files."""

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
    """The files that are copied into a temporary folder for a bot to run in.

    The names of the files are relative to `root`.
    """

    root: Path  # the same as `own`, or the parent folder if `own` is a file
    own: Path  # the student's own file or folder
    folder: Path  # the folder that contains the bot's file
    originals: dict[str, str]  # {file name: path of the original file}
    # The folder of all the students' submissions, or None for a lone bot.
    class_folder: Path | None = None
    # The names of nearby files that the bot is not given.
    withheld: tuple[str, ...] = ()
    # Installed modules that take priority over a bot's file of the same name.
    # For example, a bot called random.py can still import Python's `random`.
    unhidden: tuple[str, ...] = ()
    # Files whose "import rps" loads the student's own rps.py.
    uses_own_rps: tuple[str, ...] = ()
    # The object that owns any temporary folders. Keeping a reference to it
    # stops garbage collection from deleting those folders.
    keeps_alive: object = None

    @property
    def is_alone(self) -> bool:
        """True if the bot was given alone, not in a folder of submissions."""
        return self.class_folder is None

    def in_copy(self, name: str) -> str:
        """Return the path of the file `name` inside the temporary folder.

        The bot's files are copied into a subfolder, so that even a name such
        as ../data.txt stays inside the temporary folder.
        """
        return os.path.normpath(os.path.join(self.root.name or "top", name))


class Student(NamedTuple):
    """The author of a bot.

    `id` is known only if the work was downloaded from a course platform.
    """

    name: str
    id: str = ""
    full_name: str = ""  # set if `name` is only a user name

    def __str__(self) -> str:
        return (f"{self.full_name} ({self.name})" if self.full_name
                else self.name)


@dataclass(frozen=True, kw_only=True)
class Bot:
    """A description of a bot, from which it can be started for any match.

    Two Bots are equal if they run the same code, even under different names.
    Only subclasses can play. A plain Bot represents a broken bot, and has a
    `fault` to report.
    """

    name: str = field(compare=False)
    # The command-line argument that selects just this bot.
    who: str = field(default="", compare=False)
    # The bot's original name, from which its seeds are derived. It stays the
    # same when `name` is changed to tell apart two bots with the same name.
    seed_name: str = field(default="", compare=False)
    format: str = ""  # a description, such as "class MyBot"
    path: str = ""  # the bot's file or folder, if it has one
    # The command that runs the bot. It is empty for a Python bot.
    command: tuple[str, ...] = ()
    submission: Submission | None = field(default=None, compare=False)
    student: Student | None = field(default=None, compare=False)
    is_late: bool = field(default=False, compare=False)
    warnings: tuple[str, ...] = field(default=(), compare=False)
    fault: Fault | None = None
    # A hash of the language's version and its installed packages.
    installation: str = field(default="", compare=False)
    # A random token, for a bot that depends on something rps cannot hash. It
    # makes version() differ in each run, so old results are never reused.
    this_run: str = field(default_factory=token_hex, compare=False)
    # The bot's names for Nim's rows, or () if it uses numbers.
    row_names: ClassVar[tuple[str, ...]] = ()

    @property
    def title(self) -> str:
        return f"{self.name} ({self.format})" if self.format else self.name

    @property
    def short_name(self) -> str:
        """The name that the bot's author would use for it."""
        return self.name

    @property
    def class_name(self) -> str:
        """The name of the bot's Python class, or "" if it is not a class."""
        kind, _, name = self.format.partition(" ")
        return name if kind == "class" else ""

    def version(self, options: RunOptions) -> str:
        """Return a hash of the bot's files and the software that runs it."""
        return digest(rps_version(), self.installation, self.seed_name,
                      self.format, self._contents(options))

    def is_slow_to_start(self, options: RunOptions) -> bool:
        return False

    def broken_by(self, fault: Fault) -> "Bot":
        return Bot(name=self.name, who=self.who, format=self.format,
                   path=self.path, submission=self.submission,
                   student=self.student, is_late=self.is_late, fault=fault)

    def running(self, runner: Runner) -> AbstractContextManager[NewPlayer]:
        """Start the bot for one match.

        The context manager yields a function that takes a seed and returns a
        player for one game. A match of Nim has several games.
        """
        assert self.fault
        raise BotFailed(self.name, self.fault)

    def _contents(self, options: RunOptions) -> object:
        return None


@dataclass(frozen=True, kw_only=True)
class BuiltInBot(Bot):
    """A player that comes with rps."""

    player: str  # the player's name in catalogue.py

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
    """A Python class in this process, such as one typed in the REPL.

    It cannot be sent to a worker process.
    """

    player_class: type

    def running(self, runner: Runner) -> AbstractContextManager[NewPlayer]:
        return running_here(self.name, self.player_class, runner)

    def _contents(self, options: RunOptions) -> object:
        # A bot that is defined in this process has no files to hash. Return a
        # random token instead, so that later runs never reuse its results.
        return self.this_run


@dataclass(frozen=True, kw_only=True)
class ProgramBot(Bot):
    """A bot that runs as a separate program, and uses the line protocol.

    It runs in a temporary folder, which holds a copy of its files.
    """

    also_reads: tuple[str, ...] = ()  # extra paths from the command line
    # Extra files to create: compiled classes, or files written by a notebook.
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
        # If the program might read files that are not hashed here, include the
        # random `this_run` token, so that its results are never reused. A
        # program in a sandbox, or in a folder of submissions, is assumed to
        # read only its own files.
        may_reach = not given or given.is_alone and not options.sandbox
        return (options.sandbox, list(originals), self.made,
                digests([*originals.values(), *others]),
                self.this_run if self.command and may_reach else "")


@dataclass(frozen=True, kw_only=True)
class HostedBot(ProgramBot):
    """A Python bot in a file, which rps.bots.python_host runs."""

    adapter: str = ""
    entry: str = ""  # the class or function that plays
    # The name of the bot's file, if a notebook's %%writefile cell creates it.
    script: str = ""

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
                "unhidden": given.unhidden, "uses_own_rps": given.uses_own_rps}
        return line_protocol.HostProcess(self.name, self.job(orders), runner)


@dataclass(frozen=True, kw_only=True)
class LabBot(ProgramBot):
    """A Java class with a makeMove method, which Lab.java runs.

    One Java process is reused for as many matches as possible.
    """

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

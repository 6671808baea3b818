"""The kinds of bot. Each class can start its bot and hash the bot's files."""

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
    """A bot's files, which are copied to a temporary folder before it runs.

    The file names in `originals` are relative to `root`.
    """

    # The parent folder of `own`. If `own` is a folder and `class_folder` is
    # None, this is `own` itself.
    root: Path
    own: Path  # the student's own file or folder
    folder: Path  # the folder that contains the bot's file
    originals: dict[str, str]  # {file name: path of the original file}
    # The folder of all the students' submissions, or None if the bot does not
    # come from such a folder.
    class_folder: Path | None = None
    # The names of files that are not copied, such as classmates' submissions.
    # They are used to explain a "file not found" error.
    withheld: tuple[str, ...] = ()
    # Installed modules that take priority over a bot's file of the same name.
    # For example, a bot called random.py can still import Python's `random`.
    unhidden: tuple[str, ...] = ()
    # Files in which `import rps` means the student's rps.py, not this package.
    uses_own_rps: tuple[str, ...] = ()
    # The object that owns any temporary folders. Keeping a reference to it
    # stops garbage collection from deleting those folders.
    keeps_alive: object = None

    @property
    def is_alone(self) -> bool:
        """True unless the bot comes from a folder of students' submissions."""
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
    full_name: str = ""  # the real name, if `name` is a login name

    def __str__(self) -> str:
        return (f"{self.full_name} ({self.name})" if self.full_name
                else self.name)


@dataclass(frozen=True, kw_only=True)
class Bot:
    """The information needed to start a bot for a match.

    Two Bots are equal if they run the same code from the same path, even under
    different names. Only subclasses can play. An instance of Bot itself is a
    broken bot, and its `fault` says what is wrong.
    """

    name: str = field(compare=False)
    # The command-line argument that selects just this bot.
    who: str = field(default="", compare=False)
    # The bot's original name, which is used to derive its random seeds. If two
    # bots have the same name, rps changes `name`, but not `seed_name`.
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
    # A hash of the installed Python, Java or Node: its version and packages.
    installation: str = field(default="", compare=False)
    # A random token. version() includes it if the bot depends on something
    # that rps cannot hash, so that results from earlier runs are not reused.
    this_run: str = field(default_factory=token_hex, compare=False)
    # What the bot calls the rows in the game of Nim, such as "Row.TOP". This
    # is empty if the bot refers to rows by number.
    row_names: ClassVar[tuple[str, ...]] = ()

    @property
    def title(self) -> str:
        return f"{self.name} ({self.format})" if self.format else self.name

    @property
    def short_name(self) -> str:
        """The class name if the bot is a Python class in a file, or `name`."""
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
    """A bot that runs as a separate program.

    It exchanges lines of text with rps (see line_protocol.py). It runs in a
    temporary folder, which holds a copy of its files.
    """

    # Files and folders that the bot may read without getting a copy, such as
    # the --adapter file.
    also_reads: tuple[str, ...] = ()
    # (name, contents) of each extra file to create in the temporary folder:
    # compiled Java classes, or files from a notebook's %%writefile cells.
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
    """A bot in a Python file. The bot is run by rps.bots.python_host."""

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
    """A Nim bot that is written as a Java class with a makeMove method.

    Lab.java, which is part of rps, loads the class and calls that method.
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

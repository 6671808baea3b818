"""The bots in a Java file, compiled once with the files that they use."""

import os
import shutil
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rps.bots.faults import BotFailed, Fault
from rps.bots.folders import SHARED, walk
from rps.bots.python_host.source import read_source
from rps.bots.runner.bot import Bot, LabBot, ProgramBot, Submission
from rps.bots.runner.run_options import RunOptions
from rps.classroom.submissions.imports import LARGEST_SOURCE
from rps.classroom.submissions.java_compiler import (
    OUR_JAVA,
    QUICK_START,
    Builder,
    JavaSource,
    compile_error,
)
from rps.support.errors import UsageError

LAB_CLASSES = ("Player", "Move", "Row", "Game")
LAB_FILES = [f"{name}.java" for name in LAB_CLASSES]
LAB_PACKAGE = "nim"
JAR, MAVENS_RESOURCES = ".bot.jar", "src/main/resources"
NO_BOT = Fault("no bot", "", "no class speaks the line protocol in a main() "
               "(rps new writes one that does) or, for Nim, has makeMove(top, "
               "middle, bottom)")


class JavaFile(NamedTuple):
    """A source, and the facts of its syntax tree."""

    path: Path
    source: JavaSource
    facts: dict[str, list[str]]

    @property
    def package(self) -> str:
        return self.facts["package"][0]

    @property
    def has_a_player(self) -> bool:
        movers = set(self.facts["makeMove"]) - set(self.facts["abstract"])
        return bool(movers or self.facts["says"]) or any(
            name not in self.facts["abstract"]
            for name in self.facts["is-a-Player"])

    def can_see(self, other: "JavaFile") -> bool:
        return other.package == self.package or (
            other.package.rpartition(".")[2] in self.facts["word"])

    def qualified(self, name: str) -> str:
        return f"{self.package}.{name}".lstrip(".")


class JavaExaminer:
    """Finds and compiles Java bots. `used` gathers the files that help."""

    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._builder = Builder(options)
        self._open: Callable[[Path], JavaFile] = cache(self._read)
        self.used: set[Path] = set()
        self._doubtful: set[str] = set()  # with a main() that never says ready

    def close(self) -> None:
        self._builder.close()

    def examine(self, file: Bot, submission: Submission,
                wanted: str) -> list[Bot]:
        """Return a file's bots, or raise BotFailed."""
        main = self._open(Path(file.path))
        if main.facts["error"]:
            raise BotFailed("", compile_error(main.facts["error"][0],
                                              [main.source]))
        parts = self._parts(main, submission)
        self.used.update(part.path for part in parts[1:]
                         if not part.has_a_player)
        # A program of the line protocol may have a makeMove of its own kind.
        is_for_the_lab = self._options.game_type.first_position and any(
            part.facts["returns-Move"] for part in parts)
        speaks = not is_for_the_lab and main.facts["main"] and any(
            part.facts["says"] for part in parts)
        players = [] if speaks else _lab_players(main, parts)
        if not players and main.path.stem in LAB_CLASSES and not speaks:
            self.used.add(main.path)  # the teacher's, needed or not
            raise BotFailed("", NO_BOT)
        choices = players or main.facts["main"][:1]
        if wanted and wanted not in choices:
            raise UsageError(f"{main.source.name} has no bot called {wanted}. "
                             f"It has: {', '.join(choices) or 'none'}")
        if not choices:
            if main.facts["extends"]:  # perhaps a player that is missing
                self._builder.compile([*(part.source for part in parts),
                                       *_missing_from_lab(parts),
                                       _ours("Lab")], is_for_lab=False)
            raise BotFailed("", NO_BOT)
        if players and not self._options.game_type.first_position:
            raise BotFailed("", Fault("no bot", "", f"{players[0]} has "
                                      "makeMove, for Nim: add --game nim"))
        sources = [part.source for part in parts]
        if not (players or speaks):
            self._doubtful.add(file.path)
        if players:
            sources = [_ours("Lab"), *sources, *_missing_from_lab(parts)]
        private = {part.source.name for part in parts
                   if part.has_a_player and not part.path.is_relative_to(
                       submission.own)}
        jar = self._builder.compile(sources, bool(players), private)
        return [_bot(file, main, name, jar, is_lab=bool(players),
                     is_named=bool(wanted or choices[1:]))
                for name in ([wanted] if wanted else choices)]

    def explained(self, bot: Bot, fault: Fault) -> Fault:
        """Say so, if what has failed to start is some other program."""
        is_no_bot = bot.path in self._doubtful and fault.kind in (
            "not ready", "no bot")
        return NO_BOT if is_no_bot else fault

    def _read(self, path: Path) -> JavaFile:
        source = JavaSource(path.name, read_source(path))
        return JavaFile(path, source, self._builder.outline(source))

    def _parts(self, main: JavaFile, submission: Submission) -> list[JavaFile]:
        """List a file, and then each one whose classes it needs."""
        parts, defined = [main], set(main.facts["class"])
        own = [self._open(path) for path in walk(submission.own)
               if path.suffix.lower() == ".java"
               and self._may_read(path, submission.own)]
        for part in parts:  # which grows
            for word in part.facts["word"]:
                if word in defined:
                    continue
                nearest = sorted(own, key=lambda each: (
                    each.path.stem != word,
                    each.path.parent != part.path.parent))
                shared = list(self._shared(word, part, submission))
                # The lab's classes are its rules, so the teacher's come first.
                for other in (shared + nearest if word in LAB_CLASSES
                              else nearest + shared):
                    if word in other.facts["class"] and part.can_see(other):
                        parts.append(other)
                        defined.update(other.facts["class"])
                        break
        return parts

    def _shared(self, word: str, user: JavaFile,
                submission: Submission) -> Iterator[JavaFile]:
        """Yield the files that Java's own layout would give for a name."""
        top = _source_root(submission.folder, user.package)
        is_own = user.path.is_relative_to(submission.own)
        class_folder = submission.class_folder or submission.root
        shared = class_folder / SHARED
        folders = [shared]
        # Of a class's own folder, only the lab is given, and what that needs.
        is_the_labs = word in LAB_CLASSES or not (
            is_own or user.path.is_relative_to(shared))
        if submission.is_alone:
            folders += [submission.root, top]
        elif is_the_labs:
            folders.append(class_folder)
        packages = ["", user.package, *(
            each.rpartition(".")[0] for each in user.facts["import"])]
        places = dict.fromkeys(
            Path(folder, *package.split("."), f"{word}.java")
            for folder in folders for package in packages)
        for path in places:
            if self._may_read(path, path.parent):
                file = self._open(path)
                if word in LAB_CLASSES and file.facts["error"]:
                    raise BotFailed("", compile_error(file.facts["error"][0],
                                                      [file.source]))
                # A teacher's Game may well name a player; a student may not.
                is_a_rival = file.has_a_player and is_own and (
                    not path.is_relative_to(shared))
                if not is_a_rival or (submission.is_alone
                                      and not self._options.sandbox):
                    yield file

    def _may_read(self, path: Path, within: Path) -> bool:
        if not os.path.isfile(path) or path.stat().st_size > LARGEST_SOURCE:
            return False
        steps = [step for step in (path, *path.parents)
                 if step.is_relative_to(within)]
        return not (self._options.sandbox and any(map(Path.is_symlink, steps)))


def _lab_players(main: JavaFile, parts: list[JavaFile]) -> list[str]:
    """Name the file's classes that have makeMove, or inherit it."""
    movers = {name for part in parts for name in part.facts["makeMove"]}
    lineage = [each.split(" ") for part in parts
               for each in part.facts["extends"]]
    for _ in lineage:  # a generation at a time
        movers.update(heir for heir, parent in lineage
                      if parent.rpartition(".")[2] in movers)
    return [name for name in main.facts["class"]
            if name in movers and name not in main.facts["abstract"]]


def _missing_from_lab(parts: list[JavaFile]) -> list[JavaSource]:
    given = {name: part.package for part in parts
             for name in part.facts["class"] if name in LAB_CLASSES}
    words = {word for part in parts for word in part.facts["word"]}
    package = next(iter(given.values()), LAB_PACKAGE if LAB_PACKAGE in words
                   else parts[0].package)
    wanted = set(LAB_CLASSES) & words - set(given)
    for name, needs in [("Game", "Player"), ("Player", "Move"),
                        ("Move", "Row")]:
        if name in wanted and needs not in given:
            wanted.add(needs)
    return [_ours(name, package) for name in sorted(wanted)]


def _ours(name: str, package: str = "") -> JavaSource:
    text = read_source(OUR_JAVA / f"{name}.java")
    return JavaSource(f"{name}.java",
                      f"package {package}; {text}" if package else text)


def _source_root(folder: Path, package: str) -> Path:
    for name in reversed(package.split(".")):
        folder = folder.parent if folder.name == name else folder
    return folder


def _as_in_an_ide(given: Submission) -> Submission:
    """Lay a project's data beside the bot too: an IDE runs it from the root.

    Any folder above the bot may be that root.
    """
    originals = dict(given.originals)
    data = [file for file in map(Path, originals.values())
            if file.suffix.lower() not in (".java", ".class", ".jar")
            and file.is_file()]
    for root in given.folder.parents:
        for file in data if root.is_relative_to(given.own) else ():
            if file.is_relative_to(root):
                place = given.folder / file.relative_to(root)
                if not (place.exists() or any(map(Path.is_file,
                                                  place.parents))):
                    originals.setdefault(os.path.relpath(place, given.root),
                                         str(file))
    return given._replace(originals=originals)


def _bot(file: Bot, main: JavaFile, name: str, jar: bytes, is_lab: bool,
         is_named: bool) -> Bot:
    java = os.path.abspath(shutil.which("java") or "java")
    folder = main.path.parent
    sources = os.path.relpath(_source_root(folder, main.package), folder)
    classes = os.pathsep.join(filter(None, [JAR, sources, MAVENS_RESOURCES,
                                            os.getenv("CLASSPATH")]))
    words = [main.qualified(name)]
    if is_lab:
        # Or the order of a HashSet would depend on the JVM's earlier matches.
        words = ["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2",
                 "rps_lab.Lab", *words, main.source.name]
    suffix = f":{name}" if is_named else ""
    return (LabBot if is_lab else ProgramBot)(
        name=file.name + suffix, who=file.who + suffix, path=file.path,
        format=f"Java, class {name}",
        submission=file.submission and _as_in_an_ide(file.submission),
        command=(java, *QUICK_START, "-cp", classes, *words),
        made=((JAR, jar),))

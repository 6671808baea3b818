"""Find the bots in a Java file, and compile them with the files they use."""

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
from rps.classroom.submissions.imports import MAX_SOURCE_BYTES
from rps.classroom.submissions.java_compiler import (
    JAVA_SOURCES,
    QUICK_START_OPTIONS,
    JavaBuilder,
    JavaSource,
    compile_error,
)
from rps.support.errors import UsageError

# The Java Nim lab is a course exercise. Its students write a class with
# makeMove(top, middle, bottom), and its teacher supplies these classes.
LAB_CLASSES = ("Player", "Move", "Row", "Game")
LAB_FILES = [f"{name}.java" for name in LAB_CLASSES]
LAB_PACKAGE = "nim"
JAR, MAVEN_RESOURCES = ".bot.jar", "src/main/resources"
NO_BOT = Fault("no bot", "", "no class speaks the line protocol in a main() "
               "(rps new writes one that does) or, for Nim, has makeMove(top, "
               "middle, bottom)")


class JavaFile(NamedTuple):
    """A Java source file, with the facts found by JavaBuilder.outline()."""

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
    """Finds and compiles Java bots.

    `used` collects the paths of helper files: Java files that support a bot,
    but are not bots themselves.
    """

    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._builder = JavaBuilder(options)
        self._open: Callable[[Path], JavaFile] = cache(self._read)
        self.used: set[Path] = set()
        # Files that have a main(), but do not seem to exchange moves with rps
        # over standard input and output (the line protocol).
        self._unlikely_bots: set[str] = set()

    def close(self) -> None:
        self._builder.close()

    def examine(self, file: Bot, submission: Submission,
                wanted: str) -> list[Bot]:
        """Return a file's bots, or raise BotFailed."""
        main = self._open(Path(file.path))
        if main.facts["error"]:
            raise BotFailed("", compile_error(main.facts["error"][0],
                                              [main.source]))
        parts = self._with_dependencies(main, submission)
        self.used.update(part.path for part in parts[1:]
                         if not part.has_a_player)
        # There are two kinds of Java bot. One uses standard input and output
        # (the line protocol). The other, for the Nim lab, has a makeMove that
        # returns a Move. Tell them apart by that return type, because the
        # first kind may also happen to have a method called makeMove.
        is_for_the_lab = self._options.game_type.first_position and any(
            part.facts["returns-Move"] for part in parts)
        uses_protocol = not is_for_the_lab and main.facts["main"] and any(
            part.facts["says"] for part in parts)
        players = [] if uses_protocol else _lab_players(main, parts)
        if not players and main.path.stem in LAB_CLASSES and not uses_protocol:
            # The Nim lab's classes, such as Move, come from the teacher. Treat
            # this file as a helper even if no bot uses it.
            self.used.add(main.path)
            raise BotFailed("", NO_BOT)
        choices = players or main.facts["main"][:1]
        if wanted and wanted not in choices:
            raise UsageError(f"{main.source.name} has no bot called {wanted}. "
                             f"It has: {', '.join(choices) or 'none'}")
        if not choices:
            # No bot was found, perhaps because a superclass's file is missing.
            # If so, compiling raises an error that names the missing class.
            if main.facts["extends"]:
                self._builder.compile(
                    [*(part.source for part in parts),
                     *_missing_from_lab(parts), _bundled_source("Lab")],
                    is_for_lab=False)
            raise BotFailed("", NO_BOT)
        if players and not self._options.game_type.first_position:
            raise BotFailed("", Fault("no bot", "", f"{players[0]} has "
                                      "makeMove, for Nim: add --game nim"))
        sources = [part.source for part in parts]
        if not (players or uses_protocol):
            self._unlikely_bots.add(file.path)
        if players:
            sources = [_bundled_source("Lab"), *sources,
                       *_missing_from_lab(parts)]
        private = {part.source.name for part in parts
                   if part.has_a_player and not part.path.is_relative_to(
                       submission.own)}
        jar = self._builder.compile(sources, bool(players), private)
        return [_java_bot(file, main, name, jar, is_lab=bool(players),
                          is_named=bool(wanted) or len(choices) > 1)
                for name in ([wanted] if wanted else choices)]

    def explain_fault(self, bot: Bot, fault: Fault) -> Fault:
        """Return the fault to report for a program that failed to start.

        Return NO_BOT if the program has a main(), but does not seem to
        exchange moves over standard input and output. Otherwise return `fault`
        unchanged.
        """
        is_no_bot = bot.path in self._unlikely_bots and fault.kind in (
            "not ready", "no bot")
        return NO_BOT if is_no_bot else fault

    def _read(self, path: Path) -> JavaFile:
        source = JavaSource(path.name, read_source(path))
        return JavaFile(path, source, self._builder.outline(source))

    def _with_dependencies(self, main: JavaFile,
                           submission: Submission) -> list[JavaFile]:
        """Return `main`, followed by every file whose classes it needs."""
        parts, defined = [main], set(main.facts["class"])
        own = [self._open(path) for path in walk(submission.own)
               if path.suffix.lower() == ".java"
               and self._may_read(path, submission.own)]
        # This loop also visits the files that it appends to `parts`.
        for part in parts:
            for word in part.facts["word"]:
                if word in defined:
                    continue
                nearest = sorted(own, key=lambda each: (
                    each.path.stem != word,
                    each.path.parent != part.path.parent))
                shared = list(self._outside_files(word, part, submission))
                # LAB_CLASSES, such as Move, define the rules of Nim, so prefer
                # the teacher's version (in `shared`) to the student's.
                for other in (shared + nearest if word in LAB_CLASSES
                              else nearest + shared):
                    if word in other.facts["class"] and part.can_see(other):
                        parts.append(other)
                        defined.update(other.facts["class"])
                        break
        return parts

    def _outside_files(self, word: str, user: JavaFile,
                       submission: Submission) -> Iterator[JavaFile]:
        """Yield the files outside a submission that may define class `word`.

        `user` is the Java file that refers to `word`. The search follows
        Java's convention that the class a.b.C is in a/b/C.java.
        """
        top = _source_root(submission.folder, user.package)
        is_own = user.path.is_relative_to(submission.own)
        class_folder = submission.class_folder or submission.root
        shared = class_folder / SHARED
        folders = [shared]
        # The teacher may have left the Nim lab's files, such as Move.java, in
        # `class_folder`. Search there only for those files and their
        # dependencies, because that folder also holds other students' work.
        is_for_lab_class = word in LAB_CLASSES or not (
            is_own or user.path.is_relative_to(shared))
        if submission.is_alone:
            folders += [submission.root, top]
        elif is_for_lab_class:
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
                # Stop a student's code from using a classmate's player. This
                # does not apply to the teacher's code, such as Game.java.
                is_rival_player = file.has_a_player and is_own and (
                    not path.is_relative_to(shared))
                if not is_rival_player or (submission.is_alone
                                           and not self._options.sandbox):
                    yield file

    def _may_read(self, path: Path, within: Path) -> bool:
        if not os.path.isfile(path) or path.stat().st_size > MAX_SOURCE_BYTES:
            return False
        steps = [step for step in (path, *path.parents)
                 if step.is_relative_to(within)]
        return not (self._options.sandbox and any(map(Path.is_symlink, steps)))


def _lab_players(main: JavaFile, parts: list[JavaFile]) -> list[str]:
    """Name the concrete classes in `main` that define or inherit makeMove."""
    movers = {name for part in parts for name in part.facts["makeMove"]}
    inheritance = [each.split(" ") for part in parts
                   for each in part.facts["extends"]]
    # Repeat, to add the subclasses, then their subclasses, and so on.
    for _ in inheritance:
        movers.update(child for child, parent in inheritance
                      if parent.rpartition(".")[2] in movers)
    return [name for name in main.facts["class"]
            if name in movers and name not in main.facts["abstract"]]


def _missing_from_lab(parts: list[JavaFile]) -> list[JavaSource]:
    """Return rps's own versions of any missing LAB_CLASSES, such as Move.

    A class is missing if the files in `parts` need it but do not define it.
    """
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
    return [_bundled_source(name, package) for name in sorted(wanted)]


def _bundled_source(name: str, package: str = "") -> JavaSource:
    text = read_source(JAVA_SOURCES / f"{name}.java")
    return JavaSource(f"{name}.java",
                      f"package {package}; {text}" if package else text)


def _source_root(folder: Path, package: str) -> Path:
    for name in reversed(package.split(".")):
        folder = folder.parent if folder.name == name else folder
    return folder


def _with_project_data(given: Submission) -> Submission:
    """Return the submission, with copies of its data files beside the bot.

    An IDE runs a program from the project's root, so the bot may open files by
    paths relative to that root. The root is unknown, so treat each of the
    bot's parent folders within the submission as a possible root.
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


def _java_bot(file: Bot, main: JavaFile, name: str, jar: bytes, is_lab: bool,
              is_named: bool) -> Bot:
    java = os.path.abspath(shutil.which("java") or "java")
    folder = main.path.parent
    sources = os.path.relpath(_source_root(folder, main.package), folder)
    classes = os.pathsep.join(filter(None, [JAR, sources, MAVEN_RESOURCES,
                                            os.getenv("CLASSPATH")]))
    words = [main.qualified(name)]
    if is_lab:
        # -XX:hashCode=2 gives every object the same identity hash code.
        # Without it, the order of a HashSet would depend on the matches that
        # this JVM has already played.
        words = ["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2",
                 "rps_lab.Lab", *words, main.source.name]
    suffix = f":{name}" if is_named else ""
    return (LabBot if is_lab else ProgramBot)(
        name=file.name + suffix, who=file.who + suffix, path=file.path,
        format=f"Java, class {name}",
        submission=(_with_project_data(file.submission) if file.submission
                    else None),
        command=(java, *QUICK_START_OPTIONS, "-cp", classes, *words),
        made=((JAR, jar),))

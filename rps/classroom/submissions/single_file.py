"""Find the bots in a single file or command, outside any class of students."""

import os
import shlex
import sys
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from rps.bots import folders
from rps.bots.folders import SHARED, entries_of, is_source, size_of, walk
from rps.bots.limits import MAX_SUBMISSION_BYTES
from rps.bots.python_host.discovery import Context
from rps.bots.runner.bot import Bot, ProgramBot, Student, Submission
from rps.bots.runner.sandbox import check_hidden
from rps.classroom.submissions.class_folder import (
    SubmissionBuilder,
    originals_of,
    shared_files,
)
from rps.classroom.submissions.entry import ClassList, Entry
from rps.classroom.submissions.entry_bots import entrant_name
from rps.classroom.submissions.examine import Examiner, Found, resolve_program
from rps.classroom.submissions.imports import OWN_RPS, SyntaxTrees
from rps.support.errors import UsageError
from rps.support.text import brief

# A bot's folder is copied for every match, so its size is limited. Each limit
# is a pair: (number of files, total bytes).
FOLDER_LIMITS = 2_000, MAX_SUBMISSION_BYTES
# If the whole folder is too large, only some files are copied. Files that the
# bot's code mentions then have a higher limit than the other files.
MENTIONED_FILE_LIMITS = 20_000, MAX_SUBMISSION_BYTES
OTHER_FILE_LIMITS = 200, 16 * 2**20
MAX_FILES_LISTED = 3  # the most file names to show in one warning


def find_in_file(path: Path, wanted: str, examiner: Examiner,
                 entrant_paths: Collection[Path]) -> Found:
    if not is_source(path):
        raise UsageError(f"{path} is not a .py, .ipynb, .java, .js or .zip "
                         "file. To run another kind of program, write "
                         "cmd:COMMAND")
    name = entrant_name(Path(path.name))
    folder = BotFolder(Path(os.path.abspath(path)), examiner, entrant_paths)
    found = examiner.examine(path, name, folder.submission, Context(wanted))
    return found._replace(bots=[
        replace(bot, student=Student(name),
                warnings=bot.warnings + folder.warnings)
        for bot in found.bots], bases=[
            replace(base, student=Student(name)) for base in found.bases])


def find_command(who: str, examiner: Examiner, entrant_paths: Collection[Path],
                 class_list: ClassList | None) -> Bot:
    """Return the bot for a cmd:COMMAND argument.

    - `entrant_paths` are the files and folders of all the entrants.
    - `class_list` is the class of students in the same run, if any.
    """
    try:
        words = shlex.split(who.removeprefix("cmd:"), posix=os.name != "nt")
    except ValueError as error:
        raise UsageError(f"cannot read {brief(who)}: {error}") from None
    if not words:
        raise UsageError('cmd: needs a command, as in "cmd:./mybot --fast"')
    if os.name == "nt":
        words = [word.strip('"') for word in words]
    bot = resolve_program(ProgramBot(
        name=who, format="line protocol", command=tuple(words),
        student=Student(who)))
    paths = [word for word in words[1:] if _is_a_path(word)]
    installed_in = [*os.get_exec_path(), os.path.dirname(sys.executable)]
    if os.path.dirname(words[0]) not in ("", *installed_in):
        paths.append(words[0])
    if not (paths and isinstance(bot, ProgramBot)):
        return bot
    # The bot runs in a temporary copy of its folder, so rewrite the command:
    # - paths[0] is the bot's own file or folder. Point it at the copy.
    # - words[0] is the program to run. Point it at its copy, if it has one.
    # - Any other path is an ordinary argument. Point it at the original.
    own = Path(os.path.abspath(paths[0]))
    warnings: tuple[str, ...] = ()
    if class_list and own.is_file():
        builder = SubmissionBuilder(class_list, examiner.options)
        submission = builder.submission(
            Entry(own, who, None, own, (own,)), own)
    else:
        folder = BotFolder(own, examiner, entrant_paths)
        submission, warnings = folder.submission, folder.warnings
    root, given = submission.root, submission.originals.values()
    places = {path: os.path.abspath(path) for path in paths}
    copied = {path: os.path.join(os.curdir, os.path.relpath(path, root))
              for path in paths if path == paths[0]
              or path == words[0] and places[path] in given}
    command = [copied.get(word) or places.get(word, word) for word in words]
    if words[0] not in paths:
        command[0] = bot.command[0]
    return replace(bot, command=tuple(command), path=str(own),
                   submission=submission, warnings=warnings,
                   also_reads=tuple(places[path] for path in paths[1:]
                                    if path not in copied))


def _is_a_path(word: str) -> bool:
    return os.path.isfile(word) or os.path.isdir(word) and any(
        mark in word for mark in (".", "/", os.sep))


class BotFolder:
    """Chooses the files to copy for a bot outside any class of students.

    `own` is the bot's path. The bot gets the files in its folder, except for
    those of other entrants (`entrant_paths`). Another entrant's file is
    included only if the bot imports that file.
    """

    def __init__(self, own: Path, examiner: Examiner,
                 entrant_paths: Collection[Path]) -> None:
        self._own, self._examiner = own, examiner
        self._is_sandboxed = examiner.options.sandbox
        root = self._root = own if own.is_dir() else own.parent
        if self._is_sandboxed and is_source(own):
            check_hidden(root)
        self._trees = SyntaxTrees([])
        self._sources = self._imported()
        everything = entries_of(root)
        self._used = [each for each in everything if each == own or any(
            file.is_relative_to(each) for file in self._sources)]
        taken = {path for entrant in entrant_paths
                 for path in (entrant, *entrant.parents)}
        is_home = Path.home().is_relative_to(root)
        entries = [each for each in everything if each in self._used or not (
            each in taken or is_home and folders.is_hidden(each))]
        if self._is_sandboxed and own != root:
            entries = self._for_a_sandbox(entries, is_home)
        files, left_out = self._within_limits(entries)
        for file in files:
            if is_source(file) and file.stem in sys.stdlib_module_names:
                self._trees.add(file)
        # Outside the sandbox, a bot may also import from its parent folder.
        if not self._is_sandboxed:
            files += [file for file in self._sources
                      if not file.is_relative_to(root)]
        self.submission = Submission(
            root, own, root, originals_of(
                [own, *files], shared_files(files, root), root, root),
            unhidden=self._trees.shadowed_modules(own, [own, *files]),
            uses_own_rps=self._trees.files_using_own_rps(own), withheld=tuple(
                path.name for path in set(everything) - set(entries)
                if self._is_sandboxed))
        names = ", ".join(path.name for path in left_out[:MAX_FILES_LISTED])
        if more := len(left_out[MAX_FILES_LISTED:]):
            names += f" and {more:,} more"
        self.warnings = ((
            f"its folder is over {MAX_SUBMISSION_BYTES >> 20} MiB or "
            f"{FOLDER_LIMITS[0]:,} files, so its copy leaves out {names}. To "
            "give it all that it needs, put it in a folder of its own."),
        ) if left_out else ()

    def _imported(self) -> list[Path]:
        """Return the bot's file and all its direct and indirect imports."""
        files = [self._own] if self._own.is_file() else []
        self._trees.add(self._root / OWN_RPS)
        # This loop also visits the imports that it appends to `files`.
        for file in files:
            self._trees.add(file)
            imported = {*self._trees.imported_by(file, self._root)}
            files += sorted(filter(os.path.isfile, imported - set(files)))
        return [file for file in files
                if file.is_relative_to(self._root.parent)]

    def _is_mentioned(self, entry: Path) -> bool:
        """Return True if the bot uses or mentions this file or folder.

        A folder of installed packages always counts.
        """
        return entry in self._used or entry.name in folders.PACKAGES or any(
            self._trees.mentions(file, entry) for file in self._sources)

    def _for_a_sandbox(self, entries: list[Path], is_home: bool) -> list[Path]:
        """Drop the paths that may belong to a classmate or the teacher."""
        sources = [each for each in entries
                   if is_source(each) and each != self._own]
        for file in sources[:FOLDER_LIMITS[0]]:
            self._trees.add(file)
        built_on = tuple(self._trees.classes_built_on(self._sources))
        alone = Submission(self._root, self._own, self._root, originals_of(
            filter(self._is_mentioned, sources), {}, self._root, self._root))
        bots = [file for file in sources if (
            self._examiner.holds_a_bot(file, alone, self._trees, Context(
                "", True, built_on, is_a_submission=True))
            if self._is_mentioned(file) else
            not folders.is_python(file) or self._trees.may_be_a_bot(file))]

        def is_data(entry: Path) -> bool:
            return entry.name in folders.PACKAGES or not any(
                folders.may_hold_a_bot(file, entry)
                or folders.is_unsupported_file(file)
                for file in islice(walk(entry), FOLDER_LIMITS[0]))

        return [each for each in entries if each not in bots and (
            each in self._used or each.name == SHARED
            or each in sources and self._is_mentioned(each)
            or not (bots or is_home) and is_data(each))]

    def _within_limits(self, entries: list[Path]
                       ) -> tuple[list[Path], list[Path]]:
        """Return (files to copy, paths in `entries` that do not fit).

        If everything together is too large, first choose the files and folders
        that the bot's code mentions. Then add the smallest of the other files.
        """
        files, left_out = self._fit([entries], *FOLDER_LIMITS)
        if not left_out:
            return files, []
        mentioned = list(filter(self._is_mentioned, entries))
        files, _ = self._fit([[each] for each in mentioned],
                             *MENTIONED_FILE_LIMITS)
        others = islice((each for each in entries if each not in mentioned
                         and os.path.isfile(each)), FOLDER_LIMITS[0])
        files += self._fit([[each] for each in sorted(others, key=size_of)],
                           *OTHER_FILE_LIMITS)[0]
        return files, sorted(
            {*entries} - {*files},
            key=lambda each: (each not in mentioned, each.name))

    def _fit(self, groups: Iterable[list[Path]], max_files: int,
             max_bytes: int) -> tuple[list[Path], bool]:
        """Choose groups of paths, in order, within the two overall limits.

        A group is taken whole or skipped. Return (the files taken, whether any
        group was skipped).
        """
        taken: list[Path] = []
        has_skipped = False
        for group in groups:
            files = list(islice((file for entry in group for file in walk(
                entry, not self._is_sandboxed)), max_files + 1))
            size = sum(map(size_of, files))
            if len(files) > max_files or size > max_bytes:
                has_skipped = True
            else:
                taken += files
                max_files -= len(files)
                max_bytes -= size
        return taken, has_skipped

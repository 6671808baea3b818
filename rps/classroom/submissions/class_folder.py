"""Find the bots of a class of students, in three steps.

1. List the students and their files, using only the file names.
2. Choose the files that each bot can use: its author's own files, and those in
   the teacher's shared/ folder.
3. Examine each file once. Only this step runs any student's code.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path

from rps.bots import folders
from rps.bots.folders import MAX_CLASS_FILES, SHARED, entries_of, walk
from rps.bots.runner import launch
from rps.bots.runner.bot import Bot, Student, Submission
from rps.bots.runner.run_options import RunOptions
from rps.bots.runner.sandbox import check_hidden
from rps.classroom.submissions import platforms
from rps.classroom.submissions.downloads import (
    entries_of_download,
    starter_files,
)
from rps.classroom.submissions.entry import (
    ClassList,
    Entry,
    bare_name,
    looks_like_submission,
)
from rps.classroom.submissions.entry_bots import NOT_A_BOT, EntryBots
from rps.classroom.submissions.examine import Examiner, Found, Note
from rps.classroom.submissions.workspace import (
    CannotOpen,
    Workspace,
    real_name,
    zips_to_open,
)
from rps.support.errors import UserError
from rps.support.text import counted


def list_class(path: Path, options: RunOptions,
               left_out: Collection[Path] = ()) -> ClassList:
    """List the submissions in a folder or a zip, without running any code.

    Normally, each top-level file or folder is one submission. In a download
    from a platform such as Canvas, each student's files together are one
    submission. The paths in `left_out` are skipped.
    """
    workspace = Workspace(path, options.is_on_a_cluster)
    top = folder = Path(os.path.abspath(path))
    if not path.is_dir():
        top = folder = workspace.new_folder("download")
        workspace.unzip(path, top)
        inside = folders.visible_in(top)
        if len(inside) == 1 and inside[0].is_dir() and not (
                platforms.recognise(inside)[0]):
            # Treat a zip of a single folder as that folder.
            top = inside[0]
    elif options.sandbox:
        check_hidden(top)
    top, platform, uploads = platforms.locate_class(top, options.platform)
    if not platform and options.platform not in ("", "none"):
        raise CannotOpen(
            f"has nothing that is named as {options.platform} names it. For "
            "an ordinary folder, use --platform none")
    for file, why in workspace.damaged.items():
        # A damaged shared file could break every bot, so refuse the class.
        if file.is_relative_to(top / SHARED):
            raise CannotOpen(f"has {SHARED}/{file.name}, which {why}")
    uploads = [each for each in uploads if each.path not in left_out]
    entries, notes = entries_of_download(uploads, workspace)
    if platform:
        notes.append(Note(path.name or str(path), (
            f"read as a download from {platforms.title_of(platform)}, with "
            f"{counted(len(entries), 'student')}")))
    taken = {top / SHARED, *folders.late_folders(top), *left_out,
             *(each.path for each in uploads)}
    others = entries_in(top, taken, options)
    # If the submissions are all in one subfolder, such as week1/, include it
    # in their names, as in week1/ann.py. Don't do this for a zip of several
    # students, so that the names stay the same if the user later unpacks the
    # zip. A stored match can be reused only if its bots' names are unchanged.
    if not platform and (path.is_dir() or len(others) == 1):
        others = [each._replace(name=real_name(
            each.origin.relative_to(folder).as_posix())) for each in others]
    # In a download from a platform such as Canvas, `others` are the files that
    # are not named in the platform's format. Assume that the teacher added
    # them, so they belong to no student.
    entries += [each._replace(student=None) if platform else each
                for each in others]
    taken.update(each.origin for each in others)
    notes += [Note(real_name(name), NOT_A_BOT) for name in os.listdir(top)
              if top / name not in taken]
    notes += [Note(each.name, "left out, as it was not named")
              for each in left_out]
    if (top / SHARED).exists():
        notes.append(Note(SHARED, "its files are laid beside every bot"))
    return ClassList(path, top, with_files(entries, workspace, options),
                     notes, workspace, platform, tuple(uploads))


def entries_in(top: Path, taken: Collection[Path],
               options: RunOptions) -> list[Entry]:
    """Return an Entry for each submission in `top` that is not in `taken`."""
    def has_source(path: Path) -> bool:
        return any(folders.may_hold_a_bot(file, path)
                   for file in islice(walk(path), MAX_CLASS_FILES))

    paths = [path for path in entries_of(top)
             if path not in taken and str(path) != options.adapter
             and path.name != SHARED and not folders.is_late_folder(path)
             and (looks_like_submission(path) or has_source(path))]
    # A student's name is the file name without its extension, unless that
    # would give two students the same name.
    name_counts = Counter(map(bare_name, paths))
    return [Entry(path, real_name(path.name),
                  Student(bare_name(path) if name_counts[bare_name(path)] == 1
                          else real_name(path.name)), path)
            for path in paths]


def with_files(entries: Iterable[Entry], workspace: Workspace,
               options: RunOptions) -> list[Entry]:
    """Return the entries with their zips unpacked and `files` filled in."""
    def files_of(path: Path) -> list[Path]:
        return list(islice(walk(path, not options.sandbox),
                           MAX_CLASS_FILES + 1))

    filled, files_left = [], MAX_CLASS_FILES
    for entry in entries:
        path, name = entry.path, entry.name
        files = files_of(path)
        if len(files) <= files_left and zips_to_open(files, path):
            path = workspace.open_zips(path, not options.sandbox)
            files = files_of(path)
        if folders.is_zip(entry.path) and path != entry.path and (
                entry.student != Student(entry.origin.name)):
            name = name[:-len(".zip")]
        filled.append(entry._replace(path=path, name=name, files=tuple(files)))
        if (files_left := files_left - len(files)) < 0:
            largest = max(filled, key=lambda each: len(each.files))
            raise UserError(
                f"the class holds more than {MAX_CLASS_FILES:,} files, and "
                f"{largest.name} has the most: is it the right folder?")
    return filled


class SubmissionBuilder:
    """Chooses each bot's files: its student's files, plus shared/."""

    def __init__(self, listing: ClassList, options: RunOptions) -> None:
        self._top, self._workspace = listing.folder, listing.workspace
        self.shared = shared_files(
            walk(self._top / SHARED, not options.sandbox), self._top)
        self._names_in = cache(lambda *places: tuple(
            path.name for place in places for path in entries_of(place)))

    def submission(self, entry: Entry, file: Path) -> Submission:
        """Return the Submission that lists the files for the bot in `file`."""
        root = entry.path.parent
        return Submission(
            root, entry.path, file.parent,
            originals_of(entry.files, self.shared, root, file.parent),
            self._top, keeps_alive=self._workspace,
            withheld=self._names_in(*dict.fromkeys(
                [self._top, entry.origin.parent])))


def shared_files(files: Iterable[Path], top: Path) -> dict[Path, Path]:
    """Return the files under top/shared/, keyed by their paths within it."""
    return {file.relative_to(top / SHARED): file for file in files
            if file.parent.is_relative_to(top / SHARED)}


def originals_of(files: Iterable[Path], shared: Mapping[Path, Path],
                 root: Path, folder: Path) -> dict[str, str]:
    """Return {destination: original file} for each file that a bot gets.

    Each destination is relative to `root`.

    - `files` are the student's files, which keep their places.
    - `shared` are the teacher's files. Each is put both in shared/ and in the
      bot's own folder (`folder`).

    If two files have the same destination, the student's file is used.
    """
    places = {place / name: file for place in (root / SHARED, folder)
              for name, file in shared.items()}
    places |= {file: file for file in files}
    return {os.path.relpath(place, root): str(places[place])
            for place in sorted(places)}


def examine_class(listing: ClassList, examiner: Examiner,
                  only: Student | None = None) -> Found:
    """Find every student's bots, or just those of the student `only`.

    If a student has no working bot, the result has a Bot for that student
    whose `fault` says what is wrong.
    """
    builder = SubmissionBuilder(listing, examiner.options)
    starters = starter_files(listing.entries, builder.shared.values(),
                             goes_by_majority=listing.platform == "github")
    entries = [EntryBots(entry, listing.workspace, examiner)
               for entry in listing.entries if only in (None, entry.student)]
    # Use threads, so that files that hang on import time out in parallel.
    with ThreadPoolExecutor(max(2, os.cpu_count() or 1)) as pool:
        try:
            futures = [
                pool.submit(lambda each, file: each.examine(
                    file, builder.submission(each.entry, file)), each, file)
                for each in entries for file in each.candidates]
            for future in futures:
                future.result()
        except BaseException:
            with launch.launcher.halted():
                pool.shutdown(cancel_futures=True)
            raise
    found = Found.joined([each.results(starters) for each in entries])
    notes = [Note(name, "taken for the teacher's starter file, wherever it is "
                  "unchanged") for name in {file.name for file in starters}]
    all_notes = listing.notes + found.notes + notes
    return _without_placeholders(found.bots, all_notes)._replace(
        bases=found.bases)


def _without_placeholders(bots: list[Bot], notes: list[Note]) -> Found:
    """Drop the "no bot" placeholder of any student who also has a real bot.

    A placeholder is a broken bot that stands for a submission with no bot in
    it. A student can have both if the real bot was handed in later.
    """
    def is_placeholder(bot: Bot) -> bool:
        return bot.fault is not None and bot.fault.kind == "no bot"

    authors = {bot.student for bot in bots if not is_placeholder(bot)}
    superseded = [bot for bot in bots
                  if is_placeholder(bot) and bot.student in authors]
    skipped = [Note(bot.name, f"passed over, with {bot.fault}")
               for bot in superseded]
    return Found([bot for bot in bots if bot not in superseded],
                 notes + skipped, is_a_folder=True)

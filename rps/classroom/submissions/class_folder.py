"""A class, in three steps. Only the last one runs any student's code.

1. List the students and their files, from names alone.
2. Give each bot its own submission, and shared/.
3. Examine each file, once.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path

from rps.bots import folders
from rps.bots.folders import MOST_FILES, SHARED, entries_of, walk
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
    is_work,
)
from rps.classroom.submissions.entry_bots import NOT_A_BOT, EntryBots
from rps.classroom.submissions.examine import Examiner, Found, Note
from rps.classroom.submissions.workspace import (
    Unopened,
    Workspace,
    real_name,
    zips_to_open,
)
from rps.support.errors import UserError
from rps.support.text import counted


def list_class(path: Path, options: RunOptions,
               left_out: Collection[Path] = ()) -> ClassList:
    """List a folder, a zip or a download. Each entry at its top is one."""
    workspace = Workspace(path, options.is_on_a_cluster)
    top = folder = Path(os.path.abspath(path))
    if not path.is_dir():
        top = folder = workspace.new_folder("download")
        workspace.unzip(path, top)
        inside = folders.visible_in(top)
        if len(inside) == 1 and inside[0].is_dir() and not (
                platforms.recognise(inside)[0]):
            top = inside[0]  # the zip of a folder is that folder
    elif options.sandbox:
        check_hidden(top)
    top, platform, uploads = platforms.top_of(top, options.platform)
    if not platform and options.platform not in ("", "none"):
        raise Unopened(f"has nothing that is named as {options.platform} "
                       "names it. For an ordinary folder, use --platform none")
    for file, why in workspace.damaged.items():
        if file.is_relative_to(top / SHARED):  # so every bot might fail
            raise Unopened(f"has {SHARED}/{file.name}, which {why}")
    uploads = [each for each in uploads if each.path not in left_out]
    entries, notes = entries_of_download(uploads, workspace)
    if platform:
        notes.append(Note(path.name or str(path), (
            f"read as a download from {platforms.title_of(platform)}, with "
            f"{counted(len(entries), 'student')}")))
    taken = {top / SHARED, *folders.late_folders(top), *left_out,
             *(each.path for each in uploads)}
    others = entries_in(top, taken, options)
    # Bots are named by their paths from the folder that the user named. Those
    # of a zipped class must keep their names when it is unpacked, or their
    # stored matches would be lost.
    if not platform and (path.is_dir() or len(others) == 1):
        others = [each._replace(name=real_name(
            each.origin.relative_to(folder).as_posix())) for each in others]
    # In a download, what the platform has not named is the teacher's.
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
    """List each file or folder that is some student's."""
    def has_source(path: Path) -> bool:
        return any(folders.may_hold_a_bot(file, path)
                   for file in islice(walk(path), MOST_FILES))

    paths = [path for path in entries_of(top)
             if path not in taken and str(path) != options.adapter
             and path.name != SHARED and not folders.is_late_folder(path)
             and (is_work(path) or has_source(path))]
    # A student's name has no ending, unless that would make two students one.
    uses = Counter(map(bare_name, paths))
    return [Entry(path, real_name(path.name),
                  Student(bare_name(path) if uses[bare_name(path)] == 1
                          else real_name(path.name)), path)
            for path in paths]


def with_files(entries: Iterable[Entry], workspace: Workspace,
               options: RunOptions) -> list[Entry]:
    """List each entry's files, once its zips have been opened."""
    def files_of(path: Path) -> list[Path]:
        return list(islice(walk(path, not options.sandbox), MOST_FILES + 1))

    listed, room = [], MOST_FILES
    for entry in entries:
        path, name = entry.path, entry.name
        files = files_of(path)
        if len(files) <= room and zips_to_open(files, path):
            path = workspace.open_zips(path, not options.sandbox)
            files = files_of(path)
        if folders.is_zip(entry.path) and path != entry.path and (
                entry.student != Student(entry.origin.name)):
            name = name[:-len(".zip")]
        listed.append(entry._replace(path=path, name=name, files=tuple(files)))
        if (room := room - len(files)) < 0:
            largest = max(listed, key=lambda each: len(each.files))
            raise UserError(
                f"the class holds more than {MOST_FILES:,} files, and "
                f"{largest.name} has the most: is it the right folder?")
    return listed


class Handouts:
    """Gives each bot of a class its files: its own entry's, and shared/."""

    def __init__(self, listed: ClassList, options: RunOptions) -> None:
        self._top, self._workspace = listed.folder, listed.workspace
        self.shared = within_shared(
            walk(self._top / SHARED, not options.sandbox), self._top)
        self._names_in = cache(lambda *places: tuple(
            path.name for place in places for path in entries_of(place)))

    def submission(self, entry: Entry, file: Path) -> Submission:
        """Return what the bot in one file of an entry is given."""
        root = entry.path.parent
        return Submission(
            root, entry.path, file.parent,
            originals_of(entry.files, self.shared, root, file.parent),
            self._top, keeps_alive=self._workspace,
            withheld=self._names_in(*dict.fromkeys(
                [self._top, entry.origin.parent])))


def within_shared(files: Iterable[Path], top: Path) -> dict[Path, Path]:
    """Pick out the files of top/shared/, by their paths within it."""
    return {file.relative_to(top / SHARED): file for file in files
            if file.parent.is_relative_to(top / SHARED)}


def originals_of(files: Iterable[Path], shared: Mapping[Path, Path],
                 root: Path, folder: Path) -> dict[str, str]:
    """Name each file for a copy of `root`, with shared/ laid in `folder`."""
    places = {place / name: file for place in (root / SHARED, folder)
              for name, file in shared.items()}
    places |= {file: file for file in files}
    return {os.path.relpath(place, root): str(places[place])
            for place in sorted(places)}


def examine_class(listed: ClassList, examiner: Examiner,
                  only: Student | None = None) -> Found:
    """Find the bots of every student, or of `only` one, or why not."""
    handouts = Handouts(listed, examiner.options)
    starters = starter_files(listed.entries, handouts.shared.values(),
                             goes_by_majority=listed.platform == "github")
    entries = [EntryBots(entry, listed.workspace, examiner)
               for entry in listed.entries if only in (None, entry.student)]
    # In threads, so that files which hang at import wait side by side.
    with ThreadPoolExecutor(max(2, os.cpu_count() or 1)) as pool:
        try:
            for examining in [
                    pool.submit(lambda each, file: each.examine(
                        file, handouts.submission(each.entry, file)),
                        each, file)
                    for each in entries for file in each.candidates]:
                examining.result()
        except BaseException:
            with launch.launcher.halted():
                pool.shutdown(cancel_futures=True)
            raise
    found = Found.joined([each.found(starters) for each in entries])
    notes = [Note(name, "taken for the teacher's starter file, wherever it is "
                  "unchanged") for name in {file.name for file in starters}]
    return _without_stand_ins(found.bots, listed.notes + found.notes + notes
                              )._replace(bases=found.bases)


def _without_stand_ins(bots: list[Bot], notes: list[Note]) -> Found:
    """Leave out an entry with no bot, if its student has sent one since."""
    def is_none(bot: Bot) -> bool:
        return bot.fault is not None and bot.fault.kind == "no bot"

    authors = {bot.student for bot in bots if not is_none(bot)}
    spare = [bot for bot in bots if is_none(bot) and bot.student in authors]
    return Found([bot for bot in bots if bot not in spare], notes + [
        Note(bot.name, f"passed over, with {bot.fault}") for bot in spare],
        is_a_folder=True)

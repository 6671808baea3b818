"""Raise errors when a user gives only part of a class's submissions."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rps.bots import folders
from rps.bots.folders import LATE, SHARED
from rps.bots.runner.run_options import short_path
from rps.classroom.submissions import platforms
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.named_paths import NamedPath, wildcard_folders
from rps.support.advice import rps_command
from rps.support.errors import UsageError


def class_with_others_error(named: NamedPath,
                            paths: Sequence[NamedPath]) -> UsageError:
    """Return the error for giving other paths as well as a class's folder.

    `named` is the folder or zip that holds the students' work.
    """
    path = folder = named.path
    lines = [(f"{path} is a class, so no other file or folder can be named "
              "with it.")]
    if folders.is_zip(path):
        lines.append("To add anything to it, unpack it first.")
        folder = path.with_suffix("")
    lines += [f"- Put late work in {folder / LATE}",
              f"- Put files that every bot needs in {folder / SHARED}",
              f"- To enter another bot, move it into {folder}",
              ("- To grade two classes, run each by itself, or move their "
               "students into one folder")]
    if all(each.absolute.parent == named.absolute.parent for each in paths):
        lines.append(f"- If {path} is just one student's work, name only its "
                     f"parent folder: {path.parent}")
    return UsageError("\n".join(lines))


def refuse_parts_of_a_class(paths: Sequence[NamedPath]) -> None:
    """Refuse paths inside a class's folder, given instead of the folder.

    Here, a folder counts as a class of students if it has shared/ or late/.
    """
    is_one_folder = len({named.absolute.parent for named in paths}) == 1
    for named in paths:
        if folders.is_late_folder(named.path) or (
                folders.is_late_folder(named.path.parent)
                and not is_one_folder):
            raise UsageError(
                f"{named.path} would not count as late work. Put late work in "
                f"a folder called {LATE} inside the class's folder, and name "
                "only the class's folder.")
    for wildcard in wildcard_folders(paths):
        is_own_files = wildcard.is_the_current_folder and all(
            named.path.is_file() for named in paths)
        if folders.has_class_folders(wildcard.absolute) and not is_own_files:
            name = ("the current folder (.)" if wildcard.is_the_current_folder
                    else wildcard.path)
            raise UsageError(
                f"{name} is a class, as it has {SHARED}/ or {LATE}/. "
                f"Name only that folder. Put any late work in {LATE}/, and "
                "move any other bot into the class's folder.")


def notes_on_separate_files(paths: Sequence[NamedPath]) -> list[Note]:
    """Return a note for each folder that was named by a wildcard, as DIR/*.

    Such a folder may hold a class of students. The note warns that the
    folder's files play as separate entrants, not as a class.
    """
    return [Note(str(wildcard.path), (
        "its files are separate entrants. To grade this folder as a class, "
        f"with any {LATE}/, name only the folder"))
        for wildcard in wildcard_folders(paths)
        if not wildcard.is_the_current_folder
        or folders.late_folders(wildcard.absolute)]


def refuse_part_of_a_download(named: NamedPath) -> None:
    """Refuse a path to one student's work in, say, a Canvas download.

    If that work ran by itself, it would not get its original file name, the
    files in shared/ or the sandbox.
    """
    parts = [named.absolute]
    if not folders.is_folder_or_zip(named.path):
        parts += named.absolute.parents
    for part in parts:
        # Allow the path if the current folder is inside the submission. The
        # user is then probably the student, not the teacher.
        if Path.cwd().is_relative_to(part):
            return
        with suppress(OSError):  # A parent folder may be unreadable.
            _refuse_if_uploaded(part, named)


def _refuse_if_uploaded(part: Path, named: NamedPath) -> None:
    is_late = folders.is_late_folder(part.parent)
    download = part.parents[1] if is_late else part.parent
    platform, uploads = platforms.recognise(folders.visible_in(download))
    students = [each.student.name for each in uploads if each.path == part]
    # Treat the folder as a download only if it has at least two uploads. One
    # file name could match a platform's format by accident.
    if len(uploads) < 2 or not (students or is_late):
        return
    typed = os.curdir if download == Path.cwd() else short_path(str(download))
    command = rps_command("check", typed, "--student",
                          students[0] if students else "NAME")
    raise UsageError(
        f"{named.path} is part of a download from "
        f"{platforms.title_of(platform)}, so it cannot be named by itself.\n"
        f"- To check one student, as they run in the class: {command}\n"
        f"- For the whole class, name only its folder: {typed}\n"
        "- If that folder is not a download, add --platform none")

"""Refusing paths that would split a class, or take a student out of one."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rps.bots import folders
from rps.bots.folders import LATE, SHARED
from rps.bots.runner.run_options import near_path
from rps.classroom.submissions import platforms
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.named_paths import Named, starred_folders
from rps.support.advice import rps_command
from rps.support.errors import UsageError


def class_with_others(named: Named, paths: Sequence[Named]) -> UsageError:
    """Return the refusal for a class that is named together with others."""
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
    if all(each.whole.parent == named.whole.parent for each in paths):
        lines.append(f"- If {path} is just one student's work, name only its "
                     f"parent folder: {path.parent}")
    return UsageError("\n".join(lines))


def refuse_parts_of_a_class(paths: Sequence[Named]) -> None:
    """Refuse separate paths that come with a class's shared/ or late/."""
    is_one_folder = len({named.whole.parent for named in paths}) == 1
    for named in paths:
        if folders.is_late_folder(named.path) or (
                folders.is_late_folder(named.path.parent)
                and not is_one_folder):
            raise UsageError(
                f"{named.path} would not count as late work. Put late work in "
                f"a folder called {LATE} inside the class's folder, and name "
                "only the class's folder.")
    for starred in starred_folders(paths):
        is_own_files = starred.is_the_current_folder and all(
            named.path.is_file() for named in paths)
        if folders.has_class_folders(starred.whole) and not is_own_files:
            name = ("the current folder (.)" if starred.is_the_current_folder
                    else starred.path)
            raise UsageError(
                f"{name} is a class, as it has {SHARED}/ or {LATE}/. "
                f"Name only that folder. Put any late work in {LATE}/, and "
                "move any other bot into the class's folder.")


def notes_on_separate_files(paths: Sequence[Named]) -> list[Note]:
    """Say so, where files that may be a class are separate entrants."""
    return [Note(str(starred.path), (
        "its files are separate entrants. To grade this folder as a class, "
        f"with any {LATE}/, name only the folder"))
        for starred in starred_folders(paths)
        if not starred.is_the_current_folder
        or folders.late_folders(starred.whole)]


def refuse_part_of_a_download(named: Named) -> None:
    """Refuse a student's upload, which would run without its class's rules."""
    parts = [named.whole]
    if not folders.is_folder_or_zip(named.path):
        parts += named.whole.parents
    for part in parts:
        # Someone who works inside a folder is its author, not its teacher.
        if Path.cwd().is_relative_to(part):
            return
        with suppress(OSError):  # a folder above may be unreadable
            _refuse_if_uploaded(part, named)


def _refuse_if_uploaded(part: Path, named: Named) -> None:
    is_late = folders.is_late_folder(part.parent)
    download = part.parents[1] if is_late else part.parent
    platform, uploads = platforms.recognise(folders.visible_in(download))
    students = [each.student.name for each in uploads if each.path == part]
    # One name can fit a platform by chance.
    if len(uploads) < 2 or not (students or is_late):
        return
    typed = os.curdir if download == Path.cwd() else near_path(str(download))
    command = rps_command("check", typed, "--student",
                          students[0] if students else "NAME")
    raise UsageError(
        f"{named.path} is part of a download from "
        f"{platforms.title_of(platform)}, so it cannot be named by itself.\n"
        f"- To check one student, as they run in the class: {command}\n"
        f"- For the whole class, name only its folder: {typed}\n"
        "- If that folder is not a download, add --platform none")

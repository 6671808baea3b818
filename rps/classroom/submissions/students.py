"""Listing a class's folder: each file or folder in it is one student."""

import os
from pathlib import Path

from rps.classroom.folders import JOURNAL, has_environment, is_clutter
from rps.support.errors import UserError

PYTHON, JAVASCRIPT = (".py", ".ipynb"), (".js", ".mjs", ".cjs")
WRONG_FORMS = {".zip", ".rar", ".7z", ".gz", ".tgz", ".pyc", ".jar", ".class",
               ".py", ".java"}  # the last two as in bot.py.txt
MOST_FILES = 100_000


def is_python(path: Path) -> bool:
    return path.suffix.lower() in PYTHON


def is_source(path: Path) -> bool:
    return path.suffix.lower() in (*PYTHON, *JAVASCRIPT, ".java")


def is_wrong_form(path: Path) -> bool:
    """Say whether a file was surely meant as a submission, but cannot play."""
    return not is_source(path) and not WRONG_FORMS.isdisjoint(
        map(str.lower, path.suffixes))


def list_students(folder: Path, may_be_wrapped: bool = True
                  ) -> dict[Path, list[Path]]:
    """Map each student to their files."""
    entries = entries_of(folder)
    # Unzipping often wraps the whole class in one more folder.
    while may_be_wrapped and len(entries) == 1 and entries[0].is_dir() and (
            not entries[0].is_symlink()):
        inside = entries_of(entries[0])
        if any(map(is_source, inside)) or not any(map(Path.is_dir, inside)):
            break
        entries = inside
    students: dict[Path, list[Path]] = {}
    seen = len(entries)
    for student in entries:
        files = students[student] = [] if student.is_dir() else [student]
        for place, subfolders, _ in os.walk(student):
            inside = entries_of(Path(place))
            subfolders[:] = [path.name for path in inside if path.is_dir()]
            files += [path for path in inside if not path.is_dir()]
            if (seen := seen + len(inside)) > MOST_FILES:
                raise UserError(f"{folder} holds more than {MOST_FILES:,} "
                                "files: is it the right folder?")
        files.sort()
    return students


def entries_of(folder: Path) -> list[Path]:
    entries = sorted(filter(is_wanted, _listing(folder)))
    if has_environment(folder):
        return [entry for entry in entries if not entry.is_dir()]
    return entries


def _listing(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:  # its student is then reported as having no bot
        return []


def is_wanted(path: Path) -> bool:
    if is_clutter(path.name):
        return False
    if not os.path.isdir(path):
        # Not a pipe, which would never open; a broken link is reported.
        return os.path.isfile(path) or not os.path.exists(path)
    if has_environment(path):  # unless a student ran `python -m venv .`
        return "env" not in path.name.lower() and any(
            map(is_source, _listing(path)))
    return not os.path.exists(path / JOURNAL)

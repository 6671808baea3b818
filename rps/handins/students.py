"""Listing a folder of hand-ins: each file or folder in it is one student."""

import os
from pathlib import Path

from rps.errors import Refusal
from rps.handins.files import RUNNERS

JOURNAL = "matches.jsonl"  # the mark of a tournament's results
MOST_FILES = 100_000
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages",
           "Thumbs.db", "desktop.ini"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta", "bin/activate",
                     "Scripts/activate")


def is_clutter(name: str) -> bool:
    """Say whether a file's name is one that programs leave lying about."""
    return name.startswith((".", "~$")) or name in CLUTTER


def is_source(path: Path) -> bool:
    return path.suffix.lower() in (".py", *RUNNERS)


def list_students(folder: Path) -> dict[Path, list[Path]]:
    """Map each student to their files."""
    entries = _entries(folder)
    # Unzipping often wraps the whole class in one more folder.
    while len(entries) == 1 and entries[0].is_dir() and not (
            entries[0].is_symlink()):
        inside = _entries(entries[0])
        if any(map(is_source, inside)) or not any(map(Path.is_dir, inside)):
            break
        entries = inside
    students: dict[Path, list[Path]] = {}
    seen = 0
    for student in entries:
        files, waiting = students.setdefault(student, []), [student]
        while waiting:
            path = waiting.pop()
            if not path.is_dir():
                files.append(path)
            elif path == student or not path.is_symlink():
                waiting += reversed(_entries(path))
            if (seen := seen + 1) > MOST_FILES:
                raise Refusal(f"{folder} holds more than {MOST_FILES:,} "
                              "files: is it the right folder?")
    return students


def _entries(folder: Path) -> list[Path]:
    entries = sorted(filter(_is_wanted, _listing(folder)))
    if _has_environment(folder):
        return [entry for entry in entries if not entry.is_dir()]
    return entries


def _listing(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:  # its student is then reported as having no bot
        return []


def _has_environment(folder: Path) -> bool:
    return any(os.path.exists(folder / mark) for mark in ENVIRONMENT_MARKS)


def _is_wanted(path: Path) -> bool:
    if is_clutter(path.name):
        return False
    if not os.path.isdir(path):
        # Not a pipe, which would never open; a broken link is reported.
        return os.path.isfile(path) or not os.path.exists(path)
    if _has_environment(path):  # unless a student ran `python -m venv .`
        return "env" not in path.name.lower() and any(
            map(is_source, _listing(path)))
    return not os.path.exists(path / JOURNAL)

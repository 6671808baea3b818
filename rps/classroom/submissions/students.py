"""What a submission's files are, and which of them may hold a bot."""

import os
from pathlib import Path

from rps.classroom.folders import entries_of

PYTHON, JAVASCRIPT = (".py", ".ipynb"), (".js", ".mjs", ".cjs")
WRONG_FORMS = {".zip", ".rar", ".7z", ".gz", ".tgz", ".pyc", ".jar", ".class",
               ".c", ".cpp", ".cs", ".go", ".kt", ".rb", ".rs", ".ts",
               ".py", ".java"}  # the last two as in bot.py.txt
MOST_FILES = 100_000  # in a class
SHARED = "shared"  # the teacher's folder, whose files every bot is given
PACKAGES = ("node_modules", "site-packages")


def is_python(path: Path) -> bool:
    return path.suffix.lower() in PYTHON


def is_source(path: Path) -> bool:
    return path.suffix.lower() in (*PYTHON, *JAVASCRIPT, ".java")


def is_wrong_form(path: Path) -> bool:
    """Say whether a file was surely meant as a submission, but cannot play."""
    return not is_source(path) and not WRONG_FORMS.isdisjoint(
        map(str.lower, path.suffixes))


def is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name in PACKAGES


def may_hold_a_bot(file: Path, entry: Path) -> bool:
    """Say whether a file of `entry` is source, and is not tucked away."""
    return is_source(file) and not os.path.isdir(file) and (
        entry.name not in PACKAGES and not any(
            is_hidden(Path(name)) for name in file.relative_to(entry).parts))


def visible_in(folder: Path) -> list[Path]:
    return [path for path in entries_of(folder) if not is_hidden(path)]


def unwrapped(folder: Path) -> Path:
    """Look past the folders that unzipping has wrapped a class in."""
    while len(entries := visible_in(folder)) == 1 and (
            not entries[0].is_symlink()):
        inside = visible_in(entries[0])
        if any(map(is_source, inside)) or not any(map(Path.is_dir, inside)):
            break
        folder = entries[0]
    return folder

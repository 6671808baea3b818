"""Which files of a folder count, and a bot's private copy of them."""

import os
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

if sys.platform == "win32":
    import _winapi

# Beyond this much, a file or a folder is linked to, and not copied.
MOST_COPIES, MOST_BYTES = 200, 16 * 2**20

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
JOURNAL = "matches.jsonl"  # the mark of a tournament's results
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages",
           ".DS_Store", "Thumbs.db", "desktop.ini"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta", "bin/activate",
                     "Scripts/activate")


def is_clutter(name: str) -> bool:
    """Say whether a file's name is one that programs leave lying about."""
    return name.startswith((".", "~$")) or name in CLUTTER


def has_environment(folder: str | os.PathLike[str]) -> bool:
    return any(os.path.exists(os.path.join(folder, mark))
               for mark in ENVIRONMENT_MARKS)


def listing(folder: str, leave_out: Collection[str] = ()) -> list[str]:
    """List a folder's paths, if it can be read."""
    try:
        return [os.path.join(folder, name) for name in sorted(
            set(os.listdir(folder)).difference(leave_out))]
    except OSError:
        return []


def files_within(path: str) -> Iterator[str]:
    """Yield a file, or a folder's files, less packages and results."""
    if os.path.isfile(path) and os.path.basename(path) not in CLUTTER:
        yield path
    visited = set()  # links may run in a circle
    for folder, subfolders, names in os.walk(path, followlinks=True):
        if os.path.realpath(folder) in visited or _is_foreign(folder):
            subfolders.clear()
            continue
        visited.add(os.path.realpath(folder))
        subfolders.sort()
        yield from filter(os.path.isfile, (
            os.path.join(folder, name)
            for name in sorted(set(names) - CLUTTER)))


def copy_files(scratch: str, folder: str, leave_out: Collection[str]) -> None:
    """Fill `scratch` with what `folder` holds."""
    copies_left, bytes_left = MOST_COPIES, MOST_BYTES
    for path in sorted(listing(folder, leave_out), key=os.path.isdir):
        target = os.path.join(scratch, os.path.basename(path))
        with suppress(OSError):  # the bot will say so, if it needs the file
            files = list(islice(files_within(path), copies_left + 1))
            size = sum(map(os.path.getsize, files))
            is_foreign = os.path.isdir(path) and _is_foreign(path)
            if is_foreign or len(files) > copies_left or size > bytes_left:
                _link(path, target)
            else:
                copies_left -= len(files)
                bytes_left -= size
                if os.path.isdir(path):
                    os.mkdir(target)
                _copy(path, target, files)


def _copy(path: str, target: str, files: list[str]) -> None:
    import shutil  # slow for a sandbox to load

    for file in files:
        copy = target + file.removeprefix(path)
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        shutil.copystat(file, shutil.copyfile(file, copy))
        os.chmod(copy, os.stat(copy).st_mode | 0o600)


def _link(path: str, target: str) -> None:
    if sys.platform != "win32":
        os.symlink(path, target)
    elif os.path.isdir(path):  # Windows lets few users make symbolic links
        _winapi.CreateJunction(path, target)
    else:
        os.link(path, target)


def _is_foreign(folder: str) -> bool:
    return (is_clutter(os.path.basename(folder)) or has_environment(folder)
            or os.path.exists(os.path.join(folder, JOURNAL)))

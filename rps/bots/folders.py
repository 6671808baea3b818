"""Listing and copying a bot's files, without clutter such as __pycache__."""

import os
import re
import shutil
from binascii import a2b_base64
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
JOURNAL = "matches.jsonl"
JOURNAL_START = b'{"format": '
# The file that stores a hash of each results file, so that rps can tell if the
# teacher has edited one.
DIGESTS = ".written.json"

# Files and folders that are always skipped, because an editor or another tool
# created them.
CLUTTER = re.compile(
    r"\.(git|hg|svn|idea|gradle|tox|DS_Store|ipynb_checkpoints|\w+_cache"
    r"|rps-.*|_.*)|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
# The generated files in a virtual environment.
VENV_FILES = re.compile(r"bin|[Ii]nclude|[Ll]ib|lib64|share|Scripts|etc"
                        r"|pyvenv\.cfg|\.gitignore|CACHEDIR\.TAG")
# A folder is a virtual environment if it contains one of these paths. Each
# path maps to a pattern for the names to skip in that folder.
ENVIRONMENT_MARKERS = {
    "conda-meta": re.compile(".*"), "pyvenv.cfg": VENV_FILES,
    "bin/activate": VENV_FILES, "Scripts/activate": VENV_FILES}
# The files that rps writes in a results folder.
RESULTS = re.compile(r"(matches|moves)\.jsonl|\.written\.json|feedback"
                     r"|\.students\.csv"
                     r"|(standings|students|report)(-\w+-\d+)?\.(csv|html)")

PYTHON, JAVASCRIPT = (".py", ".ipynb"), (".js", ".mjs", ".cjs")
# Extensions that mark a file as a submission that rps cannot run, such as
# bot.rar. ".py" and ".java" are listed to catch names such as bot.py.txt. A
# plain bot.py is accepted, because is_source() is checked first.
UNSUPPORTED_EXTENSIONS = {
    ".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".pyc", ".jar", ".class",
    ".c", ".cpp", ".cs", ".go", ".kt", ".rb", ".rs", ".ts", ".py", ".java"}
MAX_CLASS_FILES = 100_000  # the limit on all students' files combined
SHARED = "shared"  # the folder of files that the teacher gives to every bot
LATE = "late"  # the folder of late submissions
NODE_MODULES = "node_modules"
PACKAGES = (NODE_MODULES, "site-packages")


def made_by_a_tool(folder: Path) -> re.Pattern[str] | None:
    """Return a regex for the names of the files that a tool put in `folder`.

    This applies if `folder` is a virtual environment or holds a tournament's
    results. For any other folder, return None.
    """
    for marker, owned in ENVIRONMENT_MARKERS.items():
        if os.path.exists(folder / marker):
            return owned
    has_results = os.path.exists(folder / DIGESTS) or is_a_journal(
        folder / JOURNAL)
    return RESULTS if has_results else None


def without_tools(paths: Collection[PurePath]) -> Iterator[PurePath]:
    """Yield each of a zip file's `paths`, with any generated part removed.

    For example, ann/__pycache__/x.pyc becomes ann. But ann/.git/HEAD becomes
    ann/.git, because a name such as .git or pyvenv.cfg is needed later to tell
    what kind of folder ann is.
    """
    owners: dict[tuple[str, ...], re.Pattern[str]] = {}  # keyed by folder
    with_javascript: set[tuple[str, ...]] = set()
    for path in paths:
        for depth in range(len(path.parts)):
            if marker := _marker_at(path.parts, depth):
                owners[path.parts[:depth]] = ENVIRONMENT_MARKERS[marker]
        if (path.suffix.lower() in JAVASCRIPT
                and NODE_MODULES not in path.parts):
            with_javascript.update(parent.parts for parent in path.parents)
    for path in paths:
        for depth, name in enumerate(path.parts):
            folder = path.parts[:depth]
            # Keep node_modules only if it is inside shared/, or if its parent
            # folder holds the student's own JavaScript, at any depth.
            is_unneeded = name == NODE_MODULES and not (
                folder in with_javascript or SHARED in folder)
            if is_unneeded or CLUTTER.fullmatch(name) or owners.get(
                    folder, CLUTTER).fullmatch(name):
                # Keep .git, because it identifies a GitHub Classroom download.
                marker = (name if name == ".git"
                          else _marker_at(path.parts, depth))
                yield type(path)(*folder, marker)
                break
        else:
            yield path


def _marker_at(parts: tuple[str, ...], depth: int) -> str:
    names = parts[depth], "/".join(parts[depth:depth + 2])
    return next((name for name in names if name in ENVIRONMENT_MARKERS), "")


def is_a_journal(path: Path) -> bool:
    """Return True if `path` looks like a tournament's log (a .jsonl file).

    Only the first few bytes are checked. An empty file also counts.
    """
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return JOURNAL_START.startswith(file.read(len(JOURNAL_START)))
    return False


def entries_of(folder: Path) -> list[Path]:
    """List a folder's contents, without clutter or generated files."""
    _, subfolders, files = next(os.walk(folder), ("", [], []))
    return [folder / name for name in _kept(folder, subfolders + files)]


def walk(top: Path, follows_links_out: bool = True) -> Iterator[Path]:
    """Yield `top` and everything in it, except clutter and generated files."""
    home, followed = Path(os.path.realpath(top.parent), top.name), set()

    def may_enter(path: Path) -> bool:
        if not os.path.islink(path):
            # Skip pipes and devices, which could block when they are read.
            return os.path.isdir(path) or os.path.isfile(path)
        target = Path(os.path.realpath(path))
        # Links can form a loop, so skip a link if it leads to the same folder
        # as an earlier link, or back to `top` or a folder above it.
        if os.path.isdir(target):
            if target in followed or home.is_relative_to(target):
                return False
            followed.add(target)
        return (follows_links_out or target.is_relative_to(home)) and (
            not os.path.exists(target) or may_enter(target))

    if not may_enter(top):
        return
    if not os.path.isdir(top):
        yield top
    for place, subfolders, files in os.walk(top, followlinks=True):
        folder = Path(place)
        if not made_by_a_tool(folder):
            yield folder
        subfolders[:] = [name for name in _kept(folder, subfolders)
                         if may_enter(folder / name)]
        yield from filter(may_enter, (folder / name
                                      for name in _kept(folder, files)))


def copy_files(originals: dict[str, str], to: str) -> None:
    """Copy files into the folder `to`.

    `originals` is {destination: original}, with each destination relative to
    `to`. If an original is a folder, only an empty folder is created.
    """
    for name, original in originals.items():
        copy = os.path.join(to, name)
        is_folder = os.path.isdir(original)
        os.makedirs(copy if is_folder else os.path.dirname(copy),
                    exist_ok=True)
        # Skip an unreadable file. If the bot needs the file, the bot will fail
        # with a message that says so.
        if not is_folder and os.access(original, os.R_OK):
            shutil.copyfile(original, copy)
            os.chmod(copy, os.stat(original).st_mode & 0o777 | 0o600)


def make_copy(copy: str, job: dict[str, Any]) -> str:
    """Fill the folder `copy` with a bot's files.

    `job` holds the fields of a Job (see runner/launch.py), which lists the
    files. Return the bot's working folder.
    """
    folder = os.path.normpath(os.path.join(copy, job["folder"]))
    os.makedirs(folder, exist_ok=True)
    copy_files(job["originals"], copy)
    for name, content in job["made"].items():
        path = os.path.join(folder, name)
        # Skip a file that cannot be created. Its name may be invalid, because
        # it can come from a %%writefile cell in a student's notebook.
        with suppress(OSError):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            Path(path).write_bytes(a2b_base64(content))
    return folder


def stamp_of(path: str) -> tuple[int, ...]:
    """Return a file's size and timestamps, which change if it is edited."""
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def stamps_within(copy: str) -> tuple[object, ...]:
    return tuple(stamp_of(os.path.join(folder, name))
                 for folder, _, files in os.walk(copy)
                 for name in ["", *files])


def size_of(path: str | Path) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def _kept(folder: Path, names: Iterable[str]) -> list[str]:
    tools = made_by_a_tool(folder) or CLUTTER
    return sorted(name for name in names
                  if not (CLUTTER.fullmatch(name) or tools.fullmatch(name)))


def is_python(path: Path) -> bool:
    return path.suffix.lower() in PYTHON


def is_source(path: Path) -> bool:
    return path.suffix.lower() in (*PYTHON, *JAVASCRIPT, ".java")


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and not os.path.isdir(path)


def is_folder_or_zip(path: Path) -> bool:
    return os.path.isdir(path) or is_zip(path)


def is_unsupported_file(path: Path) -> bool:
    """Return True for a submission that rps cannot run, such as bot.rar."""
    return not is_source(path) and not UNSUPPORTED_EXTENSIONS.isdisjoint(
        map(str.lower, path.suffixes))


def is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name in PACKAGES


def may_hold_a_bot(file: Path, entry: Path) -> bool:
    """Return True if `file` is a source file that could be a student's bot.

    `entry` is the submitted file or folder that `file` belongs to. Hidden
    files don't count, nor do files in hidden folders or installed packages.
    """
    return is_source(file) and not os.path.isdir(file) and (
        entry.name not in PACKAGES and not any(
            is_hidden(Path(name)) for name in file.relative_to(entry).parts))


def visible_in(folder: Path) -> list[Path]:
    return [path for path in entries_of(folder) if not is_hidden(path)]


def is_late_folder(path: Path) -> bool:
    return path.name.lower() == LATE and path.is_dir()


def late_folders(top: Path) -> list[Path]:
    return list(filter(is_late_folder, entries_of(top)))


def has_class_folders(top: Path) -> bool:
    """Return True if the folder `top` contains shared/ or late/."""
    return (top / SHARED).exists() or bool(late_folders(top))


def unwrapped(folder: Path) -> Path:
    """Return the folder that holds the students' submissions.

    Unzipping can add an extra folder. For example, if hw1/ contains only
    another hw1/, which holds the students' folders, return hw1/hw1/.
    """
    while len(entries := visible_in(folder)) == 1 and (
            not (entries[0].is_symlink() or is_late_folder(entries[0]))):
        inside = visible_in(entries[0])
        is_a_submission = (any(map(is_source, inside))
                           or not any(map(Path.is_dir, inside)))
        if is_a_submission and not late_folders(entries[0]):
            break
        folder = entries[0]
    return folder

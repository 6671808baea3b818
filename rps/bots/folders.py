"""A submission's files: which to skip, which are source, and copying them."""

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
DIGESTS = ".written.json"  # of each result as it was written, to notice edits

# What tools leave lying about, in any folder.
CLUTTER = re.compile(
    r"\.(git|hg|svn|idea|gradle|tox|DS_Store|ipynb_checkpoints|\w+_cache"
    r"|rps-.*|_.*)|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini")
# What Python, or --out, has put in a folder that has its mark.
ENVIRONMENT = re.compile(r"bin|[Ii]nclude|[Ll]ib|lib64|share|Scripts|etc"
                         r"|pyvenv\.cfg|\.gitignore|CACHEDIR\.TAG")
MARKS = {"conda-meta": re.compile(".*"), "pyvenv.cfg": ENVIRONMENT,
         "bin/activate": ENVIRONMENT, "Scripts/activate": ENVIRONMENT}
RESULTS = re.compile(r"(matches|moves)\.jsonl|\.written\.json|feedback"
                     r"|\.students\.csv"
                     r"|(standings|students|report)(-\w+-\d+)?\.(csv|html)")

PYTHON, JAVASCRIPT = (".py", ".ipynb"), (".js", ".mjs", ".cjs")
WRONG_FORMS = {".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".pyc", ".jar",
               ".class", ".c", ".cpp", ".cs", ".go", ".kt", ".rb", ".rs",
               ".ts", ".py", ".java"}  # the last two as in bot.py.txt
MOST_FILES = 100_000  # in a class
SHARED = "shared"  # the teacher's folder, whose files every bot is given
LATE = "late"  # the class's folder of late work
NODES = "node_modules"
PACKAGES = (NODES, "site-packages")


def made_by_a_tool(folder: Path) -> re.Pattern[str] | None:
    """Match what is a tool's, in a virtual environment or in results."""
    for mark, owned in MARKS.items():
        if os.path.exists(folder / mark):
            return owned
    has_results = os.path.exists(folder / DIGESTS) or is_a_journal(
        folder / JOURNAL)
    return RESULTS if has_results else None


def without_tools(paths: Collection[PurePath]) -> Iterator[PurePath]:
    """Yield each of a zip's paths, or else what stands for it, if a tool's.

    That is the folder that the tool has worked in, or the mark that it left.
    """
    owners: dict[tuple[str, ...], re.Pattern[str]] = {}  # by folder
    with_javascript: set[tuple[str, ...]] = set()
    for path in paths:
        for depth in range(len(path.parts)):
            if mark := _mark_at(path.parts, depth):
                owners[path.parts[:depth]] = MARKS[mark]
        if path.suffix.lower() in JAVASCRIPT and NODES not in path.parts:
            with_javascript.update(up.parts for up in path.parents)
    for path in paths:
        for depth, name in enumerate(path.parts):
            folder = path.parts[:depth]
            # A bot in JavaScript brings its packages, and so may shared/.
            is_spare = name == NODES and not (folder in with_javascript
                                              or SHARED in folder)
            if is_spare or CLUTTER.fullmatch(name) or owners.get(
                    folder, CLUTTER).fullmatch(name):
                # A .git tells of GitHub Classroom.
                mark = name if name == ".git" else _mark_at(path.parts, depth)
                yield type(path)(*folder, mark)
                break
        else:
            yield path


def _mark_at(parts: tuple[str, ...], depth: int) -> str:
    marks = parts[depth], "/".join(parts[depth:depth + 2])
    return next((mark for mark in marks if mark in MARKS), "")


def is_a_journal(path: Path) -> bool:
    """Say whether a file begins as those of a tournament do."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return JOURNAL_START.startswith(file.read(len(JOURNAL_START)))
    return False


def entries_of(folder: Path) -> list[Path]:
    """List a folder, less what tools have left in it."""
    _, subfolders, files = next(os.walk(folder), ("", [], []))
    return [folder / name for name in _kept(folder, subfolders + files)]


def walk(top: Path, follows_links_out: bool = True) -> Iterator[Path]:
    """Yield `top`, and every file and folder in it that is not a tool's."""
    home, followed = Path(os.path.realpath(top.parent), top.name), set()

    def may_enter(path: Path) -> bool:
        if not os.path.islink(path):
            return os.path.isdir(path) or os.path.isfile(path)  # not a pipe
        target = Path(os.path.realpath(path))
        if os.path.isdir(target):  # links may run in a circle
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
    """Copy files, or make empty folders, under the names that they have."""
    for name, original in originals.items():
        copy = os.path.join(to, name)
        is_folder = os.path.isdir(original)
        os.makedirs(copy if is_folder else os.path.dirname(copy),
                    exist_ok=True)
        # If a bot needs a file that cannot be read, its fault will say so.
        if not is_folder and os.access(original, os.R_OK):
            shutil.copyfile(original, copy)
            os.chmod(copy, os.stat(original).st_mode & 0o777 | 0o600)


def make_copy(copy: str, job: dict[str, Any]) -> str:
    """Fill a new folder with a job's files, and return its working folder."""
    folder = os.path.normpath(os.path.join(copy, job["folder"]))
    os.makedirs(folder, exist_ok=True)
    copy_files(job["originals"], copy)
    for name, content in job["made"].items():
        path = os.path.join(folder, name)
        with suppress(OSError):  # a notebook may give an impossible name
            os.makedirs(os.path.dirname(path), exist_ok=True)
            Path(path).write_bytes(a2b_base64(content))
    return folder


def stamp_of(path: str) -> tuple[int, ...]:
    """Return what differs after any change to a file."""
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


def is_late_folder(path: Path) -> bool:
    return path.name.lower() == LATE and path.is_dir()


def late_folders(top: Path) -> list[Path]:
    return list(filter(is_late_folder, entries_of(top)))


def has_class_folders(top: Path) -> bool:
    """Say whether a folder has shared/ or late/, which only a class has."""
    return (top / SHARED).exists() or bool(late_folders(top))


def unwrapped(folder: Path) -> Path:
    """Look past the folders that unzipping has wrapped a class in."""
    while len(entries := visible_in(folder)) == 1 and (
            not (entries[0].is_symlink() or is_late_folder(entries[0]))):
        inside = visible_in(entries[0])
        is_a_submission = (any(map(is_source, inside))
                           or not any(map(Path.is_dir, inside)))
        if is_a_submission and not late_folders(entries[0]):
            break
        folder = entries[0]
    return folder

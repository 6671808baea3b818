"""Telling, from the names in a download, whose each file is."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rps.classroom.bots.bot import Student
from rps.classroom.python_host.source import read_source
from rps.classroom.submissions.java import LAB_CLASSES
from rps.classroom.submissions.students import is_source

CANVAS = re.compile(
    r"(?:(?P<anonymous_late>LATE_)?anon_(?P<anonymous>[^\W_]+)"
    r"|(?P<name>[\w'-]+?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d{2,}))"
    r"_(?:(?P<file>[1-9]\d{2,})_(?P<original>.+)|(?:text|link)\.html)")
HANDED_IN_AGAIN = re.compile(r"-\d{1,2}(?=\.\w+$)")
BLACKBOARD = re.compile(r"(?P<owner>.+_.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})"
                        r"(?:_(?P<original>.+)|\.txt)")
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_"
                    r"(?:file|(?P<text>onlinetext))(?:_(?P<original>.*))?")


class Upload(NamedTuple):
    """A file or a folder of a download, and where it belongs."""

    path: Path
    student: Student
    original: str = ""  # its own name; for a folder of files, none
    attempt: str = ""  # later ones sort later
    instead: str = ""  # what it is, if it is no file of the student's


def recognise(entries: list[Path]) -> tuple[str, list[Upload]]:
    """Return the platform that made these, if any did, and its uploads."""
    for platform, read in PLATFORMS.items():
        if uploads := read(entries):
            return platform, uploads
    return "", []


def _matches(pattern: re.Pattern[str],
             entries: list[Path]) -> dict[Path, re.Match[str]]:
    return {path: found for path in entries
            if (found := pattern.fullmatch(path.name))}


def _shared_start(names: Collection[str]) -> str:
    start = min(names, key=len, default="")
    while not all(name.startswith(start) for name in names):
        start = start[:-1]
    return start


def _canvas(entries: list[Path]) -> list[Upload]:
    uploads, names = [], defaultdict(set)
    found = _matches(CANVAS, [path for path in entries if not path.is_dir()])
    for path, parts in sorted(found.items(),
                              key=lambda item: int(item[1]["file"] or 0)):
        name = parts["name"] or f"anon_{parts['anonymous']}"
        student = Student(name, parts["id"] or parts["anonymous"],
                          bool(parts["late"] or parts["anonymous_late"]))
        names[student.id].add(name)
        uploads.append(Upload(path, student, parts["original"] or "", instead=(
            "" if parts["file"] else "a text box or a link")))
    # Ordinary names can have two numbers in them too, such as a year.
    is_lower_case = all(name == name.lower() or name.startswith("anon_")
                        for each in names.values() for name in each)
    is_canvas = is_lower_case and all(len(each) == 1
                                      for each in names.values())
    others = [path for path in entries if path not in found
              and path.stem not in LAB_CLASSES
              and (is_source(path) or path.is_dir())]
    if not is_canvas or len(uploads) <= len(others):
        return []
    return list(_without_numbers(uploads))


def _without_numbers(uploads: list[Upload]) -> Iterator[Upload]:
    """Undo Canvas's bot-1.py for a file that is handed in again."""
    def bare(upload: Upload) -> tuple[str, str]:
        return upload.student.id, HANDED_IN_AGAIN.sub("", upload.original)

    numbered = Counter(bare(each) for each in uploads
                       if bare(each)[1] != each.original)
    for upload in uploads:
        name = bare(upload)[1]
        # Two numbers are the student's own, and data may be opened by either.
        is_renamed = name != upload.original and numbered[bare(upload)] == 1
        if not (is_renamed and is_source(Path(name))):
            yield upload
        if is_renamed:
            yield upload._replace(original=name)


def _blackboard(entries: list[Path]) -> list[Upload]:
    found = _matches(BLACKBOARD, entries)
    # An assignment's name may hold underscores, and so may a user's.
    owners = {parts["owner"] for parts in found.values()}
    start = _shared_start(owners).rfind("_") + 1
    uploads = []
    for path, parts in found.items():
        owner = parts["owner"]
        user = owner[start:] if start else owner.rpartition("_")[2]
        uploads.append(Upload(
            path, Student(user, user), parts["original"] or "", parts["time"],
            "" if parts["original"] else "a receipt, with no file"))
    return uploads


def _moodle(entries: list[Path]) -> list[Upload]:
    uploads = []
    for path, parts in _matches(MOODLE, entries).items():
        name = parts["name"]
        if name == "Participant":
            name += f"_{parts['id']}"
        uploads.append(Upload(
            path, Student(name, parts["id"]),
            "" if path.is_dir() else parts["original"] or path.name,
            instead="a text box" if parts["text"] else ""))
    return uploads


def _github_classroom(entries: list[Path]) -> list[Upload]:
    folders = [path for path in entries if path.is_dir()]
    start = _shared_start([each.name for each in folders]).rfind("-")
    if start < 1 or len(folders) < 2 or not (
            all((each / ".git").exists() or (each / ".github").exists()
                for each in folders) or _share_a_starter(folders)):
        return []
    return [Upload(each, Student(each.name[start + 1:], each.name[start + 1:]))
            for each in folders]


def _share_a_starter(folders: list[Path]) -> bool:
    """Say whether most folders have the same README, as clones of one do."""
    readmes = Counter(
        text_hash(file) for folder in folders for file in folder.iterdir()
        if file.stem.lower() == "readme" and file.is_file())
    return max(readmes.values(), default=0) > max(1, len(folders) / 2)


def text_hash(file: Path) -> int:
    """Stand for a file's text, however its lines are ended or indented."""
    with suppress(OSError):
        return hash(tuple(read_source(file).split()))
    return hash(file)


PLATFORMS: dict[str, Callable[[list[Path]], list[Upload]]] = {
    "Blackboard": _blackboard, "Moodle": _moodle, "Canvas": _canvas,
    "GitHub Classroom": _github_classroom}
WITH_STARTER_FILES = {"GitHub Classroom"}

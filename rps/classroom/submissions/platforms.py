"""Telling, from the names in a download, whose each file is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rps.bots.folders import (
    SHARED,
    is_late_folder,
    is_source,
    is_wrong_form,
    size_of,
    unwrapped,
    visible_in,
)
from rps.bots.python_host.source import read_source
from rps.bots.runner.bot import Student
from rps.classroom.submissions.java import LAB_CLASSES
from rps.classroom.submissions.workspace import real_name

CANVAS = (r"(?:(?P<anonymous_late>LATE_)?anon_(?P<anonymous>[^\W_]+)"
          r"|(?P<name>\S*?)(?P<late>_LATE|_late)?_(?P<id>{0}))"
          r"_(?:(?P<file>{0})_(?P<original>.+)|(?:text|link)\.html)")
# A group's name may end in a number, so long numbers are tried first.
CANVAS_IDS = r"[1-9][0-9]{2,}", r"[1-9][0-9]*"
SUBMITTED_AGAIN = re.compile(
    r"-([1-7]|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})"
    r"(?=(\.[A-Za-z]\w*)*(\.\w+)?$)")
BLACKBOARD = re.compile(r"(?P<owner>.+_.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})"
                        r"(?:_(?P<original>.+)|\.txt)")
RECEIPT = re.compile(r"^Name: *(.*?) *\(([^()\n]+)\) *$", re.MULTILINE)
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d*))?_assignsubmission_"
                    r"(?:file|(?P<text>onlinetext))(?:_(?P<original>.*))?")
LONGEST_RECEIPT = 2**20  # bytes


class Upload(NamedTuple):
    """A file or a folder of a download, and where it belongs."""

    path: Path
    student: Student
    original: str = ""  # its own name; for a folder of files, none
    attempt: str = ""  # later ones sort later
    instead: str = ""  # what it is, if it is no file of the student's
    is_late: bool = False


def top_of(folder: Path, wanted: str = "") -> tuple[Path, str, list[Upload]]:
    """Return where a class's entries lie, their platform, and its uploads."""
    top = folder  # or one that unzipping has wrapped them in
    while len(entries := visible_in(top)) == 1 and entries[0].is_dir() and (
            not (entries[0].is_symlink() or is_late_folder(entries[0])
                 or recognise(entries)[0])):
        top = entries[0]
    platform, uploads = recognise(entries, wanted)
    return top if platform else unwrapped(folder), platform, uploads


def title_of(platform: str) -> str:
    return PLATFORMS[platform][0]


def recognise(entries: list[Path],
              wanted: str = "") -> tuple[str, list[Upload]]:
    """Return the platform that most of these fit, if any, and its uploads.

    With a platform that is `wanted`, any number will do.
    """
    for name, (_, read) in PLATFORMS.items():
        uploads = read(entries, bool(wanted)) if wanted in ("", name) else []
        fitting = {upload.path for upload in uploads}
        others = [path for path in entries if path not in fitting
                  and path.stem not in (*LAB_CLASSES, SHARED)
                  and not is_late_folder(path)
                  and (is_source(path) or is_wrong_form(path)
                       or path.is_dir())]
        if len(fitting) > (0 if wanted else len(others)):
            return name, uploads
    return "", []


def _matches(pattern: re.Pattern[str],
             entries: list[Path]) -> dict[Path, re.Match[str]]:
    return {path: found for path in entries
            if (found := pattern.fullmatch(real_name(path.name)))}


def _shared_start(names: list[str]) -> str:
    """Do what os.path.commonprefix() did, before Python 3.15 deprecated it."""
    start = min(names, key=len, default="")
    while not all(name.startswith(start) for name in names):
        start = start[:-1]
    return start


def _canvas(entries: list[Path], is_sure: bool) -> list[Upload]:
    uploads, names = [], defaultdict(set)
    files = [path for path in entries if not path.is_dir()]
    long, short = (_matches(re.compile(CANVAS.format(ids)), files)
                   for ids in CANVAS_IDS)
    found = short | long
    for path, parts in sorted(found.items(),
                              key=lambda item: int(item[1]["file"] or 0)):
        id_ = parts["id"] or parts["anonymous"]
        # A group that is named only in emoji is left with no name.
        name = parts["name"] or f"{'group' if parts['id'] else 'anon'}_{id_}"
        names[id_].add(name)
        uploads.append(Upload(
            path, Student(name, id_), parts["original"] or "",
            instead="" if parts["file"] else "a text box or a link",
            is_late=bool(parts["late"] or parts["anonymous_late"])))
    # Ordinary names can have two numbers in them too, such as a year.
    is_lower_case = all(name == name.lower() or name.startswith("anon_")
                        for each in names.values() for name in each)
    is_canvas = is_lower_case and all(len(each) == 1
                                      for each in names.values())
    return list(_with_own_names(uploads)) if is_canvas or is_sure else []


def _with_own_names(uploads: list[Upload]) -> Iterator[Upload]:
    """Undo Canvas's bot-1.py, unless another file could be that bot.py."""
    def bare(upload: Upload) -> tuple[str, str, Path]:
        return (upload.student.id, SUBMITTED_AGAIN.sub("", upload.original, 1),
                upload.path.parent)  # late work lies elsewhere, and is whole

    claims = Counter(map(bare, uploads))
    for upload in uploads:
        name = bare(upload)[1]
        is_renamed = name != upload.original and claims[bare(upload)] == 1
        # The number may be the student's own, so data is kept under both.
        if not (is_renamed and is_source(Path(name))):
            yield upload
        if is_renamed:
            yield upload._replace(original=name)


def _blackboard(entries: list[Path], is_sure: bool) -> list[Upload]:
    found = _matches(BLACKBOARD, entries)
    # An assignment's name may hold underscores, and so may a user's. A receipt
    # tells which is which.
    start = _shared_start([parts["owner"] for parts in found.values()])
    start, full_names = start[:start.rfind("_") + 1], {}
    for path, parts in found.items():
        if not parts["original"] and 0 < size_of(path) < LONGEST_RECEIPT:
            receipt = RECEIPT.search(read_source(path))
            if receipt and parts["owner"].endswith(f"_{receipt[2]}"):
                start = parts["owner"].removesuffix(receipt[2])
                full_names[receipt[2]] = receipt[1]
    uploads = []
    for path, parts in found.items():
        owner = parts["owner"]
        user = (owner.removeprefix(start) if start and owner.startswith(start)
                else owner.rpartition("_")[2])
        uploads.append(Upload(
            path, Student(user, user, full_name=full_names.get(user, "")),
            parts["original"] or "", parts["time"],
            "" if parts["original"] else "a receipt, with no file"))
    return uploads


def _moodle(entries: list[Path], is_sure: bool) -> list[Upload]:
    uploads = []
    for path, parts in _matches(MOODLE, entries).items():
        name = parts["name"]
        if name == "Participant":
            name += f"_{parts['id']}"
        uploads.append(Upload(
            path, Student(name, parts["id"] or ""),
            "" if path.is_dir() else parts["original"] or parts[0],
            instead="a text box" if parts["text"] else ""))
    return uploads


def _github_classroom(entries: list[Path], is_sure: bool) -> list[Upload]:
    folders = [path for path in entries if path.is_dir() and "-" in path.name]
    clones = folders if is_sure else [
        each for each in folders if (each / ".git").exists()
        or (each / ".github").exists()] or _with_one_readme(folders)
    start = _shared_start([each.name for each in clones]).rpartition("-")[0]
    if not start or len(clones) < 2 and not is_sure:
        return []
    return [Upload(each, Student(user, user)) for each in folders
            if each.name.startswith(f"{start}-")
            and (user := real_name(each.name[len(start) + 1:]))]


def _with_one_readme(folders: list[Path]) -> list[Path]:
    """Return the folders that have the same README, if most of them do."""
    readmes = defaultdict(list)
    for folder in folders:
        for file in folder.iterdir():
            if file.stem.lower() == "readme" and file.is_file():
                readmes[text_hash(file)].append(folder)
    most = max(readmes.values(), key=len, default=[])
    return most if len(most) > len(folders) / 2 else []


def text_hash(file: Path) -> int:
    """Stand for a file's text, however its lines are ended or indented."""
    with suppress(OSError):
        return hash(tuple(read_source(file, is_whole=True).split()))
    return hash(file)


# By the word for --platform: its title, and what reads its download.
PLATFORMS = {"blackboard": ("Blackboard", _blackboard),
             "moodle": ("Moodle", _moodle), "canvas": ("Canvas", _canvas),
             "github": ("GitHub Classroom", _github_classroom)}

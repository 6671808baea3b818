"""Work out who submitted each file in a download, from the file names.

A download is the folder or zip of a class's work from a teaching platform:
Canvas, Blackboard, Moodle or GitHub Classroom.
"""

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
    is_unsupported_file,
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
# Two patterns for an id in a Canvas file name. The first needs 3 or more
# digits, and the second accepts any number of digits. The first is preferred,
# so that the 2 in a group's name such as team_2 is not mistaken for an id.
CANVAS_IDS = r"[1-9][0-9]{2,}", r"[1-9][0-9]*"
RESUBMISSION_SUFFIX = re.compile(
    r"-([1-7]|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})"
    r"(?=(\.[A-Za-z]\w*)*(\.\w+)?$)")
BLACKBOARD = re.compile(r"(?P<owner>.+_.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})"
                        r"(?:_(?P<original>.+)|\.txt)")
RECEIPT = re.compile(r"^Name: *(.*?) *\(([^()\n]+)\) *$", re.MULTILINE)
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d*))?_assignsubmission_"
                    r"(?:file|(?P<text>onlinetext))(?:_(?P<original>.*))?")
MAX_RECEIPT_BYTES = 2**20


class Upload(NamedTuple):
    """One file or folder in a platform's download, and who submitted it."""

    path: Path
    student: Student
    original: str = ""  # the file's name when uploaded, or "" for a folder
    attempt: str = ""  # a timestamp that sorts in order of submission
    # What the student sent in place of a file, such as "a text box".
    sent_instead: str = ""
    is_late: bool = False


def locate_class(folder: Path,
                 wanted: str = "") -> tuple[Path, str, list[Upload]]:
    """Return (folder of submissions, platform, uploads) for a class.

    The platform is "" for an ordinary folder. `wanted` is the platform that
    the user chose, if any.
    """
    # Look inside any wrapper folders that unzipping has added.
    top = folder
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
    """Return (platform, uploads), judging by the names of the files.

    A platform fits if most of the submissions in `entries` are named in its
    format. If the user chose a platform (`wanted`), one such name is enough.
    Return ("", []) if no platform fits.
    """
    for name, (_, parse) in PLATFORMS.items():
        uploads = parse(entries, bool(wanted)) if wanted in ("", name) else []
        fitting = {upload.path for upload in uploads}
        others = [path for path in entries if path not in fitting
                  and path.stem not in (*LAB_CLASSES, SHARED)
                  and not is_late_folder(path)
                  and (is_source(path) or is_unsupported_file(path)
                       or path.is_dir())]
        if len(fitting) > (0 if wanted else len(others)):
            return name, uploads
    return "", []


def _matches(pattern: re.Pattern[str],
             entries: list[Path]) -> dict[Path, re.Match[str]]:
    return {path: found for path in entries
            if (found := pattern.fullmatch(real_name(path.name)))}


def _common_prefix(names: list[str]) -> str:
    """Return the longest prefix that all the names share.

    This replaces os.path.commonprefix(), which Python 3.15 deprecates.
    """
    prefix = min(names, key=len, default="")
    while not all(name.startswith(prefix) for name in names):
        prefix = prefix[:-1]
    return prefix


def _canvas(entries: list[Path], is_forced: bool) -> list[Upload]:
    uploads, names = [], defaultdict(set)
    files = [path for path in entries if not path.is_dir()]
    long, short = (_matches(re.compile(CANVAS.format(ids)), files)
                   for ids in CANVAS_IDS)
    found = short | long
    for path, parts in sorted(found.items(),
                              key=lambda item: int(item[1]["file"] or 0)):
        id_ = parts["id"] or parts["anonymous"]
        # If a group's name is all emoji, Canvas omits it from the file name.
        name = parts["name"] or f"{'group' if parts['id'] else 'anon'}_{id_}"
        names[id_].add(name)
        uploads.append(Upload(
            path, Student(name, id_), parts["original"] or "",
            sent_instead="" if parts["file"] else "a text box or a link",
            is_late=bool(parts["late"] or parts["anonymous_late"])))
    # An ordinary file, such as Ann_2024_10_bot.py, can match Canvas's pattern
    # by accident. So also check two things that hold in a real download: the
    # students' names are lower case, and each id belongs to only one name.
    is_lower_case = all(name == name.lower() or name.startswith("anon_")
                        for each in names.values() for name in each)
    is_canvas = is_lower_case and all(len(each) == 1
                                      for each in names.values())
    if is_canvas or is_forced:
        return list(_with_original_names(uploads))
    return []


def _with_original_names(uploads: list[Upload]) -> Iterator[Upload]:
    """Undo Canvas's renaming of a resubmitted bot.py to bot-1.py.

    The "-1" stays if removing it would give two of a student's files the same
    name.
    """
    def key_of(upload: Upload) -> tuple[str, str, Path]:
        # Include the folder in the key, so that a name in late/ does not clash
        # with an on-time name. Late work is a separate submission.
        return (upload.student.id,
                RESUBMISSION_SUFFIX.sub("", upload.original, 1),
                upload.path.parent)

    key_counts = Counter(map(key_of, uploads))
    for upload in uploads:
        name = key_of(upload)[1]
        is_renamed = (name != upload.original
                      and key_counts[key_of(upload)] == 1)
        # Yield a data file twice, as data-1.csv and as data.csv. Either Canvas
        # or the student added the "-1", so the bot might open either name.
        if not (is_renamed and is_source(Path(name))):
            yield upload
        if is_renamed:
            yield upload._replace(original=name)


def _blackboard(entries: list[Path], is_forced: bool) -> list[Upload]:
    found = _matches(BLACKBOARD, entries)
    # Each file name starts with ASSIGNMENT_USER, which is hard to split, as
    # both parts may contain underscores. First guess that ASSIGNMENT is the
    # prefix that all the files share. Then correct the guess from Blackboard's
    # receipts, which are text files that state the user name.
    prefix = _common_prefix([parts["owner"] for parts in found.values()])
    prefix, full_names = prefix[:prefix.rfind("_") + 1], {}
    for path, parts in found.items():
        if not parts["original"] and 0 < size_of(path) < MAX_RECEIPT_BYTES:
            receipt = RECEIPT.search(read_source(path))
            if receipt and parts["owner"].endswith(f"_{receipt[2]}"):
                prefix = parts["owner"].removesuffix(receipt[2])
                full_names[receipt[2]] = receipt[1]
    uploads = []
    for path, parts in found.items():
        owner = parts["owner"]
        user = (owner.removeprefix(prefix)
                if prefix and owner.startswith(prefix)
                else owner.rpartition("_")[2])
        uploads.append(Upload(
            path, Student(user, user, full_name=full_names.get(user, "")),
            parts["original"] or "", parts["time"],
            "" if parts["original"] else "a receipt, with no file"))
    return uploads


def _moodle(entries: list[Path], is_forced: bool) -> list[Upload]:
    uploads = []
    for path, parts in _matches(MOODLE, entries).items():
        name = parts["name"]
        if name == "Participant":
            name += f"_{parts['id']}"
        uploads.append(Upload(
            path, Student(name, parts["id"] or ""),
            "" if path.is_dir() else parts["original"] or parts[0],
            sent_instead="a text box" if parts["text"] else ""))
    return uploads


def _github_classroom(entries: list[Path], is_forced: bool) -> list[Upload]:
    folders = [path for path in entries if path.is_dir() and "-" in path.name]
    clones = folders if is_forced else [
        each for each in folders if (each / ".git").exists()
        or (each / ".github").exists()] or _with_same_readme(folders)
    prefix = _common_prefix([each.name for each in clones]).rpartition("-")[0]
    if not prefix or len(clones) < 2 and not is_forced:
        return []
    return [Upload(each, Student(user, user)) for each in folders
            if each.name.startswith(f"{prefix}-")
            and (user := real_name(each.name[len(prefix) + 1:]))]


def _with_same_readme(folders: list[Path]) -> list[Path]:
    """Return the folders with identical READMEs, if they are the majority."""
    readmes = defaultdict(list)
    for folder in folders:
        for file in folder.iterdir():
            if file.stem.lower() == "readme" and file.is_file():
                readmes[text_hash(file)].append(folder)
    largest = max(readmes.values(), key=len, default=[])
    return largest if len(largest) > len(folders) / 2 else []


def text_hash(file: Path) -> int:
    """Hash a file's text, ignoring differences in whitespace."""
    with suppress(OSError):
        return hash(tuple(read_source(file, is_whole=True).split()))
    return hash(file)


# Maps each value of --platform to the platform's title and its parser.
PLATFORMS = {"blackboard": ("Blackboard", _blackboard),
             "moodle": ("Moodle", _moodle), "canvas": ("Canvas", _canvas),
             "github": ("GitHub Classroom", _github_classroom)}

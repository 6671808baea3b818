"""From a zip or a platform's download to a folder with one entry a student."""

import os
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from typing import NamedTuple
from unicodedata import normalize
from weakref import finalize
from zipfile import ZipFile, ZipInfo

from rps.classroom import folders
from rps.classroom.bots.bot import Student
from rps.classroom.bots.launch import start_detached
from rps.classroom.bots.options import RunOptions
from rps.classroom.folders import MOST_FILES, SHARED, is_source, walk
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.imports import SyntaxTrees
from rps.classroom.submissions.platforms import (
    GITHUB,
    Upload,
    recognise,
    text_hash,
)
from rps.support.errors import UserError
from rps.support.text import counted

MOST_BYTES = 2**30  # unpacked, for a whole download
# So that one student's zip cannot use up the class's allowance.
SHARE_OF_AN_INNER_ZIP = 0.1
DEEPEST = 3  # zips within zips, below the download itself
ENCRYPTED, IN_UTF8, MADE_ON_UNIX = 0x1, 0x800, 3  # as a zip says these
LEADS_OUT = "it is a link that leads out of its submission"
CLEAN_UP = ("import shutil, sys; sys.stdin.read(); "
            "shutil.rmtree(sys.argv[1], ignore_errors=True)")


class Unopened(UserError):
    """Says why an archive stays shut, in words that follow its name."""


class Workspace:
    """A temporary folder, which is removed once nothing refers to this."""

    def __init__(self, within: str | None) -> None:
        self.path = Path(mkdtemp(prefix=".rps-", dir=within)).resolve()
        # A process of its own removes it, so that even kill -9 leaves nothing.
        cleaner = start_detached(
            [sys.executable, "-I", "-S", "-c", CLEAN_UP, str(self.path)],
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL, cwd=self.path.anchor)
        finalize(self, cleaner.communicate)
        self.problems: dict[Path, str] = {}  # why a path holds no bot
        self._files, self._bytes = MOST_FILES, MOST_BYTES  # still allowed

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return object, ()  # a worker's copy of a bot does not own the folder

    def unzip(self, archive: Path, into: Path, share: float = 1) -> None:
        """Unpack all of `archive`, or none of it."""
        try:
            with ZipFile(archive) as zipped:
                members = zipped.infolist()
                self._spend(len(members),
                            sum(each.file_size for each in members), share)
                into.mkdir(parents=True, exist_ok=True)
                for member in members:
                    if member.flag_bits & ENCRYPTED:
                        raise Unopened("is locked with a password. Zip it "
                                       "again without one")
                    name = _name_of(member)
                    if ".." in PurePosixPath(name).parts:
                        raise Unopened("has a path that leads out of it")
                    member.filename = name
                    zipped.extract(member, into)  # which makes no links
        except Exception as error:  # one for each codec
            shutil.rmtree(into, ignore_errors=True)
            if isinstance(error, Unopened):
                raise
            if isinstance(error, NotImplementedError):
                raise Unopened(
                    "is packed by a method that Python cannot read. Zip it "
                    "again with the usual one") from None
            why = getattr(error, "strerror", None) or str(error)[:100]
            raise Unopened(f"cannot be opened ({why})") from None

    def copy(self, path: Path, to: Path) -> None:
        """Copy a file or a folder, less any links that lead out of it."""
        files = list(walk(path, follows_links_out=False))
        if path.is_symlink() and not files:  # it must still be listed
            if is_source(path) or path.is_dir():
                student = to.with_suffix("") if is_source(path) else to
                student.mkdir(parents=True, exist_ok=True)
                self.problems[student] = LEADS_OUT
            else:
                to.parent.mkdir(parents=True, exist_ok=True)
                to.touch()
        if not path.is_relative_to(self.path):  # or it is counted already
            self._spend(len(files), sum(map(folders.size_of, files)), 1)
        folders.copy_files({str(to / file.relative_to(path)): str(file)
                            for file in files}, str(self.path))

    def open_inner_zips(self, folder: Path, depth: int = 1) -> None:
        """Put a folder in place of each zip."""
        for archive in zips_to_open(folder):
            into = unused(archive.with_suffix(""))
            try:
                if depth > DEEPEST:
                    raise Unopened(f"lies more than {DEEPEST} zips deep")
                self.unzip(archive, into, SHARE_OF_AN_INNER_ZIP)
            except Unopened as why:
                self.problems[archive] = f"{archive.name} {why}"
            else:
                archive.unlink()
                self.open_inner_zips(into, depth + 1)

    def _spend(self, files: int, size: int, share: float) -> None:
        most_files, most_bytes = int(MOST_FILES * share), MOST_BYTES * share
        if files > min(self._files, most_files) or (
                size > min(self._bytes, most_bytes)):
            raise Unopened(f"is past the limit of {most_files:,} files or "
                           f"{most_bytes / 2**20:,.0f} MiB, unpacked")
        self._files -= files
        self._bytes -= size


class Download(NamedTuple):
    """A class's folder. An ordinary one has nothing more to it."""

    folder: Path
    workspace: Workspace | None = None
    students: Mapping[str, Student] = {}  # by folder
    starters: frozenset[Path] = frozenset()  # the teacher's, in every folder
    notes: tuple[Note, ...] = ()


def open_download(path: Path, options: RunOptions) -> Download:
    """Open a zip or a folder. The user's own files are never changed."""
    wanted = options.platform
    if path.is_dir() and wanted in ("", "none") and not (
            recognise(_top_of(path), wanted)[0] or zips_to_open(path)):
        return Download(path)
    # Other machines can see the download, but not this one's temporary files.
    beside = os.path.dirname(os.path.abspath(path))
    is_beside = options.is_on_a_cluster and os.access(beside, os.W_OK)
    workspace = Workspace(beside if is_beside else None)
    try:
        return _unpack(path, wanted, workspace)
    except Unopened as why:
        raise UserError(f"{path} {why}") from None


def _unpack(path: Path, wanted: str, workspace: Workspace) -> Download:
    raw, folder = path, workspace.path / "class"
    if not path.is_dir():
        raw = workspace.path / "zip"
        workspace.unzip(path, raw)
    entries = _top_of(raw)
    platform, uploads = recognise(entries, wanted)
    if not platform:
        if wanted not in ("", "none"):
            raise Unopened(f"has nothing that is named as {wanted} names it. "
                           "For an ordinary folder, use --platform none")
        if raw is path:  # entry by entry, so no link reaches a classmate's
            for entry in folders.entries_of(folders.unwrapped(path)):
                workspace.copy(entry, folder / entry.relative_to(path))
            raw = folder
        workspace.open_inner_zips(raw)
        return Download(raw, workspace)
    students, notes = _sort_out(uploads, folder, workspace)
    for entry in set(entries) - {upload.path for upload in uploads}:
        workspace.copy(entry, unused(folder / entry.name))  # the teacher's
    workspace.open_inner_zips(folder)
    recognised = Note(path.name or str(path), (
        f"read as a download from {platform}, with "
        f"{counted(len(students), 'student')}"))
    starters = _starters(folder, students, platform == GITHUB)
    notes += [Note(name, "taken for the teacher's starter file, wherever it "
                   "is unchanged")
              for name in {file.name for file in starters}]
    return Download(folder, workspace, students, starters,
                    (recognised, *notes))


def _top_of(folder: Path) -> list[Path]:
    """List a folder, or the one that unzipping has wrapped it in."""
    entries = folders.visible_in(folder)
    while len(entries) == 1 and entries[0].is_dir() and not (
            entries[0].is_symlink() or recognise(entries)[0]):
        entries = folders.visible_in(entries[0])
    return entries


def _sort_out(uploads: list[Upload], folder: Path, workspace: Workspace
              ) -> tuple[dict[str, Student], list[Note]]:
    """Give each student a folder, with their latest attempt in it."""
    by_student = defaultdict(list)
    for upload in uploads:
        by_student[upload.student.name, upload.student.id].append(upload)
    namesakes = Counter(name.casefold() for name, _ in by_student)
    students, notes = {}, []
    for (name, id_), own in by_student.items():
        if namesakes[name.casefold()] > 1 or name in ("", SHARED) or (
                name[0] in ".~"):
            name = f"{name.lstrip('.~')}_{id_}"
        students[name] = own[0].student._replace(
            name=name, is_late=any(each.student.is_late for each in own))
        latest = max(upload.attempt for upload in own)
        (folder / name).mkdir(parents=True, exist_ok=True)
        for upload in own:
            if upload.attempt == latest and not upload.instead:
                original = upload.original
                if not original.strip("."):  # the folder itself, or its parent
                    original = original.replace(".", "_")
                if original and (folder / name / original).exists():
                    notes.append(Note(name, f"submitted {original} more than "
                                      "once, and the last one plays"))
                workspace.copy(upload.path, folder / name / original)
        sources = [each for each in own if is_source(Path(each.original))]
        if sources and all(each.attempt != latest for each in sources):
            notes.append(Note(name, "only the latest attempt counts, but an "
                              f"earlier one had {sources[-1].original}"))
        if not any((folder / name).iterdir()):
            for each in own:
                if each.instead and each.attempt == latest:
                    workspace.problems[folder / name] = (
                        f"it is only {each.instead}")
    return students, notes


def _starters(folder: Path, students: Collection[str],
              goes_by_majority: bool) -> frozenset[Path]:
    """List the students' sources that are really the teacher's."""
    copies, teachers = defaultdict(list), set()
    for file in filter(is_source, walk(folder)):
        if file.relative_to(folder).parts[0] in students:
            copies[file.name, text_hash(file)].append(file)
        else:
            teachers.add((file.name, text_hash(file)))
    return frozenset(
        file for key, files in copies.items() for file in files
        if key in teachers
        or goes_by_majority and len(files) > max(1, len(students) / 2))


def zips_to_open(folder: Path) -> list[Path]:
    """List the zips in a folder, but for any that a bot names as its data."""
    files = list(islice(walk(folder), MOST_FILES))
    zips = [file for file in files if file.suffix.lower() == ".zip"
            and not file.is_dir() and not any(
                folders.is_hidden(Path(name)) or name == SHARED
                for name in file.relative_to(folder).parts)]
    above = {folder for each in zips for folder in each.parents}
    sources = [file for file in files
               if file.parent in above and is_source(file)]
    trees = SyntaxTrees(sources)
    named = {(file.parent, name) for file in sources
             for name in trees.quoted[file]}
    return [each for each in zips
            if named.isdisjoint((up, each.name) for up in each.parents)]


def unused(path: Path) -> Path:
    while os.path.lexists(path):
        path = path.with_name(f"{path.name}_")
    return path


def _name_of(member: ZipInfo) -> str:
    """Read a member's name. A Mac writes UTF-8, and does not say so."""
    name = member.filename
    if member.create_system == MADE_ON_UNIX and not member.flag_bits & IN_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return normalize("NFC", name).replace("\\", "/")

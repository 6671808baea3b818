"""Unpack zips into a temporary folder, so the user's files never change."""

import errno
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path, PurePath, PurePosixPath
from tempfile import mkdtemp
from unicodedata import normalize
from weakref import finalize
from zipfile import ZipFile, ZipInfo

from rps.bots import folders
from rps.bots.folders import MAX_CLASS_FILES, is_source, is_zip, walk
from rps.bots.limits import MAX_SUBMISSION_BYTES
from rps.bots.runner.launch import start_detached
from rps.classroom.submissions.imports import SyntaxTrees
from rps.support.errors import UserError

MAX_UNPACKED_BYTES = 2**30  # for all of a class's submissions together
# The whole class has limits on how many bytes and files may be unpacked. One
# student's zips may use this fraction of those limits.
STUDENT_FRACTION = 0.1
MAX_ZIP_DEPTH = 3  # levels of nested zips, not counting the whole class's zip
# Values from the zip format. ENCRYPTED and IN_UTF8 are flag bits, and
# MADE_ON_UNIX is a value of ZipInfo.create_system.
ENCRYPTED, IN_UTF8, MADE_ON_UNIX = 0x1, 0x800, 3
TEMP_PREFIX = ".rps-"
TOO_LARGE = f"over the limit of {MAX_SUBMISSION_BYTES >> 20} MiB"
CLEANUP_SCRIPT = ("import shutil, sys; sys.stdin.read(); "
                  "shutil.rmtree(sys.argv[1], ignore_errors=True)")

MAX_NAME_BYTES = 255  # the limit on the length of a file name
# Matches the characters that make Windows reject or alter a file name.
INVALID_ON_WINDOWS = re.compile(
    r'[<>:"|?*\x01-\x1f]|[. ]$|^(?=(con|prn|aux|nul|(com|lpt)\d) *(\.|$)).',
    re.IGNORECASE)
# A character that Windows rejects is replaced by a private-use Unicode
# character, found by adding this offset to its code.
PRIVATE_USE_OFFSET = 0xF000


class CannotOpen(UserError):
    """Raised when a zip or a class's folder cannot be opened.

    The message, such as "is locked with a password", has no subject. The
    caller puts the file's name in front of it.
    """


class UnpackQuota:
    """Tracks how many more files and bytes may be unpacked."""

    def __init__(self, fraction: float = 1) -> None:
        self._files = int(MAX_CLASS_FILES * fraction)
        self._bytes = MAX_UNPACKED_BYTES * fraction
        self.refusal = (f"past the limit of {self._files:,} files or "
                        f"{self._bytes / 2**20:,.0f} MiB, unpacked")

    def take(self, members: list[ZipInfo]) -> bool:
        """If these zipped files fit the quota, deduct them and return True.

        Otherwise deduct nothing, and return False.
        """
        size = sum(each.file_size for each in members
                   if each.file_size <= MAX_SUBMISSION_BYTES)
        if len(members) > self._files or size > self._bytes:
            return False
        self._files -= len(members)
        self._bytes -= size
        return True


class Workspace:
    """A temporary folder for unpacking the students' work at `path`.

    The folder is created on first use, and removed when this object is garbage
    collected. On a cluster, the folder is created next to `path`, where the
    other machines can reach it.
    """

    def __init__(self, path: Path, is_on_a_cluster: bool) -> None:
        self._class_path, beside = path, os.path.dirname(os.path.abspath(path))
        self._parent_folder = (beside if is_on_a_cluster
                               and os.access(beside, os.W_OK) else None)
        self._numbers, self._quota = count(), UnpackQuota()
        # These map a path to the reason why it could not be unpacked. A file
        # in `damaged` is replaced by an empty file. A zip in `unopened` stays
        # packed.
        self.damaged: dict[Path, str] = {}
        self.unopened: dict[Path, str] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        # When a bot is pickled for a worker process, its workspace is pickled
        # with it. Send a plain object() instead, because only this process may
        # own the temporary folder.
        return object, ()

    @cached_property
    def path(self) -> Path:
        path = Path(mkdtemp(prefix=TEMP_PREFIX,
                            dir=self._parent_folder)).resolve()
        # Start a cleaner process, which removes the folder once its standard
        # input closes. That happens even if rps is stopped by kill -9.
        cleaner = start_detached(
            [sys.executable, "-I", "-S", "-c", CLEANUP_SCRIPT, str(path)],
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL, cwd=path.anchor)
        finalize(self, cleaner.communicate)
        return path

    def new_folder(self, name: str = "submission") -> Path:
        """Make an empty folder that is alone in its parent folder."""
        folder = self.path / str(next(self._numbers)) / "class" / name
        folder.mkdir(parents=True)
        return folder

    def copy(self, files: Iterable[Path], top: Path, to: Path) -> None:
        """Copy `files` from under `top` to the same places under `to`.

        If a file cannot be copied, write an empty file instead, and record the
        reason in `damaged`.
        """
        for file in files:
            copy = to / file.relative_to(top)
            self.damaged.pop(copy, None)
            if folders.size_of(file) > MAX_SUBMISSION_BYTES:
                self._leave_empty(copy, f"is {TOO_LARGE}")
            elif file in self.damaged:
                self._leave_empty(copy, self.damaged[file])
            else:
                try:
                    folders.copy_files({str(copy): str(file)}, str(to))
                except OSError as error:
                    self._leave_empty(copy, _failure_reason(error))

    def unzip(self, archive: Path, into: Path,
              student_quota: UnpackQuota | None = None) -> None:
        """Unpack every readable file, or raise CannotOpen if there are none.

        `student_quota` is an extra limit for the zips of one student.
        """
        try:
            with ZipFile(archive) as zipped:
                members = _members_to_unpack(zipped.infolist())
                if student_quota and not student_quota.take(
                        [*members.values()]):
                    raise CannotOpen(f"is {student_quota.refusal}")
                if not self._quota.take([*members.values()]):
                    # The whole class is over the limit, which is not the fault
                    # of one student. Raise UserError to stop the run.
                    raise UserError(
                        f"{self._class_path} is {self._quota.refusal}")
                self._extract(zipped, members, into)
        except UserError:
            raise
        except Exception as error:  # noqa: BLE001
            raise CannotOpen(_failure_reason(error)) from None

    def open_zips(self, top: Path, follows_links_out: bool) -> Path:
        """Copy the submission at `top`, unpacking its zips as folders.

        Return the path of the copy. If `top` is itself a zip that cannot be
        opened, return `top`.
        """
        if top.is_dir():
            copy = self.new_folder(top.name)
            self.copy(walk(top, follows_links_out), top, copy)
            self._open_zips_in(copy, UnpackQuota(STUDENT_FRACTION), 1)
            return copy
        copy = self.new_folder()
        is_open = self._open(top, copy, UnpackQuota(STUDENT_FRACTION), 1)
        return copy if is_open else top

    def _open_zips_in(self, folder: Path, student_quota: UnpackQuota,
                      depth: int) -> None:
        for archive in zips_to_open(list(walk(folder)), folder):
            into = archive.with_suffix("")
            while os.path.lexists(into):
                into = into.with_name(f"{into.name}_")
            if self._open(archive, into, student_quota, depth):
                archive.unlink()

    def _open(self, archive: Path, into: Path, student_quota: UnpackQuota,
              depth: int) -> bool:
        try:
            if depth > MAX_ZIP_DEPTH:
                raise CannotOpen(f"lies more than {MAX_ZIP_DEPTH} zips deep")
            self.unzip(archive, into, student_quota)
        except CannotOpen as why:
            shutil.rmtree(into, ignore_errors=True)
            self.unopened[archive] = str(why)
            return False
        self._open_zips_in(into, student_quota, depth + 1)
        return True

    def _extract(self, zipped: ZipFile, members: dict[PurePath, ZipInfo],
                 into: Path) -> None:
        """Write each member as a plain file or folder, and never as a link."""
        into.mkdir(exist_ok=True)
        errors = []
        for name, member in members.items():
            path = into.joinpath(*map(name_on_disk, name.parts))
            try:
                _write(zipped, member, path)
            except Exception as error:  # noqa: BLE001
                errors.append(_failure_reason(error))
                self._leave_empty(path, errors[-1])
        files = sum(not member.is_dir() for member in members.values())
        if errors and (len(errors) >= files or into in self.damaged):
            raise CannotOpen(errors[0])

    def _leave_empty(self, path: Path, why: str) -> None:
        """Record a file as damaged, and create an empty file in its place.

        The file's name is still needed, because it identifies the student.
        """
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"")
        nearest_existing = next(filter(os.path.lexists, (path, *path.parents)))
        self.damaged[nearest_existing] = why


def zips_to_open(files: list[Path], top: Path) -> list[Path]:
    """Return a submission's zips, except those that its code mentions.

    A zip that the code mentions by name is the bot's data, and stays packed.
    """
    zips = [file for file in files if is_zip(file) and not any(
        folders.is_hidden(Path(name)) for name in file.relative_to(top).parts)]
    above = {folder for each in zips for folder in each.parents}
    sources = [file for file in files
               if file.parent in above and is_source(file)]
    trees = SyntaxTrees(sources)
    named = {(file.parent, name) for file in sources
             for name in trees.quoted[file]}
    return [each for each in zips if named.isdisjoint(
        (folder, each.name) for folder in each.parents)]


def is_a_temporary_copy(path: str) -> bool:
    return any(name.startswith(TEMP_PREFIX) for name in Path(path).parts)


def name_on_disk(name: str) -> str:
    """Return a version of a file name that this operating system accepts.

    On Windows, forbidden characters are replaced, and real_name() restores
    them.
    """
    # Shorten a long name by keeping its start and its end, which are the most
    # informative parts.
    if len(os.fsencode(name)) > MAX_NAME_BYTES:
        name = f"{name[:50]}~{name[-12:]}"
    if sys.platform != "win32":
        return name
    return INVALID_ON_WINDOWS.sub(
        lambda bad: chr(PRIVATE_USE_OFFSET + ord(bad[0])), name)


def real_name(name: str) -> str:
    """Restore the characters that name_on_disk() replaced for Windows."""
    return name.translate(
        {PRIVATE_USE_OFFSET + code: code for code in range(128)})


def _members_to_unpack(members: list[ZipInfo]) -> dict[PurePath, ZipInfo]:
    """Return {path: zip member}, leaving out files that tools generate.

    For example, ann/__pycache__ is left out, although ann is still created. A
    name that shows what kind of folder ann is, such as .git or pyvenv.cfg, is
    kept as an empty folder.
    """
    named = {_path_of(member): member for member in members}
    empty_folder = ZipInfo("empty/")
    return {kept: member if kept == name else empty_folder
            for (name, member), kept in zip(named.items(),
                                            folders.without_tools(named))}


def _path_of(member: ZipInfo) -> PurePosixPath:
    """Return a zip member's path, refusing any path that contains ".."."""
    name = member.filename
    # macOS writes names in UTF-8 without setting the zip's UTF-8 flag.
    if member.create_system == MADE_ON_UNIX and not member.flag_bits & IN_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    path = PurePosixPath(normalize("NFC", name).replace("\\", "/").lstrip("/"))
    if ".." in path.parts:
        raise CannotOpen("has a path that leads out of it")
    return path


def _write(zipped: ZipFile, member: ZipInfo, path: Path) -> None:
    if member.filename.endswith(("/", "\\")):
        path.mkdir(parents=True, exist_ok=True)
    elif member.flag_bits & ENCRYPTED:
        raise CannotOpen("is locked with a password. Zip it again without one")
    elif member.file_size > MAX_SUBMISSION_BYTES:
        raise CannotOpen(f"is {TOO_LARGE}")
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipped.open(member) as packed, path.open("wb") as file:
            shutil.copyfileobj(packed, file)


def _failure_reason(error: Exception) -> str:
    """Return a phrase that says why copying or unzipping a file failed.

    The phrase goes after the file's name, as in "ann.zip cannot be opened".
    `error` can be any exception, because each compression method raises
    different types.
    """
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        # A full disk is not a student's fault, so stop the whole run.
        raise UserError("there is no room to unpack the submissions: "
                        f"{error.strerror}")
    if isinstance(error, CannotOpen):
        return str(error)
    if isinstance(error, NotImplementedError):
        return ("is packed by a method that Python cannot read. Zip it again "
                "with the usual one")
    why = getattr(error, "strerror", None) or str(error)[:100]
    return f"cannot be opened, and may be damaged ({why})"

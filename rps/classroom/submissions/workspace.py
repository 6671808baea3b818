"""A temporary folder for unzipping, so the user's own files never change."""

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
from rps.bots.folders import MOST_FILES, is_source, is_zip, walk
from rps.bots.limits import LARGEST_SUBMISSION
from rps.bots.runner.launch import start_detached
from rps.classroom.submissions.imports import SyntaxTrees
from rps.support.errors import UserError

MOST_BYTES = 2**30  # unpacked, for a whole download
STUDENTS_SHARE = 0.1  # of that, and of MOST_FILES, for one student's zips
DEEPEST = 3  # zips within zips, below the download itself
ENCRYPTED, IN_UTF8, MADE_ON_UNIX = 0x1, 0x800, 3  # as a zip says these
PREFIX = ".rps-"
TOO_LARGE = f"over the limit of {LARGEST_SUBMISSION >> 20} MiB"
CLEAN_UP = ("import shutil, sys; sys.stdin.read(); "
            "shutil.rmtree(sys.argv[1], ignore_errors=True)")

LONGEST_NAME = 255  # bytes, of a file's
# The characters that make Windows refuse a name, or change it.
WINDOWS_REFUSES = re.compile(
    r'[<>:"|?*\x01-\x1f]|[. ]$|^(?=(con|prn|aux|nul|(com|lpt)\d) *(\.|$)).',
    re.IGNORECASE)
STAND_INS = 0xF000  # the first of the private characters that replace those


class Unopened(UserError):
    """Says why an archive stays shut, in words that follow its name."""


class Allowance:
    """How much more may be unpacked."""

    def __init__(self, share: float = 1) -> None:
        self._files, self._bytes = int(MOST_FILES * share), MOST_BYTES * share
        self.refusal = (f"past the limit of {self._files:,} files or "
                        f"{self._bytes / 2**20:,.0f} MiB, unpacked")

    def take(self, members: list[ZipInfo]) -> bool:
        """Count these against it, if they fit."""
        size = sum(each.file_size for each in members
                   if each.file_size <= LARGEST_SUBMISSION)
        if len(members) > self._files or size > self._bytes:
            return False
        self._files -= len(members)
        self._bytes -= size
        return True


class Workspace:
    """Is made when it is first needed, and removed when nothing refers to it.

    It is for the class at `path`. If other machines must see it, it lies
    beside that.
    """

    def __init__(self, path: Path, is_on_a_cluster: bool) -> None:
        self._class_path, beside = path, os.path.dirname(os.path.abspath(path))
        self._within = (beside if is_on_a_cluster
                        and os.access(beside, os.W_OK) else None)
        self._numbers, self._allowance = count(), Allowance()
        # Why each of these is only an empty file, or is still a zip:
        self.damaged: dict[Path, str] = {}
        self.unopened: dict[Path, str] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return object, ()  # a worker's copy of a bot does not own the folder

    @cached_property
    def path(self) -> Path:
        path = Path(mkdtemp(prefix=PREFIX, dir=self._within)).resolve()
        # A process of its own removes it, so that even kill -9 leaves nothing.
        cleaner = start_detached(
            [sys.executable, "-I", "-S", "-c", CLEAN_UP, str(path)],
            stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL, cwd=path.anchor)
        finalize(self, cleaner.communicate)
        return path

    def new_folder(self, name: str = "submission") -> Path:
        """Make an empty folder, with nothing beside it."""
        folder = self.path / str(next(self._numbers)) / "class" / name
        folder.mkdir(parents=True)
        return folder

    def copy(self, files: Iterable[Path], top: Path, to: Path) -> None:
        """Copy `files`, which are `top` and what is in it."""
        for file in files:
            copy = to / file.relative_to(top)
            self.damaged.pop(copy, None)
            if folders.size_of(file) > LARGEST_SUBMISSION:
                self._leave_empty(copy, f"is {TOO_LARGE}")
            elif file in self.damaged:
                self._leave_empty(copy, self.damaged[file])
            else:
                try:
                    folders.copy_files({str(copy): str(file)}, str(to))
                except OSError as error:
                    self._leave_empty(copy, _why_not(error))

    def unzip(self, archive: Path, into: Path,
              share: Allowance | None = None) -> None:
        """Unpack what can be, or raise Unopened if that is nothing."""
        try:
            with ZipFile(archive) as zipped:
                members = _worth_unpacking(zipped.infolist())
                if share and not share.take([*members.values()]):
                    raise Unopened(f"is {share.refusal}")
                if not self._allowance.take([*members.values()]):
                    # Not Unopened, for this is no one student's doing.
                    raise UserError(
                        f"{self._class_path} is {self._allowance.refusal}")
                self._extract(zipped, members, into)
        except UserError:
            raise
        except Exception as error:  # noqa: BLE001
            raise Unopened(_why_not(error)) from None

    def open_zips(self, top: Path, follows_links_out: bool) -> Path:
        """Return a copy of a submission, with a folder for each of its zips.

        One that is only a zip, and cannot be opened, is returned as it is.
        """
        if top.is_dir():
            copy = self.new_folder(top.name)
            self.copy(walk(top, follows_links_out), top, copy)
            self._open_zips_in(copy, Allowance(STUDENTS_SHARE), 1)
            return copy
        copy = self.new_folder()
        is_open = self._open(top, copy, Allowance(STUDENTS_SHARE), 1)
        return copy if is_open else top

    def _open_zips_in(self, folder: Path, share: Allowance,
                      depth: int) -> None:
        for archive in zips_to_open(list(walk(folder)), folder):
            into = archive.with_suffix("")
            while os.path.lexists(into):
                into = into.with_name(f"{into.name}_")
            if self._open(archive, into, share, depth):
                archive.unlink()

    def _open(self, archive: Path, into: Path, share: Allowance,
              depth: int) -> bool:
        try:
            if depth > DEEPEST:
                raise Unopened(f"lies more than {DEEPEST} zips deep")
            self.unzip(archive, into, share)
        except Unopened as why:
            shutil.rmtree(into, ignore_errors=True)
            self.unopened[archive] = str(why)
            return False
        self._open_zips_in(into, share, depth + 1)
        return True

    def _extract(self, zipped: ZipFile, members: dict[PurePath, ZipInfo],
                 into: Path) -> None:
        """Write each member as a plain file or folder, and never as a link."""
        into.mkdir(exist_ok=True)
        troubles = []
        for name, member in members.items():
            path = into.joinpath(*map(name_on_disk, name.parts))
            try:
                _write(zipped, member, path)
            except Exception as error:  # noqa: BLE001
                troubles.append(_why_not(error))
                self._leave_empty(path, troubles[-1])
        files = sum(not member.is_dir() for member in members.values())
        if troubles and (len(troubles) >= files or into in self.damaged):
            raise Unopened(troubles[0])

    def _leave_empty(self, path: Path, why: str) -> None:
        """Keep a file's name, since that says whose it is."""
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(b"")
        self.damaged[next(filter(os.path.lexists, (path, *path.parents)))
                     ] = why


def zips_to_open(files: list[Path], top: Path) -> list[Path]:
    """List a submission's zips, but for any that a bot names as its data."""
    zips = [file for file in files if is_zip(file) and not any(
        folders.is_hidden(Path(name)) for name in file.relative_to(top).parts)]
    above = {folder for each in zips for folder in each.parents}
    sources = [file for file in files
               if file.parent in above and is_source(file)]
    trees = SyntaxTrees(sources)
    named = {(file.parent, name) for file in sources
             for name in trees.quoted[file]}
    return [each for each in zips
            if named.isdisjoint((up, each.name) for up in each.parents)]


def is_a_temporary_copy(path: str) -> bool:
    return any(name.startswith(PREFIX) for name in Path(path).parts)


def name_on_disk(name: str) -> str:
    """Return a name that this system takes. real_name() gives it back."""
    if len(os.fsencode(name)) > LONGEST_NAME:  # its two ends say the most
        name = f"{name[:50]}~{name[-12:]}"
    if sys.platform != "win32":
        return name
    return WINDOWS_REFUSES.sub(lambda bad: chr(STAND_INS + ord(bad[0])), name)


def real_name(name: str) -> str:
    return name.translate({STAND_INS + code: code for code in range(128)})


def _worth_unpacking(members: list[ZipInfo]) -> dict[PurePath, ZipInfo]:
    """Name each member, and leave out those that are some tool's."""
    named = {_path_of(member): member for member in members}
    empty_folder = ZipInfo("empty/")
    return {kept: member if kept == name else empty_folder
            for (name, member), kept in zip(named.items(),
                                            folders.without_tools(named))}


def _path_of(member: ZipInfo) -> PurePosixPath:
    """Read a member's name. A Mac writes UTF-8, and does not say so."""
    name = member.filename
    if member.create_system == MADE_ON_UNIX and not member.flag_bits & IN_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    path = PurePosixPath(normalize("NFC", name).replace("\\", "/").lstrip("/"))
    if ".." in path.parts:
        raise Unopened("has a path that leads out of it")
    return path


def _write(zipped: ZipFile, member: ZipInfo, path: Path) -> None:
    if member.filename.endswith(("/", "\\")):
        path.mkdir(parents=True, exist_ok=True)
    elif member.flag_bits & ENCRYPTED:
        raise Unopened("is locked with a password. Zip it again without one")
    elif member.file_size > LARGEST_SUBMISSION:
        raise Unopened(f"is {TOO_LARGE}")
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        with zipped.open(member) as packed, path.open("wb") as file:
            shutil.copyfileobj(packed, file)


def _why_not(error: Exception) -> str:
    """Say why a file cannot be had. Each codec has errors of its own."""
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        raise UserError("there is no room to unpack the submissions: "
                        f"{error.strerror}")  # which is no student's fault
    if isinstance(error, Unopened):
        return str(error)
    if isinstance(error, NotImplementedError):
        return ("is packed by a method that Python cannot read. Zip it again "
                "with the usual one")
    why = getattr(error, "strerror", None) or str(error)[:100]
    return f"cannot be opened, and may be damaged ({why})"

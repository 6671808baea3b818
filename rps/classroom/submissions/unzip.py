"""Opening zips and copying folders, into a scratch folder, within limits."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from unicodedata import normalize
from weakref import finalize
from zipfile import ZipFile, ZipInfo

from rps.classroom.bots.launch import start_detached
from rps.classroom.folders import copy_files, size_of, walk
from rps.classroom.submissions.imports import SyntaxTrees
from rps.classroom.submissions.students import (
    MOST_FILES,
    SHARED,
    is_hidden,
    is_source,
)
from rps.support.errors import UserError

MOST_BYTES = 2**30  # unpacked, for a whole download
# So that one student's zip cannot use up the class's allowance.
SHARE_OF_AN_INNER_ZIP = 0.1
DEEPEST = 3  # zips within zips, below the download itself
ENCRYPTED, IN_UTF8, MADE_ON_UNIX = 0x1, 0x800, 3  # as a zip says these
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
        except Exception as error:  # noqa: BLE001  # one for each codec
            shutil.rmtree(into, ignore_errors=True)
            raise Unopened(_why_unopened(error)) from None

    def copy(self, path: Path, to: Path) -> None:
        """Copy a file or a folder, less any links that lead out of it."""
        files = list(walk(path, follows_links_out=False))
        if not path.is_relative_to(self.path):  # or it is counted already
            self._spend(len(files), sum(map(size_of, files)), 1)
        copy_files({str(to / file.relative_to(path)): str(file)
                    for file in files}, str(self.path))

    def open_inner_zips(self, folder: Path, depth: int = 1) -> dict[Path, str]:
        """Put a folder in place of each zip. Return why any stays shut."""
        problems = {}
        for archive in zips_to_open(folder):
            into = unused(archive.with_suffix(""))
            try:
                if depth > DEEPEST:
                    raise Unopened(f"lies more than {DEEPEST} zips deep")
                self.unzip(archive, into, SHARE_OF_AN_INNER_ZIP)
            except Unopened as why:
                problems[archive] = f"{archive.name} {why}"
            else:
                archive.unlink()
                problems.update(self.open_inner_zips(into, depth + 1))
        return problems

    def _spend(self, files: int, size: int, share: float) -> None:
        most_files, most_bytes = int(MOST_FILES * share), MOST_BYTES * share
        if files > min(self._files, most_files) or (
                size > min(self._bytes, most_bytes)):
            raise Unopened(f"is past the limit of {most_files:,} files or "
                           f"{most_bytes / 2**20:,.0f} MiB, unpacked")
        self._files -= files
        self._bytes -= size


def zips_to_open(folder: Path) -> list[Path]:
    """List the zips in a folder, but for any that a bot names as its data."""
    files = list(islice(walk(folder), MOST_FILES))
    zips = [file for file in files if file.suffix.lower() == ".zip"
            and not file.is_dir() and not any(
                is_hidden(Path(name)) or name == SHARED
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


def _why_unopened(error: Exception) -> str:
    if isinstance(error, Unopened):
        return str(error)
    if isinstance(error, NotImplementedError):
        return ("is packed by a method that Python cannot read. Zip it again "
                "with the usual one")
    why = getattr(error, "strerror", None) or str(error)[:100]
    return f"cannot be opened ({why})"


def _name_of(member: ZipInfo) -> str:
    """Read a member's name. A Mac writes UTF-8, and does not say so."""
    name = member.filename
    if member.create_system == MADE_ON_UNIX and not member.flag_bits & IN_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return normalize("NFC", name).replace("\\", "/")

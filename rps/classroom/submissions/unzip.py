"""Opening zips and copying folders, into a scratch folder, within limits."""

import os
import shutil
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from weakref import finalize
from zipfile import ZipFile

from rps.classroom.submissions.students import MOST_FILES, is_wanted
from rps.support.errors import UserError

MOST_BYTES = 2**30  # unpacked, for a whole download
# So that one student's zip cannot use up the class's allowance.
SHARE_OF_AN_INNER_ZIP = 0.1
DEEPEST = 3  # zips within zips, below the download itself


class Unopened(UserError):
    """Says why an archive stays shut, in words that follow its name."""


class Workspace:
    """A temporary folder, which is removed once nothing refers to this."""

    def __init__(self, within: str | None) -> None:
        self.path = Path(mkdtemp(prefix=".rps-", dir=within)).resolve()
        finalize(self, shutil.rmtree, self.path, ignore_errors=True)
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
                    name = member.filename.replace("\\", "/")
                    if ".." in PurePosixPath(name).parts:
                        raise Unopened("has a path that leads out of it")
                    member.filename = name
                    zipped.extract(member, into)  # which makes no links
        except Unopened:
            shutil.rmtree(into, ignore_errors=True)
            raise
        except Exception as error:  # noqa: BLE001  # one for each codec
            shutil.rmtree(into, ignore_errors=True)
            why = getattr(error, "strerror", None) or str(error)[:100]
            raise Unopened(f"cannot be opened ({why})") from None

    def copy(self, path: Path, to: Path) -> None:
        """Copy a file or a folder, less its clutter. A link stays a link."""
        to.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir() and not path.is_symlink():
            to.mkdir(exist_ok=True)
            for each in filter(is_wanted, path.iterdir()):
                self.copy(each, to / each.name)
        else:
            if not path.is_relative_to(self.path):  # or it is counted already
                self._spend(1, path.lstat().st_size, 1)
            to.unlink(missing_ok=True)
            shutil.copyfile(path, to, follow_symlinks=False)

    def open_inner_zips(self, folder: Path, depth: int = 1) -> dict[Path, str]:
        """Put a folder in place of each zip. Return why any stays shut."""
        problems = {}
        for archive in sorted(folder.rglob("*.[zZ][iI][pP]")):
            if archive.is_symlink() or not (archive.is_file() and all(
                    map(is_wanted, (archive, archive.parent)))):
                continue
            into = archive.with_suffix("")
            while os.path.lexists(into):
                into = into.with_name(f"{into.name}_")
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

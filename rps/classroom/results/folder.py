"""The files that a teacher reads. Nothing that they have changed is lost."""

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from warnings import warn

from rps.classroom.folders import CLUTTER, JOURNAL
from rps.classroom.results.grades import Grade, feedback_files
from rps.classroom.results.report import report
from rps.classroom.results.standings import Standing, Standings, decimal
from rps.support.errors import UserError
from rps.support.files import unused_name
from rps.support.text import escape_formula

DIGESTS = ".written.json"  # of each file as it was written, to notice edits

STUDENT_COLUMNS = ("student", "id", "late", "bot", "rank", "score", "fault")

Row = Sequence[object]


class ResultsFolder:
    """Claims `path`, which must be new, empty, or a tournament's."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = folder = Path(os.path.expanduser(path))
        self.written: list[Path] = []
        self.notices: list[str] = []
        try:
            folder.mkdir(parents=True, exist_ok=True)
            names = {file.name for file in folder.iterdir()
                     if not (file.name.startswith(".")
                             or CLUTTER.fullmatch(file.name))}
        except FileExistsError:
            raise UserError(f"{folder} is a file, not a folder") from None
        except OSError as error:
            raise UserError(f"cannot use {folder}: {error.strerror}") from None
        if names and JOURNAL not in names:
            raise UserError(f"{folder} holds {min(names)}, which no "
                            "tournament wrote. Move it, or choose another "
                            "folder.")

    def write(self, files: dict[str, bytes]) -> None:
        """Put `files` in place of the last run's; note any trouble."""
        digests: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):  # so none is trusted
            digests.update(json.loads((self.path / DIGESTS).read_bytes()))
        for name, path in self._listing().items():
            if name in digests and name not in files:
                self._withdraw(path, digests[name])
        for name, content in files.items():
            path = self.path / name
            try:
                self._keep_if_edited(path, {digests.get(name),
                                            _digest(content)})
                _replace(path, content)
            except OSError as error:
                self._write_beside(path, content, error)
            else:
                digests[name] = _digest(content)
                self.written.append(path)
        with suppress(OSError):
            _replace(self.path / DIGESTS, json.dumps(digests).encode())

    def _listing(self) -> dict[str, Path]:
        """Find what is really there: a stored name is never a path."""
        paths = [*self.path.glob("*"), *self.path.glob("*/*")]
        return {path.relative_to(self.path).as_posix(): path for path in paths}

    def _withdraw(self, path: Path, as_written: str) -> None:
        """Remove what would now mislead, as feedback for one who has gone."""
        try:
            self._keep_if_edited(path, {as_written})
            path.unlink(missing_ok=True)
        except OSError as error:
            self.notices.append(f"{path} is OUT OF DATE: it cannot be removed "
                                f"({error.strerror}).")

    def _keep_if_edited(self, path: Path, ours: set[str | None]) -> None:
        if path.exists() and _digest(path.read_bytes()) not in ours:
            kept = path.rename(unused_name(path, "kept"))
            self.notices.append(f"{path} may have been edited, so that copy "
                                f"is now {kept.name}.")

    def _write_beside(self, path: Path, content: bytes, why: OSError) -> None:
        trouble = (f"{path} is OUT OF DATE: it cannot be written "
                   f"({why.strerror}). Is it open in another program?")
        with suppress(OSError):
            _replace(spare := unused_name(path, "new"), content)
            trouble += f" The new one is {spare.name}."
            self.written.append(spare)
        self.notices.append(trouble)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _replace(path: Path, content: bytes) -> None:
    """Write a file whole, or leave the old one."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def publications(standings: Standings, grades: Sequence[Grade],
                 whos: str) -> dict[str, bytes]:
    """Return each file by name. `whos` are the words for the entrants."""
    files = {"standings.csv": _csv(_entrant_rows(standings))}
    if grades:
        files["students.csv"] = _csv(_student_rows(grades))
    if find_spec("jinja2"):
        files["report.html"] = report(standings, grades, whos).encode()
    else:
        warn("report.html is not written: it needs Jinja2", stacklevel=2)
    return files | feedback_files(standings, grades)


def _entrant_rows(standings: Standings) -> Iterator[Row]:
    yield Standing._fields
    for row in standings.rows:
        scores = [decimal(each, 2) for each in (row.score, row.low, row.high)]
        yield [row.rank, escape_formula(row.name), *scores, row.wins,
               row.losses, row.draws, escape_formula(row.fault)]


def _student_rows(grades: Sequence[Grade]) -> Iterator[Row]:
    yield [*STUDENT_COLUMNS, *(["passed"] if grades[0].checkup else [])]
    for student, _, best, fault, checkup in grades:
        passed = [_yes_or_no(checkup.fault is None)] if checkup else []
        yield [escape_formula(student.name), escape_formula(student.id),
               _yes_or_no(student.is_late), escape_formula(best.name),
               best.rank, decimal(best.score, 2), escape_formula(fault),
               *passed]


def _csv(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    return text.getvalue().encode("utf-8-sig")


def _yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"

"""The files that a teacher reads. Nothing that they have changed is lost."""

import csv
import io
import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from warnings import warn

from rps.bots.folders import CLUTTER, DIGESTS, JOURNAL
from rps.bots.runner.bot import Bot, Student
from rps.catalogue import CUSTOM, RULES_FILE
from rps.classroom.results.feedback import feedback_names, tournament_feedback
from rps.classroom.results.gradebook import (
    AS_WRITTEN,
    GRADES,
    Row,
    last_graded,
    student_rows,
)
from rps.classroom.results.grades import Grade
from rps.classroom.results.report import report
from rps.classroom.results.standings import Standing, Standings, decimal
from rps.rules_file.stored import file_text
from rps.support.errors import UserError
from rps.support.files import patiently, remove, unused_name, write_whole
from rps.support.text import counted, escape_formula, unescape_formula

REPORT, STANDINGS = "report.html", "standings.csv"


class ResultsFolder:
    """Claims `path`, which must be new, empty, or the same command's."""

    def __init__(self, path: str | os.PathLike[str],
                 command: str = "tournament") -> None:
        self.path = folder = Path(os.path.expanduser(path))
        self.written: list[Path] = []
        self.notices: list[str] = []
        self._to_keep: set[str] = set()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            names = {file.name for file in folder.iterdir()
                     if not (file.name.startswith(".")
                             or CLUTTER.fullmatch(file.name))}
        except FileExistsError:
            raise UserError(f"{folder} is a file, not a folder") from None
        except OSError as error:
            raise UserError(f"cannot use {folder}: {error.strerror}") from None
        writer = ("tournament" if JOURNAL in names else
                  "check" if (folder / DIGESTS).exists()
                  and STANDINGS not in names else "")
        if names and not writer:
            raise UserError(f"{folder} holds {min(names)}, which no {command} "
                            "wrote. Move it, or choose another folder.")
        if names and writer != command:
            raise UserError(f"{folder} holds the grades of a {writer}, which "
                            f"a {command} would replace. Choose another "
                            "folder.")

    def keep_what_is_lacking(self, bots: Mapping[Student, Iterable[Bot]],
                             is_whole_class: bool = True) -> None:
        """Set the last grades aside, if this run lacks some of that work."""
        students = dict(zip(feedback_names([*bots]), bots))
        gone, late_work = [], []
        for row in last_graded(self.path):
            theirs = {name: each for name, each in students.items()
                      if row.is_of(each)}
            student = unescape_formula(row.student)
            if not (theirs or is_whole_class):
                continue
            if not theirs:  # whose feedback stays, unless a namesake has come
                gone.append(student)
                self._to_keep.update(feedback_names([Student(student)]))
            elif row.is_late and not any(
                    bot.is_late and row.bot in ("", escape_formula(bot.name))
                    for each in theirs.values() for bot in bots[each]):
                late_work.append(f"the late work of {student}")
                self._to_keep.update(theirs)
        if lacking := gone + late_work:
            self._to_keep.add(GRADES)
            self.notices.append(
                f"This run lacks {', '.join(lacking)}, which an earlier run "
                "graded. The earlier grades and feedback are kept.")

    def write(self, files: dict[str, bytes]) -> None:
        """Put `files` in place of the last run's; note any trouble."""
        digests: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):  # so none is trusted
            digests.update(json.loads((self.path / DIGESTS).read_bytes()))
        for name in (GRADES, AS_WRITTEN, REPORT):
            if name in digests and name not in files:
                self._withdraw(name, digests[name])
        for name, content in files.items():
            path = self.path / name
            try:
                self._keep_if_due(name, {digests.get(name), _digest(content)})
                _replace(path, content)
            except OSError as error:
                self._write_beside(path, content, error)
            else:
                digests[name] = _digest(content)
                self.written += [path] * (name != AS_WRITTEN)
        with suppress(OSError):
            _replace(self.path / DIGESTS, json.dumps(digests).encode())

    def _withdraw(self, name: str, as_written: str) -> None:
        """Remove a file of the last run's, which would now mislead."""
        path = self.path / name
        try:
            self._keep_if_due(name, {as_written})
            remove(path)
        except OSError as error:
            self.notices.append(f"{path} is OUT OF DATE: it cannot be removed "
                                f"({error.strerror}).")

    def _keep_if_due(self, name: str, ours: set[str | None]) -> None:
        """Give a file another name, if it is edited or is to be kept."""
        path = self.path / name
        if name == AS_WRITTEN or not path.exists():
            return
        is_edited = _digest(path.read_bytes()) not in ours
        if is_edited or name in self._to_keep:
            patiently(path.rename, kept := unused_name(path, "kept"))
            self.notices.append(
                f"{path} may have been edited, so that copy is now "
                f"{kept.name}." if is_edited
                else f"The earlier {path} is now {kept.name}.")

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
    path.parent.mkdir(exist_ok=True)
    write_whole(path, content)


def wrote(files: list[Path]) -> str:
    """Name each file, but only count those in the feedback folder."""
    top = min((file.parent for file in files), key=lambda up: len(up.parts))
    within = Counter(file.parent for file in files if file.parent != top)
    return "Wrote " + ", ".join([
        *(str(file) for file in files if file.parent == top),
        *(f"{counted(number, 'file')} in {folder}"
          for folder, number in within.items())])


def publications(standings: Standings, grades: Sequence[Grade],
                 whos: str) -> dict[str, bytes]:
    """Return each file by name. `whos` are the words for the entrants."""
    files = {STANDINGS: _csv(_entrant_rows(standings))}
    game_type = standings.settings.game_type
    if game_type.name == CUSTOM:
        files[RULES_FILE] = file_text(game_type.rulebook).encode()
    if grades:
        files |= gradebook_files(student_rows(grades))
    if find_spec("jinja2"):
        files[REPORT] = report(standings, grades, whos).encode()
    else:
        warn("report.html is not written: it needs Jinja2", stacklevel=2)
    return files | tournament_feedback(standings, grades)


def gradebook_files(rows: Iterable[Row]) -> dict[str, bytes]:
    return dict.fromkeys([GRADES, AS_WRITTEN], _csv(rows))


def _entrant_rows(standings: Standings) -> Iterator[Row]:
    yield Standing._fields
    for row in standings.rows:
        scores = [decimal(each, 2) for each in (row.score, row.low, row.high)]
        yield [row.rank, escape_formula(row.name), *scores, row.wins,
               row.losses, row.draws, escape_formula(row.fault)]


def _csv(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    return text.getvalue().encode("utf-8-sig")

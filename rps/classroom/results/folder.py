"""Writing the results folder, without ever losing a teacher's edits."""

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
    GRADES,
    GRADES_COPY,
    Row,
    last_graded,
    student_rows,
)
from rps.classroom.results.grades import Grade
from rps.classroom.results.report import report
from rps.classroom.results.standings import Standing, Standings, decimal
from rps.rules_file.stored import file_text
from rps.support.errors import UserError
from rps.support.files import (
    remove,
    retry_if_locked,
    unused_name,
    write_atomically,
)
from rps.support.text import counted, escape_formula, unescape_formula

REPORT, STANDINGS = "report.html", "standings.csv"


class ResultsFolder:
    """The folder that --out names.

    `command` is "tournament" or "check". The folder must be new, be empty, or
    hold the results of that same command.
    """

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

    def keep_grades_if_missing(self, bots: Mapping[Student, Iterable[Bot]],
                               is_whole_class: bool = True) -> None:
        """Make write() back up the last run's grades if work is missing.

        Work is missing if a student or a late submission was graded in the
        last run, but is not in this run.

        - `bots` has each student's bots in this run.
        - `is_whole_class` is false if this run covers only some students. The
          other students then do not count as missing.
        """
        students = dict(zip(feedback_names([*bots]), bots))
        gone, late_work = [], []
        for row in last_graded(self.path):
            theirs = {name: each for name, each in students.items()
                      if row.is_of(each)}
            student = unescape_formula(row.student)
            if not (theirs or is_whole_class):
                continue
            if not theirs:
                # This student is missing from this run. Back up their feedback
                # file, or a new student with the same name could overwrite it.
                gone.append(student)
                self._to_keep.update(feedback_names([Student(student)]))
            elif row.is_late and not any(
                    bot.is_late and row.bot in ("", escape_formula(bot.name))
                    for each in theirs.values() for bot in bots[each]):
                late_work.append(f"the late work of {student}")
                self._to_keep.update(theirs)
        if missing := gone + late_work:
            self._to_keep.add(GRADES)
            self.notices.append(
                f"This run lacks {', '.join(missing)}, which an earlier run "
                "graded. The earlier grades and feedback are kept.")

    def write(self, files: dict[str, bytes]) -> None:
        """Replace the last run's files, and add any problems to `notices`."""
        digests: dict[str, str] = {}
        # The last run stored a hash of each file that it wrote. If those
        # hashes cannot be read, assume that the teacher has edited the files.
        with suppress(OSError, ValueError, TypeError):
            digests.update(json.loads((self.path / DIGESTS).read_bytes()))
        for name in (GRADES, GRADES_COPY, REPORT):
            if name in digests and name not in files:
                self._remove_outdated(name, digests[name])
        for name, content in files.items():
            path = self.path / name
            try:
                self._back_up_if_needed(
                    name, {digests.get(name), _digest(content)})
                _replace(path, content)
            except OSError as error:
                self._write_beside(path, content, error)
            else:
                digests[name] = _digest(content)
                if name != GRADES_COPY:
                    self.written.append(path)
        with suppress(OSError):
            _replace(self.path / DIGESTS, json.dumps(digests).encode())

    def _remove_outdated(self, name: str, digest: str) -> None:
        """Remove a file from the last run that this run will not replace."""
        path = self.path / name
        try:
            self._back_up_if_needed(name, {digest})
            remove(path)
        except OSError as error:
            self.notices.append(f"{path} is OUT OF DATE: it cannot be removed "
                                f"({error.strerror}).")

    def _back_up_if_needed(self, name: str,
                           known_digests: set[str | None]) -> None:
        """Rename a file to keep it as a backup, if it must not be lost.

        A file is kept if it is listed in `_to_keep`, or if it has been edited.
        It counts as edited if its hash is not in `known_digests`.
        """
        path = self.path / name
        if name == GRADES_COPY or not path.exists():
            return
        is_edited = _digest(path.read_bytes()) not in known_digests
        if is_edited or name in self._to_keep:
            retry_if_locked(path.rename, kept := unused_name(path, "kept"))
            self.notices.append(
                f"{path} may have been edited, so that copy is now "
                f"{kept.name}." if is_edited
                else f"The earlier {path} is now {kept.name}.")

    def _write_beside(self, path: Path, content: bytes, why: OSError) -> None:
        notice = (f"{path} is OUT OF DATE: it cannot be written "
                  f"({why.strerror}). Is it open in another program?")
        with suppress(OSError):
            _replace(new_path := unused_name(path, "new"), content)
            notice += f" The new one is {new_path.name}."
            self.written.append(new_path)
        self.notices.append(notice)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    write_atomically(path, content)


def describe_written(files: list[Path]) -> str:
    """Return a line that lists the files that were written.

    Files in a subfolder are counted instead of listed.
    """
    top = min((file.parent for file in files),
              key=lambda folder: len(folder.parts))
    within = Counter(file.parent for file in files if file.parent != top)
    return "Wrote " + ", ".join([
        *(str(file) for file in files if file.parent == top),
        *(f"{counted(number, 'file')} in {folder}"
          for folder, number in within.items())])


def results_files(standings: Standings, grades: Sequence[Grade],
                  whos: str) -> dict[str, bytes]:
    """Return the contents of each results file, keyed by its name.

    `whos` is the part of the command line that says who plays, such as
    "class/ --against rock". It also includes any --playoff.
    """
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
    return dict.fromkeys([GRADES, GRADES_COPY], _csv(rows))


def _entrant_rows(standings: Standings) -> Iterator[Row]:
    yield Standing._fields
    for row in standings.rows:
        scores = [decimal(each, 2) for each in (row.score, row.low, row.high)]
        yield [row.rank, escape_formula(row.name), *scores, row.wins,
               row.losses, row.draws, escape_formula(row.fault)]


def _csv(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel reads a CSV file as UTF-8 only if the file has a byte-order mark.
    return text.getvalue().encode("utf-8-sig")

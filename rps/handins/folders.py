"""The entrants in a folder of hand-ins. No student is dropped unreported."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from rps.handins.files import Examiner, Found, Note, broken
from rps.handins.reading import Reading
from rps.handins.students import is_source, list_students
from rps.host.faults import Fault
from rps.host.survey import Context
from rps.runner import launch
from rps.runner.bots import Bot, Student
from rps.runner.handin import HandIn

WRONG_FORMS = {".zip", ".rar", ".7z", ".gz", ".tgz", ".ipynb", ".pyc", ".jar",
               ".class", ".py"}  # the last as in bot.py.txt


def entrant_name(path: Path) -> str:
    """Name a bot by a path, without its .py."""
    bare = path.with_suffix("") if path.suffix.lower() == ".py" else path
    return bare.as_posix()


class ClassFolder:
    """Each file or folder in `folder` is one student, or is shared by all."""

    def __init__(self, folder: Path, examiner: Examiner) -> None:
        self._folder, self._examiner = folder, examiner
        self._students = list_students(folder)
        self._owners = {file: student for student, files
                        in self._students.items() for file in files}
        reading = self._reading = Reading(self._owners)
        self._sources = [file for file in self._owners if is_source(file)
                         and not reading.is_scaffolding(file)
                         and os.path.abspath(file) != examiner.terms.adapter]
        importers = [*self._sources, *(file for file in self._owners
                                       if file.name == "__init__.py")]
        self._imported = {helper for file in importers
                          for helper in reading.imported_by(file)}
        # Until they are examined, whatever may hold a bot is kept apart.
        self._rivals = frozenset(
            self._owners[file].name for file in self._sources
            if file not in self._imported or reading.may_be_a_bot(file))

    def find(self) -> Found:
        """Find every student's bots."""
        examined = self._examine_all()
        found = Found([], [], is_a_class=True)
        for path, files in self._students.items():
            bots, notes, *_ = self._enter(path, {
                file: examined[file] for file in files if file in examined})
            student = Student(entrant_name(Path(path.name)))
            found.bots.extend(replace(bot, student=student) for bot in bots)
            found.notes.extend(notes)
        return found

    def _enter(self, student: Path, examined: dict[Path, Found]) -> Found:
        found = Found([], [])
        bots: list[Bot] = []
        others: list[Bot] = []
        for file, each in examined.items():
            found.notes.extend(each.notes)
            for bot in each.bots:
                if self._is_a_bot(bot, file) and not each.is_borrowed:
                    bots.append(bot)
                elif file not in self._imported:
                    others.append(bot)
        found.bots.extend(bots or others)
        name = student.relative_to(self._folder).as_posix()
        if bots:
            found.notes.extend(map(_passed_over, others))
        elif others:
            return found
        elif examined:
            found.notes.append(Note(name, "passed over as a helper that "
                                    "others use, with no bot of its own"))
        elif student.is_dir() or not is_source(student) and (
                WRONG_FORMS.intersection(map(str.lower, student.suffixes))):
            found.bots.append(
                broken(name, student, _no_source(self._students[student])))
        else:
            found.notes.append(Note(name, "passed over as not a bot"))
        return found

    def _is_a_bot(self, bot: Bot, file: Path) -> bool:
        """Tell a bot, even a broken one, from some other program."""
        if bot.fault is None:
            return True
        is_a_part = file in self._imported and file != self._owners[file]
        if is_a_part and bot.fault.kind == "syntax error":
            return False  # the file that imports it reports that
        return bot.fault.kind != "no bot" and self._reading.may_be_a_bot(file)

    def _examine_all(self) -> dict[Path, Found]:
        # In threads, so that files which hang at import wait side by side.
        with ThreadPoolExecutor(max(2, os.cpu_count() or 1)) as pool:
            try:
                return dict(zip(self._sources,
                                pool.map(self._examine, self._sources)))
            except BaseException:
                with launch.launcher.halted():
                    pool.shutdown(cancel_futures=True)
                raise

    def _examine(self, file: Path) -> Found:
        student = self._owners[file]
        path, own = os.path.abspath(file), os.path.abspath(student)
        hand_in = HandIn(os.path.dirname(path), (path, own),
                         os.path.dirname(own), self._rivals)
        built_on = self._reading.classes_built_on(self._students[student])
        found = self._examiner.examine(
            file, entrant_name(file.relative_to(self._folder)), hand_in,
            Context("", file in self._imported, tuple(built_on)))
        if file.suffix.lower() == ".py":
            return found
        return Found(list(map(self._examiner.tried, found.bots)), found.notes)


def _passed_over(program: Bot) -> Note:
    fault = program.fault
    if fault is None:
        return Note(program.name, "passed over, as it only imports a bot")
    also = f", with {fault}" if fault.kind != "no bot" else ""
    return Note(program.name, f"passed over as not a bot{also}")


def _no_source(files: list[Path]) -> Fault:
    names = ", ".join(file.name for file in files[:5])
    more = ", ..." if len(files) > 5 else ""
    return Fault("no bot", "", "a bot is a .py, .java or .js file, and here "
                 f"is only {names}{more}" if files
                 else "the folder is empty, or cannot be read")

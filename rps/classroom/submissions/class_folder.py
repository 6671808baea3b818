"""The entrants in a class's folder. No student is dropped unreported."""

import os
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from rps.classroom.bots import launch
from rps.classroom.bots.bot import Bot, Student
from rps.classroom.bots.sandbox import check_hidden
from rps.classroom.bots.version import Submission
from rps.classroom.faults import Fault
from rps.classroom.python_host.survey import Context
from rps.classroom.submissions.downloads import Download
from rps.classroom.submissions.examine import Examiner, Found, Note, broken
from rps.classroom.submissions.imports import OWN_RPS, SyntaxTrees
from rps.classroom.submissions.sharing import shared_code, shared_data
from rps.classroom.submissions.students import (
    JAVASCRIPT,
    is_python,
    is_source,
    is_wrong_form,
    list_students,
)

LEADS_OUT = Fault("unreadable", "", "it is a link that leads out of its "
                  "submission, which the sandbox does not follow")
NO_STUDENT = ("plays, but gets no grade, as the download names no student for "
              "it. To add a late submission, name its file after the student, "
              "and give it beside the download")
UNSANDBOXED = ("these bots run as you, with your files and your network. On "
               "Linux, --sandbox contains them")


def entrant_name(path: Path) -> str:
    """Name a bot by a path, without its .py."""
    bare = path.with_suffix("") if path.suffix.lower() == ".py" else path
    return bare.as_posix()


class ClassFolder:
    """Each file or folder in `folder` is one student, or is shared by all."""

    def __init__(self, download: Download, examiner: Examiner) -> None:
        self._download, self._examiner = download, examiner
        self._folder = Path(os.path.abspath(download.folder))
        self._students = list_students(self._folder, not download.students)
        self._owners = {file: student for student, files
                        in self._students.items() for file in files}
        self._stems = Counter(path.stem for path in self._students
                              if is_source(path) or is_wrong_form(path)
                              or path.is_dir())
        trees = self._trees = SyntaxTrees(self._owners)
        self._sources = [file for file in self._owners if is_source(file)
                         and not trees.is_scaffolding(file)
                         and str(file) != examiner.options.adapter]
        importers = [*self._sources, *(file for file in self._owners
                                       if file.name == "__init__.py")]
        self._importers = defaultdict(list)
        for file in importers:
            for helper in trees.imported_by(file):
                owner = self._owners.get(helper)
                # In a download, nobody's file is a helper of anyone else's.
                if owner and (owner == self._owners[file]
                              or owner.name not in download.students):
                    self._importers[helper].append(file)
        # In a flat folder, an rps.py is some other student's.
        self._on_own_rps = [file for file in self._sources
                            if file != self._owners[file]
                            and trees.needs_own_rps(file)]
        for file in self._on_own_rps:
            self._importers[file.with_name(OWN_RPS)].append(file)
        self._imported = set(self._importers)
        # Until they are examined, whatever may hold a bot is kept apart.
        self._rivals = frozenset(
            self._owners[file].name for file in self._sources
            if self._student_at(self._owners[file]) and (
                file not in self._imported or trees.may_be_a_bot(file)))
        self._shared = self._for_the_sandbox()

    def find(self) -> Found:
        """Find every student's bots."""
        examined = self._examine_all()
        self._imported |= self._examiner.java.used
        found = Found([], list(self._download.notes), is_a_class=True)
        if self._download.workspace and not self._examiner.options.sandbox:
            found.notes.append(Note("Not sandboxed", UNSANDBOXED))
        found.notes.extend(
            Note(self._name_of(file), "imports the student's own rps.py")
            for file in self._on_own_rps)
        for path, files in self._students.items():
            bots, notes, *_ = self._enter(path, {
                file: examined[file] for file in files if file in examined})
            student = self._student_at(path)
            if student is None:  # the teacher's, so it need not be a bot
                notes += [_passed_over(bot) for bot in bots if bot.fault]
                bots = [bot for bot in bots if not bot.fault]
                notes += [Note(bot.name, NO_STUDENT) for bot in bots]
            found.bots.extend(replace(bot, student=student) for bot in bots)
            found.notes.extend(notes)
        return found

    def _enter(self, student: Path, examined: dict[Path, Found]) -> Found:
        found = Found([], [])
        bots: list[Bot] = []
        others: list[Bot] = []
        starters = self._download.starters
        if starters.issuperset(examined):  # so it is all the student has
            starters = frozenset()
        for file, each in examined.items():
            found.notes.extend(each.notes)
            is_own = not (each.is_borrowed or file in starters)
            for bot in each.bots:
                if self._is_a_bot(bot, file) and is_own:
                    bots.append(bot)
                elif file not in self._imported and file not in starters:
                    others.append(bot)
        found.bots.extend(bots or others)
        name = student.relative_to(self._folder).as_posix()
        if bots:
            found.notes.extend(map(_passed_over, others))
        elif others:
            return found
        elif examined and student.name not in self._download.students:
            found.notes.append(Note(name, "passed over as a helper that "
                                    "others use, with no bot of its own"))
        elif examined:
            found.bots.extend(next(iter(examined.values())).bots)
        elif student.is_dir() or is_wrong_form(student):
            found.bots.append(broken(name, student, self._no_bot(student)))
        else:
            found.notes.append(Note(name, "passed over as not a bot"))
        return found

    def _name_of(self, file: Path) -> str:
        return entrant_name(file.relative_to(self._folder))

    def _student_at(self, path: Path) -> Student | None:
        if self._download.students:
            return self._download.students.get(path.name)
        # Without a file's ending, unless that would make two students one.
        is_alone = self._stems[path.stem] == 1 and not path.is_dir()
        return Student(path.stem if is_alone else path.name)

    def _is_a_bot(self, bot: Bot, file: Path) -> bool:
        """Tell a bot, even a broken one, from some other program."""
        if bot.fault is None:
            return True
        is_a_part = file in self._imported and file != self._owners[file]
        if is_a_part and bot.fault.kind == "syntax error":
            return False  # the file that imports it reports that
        return bot.fault.kind != "no bot" and self._trees.may_be_a_bot(file)

    def _no_bot(self, student: Path) -> Fault:
        problems = [why for path, why in self._download.problems.items()
                    if path.is_relative_to(student)]
        files = [file.name for file in self._students[student]]
        cause = "the folder is empty, or cannot be read"
        if files:
            cause = ("a bot is a .py, .ipynb, .java or .js file, and here is "
                     f"only {', '.join(files[:5])}")
            cause += ", ..." if files[5:] else ""
        if any(name.lower().endswith(".zip") for name in files):
            cause += ". Unzip it there, or give the whole folder as one zip"
        return Fault("no bot", "", problems[0] if problems else cause)

    def _for_the_sandbox(self) -> tuple[str, ...] | None:
        if not self._examiner.options.sandbox:
            return None
        check_hidden(self._folder)
        entries = [path for path in self._students
                   if path.name not in self._download.students]
        helpers = [path for path in entries if path.suffix in JAVASCRIPT
                   or not self._imported.isdisjoint(self._students[path])]
        shared = shared_code(helpers, shared_data(entries), self._examiner,
                             self._context)
        self._rivals -= {os.path.basename(path) for path in shared}
        return tuple(shared)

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

    def _context(self, file: Path) -> Context:
        importers = self._importers.get(file, [])
        return Context("", bool(importers),
                       tuple(self._trees.classes_built_on(importers)),
                       is_a_submission=file in self._students)

    def _examine(self, file: Path) -> Found:
        student = self._owners[file]
        name = self._name_of(file)
        home = student.parent.resolve() / student.name
        is_sandboxed = self._examiner.options.sandbox
        if is_sandboxed and not file.resolve().is_relative_to(home):
            return Found([broken(name, file, LEADS_OUT)], [])
        on_own_rps = frozenset(str(each) for each in self._on_own_rps
                               if each.parent == file.parent)
        submission = Submission(str(file.parent), (str(file), str(student)),
                                str(student.parent), self._rivals,
                                self._shared,
                                on_own_rps, self._download.workspace)
        found = self._examiner.examine(file, name, submission,
                                       self._context(file))
        if is_python(file):
            return found
        return Found(list(map(self._examiner.tried, found.bots)), found.notes)


def _passed_over(program: Bot) -> Note:
    fault = program.fault
    if fault is None:
        return Note(program.name, "passed over, as it only imports a bot")
    also = f", with {fault}" if fault.kind != "no bot" else ""
    return Note(program.name, f"passed over as not a bot{also}")

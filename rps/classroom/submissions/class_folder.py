"""The students in a class's folder, and their bots. Everybody is listed."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path

from rps.classroom import folders
from rps.classroom.bots import launch
from rps.classroom.bots.bot import Bot, Student, Submission
from rps.classroom.bots.sandbox import check_hidden
from rps.classroom.faults import Fault
from rps.classroom.folders import SHARED, entries_of, is_source, size_of, walk
from rps.classroom.limits import LARGEST_SUBMISSION
from rps.classroom.python_host.survey import Context
from rps.classroom.submissions.downloads import LEADS_OUT, Download
from rps.classroom.submissions.examine import Examiner, Found, Note, is_a_bot
from rps.classroom.submissions.imports import OWN_RPS, SyntaxTrees
from rps.classroom.submissions.java import LAB_CLASSES
from rps.support.errors import UserError

FOR_NODE = ("node_modules", "package.json")
LAB_FILES = [f"{name}.java" for name in LAB_CLASSES]
OF_THE_LAB = "taken for the teacher's class of the lab"
UNCHANGED = "it is the starter file, unchanged, and the student has no other"
NOT_A_BOT = "passed over as not a bot"
TOO_LARGE = f"its files are over the limit of {LARGEST_SUBMISSION >> 20} MiB"
NO_STUDENT = ("plays, but gets no grade, as the download names no student for "
              "it. To add a late submission, name its file after the student, "
              "and give it beside the download")


def entrant_name(path: Path) -> str:
    """Name a bot by a path, without its .py."""
    bare = path.with_suffix("") if path.suffix.lower() == ".py" else path
    return bare.as_posix()


def originals_of(files: Iterable[Path], root: Path,
                 folder: Path) -> dict[str, str]:
    """Name each file for a copy of `root`, with shared/ laid in `folder`."""
    files = list(files)
    shared = {folder / file.relative_to(root / SHARED): file for file in files
              if file.parent.is_relative_to(root / SHARED)}
    places = shared | dict(zip(files, files))
    return {os.path.relpath(place, root): str(places[place])
            for place in sorted(places)}


class ClassFolder:
    """Each entry at the top is one student, or else the teacher's."""

    def __init__(self, download: Download, examiner: Examiner) -> None:
        self._download, self._examiner = download, examiner
        root = self._folder = Path(os.path.abspath(download.folder))
        self._root = root = root if download.students else folders.unwrapped(
            root)
        if examiner.options.sandbox:
            check_hidden(root)
        self._files = self._walk()  # by entry, as are the next two
        self._sources = {entry: [
            file for file in files if folders.may_hold_a_bot(file, entry)
            and str(file) != examiner.options.adapter]
            for entry, files in self._files.items()}
        self._shared = self._files.pop(root / SHARED, [])
        self._sources.pop(root / SHARED, None)
        self._stems = Counter(entry.stem for entry in self._files
                              if self._is_a_student(entry))
        self._entry_of = {file: entry for entry in self._files
                          for file in self._sources[entry]}
        self._trees = SyntaxTrees(self._entry_of)
        self._importers: dict[Path, list[Path]] = defaultdict(list)
        self._code_called = defaultdict(list)
        for entry in filter(self._sources.get, self._files):
            for word in (entry.name, entry.stem):
                self._code_called[word].append(entry)
        self._uses = {entry: self._used_by(entry) for entry in self._files}

    def find(self) -> Found:
        """Find every student's bots."""
        used = {each for uses in self._uses.values() for each in uses}
        # What an entry holds is known only by running it, with what it uses.
        examined = self._examine_all(used, helpers=used)
        helpers = used - self._holders(examined)
        examined = self._examine_all(self._files, helpers)
        holders = self._holders(examined)
        if len(holders) == 1 and not self._download.students:
            # So this is no class, and the whole folder is that bot's own.
            self._uses |= {each: list(self._files) for each in holders}
            examined |= self._examine_all(holders, self._files)
            self._uses |= {each: self._used_by(each) for each in holders}
        found = Found([], list(self._download.notes), is_a_class=True)
        rows: list[Bot] = []
        for entry, sources in self._sources.items():
            bots, notes = self._enter(entry, {
                file: examined[file] for file in sources if file in examined})
            student, name = self._student_at(entry), self._name_of(entry)
            if not bots:
                notes.append(Note(name, OF_THE_LAB if entry.name in LAB_FILES
                                  else NOT_A_BOT))
            elif student is None:  # the teacher's, so it need not be a bot
                notes += [_passed_over(bot) for bot in bots if bot.fault]
                bots = [bot for bot in bots if not bot.fault]
                notes += [Note(bot.name, NO_STUDENT) for bot in bots]
            elif entry not in holders and (part := self._part(entry, holders)):
                notes.append(Note(name, f"has no bot: {part}"))
                rows.append(replace(_broken(entrant_name(Path(name)), entry,
                                            "no bot", part), student=student))
                bots = []
            found.bots.extend(replace(bot, student=student) for bot in bots)
            found.notes.extend(notes)
        found.notes.extend(
            Note(name, "its files are laid beside every bot" if name == SHARED
                 else NOT_A_BOT)
            for name in os.listdir(self._root)
            if self._root / name not in self._files)
        return found._replace(helpers=rows)

    def _walk(self) -> dict[Path, list[Path]]:
        files, room = {}, folders.MOST_FILES
        for entry in entries_of(self._root):
            files[entry] = list(islice(
                walk(entry, not self._examiner.options.sandbox), room + 1))
            if (room := room - len(files[entry])) < 0:
                raise UserError(
                    f"{self._folder} holds more than {folders.MOST_FILES:,} "
                    "files: is it the right one?")
        return files

    def _used_by(self, entry: Path) -> list[Path]:
        """List the other entries that one imports, or names, as code."""
        sources, uses = self._sources[entry], set()
        for file in sources:
            imported = {*self._trees.imported_by(file, self._root)}
            if file == entry:  # so an rps.py beside it is a classmate's
                imported.discard(file.with_name(OWN_RPS))
            for helper in imported & self._entry_of.keys():
                owner = self._entry_of[helper]
                if owner == entry or self._may_be_shared(owner):
                    self._importers[helper].append(file)
                    uses.add(owner)
            uses.update(other for word in self._trees.quoted[file]
                        for other in self._code_called.get(word, [])
                        if self._trees.mentions(file, other)
                        and self._may_be_shared(other))
            if file.suffix in folders.JAVASCRIPT:
                uses.update(self._files.keys()
                            & {self._root / name for name in FOR_NODE})
        return sorted(uses - {entry})

    def _may_be_shared(self, entry: Path) -> bool:
        # A student's broken random.py must not break all who import random.
        return (entry.name not in self._download.students
                and entry.stem not in sys.stdlib_module_names)

    def _examine_all(self, entries: Iterable[Path],
                     helpers: Collection[Path]) -> dict[Path, Found]:
        files = [file for entry in entries for file in self._sources[entry]
                 if not self._trees.is_scaffolding(file)]
        # In threads, so that files which hang at import wait side by side.
        with ThreadPoolExecutor(max(2, os.cpu_count() or 1)) as pool:
            try:
                return dict(zip(files, pool.map(
                    lambda file: self._examine(file, helpers), files)))
            except BaseException:
                with launch.launcher.halted():
                    pool.shutdown(cancel_futures=True)
                raise

    def _examine(self, file: Path, helpers: Collection[Path]) -> Found:
        """Look into a file, given its own entry and the helpers it uses."""
        entry = self._entry_of[file]
        name = entrant_name(file.relative_to(self._folder))
        given = [entry]
        for each in given:  # which grows
            given += [other for other in self._uses[each]
                      if other in helpers and other not in given]
        files = [path for each in given for path in self._files[each]]
        if sum(map(size_of, files)) > LARGEST_SUBMISSION:
            return Found([_broken(name, file, "unreadable", TOO_LARGE)], [])
        submission = Submission(
            self._root, entry, file.parent,
            originals_of(files + self._shared, self._root, file.parent),
            withheld=tuple(each.name for each in self._files
                           if each not in given),
            unhidden=self._trees.unhidden(file, files),
            on_own_rps=() if file == entry else self._trees.on_own_rps(file),
            keeps_alive=self._download.workspace)
        importers = self._importers.get(file, [])
        found = self._examiner.examine(file, name, submission, Context(
            "", bool(importers),
            tuple(self._trees.classes_built_on(importers)),
            is_a_submission=file == entry))
        if file.name in submission.on_own_rps:
            found.notes.append(Note(name, "imports the student's own rps.py"))
        if folders.is_python(file):
            return found
        return Found(list(map(self._examiner.tried, found.bots)), found.notes)

    def _holders(self, examined: dict[Path, Found]) -> set[Path]:
        """Return the entries that hold a bot, even a broken one."""
        return {self._entry_of[file] for file, found in examined.items()
                if not found.is_borrowed
                and any(is_a_bot(bot, self._trees) for bot in found.bots)}

    def _enter(self, entry: Path, examined: dict[Path, Found]
               ) -> tuple[list[Bot], list[Note]]:
        """Return an entry's bots, or else why it has none, and any notes."""
        notes = [note for found in examined.values() for note in found.notes]
        bots: list[Bot] = []
        others: list[Bot] = []
        starters = self._download.starters
        has_only_starters = starters.issuperset(examined)
        for file, found in examined.items():
            is_a_part = file != entry and (file in self._importers
                                           or file in self._examiner.java.used)
            if file in starters and not has_only_starters:
                continue
            for bot in found.bots:
                if file in starters:
                    bot = replace(bot, warnings=(*bot.warnings, UNCHANGED))
                # A part's syntax error is reported by the file that uses it.
                is_reported = is_a_part and bot.fault and (
                    bot.fault.kind == "syntax error")
                if is_a_bot(bot, self._trees) and not (found.is_borrowed
                                                       or is_reported):
                    bots.append(bot)
                elif not is_a_part:
                    others.append(bot)
        if bots:
            return bots, notes + [_passed_over(bot) for bot in others]
        if not self._is_a_student(entry):
            return [], notes
        return (others or next((found.bots for found in examined.values()), [])
                or [_broken(self._name_of(entry), entry, "no bot",
                            self._why_no_bot(entry))], notes)

    def _part(self, entry: Path, holders: Collection[Path]) -> str:
        """Say what an entry with no bot is to the bots, if it is anything."""
        if entry.name in self._download.students:
            return ""
        users = [entrant_name(Path(each.name)) for each in self._files
                 if entry in self._uses[each]
                 and (each in holders or self._importers.get(each))]
        if users:
            return f"it is a helper, which {', '.join(users)} imports"
        used = [each.name for each in self._uses[entry] if each in holders]
        if used:
            return f"it only imports {', '.join(used)}"
        if not self._examiner.java.used.isdisjoint(self._sources[entry]):
            return "it is a helper, which a Java bot uses"
        is_a_test = is_source(entry) and self._trees.is_scaffolding(entry)
        return "it is a test, or is for packaging" if is_a_test else ""

    def _is_a_student(self, entry: Path) -> bool:
        if entry.name in LAB_FILES:
            return False
        if self._sources[entry] or entry.name in self._download.students:
            return True
        is_work = (not folders.made_by_a_tool(entry) if entry.is_dir()
                   else folders.is_wrong_form(entry)
                   or is_source(entry) and entry.is_symlink())
        return is_work and not folders.is_hidden(entry)

    def _student_at(self, entry: Path) -> Student | None:
        if self._download.students:
            return self._download.students.get(entry.name)
        # Without a file's ending, unless that would make two students one.
        is_alone = self._stems[entry.stem] == 1 and not entry.is_dir()
        return Student(entry.stem if is_alone else entry.name)

    def _name_of(self, entry: Path) -> str:
        return entry.relative_to(self._folder).as_posix()

    def _why_no_bot(self, entry: Path) -> str:
        workspace = self._download.workspace
        for path, why in workspace.problems.items() if workspace else ():
            if path.is_relative_to(entry):
                return why
        files = [file.name for file in self._files[entry] if not file.is_dir()]
        if files:
            return ("a bot is a .py, .ipynb, .java or .js file, and here is "
                    f"only {', '.join(files[:5])}{', ...' * (len(files) > 5)}")
        if any(map(os.path.islink, [entry, *entries_of(entry)])) and (
                self._examiner.options.sandbox):
            return f"{LEADS_OUT}, which the sandbox does not follow"
        return "the folder is empty, or cannot be read"


def _broken(name: str, path: Path, kind: str, cause: str) -> Bot:
    return Bot(name=name, who=str(path), path=str(path),
               fault=Fault(kind, "", cause))


def _passed_over(program: Bot) -> Note:
    fault = program.fault
    if fault is None:
        return Note(program.name, "passed over, as it only imports a bot")
    also = f", with {fault}" if fault.kind != "no bot" else ""
    return Note(program.name, NOT_A_BOT + also)

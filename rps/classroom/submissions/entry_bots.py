"""Find the bots in one student's submission, or explain why there are none."""

import os
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from rps.bots import folders
from rps.bots.faults import Fault
from rps.bots.limits import MAX_SUBMISSION_BYTES
from rps.bots.python_host.discovery import Context
from rps.bots.runner.bot import Bot, Submission
from rps.classroom.submissions.downloads import OUTSIDE_LINK
from rps.classroom.submissions.entry import Entry
from rps.classroom.submissions.examine import Examiner, Found, Note, is_a_bot
from rps.classroom.submissions.imports import SyntaxTrees
from rps.classroom.submissions.workspace import TOO_LARGE, Workspace, real_name

NOT_A_BOT = "passed over as not a bot"
LAB_CLASS_NOTE = "taken for the teacher's class of the lab"
UNCHANGED_STARTER = ("it is the starter file, unchanged, and the student has "
                     "no other")
NO_STUDENT = ("plays, but gets no grade, as the download names no student for "
              "it. If it is late work, move it into late/")
MAX_FILES_LISTED = 5  # the most file names to show in a fault message


def entrant_name(path: Path) -> str:
    """Return a bot's name, which is its path without any .py extension."""
    bare = path.with_suffix("") if path.suffix.lower() == ".py" else path
    return real_name(bare.as_posix())


class EntryBots:
    """Finds the bots in one submission.

    Call examine() on each file in `candidates`, and then call results().
    """

    def __init__(self, entry: Entry, workspace: Workspace,
                 examiner: Examiner) -> None:
        self.entry, self._examiner = entry, examiner
        self._examined: dict[Path, Found] = {}
        self._damaged, self._unopened = (
            [f"{real_name(file.name)} {reasons[file]}"
             for file in entry.files if file in reasons]
            for reasons in (workspace.damaged, workspace.unopened))
        if sum(map(folders.size_of, entry.files)) > MAX_SUBMISSION_BYTES:
            self._damaged.append(f"its files are {TOO_LARGE}")
        sources = [file for file in entry.sources if not self._damaged
                   and str(file) != examiner.options.adapter]
        self._trees = SyntaxTrees(sources)
        self._importers: dict[Path, list[Path]] = defaultdict(list)
        for file in sources:
            for helper in {*self._trees.imported_by(file, entry.path.parent)}:
                self._importers[helper].append(file)
        self.candidates = [file for file in sources
                           if not self._trees.is_test_or_packaging(file)]

    def examine(self, file: Path, submission: Submission) -> None:
        """Find the bots in one candidate file. Any thread may call this."""
        entry, importers = self.entry, self._importers.get(file, [])
        name = entrant_name(Path(entry.name, file.relative_to(entry.path)))
        submission = submission._replace(
            unhidden=self._trees.shadowed_modules(file, entry.files),
            uses_own_rps=self._trees.files_using_own_rps(file))
        found = self._examiner.examine(file, name, submission, Context(
            "", bool(importers),
            tuple(self._trees.classes_built_on(importers)),
            is_a_submission=file == entry.path))
        if file.name in submission.uses_own_rps:
            found.notes.append(Note(name, "imports the student's own rps.py"))
        if not folders.is_python(file):
            found = Found([*map(self._examiner.try_starting, found.bots)],
                          found.notes)
        self._examined[file] = found

    def results(self, starters: Collection[Path]) -> Found:
        """Return the bots and notes, once every candidate file is examined.

        If the student has no working bot, the result has a Bot whose `fault`
        says what is wrong. `starters` are the students' files that are
        unchanged copies of the teacher's starter code.
        """
        entry = self.entry
        examined = {file: self._examined[file] for file in self.candidates}
        notes = [note for found in examined.values() for note in found.notes]
        bots, others = self._classify(examined, starters)
        if bots:
            notes += map(_skip_note, others)
            notes += [Note(entry.name, why) for why in self._unopened]
        elif entry.has_only_lab_files:
            notes.append(Note(entry.name, LAB_CLASS_NOTE))
        else:
            bots = (others or next((each.bots for each in examined.values()),
                                   []) or [self._placeholder_bot()])
        # A submission with no student was added by the teacher, and may not be
        # meant as a bot. If it fails, leave it out and just add a note.
        if entry.student is None:
            notes += [_skip_note(bot) for bot in bots if bot.fault]
            bots = [bot for bot in bots if not bot.fault]
            notes += [Note(bot.name, NO_STUDENT) for bot in bots]
        bases = [base for file, found in examined.items()
                 for base in found.bases if file not in starters]
        bots, bases = ([replace(bot, student=entry.student,
                                is_late=entry.is_late) for bot in each]
                       for each in (bots, bases))
        return Found(bots, notes, bases=bases)

    def _classify(self, examined: dict[Path, Found], starters: Collection[Path]
                  ) -> tuple[list[Bot], list[Bot]]:
        """Split the examined programs into (bots, other programs).

        Two kinds of file go in neither list:

        - A helper, which another file uses, and which is not itself a bot.
        - An unchanged copy of the teacher's starter code (`starters`), as long
          as the student has other files.
        """
        bots: list[Bot] = []
        others: list[Bot] = []
        has_only_starters = all(file in starters for file in examined)
        for file, found in examined.items():
            is_helper = file != self.entry.path and (
                file in self._importers or file in self._examiner.java.used)
            if file in starters and not has_only_starters:
                continue
            for bot in found.bots:
                if file in starters:
                    bot = replace(
                        bot, warnings=(*bot.warnings, UNCHANGED_STARTER))
                # If a helper has a syntax error, don't list it as a broken
                # bot. The file that uses it will report the same error.
                is_reported = is_helper and bot.fault and (
                    bot.fault.kind == "syntax error")
                if is_a_bot(bot, self._trees) and not (found.is_borrowed
                                                       or is_reported):
                    bots.append(bot)
                elif not is_helper:
                    others.append(bot)
        return bots, others

    def _placeholder_bot(self) -> Bot:
        """Return a broken bot that says why there was nothing to examine."""
        entry = self.entry
        files = [real_name(file.name) for file in entry.files
                 if not file.is_dir()]
        if self._damaged or self._unopened:
            cause = (self._damaged or self._unopened)[0]
        elif entry.sources:
            cause = "it has only tests, or files for packaging"
        elif files:
            more = ", ..." if len(files) > MAX_FILES_LISTED else ""
            cause = ("a bot is a .py, .ipynb, .java or .js file, and here is "
                     f"only {', '.join(files[:MAX_FILES_LISTED])}{more}")
        elif entry.sent_instead:
            cause = f"it is only {entry.sent_instead}"
        elif self._examiner.options.sandbox and any(map(
                os.path.islink, [entry.path, *folders.entries_of(entry.path)]
                )):
            cause = f"it is {OUTSIDE_LINK}, which the sandbox does not follow"
        else:
            cause = "the folder is empty, or cannot be read"
        return Bot(name=entry.name, who=str(entry.path), path=str(entry.path),
                   fault=Fault("unreadable" if self._damaged else "no bot", "",
                               cause))


def _skip_note(program: Bot) -> Note:
    """Return a note that says why a program was not entered as a bot."""
    fault = program.fault
    if fault is None:
        return Note(program.name, "passed over, as it only imports a bot")
    also = f", with {fault}" if fault.kind != "no bot" else ""
    return Note(program.name, NOT_A_BOT + also)

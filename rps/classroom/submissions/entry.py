"""One submission of a class, as far as its names tell."""

from pathlib import Path
from typing import NamedTuple

from rps.bots import folders
from rps.bots.runner.bot import Student
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.java import LAB_FILES, LAB_PACKAGE
from rps.classroom.submissions.platforms import Upload
from rps.classroom.submissions.workspace import Workspace, real_name


class Entry(NamedTuple):
    """A file or a folder. Its bots get its `files`, and shared/."""

    origin: Path  # where it was found
    name: str  # that its bots' names begin with
    student: Student | None  # None for the teacher's own, in a download
    path: Path = Path()  # its origin, or else a copy that is ready to play
    files: tuple[Path, ...] = ()  # its path, and all that is in it
    is_late: bool = False
    instead: str = ""  # what it is, if it is no file of the student's

    @property
    def sources(self) -> list[Path]:
        return [file for file in self.files
                if folders.may_hold_a_bot(file, self.path)]

    @property
    def is_of_the_lab(self) -> bool:
        """Whether it is the teacher's part of the Java Nim lab."""
        return self.origin.name in (*LAB_FILES, LAB_PACKAGE) and bool(
            self.sources) and all(file.name in LAB_FILES
                                  for file in self.sources)


class ClassList(NamedTuple):
    """Everybody's work, before any of it has run."""

    path: Path  # as the user has named it
    folder: Path  # at whose top the entries lie
    entries: list[Entry]
    notes: list[Note]
    workspace: Workspace
    platform: str = ""  # as --platform names it
    uploads: tuple[Upload, ...] = ()

    @property
    def students(self) -> set[Student]:
        return {entry.student for entry in self.entries
                if entry.student and not entry.is_of_the_lab}

    @property
    def is_a_class(self) -> bool:
        """Whether it is more than one bot's project."""
        return (len(self.students) > 1 or bool(self.platform)
                or folders.has_class_folders(self.folder))


def bare_name(path: Path) -> str:
    """Name a student by a folder, or by a file without its ending."""
    if path.is_dir():
        return real_name(path.name)
    stem = Path(path.stem)
    has_two = stem.suffix.lower() in folders.WRONG_FORMS  # as has bot.py.txt
    return real_name(stem.stem if has_two else stem.name)


def is_work(path: Path) -> bool:
    """Say whether an entry was meant as a submission, by its name alone."""
    if path.is_dir():
        return not (folders.is_hidden(path) or folders.made_by_a_tool(path)
                    or path.name == folders.SHARED
                    or folders.is_late_folder(path))
    return folders.is_source(path) or (folders.is_wrong_form(path)
                                       and not folders.is_hidden(path))

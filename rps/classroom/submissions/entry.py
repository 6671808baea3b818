"""The submissions of a class, as listed before any of their code runs."""

from pathlib import Path
from typing import NamedTuple

from rps.bots import folders
from rps.bots.runner.bot import Student
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.java import LAB_FILES, LAB_PACKAGE
from rps.classroom.submissions.platforms import Upload
from rps.classroom.submissions.workspace import Workspace, real_name


class Entry(NamedTuple):
    """One submission: a file or a folder.

    Each bot in the submission runs with a copy of `files`, and of the class's
    shared/ folder.
    """

    origin: Path  # where the submission was found
    name: str  # the prefix of its bots' names
    student: Student | None  # None for a file that the teacher added
    path: Path = Path()  # `origin`, or a temporary copy that is ready to run
    files: tuple[Path, ...] = ()  # `path` and everything inside it
    is_late: bool = False
    # What the student sent in place of a file, such as "a text box".
    sent_instead: str = ""

    @property
    def sources(self) -> list[Path]:
        return [file for file in self.files
                if folders.may_hold_a_bot(file, self.path)]

    @property
    def has_only_lab_files(self) -> bool:
        """True if this is just the teacher's code for a Java Nim exercise.

        In that exercise (the "lab"), the teacher gives the students files such
        as Player.java and Move.java.
        """
        return self.origin.name in (*LAB_FILES, LAB_PACKAGE) and bool(
            self.sources) and all(file.name in LAB_FILES
                                  for file in self.sources)


class ClassList(NamedTuple):
    """All the submissions of a class, before any of their code has run."""

    path: Path  # the folder or zip that the user named
    folder: Path  # the folder that directly contains the submissions
    entries: list[Entry]
    notes: list[Note]
    workspace: Workspace
    platform: str = ""  # a value of --platform, or "" for an ordinary folder
    uploads: tuple[Upload, ...] = ()

    @property
    def students(self) -> set[Student]:
        return {entry.student for entry in self.entries
                if entry.student and not entry.has_only_lab_files}

    @property
    def is_a_class(self) -> bool:
        """True if the folder holds a class's work, not one bot's files."""
        return (len(self.students) > 1 or bool(self.platform)
                or folders.has_class_folders(self.folder))


def bare_name(path: Path) -> str:
    """Return a folder's name, or a file's name without its extension."""
    if path.is_dir():
        return real_name(path.name)
    stem = Path(path.stem)
    # Remove both extensions from a name such as bot.py.txt.
    has_two_extensions = stem.suffix.lower() in folders.UNSUPPORTED_EXTENSIONS
    return real_name(stem.stem if has_two_extensions else stem.name)


def looks_like_submission(path: Path) -> bool:
    """Return True if a path's name suggests that it is a submission."""
    if path.is_dir():
        return not (folders.is_hidden(path) or folders.made_by_a_tool(path)
                    or path.name == folders.SHARED
                    or folders.is_late_folder(path))
    return folders.is_source(path) or (folders.is_unsupported_file(path)
                                       and not folders.is_hidden(path))

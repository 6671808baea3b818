"""A bot that is named by itself, and not as one of a class."""

import os
import shlex
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

from rps.classroom.bots.bot import Bot, ProgramBot, Student
from rps.classroom.bots.sandbox import check_hidden
from rps.classroom.bots.version import MOST_FILES, Submission
from rps.classroom.folders import files_within
from rps.classroom.python_host.survey import Context
from rps.classroom.submissions.class_folder import entrant_name
from rps.classroom.submissions.examine import Examiner, Found, installed
from rps.classroom.submissions.imports import OWN_RPS, SyntaxTrees
from rps.classroom.submissions.sharing import shared_code, shared_data
from rps.classroom.submissions.students import (
    JAVASCRIPT,
    entries_of,
    is_source,
    is_wrong_form,
)
from rps.support.errors import UsageError
from rps.support.text import brief

WHICH_RPS = ("its import of rps gets this program, and not the rps.py beside "
             "it. If it needs that file, give the file another name.")


def find_in_file(path: Path, wanted: str, examiner: Examiner) -> Found:
    if not is_source(path):
        raise UsageError(f"{path} is not a .py, .ipynb, .java, .js or .zip "
                         "file. To run another kind of program, write "
                         "cmd:COMMAND")
    name = entrant_name(Path(path.name))
    found = examiner.examine(path, name, _submission([str(path)], examiner),
                             Context(wanted))
    # The folder may be a class's, and its rps.py another student's.
    trees = SyntaxTrees([path, path.with_name(OWN_RPS)])
    doubts = (WHICH_RPS,) if trees.needs_own_rps(path) else ()
    return found._replace(bots=[
        replace(bot, student=Student(name), warnings=bot.warnings + doubts)
        for bot in found.bots])


def find_command(who: str, examiner: Examiner) -> Bot:
    try:
        words = shlex.split(who.removeprefix("cmd:"), posix=os.name != "nt")
    except ValueError as error:
        raise UsageError(f"cannot read {brief(who)}: {error}") from None
    if not words:
        raise UsageError('cmd: needs a command, as in "cmd:./mybot --fast"')
    if os.name == "nt":
        words = [word.strip('"') for word in words]
    paths = [word for word in words[1:] if _is_a_path(word)]
    installed_in = [*os.get_exec_path(), os.path.dirname(sys.executable)]
    if os.path.dirname(words[0]) not in ("", *installed_in):
        paths.append(words[0])
    # It runs in a copy of its own folder, where relative paths would be lost.
    command = [os.path.abspath(word) if word in paths else word
               for word in words]
    return installed(ProgramBot(
        name=who, format="line protocol", command=tuple(command),
        student=Student(who),
        submission=_submission(paths, examiner) if paths else None))


def _is_a_path(word: str) -> bool:
    return os.path.isfile(word) or os.path.isdir(word) and any(
        mark in word for mark in (".", "/", os.sep))


def _submission(paths: list[str], examiner: Examiner) -> Submission:
    """Describe a bot that lives at the first of its `paths`."""
    own = tuple(map(os.path.abspath, paths))
    folder = own[0] if os.path.isdir(own[0]) else os.path.dirname(own[0])
    submission = Submission(folder, own, folder)
    if not examiner.options.sandbox:
        return submission
    if is_source(Path(own[0])):
        check_hidden(folder)
    return submission._replace(shared=tuple(_shared_with(Path(own[0]),
                                                         examiner)))


def _shared_with(file: Path, examiner: Examiner) -> list[str]:
    """List the data and the helpers beside a file, which may be a class's."""
    entries = [] if file.is_dir() else entries_of(file.parent)
    imported, waiting = set[Path](), [file]
    for each in waiting:  # which grows
        new = set(filter(Path.is_file, SyntaxTrees([each]).imported_by(each)))
        waiting += new - imported
        imported |= new
    helpers = [path for path in entries if path != file and (
        any(each.is_relative_to(path) for each in imported)
        or file.suffix in JAVASCRIPT and path.suffix in JAVASCRIPT)]
    built_on = SyntaxTrees(waiting).classes_built_on(waiting)
    context = Context("", True, tuple(built_on), is_a_submission=True)
    data = []
    if not Path.home().is_relative_to(file.parent):  # where all is private
        data = shared_data(entries, file.stem)
        helpers += filter(_is_a_folder_of_data, entries)
    return shared_code(helpers, data, examiner, lambda _: context)


def _is_a_folder_of_data(path: Path) -> bool:
    files = list(islice(files_within(str(path)), MOST_FILES))
    return path.is_dir() and 0 < len(files) < MOST_FILES and not any(
        is_source(file) or is_wrong_form(file) for file in map(Path, files))

"""What a sandbox may show a bot, besides its own submission."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from rps.classroom.bots.version import Submission
from rps.classroom.folders import files_within
from rps.classroom.python_host.survey import Context
from rps.classroom.submissions.examine import Examiner
from rps.classroom.submissions.students import is_source, is_wrong_form

ContextOf = Callable[[Path], Context]


def shared_data(entries: list[Path], owner: str = "") -> list[str]:
    """List the plain files that are nobody's work, or are `owner`'s."""
    students = {path.stem for path in entries
                if is_source(path) or path.is_dir()} - {owner}
    return [os.path.abspath(path) for path in entries
            if path.is_file() and not path.is_symlink()
            and not is_source(path) and not is_wrong_form(path)
            and not any(_is_named_after(path.name, name) for name in students)]


def shared_code(candidates: Iterable[Path], data: list[str],
                examiner: Examiner, context_of: ContextOf) -> list[str]:
    """Add those files and folders that prove to hold no bot, to `data`."""
    shared = [*data, *filter(None, [examiner.options.adapter])]
    waiting = {os.path.abspath(path) for path in candidates
               if not path.is_symlink()}
    # One helper may need another before it can be examined.
    while helpers := sorted(path for path in waiting if _has_no_bot(
            path, shared, examiner, context_of)):
        shared += helpers
        waiting.difference_update(helpers)
    return shared


def _is_named_after(file: str, student: str) -> bool:
    rest = file.removeprefix(student)
    return rest != file and not rest[:1].isalnum()


def _has_no_bot(path: str, shared: list[str], examiner: Examiner,
                context_of: ContextOf) -> bool:
    for file in filter(is_source, map(Path, files_within(path))):
        submission = Submission(str(file.parent), (path,),
                                os.path.dirname(path), shared=tuple(shared))
        bots = examiner.examine(file, file.name, submission,
                                context_of(file)).bots
        if not all(bot.fault and bot.fault.kind == "no bot"
                   for bot in map(examiner.tried, bots)):
            return False
    return True

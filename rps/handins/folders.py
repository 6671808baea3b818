"""The entrants in a folder of hand-ins. No student is dropped unreported."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rps.handins.files import Examiner, Found, broken
from rps.handins.siblings import imported_by, text_of
from rps.handins.students import is_source, list_students
from rps.host.faults import Fault
from rps.runner import launch
from rps.runner.bots import Bot

SCAFFOLDING = re.compile(r"__init__|setup|conftest|tests?|test_.*|.*_test")
TESTING = re.compile(r"unittest|pytest|def test")
PYTHON_BOT = re.compile(
    r"def (move|player|\w*agent)\b|def \w+\( *_?obs|lastOpponentAction"
    r"|^ *class \w+\(\S*Player|^[ \t]*output *=", re.MULTILINE)
PROTOCOL_BOT = re.compile(r"""["'`]ready""", re.IGNORECASE)
WRONG_FORM = re.compile(r"\.(zip|rar|7z|t?gz|ipynb|pyc|jar|class|py\.\w+)$",
                        re.IGNORECASE)


def entrant_name(path: Path) -> str:
    """Name a bot by a path, without its .py."""
    bare = path.with_suffix("") if path.suffix.lower() == ".py" else path
    return bare.as_posix()


def find_in_folder(folder: Path, examiner: Examiner) -> Found:
    """Find every student's bots."""
    students = list_students(folder)
    sources = [file for files in students.values() for file in files
               if is_source(file) and not _is_scaffolding(file)]
    imported = {helper for file in sources for helper in imported_by(file)}
    examined = _examine_all(sources, imported, folder, examiner)
    found = Found([], [])
    for student, files in students.items():
        bots: list[Bot] = []
        others: list[Bot] = []
        for file in filter(examined.__contains__, files):
            found.notes.extend(examined[file].notes)
            for entrant in examined[file].bots:
                if _is_a_bot(entrant, file):
                    bots.append(entrant)
                elif file not in imported:
                    others.append(entrant)
        found.bots.extend(bots or others)
        name = student.relative_to(folder).as_posix()
        if bots:
            found.notes.extend(map(_passed_over, others))
        elif others or files and imported.issuperset(files):
            continue  # reported already, or a helper that students share
        elif student.is_dir() or WRONG_FORM.search(name):
            found.bots.append(broken(name, student, _no_source(files)))
        else:
            found.notes.append(f"{name}: passed over as not a bot")
    return found


def _examine_all(files: list[Path], imported: set[Path], folder: Path,
                 examiner: Examiner) -> dict[Path, Found]:
    def examine(file: Path) -> Found:
        name = entrant_name(file.relative_to(folder))
        return examiner.examine(file, name, file in imported)

    # In threads, so that files which hang at import wait side by side.
    with ThreadPoolExecutor(max(2, os.cpu_count() or 1)) as pool:
        try:
            return dict(zip(files, pool.map(examine, files)))
        except BaseException:
            with launch.launcher.halted():
                pool.shutdown(cancel_futures=True)
            raise


def _is_scaffolding(file: Path) -> bool:
    return bool(SCAFFOLDING.fullmatch(file.stem) and (
        TESTING.search(text_of(file)) or not _looks_like_a_bot(file)))


def _is_a_bot(entrant: Bot, file: Path) -> bool:
    """Tell a bot, even a broken one, from some other program."""
    if entrant.fault and entrant.fault.kind == "no bot":
        return False
    return (file.suffix.lower() == ".py" and not entrant.fault
            or _looks_like_a_bot(file))


def _looks_like_a_bot(file: Path) -> bool:
    pattern = PYTHON_BOT if file.suffix.lower() == ".py" else PROTOCOL_BOT
    return bool(pattern.search(text_of(file)))


def _passed_over(program: Bot) -> str:
    fault = program.fault
    also = f", with {fault}" if fault and fault.kind != "no bot" else ""
    return f"{program.name}: passed over as not a bot{also}"


def _no_source(files: list[Path]) -> Fault:
    names = ", ".join(file.name for file in files[:5])
    more = ", ..." if len(files) > 5 else ""
    return Fault("no bot", "", "a bot is a .py, .java or .js file, and here "
                 f"is only {names}{more}" if files
                 else "the folder is empty, or cannot be read")

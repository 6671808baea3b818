"""The entrants in a folder of hand-ins.

Each file or folder directly inside is one student, and no student is
dropped without a word.
"""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rps.bots import launch
from rps.bots.entrant import Entrant, Found, broken
from rps.bots.faults import Fault
from rps.bots.files import SUFFIXES, Examiner, imported_by, text_of
from rps.errors import Refusal

__all__: list[str] = []

MOST_FILES = 100_000
CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages",
           "Thumbs.db", "desktop.ini"}
# These mark a virtual environment, or the results of a tournament.
NOT_A_STUDENT = ("pyvenv.cfg", "conda-meta", "bin/activate",
                 "Scripts/activate", "matches.jsonl")
SCAFFOLDING = re.compile(r"__init__|setup|conftest|test_.*|.*_test")
PYTHON_BOT = re.compile(
    r"def (move|player)\b|def \w+\( *_?obs|lastOpponentAction"
    r"|^ *class \w+\(\S*Player|^[ \t]*output *=", re.MULTILINE)
PROTOCOL_BOT = re.compile("ready", re.IGNORECASE)


def is_clutter(name: str) -> bool:
    """Say whether a file's name is one that programs leave lying about."""
    return name.startswith((".", "~$")) or name in CLUTTER


def entrant_name(path: Path) -> str:
    """Name a bot by a path, without its .py."""
    bare = path.with_suffix("") if path.suffix.lower() == ".py" else path
    return bare.as_posix()


def find_in_folder(folder: Path, examiner: Examiner) -> Found:
    """Find every student's bots."""
    students = _list_students(folder)
    sources = [file for files in students.values() for file in files
               if file.suffix.lower() in SUFFIXES]
    evident = set(filter(_looks_like_a_bot, sources))
    candidates = [file for file in sources
                  if file in evident or not SCAFFOLDING.fullmatch(file.stem)]
    imported = {helper for file in candidates for helper in imported_by(file)}

    def examine(file: Path) -> Found:
        name = entrant_name(file.relative_to(folder))
        return examiner.examine(file, name, file in imported)

    # In threads, so that files which hang at import wait side by side.
    with ThreadPoolExecutor(max(2, os.cpu_count() or 1)) as pool:
        try:
            examined = dict(zip(candidates, pool.map(examine, candidates)))
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            launch.launcher.close()
            raise
    found = Found([], [])
    for student, files in students.items():
        bots: list[Entrant] = []
        others: list[Entrant] = []
        for file in filter(examined.__contains__, files):
            for entrant in examined[file].entrants:
                if _is_a_bot(entrant, file in evident):
                    bots.append(entrant)
                elif file not in imported:
                    others.append(entrant)
            found.notes.extend(examined[file].notes)
        if bots:
            found.entrants.extend(bots)
            found.notes.extend(f"{other.name}: passed over, as it shows no bot"
                               for other in others)
        elif others:
            found.entrants.extend(others)
        elif student.is_dir() and not (files and imported.issuperset(files)):
            found.entrants.append(_empty_handed(student, files))
        elif not imported.issuperset(files):
            found.notes.append(f"{student.name}: passed over, as it is not a "
                               "bot in a .py, .java or .js file")
    return found


def _is_a_bot(entrant: Entrant, evident: bool) -> bool:
    """Tell a bot, even a broken one, from some other program."""
    if entrant.fault and entrant.fault.kind == "no bot":
        return False
    return evident or entrant.runs == "hosted" and not entrant.fault


def _looks_like_a_bot(file: Path) -> bool:
    pattern = PYTHON_BOT if file.suffix.lower() == ".py" else PROTOCOL_BOT
    return bool(pattern.search(text_of(file)))


def _empty_handed(student: Path, files: list[Path]) -> Entrant:
    names = ", ".join(file.name for file in files[:5])
    holds = f"holds only {names}" if files else "is empty, or cannot be read"
    return broken(student.name, student, Fault(
        "no bot", "", f"the folder {holds}{', ...' * (len(files) > 5)}"))


def _list_students(folder: Path) -> dict[Path, list[Path]]:
    """Map each entry of `folder` to the files that it stands for."""
    students: dict[Path, list[Path]] = {}
    total = 0
    for student in sorted(filter(_is_wanted, folder.iterdir())):
        files = students[student] = [] if student.is_dir() else [student]
        for place, folders, names in os.walk(student):
            folders[:] = sorted(name for name in folders
                                if _is_wanted(Path(place, name)))
            files += filter(_is_wanted, (Path(place, name)
                                         for name in sorted(names)))
            total += len(names) + 1
            if total > MOST_FILES:
                raise Refusal(f"{folder} holds more than {MOST_FILES:,} "
                              "files: is it the right folder?")
    return students


def _is_wanted(path: Path) -> bool:
    if is_clutter(path.name):
        return False
    if os.path.isdir(path):
        return not any(os.path.exists(path / mark) for mark in NOT_A_STUDENT)
    # Not a pipe, which would never open; a broken link is reported.
    return os.path.isfile(path) or not os.path.exists(path)

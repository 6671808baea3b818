"""From a platform's download to a folder with one submission a student."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from rps.classroom.bots.bot import Student
from rps.classroom.bots.options import RunOptions
from rps.classroom.folders import walk
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.platforms import (
    WITH_STARTER_FILES,
    Upload,
    recognise,
    text_hash,
)
from rps.classroom.submissions.students import SHARED, is_source, visible_in
from rps.classroom.submissions.unzip import (
    Unopened,
    Workspace,
    unused,
    zips_to_open,
)
from rps.support.errors import UserError
from rps.support.text import counted


class Download(NamedTuple):
    """A class's folder. An ordinary one has nothing more to it."""

    folder: Path
    workspace: Workspace | None = None
    students: Mapping[str, Student] = {}  # by folder
    problems: Mapping[Path, str] = {}  # why a path holds no bot
    starters: frozenset[Path] = frozenset()  # the teacher's, in every folder
    notes: tuple[Note, ...] = ()


def open_download(path: Path, options: RunOptions) -> Download:
    """Open a zip or a folder. The user's own files are never changed."""
    wanted = options.platform
    if path.is_dir() and wanted in ("", "none") and not (
            recognise(_top_of(path), wanted)[0] or zips_to_open(path)):
        return Download(path)
    # Other machines can see the download, but not this one's temporary files.
    beside = os.path.dirname(os.path.abspath(path))
    is_beside = options.is_on_a_cluster and os.access(beside, os.W_OK)
    workspace = Workspace(beside if is_beside else None)
    try:
        return _unpack(path, wanted, workspace)
    except Unopened as why:
        raise UserError(f"{path} {why}") from None


def _unpack(path: Path, wanted: str, workspace: Workspace) -> Download:
    raw = path
    if not path.is_dir():
        raw = workspace.path / "zip"
        workspace.unzip(path, raw)
    entries = _top_of(raw)
    platform, uploads = recognise(entries, wanted)
    if not platform:
        if wanted not in ("", "none"):
            raise Unopened(f"has nothing that is named as {wanted} names it. "
                           "For an ordinary folder, use --platform none")
        if path.is_dir():
            workspace.copy(path.resolve(), raw := workspace.path / "class")
        return Download(raw, workspace, {}, workspace.open_inner_zips(raw))
    folder = workspace.path / "class"
    students, problems, notes = _sort_out(uploads, folder, workspace)
    for entry in set(entries) - {upload.path for upload in uploads}:
        workspace.copy(entry, unused(folder / entry.name))  # the teacher's
    problems.update(workspace.open_inner_zips(folder))
    recognised = Note(path.name or str(path), (
        f"read as a download from {platform}, with "
        f"{counted(len(students), 'student')}"))
    starters = _starters(folder, students, platform in WITH_STARTER_FILES)
    notes += [Note(name, "taken for the teacher's starter file, wherever it "
                   "is unchanged")
              for name in {file.name for file in starters}]
    return Download(folder, workspace, students, problems, starters,
                    (recognised, *notes))


def _top_of(folder: Path) -> list[Path]:
    """List a folder, or the one that unzipping has wrapped it in."""
    entries = visible_in(folder)
    while len(entries) == 1 and entries[0].is_dir() and not (
            entries[0].is_symlink() or recognise(entries)[0]):
        entries = visible_in(entries[0])
    return entries


def _sort_out(uploads: list[Upload], folder: Path, workspace: Workspace
              ) -> tuple[dict[str, Student], dict[Path, str], list[Note]]:
    """Give each student a folder, with their latest attempt in it."""
    by_student = defaultdict(list)
    for upload in uploads:
        by_student[upload.student.name, upload.student.id].append(upload)
    namesakes = Counter(name.casefold() for name, _ in by_student)
    students, problems, notes = {}, {}, []
    for (name, id_), own in by_student.items():
        if namesakes[name.casefold()] > 1 or name in ("", SHARED) or (
                name[0] in ".~"):
            name = f"{name.lstrip('.~')}_{id_}"
        students[name] = own[0].student._replace(
            name=name, is_late=any(each.student.is_late for each in own))
        latest = max(upload.attempt for upload in own)
        (folder / name).mkdir(parents=True, exist_ok=True)
        for upload in own:
            if upload.attempt == latest and not upload.instead:
                original = upload.original
                if not original.strip("."):  # the folder itself, or its parent
                    original = original.replace(".", "_")
                if original and (folder / name / original).exists():
                    notes.append(Note(name, f"submitted {original} more than "
                                      "once, and the last one plays"))
                workspace.copy(upload.path, folder / name / original)
            elif upload.attempt == latest:
                problems[folder / name] = f"it is only {upload.instead}"
        sources = [each for each in own if is_source(Path(each.original))]
        if sources and all(each.attempt != latest for each in sources):
            notes.append(Note(name, "only the latest attempt counts, but an "
                              f"earlier one had {sources[-1].original}"))
        if any((folder / name).iterdir()):
            problems.pop(folder / name, None)
    return students, problems, notes


def _starters(folder: Path, students: Collection[str],
              goes_by_majority: bool) -> frozenset[Path]:
    """List the students' sources that are really the teacher's."""
    copies, teachers = defaultdict(list), set()
    for file in filter(is_source, walk(folder)):
        if file.relative_to(folder).parts[0] in students:
            copies[file.name, text_hash(file)].append(file)
        else:
            teachers.add((file.name, text_hash(file)))
    return frozenset(
        file for key, files in copies.items() for file in files
        if key in teachers
        or goes_by_majority and len(files) > max(1, len(students) / 2))

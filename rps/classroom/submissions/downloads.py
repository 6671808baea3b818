"""From a platform's download to one entry a student."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rps.bots.folders import is_source, walk
from rps.classroom.submissions.entry import Entry
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.platforms import Upload, text_hash
from rps.classroom.submissions.workspace import Workspace, name_on_disk

LEADS_OUT = "a link that leads out of its submission"


def entries_of_download(uploads: Iterable[Upload], workspace: Workspace
                        ) -> tuple[list[Entry], list[Note]]:
    """Give each student a folder, with their latest attempt in it."""
    by_student = defaultdict(list)
    for upload in uploads:
        by_student[upload.student.name, upload.student.id].append(upload)
    namesakes = Counter(name.casefold() for name, _ in by_student)
    entries, notes = [], []
    for (name, id_), own in by_student.items():
        if namesakes[name.casefold()] > 1:
            name = f"{name}_{id_}"
        latest = [each for each in own
                  if each.attempt == max(each.attempt for each in own)]
        folder = workspace.new_folder()
        remarks = _gather(latest, folder, workspace)
        sources = [each for each in own if is_source(Path(each.original))]
        if sources and not any(each in latest for each in sources):
            remarks.append("only the latest attempt counts, but an earlier "
                           f"one had {sources[-1].original}")
        notes += [Note(name, remark) for remark in remarks]
        reasons = (each.instead or LEADS_OUT for each in latest
                   if each.instead or each.path.is_symlink())
        entries.append(Entry(
            own[0].path, name, own[0].student._replace(name=name), folder,
            is_late=any(each.is_late for each in own),
            instead=next(reasons, "")))
    return entries, notes


def _gather(uploads: list[Upload], folder: Path,
            workspace: Workspace) -> list[str]:
    """Copy one attempt's files, under their own names. Return any remarks."""
    remarks = []
    for upload in uploads:
        original = upload.original
        if not original.strip("."):  # the folder itself, or its parent
            original = original.replace(".", "_")
        copy = folder / name_on_disk(original)
        if original and copy.exists():
            remarks.append(f"submitted {original} more than once, and the "
                           "last one plays")
        if not upload.instead:
            workspace.copy(walk(upload.path, follows_links_out=False),
                           upload.path, copy)
    return remarks


def starter_files(entries: Sequence[Entry], shared: Iterable[Path],
                  goes_by_majority: bool) -> set[Path]:
    """List the students' sources that are really the teacher's."""
    teachers = [*filter(is_source, shared),
                *(file for entry in entries if not entry.student
                  for file in entry.sources)]
    originals = {(file.name, text_hash(file)) for file in teachers}
    names = {file.name for file in teachers}
    students = [entry for entry in entries if entry.student]
    copies = defaultdict(list)
    for entry in students:
        for file in entry.sources:
            if goes_by_majority or file.name in names:
                copies[file.name, text_hash(file)].append(file)
    most = max(1, len({entry.student for entry in students}) / 2)
    return {file for key, files in copies.items() for file in files
            if key in originals or goes_by_majority and len(files) > most}

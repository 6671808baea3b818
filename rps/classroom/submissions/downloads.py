"""Collect each student's files in a download from a platform like Canvas."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rps.bots.folders import is_source, walk
from rps.classroom.submissions.entry import Entry
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.platforms import Upload, text_hash
from rps.classroom.submissions.workspace import Workspace, name_on_disk

OUTSIDE_LINK = "a link that leads out of its submission"


def entries_of_download(uploads: Iterable[Upload], workspace: Workspace
                        ) -> tuple[list[Entry], list[Note]]:
    """Copy each student's latest attempt into a new temporary folder.

    Return one Entry (a submission) per student, and any notes for the teacher.
    """
    by_student = defaultdict(list)
    for upload in uploads:
        by_student[upload.student.name, upload.student.id].append(upload)
    name_counts = Counter(name.casefold() for name, _ in by_student)
    entries, notes = [], []
    for (name, id_), all_uploads in by_student.items():
        if name_counts[name.casefold()] > 1:
            name = f"{name}_{id_}"
        latest = [each for each in all_uploads
                  if each.attempt == max(each.attempt for each in all_uploads)]
        folder = workspace.new_folder()
        remarks = _copy_attempt(latest, folder, workspace)
        sources = [each for each in all_uploads
                   if is_source(Path(each.original))]
        if sources and not any(each in latest for each in sources):
            remarks.append("only the latest attempt counts, but an earlier "
                           f"one had {sources[-1].original}")
        notes += [Note(name, remark) for remark in remarks]
        reasons = (each.sent_instead or OUTSIDE_LINK for each in latest
                   if each.sent_instead or each.path.is_symlink())
        entries.append(Entry(
            all_uploads[0].path, name,
            all_uploads[0].student._replace(name=name), folder,
            is_late=any(each.is_late for each in all_uploads),
            sent_instead=next(reasons, "")))
    return entries, notes


def _copy_attempt(uploads: list[Upload], folder: Path,
                  workspace: Workspace) -> list[str]:
    """Copy one attempt's files into `folder`, under their original names.

    Return a remark for each file that was submitted more than once.
    """
    remarks = []
    for upload in uploads:
        original = upload.original
        # The names "." and ".." would refer to the folder or its parent.
        if not original.strip("."):
            original = original.replace(".", "_")
        copy = folder / name_on_disk(original)
        if original and copy.exists():
            remarks.append(f"submitted {original} more than once, and the "
                           "last one plays")
        if not upload.sent_instead:
            workspace.copy(walk(upload.path, follows_links_out=False),
                           upload.path, copy)
    return remarks


def starter_files(entries: Sequence[Entry], shared: Iterable[Path],
                  goes_by_majority: bool) -> set[Path]:
    """Return the students' files that are unchanged copies of starter code.

    A file is starter code if the teacher has a file with the same name and
    text. With `goes_by_majority`, a file is also starter code if more than
    half of the students have handed in a file with that name and text.
    """
    teacher_files = [*filter(is_source, shared),
                     *(file for entry in entries if not entry.student
                       for file in entry.sources)]
    originals = {(file.name, text_hash(file)) for file in teacher_files}
    names = {file.name for file in teacher_files}
    students = [entry for entry in entries if entry.student]
    copies = defaultdict(list)
    for entry in students:
        for file in entry.sources:
            if goes_by_majority or file.name in names:
                copies[file.name, text_hash(file)].append(file)
    threshold = max(1, len({entry.student for entry in students}) / 2)
    return {file for key, files in copies.items() for file in files
            if key in originals or goes_by_majority and len(files) > threshold}

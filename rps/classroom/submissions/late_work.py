"""A class's late/ folder, in which each entry is one student's late work."""

from pathlib import Path

from rps.bots import folders
from rps.bots.folders import LATE
from rps.bots.runner.bot import Student
from rps.bots.runner.digests import digests
from rps.bots.runner.run_options import RunOptions
from rps.classroom.submissions import platforms
from rps.classroom.submissions.class_folder import entries_in, with_files
from rps.classroom.submissions.downloads import entries_of_download
from rps.classroom.submissions.entry import ClassList, Entry, bare_name
from rps.classroom.submissions.entry_bots import NOT_A_BOT
from rps.classroom.submissions.examine import SeparateNote
from rps.classroom.submissions.student_lookup import Register
from rps.classroom.submissions.workspace import real_name
from rps.support.errors import UsageError
from rps.support.text import either


def with_late_work(listed: ClassList, options: RunOptions) -> ClassList:
    """Add the entries of late/, with a note on what became of each."""
    _refuse_misplaced_work(listed)
    for folder in folders.late_folders(listed.folder):
        listed = _with_late_folder(listed, folder, options)
    return listed


def _with_late_folder(listed: ClassList, folder: Path,
                      options: RunOptions) -> ClassList:
    register = Register(listed)
    uploads = _uploads_in(folder, listed, register, options)
    entries, notes = entries_of_download(uploads, listed.workspace)
    uploaded = {upload.path: upload.student for upload in uploads}
    entries += entries_in(folder, uploaded, options)

    on_time, verdicts = listed, {}
    for entry in with_files(entries, listed.workspace, options):
        _refuse_a_whole_download(entry)
        author = uploaded.get(entry.origin) or Student(bare_name(entry.origin))
        owner = _owner_of(entry.origin, author, register)
        if owner is None:
            entry = _as_a_newcomer(entry, author, listed)
        else:
            entry = entry._replace(student=owner)
        if entry.student not in on_time.students:
            verdict = (f"late work of a new student, {entry.student}, who is "
                       "not in the class")
        else:
            verdict = f"late work of {owner}"
        if _is_a_repeat(entry, on_time):
            verdict = (f"left out, as {owner} has already handed in exactly "
                       "the same")
        else:
            listed = listed._replace(
                entries=[*listed.entries, entry._replace(is_late=True)])
        if owner is None:  # a later entry may have this student's name too
            register = Register(listed)
        # A platform's entry is gathered from all of its student's uploads.
        verdicts[uploaded.get(entry.origin) or entry.origin] = verdict
    for path in folders.entries_of(folder):
        notes.append(SeparateNote(
            f"{folder.name}/{real_name(path.name)}",
            verdicts.get(uploaded.get(path) or path, NOT_A_BOT)))
    return listed._replace(notes=listed.notes + notes)


def _refuse_a_whole_download(entry: Entry) -> None:
    """Refuse a late folder or zip that has many students' uploads in it."""
    if not folders.is_folder_or_zip(entry.origin):
        return
    _, platform, uploads = platforms.top_of(entry.path)
    if len({upload.student for upload in uploads}) > 1:
        raise UsageError(
            f"{LATE}/{entry.origin.name} is a download from "
            f"{platforms.title_of(platform)}, and would count as one student. "
            f"Put the files that are in it directly into {LATE}/.")


def _uploads_in(folder: Path, listed: ClassList, register: Register,
                options: RunOptions) -> list[platforms.Upload]:
    """Pick out the late entries that still have a platform's names."""
    paths = folders.visible_in(folder)
    if listed.platform:  # the class's names help to tell where a name ends
        known = [upload.path for upload in listed.uploads]
        uploads = platforms.recognise(known + paths, listed.platform)[1]
        return [upload for upload in uploads if upload.path in paths]
    if uploads := platforms.recognise(paths, options.platform)[1]:
        return uploads
    # An ordinary name can look like a platform's, so it must name a student.
    return [upload for path in paths
            for upload in platforms.recognise([path], options.platform)[1]
            if register.matches(upload.student)]


def _owner_of(path: Path, author: Student,
              register: Register) -> Student | None:
    """Return the student of the class whose name or id a late entry has."""
    owners = register.matches(author, file_name=path.name)
    if len(owners) > 1:
        raise UsageError(
            f"{path.parent.name}/{real_name(path.name)} could be the late "
            f"work of {either(each.name for each in owners)}. Give it its "
            "student's name")
    return owners[0] if owners else None


def _as_a_newcomer(entry: Entry, author: Student, listed: ClassList) -> Entry:
    """Give an entry a new student, with their id if the name is taken."""
    if author.name in {each.name for each in listed.students}:
        author = author._replace(name=f"{author.name}_{author.id}")
        entry = entry._replace(name=author.name)
    return entry._replace(student=author)


def _is_a_repeat(entry: Entry, listed: ClassList) -> bool:
    """Say whether a student sent the same files on time.

    A second download has everybody's work again, and must make nobody late.
    """
    return any(digests(each.files) == digests(entry.files)
               for each in listed.entries if each.student == entry.student)


def _refuse_misplaced_work(listed: ClassList) -> None:
    """Refuse a file that was added to a download under a student's name."""
    register = Register(listed)
    for entry in listed.entries:
        author = Student(bare_name(entry.origin))
        if entry.student is None and register.matches(author):
            raise UsageError(
                f"{entry.origin.name} has a student's name. If it is their "
                f"late work, move it into {listed.path / LATE}. If not, "
                "rename it.")

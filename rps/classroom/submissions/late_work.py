"""Add the work in late/ to a class's list of submissions."""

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
from rps.classroom.submissions.student_lookup import StudentLookup
from rps.classroom.submissions.workspace import real_name
from rps.support.errors import UsageError
from rps.support.text import either


def with_late_work(listing: ClassList, options: RunOptions) -> ClassList:
    """Return `listing`, with the submissions in late/ added.

    Each file or folder in late/ gets a note that says how it was treated.
    """
    _refuse_misplaced_work(listing)
    for folder in folders.late_folders(listing.folder):
        listing = _with_late_folder(listing, folder, options)
    return listing


def _with_late_folder(listing: ClassList, folder: Path,
                      options: RunOptions) -> ClassList:
    lookup = StudentLookup(listing)
    uploads = _uploads_in(folder, listing, lookup, options)
    entries, notes = entries_of_download(uploads, listing.workspace)
    uploaded = {upload.path: upload.student for upload in uploads}
    entries += entries_in(folder, uploaded, options)

    on_time, verdicts = listing, {}
    for entry in with_files(entries, listing.workspace, options):
        _refuse_a_whole_download(entry)
        author = uploaded.get(entry.origin) or Student(bare_name(entry.origin))
        owner = _owner_of(entry.origin, author, lookup)
        if owner is None:
            entry = _with_new_student(entry, author, listing)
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
            listing = listing._replace(
                entries=[*listing.entries, entry._replace(is_late=True)])
        # Rebuild the lookup to include the new student, who may have more late
        # submissions.
        if owner is None:
            lookup = StudentLookup(listing)
        # For a file from a platform such as Canvas, the key is the student, so
        # that all their files share one verdict. Otherwise it is the path.
        verdicts[uploaded.get(entry.origin) or entry.origin] = verdict
    for path in folders.entries_of(folder):
        notes.append(SeparateNote(
            f"{folder.name}/{real_name(path.name)}",
            verdicts.get(uploaded.get(path) or path, NOT_A_BOT)))
    return listing._replace(notes=listing.notes + notes)


def _refuse_a_whole_download(entry: Entry) -> None:
    """Refuse a folder or zip in late/ that holds several students' uploads."""
    if not folders.is_folder_or_zip(entry.origin):
        return
    _, platform, uploads = platforms.locate_class(entry.path)
    if len({upload.student for upload in uploads}) > 1:
        raise UsageError(
            f"{LATE}/{entry.origin.name} is a download from "
            f"{platforms.title_of(platform)}, and would count as one student. "
            f"Put the files that are in it directly into {LATE}/.")


def _uploads_in(folder: Path, listing: ClassList, lookup: StudentLookup,
                options: RunOptions) -> list[platforms.Upload]:
    """Return the late files that came from a platform such as Canvas."""
    paths = folders.visible_in(folder)
    if listing.platform:
        # Parse the late and on-time file names together. With more examples,
        # the parser can better tell which part is the student's name.
        known = [upload.path for upload in listing.uploads]
        uploads = platforms.recognise(known + paths, listing.platform)[1]
        return [upload for upload in uploads if upload.path in paths]
    if uploads := platforms.recognise(paths, options.platform)[1]:
        return uploads
    # An ordinary file name can match a platform's format by accident, so
    # accept it only if it names a student in the class.
    return [upload for path in paths
            for upload in platforms.recognise([path], options.platform)[1]
            if lookup.matches(upload.student)]


def _owner_of(path: Path, author: Student,
              lookup: StudentLookup) -> Student | None:
    """Return the student who handed in the late work at `path`, or None.

    `author` holds what the file name gives: a name, and perhaps an id.
    """
    owners = lookup.matches(author, file_name=path.name)
    if len(owners) > 1:
        raise UsageError(
            f"{path.parent.name}/{real_name(path.name)} could be the late "
            f"work of {either(each.name for each in owners)}. Give it its "
            "student's name")
    return owners[0] if owners else None


def _with_new_student(entry: Entry, author: Student,
                      listing: ClassList) -> Entry:
    """Assign a submission to `author`, who is not yet in the class.

    If another student has the same name, append the new student's id.
    """
    if author.name in {each.name for each in listing.students}:
        author = author._replace(name=f"{author.name}_{author.id}")
        entry = entry._replace(name=author.name)
    return entry._replace(student=author)


def _is_a_repeat(entry: Entry, listing: ClassList) -> bool:
    """Return True if the student handed in identical files on time.

    A teacher may download the whole class again, and put it all in late/.
    Students whose work has not changed must not then be marked as late.
    """
    return any(digests(each.files) == digests(entry.files)
               for each in listing.entries if each.student == entry.student)


def _refuse_misplaced_work(listing: ClassList) -> None:
    """Refuse a file such as ann.py that the teacher added to a download.

    If the class has a student called ann, the file is probably Ann's late
    work, which belongs in late/.
    """
    lookup = StudentLookup(listing)
    for entry in listing.entries:
        author = Student(bare_name(entry.origin))
        if entry.student is None and lookup.matches(author):
            raise UsageError(
                f"{entry.origin.name} has a student's name. If it is their "
                f"late work, move it into {listing.path / LATE}. If not, "
                "rename it.")

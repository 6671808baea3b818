"""Whatever is named beside a class joins it, as late work or as a newcomer."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from rps.classroom import folders
from rps.classroom.bots.bot import Student
from rps.classroom.bots.digests import digests
from rps.classroom.bots.options import RunOptions
from rps.classroom.bots.sandbox import check_hidden
from rps.classroom.submissions import platforms
from rps.classroom.submissions.class_folder import list_class, with_files
from rps.classroom.submissions.downloads import entries_of_download
from rps.classroom.submissions.entry import (
    ClassList,
    Entry,
    bare_name,
    is_work,
)
from rps.classroom.submissions.entry_bots import NOT_A_BOT
from rps.classroom.submissions.examine import Examiner, Note
from rps.classroom.submissions.named_paths import Named, likeliest_class_first
from rps.classroom.submissions.project import has_several_bots
from rps.classroom.submissions.workspace import Unopened, real_name
from rps.support.errors import UsageError
from rps.support.text import either, folded

LATE = "joins the class as late work"
NEW = "joins the class as a new student, since none has its name"
MORE = ("read as more of the class. If it is one student's, move it into the "
        "class's folder")
WITHIN = "is no student, since late work in it was named"


class Register:
    """Looks up the students of a class."""

    def __init__(self, listed: ClassList) -> None:
        self._by_name = {each.name: each for each in listed.students}
        self._by_id = {each.id: each for each in listed.students if each.id}
        self._by_alias = defaultdict(set)
        for entry in listed.entries:
            if (student := entry.student) and student.name in self._by_name:
                for alias in (student.name, student.full_name,
                              student.name.removesuffix(f"_{student.id}")
                              if student.id else "", bare_name(entry.origin)):
                    self._by_alias[folded(alias)].add(student)

    def owner_of(self, entry: Entry) -> Student | None:
        """Return the student whose id or name an entry has, if any does."""
        new = entry.student or Student(bare_name(entry.origin))
        if new.id and self._by_id:
            return self._by_id.get(new.id)
        exact = self._by_name.get(entry.origin.name) or self._by_name.get(
            new.name)
        owners = {exact} if exact else self._by_alias[folded(new.name)]
        if len(owners) > 1:
            raise UsageError(
                f"{entry.origin} could be the late work of "
                f"{either(sorted(each.name for each in owners))}. Name it "
                "as its student is named")
        return next(iter(owners), None)

    def enrol(self, entry: Entry) -> Entry:
        """Make an entry its student's late work, if it has one."""
        if owner := self.owner_of(entry):
            return entry._replace(student=owner, is_late=True)
        if (new := entry.student) and new.name in self._by_name:  # by chance
            name = f"{new.name}_{new.id}"
            return entry._replace(name=name, student=new._replace(name=name))
        return entry


def joined(listed: ClassList, beside: Sequence[Named],
           examiner: Examiner) -> ClassList:
    """Add what is named `beside` a class. Whole folders go first."""
    options = examiner.options
    listed = _without_late_folders(listed, beside, options)
    register, top = Register(listed), listed.folder
    notes, workspaces = list(listed.notes), list(listed.workspaces)
    wanted = {each.whole: each.wanted for each in beside}
    # What the teacher has added to a download can be late work too.
    entries = [(entry if entry.student else register.enrol(entry))._replace(
        wanted=wanted.pop(entry.origin, "")) for entry in listed.entries]
    uploads = _uploads(list(wanted), listed, register, options)
    more, remarks = entries_of_download(uploads, top, workspaces[0])
    for upload in uploads:
        wanted.pop(upload.path, None)
    for named in dict.fromkeys([*likeliest_class_first(beside), *beside]):
        path = named.whole
        if wanted.pop(path, None) is None:
            continue
        if options.sandbox:
            check_hidden(path)
        entry = _as_one(path)._replace(class_folders=(top,),
                                       wanted=named.wanted)
        if not (is_work(path) or path.is_dir()):
            notes.append(Note(path.name, NOT_A_BOT))
        elif not register.owner_of(entry) and (other := _more_students(
                named, listed, register, examiner)):
            entries += [
                register.enrol(each)._replace(
                    class_folders=(other.folder, top))
                for each in other.entries]
            notes += [*other.notes, Note(path.name, MORE)]
            workspaces += other.workspaces
            register = Register(listed._replace(entries=entries))
        else:
            more.append(entry)
    for entry in with_files(more, workspaces[0], options):
        notes.append(Note(entry.origin.name,
                          LATE if register.owner_of(entry) else NEW))
        entries.append(register.enrol(entry))
    return listed._replace(entries=_without_repeats(entries),
                           notes=notes + remarks, workspaces=workspaces)


def _as_one(path: Path) -> Entry:
    return Entry(path, real_name(path.name), Student(bare_name(path)), (),
                 path)


def _without_late_folders(listed: ClassList, beside: Sequence[Named],
                          options: RunOptions) -> ClassList:
    """Leave out a folder of the class in which others' work is named."""
    def holds_late_work(entry: Entry) -> bool:
        paths = [path for named in beside
                 if named.whole.is_relative_to(entry.origin)
                 for path in (folders.visible_in(named.whole)
                              if named.whole == entry.origin
                              else [named.whole]) if is_work(path)]
        return bool(paths) and (
            any(register.owner_of(_as_one(path)) not in (None, entry.student)
                for path in paths)
            or bool(_uploads(paths, listed, register, options)))

    register = Register(listed)
    late = [entry for entry in listed.entries
            if entry.origin.is_dir() and holds_late_work(entry)]
    return listed._replace(
        entries=[entry for entry in listed.entries if entry not in late],
        notes=listed.notes + [Note(entry.name, WITHIN) for entry in late])


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """Drop what a student has sent before, as a second download has it."""
    uses = Counter(entry.student for entry in entries)
    firsts: dict[object, Entry] = {}
    for entry in entries:
        is_doubled = entry.student and uses[entry.student] > 1
        firsts.setdefault(
            (entry.student, entry.wanted, *digests(entry.files))
            if is_doubled else entry, entry)
    return list(firsts.values())


def _uploads(paths: list[Path], listed: ClassList, register: Register,
             options: RunOptions) -> list[platforms.Upload]:
    """Pick out what still has a platform's name."""
    if listed.platform:  # whose other names help to tell where a name ends
        known = [upload.path for upload in listed.uploads]
        uploads = platforms.recognise(known + paths, listed.platform)[1]
        return [upload for upload in uploads if upload.path in paths]
    # Ordinary names can look the part, so these must name a student.
    return [upload for path in paths
            for upload in platforms.recognise([path], options.platform)[1]
            if register.owner_of(Entry(path, "", upload.student, ()))]


def _more_students(named: Named, listed: ClassList, register: Register,
                   examiner: Examiner) -> ClassList | None:
    """List a folder or a zip, unless it is just one newcomer's."""
    options = examiner.options
    if not folders.is_folder_or_zip(named.path):
        return None
    try:
        other = list_class(named.path, options, named.left_out)
    except Unopened:  # which will be its student's fault
        return None
    workspace = other.workspaces[0]
    if register.owner_of(wrapped := _as_one(other.folder)):
        return other._replace(notes=[], entries=with_files(
            [wrapped], workspace, options))
    if other.platform in ("", listed.platform):
        # By the class's names, as a few uploads can hide where theirs begin.
        inside = [path for path in folders.visible_in(other.folder)
                  if path not in named.left_out]
        if uploads := _uploads(inside, listed, register, options):
            entries, notes = entries_of_download(uploads, other.folder,
                                                 workspace)
            taken = {upload.path for upload in uploads}
            return other._replace(notes=notes, entries=[
                *with_files(entries, workspace, options),
                *(each for each in other.entries if each.origin not in taken)])
    if named.is_starred or other.platform or any(map(register.owner_of,
                                                     other.entries)):
        return other
    if _is_named_as_a_submission(other, listed):
        return None
    return other if has_several_bots(other, examiner) else None


def _is_named_as_a_submission(other: ClassList, listed: ClassList) -> bool:
    """Say whether half of a folder's names are also within students' own."""
    usual = {folded(file.stem) for entry in listed.entries
             if entry.path.is_dir() for file in entry.sources}
    return 2 * sum(folded(bare_name(entry.origin)) in usual
                   for entry in other.entries) >= len(other.entries)

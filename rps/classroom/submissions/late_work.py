"""Whatever is named beside a class joins it, as late work or as a newcomer."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from rps.classroom import folders
from rps.classroom.bots.bot import Student
from rps.classroom.bots.digests import digests
from rps.classroom.bots.options import RunOptions
from rps.classroom.bots.sandbox import check_hidden
from rps.classroom.submissions import platforms
from rps.classroom.submissions.class_folder import with_files
from rps.classroom.submissions.downloads import entries_of_download
from rps.classroom.submissions.entry import (
    ClassList,
    Entry,
    bare_name,
    is_work,
)
from rps.classroom.submissions.entry_bots import NOT_A_BOT
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.named_paths import Named, likeliest_class_first
from rps.classroom.submissions.workspace import Unopened, real_name
from rps.support.errors import UsageError
from rps.support.text import either, folded

LATE = "joins the class as late work"
NEW = "joins the class as a new student, since none has its name"
MORE = ("read as more of the class. If it is one student's, move it into the "
        "class's folder")

Lister = Callable[[Named, bool], ClassList]  # told if it is beside a class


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


def joined(listed: ClassList, beside: Sequence[Named], options: RunOptions,
           list_folder: Lister) -> ClassList:
    """Add what is named `beside` a class. Whole folders go first."""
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
                named, register, options, list_folder)):
            entries += [
                register.enrol(_reread(each, listed, register, options))
                ._replace(class_folders=(other.folder, top))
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


def _reread(entry: Entry, listed: ClassList, register: Register,
            options: RunOptions) -> Entry:
    """Read a stranger's name again: a few uploads can hide where it begins."""
    if entry.student and entry.student.id and not register.owner_of(entry):
        for upload in _uploads([entry.origin], listed, register, options):
            own = entry._replace(name=upload.student.name,
                                 student=upload.student)
            if register.owner_of(own):
                return own
    return entry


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


def _more_students(named: Named, register: Register, options: RunOptions,
                   list_folder: Lister) -> ClassList | None:
    """List a folder or a zip, unless it is just one newcomer's."""
    if folders.is_folder_or_zip(named.path):
        with suppress(Unopened):  # which will be its student's fault
            other = list_folder(named, True)
            if register.owner_of(wrapped := _as_one(other.folder)):
                return other._replace(notes=[], entries=with_files(
                    [wrapped], other.workspaces[0], options))
            is_a_class = other.platform or len([
                entry for entry in other.entries
                if entry.sources or entry.origin.is_file()]) > 1
            if is_a_class or any(map(register.owner_of, other.entries)):
                return other
    return None

"""Look up the students of a class by name or id."""

from collections import defaultdict
from difflib import get_close_matches

from rps.bots.runner.bot import Student
from rps.classroom.submissions.entry import ClassList, bare_name
from rps.support.errors import UsageError
from rps.support.text import brief, either, folded

MAX_SUGGESTIONS = 3


class StudentLookup:
    """Finds a class's students by name, full name or id."""

    def __init__(self, listing: ClassList) -> None:
        self._path = listing.path
        self._by_name = {each.name: each for each in listing.students}
        self._by_id = {each.id: each for each in listing.students if each.id}
        self._by_alias = defaultdict(set)
        for entry in listing.entries:
            if (student := entry.student) and student.name in self._by_name:
                aliases = {student.name, student.full_name,
                           bare_name(entry.origin)}
                # If two students are called ann, rps adds their ids, as in
                # ann_123. Accept plain "ann" as an alias too.
                if student.id:
                    aliases.add(student.name.removesuffix(f"_{student.id}"))
                for alias in aliases - {""}:
                    self._by_alias[folded(alias)].add(student)

    def matches(self, author: Student, file_name: str = "") -> list[Student]:
        """Return the students who could be `author`.

        If `author` has an id, and the class's students have ids, compare only
        the ids. Otherwise look for an exact name, and then for a loose match,
        such as the same name in different capitals.
        """
        if author.id and self._by_id:
            exact = self._by_id.get(author.id)
            return [exact] if exact else []
        exact = self._by_name.get(file_name) or self._by_name.get(author.name)
        if exact:
            return [exact]
        return sorted(self._by_alias.get(folded(author.name), ()))

    def find(self, name: str) -> Student:
        """Return the student with this name or id.

        Raise UsageError, with suggestions, unless exactly one student matches.
        """
        students = self.matches(Student(name))
        if not students and name in self._by_id:
            students = [self._by_id[name]]
        if len(students) == 1:
            return students[0]
        if students:
            raise UsageError(f"{brief(name)} could be "
                             f"{either(each.name for each in students)}. "
                             "Choose one.")
        aliases = get_close_matches(folded(name[:100]), self._by_alias,
                                    n=len(self._by_alias) + 1, cutoff=0)
        nearest = dict.fromkeys(student.name for alias in aliases
                                for student in sorted(self._by_alias[alias]))
        raise UsageError(
            f"{self._path} has no student called {brief(name)}. The nearest "
            f"names are: {', '.join(list(nearest)[:MAX_SUGGESTIONS])}")

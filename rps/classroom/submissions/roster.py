"""List the entrants and their opponents, and give each bot a unique name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rps.bots.folders import is_source
from rps.bots.runner.bot import Bot, Student
from rps.bots.runner.digests import digests, installation_of
from rps.bots.runner.run_options import RunOptions
from rps.classroom.submissions.examine import Found, Note, SeparateNote
from rps.classroom.submissions.finder import Finder, Who
from rps.classroom.submissions.unique_names import rename_clashing_bots


class Roster(NamedTuple):
    """The bots to be ranked, and any separate opponents that they play."""

    entrants: list[Bot]
    opponents: list[Bot]  # the opponents given with --against, if any
    notes: list[Note]
    has_a_folder: bool  # True if a folder or a zip was named
    # Player classes that the entrants inherit from. These are not ranked.
    bases: Sequence[Bot] = ()
    is_a_class: bool = False
    # Every student in the class. This is set only if --student was given.
    classmates: Collection[Student] = ()

    @property
    def bots(self) -> list[Bot]:
        return list(dict.fromkeys(self.entrants + self.opponents))

    def authors(self) -> dict[str, object]:
        """Map each bot's name to its author, normally `bot.student`.

        Bots with the same author never play each other. If one student wrote
        all the working bots, that would leave no matches, so each bot is then
        its own author. A bot with no student is always its own author.
        """
        authors = {bot.student or bot.name for bot in self.entrants
                   if not bot.fault}
        has_several = len(authors) > 1
        return {
            bot.name: bot.student if has_several and bot.student else bot.name
            for bot in self.entrants}

    def warnings(self) -> list[Note]:
        return [Note(bot.name, warning) for bot in self.bots
                for warning in bot.warnings]

    def identical_source_notices(self) -> list[str]:
        """Return a notice for each group of students with identical code."""
        students: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for bot in self.entrants:
            if bot.student and bot.submission:
                own = bot.submission.own
                files = [file for file in map(
                    Path, bot.submission.originals.values())
                    if is_source(file) and file.is_relative_to(own)]
                students[tuple(sorted(digests(files)))].add(bot.student.name)
        return [f"{', '.join(sorted(names))}: their source files are "
                "identical, byte for byte. No feedback or report says so."
                for files, names in students.items()
                if files and len(names) > 1]

    def who_plays(self) -> list[str]:
        """Return lines that say which class or function each bot runs.

        Skip a bot whose name already includes this, as in ann:MyPlayer.
        """
        names = defaultdict(list)
        for bot in self.bots:
            if bot.format and not bot.fault and bot.who == bot.path:
                names[bot.format].append(bot.name)
        return [f"{format_}: {', '.join(each)}"
                for format_, each in sorted(names.items())]


def merge_notes(notes: Iterable[Note]) -> list[str]:
    """Return one line for each distinct remark, as in "ann, bo: remark"."""
    names = defaultdict(list)
    for note in notes:
        line = note.name if isinstance(note, SeparateNote) else ""
        names[note.remark, line].append(note.name)
    return [f"{', '.join(each)}: {remark}"
            for (remark, _), each in names.items()]


def gather(whos: Sequence[Who], against: Sequence[Who],
           options: RunOptions) -> Roster:
    """Find the entrants (`whos`) and their opponents (`against`).

    If `whos` is empty, the built-in players enter.
    """
    whos = whos or options.game_type.computer_players
    with closing(Finder([*whos, *against], options)) as finder:
        finder.refuse_parts_of_downloads(whos)
        finder.refuse_parts_of_downloads(against)
        return _roster(finder.find(whos), finder.find(against))


def gather_student(whos: Sequence[Who], name: str,
                   options: RunOptions) -> Roster:
    """Find one student's bots, exactly as if the whole class were running."""
    with closing(Finder(whos, options)) as finder:
        finder.refuse_parts_of_downloads(whos)
        found, classmates = finder.find_student(whos, name)
    return _roster(found, Found([], []))._replace(classmates=classmates)


def _roster(entrants: Found, field: Found) -> Roster:
    installations = cache(installation_of)
    named = rename_clashing_bots(
        replace(bot, installation=installations(*bot.command[:1]))
        for bot in entrants.bots + field.bots)

    def members(found: Found) -> list[Bot]:
        return list(dict.fromkeys(named[bot] for bot in found.bots))

    return Roster(members(entrants), members(field),
                  sorted({*entrants.notes, *field.notes}),
                  entrants.is_a_folder, entrants.bases, entrants.is_a_class)

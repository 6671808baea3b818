"""Gathering the entrants and the field, each under a name of its own."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from inspect import getclosurevars, isfunction
from pathlib import Path
from typing import NamedTuple

from rps.classroom.bots.bot import Bot, Student
from rps.classroom.bots.digests import digests, installation_of
from rps.classroom.bots.options import RunOptions
from rps.classroom.folders import is_source
from rps.classroom.submissions.examine import Found, Note
from rps.classroom.submissions.who import Finder, Who


class Roster(NamedTuple):
    """Who is ranked, and whom they play if not each other."""

    entrants: list[Bot]
    field: list[Bot]
    notes: list[Note]
    has_a_folder: bool  # whether a WHO may have stood for many students
    bases: Sequence[Bot] = ()  # the entrants' base classes, which do not enter

    @property
    def bots(self) -> list[Bot]:
        return list(dict.fromkeys(self.entrants + self.field))

    def authors(self) -> dict[str, object]:
        """Say whose each entrant is. If all are one's, each stands alone."""
        authors = {bot.student or bot.name for bot in self.entrants
                   if not bot.fault}
        return {bot.name: len(authors) > 1 and bot.student or bot.name
                for bot in self.entrants}

    def warnings(self) -> list[Note]:
        return [Note(bot.name, warning) for bot in self.bots
                for warning in bot.warnings]

    def identical(self) -> list[str]:
        """Say whose source is the same as a classmate's, byte for byte."""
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
        """Say which class or function plays, wherever a name does not."""
        names = defaultdict(list)
        for bot in self.bots:
            if bot.format and not bot.fault and bot.who == bot.path:
                names[bot.format].append(bot.name)
        return [f"{format_}: {', '.join(each)}"
                for format_, each in sorted(names.items())]


def merged(notes: Iterable[Note]) -> list[str]:
    """Say each thing once, however many files it is true of."""
    names = defaultdict(list)
    for name, remark in notes:
        names[remark].append(name)
    return [f"{', '.join(each)}: {remark}" for remark, each in names.items()]


def gather(whos: Sequence[Who], against: Sequence[Who],
           options: RunOptions) -> Roster:
    """Find every bot once. With no `whos`, the built-in players enter."""
    whos = whos or options.game_type.computer_players
    with closing(Finder([*whos, *against], options)) as finder:
        entrants, field = finder.find(whos), finder.find(against)
    installations = cache(installation_of)
    named = _tell_apart(
        replace(bot, installation=installations(*bot.command[:1]))
        for bot in entrants.bots + field.bots)

    def members(found: Found) -> list[Bot]:
        return list(dict.fromkeys(named[bot] for bot in found.bots))

    return Roster(members(entrants), members(field),
                  sorted({*entrants.notes, *field.notes}),
                  entrants.is_a_folder, entrants.bases)


def _tell_apart(bots: Iterable[Bot]) -> dict[Bot, Bot]:
    """Map each bot to itself, under a longer name if it has a namesake."""
    bots = sorted(dict.fromkeys(bots),
                  key=lambda bot: (bot.name, bot.who, _fingerprint(bot)))
    # Late work renames no other bot, whose stored matches go by its name.
    on_time = {bot.name for bot in bots if not bot.is_late}
    namesakes = defaultdict(list)
    for bot in bots:
        is_taken = bot.is_late and bot.name in on_time
        namesakes[f"{bot.name} (late)" if is_taken else bot.name].append(bot)
    return {bot: _renamed(bot, longer) for name, group in namesakes.items()
            for bot, longer in zip(group, _distinct_names(name, group))}


def _renamed(bot: Bot, name: str) -> Bot:
    student = bot.student
    if student == Student(bot.name) and not bot.is_late:  # a namesake too
        student = Student(name)
    return replace(bot, name=name, seed_name=bot.name, student=student)


def _distinct_names(name: str, namesakes: list[Bot]) -> list[str]:
    """Add the file's suffix, then its folders, until the names differ."""
    if len(namesakes) == 1:
        return [name]
    whos = [Path(bot.who or bot.name).parts for bot in namesakes]
    for depth in range(1, max(map(len, whos)) + 1):
        names = ["/".join(parts[-depth:]) for parts in whos]
        if len(set(names)) == len(names):
            return names
    return [f"{name} ({number})" for number in range(1, len(namesakes) + 1)]


def _fingerprint(bot: Bot) -> str:
    """Describe a class, so that namesakes are numbered alike in any order."""
    values: list[object] = []
    for value in vars(getattr(bot, "player_class", object)).values():
        if isfunction(value):
            values += [value.__code__.co_firstlineno,
                       *value.__code__.co_consts, *(value.__defaults__ or ()),
                       *getclosurevars(value).nonlocals.values()]
        else:
            values.append(value)
    return ascii([value for value in values
                  if isinstance(value, (str, int, float, tuple, list))])

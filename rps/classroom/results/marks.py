"""Grading a programming assignment, using the results of `rps check`.

rps assumes that the students were asked to write four basic players: rock,
random, reflect and cycle. For Nim, it assumes that they were asked for a bot
that makes only legal moves.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from rps.bots.games import BotGame
from rps.bots.games.basic_players import BASIC_PLAYERS, intended_player
from rps.bots.runner.bot import Bot, Student
from rps.bots.runner.checkup import Checkup
from rps.classroom.results.feedback import fault_lines, feedback_files
from rps.classroom.results.folder import gradebook_files
from rps.classroom.results.gradebook import (
    FULL_NAME,
    Row,
    with_other_rows,
    yes_or_no,
)
from rps.support.text import counted, escape_formula

PASSED = "passed"


def bases_worth_checking(bases: Iterable[Bot],
                         entrants: Iterable[Bot]) -> list[Bot]:
    """Return the base classes that might earn their student a mark.

    A base class, such as Player, can earn the rock mark by always playing
    rock, but only if the student has no class with a name like RockPlayer. So
    leave out the base classes of a student who has a class named after each of
    the four basic players.
    """
    claims = {(bot.student, intended_player(bot.class_name))
              for bot in entrants}
    return [base for base in bases
            if any((base.student, player) not in claims
                   for player in BASIC_PLAYERS)]


class Marks:
    """Works out which of the four basic players each student has written.

    The basic players are rock, random, reflect and cycle. Each earns a mark.

    - A class named after a basic player, such as RockPlayer, can earn only
      that player's mark.
    - A base class, such as Player, is marked by how it plays. If it always
      plays rock, it earns the rock mark, unless the student also has a class
      such as RockPlayer.
    - A base class is never reported as broken.
    """

    def __init__(self, checkups: Mapping[Bot, Checkup],
                 bases: Mapping[Bot, Checkup], game_type: BotGame) -> None:
        self._game_type = game_type
        claims = {(bot.student, intended_player(bot.class_name))
                  for bot in checkups}
        # If two bots have an equal claim to a mark, it goes to the first one
        # in this dict. Put base classes first, so that a base class gets the
        # mark instead of a subclass that merely inherits its move().
        self._checkups = {
            bot: each for bot, each in bases.items()
            if (likeness := each.findings.plays_like)
            and (bot.student, likeness) not in claims} | dict(checkups)
        self.bots: dict[Student, list[Bot]] = defaultdict(list)
        for bot in self._checkups:
            if bot.student:
                self.bots[bot.student].append(bot)
        self._earned = {student: self._earned_by(bots)
                        for student, bots in self.bots.items()}

    def tally(self) -> str:
        """Return a sentence saying how many students wrote all four players.

        Return "" if no student wrote more than one of the basic players,
        because the class was then probably set a different assignment.
        """
        if all(len(each) < 2 for each in self._earned.values()):
            return ""
        whole = [each for each in self._earned.values()
                 if len(each) == len(BASIC_PLAYERS)]
        backwards = sum(self._checkups[each["cycle"]].findings.is_backwards
                        for each in whole)
        sentence = (f"{len(whole)} of {counted(len(self.bots), 'student')} "
                    f"{'has' if len(whole) == 1 else 'have'} all four players")
        if backwards:
            sentence += f", {backwards} with a cycle that goes backwards"
        return f"{sentence}."

    def files(self) -> dict[str, bytes]:
        """Return the contents of students.csv and the feedback, by path."""
        return gradebook_files(self._rows()) | self._feedback()

    def files_among(self, classmates: Collection[Student],
                    folder: Path) -> dict[str, bytes]:
        """Like files(), but for a run that marked only part of the class.

        The other students' rows are kept from the students.csv in `folder`.
        """
        rows = with_other_rows(list(self._rows()), self.bots, folder)
        return gradebook_files(rows) | self._feedback(classmates)

    def _feedback(self, classmates: Collection[Student] = ()
                  ) -> dict[str, bytes]:
        return feedback_files({student: self._text(student)
                               for student in self.bots}, classmates)

    def _earned_by(self, bots: list[Bot]) -> dict[str, Bot]:
        """Return {mark: the bot that earns it}, for one student's bots."""
        earned: dict[str, Bot] = {}
        for bot in sorted(bots, key=lambda bot: (
                self._checkups[bot].findings.is_backwards, bot.is_late,
                intended_player(bot.class_name) is None)):
            if mark := self._mark_of(bot):
                earned.setdefault(mark, bot)
        return earned

    def _mark_of(self, bot: Bot) -> str | None:
        findings, fault, _ = self._checkups[bot]
        if fault:
            return None
        if self._game_type.pass_mark:
            return PASSED
        if intended_player(bot.class_name) in (None, findings.plays_like):
            return findings.plays_like
        return None

    def _rows(self) -> Iterator[Row]:
        columns = [PASSED] if self._game_type.pass_mark else BASIC_PLAYERS
        has_full_names = any(student.full_name for student in self.bots)
        header = ["student", "id", "late", *columns, "fault"]
        yield [*header, FULL_NAME] if has_full_names else header
        for student in sorted(self.bots, key=lambda it: it.name.casefold()):
            bots, earned = self.bots[student], self._earned[student]
            marks = [yes_or_no(mark in earned) if mark == PASSED
                     else self._label(earned.get(mark)) for mark in columns]
            faults = [f"{bot.name}: {fault}" for bot in bots
                      if (fault := self._checkups[bot].fault)]
            is_late = any(bot.is_late for bot in earned.values() or bots)
            row = [student.name, student.id, yes_or_no(is_late), *marks,
                   "; ".join(faults)]
            if has_full_names:
                row.append(student.full_name)
            yield list(map(escape_formula, row))

    def _label(self, bot: Bot | None) -> str:
        if bot is None:
            return ""
        if self._checkups[bot].findings.is_backwards:
            return f"{bot.short_name} (backwards)"
        return bot.short_name

    def _verdict(self, student: Student, player: str) -> str:
        if bot := self._earned[student].get(player):
            return self._label(bot)
        for bot in self.bots[student]:
            if intended_player(bot.class_name) == player:
                return f"not right yet. See {bot.class_name}, below."
        return "none found"

    def _text(self, student: Student) -> Iterator[str]:
        earned, game_type = self._earned[student], self._game_type
        yield f"{game_type.title}, as rps check has seen your bots play."
        yield ""
        if game_type.pass_mark:
            yield (f"{'Passed' if earned else 'Not passed'}: the test is "
                   f"whether a bot of yours can {game_type.pass_mark}.")
        else:
            yield from (f"Your {player} player: "
                        f"{self._verdict(student, player)}"
                        for player in BASIC_PLAYERS)
        for bot in self.bots[student]:
            findings, fault, _ = checkup = self._checkups[bot]
            yield ""
            yield bot.title
            if fault:
                yield from fault_lines(fault, bot, game_type.argument)
            yield from (f"  {line}" for line in (
                *checkup.sentences(), *findings.table, *findings.remarks))

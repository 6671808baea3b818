"""A person's tries at the puzzles. Only the first at each one is kept."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import count, takewhile
from math import ceil

from rps.puzzle import daily
from rps.puzzle.daily import FIRST_DAY, LAST_NUMBER, ROUNDS, Puzzle
from rps.rules import Round
from rps.savefile.progress import Progress
from rps.summary import result
from rps.support.text import counted

OVERTAKEN = ("Another window has played on in this puzzle, so this one is now "
             "practice.")
# The fact of a try's score, or of its first move.
TRIED = re.compile(r"(?P<name>(?P<hard>hard )?puzzle (?P<number>[0-9]{1,7}))"
                   r"( round 1)?")
BAND, LONGEST_BAR = 5, 20  # rounds to a bar of the chart, and its columns


class Try:
    """Takes up the first try at a puzzle, wherever that was left.

    If that is finished, `again()` gives one for practice.
    """

    def __init__(self, puzzle: Puzzle, progress: Progress,
                 is_practice: bool = False) -> None:
        self.puzzle, self.is_practice = puzzle, is_practice
        self._progress, self._begun = progress, daily.today()
        self.rounds: list[Round] = []
        self.hinted: list[str] = []  # the cases that have been given away
        self.is_overtaken = False
        self._score = ""  # once it is finished
        if is_practice:
            return
        with progress.up_to_date():
            self._known = self._stored()
            moves, hints, self._score = self._known
            for move in takewhile(puzzle.rulebook.moves.__contains__,
                                  moves[:ROUNDS]):
                self.rounds.append(puzzle.round_after(self.rounds, move))
            self.hinted = [case for case in hints
                           if case in puzzle.secret.meanings]
        if puzzle.is_over(self.rounds):  # a kill may have come before this
            self.finish()

    def again(self) -> "Try":
        return Try(self.puzzle, self._progress, is_practice=True)

    @property
    def is_begun(self) -> bool:
        return bool(self.rounds or self.hinted)

    @property
    def is_finished(self) -> bool:
        return bool(self._score)

    @property
    def has_a_hint(self) -> bool:
        return len(self.hinted) < len(self.puzzle.secret.meanings)

    @property
    def line_to_share(self) -> str:
        run = "".join(result(round_, 1)[0].upper() for round_ in self.rounds)
        hard = " --hard" * self.puzzle.is_hard
        words = [f"rps puzzle {self.puzzle.number}{hard}:", self._score, run,
                 "(practice)" * self.is_practice]
        return " ".join(filter(None, words))

    def add(self, round_: Round) -> None:
        self.rounds.append(round_)
        self._keep(f" round {len(self.rounds)}", round_.move1)

    def take_hint(self) -> None:
        """Give away the coming case, or else another that is still secret."""
        secret = self.puzzle.secret
        coming = secret.case_in(self.puzzle.cases(self.rounds))
        for case in (coming, *secret.meanings):
            if case not in self.hinted:
                self.hinted.append(case)
                self._keep(f" hint {len(self.hinted)}", case)
                return

    def finish(self) -> None:
        """End it, solved or not."""
        if not self._score:
            is_solved = self.puzzle.is_solved(self.rounds)
            hints = len(self.hinted)
            self._score = (f"{len(self.rounds) if is_solved else 'X'}/{ROUNDS}"
                           + f" with {counted(hints, 'hint')}" * bool(hints))
            self._keep("", self._score)

    def afterword(self) -> str:
        """Give the par, and the streak of days."""
        words = f"Par is {self.puzzle.par} rounds."
        if self._progress.is_kept:
            now, _ = History(self._progress, self.puzzle.is_hard).streaks()
            words += f" Your streak is {counted(now, 'day')}."
        return words

    def _keep(self, part: str, value: str) -> None:
        if self.is_practice:
            return
        name = self.puzzle.name
        with self._progress.up_to_date():
            if self._stored() != self._known:
                self.is_practice = self.is_overtaken = True
                return
            if not any(self._known):
                self._progress.add(f"{name} begun", self._begun.isoformat())
            self._progress.add(name + part, value)
            self._known = self._stored()

    def _stored(self) -> tuple[list[str], list[str], str]:
        name, progress = self.puzzle.name, self._progress
        return (progress.series(f"{name} round"),
                progress.series(f"{name} hint"), progress.facts.get(name, ""))


class History:
    """Every first try at the usual puzzles, or else at the hard ones."""

    def __init__(self, progress: Progress, is_hard: bool) -> None:
        facts = dict(progress.facts)  # another thread may be adding to them
        names = {int(tried["number"]): tried["name"]
                 for tried in map(TRIED.fullmatch, facts)
                 if tried and bool(tried["hard"]) == is_hard
                 and int(tried["number"]) <= LAST_NUMBER}
        self.played = len(names)
        self.paused = [number for number, name in names.items()
                       if name not in facts]  # as they were begun
        self._scores = [facts[name].partition("/")[0]
                        for name in names.values() if name in facts]
        self.solved = [int(each) for each in self._scores if each.isdecimal()]
        # Release 2.0 kept no date, but it offered only the day's own puzzle.
        self._on_the_day = {
            number for number, name in names.items()
            for day in [(FIRST_DAY + timedelta(number - 1)).isoformat()]
            if facts.get(f"{name} begun", day) == day}

    def streaks(self) -> tuple[int, int]:
        """Return the present streak of days, and the best."""
        days = self._on_the_day
        runs = {last: next(back for back in count() if last - back not in days)
                for last in days if last + 1 not in days}
        # Today's may be still to come, and a journey may have undone a day.
        return (max((run for last, run in runs.items()
                     if abs(last - daily.todays_number()) <= 1), default=0),
                max(runs.values(), default=0))

    def lines(self) -> Iterator[str]:
        now, best = self.streaks()
        yield f"Played {self.played:,}, solved {len(self.solved):,}."
        yield f"Streak: {counted(now, 'day')}. Best: {counted(best, 'day')}."
        bands = Counter(max(1, (score - 1) // BAND) for score in self.solved)
        rows = {f"{BAND * band + (band > 1)}-{BAND * band + BAND}": bands[band]
                for band in range(1, ROUNDS // BAND)}
        rows["X"] = len(self._scores) - len(self.solved)
        scale = LONGEST_BAR / max(LONGEST_BAR, *rows.values())
        for label, tries in rows.items():
            bar = "#" * ceil(tries * scale)
            yield f"{label:>7} {tries:>3} {bar}".rstrip()


def describe_puzzles(progress: Progress) -> str:
    """Show the tries at each kind of puzzle that has had any."""
    return "\n\n".join(
        "\n".join([title, *history.lines()])
        for title, is_hard in (("Puzzles", False), ("Hard puzzles", True))
        if (history := History(progress, is_hard)).played)

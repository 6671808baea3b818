"""The player's attempts at puzzles. Only a first attempt is saved."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import count, takewhile
from math import ceil
from statistics import fmean

from rps.puzzle import daily
from rps.puzzle.daily import FIRST_DAY, LAST_NUMBER, ROUNDS, Puzzle
from rps.rules import Round
from rps.savefile.progress import Progress
from rps.summary import result
from rps.support.text import counted

OVERTAKEN = ("Another window has played on in this puzzle, so this one is now "
             "practice.")
# The progress file maps keys to values. This pattern matches the two keys that
# show that a puzzle was attempted: for example, "puzzle 12" (the final score)
# and "puzzle 12 round 1" (the player's first move).
TRIED = re.compile(r"(?P<name>(?P<hard>hard )?puzzle (?P<number>[0-9]{1,7}))"
                   r"( round 1)?")
ROUNDS_PER_BAR, MAX_BAR_COLUMNS = 5, 20
RECENT_DAYS = 7
LETTERS = {"win": "W", "loss": "L", "draw": "D"}
SQUARES = {"win": "\N{LARGE GREEN SQUARE}", "loss": "\N{LARGE RED SQUARE}",
           "draw": "\N{WHITE LARGE SQUARE}"}


class Try:
    """One attempt at a puzzle.

    The player's first attempt is saved in `progress`, and a new Try for the
    same puzzle resumes that attempt. If `is_practice` is true, the Try starts
    from round 1 and is never saved. again() returns a practice Try.
    """

    def __init__(self, puzzle: Puzzle, progress: Progress,
                 is_practice: bool = False) -> None:
        self.puzzle, self.is_practice = puzzle, is_practice
        self._progress, self._begun = progress, daily.today()
        self.rounds: list[Round] = []
        # The cases, such as "grins", that hints have explained.
        self.hinted: list[str] = []
        self.is_overtaken = False
        self._score = ""  # empty until the try is finished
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
        # If rps was killed just after the last round, it may have saved all
        # the moves but not the score. In that case, save the score now.
        if puzzle.is_over(self.rounds):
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

    def line_to_share(self, has_symbols: bool = False) -> str:
        """Return a line to send to friends, which does not reveal any moves.

        For example: "rps puzzle 12: 7/30 LDWWWWW" (loss, draw and five wins).
        """
        name = f"rps puzzle {self.puzzle.number}"
        if self.puzzle.is_hard:
            name += " --hard"
        marks = SQUARES if has_symbols else LETTERS
        words = [f"{name}:", self._score,
                 f"(par {self.puzzle.par})" if has_symbols else "",
                 "".join(marks[result(round_, 1)] for round_ in self.rounds),
                 "(practice)" if self.is_practice else ""]
        return " ".join(filter(None, words))

    def add(self, round_: Round) -> None:
        self.rounds.append(round_)
        self._save(f" round {len(self.rounds)}", round_.move1)

    def take_hint(self) -> None:
        """Choose what the next hint will explain, and add it to `self.hinted`.

        A hint says what the opponent plays in one situation, or "case", such
        as when it has just grinned. The case of the next round is preferred.
        A case is never explained twice.
        """
        secret = self.puzzle.secret
        coming = secret.case_in(self.puzzle.cases(self.rounds))
        for case in (coming, *secret.meanings):
            if case not in self.hinted:
                self.hinted.append(case)
                self._save(f" hint {len(self.hinted)}", case)
                return

    def finish(self) -> None:
        """End the attempt and save the score, even for an unsolved puzzle."""
        if not self._score:
            is_solved = self.puzzle.is_solved(self.rounds)
            hints = len(self.hinted)
            self._score = f"{len(self.rounds) if is_solved else 'X'}/{ROUNDS}"
            if hints:
                self._score += f" with {counted(hints, 'hint')}"
            self._save("", self._score)
            # Save the par, because it is too slow to recompute for every past
            # puzzle.
            if is_solved:
                self._save(" par", str(self.puzzle.par))

    def afterword(self) -> str:
        """Return text with the target score (par), and any daily streak."""
        words = f"Par is {self.puzzle.par} rounds."
        is_recent = abs(self.puzzle.number - daily.todays_number()) <= 1
        if self._progress.is_kept and is_recent:
            history = PuzzleHistory(self._progress, self.puzzle.is_hard)
            now, _ = history.streaks()
            if now:
                words += f" Your streak is {counted(now, 'day')}."
        return words

    def _save(self, part: str, value: str) -> None:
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


class PuzzleHistory:
    """Statistics about the player's first attempt at each puzzle.

    `is_hard` chooses between the hard puzzles and the usual ones.
    """

    def __init__(self, progress: Progress, is_hard: bool) -> None:
        # Copy the dict of saved progress, as another thread may add to it.
        facts = dict(progress.facts)
        names = {int(tried["number"]): tried["name"]
                 for tried in map(TRIED.fullmatch, facts)
                 if tried and bool(tried["hard"]) == is_hard
                 and int(tried["number"]) <= LAST_NUMBER}
        self.played = len(names)
        # The unfinished puzzles, in the order in which they were begun.
        self.paused = [number for number, name in names.items()
                       if name not in facts]
        self._facts, self._names, self._is_hard = facts, names, is_hard
        self._scores = {number: facts[name].partition("/")[0]
                        for number, name in names.items() if name in facts}
        self.solved = {number: int(score)
                       for number, score in self._scores.items()
                       if score.isdecimal()}
        self._streak_days = set()
        for number, name in names.items():
            # A puzzle counts towards a streak if it was begun on its own day.
            # The day before also counts, because a friend in another time zone
            # may have shared tomorrow's puzzle.
            day, day_before = ((FIRST_DAY + timedelta(number - 1 - early)
                                ).isoformat() for early in (0, 1))
            # If no start date was saved, assume the puzzle's own day. Release
            # 2.0 saved no dates, but it offered each puzzle only on that day.
            if facts.get(f"{name} begun", day) in (day, day_before):
                self._streak_days.add(number)

    def streaks(self) -> tuple[int, int]:
        """Return the current streak and the best streak, in days."""
        days = self._streak_days
        runs = {last: next(back for back in count() if last - back not in days)
                for last in days if last + 1 not in days}
        # A streak is current if its last puzzle is yesterday's, today's or
        # tomorrow's. Yesterday's counts because there is still time to play
        # today's. Tomorrow's counts because the player may have played it
        # early, or moved to a time zone with an earlier date.
        return (max((run for last, run in runs.items()
                     if abs(last - daily.todays_number()) <= 1), default=0),
                max(runs.values(), default=0))

    def lines(self) -> Iterator[str]:
        now, best = self.streaks()
        yield f"Played {self.played:,}, solved {len(self.solved):,}."
        yield f"Streak: {counted(now, 'day')}. Best: {counted(best, 'day')}."
        if self.solved:
            yield self._averages()
        yield self._recent()
        bands = Counter(max(1, (score - 1) // ROUNDS_PER_BAR)
                        for score in self.solved.values())
        rows = {}
        for band in range(1, ROUNDS // ROUNDS_PER_BAR):
            start = ROUNDS_PER_BAR * band
            # The bars cover 5-10, 11-15, 16-20 and so on. The first is wider,
            # to include 5, the lowest possible score.
            lowest = start if band == 1 else start + 1
            rows[f"{lowest}-{start + ROUNDS_PER_BAR}"] = bands[band]
        rows["X"] = len(self._scores) - len(self.solved)
        scale = MAX_BAR_COLUMNS / max(MAX_BAR_COLUMNS, *rows.values())
        for label, tries in rows.items():
            bar = "#" * ceil(tries * scale)
            yield f"{label:>7} {tries:>3} {bar}".rstrip()

    def _averages(self) -> str:
        average = fmean(self.solved.values())
        over = round(average - fmean(map(self._par_of, self.solved)), 1)
        against_par = "level with par"
        if over:
            against_par = f"{abs(over)} {'over' if over > 0 else 'under'} par"
        return f"Average when solved: {average:.1f} rounds, {against_par}."

    def _par_of(self, number: int) -> int:
        stored = self._facts.get(f"{self._names[number]} par", "")
        if stored.isdecimal():
            return int(stored)
        return Puzzle(number, self._is_hard).par

    def _recent(self) -> str:
        """List the last week's puzzles as done, paused or still to do."""
        today = daily.todays_number()
        groups: dict[str, list[str]] = {"done": [], "paused": [], "to do": []}
        for number in range(max(1, today - RECENT_DAYS + 1), today + 1):
            state = ("to do" if number not in self._names
                     else "paused" if number in self.paused else "done")
            groups[state].append(str(number))
        return f"Last {RECENT_DAYS} days: " + "; ".join(
            f"{state} {', '.join(numbers)}"
            for state, numbers in groups.items() if numbers) + "."


def describe_puzzles(progress: Progress) -> str:
    """Return the statistics for each kind of puzzle that has been tried."""
    return "\n\n".join(
        "\n".join([title, *history.lines()])
        for title, is_hard in (("Puzzles", False), ("Hard puzzles", True))
        if (history := PuzzleHistory(progress, is_hard)).played)

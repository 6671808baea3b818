"""The campaign: its opponents, their secrets, and what beating them earns."""

from collections import Counter
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from rps.arcade.history import SavedRounds
from rps.arcade.match import MatchState, Opponent, built_in, puzzle_of_the_day
from rps.catalogue import LEARNER
from rps.puzzle import daily
from rps.puzzle.record import History
from rps.rules import Round
from rps.savefile.progress import Progress
from rps.support.text import counted


class Secret(NamedTuple):
    """What stands for an opponent, until it is cracked."""

    alias: str
    hints: tuple[str, str]


# In order of how hard a person finds them.
SECRETS = {
    "rock": Secret("Badger", (
        "Look down the list of its moves.", "It never changes its move.")),
    "cycle": Secret("Heron", (
        "It takes no notice of you.", "Its moves repeat every three rounds.")),
    "reflect": Secret("Otter", (
        "Set each of its moves against your move before.",
        "Play whatever beats your own last move.")),
    "winstay": Secret("Lynx", (
        "It goes by your last move, and by nothing else.",
        "It expects you to repeat yourself.")),
    "frequency": Secret("Raven", (
        "It keeps count of all your moves in the match.",
        "Lay a trap: play one move six times, and then switch.")),
    "markov": Secret("Viper", (
        "It remembers which move of yours followed which.",
        "Teach it an order of moves until it counts on that. Then break it.")),
}
HINTS = {name: secret.hints for name, secret in SECRETS.items()} | {LEARNER: (
    "Feed it one move, again and again, until it lets slip what it expects.",
    ("It plays what beats the move that it expects. So after each slip, play "
     "what beats that: the move that its guess would beat."))}


class Campaign:
    """How far the person has come. They know the name that they `typed`."""

    def __init__(self, history: SavedRounds, typed: object) -> None:
        self._history, self._progress = history, history.progress
        self._typed = typed
        self._hints: Counter[str] = Counter()  # how many, by opponent
        self.ladder = [built_in(name, history) for name in [*SECRETS, LEARNER]]
        self.built_in = [*self.ladder, built_in("random", history)]
        self.guests: list[Opponent] = []
        self._puzzle_for = cache(puzzle_of_the_day)

    @property
    def opponents(self) -> list[Opponent]:
        """Everybody on the ladder. The puzzles change at midnight."""
        return [*self.built_in, self._todays(is_hard=False),
                *self.guests, self._todays(is_hard=True), *self._paused()]

    def _paused(self) -> list[Opponent]:
        """Return the latest unfinished puzzle of each kind, of another day."""
        return [self._puzzle_for(number, is_hard) for is_hard in (False, True)
                for number in [
                    each for each in History(self._progress, is_hard).paused
                    if each != daily.todays_number()][-1:]]

    def _todays(self, is_hard: bool) -> Opponent:
        return self._puzzle_for(daily.todays_number(), is_hard)

    @property
    def unbeaten(self) -> Opponent | None:
        """The first step that is still to be won."""
        return next((each for each in self.ladder
                     if not self._progress.earned(each.name)), None)

    def after(self, opponent: Opponent) -> Opponent | None:
        """Return the step above; or the first unbeaten; or the puzzle."""
        following = dict(pairwise(self.ladder)).get(
            opponent, self.unbeaten or self._todays(is_hard=False))
        is_the_end = opponent.is_a_person or following is opponent
        return None if is_the_end else following

    def is_secret(self, name: str) -> bool:
        return name in HINTS and not self._progress.earned(name)

    def shown_name(self, name: str) -> str:
        """Hide a name that gives a rule away, unless the person knows it."""
        is_known = not self.is_secret(name) or name in (self._typed,
                                                        LEARNER) or (
            name in self._history.opponents
            and f"met {name}" not in self._progress.facts)
        return name if is_known else SECRETS[name].alias

    def introduce(self, opponent: Opponent) -> str:
        """Say how it plays, unless that is its secret."""
        return f"{self.shown_name(opponent.name)} {self.describe(opponent)}."

    def describe(self, opponent: Opponent) -> str:
        if not self.is_secret(opponent.name):
            return opponent.description
        return ("learns, but has loose lips" if opponent.is_the_last_step
                else "has a rule to crack")

    def has_a_hint(self, match: MatchState) -> bool:
        if match.attempt:
            return not match.is_over and match.attempt.has_a_hint
        name = match.opponent.name
        return (match.is_secret and match.is_over and not match.is_cracked
                and self._hints[name] < len(HINTS[name]))

    def take_hint(self, name: str) -> None:
        self._hints[name] += 1

    def hints_taken(self, match: MatchState) -> str:
        if attempt := match.attempt:
            return attempt.puzzle.rule(attempt.hinted)
        name = match.opponent.name
        return " ".join(HINTS[name][:self._hints[name]])

    def keep(self, match: MatchState, round_: Round, number: int) -> None:
        """Add a round to the records, if it tells how the person plays."""
        name = match.opponent.name
        if match.attempt:
            if number > len(match.attempt.rounds):  # or else it is resuming
                match.attempt.add(round_)
        elif not match.opponent.is_a_person:
            if match.names[1] != name:
                self._progress.add(f"met {name}")
            self._history.add(round_, name)

    def award(self, match: MatchState) -> None:
        name = match.opponent.name
        if match.attempt:
            match.attempt.finish()
        elif match.is_cracked:
            played = counted(self._history.opponents.count(name), "round")
            how = "bluffed" if match.is_the_finale else "cracked"
            self._progress.add(f"beat {name}", f"{how} in {played}")


def aliases(progress: Progress) -> dict[str, str]:
    """Give the false name of each opponent that is known by no other."""
    return {name: secret.alias for name, secret in SECRETS.items()
            if f"met {name}" in progress.facts and not progress.earned(name)}

"""The campaign: its opponents, their secrets, and what beating them earns."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from rps.arcade.history import Progress, SavedRounds
from rps.arcade.match import MatchState, Opponent, built_in, todays_puzzle
from rps.catalogue import LEARNER
from rps.puzzle import TELLS
from rps.rules import MOVES, Round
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
        ("Teach it an order: go rock, scissors, paper for seven rounds. Then "
         "go round the other way."))),
}


class Campaign:
    """How far the person has come. They know the name that they `typed`."""

    def __init__(self, history: SavedRounds, typed: object) -> None:
        self._history, self._progress = history, history.progress
        self._typed = typed
        self._hints: Counter[str] = Counter()  # how many, by opponent
        self.ladder = [built_in(name, history) for name in [*SECRETS, LEARNER]]
        self._puzzle = todays_puzzle()
        self.opponents = [*self.ladder, built_in("random", history),
                          self._puzzle]

    @property
    def unbeaten(self) -> Opponent | None:
        """The first step that is still to be won."""
        return next((each for each in self.ladder
                     if not self._progress.earned(each.name)), None)

    def after(self, opponent: Opponent) -> Opponent | None:
        """Return the step above; or the first unbeaten; or the puzzle."""
        following = dict(pairwise(self.ladder)).get(
            opponent, self.unbeaten or self._puzzle)
        is_the_end = opponent.is_a_person or following is opponent
        return None if is_the_end else following

    def is_secret(self, name: str) -> bool:
        return name in SECRETS and not self._progress.earned(name)

    def shown_name(self, name: str) -> str:
        """Hide a name that gives a rule away, unless the person knows it."""
        is_known = not self.is_secret(name) or name == self._typed or (
            name in self._history.opponents
            and f"met {name}" not in self._progress.facts)
        return name if is_known else SECRETS[name].alias

    def introduce(self, opponent: Opponent) -> str:
        """Say how it plays, unless that is its secret."""
        name, description, *_ = opponent
        if self.is_secret(name):
            description = "has a rule to crack"
        return f"{self.shown_name(name)} {description}."

    def has_a_hint(self, match: MatchState) -> bool:
        name, puzzle = match.opponent.name, match.opponent.puzzle
        if puzzle:
            return not match.is_over and len(puzzle.hinted) < len(TELLS)
        return (match.is_secret and match.is_over and not match.is_cracked
                and self._hints[name] < len(SECRETS[name].hints))

    def take_hint(self, match: MatchState) -> None:
        name, puzzle = match.opponent.name, match.opponent.puzzle
        if puzzle:
            puzzle.hint(match.rounds)
            self._progress.add(f"{name} hint {len(puzzle.hinted)}",
                               puzzle.hinted[-1])
        else:
            self._hints[name] += 1

    def hints_taken(self, match: MatchState) -> str:
        name, puzzle = match.opponent.name, match.opponent.puzzle
        if puzzle:
            return puzzle.rule(puzzle.hinted)
        return " ".join(SECRETS[name].hints[:self._hints[name]])

    def keep(self, match: MatchState, round_: Round, number: int) -> None:
        """Add a round to the records, if it tells how the person plays."""
        name = match.opponent.name
        if match.opponent.puzzle:
            if name not in self._progress.facts:
                self._progress.add(f"{name} round {number}", round_.move1)
        elif not match.opponent.is_a_person:
            if match.names[1] != name:
                self._progress.add(f"met {name}")
            self._history.add(round_, name)

    def award(self, match: MatchState) -> None:
        name, puzzle = match.opponent.name, match.opponent.puzzle
        if puzzle:
            self._progress.add(name, puzzle.score(match.rounds))
        elif match.is_cracked:
            played = counted(self._history.opponents.count(name), "round")
            self._progress.add(f"beat {name}", f"cracked in {played}")
        elif match.is_the_finale:
            wins, losses, *_ = match.summary
            self._progress.add(f"beat {name}", f"beaten {wins}–{losses}")

    def resume(self, opponent: Opponent) -> list[str]:
        """Take up a first try at a puzzle, and return its moves so far."""
        name, series = opponent.name, self._progress.series
        if not opponent.puzzle or name in self._progress.facts:
            return []
        opponent.puzzle.hinted = [tell for tell in series(f"{name} hint")
                                  if tell in TELLS]
        return [move for move in series(f"{name} round") if move in MOVES]


def aliases(progress: Progress) -> dict[str, str]:
    """Give the false name of each opponent that is known by no other."""
    return {name: secret.alias for name, secret in SECRETS.items()
            if f"met {name}" in progress.facts and not progress.earned(name)}

"""The campaign's opponents, their hints, and the player's progress."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from rps.campaign.match_state import (
    STREAK,
    MatchState,
    Opponent,
    built_in,
    puzzle_of_the_day,
)
from rps.campaign.saved_rounds import SavedRounds
from rps.catalogue import ADAPTIVE
from rps.puzzle import daily
from rps.puzzle.record import PuzzleHistory, Try
from rps.rules import Round
from rps.savefile.progress import Progress
from rps.support.text import YOU, counted, one_line


class Secret(NamedTuple):
    """The false name and the hints for an opponent with a secret rule."""

    alias: str
    hints: tuple[str, str]


# The opponents with secret rules, from the easiest to the hardest.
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
HINTS = {name: secret.hints for name, secret in SECRETS.items()} | {ADAPTIVE: (
    "Feed it one move, again and again, until it lets slip what it expects.",
    ("When it is honest, it plays what beats the move that it names. But some "
     "slips are bluffs: look at what it played just after you had won."),
    ("After you beat an honest slip, it plays the very move that it names. "
     "Then it is honest again."))}
OPENING = (f"It plays by a secret rule. Work that out, and win {STREAK} in a "
           "row to crack it.")
FINALE_OPENING = (
    "It learns you as you play, and when it is sure of your next move, it "
    "lets that slip. But some slips are bluffs, by a fixed rule. Win "
    f"{STREAK} in a row.")


class Campaign:
    """Tracks the player's progress through the campaign.

    `typed` is the opponent that the player named on the command line, if any.
    That opponent is shown under its real name, and never under an alias.
    """

    def __init__(self, history: SavedRounds, typed: object) -> None:
        self.history, self._progress = history, history.progress
        self._typed = typed
        self._hints: Counter[str] = Counter()  # {opponent: hints taken}
        self.ladder = [built_in(name, history)
                       for name in [*SECRETS, ADAPTIVE]]
        self.built_in = [*self.ladder, built_in("random", history)]
        self.guests: list[Opponent] = []
        self._puzzle_for = cache(puzzle_of_the_day)

    @property
    def opponents(self) -> list[Opponent]:
        """Every opponent that can be chosen, including today's puzzles."""
        return [*self.built_in, self._todays(is_hard=False),
                *self.guests, self._todays(is_hard=True), *self._paused()]

    def _paused(self) -> list[Opponent]:
        """Return up to two daily puzzles that the player has not finished.

        They are the normal puzzle and the hard puzzle that the player started
        most recently. Today's puzzles are left out.
        """
        opponents = []
        for is_hard in (False, True):
            paused = PuzzleHistory(self._progress, is_hard).paused
            earlier = [each for each in paused
                       if each != daily.todays_number()]
            if earlier:
                opponents.append(self._puzzle_for(earlier[-1], is_hard))
        return opponents

    def _todays(self, is_hard: bool) -> Opponent:
        return self._puzzle_for(daily.todays_number(), is_hard)

    @property
    def unbeaten(self) -> Opponent | None:
        """The first opponent that the player has yet to beat, or None."""
        return self._first_unbeaten(self.ladder)

    def skip(self, opponent: Opponent) -> Opponent:
        """Return the first unbeaten opponent that comes after `opponent`.

        After the last opponent, the search continues from the first.
        """
        place = self.ladder.index(opponent)
        others = [*self.ladder[place + 1:], *self.ladder[:place]]
        return self._first_unbeaten(others) or opponent

    def _first_unbeaten(self, steps: Iterable[Opponent]) -> Opponent | None:
        return next((each for each in steps
                     if not self._progress.earned(each.name)), None)

    def after(self, opponent: Opponent) -> Opponent | None:
        """Return the opponent to offer after a match against `opponent`.

        Offer the first unbeaten opponent, other than `opponent`. If there is
        none, offer today's puzzle. Return None if `opponent` is a person, or
        if the offer would be `opponent` again.
        """
        others = [each for each in self.ladder if each is not opponent]
        following = self._first_unbeaten(others) or self._todays(is_hard=False)
        is_the_end = opponent.is_a_person or following is opponent
        return None if is_the_end else following

    def restart(self) -> None:
        self._progress.restart(len(self.history.rounds))

    def new_match(self, opponent: Opponent) -> MatchState:
        name = opponent.name
        attempt = None
        if opponent.puzzle:
            attempt = Try(opponent.puzzle, self._progress)
            if attempt.is_finished:
                attempt = attempt.again()
        return MatchState(opponent, (YOU, self.shown_name(name)),
                          self.is_secret(name) or bool(attempt),
                          attempt=attempt)

    def opening(self, opponent: Opponent) -> str:
        """Return the text that tells the player the goal of the match."""
        return FINALE_OPENING if opponent.is_the_last_step else OPENING

    def revelation(self, match: MatchState) -> dict[str, str]:
        """Return a beaten opponent's secrets for display, as {heading: text}.

        The secrets are its rule and, except for the last opponent, its name.
        """
        name, description, *_ = match.opponent
        if match.is_the_finale:
            from rps.campaign.finale import RULE  # slow to load

            return {"Its rule": RULE}
        alias = "It" if match.names[1] == name else match.names[1]
        return {"Revealed": f"{alias} is really called {name}.",
                "Its rule": f"It {description}."}

    def describe_run(self, won: str = " ", not_won: str = " ") -> str:
        """Return a checklist of the opponents, one to a line.

        A beaten opponent's line starts with the symbol `won`. Any other line
        starts with `not_won`.
        """
        lines = []
        for name, *_ in self.ladder:
            earned = one_line(self._progress.earned(name))
            lines.append(f"{won if earned else not_won} "
                         f"{self.shown_name(name):<11}"
                         f"{earned or 'not cracked yet'}")
        return "\n".join(lines)

    def is_secret(self, name: str) -> bool:
        return name in HINTS and not self._progress.earned(name)

    def shown_name(self, name: str) -> str:
        """Return the name to display for the opponent called `name`.

        A real name such as "cycle" would give away the secret rule. So an
        alias is shown, unless the player already knows the real name.
        """
        is_known = not self.is_secret(name) or name in (self._typed,
                                                        ADAPTIVE) or (
            name in self.history.opponents
            and f"met {name}" not in self._progress.facts)
        return name if is_known else SECRETS[name].alias

    def introduce(self, opponent: Opponent) -> str:
        """Describe the opponent in a sentence, but hide any secret rule."""
        return f"{self.shown_name(opponent.name)} {self.describe(opponent)}."

    def describe(self, opponent: Opponent) -> str:
        if not self.is_secret(opponent.name):
            return opponent.description
        return ("learns you, and bluffs" if opponent.is_the_last_step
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
        """Save a round, unless it was played between two people."""
        name = match.opponent.name
        if match.attempt:
            # Skip a round that is already saved. That happens when a puzzle is
            # resumed, because its earlier rounds are replayed.
            if number > len(match.attempt.rounds):
                match.attempt.add(round_)
        elif not match.opponent.is_a_person:
            if match.names[1] != name:
                self._progress.add(f"met {name}")
            self.history.add(round_, name)

    def award(self, match: MatchState) -> None:
        name = match.opponent.name
        if match.attempt:
            match.attempt.finish()
        elif match.is_cracked:
            start = self._progress.rounds_before_restart()
            played = counted(self.history.opponents[start:].count(name),
                             "round")
            how = "bluffed" if match.is_the_finale else "cracked"
            self._progress.add_victory(name, f"{how} in {played}")


def aliases(progress: Progress) -> dict[str, str]:
    """Return {real name: alias} for opponents known only by an alias."""
    return {name: secret.alias for name, secret in SECRETS.items()
            if f"met {name}" in progress.facts and not progress.earned(name)}

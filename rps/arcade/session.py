"""Session: one visit to the arcade, from its first match to its summary."""

from itertools import pairwise

from rps.arcade.match import Match, Tell
from rps.arcade.memory import Memory
from rps.arcade.opponents import GAME, Opponent, ladder, rung_reached
from rps.stats.overview import describe_records
from rps.summary import summarize


class Session:
    """Starts against `first`: a guest, a rung's name, or None to carry on.

    `tell` is called, from another thread, whenever a match has moved on.
    """

    def __init__(self, memory: Memory, first: Opponent | str | None,
                 seed: int | None, tell: Tell) -> None:
        self.memory, self._seed, self._tell = memory, seed, tell
        self.ladder = ladder(memory)
        self.opponents = self.ladder[:]
        if isinstance(first, Opponent):
            self.opponents.append(first)
        else:
            first = self.ladder[GAME.computer_players.index(first) if first
                                else rung_reached(memory)]
        self._matches = [Match(first, memory, seed, tell)]

    @property
    def match(self) -> Match:
        return self._matches[-1]

    @property
    def next_opponent(self) -> Opponent | None:
        """The rung above; after a guest, the rung reached; none at the top."""
        if self.match.opponent not in self.ladder:
            return self.ladder[rung_reached(self.memory)]
        return dict(pairwise(self.ladder)).get(self.match.opponent)

    def challenge(self, opponent: Opponent) -> None:
        """Leave the match in play, and start another."""
        self.match.start()  # for keys that came before the first screen
        self._matches.append(Match(opponent, self.memory, self._seed,
                                   self._tell, previous=self.match))
        self.match.start()

    def close(self) -> str:
        """Finish playing and saving, and return the summary."""
        self.match.start()  # as above
        self.match.end()
        rounds = [each for match in self._matches for each in match.rounds]
        names = [match.opponent.name for match in self._matches
                 for _ in match.rounds]
        played = ([str(summarize(rounds, seat=1)),
                   describe_records(rounds, names)] if rounds
                  else ["No rounds were played."])
        failures = dict.fromkeys("\n".join(match.failure)
                                 for match in self._matches if match.failure)
        return "\n\n".join([*played, *failures, self.memory.close()])

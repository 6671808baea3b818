"""One visit to the arcade, from its first match to its summary."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import pairwise
from threading import Thread
from typing import NamedTuple

from rps.arcade.history import History
from rps.arcade.opponents import GAME, Opponent, ladder, step_reached
from rps.classroom.bots.options import derive_seed
from rps.console.why import explanation
from rps.game import Game
from rps.players import Player
from rps.rules import Round
from rps.stats.overview import describe_records
from rps.summary import Summary, summarize
from rps.support.errors import UserError
from rps.support.text import one_line

ROUNDS = 15  # over in a minute, yet enough for a plain habit to show
GRACE = 1.0  # seconds for a bot to answer the last keys, once it is left


class Reveal(NamedTuple):
    """A round that is over, and what the opponent had thought before it."""

    round_: Round
    forecast: dict[str, float] | None
    reason: str


class Match(NamedTuple):
    """A match at one moment. It never changes, so any thread can read it."""

    opponent: Opponent
    reveals: tuple[Reveal, ...] = ()
    is_ready: bool = False  # whether the opponent has taken its seat
    failure: tuple[str, ...] = ()  # why it could not go on

    @property
    def rounds(self) -> list[Round]:
        return [reveal.round_ for reveal in self.reveals]

    @property
    def summary(self) -> Summary:
        return summarize(self.rounds, seat=1)

    @property
    def is_over(self) -> bool:
        return len(self.reveals) == ROUNDS or bool(self.failure)


class Hand(Player):
    """The person's seat."""

    showing = "rock"

    def move(self) -> str:
        return self.showing


class Session:
    """Starts against `first`: a guest, a name, or None to carry on.

    Each step of a match is done in order on one other thread, so no bot holds
    up a key. That thread then calls `tell`, with any bug that it has met.
    """

    def __init__(self, history: History, first: Opponent | str | None,
                 seed: int | None,
                 tell: Callable[[Exception | None], object]) -> None:
        self.history, self._seed, self._tell = history, seed, tell
        self.ladder = ladder(history)
        self.opponents = self.ladder[:]
        if isinstance(first, Opponent):
            self.opponents.append(first)
        else:
            first = self.ladder[GAME.computer_players.index(first) if first
                                else step_reached(history)]
        self._matches = [Match(first)]
        self.thrown: list[str] = []  # in this match, and perhaps yet to play
        self._thread = ThreadPoolExecutor(1)
        self._seat = ExitStack()  # keeps the opponent running
        self._hand = Hand()
        self._cut_short: set[int] = set()  # the numbers of those matches

    @property
    def match(self) -> Match:
        return self._matches[-1]

    @property
    def wants_moves(self) -> bool:
        return len(self.thrown) < ROUNDS and not self.match.failure

    @property
    def next_opponent(self) -> Opponent | None:
        """The step above; after a guest, the step reached; none at the top."""
        if self.match.opponent not in self.ladder:
            return self.ladder[step_reached(self.history)]
        return dict(pairwise(self.ladder)).get(self.match.opponent)

    def start(self) -> None:
        """Have the opponent take its seat, unless it has."""
        self._later(self._start)

    def throw(self, move: str) -> None:
        """Take the person's next move, and return at once."""
        self.thrown.append(move)
        self._later(lambda match: self._play(self._start(match), move))

    def challenge(self, opponent: Opponent) -> None:
        """Leave the match in play, and start another."""
        self._leave()
        self._matches.append(Match(opponent))
        self.thrown = []
        self.start()

    def close(self) -> str:
        """Finish playing and saving, and return the summary."""
        self._leave()
        self._thread.shutdown()
        rounds = [each for match in self._matches for each in match.rounds]
        names = [match.opponent.name for match in self._matches
                 for _ in match.rounds]
        played = ([str(summarize(rounds, seat=1)),
                   describe_records(rounds, names)] if rounds
                  else ["No rounds were played."])
        failures = dict.fromkeys("\n".join(match.failure)
                                 for number, match in enumerate(self._matches)
                                 if match.failure
                                 and number not in self._cut_short)
        return "\n\n".join([*played, *failures, self.history.close()])

    def _later(self, step: Callable[[Match], Match]) -> None:
        self._thread.submit(self._take_step, len(self._matches) - 1, step)

    def _take_step(self, number: int, step: Callable[[Match], Match]) -> None:
        match = self._matches[number]
        try:
            if not match.is_over:
                self._matches[number] = match = step(match)
                if match.is_over:
                    self._seat.close()
        except UserError as error:
            cause = tuple(map(one_line, str(error).split("\n")))
            self._matches[number] = match._replace(failure=cause)
        except Exception as crash:  # noqa: BLE001  # the screen raises it
            self._tell(crash)
        self._tell(None)

    def _start(self, match: Match) -> Match:
        if not match.is_ready:
            # By the rounds so far, or each match would be the same again.
            seed = derive_seed(self._seed, len(self.history.rounds))
            player = self._seat.enter_context(
                match.opponent.seated(seed, ROUNDS))
            self._game = Game(self._hand, player, seed=seed, output=None)
            self._game.watchers.append(lambda _, round_: self.history.add(
                round_, match.opponent.name))
        return match._replace(is_ready=True)

    def _play(self, match: Match, move: str) -> Match:
        self._hand.showing, player = move, self._game.p2
        # Only now: after the round it would be of the coming move.
        forecast = getattr(player, "forecast", lambda: None)()
        reveal = Reveal(self._game.play_round(), forecast,
                        " ".join(explanation(player)))
        return match._replace(reveals=(*match.reveals, reveal))

    def _leave(self) -> None:
        """Let the moves already thrown be played, but not by a slow bot."""
        left = self._thread.submit(self._seat.close)
        watchdog = Thread(target=self._end_if_slow,
                          args=[len(self._matches) - 1, left])
        watchdog.start()
        self._thread.submit(watchdog.join)  # so that it ends no later bot

    def _end_if_slow(self, number: int, left: Future[None]) -> None:
        while not wait([left], GRACE).done:
            from rps.classroom.bots.launch import launcher  # slow to load

            self._cut_short.add(number)
            launcher.close()

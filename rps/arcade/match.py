"""Match: one Game on a thread of its own, so that no bot holds up a key."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

from rps.arcade.memory import Memory
from rps.arcade.opponents import Opponent
from rps.classroom.bots.options import derive_seed
from rps.console.why import explanation
from rps.game import Game
from rps.players import Player
from rps.rules import Round
from rps.summary import Summary, summarize
from rps.support.errors import UserError
from rps.support.text import one_line

ROUNDS = 15  # over in a minute, yet enough for a plain habit to show
GRACE = 1.0  # seconds for a bot to answer the last keys, once it is left

Tell = Callable[[Exception | None], object]  # of a change, or of a crash


class Reveal(NamedTuple):
    """A round that is over, and what the opponent had thought before it."""

    round_: Round
    forecast: dict[str, float] | None
    reason: str


class Hand(Player):
    """The person's seat."""

    showing = "rock"

    def move(self) -> str:
        return self.showing


class Match:
    """Plays each move thrown, in order, and calls `tell` after any change.

    It begins once the `previous` match has ended, so only one thread at a
    time plays or writes. The screen reads `reveals`, and never the opponent.
    """

    def __init__(self, opponent: Opponent, memory: Memory, seed: int | None,
                 tell: Tell, previous: "Match | None" = None) -> None:
        self.opponent = opponent
        self.thrown: list[str] = []
        self.reveals: list[Reveal] = []
        self.is_ready = False  # whether the opponent has taken its seat
        self.failure: list[str] = []  # why the opponent could not go on
        self._memory, self._seed, self._tell = memory, seed, tell
        self._moves: SimpleQueue[str | None] = SimpleQueue()
        self._is_cut_short = False
        self._thread = Thread(target=self._run, args=[previous], daemon=True)

    @property
    def rounds(self) -> list[Round]:
        return [reveal.round_ for reveal in self.reveals]

    @property
    def summary(self) -> Summary:
        return summarize(self.rounds, seat=1)

    @property
    def wants_moves(self) -> bool:
        return len(self.thrown) < ROUNDS and not self.failure

    @property
    def is_over(self) -> bool:
        return len(self.reveals) == ROUNDS or bool(self.failure)

    def start(self) -> None:
        """Have the opponent take its seat, unless it has begun to."""
        if self._thread.ident is None:
            self._thread.start()

    def throw(self, move: str) -> None:
        """Take the person's next move, and return at once."""
        self.thrown.append(move)
        self._moves.put(move)

    def end(self) -> None:
        """Wait for the moves already thrown, but not for a slow bot."""
        self._moves.put(None)
        self._thread.join(GRACE)
        while self._thread.is_alive():
            from rps.classroom.bots.launch import launcher  # slow to load

            self._is_cut_short = True
            with launcher.halted():
                self._thread.join(GRACE)

    def _run(self, previous: "Match | None") -> None:
        try:
            if previous:
                previous.end()
            self._play()
        except UserError as failure:
            if not self._is_cut_short:
                self.failure = [*map(one_line, str(failure).split("\n"))]
        except Exception as crash:  # noqa: BLE001  # the screen raises it
            self._tell(crash)
        self._tell(None)

    def _play(self) -> None:
        # By the rounds so far, or each match would be the same again.
        seed = derive_seed(self._seed, len(self._memory.rounds))
        with self.opponent.seated(seed, ROUNDS) as player:
            hand = Hand()
            game = Game(hand, player, seed=seed, output=None)
            game.watchers.append(self._save)
            self.is_ready = True
            self._tell(None)
            while len(game.rounds) < ROUNDS and (move := self._moves.get()):
                hand.showing = move
                # Only now: after the round it would be of the coming move.
                forecast = getattr(player, "forecast", lambda: None)()
                round_ = game.play_round()
                self.reveals.append(
                    Reveal(round_, forecast, " ".join(explanation(player))))
                self._tell(None)

    def _save(self, game: Game, round_: Round) -> None:
        self._memory.add(round_, self.opponent.name)

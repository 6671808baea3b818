"""The competition bots of open_spiel."""

import ctypes
import random

from rps.games.kind import Position
from rps.host.adapters import NUMBERS, Adapter
from rps.rules import MOVES


class RoshamboAdapter(Adapter):
    """A competition bot from open_spiel."""

    LIFETIME = 1_000  # the rounds they are built for; then a new one sits in

    def start(self) -> None:
        import pyspiel

        # They draw from the C library, which always starts the same.
        ctypes.CDLL(None).srandom(random.getrandbits(31))
        ctypes.CDLL(None).srand48(random.getrandbits(31))
        self.bot = pyspiel.make_roshambo_bot(0, self.name)
        self.state = pyspiel.load_game(
            "repeated_game(stage_game=matrix_rps(),"
            f"num_repetitions={self.LIFETIME})").new_initial_state()

    def move(self, position: Position) -> str:
        if self.state.is_terminal():
            self.start()
        return MOVES[int(self.bot.step(self.state))]

    def learn(self, mine: str, theirs: str) -> None:
        self.state.apply_actions([NUMBERS[mine], NUMBERS[theirs]])

"""Trying one bot out, as `rps check` does."""

from itertools import product
from time import perf_counter
from typing import Any, NamedTuple

from rps.bots.builtin import BUILT_IN, computer_players
from rps.bots.entrant import Entrant
from rps.bots.faults import BotFailed, Fault
from rps.bots.seating import derive_seed, seated
from rps.game import Game
from rps.nim.rules import OPENING, Move, Rows
from rps.nim.strategy import winning_moves
from rps.summary import Summary

ROUNDS = 1_000
POSITIONS = list(product(*(range(size + 1) for size in OPENING)))[1:]


class RpsCheckup(NamedTuple):
    """How a bot fared against each built-in player."""

    seconds_a_move: float
    summaries: dict[str, Summary]
    only_move: str | None  # if it never played another


class NimCheckup(NamedTuple):
    """How a bot fared in the positions that can be won."""

    seconds_a_move: float
    winnable: int
    missed: list[tuple[Rows, Move, Move]]  # what it played, and what wins


class Timed:
    """Passes a player's calls on, and adds up how long they take."""

    def __init__(self, player: Any) -> None:
        self._player = player
        self.seconds = 0.0

    def move(self, *rows: Rows) -> Any:
        return self._time(self._player.move, *rows)

    def learn(self, my_move: str, their_move: str) -> None:
        self._time(self._player.learn, my_move, their_move)

    def _time(self, method: Any, *arguments: object) -> Any:
        start = perf_counter()
        answer = method(*arguments)
        self.seconds += perf_counter() - start
        return answer


def check_up(entrant: Entrant, game: str,
             seconds: float | None) -> RpsCheckup | NimCheckup | Fault:
    """Try a bot, with the same seeds every time."""
    try:
        return (_check_nim if game == "nim" else _check_rps)(entrant, seconds)
    except BotFailed as failure:
        return failure.fault


def _check_rps(entrant: Entrant, seconds: float | None) -> RpsCheckup:
    summaries, moves, spent = {}, set(), 0.0
    for name in computer_players("rps"):
        with seated(entrant, "rps", ROUNDS, seconds) as fresh:
            bot = Timed(fresh(derive_seed(0, name)))
            game = Game(bot, BUILT_IN["rps"][name](), seed=0, output=None)
            game.play_game(ROUNDS)
        summaries[name] = game.summary()
        moves |= {round_.move1 for round_ in game.rounds}
        spent += bot.seconds
    return RpsCheckup(spent / ROUNDS / len(summaries), summaries,
                      moves.pop() if len(moves) == 1 else None)


def _check_nim(entrant: Entrant, seconds: float | None) -> NimCheckup:
    winnable, missed, spent = 0, [], 0.0
    with seated(entrant, "nim", None, seconds) as fresh:
        for rows in POSITIONS:
            bot = Timed(fresh(derive_seed(0, rows)))
            move, winning = bot.move(rows), winning_moves(rows)
            spent += bot.seconds
            winnable += bool(winning)
            if winning and move not in winning:
                missed.append((rows, move, winning[0]))
    return NimCheckup(spent / len(POSITIONS), winnable, missed)

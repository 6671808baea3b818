"""The habits that are looked for.

Moves are numbers here: 0 rock, 1 paper, 2 scissors. So move + 1 beats move,
and move + 2 loses to it, counting round in threes.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rps.rules import MOVES

__all__: list[str] = []


class Situation(NamedTuple):
    """What a person has just seen. None stands for before the first round."""

    mine_before: int | None
    mine: int | None
    theirs: int | None


Pointer = Callable[[Situation], int | None]


class Habit(NamedTuple):
    """A move that a person plays, or avoids, in certain situations."""

    claim: str
    reply: str
    points_to: Pointer  # that move, or None where the habit does not apply
    avoids: bool = False

    def allows(self, situation: Situation) -> set[int]:
        """Return the moves that keep the habit; none if it does not apply."""
        move = self.points_to(situation)
        if move is None:
            return set()
        return {0, 1, 2} - {move % 3} if self.avoids else {move % 3}


# Each is indexed by a step: 0 the same move, 1 what beats it, 2 what it beats.
FROM_MINE = ("repeat your last move",
             "switch to the move that beats your last one",
             "switch to the move your last one beats")
FROM_THEIRS = ("copy your opponent's last move",
               "counter your opponent's last move",
               "play what your opponent's last move beats")
REPLY_TO_MINE = ("copy your last move", "play what beats your last move",
                 "play what your last move beats")
REPLY_TO_THEIRS = ("repeat its last move", "play what beats its own last move",
                   "play what its own last move beats")
RESULTS = ("draw", "win", "loss")  # by the step from their move to mine


def _fixed(move: int) -> Pointer:
    return lambda seen: move


def _from_theirs(step: int) -> Pointer:
    return lambda seen: None if seen.theirs is None else seen.theirs + step


def _from_mine(step: int, result: str | None = None) -> Pointer:
    def points_to(seen: Situation) -> int | None:
        if seen.mine is None or seen.theirs is None:
            return None
        applies = result in (None, RESULTS[(seen.mine - seen.theirs) % 3])
        return seen.mine + step if applies else None
    return points_to


def _third_time(seen: Situation) -> int | None:
    return seen.mine if seen.mine == seen.mine_before else None


def _back(seen: Situation) -> int | None:
    return None if seen.mine == seen.mine_before else seen.mine_before


def _onward(seen: Situation) -> int | None:
    back = _back(seen)
    return None if back is None or seen.mine is None else 3 - back - seen.mine


def _catalogue() -> Iterator[Habit]:
    """List the habits, simplest first.

    The reply to a move is one step on. The reply to its absence is two steps
    on: the move that only it can beat.
    """
    for move, name in enumerate(MOVES):
        yield Habit(f"Your favourite move is {name}",
                    f"play {MOVES[move - 2]}", _fixed(move))
        yield Habit(f"You avoid {name}", f"play {MOVES[move - 1]}",
                    _fixed(move), avoids=True)
    yield Habit("You repeat your last move", REPLY_TO_MINE[1], _from_mine(0))
    yield Habit("You avoid repeating your last move", REPLY_TO_MINE[2],
                _from_mine(0), avoids=True)
    yield Habit("You cycle forwards, rock to paper to scissors",
                REPLY_TO_MINE[2], _from_mine(1))
    yield Habit("You cycle backwards, rock to scissors to paper",
                REPLY_TO_MINE[0], _from_mine(2))
    for step in range(3):
        yield Habit(f"You {FROM_THEIRS[step]}", REPLY_TO_THEIRS[step - 2],
                    _from_theirs(step))
        yield Habit(f"You take care not to {FROM_THEIRS[step]}",
                    REPLY_TO_THEIRS[step - 1], _from_theirs(step), avoids=True)
    for result in RESULTS:
        for step in range(3):
            yield Habit(f"After a {result} you {FROM_MINE[step]}",
                        f"then {REPLY_TO_MINE[step - 2]}",
                        _from_mine(step, result))
        yield Habit(f"After a {result} you change your move",
                    f"then {REPLY_TO_MINE[2]}", _from_mine(0, result),
                    avoids=True)
    yield Habit("After a switch you carry on round the cycle the same way",
                "then play what beats the move you have left out", _onward)
    yield Habit("After a switch you go back to the move before",
                "then play what beats that move", _back)
    yield Habit("After a repeat you repeat again", f"then {REPLY_TO_MINE[1]}",
                _third_time)
    yield Habit("You avoid playing a move three times running",
                "wait for a repeat, and play what that move beats",
                _third_time, avoids=True)


HABITS = tuple(_catalogue())

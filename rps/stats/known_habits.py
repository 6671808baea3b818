"""The list of habits that are searched for.

Moves are numbers here: 0 for rock, 1 for paper and 2 for scissors. Modulo 3,
move + 1 beats move, and move + 2 loses to it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rps.rules import MOVES

MAX_PATTERN_ROUNDS = 6


class Situation(NamedTuple):
    """The recent rounds, as a person sees them before choosing a move."""

    mine: tuple[int, ...]  # the person's recent moves, oldest first
    theirs: int | None  # the opponent's last move, or None in round 1

    @property
    def result(self) -> str | None:
        """The last round's result for the person, or None in round 1."""
        if self.theirs is None:
            return None
        return RESULTS[(self.mine[-1] - self.theirs) % 3]


MoveRule = Callable[[Situation], int | None]


class Habit(NamedTuple):
    """A move that a person plays, or avoids, in certain situations."""

    claim: str  # the sentence that describes the habit
    reply: str  # how an opponent could exploit it
    # A function that takes a Situation and returns the move that is played or
    # avoided. It returns None if the habit does not apply in that situation.
    move_for: MoveRule
    avoids: bool = False
    # A milder sentence, which is used if the habit is weak.
    modest_claim: str = ""

    @property
    def move_count(self) -> int:
        """How many of the three moves count as following this habit."""
        return 2 if self.avoids else 1

    def allows(self, situation: Situation) -> set[int]:
        """Return the moves that would fit this habit in `situation`.

        The set is empty if the habit does not apply there.
        """
        move = self.move_for(situation)
        if move is None:
            return set()
        return {0, 1, 2} - {move % 3} if self.avoids else {move % 3}


# The index into these phrases is (new move - earlier move) % 3. So it is 0 for
# the same move, 1 if the new move beats the earlier one, and 2 if it loses.
FROM_MINE = ("repeat your last move",
             "switch to what beats your last move, as from rock to paper",
             "switch to what your last move beats, as from rock to scissors")
FROM_THEIRS = ("copy your opponent's last move",
               ("play what beats your opponent's last move, such as paper "
                "after rock"),
               ("play what loses to your opponent's last move, such as "
                "scissors after rock"))
REPLY_TO_MINE = ("copy your last move", "play what beats your last move",
                 "play what your last move beats")
REPLY_TO_THEIRS = ("repeat its last move", "play what beats its own last move",
                   "play what its own last move beats")
# Indexed by (my move - their move) % 3.
RESULTS = ("draw", "win", "loss")


def _fixed(move: int, result: str | None = None) -> MoveRule:
    return lambda seen: move if not result or seen.result == result else None


def _following(last: int, move: int) -> MoveRule:
    return lambda seen: move if seen.mine[-1:] == (last,) else None


def _from_theirs(step: int) -> MoveRule:
    return lambda seen: None if seen.theirs is None else seen.theirs + step


def _from_mine(step: int, result: str | None = None) -> MoveRule:
    return lambda seen: (seen.mine[-1] + step if seen.mine and (
        not result or seen.result == result) else None)


def _earlier(rounds: int) -> MoveRule:
    return lambda seen: (seen.mine[-rounds] if len(seen.mine) >= rounds
                         else None)


def _third_time(seen: Situation) -> int | None:
    repeated = len(seen.mine) > 1 and seen.mine[-1] == seen.mine[-2]
    return seen.mine[-1] if repeated else None


def _back(seen: Situation) -> int | None:
    switched = len(seen.mine) > 1 and seen.mine[-1] != seen.mine[-2]
    return seen.mine[-2] if switched else None


def _onward(seen: Situation) -> int | None:
    back = _back(seen)
    return None if back is None else 3 - back - seen.mine[-1]


def _catalogue() -> Iterator[Habit]:
    """Yield every habit, with the simplest first.

    Each habit includes advice on how to beat it. If a person favours rock,
    play paper. If they avoid rock, play scissors, which only rock can beat.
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
        yield Habit(f"You seldom {FROM_THEIRS[step]}",
                    REPLY_TO_THEIRS[step - 1], _from_theirs(step), avoids=True)
    for result in RESULTS:
        for step in range(3):
            yield Habit(f"After a {result} you {FROM_MINE[step]}",
                        f"then {REPLY_TO_MINE[step - 2]}",
                        _from_mine(step, result))
        yield Habit(f"After a {result} you change your move",
                    f"then {REPLY_TO_MINE[2]}", _from_mine(0, result),
                    avoids=True)
    yield Habit("After two different moves you play the third, as in rock, "
                "paper, scissors",
                "then play what beats the move you have left out", _onward)
    yield Habit("After a switch you go back, as in rock, paper, rock",
                "then play what beats that move", _back)
    yield Habit("After playing a move twice you play it a third time",
                f"then {REPLY_TO_MINE[1]}",
                _third_time)
    yield Habit("You avoid playing a move three times running",
                "wait for a repeat, and play what that move beats",
                _third_time, avoids=True)
    for move, name in enumerate(MOVES):
        reply = f"then play {MOVES[move - 2]}"
        for last, last_name in enumerate(MOVES):
            yield Habit(f"After {last_name} you play {name}", reply,
                        _following(last, move))
        for result in RESULTS:
            yield Habit(f"After a {result} you play {name}", reply,
                        _fixed(move, result))
    for rounds in range(3, MAX_PATTERN_ROUNDS + 1):
        yield Habit(f"You go through the same {rounds} moves again and again",
                    f"play what beats your move of {rounds} rounds ago",
                    _earlier(rounds),
                    modest_claim=f"You return to your move of {rounds} rounds "
                    "ago")


HABITS = tuple(_catalogue())

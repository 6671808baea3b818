"""One adapter a format, each making a bot look like move() and learn()."""

import ctypes
import inspect
import random
import sys
from types import FunctionType
from typing import Any

from rps.console.text import brief
from rps.games.kind import Kind, Position
from rps.host.source import Source
from rps.rules import CLASSIC, MOVES, beats

LETTERS = {move: move[0].upper() for move in MOVES}
NUMBERS = {move: number for number, move in enumerate(MOVES)}
REWARDS = {mine: {theirs: beats(mine, theirs) - beats(theirs, mine)
                  for theirs in MOVES} for mine in MOVES}


class IllegalMove(Exception):
    """A bot gave `value`, which is wrong because of `why`."""

    def __init__(self, value: object, why: str) -> None:
        forgot = " Does every path end in a return?" if value is None else ""
        super().__init__(f"it played {brief(value)}, but {why}.{forgot}")
        self.value = value


class Adapter:
    """A bot. `calling` and `usage` say which of its parts has control."""

    calling: Any = None
    usage = ""

    def __init__(self, kind: Kind, source: Source, name: str,
                 rounds: int) -> None:
        self.kind, self.source = kind, source
        self.name, self.rounds = name, rounds
        self.their_last = ""

    def start(self) -> None:
        """Load the bot."""

    def move(self, position: Position) -> Any:
        raise NotImplementedError

    def learn(self, mine: str, theirs: str) -> None:
        self.their_last = LETTERS[theirs]


class ClassAdapter(Adapter):
    """A class with move(), and perhaps learn()."""

    def start(self) -> None:
        self.build(self.source.names[self.name])

    def build(self, cls: type) -> None:
        self.calling, self.usage = cls, "def __init__(self)"
        self.player = cls()

    def move(self, position: Position) -> Any:
        self.calling, self.usage = self.player.move, self.kind.move_usage
        value = self.calling(position) if position else self.calling()
        try:
            return self.kind.check_move(value, position)
        except ValueError as why:
            raise IllegalMove(value, str(why)) from None

    def learn(self, mine: str, theirs: str) -> None:
        self.calling = getattr(self.player, "learn", None)
        self.usage = "def learn(self, my_move, their_move)"
        if self.calling is not None:
            self.calling(mine, theirs)


class FreeCodeCampAdapter(Adapter):
    """player(prev_play), in letters."""

    usage = "def player(prev_play)"

    def start(self) -> None:
        self.calling = self.source.names["player"]

    def move(self, position: Position) -> str:
        return _from_letter(self.calling(self.their_last), "player() must "
                            'return "R", "P" or "S"')


class ContestAdapter(Adapter):
    """A script that runs each round, reads `input` and sets `output`."""

    def start(self) -> None:
        self.calling = self.source.code
        self.source.namespace["xrange"] = range

    def move(self, position: Position) -> str:
        self.source.namespace["input"] = self.their_last
        self.source.run()
        return _from_letter(self.source.namespace.get("output"),
                            'it must set output to "R", "P" or "S"')


class Struct(dict[str, Any]):
    """Allows struct["step"], and struct.step once __dict__ is set."""


class KaggleAdapter(Adapter):
    """The file's last callable, given (observation, configuration)."""

    usage = "def agent(observation, configuration)"

    def start(self) -> None:
        self.calling = self.source.names[self.name]
        self.takes = arity(self.calling)
        self.seen = {"step": 0, "reward": 0, "remainingOverageTime": 60}
        self.configuration = Struct(signs=3, episodeSteps=self.rounds,
                                    tieRewardThreshold=20)
        self.configuration.__dict__ = self.configuration

    def move(self, position: Position) -> str:
        observation = Struct(self.seen)  # a new one, as a bot may keep it
        observation.__dict__ = self.seen.copy()
        value = self.calling(*(observation, self.configuration)[:self.takes])
        if type(value) is bool or not hasattr(value, "__index__") or (
                not 0 <= value <= 2):
            raise IllegalMove(value, "an agent must return 0, 1 or 2")
        return MOVES[value]

    def learn(self, mine: str, theirs: str) -> None:
        seen = self.seen
        seen["step"] += 1
        seen["reward"] += REWARDS[mine][theirs]
        seen["lastOpponentAction"] = NUMBERS[theirs]


class RoshamboAdapter(Adapter):
    """A competition bot from open_spiel."""

    LIFETIME = 1_000  # the rounds they are built for; then a new one sits in

    def start(self) -> None:
        import pyspiel

        if sys.platform == "win32":
            ctypes.cdll.ucrtbase.srand(random.getrandbits(31))
        else:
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


ADAPTERS: dict[str, type[Adapter]] = {
    "class": ClassAdapter, "freeCodeCamp": FreeCodeCampAdapter,
    "Kaggle": KaggleAdapter, "rpscontest": ContestAdapter,
    "roshambo": RoshamboAdapter}


def parameters(function: Any) -> list[inspect.Parameter]:
    """List a callable's positional parameters, *args included."""
    try:
        every = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [each for each in every if each.kind < each.KEYWORD_ONLY]


def arity(function: Any) -> int:
    """Say how many of two arguments a callable takes."""
    if isinstance(function, FunctionType):  # a quicker way, for most bots
        code = function.__code__
        return 2 if code.co_flags & inspect.CO_VARARGS else min(
            2, code.co_argcount)
    return min(2, sum(2 if each.kind is each.VAR_POSITIONAL else 1
                      for each in parameters(function)))


def _from_letter(value: object, rule: str) -> str:
    if isinstance(value, str) and value.strip().lower() in CLASSIC.spellings:
        return CLASSIC.spellings[value.strip().lower()]
    raise IllegalMove(value, rule)

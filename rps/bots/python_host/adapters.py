"""Adapters that give every bot format the same move() and learn() methods."""

import ast
import inspect
import random
from collections.abc import Callable
from enum import Enum
from typing import Any

from rps.bots.games import BotGame
from rps.bots.games.base import Position
from rps.bots.games.hand_game import enum_word
from rps.bots.python_host import python2
from rps.bots.python_host.source import Source, load_adapter
from rps.console.spellings import moves_by_spelling
from rps.console.why import explanation
from rps.rules import CLASSIC, MOVES, beats
from rps.seats import give_rulebook
from rps.support.text import brief

MAX_EXPLANATION_CHARS = 2_000
LETTERS = {move: move[0].upper() for move in MOVES}
SPELLINGS = moves_by_spelling(CLASSIC)
NUMBERS = {move: number for number, move in enumerate(MOVES)}
REWARDS = {mine: {theirs: beats(mine, theirs) - beats(theirs, mine)
                  for theirs in MOVES} for mine in MOVES}


class IllegalMove(Exception):
    """Raised when a bot returns a `value` that is not a legal move.

    `why` states the rule that was broken.
    """

    def __init__(self, value: object, why: str) -> None:
        forgot = " Does every path end in a return?" if value is None else ""
        super().__init__(f"it played {brief(value)}, but {why}.{forgot}")


class Adapter:
    """The base class for calling a bot in a particular format.

    Two attributes are kept for error messages. `calling` is whichever of the
    bot's functions was called most recently. `usage` is the signature that
    this function should have, such as "def move(self)".
    """

    calling: Any = None
    usage = ""
    note = ""  # a sentence to add to the error message if the bot fails
    adapter_path = ""  # the file that the teacher gave with --adapter, if any

    def __init__(self, game_type: BotGame, source: Source, name: str,
                 rounds: int) -> None:
        self.game_type, self.source = game_type, source
        self.name, self.rounds = name, rounds
        self.their_last = ""
        # warn() does nothing until PythonHost replaces it with a function that
        # sends `text` to the main rps process.
        self.warn: python2.Warn = lambda text: None
        self.before_building: Callable[[], None] = lambda: None

    def start(self) -> None:
        """Load the bot."""
        self.calling = self.source.names[self.name]

    def move(self, position: Position) -> Any:
        raise NotImplementedError

    def learn(self, mine: str, theirs: str) -> None:
        self.their_last = LETTERS[theirs]

    def explain(self) -> str:
        return ""

    def gives_a_move(self) -> bool:
        """Call the bot once, to test whether this is the right adapter for it.

        With the wrong adapter, this returns False or raises an exception.
        """
        return bool(self.move(()))


class ClassAdapter(Adapter):
    """Calls a class that has move(), and perhaps learn()."""

    def start(self) -> None:
        self.build(self.source.names[self.name])

    def build(self, cls: type) -> None:
        self.calling, self.usage = cls, "def __init__(self)"
        self.before_building()
        self.player = cls()
        if self.game_type.moves:
            give_rulebook(self.game_type.rulebook, self.player)

    def move(self, position: Position) -> Any:
        self.calling, self.usage = self.player.move, self.game_type.move_usage
        value = self.calling(position) if position else self.calling()
        try:
            return self.game_type.check_move(value, position)
        except ValueError as why:
            raise IllegalMove(value, str(why)) from None

    def learn(self, mine: str, theirs: str) -> None:
        self.calling = getattr(self.player, "learn", None)
        self.usage = "def learn(self, my_move, their_move)"
        if self.calling is not None:
            self.calling(mine, theirs)

    def explain(self) -> str:
        return "\n".join(explanation(self.player))[:MAX_EXPLANATION_CHARS]


class TeachersAdapter(ClassAdapter):
    """Runs a student's code through a wrapper class that the teacher wrote.

    The class is in the file given with --adapter. Its __init__ receives the
    student's module.
    """

    def start(self) -> None:
        self.calling = getattr(load_adapter(self.adapter_path), self.name)
        self.usage = "def __init__(self, module)"
        self.player = self.calling(self.source.module)
        if self.game_type.moves:
            give_rulebook(self.game_type.rulebook, self.player)


class FreeCodeCampAdapter(Adapter):
    """Calls a player(prev_play) function, which returns "R", "P" or "S"."""

    usage = "def player(prev_play)"

    def move(self, position: Position) -> str:
        return from_letter(self.calling(self.their_last),
                           f'{self.name}() must return "R", "P" or "S"')


class HistoriesAdapter(Adapter):
    """Calls a function with both players' past moves, as two strings."""

    usage = "def move(my_history, their_history)"
    mine = theirs = ""

    def move(self, position: Position) -> str:
        return from_letter(self.calling(self.mine, self.theirs),
                           f'{self.name}() must return "r", "p" or "s"')

    def learn(self, mine: str, theirs: str) -> None:
        self.mine += mine[0]
        self.theirs += theirs[0]


class Struct(dict[str, Any]):
    """A dict whose keys can be read as attributes, as in d.step.

    To enable that, the caller must set d.__dict__ = d.
    """


class KaggleAdapter(Adapter):
    """Calls a Kaggle agent with (observation, configuration)."""

    usage = "def agent(observation, configuration)"

    def start(self) -> None:
        super().start()
        self.takes = arity(self.calling)
        self.seen = {"remainingOverageTime": 60, "step": 0, "reward": 0}
        self.configuration = Struct(
            episodeSteps=self.rounds + 1, actTimeout=1, runTimeout=1200,
            signs=3, tieRewardThreshold=20, agentTimeout=60,
            __raw_path__=self.source.path)
        self.configuration.__dict__ = self.configuration

    def move(self, position: Position) -> str:
        value, rule = self._call(), "an agent must return 0, 1 or 2"
        if type(value) is int and 0 <= value <= 2:  # the usual case
            return MOVES[value]
        if value is None:
            self.warn("it sometimes returns None, which plays rock, as on "
                      "Kaggle. Does every path end in a return?")
            return "rock"
        if isinstance(value, Enum):
            if not hasattr(value, "__index__"):
                return from_letter(value, rule)
            named = str(enum_word(value, MOVES)).lower()
            if is_a_sign(value) and named in MOVES and named != MOVES[value]:
                self.warn(f"{value!r} plays {MOVES[value]}, as on Kaggle, "
                          "which goes by its number and not by its name.")
        if not is_a_sign(value):
            raise IllegalMove(value, rule)
        return MOVES[value]

    def learn(self, mine: str, theirs: str) -> None:
        seen = self.seen
        seen["step"] += 1
        seen["reward"] += REWARDS[mine][theirs]
        seen["lastOpponentAction"] = NUMBERS[theirs]

    def gives_a_move(self) -> bool:
        return is_a_sign(self._call())

    def _call(self) -> Any:
        # Make a new observation each time, because the bot may keep the old
        # one.
        observation = Struct(self.seen)
        observation.__dict__ = observation
        return self.calling(*(observation, self.configuration)[:self.takes])


class ContestAdapter(Adapter):
    """Runs an rpscontest script, which reads `input` and sets `output`."""

    note = python2.CONTEST_NOTE

    def start(self) -> None:
        division = python2.OldDivision(self.warn)
        self.source.namespace.update({"xrange": range,
                                      division.NAME: division.divisor})
        tree = ast.parse(self.source.text, self.source.path)
        self.calling = compile(division.visit(tree), self.source.path, "exec")

    def move(self, position: Position) -> str:
        self.source.namespace["input"] = self.their_last
        self.source.run(self.calling)
        return from_letter(self.source.namespace.get("output"),
                           'it must set output to "R", "P" or "S"')


class RoshamboAdapter(Adapter):
    """Runs a RoShamBo competition bot from the open_spiel package."""

    # A RoShamBo bot can play only this many rounds. In a longer match, the bot
    # is restarted.
    MAX_ROUNDS = 1_000

    def start(self) -> None:
        import ctypes

        import pyspiel

        # These bots use the C library's random numbers, which must be seeded
        # separately.
        ctypes.CDLL(None).srandom(random.getrandbits(31))
        ctypes.CDLL(None).srand48(random.getrandbits(31))
        self.bot = pyspiel.make_roshambo_bot(0, self.name)
        self.state = pyspiel.load_game(
            "repeated_game(stage_game=matrix_rps(),"
            f"num_repetitions={self.MAX_ROUNDS})").new_initial_state()

    def move(self, position: Position) -> str:
        if self.state.is_terminal():
            self.start()
        return MOVES[int(self.bot.step(self.state))]

    def learn(self, mine: str, theirs: str) -> None:
        self.state.apply_actions([NUMBERS[mine], NUMBERS[theirs]])


def parameters(function: Any) -> list[inspect.Parameter]:
    """List a callable's positional parameters, *args included."""
    try:
        every = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [each for each in every if each.kind < each.KEYWORD_ONLY]


def arity(function: Any) -> int:
    """Return how many positional arguments a callable takes, up to two."""
    return min(2, sum(2 if each.kind is each.VAR_POSITIONAL else 1
                      for each in parameters(function)))


def is_a_sign(value: Any) -> bool:
    """Return True if Kaggle accepts `value` as 0, 1 or 2."""
    return (type(value) is not bool and hasattr(value, "__index__")
            and 0 <= value <= 2)


def from_letter(value: object, rule: str) -> str:
    word = enum_word(value, SPELLINGS)
    if isinstance(word, str) and word.strip().lower() in SPELLINGS:
        return SPELLINGS[word.strip().lower()]
    raise IllegalMove(value, rule)


ADAPTERS = {"class": ClassAdapter, "--adapter": TeachersAdapter,
            "freeCodeCamp": FreeCodeCampAdapter, "histories": HistoriesAdapter,
            "Kaggle": KaggleAdapter, "rpscontest": ContestAdapter,
            "roshambo": RoshamboAdapter}

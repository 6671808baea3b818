"""The one table of games, and of their built-in players.

Classes are named as text, so that a game loads only the ones that play.
"""

import os
from collections.abc import Iterable
from functools import lru_cache
from importlib import import_module
from typing import Any, NamedTuple

from rps import spock
from rps.rules import CLASSIC, Round, Rulebook
from rps.support.advice import rps_command
from rps.support.errors import UsageError
from rps.support.text import brief


def load(dotted_name: str) -> Any:
    """Import a class, such as "rps.nim.RandomPlayer"."""
    module, _, name = dotted_name.rpartition(".")
    return getattr(import_module(module), name)


class BuiltIn(NamedTuple):
    """A player that comes with rps. Call it to make one."""

    class_name: str
    description: str

    def __call__(self) -> Any:
        return load(self.class_name)()


# A game as it is stored and sent: its name, or else the text of its rules.
GameKey = str


class GameType:
    """A game that rps can play. Its `players` go from easy to hard.

    Nim has no `rulebook`. `argument` is what follows --game.
    """

    def __init__(self, name: str, title: str, rulebook: Rulebook | None,
                 players: dict[str, BuiltIn], key: GameKey = "") -> None:
        self.name, self.title, self.key = name, title, key or name
        self.argument = RULES_FILE if key else name
        self.players, self._rulebook = players, rulebook
        self.computer_players = [each for each in players if each != "human"]
        self.moves = rulebook.moves if rulebook else ()
        self.has_classic_rules = bool(rulebook
                                      and rulebook.has_rules_of(CLASSIC))

    @property
    def words(self) -> list[str]:
        """What follows `rps`, to play it."""
        if self.name == CUSTOM:
            return ["--game", self.argument]
        return [] if self.name == DEFAULT_GAME else [self.name]

    @property
    def rulebook(self) -> Rulebook:
        if self._rulebook is None:
            raise UsageError(f"{self.title} has no table of moves. Play it "
                             f"with: {rps_command(self.name)}")
        return self._rulebook


DEFAULT_GAME = "rps"
CUSTOM, RULES_FILE = "custom", "rules.txt"  # for a game that has no name
LEARNER = "adaptive"  # the opponent that is worth telling of earlier rounds
MOST_IN_A_TITLE = 6  # moves

PLAYERS = {
    "rock": BuiltIn("rps.RockPlayer", "always plays rock"),
    "cycle": BuiltIn("rps.CyclePlayer",
                     "goes rock, paper, scissors, and round again"),
    "reflect": BuiltIn("rps.ReflectPlayer", "copies your last move"),
    "random": BuiltIn("rps.RandomPlayer", "plays at random"),
    "frequency": BuiltIn("rps.strategies.FrequencyPlayer",
                         "beats your commonest move"),
    "winstay": BuiltIn("rps.strategies.WinStayPlayer", "beats your last move"),
    "markov": BuiltIn("rps.strategies.MarkovPlayer",
                      "beats what most often followed your last move"),
    "adaptive": BuiltIn("rps.adaptive.AdaptivePlayer",
                        "learns your patterns, and uses them"),
    "human": BuiltIn("rps.HumanPlayer", "a person at this keyboard")}
PLAYERS_OF_ANY_GAME = PLAYERS | {
    "rock": BuiltIn("rps.RockPlayer", "always plays the same move"),
    "cycle": BuiltIn("rps.CyclePlayer",
                     "goes through the moves, and round again")}

# A name is a command, a value of --game and a word of the line protocol.
GAMES = {each.name: each for each in [
    GameType("rps", "Rock Paper Scissors", CLASSIC, PLAYERS),
    GameType("nim", "Nim", None, {
        "random": BuiltIn("rps.nim.RandomPlayer", "plays at random"),
        "perfect": BuiltIn("rps.nim.PerfectPlayer",
                           "wins whenever a win is possible"),
        "human": BuiltIn("rps.nim.HumanPlayer", "a person at this keyboard")}),
    GameType("spock", "Rock Paper Scissors Lizard Spock", spock.RULEBOOK,
             PLAYERS_OF_ANY_GAME),
]}


def choose_game(wanted: object) -> GameType:
    """Return the game for a name, a rules file or a Rulebook."""
    if isinstance(wanted, str) and wanted in GAMES:
        return GAMES[wanted]
    from rps.rules_file.reader import load_rulebook  # slow to load
    from rps.rules_file.stored import stored_text

    if isinstance(wanted, Rulebook):
        return next((each for each in GAMES.values() if each.moves
                     and each.rulebook is wanted), None) or _custom(
                         wanted, stored_text(wanted))
    if not (isinstance(wanted, (str, os.PathLike))
            and os.path.exists(os.path.expanduser(wanted))):
        raise UsageError(f"the game is {', '.join(GAMES)} or a file of rules, "
                         f"and there is no file {brief(wanted, 200)}")
    rulebook = load_rulebook(wanted)
    game_type = _custom(rulebook, stored_text(rulebook))
    game_type.argument = os.fspath(wanted)
    return game_type


@lru_cache(8)
def game_with_key(key: GameKey) -> GameType:
    """Return a game that was stored or sent. No file is opened for it."""
    if key in GAMES:
        return GAMES[key]
    from rps.rules_file.stored import read_stored  # slow to load

    return _custom(read_stored(key), key)


def _custom(rulebook: Rulebook, text: str) -> GameType:
    moves = rulebook.moves
    title = (" ".join(move[0].upper() + move[1:] for move in moves)
             if len(moves) <= MOST_IN_A_TITLE
             else f"A game of {len(moves)} moves")
    return GameType(CUSTOM, title, rulebook, PLAYERS_OF_ANY_GAME, text)


def name_for_records(name: str) -> str:
    """Keep a bot or a person called rock from passing for the built-in one."""
    is_taken = any(name.strip() in each.players for each in GAMES.values())
    return f"{name} (guest)" if is_taken else name


def largest_game() -> GameType:
    """Return the named game with the most moves, which reads the others'."""
    return max(GAMES.values(), key=lambda each: len(each.moves))


def game_of(rounds: Iterable[Round]) -> GameType | None:
    """Return the smallest named game that could have had these rounds."""
    played = set(rounds)
    moves = {move for round_ in played for move in round_[:2]}
    return min((each for each in GAMES.values()
                if each.moves and moves.issubset(each.moves) and all(
                    each.rulebook.judge(*round_[:2]) == round_
                    for round_ in played)),
               key=lambda each: len(each.moves), default=None)

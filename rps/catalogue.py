"""The table of games and their built-in players.

The table holds each player class's name instead of the class itself, so that
a class is imported only when a game uses it.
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
    """Import and return a class, given a name such as "rps.nim.Player"."""
    module, _, name = dotted_name.rpartition(".")
    return getattr(import_module(module), name)


class BuiltIn(NamedTuple):
    """A kind of player that comes with rps. Calling it creates a player."""

    class_name: str
    description: str

    def __call__(self) -> Any:
        return load(self.class_name)()


# The string that identifies a game when it is stored or sent to another
# process: a built-in game's name, or the text of a custom game's rules.
GameKey = str


class GameType:
    """A game that rps can play, with its rules and its built-in players.

    `rulebook` is None for Nim, which has no fixed list of moves.
    `players` is ordered from easy to hard.
    `key` is the text of a custom game's rules. Omit it for a built-in game.

    The `argument` attribute is what to write after --game to select this game.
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
    def command_words(self) -> list[str]:
        """The command-line arguments that make `rps` play this game."""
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
CUSTOM = "custom"  # the name of every game that is not built in
# A tournament saves a custom game's rules under this name. Commands that rps
# suggests say "--game rules.txt" if the user did not name a rules file.
RULES_FILE = "rules.txt"
# The name of the built-in opponent that can learn from earlier games.
ADAPTIVE = "adaptive"
MAX_MOVES_IN_TITLE = 6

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

# Users type these names, as in `rps nim` or `--game nim`. rps also sends the
# name to each bot, to tell it which game it is playing.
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
        for game_type in GAMES.values():
            if game_type.moves and game_type.rulebook is wanted:
                return game_type
        return _custom_game(wanted, stored_text(wanted))
    if not (isinstance(wanted, (str, os.PathLike))
            and os.path.exists(os.path.expanduser(wanted))):
        raise UsageError(f"the game is {', '.join(GAMES)} or a file of rules, "
                         f"and there is no file {brief(wanted, 200)}")
    rulebook = load_rulebook(wanted)
    game_type = _custom_game(rulebook, stored_text(rulebook))
    game_type.argument = os.fspath(wanted)
    return game_type


@lru_cache(8)
def game_with_key(key: GameKey) -> GameType:
    """Return the game that `key` identifies.

    `key` is a built-in game's name, or the text of a custom game's rules.
    Unlike choose_game(), this never treats its argument as a file to open.
    """
    if key in GAMES:
        return GAMES[key]
    from rps.rules_file.stored import read_stored  # slow to load

    return _custom_game(read_stored(key), key)


def _custom_game(rulebook: Rulebook, text: str) -> GameType:
    moves = rulebook.moves
    title = (" ".join(move[0].upper() + move[1:] for move in moves)
             if len(moves) <= MAX_MOVES_IN_TITLE
             else f"A game of {len(moves)} moves")
    return GameType(CUSTOM, title, rulebook, PLAYERS_OF_ANY_GAME, text)


def name_for_records(name: str) -> str:
    """Return the name under which to save a bot's or a person's rounds.

    If a built-in player has the same name, " (guest)" is added, so that the
    two cannot be confused.
    """
    is_taken = any(name.strip() in each.players for each in GAMES.values())
    return f"{name} (guest)" if is_taken else name


def largest_game() -> GameType:
    """Return the built-in game that has the most moves.

    This game includes every rule of the smaller games, so its rulebook can be
    used to read their saved files too.
    """
    return max(GAMES.values(), key=lambda each: len(each.moves))


def game_of(rounds: Iterable[Round]) -> GameType | None:
    """Return a built-in game that could have produced these rounds, or None.

    If several games could, return the one with the fewest moves.
    """
    played = set(rounds)
    moves = {move for round_ in played for move in round_[:2]}
    return min((each for each in GAMES.values()
                if each.moves and moves.issubset(each.moves) and all(
                    each.rulebook.judge(*round_[:2]) == round_
                    for round_ in played)),
               key=lambda each: len(each.moves), default=None)

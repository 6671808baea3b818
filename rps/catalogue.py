"""The one table of games, and of their built-in players.

Classes are named as text, so that a game loads only the ones that play.
"""

from collections.abc import Iterable
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

from rps.rules import MOVES, Round


def load(dotted_name: str) -> Any:
    """Import a class, such as "rps.nim.Game"."""
    module, _, name = dotted_name.rpartition(".")
    return getattr(import_module(module), name)


class BuiltIn(NamedTuple):
    """A player that comes with rps. Call it to make one."""

    class_name: str
    description: str

    def __call__(self) -> Any:
        return load(self.class_name)()


class GameType:
    """A game that rps can play. Its `players` go from easy to hard."""

    def __init__(self, name: str, title: str, class_name: str,
                 players: dict[str, BuiltIn]) -> None:
        self.name, self.title = name, title
        self.class_name, self.players = class_name, players
        self.computer_players = [each for each in players if each != "human"]

    @cached_property
    def game(self) -> Any:
        """Its Game class."""
        return load(self.class_name)

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """The moves in its rulebook. Nim has none."""
        rulebook = getattr(self.game, "rulebook", None)
        return rulebook.moves if rulebook else ()

    @cached_property
    def has_three_moves(self) -> bool:
        return self.moves == MOVES


DEFAULT_GAME = "rps"
LEARNER = "adaptive"  # the opponent that is worth telling of earlier rounds

# A name is a command, a value of --game and a word of the line protocol.
GAMES = {each.name: each for each in [
    GameType("rps", "Rock Paper Scissors", "rps.Game", {
        "rock": BuiltIn("rps.RockPlayer", "always plays rock"),
        "cycle": BuiltIn("rps.CyclePlayer",
                         "goes rock, paper, scissors, and round again"),
        "reflect": BuiltIn("rps.ReflectPlayer", "copies your last move"),
        "random": BuiltIn("rps.RandomPlayer", "plays at random"),
        "frequency": BuiltIn("rps.strategies.FrequencyPlayer",
                             "beats your commonest move"),
        "winstay": BuiltIn("rps.strategies.WinStayPlayer",
                           "keeps a move that won, or else beats your last"),
        "markov": BuiltIn("rps.strategies.MarkovPlayer",
                          "beats what most often followed your last move"),
        "adaptive": BuiltIn("rps.adaptive.AdaptivePlayer",
                            "learns your patterns, and uses them"),
        "human": BuiltIn("rps.HumanPlayer", "a person at this keyboard")}),
    GameType("nim", "Nim", "rps.nim.Game", {
        "random": BuiltIn("rps.nim.RandomPlayer", "plays at random"),
        "perfect": BuiltIn("rps.nim.PerfectPlayer",
                           "wins whenever a win is possible"),
        "human": BuiltIn("rps.nim.HumanPlayer", "a person at this keyboard")}),
    GameType("spock", "Rock Paper Scissors Lizard Spock", "rps.spock.Game", {
        "rock": BuiltIn("rps.RockPlayer", "always plays rock"),
        "cycle": BuiltIn("rps.spock.CyclePlayer",
                         "goes through all five moves, and round again"),
        "reflect": BuiltIn("rps.spock.ReflectPlayer", "copies your last move"),
        "random": BuiltIn("rps.spock.RandomPlayer", "plays at random"),
        "human": BuiltIn("rps.spock.HumanPlayer",
                         "a person at this keyboard")}),
]}


def name_for_records(name: str) -> str:
    """Keep a bot or a person called rock from passing for the built-in one."""
    is_taken = any(name.strip() in each.players for each in GAMES.values())
    return f"{name} (guest)" if is_taken else name


def largest_game() -> GameType:
    """Return the game with the most moves, which can read any saved game."""
    return max(GAMES.values(), key=lambda each: len(each.moves))


def game_of(rounds: Iterable[Round]) -> GameType:
    """Return the smallest game that has every move of `rounds`."""
    played = {move for round_ in set(rounds) for move in round_[:2]}
    return min((each for each in GAMES.values()
                if each.moves and played.issubset(each.moves)),
               key=lambda each: len(each.moves))

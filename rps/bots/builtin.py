"""The players that come with rps, by game and name."""

from importlib import import_module
from typing import Any, NamedTuple


class BuiltIn(NamedTuple):
    """Where a player's class lives, so it is loaded only if it plays."""

    module: str
    class_name: str
    description: str

    def __call__(self) -> Any:
        return getattr(import_module(self.module), self.class_name)()


BUILT_IN = {
    "rps": {
        "rock": BuiltIn("rps", "RockPlayer", "always plays rock"),
        "random": BuiltIn("rps", "RandomPlayer", "plays at random"),
        "reflect": BuiltIn("rps", "ReflectPlayer", "copies your last move"),
        "cycle": BuiltIn("rps", "CyclePlayer",
                         "goes rock, paper, scissors, and round again"),
        "adaptive": BuiltIn("rps.adaptive", "AdaptivePlayer",
                            "learns your patterns, and uses them"),
        "human": BuiltIn("rps", "HumanPlayer", "a person at this keyboard"),
    },
    "nim": {
        "random": BuiltIn("rps.nim", "RandomPlayer", "plays at random"),
        "perfect": BuiltIn("rps.nim", "PerfectPlayer",
                           "wins whenever a win is possible"),
        "human": BuiltIn("rps.nim", "HumanPlayer",
                         "a person at this keyboard"),
    },
}


def computer_players(game: str) -> list[str]:
    """Name a game's built-in players that need no person."""
    return [name for name in BUILT_IN[game] if name != "human"]

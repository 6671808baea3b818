"""The kinds of game. Nothing outside this table knows which there are."""

from functools import cache

from rps.games.kind import BuiltIn, Kind, Listing, load

DEFAULT_GAME = "rps"

# A name is a command, a value of --game and a word of the line protocol.
KINDS = {
    "rps": Listing(
        "Rock Paper Scissors", "rps.games.hands.HandKind", "rps.Game", {
            "rock": BuiltIn("rps.RockPlayer", "always plays rock"),
            "random": BuiltIn("rps.RandomPlayer", "plays at random"),
            "reflect": BuiltIn("rps.ReflectPlayer", "copies your last move"),
            "cycle": BuiltIn("rps.CyclePlayer",
                             "goes rock, paper, scissors, and round again"),
            "adaptive": BuiltIn("rps.adaptive.AdaptivePlayer",
                                "learns your patterns, and uses them"),
            "human": BuiltIn("rps.HumanPlayer", "a person at this keyboard"),
        }),
    "nim": Listing(
        "Nim", "rps.games.nim.NimKind", "rps.nim.Game", {
            "random": BuiltIn("rps.nim.RandomPlayer", "plays at random"),
            "perfect": BuiltIn("rps.nim.PerfectPlayer",
                               "wins whenever a win is possible"),
            "human": BuiltIn("rps.nim.HumanPlayer",
                             "a person at this keyboard"),
        }),
    "spock": Listing(
        "Rock Paper Scissors Lizard Spock", "rps.games.hands.HandKind",
        "rps.spock.Game", {
            "rock": BuiltIn("rps.RockPlayer", "always plays rock"),
            "random": BuiltIn("rps.spock.RandomPlayer", "plays at random"),
            "reflect": BuiltIn("rps.spock.ReflectPlayer",
                               "copies your last move"),
            "cycle": BuiltIn("rps.spock.CyclePlayer",
                             "goes through all five moves, and round again"),
            "human": BuiltIn("rps.spock.HumanPlayer",
                             "a person at this keyboard"),
        }),
}


@cache
def kind_named(name: str) -> Kind:
    """Load one kind of game, and none of the others."""
    kind: Kind = load(KINDS[name].kind)(name, KINDS[name])
    return kind

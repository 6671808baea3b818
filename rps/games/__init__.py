"""The kinds of game. Nothing outside this table knows which there are."""

from functools import cache

from rps.games.kind import BuiltIn, Kind, Listing, load

DEFAULT_GAME = "rps"
LEARNER = "adaptive"  # the opponent that is worth telling of earlier rounds

# A name is a command, a value of --game and a word of the line protocol.
# Each game's players are a ladder, from easy to hard.
KINDS = {
    "rps": Listing(
        "Rock Paper Scissors", "rps.games.hands.HandKind", "rps.Game", {
            "rock": BuiltIn("rps.RockPlayer", "always plays rock"),
            "cycle": BuiltIn("rps.CyclePlayer",
                             "goes rock, paper, scissors, and round again"),
            "reflect": BuiltIn("rps.ReflectPlayer", "copies your last move"),
            "random": BuiltIn("rps.RandomPlayer", "plays at random"),
            "frequency": BuiltIn("rps.strategies.FrequencyPlayer",
                                 "beats your commonest move", gives_way=True),
            "winstay": BuiltIn("rps.strategies.WinStayPlayer",
                               "keeps a move that won, or else beats your "
                               "last", gives_way=True),
            "markov": BuiltIn("rps.strategies.MarkovPlayer",
                              "beats what most often followed your last move",
                              gives_way=True),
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
            "cycle": BuiltIn("rps.spock.CyclePlayer",
                             "goes through all five moves, and round again"),
            "reflect": BuiltIn("rps.spock.ReflectPlayer",
                               "copies your last move"),
            "random": BuiltIn("rps.spock.RandomPlayer", "plays at random"),
            "human": BuiltIn("rps.spock.HumanPlayer",
                             "a person at this keyboard"),
        }),
}


@cache
def kind_named(name: str) -> Kind:
    """Load one kind of game, and none of the others."""
    kind: Kind = load(KINDS[name].kind)(name, KINDS[name])
    return kind
